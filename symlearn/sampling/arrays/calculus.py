"""Derivatives, integrals, limits and series."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ...kernel.build import TRUE
from ...kernel.errors import check_time
from ...kernel.terms import OPERATORS, Term, node
from ...multiprecision import mp
from ...theories.functions import FUNCTIONS
from ...theories.integrals.intervals import Interval
from ..errors import NotComputable
from ..formulas import opened
from .arithmetic import Precise, Value, missing, only_where
from .cuts import cuts
from .differential import NoFormula, differential
from .laws import quadrature
from .scope import Scope, along, rule, tail, widened

_KINKED = ("ite", "opnorm", "norm", "prob", "pow")
_NODES = 257  # odd, so that every second one makes a coarser rule
_STENCIL = {1: (4, 5), 2: (-1, 5), 3: (4, 105), 4: (-1, 280)}  # central differences of order 8


@lru_cache(maxsize=1024)
def _may_kink(term: Term) -> bool:
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data.denominator == 1:
        base = term.args[0]
        return _may_kink(base.args[0] if base.op == "norm" and term.args[1].data == 2 else base)
    if term.args and (record := FUNCTIONS.get(term.op)) is not None:
        if record.definition is not None:
            return _may_kink(record.definition(*term.args))
        if record.slope is None or record.smooth(*term.args) not in (TRUE, record.domain(*term.args)):
            return True
    return term.op in _KINKED or any(map(_may_kink, term.args))


@rule("derivative gradient", remember=True)
def _derivative(term: Term, scope: Scope) -> Value:
    function, point = term.args
    if term.op == "derivative":
        return _rate(function, scope(point), np.float64(1), scope)
    shape = scope.shape(point.sort)
    count = math.prod(shape)
    directions = along(np.eye(count).reshape(count, *shape), scope.rank, 2)
    rates = scope.gather(_rate(function, scope(point), directions, scope.deeper()), count)
    return np.moveaxis(rates, 0, -1).reshape(rates.shape[1:] + shape)


def _rate(function: Term, point: Value, direction: Value, scope: Scope) -> Value:
    """The derivative in a direction; NaN at a kink or a jump."""
    name, body = opened(function)
    size = abs(point * direction).sum(axis=(-2, -1)) if name.sort.shape else abs(point)
    size = np.where(size == 0, 1, size)

    def moved(step: Value) -> Scope:
        return scope.let(name, point + widened(step, name.sort) * direction)

    def slope(offset: Value) -> Value:
        try:
            towards, rate = differential(function)
        except NoFormula:
            h = np.maximum(size, 1) * scope.numbers.epsilon ** (1 / 6)
            scope.world.roughen(1e-6)
            rises = (
                (moved(offset + k * h)(body) - moved(offset - k * h)(body)) * top / bottom
                for k, (top, bottom) in _STENCIL.items()
            )
            return sum(rises) / widened(h, body.sort)
        return moved(offset).let(towards, direction)(rate)

    here, middle = moved(0.0)(body), slope(0.0)
    if not _may_kink(body):
        return only_where(~missing(np.asarray(here)), middle)
    step = size * max(scope.numbers.epsilon ** (2 / 3), 100 * scope.numbers.tolerance)
    before, after = slope(-step), slope(step)
    allowed = 1e-5 * (1 + abs(before) + abs(after))
    jump = abs(moved(step)(body) - here) + abs(moved(-step)(body) - here)
    smooth = (abs(before - after) <= allowed) & (jump <= 1e-5 * (1 + abs(here)) + allowed * widened(size, body.sort))
    return only_where(smooth, np.where(abs(middle - after) <= allowed, middle, (before + after) / 2))


def _single(value: Value) -> Value:
    if np.size(value) != 1:
        raise NotComputable("limits, series and integrals with these ends are computed for one case at a time")
    return np.asarray(value).item()


def _integral(function: Term, low: Value, high: Value, scope: Scope) -> Value:
    name, body = opened(function)

    def at(x: Value) -> Value:
        check_time()
        return scope.let(name, scope.numbers.convert(x))(body)

    pieces = list(pairwise(cuts(name, body, low, high, scope)))
    if scope.numbers.precise:
        ends = [_single(end) for end in (low, *(b for _, b in pieces))]
        value, error = mp.quad(lambda x: _single(at(x)), ends, error=True)
        return value if error <= mp.sqrt(mp.eps) * (1 + abs(value)) else mp.nan
    scope.world.roughen(1e-5)
    is_plain = body.sort.scalar and not any(p.op == "lambda" or OPERATORS[p.op].freezes for p in body.subterms())
    found = [_at_once(name, body, a, b, scope) if is_plain else (0.0, np.inf) for a, b in pieces]
    allowed = 1e-7 * sum(np.nan_to_num(abs(value), posinf=0) for value, _ in found)
    found = [
        quick if np.all(quick[1] <= allowed) else _adaptively(at, *ends)
        for quick, ends in zip(found, pieces, strict=True)
    ]
    value, error = map(sum, zip(*found, strict=True))
    return only_where(error <= 1e-6 * (1 + abs(value)), value)


def _at_once(name: Term, body: Term, low: Value, high: Value, scope: Scope) -> tuple[Value, Value]:
    """An integral with at most one infinite end, by one evaluation at fixed nodes; and its error."""
    check_time()
    levels, weights = quadrature(_NODES)
    near, far = along(levels, scope.rank), along(levels[::-1], scope.rank)
    if np.all(np.isinf(high)) or np.all(np.isinf(low)):
        points, stretch = (low + near / far if np.all(np.isinf(high)) else high - near / far), far**-2
    else:
        points, stretch = low + near * (high - low), high - low
    with np.errstate(all="ignore"):
        values = scope.let(name, points).deeper(_NODES)(body)
        parts = scope.gather(np.where(stretch == 0, 0.0, values * stretch) * along(weights, scope.rank), _NODES)
        value = parts.sum(axis=0)
        error = abs(value - 2 * parts[::2].sum(axis=0)) + abs(parts[[0, -1]]).sum(axis=0)
    scope.world.meter.used += parts.size // 50
    return value, np.where(missing(parts).all(axis=0), 0.0, error)


def _adaptively(at: Callable[[Value], Value], low: Value, high: Value) -> tuple[Value, Value]:
    """The same, by as many evaluations as it needs."""
    from scipy.integrate import quad_vec

    if np.all(np.isinf(high)):
        value, error = quad_vec(lambda u: at(low + u), 0, np.inf, epsrel=1e-10, limit=200)
    elif np.all(np.isinf(low)):
        value, error = quad_vec(lambda u: at(high - u), 0, np.inf, epsrel=1e-10, limit=200)
    else:
        value, error = quad_vec(lambda u: _over(at, low, high, u), 0, 1, epsrel=1e-10, limit=200)
    return value, error


def _over(at: Callable[[Value], Value], low: Value, high: Value, u: float) -> Value:
    """Where a piece is empty its end may be a pole, which adds nothing."""
    return np.where(high == low, 0.0, at(low + u * (high - low)) * (high - low))


@rule("integral infinite_integral", remember=True)
def _over_interval(term: Term, scope: Scope) -> Value:
    low, high = Interval.of(term)
    return _integral(
        term.args[0], -np.inf if low is None else scope(low), np.inf if high is None else scope(high), scope
    )


def _precisely(scope: Scope, compute: Callable[[Scope], Value]) -> Value:
    """Work that cancels too many digits for floats."""
    with mp.workdps(max(mp.dps * 4, 150) if scope.numbers.precise else 150):
        result = compute(_exacting(scope))
    return result if scope.numbers.precise else np.asarray(result, float)


def _approach(term: Term, scope: Scope) -> list[list[Value]]:
    """For each side, the function's values at three points ever closer to the limit."""
    name, body = opened(term.args[0])
    if tail(name.sort):
        raise NotComputable("a limit is computed along a line only")
    steps = [mp.mpf(10) ** -k for k in (16, 24, 32)]
    if term.data in ("oo", "-oo"):
        sides = [[mp.nint(1 / h) + k for k, h in enumerate(steps)]]
        sides = [[-x for x in sides[0]]] if term.data == "-oo" else sides
    else:
        sides = [[scope(term.args[1]) + (h if sign == "+" else -h) for h in steps] for sign in term.data]
    return [[np.asarray(scope.let(name, x)(body)) for x in side] for side in sides]


@rule("limit", remember=True)
def _limit(term: Term, scope: Scope) -> Value:
    def settled(precise: Scope) -> Value:
        values = [value for side in _approach(term, precise) for value in side[1:]]
        close = [abs(value - values[-1]) <= 1e-10 * (1 + abs(values[-1])) for value in values]
        value = np.where(abs(values[-1]) < abs(values[-2]) / 100, 0, values[-1])
        return only_where(np.all(np.broadcast_arrays(*close), axis=0), value)

    scope.world.roughen(1e-9)
    return _precisely(scope, settled)


@rule("converges")
def _converges(term: Term, scope: Scope) -> Value:
    limit = np.asarray(scope(node("limit", *term.args, data=term.data)), float)
    return only_where(~missing(limit), np.ones(limit.shape))


@rule("grows falls")
def _diverges(term: Term, scope: Scope) -> Value:
    def steps_up(precise: Scope) -> Value:
        sign = 1 if term.op == "grows" else -1
        rises = [(sign * (b - a), sign * (c - b)) for a, b, c in _approach(term, precise)]
        up = np.all([(first > 1) & (second > first / 2) for first, second in rises], axis=0)
        stalled = np.any([(first < 1e-10) & (second < 1e-10) for first, second in rises], axis=0)
        return only_where(up | stalled, up * 1.0)

    return _precisely(scope, steps_up)


@rule("series", remember=True)
def _series(term: Term, scope: Scope) -> Value:
    name, body = opened(term.args[0])

    def summed(precise: Scope) -> Value:
        def at(k: Value) -> Value:
            check_time()
            return _single(precise.let(name, k)(body))

        # Acceleration gives a divergent series a value too, so the terms must first be seen to fall fast enough.
        if not abs(at(mp.mpf(10) ** 30)) < mp.mpf(10) ** -33:
            return mp.nan
        return mp.nsum(at, [precise.integer(term.args[1]), mp.inf])

    scope.world.roughen(1e-6)
    with mp.workdps(mp.dps if scope.numbers.precise else 20):
        result = summed(_exacting(scope))
    return result if scope.numbers.precise else np.float64(result)


def _exacting(scope: Scope) -> Scope:
    return scope._replace(world=replace(scope.world, numbers=Precise(), memo={}))
