"""Functions of independent variables, none of which matters much: reveal them one at a time."""

import sympy as sp
from sympy import Lambda, Sum, exp

import symlearn as sl
from symlearn import Derivation, E, ForAll, FunctionOf, Named, P, Replaced, Var

from .martingales import V, c, k, martingale_tail, space
from .probability import eps, n

f, Z = sp.Function("f", real=True), sl.IndependentSequence("Z", space)
F, others, inside = f(Z[1:n]), (Z[1 : k - 1], Z[k + 1 : n]), [k >= 1, k <= n]


def doob(k: sp.Expr, X: sp.Expr = F) -> sp.Expr:
    return E(X, given=Z[1:k])


def near(G: sp.Expr) -> sp.Basic:
    return (F - c[k] <= G) & (G <= F)


sl.setting(F, V)


@sl.theorem(title="The tail of Doob's martingale", auxiliary=True)
def doob_tail() -> Derivation:
    """Let $f$ lie at most $c_k$ above some $G_k$ that does not depend on $Z_k$. Learning $Z_k$ leaves the mean of $G_k$
    where it was, so it moves that of $f$ within a known interval of length $c_k$."""
    G = sl.RandomSequence("G")
    given = [ForAll(near(G[k]), (k, 1, n)), ForAll(FunctionOf(G[k], others), (k, 1, n)), V > 0]
    move, start = doob(k) - doob(k - 1), doob(k, G[k]) - doob(k - 1)
    return (
        Derivation(P(F - E(F) >= eps), given)
        .eq(P(Sum(move, (k, 1, n)) >= eps), why="the sum telescopes")
        .le(exp(-2 * eps**2 / V), using=martingale_tail.at(D=Lambda(k, move), A=Lambda(k, start)))
    )


@sl.theorem(title="McDiarmid's inequality")
def mcdiarmid() -> list[Derivation]:
    """A function of independent variables, none of which can change it much, is as concentrated as a sum would be.
    Reveal the variables one at a time, and compare $f$ with its least value over the next one."""
    x, differences = space.point("x"), sl.BoundedDifferences(f, c, n, space)
    other, given = f(Replaced(Z[1:n], k, x)), [differences, V > 0]
    least = sl.Inf(other, x)
    close = Derivation(ForAll(F - c[k] <= other, x), [differences, *inside]).holds(why="the differences are bounded")
    below = Derivation(F - c[k], [differences, *inside]).le(least, using=close)
    above = Derivation(least, [differences, *inside]).le(F, using=close)
    upper = Derivation(P(F - E(F) >= eps), given).le(
        exp(-2 * eps**2 / V), using=[doob_tail.at(G=Lambda(k, least)), below, above], why="with that infimum for $G_k$"
    )
    lower = Derivation(P(F - E(F) <= -eps), given).le(
        upper.end, using=upper.at(f=lambda z: -f(z), epsilon=eps), why="applied to $-f$"
    )
    return [upper, lower]


sl.remark(
    """For the mean of $n$ variables with values in $[0, 1]$, each $c_i$ is $1/n$, and this is Hoeffding's
    inequality. Its use in learning is that the largest deviation over a whole class has the same bounded
    differences."""
)


@sl.theorem(title="The Efron–Stein inequality")
def efron_stein() -> Derivation:
    """The variance of a function of independent variables is at most the sum of what each contributes when the others
    are held fixed. The steps of Doob's martingale are orthogonal, so their variances add."""
    X, W, copy = sl.RandomVariable("X"), sl.Space("W").random("W"), sl.IndependentCopy(Z)
    redrawn, given = f(Replaced(Z[1:n], k, copy[k])), [sl.Integrable(F**2), *inside]
    old, new, rest = Named("$F$", F), Named("$F_k'$", redrawn), Named("$G_k$", E(F, given=others))
    now, before = doob(k), doob(k - 1)

    jensen = Derivation(E(E(X, given=W) ** 2)).le(E(X**2), why="Jensen's inequality")
    averaged = Derivation(E(new, given=Z[1:n]), given).eq(rest, why="each is the mean over the $k$-th argument")
    cross = Derivation(E(old * new), given).eq(E(old * E(new, given=Z[1:n])), why="the tower rule")
    cross = cross.eq(E(old * rest), using=averaged)
    one = (
        Derivation(E((now - before) ** 2), given)
        .eq(E(doob(k, old - rest) ** 2), why="independence")
        .le(E((old - rest) ** 2), using=jensen.at(X=old - rest, W=Z[1:k]))
        .eq(E(old**2) - E(old * rest), why="the tower rule")
        .eq(E(old**2) - E(old * new), using=cross)
        .eq(E((F - redrawn) ** 2) / 2, why="$F$ and $F_k'$ have the same law")
    )
    return (
        Derivation(Var(F))
        .eq(Sum(E(now**2) - E(before**2), (k, 1, n)), why="the sum telescopes")
        .eq(Sum(E((now - before) ** 2), (k, 1, n)), why="the tower rule")
        .le(Sum(E((F - redrawn) ** 2), (k, 1, n)) / 2, using=one)
    )
