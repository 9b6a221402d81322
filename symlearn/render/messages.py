"""symlearn's own messages, such as counterexamples, which are plain text. On a page their symbols are typeset."""

import re
import unicodedata

from .boxes import Box, Fence, Glyph, row, subscript, superscript
from .characters import FUNCTION_NAMES
from .formulas import formula
from .layout.names import symbol
from .prose import Prose

_NAME = "(?:inf|sup|lim|min|max|∇)(?=_)|[A-Za-zΑ-Ωα-ωℓ][\u0302-\u0304]?′*"
_BEFORE = r"(?<![^\W\d])(?<!['’\\\u0300-\u036f])(?<![a-z]\.)"
_NO_SYMBOL = r"(?!a [\w±]|A (?!and|has|are)[a-z]{3}|e[-+]\d|i\.i\.d)"
_SCRIPTS = r"(?:_(\{[^{}]+\}|[^\W_]+)|([₀-₉]+))?(?:\^(\{[^{}]+\}|[^\W_]))?"
_AFTER = r"(?![^\W\d_²³¹⁰-₉ᵀ]|['’_\\\u0300-\u036f]|-[a-z]{2})"
_SYMBOL = re.compile(rf"{_BEFORE}{_NO_SYMBOL}({_NAME}){_SCRIPTS}{_AFTER}(?:\[(\w)\])?")
_MINUS = re.compile(r"(?<![A-Za-z]{2})(?<!\de)(?<!\b0(?=-1\b))-(?![A-Za-z]{2})")


def message(text: str) -> Prose:
    text = unicodedata.normalize("NFD", " ".join(text.split()))
    pieces, done = Prose(), 0
    for found in _SYMBOL.finditer(text):
        pieces += [text[done : found.start()], _typeset(found)]
        done = found.end()
    return [_signed(x) if isinstance(x, str) else x for x in (*pieces, text[done:]) if x != ""]


def _signed(words: str) -> str:
    return re.sub(r" ([=~]) ", "\u00a0\\1 ", _MINUS.sub("−", unicodedata.normalize("NFC", words)))


def _typeset(found: re.Match[str]) -> Box:
    letter, below, digits, above, place = found.groups()
    name = Glyph(letter, "function") if letter in FUNCTION_NAMES else Glyph(letter) if letter == "∇" else symbol(letter)
    if below or digits:
        name = subscript(name, _script(below or digits))
    name = superscript(name, _script(above)) if above else name
    return row(name, Fence("[", _script(place), "]")) if place else name


def _script(text: str) -> Box:
    text = unicodedata.normalize("NFKC", text.strip("{}"))
    return symbol(text) if text.isalpha() else formula(text) or Glyph(text, "name")
