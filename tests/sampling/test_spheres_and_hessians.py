"""Optima over a sphere, and second derivatives in a vector, have the values that NumPy gives."""

import numpy as np
import pytest
import sympy as sp

import symlearn as sl
from symlearn import Dot, Norm

A, u, v = sp.MatrixSymbol("A", 3, 3), sp.MatrixSymbol("u", 3, 1), sp.MatrixSymbol("v", 3, 1)
matrix = np.array([[2.0, 1, -1], [1, 0, 3], [-1, 3, 1]])


@pytest.mark.parametrize(("sphere", "square"), [(Norm(v), 4), (Norm(v) ** 2, 2), (Dot(v, v), 2)])
def test_a_form_on_a_sphere(sphere, square):
    least, *_, greatest = np.linalg.eigvalsh(matrix) * square
    for bound, value in ((sl.Inf, least), (sl.Sup, greatest)):
        assert sl.evaluate(bound(Dot(v, A * v), v, where=sp.Eq(sphere, 2)), {A: matrix}) == pytest.approx(value)


def test_a_hessian_has_all_its_digits():
    a, point = np.array([[30.0], [-1], [2]]), np.array([[-1.0], [2], [1]])
    found = sl.evaluate(sl.Hessian(sp.exp(Dot(u, v)), v), {u: a, v: point})
    np.testing.assert_allclose(found, np.exp(a.T @ point) * a @ a.T, rtol=1e-13)
