"""A formula laid out, in no particular format. Its characters are Unicode; a writer turns it into text or LaTeX."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import IntEnum


class Level(IntEnum):
    """How tightly a formula holds together. One that stands where a higher level is wanted gets brackets."""

    QUANTIFIED = 0
    IMPLICATION = 1
    OR = 2
    AND = 3
    RELATION = 4
    SUM = 5
    OPEN = 6  # takes in any factor that follows it, as Σ does
    QUOTIENT = 7  # a/b
    PRODUCT = 8
    FACTOR = 9  # may be multiplied, but not raised to a power
    APPLIED = 10
    ATOM = 11


@dataclass(frozen=True)
class Glyph:
    """Kinds: letter, number, name (upright), function, symbol, binary, relation, comma, words (spaced), text, blank."""

    text: str
    kind: str = "symbol"


@dataclass(frozen=True)
class Row:
    items: tuple[Box, ...]
    level: Level = Level.APPLIED


@dataclass(frozen=True)
class Macro(Row):
    """A user's LaTeX command. To any other format it is the row that it expands to."""

    command: str = ""
    arguments: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Fence:
    opening: str
    inner: Box
    closing: str


@dataclass(frozen=True)
class Stack:
    """A fraction, or with no bar the two halves of a binomial coefficient."""

    top: Box
    bottom: Box
    bar: bool = True


@dataclass(frozen=True)
class Script:
    base: Box
    below: Box | None = None
    above: Box | None = None


@dataclass(frozen=True)
class Marked:
    mark: str  # sqrt, or the LaTeX name of an accent or an alphabet
    inner: Box


@dataclass(frozen=True)
class Brace:
    inner: Box
    label: tuple[str | Box, ...]  # prose


@dataclass(frozen=True)
class Grid:
    kind: str  # matrix or cases
    rows: tuple[tuple[Box, ...], ...]


Box = Glyph | Row | Fence | Stack | Script | Marked | Brace | Grid

TIMES = Glyph("", "times")  # between two factors that stand side by side
COMMA, DOTS, GIVEN = Glyph(",", "comma"), Glyph("…"), Glyph("∣", "relation")
BLANK = Glyph("?", "blank")  # a gap to fill in
LARGE = ("Σ", "Π", "∫")  # as symbols, not letters
WITH_LIMITS = {*map(Glyph, "ΣΠ"), *(Glyph(name, "function") for name in ("inf", "sup", "lim", "min", "max"))}


def level(box: Box) -> Level:
    match box:
        case Row():
            return box.level
        case Brace():
            return min(level(box.inner), Level.FACTOR)
        case Stack(bar=True) | Marked(mark="sqrt"):
            return Level.FACTOR
        case Script(above=above) if above is not None:
            return Level.FACTOR
        case Grid(kind="cases"):
            return Level.OPEN
    return Level.ATOM


def children(box: Box) -> tuple[Box, ...]:
    match box:
        case Row():
            return box.items
        case Fence() | Marked() | Brace():
            return (box.inner,)
        case Stack():
            return box.top, box.bottom
        case Script():
            return tuple(part for part in (box.base, box.below, box.above) if part is not None)
        case Grid():
            return tuple(cell for cells in box.rows for cell in cells)
    return ()


def with_children(box: Box, change: Callable[[Box], Box]) -> Box:
    match box:
        case Row():
            return Row(tuple(map(change, box.items)), box.level)
        case Fence() | Marked() | Brace():
            return replace(box, inner=change(box.inner))
        case Stack():
            return Stack(change(box.top), change(box.bottom), box.bar)
        case Script():
            return Script(change(box.base), box.below and change(box.below), box.above and change(box.above))
        case Grid():
            return Grid(box.kind, tuple(tuple(map(change, cells)) for cells in box.rows))
    return box


def stem(name: Box) -> str:
    """The letter under a name's accents and scripts."""
    while isinstance(name, Script | Marked | Macro):
        name = children(name)[0]
    return name.text if isinstance(name, Glyph) else ""


def with_stem(name: Box, letter: Box) -> Box:
    """The name with its accents and scripts on another letter."""
    if isinstance(name, Script):
        return Script(with_stem(name.base, letter), name.below, name.above)
    return Marked(name.mark, with_stem(name.inner, letter)) if isinstance(name, Marked) else letter


def descendants(box: Box) -> Iterator[Box]:
    stack = [box]
    while stack:
        yield (part := stack.pop())
        stack.extend(reversed(children(part)))


def edge(box: Box, end: int) -> Box:
    """What the box starts (0) or ends (-1) with, scripts aside."""
    while isinstance(box, Script) or (isinstance(box, Row) and box.items):
        box = box.base if isinstance(box, Script) else box.items[end]
    return box


def height(box: Box) -> int:
    """0 for a plain line, 1 with brackets or an inf, 2 with a fraction or a large operator, 3 for anything taller."""
    match box:
        case Glyph():
            return 2 * (box.kind == "symbol" and box.text in LARGE)
        case Script():
            return max(height(box.base), box.base in WITH_LIMITS)
        case Grid():
            return 3
        case Stack():
            return 2 + any(isinstance(part, Stack | Grid | Brace) for part in descendants(box) if part is not box)
    return max([isinstance(box, Fence), *map(height, children(box))])


def has_limits(box: Box) -> bool:
    """Whether something is set below an operator, as in an infimum."""
    if isinstance(box, Script):
        return box.base in WITH_LIMITS or has_limits(box.base)
    return any(map(has_limits, children(box)))


def row(*items: Box, level: Level = Level.APPLIED) -> Row:
    return Row(items, level)


def words(text: str) -> Glyph:
    return Glyph(text, "words")


def number(value: int) -> Glyph:
    return Glyph(str(Decimal(value)), "number")  # str() refuses a very long int


def parens(inner: Box) -> Fence:
    return Fence("(", inner, ")")


def at_least(wanted: Level, box: Box) -> Box:
    if level(box) >= wanted:
        return box
    return Brace(parens(box.inner), box.label) if isinstance(box, Brace) and wanted <= Level.FACTOR else parens(box)


def joined(separator: Box, parts: Iterable[Box], level: Level = Level.QUANTIFIED) -> Box:
    items = [item for part in parts for item in (separator, part)][1:]
    return items[0] if len(items) == 1 else Row(tuple(items), level)


def listed(*parts: Box) -> Box:
    return joined(COMMA, parts)


def related(left: Box, sign: str, right: Box) -> Row:
    return row(left, Glyph(sign, "relation"), right, level=Level.RELATION)


def call(head: Box | str, *arguments: Box) -> Row:
    return row(Glyph(head, "function") if isinstance(head, str) else head, parens(listed(*arguments)))


def matrix_of(cells: Sequence[Box], columns: int) -> Grid:
    return Grid("matrix", tuple(tuple(cells[start : start + columns]) for start in range(0, len(cells), columns)))


def as_formula(prose: Iterable[str | Box]) -> Row:
    return Row(tuple(Glyph(piece, "text") if isinstance(piece, str) else piece for piece in prose))


def subscript(base: Box, index: Box) -> Box:
    if isinstance(base, Script):
        return Script(base.base, index if base.below is None else listed(base.below, index), base.above)
    return Script(at_least(Level.ATOM, base), index)


def superscript(base: Box, exponent: Box) -> Box:
    base = at_least(Level.APPLIED, base)
    if isinstance(base, Script):
        return Script(base.base, base.below, exponent)
    return Script(base, None, exponent)


def spaced(box: Box) -> Box:
    """In a display, a closing "for all …" or "almost surely" stands a little apart."""
    if not isinstance(box, Row) or box.level > Level.AND or len(box.items) < 2:
        return box
    first, second, *rest = box.items
    if isinstance(second, Glyph) and second.text in ("for all", "for some", "almost surely"):
        return Row((spaced(first), Glyph("\u2003"), second, *rest), box.level)
    return box
