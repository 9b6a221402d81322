"""Continuous and differentiable functions. A function is written as an expression and its variable, as for `Grad`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import sympy as sp

from ..kernel.errors import ShapeError
from ..kernel.terms import Term, node
from .binders import Abstraction, ForAll, require_bindable
from .errors import InvalidExpression
from .kinds import TRUTHS, Expression, describe, kind_of, tag
from .node import Node, expression

if TYPE_CHECKING:
    from .forward import Forward


def variable_of(domain: Expression) -> Expression:
    """x, of x or of (x, set). It must be a real number or a matrix."""
    x, *among = domain if isinstance(domain, tuple | list | sp.Tuple) and len(domain) else (domain,)
    x = expression(x)
    require_bindable(x)
    if tag(kind_of(x)) not in ("real", "matrix") or len(among) > 1:
        raise InvalidExpression(f"expected a real or matrix symbol, or such a symbol and its set, not {domain}")
    return x


def function_of(expr: object, domain: Expression, user: str, *, scalar: bool = True) -> Expression:
    body = expression(expr)
    if scalar and body.is_Matrix and body.shape == (1, 1):
        body = sp.Trace(body)
    if tag(kind_of(body)) not in ("real", "int", *["matrix"] * (not scalar)):
        raise ShapeError(f"{user} cannot be said of {body}, a {describe(kind_of(body))}")
    return Abstraction(body, variable_of(domain))


class _AtAPoint(Node):
    def __new__(cls, function: Expression, point: object) -> Any:
        return cls.build(TRUTHS, function, expression(point))

    def to_term(self, forward: Forward) -> Term:
        function = forward.term(self.args[0])
        return node(self.op, function, forward.of_sort(self.args[1], function.sort.parts[0]))


class ContinuousAt(_AtAPoint):
    op = "continuous"


class DifferentiableAt(_AtAPoint):
    op = "differentiable"


def _throughout(said: type[_AtAPoint], expr: object, domain: Expression, at: object) -> Expression:
    function = function_of(expr, domain, said.op, scalar=False)
    if at is None:
        return ForAll(said(function, variable_of(domain)), domain)
    if isinstance(domain, tuple | list | sp.Tuple):
        raise InvalidExpression(f"with at=, give the variable alone, not {domain}")
    return said(function, at)


def Continuous(expr: object, variable: Expression, /, *, at: object = None) -> Expression:
    """The condition that the expression is continuous at each value of the variable, or at the point `at`.

    With `(variable, set)` it is so at each point of the set, and from every side even at the set's edge.
    """
    return _throughout(ContinuousAt, expr, variable, at)


def Differentiable(expr: object, variable: Expression, /, *, at: object = None) -> Expression:
    """The condition that the expression is differentiable. The arguments are as for `Continuous`."""
    return _throughout(DifferentiableAt, expr, variable, at)
