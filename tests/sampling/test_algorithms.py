"""Hypotheses that describe an algorithm are met by running it."""

import pytest
import sympy as sp
from sympy import Eq, Sum

import symlearn as sl
from symlearn import E, ForAll, Norm

(d, T, N), (t, i) = sp.symbols("d T N", integer=True, positive=True), sp.symbols("t i", integer=True)
u, v, rounds, each = sp.MatrixSymbol("u", d, 1), sp.MatrixSymbol("v", d, 1), (t, 1, T), (i, 1, N)
C, q, c = sl.HypothesisClass("C", like=u), sp.IndexedBase("q", real=True), sp.IndexedBase("c", real=True)
g, S = sl.RandomSequence("g"), sl.RandomSequence("S")

in_a_set = [sl.ConvexSet(C), sl.ClosedSet(C), C.contains(u)]
nearest = Norm(sl.Projection(v, C) - u)
normalised = [
    ForAll(Eq(q[1, i], 1), each),
    ForAll(ForAll(Eq(q[t + 1, i], q[t, i] * c[i] ** 2 / Sum(q[t, i] * c[i] ** 2, each)), each), rounds),
]
w = sl.Recursion("w", 1, lambda t, w: w - g[t], first=1)
halving = ForAll(Eq(E(g[t], given=w[t]), w[t] / 2), rounds)
stated = [Eq(S[1], 1), ForAll(Eq(S[t + 1], S[t] - g[t]), rounds), ForAll(Eq(E(g[t], given=S[t]), S[t] / 2), rounds)]

CASES = {
    "a convex set has many members": (nearest <= Norm(v - u), nearest <= Norm(v - u) / 2, in_a_set),
    "weights with two indices": (Eq(Sum(q[T + 1, i], each), 1), Eq(q[T + 1, 1], q[T, 1]), normalised),
    "noise in a recursion": (Eq(E(w[T + 1]), 2**-T), Eq(sl.Var(w[T + 1]), 0), [halving]),
    "noise in a recurrence": (Eq(E(S[T + 1]), 2**-T), Eq(sl.Var(S[T + 1]), 0), stated),
}


@pytest.mark.parametrize("name", CASES)
def test_what_is_true_holds_and_a_slip_is_seen(name):
    true, slip, given = CASES[name]
    assert sl.simulate(true, given, settings=4, trials=200).consistent
    assert sl.simulate(slip, given, settings=8, trials=200).violations


def test_a_recurrence_of_second_order_is_not_run_as_one_of_the_first():
    given = ForAll(ForAll(Eq(q[t + 1, i], q[t, i] + q[t - 1, i]), each), rounds)
    assert not sl.simulate(Eq(q[2, 1], q[1, 1] + q[0, 1]), given, settings=2, trials=200).violations
