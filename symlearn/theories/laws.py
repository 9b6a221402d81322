"""The named laws. That X has one abbreviates a formula about probabilities, so there is no axiom here.

A counterexample trusts this much: where its conditions hold, each is the law of some variable.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from ..kernel.binding import apply, bind, fresh, lam, open_with
from ..kernel.build import ONE, TRUE, ZERO, all_of, eq, exp, flattened, forall, ite, log, provided, total
from ..kernel.errors import RuleError, require
from ..kernel.terms import INT, REAL, Term, node, num
from .functions import HALF
from .integrals.densities import has_density
from .integrals.intervals import Interval


class Law(NamedTuple):
    notation: str  # LaTeX, with #1, #2, ... for the parameters
    conditions: list[Term]  # on the parameters
    support: Interval | list[Term] | None  # of a density; or some numbers; or else 0, 1, 2, ...
    weight: Callable[[Term], Term]  # the density or the probability, at a point of the support

    def over_support(self, summand: Callable[[Term], Term]) -> Term:
        """An integral, a sum or a series."""
        if isinstance(self.support, Interval):
            return self.support.integral(lam(REAL, summand, "x"))
        return total(map(summand, self.support)) if self.support else node("series", lam(INT, summand, "k"), ZERO)

    def of(self, x: Term) -> Term:
        """That x has this law. The last conjunct says it all, but for the support."""
        if isinstance(self.support, list):
            return all_of([*self.conditions, *(eq(node("prob", eq(x, k)), self.weight(k)) for k in self.support)])
        if self.support is None:
            inside = eq(node("floor", x), x) & (x >= 0)
            chances = forall(INT, lambda k: (k >= 0) >> eq(node("prob", eq(x, k)), self.weight(k)), "k")
        else:
            inside, chances = _between(self.support, x), has_density(x, self.over_support(self.weight))
        return all_of([*self.conditions, TRUE if inside == TRUE else node("almost_surely", inside), chances])


def _between(support: Interval, x: Term) -> Term:
    return all_of([Interval(support.low, x).ordered("lt"), Interval(x, support.high).ordered("lt")])


def _minus(parameter: Term) -> Term:
    """Not worked out for a number, so that putting one for a parameter gives the very formula of that law."""
    return -1 * parameter


def is_square(term: Term) -> bool:
    return term.op == "pow" and term.args[1] == num(2)


def deviation(variance: Term) -> Term:
    return node("abs", variance.args[0]) if is_square(variance) else variance**HALF


def _normal(mean: Term, variance: Term) -> Law:
    def density(x: Term) -> Term:
        return exp(-((x + _minus(mean)) ** 2) / (2 * variance)) / (
            num(2) ** HALF * node("pi") ** HALF * deviation(variance)
        )

    return Law(r"\mathcal{N}(#1, #2)", [variance > 0], Interval(None, None), density)


def _uniform(low: Term, high: Term) -> Law:
    return Law(r"\mathrm{Unif}[#1, #2]", [low < high], Interval(low, high), lambda _: (high + _minus(low)) ** -1)


def _exponential(rate: Term) -> Law:
    return Law(
        r"\mathrm{Exp}(\text{rate } #1)", [rate > 0], Interval(ZERO, None), lambda x: rate * exp(_minus(rate) * x)
    )


def _poisson(mean: Term) -> Law:
    return Law(r"\mathrm{Poisson}(#1)", [mean > 0], None, lambda k: exp(_minus(mean)) * mean**k / node("factorial", k))


def _bernoulli(p: Term) -> Law:
    return Law(r"\mathrm{Bernoulli}(#1)", [p >= 0, p <= 1], [ONE, ZERO], lambda k: p if k == ONE else 1 + _minus(p))


def _rademacher() -> Law:
    return Law(r"\mathrm{Rademacher}", [], [ONE, -ONE], lambda _: HALF)


def _density(p: Term, low: Term | None, high: Term | None, where: str = "") -> Law:
    support = Interval(low, high)
    sign = forall(REAL, lambda x: provided(_between(support, x), apply(p, x) >= 0), "x")
    conditions = [support.ordered("lt"), sign, eq(support.integral(lam(REAL, lambda x: apply(p, x), "x")), 1)]
    notation = r"\text{density } #1" + rf" \text{{ on }} ({where})" * bool(where)
    return Law(notation, [part for part in conditions if part != TRUE], support, lambda x: apply(p, x))


_LAWS: dict[str, Callable[..., Law]] = {
    "normal": _normal,
    "uniform": _uniform,
    "exponential": _exponential,
    "poisson": _poisson,
    "bernoulli": _bernoulli,
    "rademacher": _rademacher,
    "density": lambda p: _density(p, None, None),
    "density_above": lambda p, low: _density(p, low, None, r"#2, \infty"),
    "density_below": lambda p, high: _density(p, None, high, r"-\infty, #2"),
    "density_between": lambda p, low, high: _density(p, low, high, "#2, #3"),
}
LAWS = MappingProxyType(_LAWS)


class Named(NamedTuple):
    name: str
    parameters: tuple[Term, ...]

    @property
    def law(self) -> Law:
        require(not any(part.random for part in self.parameters), "a parameter of a law cannot be random")
        return LAWS[self.name](*self.parameters)

    @property
    def is_density(self) -> bool:
        return self.name.startswith("density")

    def notation(self, after: int) -> str:
        """With its parameters numbered on from some others."""
        return re.sub(r"#(\d)", lambda slot: f"#{int(slot[1]) + after}", self.law.notation)


def _abbreviation(name: str, notation: str, meaning: Term, *parts: Term) -> Term:
    return node("named", meaning, *parts, data=("standard", name, "latex", notation))


def has_law(x: Term, named: Named) -> Term:
    return _abbreviation(named.name, rf"#1 \sim {named.notation(1)}", named.law.of(x), x, *named.parameters)


def _mean_under(named: Named, value: Callable[[Term], Term], *others: Named) -> Term:
    """A point of weight 0 adds nothing. Parameters that give no law give no value; a density is taken as it is."""
    law = named.law
    may_vanish = named.is_density or named.name == "bernoulli"

    def summand(x: Term) -> Term:
        if named.name == "normal":  # in standard units, since quadrature would miss a narrow bell that is far from 0
            mean, variance = named.parameters
            return _normal(ZERO, ONE).weight(x) * value(mean + deviation(variance) * x)
        return ite(law.weight(x) > 0, law.weight(x) * value(x), 0) if may_vanish else law.weight(x) * value(x)

    conditions = all_of(part for each in (named, *others) if not each.is_density for part in each.law.conditions)
    return law.over_support(summand) / (ONE if conditions == TRUE else node("indicator", conditions))


def entropy(named: Named) -> Term:
    """In nats. That of a density is the differential entropy."""
    law = named.law
    notation = f"{'h' if isinstance(law.support, Interval) else 'H'}({named.notation(0)})"
    return _abbreviation("law_entropy", notation, _mean_under(named, lambda x: -log(law.weight(x))), *named.parameters)


def divergence(first: Named, second: Named) -> Term:
    """Kullback and Leibler's. It has no value where it would be infinite."""
    p, q = first.law, second.law
    is_dense = isinstance(p.support, Interval) and isinstance(q.support, Interval)
    require(is_dense or p.support == q.support, "the laws must both have densities, or have the same values")

    def ratio(x: Term) -> Term:
        inside = _between(q.support, x) if isinstance(q.support, Interval) and p.support != q.support else TRUE
        return log(p.weight(x)) - log(q.weight(x) if inside == TRUE else ite(inside, q.weight(x), 0))

    notation = rf"\mathrm{{KL}}({first.notation(0)} \,\|\, {second.notation(len(first.parameters))})"
    meaning = _mean_under(first, ratio, second)
    return _abbreviation("law_divergence", notation, meaning, *first.parameters, *second.parameters)


def looks_like_law(formula: Term) -> bool:
    """By its label alone."""
    return formula.op == "named" and formula.data[:1] == ("standard",) and any(map(LAWS.get, formula.data[1:2]))


@lru_cache(maxsize=1024)
def law_in(formula: Term) -> tuple[Term, Named] | None:
    """The variable and its law, if the formula is just what `has_law` gives for them."""
    if not looks_like_law(formula) or formula.loose:
        return None
    try:
        _, x, *parameters = formula.args
        named = Named(formula.data[1], tuple(parameters))
        return (x, named) if has_law(x, named) == formula else None
    except (RuleError, TypeError, ValueError):
        return None


class Stated(NamedTuple):
    """That a variable has a law; or that each member of a sequence has, where the guard holds of the index."""

    hypothesis: Term
    variable: Term
    named: Named
    position: Term | None = None  # a variable for the index
    guard: Term = TRUE

    @property
    def is_finite(self) -> bool:
        return isinstance(self.named.law.support, list)

    @property
    def varies(self) -> bool:
        """Whether the members have different laws."""
        return any(self.position in part.free for part in self.named.parameters)


def separately(hypothesis: Term) -> Iterator[Term]:
    """Its conjuncts, also those that are said of each index."""
    for part in flattened(hypothesis, "and"):
        if part.op != "forall" or part.args[0].data != INT:
            yield part
            continue
        i, guard, claim = _at_index(part)
        yield from (part.with_args(bind(i, provided(guard, c), part.args[0].hint)) for c in flattened(claim, "and"))


def _at_index(formula: Term) -> tuple[Term, Term, Term]:
    body = open_with(formula.args[0], i := fresh(INT))
    return (i, body.args[0], body.args[1]) if body.op == "implies" else (i, TRUE, body)


def stated_in(hypothesis: Term) -> Iterator[Stated]:
    """The laws that its conjuncts give to whole variables."""
    for part in separately(hypothesis) if any(map(looks_like_law, hypothesis.subterms())) else ():
        i, guard, claim = _at_index(part) if part.op == "forall" and part.args[0].data == INT else (None, TRUE, part)
        if (found := law_in(claim)) and not guard.random:
            x, named = found
            name = x.args[0] if i is not None and x.op == "apply" and x.args[1] == i else x
            if name.op == "var" and name.random and (i is None) == (name == x):
                yield Stated(part, name, named, i, guard)
