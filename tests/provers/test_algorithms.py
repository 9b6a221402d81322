"""What the analyses of gradient methods need: sums over a recursion, projections, random vectors, and two lemmas."""

import pytest
import sympy as sp
from sympy import Eq, Sum, exp, log

import symlearn as sl
from symlearn import Dot, E, ForAll, Integrable, Norm
from symlearn.checking.allowance import giving_up_within
from symlearn.checking.inquiry import Inquiry
from symlearn.language.translator import Translator

(d, n), t = sp.symbols("d n", integer=True, positive=True), sp.Symbol("t", integer=True)
L, eta, D = sp.symbols("L eta D", positive=True)
f, p, loss = sp.Function("f", real=True), sp.IndexedBase("p", real=True), sp.IndexedBase("ell", real=True)
x, u, v = (sp.MatrixSymbol(name, d, 1) for name in "xuv")
C, U, V = sl.HypothesisClass("C", like=x), sl.RandomVector("U", d), sl.RandomVector("V", d)
each, smooth, convex = (t, 1, n), sl.Smooth(f(x), x, L), sl.Convex(f(x), x)


def slope(at):
    return sl.Grad(f(x), x, at=at)


a = sl.Recursion("a", 1, lambda t, a: sp.sin(a) + p[t], first=1)
w = sl.Recursion("w", v, lambda t, w: w - eta * slope(w), first=1)
z = sl.Recursion("z", v, lambda t, z: sl.Projection(2 * z, C), first=1)
change, diameter = slope(u) - slope(v), ForAll(ForAll(Norm(x - u) <= D, (u, C)), (x, C))
squares = [Integrable(Norm(U - u) ** 2), Integrable(Norm(V) ** 2)]
weights = [ForAll((p[t] > 0) & (loss[t] >= 0) & (loss[t] <= 1), each), Eq(Sum(p[t], each), 1)]
mixed, mean = log(Sum(p[t] * exp(-eta * loss[t]), each)), Sum(p[t] * loss[t], each)


def is_proved(claim, given, work):
    inquiry = Inquiry(Translator([claim, *given]).statement(claim, given))
    with giving_up_within(work):
        for depth in range(3):
            inquiry.prove(depth)
    return inquiry.proved and inquiry.statement.is_proved_by(inquiry.proof())


# Each has a claim, its hypotheses, and a near miss: a false claim, or the hypotheses without one that is needed.
CASES = {
    "telescoping": (
        Eq(Sum(a[t + 1] ** 2 - a[t] ** 2, each), a[n + 1] ** 2 - 1),
        [],
        Eq(Sum(a[t + 1] - a[t], each), a[n] - 1),
    ),
    "a lemma at a member": (f(w[n]) - f(u) <= Dot(slope(w[n]), w[n] - u), [smooth, convex], [smooth]),
    "a projected step": (C.contains(z[n + 1]), [sl.ConvexSet(C), sl.ClosedSet(C)], [sl.ClosedSet(C)]),
    "a diameter": (Norm(v - x) ** 2 <= D**2, [diameter, C.contains(v), C.contains(x)], [diameter, C.contains(v)]),
    "an inner product's mean exists": (Integrable(Dot(U, V)), squares, [Integrable(U), Integrable(V)]),
    "a known vector": (
        Eq(E(Dot(U, V)), E(Dot(U, E(V, given=U)))),
        squares,
        Eq(E(Dot(U, V)), E(Dot(U, E(V, given=Norm(U))))),
    ),
    "co-coercivity": (Dot(change, u - v) >= Norm(change) ** 2 / L, [smooth, convex], [smooth]),
    "one round of weights": (mixed <= -eta * mean + eta**2 / 8, weights, mixed <= -eta * mean + eta**2 / 9),
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_proved_and_its_near_miss_is_not(name):
    claim, given, near = CASES[name]
    assert is_proved(claim, given, 15_000)
    assert not is_proved(*((claim, near) if isinstance(near, list) else (near, given)), 3_000)
