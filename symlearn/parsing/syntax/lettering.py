"""Fonts, accents, words and Unicode characters in a formula."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace

from ...render.characters import in_math
from ..source.tokens import Place
from . import vocabulary as v
from .atoms import Atom, Atoms, spell, spell_one

_UNICODE = {"–": "-", "∗": "*", "⩽": "\\le", "⩾": "\\ge", "≔": ":=", "⋯": "\\dots", "’": "'", "∥": "\\|", "∙": "\\cdot"}


_ROMAN = "\\mathrm"
_FACES = {f"\\{start}{face}": f"\\math{face}" for face in ("sf", "tt", "it") for start in ("", "math")}


def is_spoken(letters: str, *, called: bool) -> bool:
    """Whether a run of letters looks like a word. Products are mostly written in the order of the alphabet."""
    if called and (letters == "Val" or v.kernel_function(letters)):
        return True
    is_long = re.fullmatch("[A-Z]?[a-z]{4,}", letters) or called and re.fullmatch("[A-Z][a-z]{2,}", letters)
    return bool(is_long and re.search("[aeiou]", letters)) and list(letters[1:]) != sorted(letters[1:])


def spelling_of(text: str) -> str | None:
    position = unicodedata.decomposition(text[0]).split(" ")[0]
    if position in ("<super>", "<sub>") and text != "ᵀ":
        return f"{'^' if position == '<super>' else '_'}{{{unicodedata.normalize('NFKC', text)}}}"
    if text in _UNICODE or text == "′":
        return _UNICODE.get(text, "'")
    spelling = (
        in_math(text) or in_math(unicodedata.normalize("NFD", text)) or in_math(unicodedata.normalize("NFKC", text))
    )
    return "\\sqrt" if text == "√" else spelling and spelling + " "


def upright(inner: Atoms, place: Place, command: str = "\\mathrm") -> Atoms:
    """What \\mathrm or the like makes of its argument. One letter in another font is another symbol."""
    applies = command.startswith("\\operatorname")
    shown = [atom for atom in inner if atom.kind != "space"]
    word = "".join(atom.text for atom in shown)
    plain = all(atom.kind in ("letter", "word", "name", "number") or atom.text in ("-", ".") for atom in shown)
    if not (shown and plain and word[0].isalpha() and "\\" not in word) or any(a.scripted for a in shown[:-1]):
        return inner
    kind = "word" if word in v.WORDS else "letter" if len(word) == 1 else "name"
    if word in ("if", "for", "and", "or", "otherwise", "where", "else", "s.t.", "with"):
        kind = "text"
    if kind == "letter" and word not in ("d", "e", "T"):
        word = f"{_FACES.get(command, _ROMAN)}{{{word}}}"
    return (replace(shown[-1], kind=kind, text=v.WORDS.get(word, word), place=place, applies=applies),)


def _accented(command: str, inner: Atoms, place: Place) -> Atom:
    """The mean of x² or of xy is a symbol of its own, and no function of the mean of x."""
    accent, shown = v.ACCENTS[command], [atom for atom in inner if atom.kind != "space"]
    if len(shown) == 1 and shown[0].kind in ("letter", "name", "word") and not _is_raised(shown[0], accent):
        return replace(shown[0], kind="letter", text=f"{accent}{{{spell_one(shown[0])}}}")
    numeric = all(part.kind == "number" for atom in shown for part in atom.above or ())
    if [atom.text for atom in shown] == ["\\cup"]:  # of disjoint sets
        return replace(shown[0], reason="disjoint")
    if shown and numeric and all(atom.kind == "letter" and not atom.below for atom in shown) and len(shown) <= 2:
        return Atom("letter", f"{accent}{{{spell(shown)}}}", place)
    return Atom("unknown", accent, place, (inner,), reason=f"{command} over more than one symbol is not read")


def _is_raised(atom: Atom, accent: str) -> bool:
    """Whether its superscript is a power. With a hat, σ² is the name of a variance."""
    is_variance = (accent, atom.text) == ("\\hat", "\\sigma")
    return bool(atom.above and atom.above[0].text not in ("(", "[", "*", "\\prime", "\\top", "T")) and not is_variance


def styled(command: str, inner: Atoms, place: Place) -> Atoms:
    """A font goes on each letter, under its accents."""
    if command in v.ACCENTS:
        return (_accented(command, inner, place),)
    font = v.FONTS[command]

    def one(atom: Atom) -> Atom:
        if atom.text in ("E", "P", "V") and font == "\\mathbb":
            return replace(atom, kind="word", text=v.WORDS[atom.text])
        if atom.kind == "unknown":
            return replace(atom, text=f"{font}{{{atom.text}}}")
        if atom.kind != "letter" and (atom.kind, atom.text) != ("number", "1") or font in atom.text:
            return atom
        accents, letter, braces = re.split(r"([^{}]+)(?=\}*$)", atom.text, maxsplit=1)
        return replace(atom, kind="letter", text=f"{accents}{font}{{{letter}}}{braces}")

    return tuple(map(one, inner))
