"""One trial: evaluate a candidate, and count the work."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Literal

from flint import fmpq

from ..exact import Judgement, Prover, Ruling
from ..exact.machine import Outcome
from ..exact.probability import joint
from ..exact.reals import ZERO
from ..exact.sets import is_of_sequences_and_sets
from ..exact.signals import Bindings, Undecided, Undefined, Value
from ..instances.draws import Style
from ..instances.equations import is_equation
from ..instances.generator import Generator
from ..instances.hypotheses import ORDERS, ascending, facts, head
from ..instances.numbers import approximately
from ..instances.sketch import Candidate, Cell, Sketch
from ..kernel.build import TRUE, flattened
from ..kernel.definitions import bare
from ..kernel.errors import spend
from ..kernel.statement import Statement
from ..kernel.terms import BOOL, INT, REAL, Sort, Term, function_sort
from ..language.roles import STANDARD, role_of

Measure = Literal["absolute", "relative"]  # of what an inequality has to spare
Spots = tuple[tuple[int, ...], tuple[int, ...]]  # the numerators and denominators of the points for a spot check
_SPOTS: Spots = (-5, -2, -1, 0, 1, 1, 2, 3, 7), (1, 2, 4)
# Weights lie between 0 and 1, and a function may be steep only far out.
_NESTED_SPOTS: tuple[Spots, ...] = (((1, 2, 3, 4), (5, 7)), ((-900, 300, 7000), (1,)), *[_SPOTS] * 3)
_SEQUENCES = (lambda i: i * 0, lambda i: i * 2 - 3)
_REPEATS = 8
EXAMPLE_COST = 100  # in steps of the evaluator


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

    measure: Measure | None = None
    slack = math.inf
    needs_proof = False  # whether a hypothesis was only spot-checked
    repeats = 1  # of the spot checks of a nested hypothesis

    def build(self, name: Term, sort: Sort, cell: Cell, index: Value) -> Value:
        value = super().build(name, sort, cell, index)
        if name in self.survey.training_samples:
            self._require_affordable(self.survey.training_samples[name], int(value))
        return value

    def _require_affordable(self, column: Term, size: int) -> None:
        """Each outcome of a training sample is read in full. Saying so now saves all the steps of a trial."""
        die = self.die(column) if column in self.survey.blocks else None
        outcomes = len(die.weights) ** min(size, 64) if die and die.repeated and size > 0 else 1
        if outcomes * size * EXAMPLE_COST > self.steps:
            raise Undecided("the sample is too large to evaluate")

    def admits(self, hypothesis: Term) -> bool:
        measure, self.measure = self.measure, None
        try:
            if self.prove and _is_nested(hypothesis) and not hypothesis.free.isdisjoint(self.survey.shaped):
                return self.vouches_for(hypothesis)
            return super().admits(hypothesis)
        finally:
            self.measure = measure

    def vouches_for(self, hypothesis: Term) -> bool:
        """Proofs are sought only when the kernel confirms."""
        if hypothesis.op != "forall":
            raise Undecided("a hypothesis cannot be spot-checked")
        self.needs_proof = True
        if is_of_sequences_and_sets(hypothesis):
            return self.holds(hypothesis, ())
        rounds = _NESTED_SPOTS * self.repeats if _is_nested(hypothesis) else (_SPOTS,) * 12
        return all(self._spot_check(hypothesis, (), Random(seed), spots) for seed, spots in enumerate(rounds))

    def _spot_check(self, formula: Term, bindings: Bindings, rng: Random, spots: Spots) -> bool:
        def number(*_: Value) -> Value:
            return fmpq(*map(rng.choice, spots))

        if formula.op == "implies" and formula.args[1].op == "forall" and not formula.args[0].random:
            return not self.holds(formula.args[0], bindings) or self._spot_check(formula.args[1], bindings, rng, spots)
        sort = formula.args[0].data if formula.op == "forall" else BOOL
        if sort != REAL and not (sort.shape and all(f in self.values for f in formula.free if f.sort.parts)):
            return self.holds(formula, bindings)  # of a table of vectors, no proof would be found in time
        point = self.filled(sort, ZERO).map(number) if sort.shape else number()
        return self._spot_check(formula.args[0].args[0], (point, *bindings), rng, spots)

    def holds(self, formula: Term, bindings: Bindings) -> bool:
        """A few sequences stand for all, until the kernel confirms."""
        if (
            formula.op != "forall"
            or formula.args[0].data != function_sort(INT, REAL)
            or not ("stretch" in {p.op for p in formula.subterms()} or is_of_sequences_and_sets(formula))
        ):
            return super().holds(formula, bindings)
        return all(self.holds(formula.args[0].args[0], (sequence, *bindings)) for sequence in _SEQUENCES)

    def holds_at(self, formula: Term, bindings: Bindings, outcome: Outcome) -> bool:
        held = super().holds_at(formula, bindings, outcome)
        if held and self.measure and formula.op in ORDERS:
            small, large = (self.value(side, bindings, outcome) for side in ascending(formula))
            parts = [part for side in formula.args for part in (side.args if side.op == "add" else (side,))]
            scale = sum(abs(approximately(self.value(part, bindings, outcome))) for part in parts)
            gap = approximately(large - small)
            if gap > 0 and scale > 0:  # a tie is mostly a degenerate case, from which nothing leads on
                self.slack = min(self.slack, gap / scale if self.measure == "relative" else gap)
        return held


def _is_nested(hypothesis: Term) -> bool:
    """Whether it has several quantifiers over numbers or vectors, which take too long to sweep."""
    binders = [part for part in hypothesis.subterms() if part.op == "forall" and part.args[0].data != INT]
    return hypothesis.op == "forall" and hypothesis.args[0].data != INT and len(binders) > 1


def _parts(hypothesis: Term) -> list[Term]:
    """Of a notion such as smoothness, which are spot-checked one by one."""
    if role_of(hypothesis) != STANDARD:
        return [hypothesis]
    return [part for conjunct in flattened(hypothesis.args[0], "and") for part in _parts(conjunct)]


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
    """Runs trials on one statement."""

    def __init__(self, generator: Generator, prove: Prover | None) -> None:
        survey = self.survey = generator.survey
        self.rng, self.budget, self.equations, self.prove = generator.rng, generator.budget, generator.equations, prove
        given = tuple(part for whole in survey.statement.given for part in _parts(whole) if not _by_construction(part))
        self.statement = Statement(survey.statement.claim, given)
        self.tails = list(_tails(self.statement.claim))

    def evaluate(self, candidate: Candidate, style: Style | None, measure: Measure | None = None) -> Trial:
        spend()
        sketch = Gauge(self.survey, candidate, style, self.budget.steps)
        sketch.measure, sketch.prove = measure, self.prove
        judgement = sketch.rule_on(self.statement)
        return Trial(sketch, judgement, self.budget.charge(sketch))

    def run(self, candidate: Candidate, style: Style | None, measure: Measure | None = None) -> Trial:
        """Evaluate; and if an equation among the hypotheses fails, solve it and evaluate again."""
        trial = self.evaluate(candidate, style, measure)
        failed = trial.judgement.term
        if trial.ruling is Ruling.INADMISSIBLE and failed is not None and is_equation(failed):
            mended = self.equations.solved(candidate.changed(trial.sketch.cells), style, failed)
            return self.evaluate(mended, style, measure) if mended else trial
        return trial

    def reopened(self, trial: Trial) -> Sketch:
        """Its sketch, with steps for another evaluation."""
        trial.sketch.steps = self.budget.steps
        return trial.sketch

    def withstands(self, trial: Trial) -> bool:
        """Whether its hypotheses pass many more spot checks, which cost far less than a proof that fails."""
        nested = [hypothesis for hypothesis in self.statement.given if _is_nested(hypothesis)]
        if not trial.sketch.needs_proof or not nested:
            return True
        sketch = Gauge(self.survey, trial.candidate, None, _REPEATS * self.budget.steps)
        sketch.repeats, sketch.prove = _REPEATS, self.prove
        return sketch.rule_on(Statement(TRUE, tuple(nested))).ruling is not Ruling.INADMISSIBLE

    def at_the_jumps(self, trial: Trial) -> Iterator[Candidate]:
        """With the t of a P(Z ≥ t) in the claim moved to one of the largest values of Z, where a bound is tightest."""
        for level, other, strict in self.tails:
            if (level, 0) in trial.sketch.cells:
                sketch = self.reopened(trial)
                try:
                    values = {x for _, x in joint(sketch, [other], ()) if type(x) is fmpq and x > 0}
                except (Undecided, Undefined):
                    values = set()
                self.budget.charge(sketch, overhead=0)
                if values:
                    jump = self.rng.choice(sorted(values)[-1:] + sorted(values)[-3:])
                    yield trial.candidate.changed({(level, 0): jump * fmpq(99, 100) if strict else jump})
