"""Steps about maxima, binomials, powers, divergences and recurrences are found with no theorem named."""

import pytest
import sympy as sp
from sympy import Eq, Sum, binomial, exp, log, sqrt

import symlearn as sl
from symlearn import Dot, E, ForAll, Norm, Sup
from symlearn.checking.inquiry import Inquiry
from symlearn.language.translator import Translator

n, d = sp.symbols("n d", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
x, y, r, s = sp.symbols("x y r s", real=True)
a, b, p, q = (sp.IndexedBase(name, real=True) for name in "abpq")
f, g = sp.Function("f", real=True), sp.Function("g", real=True)
X, U, w, v = sl.RandomVariable("X"), sl.RandomSequence("U"), sl.VectorSequence("w", d), sl.VectorSequence("v", d)
each, early = (i, 1, n), (i, 0, n - 1)
POSITIVE = [sl.IsDistribution(p, n, positive=True), sl.IsDistribution(q, n, positive=True)]


def total(term):
    return Sum(term, each)


def subsets(size, most):
    return Sum(binomial(size, i), (i, 0, most))


STEPS = {
    "two maxima": (abs(Sup(a[i], each) - Sup(b[i], each)) <= Sup(abs(a[i] - b[i]), each), []),
    "soft maximum": (E(Sup(U[i], each)) <= log(n) + x, [ForAll(E(exp(U[i] * s)) <= exp(x * s), each), s >= 1, x > 0]),
    "Pascal": (Eq(subsets(n - 1, d) + subsets(n - 1, d - 1), subsets(n, d)), []),
    "few subsets": (subsets(n, d) <= 2**n, [d <= n]),
    "a power of a power": (Eq((x**r) ** (1 / r), x), [x >= 0, r > 0]),
    "a base that may be 0": (abs(x) ** r <= y ** (r - 2) * x**2, [abs(x) <= y, y > 0, r >= 2]),
    "Hölder": (
        total(a[i] * b[i]) <= total(abs(a[i]) ** r) ** (1 / r) * total(abs(b[i]) ** s) ** (1 / s),
        [r > 1, s > 1, Eq(1 / r + 1 / s, 1)],
    ),
    "Pinsker": (total(abs(p[i] - q[i])) ** 2 <= 2 * sl.KL(q, p, n), POSITIVE),
    "entropy": (sl.Entropy(p, n) <= log(n), [sl.IsDistribution(p, n)]),
    "a defined sequence": (Eq(total(q[i]), 1), [ForAll(Eq(q[i], exp(a[i]) / Sum(exp(a[j]), (j, 1, n))), each)]),
    "telescoping from 0": (Sum(a[i], early) <= b[0] + n, [ForAll(a[i] <= b[i] - b[i + 1] + 1, early), b[n] >= 0]),
    "a bound on each term": (total(a[i]) <= 2, [ForAll(a[i] <= 1 / i**2, each)]),
    "growing weights": (total(sqrt(i) * (a[i] - a[i + 1])) <= r * sqrt(n), [ForAll(a[i] <= r, each), a[n + 1] >= 0]),
    "a root in a recurrence": (a[n + 1] >= 1, [ForAll(Eq(a[i + 1], sqrt(1 + a[i] ** 2)), each)]),
    "a recurrence of vectors": (
        2 * total(Dot(v[i], w[i])) <= Norm(w[1]) ** 2 + total(Norm(v[i]) ** 2),
        [ForAll(Eq(w[i + 1], w[i] - v[i]), each)],
    ),
    "a recurrence of means": (
        Sum(a[i], early) <= E(U[0]) + n,
        [ForAll(E(U[i + 1]) <= E(U[i]) - a[i] + 1, early), U[n] >= 0],
    ),
    "subgradients": ((g(r) - g(s)) * (r - s) >= 0, [ForAll(ForAll(f(y) >= f(x) + g(x) * (y - x), y), x)]),
}


@pytest.mark.parametrize("name", STEPS)
def test_it_is_proved(name):
    claim, given = STEPS[name]
    inquiry = Inquiry(Translator([claim, *given]).statement(claim, given))
    inquiry.prove(2)
    assert (proof := inquiry.proof()) and inquiry.statement.is_proved_by(proof)


def test_a_mean_may_be_divided_by_a_power():
    assert sl.check(sl.P(abs(X) >= s) <= E(abs(X) ** r) / s**r, [r > 0, s > 0]).status == "proved"
