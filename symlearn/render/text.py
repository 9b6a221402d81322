"""Terms as one line of Unicode, for terminals and messages."""

import unicodedata

from ..kernel.terms import Term
from .boxes import TIMES, Box, Brace, Fence, Glyph, Grid, Level, Marked, Row, Script, Stack, at_least, children, level
from .layout import printer

_SPELLED = {"𝔼": "E", "ℙ": "P", "𝟙": "1", "∣": "|"}
_ABOVE = dict(zip("0123456789−⊤†*′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ†*′", strict=True))
_BELOW = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
_COMBINING = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}


def text(term: Term) -> str:
    """The term on one line. Entries of matrices are counted from 0, as in Python."""
    return write(printer([term], plain=True)(term))


def printable(prose: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in prose)


def write(box: Box, tight: bool = False) -> str:
    return " ".join(_write(box, tight).split())


def _write(box: Box, tight: bool) -> str:
    match box:
        case Glyph():
            return _glyph(box, tight)
        case Row():
            return "".join(
                _gap(box.items[place - 1], box.items[place + 1]) if item == TIMES else _write(item, tight)
                for place, item in enumerate(box.items)
            )
        case Fence():
            return box.opening + write(box.inner, tight) + box.closing
        case Stack():
            return f"({write(box.top)})/({write(box.bottom)})"
        case Script():
            return _write(box.base, tight) + _script("_", box.below, _BELOW) + _script("^", box.above, _ABOVE)
        case Marked(mark="sqrt"):
            return "√" + write(at_least(Level.ATOM, box.inner), tight)
        case Marked():
            return unicodedata.normalize("NFC", write(box.inner) + _COMBINING[box.mark])
        case Brace():
            return f"[{printable(box.label)}: {write(box.inner)}]"
        case Grid():
            return _grid(box)


def _glyph(glyph: Glyph, tight: bool) -> str:
    spelled = printable(_SPELLED.get(glyph.text, glyph.text))
    if glyph.kind == "words" or (glyph.kind in ("binary", "relation") and not tight and spelled != "·"):
        return f" {spelled} "
    return spelled + " " * (glyph.kind == "comma" and not tight)


def _script(sign: str, box: Box | None, small: dict[str, str]) -> str:
    if box is None:
        return ""
    spelled = write(box, tight=True)
    if all(character in small for character in spelled):
        return "".join(small[character] for character in spelled)
    return sign + (spelled if level(box) == Level.ATOM and not isinstance(box, Script) else f"{{{spelled}}}")


def _gap(left: Box, right: Box) -> str:
    """Factors touch only where each is plainly one thing."""
    return "" if _closed(left, -1) and _closed(right, 0) else " "


def _closed(box: Box, end: int) -> bool:
    match box:
        case Glyph():
            return box.kind in ("letter", "number")
        case Script() if end:
            scripts = _script("_", box.below, _BELOW) + _script("^", box.above, _ABOVE)
            return (
                "_" not in scripts
                and "^" not in scripts
                and not (isinstance(box.base, Glyph) and box.base.kind == "symbol")
            )
        case Marked(mark="sqrt"):
            return not end
        case Row() | Script() | Marked():
            return _closed(children(box)[end], end)
    return True


def _grid(grid: Grid) -> str:
    rows = [[write(cell) for cell in cells] for cells in grid.rows]
    if grid.kind == "cases":
        return "{" + "; ".join(" ".join(cells) for cells in rows) + "}"
    if len(rows) > 1 and len(rows[0]) == 1:
        return "(" + ", ".join(cells[0] for cells in rows) + ")"
    return "[" + ", ".join("[" + ", ".join(cells) + "]" for cells in rows) + "]"
