"""The widths of formulas and words, estimated in em and on the generous side."""

from collections.abc import Iterable

from .boxes import LARGE, Box, Brace, Fence, Glyph, Grid, Marked, Row, Script, Stack, height

_WIDTHS = dict.fromkeys("ijlft,.:;!'′|[]ℓ ", 0.36) | dict.fromkeys("()rI⟨⟩⌊⌋⌈⌉", 0.44)
_WIDTHS |= dict.fromkeys("mMW∞→↦⇒⇔", 1.05) | dict.fromkeys("⟺⟹", 2.45) | {"…": 1.4, "w": 0.75, "∣": 0.3, "·": 0.3}
_SPACING = {"relation": 0.56, "binary": 0.45, "comma": 0.17, "function": 0.25, "words": 0.67, "times": 0.1}
_LIMITS = {*map(Glyph, "ΣΠ"), *(Glyph(name, "function") for name in ("inf", "sup", "lim", "min", "max"))}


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
            return width(box.inner, script) + 2 * bracket_width(box)
        case Stack():
            return max(width(box.top, script), width(box.bottom, script)) + (0.3 if box.bar else 1.6)
        case Script():
            base, small = width(box.base, script), scripts_width(box)
            return max(base, small + 0.3) if box.base in _LIMITS and not script else base + small
        case Marked():
            return width(box.inner, script) + (1.05 if box.mark == "sqrt" else 0.05)
        case Brace():
            return max(width(box.inner, script), 0.8 * prose_width(box.label), 1.8) + 0.35
        case Grid():
            return sum(max(map(width, column)) + 1 for column in zip(*box.rows, strict=True)) + 0.9


def _glyph_width(glyph: Glyph) -> float:
    if glyph.kind == "blank":
        return 8
    if glyph.kind in ("words", "text", "name", "function", "number"):
        return text_width(glyph.text)
    if glyph.kind == "symbol" and glyph.text in LARGE:
        return 1.75
    return sum(_WIDTHS.get(c, 0.56 if c.islower() or c in "/‖{}*" else 0.82) for c in glyph.text)


def bracket_width(fence: Fence) -> float:
    return (0.43 + 0.1 * (fence.opening in "{‖"), 0.55, 0.78, 1.0)[min(height(fence.inner), 3)]


def scripts_width(box: Script) -> float:
    return 0.05 + 0.8 * max((width(part, True) for part in (box.below, box.above) if part is not None), default=0)


def prose_width(prose: Iterable[str | Box]) -> float:
    return sum(text_width(piece) if isinstance(piece, str) else width(piece) for piece in prose)
