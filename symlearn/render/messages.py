"""symlearn's own messages, such as counterexamples, which are plain text. On a page their symbols are typeset."""

import re
import unicodedata

from .boxes import Box, Fence, Glyph, listed, row, subscript
from .layout.names import symbol
from .prose import Prose

_LETTER = "[A-Za-zΑ-Ωα-ωℓ][\u0302-\u0304]?"
_WORD = r"[^\W\d_²³¹⁰-₉ᵀ]|['’_\\\u0300-\u036f]"
_SYMBOL = re.compile(
    rf"(?<![^\W\d])(?<!['’\\\u0300-\u036f])(?<![a-z]\.)(?!a [\w±]|e[-+]\d|i\.i\.d)"
    rf"({_LETTER})(?:_\{{(\w+(?:,\w+)*)\}}|_([^\W_]+)|([₀-₉]+))?(?!{_WORD}|-[a-z]{{2}})(?:\[(\w)\])?"
)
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
    indices = unicodedata.normalize("NFKC", found[2] or found[3] or found[4] or "").split(",")
    name = subscript(symbol(found[1]), listed(*map(_index, indices))) if all(indices) else symbol(found[1])
    return row(name, Fence("[", _index(found[5]), "]")) if found[5] else name


def _index(text: str) -> Box:
    return Glyph(text, "number") if text.isdigit() else symbol(text)
