"""Hypotheses and classes of them. A class is a predicate on hypotheses."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import sympy as sp
from sympy.core.symbol import Str

from ..kernel.binding import apply, bind, lam
from ..kernel.build import TRUE, all_of, any_of, between, eq, exists, magnitude
from ..kernel.terms import INT, REAL, Term, function_sort, node
from . import roles
from .binders import Abstraction, ForAll
from .callables import as_hypothesis
from .data import Distribution
from .errors import InvalidExpression
from .kinds import (
    INTEGERS,
    REALS,
    TRUTHS,
    Expression,
    Kind,
    describe,
    functions,
    kind_of,
    positive_size,
    shaped,
    widened,
)
from .node import Call, condition, expression, require, text
from .sets import SetNode
from .variables import OBJECT, NamedObject, Origin, Variable, unused
from .written.intake import as_written

if TYPE_CHECKING:
    from .forward import Forward


def _predictors(distribution: Distribution | None, outputs: Expression = None) -> Kind:
    return functions(REALS if distribution is None else require(distribution, Distribution).kinds[0], shaped(outputs))


class Member(Origin):
    """That the variable is in a class."""

    def __new__(cls, hypotheses: HypothesisClass) -> Any:
        return cls.build(OBJECT, hypotheses)

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        return [fact for fact in [forward.member(variable, self.args[0])] if fact != TRUE]


class Nonempty(Origin):
    """That an arbitrary class has a member or, given a size, that a finite one has."""

    def __new__(cls, *size: Expression) -> Any:
        return cls.build(OBJECT, *size)

    def integer_parts(self) -> tuple[Expression, ...]:
        return tuple(self.args)

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        if self.args:
            return forward.at_least_one(self.args[0])
        return [exists(variable.sort.parts[0], lambda h: apply(variable, h), "h")]


def Hypothesis(
    name: str, of: Distribution | HypothesisClass | None = None, *, outputs: Expression = None
) -> Expression:
    """A fixed predictor, called as `h(x)`.

    If `of` is a distribution, it is any predictor on those inputs, which by default are numbers. If `of` is a class, it
    is assumed to be a member. Predictions are numbers, or vectors of size `outputs`. Wherever a hypothesis is wanted, a
    Python function or a `Lambda` will also do.
    """
    if isinstance(of, HypothesisClass):
        return Variable(name, of.members, False, Member(of))
    return Variable(name, _predictors(of, outputs))


def HypothesisSequence(name: str, on: Distribution | None = None, *, outputs: Expression = None) -> Expression:
    """Fixed predictors `h[1]`, `h[2]`, … on the inputs of the distribution `on`. `outputs` is as for `Hypothesis`."""
    return Variable(name, functions(INTEGERS, _predictors(on, outputs)))


def _listed(h: Term, *listed: Term) -> Term:
    return any_of(eq(h, member) for member in listed)


def _numbered(h: Term, size: Term, listed: Term) -> Term:
    return exists(INT, lambda k: between(1, k, size) & eq(h, apply(listed, k)), "k")


def _threshold(h: Term) -> Term:
    return exists(REAL, lambda t: eq(h, lam(REAL, lambda x: node("indicator", node("gt", x, t)), "x")), "t")


def _linear(h: Term, bound: Term | None = None) -> Term:
    inputs = h.sort.parts[0]
    if inputs.kind == "space":
        raise InvalidExpression(f"a linear predictor takes a number or a vector, not a {inputs}")

    def with_weights(w: Term) -> Term:
        fits = eq(h, lam(inputs, lambda x: w * x if inputs.scalar else node("dot", w, x), "x"))
        return fits if bound is None else (magnitude(w) <= bound) & fits

    return exists(inputs, with_weights, "w")


def _polynomial(h: Term, degree: Term) -> Term:
    def value(c: Term, x: Term) -> Term:
        return node("sum", lam(INT, lambda j: apply(c, j) * x**j, "j"), 0, degree)

    return exists(function_sort(INT, REAL), lambda c: eq(h, lam(REAL, lambda x: value(c, x), "x")), "c")


# Whether h is in the class, from its parts.
_MEMBERSHIP: dict[str, Callable[..., Term]] = {
    "finite": _numbered,
    "listed": _listed,
    "linear": _linear,
    "norm_bounded": _linear,
    "polynomials": _polynomial,
    "thresholds": _threshold,
    "all": lambda *_: TRUE,
}


class HypothesisClass(SetNode, NamedObject):
    """An arbitrary nonempty class of predictors on the inputs of the distribution `on`. It prints by its `name`.

    Inputs are numbers by default, and `outputs` is as for `Hypothesis`. With `like`, the members are parameters of the
    same kind as that symbol, so `HypothesisClass("C", like=w)` is a set of vectors.
    """

    def __new__(
        cls, name: object = "H", on: Any = None, *_own: Expression, outputs: Expression = None, like: Expression = None
    ) -> HypothesisClass:
        if not isinstance(on, Str):
            members = _predictors(on, outputs) if like is None else widened(kind_of(like))
            on, _own = Str("arbitrary"), (members, Variable(name, functions(members, TRUTHS), False, Nonempty()))
        return require(cls.build(functions(_own[0], TRUTHS), text(name), on, *_own), HypothesisClass)

    @classmethod
    def finite(
        cls, size: Expression, on: Distribution | None = None, name: str = "H", *, outputs: Expression = None
    ) -> HypothesisClass:
        """A class of arbitrary predictors `H[1]`, …, `H[size]`, which may coincide. The size is at least 1."""
        size, members = positive_size(size, "a class cannot be empty, so its size"), _predictors(on, outputs)
        listed = Variable(f"h_{name}", functions(INTEGERS, members), False, Nonempty(size))
        return cls(name, Str("finite"), members, size, listed)

    @classmethod
    def of(cls, *hypotheses: object, on: Distribution | None = None, name: str = "H") -> HypothesisClass:
        """The class of just these hypotheses, which are numbered from 1."""
        if not hypotheses:
            raise InvalidExpression("a class cannot be empty: give it at least one hypothesis")
        listed = [as_hypothesis(h, _predictors(on)) for h in hypotheses]
        return cls(name, Str("listed"), widened(kind_of(listed[0])), *listed)

    @classmethod
    def linear(cls, on: Distribution | None = None, name: str = "H") -> HypothesisClass:
        """The predictors x ↦ w·x."""
        return cls(name, Str("linear"), _predictors(on))

    @classmethod
    def norm_bounded(cls, bound: Expression, on: Distribution | None = None, name: str = "H") -> HypothesisClass:
        """The predictors x ↦ w·x with ‖w‖ ≤ bound."""
        if expression(bound).is_negative:
            raise InvalidExpression(f"the class is empty: no norm is at most {bound}")
        return cls(name, Str("norm_bounded"), _predictors(on), expression(bound))

    @classmethod
    def polynomials(cls, degree: Expression, name: str = "H") -> HypothesisClass:
        """The polynomials in a scalar input, of at most this degree."""
        degree = expression(degree)
        if degree.is_negative or degree.is_integer is False or degree.is_Float:
            raise InvalidExpression(f"the degree must be a nonnegative integer, not {degree}")
        return cls(name, Str("polynomials"), _predictors(None), degree)

    @classmethod
    def thresholds(cls, name: str = "H") -> HypothesisClass:
        """The classifiers x ↦ 1{x > t} of a scalar input."""
        return cls(name, Str("thresholds"), _predictors(None))

    @classmethod
    def all(cls, on: Distribution | None = None, name: str = "F", *, outputs: Expression = None) -> HypothesisClass:
        """The class of all predictors."""
        return cls(name, Str("all"), _predictors(on, outputs))

    @classmethod
    def where(cls, membership: object, hypothesis: Expression, name: str = "H") -> HypothesisClass:
        """The values of the symbol `hypothesis` that meet its own assumptions and the condition `membership`."""
        (membership,) = as_written(membership=membership)
        if membership is sp.false:
            raise InvalidExpression("the class is empty: its condition is False")
        predicate = Abstraction(condition(membership, "a class"), hypothesis)
        return cls(name, Str("custom"), predicate.outside[0], predicate)

    @property
    def name(self) -> str:
        return str(self.args[0].name)

    @property
    def variety(self) -> str:
        return str(self.args[1].name)

    @property
    def members(self) -> Kind:
        return self.args[2]

    @property
    def size(self) -> Expression:
        """The number of listed members of a class from `finite` or `of`."""
        self._require_finite()
        return self.args[3] if self.variety == "finite" else sp.Integer(len(self.args[3:]))

    def __getitem__(self, index: Any) -> Expression:
        """The member with this number, counted from 1."""
        self._require_finite()
        index = expression(index)
        outside = (index - 1).is_negative or (index - self.size).is_positive
        if outside or (self.variety == "listed" and not index.is_Integer):
            raise InvalidExpression(f"the members of {self} are numbered from 1 to {self.size}, and {index} is not one")
        return self.args[4][index] if self.variety == "finite" else self.args[2 + int(index)]

    def _require_finite(self) -> None:
        if self.variety not in ("finite", "listed"):
            raise InvalidExpression(f"{self} has no size and no numbered members: use HypothesisClass.finite")

    def contains(self, hypothesis: object) -> Expression:
        """The condition h ∈ H."""
        return Call(self, as_hypothesis(hypothesis, self.members))

    def within(self, other: HypothesisClass) -> Expression:
        """The condition H ⊆ other."""
        require(other, HypothesisClass).require_members(self.members, str(self))
        h = unused("h", self.members, self, other)
        return ForAll(other.contains(h), (h, self))

    def require_members(self, kind: Kind, user: str) -> None:
        if kind != self.members:
            raise InvalidExpression(
                f"a member of {self} is a {describe(self.members)}, but for {user} it must be a {describe(kind)}: "
                "make both on one distribution"
            )

    def integer_parts(self) -> tuple[Expression, ...]:
        return tuple(self.args[3:4]) if self.variety in ("finite", "polynomials") else ()

    def labelled(self, forward: Forward) -> Term:
        data, sort = (roles.CLASS, self.name, self.variety), forward.sort(self.members)
        if self.variety == "custom":
            symbol = self.args[3].variable
            with forward.binding(symbol, sort) as h:
                membership = all_of([*forward.hypotheses(symbol, h), forward.term(self.args[3].body)])
            return roles.named(data, bind(h, membership, symbol.name))
        if self.variety == "arbitrary":
            return roles.named(data, forward.term(self.args[3]))
        parts = [
            forward.integer(part) if part in self.integer_parts() else forward.term(part) for part in self.args[3:]
        ]
        return roles.named(data, lam(sort, lambda h: _MEMBERSHIP[self.variety](h, *parts), "h"), *parts)

    def to_term(self, forward: Forward) -> Term:
        # The kernel must see that all predictors are meant, or it would assume that each has a finite risk.
        return self.labelled(forward).args[0] if self.variety == "all" else self.labelled(forward)
