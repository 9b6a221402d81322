"""Sequences are run from their recurrences, and stated laws and orders are built."""

import numpy as np
import pytest
import sympy as sp
from sympy import Eq, Q, Sum, exp

import symlearn as sl
from symlearn import Dot, E, ForAll, Norm, P, PositiveSemidefinite, Var
from symlearn.language.translator import Translator
from symlearn.refuters import Search

T, d = sp.symbols("T d", integer=True, positive=True)
t = sp.Symbol("t", integer=True)
R, gamma, L, c = sp.symbols("R gamma L c", positive=True)
w, x = sl.VectorSequence("w", d), sl.VectorSequence("x", d)
y, a, p = (sp.IndexedBase(name, real=True) for name in "yap")
u, A, B = sp.MatrixSymbol("u", d, 1), sp.MatrixSymbol("A", d, d), sp.MatrixSymbol("B", d, d)
X, Y, s, W = sl.RandomVariable("X"), sl.RandomVariable("Y"), sl.IndependentSequence("s"), sl.RandomSequence("W")
steps, half, third = (t, 1, T), sp.S.Half, sp.Rational(1, 3)


def perceptron(first, radius):
    mistakes = (t, first, T - 1 + first)
    return [
        Eq(w[first], sp.ZeroMatrix(d, 1)),
        Eq(Norm(u), 1),
        ForAll(Eq(w[t + 1], w[t] + y[t] * x[t]), mistakes),
        ForAll(Eq(y[t], 1) | Eq(y[t], -1), mistakes),
        ForAll(y[t] * Dot(w[t], x[t]) <= 0, mistakes),
        ForAll(y[t] * Dot(u, x[t]) >= gamma, mistakes),
        ForAll(Norm(x[t]) <= radius, mistakes),
    ]


def descent(step):
    given = [PositiveSemidefinite(A), PositiveSemidefinite(L * sp.Identity(d) - A), T >= 3]
    given.append(ForAll(Eq(w[t + 1], w[t] - step / L * A * w[t]), (t, 0, T - 1)))
    return Dot(w[T], A * w[T]) <= Dot(w[0], A * w[0]), given


def signs(variance):
    return Eq(Var(Sum(s[t], steps)), variance), [ForAll(Eq(P(Eq(s[t], k)), half), steps) for k in (1, -1)]


decay = [ForAll(a[t] > 0, (t, 1, T + 1)), ForAll(a[t] - a[t + 1] >= c * a[t] ** 2, steps), T >= 3]
growth = [Eq(a[0], 1), ForAll(Eq(a[t] - a[t - 1], exp(a[t - 1])), steps), T >= 2]
walk = [Eq(W[1], 0), ForAll(Eq(W[t + 1], W[t] + s[t]), steps), ForAll(Eq(E(s[t]), 0), steps), T >= 2]
weights = [ForAll(p[t] > 0, steps), Eq(Sum(p[t], steps), 1), T >= 4]
coins = [Eq(P(Eq(X, 7)), third), Eq(P(Eq(Y, 5)), sp.Rational(2, 7))]
order = [PositiveSemidefinite(B - A), Q.positive_definite(A), d >= 3]

# A true claim and a slip in it, each with its hypotheses.
PAIRS = {
    "the perceptron": [((R / gamma) ** k >= T, perceptron(1, R)) for k in (2, 1)],
    "the perceptron from 0, in the unit ball": [(gamma**-k >= T, perceptron(0, 1)) for k in (2, 1)],
    "gradient descent": [descent(step) for step in (1, 3)],
    "a recurrent inequality": [(a[T + 1] <= 1 / (k * c * T), decay) for k in (1, 4)],
    "irrational terms": [(a[T] >= bound, growth) for bound in (40, 50)],
    "a random walk": [(Eq(E(W[T + 1] ** 2), Sum(E(s[t] ** 2), (t, k, T))), walk) for k in (1, 2)],
    "probabilities": [(Sum(p[t] ** 2, steps) >= k / T, weights) for k in (1, 2)],
    "random signs": [signs(variance) for variance in (T, T**2)],
    "two stated laws": [(P(Eq(X, 7) & Eq(Y, 5)) <= bound, coins) for bound in (third, sp.Rational(2, 21))],
    "a semidefinite order": [(PositiveSemidefinite(gap), order) for gap in (A.inv() - B.inv(), B * B - A * A)],
}


def search(claim, given):
    return Search(Translator([claim, *given]).statement(claim, given), thorough=False)


@pytest.mark.parametrize("name", PAIRS)
def test_the_slip_is_refuted_and_the_claim_has_instances(name):
    true, slip = (search(*pair) for pair in PAIRS[name])
    assert slip.run(3).status == "refuted"
    assert any(true.run(effort) is None and true.passed for effort in (1, 2))


@pytest.mark.parametrize("name", [name for name in PAIRS if "unit ball" not in name])
def test_sampling_tells_the_claim_from_its_slip(name):
    true, slip = PAIRS[name]
    sl.assert_consistent(*true, settings=2, trials=100, seed=0)
    assert any(sl.simulate(*slip, settings=count, trials=100).violations for count in (4, 48))


def test_the_inputs_of_a_function_meet_a_recurrence_or_add_up_to_one():
    halving = [ForAll(Eq(a[t + 1], a[t] / 2), steps)]
    sl.assert_matches(a[T + 1], lambda a, T: a[0] / 2**T, halving, inputs=20)
    sl.assert_matches(Sum(p[t] * a[t], steps), lambda p, a: np.average(a, weights=p), weights, inputs=20)
    with pytest.raises(AssertionError, match="does not compute"):
        sl.assert_matches(a[T + 1], lambda a, T: a[0] / (2 * T), halving, inputs=20)
