"""Deciding the steps of a submission, with as little of what the student assumes as will do."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..checking.allowance import giving_up_within
from ..kernel.binding import substitute
from ..kernel.build import eq, flattened
from ..kernel.terms import BOOL, INT, REAL, Term
from ..parsing.meaning.facts import variable_name
from ..provers.algebra import sizes_of
from ..reader.context.steps import Question, Step
from ..reader.deciding.instances import small_instance
from ..reader.deciding.posing import Posed, Premise, fitting, is_checked, posed_from
from ..reader.deciding.proving import Attempt
from ..reader.deciding.verdicts import decide
from ..render.text import text
from .answers import Answer
from .faults import excuse
from .results import Result, Results

STEP_WORK = 180_000
_PROOF_WORK = 150_000  # so that some is left for a counterexample


class Stated(NamedTuple):
    """A step that states a goal."""

    step: Step
    claim: Term
    case: tuple[Term, ...]  # what is supposed there
    concludes: bool  # whether it comes after a result, and so is no mere heading


class Steps:
    def __init__(self, results: Results, goals: Sequence[Term], is_a_goal: Callable[[Term], bool]) -> None:
        self.results, self.goals, self.is_a_goal = results, goals, is_a_goal
        self.answer: Answer = results.answer
        self.stating: list[Stated] = []
        self.wanted: list[tuple[Step, Term]] = []  # what it says is still to be shown
        self.open: list[tuple[Step, list[Posed]]] = []  # those that are neither proved nor false
        self.unshown: list[Step] = []  # those proved, which write a mean that may not be finite
        self.excused: list[Step] = []  # those that fail, and may be meant otherwise
        self._assumed: list[Premise] = []  # those of them that the words seem to assume

    def decide(self, step: Step, *, after_a_fault: bool) -> None:
        assert step.question
        question = self.answer.asked(step.question)
        known, read, guesses, conflict = fitting(question)
        posed = posed_from(question, known, read, guesses) if is_checked(question.relation) else None
        if conflict or posed is None or any(caveat.grave for caveat in posed.trace.caveats):
            self._unposed(step, question)
        elif question.role == "claim" and self._is_a_choice(posed.claim):
            step.status, step.message = "definition", "it gives a letter a value"
        elif question.role == "claim" and self.answer.wording.only_wants(step):
            step.status, step.message = "definition", "it says what is still to be shown"
            self.wanted.append((step, posed.claim))
        elif question.role == "claim":
            step.status, step.message = "unknown", "no verdict was reached within the limit on work"
            with giving_up_within(STEP_WORK):
                self._claim(step, question, self._stages(posed, question), after_a_fault)

    def _unposed(self, step: Step, question: Question) -> None:
        """Only a clash of shapes is taken from the reader."""
        outcome = decide(replace(question, hedge=question.hedge or self.answer.wording.supposition(step)), None)
        if outcome.status in ("ill-typed", "unread"):
            step.status, step.message = outcome.status, outcome.message
        elif question.role == "claim":
            step.status = "unknown"
            step.message = outcome.message * (outcome.status == "unknown") or "its shapes may not fit the problem's"

    def _is_a_choice(self, claim: Term) -> bool:
        return claim.op == "eq" and claim.args in self.answer.choices

    def _stages(self, posed: Posed, question: Question) -> list[Posed]:
        """With the bounds on the student's own letters; those positive; what is supposed too; at each choice."""
        results = self.results
        said = [premise for premise in posed.premises if any(fact.origin != "comment" for fact in premise.facts)]
        results.grant(premise for premise in posed.premises if premise.facts and premise not in said)
        supposed = [premise for premise in said if not any(map(self.answer.is_own, premise.term.free))]
        reach = posed.claim.free.union(*(premise.term.free for premise in posed.premises))
        fair = [premise for premise in posed.premises if premise not in supposed]
        fair += [premise for term, premise in results.hypotheses.items() if term.free <= reach]
        own = results.own_letters(posed.claim)
        bounded = frozenset[Term]().union(*(premise.term.free for premise in fair))
        every = {variable_name(name) for name in question.general if posed.known.about(name, "type")}
        unbounded = (name for name in own if name.sort == REAL and name not in bounded and name.data[0] not in every)
        usual = [*fair, *(Premise(name > 0) for name in unbounded)]
        # Anything else that is merely mentioned is a reason or an event, and excuses nothing.
        meant = [p for p in supposed if all(fact.certain for fact in p.facts) or p.term.depth < 3 and not p.term.random]
        whole = [*usual, *meant, *self._assumed, *map(Premise, self._induction_hypotheses(posed, own))]
        chosen = ([*whole, Premise(eq(name, value))] for name, value in self.answer.choices if name in own)
        stages = [posed.under({p.term: p for p in premises}.values()) for premises in (fair, usual, whole, *chosen)]
        return list({stage.statement: stage for stage in stages}.values())

    def _induction_hypotheses(self, posed: Posed, own: list[Term]) -> Iterator[Term]:
        """Words alone may state one."""
        for goal in self.goals if self.answer.wording.is_by_induction and not self.is_a_goal(posed.claim) else ():
            sizes = sizes_of(goal.free)
            counts = [name for name in goal.free - sizes if name.sort == INT]
            for n in counts if len(counts) == 1 else ():
                others = [k for k in own if k.sort == INT][:1]
                yield from (substitute(goal, {n: k}) for k in others or [n] * (n in posed.claim.free))

    def _claim(self, step: Step, question: Question, stages: list[Posed], after_a_fault: bool) -> None:
        claim = stages[0].claim
        ends = _ends(claim)
        if any(map(self.is_a_goal, ends)):
            supposed = [p.term for p in stages[-1].premises if p.facts and p.term not in self.results.hypotheses]
            self._start_from(step, stages[0])
            concludes = bool(self.results.found) or len(ends) > 1
            self.stating.append(Stated(step, next(filter(self.is_a_goal, ends)), tuple(supposed), concludes))
            step.message = "it states the goal, which the other steps were not seen to give"
            return
        if self._is_circular(stages[-1]) and not Attempt(stages[-1]).failure(1):
            step.message = "it is written under the assumption of the goal itself"
            return
        with giving_up_within(_PROOF_WORK):
            if self.prove(step, stages, thorough=not after_a_fault):
                self._start_from(step, stages[0])
        if step.status != "unknown":
            return
        finding = Attempt(stages[-1]).failure(1 if after_a_fault else 2)
        if finding is None or not all(Attempt(stage).failure(2) for stage in stages[:-1] if _is_apart(stage, stages)):
            self.open.append((step, stages))
            step.message = "neither a proof nor a counterexample was found"
            return
        step.instance = small_instance(finding)
        if self.answer.wording.may_assume(step):
            self._assumed.append(Premise(claim))
            step.message = "the problem does not give it, so it is taken for an assumption"
        elif reason := excuse(self.results, step, question, stages[-1], finding):
            self.excused.append(step)
            step.message = f"as read it fails, but {reason}"
        else:
            step.status, step.message = "refuted", ""

    def _supposed(self, posed: Posed) -> list[Term]:
        """What the student plainly assumes of the problem's letters."""
        said = (p.term for p in posed.premises if p.facts and all(fact.certain for fact in p.facts))
        return [term for term in said if term not in self.results.hypotheses and not self.results.own_letters(term)]

    def _is_circular(self, posed: Posed) -> bool:
        return not self.answer.wording.is_by_induction and any(map(self.is_a_goal, self._supposed(posed)))

    def prove(self, step: Step, stages: list[Posed], *, thorough: bool) -> bool:
        """A long search is made once, with the least that leaves the step true, unless an assumption spares it."""
        if thorough and self._supposed(stages[-1]) and self.prove(step, stages, thorough=False):
            return True
        for stage in (stage for stage in stages if not Attempt(stage).failure(0)):
            if result := self.results.prove(stage, step, thorough=thorough):
                self._credit(self.results.add(result), stage)
                return True
            thorough = thorough and bool(Attempt(stage).failure(1))
        return False

    def _credit(self, result: Result, posed: Posed) -> None:
        step, own = result.step, self.results.own_letters
        step.rests_on = tuple(text(term) for term in result.conditions if not own(term))
        step.status, step.message = "follows" if step.rests_on else "proved", ""
        means = flattened(posed.under(()).statement.finite_means, "and")
        asked = [term for term in means if term.op != "true" and not any(map(self.answer.is_own, term.free))]
        if not step.rests_on and (unshown := [term for term in asked if not self.results.holds(term)]):
            step.status, step.rests_on = "follows", tuple(map(text, unshown))
            self.unshown.append(step)

    def _start_from(self, step: Step, posed: Posed) -> None:
        """A chain of implications may start from a plain truth that it does not assert."""
        claim = posed.claim
        for side in claim.args[: 1 + (claim.op == "eq")] if _ends(claim) != (claim,) else ():
            trial = Attempt(replace(posed, claim=side))
            if not self.is_a_goal(side) and (proof := trial.prove(0)):
                self.results.add(Result(side, tuple(premise.term for premise in proof.posed.premises), step))


def _ends(claim: Term) -> tuple[Term, ...]:
    """What it concludes."""
    if claim.op == "implies":
        return claim.args[1:]
    return claim.args if claim.op == "eq" and claim.args[0].sort == BOOL else (claim,)


def _is_apart(stage: Posed, stages: list[Posed]) -> bool:
    """Whether it assumes something that the last stage does not: another choice."""
    return not set(stage.statement.given) <= set(stages[-1].statement.given)
