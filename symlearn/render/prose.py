"""Titles, reasons and descriptions. They stay text, but for mathematics between dollar signs and *emphasis*."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from .boxes import Box, Fence, Glyph, Level, Row
from .formulas import formula

Prose = list[str | Box]


class Strong(str):
    """Words in bold."""


class Emphasised(str):
    """Words that the author put between asterisks."""

    marks = "*"


class Stressed(Emphasised, Strong):
    marks = "**"


class Link(str):
    """Words such as "Theorem 2.1", whose last is the number of what has the label."""

    label: str

    def __new__(cls, words: str, label: str) -> "Link":
        link = super().__new__(cls, words)
        link.label = label
        return link


_WORD = re.compile(r"a [a-z]{3}|[a-z]{2,}(?![\w(\[]| ?[=<>≤≥])")  # and no symbol, which a capital would change
_FORMULA = re.compile(r"\\\$|\$(?=\S)((?:[^$\\]|\\.)+?)(?<=\S)\$(?!\d)", re.DOTALL)
_HELD = "\0"  # stands for a formula while emphasis is looked for
_EMPHASIS = re.compile(r"\\\*|(?<![^\s(\[\"'“‘–—/-])(\*\*?)(?=[^\s*])((?:\\\*|[^*])+?)(?<![\s\\])\1(?![\w*\0(])")


def parse(text: str) -> Prose:
    text, pieces, done = " ".join(text.split()), Prose(), 0
    for found in _FORMULA.finditer(text):
        pieces += [text[done : found.start()], (formula(found[1]) or found[0]) if found[1] else "$"]
        done = found.end()
    pieces = [piece for piece in (*pieces, text[done:]) if piece != ""]
    return [piece for piece in _emphasised(pieces) if piece != ""] if "*" in text and _HELD not in text else pieces


def _emphasised(pieces: Prose) -> Iterator[str | Box]:
    """An asterisk inside a word or between spaces, as in a*b or 2 * 3, is only an asterisk."""
    boxes = (piece for piece in pieces if not isinstance(piece, str))
    text, done = "".join(piece if isinstance(piece, str) else _HELD for piece in pieces), 0

    def restored(words: str, kind: type[str]) -> Iterator[str | Box]:
        for place, run in enumerate(words.replace("\\*", "*").split(_HELD)):
            yield from [next(boxes), kind(run)] if place else [kind(run)]

    for found in _EMPHASIS.finditer(text):
        if found[1]:
            yield from restored(text[done : found.start()], str)
            yield from restored(found[2], Stressed if found[1] == "**" else Emphasised)
            done = found.end()
    yield from restored(text[done:], str)


def marked(words: str, spelled: str) -> str:
    """The spelling of the words between their asterisks, if they have some. Spaces stay outside."""
    marks = words.marks if isinstance(words, Emphasised) else ""
    return re.sub(r"\S(.*\S)?", lambda found: marks + found[0] + marks, spelled, count=1) if marks else spelled


def paragraphs(text: str) -> list[Prose]:
    return [parse(paragraph) for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def sentence(prose: Prose) -> Prose:
    """With a capital and a full stop."""
    if not prose:
        return []
    first = prose[0][0].upper() + prose[0][1:] if type(prose[0]) is str and _WORD.match(prose[0]) else prose[0]
    return [first, *prose[1:], *([] if isinstance(prose[-1], str) and prose[-1][-1:] in ".?!" else ["."])]


def strung(separator: str, clauses: Iterable[Prose]) -> Prose:
    """The clauses that are not empty, with the separator between them."""
    return [piece for clause in clauses if clause for piece in (separator, *clause)][1:]


def runs(box: Box) -> Prose:
    """A formula for a line of prose. Its words are set as text, where the line can break."""
    found: list[Prose] = []
    for is_words, group in groupby(_split(box), lambda item: isinstance(item, Glyph) and item.kind == "words"):
        items = tuple(group)
        found += [[item.text] for item in items if isinstance(item, Glyph)] if is_words else [[Row(items)]]
    return strung(" ", found)


def unfolded(prose: Prose) -> Prose:
    """The prose with each formula taken apart into its runs."""
    return [run for piece in prose for run in ([piece] if isinstance(piece, str) else runs(piece))]


def _split(box: Box) -> Iterator[Box]:
    if type(box) is Row and box.level <= Level.RELATION:
        for item in box.items:
            yield from _split(item)
    elif isinstance(box, Fence) and isinstance(box.inner, Row) and box.inner.level < Level.RELATION:
        yield from (Glyph(box.opening), *_split(box.inner), Glyph(box.closing))
    else:
        yield box
