"""Where a comment for symlearn may go without changing what is printed, the tidiest place first.

These are proposals too: the caller reads each new text, to see which steps the comment reaches.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..parsing.source.tokens import Place
from ..reader.context.steps import Step
from .texts import Position, Replacement, Span, Text

_INDENT = re.compile(r"\ufeff?([ \t]*)")
_MARGIN = re.compile(r"\ufeff?((?:[ \t>]|[-*+] |\d+[.)] )*)")  # of quotations and lists
_TEX_COMMENT = re.compile(r"(?<!\\)(?:\\\\)*%")


def _put(position: Position, text: str) -> Replacement:
    return Replacement(Span(position, position), text)


class _Line:
    def __init__(self, text: Text, number: int) -> None:
        self.number, self.content = number, text.lines[number]
        margin = (_MARGIN if text.is_markdown else _INDENT).match(self.content)
        assert margin
        self.start = Position(number, margin.end())
        self.margin = re.sub(r"[^\s>]", " ", margin[1])  # that a further line of the same block needs
        self.is_rigid = text.is_markdown and self.content[margin.end() :].startswith(("|", "#"))  # a row or a heading

    def above(self, comment: str) -> Replacement:
        return _put(self.start, f"{comment}\n{self.margin}")

    def beside(self, comment: str) -> Replacement:
        """Before the bar that ends a table's row, and the spaces that break a line of Markdown."""
        return _put(Position(self.number, len(self.content.rstrip(" \t|" if self.is_rigid else " \t"))), f" {comment}")

    def broken(self, position: Position, comment: str = "") -> Replacement:
        """Before a symbol, with the tab that aligns it. The comment gets a line of its own there."""
        before = re.sub(r"(?<!\\)&\s*\Z", "", self.content[: position.column])
        lines = "".join(f"\n{self.margin}{line}" for line in [comment] * bool(comment) + [""])
        return Replacement(
            Span(Position(self.number, len(before.rstrip(" \t"))), Position(self.number, len(before))), lines
        )


def _position(text: Text, place: Place) -> Position:
    return text.position(text.offset(place))


def _start_of_formula(text: Text, step: Step) -> Position:
    formula = step.formula[0]
    return _position(text, formula if formula.file == step.place.file else step.place)


def with_fact(text: Text, step: Step, fact: str) -> Iterator[Text]:
    """Before the formula of a step."""
    start = _start_of_formula(text, step)
    line = _Line(text, start.line)
    if not text.is_markdown:
        yield text.edited([line.above(f"% symlearn: {fact}")])
        yield text.edited([_put(start, f"% symlearn: {fact}\n{line.margin}")])
        return
    comment = f"<!-- symlearn: {fact} -->"
    previous = _Line(text, max(0, start.line - 1))
    if start > line.start:  # at the start of a line, a comment would make all of that line HTML
        yield text.edited([_put(start, f"{comment} ")])
    elif previous.number < line.number and not step.display and previous.content[previous.start.column :].strip():
        yield text.edited([previous.beside(comment)])
    yield text.edited([line.above(comment)])
    yield text.edited([_Line(text, step.place.line - 1).above(f"% symlearn: {fact}")])


def with_waiver(text: Text, step: Step, steps: Sequence[Step], waiver: str) -> Iterator[Text]:
    """A waiver is for a whole line or formula, so a line that has other steps may have to be broken."""
    sign, start = _position(text, step.place), _start_of_formula(text, step)
    line, tex, html = _Line(text, sign.line), f"% symlearn: {waiver}", f"<!-- symlearn: {waiver} -->"
    neighbours = sorted(
        (other for other in steps if other.place.line == step.place.line), key=lambda other: other.place
    )
    earlier = [other for other in neighbours if other.place < step.place]
    later = [other for other in neighbours if other.place > step.place][:1]
    if text.is_markdown and not step.display:
        yield text.edited([line.beside(html)])
        if not line.is_rigid:
            opening = [line.broken(start)] * (bool(earlier) and start > line.start)
            following = [_start_of_formula(text, other) for other in later if other.formula != step.formula]
            following = following or [
                _start_of_formula(text, other) for other in neighbours if other.formula[0] > step.formula[0]
            ]
            closing = [line.broken(position) for position in following[:1]]
            ending = [Replacement(span, f" {html}{put}") for span, put in closing] or [line.beside(html)]
            yield text.edited([*opening, *ending])
        return
    if text.is_markdown and start == (first := _Line(text, start.line)).start:
        yield text.edited([first.above(html)])
    yield text.edited([line.above(tex)])
    if not text.is_markdown and not _TEX_COMMENT.search(line.content):
        yield text.edited([line.beside(tex)])
    is_first = not line.content[line.start.column : sign.column].strip("& ")
    rest = [line.broken(_position(text, other.place)) for other in later]
    if not earlier and rest and start.line < sign.line:
        yield text.edited([line.above(tex), *rest])
    if not is_first:
        yield text.edited([line.broken(sign, tex), *rest])
