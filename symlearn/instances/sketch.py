"""A candidate instance as a flat table of rational cells, each chosen when the evaluator first reads it.

Drawing, repairing, optimising and shrinking all work on cells, whatever the sorts of the variables.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from flint import fmpq

from ..exact import Instance
from ..exact.asymptotics import Expansion, compare
from ..exact.judgement import Judge
from ..exact.machine import Die, Outcome
from ..exact.matrices import Matrix, entries
from ..exact.reals import ONE, ZERO
from ..exact.signals import Undecided, Undefined, Value
from ..kernel.terms import INT, Sort, Term
from .draws import Range, Style
from .limits import Limit
from .numbers import approximately, rounded
from .survey import Survey

# A variable, then the atom (0 if it is not random), then arguments and the place in a matrix.
# A die's cells are (variable, "atoms") and (variable, "weight", atom).
Cell: TypeAlias = tuple[Any, ...]
ELSEWHERE = "elsewhere"  # stands for every argument that a table does not list
MAX_ATOMS = 16
_REDRAWS = 6
CELL_COST, TRIAL_COST = 8, 25  # in steps of the evaluator
_OF_A_NUMBER = ("low", "high", "among", "edge", "faces")
_EMPTY = Instance()


@dataclass(frozen=True)
class Candidate:
    definitions: Mapping[Term, Term]  # variables that are terms in the others
    cells: Mapping[Cell, Value] = field(default_factory=dict)

    def changed(self, cells: Mapping[Cell, Value]) -> Candidate:
        return Candidate(self.definitions, {**self.cells, **cells})


@dataclass
class Budget:
    """In steps of the evaluator, which are the same on every machine."""

    work: int = 0  # done so far
    steps: int = 0  # the most that one evaluation may take

    def charge(self, sketch: Sketch, overhead: int = TRIAL_COST) -> int:
        """Count what a sketch has spent of its steps, and say how much that was."""
        cost = overhead + self.steps - max(sketch.steps, 0)
        self.work += cost
        return cost


class _Circular(Undecided):
    """A bound on a cell depends on that cell."""


class Table:
    """A function that is constant but for the arguments at which it is read."""

    def __init__(self, sketch: Sketch, name: Term, sort: Sort, cell: Cell, *, constant: bool = False) -> None:
        self.sketch, self.name, self.sort, self.cell, self.constant = sketch, name, sort, cell, constant
        self.rows: dict[object, tuple[Value, Value]] = {}

    def __call__(self, argument: Value) -> Value:
        if type(argument) is Expansion and not self.constant:  # so that a sweep learns where the table is not constant
            for listed, _ in list(self.rows.values()):
                if type(listed) is fmpq and not compare(argument, listed):
                    return self(listed)
        key = ELSEWHERE if self.constant else _key(argument)
        if type(key) is int and self.sort.parts[0] == INT and (style := self.sketch.style) and style.period:
            key = (key - 1) % style.period + 1
        if key not in self.rows:
            cell = self.cell if self.constant else (*self.cell, key)
            for value in self.sketch.attempts(self.name, self.sort.parts[1], cell, argument):
                self.rows[key] = argument, value
        return self.rows[key][1]


def _key(argument: Value) -> object:
    if type(argument) is fmpq:
        return int(argument.p) if argument.q == 1 else str(argument)
    if type(argument) in (Matrix, tuple):
        keys = tuple(map(_key, argument.entries if type(argument) is Matrix else argument))
        return ELSEWHERE if ELSEWHERE in keys else keys
    if type(argument) is Table:
        return argument.cell
    return argument if type(argument) is bool else ELSEWHERE


class Sketch(Judge):
    """The kernel's evaluator, reading cells. One that the candidate lacks is drawn, or without a style is simplest."""

    bounded = True  # whether a proposed value is moved inside the bounds that the hypotheses set

    def __init__(self, survey: Survey, candidate: Candidate, style: Style | None, steps: int) -> None:
        super().__init__(_EMPTY, steps)
        self.survey, self.values, self.proposed, self.style = survey, candidate.definitions, candidate.cells, style
        self.cells: dict[Cell, Value] = {}
        self.integers: set[Cell] = set()
        self._built: dict[tuple[Term, int], Value] = {}
        self._open: set[Cell] = set()

    @property
    def candidate(self) -> Candidate:
        return Candidate(self.values, self.cells)

    def die(self, name: Term) -> Die:
        first = self.survey.blocks[name]
        if first not in self.dice:
            owner, style = self.survey.weight_owner(name), self.style
            count = self._count((owner, "atoms"), fmpq(style.atoms if style else 1), MAX_ATOMS)
            shares = [self._count((owner, "weight", k), style.weight() if style else ONE) for k in range(int(count))]
            self.dice[first] = Die([share / sum(shares) for share in shares], name in self.survey.repeated)
        return self.dice[first]

    def _count(self, cell: Cell, drawn: Value, most: int = 10**9) -> Value:
        self.integers.add(cell)
        return self.cells.setdefault(cell, min(max(self.proposed.get(cell, drawn), ONE), fmpq(most)))

    def variable(self, name: Term, outcome: Outcome) -> Value:
        if name in self.survey.opaque:
            raise Undecided("a value is chosen elsewhere")
        return self.survey.fixed[name] if name in self.survey.fixed else super().variable(name, outcome)

    def atom(self, name: Term, face: int) -> Value:
        if name.sort.kind == "function" and name not in self.survey.identical:
            name = self.survey.original(name)  # a copy of a whole sequence has the very same tables
        if (name, face) not in self._built:
            cell = (self.survey.original(name), face)
            if name in self.survey.identical and name.sort.kind == "function":
                self._built[name, face] = Table(self, name, name.sort, cell, constant=True)
            else:
                for value in self.attempts(name, name.sort, cell, None):
                    self._built[name, face] = value
        return self._built[name, face]

    def tells_apart(self, f: Value, g: Value) -> bool:
        return type(f) is type(g) is Table  # if they turn out alike, the kernel will say so

    def attempts(self, name: Term, sort: Sort, cell: Cell, index: Value) -> Iterator[Value]:
        """Values, until one meets its conditions. The caller puts each in place, where the conditions can read it."""
        known = len(self.cells)
        yield self.build(name, sort, cell, index)
        for _ in range(_REDRAWS if self.style and not sort.parts else 0):
            if all(met for _, (met,) in self._limits(name, cell, index, ("condition",))):
                return
            drawn = [own for own in list(self.cells)[known:] if own[: len(cell)] == cell and own not in self.proposed]
            for own in drawn:
                del self.cells[own]
            if not drawn:
                return
            if name.random:  # the conditions may have taken means over the value that is now drawn again
                self._shared.clear()
                self.nowhere.known.clear()
            yield self.build(name, sort, cell, index)

    def build(self, name: Term, sort: Sort, cell: Cell, index: Value) -> Value:
        for _, (stated,) in [] if sort.parts else self._limits(name, cell, index, ("equal",)):
            if all(type(x) is fmpq and (x.q == 1 or sort.kind != "int") for x in entries(stated)):
                return stated
        if sort.scalar:
            return self._read(name, cell, index, sort.kind == "int")
        if sort.kind == "bool":
            return bool(self._read(name, cell, index, False) > 0)
        if sort.kind == "function":
            return Table(self, name, sort, cell)
        if sort.kind == "tuple":
            return tuple(self.build(name, part, (*cell, k), index) for k, part in enumerate(sort.parts))
        place = sorted if name in self.survey.symmetric else list
        rows, columns = self.shape(sort)
        self.spend(rows * columns)
        matrix = Matrix.of(rows, columns, lambda *at: self._read(name, (*cell, *place(at)), index, False))
        for limit, (radius,) in self._limits(name, cell, index, ("ball", "sphere")):
            matrix = _at_radius(matrix, radius, limit.kind == "ball") if type(radius) is fmpq else matrix
        return matrix

    def _read(self, name: Term, cell: Cell, index: Value, whole: bool) -> Value:
        if cell in self.cells:
            return self.cells[cell]
        self.spend(CELL_COST)
        value = self.proposed.get(cell)
        if value is None and name.random and len(cell) == 3:  # a proposal with no index is for every term
            value = self.proposed.get(cell[:2])
        if value is None or self.bounded:
            room = self.room(name, cell, index)
            room = room.whole() if whole else room
            if value is None and self.style:
                value = self.style.integer(room) if whole else self.style.entry(room, name, cell[1])
            else:
                value = room.nearest(value or ZERO)
        if whole:
            self.integers.add(cell)
        return self.cells.setdefault(cell, value)

    def room(self, name: Term, cell: Cell, index: Value) -> Range:
        """Where the limits allow a number to lie."""
        room = Range()
        for limit, values in self._limits(name, cell, index, _OF_A_NUMBER):
            if limit.kind != "faces":
                _narrow(room, limit, values)
            elif len(set(weights := self.die(name).weights)) == 1 and len(weights) % 2 == 0:
                row = cell[2] if name.sort.shape else 0  # the rows of a vector are independent signs
                _narrow(room, limit._replace(kind="among"), [values[cell[1] >> row & 1]])
        return room

    def _limits(self, name: Term, cell: Cell, index: Value, kinds: Collection[str]) -> list[tuple[Limit, list[Value]]]:
        """Those of these kinds that apply to a cell, each with the values of its terms."""
        limits = [limit for x in dict.fromkeys((name, cell[0])) for limit in self.survey.limits.get(x, ())]
        limits = [limit for limit in limits if limit.kind in kinds]
        if not limits:
            return []
        if cell in self._open:
            raise _Circular
        self._open.add(cell)
        try:
            return [(limit, values) for limit in limits if (values := self.limiting(limit, name, cell[1], index))]
        finally:
            self._open.remove(cell)

    def limiting(self, limit: Limit, name: Term, face: int, index: Value) -> list[Value]:
        """The values of a limit's terms; none if it does not apply or cannot be worked out yet."""
        if limit.shift is not None and type(index) is not fmpq:
            if limit.at_one_index or any(term.loose for term in limit.terms):
                return []
            limit, index = limit._replace(guards=()), ZERO
        bindings = () if limit.shift is None else (index - limit.shift,)
        outcome = self.nowhere
        if name.random:
            outcome = Outcome({(self.die(name), _key(index) if name in self.survey.repeated else 1): face})
        try:
            applies = name in self.survey.identical or all(self.value(g, bindings, outcome) for g in limit.guards)
            return [self.value(term, bindings, outcome) for term in limit.terms] if applies else []
        except (Undefined, Undecided):
            return []


def _narrow(room: Range, limit: Limit, values: list[Value]) -> None:
    end = values[0]
    if limit.kind == "among":
        room.among = [value for value in values if type(value) is fmpq] or room.among
        return
    if type(end) is not fmpq:
        if not math.isfinite(near := approximately(end)):
            return
        end = rounded(near + abs(near) * (1e-3 if limit.kind == "low" else -1e-3), 4)
    if limit.kind == "edge":
        room.edge = end
    if limit.kind == "low" and (room.low is None or (end, limit.strict) > (room.low, room.open_low)):
        room.low, room.open_low = end, limit.strict
    if limit.kind == "high" and (room.high is None or (-end, limit.strict) > (-room.high, room.open_high)):
        room.high, room.open_high = end, limit.strict


def _at_radius(matrix: Matrix, radius: Value, or_less: bool) -> Matrix:
    """The matrix if its norm is right, or else a rational one that has it: the first axis, reflected in the matrix."""
    square = sum(x * x for x in matrix.entries)
    if square == radius**2 or (or_less and square < radius**2):
        return matrix
    axis = Matrix.of(*matrix.shape, lambda i, j: ZERO if i or j else -radius)
    return matrix * (2 * radius * matrix.rows[0][0] / square) + axis if square else axis
