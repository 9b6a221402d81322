"""What is in force inside an argument: in a case, in the step of an induction, after "choose" or "suppose"."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from ..kernel import logic
from ..kernel.build import TRUE, all_of, flattened, provided, surely
from ..kernel.definedness import defined
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from ..provers.derived_rules import conjuncts, cut, follows

if TYPE_CHECKING:
    from ..language.translator import Translator
    from ..provers.citing.citations import Lemma
    from ..provers.context import Context


class Shown(NamedTuple):
    """Proofs, at one outcome, that a claim's terms have values and that it holds."""

    defined: Theorem
    claim: Theorem


@dataclass(frozen=True, eq=False)
class Scope:
    context: Context
    translator: Translator
    given: tuple[Term, ...]  # the hypotheses as a reader and the refuters see them
    assumed: tuple[Term, ...]  # all that a proof may assume; none is random
    guards: tuple[Term, ...] = ()  # random conditions that are known of this outcome alone, and so not inside a mean
    hypothesis: Lemma | None = None  # of the innermost induction

    def supposing(self, conditions: Iterable[Term], *, at_outcome: bool) -> Scope:
        """A random condition holds at this outcome, or else almost surely."""
        parts = separated(conditions)
        guards = [part for part in parts if at_outcome and part.random]
        sure = [part for part in parts if part not in guards]
        return replace(self.assuming(sure, map(surely, sure)), guards=(*self.guards, *guards))

    def assuming(self, given: Iterable[Term], assumed: Iterable[Term]) -> Scope:
        new = [formula for formula in dict.fromkeys(assumed) if formula not in self.assumed]
        return replace(
            self,
            context=self.context.having(*map(logic.assume, new), afresh=True) if new else self.context,
            given=tuple(dict.fromkeys([*self.given, *given])),
            assumed=(*self.assumed, *new),
        )

    def knowing(self, facts: Iterable[Theorem]) -> Scope:
        kept = [self.guarded(fact) for fact in facts if fact.conclusion != TRUE]
        return replace(self, context=self.context.having(*kept)) if kept else self

    def claim(self, formula: Term) -> Term:
        """What it takes for the formula to hold here."""
        return provided(all_of(self.guards), formula)

    def guarded(self, theorem: Theorem) -> Theorem:
        return discharged(theorem, all_of(self.guards)) if self.guards else theorem

    def unguarded(self, shown: Shown) -> Shown:
        if not self.guards:
            return shown
        guard = logic.conjoin(*map(logic.assume, flattened(all_of(self.guards), "and")))
        condition, claim = shown.claim.conclusion.args
        claimed = logic.modus_ponens(shown.claim, follows(condition, guard, *self.guards))
        return Shown(follows(defined(claim), shown.defined, guard, claim, *self.guards), claimed)

    @property
    def variables(self) -> frozenset[Term]:
        return frozenset().union(*(formula.free for formula in (*self.given, *self.assumed, *self.guards)))


def separated(conditions: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(part for whole in conditions for part in flattened(whole, "and") if part != TRUE))


def discharged(theorem: Theorem, condition: Term) -> Theorem:
    """condition → claim, from a proof that assumed the conjuncts of the condition one by one."""
    return logic.discharge(cut(theorem, *conjuncts(logic.assume(condition))), condition)
