"""Where to cut an interval, so that quadrature misses no narrow peak or step of the integrand.

Such a feature lies where a line or a parabola inside the integrand is near its root or its vertex.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...kernel.binding import transform
from ...kernel.definitions import bare
from ...kernel.signature import ORDERS
from ...kernel.terms import OPERATORS, Term
from .arithmetic import Value
from .scope import Scope

MAX_FEATURES = 6
_SHOULDER = 30  # widths from its centre, beyond which a peak has no mass
_NARROW = 100  # quadrature finds by itself what is wider than this fraction of the whole


def _degree(term: Term, x: Term) -> float:
    term = bare(term)
    if x not in term.free or term == x:
        return float(term == x)
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data == 2:
        return 2 * _degree(term.args[0], x)
    degrees = (_degree(part, x) for part in term.args)
    return sum(degrees) if term.op == "mul" else max(degrees) if term.op == "add" else math.inf


def _without_sizes(term: Term, sign: int) -> Term:
    return transform(term, lambda part, *_: sign * part.args[0] if part.op == "abs" else None)


def _inner(term: Term, x: Term) -> Iterator[Term]:
    """The lines and parabolas in x to which something other than a sum or a product is applied."""
    term = bare(term)
    if x not in term.free or term.op == "lambda" or OPERATORS[term.op].freezes or _degree(term, x) <= 2:
        return
    is_order = term.op in ORDERS
    for part in [term.args[0] - term.args[1]] if is_order else term.args:
        unsigned = _without_sizes(part, 1)
        if term.op not in ("add", "mul") and part.sort.scalar and 0 < _degree(unsigned, x) <= 2:
            yield unsigned
            if unsigned != part:
                yield _without_sizes(part, -1)
        else:
            yield from _inner(part, x)


@lru_cache(maxsize=1024)
def _features(body: Term, x: Term) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(_inner(body, x)))[:MAX_FEATURES]


def _located(feature: Term, x: Term, scope: Scope) -> Iterator[tuple[Value, Value]]:
    """The centre and the width of each peak or step that it may make. NaN, where there is none."""

    def around(point: Value) -> tuple[Value, Value, Value]:
        step = 1 + abs(point) / 1000
        before, here, after = (
            np.asarray(scope.let(x, scope.numbers.convert(point + k * step))(feature), float) for k in (-1, 0, 1)
        )
        return here, (after - before) / (2 * step), ((after + before) / 2 - here) / step**2

    value, slope, curve = around(np.float64(0))
    if _degree(feature, x) == 1:
        yield -value / slope, 1 / abs(slope)
        return
    near = -slope / (2 * curve)  # far from 0, rounding has blurred it
    value, slope, curve = around(near)
    vertex, reach = near - slope / (2 * curve), (slope**2 / (4 * curve) - value) / curve
    yield vertex, abs(curve) ** -0.5
    yield from ((vertex + side * np.sqrt(reach), np.nan) for side in (-1, 1))


def cuts(x: Term, body: Term, low: Value, high: Value, scope: Scope) -> list[Value]:
    """The ends, with points between them in order. There is one at least, if both ends are infinite."""
    a, b = (np.asarray(end, float) for end in (low, high))
    anchor = np.where(np.isfinite(a), a, np.where(np.isfinite(b), b, 0.0))
    with np.errstate(all="ignore"):
        found = [place for feature in _features(body, x) for place in _located(feature, x, scope)]
        extent = 1 + np.where(np.isfinite(b - a), abs(b - a), 0)
        for centre, _ in found:
            extent = np.fmax(extent, np.where(np.isfinite(b - a), 0, abs(centre - anchor)))
        points = [centre for centre, _ in found]
        for centre, width in found:
            if np.any(width * _NARROW < extent):
                points += [centre - _SHOULDER * width, centre + _SHOULDER * width]
    inside = [np.clip(np.where(np.isfinite(p), p, anchor), np.minimum(a, b), np.maximum(a, b)) for p in points]
    for end in (a, b):  # an end may be a pole, and a cut that only rounding parts from it would land there
        inside = [np.where(np.isclose(p, end, rtol=1e-11, atol=1e-14), end, p) for p in inside]
    rising = np.sort(np.broadcast_arrays(anchor, *inside), axis=0)
    ordered = np.where(a <= b, rising, rising[::-1])
    kept = [p for p, before in zip(ordered, [a, *ordered], strict=False) if np.any(p != before) and np.any(p != b)]
    return [low, *kept, high]
