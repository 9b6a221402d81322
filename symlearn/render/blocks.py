"""A document in no particular format."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..status import Status
from .boxes import Box
from .evidence import Evidence
from .lexicon import DEFAULT, Lexicon
from .prose import Link, Prose, Strong, sentence, strung

MARKS = {
    Status.PROVED: "proved",
    Status.FOLLOWS: "follows",
    Status.REFUTED: "refuted",
    Status.UNDEFINED: "undefined",
    Status.UNKNOWN: "not proved",
    Status.TESTED: "only tested",
}


@dataclass(frozen=True)
class Heading:
    level: int  # 1 or 2
    number: str
    title: Prose
    label: str


@dataclass(frozen=True)
class Paragraph:
    prose: Prose


@dataclass(frozen=True)
class Display:
    lead: Prose  # the words that run into it
    formula: Box
    stop: str = "."


@dataclass(frozen=True)
class Unchecked:
    """Blocks that may be false on purpose, which `symlearn check` is told to pass over."""

    body: Sequence[Block]


@dataclass(frozen=True)
class Line:
    """One step of a calculation."""

    sign: str  # empty for a claim that stands alone
    side: Box
    reason: Prose = field(default_factory=list)
    status: Status | None = None  # None in an exercise
    note: Prose = field(default_factory=list)  # sentences that go below the calculation
    conditions: Prose = field(default_factory=list)  # for a format that can show them on demand
    rules: Sequence[str] = ()
    opened: Sequence[Block] = ()  # the step in more lines

    @property
    def doubtful(self) -> bool:
        return self.status not in (None, Status.PROVED)

    @property
    def marked_reason(self) -> Prose:
        """For a format that shows a status only where it is not `proved`."""
        mark: Prose = [Strong(MARKS[self.status].capitalize())] if self.status and self.doubtful else []
        return strung(": ", [mark, self.reason])


@dataclass(frozen=True)
class Calculation:
    lead: Prose
    start: Box | None
    lines: Sequence[Line]

    def annotated(self, too_long: Callable[[Prose], bool] = lambda _: False) -> tuple[list[Prose], list[Prose]]:
        """What stands beside each line, and the numbered notes below. A reason that is too long becomes a note."""
        reasons, notes = list[Prose](), list[Prose]()
        for line in self.lines:
            reason, marker = line.marked_reason, f"({len(notes) + 1})"
            moved = bool(reason) and too_long(reason)
            if moved or line.note:
                notes.append([f"{marker}\u00a0", *strung(" ", [sentence(reason) if moved else [], line.note])])
                reason = strung(" ", [[] if moved else reason, [marker]])
            reasons.append(reason)
        return reasons, notes

    @property
    def opened(self) -> list[tuple[str, Sequence[Block]]]:
        """For a format that sets them below the calculation: the opened steps, each with what it is called."""
        name = "Step {} in detail" if self.lines[1:] else "In detail"
        return [(name.format(place), line.opened) for place, line in enumerate(self.lines, 1) if line.opened]


@dataclass(frozen=True)
class Remark:
    """A step whose formula has just been stated, so that only its reason is left to give."""

    lead: Prose
    line: Line

    @property
    def prose(self) -> Prose:
        return strung(" ", [self.lead, sentence(self.line.marked_reason), self.line.note])


@dataclass(frozen=True)
class Item:
    label: str
    display: Display

    @property
    def labelled(self) -> Display:
        return Display(strung(" ", [[self.label], self.display.lead]), self.display.formula)


@dataclass(frozen=True)
class Parts:
    lead: Prose
    items: Sequence[Item]


@dataclass(frozen=True)
class Assertion:
    kind: str  # Theorem, Lemma, or Claim if it is not proved
    number: str
    label: str
    title: Prose
    status: Status
    body: Sequence[Block]

    @property
    def name(self) -> str:
        return f"{self.kind} {self.number}".strip()

    @property
    def remark(self) -> Prose:
        """What stands in brackets after the name."""
        return strung("; ", [self.title, [] if self.status is Status.PROVED else [Strong(MARKS[self.status])]])


@dataclass(frozen=True)
class Aside:
    """A passage with a heading of its own, which runs into it."""

    kind: str  # Setting, Definition, Remark, or Fact for a lemma inside a proof
    number: str  # such as 2A, if it can be referred to
    title: Prose
    body: Sequence[Block]

    @property
    def name(self) -> str:
        return f"{self.kind} {self.number}".strip()

    @property
    def link(self) -> Link:
        return Link(f"{self.kind}\u00a0{self.number}", f"{self.kind.lower()}:{self.number}")


@dataclass(frozen=True)
class Proof:
    heading: str
    complete: bool
    body: Sequence[Block]


@dataclass(frozen=True)
class Picture:
    name: str
    caption: Prose
    figure: Any  # Matplotlib's


@dataclass(frozen=True)
class Table:
    rows: Sequence[Sequence[Prose]]  # the first is the head
    kind: str = "plain"  # or values, whose rows have heads too, or list, which may run over several pages


@dataclass(frozen=True)
class Samples:
    """A check against sampled data. On paper these are gathered at the end."""

    subject: Prose
    report: Evidence

    @property
    def warning(self) -> Prose:
        """What must not wait for the end."""
        return [Strong("Sampled data contradict this."), " See the table at the end."] * bool(self.report.violations)


Block = (
    Heading
    | Paragraph
    | Display
    | Unchecked
    | Calculation
    | Remark
    | Parts
    | Assertion
    | Aside
    | Proof
    | Picture
    | Table
    | Samples
)


@dataclass(frozen=True)
class Document:
    title: Prose
    blocks: Sequence[Block]
    notation: Lexicon = DEFAULT

    @property
    def contents(self) -> list[Heading]:
        """Nothing, if the document is too short to need them."""
        blocks = [inner for block in self.blocks for inner in (block.body if isinstance(block, Unchecked) else [block])]
        theorems = sum(isinstance(block, Assertion) for block in blocks)
        return [block for block in blocks if isinstance(block, Heading) and theorems > 3]


def key(name: str) -> str:
    """A label or file name that is safe in every format, and different for each name."""
    return re.sub(r"[^A-Za-z0-9-]", lambda found: f".{ord(found[0]):x}.", name)
