"""Claims about stretches, freezing, joint laws and stated laws: each true one is proved, and its near miss refuted."""

import pytest
import sympy as sp
from sympy import Abs, Eq, Sum, exp, log

import symlearn as sl
from symlearn import E, ForAll, FunctionOf, Independent, IndependentCopy, P, Replaced

n, m = sp.symbols("n m", integer=True, positive=True)
i, k = sp.symbols("i k", integer=True)
a, p, t, x = sp.symbols("a p t x", real=True)
X, Y, W, s = map(sl.RandomVariable, "XYWs")
Z, U, D = sl.IIDSequence("Z"), sl.IndependentSequence("U"), sl.RandomSequence("D")
points = sl.IIDSequence("Q", sl.Space())
f, g, h = (sp.Function(name, real=True) for name in "fgh")
c = sp.IndexedBase("c", real=True)
X2, Z2, U2, D2 = map(IndependentCopy, (X, Z, U, D))
S = sl.Sample(sl.Distribution(), m)


def sign(variable):
    return [Eq(P(Eq(variable, value)), sp.Rational(1, 2)) for value in (1, -1)]


def total(term, high=n):
    return Sum(term, (i, 1, high))


differences = ForAll(Eq(E(D[i], given=Z[1 : i - 1]), 0) & FunctionOf(D[i], Z[1:i]), (i, 1, n))
averaged = ForAll(Eq(E(g(x, Y)), h(x)), x)

TRUE = {
    "tower": [Eq(E(E(Y, given=D[1 : k + 1]), given=D[1:k]), E(Y, given=D[1:k]))],
    "nothing given": [Eq(E(Y, given=D[1:0]), E(Y))],
    "regrouped": [Eq(E(Y, given=(D[1:n], D[n + 1])), E(Y, given=D[1 : n + 1]))],
    "irrelevant member": [Eq(E(f(U[1:n]), given=U[0:n]), f(U[1:n]))],
    "dropped": [Eq(E(g(X, Y), given=(X, W)), E(g(X, Y), given=X)), Independent((X, Y), W)],
    "known by a fact": [Eq(E(X * Y, given=W), X * E(Y, given=W)), FunctionOf(X, W)],
    "known from a sample": [Eq(E(S.X[1] * W, given=S), S.X[1] * E(W, given=S))],
    "partly known": [Eq(E(total(Z[i]), given=Z[1:m]), total(Z[i], m) + (n - m) * E(Z[1])), m <= n],
    "adapted sum": [FunctionOf(total(D[i]), Z[1:n]), differences],
    "orthogonal differences": [Eq(E(D[m] * D[n]), 0), m < n, differences],
    "independent function": [Independent(Y, W), FunctionOf(Y, X), Independent(X, W)],
    "frozen": [Eq(E(g(X, Y), given=X), h(X)), Independent(X, Y), averaged],
    "Fubini": [E(g(X, Y)) <= a, Independent(X, Y), ForAll(E(g(x, Y)) <= a, x)],
    "Tonelli": [sl.Integrable(g(X, Y)), Independent(X, Y), ForAll(E(Abs(g(x, Y))) <= a, x)],
    "frozen members": [
        E(f(U[1:n]), given=U[1]) <= a,
        ForAll(E(f(Replaced(U[1:n], 1, x))) <= a, x),
    ],
    "Jensen": [exp(E(Y, given=D[1:k])) <= E(exp(Y), given=D[1:k])],
    "Jensen for log": [E(log(Y), given=X) <= log(E(Y, given=X)), Y > 0],
    "a square of a conditional mean": [sl.Integrable(E(Y, given=W) ** 2), sl.Integrable(Y**2)],
    "Pythagoras": [
        Eq(E((E(Y, given=(X, W)) - E(Y, given=X)) ** 2), E(E(Y, given=(X, W)) ** 2) - E(E(Y, given=X) ** 2)),
        sl.Integrable(Y**2),
    ],
    "a member that is not read": [Eq(E(g(U[1:n], U[n + 2]), given=U[1 : n + 1]), E(g(U[1:n], U[n + 2]), given=U[1:n]))],
    "all members but one": [
        Eq(E(f(U[1:n]), given=(U[1 : m - 1], U[m + 1 : n])), E(f(Replaced(U[1:n], m, U2[m])), given=U[1:n])),
        m <= n,
    ],
    "bounded through another": [sl.Integrable(exp(X)), X <= Y + 1, Y <= a],
    "swapped": [Eq(E(g(Z[1], Z[2])), E(g(Z[2], Z[1])))],
    "shifted": [Eq(E(f(points[1:n])), E(f(points[2 : n + 1])))],
    "redrawn": [Eq(E(f(U[1:n])), E(f(Replaced(U[1:n], i, U2[i]))))],
    "redrawn member": [Independent(f(Replaced(U[1:n], i, U2[i])), U[i])],
    "copied member": [Eq(E((U[1] - U2[1]) ** 2), 2 * sl.Var(U[1]))],
    "dependent copy": [Eq(E(f(D[1:n])), E(f(D2[1:n])))],
    "ghost sample": [Eq(E(f(S)), E(f(IndependentCopy(S))))],
    "put back": [Eq(f(Replaced(Z[1:n], i, Z[i])), f(Z[1:n]))],
    "one difference": [Abs(f(D[1:n]) - f(Replaced(D[1:n], 1, X))) <= c[1], sl.BoundedDifferences(f, c, n)],
    "square of a sign": [Eq(s**2, 1), *sign(s)],
    "three values": [Eq(E(X**2), 2 * p), Eq(P(Eq(X, 1)), p), Eq(P(Eq(X, -1)), p), Eq(P(Eq(X, 0)), 1 - 2 * p)],
    "signed sum": [Eq(E(total(U[i] * c[i]) ** 2), total(c[i] ** 2)), ForAll(sp.And(*sign(U[i])), (i, 1, n))],
    "negated signs": [Eq(E(f(total(Z[i] * c[i]))), E(f(total(-Z[i] * c[i])))), *sign(Z[1])],
    "exchanged by signs": [
        Eq(E(f(total(Z2[i] - Z[i]))), E(f(total(c[i] * (Z2[i] - Z[i]))))),
        ForAll(Eq(c[i], 1) | Eq(c[i], -1), i),
    ],
    "another t": [E(exp(2 * a * X)) <= exp(2 * a**2), ForAll(E(exp(t * X)) <= exp(t**2 / 2), t)],
    "another threshold": [P(X >= 2 * a) <= exp(-4 * a**2), ForAll(P(X >= t) <= exp(-(t**2)), t)],
}
FALSE = {
    "frozen without independence": [Eq(E(g(X, Y), given=X), h(X)), averaged],
    "tower upside down": [Eq(E(E(Y, given=D[1:n]), given=D[1 : n + 1]), E(Y, given=D[1 : n + 1]))],
    "shifted without one law": [Eq(E(f(U[1:n])), E(f(U[2 : n + 1])))],
    "Pythagoras without nesting": [
        Eq(E((E(Y, given=W) - E(Y, given=X)) ** 2), E(E(Y, given=W) ** 2) - E(E(Y, given=X) ** 2))
    ],
    "a member that is not read, but tells": [Eq(E(D[3], given=D[1:2]), E(D[3], given=D[1:1]))],
    "a member twice": [Eq(E(f(Z[1:n])), E(f(Replaced(Z[1:n], 1, Z[2]))))],
    "function of its square": [FunctionOf(X, X**2)],
    "known the other way": [Eq(E(X * Y, given=W), X * E(Y, given=W)), FunctionOf(W, X)],
    "a copy is the original": [Eq(E(f(D[1:n]) * f(D2[1:n])), E(f(D[1:n]) ** 2))],
    "lengths are told apart": [Eq(f(Z[1:n]), f(Z[1 : n + 1])), Eq(Z[n + 1], 0)],
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    claim, *given = TRUE[name]
    sl.assert_proved(claim, given)


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted(name):
    claim, *given = FALSE[name]
    sl.assert_refuted(claim, given)


@pytest.mark.parametrize(
    ("original", "member"),
    [(X, lambda v: v), (Z, lambda v: v[2]), (D, lambda v: v[2])],
    ids=["variable", "sequence", "sample"],
)
def test_a_derivation_assumes_nothing_of_a_copy_between_its_ends(original, member):
    one, other = member(original), member(IndependentCopy(original))
    chain = sl.Derivation(2 * sl.Var(one)).eq(E((one - other) ** 2)).ge(0)
    assert chain and "independent_copy" in chain.rules
    assert chain.given == sl.Derivation(2 * sl.Var(one)).ge(0).given


def test_a_copy_at_an_end_keeps_its_hypotheses():
    chain = sl.Derivation(E(X) ** 2).eq(E(X * X2))
    assert chain and len(chain.given) == 2 and "independent_copy" not in chain.rules


def test_one_citation_may_show_the_hypothesis_of_another():
    bounded = sl.Derivation(E(Y, given=W), Y <= a).le(a)
    tangent = sl.Derivation(X * exp(-X)).le(exp(-1))
    chain = sl.Derivation(E(X * exp(-X), given=W)).le(exp(-1), using=[bounded.at(Y=X * exp(-X), a=exp(-1)), tangent])
    assert chain
