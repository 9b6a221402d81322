"""Make a counterexample small enough to check by hand.

Smaller sizes come first, then fewer formulas, then shorter numbers.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from flint import fmpq

from ..exact.matrices import Matrix, entries
from ..exact.reals import HALF, ONE, ZERO
from ..exact.signals import Undecided, Value
from ..instances.draws import Style
from ..instances.hypotheses import is_helper
from ..instances.numbers import MAX_BITS, simplified
from ..instances.sketch import ELSEWHERE, Candidate, Cell
from ..kernel.terms import BOOL, Term
from .trials import Bench, Trial

WORK, MANY_CELLS = 12_000, 30
_PALETTES = ("small", "binary", "generic", "signs", "positive")
_PLAIN = (ZERO, ONE, -ONE, fmpq(2), HALF, fmpq(-2), fmpq(3))


def _length(x: Value) -> int:
    """Roughly, the effort of calculating with a number."""
    digits = str(abs(x.p)).rstrip("0") + str(x.q).rstrip("0") if x.height_bits() < MAX_BITS else "9" * 9999
    return int(4 * len(digits) + 2 * x.height_bits() + abs(x.p).bit_length() + 2 * (x.q > 1) + (x < 0))


def _complexity(trial: Trial) -> tuple[int, ...]:
    cells, counts = trial.sketch.cells, trial.sketch.integers
    sizes = sum(int(abs(cells[cell])) for cell in counts if cell in cells and cell[1] != "weight")
    defined = sum(term.depth for term in trial.candidate.definitions.values())
    shown = sum(_length(x) for side in trial.judgement.sides for x in entries(side) if type(x) is fmpq)
    return sizes, defined, sum(map(_length, cells.values())) + shown // 4


def _simpler(x: Value, whole: bool) -> Iterator[Value]:
    yield from (plain for plain in _PLAIN if plain.q == 1 or not whole)
    if x.height_bits() > 8:
        magnitude = (abs(x.p).bit_length() - x.q.bit_length()) * 30103 // 100000
        for exponent in (magnitude // 2, magnitude * 9 // 10, magnitude - 1, magnitude, magnitude + 1):
            if exponent >= 0 or not whole:
                yield fmpq(10) ** exponent * (1 if x > 0 else -1)
    if whole:
        yield from (fmpq((x * HALF).floor()), fmpq((x * fmpq(3, 4)).floor()), x - 1)
    else:
        for q in (1, 2, 4, 3, 5, 10, 100, 1000):
            yield from sorted((fmpq((x * q).floor(), q), fmpq((x * q).ceil(), q)), key=lambda y: abs(y - x))
        yield from (-x, x * HALF)


def _with_cells(bench: Bench, trial: Trial, required: Mapping[Term, Term]) -> Candidate:
    """With cells in place of each optional definition whose value is rational."""
    definitions, cells = dict(trial.candidate.definitions), dict(trial.candidate.cells)
    sketch = bench.reopened(trial)
    for name, term in trial.candidate.definitions.items():
        if name.random or name.sort.kind == "function" or (required.get(name) == term and name.sort.scalar):
            continue
        value = simplified(sketch.variable(name, sketch.nowhere))
        replaceable = name not in required or any(map(is_helper, term.free))
        if replaceable and all(type(x) is fmpq for x in entries(value)):
            del definitions[name]
            if type(value) is Matrix:
                cells |= {(name, 0, i, j): x for i, row in enumerate(value.rows) for j, x in enumerate(row)}
            else:
                cells[name, 0] = value
    return Candidate(definitions, cells)


def _tabulated(bench: Bench, trial: Trial, name: Term) -> Candidate:
    """With a table of the values that are read in place of a function's formula."""
    function = bench.reopened(trial).variable(name, trial.sketch.nowhere)
    candidate = Candidate({other: term for other, term in trial.candidate.definitions.items() if other != name})
    candidate = candidate.changed(trial.candidate.cells)
    for _ in range(2):  # one value may be the argument of the next
        read = [cell for cell in bench.evaluate(candidate, None).sketch.cells if cell[0] == name]
        values = {cell: function(fmpq(cell[2])) for cell in read if cell[2] != ELSEWHERE}
        candidate = candidate.changed({cell: x for cell, x in values.items() if type(x) is fmpq})
    return candidate


def _without_atom(cells: Mapping[Cell, Value], count: Cell, face: int) -> dict[Cell, Value]:
    """The changes that put a die's last atom in the place of another."""
    last = int(cells[count]) - 1
    moved = {(cell[0], face, *cell[2:]): x for cell, x in cells.items() if cell[0].random and cell[1] == last}
    return moved | {count: cells[count] - 1, (count[0], "weight", face): cells[count[0], "weight", last]}


def _changes(trial: Trial, cell: Cell) -> Iterator[dict[Cell, Value]]:
    cells = trial.sketch.cells
    x = cells[cell]
    if cell[1] == "atoms":
        yield from (_without_atom(cells, cell, face) for face in range(int(x)) if x > 1)
        return
    whole = cell in trial.sketch.integers
    for y in dict.fromkeys(_simpler(x, whole)):
        if abs(y) < abs(x) if whole else _length(y) < _length(x):
            yield {cell: y}
            if len(tied := [other for other in cells if cells[other] == x and other not in trial.sketch.integers]) > 1:
                yield dict.fromkeys(tied, y)


def _halves(cells: list[Cell]) -> list[list[Cell]]:
    middle = len(cells) // 2
    return [cells[:middle], cells[middle:]] if middle else []


def shrink(bench: Bench, found: Trial, required: Mapping[Term, Term], attempts: int) -> list[Trial]:
    """Simpler trials with the same ruling, the simplest first."""
    work = WORK + (20 + attempts) * found.cost
    trail, limit = [found], bench.budget.work + work

    def improves(candidate: Candidate, style: Style | None = None) -> bool:
        trial = bench.run(candidate, style)
        if better := trial.ruling is found.ruling and _complexity(trial) < _complexity(trail[-1]):
            trail.append(trial)
        return better

    def flatten() -> None:
        with suppress(Undecided):
            improves(_with_cells(bench, trail[-1], required))
        for name in trail[-1].candidate.definitions:
            if name not in required and not name.random and all(part.scalar for part in name.sort.parts or [BOOL]):
                with suppress(Undecided):
                    improves(_tabulated(bench, trail[-1], name))

    flatten()
    # A smaller size seldom works with the same entries, so small instances are also drawn afresh.
    for attempt in range(attempts):
        if bench.budget.work < limit - work // 2:
            palette, sizes = _PALETTES[attempt % len(_PALETTES)], bench.rng.choice(((1,), (1, 2), (1, 2, 3)))
            improves(Candidate(required), Style(bench.rng, bench.survey, palette, sizes, bench.rng.choice((2, 3))))
    # Many cells are too many to try one by one, so runs of them are first made 0.
    many = [cell for cell in trail[-1].sketch.cells if cell not in trail[-1].sketch.integers]
    runs = _halves(many) if len(many) > MANY_CELLS else []
    while runs and bench.budget.work < limit:
        run = runs.pop(0)
        if any(trail[-1].sketch.cells.get(cell) for cell in run):
            runs += [] if improves(trail[-1].candidate.changed(dict.fromkeys(run, ZERO))) else _halves(run)
    settled = 0
    while settled < len(trail):
        settled = len(trail)
        for cell in sorted(trail[-1].sketch.cells, key=lambda cell: cell not in trail[-1].sketch.integers):
            best = trail[-1]
            for change in _changes(best, cell) if cell in best.sketch.cells and bench.budget.work < limit else ():
                if improves(best.candidate.changed(change)):
                    break
        flatten()
    return trail[:0:-1]
