"""Answers are computed: another question gets another answer."""

import pytest
import sympy as sp
from sympy import exp, log, sqrt

import symlearn as sl
from symlearn import Derivation, E, ForAll, Norm, P

m, d, n = sp.symbols("m d n", integer=True, positive=True)
X, y, w = sp.MatrixSymbol("X", m, d), sp.MatrixSymbol("y", m, 1), sp.MatrixSymbol("w", d, 1)
lam, s, eps, B = sp.symbols("lambda s epsilon B", positive=True)
x, p = sp.symbols("x p", real=True)


def test_the_catalogue_arrives_at_the_textbook_answers():
    assert sl.catalogue["least-squares-gradient"].parts[0].end == X.T * (X * w - y) / m
    assert sl.catalogue["normal-equations"].parts[0].end == sp.Eq(X.T * X * w, X.T * y)
    assert sl.catalogue["bayes-classifier"].parts[0].end == (p > sp.Rational(1, 2))
    (best,) = sl.catalogue["hoeffding"].parts[0].chosen.values()
    (width,) = best.atoms(sl.Named)
    assert best == 4 * n * eps / width


def test_ridge_for_least_squares():
    ridge = Norm(X * w - y) ** 2 / m + lam * Norm(w) ** 2
    assert sl.check(sp.Eq(sl.differentiate(ridge, w), 2 * X.T * (X * w - y) / m + 2 * lam * w))
    assert sl.minimise(ridge, w) == sp.Inverse(X.T * X + m * lam * sp.Identity(d)) * X.T * y


def test_unequal_costs_move_the_threshold():
    assert sl.solve(1 - p < 3 * p, p) == (p > sp.Rational(1, 4))
    assert sl.solve(B * (1 - p) < lam * p, p) == (p > B / (B + lam))


def test_another_range_for_hoeffding():
    Z, i = sl.IIDSequence("Z"), sp.Symbol("i", integer=True)
    total, each = sp.Sum(Z[i] - E(Z[i]), (i, 1, n)), (i, 1, n)
    tail = (
        Derivation(P(total >= n * eps), ForAll((Z[i] >= -B) & (Z[i] <= 2 * B), each))
        .le(exp(-s * n * eps) * E(exp(s * total)), using="chernoff")
        .eq(exp(-s * n * eps) * sp.Product(E(exp(s * (Z[i] - E(Z[i])))), each))
        .le(exp(-s * n * eps) * sp.Product(exp(9 * B**2 * s**2 / 8), each), using="hoeffding-lemma")
        .eq(exp(9 * n * B**2 * s**2 / 8 - s * n * eps))
        .minimise(s)
    )
    assert tail, tail.verdict
    assert tail.chosen == {s: 4 * eps / (9 * B**2)}
    assert tail.end == exp(-2 * n * eps**2 / (9 * B**2))
    assert not any(hypothesis.has(s) for hypothesis in tail.given)


def test_a_tail_bound_is_solved_for_its_radius():
    delta = sp.Symbol("delta", positive=True)
    radius = sl.solve(2 * exp(-2 * n * eps**2) <= delta, eps, delta < 1)
    assert radius.lhs == eps and sl.check(sp.Eq(radius.rhs, sqrt(log(2 / delta) / (2 * n))), delta < 1)


@pytest.mark.parametrize(
    ("compute", "message"),
    [
        (lambda: sl.solve(sp.Eq(X.T * X * w, X.T * y), w), "invertible"),
        (lambda: sl.solve(p * x < 1, x), "p ≠ 0"),
        (lambda: sl.solve(sp.Eq(x * exp(x), 1), x), "linear or quadratic"),
        (lambda: sl.solve(x > 0, p), "not a variable"),
        (lambda: sl.minimise(-(x**2), x), "cannot minimise"),
        (lambda: sl.differentiate(abs(x), x), "kinks"),
        (lambda: Derivation(x).differentiate(), "no Derivative"),
    ],
)
def test_without_an_answer_it_says_what_is_missing(compute, message):
    with pytest.raises(sl.CannotCompute, match=message):
        compute()
