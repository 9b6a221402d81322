"""Varied values and laws. Numbers are short binary fractions, so that ties and singular matrices are exact."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from ...kernel.terms import Sort
from ..arrays.arithmetic import Value
from ..arrays.functions import SHAPES, Cycle, Formula, Members, arity
from ..arrays.laws import Continuous
from ..arrays.scope import Scope
from ..errors import NotComputable

Item = TypeVar("Item")
Random = np.random.Generator
POOL = 6  # values of each sort that classes are made from


def pick(rng: Random, options: Sequence[Item]) -> Item:
    return options[int(rng.integers(len(options)))]


_REALS: list[Callable[[Random, tuple[int, ...]], Value]] = [
    lambda rng, shape: rng.integers(-24, 25, shape) / 8,
    lambda rng, shape: rng.integers(1, 17, shape) / 8,
    lambda rng, shape: rng.integers(-16, 1, shape) / 8,
    lambda rng, shape: rng.integers(1, 32, shape) / 32,
    lambda rng, shape: rng.integers(-1, 3, shape) * 1.0,
    lambda rng, shape: rng.integers(0, 2, shape) * 1.0,
]


def numbers(rng: Random, sort: Sort, shape: tuple[int, ...] = (), reach: int = 5) -> Value:
    """Reals, integers up to about `reach`, or truth values."""
    if sort.kind == "bool":
        return rng.integers(0, 2, shape) * 1.0
    if sort.kind == "int":
        return rng.integers(-2 if rng.random() < 0.2 else 1, reach + 1, shape) * 1.0
    return pick(rng, _REALS)(rng, shape) * (1 if reach <= 5 else pick(rng, (1, 1, 4, 16)))


_SQUARE: list[Callable[[Value], Value]] = [
    lambda a: a + a.T,
    lambda a: a.T @ a,
    lambda a: a.T @ a + np.eye(len(a)),
    lambda a: np.linalg.qr(a)[0],
    lambda a: np.diag(np.diag(a)),
]


def matrix(rng: Random, shape: tuple[int, ...]) -> Value:
    entries = rng.integers(-6, 7, shape) / 2
    if rng.random() < 0.2:  # a dependent column, or the zero vector
        entries[:, -1] = entries[:, 0] * (pick(rng, (-1, 0, 2)) if shape[1] > 1 else rng.random() < 0.7)
    return (pick(rng, _SQUARE)(entries) if shape[0] == shape[1] and rng.random() < 0.5 else entries) + 0.0


def formula(rng: Random, sort: Sort, scope: Scope) -> Formula:
    count, result = arity(sort), sort
    while result.kind == "function":
        result = result.parts[1]
    if result.kind == "tuple":
        raise NotComputable(f"no {sort} can be drawn")
    direction = matrix(rng, scope.shape(result)) if result.shape else 1.0
    if count == 2 and rng.random() < 0.6:  # a loss compares its two arguments
        return Formula(sort, pick(rng, list(SHAPES)), (1, -1), 0.0, direction)
    slopes = tuple(pick(rng, (1, 1, -1, -1, 0.5, 2, -2, 0)) for _ in range(count))
    return Formula(sort, pick(rng, list(SHAPES)), slopes, float(rng.integers(-4, 5)) / 4, direction)


def is_class(sort: Sort) -> bool:
    return sort.kind == "function" and sort.parts[1].kind == "bool" and sort.parts[0].kind != "int"


def value(rng: Random, sort: Sort, scope: Scope, period: int, reach: int = 5) -> Value:
    """A value of the sort. Sequences repeat with the period."""
    pools = scope.world.pools
    if sort in pools:
        return pick(rng, pools[sort])
    if is_class(sort):
        pool = pools[sort.parts[0]]
        return Members([pool[k] for k in rng.permutation(len(pool))[: rng.integers(1, len(pool))]], sort.parts[0])
    if sort.kind == "function" and sort.parts[0].kind == "int":
        result = sort.parts[1]
        if not (result.parts or result.shape):
            return Cycle(numbers(rng, result, (period,), reach), result)
        terms = [value(rng, result, scope, period) for _ in range(period)]
        return Cycle(terms if result.parts else np.array(terms), result)
    if sort.kind == "function":
        return formula(rng, sort, scope)
    if sort.kind == "tuple":
        return tuple(value(rng, part, scope, period) for part in sort.parts)
    return matrix(rng, scope.shape(sort)) if sort.shape else np.float64(numbers(rng, sort, (), reach))


def possible_values(rng: Random, sort: Sort, scope: Scope, ends: Value, count: int) -> Value:
    """Values that a random variable might take: the ends that hypotheses name, points between these, and others."""
    if sort.shape:
        return (
            np.array([matrix(rng, scope.shape(sort)) for _ in range(12)])[rng.integers(12, size=count)]
            * (rng.choice([1, 1, 0.25], count)[:, None, None])
        )
    if sort.kind == "bool":
        return numbers(rng, sort, (count,))
    ends = np.concatenate([ends, ends, -ends, [0, 1, -1]])
    first, second = rng.choice(ends, (2, count))
    kinds = [first, first + (second - first) * rng.integers(1, 8, count) / 8, first + rng.integers(-24, 25, count) / 8]
    drawn = np.choose(rng.integers(3, size=count), kinds) + 0.0
    return np.rint(drawn) if sort.kind == "int" else drawn


def weights(rng: Random, count: int, extreme: bool) -> Value:
    if count == 2:
        p = pick(rng, (0.5, 0.5, 0.5, 0.25, 0.75, 0.4, 0.1, 0.9, *((0.01, 0.999) if extreme else ())))
        return np.array([1 - p, p])
    counts = rng.integers(1, 10, count)
    return counts / counts.sum()


def _normal_quantile(levels: Value) -> Value:
    from scipy.special import ndtri

    return ndtri(levels)


_BOUNDED: dict[str, Callable[[Value], Value]] = {
    "uniform": lambda u: u,
    "arcsine": lambda u: np.sin(u * np.pi / 2) ** 2,
}


def continuous(rng: Random, low: float, high: float) -> Continuous:
    """A law with a density, between ends that may be infinite."""
    if np.isfinite(low) and np.isfinite(high):
        name, shape = pick(rng, list(_BOUNDED.items()))
        inside = np.nextafter([low, high], [high, low]) + (high - low) * np.array([1e-9, -1e-9])
        return Continuous(lambda u: np.clip(low + (high - low) * shape(u), *inside), f"{name} on [{low:g}, {high:g}]")
    if np.isfinite(low) or np.isfinite(high):
        end, sign = (low, 1) if np.isfinite(low) else (high, -1)
        name = f"{end:g} {'+' if sign > 0 else '−'} exponential(1)".removeprefix("0 + ")
        return Continuous(lambda u: end + sign * (1e-9 - np.log1p(-u)), name)
    mean, deviation = pick(rng, (0, 0, 1, -0.5)), pick(rng, (1, 0.5))
    return Continuous(lambda u: mean + deviation * _normal_quantile(u), f"normal({mean:g}, {deviation:g}²)")
