"""What is read off a function along a whole stretch is true of it at sample points."""

from fractions import Fraction as F

import mpmath
import pytest
from flint import arb, ctx, fmpq

from symlearn.exact import Instance
from symlearn.exact.growth import Tail
from symlearn.exact.integrands import Taylor, compiled, mean_over
from symlearn.exact.machine import Machine
from symlearn.exact.reals import enclosure, rational
from symlearn.exact.signals import Undecided
from symlearn.kernel.binding import apply, bind, lam
from symlearn.kernel.build import eq, exp, ite, log
from symlearn.kernel.terms import REAL, function_sort, node

from .shorthand import ZERO, absolute, f, first, root, table, total, x

GAP, WHOLE = log(0), node("floor", x)
CONDITIONS = [
    ~(x > 2),
    (x > 0) & (x > 2),
    (x < 0) & (x > 2),
    (x > 0) | (x > 2),
    (x < 0) | (x > 2),
    ite(x > 2, x > 0, x < 0),
    ite(x > 2, x > 3, x < 0),
    ZERO * x > 0,
    ZERO * x < 0,
    ZERO * x >= 0,
    eq(x > 2, x > 3),
]
FUNCTIONS = [
    *[ite(condition, 1, 5) for condition in CONDITIONS],
    *[(-x) ** k for k in (-3, -2, 0, 13, F(1, 2))],
    *[exp(part) for part in (-1 / x, -root(x), 1 / x, x * log(x + 1), -x * log(x + 1), -exp(x), -(log(x + 1) ** 2))],
    *[exp(part) for part in (-x * exp(-x), -node("sin", x) * x, -(x ** node("sin", x)))],
    *[log(part) for part in (-x, x / 2, 9 * x, x - 1, exp(x) + 1, exp(x) + x**2)],
    *[node(name, x) for name in ("sin", "atan", "erf", "gamma", "floor", "tanh", "tan", "asin")],
    *[node("factorial", WHOLE), node("binomial", WHOLE + 2, 2), node("atan", 1 / x), node("gamma", 1 + 1 / x)],
    *[x**x, (-x) ** x, (x - 2) ** -1, (1 + 1 / x) ** F(1, 3), root(1 + x), root(ZERO * x), absolute(x - 2)],
    *[ite(x < 0, GAP, 1), ite(x < 2, GAP, 1), apply(f, log(x - 2)), first(table([x])), total(lambda i: i * x, 2)],
    node("apply", lam(REAL, lambda t: t * x), 2),
    node("apply", lam(REAL, lambda t: t * t), x),
    node("apply", lam(function_sort(REAL, REAL), lambda h: apply(h, ZERO)), lam(REAL, lambda _: x)),
    x + exp(exp(exp(exp(exp(1))))),
    exp(5 / x - x),
    node("apply", ite(x > 2, f, lam(REAL, exp)), 1),
]


def read(body):
    machine = Machine(Instance({f: lam(REAL, lambda _: ZERO)}))
    return machine.value(bind(x, body), (), machine.nowhere)


def enclosed(function, stretch):
    try:
        return compiled(function)(stretch)
    except Undecided:
        return None


def at(growth, v):
    def height(p):
        return (arb(v) ** rational(p) - 1) / rational(p) if p else arb(v).log()

    return sum(
        size * sum((rate * height(p) for p, rate in rates.items()), arb(0)).exp() for size, rates in growth.parts
    )


@pytest.mark.parametrize("body", FUNCTIONS, ids=str)
def test_an_enclosure_holds_every_value(body):
    function = read(body)
    for start, way in ((1, 1), (4, 1), (1, -1)):
        growth = enclosed(function, Tail(arb(0), arb(start), way))
        for v in (1, 3, 40) if growth else ():
            assert enclosure(function(start * fmpq(v) ** way)).overlaps(arb(at(growth, v)))
    for points in ((5, 6), (5, 8, 11), (17, 18)):
        series = enclosed(function, Taylor(arb(fmpq(points[0], 4)).union(arb(fmpq(points[-1], 4))), arb(1)))
        for point in points if series is not None else ():
            assert enclosure(function(fmpq(point, 4))).overlaps(series[0])


@pytest.mark.parametrize(
    ("body", "low", "high", "mean"),
    [
        (exp(x), 0, 4, (mpmath.e**4 - 1) / 4),
        (WHOLE, 0, 3, 1),
        (absolute(x - 1), 0, 4, 1.25),
        (node("gamma", x), 1, 3, mpmath.quad(mpmath.gamma, [1, 3]) / 2),
    ],
    ids=str,
)
def test_a_mean_is_enclosed(body, low, high, mean):
    assert mean_over(compiled(read(body)), arb(low), arb(high)).contains(arb(float(mean)))


def test_series_that_arb_would_cut_short_are_not_used():
    cap, ctx.cap = ctx.cap, 8
    try:
        with pytest.raises(Undecided):
            Taylor(arb(0), arb(1))
    finally:
        ctx.cap = cap
