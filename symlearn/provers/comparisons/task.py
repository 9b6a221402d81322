"""A comparison that is to be proved: as it was written, and in normal form."""

from collections.abc import Callable
from dataclasses import dataclass

from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..algebra import whole_subterms
from ..context import Context
from ..derived import backwards, first_of, right
from ..scalars.plausibility import plausible
from ..scalars.views import views


@dataclass(frozen=True)
class Comparison:
    context: Context
    written: Term
    normal: Theorem  # the written goal equals its normal form
    depth: int

    @property
    def goal(self) -> Term:
        return right(self.normal)

    def done(self, theorem: Theorem) -> Theorem:
        return backwards(self.normal, theorem)

    def in_some_view(self, method: Callable[[Context, Term], Theorem]) -> Theorem:
        forms = views(self.context, self.goal)
        return self.done(first_of(lambda view: view.conclude(method(self.context, view.claim)), forms))

    @property
    def totals(self) -> list[Term]:
        """The sums and means that are still to be taken apart, but for those that only an indicator reads."""
        parts = self.goal.subterms(lambda part: part.op not in ("indicator", "lambda", "expect", "cond"))
        return [part for part in parts if part.op in ("sum", "expect", "cond") and part not in self.context.used]

    def has(self, *ops: str) -> bool:
        return any(part.op in ops and part not in self.context.used for part in whole_subterms(self.goal))

    @property
    def may_be_arithmetic(self) -> bool:
        """False if the routine facts about its atoms are clearly not enough."""
        return self.context.remember(
            ("plausible", self.goal), lambda: plausible(self.context, self.goal), inherit=False
        )
