"""The widths of formulas and words, estimated in em and on the generous side."""

from collections.abc import Iterable
from functools import lru_cache

from .boxes import (
    LARGE,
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
    has_limits,
    height,
    number,
    parens,
    row,
)

# Computer Modern's, rounded up. Any other letter or sign counts as 0.82.
_BY_WIDTH = {0.3: "[]|,.:;!·∣'′ ", 0.35: "ilι", 0.42: "t()⟨⟩", 0.46: "bcℓ†⌊⌋⌈⌉", 0.51: "ejopqrszδεθξ/‖{}*"}
_BY_WIDTH |= {0.56: "adgkvyIζηνρτ", 0.61: "fhnuxγκλμπσυ", 0.66: "JαβφχωΓ", 0.7: "LSψΛΞ∈", 0.76: "wATZΠΣΦΩ"}
_BY_WIDTH |= {0.92: "DΔ∇mX", 0.96: "HKN", 1.02: "∞→↦⇒⇔\u2003", 1.1: "MW", 1.36: "…", 2.45: "⟺⟹"}
_WIDTHS = {character: size for size, characters in _BY_WIDTH.items() for character in characters}
_SPACING = {"relation": 0.56, "binary": 0.45, "comma": 0.17, "function": 0.25, "words": 0.67, "times": 0.1}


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
            return max(base, small + 0.3) if box.base in WITH_LIMITS and not script else base + small
        case Marked():
            return width(box.inner, script) + (1.05 if box.mark == "sqrt" else 0.05)
        case Brace():
            return max(width(box.inner, script), 0.8 * prose_width(box.label), 1.8) + 0.35
        case Grid():
            return sum(max(map(width, column)) + 1 for column in zip(*box.rows, strict=True)) + 0.9


@lru_cache(maxsize=4096)
def _glyph_width(glyph: Glyph) -> float:
    if glyph.kind == "blank":
        return 8
    if glyph.kind in ("words", "text", "name", "function", "number"):
        return text_width(glyph.text)
    if glyph.kind == "symbol" and glyph.text in LARGE:
        return 1.75
    return sum(_WIDTHS.get(c, 0.82) for c in glyph.text)


def bracket_width(fence: Fence) -> float:
    return (0.42 + 0.1 * (fence.opening in "{‖"), 0.52 + 0.15 * has_limits(fence.inner), 0.78, 1.0)[
        min(height(fence.inner), 3)
    ]


def scripts_width(box: Script) -> float:
    return 0.05 + 0.8 * max((width(part, True) for part in (box.below, box.above) if part is not None), default=0)


def prose_width(prose: Iterable[str | Box]) -> float:
    return sum(text_width(piece) if isinstance(piece, str) else width(piece) for piece in prose)


def opened(box: Box, room: float) -> Box:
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
