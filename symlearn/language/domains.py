"""What a SymPy expression needs in order to have a value, to tell when SymPy has dropped a part of that."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeAlias

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from .binders import Grad, Inf, Sup
from .kinds import TRUTHS, Expression, kind_of
from .node import Hold, Node
from .nodes import E, P
from .variables import NamedObject, Variable

Need: TypeAlias = tuple[Any, ...]  # a word, and what it is said of
PARAMETER = "§"  # starts the name of a parameter of a definition, whose argument may have no value

_TOTAL = (
    *(sp.exp, sp.Abs, sp.sign, sp.floor, sp.ceiling, sp.sin, sp.cos, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.erf),
    *(sp.re, sp.im, sp.conjugate, sp.KroneckerDelta, AppliedUndef),
)
_PARTIAL = (sp.Limit, sp.Integral, sp.Derivative, MatrixElement, Inf, Sup, Grad)


def unheld(expr: Expression) -> Expression:
    return expr.xreplace({part: unheld(part.bare) for part in _outermost_holds(expr)})


def _outermost_holds(expr: Expression) -> Iterator[Expression]:
    if isinstance(expr, Hold):
        yield expr
    elif isinstance(expr, sp.Basic) and not isinstance(expr, NamedObject):
        yield from (found for part in expr.args for found in _outermost_holds(part))


def _nonzero(value: Expression) -> Iterator[Need]:
    for factor in sp.Mul.make_args(value):
        if factor.is_Pow or isinstance(factor, sp.Abs):
            yield from _nonzero(factor.args[0])
        else:
            yield "nonzero", -factor if factor.could_extract_minus_sign() else factor


def _nonnegative(value: Expression) -> Need:
    return "nonnegative", sp.Mul(*(factor for factor in sp.Mul.make_args(value) if not factor.is_positive))


def _own(expr: Expression) -> Iterator[Need]:
    if isinstance(expr, sp.MatPow):
        if expr.exp.is_negative:
            yield "value", sp.Inverse(unheld(expr.base))
        if not expr.exp.is_integer:
            yield "value", sp.MatPow(unheld(expr.base), sp.S.Half)
    elif expr.is_Pow:
        base, exponent = map(unheld, expr.args)
        if not exponent.is_Number:
            yield "power", base, exponent
        elif exponent < 0:
            yield from _nonzero(base)
        if exponent.is_Number and not exponent.is_Integer:
            yield _nonnegative(base)
    elif isinstance(expr, sp.log):
        yield from (need for part in map(unheld, expr.args) for need in (_nonnegative(part), *_nonzero(part)))
    elif isinstance(expr, sp.factorial | sp.binomial):
        yield _nonnegative(unheld(expr.args[0]))
    elif isinstance(expr, sp.Mod):
        yield from _nonzero(unheld(expr.args[1]))
    elif _may_lack_a_value(expr):
        yield "value", unheld(expr)


def _is_parameter(expr: Expression) -> bool:
    return isinstance(expr, sp.Symbol | Variable) and expr.name.startswith(PARAMETER)


def _may_lack_a_value(expr: Expression) -> bool:
    if isinstance(expr, Node) and expr.may_lack_a_value:
        return True
    if isinstance(expr, sp.Piecewise):
        return expr.args[-1][1] is not sp.true
    if isinstance(expr, sp.Sum | sp.Product):
        return any(end.is_infinite for limits in expr.limits for end in limits[1:])
    if isinstance(expr, E | P):
        return any(kind_of(given) == TRUTHS for given in expr.args[1:])
    return isinstance(expr, _PARTIAL) or (isinstance(expr, sp.Function) and not isinstance(expr, _TOTAL))


@lru_cache(maxsize=8192)
def needs(expr: Expression) -> frozenset[Need]:
    if _is_parameter(expr):
        return frozenset([("value", expr)])
    if isinstance(expr, NamedObject) and not expr.may_lack_a_value and not expr.has(sp.Pow, sp.log):
        return frozenset()
    return frozenset(_own(expr)).union(*(needs(part) for part in expr.args if isinstance(part, sp.Basic)))


def is_evident(need: Need) -> bool:
    """Whether the assumptions on the symbols meet it."""
    match need:
        case "nonzero", value:
            return value.is_zero is False
        case "nonnegative", value:
            return bool(value.is_nonnegative)
        case "power", base, exponent:
            whole = exponent.is_integer and (exponent.is_nonnegative or base.is_zero is False)
            return bool(base.is_positive or whole or (base.is_nonnegative and exponent.is_nonnegative))
        case "value", sp.Inverse() as inverse:
            matrix = inverse.arg
            numerical = isinstance(matrix, sp.MatrixBase) and all(entry.is_Rational for entry in matrix)
            return bool(matrix.is_Identity or (numerical and matrix.det() != 0))
    value = need[1]
    return bool(value.is_number and value.is_real and not value.has(*_PARTIAL, sp.Sum, sp.Product))


def same_domain(first: Expression, second: Expression) -> bool:
    return all(map(is_evident, needs(first) ^ needs(second)))
