"""mpmath's global precision is the user's."""

from concurrent.futures import ThreadPoolExecutor

import mpmath
import numpy as np
import pytest
import sympy as sp
from sympy import stats

import symlearn as sl

x, k = sp.Symbol("x", real=True), sp.Symbol("k", integer=True)
A = sp.MatrixSymbol("A", 2, 2)


def results():
    data = sl.Distribution.regression(lambda u: u, stats.Uniform("u", 0, 1), 1)
    X = sl.RandomVariable("X")
    return [
        sl.Compiled(sp.exp(x) + sp.tanh(x)).precise({x: 0.1}, 40),
        sl.evaluate(sl.OpNorm(A) + sp.Determinant(A), {A: [[1, 2], [3, 4]]}, digits=20),
        sl.evaluate(sp.Integral(sp.exp(-(x**2)), (x, 0, 1)), {}, digits=20),
        sl.evaluate(sp.Limit(sp.sin(x) / x, x, 0) + sp.Sum(1 / k**2, (k, 1, sp.oo)), {}),
        sl.simulate(sl.E(X) <= 3, laws={X: stats.Poisson("P", 2)}),
        str(sl.closed_form(sl.Risk(sl.Loss.squared(), data)(lambda u: u**2))),
    ]


def test_the_global_precision_is_neither_set_nor_read(monkeypatch):
    expected = results()
    with mpmath.workdps(3):
        assert results() == expected
    context, set_globally = type(mpmath.mp), []
    for name in ("prec", "dps"):
        real = getattr(context, name)

        def note(self, value, real=real):
            set_globally.extend([value] * (self is mpmath.mp))
            real.fset(self, value)

        monkeypatch.setattr(context, name, property(real.fget, note))
    assert results() == expected
    assert not set_globally


def test_threads_keep_their_own_digits():
    total = sl.Compiled(sp.Sum(sp.exp(x / k), (k, 1, 200)))
    digits = [5, 300] * 8
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda each: total.precise({x: 1}, each), digits))
    assert found == [total.precise({x: 1}, each) for each in digits]
    assert mpmath.mp.dps == 15


@pytest.mark.parametrize("function", [mpmath.exp, np.frompyfunc(mpmath.exp, 1, 1), lambda u: mpmath.e**u])
def test_a_users_function_still_computes_with_all_the_digits(function):
    found = sl.Compiled(sp.Function("f")(x) / 3).precise({"f": function, x: 1}, 50)
    assert isinstance(found, mpmath.mpf)
    with mpmath.workdps(60):
        assert abs(found - mpmath.e / 3) < 1e-50
