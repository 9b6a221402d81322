"""Values for variables that are functions, sequences or classes. Each is called with a scope and an argument."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from ...kernel.terms import Sort, Term
from ..errors import NotComputable
from .arithmetic import Value, only_where
from .scalars import equal, select
from .scope import Scope, along, tail, widened


def _scrambled(x: Value) -> Value:
    """A number in [0, 1) that looks unrelated to its neighbours'."""
    return np.modf(np.square(np.rint(x * 1e6) * 1.29898e-5 + 0.78) * 43.7585)[0]


SCRAMBLES = {0: "a 0-1 scramble of {}", -1: "a ±1 scramble of {}"}  # by their lower value
MISMATCH = "1[{} ≠ 0]"
SHAPES: dict[str, Callable[[Value], Value]] = {
    "{}": lambda x: x,
    "|{}|": abs,
    "({})²": np.square,
    MISMATCH: lambda x: (abs(x) > 1e-9) * 1.0,
    "1[{} > 0]": lambda x: (x > 1e-9) * 1.0,
    "±1 as {} > 0 or not": lambda x: (x > 1e-9) * 2.0 - 1,
    "min(|{}|, 1)": lambda x: np.minimum(abs(x), 1),
    "max({}, 0)": lambda x: np.maximum(x, 0),
    "1/(1 + exp({}))": lambda x: 1 / (1 + np.exp(x)),
    "exp({})": np.exp,
    "sin({})": np.sin,
    SCRAMBLES[0]: lambda x: (_scrambled(x) < 0.5) * 1.0,
    SCRAMBLES[-1]: lambda x: (_scrambled(x) < 0.5) * 2.0 - 1,
}


@dataclass(frozen=True, eq=False)
class Formula:
    """A shape applied to a linear form in the arguments, which may come one after another."""

    sort: Sort
    shape: str
    slopes: tuple[float, ...]  # one for each scalar or matrix among the arguments
    offset: Value
    direction: Value = 1.0  # what the number multiplies, if the result is a matrix

    def __call__(self, scope: Scope, argument: Value) -> Value:
        domain, result = self.sort.parts
        keys = _keys(argument, domain, scope)
        x = self.offset
        for slope, key in zip(self.slopes, keys, strict=False):
            x = x + slope * key
        if result.kind == "function":
            return Formula(result, self.shape, self.slopes[len(keys) :], x, self.direction)
        x = np.asarray(x, float)
        y = only_where(x == x, SHAPES[self.shape](x))
        if result.kind in ("int", "bool"):
            return np.rint(y) if result.kind == "int" else np.sign(abs(np.rint(y)))
        return widened(y, result) * self.direction if result.shape else y

    def __str__(self) -> str:
        letters = "uvwxyz"[: len(self.slopes)]
        parts = [f"{slope:+g}{letter}" for slope, letter in zip(self.slopes, letters, strict=False) if slope]
        form = "".join([*parts, f"{self.offset:+g}" if self.offset or not parts else ""])
        form = re.sub(r"(?<![\d.])1(?=[a-z])", "", form).removeprefix("+")
        return f"{', '.join(letters)} ↦ {self.shape.format(form)}"


def arity(sort: Sort) -> int:
    """How many scalars, matrices or functions a function of this sort takes in all."""
    return _width(sort.parts[0]) + arity(sort.parts[1]) if sort.kind == "function" else 0


def _width(sort: Sort) -> int:
    return sum(map(_width, sort.parts)) if sort.kind == "tuple" else 1


def _keys(argument: Value, sort: Sort, scope: Scope) -> list[Value]:
    """A number for each part of an argument."""
    if sort.kind == "tuple":
        return [key for part, kind in zip(argument, sort.parts, strict=True) for key in _keys(part, kind, scope)]
    if sort.kind == "list":
        return [sum(sum(_keys(x, sort.parts[0], scope)) * (1 + k % 2) / 2 for k, x in enumerate(argument))]
    if sort.kind == "function":
        domain, result = sort.parts
        if not (domain.scalar or domain.shape):
            raise NotComputable(f"no function of a {sort} can be drawn")
        results = (argument(scope, np.full(scope.shape(domain), x)) for x in (1.0, 2.0, -1.0))
        return [sum(sum(_keys(y, result, scope)) / k for k, y in enumerate(results, 1))]
    if sort.shape:
        rows, columns = argument.shape[-2:]
        return [(argument * (-0.5) ** np.arange(rows * columns).reshape(rows, columns)).sum(axis=(-2, -1))]
    return [argument]


@dataclass(frozen=True, eq=False)
class Cycle:
    """A sequence that repeats its terms, the first of which has index 1."""

    terms: Value  # an array, or a list of functions
    sort: Sort

    def __call__(self, scope: Scope, index: Value) -> Value:
        index = np.asarray(index, float)
        at = (index.astype(int) - 1) % len(self.terms)
        if isinstance(self.terms, list):
            return select(at, self.terms, self.sort)
        return only_where(widened(index == index, self.sort), self.terms[at])


@dataclass(frozen=True, eq=False)
class Constant:
    """A sequence whose terms are all the same."""

    term: Value
    sort: Sort

    def __call__(self, scope: Scope, index: Value) -> Value:
        return self.term + widened(0 * index, self.sort)


@dataclass(frozen=True, eq=False)
class Written:
    """A function that the statement spells out."""

    function: Term
    spelled_out = True

    def __call__(self, scope: Scope, argument: Value) -> Value:
        return scope(self.function)(scope, argument)


@dataclass(frozen=True, eq=False)
class Members:
    """A finite class, as the test of membership."""

    members: Sequence[Value]
    sort: Sort

    def __call__(self, scope: Scope, argument: Value) -> Value:
        return reduce(np.maximum, (equal(argument, member, self.sort, scope) for member in self.members))


@dataclass(frozen=True, eq=False)
class Lookup:
    """A function, changed at a few points."""

    points: Value  # in increasing order
    values: Value  # one for each point
    elsewhere: Value
    sort: Sort

    def __call__(self, scope: Scope, argument: Value) -> Value:
        (domain, sort), result = self.sort.parts, self.elsewhere(scope, argument)
        if isinstance(self.values, np.ndarray) and self.values.ndim == self.points.ndim == 1:
            upper = np.searchsorted((self.points[1:] + self.points[:-1]) / 2, argument)
            return np.where(equal(argument, self.points[upper], domain, scope) == 1, self.values[upper], result)
        points = along(self.points, max(np.ndim(argument) - tail(domain), 0), tail(domain))
        for here, value in zip(equal(argument, points, domain, scope) == 1, self.values, strict=True):
            result = np.where(widened(here, sort), value, result)
        return result


@dataclass(frozen=True, eq=False)
class Spy:
    """A function that notes where it is read."""

    function: Value
    domain: Sort
    seen: list[Value] = field(default_factory=list)

    def __call__(self, scope: Scope, argument: Value) -> Value:
        argument = np.asarray(argument)
        self.seen.append(argument.reshape(-1, *argument.shape[argument.ndim - tail(self.domain) :]))
        return self.function(scope, argument)

    def points(self) -> Value:
        return np.unique(np.concatenate(self.seen), axis=0) if self.seen else []
