"""The answer to a claim."""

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
class Verdict:
    """What was found out about a claim. It is true only if the claim is proved."""

    status: Status
    reason: str = ""  # the counterexample, the term without a value, or why there is no proof
    statement: Statement | None = None  # the claim as it reached symlearn; None if it could not be read
    proof: Theorem | None = None
    counterexample: Finding | None = None
    instances: int = 0  # how many instances of the hypotheses were found at which the claim holds
    cites: tuple[object, ...] = ()  # the theorems and derivations that the proof uses
    _suggest: Callable[[], str | None] = field(default=lambda: None, repr=False)

    def __post_init__(self) -> None:
        certified = self.statement is not None and self.proof is not None and self.statement.is_proved_by(self.proof)
        if certified != (self.status is Status.PROVED):
            raise ValueError("a verdict is `proved` exactly when it holds the kernel's proof of its statement")

    def __bool__(self) -> bool:
        return self.status is Status.PROVED

    @property
    def rules(self) -> tuple[str, ...]:
        """The kernel rules that the proof rests on."""
        return self.proof.rules if self.proof else ()

    @cached_property
    def suggestion(self) -> str | None:
        """A small edit after which a refuted or undefined claim is proved. It is looked for when first asked."""
        return self._suggest()

    @property
    def explanation(self) -> str:
        advice = f"It is proved if you {self.suggestion}." if self.suggestion else ""
        return " ".join(filter(None, [self.reason and f"{self.reason.rstrip('.')}.", advice]))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from ..render.notebook import bundle

        return bundle(self)

    def __str__(self) -> str:
        from ..render.terminal import statement_text

        echo = f"\n{statement_text(self.statement)}" if self.statement else ""
        return f"{self.status}{': ' if self.explanation else ''}{self.explanation}{echo}"

    def __repr__(self) -> str:
        return f"<Verdict {self.status}{': ' if self.reason else ''}{self.reason}>"
