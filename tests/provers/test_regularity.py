"""Facts that each function of a family is convex or Lipschitz."""

import pytest
import sympy as sp

import symlearn as sl
from symlearn import Continuous, Convex, ForAll, Lipschitz, Norm
from symlearn.checking.allowance import giving_up_within
from symlearn.checking.inner import script_of
from symlearn.checking.inquiry import Inquiry

d, n = sp.symbols("d n", integer=True, positive=True)
i, (K, s, t, x, y) = sp.Symbol("i", integer=True), sp.symbols("K s t x y", real=True)
u, v, w = (sp.MatrixSymbol(name, d, 1) for name in "uvw")
f, g, a = sp.Function("f", real=True), sp.Function("g", real=True), sp.IndexedBase("a", real=True)
steady, curved = ForAll(Lipschitz(f(x, w), w, K), x), ForAll(Convex(g(t, x), t), x)


def is_proved(claim, given):
    inquiry = Inquiry(script_of(sl.Derivation(claim, given).holds()).statement)
    with giving_up_within(6_000):
        inquiry.prove(1)
    return inquiry.proved and inquiry.statement.is_proved_by(inquiry.proof())


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (f(x, u) + f(y, u) <= f(x, v) + f(y, v) + 2 * K * Norm(u - v), steady),
        (g((s + 2 * t) / 3, y) <= (g(s, y) + 2 * g(t, y)) / 3, curved),
        (Convex(sp.Sum(g(t, a[i]), (i, 1, n)), t), curved),
        (Continuous(f(1, w) * f(y, w), w), steady),
        (Continuous(g(t), t), Lipschitz(g(t), t, K)),
    ],
)
def test_each_member_has_the_property(claim, given):
    assert is_proved(claim, given)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (f(x, u) <= f(y, v) + K * Norm(u - v), steady),
        (g(y, (s + t) / 2) <= (g(y, s) + g(y, t)) / 2, curved),
        (Continuous(f(x, w), x), steady),
    ],
)
def test_nothing_is_learned_of_the_other_argument(claim, given):
    assert not is_proved(claim, given)
