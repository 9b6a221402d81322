"""Matrices written out entry by entry or block by block, and their rows and columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...kernel.build import ONE, ZERO, ite, total
from ...kernel.terms import Term, matrix_sort, node, num
from ..errors import IllTyped, Unreadable
from ..syntax.progressions import stretched
from ..syntax.tree import NOTHING, Node
from . import stretches  # noqa: F401  It adds its rule.
from .arithmetic import collapsed
from .reading import RULES, Reading
from .sorts import want_matrix
from .symbols import comprehension, counted_from_zero


def _sum(sizes: list[Term]) -> Term:
    """With the numbers added up, and last."""
    constant = sum(size.data for size in sizes if size.op == "num")
    return total([*(size for size in sizes if size.op != "num"), num(constant)])


def _locate(index: Term, sizes: list[Term], at: Callable[[int, Term], Term]) -> Term:
    """The value in the block that holds an index."""
    starts = [_sum(sizes[:block]) for block in range(len(sizes))]
    values = [at(block, index if start == ZERO else index - start) for block, start in enumerate(starts)]
    result = values[-1]
    for value, end in zip(values[-2::-1], starts[:0:-1], strict=True):
        result = ite(index < end, value, result)
    return result


def _grid(r: Reading, grid: Node) -> Term:
    if len({len(row.args) for row in grid.args}) != 1:
        raise Unreadable("the rows of a matrix differ in length")
    line = stretched([cell for row in grid.args for cell in row.args])
    if [part.op for part in line] == ["stretch"] and 1 in (len(grid.args), len(grid.args[0].args)):
        if len(grid.args) == 1:
            whole = r.term(line[0])
            return whole.T if whole.sort.shape[1:] == (ONE,) else whole
        member = line[0].args[0]
        if member.op == "transpose":
            return r.term(line[0]._replace(args=(member.args[0], *line[0].args[1:]))).T
        if (whole := r.term(line[0])).sort.shape[1:] == (ONE,):
            return whole
    if any(cell.op == "dots" for row in grid.args for cell in row.args):
        raise Unreadable("… in a matrix is not read")
    rows = [[r.value(cell) for cell in row.args] for row in grid.args]
    cells = [cell for row in rows for cell in row]
    if all(cell.sort.scalar for cell in cells):
        return collapsed(node("table", *cells, data=matrix_sort(len(rows), len(rows[0]))))
    heights, widths = (
        [_common(r, line, axis) for line in lines] for axis, lines in enumerate([rows, zip(*rows, strict=True)])
    )

    def entry(row: int, i: Term, column: int, j: Term) -> Term:
        cell = rows[row][column]
        return cell if cell.sort.scalar else node("entry", cell, i, j)

    whole = comprehension(
        _sum(heights),
        _sum(widths),
        lambda i, j: _locate(i, heights, lambda row, a: _locate(j, widths, lambda column, b: entry(row, a, column, b))),
    )
    return node("named", whole, *cells, data=("blocks", str(len(rows)), str(len(widths))))


def _common(r: Reading, blocks: Sequence[Term], axis: int) -> Term:
    """The height of a row of blocks, or the width of a column. A 0 fits any."""
    sizes = [ONE if block.sort.scalar else block.sort.shape[axis] for block in blocks if block != ZERO] or [ONE]
    for size in sizes:
        r.match_sizes(size, sizes[0])
        if size != sizes[0]:
            raise IllTyped("the blocks of a matrix do not fit together")
    return sizes[0]


def _slice(r: Reading, sliced: Node) -> Term:
    whole = r.value(sliced.args[0])
    if whole.sort.scalar:
        want_matrix(r, whole)
        raise Unreadable("a row or column is taken of what is not known to be a matrix")
    starts, sizes, ends = [], [], []
    for index, size in zip(sliced.args[1:], whole.sort.shape, strict=True):
        written = None if index == NOTHING else r.integer(index, "an index")
        r.trace.extents += [] if written is None else [(written, size)]
        starts.append(ZERO if written is None else counted_from_zero(written))
        sizes.append(size if written is None else ONE)
        ends += [starts[-1], size if written is None else written]
    part = comprehension(
        sizes[0], sizes[1], lambda i, j: node("entry", whole, total([starts[0], i]), total([starts[1], j]))
    )
    return node("named", part, whole, *ends, data=("slice",))


RULES.update(grid=_grid, slice=_slice)
