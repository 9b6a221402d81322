"""The two sides of a case, and by how much it holds."""

from typing import NamedTuple

import numpy as np

from ...kernel.build import TRUE
from ...kernel.definitions import bare
from ..arrays.arithmetic import Value, only_where
from ..arrays.scalars import cancels
from ..arrays.scope import Scope
from .cases import Case

ROUNDING = 1e-9  # a gap smaller than this, for the size of the sides, is no evidence


class Sides(NamedTuple):
    left: Value
    right: Value
    slack: Value  # NaN where a side has no value, and infinite where nothing is claimed
    size: Value  # that the slack is to be measured against


def slack(relation: str, left: Value, right: Value) -> Value:
    if relation in ("eq", "ne"):
        return abs(left - right) * (-1 if relation == "eq" else 1) + 0.0
    return right - left if relation[0] == "l" else left - right


def sides(case: Case, scope: Scope) -> Sides:
    """Of matrices, the entries that decide. A claim that is no comparison has the slack 1 or −1."""
    left: Value
    right: Value
    if case.compares:
        left, right = np.broadcast_arrays(*scope.each(case.claim.args))
        size = abs(left) + abs(right) + any(map(cancels, case.claim.args))
        if case.claim.args[0].sort.shape:
            left, right, size = (part.reshape(*part.shape[:-2], -1) for part in (left, right, size))
            at = np.argmax(abs(left - right) + 1e-13 * size, axis=-1)[..., None]
            left, right = (np.take_along_axis(part, at, axis=-1)[..., 0] for part in (left, right))
            size = size.max(axis=-1)
        gap = slack(case.claim.op, left, right)
        gap = only_where(np.isfinite(gap), gap)
    else:
        left, right, gap, size = np.nan, np.nan, 2 * scope(case.claim) - 1, 1.0
    if case.guard != TRUE:
        gap = np.where(scope(case.guard) == 1, gap, np.inf)
    return Sides(*np.broadcast_arrays(left, right, gap, np.maximum(size, 1e-290)))


def room(case: Case, found: Sides) -> Value:
    """For a bound on a probability: how likely it allows the event to be, or else its complement. Otherwise NaN."""
    if case.bounded_probability is None:
        return np.full(np.shape(found.left), np.nan)
    small, large = (found.left, found.right) if case.claim.op[0] == "l" else (found.right, found.left)
    return large if bare(case.bounded_probability[0]).op == "prob" else 1 - small
