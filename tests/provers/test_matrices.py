"""Methods for matrices prove what they are for and not its near miss, and computed answers are the textbook's."""

import pytest
import sympy as sp
from sympy import Eq, Identity, Sum, Trace

import symlearn as sl
from symlearn import Derivation, Dot, E, ForAll, Norm, PositiveSemidefinite

from .test_methods import proves

m, d = sp.symbols("m d", integer=True, positive=True)
i, (s, z), (lam, mu) = sp.Symbol("i", integer=True), sp.symbols("s z", real=True), sp.symbols("lam mu", positive=True)
A, B, X = sp.MatrixSymbol("A", d, d), sp.MatrixSymbol("B", d, d), sp.MatrixSymbol("X", m, d)
u, v, w = (sp.MatrixSymbol(name, d, 1) for name in "uvw")
y, x, each, noise = sp.MatrixSymbol("y", m, 1), sl.VectorSequence("x", d), (i, 1, m), sl.RandomVector("e", d)
white = [Eq(E(noise), sp.ZeroMatrix(d, 1)), Eq(sl.Var(noise), Identity(d))]

# For each method: a claim with a place for k, the right k, a wrong k, and the hypotheses.
METHODS = {
    "equal on all vectors": (lambda k: Eq(X * A, k * X), 2, 1, [ForAll(Eq(X * (A * v - v), X * v), v)]),
    "a stated sum of vectors": (
        lambda k: Eq(Sum(Dot(A * w, x[i]), each), k * Dot(A * w, u)),
        2,
        1,
        [Eq(sl.MatrixSum(x[i], each), 2 * u)],
    ),
    "a stated sum of outer products": (
        lambda k: Eq(Sum(Dot(x[i], A * x[i]), each), k * Trace(A)),
        m,
        1,
        [Eq(sl.MatrixSum(x[i] * x[i].T, each), m * Identity(d))],
    ),
    "a determinant by eigenvalues": (
        lambda k: Eq(sp.Determinant(A + Identity(d)), sp.Product(sl.Eigenvalue(A, i) + k, (i, 1, d))),
        1,
        2,
        [sp.Q.symmetric(A)],
    ),
}


@pytest.mark.parametrize("method", METHODS)
def test_it_proves_the_claim_and_not_its_near_miss(method):
    claim, right, wrong, given = METHODS[method]
    assert proves(claim(right), given, 2)
    assert not proves(claim(wrong), given, 1)


def test_equal_on_one_vector_is_not_equal():
    assert not proves(Eq(A, B), [ForAll(Eq(A * u + v, B * u + v), v)], 1)


def test_a_minimiser_of_a_sum_of_entries_beats_any_other_vector():
    cost = sl.Norm1(w) + Dot(v, w)
    assert proves(cost.subs(w, u) <= cost, [sl.Minimises(u, cost, w)], 1)


def test_a_matrix_is_semidefinite_if_an_equal_one_is():
    given = [Eq(A * B, X.T * X), PositiveSemidefinite(X.T * X - A)]
    assert proves(PositiveSemidefinite(A * B - A), given, 0)
    assert not proves(PositiveSemidefinite(A * B - B), given, 0)


def test_a_quadratic_in_the_noise_has_a_mean():
    assert proves(sl.Integrable(Norm(X * noise - y) ** 2), white, 0)
    assert not proves(sl.Integrable(Norm(X * noise - y) ** 2), white[:1], 0)


@pytest.mark.parametrize(
    ("slopes", "answer"),
    [
        (sl.Hessian(Dot(w, A * w), w), A + A.T),
        (sl.Hessian(sp.exp(Dot(u, w)), w, at=v), sp.exp(Dot(u, v)) * u * u.T),
        (sl.Hessian(Sum(Dot(w, x[i]) ** 3, each), w), 6 * sl.MatrixSum(Dot(w, x[i]) * x[i] * x[i].T, each)),
        (sl.Jacobian(X * w - y, w), X),
    ],
)
def test_hessians_and_jacobians_are_computed(slopes, answer):
    computed = Derivation(slopes).differentiate()
    assert computed and computed.end == answer


@pytest.mark.parametrize(
    ("objective", "answers"),
    [
        ((s - z) ** 2 / 2 + lam * abs(s), {5: 3, 1: 0, -3: -1}),
        ((s - z) ** 2 / 2 + lam * abs(s) + mu * s**2 / 2, {6: 1, 1: 0, -10: -2}),
        ((s - z) ** 2 / 2 + lam * sp.Max(0, 1 - s), {4: 4, 0: 1, -3: -1}),
        ((s - z) ** 2 / 2 + abs(s) + abs(s - 1), {5: 3, 2: 1, sp.S.Half: sp.S.Half, -1: 0, -3: -1}),
    ],
)
def test_a_minimiser_across_kinks_is_computed(objective, answers):
    best = sl.minimise(objective, s)
    assert {at: best.subs({z: at, lam: 2, mu: 3}) for at in answers} == answers


def test_a_kink_that_is_no_minimum_is_not_given_for_one():
    with pytest.raises(sl.CannotCompute):
        sl.minimise(abs(s) + 2 * s, s)
