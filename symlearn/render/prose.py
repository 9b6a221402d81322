"""Titles, reasons and descriptions. They stay text; what stands between dollar signs is laid out as mathematics."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from .boxes import Box, Fence, Glyph, Level, Row
from .formulas import formula

Prose = list[str | Box]


class Strong(str):
    """Words in bold."""


class Link(str):
    """Words such as "Theorem 2.1", whose last is the number of what has the label."""

    label: str

    def __new__(cls, words: str, label: str) -> "Link":
        link = super().__new__(cls, words)
        link.label = label
        return link


_WORD = re.compile(r"a [a-z]{3}|[a-z]{2,}(?![\w(\[]| ?[=<>≤≥])")  # and no symbol, which a capital would change
_FORMULA = re.compile(r"\\\$|\$(?=\S)((?:[^$\\]|\\.)+?)(?<=\S)\$(?!\d)", re.DOTALL)


def parse(text: str) -> Prose:
    text, pieces, done = " ".join(text.split()), Prose(), 0
    for found in _FORMULA.finditer(text):
        pieces += [text[done : found.start()], (formula(found[1]) or found[0]) if found[1] else "$"]
        done = found.end()
    return [piece for piece in (*pieces, text[done:]) if piece != ""]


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
