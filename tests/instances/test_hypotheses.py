"""Hypotheses that drawn values would almost never meet are met by construction, at the first effort that counts."""

import pytest
import sympy as sp
from sympy import Eq, Sum

import symlearn as sl
from symlearn import Dot, E, ForAll, Norm, Var
from symlearn.checking.inquiry import Inquiry
from symlearn.language.translator import Translator
from symlearn.status import Status

s, t, mean, spread = sp.symbols("s t mu sigma", real=True)
n, d = sp.symbols("n d", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
f, each = sp.Function("f", real=True), (i, 1, n)
u, v, p, q = (sp.MatrixSymbol(name, d, 1) for name in "uvpq")
M, X, noise = sp.MatrixSymbol("M", n, d), sl.IndependentSequence("X"), sl.RandomVector("e", d)
point, step = sl.VectorSequence("x", d), sl.VectorSequence("g", d)
chord = f(s * p + (1 - s) * q) <= s * f(p) + (1 - s) * f(q)

# A claim with a place for k, which is true at 1 and false at 2, and the hypotheses.
CASES = {
    "convexity": (
        lambda k: f(t * u + (1 - t) * v) <= t * f(u) + (1 - k * t) * f(v),
        [ForAll(ForAll(ForAll(chord, (s, sp.Interval(0, 1))), p), q), t >= 0, t <= 1],
    ),
    "means and variances": (
        lambda k: Eq(Var(Sum(X[i], each)), n**k * spread**2),
        [ForAll(Eq(E(X[i]), mean), each), ForAll(Eq(Var(X[i]), spread**2), each)],
    ),
    "white noise": (
        lambda k: Eq(E(Norm(noise) ** 2), d**k * spread**2),
        [Eq(E(noise * noise.T), spread**2 * sp.Identity(d))],
    ),
    "orthonormal columns": (lambda k: Eq(Norm(M * u), k * Norm(u)), [Eq(M.T * M, sp.Identity(d))]),
    "a recurrence without end": (
        lambda k: Eq(Dot(point[j + 1] - point[j], u), -k * t * Dot(step[j], u)),
        [ForAll(Eq(point[i + 1], point[i] - t * step[i]), i)],
    ),
}


def searched(claim, given):
    search = Inquiry(Translator([claim, *given]).statement(claim, given)).search
    search.thorough = False
    search.run(1)
    return search


@pytest.mark.parametrize("case", CASES)
def test_the_slip_is_refuted_and_the_step_is_not(case):
    claim, given = CASES[case]
    assert searched(claim(2), given).finding.status is Status.REFUTED
    right = searched(claim(1), given)
    assert right.finding is None and right.example is not None


def test_an_idempotent_matrix_may_be_oblique_or_symmetric():
    H = sp.MatrixSymbol("H", d, d)
    assert searched(Norm(H * u) <= Norm(u), [Eq(H * H, H)]).finding.status is Status.REFUTED
    assert searched(Eq(H * u, u), [Eq(H * H, H), Eq(H.T, H)]).finding.status is Status.REFUTED
