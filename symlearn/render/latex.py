"""Terms as LaTeX that needs only amsmath and amssymb."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ..kernel.terms import Term
from .boxes import (
    LARGE,
    TIMES,
    Box,
    Brace,
    Fence,
    Glyph,
    Grid,
    Level,
    Macro,
    Marked,
    Row,
    Script,
    Stack,
    as_formula,
    descendants,
    edge,
    has_limits,
    height,
    level,
)
from .characters import FUNCTION_NAMES, clusters, escape, in_math
from .formulas import arity
from .layout import printer
from .lexicon import Lexicon
from .notations import Choice, lexicon_of

_SYMBOLS = {"Σ": r"\sum", "Π": r"\prod", " ": r"\,", "\u2003": r"\quad"}
_OPENING = {"{": r"\{", "|": r"\lvert", "‖": r"\lVert"}
_CLOSING = {"}": r"\}", "|": r"\rvert", "‖": r"\rVert"}
_RUNS_ON = re.compile(r"(\\[A-Za-z]+|[_^][A-Za-z0-9])$")


def latex(term: Term, given: Iterable[Term] = (), notation: Choice = "default") -> str:
    """The term in math mode, for a display. Entries of matrices are counted from 1."""
    return write(printer([term], given, notation=lexicon_of(notation))(term))


def definitions(notation: Lexicon, *, overriding: bool = False) -> list[str]:
    """The notation's macros. Unless they override, a definition that the document already has stands."""
    slots = {str(count): Glyph(f"#{count}", "verbatim") for count in range(1, 10)}
    lines = []
    for name, body in ((name, body) for name, body in notation.macros.items() if name in notation.kept):
        definition = rf"{{\{name}}}" + f"[{arity(body)}]" * bool(arity(body))
        definition += f"{{{write(notation.filled(body, slots), True).strip()}}}"
        lines.append(r"\providecommand" + rf"{{\{name}}}{{}}\renewcommand" * overriding + definition)
    return lines


def relation(sign: str, doubtful: bool) -> str:
    spelled = _glyph(Glyph(sign, "relation")).strip()
    return rf"\overset{{?}}{{{spelled}}}" if doubtful and spelled else spelled


def concatenate(pieces: Iterable[str]) -> str:
    """Join, with a space only where a command or a script would run into a letter."""
    done: list[str] = []
    for piece in filter(None, pieces):
        done.append(" " + piece if done and piece[0].isalnum() and _RUNS_ON.search(done[-1][-20:]) else piece)
    return "".join(done)


def write(box: Box, small: bool = False) -> str:
    """`small` is for a script, a fraction or a line of prose, where brackets do not grow."""
    match box:
        case Glyph():
            return _glyph(box)
        case Macro():
            return f"\\{box.command}" + "".join(f"{{{write(argument, small)}}}" for argument in box.arguments)
        case Row():
            return concatenate([item(box, place, small) for place in range(len(box.items))])
        case Fence():
            opening, closing = delimiters(box, small)
            return concatenate([opening, write(box.inner, small), closing])
        case Stack():
            return rf"\{'frac' if box.bar else 'binom'}{{{write(box.top, True)}}}{{{write(box.bottom, True)}}}"
        case Script():
            base = write(box.base, small)
            return (base if _takes_scripts(box.base, base) else f"{{{base}}}") + scripts(box)
        case Marked():
            return rf"\{box.mark}{{{write(box.inner, small)}}}"
        case Brace():
            return rf"\underbrace{{{write(box.inner, small)}}}_{{{write(as_formula(box.label), True)}}}"
        case Grid():
            return _grid(box)


def item(box: Row, place: int, small: bool) -> str:
    """One item of a row, spaced for its neighbours."""
    part = box.items[place]
    if isinstance(part, Glyph) and part.kind == "words":
        return _glyph(Glyph(" " * (place > 0) + part.text + " " * (place < len(box.items) - 1), "text"))
    return _gap(box, place) if part == TIMES else write(part, small)


def _gap(box: Row, place: int) -> str:
    """Between two factors: a thin space keeps a word, or an expectation, apart from its neighbour."""
    before, after = edge(box.items[place - 1], -1), edge(box.items[place + 1], 0)
    kinds = [end.kind if isinstance(end, Glyph) else "" for end in (before, after)]
    if "function" in kinds or before in [*map(Glyph, LARGE)]:
        return ""
    return r"\," if "name" in kinds or after in [*map(Glyph, "𝔼ℙ𝟙")] else ""


@lru_cache(maxsize=4096)
def _glyph(glyph: Glyph) -> str:
    text, kind = glyph.text, glyph.kind
    if kind == "verbatim":
        return text
    if kind == "blank":
        return r"\underline{\hspace{8em}}"
    if kind in ("words", "text"):
        return rf"\text{{{escape(text)}}}"
    if kind == "symbol" and text in _SYMBOLS:
        return _SYMBOLS[text]
    if kind == "function" and text in FUNCTION_NAMES:
        return "\\" + text
    if kind in ("function", "name") and text.isascii() and text.isalnum():
        return rf"\{'mathrm' if kind == 'name' else 'operatorname'}{{{text}}}"
    signs = [in_math(cluster) for cluster in clusters(text)]
    if kind in ("function", "name") or None in signs:
        return rf"\textup{{{escape(text)}}}"
    spelled = concatenate(sign or "" for sign in signs)
    return f" {spelled} " if kind in ("binary", "relation") else spelled + " " * (kind == "comma")


def _takes_scripts(box: Box, source: str) -> bool:
    """Whether TeX would attach a script to all of the box, which has none of its own."""
    if isinstance(box, Row):
        return bool(box.items) and isinstance(box.items[-1], Fence)
    if isinstance(box, Glyph):
        return source.strip() not in ("", r"\,") and not source.startswith("{}")
    return not isinstance(box, Script | Brace)


def scripts(box: Script) -> str:
    if isinstance(box.above, Glyph) and set(box.above.text) == {"′"}:
        return "'" * len(box.above.text) + _script("_", box.below)
    return _script("_", box.below) + _script("^", box.above)


def _script(sign: str, box: Box | None) -> str:
    if box is None:
        return ""
    spelled = write(box, True)
    if r"\text" not in spelled:
        spelled = re.sub(r" ([-+=]) |(,) ", r"\1\2", spelled)
    return sign + (spelled if re.fullmatch(r"[A-Za-z0-9*]|\\top|\\dagger", spelled) else f"{{{spelled}}}")


def delimiters(fence: Fence, small: bool) -> tuple[str, str]:
    """Sized by hand where that will do, so that a line can break between them."""
    opening = _OPENING.get(fence.opening) or in_math(fence.opening)
    closing = _CLOSING.get(fence.closing) or in_math(fence.closing)
    tall = height(fence.inner)
    if tall > 2:
        return rf"\left{opening}", rf"\right{closing}"
    crowded = any(isinstance(part, Fence) and _crowded(part.inner) for part in descendants(fence))
    size = "" if small else "bigg" if tall == 2 else "Big" if has_limits(fence.inner) else "big" * crowded
    return (rf"\{size}l{opening}", rf"\{size}r{closing}") if size else (f"{opening}", f"{closing}")


def _crowded(inner: Box) -> bool:
    """Whether brackets of the ordinary size round this would be hard to pair up."""
    return isinstance(inner, Fence) or (level(inner) < Level.FACTOR and height(inner) > 0)


def _grid(grid: Grid) -> str:
    name = "cases" if grid.kind == "cases" else "pmatrix"
    rows = [" & ".join(write(cell, True) for cell in cells) for cells in grid.rows]
    if len(grid.rows[0]) > 10:  # more than pmatrix holds
        opening, closing = rf"\left(\begin{{array}}{{{'c' * len(grid.rows[0])}}}", r"\end{array}\right)"
    else:
        opening, closing = rf"\begin{{{name}}}", rf"\end{{{name}}}"
    return " ".join([opening, r" \\ ".join(rows), closing])
