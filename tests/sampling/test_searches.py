"""A quantifier over distributions, and a minimiser at a kink."""

import numpy as np
import pytest
import sympy as sp

import symlearn as sl

n, i = sp.Symbol("n", integer=True, positive=True), sp.Symbol("i", integer=True)
q, a = sp.IndexedBase("q", real=True), sp.IndexedBase("a", real=True)
v, w, c = sp.MatrixSymbol("v", 3, 1), sp.MatrixSymbol("w", 3, 1), sp.Symbol("c", real=True)


@pytest.mark.parametrize(("bound", "holds"), [(5, True), (4.9, False)])
def test_every_distribution_includes_those_near_one_point(bound, holds):
    weighted = sp.Sum(q[i] * a[i], (i, 1, n)) <= c
    of_sequences = sl.ForAll(sp.Implies(sl.IsDistribution(q, n, positive=True), weighted), q)
    of_vectors = sl.ForAll(sp.Implies(sl.IsDistribution(w), sl.Dot(w, v) <= c), w)
    assert sl.evaluate(sl.Indicator(of_sequences), {a: [1, 5, 2], n: 3, c: bound}) == holds
    assert sl.evaluate(sl.Indicator(of_vectors), {v: np.array([[1], [5], [2]]), c: bound}) == holds


def test_a_minimiser_is_found_on_a_kink():
    best = sl.ArgMin(sl.Norm(w - v) ** 2 / 2 + sl.Norm1(w), w)
    assert sl.evaluate(best, {v: np.array([[0.5], [-30], [2]])}).ravel() == pytest.approx([0, -29, 1], abs=1e-4)
