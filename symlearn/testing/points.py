"""Inputs for an expression that meet its hypotheses: varied ones to try, and simpler ones to report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from ..checking.evaluator import Evaluator
from ..kernel.binding import substitute, unnamed
from ..kernel.build import all_of, eq
from ..kernel.terms import Term, variable
from ..language.translator import Translator
from ..render.text import text
from ..sampling.arrays.arithmetic import Floats, Value
from ..sampling.arrays.functions import Constant, Cycle, Spy
from ..sampling.arrays.scope import Scope, World
from ..sampling.errors import BadValue, NotComputable, NoValue
from ..sampling.formulas import conjuncts, is_sequence, means_in, value_sort
from ..sampling.inputs.values import by_name, read_values
from ..sampling.settings import draws
from ..sampling.settings.builder import Builder
from ..sampling.settings.cases import Case
from ..sampling.settings.setting import Setting

Point: TypeAlias = dict[str, Value]  # for each variable that is not fixed, an array
_PALETTES = ("eighths", "small", "signs", "normal", "normal", "normal", "steep", "steep")
_CONDITION = 1e3  # of a regular matrix; beyond it, sound methods differ in the digits that are compared


class Domain:
    """Where an expression is to be compared. A random variable is an input like any other."""

    def __init__(self, expr: object, given: Sequence[object], values: Any) -> None:
        translator = Translator([expr, *given], numerical=True)
        written = translator.term(expr)
        if written.sort.parts:
            raise BadValue(f"{text(written)} is a {written.sort.kind}: apply it to symbols, as in loss(yhat, y)")
        stated = translator.statement(eq(written, written), given).given
        facts = [part for fact in stated for part in conjuncts(unnamed(fact))]
        if lawful := means_in(unnamed(written)):
            raise BadValue(f"{text(lawful[0])} needs a law, and has no value at one input: use assert_consistent")
        self.written, self._term = written, _realised(unnamed(written))
        facts = [_realised(fact) for fact in facts if not means_in(fact)]
        self._case = Case(eq(self._term, self._term), _bearing_on(self._term, facts))
        self.variables = {str(name): name for name in self._case.variables}
        self.fixed = by_name(values, "values")
        self._require_variables()
        self._read = read_values(self._case.variables, self.fixed, Floats())
        sizes = {str(name): int(value) for name, value in self._read.items() if name.sort.kind == "int"}
        self.given = self.fixed | sizes  # with the sizes that their shapes tell
        self._value, self._hypotheses = Evaluator(self._term), all_of(self._case.given)
        self._first: dict[Term, int] = {}  # the index of each sequence's first term

    def _require_variables(self) -> None:
        if foreign := sorted(self.fixed.keys() - self.variables.keys()):
            raise BadValue(f"{foreign[0]} is not in the expression, whose variables are {', '.join(self.variables)}")
        for name, term in self.variables.items():
            if term.sort.parts and not is_sequence(term) and name not in self.fixed:
                raise BadValue(f"{name} is a function, and cannot be drawn: pass a Python function for it in values=")

    def value(self, point: Point, digits: int | None = None) -> Value | None:
        """None if the point breaks a hypothesis, or the expression has no value there."""
        with suppress(NoValue):
            if self._allows(point):
                found = self._value.rounded(self.fixed | point, digits)
                return np.asarray(found, float) if np.all(np.isfinite(found)) else None
        return None

    def _allows(self, point: Point) -> bool:
        """Sequences repeat here, as a hypothesis may speak of terms that the expression does not read."""
        values = self._read | {self.variables[name]: value for name, value in point.items()}
        for name, first in self._first.items():
            values[name] = Cycle(np.roll(values[name], first - 1, axis=0), value_sort(name))
        return bool(Setting(values).scope()(self._hypotheses) == 1)

    def points(self, rng: draws.Random, count: int) -> Iterator[Point]:
        """Short binary fractions, with ties and singular matrices; generic numbers; and extreme ones."""
        builder, found = Builder(self._case, self._read, {}, rng), False
        builder.palettes, builder.periods = _PALETTES, (0,)
        for attempt in range(count):
            setting = builder.build()
            if setting is not None:
                found, values = True, {name: setting.values[name] for name in builder.free}
                point = self._listed(values, setting.scope())
                yield from [point] if all(map(_well_conditioned, point.values())) else []
            elif attempt >= 20 and builder.obstacle is not None and not found:
                raise BadValue(f"no input was found that meets {text(builder.obstacle)}")

    def _listed(self, values: dict[Term, Value], scope: Scope) -> Point:
        shapes = self._shapes({name: value for name, value in values.items() if not is_sequence(name)})
        for name in filter(is_sequence, values):
            terms = values[name](scope, np.arange(shapes[name][0]) + self._first[name])
            values[name] = np.broadcast_to(terms, shapes[name])
        return {str(name): np.array(value) for name, value in values.items()}

    def _shapes(self, values: dict[Term, Value]) -> dict[Term, tuple[int, ...]]:
        """The shapes that the integers among these values give. A sequence has the terms that are read."""
        values = self._read | {name: value for name, value in values.items() if name.sort.kind == "int"}
        scope, free = Scope(World(values, Floats())), [name for name in self._case.variables if name not in values]
        shapes = {name: scope.shape(value_sort(name)) for name in free}
        spies = {
            name: Spy(Constant(np.ones(shapes[name]), value_sort(name)), name.sort.parts[0])
            for name in filter(is_sequence, free)
        }
        if spies:
            Scope(World(values | {name: np.ones(shapes[name]) for name in free} | spies, Floats()))(self._term)
        for name, spy in spies.items():
            first = self._first[name] = min(self._first.get(name, 1), int(0 not in spy.points()))
            shapes[name] = (int(max([first, *spy.points()])) + 1 - first, *shapes[name])
        return shapes

    def simpler(self, point: Point) -> Iterator[Point]:
        """Points that are a step simpler: fewer rows and terms first, then plainer numbers."""
        integers = [name for name in point if self.variables[name].sort.kind == "int"]
        for name in integers:
            for size in filter(float.is_integer, _plainer(float(point[name]))):
                yield from self._resized(point | {name: np.array(size)})
        for name, value in ((name, value) for name, value in point.items() if name not in integers):
            whole = [np.zeros(value.shape), np.sign(value), np.rint(value)] if value.size > 1 else []
            yield from (point | {name: other} for other in whole if _complexity(other) < _complexity(value))
            for at in np.ndindex(value.shape):
                for number in _plainer(float(value[at])):
                    if value_sort(self.variables[name]).kind in ("int", "bool") and not number.is_integer():
                        continue
                    other = value.copy()
                    other[at] = number
                    if _well_conditioned(other):
                        yield point | {name: other}

    def _resized(self, point: Point) -> Iterator[Point]:
        """The arrays cut to the sizes that the point now has, from each place at which they can be."""
        try:
            shapes = self._shapes({self.variables[name]: value for name, value in point.items()})
        except NotComputable:
            return
        spare = {str(name): np.subtract(point[str(name)].shape, shape) for name, shape in shapes.items()}
        gaps = [int(gap) for gaps in spare.values() for gap in gaps]
        if min(gaps, default=0) < 0:
            return
        for start in range(max(gaps, default=0) + 1):
            cuts = {
                name: tuple(
                    slice(min(start, gap), min(start, gap) + n - gap)
                    for n, gap in zip(point[name].shape, gaps, strict=True)
                )
                for name, gaps in spare.items()
            }
            yield point | {name: np.array(point[name][cut]) for name, cut in cuts.items()}


def _realised(term: Term) -> Term:
    return substitute(term, {name: variable(str(name), name.sort) for name in term.free if name.random})


def _bearing_on(term: Term, facts: list[Term]) -> tuple[Term, ...]:
    """Without the facts about other variables, such as the labels of the distribution that a sample is from."""
    names = term.free
    while (more := names.union(*(fact.free for fact in facts if fact.free & names))) != names:
        names = more
    return tuple(fact for fact in facts if fact.free <= names)


def _well_conditioned(value: Value) -> bool:
    """Whether a matrix is clearly singular or clearly not."""
    if value.ndim < 2 or not value.any():
        return True
    sizes = np.linalg.svd(value.reshape(-1, value.shape[-1] if value.ndim == 2 else value[0].size), compute_uv=False)
    return bool(np.all((sizes * _CONDITION > sizes[0]) | (sizes < 1e-16 * sizes[0])))


def _complexity(value: Value) -> list[tuple[int, float, bool]]:
    """Smaller is plainer: few decimals, then small, then positive."""
    decimals = (next((k for k in range(18) if round(x, k) == x), 18) for x in map(float, np.ravel(value)))
    return sorted(((k, abs(x), x < 0) for k, x in zip(decimals, np.ravel(value), strict=True)), reverse=True)


def _plainer(x: float) -> list[float]:
    nearer = [float(np.trunc(x * (1 - 0.5**k))) for k in range(1, 22)]
    tried = {0.0, 1.0, -1.0, 2.0, 0.5, 0.1, -x, float(np.floor(x)), float(np.ceil(x)), *nearer}
    tried |= {round(x, k) for k in range(1, 12)}
    return sorted((y + 0.0 for y in tried if _complexity(y) < _complexity(x)), key=_complexity)
