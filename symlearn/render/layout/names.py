"""How the name of a symbol is set: `eps` is ε, `w_star` is w*, `hhat` is ĥ, and anything strange stays text."""

import re
import unicodedata
from functools import lru_cache

from ..boxes import Box, Glyph, Level, Marked, Script, listed, row, stem, subscript
from ..characters import GREEK
from ..formulas import formula

_LETTERS = GREEK | {"eps": "ε", "varepsilon": "ε", "lam": "λ", "lamda": "λ", "lmbda": "λ", "Lam": "Λ", "ell": "ℓ"}
_LETTERS |= {"varphi": "φ", "Lamda": "Λ"}
_RAISED = {"star": "*", "*": "*", "prime": "′", "'": "′", "′": "′"}
_SUFFIX = re.compile(r"(.+?)(?:_?(hat|bar|tilde|star|prime)|\^?(\*)|(['′]))")
_COMBINING = {"\u0302": "hat", "\u0304": "bar", "\u0303": "tilde"}
_LONGEST = 40  # a longer name is not taken apart


@lru_cache(maxsize=1024)
def symbol(name: str) -> Box:
    if "\\" in name or "{" in name:  # the symbol's own LaTeX, as SymPy takes it
        return formula(name) or _as_typed(name)
    return (_parse(name) if len(name) <= _LONGEST else None) or _as_typed(name)


def _as_typed(name: str) -> Box:
    """A name such as a+b gets brackets where a sum would."""
    return row(Glyph(name, "name"), level=Level.SUM) if re.search("[-+−/]", name) else Glyph(name, "name")


def suggests_an_integer(name: Box) -> bool:
    return stem(name) in set("ijkmnN")


def calligraphic(name: str) -> Box:
    """As `symbol`, with a Latin capital in script."""
    box = symbol(name)
    base = box.base if isinstance(box, Script) else box
    if not (isinstance(base, Glyph) and base.kind == "letter" and base.text.isascii() and base.text.isupper()):
        return box
    script = Marked("mathcal", base)
    return Script(script, box.below, box.above) if isinstance(box, Script) else script


def _parse(name: str) -> Box | None:
    if letter := _letter(name):
        return letter
    if (found := _SUFFIX.fullmatch(name)) and (base := _parse(found[1])):
        return _decorated(base, found[2] or found[3] or found[4])
    if found := re.fullmatch(r"(.+?)_(\w+)", name) or re.fullmatch(r"(\D+)(\d+)", name):
        return _indexed(found[1], found[2])
    return None


def _letter(name: str) -> Box | None:
    parts = unicodedata.normalize("NFD", name)
    if parts[1:] in _COMBINING and parts[0].isalpha():
        return Marked(_COMBINING[parts[1:]], Glyph(parts[0], "letter"))
    letter = _LETTERS.get(name, name)
    return Glyph(letter, "letter") if len(letter) == 1 and letter.isalpha() else None


def _decorated(base: Box, mark: str) -> Box:
    script = base if isinstance(base, Script) else Script(base)
    if mark not in _RAISED:
        marked = Marked(mark, script.base)
        return Script(marked, script.below, script.above) if script is base else marked
    earlier = script.above.text if isinstance(script.above, Glyph) else ""
    return Script(script.base, script.below, Glyph(earlier + _RAISED[mark]))


def _indexed(head: str, indices: str) -> Box | None:
    base = _parse(head) or (Glyph(head, "name") if head.isalpha() else None)
    parts = indices.split("_")
    if base is None or not all(parts):
        return None
    return subscript(base, listed(*map(_index, parts)))


def _index(name: str) -> Box:
    if name.isascii() and name.isdigit():
        return Glyph(name, "number")
    return _letter(name) or Glyph(name, "name")
