"""Terms as one line of Unicode, for terminals and messages."""

import unicodedata
from collections.abc import Iterable

from ..kernel.errors import TooLarge
from ..kernel.terms import INT, Term
from .boxes import TIMES, Box, Brace, Fence, Glyph, Grid, Level, Marked, Row, Script, Stack, at_least, edge, level
from .layout import printer

_SPELLED = {"𝔼": "E", "ℙ": "P", "𝟙": "1", "∣": "|"}
_ABOVE = dict(zip("0123456789−⊤†*′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ†*′", strict=True))
_BELOW = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
_COMBINING = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}


def text(term: Term) -> str:
    """The term on one line. Entries of matrices are counted from 0, as in Python."""
    # A message comes without hypotheses. Taking integers for sizes decides only that √2·√n is set as √(2n).
    sizes = [name > 0 for name in term.free if name.sort == INT]
    try:
        return write(printer([term], sizes, plain=True)(term))
    except TooLarge as error:  # a message about the term must still get through
        return f"<{error}>"


def printable(prose: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in prose)


def prose_text(prose: Iterable[str | Box]) -> str:
    return "".join(printable(piece) if isinstance(piece, str) else write(piece) for piece in prose).strip()


def write(box: Box, tight: bool = False) -> str:
    """`tight` is for a script, where signs have no space round them."""
    return " ".join(_write(box, tight).split())


def _write(box: Box, tight: bool) -> str:
    match box:
        case Glyph():
            return _glyph(box, tight)
        case Row():
            return _row(box, tight)
        case Fence():
            return box.opening + write(box.inner, tight) + box.closing
        case Stack():
            top, bottom = (write(at_least(Level.ATOM, half)) for half in (box.top, box.bottom))
            return f"({top}/{bottom})" if box.bar else f"binomial({top}, {bottom})"
        case Script():
            return _write(box.base, tight) + _script("_", box.below, _BELOW) + _script("^", box.above, _ABOVE)
        case Marked(mark="sqrt"):
            return "√" + write(at_least(Level.ATOM, box.inner), tight)
        case Marked():
            return unicodedata.normalize("NFC", write(box.inner) + _COMBINING.get(box.mark, ""))
        case Brace():
            return f"[{prose_text(box.label)}: {write(box.inner)}]"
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


def _row(box: Row, tight: bool) -> str:
    spelled = [_write(item, tight) for item in box.items]
    for place, item in enumerate(box.items):
        if item == TIMES and not _may_touch(box.items[place - 1], spelled[place - 1], box.items[place + 1]):
            spelled[place] = " "
    return "".join(spelled)


def _may_touch(left: Box, spelled: str, right: Box) -> bool:
    """Factors touch only where each is plainly one thing."""
    before, after = edge(left, -1), edge(right, 0)
    if any(isinstance(end, Glyph) and end.kind not in ("letter", "number") for end in (before, after)):
        return False
    if isinstance(before, Marked) and before.mark == "sqrt":
        return False
    return not {"_", "^"} & set(spelled) or (isinstance(before, Fence) and spelled[-1] == before.closing != "}")


def _grid(grid: Grid) -> str:
    rows = [[write(cell) for cell in cells] for cells in grid.rows]
    if grid.kind == "cases":
        return "{" + "; ".join(" ".join(cells) for cells in rows) + "}"
    if len(rows) > 1 and len(rows[0]) == 1:
        return "(" + ", ".join(cells[0] for cells in rows) + ")"
    return "[" + ", ".join("[" + ", ".join(cells) + "]" for cells in rows) + "]"
