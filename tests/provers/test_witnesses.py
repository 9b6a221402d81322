"""What a general hypothesis says to exist is a witness, however its condition is written."""

import pytest
import sympy as sp

import symlearn as sl
from symlearn import Exists, ForAll, Norm

w, x, y, z = sp.symbols("w x y z", real=True)
eps, d = sp.Symbol("epsilon", positive=True), sp.Symbol("d", integer=True, positive=True)
u, v, p, q = (sp.MatrixSymbol(name, d, 1) for name in "uvpq")
f, g = sp.Function("f", real=True), sp.Function("g", real=True)
near = ForAll(Exists((abs(y - z) <= eps) & (f(z) <= 0), z), y)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (Exists((abs(x - w) <= eps) & (f(w) <= 0), w), near),
        (Exists((w <= x + 2 * eps) & (f(w) < 1), w), near),
        (Exists(f(w) - g(x) > 0, w), ForAll(Exists(f(z) >= g(y) + 1, z), y)),
        (Exists((Norm(q - p) <= eps) & (f(q) <= 0), q), ForAll(Exists((Norm(u - v) <= eps) & (f(v) <= 0), v), u)),
    ],
)
def test_a_general_fact_gives_the_witness(claim, given):
    assert sl.Derivation(claim, given).holds().status == "proved"


def test_the_witness_has_only_what_the_fact_says():
    far = ForAll(Exists((abs(y - z) <= 2 * eps) & (z >= y + 2 * eps), z), y)
    assert sl.check(Exists((abs(x - w) <= eps) & (w >= x + 2 * eps), w), far).status == "refuted"
