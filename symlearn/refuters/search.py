"""The search as a whole: which trials to run, in what order, and what the kernel made of them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache, cached_property
from random import Random

from flint import fmpq

from ..kernel.errors import RuleError
from ..kernel.evaluation import Instance, Judgement, Prover, Ruling, exposed, judge
from ..kernel.evaluation.signals import Undecided, Value
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..status import Status
from . import constructions
from .draws import PALETTES, Style, rounded
from .finding import Finding
from .models import model, questions
from .problems import Problems, stated_law
from .shrinking import shrink
from .sketch import Candidate, Cell, approximately
from .survey import ORDERS, Survey, facts
from .trials import Bench, Trial

# For each effort: the work done by its end, the most for one evaluation, and how many passing instances to confirm.
EFFORTS = ((900, 1_500, 1), (16_000, 4_000, 8), (400_000, 25_000, 50), (2_200_000, 150_000, 100))
MAX_CONFIRMATION_FAILURES = 40

_OPENING = (("generic", (2,)), ("small", (1, 2)), ("generic", (2, 3)), ("zero", (1,)), ("fine", (1, 2)), ("one", (2,)))
_SIZES = ((1,), (1, 2), (2,), (1, 2, 3), (2, 3), (3,), (1, 2, 3, 4), (1, 2, 4, 5, 6), (1, 3, 8, 12), (2, 20, 50, 120))
_PALETTES = (*(name for name in PALETTES if name not in ("zero", "one")), "generic", "small", "small", "fine", "wide")


class Search:
    """Looks for an instance at which the hypotheses hold and the claim fails or has no value.

    Work is counted in steps of the evaluator, never by the clock, so a seed always gives the same answer.
    `prove` is asked about hypotheses that cannot be evaluated, such as that a function is convex.
    """

    thorough = True  # whether to shrink a fault, and to look past an undefined point for a false one

    def __init__(self, statement: Statement, seed: int = 0, *, prove: Prover | None = None) -> None:
        self.statement = exposed(statement)
        self.finding: Finding | None = None
        self.example: Instance | None = None
        self._prove = prove and cache(prove)
        self._rng = Random(seed)
        self._survey = Survey(self.statement)
        self._bench = Bench(self._survey, self._rng, can_prove=prove is not None)
        self._required = constructions.required(self._survey)
        self._problems = Problems.of(self._survey, self._required)
        self._law = stated_law(self._survey)
        self._passed: dict[object, Instance] = {}
        self._effort = self._trials = self._opened = self._rejected = 0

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
            budget, self._bench.steps, _ = EFFORTS[self._effort]
            classics_left = self._effort == 1 and self._problems is not None and self._problems.opening
            if (self._bench.work < budget or classics_left) and (
                self.statement.variables or self._trials <= self._effort
            ):
                self._explore()
            else:
                self._effort += 1
                self._opened *= self.example is not None  # perhaps those trials were too large for the last effort
        return self.finding

    @property
    def _finished(self) -> bool:
        return self.finding is not None and (self.finding.status is Status.REFUTED or not self.thorough)

    def _explore(self) -> None:
        self._trials += 1
        style = self._style()
        if self._effort >= 2 and self._questions:
            if (candidate := model(self._survey, self._questions.pop())) is not None:
                self._consider(self._bench.run(candidate, None))
            return
        enough = self._bench.work + self._bench.steps // 2
        start = Candidate(self._definitions())
        if self._effort and self._problems and (self._problems.opening or self._trials % 3):
            start, style = self._problems.draw(start.definitions, style)
        trial = self._bench.run(start.changed(self._law), style)
        for _ in range(3 * self._effort):
            if trial.ruling is not Ruling.INADMISSIBLE or self._bench.work > enough:
                break
            trial = self._bench.run(self._redrawn(trial), style)
        if trial.ruling is Ruling.HOLDS and self._effort:
            moved = (self._bench.run(candidate, style) for candidate in self._bench.at_the_jumps(trial))
            trial = next((other for other in moved if other.ruling is Ruling.FAILS), trial)
        self._consider(trial)
        if trial.ruling is Ruling.HOLDS and self._effort >= 2 and self._is_inequality and self._rng.random() < 0.02:
            self._descend(trial, style)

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
    def _optional(self) -> list[constructions.Definition]:
        return constructions.optional(self._survey)

    @cached_property
    def _questions(self) -> list[Term]:
        return questions(self._survey)

    @cached_property
    def _is_inequality(self) -> bool:
        return any(fact.formula.op in ORDERS for fact in facts(self.statement.claim))

    def _definitions(self) -> Mapping[Term, Term]:
        definitions, rng = self._required, self._rng
        if self._effort and definitions and rng.random() < 0.1:
            dropped = rng.choice(list(definitions))
            definitions = {name: term for name, term in definitions.items() if name != dropped}
        while self._effort and self._optional and rng.random() < 0.4:
            definitions = constructions.extended(definitions, *rng.choice(self._optional))
        return definitions

    def _redrawn(self, trial: Trial) -> Candidate:
        """Without some cells of the hypothesis that failed."""
        failed, cells = trial.judgement.term, trial.sketch.cells
        names = list(dict.fromkeys(cell[0] for cell in cells))
        involved = [name for name in names if failed is not None and name in failed.free] or names
        chosen = self._rng.choice(involved) if involved else None
        return Candidate(trial.candidate.definitions, {cell: x for cell, x in cells.items() if cell[0] != chosen})

    def _descend(self, start: Trial, style: Style) -> None:
        """Move at random, keeping each move that leaves the inequality less to spare, and then repeating it."""
        rng, bench = self._rng, self._bench
        measure = rng.choice(("relative", "relative", "absolute"))
        best = bench.run(start.candidate, style, measure)
        limit, idle = bench.work + EFFORTS[self._effort][0] // 12, 0
        move: dict[Cell, tuple[float, float]] = {}
        while best.sketch.cells and idle < 20 + 6 * len(best.sketch.cells) and bench.work < limit:
            move = move or self._move(best)
            changes = {cell: _stepped(best, cell, *move[cell]) for cell in move if cell in best.sketch.cells}
            trial = bench.run(best.candidate.changed(changes), style, measure)
            if trial.ruling in (Ruling.FAILS, Ruling.UNDEFINED):
                self._consider(trial)
                if self._finished:
                    return
            if trial.ruling is Ruling.HOLDS and trial.sketch.slack < best.sketch.slack:
                idle = 0 if trial.sketch.slack < 0.99 * best.sketch.slack else idle + 1
                best = trial
            else:
                move, idle = {}, idle + 1

    def _move(self, trial: Trial) -> dict[Cell, tuple[float, float]]:
        """For some cells, a factor and a shift."""
        rng, cells = self._rng, list(trial.sketch.cells)
        reach = 10 ** rng.uniform(-1.7, 0.2)
        chosen = rng.sample(cells, min(len(cells), rng.choice((1, 1, 2, 3, len(cells)))))
        if rng.random() < 0.6:
            return {cell: (math.exp(rng.gauss(0, reach)), 0) for cell in chosen}
        return {cell: (1, rng.gauss(0, reach)) for cell in chosen}

    def _consider(self, trial: Trial) -> None:
        """Have the kernel confirm what a trial seems to show."""
        ruling = trial.ruling
        if ruling is Ruling.FAILS or (ruling is Ruling.UNDEFINED and self.finding is None):
            if self._rejected < MAX_CONFIRMATION_FAILURES and self._report(trial) and self.thorough:
                smaller = shrink(self._bench, trial, self._required, min(10 + 2 * self._trials, 200))
                any(map(self._report, smaller[:0:-1]))
        elif trial.judgement.admissible and self._rejected < MAX_CONFIRMATION_FAILURES:
            wanted = ruling is Ruling.HOLDS and self.passed < EFFORTS[self._effort][2] and self.finding is None
            if (wanted or self.example is None) and (confirmed := self._confirm(trial)):
                instance, judgement = confirmed
                if judgement.ruling is Ruling.HOLDS:
                    self._passed[frozenset(instance.values.items()), instance.laws] = instance

    def _confirm(self, trial: Trial) -> tuple[Instance, Judgement] | None:
        self._bench.work += 3 * trial.cost
        trial.sketch.style, trial.sketch.steps = None, self._bench.steps
        try:
            instance = trial.sketch.instance()
        except (Undecided, RuleError):  # a definition has no value, or a table is too long to write
            return None
        judgement = judge(self.statement, instance, prove=self._prove, steps=20 * self._bench.steps)
        if judgement.admissible and self.example is None:
            self.example = instance
        self._rejected += judgement.ruling is not trial.ruling
        return instance, judgement

    def _report(self, trial: Trial) -> bool:
        confirmed = self._confirm(trial)
        if confirmed is None or confirmed[1].ruling is not trial.ruling:
            return False
        self.finding = Finding(self.statement, *confirmed)
        return True


def _stepped(trial: Trial, cell: Cell, factor: float, shift: float) -> Value:
    x = trial.sketch.cells[cell]
    target = approximately(x) * factor + shift
    if not math.isfinite(target):
        return x
    if cell in trial.sketch.integers:
        return fmpq(round(target)) if round(target) != x else x + (1 if target > approximately(x) else -1)
    return rounded(target, 4)
