"""The kernel's sorts as SymPy objects, so that they can be arguments and `subs` reaches the sizes in them."""

from typing import Any, TypeAlias

import sympy as sp
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from .errors import InvalidExpression

Expression: TypeAlias = Any  # SymPy ships no types
Kind: TypeAlias = Any  # a Tuple: the name of the sort, then its sizes or parts

REALS, INTEGERS, TRUTHS = (sp.Tuple(Str(name)) for name in ("real", "int", "bool"))


def compound(name: str, *parts: Expression) -> Kind:
    return sp.Tuple(Str(name), *parts)


def matrices(rows: Expression, columns: Expression) -> Kind:
    return compound("matrix", positive_size(rows), positive_size(columns))


def functions(*kinds: Kind) -> Kind:
    """The curried functions from all the kinds but the last, to the last."""
    return kinds[0] if len(kinds) == 1 else compound("function", kinds[0], functions(*kinds[1:]))


def shaped(shape: Expression) -> Kind:
    """Scalars for None, column vectors for a size, matrices for a pair of sizes, and the points of a Space."""
    if isinstance(shape, sp.Basic) and hasattr(shape, "points"):
        return shape.points
    if shape is None:
        return REALS
    return matrices(*shape) if isinstance(shape, tuple | list | sp.Tuple) else matrices(shape, 1)


def positive_size(size: Expression, what: str = "the size of a matrix") -> Expression:
    size = sp.sympify(size, strict=True) if isinstance(size, int | float) else size
    if not isinstance(size, sp.Expr) or size.is_Float or size.is_integer is False or size.is_positive is False:
        raise InvalidExpression(f"{what} must be a positive integer, not {size!r}")
    return size


def tag(kind: Kind) -> str:
    return str(kind[0].name)


def widened(kind: Kind) -> Kind:
    """The kind with real values in place of integer ones."""
    if tag(kind) == "function":
        return functions(kind[1], widened(kind[2]))
    return REALS if kind == INTEGERS else kind


def kind_of(expression: Expression) -> Kind:
    """What sort of thing an expression is. A scalar may be an integer though this says real."""
    if hasattr(expression, "value_kind"):
        return expression.value_kind
    if isinstance(expression, sp.MatrixExpr | sp.MatrixBase):
        return compound("matrix", *expression.shape)
    if isinstance(expression, sp.Symbol):
        return INTEGERS if expression.is_integer else REALS
    if isinstance(expression, Boolean):
        return TRUTHS
    if isinstance(expression, sp.Tuple):
        return compound("tuple", *map(kind_of, expression))
    if isinstance(expression, sp.Lambda):
        return functions(*map(kind_of, expression.signature), kind_of(expression.expr))
    if isinstance(expression, sp.Add | sp.Mul) and not expression.is_commutative:  # SymPy's Sum of matrices is in it
        shaped = [kind for kind in map(kind_of, expression.args) if tag(kind) == "matrix"]
        return compound("matrix", shaped[0][1], shaped[-1][2]) if shaped else REALS
    if isinstance(expression, sp.Derivative) and expression.variables[0].is_Matrix:
        return kind_of(expression.variables[0])
    if isinstance(expression, sp.Sum | sp.Derivative | sp.Subs | sp.UnevaluatedExpr):
        return widened(kind_of(expression.args[0]))
    if isinstance(expression, sp.Piecewise):
        return widened(kind_of(expression.args[0][0]))
    return REALS


def describe(kind: Kind) -> str:
    if tag(kind) == "matrix":
        return f"{kind[1]}×{kind[2]} matrix"
    if tag(kind) == "space":
        return f"point of {kind[1]}"
    if tag(kind) == "function":
        return f"function from {describe(kind[1])} to {describe(kind[2])}"
    if tag(kind) == "list":
        return f"list, each member a {describe(kind[1])}"
    return {"real": "scalar", "int": "integer", "bool": "condition"}.get(tag(kind), tag(kind))
