"""Terms as LaTeX that needs only amsmath and amssymb."""

import re
from collections.abc import Iterable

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
    Marked,
    Row,
    Script,
    Stack,
    children,
    height,
    level,
)
from .characters import clusters, escape, in_math
from .layout import printer

_BUILT_IN = {"exp", "log", "sin", "cos", "sinh", "cosh", "tanh", "max", "min", "inf", "sup", "lim", "det"}
_SYMBOLS = {"Σ": r"\sum", "Π": r"\prod"}
_OPENING = {"{": r"\{", "|": r"\lvert", "‖": r"\lVert"}
_CLOSING = {"}": r"\}", "|": r"\rvert", "‖": r"\rVert"}


def latex(term: Term, given: Iterable[Term] = ()) -> str:
    """The term in math mode, for a display. Entries of matrices are counted from 1."""
    return write(printer([term], given)(term))


def concatenate(pieces: Iterable[str]) -> str:
    """Join, with a space only where a command would run into a letter."""
    done: list[str] = []
    for piece in filter(None, pieces):
        runs_on = done and piece[0].isalnum() and re.search(r"\\[A-Za-z]+$", done[-1][-20:])
        done.append(" " + piece if runs_on else piece)
    return "".join(done)


def write(box: Box, small: bool = False) -> str:
    """`small` is for a script or a line of prose, where brackets do not grow."""
    match box:
        case Glyph():
            return _glyph(box)
        case Row():
            return concatenate(spelled_items(box, small))
        case Fence():
            opening, closing = delimiters(box, small)
            return concatenate([opening, write(box.inner, small), closing])
        case Stack():
            return rf"\{'frac' if box.bar else 'binom'}{{{write(box.top, True)}}}{{{write(box.bottom, True)}}}"
        case Script():
            return write(box.base, small) + scripts(box)
        case Marked():
            return rf"\{box.mark}{{{write(box.inner, small)}}}"
        case Brace():
            return rf"\underbrace{{{write(box.inner, small)}}}_{{\text{{{escape(box.label)}}}}}"
        case Grid():
            name = "cases" if box.kind == "cases" else "pmatrix"
            rows = (
                " & ".join(write(cell, True) for cell in cells).replace(r"& \text{ ", r"& \text{") for cells in box.rows
            )
            return (
                rf"\begin{{{name}}} "
                + r" \\ ".join("{}" * cells.startswith("[") + cells for cells in rows)
                + rf" \end{{{name}}}"
            )


def spelled_items(box: Row, small: bool) -> list[str]:
    return [
        gap(box.items[place - 1], box.items[place + 1]) if item == TIMES else write(item, small)
        for place, item in enumerate(box.items)
    ]


def _edge(box: Box, end: int) -> Box:
    while isinstance(box, Row | Script):
        box = box.base if isinstance(box, Script) else box.items[end]
    return box


def gap(left: Box, right: Box) -> str:
    """A thin space keeps a word, or an expectation, apart from the factor beside it."""
    before, after = _edge(left, -1), _edge(right, 0)
    if isinstance(before, Glyph) and (before.kind == "function" or (before.kind == "symbol" and before.text in LARGE)):
        return ""
    if isinstance(after, Glyph) and after.kind == "symbol" and after.text in "𝔼ℙ𝟙":
        return r"\,"
    return r"\," if any(isinstance(edge, Glyph) and edge.kind == "name" for edge in (before, after)) else ""


def _glyph(glyph: Glyph) -> str:
    text, kind = glyph.text, glyph.kind
    if kind == "words":
        return rf"\text{{ {escape(text)} }}"
    if kind == "function":
        return "\\" + text if text in _BUILT_IN else rf"\operatorname{{{text}}}"
    if kind == "symbol" and text in _SYMBOLS:
        return _SYMBOLS[text]
    if kind == "name" and text.isascii() and text.isalnum():
        return rf"\mathrm{{{text}}}"
    signs = [in_math(cluster) for cluster in clusters(text)]
    if kind == "name" or None in signs:
        return rf"\textup{{{escape(text)}}}"
    spelled = concatenate(sign or "" for sign in signs)
    return f" {spelled} " if kind in ("binary", "relation") else spelled + " " * (kind == "comma")


def scripts(box: Script) -> str:
    if isinstance(box.above, Glyph) and set(box.above.text) == {"′"}:
        return "'" * len(box.above.text) + _script("_", box.below)
    return _script("_", box.below) + _script("^", box.above)


def _script(sign: str, box: Box | None) -> str:
    if box is None:
        return ""
    spelled = re.sub(r" ([-+=]) ", r"\1", write(box, True)) if r"\text" not in write(box, True) else write(box, True)
    return sign + (spelled if re.fullmatch(r"[A-Za-z0-9*]|\\top|\\dagger", spelled) else f"{{{spelled}}}")


def delimiters(fence: Fence, small: bool) -> tuple[str, str]:
    """Sized by hand where that will do, so that a line can break between them."""
    opening = _OPENING.get(fence.opening) or in_math(fence.opening)
    closing = _CLOSING.get(fence.closing) or in_math(fence.closing)
    tall = height(fence.inner)
    if tall > 2:
        return rf"\left{opening}", rf"\right{closing}"
    size = "bigg" if tall == 2 and not small else "big" if tall and not small and _crowded(fence) else ""
    return (rf"\{size}l{opening}", rf"\{size}r{closing}") if size else (f"{opening}", f"{closing}")


def _crowded(fence: Fence) -> bool:
    """Whether brackets of the ordinary size would be hard to pair up."""
    inner = fence.inner
    return isinstance(inner, Fence) or (level(inner) < Level.FACTOR and bool(children(inner)))
