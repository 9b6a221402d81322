"""The points at which a bound distribution is tried. Weights that were drawn would never sum to 1."""

from functools import lru_cache

import numpy as np

from ...kernel.build import ONE, ZERO
from ...kernel.terms import REAL, Term, node
from ..formulas import both_ways, conjuncts, is_sequence, is_vector, opened
from .arithmetic import Value
from .functions import Cycle
from .scope import Scope

_MAX_CORNERS, _DRAWS = 8, 6


def total_of(name: Term, guard: Term) -> Term | None:
    """The sum of the variable's weights, if the guard says that it is 1."""
    if not (is_sequence(name) or is_vector(name.sort)):
        return None
    for whole, value in (sides for part in conjuncts(guard) for sides in both_ways(part)):
        if whole.op == "sum" and value == ONE and all(name not in end.free for end in whole.args[1:]):
            i, weight = opened(whole.args[0])
            if weight == (node("apply", name, i) if is_sequence(name) else node("entry", name, i, ZERO)):
                return whole
    return None


def distributions(name: Term, guard: Term, scope: Scope) -> list[Value] | None:
    """None, unless the variable ranges over distributions."""
    whole = total_of(name, guard)
    if whole is None:
        return None
    low, high = map(scope.integer, whole.args[1:])
    if is_sequence(name):
        return [Cycle(np.roll(weights, low - 1), REAL) for weights in _spread(high - low + 1)]
    rows = scope.shape(name.sort)[0]
    return [weights[:, None] for weights in _spread(rows)] if (low, high) == (0, rows - 1) else None


@lru_cache
def _spread(size: int) -> list[Value]:
    """The centre, each corner and two points on the way to it, and some others."""
    if size < 2:
        return [np.ones(1)] * max(size, 0)
    centre, corners = np.full(size, 1 / size), np.eye(size)[:_MAX_CORNERS]
    towards = [share * corner + (1 - share) * centre for corner in corners for share in (0.6, 0.999, 1)]
    return list(map(_exact, [centre, *towards, *np.random.default_rng(0).dirichlet(np.ones(size), _DRAWS)]))


def _exact(weights: Value) -> Value:
    """Short binary fractions, whose sum in floats is exactly 1."""
    rounded = np.rint(weights * 2.0**40) / 2.0**40
    rounded[np.argmax(rounded)] += 1 - rounded.sum()
    return rounded
