"""What a user's claim and hypotheses mean as a sequent."""

from dataclasses import dataclass
from functools import cached_property

from .build import TRUE, all_of, in_order, surely
from .definedness import defined, presupposed
from .errors import SortError
from .means import assumed_finite, at_witnesses
from .terms import BOOL, Term
from .theorem import Theorem


@dataclass(frozen=True)
class Statement:
    """Wherever the hypotheses are defined and true, so is the claim. What is random holds almost surely."""

    claim: Term
    given: tuple[Term, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "given", tuple(self.given))
        for formula in (self.claim, *self.given):
            if formula.sort != BOOL or formula.loose:
                raise SortError(f"a claim or hypothesis must be a condition, but {formula} is a {formula.sort}")

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        free = self.claim.free.union(*(hypothesis.free for hypothesis in self.given))
        return tuple(in_order(free))

    @cached_property
    def finite_means(self) -> Term:
        """The hypothesis that the author need not write."""
        return assumed_finite(self.claim, self.given)

    @cached_property
    def assumptions(self) -> tuple[Term, ...]:
        """All that a proof may assume: the hypotheses, that they are defined, and that written means are finite."""
        whole = all_of([*at_witnesses(self.given), *self.given, *map(presupposed, self.given), self.finite_means])
        return tuple(map(surely, whole.args if whole.op == "and" else () if whole == TRUE else (whole,)))

    @cached_property
    def goal(self) -> Term:
        """What a proof must conclude."""
        return surely(all_of([defined(self.claim), self.claim]))

    def is_proved_by(self, theorem: Theorem) -> bool:
        """The one test behind the word `proved`."""
        within = type(theorem) is Theorem and theorem.hypotheses.issubset(self.assumptions)
        return within and theorem.conclusion == self.goal
