"""Fonts, accents, words and Unicode characters in a formula."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace

from ...render.characters import in_math
from ..source.tokens import Place
from . import vocabulary as v
from .atoms import Atom, Atoms, spell_one

_UNICODE = {"–": "-", "∗": "*", "⩽": "\\le", "⩾": "\\ge", "≔": ":=", "⋯": "\\dots", "’": "'", "∥": "\\|", "∙": "\\cdot"}


def is_spoken(letters: str) -> bool:
    """Whether a run of letters looks like a word. Products are mostly written in the order of the alphabet."""
    return bool(re.search("[aeiou]", letters)) and list(letters[1:]) != sorted(letters[1:]) or letters == "Val"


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


def upright(inner: Atoms, place: Place) -> Atoms:
    """What \\mathrm or \\operatorname makes of its argument."""
    shown = [atom for atom in inner if atom.kind != "space"]
    word = "".join(atom.text for atom in shown)
    plain = all(atom.kind in ("letter", "word", "name", "number") or atom.text in ("-", ".") for atom in shown)
    if not (shown and plain and word[0].isalpha() and "\\" not in word) or any(a.scripted for a in shown[:-1]):
        return inner
    kind = "word" if word in v.WORDS else "letter" if len(word) == 1 else "name"
    if word in ("if", "for", "and", "or", "otherwise", "where", "else", "s.t.", "with"):
        kind = "text"
    return (replace(shown[-1], kind=kind, text=v.WORDS.get(word, word), place=place),)


def styled(command: str, inner: Atoms, place: Place) -> Atoms:
    """A font goes on each letter, under its accents. An accent goes on one letter."""
    if command in v.ACCENTS:
        if len(inner) != 1 or inner[0].kind not in ("letter", "name", "word"):
            return (Atom("bad", f"{command} over more than one symbol is not read", place),)
        return (replace(inner[0], kind="letter", text=f"{v.ACCENTS[command]}{{{spell_one(inner[0])}}}"),)
    font = v.FONTS[command]

    def one(atom: Atom) -> Atom:
        if atom.text in ("E", "P", "V") and font == "\\mathbb":
            return replace(atom, kind="word", text=v.WORDS[atom.text])
        if atom.kind != "letter" and (atom.kind, atom.text) != ("number", "1") or font in atom.text:
            return atom
        accents, letter, braces = re.split(r"([^{}]+)(?=\}*$)", atom.text, maxsplit=1)
        return replace(atom, kind="letter", text=f"{accents}{font}{{{letter}}}{braces}")

    return tuple(map(one, inner))
