"""Lipschitz, smooth and convex functions of a number or a matrix; convex and closed sets.

A function is written as an expression and its variable, as for `Grad`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import sympy as sp

from ..kernel.binding import bind, lam
from ..kernel.errors import ShapeError
from ..kernel.terms import Term, node
from .binders import ForAll, Grad, Ranging
from .continuity import Differentiable, function_of, variable_of
from .definitions import standard
from .errors import InvalidExpression
from .kinds import REALS, TRUTHS, Expression, Kind, describe, functions, kind_of, tag
from .node import Node, expression
from .nodes import Norm
from .tracing import point_of
from .variables import unused

if TYPE_CHECKING:
    from .forward import Forward

_T = sp.Symbol("t", real=True)


class Members(Ranging):
    """The set over which a variable ranges, as a predicate."""

    def __new__(cls, _: object, domain: Expression) -> Any:
        return cls.over(functions(kind_of(variable_of(domain)), TRUTHS), sp.S.Zero, domain)

    def to_term(self, forward: Forward) -> Term:
        x, inside, _ = self.opened(forward, forward.scalar)
        return bind(x, inside, self.variable.name)

    def _sympystr(self, printer: Any) -> str:
        return str(printer._print(self.args[1] if self.outside else self.variable))


def as_set(points: object, kind: Kind = REALS) -> Expression:
    """A class of numbers or matrices, or one of SymPy's sets of numbers, as a predicate."""
    found = expression(points)
    if isinstance(found, sp.Set):
        if tag(kind) == "matrix":
            raise ShapeError(f"{found} is a set of numbers, and cannot hold a {describe(kind)}")
        return Members(0, (unused("x", REALS, found), found))
    own = kind_of(found)
    if tag(own) != "function" or own[2] != TRUTHS or tag(own[1]) not in ("real", "matrix"):
        raise InvalidExpression(f"expected an Interval, or a set or class of numbers or vectors, not {points!r}")
    return found


def restriction(domain: Expression) -> Expression | None:
    """The variable's set, which its assumptions narrow. None if that is everything."""
    x = variable_of(domain)
    among = tuple(domain)[1:] if isinstance(domain, tuple | list | sp.Tuple) else ()
    if x in (sp.Symbol(x.name), sp.Symbol(x.name, real=True)) or not (x.is_Symbol or getattr(x, "origins", ())):
        if not among:
            return None
        if tag(kind_of(expression(among[0]))) == "function":
            return among[0]
    return Members(0, domain)


def _size(value: Expression) -> Expression:
    return Norm(value) if value.is_Matrix else sp.Abs(value)


def _points(f: Expression) -> tuple[Expression, Expression]:
    return point_of(f, "x"), point_of(f, "y")


def _for_all_weights(claim: Expression) -> Expression:
    return ForAll(claim, (_T, sp.Interval(0, 1)))


def _below_chord(f: Expression, gap: Expression = 0) -> Expression:
    x, y = _points(f)
    return _for_all_weights(f(_T * x + (1 - _T) * y) <= _T * f(x) + (1 - _T) * f(y) - gap)


def _for_all_pairs(claim: Expression, f: Expression, *among: Expression) -> Expression:
    x, y = _points(f)
    return ForAll(ForAll(claim, (y, *among)), (x, *among))


@standard(words="#C is a convex set")
def convex_set(C: Expression) -> Expression:
    x, y = _points(C)
    return _for_all_pairs(_for_all_weights(C(_T * x + (1 - _T) * y)), C, C)


@standard(words="#f is convex")
def convex(f: Expression) -> Expression:
    return _for_all_pairs(_below_chord(f), f)


@standard(words="#f is convex on #C")
def convex_on(f: Expression, C: Expression) -> Expression:
    return convex_set(C) & _for_all_pairs(_below_chord(f), f, C)


@standard(words="#f is #mu-strongly convex")
def strongly_convex(f: Expression, mu: Expression) -> Expression:
    x, y = _points(f)
    return _for_all_pairs(_below_chord(f, mu * _T * (1 - _T) * _size(x - y) ** 2 / 2), f)


@standard(words="#f is #L-Lipschitz")
def lipschitz(f: Expression, L: Expression) -> Expression:
    x, y = _points(f)
    return _for_all_pairs(_size(f(x) - f(y)) <= L * _size(x - y), f)


@standard(words="#f is #L-Lipschitz on #C")
def lipschitz_on(f: Expression, L: Expression, C: Expression) -> Expression:
    x, y = _points(f)
    return _for_all_pairs(_size(f(x) - f(y)) <= L * _size(x - y), f, C)


@standard(words="#f is #L-smooth")
def smooth(f: Expression, L: Expression) -> Expression:
    x, y = _points(f)
    slope = Grad if x.is_Matrix else sp.Derivative
    steady = _size(slope(f(x), x) - slope(f(y), y)) <= L * _size(x - y)
    return Differentiable(f(x), x) & _for_all_pairs(steady, f)


def _everywhere(expr: object, variable: Expression, user: str) -> Expression:
    if restriction(variable) is not None:
        raise InvalidExpression(f"{user} is said of a function on all the reals or matrices, but {variable} has a set")
    return function_of(expr, variable, user)


def Convex(expr: object, variable: Expression) -> Expression:
    """The condition that the expression, as a function of a number or matrix variable, lies below its chords.

    `(variable, set)` restricts the variable to a set or a `HypothesisClass`, as its own assumptions do. The condition
    then says that the set is convex too.
    """
    function, among = function_of(expr, variable, "Convex"), restriction(variable)
    return convex(function) if among is None else convex_on(function, among)


def StronglyConvex(expr: object, variable: Expression, mu: object) -> Expression:
    """The condition that the expression less μ‖w‖²/2 is convex in the variable w, which cannot be restricted."""
    return strongly_convex(_everywhere(expr, variable, "StronglyConvex"), mu)


def Lipschitz(expr: object, variable: Expression, L: object) -> Expression:
    """The condition that ‖f(u) − f(v)‖ ≤ L‖u − v‖, for a number or matrix f. The variable is as for `Convex`."""
    function, among = function_of(expr, variable, "Lipschitz", scalar=False), restriction(variable)
    return lipschitz(function, L) if among is None else lipschitz_on(function, L, among)


def Smooth(expr: object, variable: Expression, L: object) -> Expression:
    """The condition that the expression has an L-Lipschitz gradient in the variable, which cannot be restricted."""
    return smooth(_everywhere(expr, variable, "Smooth"), L)


def ConvexSet(points: object) -> Expression:
    """The condition that a set holds the segment between any two of its points.

    The set is an `Interval`, or a `Set` or `HypothesisClass` of numbers or vectors. A simulation takes a ball about 0
    for an arbitrary one.
    """
    return convex_set(as_set(points))


class ClosedSet(Node):
    """The condition that a set holds the limits of its points. The set is as for `ConvexSet`."""

    op = "closed"

    def __new__(cls, points: object) -> Any:
        return cls.build(TRUTHS, as_set(points))

    def to_term(self, forward: Forward) -> Term:
        among = forward.term(self.args[0])
        return node(self.op, lam(among.sort.parts[0], lambda x: forward.member(x, self.args[0]), "x"))
