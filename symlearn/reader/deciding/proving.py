"""Proving a posed step, and finding the least that the proof rests on."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ...checking.inquiry import Inquiry
from ...checking.patience import giving_up_after
from ...kernel.build import FALSE, TRUE
from ...kernel.statement import Statement
from ...kernel.theorem import Theorem
from ...provers.citing.citations import Lemma
from ...provers.search import start
from ...refuters import Finding
from ...status import Status
from .posing import Posed, Premise, side_conditions

MAX_DROPS = 8
_NOT_EVALUATED = {"exists", "eventually", "differentiable", "converges", "has_integral", "integrable"}


class Proof(NamedTuple):
    posed: Posed  # under just the premises that were used
    theorem: Theorem
    depth: int


def library(rest: bool) -> Sequence[Lemma]:
    from ...checking import registry

    return registry.library(rest)


class Attempt:
    """One statement of a step, with the side conditions that its hypotheses do not give."""

    def __init__(self, posed: Posed, seconds: float) -> None:
        self.given, self.seconds = posed, seconds

    @cached_property
    def lacking(self) -> list[Premise]:
        wanted = list(side_conditions(self.given.claim))
        with giving_up_after(self.seconds / 10):
            context = start(self.given.statement.assumptions) if wanted else None
            for depth in (0, 1):
                wanted = [premise for premise in wanted if not (context and context.holds(premise.term, depth))]
        return wanted

    @cached_property
    def posed(self) -> Posed:
        return self.given.under([*self.given.premises, *self.lacking])

    @cached_property
    def inquiry(self) -> Inquiry:
        return Inquiry(self.posed.statement, library=library)

    @cached_property
    def testing(self) -> Inquiry:
        """Of the statement as far as it can be evaluated. An instance at which a term has no value never counts."""
        conditions = [p for p in side_conditions(self.given.claim) if _is_evaluable(p)]
        premises = [p for p in self.given.premises if _is_evaluable(p) or not p.unstated]
        inquiry = Inquiry(self.given.under([*premises, *conditions]).statement)
        inquiry.search.thorough = False
        return inquiry

    def failure(self, effort: int) -> Finding | None:
        search = self.testing.search
        with giving_up_after(self.seconds / 10 * (1 + effort)):
            if search.finding is None:
                search.run(effort)
        return search.finding if search.finding and search.finding.status is Status.REFUTED else None

    def prove(self, depth: int) -> Proof | None:
        with giving_up_after(self.seconds / 20 * (1 + depth)):
            self.inquiry.prove(depth)
        return self._proof(depth)

    def look_up(self, rest: int) -> Proof | None:
        """With the catalogue's general tools, or else with its other theorems."""
        with giving_up_after(self.seconds * 0.6):
            self.inquiry.look_up(rest)
        return self._proof(-1)

    def _proof(self, depth: int) -> Proof | None:
        theorem = self.inquiry.proof()
        return None if theorem is None else resting_on(self.posed, theorem, depth)


def _is_evaluable(premise: Premise) -> bool:
    return all(part.op not in _NOT_EVALUATED for part in premise.term.subterms())


def resting_on(posed: Posed, theorem: Theorem, depth: int) -> Proof | None:
    """The proof, if the kernel's theorem is one of the step under the premises that it names."""
    waiting, used = theorem.hypotheses - set(Statement(posed.claim).assumptions), []
    for premise in sorted(posed.premises, key=lambda premise: not premise.is_certain):
        gives = waiting & set(Statement(TRUE, (premise.term,)).assumptions)
        used += [premise] * bool(gives)
        waiting -= gives
    least = posed.under(premise for premise in posed.premises if premise in used)
    return Proof(least, theorem, depth) if least.statement.is_proved_by(theorem) else None


def leanest(proof: Proof, offered: Posed, seconds: float) -> Proof:
    """Do without each premise that is not certain, if the certain ones make up for it."""
    certain = [premise for premise in offered.premises if premise.is_certain]
    doubtful = [premise for premise in proof.posed.premises if not premise.is_certain]
    needed = {premise.term for premise in side_conditions(offered.claim)}
    for premise in [p for p in doubtful if p.term not in needed][:MAX_DROPS] if proof.depth >= 0 else ():
        if premise in proof.posed.premises:
            others = [other for other in proof.posed.premises if other != premise and not other.is_certain]
            attempt = Attempt(offered.under([*certain, *others]), seconds / 4)
            proof = (None if attempt.failure(0) else attempt.prove(max(proof.depth, 1))) or proof
    return proof


def is_vacuous(proof: Proof, seconds: float) -> bool:
    """Whether the premises that it used can be shown never to hold together."""
    statement = proof.posed.statement
    if not statement.given:
        return False
    attempt = Attempt(proof.posed, seconds)
    for effort in (0, 1):
        attempt.failure(effort)
        if attempt.testing.search.example is not None:
            return False
    with giving_up_after(seconds / 5):
        context = start(statement.assumptions)
        goals = [FALSE, ~statement.claim, *(~hypothesis for hypothesis in statement.given if hypothesis.op != "forall")]
        return any(context.holds(goal, 1) for goal in goals)
    return False
