"""From an instance at which an inequality holds, towards one at which it fails."""

import math
from collections.abc import Iterator
from random import Random

from flint import fmpq

from ..exact import Ruling
from ..exact.signals import Value
from ..instances.draws import Style
from ..instances.numbers import approximately, rounded
from ..instances.sketch import Cell
from .trials import Bench, Measure, Trial

_MEASURES: tuple[Measure, ...] = ("relative", "relative", "absolute")


def descend(bench: Bench, start: Trial, style: Style, work: int) -> Iterator[Trial]:
    """The faults met while moving at random. A move that leaves the inequality less to spare is kept, and repeated."""
    measure = bench.rng.choice(_MEASURES)
    best = bench.run(start.candidate, style, measure)
    limit, idle = bench.budget.work + work, 0
    move: dict[Cell, tuple[float, float]] = {}
    while best.sketch.cells and idle < 20 + 6 * len(best.sketch.cells) and bench.budget.work < limit:
        move = move or _move(bench.rng, list(best.sketch.cells))
        changes = {cell: _stepped(best, cell, *move[cell]) for cell in move if cell in best.sketch.cells}
        trial = bench.run(best.candidate.changed(changes), style, measure)
        if trial.ruling in (Ruling.FAILS, Ruling.UNDEFINED):
            yield trial
        if trial.ruling is Ruling.HOLDS and trial.sketch.slack < best.sketch.slack:
            idle = 0 if trial.sketch.slack < 0.99 * best.sketch.slack else idle + 1
            best = trial
        else:
            move, idle = {}, idle + 1


def _move(rng: Random, cells: list[Cell]) -> dict[Cell, tuple[float, float]]:
    """For some cells, a factor and a shift."""
    reach = 10 ** rng.uniform(-1.7, 0.2)
    chosen = rng.sample(cells, min(len(cells), rng.choice((1, 1, 2, 3, len(cells)))))
    if rng.random() < 0.6:
        return {cell: (math.exp(rng.gauss(0, reach)), 0) for cell in chosen}
    return {cell: (1, rng.gauss(0, reach)) for cell in chosen}


def _stepped(trial: Trial, cell: Cell, factor: float, shift: float) -> Value:
    x = trial.sketch.cells[cell]
    target = approximately(x) * factor + shift
    if not math.isfinite(target):
        return x
    if cell in trial.sketch.integers:
        return fmpq(round(target)) if round(target) != x else x + (1 if target > approximately(x) else -1)
    return rounded(target, 4)
