"""One version of an editor's text, places in it, and where an edit moves them."""

from __future__ import annotations

import bisect
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from ..parsing.source.files import is_markdown
from ..parsing.source.tokens import Place

_LINE_END = re.compile(r"\r\n|\r|\n")  # the protocol's, which are fewer than `str.splitlines` knows
_MOST_COMPARED = 2_000  # lines between the first change and the last


class Position(NamedTuple):
    """From 0, in the code points of the text as the editor has it."""

    line: int
    column: int


class Span(NamedTuple):
    start: Position
    end: Position

    def meets(self, other: Span) -> bool:
        return self.start <= other.end and other.start <= self.end

    @property
    def lines(self) -> range:
        return range(self.start.line, self.end.line + 1)


class Replacement(NamedTuple):
    span: Span
    text: str


@dataclass(frozen=True, eq=False)
class Text:
    path: Path  # resolved. An untitled text has a made-up one
    content: str

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_END.split(self.content)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in _LINE_END.finditer(self.content))]

    @cached_property
    def as_read(self) -> str:
        """As the reader has it, whose places count its characters."""
        return _normal("\n".join(self.lines))

    @cached_property
    def _starts_as_read(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.as_read.split("\n")[:-1])]

    @property
    def is_markdown(self) -> bool:
        return is_markdown(self.path.name)

    def offset(self, place: Place) -> int:
        """In the text as read."""
        return self._starts_as_read[min(place.line, len(self.lines)) - 1] + max(0, place.column - 1)

    def position(self, offset: int) -> Position:
        """Of an offset in the text as read."""
        row = bisect.bisect_right(self._starts_as_read, offset) - 1
        line, column = self.lines[row], offset - self._starts_as_read[row]
        if line.isascii():
            return Position(row, min(column, len(line)))
        # The reader drops a byte order mark, and joins accents to their letters.
        ends = range(len(line) + 1)
        return Position(row, bisect.bisect_right(ends, column, key=lambda end: len(_normal(line[:end], row))) - 1)

    def span(self, start: int, end: int) -> Span:
        return Span(self.position(start), self.position(end))

    def edited(self, replacements: Iterable[Replacement]) -> Text:
        """They must not overlap. New lines end as the first line does."""
        content, line_end = self.content, (_LINE_END.search(self.content) or ["\n"])[0]
        for span, text in sorted(replacements, key=lambda replacement: replacement.span)[::-1]:
            start, end = (self._starts[line] + column for line, column in span)
            content = content[:start] + text.replace("\n", line_end) + content[end:]
        return replace(self, content=content)

    def replacement_for(self, other: Text) -> Replacement:
        """The one that turns this text into the other."""
        old, new = self.content, other.content
        before, after = _common_ends(old, new)
        before -= old[max(0, before - 1) : before] == "\r"
        after -= bool(after) and old[-after] == "\n" and "\r" in (old[:-after][-1:], new[:-after][-1:])

        def position(offset: int) -> Position:
            row = bisect.bisect_right(self._starts, offset) - 1
            return Position(row, offset - self._starts[row])

        return Replacement(Span(position(before), position(len(old) - after)), new[before : len(new) - after])


def _normal(text: str, row: int = 0) -> str:
    return unicodedata.normalize("NFC", text if row else text.removeprefix("\ufeff"))


def _common_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How much is the same at the start, and then at the end."""
    most = min(len(old), len(new))
    before = next((at for at in range(most) if old[at] != new[at]), most)
    return before, next((at for at in range(most - before) if old[-1 - at] != new[-1 - at]), most - before)


class Change:
    """The difference between two versions of a text."""

    def __init__(self, old: Text, new: Text) -> None:
        self._old, self._new = old.lines, new.lines
        before, after = _common_ends(self._old, self._new)
        gone, come = (lines[before : len(lines) - after] for lines in (self._old, self._new))
        blocks = [("replace", 0, len(gone), 0, len(come))] * bool(gone or come)
        if 2 < len(gone) + len(come) < _MOST_COMPARED:
            blocks = [*SequenceMatcher(None, gone, come).get_opcodes()]
        self._blocks = [
            (range(before + a, before + b), range(before + c, before + d))
            for kind, a, b, c, d in blocks
            if kind != "equal"
        ]
        self.path = new.path
        self.lines = frozenset(line for _, lines in self._blocks for line in lines or [lines.start])  # the new ones

    def moved(self, span: Span) -> Span | None:
        """None if the text in it was changed."""
        start, last = self._moved(span.start), self._moved(Position(span.end.line, max(0, span.end.column - 1)))
        if start is None or last is None:
            return None
        return Span(start, Position(last.line, last.column + bool(span.end.column)))

    def _moved(self, position: Position) -> Position | None:
        line, column = position
        at = bisect.bisect_right(self._blocks, line, key=lambda block: block[0].start)
        gone, come = self._blocks[at - 1] if at else (range(0), range(0))
        if line not in gone:
            return Position(line + come.stop - gone.stop, column)
        old, new = "\n".join(self._old[gone.start : gone.stop]), "\n".join(self._new[come.start : come.stop])
        offset = sum(len(earlier) + 1 for earlier in self._old[gone.start : line]) + column
        before, after = _common_ends(old, new)
        if before <= offset < len(old) - after or not come:
            return None
        preceding = new[: offset if offset < before else offset + len(new) - len(old)]
        return Position(come.start + preceding.count("\n"), len(preceding.rpartition("\n")[2]))
