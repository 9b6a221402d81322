"""Martingales: sums whose terms may depend on the past, but cannot be foreseen from it."""

import sympy as sp
from sympy import Eq, Lambda, Sum, exp

import symlearn as sl
from symlearn import Cases, Derivation, E, ForAll, FunctionOf, Induction, P

from .probability import chernoff, each, eps, i, n

k = sp.Symbol("k", integer=True)
s, c, space = sp.Symbol("s", positive=True), sp.IndexedBase("c", real=True), sl.Space("Z")
V = sl.Named("$V$", Sum(c[i] ** 2, each))
Z, D = sl.RandomSequence("Z", space), sl.RandomSequence("D")


def fair(X: sp.Expr, A: sp.Expr, b: sp.Expr, W: sp.Expr) -> list[sp.Basic]:
    """Given W, X has mean 0 and lies in a known interval of length b, which therefore holds 0."""
    return [Eq(E(X, given=W), 0), FunctionOf(A, W), (A <= X) & (X <= A + b), (-b <= A) & (A <= 0)]


sl.definition(
    r"""Terms $D_1, D_2, \dots$ are *martingale differences* if each $D_i$ is a function of $Z_1, \dots, Z_i$,
    and has mean 0 given $Z_1, \dots, Z_{i-1}$. Think of the winnings in the rounds of a fair game.""",
    title="Martingale differences",
)


@sl.theorem(title="Hoeffding's lemma, conditionally", auxiliary=True)
def conditional_hoeffding() -> Derivation:
    """The proof of Hoeffding's lemma goes through given $W$, and the interval may then move with $W$."""
    X, A, W = sl.RandomVariable("X"), sl.RandomVariable("A"), sl.Space("W").random("W")
    b, p, u = sp.symbols("b p u", real=True)
    mgf, given = E(exp(s * X), given=W), fair(X, A, b, W)
    two_point = Derivation((1 - p) * exp(-p * u) + p * exp((1 - p) * u), given=[p >= 0, p <= 1]).le(exp(u**2 / 8))

    def chord(x: sp.Expr) -> sp.Expr:
        return (A + b - x) / b * exp(s * A) + (x - A) / b * exp(s * (A + b))

    wide = (
        Derivation(mgf, b > 0)
        .le(E(chord(X), given=W), why="a convex function lies below its chord")
        .eq(chord(0))
        .le(exp(s**2 * b**2 / 8), using=two_point.at(p=-A / b, u=s * b))
    )
    flat = Derivation(mgf, b <= 0).le(E(1, given=W)).le(wide.end)
    return Derivation(mgf, given).le(wide.end, by=Cases(wide, flat))


@sl.theorem(title="The tail of a martingale", auxiliary=True)
def martingale_tail() -> Derivation:
    """Take the terms off the end one at a time. Given the past, the last is a bounded variable of mean 0."""
    A = sl.RandomSequence("A")
    given = [ForAll(fact, each) for fact in (FunctionOf(D[i], Z[1:i]), *fair(D[i], A[i], c[i], Z[1 : i - 1]))]

    def tilted(k: sp.Expr) -> sp.Expr:
        return exp(s * Sum(D[i], (i, 1, k)))

    last = conditional_hoeffding.at(X=D[k + 1], A=A[k + 1], W=Z[1:k], b=c[k + 1])
    step = (
        Derivation(E(tilted(k + 1)))
        .eq(E(tilted(k) * E(exp(s * D[k + 1]), given=Z[1:k])), why="the tower rule")
        .le(E(tilted(k) * exp(s**2 * c[k + 1] ** 2 / 8)), using=last)
        .le(exp(s**2 * Sum(c[i] ** 2, (i, 1, k)) / 8) * exp(s**2 * c[k + 1] ** 2 / 8))
    )
    mgf = Derivation(E(tilted(n)), given).le(exp(s**2 * Sum(c[i] ** 2, each) / 8), by=Induction((k, 0, n), step))
    return (
        Derivation(P(Sum(D[i], each) >= eps), [*given, V > 0])
        .le(exp(-s * eps) * E(tilted(n)), using=chernoff, why="for any $s > 0$")
        .le(exp(s**2 * V / 8 - s * eps), using=mgf)
        .minimise(s)
    )


@sl.theorem(title="The Azuma–Hoeffding inequality")
def azuma_hoeffding() -> Derivation:
    """Hoeffding's inequality does not need independence. It is enough that each term is bounded, and has mean 0
    whatever came before it."""
    difference = FunctionOf(D[i], Z[1:i]) & Eq(E(D[i], given=Z[1 : i - 1]), 0) & (abs(D[i]) <= c[i])
    return Derivation(P(Sum(D[i], each) >= eps), [ForAll(difference, each), V > 0]).le(
        exp(-(eps**2) / (2 * V)),
        using=martingale_tail.at(A=Lambda(i, -c[i]), c=Lambda(i, 2 * c[i])),
        why="with intervals of length $2c_i$",
    )
