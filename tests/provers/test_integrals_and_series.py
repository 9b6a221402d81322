"""Integrals and series, as a user asks about them."""

import pytest
import sympy as sp
from sympy import Abs, Derivative, Max, Min, erf, exp, factorial, gamma, log, oo, pi, sin, sqrt

import symlearn as sl
from symlearn.checking.inquiry import Inquiry
from symlearn.language.translator import Translator

x, t, a, b, r, mu, L = sp.symbols("x t a b r mu L", real=True)
k, n = sp.Symbol("k", integer=True), sp.Symbol("n", integer=True, positive=True)
f, X = sp.Function("f"), sl.RandomVariable("X")
NORMAL = exp(-((x - mu) ** 2) / (2 * b**2)) / (b * sqrt(2 * pi))
BOUNDED, LIPSCHITZ = (sl.ForAll(Abs(value) <= L, x) for value in (f(x), Derivative(f(x), x)))


def area(body, low, high):
    return sp.Integral(body, (x, low, high))


def series(body, low):
    return sp.Sum(body, (k, low, oo))


def equal(left, right):
    return sp.Eq(left, right, evaluate=False)


def at_most(left, right):
    return sp.Le(left, right, evaluate=False)


def is_proved(claim, given):
    inquiry = Inquiry(Translator([claim, *given]).statement(claim, given))
    inquiry.prove(1)
    return inquiry.proved and inquiry.statement.is_proved_by(inquiry.proof())


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (equal(area(x**2 + a * x, 0, t), t**3 / 3 + a * t**2 / 2), []),
        (equal(area(1 / sqrt(x), 0, t), 2 * sqrt(t)), [t > 0]),
        (equal(area(a * x**-a, 1, oo), a / (a - 1)), [a > 1]),
        (equal(area(log(1 - x), 0, 1), -1), []),
        (equal(area(x * sin(x), 0, t), sin(t) - t * sp.cos(t)), []),
        (equal(area(sin(x) * exp(-x), 0, oo), sp.S.Half), []),
        (equal(area(1 / (x * (x + 1)), 1, oo), log(2)), []),
        (equal(area(1 / (1 + x**2), -oo, oo), pi), []),
        (equal(area(x * exp(-r * x), oo, t), -(t / r + 1 / r**2) * exp(-r * t)), [r > 0]),
        (equal(area(exp(t * x) * NORMAL, -oo, oo), exp(mu * t + b**2 * t**2 / 2)), [b > 0]),
        (equal(area(NORMAL, -oo, t), (1 + erf((t - mu) / (b * sqrt(2)))) / 2), [b > 0]),
        (equal(area(x ** (2 * n) * exp(-(x**2)), -oo, oo), gamma(n + sp.S.Half)), []),
        (equal(area(x ** (-a - 1) * exp(-b / x), 0, oo), gamma(a) / b**a), [a > 0, b > 0]),
        (equal(area(x * (1 - x) ** n, 0, 1), 1 / ((n + 1) * (n + 2))), []),
        (equal(area(Min(1, a / x**2), 0, oo), 2 * sqrt(a)), [a > 0]),
        (equal(area(Abs(x), 0, t), t * Abs(t) / 2), []),
        (equal(area(Max(0, a - x), 0, oo), Max(a, 0) ** 2 / 2), []),
        (equal(area(x * Derivative(f(x), x), 0, 1), f(1) - area(f(x), 0, 1)), [LIPSCHITZ]),
        (equal(area(f(2 * x), 0, 1), area(f(x), 0, 2) / 2), [BOUNDED]),
        (equal(area(f(x), a, b) + area(f(x), b, t), area(f(x), a, t)), [BOUNDED]),
        (equal(Derivative(area(exp(x**3), 0, t**2), t), 2 * t * exp(t**6)), []),
        (equal(area(2 * x * sl.P(Abs(X) > x), 0, oo), sl.E(X**2)), []),
        (equal(area(1 / x, 1, oo), oo), []),
        (at_most(area(f(x), a, b), L * (b - a)), [a <= b, BOUNDED]),
        (at_most(Abs(area(f(x), 0, 1)), area(Abs(f(x)), 0, 1)), [BOUNDED]),
        (at_most(area(exp(-(x**2)), t, oo), exp(-(t**2)) / (2 * t)), [t > 0]),
        (equal(series(k * r ** (k - 1), 1), 1 / (1 - r) ** 2), [Abs(r) < 1]),
        (equal(series(k**2 * x**k / factorial(k), 0), x * (x + 1) * exp(x)), []),
        (equal(series(x ** (2 * k) / (2**k * factorial(k)), 1), exp(x**2 / 2) - 1), []),
        (at_most(series(1 / k**2, n + 1), 1 / n), []),
        (at_most(series(1 / (2**k + 1), 0), 2), []),
        (equal(sp.Limit(sqrt(log(n) / n), n, oo), 0), []),
    ],
    ids=str,
)
def test_it_is_proved(claim, given):
    assert is_proved(claim, given)


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (equal(area(exp(-r * x), 0, oo), r), [r > 0], "refuted"),
        (equal(area(x**a * exp(-x), 0, oo), gamma(a)), [a > 0], "refuted"),
        (at_most(area(exp(-(x**2)), t, oo), exp(-(t**2)) / (4 * t)), [t > 0], "refuted"),
        (equal(area(x**-2, -1, 1), -2), [], "undefined"),
        (equal(area(sin(x) / x, 0, oo), pi / 2), [], "undefined"),
        (equal(area(x, -oo, oo), 0), [], "undefined"),
    ],
    ids=str,
)
def test_a_fault_is_found_and_not_proved(claim, given, status):
    assert sl.check(claim, given).status == status
    assert not is_proved(claim, given)


@pytest.mark.parametrize(
    "text",
    [
        r"\int_{-\infty}^{\infty} e^{-x^2} \, dx = \Gamma(1/2)",
        r"\int_{-\infty}^0 e^x \, dx = \Gamma(2)",
        r"\int_0^1 e^{-x^2} \, dx = \sqrt{\pi} \operatorname{erf}(1) / 2",
    ],
)
def test_it_is_read_from_latex(text):
    assert sl.check(text)


@pytest.mark.parametrize("expr", [area(exp(x), -oo, t), area(exp(-(x**2)), -oo, oo), gamma(t + 1), erf(t)], ids=str)
def test_what_is_printed_reads_back(expr):
    assert sl.parse(sl.latex(expr)).dummy_eq(expr)
