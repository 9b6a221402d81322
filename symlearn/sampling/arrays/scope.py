"""The evaluation of terms on arrays.

A scalar is an array whose axes run over cases: outcomes, indices, candidates. A matrix has two more axes at the end.
Each binder puts its own axis in front of those in use, and removes it again. A condition is 1, 0, or NaN if it is
undefined or was not decided.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...kernel.definitions import remembered_definition
from ...kernel.errors import check_time
from ...kernel.terms import Sort, Term
from ...theories.functions import FUNCTIONS
from ..errors import BadValue, NotComputable
from .arithmetic import Floats, Value
from .laws import Outcomes, Space

Rule: TypeAlias = Callable[[Term, "Scope"], Value]
RULES: dict[str, Rule] = {}
MAX_SIZE = 100_000  # of a side of a matrix that is built here


@dataclass
class Meter:
    """Work done, in operations. Budgets are set in these and not in seconds, so that a seed fixes the result."""

    used: int = 0


@dataclass
class World:
    """What one evaluation shares."""

    values: Mapping[Term, Value]
    numbers: Floats
    space: Space = field(default_factory=Space)
    pools: Mapping[Sort, list[Value]] = field(default_factory=dict)  # the functions from which classes are made
    meter: Meter = field(default_factory=Meter)
    pilot: int = 0  # if not 0, this many draws stand in for outcomes that are too many to enumerate
    jitter: np.random.Generator | None = None  # exaggerates rounding, to show how much it matters
    thorough: bool = False  # whether searches try many more points
    fine: bool = False  # whether quadrature takes many more nodes
    coarseness: float = 0.0  # the relative error of the roughest numerical method used so far
    memo: dict[Hashable, Value] = field(default_factory=dict)

    def roughen(self, error: float) -> None:
        self.coarseness = max(self.coarseness, error)


class Scope(NamedTuple):
    world: World
    rank: int = 0  # how many axes are in use
    bound: Mapping[Term, Value] = {}
    outcomes: Outcomes | None = None
    cases: int = 1  # the product of the lengths of the axes that searches have added

    def __call__(self, term: Term) -> Value:
        self.world.meter.used += 1
        method = RULES.get(term.op) or (RULES["function"] if term.op in FUNCTIONS else by_definition)
        return method(term, self)

    def each(self, terms: Iterable[Term]) -> list[Value]:
        return [self(term) for term in terms]

    @property
    def numbers(self) -> Floats:
        return self.world.numbers

    def let(self, name: Term, value: Value) -> Scope:
        return Scope(self.world, self.rank, {**self.bound, name: value}, self.outcomes, self.cases)

    def deeper(self, length: int = 1) -> Scope:
        """The scope with one more axis in use. A search tells its length, so that those inside it try fewer points."""
        return self._replace(rank=self.rank + 1, cases=self.cases * length)

    def across(self, name: Term, values: Value) -> Scope:
        """The scope in which the variable runs over the values, along a new axis."""
        placed = along(values, self.rank, tail(name.sort))
        return self.let(name, placed).deeper(len(values))

    def gather(self, value: Value, length: int, sort: Sort | None = None) -> Value:
        """A value from the scope one axis deeper, with that axis first and at its full length."""
        value = padded(value, self.rank + 1 + (tail(sort) if sort else 0))
        return value if len(value) == length else np.broadcast_to(value, (length, *value.shape[1:]))

    def integer(self, term: Term) -> int:
        value = np.asarray(self(term))
        if value.size != 1 or not abs(value.item()) < np.inf:
            raise NotComputable(f"{term} must be one whole number here")
        return int(value.item())

    def shape(self, sort: Sort) -> tuple[int, ...]:
        shape = tuple(self.integer(size) for size in sort.shape)
        if not all(0 < size <= MAX_SIZE for size in shape):
            raise NotComputable(f"a {sort} would have the shape {shape}; sizes run from 1 to {MAX_SIZE:,}")
        return shape

    def rounded(self, value: Value, size: Value) -> Value:
        """The result of adding numbers of this size, with its rounding error exaggerated if that was asked for."""
        if self.world.jitter is None or self.numbers.precise:
            return value
        return value + size * 1e-14 * self.world.jitter.standard_normal(np.shape(value))


def tail(sort: Sort) -> int:
    return len(sort.shape)


def widened(x: Value, sort: Sort) -> Value:
    """A scalar, shaped to combine with values of this sort."""
    return np.asarray(x)[..., None, None] if sort.shape else x


def padded(value: Value, axes: int) -> Value:
    """The value with leading axes of length 1 added or dropped."""
    value = np.asarray(value)
    extra = value.ndim - axes
    return value.reshape(value.shape[extra:] if extra >= 0 else (1,) * -extra + value.shape)


def along(values: Value, rank: int, trailing: int = 0) -> Value:
    """The values, their first axis moved in front of `rank` others."""
    values = np.asarray(values)
    return values.reshape(values.shape[:1] + (1,) * (rank + 1 + trailing - values.ndim) + values.shape[1:])


def by_definition(term: Term, scope: Scope) -> Value:
    meaning = remembered_definition(term)
    if meaning is None:
        raise NotComputable(f"there is no numerical method for {term.op}")
    return scope(meaning)


def rule(names: str, *, remember: bool = False) -> Callable[[Rule], Rule]:
    """Register how operators are evaluated. Costly ones remember their results.

    The name `random` stands for every random variable, and `function` for every scalar function without its own rule.
    """

    def register(method: Rule) -> Rule:
        RULES.update(dict.fromkeys(names.split(), _remembering(method) if remember else method))
        return method

    return register


def _remembering(method: Rule) -> Rule:
    def remembered(term: Term, scope: Scope) -> Value:
        check_time()
        inputs: list[Any] = [(name, value) for name, value in scope.bound.items() if name in term.free]
        if any(isinstance(value, np.ndarray | tuple) for _, value in inputs):
            return method(term, scope)
        memo = scope.outcomes.memo if term.random and scope.outcomes else scope.world.memo
        key = (term, *inputs) if inputs else term
        if key not in memo:
            memo[key] = method(term, scope)
        return memo[key]

    return remembered


@rule("var")
def _variable(term: Term, scope: Scope) -> Value:
    value = scope.bound.get(term)
    if value is None:
        value = scope.world.values.get(term)
    if value is None and term.random:
        return RULES["random"](term, scope)
    if value is None:
        raise BadValue(f"{term} has no value: give it one")
    return value if term.sort.parts or term.sort.kind == "bool" else scope.numbers.convert(value)
