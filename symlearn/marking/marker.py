"""The outcome of one submission."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ..checking.allowance import Allowance, giving_up_within
from ..kernel.binding import open_with
from ..kernel.build import flattened
from ..kernel.errors import RuleError, SymlearnError
from ..kernel.terms import Term, variable
from ..reader.context.steps import Step
from ..reader.deciding.proving import Attempt
from ..reader.findings.checking import Report
from ..render.text import text
from .answers import Answer
from .induction import induction_steps
from .marks import Mark, Outcome
from .problem import Problem, posed_goal
from .reaching import Approach
from .results import Result, Results
from .steps import STEP_WORK, Stated, Steps
from .unwritten import add_unwritten_steps

MAX_STEPS, MAX_CASES = 200, 6
_WORK = 4 * STEP_WORK  # for all the steps of a submission
_WRONG = {"refuted": "is false", "ill-typed": "has shapes or indices that do not fit"}
_OPEN = ("unknown", "unread")


def mark(problem: Problem, document: Path, root: Path | None) -> Mark:
    """Other files are read only under `root`, and none if there is none."""
    answer = Answer(problem, document, root)
    report = Report([answer.document.steps], answer.document.notices, files=answer.files)
    return _Marker(answer, report).mark()


@contextmanager
def _trying(work: int) -> Iterator[None]:
    """A formula that is too large or too odd to be rearranged reaches nothing."""
    with suppress(RuleError), giving_up_within(work):
        yield


def _parts(claim: Term, assumed: tuple[Term, ...] = ()) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """What a goal asks for, each with what may be assumed for it."""
    if claim.op == "and":
        yield from (found for part in claim.args for found in _parts(part, assumed))
    elif claim.op == "implies" and not claim.random:
        yield from _parts(claim.args[1], (*assumed, *flattened(claim.args[0], "and")))
    elif claim.op == "forall" and not claim.random and (name := _bound_letter(claim, assumed)):
        yield from _parts(open_with(claim.args[0], name[0]), assumed)
    else:
        yield claim, assumed


def _bound_letter(claim: Term, assumed: tuple[Term, ...]) -> list[Term]:
    name = variable(claim.args[0].hint or "x", claim.args[0].data)
    return [name] * all(name not in term.free for term in (claim, *assumed))


class _Marker:
    def __init__(self, answer: Answer, report: Report) -> None:
        self.answer, self.report = answer, report
        goals = [*map(posed_goal, answer.problem.questions)]
        self.results = Results(answer, goals)
        self.waiting = [Approach(self.results, goal, *part) for goal in goals for part in _parts(goal.claim)]
        self.approaches = approaches = [*self.waiting]
        self.pointed: list[Step] = []  # proved, and yet for a person to read
        self.steps = Steps(
            self.results,
            [approach.claim for approach in approaches],
            lambda claim: any(approach.is_restated_by(claim) for approach in approaches),
        )

    def mark(self) -> Mark:
        fault = self._decide_steps()
        if fault:
            return self._marked("fault", f"The step on line {fault.place.line} {_WRONG[fault.status]}.", fault)
        self._reach()
        if self.waiting and self._retry():
            self._reach()
        if not self.waiting:
            with _trying(STEP_WORK):
                for leap in filter(None, (approach.leap for approach in self.approaches)):
                    self._point_out(leap, "it is true, but it does nearly all the work at once")
            return self._marked("complete", "The steps reach the goal from the problem's hypotheses.")
        reason = "The steps were not seen to reach the goal."
        with _trying(STEP_WORK):
            reason = self._what_is_missing(self.waiting[0])
        return self._marked("incomplete", reason)

    def _point_out(self, step: Step, why: str) -> None:
        step.message = why
        self.pointed.append(step)

    def _marked(self, outcome: Outcome, reason: str, fault: Step | None = None) -> Mark:
        is_alone = not self.results.found  # then a statement of the goal leaves nothing for a person to weigh
        stating = [stated.step for stated in self.steps.stating]
        doubted = {*map(id, [*self.steps.unshown, *self.pointed, *(s for s in self.report.steps if s.status in _OPEN)])}
        doubted -= {id(step) for step in stating if fault or is_alone}
        doubts = (step for step in self.report.steps if id(step) in doubted)
        return Mark(outcome, reason, fault, tuple(doubts), self.report)

    def _decide_steps(self) -> Step | None:
        allowance, fault = Allowance(None, _WORK), None
        for number, step in enumerate(step for step in self.answer.document.steps if step.question):
            if number < MAX_STEPS and allowance.work:
                try:
                    with allowance.share():
                        self.steps.decide(step, after_a_fault=fault is not None)
                except SymlearnError as error:
                    step.status, step.message = "unknown", str(error)
            if step.question and step.question.role == "claim" and not step.status:
                step.status, step.message = "unknown", "it lies past the limit on the work for one submission"
            fault = fault or (step if step.status in _WRONG else None)
        # A reason that follows a formula is read before it.
        wrong = (s for s in self.report.steps if fault and s.status in _WRONG and s.place.file == fault.place.file)
        return min(wrong, key=lambda step: step.place, default=None)

    def _retry(self) -> bool:
        """A lemma is stated before its proof, and some steps are only named."""
        before = len(self.results.found)
        with _trying(STEP_WORK):
            for step, stages in self.steps.open[::-1]:
                self.steps.prove(step, stages, thorough=False)
        for approach in self.waiting:
            with _trying(STEP_WORK):
                add_unwritten_steps(self.results, approach)
        return len(self.results.found) > before

    def _reach(self) -> None:
        for approach in [*self.waiting]:
            with _trying(2 * STEP_WORK):
                is_by_induction = self.answer.has_base_case and self._by_induction(approach)
                if is_by_induction or self._is_reached(approach) or self._by_cases(approach):
                    self.waiting.remove(approach)
                    for step, *_ in self._stating(approach):
                        step.status, step.message = "proved", ""
                        self.results.add(Result(approach.claim, approach.assumed, step, is_reached=True))

    def _stating(self, approach: Approach) -> list[Stated]:
        return [stated for stated in self.steps.stating if approach.is_restated_by(stated.claim)]

    def _is_reached(self, approach: Approach) -> bool:
        stating = self._stating(approach)
        last = next((stated.step for stated in stating if stated.concludes), None)
        wording, wanted = self.answer.wording, self.steps.wanted
        is_wanted = any(approach.is_restated_by(claim) for _, claim in wanted)
        lesser = [(step, claim) for step, claim in wanted if not approach.is_restated_by(claim)]
        for step, claim in lesser[-1:]:
            if Approach(self.results, approach.posed, claim, approach.assumed).is_reached(None, is_announced=True):
                self.results.add(Result(claim, approach.assumed, step, is_reached=True))
                last, lesser = last or (step if wording.reduces else None), []
        if any(step.display for step in self.steps.excused):  # what may be a slip is not stepped over
            return approach.is_reached(None, is_closed=bool(last) or wording.closes)
        is_announced = bool(stating) or is_wanted and wording.reduces
        is_closed = (wording.closes or wording.says("equivalent")) and not lesser
        return approach.is_reached(last, is_announced=is_announced, is_closed=is_closed)

    def _by_cases(self, approach: Approach) -> bool:
        """Where each case ends with the goal."""
        cases = {(*approach.assumed, *s.case): s.step for s in self._stating(approach) if s.case and s.concludes}
        for case, step in list(cases.items())[:MAX_CASES]:
            if Approach(self.results, approach.posed, approach.claim, case).is_reached(step):
                result = self.results.add(Result(approach.claim, case, step, is_reached=True))
                step.status, step.message, step.rests_on = "follows", "", tuple(map(text, result.conditions))
        return bool(cases) and approach.is_reached(None)

    def _by_induction(self, approach: Approach) -> bool:
        if approach.assumed or not self.answer.wording.is_by_induction:
            return False
        last = self.results.found[-1].step if self.results.found else None
        return any(step.is_reached(last) for step in induction_steps(self.results, approach.posed))

    def _would_reach(self, approach: Approach, granted: list[Result]) -> bool:
        found = [*self.results.found]
        try:
            for result in granted:
                self.results.add(result)
            return self._is_reached(approach)
        finally:
            self.results.found = found

    def _what_is_missing(self, approach: Approach) -> str:
        goal, own = "the goal" if len(self.approaches) == 1 else text(approach.claim), self.results.own_letters
        if self._by_induction(approach):
            return "The induction has no base case."
        conditional = [r for r in approach.earned if r.conditions and not own(r.claim, *r.conditions)]
        conditions = [text(term) for result in conditional for term in result.conditions]
        if conditional and self._would_reach(approach, [replace(result, conditions=()) for result in conditional]):
            needed = " and ".join(dict.fromkeys(conditions))
            return f"The steps reach the goal only if {needed}, which is not among the problem's hypotheses."
        undecided = [Result(stages[0].claim, (), step) for step, stages in self.steps.open if step.status == "unknown"]
        if undecided and self._would_reach(approach, undecided):
            lines = ", ".join(dict.fromkeys(str(result.step.place.line) for result in undecided))
            return f"The steps reach the goal if those that were not decided are right (line {lines})."
        if any(map(self.answer.wording.supposition, self.steps.excused)):
            return "Some steps fail under the problem's hypotheses alone, and an assumption of your own earns nothing."
        if approach.is_disguised:
            self._point_out(approach.earned[0].step, "it is true, but it is the goal in another form")
        if approach.is_disguised or not approach.earned and self._stating(approach):
            return f"You state {goal}, and no step leads to it."
        link = approach.missing
        if link is not None and Attempt(replace(approach.posed, claim=link)).failure(1):
            return f"The steps give a bound that is too weak for {goal}: {text(link)} does not always hold."
        is_unclear = link is None or self.answer.wording.ending or approach.is_in_pieces
        if is_unclear and approach.earned and not self._stating(approach):
            self._point_out(approach.earned[-1].step, "it is true, but it was not seen how the goal follows")
        if link is not None:
            return f"The steps stop short of {goal}. It is left to show that {text(link)}."
        return f"No chain of proved steps leads to {goal}."
