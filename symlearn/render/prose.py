"""Titles, reasons and descriptions. They stay text; what stands between dollar signs is laid out as mathematics."""

import re

from .boxes import Box
from .formulas import formula

Prose = list[str | Box]

_FORMULA = re.compile(r"\\\$|\$(?=\S)((?:[^$\\]|\\.)+?)(?<=\S)\$(?!\d)", re.DOTALL)


def parse(text: str) -> Prose:
    text, pieces, done = " ".join(text.split()), Prose(), 0
    for found in _FORMULA.finditer(text):
        pieces += [text[done : found.start()], (formula(found[1]) or found[0]) if found[1] else "$"]
        done = found.end()
    return [piece for piece in (*pieces, text[done:]) if piece != ""]


def paragraphs(text: str) -> list[Prose]:
    return [parse(paragraph) for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]
