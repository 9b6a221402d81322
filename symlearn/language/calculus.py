"""SymPy's sums, products, integrals, limits and derivatives as terms.

The range or the point says where the bound variable goes, so its assumptions say nothing here.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from ..kernel.binding import apply, bind, lam
from ..kernel.build import ZERO
from ..kernel.definitions import definition
from ..kernel.errors import TooLarge
from ..kernel.terms import INT, MAX_DEPTH, REAL, Sort, Term, node
from ..theories.calculus.partials import in_member
from ..theories.integrals.intervals import Interval
from .errors import Unsupported
from .kinds import Expression

if TYPE_CHECKING:
    from .forward import Forward

INFINITIES = {sp.oo: "oo", -sp.oo: "-oo"}


def iterated(forward: Forward, expr: Expression) -> Term:
    """A sum, product or integral. The last of its limits is the outermost."""
    integral = isinstance(expr, sp.Integral)

    def nest(limits: Sequence[Expression]) -> Term:
        if not limits:
            return forward.term(expr.function) if isinstance(expr, sp.Sum) else forward.scalar(expr.function)
        if len(limits[-1]) != 3:
            raise Unsupported(f"{expr} needs both ends, as in (x, low, high)")
        symbol, low, high = limits[-1]
        with forward.binding(symbol, REAL if integral else INT) as x:
            function = bind(x, nest(limits[:-1]), symbol.name)
        if integral:
            return _integral(function, *(INFINITIES.get(end) or forward.scalar(end) for end in (low, high)))
        return _discrete("sum" if isinstance(expr, sp.Sum) else "product", function, low, high, forward)

    return nest(expr.limits)


def _discrete(op: str, function: Term, low: Expression, high: Expression, forward: Forward) -> Term:
    start = forward.integer(low)
    if high != sp.oo:
        return node(op, function, start, forward.integer(high))
    if op == "sum":
        return node("series", function, start)
    return node("limit", lam(INT, lambda n: node(op, function, start, n), "N"), ZERO, data="oo")


def _integral(function: Term, low: Term | str, high: Term | str) -> Term:
    """An end that is text is an infinity."""
    if low == high and isinstance(low, str):
        raise Unsupported(f"an integral cannot go from {low} to {high}")
    if low == "oo" or high == "-oo":
        return -_integral(function, high, low)
    return Interval(*(None if isinstance(end, str) else end for end in (low, high))).integral(function)


def as_limit(term: Term) -> Term | None:
    """The limit of the partial sums or proper integrals, which a series or an integral that is infinite stands for."""
    if term.op == "infinite_integral" and term.data != "line":
        function, end = term.args
        ends = 1 if term.data == "oo" else -1
        return node(
            "limit", lam(REAL, lambda b: node("integral", function, *(end, b)[::ends]), "b"), ZERO, data=term.data
        )
    return definition(term) if term.op == "series" else term if term.op == "limit" else None


def limit(forward: Forward, expr: Expression) -> Term:
    body, symbol, point, direction = expr.args
    sort = forward.bound_sort(symbol, body)
    if sort == INT and point != sp.oo:
        raise Unsupported(f"the integer {symbol} can only tend to oo, not to {point}: use a real symbol")
    function = forward.function(symbol, sort, body, scalar=True)
    if point in INFINITIES:
        return node("limit", function, ZERO, data=INFINITIES[point])
    return node("limit", function, forward.scalar(point), data=str(direction))


def _partial(forward: Forward, body: Term, member: Expression) -> Term:
    if (found := in_member(body, forward.term(member))) is None:
        raise Unsupported(f"a derivative in {member} needs a real sequence or a matrix symbol that is not random")
    whole, slope = found
    if (other := forward.dependant(body, whole)) is not None:
        raise Unsupported(f"{other} depends on {whole}, which cannot then be a variable of differentiation")
    return slope


def derivative(forward: Forward, expr: Expression) -> Term:
    for symbol, order in expr.variable_count:
        if not order.is_Integer or not isinstance(symbol, sp.Symbol | sp.MatrixSymbol | sp.Indexed | MatrixElement):
            raise Unsupported(
                f"{expr} is not supported: differentiate in a symbol or an entry, a fixed number of times"
            )
        if order > MAX_DEPTH:
            raise TooLarge(f"a derivative of order {order} is nested more than {MAX_DEPTH} deep")

    def nest(symbols: Sequence[Expression]) -> Term:
        if not symbols:
            return forward.term(expr.expr)
        symbol = symbols[-1]
        if isinstance(symbol, sp.Indexed | MatrixElement):
            return _partial(forward, nest(symbols[:-1]), symbol)
        point = forward.term(symbol)
        with forward.binding(symbol, point.sort if symbol.is_Matrix else REAL) as x:
            inner = forward.scalar(expr.expr) if symbol.is_Matrix and len(symbols) == 1 else nest(symbols[:-1])
            return node("gradient" if symbol.is_Matrix else "derivative", bind(x, inner, symbol.name), point)

    return nest(expr.variables)


def curried(forward: Forward, expr: Expression) -> Term:
    return _curried(forward, expr.signature, expr.expr)


def _curried(forward: Forward, symbols: Sequence[Expression], body: Expression) -> Term:
    if not symbols:
        return forward.term(body)
    if isinstance(symbols[0], sp.Tuple):  # as in Lambda(((x, y),), ...), a function of a pair
        parts = range(len(symbols[0]))
        inner = _curried(forward, [*symbols[0], *symbols[1:]], body)
        whole = Sort("tuple", parts=tuple(_taken(inner.sort, k) for k in parts))
        return lam(whole, lambda z: apply(inner, *(node("component", z, k) for k in parts)), "z")
    with forward.binding(symbols[0], forward.bound_sort(symbols[0], body)) as x:
        return bind(x, _curried(forward, symbols[1:], body), symbols[0].name)


def _taken(function: Sort, place: int) -> Sort:
    return _taken(function.parts[1], place - 1) if place else function.parts[0]


def substitution(forward: Forward, expr: Expression) -> Term:
    # SymPy flattens a Subs of a Subs, so that it looks like one that is made all at once.
    for place, (symbol, value) in enumerate(zip(expr.variables, expr.point, strict=True), 1):
        if not {symbol, *value.free_symbols}.isdisjoint(expr.variables[place:]):
            raise Unsupported(
                f"{expr} depends on the order of its substitutions: give the variables letters of their own, or "
                "write Subs(Hold(Subs(...)), ...)"
            )
    result = _curried(forward, expr.variables, expr.expr)
    for value in expr.point:
        result = apply(result, forward.of_sort(value, result.sort.parts[0]))
    return result
