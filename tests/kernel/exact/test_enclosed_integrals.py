"""The enclosure of an integral or a series holds its known value, and only what diverges is said to."""

from fractions import Fraction as F

import pytest

from symlearn.exact import Instance, Ruling, judge
from symlearn.kernel.binding import bind
from symlearn.kernel.build import ONE, between, eq, exp, ite, log
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, lift, node, num, variable
from symlearn.theories.integrals.intervals import Interval

x, k, PI = variable("x"), variable("k", INT), node("pi")
HALF, THIRD = num(F(1, 2)), num(F(1, 3))
SIZE, BELL = node("abs", x), exp(-((x - THIRD) ** 2) / 2) / (2 * PI) ** HALF


def integral(body, *ends):
    return Interval(*(None if end is None else lift(end) for end in ends)).integral(bind(x, body))


def series(body, low):
    return node("series", bind(k, body), low)


def ruling(claim):
    return judge(Statement(claim), Instance(), steps=60_000).ruling


KNOWN = [
    (integral(BELL, None, None), ONE),
    (integral(BELL * log(BELL), None, None), -(1 + log(2 * PI)) / 2),
    (integral(BELL, None, 1), (1 + node("erf", F(2, 3) / num(2) ** HALF)) / 2),
    (integral(x**THIRD * exp(-3 * x), 0, None), node("gamma", F(4, 3)) / num(3) ** F(4, 3)),
    (integral(exp(x / 3) * exp(-x / 2), 0, None), num(6)),
    (integral(exp(-(x**THIRD)), 0, None), num(6)),
    (integral(exp(-1 / x) / x**3, 0, None), ONE),
    (integral((x * (1 - x)) ** -HALF, 0, 1), PI),
    (integral(log(x), 1, 0), ONE),
    (integral(log(1 / x) ** HALF, 0, 1), PI**HALF / 2),
    (integral(log(x) / x**2, 1, None), ONE),
    (integral(x**-3, None, -1), -HALF),
    (integral(1 / (1 + x**2), None, None), PI),
    (integral(x**2 * exp(-SIZE), None, None), num(4)),
    (integral(node("min", 1, 3 * exp(-2 * x)), 0, None), (1 + log(3)) / 2),
    (integral(ite(x < THIRD, exp(x), 0), 0, 1), exp(THIRD) - 1),
    (integral(ite(x > 2, log(x - 1), 0) * ite(x < 3, 1, 0), F(3, 2), 4), 2 * log(2) - 1),
    (integral(node("sin", x) * exp(-x), 0, None), HALF),
    (integral(node("floor", x) * exp(x), 0, 2), exp(2) - exp(1)),
    (integral(x / (exp(x) - 1), 0, None), PI**2 / 6),
    (series(1 / k**2, 1), PI**2 / 6),
    (series(1 / (k * (k + 1)), 3), THIRD),
]


@pytest.mark.parametrize(("total", "value"), KNOWN, ids=str)
def test_the_enclosure_is_close_and_holds_the_value(total, value):
    assert ruling(between(value - F(1, 100), total, value + F(1, 100))) is Ruling.HOLDS
    assert ruling(eq(total, value)) is Ruling.UNDECIDED


def test_a_piecewise_polynomial_is_exact_over_the_line():
    assert ruling(eq(integral(node("max", 0, 1 - SIZE), None, None), 1)) is Ruling.HOLDS
    assert ruling(eq(integral(node("max", 0, 1 + x), None, 1), 2)) is Ruling.HOLDS


@pytest.mark.parametrize(
    "total",
    [
        integral(node("sin", x) / x, 0, None),
        integral(1 / x, 1, None),
        integral(exp(-x) / x, 0, 1),
        integral(x**-2, -1, 1),
        integral(x / (1 + x**2), None, None),
        integral(exp(x) * exp(-x / 2), 0, None),
        integral(ONE, None, 0),
        integral((1 - x) ** HALF, 0, 2),
        series(1 / k, 1),
    ],
    ids=str,
)
def test_what_diverges_has_no_value(total):
    assert ruling(eq(total, 0)) is Ruling.UNDEFINED


@pytest.mark.parametrize(
    "total",
    [
        integral(log(SIZE), -1, 1),
        integral(node("sin", x) / x, -1, 1),
        integral(1 / (x * log(x) ** 2), 2, None),
        integral(node("sin", 1 / x) / x, 1, None),
        integral(node("sin", 0 * x) / x, 1, None),
        series((-ONE) ** k / k, 1),
    ],
    ids=str,
)
def test_what_converges_is_not_said_to_diverge(total):
    assert ruling(total < 100) in (Ruling.HOLDS, Ruling.UNDECIDED)
