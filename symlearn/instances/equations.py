"""Moving a candidate's cells until the equations among the hypotheses hold."""

from random import Random

from flint import fmpq, fmpq_mat

from ..exact import Ruling
from ..exact.machine import Outcome
from ..exact.matrices import Matrix, entries
from ..exact.reals import ONE, ZERO
from ..exact.signals import Bindings, Undecided, Value
from ..kernel.build import TRUE
from ..kernel.statement import Statement
from ..kernel.terms import Term
from .draws import Style
from .hypotheses import facts
from .sketch import Budget, Candidate, Cell, Sketch
from .survey import Survey

MAX_UNKNOWNS = 16
MAX_SYSTEM = 600  # in entries of ordinary length; the solution of a larger system is too long to be of use
Move = dict[Cell, Value]  # a direction in which to change some cells


def is_equation(formula: Term) -> bool:
    return formula.op == "eq" and (formula.args[0].sort.scalar or formula.args[0].sort.kind == "matrix")


class _Residuals(Sketch):
    """A sketch that takes every hypothesis to hold, and notes by how much each equation is out."""

    bounded = False
    gaps: list[Value]

    def holds_at(self, formula: Term, bindings: Bindings, outcome: Outcome) -> bool:
        if is_equation(formula):
            left, right = self.sides(formula, bindings, outcome)
            self.gaps += [x - y for x, y in zip(entries(left), entries(right), strict=True)]
        return True


class Equations:
    """Takes them to be linear in the cells of one variable, or of all. The next trial shows if they are."""

    def __init__(self, survey: Survey, budget: Budget, rng: Random) -> None:
        self.survey, self.budget, self.rng = survey, budget, rng
        given = [part for part in survey.statement.given if part.free.isdisjoint(survey.opaque)]
        self.equations = tuple(part for part in given if any(is_equation(fact.formula) for fact in facts(part)))

    def solved(self, candidate: Candidate, style: Style | None, failed: Term) -> Candidate | None:
        try:
            base = self._residuals(candidate, style)
            candidate, moves = candidate.changed(base.cells), self._moves(base, failed)
            columns = [self._residuals(_moved(candidate, [(move, ONE)]), style).gaps for move in moves]
        except Undecided:
            return None
        if not moves or any(len(column) != len(base.gaps) for column in columns):
            return None
        rows = [[column[i] - gap for column in columns] + [-gap] for i, gap in enumerate(base.gaps)]
        rows = [list(row) for row in dict.fromkeys(map(tuple, rows))]
        if not rows or (size := Matrix(rows).bulk) > MAX_SYSTEM:
            return None
        self.budget.work += size
        reduced, rank = fmpq_mat(rows).rref()
        pivots = [(next(j for j, x in enumerate(row) if x), row[-1]) for row in reduced.tolist()[:rank]]
        if any(j == len(moves) for j, _ in pivots):
            return None
        return _moved(candidate, [(moves[j], amount) for j, amount in pivots])

    def _residuals(self, candidate: Candidate, style: Style | None) -> _Residuals:
        sketch = _Residuals(self.survey, candidate, style, self.budget.steps)
        sketch.gaps = []
        ruling = sketch.rule_on(Statement(TRUE, self.equations)).ruling
        self.budget.charge(sketch)
        if ruling is not Ruling.HOLDS or any(type(gap) is not fmpq for gap in sketch.gaps):
            raise Undecided("the equations are not out by rational amounts")
        return sketch

    def _moves(self, base: _Residuals, failed: Term) -> list[Move]:
        """Those of a variable in the equation that failed come first. There are none if they would cost too much."""
        cells, steps = [cell for cell in base.cells if cell not in base.integers], self.budget.steps
        if not cells or (steps - base.steps) * min(len(cells), MAX_UNKNOWNS) > 2 * steps:
            return []
        names = list(dict.fromkeys(cell[0] for cell in cells))
        chosen = self.rng.choice([name for name in names if name in failed.free] or names)
        own = [cell for cell in cells if cell[0] == chosen]
        others = [cell for cell in cells if cell[0] != chosen] if len(self.equations) > 1 else []
        self.rng.shuffle(own)
        moves: list[Move] = [{cell: ONE} for cell in own + others][: 2 if len(base.gaps) == 1 else MAX_UNKNOWNS]
        if len(base.gaps) <= len(self.equations) and self.rng.random() < 0.6:
            # Scaling all of a variable's cells keeps their signs and zeros, as when weights are normalised.
            scaled = [chosen, *(name for name in names if name != chosen and others)]
            moves = [{cell: base.cells[cell] for cell in cells if cell[0] == name} for name in scaled] + moves
        return moves


def _moved(candidate: Candidate, moves: list[tuple[Move, Value]]) -> Candidate:
    cells = dict(candidate.cells)
    for move, amount in moves:
        for cell, step in move.items():
            cells[cell] = cells.get(cell, ZERO) + step * amount
    return Candidate(candidate.definitions, cells)
