"""Checked derivations as plain data: what is printed and simulated."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from .kernel.statement import Statement
from .kernel.terms import Term
from .status import Status

Wording = tuple[str | Term, ...]  # prose in which $...$ marks mathematics, and formulas


class Explanation(Protocol):
    """What the proof of a step says to a reader. Each answer is worked out when it is first asked for."""

    @property
    def reason(self) -> Wording:
        """What the proof rests on."""

    @property
    def objection(self) -> Wording:
        """What is wrong with the author's reason, if anything."""

    @property
    def opened(self) -> Chain | None:
        """The step in more lines, unless it has nothing more to show."""


@dataclass(frozen=True)
class Citation:
    """A named theorem that a step rests on."""

    name: str
    title: str


class Operands(NamedTuple):
    """Those of a sum, a product or the like, in the order in which they were typed."""

    op: str  # add, mul, and, or, max or min
    terms: tuple[Term | None, ...]  # None for one that could not be read


@dataclass(frozen=True)
class Step:
    """One line of a chain."""

    relation: str  # eq, le, lt, ge or gt between values; iff or implies between conditions; holds for a bare claim
    side: Term  # what stands to the right of the relation; for `holds`, the claim
    statement: Statement  # this line alone, under the hypotheses in force there
    status: Status
    why: str = ""  # the author's reason; prose in which $...$ marks mathematics
    cites: tuple[Citation | Chain, ...] = ()
    chosen: tuple[tuple[Term, Term], ...] = ()  # parameters that the step computed, with their values
    failure: str = ""  # for a step that is not proved: why, with the counterexample or the unmet hypothesis
    rules: tuple[str, ...] = ()  # the kernel rules that it rests on
    branches: tuple[Branch, ...] = ()  # the parts of the argument that proves it, if the author gave one
    explanation: Explanation | None = field(default=None, compare=False, repr=False)  # of a step that has a proof

    @property
    def reason(self) -> Wording:
        """The author's, or else the proof's, unless a citation or an argument says it all."""
        if self.why or self.cites or self.branches or not self.explanation:
            return (self.why,) * bool(self.why)
        return self.explanation.reason

    @property
    def objection(self) -> Wording:
        return self.explanation.objection if self.explanation else ()


@dataclass(frozen=True)
class Branch:
    """A part of an argument, such as one case."""

    # induction, base, step; case, otherwise, cover; exists, choose; witness; let; suppose, contradiction
    role: str
    label: str  # what a message calls it
    names: tuple[Term, ...] = ()  # the letters that it introduces
    values: tuple[Term, ...] = ()  # the ends of a range, or the witnesses
    conditions: tuple[Term, ...] = ()  # what it supposes; for `induction`, the claim if it is not the step's
    chains: tuple[Chain, ...] = ()  # its proof, and then the link to what was wanted if that failed
    note: str = ""  # on why it failed


@dataclass(frozen=True)
class Chain:
    """A derivation, checked."""

    statement: Statement  # from the first side to the last
    start: Term
    steps: tuple[Step, ...]
    status: Status
    lemmas: tuple[Chain, ...] = ()  # the unnamed derivations that its steps cite, each once, earlier ones first
    rests_on: tuple[str, ...] = ()  # the theorems taken on trust from which it follows
    on_trust: bool = False  # whether it is itself part of one
    # How each side was typed, for the printer alone. The first has the hypotheses too.
    typed: tuple[Iterable[Operands], ...] = field(default=(), compare=False, repr=False)

    def every_step(self) -> Iterator[Step]:
        """Those inside its arguments too."""
        for step in self.steps:
            yield step
            yield from (inner for branch in step.branches for chain in branch.chains for inner in chain.every_step())


@dataclass(frozen=True)
class Entry:
    """A named theorem, checked. Each part is a statement with its own hypotheses."""

    name: str
    title: str
    description: str  # prose in which $...$ marks mathematics
    parts: tuple[Chain, ...]
    status: Status
    rules: tuple[str, ...] = ()  # the kernel rules that it rests on
    auxiliary: bool = False  # whether it is a lemma on the way to others
