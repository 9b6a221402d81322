"""Theorems as a small textbook: chapters, figures, the common slips and a table of notations."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..checking.derivation import Derivation
from ..checking.inner import decision_of
from ..kernel.errors import SymlearnError
from ..kernel.statement import Statement
from ..records import Entry
from ..render.blocks import Assertion, Block, Document, Heading, Paragraph, Picture, Samples, Unchecked, key
from ..render.evidence import Evidence
from ..render.exposition.theorems import Author
from ..render.lexicon import DEFAULT, Lexicon
from ..render.options import Detail
from ..render.prose import Strong, parse
from ..status import Status

_CONVENTIONS = "Throughout, functions are measurable, and a relation between random variables holds almost surely."


@dataclass(frozen=True)
class Section:
    entry: Entry
    chapter: str = ""
    report: Evidence | None = None
    pictures: Sequence[Picture] = ()


@dataclass(frozen=True)
class Caught:
    """A common slip, and what checking it gave."""

    name: str
    title: str
    description: str
    statement: Statement | None  # None if it cannot even be written down
    status: Status
    reason: str

    @classmethod
    def of(cls, slip: Any) -> Caught:
        try:
            result = slip.check()
            verdict = decision_of(result)
        except SymlearnError as error:
            return cls(slip.name, slip.title, slip.description, None, Status.UNKNOWN, str(error))
        reason = result.steps[-1].failure if isinstance(result, Derivation) and verdict.statement else verdict.reason
        return cls(slip.name, slip.title, slip.description, verdict.statement, verdict.status, reason)


@dataclass(frozen=True)
class Book:
    title: str
    sections: Sequence[Section]
    detail: Detail = Detail.REASONS
    slips: Sequence[Caught] = ()
    closing: Mapping[str, Sequence[Block]] = field(default_factory=dict)  # further chapters, by title

    def document(self, notation: Lexicon = DEFAULT, on_demand: bool = False) -> Document:
        author, numbers = Author(notation, self.detail, on_demand=on_demand, opening=on_demand), list(self._numbers())
        for section, number in zip(self.sections, numbers, strict=True):
            author.expect(section.entry, number)
        blocks: list[Block] = [Paragraph([_CONVENTIONS])] if any(map(_is_random, self.sections)) else []
        if not notation.is_default and any(each.report is not None or each.pictures for each in self.sections):
            blocks.append(Paragraph(["Figures and the settings of sampled data are in the default notation."]))
        for section, number in zip(self.sections, numbers, strict=True):
            chapter, _, place = number.partition(".")
            if place == "1":
                blocks.append(Heading(1, chapter, parse(section.chapter or "Further results"), f"chapter-{chapter}"))
            entry, title = section.entry, parse(section.entry.title or section.entry.name)
            blocks.append(Heading(2 if place else 1, number, title, f"sec:{key(entry.name)}"))
            blocks += author.theorem(entry, number)
            if section.report is not None:
                blocks.append(Samples([*author.references[entry.name], ", ", *title], section.report))
            blocks += section.pictures
        last = int(numbers[-1].partition(".")[0]) if numbers else 0
        slips = {"Common slips": list(_slips(self.slips, author, last + 1))} if self.slips else {}
        for count, (heading, body) in enumerate({**slips, **self.closing}.items(), last + 1):
            blocks += [Heading(1, str(count), [heading], f"chapter-{count}"), Unchecked(body)]
        return Document(parse(self.title), blocks, notation)

    def _numbers(self) -> Iterator[str]:
        """1.1, 1.2, 2.1 if there are chapters, and otherwise 1, 2, 3."""
        chapters = any(section.chapter for section in self.sections)
        chapter = place = 0
        for count, section in enumerate(self.sections):
            opens = not count or section.chapter != self.sections[count - 1].chapter
            chapter, place = (chapter + 1, 1) if opens else (chapter, place + 1)
            yield f"{chapter}.{place}" if chapters else str(count + 1)


def _is_random(section: Section) -> bool:
    return any(name.random for part in section.entry.parts for name in part.statement.variables)


def _slips(slips: Sequence[Caught], author: Author, chapter: int) -> Iterator[Block]:
    yield Paragraph(["Each of these occurs in lecture notes or homework, and each is caught when it is checked."])
    for place, slip in enumerate(slips, 1):
        number = f"{chapter}.{place}"
        yield Heading(2, number, parse(slip.title), f"sec:slip:{key(slip.name)}")
        if slip.statement:
            body = author.statement(slip.statement)
            yield Assertion("Claim", number, f"slip:{key(slip.name)}", [], slip.status, body)
        verdict = "What goes wrong" if slip.statement else "Refused"
        yield Paragraph([Strong(f"{verdict}:"), " ", *author.failure(slip.reason, slip.statement)])
        yield Paragraph(author.statement_printer(slip.statement).renamed(parse(slip.description)))
