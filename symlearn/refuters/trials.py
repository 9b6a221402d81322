"""One trial: evaluate a candidate, mending on the way the equations that it fails."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from flint import fmpq, fmpq_mat

from ..kernel.build import TRUE
from ..kernel.errors import check_time
from ..kernel.evaluation import Judgement, Ruling
from ..kernel.evaluation.chance import joint
from ..kernel.evaluation.machine import Outcome
from ..kernel.evaluation.matrices import Matrix, entries
from ..kernel.evaluation.reals import ONE, ZERO
from ..kernel.evaluation.signals import Bindings, Undecided, Undefined, Value
from ..kernel.statement import Statement
from ..kernel.terms import REAL, Term
from .draws import Style
from .sketch import Candidate, Cell, Sketch, approximately
from .survey import ORDERS, Survey, ascending, bare, facts, head

TRIAL_COST, MAX_UNKNOWNS = 25, 16
MAX_SYSTEM = 600  # in entries of ordinary length; the solution of a larger system is too long to be of use


@dataclass
class Trial:
    sketch: Gauge
    judgement: Judgement
    cost: int

    @property
    def ruling(self) -> Ruling:
        return self.judgement.ruling

    @property
    def candidate(self) -> Candidate:
        return self.sketch.candidate


class Gauge(Sketch):
    """A sketch that can say how nearly the claim failed, and that spot-checks a ∀ which it cannot decide."""

    measuring = False
    relative = True
    slack = math.inf

    def admits(self, hypothesis: Term) -> bool:
        measuring, self.measuring = self.measuring, False
        try:
            return super().admits(hypothesis)
        finally:
            self.measuring = measuring

    def vouches_for(self, hypothesis: Term) -> bool:
        """Proofs are sought only when the kernel confirms."""
        if hypothesis.op != "forall":
            raise Undecided("a hypothesis cannot be spot-checked")
        return all(self._spot_check(hypothesis, (), Random(seed)) for seed in range(12))

    def _spot_check(self, formula: Term, bindings: Bindings, rng: Random) -> bool:
        if formula.op != "forall" or formula.args[0].data.kind != "real":
            return self.holds(formula, bindings)
        point = fmpq(rng.choice((-5, -2, -1, 0, 1, 1, 2, 3, 7)), rng.choice((1, 2, 4)))
        return self._spot_check(formula.args[0].args[0], (point, *bindings), rng)

    def holds_at(self, formula: Term, bindings: Bindings, outcome: Outcome) -> bool:
        held = super().holds_at(formula, bindings, outcome)
        if held and self.measuring and formula.op in ORDERS:
            small, large = (self.value(side, bindings, outcome) for side in ascending(formula))
            parts = [part for side in formula.args for part in (side.args if side.op == "add" else (side,))]
            scale = sum(abs(approximately(self.value(part, bindings, outcome))) for part in parts)
            gap = approximately(large - small)
            if gap > 0 and scale > 0:  # a tie is mostly a degenerate case, from which nothing leads on
                self.slack = min(self.slack, gap / scale if self.relative else gap)
        return held


class _Residuals(Sketch):
    """A sketch that takes every hypothesis to hold, and notes by how much each equation is out."""

    gaps: list[Value]

    def holds_at(self, formula: Term, bindings: Bindings, outcome: Outcome) -> bool:
        if _is_equation(formula):
            left, right = self.sides(formula, bindings, outcome)
            self.gaps += [x - y for x, y in zip(entries(left), entries(right), strict=True)]
        return True


def _is_equation(formula: Term) -> bool:
    return formula.op == "eq" and (formula.args[0].sort.scalar or formula.args[0].sort.kind == "matrix")


def _by_construction(hypothesis: Term) -> bool:
    def plain(formula: Term) -> bool:
        sides = [part for side in formula.args for part in (side.args if side.op == "tuple" else (side,))]
        return formula.op == "mutual" or (formula.op == "same_law" and all(head(x).op == "var" for x in sides))

    return all(plain(fact.formula) for fact in facts(hypothesis))


def _tails(claim: Term) -> Iterator[tuple[Term, Term, bool]]:
    """The t and the Z of each P(Z ≥ t) or P(Z < t), and whether it is rather P(Z > t) or P(Z ≤ t)."""
    for event in (bare(part.args[0]) for part in claim.subterms() if part.op == "prob" and not part.loose):
        for place, level in enumerate(ascending(event) if event.op in ORDERS else ()):
            if level.op == "var" and level.sort == REAL and not level.random:
                yield level, ascending(event)[1 - place], (event.op in ("lt", "gt")) == (place == 0)


class Bench:
    """Runs trials on one statement, and counts the work in steps of the evaluator."""

    def __init__(self, survey: Survey, rng: Random, *, can_prove: bool) -> None:
        self.survey, self.rng, self.can_prove = survey, rng, can_prove
        given = tuple(part for part in survey.statement.given if not _by_construction(part))
        self.statement = Statement(survey.statement.claim, given)
        self.equations = tuple(part for part in given if any(_is_equation(fact.formula) for fact in facts(part)))
        self.tails = list(_tails(self.statement.claim))
        self.work = 0
        self.steps = 0  # the most that one evaluation may take

    def evaluate(self, candidate: Candidate, style: Style | None, measure: str = "") -> Trial:
        check_time()
        sketch = Gauge(self.survey, candidate, style, self.steps)
        sketch.measuring, sketch.relative = bool(measure), measure == "relative"
        sketch.prove = (lambda _: None) if self.can_prove else None
        judgement = sketch.rule_on(self.statement)
        cost = TRIAL_COST + self.steps - max(sketch.steps, 0)
        self.work += cost
        return Trial(sketch, judgement, cost)

    def run(self, candidate: Candidate, style: Style | None, measure: str = "") -> Trial:
        trial = self.evaluate(candidate, style, measure)
        failed = trial.judgement.term
        if trial.ruling is Ruling.INADMISSIBLE and failed is not None and _is_equation(failed):
            try:
                mended = self._solve(candidate.changed(trial.sketch.cells), style, failed)
            except Undecided:
                return trial
            return self.evaluate(mended, style, measure) if mended else trial
        return trial

    def at_the_jumps(self, trial: Trial) -> Iterator[Candidate]:
        """With the t of a P(Z ≥ t) in the claim moved to one of the largest values of Z, where a bound is tightest."""
        sketch = trial.sketch
        for level, other, strict in self.tails:
            if (level, 0) in sketch.cells:
                sketch.steps = self.steps
                try:
                    values = {x for _, x in joint(sketch, [other], ()) if type(x) is fmpq and x > 0}
                except (Undecided, Undefined):
                    values = set()
                self.work += self.steps - max(sketch.steps, 0)
                if values:
                    jump = self.rng.choice(sorted(values)[-1:] + sorted(values)[-3:])
                    yield trial.candidate.changed({(level, 0): jump * fmpq(99, 100) if strict else jump})

    def _residuals(self, candidate: Candidate, style: Style | None) -> _Residuals:
        sketch = _Residuals(self.survey, candidate, style, self.steps, free=True)
        sketch.gaps = []
        ruling = sketch.rule_on(Statement(TRUE, self.equations)).ruling
        self.work += TRIAL_COST + self.steps - max(sketch.steps, 0)
        if ruling is not Ruling.HOLDS or any(type(gap) is not fmpq for gap in sketch.gaps):
            raise Undecided("the equations are not out by rational amounts")
        return sketch

    def _solve(self, candidate: Candidate, style: Style | None, failed: Term) -> Candidate | None:
        """Take the equations to be linear in the cells of one variable, or of all. The next trial shows if they are."""
        base = self._residuals(candidate, style)
        candidate = candidate.changed(base.cells)
        cells = [cell for cell in base.cells if cell not in base.integers]
        names = list(dict.fromkeys(cell[0] for cell in cells))
        if not cells or (self.steps - base.steps) * min(len(cells), MAX_UNKNOWNS) > 2 * self.steps:
            return None
        chosen = self.rng.choice([name for name in names if name in failed.free] or names)
        own = [cell for cell in cells if cell[0] == chosen]
        others = [cell for cell in cells if cell[0] != chosen] if len(self.equations) > 1 else []
        self.rng.shuffle(own)
        moves: list[dict[Cell, Value]] = [{cell: ONE} for cell in own + others][:MAX_UNKNOWNS]
        moves = moves[:2] if len(base.gaps) == 1 else moves
        if len(base.gaps) <= len(self.equations) and self.rng.random() < 0.6:
            # Scaling all of a variable's cells keeps their signs and zeros, as when weights are normalised.
            scaled = [chosen, *(name for name in names if name != chosen and others)]
            moves = [{cell: base.cells[cell] for cell in cells if cell[0] == name} for name in scaled] + moves
        columns = [self._residuals(_moved(candidate, [(move, ONE)]), style).gaps for move in moves]
        if any(len(column) != len(base.gaps) for column in columns):
            return None
        rows = [[column[i] - gap for column in columns] + [-gap] for i, gap in enumerate(base.gaps)]
        if not rows or (size := Matrix(rows).bulk) > MAX_SYSTEM:
            return None
        self.work += size
        reduced, rank = fmpq_mat(rows).rref()
        pivots = [(next(j for j, x in enumerate(row) if x), row[-1]) for row in reduced.tolist()[:rank]]
        if any(j == len(moves) for j, _ in pivots):
            return None
        return _moved(candidate, [(moves[j], amount) for j, amount in pivots])


def _moved(candidate: Candidate, moves: list[tuple[dict[Cell, Value], Value]]) -> Candidate:
    cells = dict(candidate.cells)
    for move, amount in moves:
        for cell, step in move.items():
            cells[cell] = cells.get(cell, ZERO) + step * amount
    return Candidate(candidate.definitions, cells)
