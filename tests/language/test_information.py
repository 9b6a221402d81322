"""Distributions on a finite set, their entropy and their divergence."""

import math

import numpy as np
import pytest
import sympy as sp

import symlearn as sl
from symlearn import KL, Entropy, IsDistribution
from symlearn.language.translator import to_term
from symlearn.render.text import text

n = sp.Symbol("n", integer=True, positive=True)
p, q = sp.IndexedBase("p", real=True), sp.IndexedBase("q", real=True)
u, v = sp.MatrixSymbol("u", n, 1), sp.MatrixSymbol("v", n, 1)


def test_they_print_by_name():
    assert text(to_term(KL(u, v))) == "KL(u‖v)"
    assert text(to_term(Entropy(p, n))) == "H_n(p)"
    assert text(to_term(IsDistribution(p, n))) == "p is a distribution on n points"


def test_a_point_of_probability_zero_adds_nothing():
    values = {u: np.array([[0.0], [1.0]]), v: np.array([[0.5], [0.5]])}
    assert sl.evaluate(KL(u, v), values) == pytest.approx(math.log(2))
    assert sl.evaluate(Entropy(u), values) == 0
    assert sl.evaluate(Entropy(v), values) == pytest.approx(math.log(2))


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (KL(p, q, n) >= 0, [IsDistribution(p, n), IsDistribution(q, n, positive=True)], "proved"),
        (KL(u, v) >= 0, [IsDistribution(u, positive=True), IsDistribution(v, positive=True)], "proved"),
        (KL(p, q, n) >= 0, [IsDistribution(p, n), IsDistribution(q, n)], "undefined"),
        (KL(u, v) >= 0, [IsDistribution(u), sp.Eq(v, 2 * u)], "refuted"),
        (Entropy(p, n) > 0, [IsDistribution(p, n)], "refuted"),
    ],
)
def test_verdicts_go_by_their_meaning(claim, given, status):
    assert sl.check(claim, given).status == status


@pytest.mark.parametrize("arguments", [(p, q), (u, v, n), (u, q, n), (u, u.T), (u, sp.MatrixSymbol("w", 3, 1))])
def test_vectors_and_sequences_are_not_mixed(arguments):
    with pytest.raises(sl.InvalidExpression, match="column vectors of one size, or sequences"):
        KL(*arguments)
