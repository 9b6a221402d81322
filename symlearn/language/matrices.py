"""SymPy's matrix constructions as terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..kernel.binding import bind, lam
from ..kernel.build import ONE, ZERO, identity, ite, total
from ..kernel.errors import ShapeError, TooLarge
from ..kernel.signature import common_sort, expect_kind
from ..kernel.terms import INT, Term, node
from . import roles
from .errors import Unsupported
from .kinds import Expression, kind_of

if TYPE_CHECKING:
    from .forward import Forward

MAX_POWER = 64


def power(forward: Forward, expr: Expression) -> Term:
    base, exponent = forward.term(expr.base), expr.exp
    expect_kind("a power", "square", base)
    if exponent.is_Rational and exponent.q == 2:
        base, exponent = node("matrix_root", base), 2 * exponent
    if not exponent.is_Integer:
        raise Unsupported(f"the exponent of a matrix must be a literal integer or half of one, not {exponent}")
    if abs(exponent) > MAX_POWER:
        raise TooLarge(f"the exponent of a matrix can be at most {MAX_POWER} in size, not {exponent}")
    if exponent == 0:
        return identity(base.sort.shape[0]) + 0 * base  # which has a value only where the base has one
    factors = [base if exponent > 0 else node("inverse", base)] * abs(int(exponent))
    return factors[0] if len(factors) == 1 else node("matmul", *factors)


def entry(forward: Forward, expr: Expression) -> Term:
    matrix = forward.term(expr.parent)
    expect_kind("an entry", "matrix", matrix)
    places = zip(expr.args[1:], matrix.sort.shape, strict=True)
    # As in Python, a literal negative index counts from the end.
    indices = [size + int(at) if at.is_Integer and at < 0 else forward.integer(at) for at, size in places]
    return node("entry", matrix, *indices)


def table(forward: Forward, expr: Expression) -> Term:
    return node("table", *map(forward.scalar, expr), data=forward.sort(kind_of(expr)))


def _comprehension(forward: Forward, expr: Expression, at: Callable[[Term, Term], Term]) -> Term:
    rows = lam(INT, lambda i: lam(INT, lambda j: at(i, j), "j"), "i")
    return node("matrix", rows, data=forward.sort(kind_of(expr)))


def ones(forward: Forward, expr: Expression) -> Term:
    return _comprehension(forward, expr, lambda i, j: ONE)


def entrywise_product(forward: Forward, expr: Expression) -> Term:
    factors = [forward.term(factor) for factor in expr.args]
    common_sort(*factors)
    return _comprehension(forward, expr, lambda i, j: node("mul", *(node("entry", a, i, j) for a in factors)))


def from_function(forward: Forward, expr: Expression) -> Term:
    row, column = expr.lamda.variables
    with forward.binding(row, INT) as i:
        rows = bind(i, forward.function(column, INT, expr.lamda.expr, scalar=True), row.name)
    return node("matrix", rows, data=forward.sort(kind_of(expr)))


def sliced(forward: Forward, expr: Expression) -> Term:
    if (expr.rowslice[2], expr.colslice[2]) != (1, 1):
        raise Unsupported(f"a slice with a step, {expr}, is not supported: use a FunctionMatrix")
    whole = forward.term(expr.parent)
    top, bottom, left, right = map(forward.integer, (*expr.rowslice[:2], *expr.colslice[:2]))
    meaning = _comprehension(forward, expr, lambda i, j: node("entry", whole, total([top, i]), total([left, j])))
    return roles.named((roles.SLICE,), meaning, whole, top, bottom, left, right)


def _locate(index: Term, sizes: Sequence[Term], at: Callable[[int, Term], Term], block: int = 0) -> Term:
    """at(k, place in the k-th block), for the block that the index falls in."""
    start = total(sizes[:block])
    here = at(block, index if start == ZERO else index - start)
    if block == len(sizes) - 1:
        return here
    return ite(index < total(sizes[: block + 1]), here, _locate(index, sizes, at, block + 1))


def blocks(forward: Forward, expr: Expression) -> Term:
    grid = [[forward.term(block) for block in row] for row in expr.blocks.tolist()]
    heights, widths = [row[0].sort.shape[0] for row in grid], [block.sort.shape[1] for block in grid[0]]
    for row, height in zip(grid, heights, strict=True):
        for block, width in zip(row, widths, strict=True):
            if block.sort.shape != (height, width):
                raise ShapeError(f"the block {block} is a {block.sort}, but its place is {height}×{width}")

    def at(i: Term, j: Term) -> Term:
        return _locate(i, heights, lambda r, a: _locate(j, widths, lambda c, b: node("entry", grid[r][c], a, b)))

    data = roles.BLOCKS, str(len(heights)), str(len(widths))
    return roles.named(data, _comprehension(forward, expr, at), *(block for row in grid for block in row))
