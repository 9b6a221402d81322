"""A hypothesis about neighbouring members is not instantiated without end."""

import pytest
import sympy as sp

import symlearn as sl

i, k, t = *sp.symbols("i k", integer=True), sp.Symbol("t", real=True)
a, b, g = sp.IndexedBase("a", real=True), sp.IndexedBase("b", real=True), sp.Function("g", real=True)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (abs(a[2] - a[0]) <= b[1] + b[2], sl.ForAll(abs(a[i] - a[i - 1]) <= b[i], i)),
        (g(2) - g(0) <= 2, sl.ForAll(abs(g(t + 1) - g(t)) <= 1, t)),
        (a[k + 2] >= b[k], sl.ForAll(a[i + 1] >= sp.Max(a[i], b[i]), i)),
    ],
    ids=str,
)
def test_a_few_steps_of_a_recurrence(claim, given):
    sl.assert_proved(claim, given)
