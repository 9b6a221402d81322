"""A relation of a document, as it was read."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...kernel.statement import Statement
from ...kernel.terms import Term
from ..meaning.facts import Fact
from ..meaning.reading import Doubt
from ..source.tokens import NOWHERE, Place
from .leniency import Lenient


@dataclass
class Step:
    place: Place  # of the relation's sign
    written: str
    status: str = ""  # empty until a claim is checked
    message: str = ""
    statement: Statement | None = None
    sides: tuple[Term, ...] = ()
    facts: tuple[Fact, ...] = ()
    assumed: tuple[str, ...] = ()  # what was taken for granted besides the facts
    doubts: list[Doubt] = field(default_factory=list)  # any of these makes a failing step `unknown`
    likeness: str = ""  # why it may be a condition; a failure is then an alarm only if a small edit mends it
    annotated: bool = False  # whether a comment is in force
    lenient: Lenient | None = None
    opaque: bool = False  # whether it holds an operator of which nothing is known, so that tests say little
    names: frozenset[str] = frozenset()  # its letters, other than sizes and indices
    formula: tuple[Place, int] = (NOWHERE, 0)  # where its formula starts, and how many steps came before that
    section: int = 0
    display: bool = True


@dataclass(frozen=True)
class Notice:
    """A warning that is about no step."""

    place: Place
    message: str
