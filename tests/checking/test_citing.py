"""Citing a theorem inside a longer side. Each is on trust, so `follows` shows that the citation did the work."""

import pytest
import sympy as sp
from sympy import Sum, exp, sin

import symlearn as sl
from symlearn import Derivation, E, ForAll, Inf, P, Sup, Var

i, n, d = sp.Symbol("i", integer=True), *sp.symbols("n d", integer=True, positive=True)
x, y, c, t = *sp.symbols("x y c", real=True), sp.Symbol("t", positive=True)
a, b, f = sp.IndexedBase("a", real=True), sp.IndexedBase("b", real=True), sp.Function("f", real=True)
X, W, Z, each = sl.RandomVariable("X"), sl.RandomVariable("W"), sl.RandomSequence("Z"), (i, 1, n)
space, U, v = sl.Space("S"), sl.RandomVector("U", d), sp.MatrixSymbol("v", d, 1)


def low(u):
    return sp.log(1 + u**4)


def high(u):
    return 3 * sp.atan(u) ** 2 + 4 * u**2


@sl.theorem(name="scalar", on_trust=True)
def _scalar():
    return Derivation(low(x)).le(high(x))


@sl.theorem(name="third", on_trust=True)
def _third():
    return Derivation(E(X**3), [X >= 0, X <= c]).le(c * (Var(X) + E(X) ** 2))


@sl.theorem(name="cubes", on_trust=True)
def _cubes():
    V, s = space.random("V"), space.point("s")
    return Derivation(E(f(V) ** 3), ForAll(abs(f(s)) <= 1, s)).le(E(f(V) ** 2))


CONTEXTS = {
    "the middle of a side": lambda g: c + t * g(y) + y**2,
    "a sum": lambda g: c + Sum(2 * g(a[i]) + b[i], each) / n,
    "a mean": lambda g: E(g(X)),
    "a conditional mean": lambda g: E(g(X), given=W),
    "a supremum in a mean": lambda g: E(Sup(g(Z[i]), each)),
    "an infimum over the reals": lambda g: Inf(g(f(y)), y),
    "a probability": lambda g: P(Sup(g(Z[i]), each) >= t),
    "a falling context": lambda g: -exp(-Sum(g(a[i]), each)) - P(g(X) < t),
}


@pytest.mark.parametrize("name", CONTEXTS)
def test_a_theorem_is_cited_under(name):
    assert Derivation(CONTEXTS[name](low)).le(CONTEXTS[name](high), using=_scalar).status == "follows"


def test_the_next_side_may_be_written_another_way():
    apart = 3 * Sum(sp.atan(a[i]) ** 2, each) + 4 * Sum(a[i] ** 2, each)
    assert Derivation(Sum(low(a[i]), each)).le(apart, using=_scalar).status == "follows"


def test_a_context_that_turns_the_order_round_is_refuted():
    assert sl.check(P(low(X) < t) <= P(high(X) < t), using=_scalar).status == "refuted"


def test_a_value_may_have_the_index_of_a_sum():
    given, bound = ForAll((Z[i] >= 0) & (Z[i] <= b[i]), each), Sum(b[i] * (Var(Z[i]) + E(Z[i]) ** 2), each)
    assert Derivation(Sum(E(Z[i] ** 3), each), given).le(bound, using=_third.at(X=Z[i], c=b[i])).status == "follows"


@pytest.mark.parametrize(
    ("inside", "values"),
    [(X, {}), (X, {"f": sin}), (sl.Dot(v, U), {"f": lambda z: sin(sl.Dot(v, z)), "V": U})],
)
def test_a_function_is_read_on_the_space_of_the_claim(inside, values):
    assert Derivation(E(sin(inside) ** 3)).le(E(sin(inside) ** 2), using=_cubes.at(**values)).status == "follows"


def test_the_hypothesis_that_fails_is_named():
    given, bound = ForAll(Z[i] >= 0, each), Sum(Var(Z[i]) + E(Z[i]) ** 2, each)
    verdict = sl.check(Sum(E(Z[i] ** 3), each) <= bound, given, using=_third.at(X=Z[i], c=1))
    assert verdict.status == "refuted" and "third needs the hypothesis Z_i ≤ 1" in verdict.reason
