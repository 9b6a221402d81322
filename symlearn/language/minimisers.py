"""The point at which something is least: an argmin, a projection, and a regularised ERM."""

from __future__ import annotations

from typing import Any

from ..kernel.errors import ShapeError
from .binders import Abstraction, ForAll, OverSet
from .continuity import function_of
from .definitions import standard
from .errors import InvalidExpression
from .kinds import INTEGERS, REALS, Expression, describe, kind_of, tag, widened
from .node import expression, require
from .nodes import Dot
from .regularity import as_set, restriction
from .risks import EmpiricalRisk
from .tracing import point_of
from .variables import unused


class _Optimiser(OverSet):
    def __new__(cls, expr: object, domain: Expression, *, where: object = None) -> Any:
        body, limits = super().__new__(cls, expr, domain, where=where).args
        kind = INTEGERS if len(limits) == 3 else kind_of(limits[0])
        if tag(kind) not in ("int", "real", "matrix"):
            raise InvalidExpression(f"{cls.__name__} is a number or a matrix, but {limits[0]} is a {describe(kind)}")
        return cls.build(kind, body, limits)

    @property
    def may_lack_a_value(self) -> bool:
        return True


class ArgMin(_Optimiser):
    """The point at which the expression is least, written as for `Inf`.

    It has a value only if exactly one point attains the minimum: to allow several, assume `Minimises`. Counterexamples
    with it are found only in one dimension or in a finite set.
    """

    op, template = "argmin", r"\left(\operatorname*{argmin}_{%s} %s\right)"


class ArgMax(_Optimiser):
    """The point at which the expression is greatest. It is otherwise like `ArgMin`."""

    op, template = "argmax", r"\left(\operatorname*{argmax}_{%s} %s\right)"


@standard(words="#point minimises #f")
def minimises(point: Expression, f: Expression) -> Expression:
    y = point_of(f, "y")
    return ForAll(f(point) <= f(y), y)


@standard(words="#point minimises #f on #C")
def minimises_on(point: Expression, f: Expression, C: Expression) -> Expression:
    y = point_of(f, "y")
    return C(point) & ForAll(f(point) <= f(y), (y, C))


def Minimises(point: object, expr: object, variable: Expression) -> Expression:
    """The condition that the expression is least at the point, and perhaps at others too.

    The variable is as for `Convex`.
    """
    function, among = function_of(expr, variable, "Minimises"), restriction(variable)
    return minimises(point, function) if among is None else minimises_on(point, function, among)


def _square(value: Expression) -> Expression:
    return Dot(value, value) if value.is_Matrix else value**2


@standard(latex=r"\Pi_{#C}(#y)")
def projection(y: Expression, C: Expression) -> Expression:
    x = point_of(C, "x")
    return ArgMin(_square(x - y), (x, C))


def Projection(point: object, onto: object) -> Expression:
    """The nearest point of the set `onto`, as an `ArgMin`. It has a value if the set is closed, convex and nonempty."""
    y = expression(point)
    among, kind = as_set(onto, kind_of(y)), widened(kind_of(y))
    if kind_of(among)[1] != kind:
        raise ShapeError(f"{y} is a {describe(kind)}, but a member of {onto} is a {describe(kind_of(among)[1])}")
    return projection(y, among)


def RegularisedERM(empirical_risk: EmpiricalRisk, weight: object) -> Expression:
    """The `ArgMin` over w of the empirical risk plus `weight` times ‖w‖².

    A loss on predictions is applied to the predictor x ↦ w·x. The empirical risk may be that on a `Stretch`.
    """
    on_given_examples = isinstance(empirical_risk, Abstraction)
    kind = kind_of(empirical_risk if on_given_examples else require(empirical_risk, EmpiricalRisk))[1]
    is_predictor = tag(kind) == "function"
    parameters = kind[1] if is_predictor else kind
    if tag(parameters) not in ("real", "matrix") or (is_predictor and kind[2] != REALS):
        raise InvalidExpression(f"{empirical_risk} judges a {describe(kind)}, which has no vector of weights")
    w = unused("w", parameters, empirical_risk, expression(weight))
    x = unused("x", parameters, empirical_risk)
    judged = Abstraction(Dot(w, x) if w.is_Matrix else w * x, x) if is_predictor else w
    return ArgMin(empirical_risk(judged) + expression(weight) * _square(w), w)
