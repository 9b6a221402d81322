"""What each of SymPy's own classes means as a term."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

import sympy as sp
from sympy.assumptions import AppliedPredicate
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanFalse, BooleanTrue
from sympy.matrices.expressions.matexpr import MatrixElement

from ..kernel.binding import apply
from ..kernel.build import FALSE, TRUE, ZERO, all_of, eq, exp, ite, log, zero
from ..kernel.errors import TooLarge
from ..kernel.terms import BOOL, Term, node, num
from ..theories.functions import FUNCTIONS
from . import calculus, matrices, membership
from .assumptions import CONDITIONS
from .errors import Unsupported, taken_for_scalar
from .infinity import is_finite
from .kinds import Expression, kind_of
from .node import decimal
from .variables import Head, arguments_of

if TYPE_CHECKING:
    from .forward import Forward

Reading: TypeAlias = "Callable[[Forward, Expression], Term]"

MAX_FLOAT_EXPONENT = 100_000  # of two
RELATIONS = {"eq": sp.Eq, "ne": sp.Ne, "lt": sp.Lt, "le": sp.Le, "gt": sp.Gt, "ge": sp.Ge}
MATRIX_PREDICATES = ("invertible", "symmetric", "orthogonal", "positive_definite")


def sympy_function(name: str) -> Any:
    """SymPy's class for one of the kernel's scalar functions, if it has one."""
    return getattr(sp, name, None) or getattr(sp, name.capitalize(), None)


def read(forward: Forward, expr: Expression) -> Term:
    if str(type(expr).__module__).startswith("sympy.stats"):  # some pass for symbols that are not random
        raise Unsupported(
            f"{expr} is from sympy.stats, whose variables are not read in a claim: use RandomVariable, RandomVector "
            'or RandomMatrix, as in RandomVariable("X", law=Normal(0, 1)), and say which are Independent'
        )
    name = type(expr).__name__.lower()
    if name in FUNCTIONS and sympy_function(name) is type(expr):
        return _function(name, forward, expr)
    for base in type(expr).__mro__:
        if base in _READINGS:
            return _READINGS[base](forward, expr)
    if expr in (sp.oo, -sp.oo):
        raise Unsupported("infinity can only be the end of a sum, an integral or a limit, or the value of a limit")
    if expr in (sp.nan, sp.zoo, sp.I):
        raise Unsupported(f"{expr} is not a real number. If SymPy computed it, wrap a part in Hold, as in 1/Hold(0)")
    raise Unsupported(
        f"{type(expr).__name__} is not supported, in {expr}: write it with {', '.join(FUNCTIONS)}, or as a Function "
        "with hypotheses"
    )


def _function(name: str, forward: Forward, expr: Expression) -> Term:
    args, takes = [forward.scalar(arg) for arg in expr.args], FUNCTIONS[name].takes.split()
    if name in ("max", "min"):
        return reduce(partial(node, name), args)
    if name == "log" and len(args) == 2:
        return log(args[0]) / log(args[1])
    if len(args) != len(takes) or any(kind == "int" != arg.sort.kind for kind, arg in zip(takes, args, strict=True)):
        raise Unsupported(f"{expr} is not supported: {name} takes {' and '.join(takes)}; declare integers integer=True")
    return node(name, *args)


def _float(forward: Forward, expr: Expression) -> Term:
    if abs(expr._mpf_[2]) > MAX_FLOAT_EXPONENT:
        raise TooLarge(f"a float must lie between 2**-{MAX_FLOAT_EXPONENT} and 2**{MAX_FLOAT_EXPONENT} in size")
    return num(decimal(expr))


def _applied(forward: Forward, expr: Expression) -> Term:
    if isinstance(expr, sp.Indexed) and not (isinstance(expr.base, sp.IndexedBase) and expr.base.label.is_Symbol):
        raise Unsupported(f"only an IndexedBase with a name can be indexed, not {expr.base}")
    result = forward.variable(Head(expr))
    for argument in arguments_of(expr):
        result = apply(result, forward.of_sort(argument, result.sort.parts[0]))
    return result


def _alike(forward: Forward, parts: tuple[Expression, ...]) -> list[Term]:
    """Terms to add or equate. Beside a matrix, 0 is the zero matrix; beside a scalar, a 1×1 matrix is its entry."""
    terms = [forward.term(part) for part in parts]
    shaped = [term.sort for term in terms if term.sort.kind == "matrix"]
    if shaped and all(term == ZERO or not term.sort.scalar for term in terms):
        return [zero(shaped[0]) if term == ZERO else term for term in terms]
    return [forward.scalar(part) for part in parts]


def _product(forward: Forward, expr: Expression) -> Term:
    factors = [forward.term(factor) for factor in expr.args]
    scalars = [factor for factor in factors if factor.sort.kind != "matrix"]
    for written, factor in zip(expr.args, factors, strict=True):
        if factor.sort.shape and written.is_commutative and len(scalars) < len(factors) - 1:
            raise taken_for_scalar(written)
    shaped = [factor for factor in factors if factor.sort.kind == "matrix"]
    groups = [(op, parts) for op, parts in (("mul", scalars), ("matmul", shaped)) if parts]
    products = [parts[0] if len(parts) == 1 else node(op, *parts) for op, parts in groups]
    return products[0] if len(products) == 1 else node("scale", *products)


def _relation(op: str, forward: Forward, sides: tuple[Expression, ...]) -> Term:
    if op in ("eq", "ne") and all(map(membership.is_set, sides)):
        same = membership.relation(forward, "=", *sides)
        return same if op == "eq" else ~same
    if op == "eq" and sum(side in (sp.oo, -sp.oo) for side in sides) == 1:
        return _divergence(forward, *(sides[::-1] if sides[0] in (sp.oo, -sp.oo) else sides))
    if (op, sides[-1]) in (("lt", sp.oo), ("gt", -sp.oo)) or (op, sides[0]) in (("gt", sp.oo), ("lt", -sp.oo)):
        return is_finite(forward.scalar(sides[0] if sides[-1].is_infinite else sides[-1]))
    return node(op, *(_alike(forward, sides) if op in ("eq", "ne") else map(forward.scalar, sides)))


def _divergence(forward: Forward, expr: Expression, infinity: Expression) -> Term:
    limit = calculus.as_limit(forward.term(expr))
    if limit is None:
        raise Unsupported(f"only a limit, a series or an improper integral can equal {infinity}, not {expr}")
    return node("grows" if infinity == sp.oo else "falls", *limit.args, data=limit.data)


def _relational(forward: Forward, expr: Expression) -> Term:
    op = next(op for op, relation in RELATIONS.items() if isinstance(expr, relation))
    return _relation(op, forward, expr.args)


def _predicate(forward: Forward, expr: Expression) -> Term:
    name = str(expr.function.name)
    if name in RELATIONS:
        return _relation(name, forward, expr.arguments)
    if name in MATRIX_PREDICATES:
        return node(name, *map(forward.term, expr.arguments))
    if name == "singular":
        return ~node("invertible", *map(forward.term, expr.arguments))
    if name in CONDITIONS:
        return CONDITIONS[name](*map(forward.scalar, expr.arguments))
    raise Unsupported(f"Q.{name} is not supported: write {expr} as an equation or an inequality")


def _conditions(forward: Forward, expr: Expression) -> list[Term]:
    return [forward.of_sort(part, BOOL) for part in expr.args]


def _connective(op: str) -> Reading:
    return lambda forward, expr: node(op, *_conditions(forward, expr))


def _operator(op: str) -> Reading:
    return lambda forward, expr: node(op, *map(forward.term, expr.args))


def _kronecker(forward: Forward, expr: Expression) -> Term:
    if len(expr.args) > 2:
        raise Unsupported(f"a KroneckerDelta with a range, {expr}, is not supported: write it as an Indicator")
    return node("indicator", eq(*map(forward.scalar, expr.args)))


def _remainder(forward: Forward, expr: Expression) -> Term:
    a, b = map(forward.scalar, expr.args)
    return a - b * node("floor", a / b)


_READINGS: dict[type, Reading] = {
    sp.Symbol: lambda forward, expr: forward.variable(expr),
    sp.MatrixSymbol: lambda forward, expr: forward.variable(expr),
    sp.Indexed: _applied,
    AppliedUndef: _applied,
    sp.Rational: lambda forward, expr: num(Fraction(int(expr.p), int(expr.q))),
    sp.Float: _float,
    type(sp.E): lambda forward, expr: exp(1),
    type(sp.pi): lambda forward, expr: node("pi"),
    sp.Add: lambda forward, expr: node("add", *_alike(forward, expr.args)),
    sp.Mul: _product,
    sp.Pow: lambda forward, expr: node("pow", *map(forward.scalar, expr.args)),
    sp.Mod: _remainder,
    sp.re: lambda forward, expr: forward.scalar(expr.args[0]),
    sp.im: lambda forward, expr: 0 * forward.scalar(expr.args[0]),
    sp.conjugate: lambda forward, expr: forward.term(expr.args[0]),
    sp.UnevaluatedExpr: lambda forward, expr: forward.term(expr.args[0]),
    sp.KroneckerDelta: _kronecker,
    sp.Piecewise: lambda forward, expr: forward.cases(expr),
    sp.Tuple: _operator("tuple"),
    BooleanTrue: lambda forward, expr: TRUE,
    BooleanFalse: lambda forward, expr: FALSE,
    Relational: _relational,
    AppliedPredicate: _predicate,
    sp.Contains: lambda forward, expr: forward.member(forward.scalar(expr.args[0]), expr.args[1]),
    sp.Set: membership.predicate,
    sp.And: _connective("and"),
    sp.Or: _connective("or"),
    sp.Not: _connective("not"),
    sp.Implies: _connective("implies"),
    sp.ITE: lambda forward, expr: ite(*_conditions(forward, expr)),
    sp.Xor: lambda forward, expr: reduce(partial(node, "ne"), _conditions(forward, expr)),
    sp.Equivalent: lambda forward, expr: all_of(eq(a, b) for a, b in pairwise(_conditions(forward, expr))),
    sp.Sum: calculus.iterated,
    sp.Product: calculus.iterated,
    sp.Integral: calculus.iterated,
    sp.Limit: calculus.limit,
    sp.Derivative: calculus.derivative,
    sp.Subs: calculus.substitution,
    sp.Lambda: calculus.curried,
    sp.Transpose: _operator("transpose"),
    sp.Adjoint: _operator("transpose"),
    sp.Trace: _operator("trace"),
    sp.Determinant: _operator("det"),
    sp.ZeroMatrix: lambda forward, expr: zero(forward.sort(kind_of(expr))),
    sp.Identity: lambda forward, expr: node("identity", data=forward.sort(kind_of(expr))),
    sp.MatPow: matrices.power,
    MatrixElement: matrices.entry,
    sp.MatrixBase: matrices.table,
    sp.MatrixSlice: matrices.sliced,
    sp.BlockMatrix: matrices.blocks,
    sp.FunctionMatrix: matrices.from_function,
    sp.OneMatrix: matrices.ones,
    sp.HadamardProduct: matrices.entrywise_product,
}
