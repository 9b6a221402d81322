"""The mean of a function of one variable that has a named law, as an integral or a series.

A law with infinitely many values stays folded among the facts, since its instances would each cost an integral.
"""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

from ...kernel import logic
from ...kernel.arithmetic import ring
from ...kernel.binding import bind, open_with, transform
from ...kernel.build import ONE, TRUE, ZERO, eq, exp, expect, flattened, integrable
from ...kernel.errors import work_limit
from ...kernel.terms import INT, REAL, Term, node, variable
from ...kernel.theorem import Theorem
from ...theories.integrals import densities
from ...theories.integrals.intervals import INTEGRALS
from ...theories.laws import Named, deviation, has_law, is_square, law_in, looks_like_law
from ...theories.probability import expectation
from ..algebra import gap, is_random, solve_linear, split
from ..analysis.counting import mean_by_series
from ..context import Context, Session
from ..derived_rules import (
    Stuck,
    attempt,
    backwards,
    chain,
    conjuncts,
    cut,
    first_of,
    follows,
    forwards,
    instantiate,
    left,
    need,
    reflexive,
    right,
)
from ..facts import is_folded
from ..probability.integrands import under
from .evaluation import worked_out
from .scope import Scope, detach, equation, exists, subject, value
from .shapes import natural_power
from .substitutions import rescaled

MAX_MOMENT = 6
_X = variable("X", random=True)
_MEAN, _SPREAD, _SLOPE = map(variable, "mvt")


def _states_law(fact: Term) -> bool:
    """Whether it gives a law to something, or to something for each index."""
    if fact.op == "forall" and fact.args[0].data == INT:
        body = fact.args[0].args[0]
        return any(map(is_folded, flattened(body.args[1] if body.op == "implies" else body, "and")))
    return is_folded(fact)


def _laws(context: Context) -> list[Theorem]:
    return [fact for fact in context.facts_of("named", "forall") if _states_law(fact.conclusion)]


def _meaning(fact: Theorem) -> list[Theorem]:
    """The conditions on the parameters, where the variable lies, and last its probabilities."""
    return list(conjuncts(forwards(logic.unfold(fact.conclusion), fact)))


def _source(body: Term) -> Term:
    """The one variable, or member of a sequence, through which the body is random."""

    def is_source(part: Term) -> bool:
        return part.op == "var" or (part.op == "apply" and part.args[0].random)

    parts = body.subterms(lambda part: part.random and not is_source(part))
    found = [part for part in parts if part.random and is_source(part)]
    need(body.sort.scalar and len(found) == 1 and found[0].sort == REAL and not found[0].loose)
    return found[0]


def _law_of(context: Context, x: Term) -> Theorem:
    """That of x, or of something that is random through x alone."""

    def at_x(fact: Theorem) -> Theorem:
        if fact.conclusion.op == "forall":
            need(x.op == "apply" and x.args[0] in fact.conclusion.free)
            fact = context.use(logic.specialise(fact, x.args[1]))
        laws = (part for part in conjuncts(fact) if is_folded(part.conclusion))
        return first_of(lambda law: law, (law for law in laws if attempt(_source, law.conclusion.args[1]) == x))

    return first_of(at_x, _laws(context))


class _Mean:
    """The mean of a body that is a function of the subject of a law."""

    def __init__(self, context: Context, body: Term) -> None:
        source = _source(body)
        fact = _law_of(context, source)
        if (found := law_in(fact.conclusion)) is None:
            raise Stuck
        self.x, self.named = found
        *conditions, self.chances = _meaning(fact)
        said = (part for fact in conditions for part in flattened(fact.conclusion, "almost_surely", "and"))
        self.context = context if all(part in context.known for part in said) else context.having(*conditions)
        t, _ = context.fresh(REAL)
        inverse = t if self.x == source else solve_linear(self.context.normal(self.x) - t, source)
        at_t = transform(body, lambda part, *_: inverse if part == source else None if part.random else part)
        self.fact, self.body, self.function = fact, body, bind(t, at_t, "x")
        need(not self.function.random)

    def _restated(self, theorem: Theorem, counted: Term) -> Theorem:
        """What is said of the mean of something that equals the body, said of the body's."""
        if counted == self.body:
            return theorem
        context, value = self.context, open_with(self.function, self.x)
        same = reflexive(value) if counted == value else context.use(logic.conjunct(logic.branches(counted), 0))
        if value != self.body:
            same = chain(same, context.prove(eq(value, self.body), 1))
        moves = [context.closed(under(context, wrap(counted), same)) for wrap in (integrable, expect)]
        return forwards(logic.rewrite(theorem.conclusion, *moves), theorem)

    def as_integral(self) -> tuple[Theorem, Theorem, Term]:
        """That g(X) is integrable just when g p is; that its mean is then the integral; and the integral."""
        law = self.named.law
        need(law.support is not None)
        rule = densities.mean_by_density(self.x, law.over_support(law.weight), self.function, TRUE)
        link = detach(self.context, rule, self.chances)
        both, same = conjuncts(self._restated(link, left(exists(link)).args[0]))
        return both, same, right(same).args[1]

    def _area(self, integral: Term) -> Theorem:
        if self.named.name != "normal" or self.named.parameters == (ZERO, ONE):
            return worked_out(self.context, integral)
        mean, variance = self.named.parameters
        return rescaled(Scope(self.context, integral, worked_out), mean, self.context.normal(deviation(variance)), 1)

    def _at_one_value(self) -> Theorem:
        """P(X = k) for a count, whatever the integer k is."""
        context, event = self.context, self.body.args[0]
        k = context.normal(solve_linear(gap(event), self.x))
        chance = context.use(logic.specialise(self.chances, k))
        same = under(context, expect(self.body), follows(eq(self.body, node("indicator", eq(self.x, k))), self.x))
        mean = chain(same, logic.symmetric(logic.unfold(left(chance))), chance)
        return logic.conjoin(context.prove(integrable(self.body)), mean)

    def _found(self) -> Theorem:
        if self.named.law.support is not None:
            both, same, integral = self.as_integral()
            area = self._area(integral)
            mean = chain(logic.modus_ponens(same, exists(area)), equation(area))
            return logic.conjoin(backwards(both, exists(area)), mean)
        if self.body.op == "indicator" and self.body.args[0].op == "eq" and (result := attempt(self._at_one_value)):
            return result
        result = mean_by_series(self.context, self.x, self.chances, self.function)
        return self._restated(result, subject(result).args[0])

    def _from_general(self) -> Theorem:
        """A moment or the generating function of a normal law, as a case of one that is worked out once."""
        need(self.named.name == "normal" and self.body.op in ("var", "apply", "pow", "exp"))
        (mean, variance), x, body = self.named.parameters, self.x, self.body
        values = {_X: x, _MEAN: mean, _SPREAD: variance.args[0] if is_square(variance) else variance}
        if body.op == "exp":
            slopes = split(body.args[0], is_random)
            need(slopes.keys() == {x})
            general, values[_SLOPE] = exp(_SLOPE * _X), slopes[x]
        else:
            need(1 <= (degree := natural_power(body, x)) <= MAX_MOMENT)
            general = _X if degree == 1 else _X**degree
        session = self.context.session
        result = _normal_mean(general, is_square(variance), session.simplify, session.prove, session.digest)
        result = instantiate(result, values)
        need(result.hypotheses == {self.fact.conclusion})
        result = cut(result, self.fact)
        if (written := subject(result).args[0]) == body:
            return result
        same = logic.rewrite(written, ring(written.args[0], body.args[0]))
        moves = (under(self.context, wrap(written), same) for wrap in (integrable, expect))
        return forwards(logic.rewrite(result.conclusion, *moves), result)

    def worked_out(self, *, afresh: bool = False) -> Theorem:
        result = (None if afresh else attempt(self._from_general)) or self._found()
        mean = chain(equation(result), self.context.simplify(value(result)))
        return self.context.closed(logic.conjoin(exists(result), mean))

    def written_out(self) -> Theorem:
        """For a body that is known to be integrable: that its integral exists, and is the mean."""
        both, same, _ = self.as_integral()
        has = forwards(both, self.context.prove(integrable(self.body)))
        return self.context.closed(logic.conjoin(has, logic.modus_ponens(same, has)))


@cache
def _normal_mean(body: Term, of_square: bool, *methods: Any) -> Theorem:
    """No claim pays for it, so that none depends on which came before."""
    law = logic.assume(has_law(_X, Named("normal", (_MEAN, _SPREAD**2 if of_square else _SPREAD))))
    with work_limit(math.inf, apart=True):
        return _Mean(Context(Session(*methods), [law, *_meaning(law)[:-1]]), body).worked_out(afresh=True)


def _is_abstract(body: Term) -> bool:
    """Whether it applies an unknown function to something random, so that no integral will be found."""
    return any(part.op == "apply" and part.args[1].random for part in body.subterms())


def mean_result(context: Context, body: Term) -> Theorem:
    """That the body is integrable, and its mean, which may be an integral or a series that has no closed form."""
    need(_laws(context) and not _is_abstract(body))
    return context.remember(("named law", body), lambda: _Mean(context, body).worked_out())


def integrable_by_law(context: Context, body: Term) -> Theorem:
    return exists(mean_result(context, body))


def mean_by_law(context: Context, mean: Term) -> Theorem:
    """A mean with no closed form stays a mean, of which more can be proved than of an integral."""
    result = mean_result(context, mean.args[0])
    need(all(part.op not in (*INTEGRALS, "series", "limit") for part in value(result).subterms()))
    return equation(result)


def integral_for(context: Context, body: Term) -> Term:
    """The integral against a density that is the body's mean, if either exists."""
    return _Mean(context, body).as_integral()[2]


def _written_out(context: Context, body: Term) -> Theorem:
    return _Mean(context, body).written_out()


def as_integrals(context: Context, goal: Term) -> list[Theorem]:
    """The means of a goal that compares them with integrals or series, written as such."""
    need(_laws(context) and any(part.op in (*INTEGRALS, "limit") for part in goal.subterms()))
    outcome, facts = context.any_outcome(), []
    for body in (part.args[0] for part in goal.subterms() if part.op == "expect" and not part.loose):
        if result := attempt(mean_result, outcome, body) or attempt(_written_out, outcome, body):
            facts.append(chain(equation(result), outcome.having(exists(result)).simplify(value(result))))
    need(facts)
    return facts


def _for_each(context: Context, fact: Theorem, i: Term, guards: tuple[Term, ...]) -> Theorem:
    """What was proved at the index i, for every index. Almost-sure facts then hold together."""
    if fact.conclusion.op != "almost_surely":
        return context.for_all(fact, i, guards) if guards or i in fact.conclusion.free else fact
    (inside,) = fact.conclusion.args
    for guard in guards:
        if_so = cut(expectation.almost_surely(logic.discharge(logic.assume(inside), guard)), fact)
        if_not = expectation.almost_surely(follows(guard >> inside, logic.assume(~guard), guard, inside))
        fact = logic.cases(guard, if_so, if_not)
    together = expectation.countably_many(node("forall", bind(i, fact.conclusion.args[0], "i")))
    return logic.modus_ponens(together, logic.generalise(fact, i))


def consequences(context: Context) -> Iterator[Theorem]:
    """What the laws say of their parameters and of where their variables lie; and which integrals exist."""
    for fact in (laws := _laws(context)):
        if fact.conclusion.op == "named":
            yield from _meaning(fact)[:-1]
            continue
        i, _ = context.fresh(INT)
        each = logic.specialise(fact, i)
        guards = each.conclusion.args[:1] if each.conclusion.op == "implies" else ()
        each = logic.modus_ponens(each, logic.assume(guards[0])) if guards else each
        for law in (part for part in conjuncts(each) if is_folded(part.conclusion)):
            yield from (_for_each(context, part, i, guards) for part in _meaning(law)[:-1])
    for fact in context.facts_of("integrable") if laws else ():
        (body,) = fact.conclusion.args
        if _is_abstract(body) and (found := attempt(_written_out, context, body)):
            yield exists(found)


def is_redundant(assumption: Term) -> bool:
    """Whether it says that a law's terms have values, which as a disjunction would be gone through case by case."""
    denials = (flattened(case, "and")[-1] for case in assumption.args) if assumption.op == "or" else ()
    return any(denial.op == "not" and _gives_probabilities(denial.args[0]) for denial in denials)


def _gives_probabilities(formula: Term) -> bool:
    if formula.op != "forall":
        return looks_like_law(formula)
    sides = (part.args for part in formula.subterms() if part.op == "eq" and part.args[0].op == "prob")
    return any(other.op in INTEGRALS or any(p.op == "factorial" for p in other.subterms()) for _, other in sides)
