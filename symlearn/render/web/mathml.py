"""Formulas as MathML Core, which every current browser sets without a script."""

import unicodedata
from collections.abc import Iterator
from html import escape

from ..boxes import (
    TIMES,
    WITH_LIMITS,
    Box,
    Brace,
    Fence,
    Glyph,
    Grid,
    Marked,
    Row,
    Script,
    Stack,
    as_formula,
    edge,
    height,
)
from ..text import printable
from ..widths import opened, width

_ACCENTS = {"hat": "ˆ", "bar": "¯", "tilde": "˜", "vec": "→"}
_ALPHABETS = {"mathbb": "DOUBLE-STRUCK", "mathcal": "SCRIPT", "mathbf": "BOLD", "boldsymbol": "BOLD ITALIC"}
_LARGE = {"Σ": "∑", "Π": "∏", "∫": "∫"}
_SPACES = {"relation": 0.278, "binary": 0.222}
_SPELLED = {"𝟙": "𝟏", "*": "∗", "·": "⋅"}
_THIN = '<mspace width="0.167em"/>'
_PAPER = 36  # em
_PHONE = 15  # em; a wider formula is cut into pieces, between which a line can break


def _text(text: str) -> str:
    return escape(printable(text)).replace(" ", "\u00a0")


def _operator(sign: str, before: float = 0, after: float = 0, attributes: str = 'stretchy="false"') -> str:
    return f'<mo lspace="{before:g}em" rspace="{after:g}em" {attributes}>{_text(sign)}</mo>'


def _glyph(glyph: Glyph, tight: bool) -> str:
    text, kind = _SPELLED.get(glyph.text, glyph.text), glyph.kind
    if kind == "blank":
        return '<mspace class="blank" width="8em" height="1em"/>'
    if kind in ("words", "text"):
        return f"<mtext>{_text(f' {text} ' if kind == 'words' else text)}</mtext>"
    if text.isspace() or not text:
        return '<mspace width="1em"/>' if text == "\u2003" else _THIN * bool(text)
    if kind == "number":
        return f"<mn>{_text(text)}</mn>"
    if kind == "symbol" and text in _LARGE:
        return _operator(_LARGE[text], attributes='largeop="true"')
    if kind == "letter" and not "Α" <= text <= "Ω":
        return f"<mi>{_text(text)}</mi>"
    if kind in ("letter", "name", "function") or text.isalnum() or text in "…∞∇⊤†":
        return f'<mi mathvariant="normal">{_text(text)}</mi>'
    space = 0 if tight else _SPACES.get(kind, 0)
    return _operator(text, space, 0.167 if kind == "comma" else space)


def _styled(glyph: Glyph, style: str) -> str | None:
    name = (
        unicodedata.name(glyph.text[:1] or " ", "").replace("LATIN ", "").replace("GREEK ", "").replace("LETTER ", "")
    )
    for candidate in (f"MATHEMATICAL {style} {name}", f"{style} {name}"):
        try:
            return unicodedata.lookup(candidate) if len(glyph.text) == 1 else None
        except KeyError:
            continue
    return None


def _marked(box: Marked, tight: bool) -> str:
    if box.mark == "sqrt":
        return f"<msqrt>{write(box.inner, tight)}</msqrt>"
    if box.mark in _ACCENTS:
        return f'<mover accent="true">{write(box.inner, tight)}{_operator(_ACCENTS[box.mark])}</mover>'
    letter = _styled(box.inner, _ALPHABETS[box.mark]) if isinstance(box.inner, Glyph) else None
    return f'<mi mathvariant="normal">{letter}</mi>' if letter else write(box.inner, tight)


def _scripted(box: Script, base: str) -> str:
    below, above = (part and write(part, True) for part in (box.below, box.above))
    names = ("munder", "mover", "munderover") if box.base in WITH_LIMITS else ("msub", "msup", "msubsup")
    tag = names[2 if below and above else bool(above)]
    if box.base in WITH_LIMITS and isinstance(box.base, Glyph):
        base = _operator(_LARGE.get(box.base.text, box.base.text), attributes='movablelimits="true"')
    if box.above in (Glyph("′"), Glyph("′′")) and isinstance(box.above, Glyph):  # the character is raised already
        primed = f"<mrow>{base}{_operator(box.above.text)}</mrow>"
        return f"<msub>{primed}{below}</msub>" if below else primed
    return f"<{tag}>{base}{below or ''}{above or ''}</{tag}>" if below or above else base


def _brackets(fence: Fence, small: bool, apart: bool = False) -> list[str]:
    """`apart` is for brackets that are not set with what they enclose, and so cannot take its height."""
    tall = height(fence.inner)
    if tall < 2 or (small and tall < 3):
        return [_operator(sign) for sign in (fence.opening, fence.closing)]
    size = 'minsize="2.4em" maxsize="2.4em"' if apart or tall == 2 else ""
    grown = f'stretchy="true" symmetric="true" {size}'
    return [_operator(sign, attributes=grown) for sign in (fence.opening, fence.closing)]


def _gap(box: Row, place: int) -> str:
    """The space that an item brings: between two factors, or after the name of a function."""
    if box.items[place] != TIMES:
        named = place and isinstance(before := box.items[place - 1], Glyph) and before.kind == "function"
        return _THIN * bool(named and not isinstance(box.items[place], Fence))
    ends = edge(box.items[place - 1], -1), edge(box.items[place + 1], 0)
    apart = any(isinstance(end, Glyph) and (end.kind in ("function", "name") or end.text in "𝔼ℙ𝟙ΣΠ∫") for end in ends)
    return _THIN * apart


def write(box: Box, tight: bool = False, small: bool = False) -> str:
    """One element. `tight` is for a script, where signs have no space round them; `small` for a line of prose."""
    small |= tight
    match box:
        case Glyph():
            return _glyph(box, tight) or "<mrow></mrow>"
        case Row():
            items = (
                _gap(box, n) + (write(item, tight, small) if item != TIMES else "") for n, item in enumerate(box.items)
            )
            return f"<mrow>{''.join(items)}</mrow>"
        case Fence():
            return f"<mrow>{write(box.inner, tight, small).join(_brackets(box, small))}</mrow>"
        case Stack():
            halves = write(box.top, tight, True) + write(box.bottom, tight, True)
            if box.bar:
                return f"<mfrac>{halves}</mfrac>"
            return f'<mrow><mo>(</mo><mfrac linethickness="0">{halves}</mfrac><mo>)</mo></mrow>'
        case Script():
            return _scripted(box, write(box.base, tight, small))
        case Marked():
            return _marked(box, tight)
        case Brace():
            brace = f'<munder>{write(box.inner, tight, small)}<mo stretchy="true">⏟</mo></munder>'
            return f"<munder>{brace}{write(as_formula(box.label), True)}</munder>"
        case Grid():
            rows = ("".join(f"<mtd>{write(cell, small=True)}</mtd>" for cell in cells) for cells in box.rows)
            table = f'<mtable class="{box.kind}">{"".join(f"<mtr>{cells}</mtr>" for cells in rows)}</mtable>'
            return (
                f"<mrow><mo>{{</mo>{table}</mrow>"
                if box.kind == "cases"
                else f"<mrow><mo>(</mo>{table}<mo>)</mo></mrow>"
            )


def _pieces(box: Box, small: bool) -> Iterator[str | None]:
    """Elements, with None wherever a line may break."""
    box = opened(box, _PAPER)
    base = box.base if isinstance(box, Script) else box
    if width(box) < _PHONE or not isinstance(base, Row | Fence) or (base is not box and isinstance(base, Row)):
        yield write(box, small=small)
    elif isinstance(base, Fence):
        opening, closing = _brackets(base, small, apart=True)
        yield f"<mrow>{opening}</mrow>"
        yield from _pieces(base.inner, small)
        yield _scripted(box, f"<mrow>{closing}</mrow>") if isinstance(box, Script) else f"<mrow>{closing}</mrow>"
    else:
        for place, item in enumerate(base.items):
            if isinstance(item, Glyph) and item.kind in ("relation", "binary", "words", "times"):
                yield None
            yield from [_gap(base, place)] if item == TIMES else _pieces(item, small)
            if isinstance(item, Glyph) and item.kind in ("comma", "words"):
                yield None


def math(box: Box, *, small: bool = False, before: str = "", after: str = "") -> str:
    """One `math` element, or several in a row if it would be too wide for a phone. `before` and `after` are MathML."""
    opening = "<math>" if small else '<math displaystyle="true">'
    pieces = (f"</math><wbr>{opening}" if piece is None else piece for piece in _pieces(box, small))
    return f"{opening}{before}{''.join(pieces)}{after}</math>".replace(f"{opening}</math>", "")
