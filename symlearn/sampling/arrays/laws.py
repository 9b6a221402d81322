"""Laws, and the probability space that independent draws from them make."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np

from ...kernel.terms import Term
from ..errors import TooManyOutcomes
from .arithmetic import Value

MAX_OUTCOMES = 5000  # of several draws together; one draw is always enumerated
_MAX_NODES = 70_000  # the same, if a law has infinitely many values
NODES = 2048  # of the quadrature for one continuous law
_FINER = 5  # times the nodes for each of two continuous laws, to confirm an alarm
_FEW = 2000  # draws, which are cheaper to keep than to draw again
_FAR = 500  # beyond any bound that is drawn, while exp of it is still a float

Family: TypeAlias = tuple[Term, ...]  # the variables that one law is a joint law of
Block: TypeAlias = tuple[int, int | None]  # one independent draw: a group of variables, and an index if they have one


@dataclass(frozen=True, eq=False)
class Table:
    """A law with finitely many values: for each variable of its family, an array with a row for each outcome."""

    columns: tuple[Value, ...]
    weights: Value
    name: str = ""
    edges: Value = None  # if it stands for a law with more values: which outcomes lie in the farthest tails
    error: float = 0.0  # and the relative error that this may bring

    def table(self, nodes: int = NODES) -> Table:
        return self

    @cached_property
    def _cuts(self) -> Value:
        return np.cumsum(self.weights)[:-1]

    @cached_property
    def _gap(self) -> float | None:
        """For two values of one scalar: the step from the first to the second, if floats make it exactly."""
        if [column.shape for column in self.columns] != [(2,)]:
            return None
        first, second = map(float, self.columns[0])
        return second - first if first + (second - first) == second else None

    def draw(self, rng: np.random.Generator, count: int) -> tuple[Value, ...]:
        uniform = rng.random(count)
        if self._gap is not None:  # the commonest law, in place
            np.greater_equal(uniform, self._cuts[0], out=uniform, casting="unsafe")
            if self._gap != 1:
                uniform *= self._gap
            if self.columns[0][0]:
                uniform += self.columns[0][0]
            return (uniform,)
        if 0 < len(self._cuts) < 16:  # comparing beats bisecting
            rows = (uniform >= self._cuts[0]).view(np.uint8)
            for cut in self._cuts[1:]:
                rows += uniform >= cut
        else:
            rows = np.searchsorted(self._cuts, uniform, side="right")
        return tuple(column.take(rows, axis=0, mode="clip") for column in self.columns)


@dataclass(frozen=True, eq=False)
class Continuous:
    """The law of one scalar, by its quantile function."""

    quantile: Callable[[Value], Value]
    name: str
    sampler: Callable[[np.random.Generator, int], Value] | None = None
    _tables: dict[int, Table] = field(default_factory=dict)

    def table(self, nodes: int = NODES) -> Table:
        if nodes not in self._tables:
            levels, weights = quadrature(nodes)
            edges = np.minimum(levels, 1 - levels) < 1e-11
            self._tables[nodes] = Table((np.asarray(self.quantile(levels), float),), weights, self.name, edges)
        return self._tables[nodes]

    @cached_property
    def bounded(self) -> Value:
        """Whether it is so below, and whether above."""
        return np.isfinite(self.quantile(np.array([0.0, 1.0])))

    def stretched(self, nodes: int) -> Table:
        """The table with its outermost values far out where the law has no end, so that no bound is met by chance."""
        values = self.table(nodes).columns[0].copy()
        values[[0, -1]] += np.where(self.bounded, 0, [-_FAR, _FAR] * np.sign(values[-1:] - values[:1]))
        return replace(self.table(nodes), columns=(values,))

    def draw(self, rng: np.random.Generator, count: int) -> tuple[Value, ...]:
        return (self.sampler(rng, count) if self.sampler else self.quantile(rng.random(count)),)


Law: TypeAlias = Table | Continuous


def marginal(law: Law, columns: Iterable[int]) -> Law:
    """The law of some of the variables, in this order."""
    return replace(law, columns=tuple(law.columns[k] for k in columns)) if isinstance(law, Table) else law


@lru_cache
def quadrature(nodes: int) -> tuple[Value, Value]:
    """The tanh-sinh rule on (0, 1), which reaches far into both tails."""
    steps = np.linspace(-2.95, 2.95, nodes)
    levels = 1 / (1 + np.exp(-math.pi * np.sinh(steps)))
    weights = np.cosh(steps) / np.cosh(math.pi / 2 * np.sinh(steps)) ** 2
    return levels, weights / weights.sum()


@dataclass(frozen=True)
class Place:
    """Where a random variable's value is found."""

    group: int  # variables of one group are drawn together
    family: Family
    column: int


@dataclass(frozen=True)
class Space:
    """The laws of a setting. A sequence takes its family's laws in turn."""

    places: Mapping[Term, Place] = field(default_factory=dict)
    laws: Mapping[Family, Sequence[Law]] = field(default_factory=dict)
    copied: frozenset[int] = frozenset()  # the groups of sequences whose terms are all one draw
    chosen: Mapping[Term, Any] = field(default_factory=dict)  # random functions, each picked by a rule
    granted: frozenset[Term] = frozenset()  # the hypotheses that the laws and rules meet by construction
    mirrored: bool = False  # whether every second term of a copied sequence is reflected within its range

    @cached_property
    def parameters(self) -> frozenset[Term]:
        """The variables from whose values the laws and rules were worked out."""
        return frozenset(name for fact in self.granted for name in fact.free if not name.random)

    @cached_property
    def error(self) -> float:
        return max((law.error for laws in self.laws.values() for law in laws if isinstance(law, Table)), default=0.0)

    def block(self, name: Term, index: int | None = None) -> Block:
        group = self.places[name].group
        return group, None if group in self.copied else index

    @cached_property
    def _families(self) -> dict[int, Family]:
        return {place.group: place.family for place in self.places.values()}

    def law(self, block: Block) -> Law:
        laws = self.laws[self._families[block[0]]]
        return laws[((block[1] or 0) - 1) % len(laws)]


class Outcomes:
    """Weighted outcomes, laid along one axis."""

    def __init__(self, source: Callable[[Block], tuple[Value, ...]], axis: int, weights: Value) -> None:
        self.of, self.axis, self.weights = source, axis, weights
        self.edges: Value = None
        self.memo: dict[Hashable, Value] = {}


def probe(space: Space, axis: int, read: dict[Block, None]) -> Outcomes:
    """One outcome, which notes the draws that an evaluation reads."""

    def source(block: Block) -> tuple[Value, ...]:
        read[block] = None
        return tuple(column[:1] for column in space.law(block).table().columns)

    return Outcomes(source, axis, np.ones(1))


def sampled(space: Space, axis: int, rng: np.random.Generator, count: int) -> Outcomes:
    states: dict[Block, Any] = {}
    kept: dict[Block, tuple[Value, ...]] = {}

    def source(block: Block) -> tuple[Value, ...]:
        # Most draws are read once, and keeping them would push the work out of the processor's cache.
        if block in states and block not in kept:
            replay = np.random.default_rng(0)
            replay.bit_generator.state = states[block]
            kept[block] = space.law(block).draw(replay, count)
        if block in kept:
            return kept[block]
        states[block], drawn = rng.bit_generator.state, space.law(block).draw(rng, count)
        if kept or len(drawn) > 1 or count < _FEW:
            kept[block] = drawn
        return drawn

    return Outcomes(source, axis, np.broadcast_to(1 / count, count))


def enumerated(
    space: Space, axis: int, blocks: Sequence[Block], *, stretch: bool, fine: bool, most: int
) -> tuple[Outcomes, float]:
    """Every outcome of these draws, and the relative error that quadrature brings. `most` may lower the limit."""
    laws = [space.law(block) for block in blocks]
    smooth = sum(isinstance(law, Continuous) for law in laws)
    nodes = NODES if smooth < 2 else 256
    count = math.prod(len(law.weights) if isinstance(law, Table) else nodes for law in laws)
    endless = any(isinstance(law, Continuous) or law.edges is not None for law in laws)
    if len(laws) > 1 and count > (most or (_MAX_NODES if endless else MAX_OUTCOMES)):
        raise TooManyOutcomes(f"an expectation over {len(laws)} draws has too many outcomes to enumerate")
    if fine and smooth:
        nodes, count = nodes * (_FINER**2 if smooth == 1 else _FINER), count * _FINER**2
    tables = [law.stretched(nodes) if stretch and isinstance(law, Continuous) else law.table(nodes) for law in laws]
    if len(tables) == 1:
        outcomes = Outcomes(lambda _: tables[0].columns, axis, tables[0].weights)
        outcomes.edges = tables[0].edges
        return outcomes, 6 / nodes * smooth
    lengths = [len(table.weights) for table in tables]
    rows = [np.arange(count) // math.prod(lengths[:k]) % length for k, length in enumerate(lengths)]
    picks = dict(zip(blocks, zip(tables, rows, strict=True), strict=True))

    @cache
    def source(block: Block) -> tuple[Value, ...]:
        table, at = picks[block]
        return tuple(column[at] for column in table.columns)

    outcomes = Outcomes(source, axis, math.prod((table.weights[at] for table, at in picks.values()), start=np.ones(1)))
    edges = [table.edges[at] for table, at in picks.values() if table.edges is not None]
    outcomes.edges = np.any(edges, axis=0) if edges else None
    return outcomes, 6 / nodes if smooth else 0.0
