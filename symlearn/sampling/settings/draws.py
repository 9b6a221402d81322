"""Laws with a density, and functions that vary all along a continuum."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from ...kernel.terms import Sort
from ..arrays.arithmetic import Value
from ..arrays.functions import SHAPES, Formula, arity
from ..arrays.laws import Continuous
from ..arrays.scope import Scope
from ..errors import NotComputable

Item = TypeVar("Item")
Random = np.random.Generator
POOL = 6  # the most members of a class


def pick(rng: Random, options: Sequence[Item]) -> Item:
    return options[int(rng.integers(len(options)))]


def formula(rng: Random, sort: Sort, scope: Scope) -> Formula:
    count, result = arity(sort), sort
    while result.kind == "function":
        result = result.parts[1]
    if result.kind == "tuple":
        raise NotComputable(f"no {sort} can be drawn")
    direction = rng.integers(-6, 7, scope.shape(result)) / 2 if result.shape else 1.0
    if count == 2 and rng.random() < 0.6:  # a loss compares its two arguments
        return Formula(sort, pick(rng, list(SHAPES)), (1, -1), 0.0, direction)
    slopes = tuple(pick(rng, (1, 1, -1, -1, 0.5, 2, -2, 0)) for _ in range(count))
    return Formula(sort, pick(rng, list(SHAPES)), slopes, float(rng.integers(-4, 5)) / 4, direction)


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
