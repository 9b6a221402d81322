"""What was found out about a statement, in the kernel's terms. A `Verdict` shows it to the user."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ..kernel.statement import Statement
from ..kernel.theorem import Theorem
from ..status import Status

if TYPE_CHECKING:
    from ..refuters import Finding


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

    def __bool__(self) -> bool:
        return self.status is Status.PROVED

    @cached_property
    def suggestion(self) -> str | None:
        return self.suggest()

    @property
    def explanation(self) -> str:
        advice = f"It is proved if you {self.suggestion}." if self.suggestion else ""
        return " ".join(filter(None, [self.reason and f"{self.reason.rstrip('.')}.", advice]))
