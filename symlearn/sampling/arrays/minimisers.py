"""Minimisers that can be found exactly, in every outcome at once: of a quadratic, and of a step function."""

import math
from functools import lru_cache

import numpy as np

from ...kernel.binding import substitute
from ...kernel.build import TRUE, ZERO
from ...kernel.definitions import bare
from ...kernel.terms import Term
from ..formulas import RELATIONS, means_in, opened, ordered, other_side
from .arithmetic import Value
from .laws import Block, Space
from .probability import blocks_read
from .scope import Scope, along, padded

_MAX_WEIGHTS = 12
_STRIDE = 32  # thresholds tried at once
_MAX_STEPS = 10**6  # thresholds to try, in all outcomes


def exact_minimiser(name: Term, guard: Term, cost: Term, scope: Scope) -> Value | None:
    """A value of the variable that meets the guard and costs least, or None if the cost is of neither kind."""
    if name.sort.kind not in ("real", "matrix") or scope.numbers.precise:
        return None
    if guard == TRUE and name.sort.scalar and (cuts := _cuts(name, cost, scope)) is not None:
        tried = np.concatenate([cuts, cuts.min(axis=0, keepdims=True) - 1, cuts + 1e-8 * (1 + abs(cuts))])
        pieces = [tried[start : start + _STRIDE] for start in range(0, len(tried), _STRIDE)]
        inner = scope.deeper(len(pieces[0]))
        costs = np.concatenate([scope.gather(inner.let(name, piece)(cost), len(piece)) for piece in pieces])
        scope.world.meter.used += costs.size // 50
        return np.take_along_axis(tried, np.argmin(costs, axis=0, keepdims=True), axis=0)[0]
    return _on_a_ball(name, guard, cost, scope, strictly=False)


def only_minimiser(name: Term, guard: Term, cost: Term, scope: Scope) -> Value | None:
    """That of a strictly convex quadratic, or else None."""
    return None if scope.numbers.precise else _on_a_ball(name, guard, cost, scope, strictly=True)


def _on_a_ball(name: Term, guard: Term, cost: Term, scope: Scope, *, strictly: bool) -> Value | None:
    radius = np.inf if guard == TRUE else _radius(name, guard, scope)
    return None if radius is None or _degree(name, cost) > 2 else _of_quadratic(name, cost, radius, scope, strictly)


@lru_cache(maxsize=1024)
def _is_threshold(name: Term, term: Term) -> bool:
    """Whether the variable is only ever compared with a draw."""
    if name not in term.free or term == name:
        return term != name
    if term.op in RELATIONS and name in term.args:
        other = other_side(term, name)
        return other.random and (other.args[0] if other.op == "apply" else other).op == "var"
    return all(_is_threshold(name, part) for part in term.args)


def _cuts(name: Term, cost: Term, scope: Scope) -> Value | None:
    """The points between which the cost is constant, along a new axis: the draws, or else all that they can be."""
    space = scope.world.space
    if not (space.laws and _is_threshold(name, cost)):
        return None
    if scope.outcomes and cost.random and not means_in(cost):
        blocks = blocks_read([substitute(cost, {name: ZERO})], scope)
        draws = [column for block in blocks for column in _compared(name, cost, scope.outcomes.of(block), block, space)]
        return np.array([padded(along(column, scope.outcomes.axis), scope.rank) for column in draws])
    laws = [law for family in space.laws.values() for law in family]
    cuts = np.unique(np.concatenate([column.ravel() for law in laws for column in law.table().columns]))
    outcomes = len(scope.outcomes.weights) if scope.outcomes and cost.random else 1
    return along(cuts, scope.rank) if len(cuts) * outcomes <= _MAX_STEPS else None


def _compared(name: Term, cost: Term, columns: tuple[Value, ...], block: Block, space: Space) -> list[Value]:
    """The columns of a draw that the variable meets."""
    others = {other for part in cost.subterms() if name in part.args for other in part.free if other in space.places}
    return [columns[k] for k in sorted({space.places[x].column for x in others if space.places[x].group == block[0]})]


def _radius(name: Term, guard: Term, scope: Scope) -> Value | None:
    """Of the ball that the guard describes."""
    size, bound = ordered(bare(guard)) or (guard, guard)
    is_ball = size.op in ("norm", "abs") and size.args[0] == name and name not in bound.free
    return scope(bound) if is_ball and np.all(scope(bound) >= 0) else None


@lru_cache(maxsize=4096)
def _degree(name: Term, term: Term) -> float:
    """As a polynomial in the variable; infinite if the term is not seen to be one."""
    term = bare(term)
    if name not in term.free or term == name:
        return float(term == name)
    if term.op == "lambda":
        return _degree(name, opened(term)[1])
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data == 2:
        base = bare(term.args[0])
        return 2 * _degree(name, base.args[0] if base.op in ("norm", "abs") else base)
    degrees = [_degree(name, part) for part in term.args]
    if term.op in ("mul", "scale", "matmul", "dot"):
        return sum(degrees)
    linear = term.op in ("sum", "expect", "entry", "transpose", "trace") and not any(degrees[1:])
    return max(degrees) if linear or term.op == "add" else math.inf


def _of_quadratic(name: Term, cost: Term, radius: Value, scope: Scope, strictly: bool) -> Value | None:
    """The minimiser of least norm, if the quadratic is convex and bounded below."""
    shape = scope.shape(name.sort)
    count = math.prod(shape)
    if count > _MAX_WEIGHTS:
        return None
    basis = np.eye(count)
    points = np.concatenate([0 * basis[:1], basis, -basis, (basis[:, None] + basis).reshape(-1, count)])
    costs = scope.gather(scope.across(name, points.reshape(-1, *shape))(cost), len(points))
    if not np.isfinite(costs).all():
        return None
    origin, up, down, pairs = np.split(np.moveaxis(costs, 0, -1), [1, count + 1, 2 * count + 1], axis=-1)
    curvature = pairs.reshape(*up.shape, count) - up[..., None] - up[..., None, :] + origin[..., None]
    sizes, axes = np.linalg.eigh(curvature)
    slopes = ((up - down)[..., None, :] / 2 @ axes)[..., 0, :]
    noise = 1e-13 * abs(costs).max(axis=0)[..., None]
    flat = sizes <= noise
    if np.any(sizes < -noise) or np.any(flat & (strictly | (abs(slopes) > 1e4 * noise))):
        return None
    sizes, slopes = np.where(flat, 1, sizes), np.where(flat, 0, slopes)
    penalty = _penalty(sizes, slopes, np.asarray(radius)[..., None]) if np.all(np.isfinite(radius)) else 0
    best = axes @ (-slopes / (sizes + penalty))[..., None]
    return best.reshape(best.shape[:-2] + shape)


def _penalty(sizes: Value, slopes: Value, radius: Value) -> Value:
    """The least multiple of the squared norm that brings the minimiser into the ball, by bisecting its logarithm."""
    low: Value = -40.0
    high: Value = 40.0
    for _ in range(55):
        middle = (low + high) / 2
        inside = np.linalg.norm(slopes / (sizes + np.exp(middle)), axis=-1, keepdims=True) <= radius
        low, high = np.where(inside, low, middle), np.where(inside, middle, high)
    return np.exp(high)
