"""What was found out about a statement, in the kernel's terms. A `Verdict` shows it to the user."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ..kernel.statement import Statement
from ..kernel.theorem import Theorem
from ..provers.citing import trust
from ..status import Status

if TYPE_CHECKING:
    from ..refuters import Finding


def is_derived(statement: Statement, proof: Theorem | None) -> bool:
    """Whether it is proved, but for what is taken on trust."""
    return trust.derives(proof, statement.goal, statement.assumptions)


def resting_on(names: Sequence[str]) -> str:
    return f"it rests on {', '.join(names)}, which {'is' if len(names) == 1 else 'are'} taken on trust"


@dataclass(frozen=True, eq=False)
class Decision:
    status: Status
    reason: str = ""
    statement: Statement | None = None  # None if the claim could not be read
    proof: Theorem | None = None
    finding: Finding | None = None
    instances: int = 0
    cites: tuple[object, ...] = ()
    suggest: Callable[[], str | None] = field(default=lambda: None, repr=False)

    def __post_init__(self) -> None:
        certified = self.statement is not None and self.proof is not None and self.statement.is_proved_by(self.proof)
        if certified != (self.status is Status.PROVED):
            raise ValueError("a claim is `proved` exactly when there is the kernel's proof of its statement")
        if self.status is Status.FOLLOWS and not (self.statement and is_derived(self.statement, self.proof)):
            raise ValueError("a claim `follows` only if the kernel has derived it from what is taken on trust")

    @property
    def rests_on(self) -> tuple[str, ...]:
        return trust.rests_on(self.proof)

    def __bool__(self) -> bool:
        return self.status is Status.PROVED

    @cached_property
    def suggestion(self) -> str | None:
        return self.suggest()

    @property
    def explanation(self) -> str:
        advice = f"It is proved if you {self.suggestion}." if self.suggestion else ""
        return " ".join(filter(None, [self.reason and f"{self.reason.rstrip('.')}.", advice]))
