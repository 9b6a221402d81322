"""Going downhill without slopes, so that a kink does no harm. Many points cost little more to evaluate than one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...kernel.errors import check_time
from .arithmetic import Value

_ROUNDS, _POINTS = 200, 100  # at most; and in each round, for each coordinate


class Descent(NamedTuple):
    point: Value
    cost: float
    settled: bool  # whether the points closed in on one place


def descend(costs: Callable[[Value], Value], start: Value) -> Descent:
    """The cross-entropy method: draw a cloud of points, and move and reshape it to fit the best tenth of them."""
    rng, count = np.random.default_rng(0), _POINTS * len(start)
    centre = best = start
    axes: Value = np.eye(len(start)) * (1 + abs(start).max()) / 2
    for _ in range(_ROUNDS):
        check_time()
        points = np.vstack([best, centre + rng.standard_normal((count, len(start))) @ axes])
        found = costs(points)
        order = np.argsort(found, kind="stable")[: count // 10]
        best, least, steps = points[order[0]], found[order[0]], points[order] - centre
        centre, axes = centre + steps.mean(axis=0), np.linalg.qr(steps / np.sqrt(len(steps)), mode="r")
        size = abs(axes).max() / (1 + abs(best).max())
        if size < 1e-10 or found[order[-1]] - least <= 1e-14 * (1 + abs(least)) or abs(best).max() > 1e8:
            break
    return Descent(best, float(least), bool(size < 1e-3))
