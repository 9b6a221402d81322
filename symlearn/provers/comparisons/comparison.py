"""A comparison that is to be proved: as it was written, and in normal form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, Term
from ...kernel.theorem import Theorem
from ..algebra import atoms, root_degree, whole_subterms
from ..context import Context, is_local
from ..derived_rules import backwards, first_of, need, right
from ..scalars.decide import decide
from ..scalars.plausibility import plausible
from ..scalars.reformulations import views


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

    def may_follow_from(self, facts: Sequence[Theorem]) -> bool:
        return not self.is_sampled_fairly or plausible(self.context.having(*facts), self.goal)

    def by_arithmetic(self, facts: Sequence[Theorem]) -> Theorem:
        """The solver is slow to give up on logarithms and roots, so that random points are tried first."""
        is_slow = any(atom.op in ("exp", "log") or root_degree(atom) for atom in atoms(self.goal))
        need(not is_slow or self.may_follow_from(facts))
        return self.in_some_view(partial(decide, extra=facts))

    @property
    def totals(self) -> list[Term]:
        """The sums and means that are still to be taken apart, but for those that only an indicator reads."""
        parts = self.goal.subterms(lambda part: part.op not in ("indicator", "lambda", "expect", "cond"))
        return [part for part in parts if part.op in ("sum", "expect", "cond") and part not in self.context.used]

    def has(self, *ops: str) -> bool:
        return any(part.op in ops and part not in self.context.used for part in whole_subterms(self.goal))

    @property
    def is_sampled_fairly(self) -> bool:
        """Random points do not know that equal arguments give equal values. A sum's index and the next are unequal."""
        reads = [part for part in whole_subterms(self.goal) if part.op in ("apply", "entry")]
        places = {x for part in reads for x in part.args[1:]}
        indices = {x for x in places if x.op == "var" and x.sort == INT and is_local(x)}
        return len(indices) < 2 and places <= {*indices, *(normal_form(i + 1) for i in indices)}

    @property
    def may_be_arithmetic(self) -> bool:
        """False if the routine facts about its atoms are clearly not enough."""
        return self.context.remember(
            ("plausible", self.goal), lambda: plausible(self.context, self.goal), inherit=False
        )
