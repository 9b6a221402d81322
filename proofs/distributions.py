"""Distributions: the mean as the area under a tail, the Gaussian from its density, and two uses of Chernoff's bound."""

import sympy as sp
from sympy import Product, Sum, exp, log, sqrt

import symlearn as sl
from symlearn import Derivation, E, ForAll, Normal, P, Var

from .probability import chernoff, each, eps, i

t, s = sp.Symbol("t", real=True), sp.Symbol("s", positive=True)


sl.chapter(
    "Distributions and concentration",
    """The first half of this chapter uses what is known of a particular law: the Gaussian, its square, and
    sums of rare events. The second half goes the other way, and drops the assumption that the variable is a
    sum. It is enough that it can be revealed in many small steps, none of which can be foreseen.""",
)


@sl.theorem(title="The mean as an integral of the tail")
def tail_integral() -> Derivation:
    """The mean of a nonnegative variable is the area under its tail. So a bound on the tail gives one on the mean."""
    X = sl.RandomVariable("X")
    return (
        Derivation(E(X), given=X >= 0)
        .eq(E(sp.Integral(sl.Indicator(X > t), (t, 0, sp.oo))), why="$X$ is the length of the interval from 0 to $X$")
        .eq(sp.Integral(P(X > t), (t, 0, sp.oo)), why="Tonelli's theorem")
    )


sl.definition(
    r"""A variable $X$ is *Gaussian* with mean $\mu$ and variance $s^2$, written $X \sim \mathcal{N}(\mu, s^2)$,
    if it has the density $e^{-(x - \mu)^2/(2s^2)}/\sqrt{2\pi s^2}$.""",
    title="The Gaussian law",
)


@sl.theorem(title="The moments and the tail of a Gaussian")
def gaussian_mgf() -> list[Derivation]:
    """The mean, the variance and the moment generating function of a Gaussian are integrals against its density.
    The last gives the tail with which all later ones are compared."""
    mu, r = sp.Symbol("mu", real=True), sp.Symbol("r", positive=True)
    X = sl.RandomVariable("X", law=Normal(mu, s**2))
    mgf = Derivation(E(exp(t * X))).simplify()
    tail = (
        Derivation(P(X - mu >= eps))
        .le(exp(-r * eps) * E(exp(r * (X - mu))), using=chernoff, why="for any $r > 0$")
        .simplify()
        .minimise(r)
    )
    return [Derivation(E(X)).simplify(), Derivation(Var(X)).simplify(), mgf, tail]


sl.definition(
    r"""For laws with the densities $p$ and $q$, the *divergence* $\mathrm{KL}(p \| q)$ is the mean of
    $\log(p(X)/q(X))$ when $X$ has the density $p$.""",
    title="The divergence of densities",
)


@sl.theorem(title="The divergence between two Gaussians")
def gaussian_kl() -> Derivation:
    """The logarithm of the ratio of two Gaussian densities is a quadratic, so its mean needs only two moments. With
    equal variances, what is left is half the squared distance between the means, in standard deviations."""
    (a, b), t = sp.symbols("a b", real=True), sp.Symbol("t", positive=True)
    computed = Derivation(Normal(a, s**2).divergence(Normal(b, t**2))).simplify(why="integrating")
    return computed.eq(log(t / s) + (s**2 + (a - b) ** 2) / (2 * t**2) - sp.S.Half)


@sl.theorem(title="The tails of a χ² variable")
def chi_squared_tail() -> Derivation:
    """The squared length of a Gaussian vector is close to its dimension. The square of a Gaussian has a moment
    generating function only for $t < 1/2$, so the tail is Gaussian only for small deviations."""
    Z, k = sl.IIDSequence("Z", law=Normal(0, 1)), sp.Symbol("k", integer=True, positive=True)
    excess, small = Sum(Z[i] ** 2 - 1, (i, 1, k)), abs(t) <= sp.Rational(1, 4)
    deviation = Sum(Z[i] ** 2, (i, 1, k)) / k - 1
    one = Derivation(E(exp(t * (Z[1] ** 2 - 1))), small).eq(exp(-t) / sqrt(1 - 2 * t)).le(exp(2 * t**2))
    mgf = Derivation(E(exp(t * excess)), small).eq(E(exp(t * (Z[1] ** 2 - 1))) ** k).le(exp(2 * t**2) ** k, using=one)

    def tail(sign: int) -> Derivation:
        return (
            Derivation(P(sign * excess >= k * eps), [eps < 1, s <= sp.Rational(1, 4)])
            .le(exp(-s * k * eps) * E(exp(s * sign * excess)), using=chernoff)
            .le(exp(2 * k * s**2 - s * k * eps), using=mgf.at(t=sign * s))
            .minimise(s)
        )

    upper, lower = tail(1), tail(-1)
    return (
        Derivation(P(abs(deviation) >= eps), eps < 1)
        .le(P(excess >= k * eps) + P(-excess >= k * eps), why="the union bound")
        .le(2 * upper.end, using=[upper, lower])
    )


sl.remark(
    r"""Apply this to the difference of each pair among $N$ points, and take a union bound. A random Gaussian
    projection to about $\log(N)/\varepsilon^2$ dimensions then keeps all their distances, which is the
    Johnson–Lindenstrauss lemma."""
)


@sl.theorem(title="The multiplicative Chernoff bounds")
def multiplicative_chernoff() -> list[Derivation]:
    """A sum of independent terms in $[0, 1]$ is close to its mean in relative terms. The number of terms does not
    appear, so for rare events this says far more than Hoeffding's inequality."""
    Z, gamma = sl.IndependentSequence("Z"), sp.Symbol("gamma", positive=True)
    total, bounded = Sum(Z[i], each), ForAll((Z[i] >= 0) & (Z[i] <= 1), each)
    mu, given = sl.Named(r"$\mu$", E(total)), [bounded, gamma <= 1]
    mgf = (
        Derivation(E(exp(t * total)), bounded)
        .eq(Product(E(exp(t * Z[i])), each))
        .le(Product(1 + (exp(t) - 1) * E(Z[i]), each), why="a convex function lies below its chord")
        .le(Product(exp((exp(t) - 1) * E(Z[i])), each), why="$1 + u \\le e^u$")
        .eq(exp((exp(t) - 1) * mu))
    )
    lower = (
        Derivation(P(total <= (1 - gamma) * mu), given)
        .le(exp(gamma * (1 - gamma) * mu) * E(exp(-gamma * total)), using=chernoff.at(X=-total, t=gamma))
        .le(exp(mu * (exp(-gamma) - 1 + gamma * (1 - gamma))), using=mgf.at(t=-gamma))
        .le(exp(mu * (-(gamma**2) / 2)))
    )
    best = log(1 + gamma)
    rational = Derivation(best).ge(2 * gamma / (2 + gamma))
    exponent = Derivation(gamma - (1 + gamma) * best, gamma <= 1).le(-(gamma**2) / 3, using=rational)
    upper = (
        Derivation(P(total >= (1 + gamma) * mu), given)
        .le(exp(-best * (1 + gamma) * mu) * E(exp(best * total)), using=chernoff)
        .le(exp(mu * (gamma - (1 + gamma) * best)), using=mgf.at(t=best))
        .le(exp(mu * (-(gamma**2) / 3)), using=exponent)
    )
    return [lower, upper]
