"""Jacobians and Hessians."""

from __future__ import annotations

import sympy as sp

from .binders import Abstraction, Grad
from .continuity import function_of
from .definitions import standard
from .kinds import Expression
from .node import expression
from .norms import column
from .tracing import point_of

_I, _J = sp.symbols("i j", integer=True)


def _slopes(vector: Expression, x: Expression, point: Expression) -> Expression:
    return sp.FunctionMatrix(vector.shape[0], x.shape[0], sp.Lambda((_I, _J), Grad(vector[_I, 0], x, at=point)[_J, 0]))


@standard(latex=r"\mathrm{D} #f(#point)")
def jacobian(f: Expression, point: Expression) -> Expression:
    x = point_of(f, "x")
    return _slopes(f(x), x, point)


@standard(latex=r"\nabla^2 #f(#point)")
def hessian(f: Expression, point: Expression) -> Expression:
    x = point_of(f, "x")
    return _slopes(Grad(f(x), x), x, point)


def Jacobian(expr: object, variable: Expression, *, at: object = None) -> Expression:
    """The matrix whose i-th row is the gradient of a vector's i-th entry, at the variable or at the point `at`."""
    function = Abstraction(column(expr, "Jacobian"), column(variable, "Jacobian"))
    return jacobian(function, variable if at is None else expression(at))


def Hessian(expr: object, variable: Expression, *, at: object = None) -> Expression:
    """The Jacobian of a scalar's gradient in a vector, at the variable or at the point `at`."""
    function = function_of(expr, column(variable, "Hessian"), "Hessian")
    return hessian(function, variable if at is None else expression(at))
