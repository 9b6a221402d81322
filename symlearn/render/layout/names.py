"""How the name of a symbol is set: `eps` is ε, `w_star` is w*, `hhat` is ĥ, and anything strange stays text."""

import re
import unicodedata
from functools import lru_cache

from ..boxes import Box, Glyph, Level, Marked, Script, listed, row, stem, subscript
from ..characters import GREEK
from ..formulas import formula, template

_LETTERS = GREEK | {"eps": "ε", "varepsilon": "ε", "lam": "λ", "lamda": "λ", "lmbda": "λ", "Lam": "Λ", "ell": "ℓ"}
_LETTERS |= {"varphi": "φ", "Lamda": "Λ"}
_RAISED = {"star": "*", "*": "*", "prime": "′", "'": "′", "′": "′"}
_SUFFIX = re.compile(r"(.+?)(?:_?(hat|bar|tilde|star|prime)|\^?(\*)|(['′]))")
_COMBINING = {"\u0302": "hat", "\u0304": "bar", "\u0303": "tilde"}
HOLE = "□"  # in the name of a function: where an argument is set
TAG = "\u2063"  # what follows it in a name is not printed
_LONGEST = 40  # a longer name is not taken apart


@lru_cache(maxsize=1024)
def symbol(name: str) -> Box:
    name = name.partition(TAG)[0]
    if "\\" in name or "{" in name:  # the symbol's own LaTeX, as SymPy takes it
        return formula(name) or _as_typed(name)
    return (_parse(name) if len(name) <= _LONGEST else None) or _as_typed(name)


def tagged(shown: str, label: str = "", unshown: int = 0) -> str:
    """A name that a label tells from others. After the arguments for its holes come so many that are not printed."""
    return shown + TAG + label.replace(TAG, " ") + TAG * unshown


def taken(name: str) -> int:
    """How many arguments are part of a name."""
    return name.partition(TAG)[0].count(HOLE) + max(name.count(TAG) - 1, 0)


def filled(name: str, arguments: list[Box]) -> Box:
    """A name with its first arguments in its holes."""
    first, *rest = name.partition(TAG)[0].split(HOLE)
    if not rest or len(arguments) < len(rest):
        return symbol(name)
    slots = {chr(0x4E00 + at): box for at, box in enumerate(arguments[: len(rest)])}
    source = first + "".join(f"#{slot} {after}" for slot, after in zip(slots, rest, strict=True))
    typed = (part for box, after in zip(arguments, rest, strict=False) for part in (box, Glyph(after, "name")))
    return template(source, slots, {}) or row(Glyph(first, "name"), *typed)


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
