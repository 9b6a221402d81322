"""What the proof of one step says to a reader."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...kernel.build import in_order
from ...kernel.errors import work_limit
from ...kernel.statement import Statement
from ...kernel.theorem import Theorem
from ...records import Chain, Wording
from .. import registry

if TYPE_CHECKING:
    from .grounds import MainLine


@dataclass(frozen=True, eq=False)
class Explanation:
    """Each answer depends on the statement and the proof alone, and its work is charged to no search."""

    statement: Statement
    proof: Theorem  # of the statement's goal
    claim: Theorem  # the part of it that shows the claim to be true, at one outcome
    why: str = ""  # the author's reason
    cited: Sequence[Any] = ()  # the theorems and derivations that the search was given, or looked up
    own: Sequence[Any] = ()  # the theorems of the user that were in sight
    told: Wording = ()  # the reason for a line of an opened step, which has nothing more to show
    within: Any = field(default_factory=registry.being_proved)

    @contextmanager
    def _apart(self) -> Iterator[None]:
        with registry.proving(self.within), work_limit(math.inf, apart=True):
            yield

    @cached_property
    def whole(self) -> Statement:
        """The statement, with the means that the proof takes from the rest of its chain as hypotheses."""
        from ...provers.citing.trust import is_trusted

        taken = (h for h in in_order(self.proof.hypotheses) if h not in self.statement.assumptions and not is_trusted(h))
        return Statement(self.statement.claim, (*self.statement.given, *taken))

    @cached_property
    def main_line(self) -> MainLine:
        from .grounds import main_line
        from .known import known_proofs

        with self._apart():
            return main_line(self.claim, self.statement.given, known_proofs(self.cited))

    @cached_property
    def reason(self) -> Wording:
        from .wording import reason

        with self._apart():
            return self.told or reason(self.main_line, self.statement.claim)

    @cached_property
    def objection(self) -> Wording:
        if not self.why:
            return ()
        from .objections import objection

        with self._apart():
            return objection(self)

    @cached_property
    def opened(self) -> Chain | None:
        from .opening import opened

        with self._apart():
            return None if self.told else opened(self)
