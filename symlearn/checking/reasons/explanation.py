"""What the proof of one step says to a reader."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...kernel.build import in_order
from ...kernel.errors import work_limit
from ...kernel.statement import Statement
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...provers.citing.citations import Lemma
from ...provers.citing.trust import is_trusted, rests_on
from ...records import Chain, Step, Wording
from .. import registry
from .keeping import kept_lines, kept_words

if TYPE_CHECKING:
    from .grounds import MainLine

NOTHING_MORE = "; there is nothing more to show"


@dataclass(frozen=True, eq=False)
class Explanation:
    """Each answer depends on the statement and the proof alone, and its work is charged to no search."""

    statement: Statement
    proof: Theorem  # of the statement's goal
    claim: Theorem  # the part of it that shows the claim to be true, at one outcome
    why: str = ""  # the author's reason
    cited: Sequence[Any] = ()  # the theorems and derivations that the search was given, or looked up
    own: Sequence[Any] = ()  # the theorems of the user that were in sight
    idle: Sequence[Lemma] = ()  # what the author cited, if the proof uses none of it
    told: Wording = ()  # the reason for a line of an opened step, which has nothing more to show
    within: Any = field(default_factory=registry.being_proved)

    @contextmanager
    def _apart(self) -> Iterator[None]:
        with registry.proving(self.within), work_limit(math.inf, apart=True):
            yield

    @cached_property
    def whole(self) -> Statement:
        """The statement, with the means that the proof takes from the rest of its chain as hypotheses."""
        taken = (
            h for h in in_order(self.proof.hypotheses) if h not in self.statement.assumptions and not is_trusted(h)
        )
        return Statement(self.statement.claim, (*self.statement.given, *taken))

    @cached_property
    def main_line(self) -> MainLine:
        from .grounds import main_line
        from .known import known_proofs

        with self._apart():
            return main_line(self.claim, self.statement.given, known_proofs(self.cited, self.claim))

    def needs(self, supposed: Term) -> bool:
        """Whether the main line of the proof rests on this formula."""
        from .grounds import main_line

        with self._apart():
            return any(ground.hypothesis is not None for ground in main_line(self.claim, [supposed], {}).grounds)

    @cached_property
    def reason(self) -> Wording:
        def work() -> Wording:
            from .wording import reason

            return reason(self.main_line, self.statement.claim)

        with self._apart():
            return self.told or kept_words(self, "reason", work)

    @cached_property
    def objection(self) -> Wording:
        """It depends on the theorems in sight, and so is kept only for those of a course."""

        def work() -> Wording:
            from .objections import objection

            return objection(self)

        if not self.why and not self.idle:
            return ()
        with self._apart():
            return kept_words(self, "objection", work) if registry.is_installed(self.within) else work()

    @cached_property
    def opened(self) -> Chain | None:
        def work() -> Chain | None:
            from .opening import opened

            return opened(self)

        with self._apart():
            return None if self.told else kept_lines(self, work)

    def lines(self, step: Step) -> Chain:
        """The step as a chain of its own: opened, or else as it stands, saying that this is all."""
        if not step.branches and self.opened:
            return self.opened
        claim, told = self.statement.claim, (*self.reason, NOTHING_MORE)
        is_line = claim.op == step.relation and claim.args[1] == step.side
        line = (
            step
            if step.branches
            else replace(step, why="", cites=(), chosen=(), explanation=replace(self, why="", idle=(), told=told))
        )
        line = line if is_line else replace(line, relation="holds", side=claim)
        return Chain(self.whole, claim.args[0] if is_line else claim, (line,), step.status, (), rests_on(self.proof))
