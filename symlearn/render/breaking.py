"""The widths of formulas, estimated in em and on the generous side, and where a long one breaks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from .boxes import (
    LARGE,
    TIMES,
    Box,
    Brace,
    Fence,
    Glyph,
    Grid,
    Macro,
    Marked,
    Row,
    Script,
    Stack,
    height,
    number,
    parens,
    row,
)
from .latex import concatenate, delimiters, item, scripts, write

INDENT = 2.0  # of a continued line: \qquad
_WIDTHS = dict.fromkeys("ijlft,.:;!'′|[]ℓ ", 0.36) | dict.fromkeys("()rI⟨⟩⌊⌋⌈⌉", 0.44)
_WIDTHS |= dict.fromkeys("mMW∞→↦⇒⇔", 1.05) | dict.fromkeys("⟺⟹", 2.45) | {"…": 1.4, "w": 0.75, "∣": 0.3, "·": 0.3}
_SPACING = {"relation": 0.56, "binary": 0.45, "comma": 0.17, "function": 0.25, "words": 0.67, "times": 0.1}
_LIMITS = {*map(Glyph, "ΣΠ"), *(Glyph(name, "function") for name in ("inf", "sup", "lim", "min", "max"))}
_PENALTIES = {"words": 1, "relation": 2, "binary": 3, "times": 8, "after comma": 5}
_RESTARTS = {"times": r"\cdot ", "binary": "{}"}
_PER_LINE, _PER_DEPTH = 12, 5


def text_width(text: str) -> float:
    """Of upright prose."""
    narrow = sum(character in "ijlftr,.:;!' ()" for character in text)
    wide = sum(character in "mw%&" or character.isupper() or not character.isascii() for character in text)
    return 0.52 * len(text) - 0.18 * narrow + 0.3 * wide


def width(box: Box, script: bool = False) -> float:
    """`script` is for the inside of a script, where signs have no space round them."""
    match box:
        case Glyph():
            return _glyph_width(box) + (0 if script and box.kind != "words" else _SPACING.get(box.kind, 0))
        case Row():
            return sum(width(part, script) for part in box.items)
        case Fence():
            return width(box.inner, script) + 2 * _bracket_width(box)
        case Stack():
            return max(width(box.top, script), width(box.bottom, script)) + (0.3 if box.bar else 1.6)
        case Script():
            base, small = width(box.base, script), _scripts_width(box)
            return max(base, small + 0.3) if box.base in _LIMITS and not script else base + small
        case Marked():
            return width(box.inner, script) + (1.05 if box.mark == "sqrt" else 0.05)
        case Brace():
            return max(width(box.inner, script), 0.8 * text_width(box.label), 1.8) + 0.35
        case Grid():
            return sum(max(map(width, column)) + 1 for column in zip(*box.rows, strict=True)) + 0.9


def _glyph_width(glyph: Glyph) -> float:
    if glyph.kind in ("words", "text", "name", "function", "number"):
        return text_width(glyph.text)
    if glyph.kind == "symbol" and glyph.text in LARGE:
        return 1.75
    return sum(_WIDTHS.get(c, 0.56 if c.islower() or c in "/‖{}*" else 0.82) for c in glyph.text)


def _bracket_width(fence: Fence) -> float:
    return (0.43 + 0.1 * (fence.opening in "{‖"), 0.55, 0.78, 1.0)[min(height(fence.inner), 3)]


def _scripts_width(box: Script) -> float:
    return 0.05 + 0.8 * max((width(part, True) for part in (box.below, box.above) if part is not None), default=0)


@dataclass(frozen=True)
class _Piece:
    source: str
    width: float
    penalty: float = math.inf  # for a break before it
    restart: str = ""  # what a line that starts with it puts first


def _pieces(box: Box, room: float, depth: int) -> Iterator[_Piece]:
    box = _opened(box, room)
    base = box.base if isinstance(box, Script) else box
    if isinstance(box, Row) and not isinstance(box, Macro):
        yield from _row_pieces(box, room, depth)
    elif isinstance(base, Fence) and (height(base.inner) < 3 or width(box) > room):
        opening, closing = delimiters(base, False)
        yield _Piece(opening.replace(r"\left", r"\Biggl"), _bracket_width(base))
        yield from _pieces(base.inner, room, depth + 2)
        yield _Piece(closing.replace(r"\right", r"\Biggr"), _bracket_width(base))
        if isinstance(box, Script):
            yield _Piece(scripts(box), _scripts_width(box))
    else:
        yield _Piece(write(box), width(box))


def _opened(box: Box, room: float) -> Box:
    """A form that can break, for a fraction, root or brace that no line would hold."""
    if isinstance(box, Stack | Marked | Brace) and width(box) > room:
        match box:
            case Stack(bar=True):
                return Fence("[", row(parens(box.top), Glyph("/", "binary"), parens(box.bottom)), "]")
            case Marked(mark="sqrt"):
                return Script(parens(box.inner), None, row(number(1), Glyph("/"), number(2)))
            case Brace():
                return parens(box.inner)
    return box


def _row_pieces(box: Row, room: float, depth: int) -> Iterator[_Piece]:
    for place, part in enumerate(box.items):
        if not isinstance(part, Glyph):
            yield from _pieces(part, room, depth + (isinstance(part, Row) and part.level != box.level))
            continue
        # An operator is never parted from its argument.
        bound = not place or (part == TIMES and not _is_factor(box.items[place - 1]))
        penalty = math.inf if bound else _PENALTIES.get(part.kind, math.inf) + _PER_DEPTH * depth
        yield _Piece(item(box, place, False), width(part), penalty, _RESTARTS.get(part.kind, ""))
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
        found.append((rf"\qquad {pieces[start].restart}{source}" if start else source, extent(start, end)))
        end = start
    return found[::-1]
