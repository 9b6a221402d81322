"""Probability: the inequalities that hold for every law, and on which the sharper ones are built."""

import sympy as sp
from sympy import exp

import symlearn as sl
from symlearn import Derivation, E, Exists, ForAll, Indicator, P, Var

X, eps = sl.RandomVariable("X"), sp.Symbol("epsilon", positive=True)
n, i = sp.Symbol("n", integer=True, positive=True), sp.Symbol("i", integer=True)
each = (i, 1, n)


sl.chapter(
    "Probability",
    """These inequalities assume almost nothing about the law of a variable, and so they are loose. But every
    sharper bound in the course comes from applying one of them to a well-chosen function of the variable.""",
)


@sl.theorem(title="The union bound")
def union_bound() -> Derivation:
    """Rare events rarely happen, even if there are several and however they depend on each other."""
    A = sl.EventSequence("A")
    return (
        Derivation(P(Exists(A[i], each)))
        .le(E(sp.Sum(Indicator(A[i]), each)), why="if some event happens, their count is at least 1")
        .eq(sp.Sum(P(A[i]), each))
    )


@sl.theorem(title="Jensen's inequality")
def jensen() -> Derivation:
    """A convex function of the mean is at most the mean of the function. It need not be differentiable: the slopes
    of its chords give a line that supports it at the mean.

    The set that holds $X$ may be any interval, or indeed any set over which the function lies below its chords.
    """
    f, (u, v, x, t, c) = sp.Function("f", real=True), sp.symbols("u v x t c", real=True)
    interval = sl.HypothesisClass("I", like=x)
    below_chord = ForAll(f(t * u + (1 - t) * v) <= t * f(u) + (1 - t) * f(v), (t, sp.Interval(0, 1)))
    convex, holds_X = ForAll(ForAll(below_chord, (v, interval)), (u, interval)), interval.contains(X)

    def slope(end: sp.Expr) -> sp.Expr:
        return (f(end) - f(c)) / (end - c)

    rising = Derivation(slope(u), [convex, interval.contains(u), interval.contains(v), u < c, c < v]).le(
        slope(v), why="$f(c)$ lies below the chord from $u$ to $v$"
    )
    inner = [Exists(u < c, (u, interval)), Exists(c < v, (v, interval))]
    steepest = sl.Sup(slope(t), t, where=interval.contains(t) & (t < c))
    support = Derivation(f(c) + steepest * (x - c), [convex, *inner, interval.contains(x)]).le(f(x), using=rising)
    return Derivation(f(E(X)), [convex, holds_X]).le(
        E(f(X)), using=support.at(x=X, c=E(X)), why="take means; if the mean is an end of the set, $X$ is constant"
    )


@sl.theorem(title="Markov's inequality")
def markov() -> list[Derivation]:
    """A nonnegative variable is rarely far above its mean."""
    t = sp.Symbol("t", positive=True)
    return [
        Derivation(P(X > t), given=[X >= 0]).le(P(X >= t), why="the first event implies the second"),
        Derivation(P(X >= t), given=[X >= 0])
        .eq(E(Indicator(X >= t)), why="a probability is the mean of an indicator")
        .le(E(X / t), why="the indicator is at most $X/t$")
        .eq(E(X) / t),
    ]


@sl.theorem(title="Chebyshev's inequality")
def chebyshev() -> Derivation:
    """A variable is rarely many standard deviations from its mean. This is Markov's inequality for the squared
    distance."""
    return (
        Derivation(P(abs(X - E(X)) >= eps))
        .eq(P((X - E(X)) ** 2 >= eps**2), why="squaring keeps the order of nonnegative numbers")
        .le(Var(X) / eps**2, using=markov)
    )


@sl.theorem(title="The weak law of large numbers")
def weak_law_of_large_numbers() -> list[Derivation]:
    """Averaging $n$ independent copies divides the variance by $n$, so the average settles on the mean."""
    Z, sigma = sl.IIDSequence("Z"), sp.Symbol("sigma", real=True)
    average = sp.Sum(Z[i], each) / n
    tail = (
        Derivation(P(abs(average - E(Z[1])) >= eps), given=sp.Eq(Var(Z[1]), sigma**2))
        .le(Var(average) / eps**2, using=chebyshev)
        .eq(sigma**2 / (n * eps**2), why="the variances of independent variables add")
    )
    return [tail, Derivation(sp.Limit(tail.end, n, sp.oo)).eq(0)]


sl.remark(
    r"""To be within $\varepsilon$ with probability $1 - \delta$, this bound asks for
    $\sigma^2/(\delta\varepsilon^2)$ examples. For bounded variables, the next chapter replaces $1/\delta$ by
    $\log(1/\delta)$."""
)


@sl.theorem(title="The Chernoff bound")
def chernoff() -> Derivation:
    """Markov's inequality for an exponential of the variable. It holds for each $t > 0$, so one can choose the best."""
    t, level = sp.Symbol("t", positive=True), sp.Symbol("epsilon", real=True)
    return (
        Derivation(P(X >= level))
        .eq(P(exp(t * X) >= exp(t * level)), why="the exponential is increasing")
        .le(exp(-t * level) * E(exp(t * X)), using=markov)
    )
