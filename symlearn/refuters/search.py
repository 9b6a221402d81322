"""The search as a whole: which trials to run, in what order, and what the kernel made of them."""

from __future__ import annotations

from functools import cache, cached_property
from random import Random
from typing import NamedTuple

from ..exact import Instance, Judgement, Prover, Ruling, exposed, judge
from ..exact.signals import Undecided
from ..instances.draws import PALETTES, Style
from ..instances.generator import Generator
from ..instances.hypotheses import ORDERS, facts
from ..instances.sketch import CELL_COST
from ..instances.survey import Survey
from ..instances.writing import instance_of
from ..kernel.errors import RuleError
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..status import Status
from .descent import descend
from .finding import Finding
from .models import model, questions
from .shrinking import shrink
from .trials import Bench, Trial


class Effort(NamedTuple):
    work: int  # done by its end
    steps: int  # the most for one evaluation
    passes: int  # how many passing instances to confirm
    proofs: int  # how many of those may wait for a prover, which is slow


EFFORTS = (
    Effort(work=900, steps=1_500, passes=1, proofs=0),
    Effort(work=16_000, steps=4_000, passes=8, proofs=1),
    Effort(work=400_000, steps=25_000, passes=50, proofs=2),
    Effort(work=2_200_000, steps=150_000, passes=100, proofs=20),
)
MAX_CONFIRMATION_FAILURES = 40

_OPENING = (("generic", (2,)), ("small", (1, 2)), ("generic", (2, 3)), ("zero", (1,)), ("fine", (1, 2)), ("one", (2,)))
_SIZES = ((1,), (1, 2), (2,), (1, 2, 3), (2, 3), (3,), (1, 2, 3, 4), (1, 2, 4, 5, 6), (1, 3, 8, 12), (2, 20, 50, 120))
_PALETTES = (*(name for name in PALETTES if name not in ("zero", "one")), "generic", "small", "small", "fine", "wide")


class Search:
    """Looks for an instance at which the hypotheses hold and the claim fails or has no value.

    Work is counted in steps of the evaluator, never by the clock, so a seed always gives the same answer.
    `prove` is asked about hypotheses that cannot be evaluated, such as that a function is convex.
    A search that is `thorough` shrinks its fault, and looks past an undefined point for a false one.
    """

    def __init__(
        self, statement: Statement, seed: int = 0, *, prove: Prover | None = None, thorough: bool = True
    ) -> None:
        self.statement = exposed(statement)
        self.finding: Finding | None = None
        self.example: Instance | None = None
        self._prove = prove and cache(prove)
        self.thorough = thorough
        self._rng = Random(seed)
        self._passed: dict[object, Instance] = {}
        self._effort = self._trials = self._opened = self._rejected = self._proofs = 0

    # What follows is worked out on the first run, so that it counts against that run's time limit.

    @cached_property
    def _survey(self) -> Survey:
        return Survey(self.statement)

    @cached_property
    def _generator(self) -> Generator:
        return Generator(self._survey, self._rng)

    @cached_property
    def _bench(self) -> Bench:
        return Bench(self._generator, self._prove)

    @property
    def passed(self) -> int:
        """How many distinct instances the kernel confirmed to satisfy the hypotheses and the claim."""
        return len(self._passed)

    @property
    def instances(self) -> list[Instance]:
        """Those instances."""
        return list(self._passed.values())

    def run(self, effort: int) -> Finding | None:
        """Go on up to an effort from 0 (milliseconds) to 3 (seconds).

        A claim with no value somewhere may be false elsewhere, so then the search goes on to effort 2 at least.
        """
        if effort not in range(len(EFFORTS)):
            raise ValueError(f"effort must be from 0 to {len(EFFORTS) - 1}, not {effort!r}")
        while self._effort <= max(effort, 2 if self.finding else 0) and not self._finished:
            self._bench.budget.steps = max(EFFORTS[self._effort].steps, self._one_reading)
            if self._has_more_to_try:
                self._explore()
            else:
                self._effort += 1
                if self.example is None:  # perhaps the opening trials were too large for the last effort
                    self._opened = 0
        return self.finding

    @cached_property
    def _one_reading(self) -> int:
        """Ample steps to read each variable and subterm once, so that a long claim is tried from the first effort."""
        return 2 * (CELL_COST * len(self.statement.variables) + len(self._survey.subterms))

    @property
    def _has_more_to_try(self) -> bool:
        """At the present effort."""
        if not self.statement.variables and self._trials > self._effort:
            return False
        problems = self._generator.problems
        classics_left = self._effort == 1 and problems is not None and problems.opening
        return classics_left or self._bench.budget.work < EFFORTS[self._effort].work

    @property
    def _finished(self) -> bool:
        return self.finding is not None and (self.finding.status is Status.REFUTED or not self.thorough)

    def _explore(self) -> None:
        self._trials += 1
        if self._effort >= 2 and self._questions:
            if (candidate := model(self._survey, self._questions.pop())) is not None:
                self._consider(self._bench.run(candidate, None))
            return
        enough = self._bench.budget.work + self._bench.budget.steps // 2
        start, style = self._generator.propose(self._style(), plain=not self._effort)
        trial = self._bench.run(start, style)
        # Each term of a recurrence has been redrawn already, and a change to one upsets those that follow.
        for _ in range(0 if self._survey.recurrent else 3 * self._effort):
            if trial.ruling is not Ruling.INADMISSIBLE or self._bench.budget.work > enough:
                break
            again = self._generator.redrawn(trial.candidate, trial.judgement.term, trial.judgement.bindings)
            trial = self._bench.run(again, style)
        if trial.ruling is Ruling.HOLDS and self._effort:
            moved = (self._bench.run(candidate, style) for candidate in self._bench.at_the_jumps(trial))
            trial = next((other for other in moved if other.ruling is Ruling.FAILS), trial)
        self._consider(trial)
        if trial.ruling is Ruling.HOLDS and self._effort >= 2 and self._is_inequality and self._rng.random() < 0.02:
            for fault in descend(self._bench, trial, style, EFFORTS[self._effort].work // 12):
                self._consider(fault)
                if self._finished:
                    break

    def _style(self) -> Style:
        rng = self._rng
        if self._opened < len(_OPENING):
            opening, first_sizes = _OPENING[self._opened]
            self._opened += 1
            return Style(rng, self._survey, opening, first_sizes, max(2, *first_sizes))
        palette = rng.choice(_PALETTES if rng.random() < 0.95 else ("zero", "one"))
        sizes = rng.choice(_SIZES[: rng.choice((4, 6, 6 + 2 * self._effort))])
        atoms = rng.choice((1, 2, 2, 2, 2, 3, 3, 4))
        return Style(rng, self._survey, palette, sizes, atoms, rng.random() < 0.4, rng.random() < 0.2)

    @cached_property
    def _questions(self) -> list[Term]:
        return questions(self._survey)

    @cached_property
    def _is_inequality(self) -> bool:
        return any(fact.formula.op in ORDERS for fact in facts(self.statement.claim))

    def _consider(self, trial: Trial) -> None:
        """Have the kernel confirm what a trial seems to show."""
        ruling = trial.ruling
        if ruling is Ruling.FAILS or (ruling is Ruling.UNDEFINED and self.finding is None):
            if self._rejected < MAX_CONFIRMATION_FAILURES and self._report(trial) and self.thorough:
                for smaller in shrink(self._bench, trial, self._generator.required, min(10 + 2 * self._trials, 200)):
                    if self._report(smaller):
                        break
        elif trial.judgement.admissible and self._rejected < MAX_CONFIRMATION_FAILURES:
            self._count_as_passed(trial)

    def _count_as_passed(self, trial: Trial) -> None:
        """Or at least as an example of the hypotheses."""
        effort = EFFORTS[self._effort]
        # Confirming costs more than trying, and an effort has room for few trials of a learning problem.
        affordable = self._generator.problems is None or trial.cost * self.passed <= effort.work // 16
        wanted = trial.ruling is Ruling.HOLDS and self.passed < effort.passes and affordable and self.finding is None
        if not (wanted or self.example is None) or (trial.sketch.needs_proof and self._proofs >= effort.proofs):
            return
        if not self._bench.withstands(trial):
            return
        self._proofs += trial.sketch.needs_proof
        if confirmed := self._confirm(trial):
            instance, judgement = confirmed
            if judgement.ruling is Ruling.HOLDS:
                self._passed[frozenset(instance.values.items()), instance.laws] = instance

    def _confirm(self, trial: Trial) -> tuple[Instance, Judgement] | None:
        self._bench.budget.work += 3 * trial.cost
        try:
            instance = instance_of(self._bench.reopened(trial))
        except (Undecided, RuleError):  # a definition has no value, or a table is too long to write
            return None
        judgement = judge(self.statement, instance, prove=self._prove, steps=20 * self._bench.budget.steps)
        if judgement.admissible and self.example is None:
            self.example = instance
        self._rejected += judgement.ruling is not trial.ruling
        return instance, judgement

    def _report(self, trial: Trial) -> bool:
        confirmed = self._confirm(trial) if self._bench.withstands(trial) else None
        if confirmed is None or confirmed[1].ruling is not trial.ruling:
            return False
        self.finding = Finding(self.statement, *confirmed)
        return True
