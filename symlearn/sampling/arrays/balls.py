"""The least value of a linear function on a ball, in all cases at once."""

import math
from functools import lru_cache

import numpy as np

from ...kernel.binding import unnamed
from ...kernel.build import ONE
from ...kernel.terms import Term
from ...language.library import standard_term
from ..formulas import ordered
from .arithmetic import Value, only_where
from .scope import Scope

_NORMS = {"sum": ("norm_1", np.inf), "sup": ("norm_inf", 1.0)}


@lru_cache(maxsize=256)
def _dual_order(length: Term, name: Term) -> float | None:
    """The order of the norm that is dual to this one of the variable."""
    if length.op == "norm":
        return 2 if length.args == (name,) else None
    if length.op not in _NORMS or name.sort.shape[1] != ONE:
        return None
    norm, order = _NORMS[length.op]
    return order if length == unnamed(standard_term(norm, name)) else None


def least_on_a_ball(name: Term, guard: Term, cost: Term, scope: Scope) -> Value | None:
    """None, unless the guard bounds a norm of the vector, and the cost is linear at some points near and far."""
    length, radius = ordered(guard) or (guard, name)
    if (order := _dual_order(unnamed(length), name)) is None or name in radius.free or scope.numbers.precise:
        return None
    shape = scope.shape(name.sort)
    count = math.prod(shape)
    elsewhere = np.outer([0.03, -0.4, 1.7, -31.3], np.cos(np.arange(count) * 2.0) + 0.1)
    points = np.concatenate([np.zeros((1, count)), np.eye(count), elsewhere])
    costs = np.moveaxis(scope.gather(scope.across(name, points.reshape(-1, *shape))(cost), len(points)), 0, -1)
    centre, slopes = costs[..., :1], costs[..., 1 : count + 1] - costs[..., :1]
    if not np.all(abs(centre + slopes @ points.T - costs) <= 1e-9 * (1 + abs(costs).max(axis=-1, keepdims=True))):
        return None
    reach = scope(radius)
    return only_where(
        reach > 0 if guard.op in ("lt", "gt") else reach >= 0,
        centre[..., 0] - reach * np.linalg.norm(slopes, order, axis=-1),
    )
