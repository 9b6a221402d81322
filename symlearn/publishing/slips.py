"""The chapter of common slips."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..checking.derivation import Derivation
from ..checking.inner import decision_of
from ..checking.instance_words import describe
from ..kernel.errors import SymlearnError
from ..kernel.statement import Statement
from ..render.blocks import Block, Heading, Paragraph, key
from ..render.exposition.theorems import Author, Place
from ..render.prose import Strong, parse
from ..status import Status
from .counterexamples import tabulated

if TYPE_CHECKING:
    from ..refuters import Finding


@dataclass(frozen=True)
class Caught:
    """A common slip, and what checking it gave."""

    name: str
    title: str
    description: str
    statement: Statement | None  # None if it cannot even be written down
    status: Status
    reason: str
    finding: Finding | None = None

    @classmethod
    def of(cls, slip: Any) -> Caught:
        said = slip.name, slip.title, slip.description
        try:
            result = slip.check()
            verdict = decision_of(result)
        except SymlearnError as error:
            return cls(*said, None, Status.UNKNOWN, str(error))
        reason = result.steps[-1].failure if isinstance(result, Derivation) and verdict.statement else verdict.reason
        return cls(*said, verdict.statement, verdict.status, reason, verdict.finding)

    def blocks(self, author: Author, number: str, place: Place) -> Iterator[Block]:
        p, reason = author.statement_printer(self.statement), self.reason
        yield Heading(2, number, parse(self.title), f"sec:slip:{key(self.name)}")
        if self.statement:
            yield author.claim(self.statement, number, f"slip:{key(self.name)}", self.status, place)
        yield Paragraph(p.renamed(parse(self.description)))
        if self.finding and (tables := tabulated(p, self.finding)):
            yield from tables
            rest = (part.strip(". ") for part in reason.split(describe(self.finding)))
            reason = " ".join(f"{part}." for part in rest if part)
        if reason:
            verdict = "The checker says" if self.statement else "The checker refuses it"
            yield Paragraph([Strong(f"{verdict}:"), " ", *author.failure(reason, self.statement)])
