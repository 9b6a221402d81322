"""Concentration: how unlikely a variable, or a mean of many, is to be far from its expectation."""

import sympy as sp
from sympy import exp

import symlearn as sl
from symlearn import Derivation, E, ForAll, Indicator, P


@sl.theorem(title="Markov's inequality")
def markov() -> list[Derivation]:
    """A nonnegative variable is rarely far above its mean."""
    X, t = sl.RandomVariable("X"), sp.Symbol("t", positive=True)
    return [
        Derivation(P(X > t), given=[X >= 0]).le(P(X >= t), why="the first event implies the second"),
        Derivation(P(X >= t), given=[X >= 0])
        .eq(E(Indicator(X >= t)), why="a probability is the mean of an indicator")
        .le(E(X / t), why="the indicator is at most $X/t$")
        .eq(E(X) / t),
    ]


@sl.theorem(title="Chebyshev's inequality")
def chebyshev() -> Derivation:
    """A variable is rarely many standard deviations from its mean. This is Markov's inequality for the squared distance."""
    X, eps = sl.RandomVariable("X"), sp.Symbol("epsilon", positive=True)
    return (
        Derivation(P(abs(X - E(X)) >= eps))
        .eq(P((X - E(X)) ** 2 >= eps**2), why="squaring keeps the order of nonnegative numbers")
        .le(sl.Var(X) / eps**2, using=markov)
    )


@sl.theorem(title="Hoeffding's lemma")
def hoeffding_lemma() -> Derivation:
    """A bounded variable has a moment generating function no larger than a Gaussian's of the same width."""
    X, (a, b, t, p, u) = sl.RandomVariable("X"), sp.symbols("a b t p u", real=True)
    mgf, bounded = E(exp(t * (X - E(X)))), [X >= a, X <= b]

    two_point = Derivation((1 - p) * exp(-p * u) + p * exp((1 - p) * u), given=[p >= 0, p <= 1]).le(
        exp(u**2 / 8), why="the logarithms agree to first order at $u = 0$; compare their second derivatives"
    )

    def chord(x: sp.Expr) -> sp.Expr:
        return (b - x) / (b - a) * exp(t * (a - E(X))) + (x - a) / (b - a) * exp(t * (b - E(X)))

    bound = exp(t**2 * (b - a) ** 2 / 8)
    wide = (
        Derivation(mgf, given=[*bounded, a < b])
        .le(E(chord(X)), why="a convex function lies below its chord")
        .eq(chord(E(X)))
        .le(bound, using=two_point.at(p=(E(X) - a) / (b - a), u=t * (b - a)))
    )
    return Derivation(mgf, given=bounded).le(bound, using=wide, why="if $a = b$, both sides are 1")


@sl.theorem(title="Hoeffding's inequality")
def hoeffding() -> list[Derivation]:
    """The mean of independent bounded variables is close to its expectation, except with exponentially small chance."""
    n, i = sp.Symbol("n", integer=True, positive=True), sp.Symbol("i", integer=True)
    Z, a, b = sl.IndependentSequence("Z"), sp.IndexedBase("a", real=True), sp.IndexedBase("b", real=True)
    eps, s = sp.symbols("epsilon s", positive=True)
    each = (i, 1, n)
    total, width = sp.Sum(Z[i] - E(Z[i]), each), sp.Sum((b[i] - a[i]) ** 2, each)
    given, deviation = [ForAll((a[i] <= Z[i]) & (Z[i] <= b[i]), each), width > 0], total / n

    upper = (
        Derivation(P(deviation >= eps), given)
        .eq(P(exp(s * total) >= exp(s * n * eps)), why="for any $s > 0$")
        .le(exp(-s * n * eps) * E(exp(s * total)), using=markov)
        .eq(exp(-s * n * eps) * sp.Product(E(exp(s * (Z[i] - E(Z[i])))), each))
        .le(exp(-s * n * eps) * sp.Product(exp(s**2 * (b[i] - a[i]) ** 2 / 8), each), using=hoeffding_lemma)
        .eq(exp(s**2 * width / 8 - s * n * eps))
        .minimise(s)
    )
    lower = Derivation(P(deviation <= -eps), given).le(upper.end, using=upper, why="applied to $-Z_i$")
    both = (
        Derivation(P(abs(deviation) >= eps), given)
        .le(P(deviation >= eps) + P(deviation <= -eps), why="the union bound")
        .le(2 * upper.end, using=[upper, lower])
    )
    return [upper, lower, both]
