"""Concentration: how unlikely a variable, or a mean of many, is to be far from its expectation."""

import sympy as sp
from sympy import exp, log

import symlearn as sl
from symlearn import Cases, Derivation, E, ForAll, P, Var

from .probability import chernoff, each, eps, i, n

s, t = sp.Symbol("s", positive=True), sp.Symbol("t", real=True)


sl.chapter(
    "Concentration",
    """A sum of many independent variables with light tails is *concentrated*: the chance of a deviation falls
    exponentially with its size. Each tail bound here is proved in the same three moves. Apply Markov's inequality
    to an exponential of the sum, use independence to split the expectation into a product, and choose the parameter
    that makes the bound least.""",
)


@sl.theorem(title="Hoeffding's lemma")
def hoeffding_lemma() -> Derivation:
    """A bounded variable, less its mean, has a moment generating function no larger than that of a centred Gaussian
    whose standard deviation is half the length of the range."""
    X, (a, b, p, u) = sl.RandomVariable("X"), sp.symbols("a b p u", real=True)
    mgf, bounded = E(exp(t * (X - E(X)))), [X >= a, X <= b]

    two_point = Derivation((1 - p) * exp(-p * u) + p * exp((1 - p) * u), given=[p >= 0, p <= 1]).le(
        exp(u**2 / 8), why="the logarithms agree to first order at $u = 0$; compare their second derivatives"
    )

    def chord(x: sp.Expr) -> sp.Expr:
        return (b - x) / (b - a) * exp(t * (a - E(X))) + (x - a) / (b - a) * exp(t * (b - E(X)))

    bound = exp(t**2 * (b - a) ** 2 / 8)
    wide = (
        Derivation(mgf, given=a < b)
        .le(E(chord(X)), why="a convex function lies below its chord")
        .eq(chord(E(X)))
        .le(bound, using=two_point.at(p=(E(X) - a) / (b - a), u=t * (b - a)))
    )
    return Derivation(mgf, given=bounded).le(bound, by=Cases(wide, sp.Eq(a, b)))


@sl.theorem(title="Hoeffding's inequality")
def hoeffding() -> list[Derivation]:
    """The mean of independent bounded variables is close to its expectation, except with exponentially small chance."""
    Z, a, b = sl.IndependentSequence("Z"), sp.IndexedBase("a", real=True), sp.IndexedBase("b", real=True)
    total, width = sp.Sum(Z[i] - E(Z[i]), each), sl.Named("$V$", sp.Sum((b[i] - a[i]) ** 2, each))
    given, deviation = [ForAll((a[i] <= Z[i]) & (Z[i] <= b[i]), each), width > 0], total / n

    upper = (
        Derivation(P(deviation >= eps), given)
        .eq(P(total >= n * eps), why="multiplying by $n$")
        .le(exp(-s * n * eps) * E(exp(s * total)), using=chernoff, why="for any $s > 0$")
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


def sub_gaussian(variable: sp.Expr, sigma: sp.Expr) -> sp.Basic:
    return sp.Eq(E(variable), 0) & ForAll(E(exp(t * variable)) <= exp(sigma**2 * t**2 / 2), t)


@sl.theorem(title="Sums of sub-Gaussian variables")
def sub_gaussian_sum() -> list[Derivation]:
    """A variable is sub-Gaussian if its moment generating function is at most a Gaussian's. Independent ones add as
    Gaussians do, and the sum has a Gaussian tail."""
    Z, sigma = sl.IndependentSequence("Z"), sp.IndexedBase("sigma", real=True)
    total, V = sp.Sum(Z[i], each), sl.Named("$V$", sp.Sum(sigma[i] ** 2, each))
    given = [ForAll(sub_gaussian(Z[i], sigma[i]), each), V > 0]
    mgf = (
        Derivation(E(exp(t * total)), given)
        .eq(sp.Product(E(exp(t * Z[i])), each))
        .le(sp.Product(exp(sigma[i] ** 2 * t**2 / 2), each), why="each term is sub-Gaussian")
        .eq(exp(V * t**2 / 2))
    )
    tail = (
        Derivation(P(total >= eps), given)
        .le(exp(-s * eps) * E(exp(s * total)), using=chernoff, why="for any $s > 0$")
        .le(exp(V * s**2 / 2 - s * eps), using=mgf)
        .minimise(s)
    )
    return [Derivation(E(total), given).eq(0), mgf, tail]


@sl.theorem(title="The maximal inequality")
def maximal_inequality() -> Derivation:
    """The largest of many sub-Gaussian variables grows only as the root of the logarithm of their number, however
    they depend on each other. Inside an exponential, a sum costs little more than a maximum."""
    Z, sigma, N = sl.RandomSequence("Z"), sp.Symbol("sigma", positive=True), sp.Symbol("N", integer=True, positive=True)
    given, largest = ForAll(sub_gaussian(Z[i], sigma), (i, 1, N)), sl.Sup(Z[i], (i, 1, N))
    total = sp.Sum(exp(s * Z[i]), (i, 1, N))

    soft = Derivation(largest).le(log(total) / s, why="each term is at most the sum")
    several = (
        Derivation(E(largest), N > 1)
        .le(E(log(total)) / s, using=soft, why="for any $s > 0$")
        .le(log(E(total)) / s, why="Jensen's inequality")
        .le(log(N * exp(sigma**2 * s**2 / 2)) / s, why="each term is sub-Gaussian")
        .eq(log(N) / s + sigma**2 * s / 2)
        .minimise(s)
        .eq(sigma * sp.sqrt(2 * log(N)))
    )
    single = Derivation(E(largest), sp.Eq(N, 1)).le(E(Z[1])).eq(0)
    return Derivation(E(largest), given).le(several.end, by=Cases(several, single))


@sl.theorem(title="Bernstein's inequality")
def bernstein() -> Derivation:
    """Where Hoeffding's inequality sees only the range, this one sees the variance too. The tail is Gaussian for
    small deviations, and exponential for large ones."""
    Z, X, M = sl.IndependentSequence("Z"), sl.RandomVariable("X"), sp.Symbol("M", positive=True)
    total, V, room = sp.Sum(Z[i], each), sl.Named("$V$", sp.Sum(Var(Z[i]), each)), 1 - s * M / 3
    given = ForAll(sp.Eq(E(Z[i]), 0) & (abs(Z[i]) <= M), each)

    series = Derivation(exp(t), t < 3).le(1 + t + t**2 / (2 * (1 - t / 3)), why="compare derivatives at $t = 0$")
    mgf = (
        Derivation(E(exp(s * X)), [sp.Eq(E(X), 0), abs(X) <= M, room > 0])
        .le(E(1 + s * X + (s * X) ** 2 / (2 * room)), using=series)
        .eq(1 + s**2 * Var(X) / (2 * room))
        .le(exp(s**2 * Var(X) / (2 * room)), why="$1 + u \\le e^u$")
    )
    tail = (
        Derivation(P(total >= eps), [given, room > 0])
        .le(exp(-s * eps) * E(exp(s * total)), using=chernoff)
        .eq(exp(-s * eps) * sp.Product(E(exp(s * Z[i])), each))
        .le(exp(-s * eps) * sp.Product(exp(s**2 * Var(Z[i]) / (2 * room)), each), using=mgf)
        .eq(exp(s**2 * V / (2 * room) - s * eps))
    )
    bound = exp(-(eps**2) / (2 * V + 2 * M * eps / 3))
    spread = Derivation(P(total >= eps), V > 0).le(
        bound, using=tail.at(s=eps / (V + M * eps / 3)), why="at $s = \\epsilon/(V + M\\epsilon/3)$"
    )
    constant = Derivation(P(total >= eps), sp.Eq(V, 0)).le(bound, using=tail.at(s=3 / (2 * M)), why="at $s = 3/(2M)$")
    return Derivation(P(total >= eps), given).le(bound, by=Cases(spread, constant))


sl.remark(
    """Bernstein's inequality gains most when the variance is far below the square of the range, as it is for
    the losses of a classifier that seldom errs."""
)
