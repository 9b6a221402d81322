"""Named laws of one real variable, as SymPy objects. What each means is in `theories.laws`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import sympy as sp

from ..kernel.binding import apply
from ..kernel.build import all_of, forall
from ..kernel.terms import INT, REAL, Term
from ..theories import laws
from .binders import Abstraction
from .callables import abstracted
from .definitions import by_own_printer
from .errors import InvalidExpression
from .kinds import INTEGERS, REALS, TRUTHS, Expression, functions, kind_of
from .node import Node, exact, expression
from .variables import OBJECT, LawOrigin

if TYPE_CHECKING:
    from .forward import Forward


def _number(value: object, what: str) -> Expression:
    found = exact(expression(value))
    if kind_of(found) not in (REALS, INTEGERS) or found in (sp.oo, -sp.oo, sp.nan):
        raise InvalidExpression(f"{what} must be a real number, not {value!r}")
    return found


def _positive(value: object, what: str) -> Expression:
    if (found := _number(value, what)).is_Rational and found <= 0:
        raise InvalidExpression(f"{what} must be positive, not {value}")
    return found


class NamedLaw(LawOrigin):
    """The law of a real variable."""

    @property
    def key(self) -> str:
        return type(self).__name__.lower()

    def written(self) -> tuple[Expression, ...]:
        return tuple(part for part in self.args if part not in (sp.oo, -sp.oo))

    def named(self, forward: Forward) -> laws.Named:
        parameters = [forward.term(part) for part in self.written()]
        if any(part.random for part in parameters):
            raise InvalidExpression(f"a parameter of {self} is random, but must be fixed")
        return laws.Named(self.key, tuple(parameters))

    def conditions(self, forward: Forward) -> list[Term]:
        """Those on the parameters that are worth stating. The law implies them all in any case."""
        required = [] if self.is_evident else self.named(forward).law.conditions
        return [part for part in required if any(side.op != "num" for side in part.args)]

    @property
    def is_evident(self) -> bool:
        return bool(self.args[-1].is_positive)

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        named = self.named(forward)
        if variable.sort == REAL:
            return [*self.conditions(forward), laws.has_law(variable, named)]
        return [*self.conditions(forward), forall(INT, lambda i: laws.has_law(apply(variable, i), named), "i")]

    def to_term(self, forward: Forward) -> Term:
        raise InvalidExpression(f'{self} is a law: write RandomVariable("X", law=...) or HasLaw(X, ...)')

    def entropy(self) -> Expression:
        """The entropy in nats, which for a density is the differential entropy. It has no value if it is infinite."""
        return LawEntropy(self)

    def divergence(self, other: NamedLaw) -> Expression:
        """KL(self ‖ other) in nats. It has no value if it is infinite.

        The laws must both have densities, or be of one family. Neither method checks that a `Density` is one.
        """
        return LawDivergence(self, other)


class Normal(NamedLaw):
    """The normal law. Its second parameter is the variance, which is positive, and not the standard deviation."""

    def __new__(cls, mean: object = 0, variance: object = 1) -> Any:
        return cls.build(OBJECT, _number(mean, "the mean"), _positive(variance, "the variance"))


class Uniform(NamedLaw):
    """The uniform law on the interval from `low` to `high`, with low < high."""

    def __new__(cls, low: object = 0, high: object = 1) -> Any:
        a, b = _number(low, "an end"), _number(high, "an end")
        _positive(b - a, f"the length of the interval from {a} to {b}")
        return cls.build(OBJECT, a, b)

    @property
    def is_evident(self) -> bool:
        return bool((self.args[1] - self.args[0]).is_positive)


class Exponential(NamedLaw):
    """The exponential law with a positive rate. Its mean is 1/rate."""

    def __new__(cls, rate: object = 1) -> Any:
        return cls.build(OBJECT, _positive(rate, "the rate"))


class Poisson(NamedLaw):
    """The Poisson law with a positive mean."""

    def __new__(cls, mean: object) -> Any:
        return cls.build(OBJECT, _positive(mean, "the mean"))


class Bernoulli(NamedLaw):
    """The law of a variable that is 1 with probability p, and otherwise 0, with 0 ≤ p ≤ 1."""

    def __new__(cls, p: object) -> Any:
        if (chance := _number(p, "a probability")).is_Rational and not 0 <= chance <= 1:
            raise InvalidExpression(f"a probability must be from 0 to 1, not {p}")
        return cls.build(OBJECT, chance)

    @property
    def is_evident(self) -> bool:
        return bool(self.args[0].is_Rational)


class Rademacher(NamedLaw):
    """The law of a random sign, which is 1 or −1, each with probability 1/2."""

    is_evident = True

    def __new__(cls) -> Any:
        return cls.build(OBJECT)


class Density(NamedLaw):
    """The law whose density between the ends is `function`, such as a lambda.

    That the density is nonnegative and has the integral 1 are hypotheses.
    """

    is_evident = False

    def __new__(cls, function: object, low: object = -sp.oo, high: object = sp.oo) -> Any:
        p = function if isinstance(function, Abstraction) else exact(abstracted(function, {"x": REALS}))
        if kind_of(p) != functions(REALS, REALS):
            raise InvalidExpression(f"a density takes a number to a number, and {p} does not")
        ends = [far if end == far else _number(end, "an end") for end, far in ((low, -sp.oo), (high, sp.oo))]
        _positive(ends[1] - ends[0] if ends[0] != -sp.oo and ends[1] != sp.oo else 1, "the length of the interval")
        return cls.build(OBJECT, p, *ends)

    @property
    def key(self) -> str:
        _, low, high = self.args
        return "density" + ("", "_above", "_below", "_between")[(low != -sp.oo) + 2 * (high != sp.oo)]


def _law(value: object) -> NamedLaw:
    if not isinstance(value, NamedLaw):
        raise InvalidExpression(f"expected one of symlearn's laws, such as Normal(0, 1), not {value!r}")
    return value


class _AboutLaws(Node):
    def _latex(self, printer: Any) -> str:
        return by_own_printer(self)


class HasLaw(_AboutLaws):
    """The condition that X has a named law. `RandomVariable("X", law=...)` states the same.

    Means, variances and probabilities are then worked out as integrals or series. The law's parameters cannot be
    random, and the conditions on them become hypotheses. Two such variables may be dependent unless you say
    `Independent`.

    A counterexample takes the variables to be independent or equal, and keeps to where the written means are finite. If
    a mean is not worked out, as for P(X + Y ≤ t), the verdict is `unknown`. `simulate` draws from the laws
    independently, and can still catch such a claim. `evaluate` takes means of one variable that was declared with its
    law.

    Every law has the methods that are listed under `Normal`.

    >>> X, v = sl.RandomVariable("X"), sp.Symbol("v", positive=True)
    >>> sl.check(sp.Eq(sl.E(X), v), given=sl.HasLaw(X, sl.Poisson(v))).status
    'proved'
    """

    def __new__(cls, X: object, law: object) -> Any:
        return cls.build(TRUTHS, _number(X, "what has a named law"), _law(law))

    def to_term(self, forward: Forward) -> Term:
        x, law = self.args
        return all_of([*law.conditions(forward), laws.has_law(forward.term(x), law.named(forward))])


class LawEntropy(_AboutLaws):
    may_lack_a_value = True

    def __new__(cls, law: object) -> Any:
        return cls.build(REALS, _law(law))

    def to_term(self, forward: Forward) -> Term:
        return laws.entropy(self.args[0].named(forward))


class LawDivergence(_AboutLaws):
    may_lack_a_value = True

    def __new__(cls, first: object, second: object) -> Any:
        dense = [isinstance(_law(law), Normal | Uniform | Exponential | Density) for law in (first, second)]
        if not all(dense) and type(first) is not type(second):
            raise InvalidExpression(f"{first} and {second} must both have densities, or take the same values")
        return cls.build(REALS, first, second)

    def to_term(self, forward: Forward) -> Term:
        return laws.divergence(*(law.named(forward) for law in self.args))
