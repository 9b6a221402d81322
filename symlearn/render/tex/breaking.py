"""Where a long formula breaks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from ..boxes import (
    TIMES,
    Box,
    Fence,
    Glyph,
    Macro,
    Row,
    Script,
    height,
)
from ..latex import concatenate, delimiters, item, scripts, write
from ..widths import bracket_width, opened, scripts_width, width

INDENT = 2.0  # of a continued line: \qquad
_PENALTIES = {"words": 1, "relation": 2, "binary": 3, "times": 8, "after comma": 5}
_RESTARTS = {"times": r"\qquad \cdot ", "binary": r"\qquad {}", "relation": r"\quad "}
_INDENTED = r"\qquad "
_PER_LINE, _PER_DEPTH = 12, 8


@dataclass(frozen=True)
class _Piece:
    source: str
    width: float
    penalty: float = math.inf  # for a break before it
    restart: str = _INDENTED  # what a line that starts with it puts first


def _pieces(box: Box, room: float, depth: int) -> Iterator[_Piece]:
    box = opened(box, room)
    base = box.base if isinstance(box, Script) else box
    if isinstance(box, Row) and not isinstance(box, Macro):
        yield from _row_pieces(box, room, depth)
    elif isinstance(base, Fence) and (height(base.inner) < 3 or width(box) > room):
        opening, closing = delimiters(base, False)
        yield _Piece(opening.replace(r"\left", r"\Biggl"), bracket_width(base))
        yield from _pieces(base.inner, room, depth + 2)
        yield _Piece(closing.replace(r"\right", r"\Biggr"), bracket_width(base))
        if isinstance(box, Script):
            yield _Piece(scripts(box), scripts_width(box))
    else:
        yield _Piece(write(box), width(box))


def _row_pieces(box: Row, room: float, depth: int) -> Iterator[_Piece]:
    for place, part in enumerate(box.items):
        if not isinstance(part, Glyph):
            yield from _pieces(part, room, depth + (isinstance(part, Row) and part.level != box.level))
            continue
        # An operator is never parted from its argument.
        bound = not place or (part == TIMES and not _is_factor(box.items[place - 1]))
        penalty = math.inf if bound else _PENALTIES.get(part.kind, math.inf) + _PER_DEPTH * depth
        yield _Piece(item(box, place, False), width(part), penalty, _RESTARTS.get(part.kind, _INDENTED))
        if part.kind == "comma":
            yield _Piece("", 0, _PENALTIES["after comma"] + _PER_DEPTH * depth)


def _is_factor(box: Box) -> bool:
    head = box.base if isinstance(box, Script) else box
    return not isinstance(head, Glyph) or head.kind not in ("symbol", "function")


def lines(box: Box, room: float) -> list[tuple[str, float]]:
    """The formula in as few lines as are good, each with its width. Lines after the first start with an indent."""
    if (whole := width(box)) <= room:
        return [(write(box).strip(), whole)]
    pieces = list(_pieces(box, room - INDENT - 4, 0))
    starts = [0, *(place for place, piece in enumerate(pieces) if place and piece.penalty < math.inf), len(pieces)]
    offsets = [0.0]
    for piece in pieces:
        offsets.append(offsets[-1] + piece.width)

    def extent(start: int, end: int) -> float:
        return offsets[end] - offsets[start] + (INDENT + 0.6) * (start > 0)

    best: dict[int, tuple[float, int]] = {0: (0, 0)}  # the least cost of the pieces before a place, and the last break
    for count, end in enumerate(starts[1:], 1):
        options: list[tuple[float, int]] = []
        for start in reversed(starts[:count]):
            if extent(start, end) > room and options:
                break
            penalty = pieces[start].penalty if start else 0
            options.append((best[start][0] + penalty + _PER_LINE + 6 * (1 - extent(start, end) / room) ** 2, start))
        best[end] = min(options)
    found, end = [], len(pieces)
    while end:
        start = best[end][1]
        source = concatenate(piece.source for piece in pieces[start:end]).strip()
        found.append((f"{pieces[start].restart}{source}" if start else source, extent(start, end)))
        end = start
    return found[::-1]
