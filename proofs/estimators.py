"""Why least squares: it is the best unbiased linear estimator, and the likeliest one if the noise is normal."""

import sympy as sp

import symlearn as sl
from symlearn import Derivation, Dot, E, ForAll, Named, Norm, PositiveSemidefinite

from .least_squares import X, d, m, w, y
from .linear_model import sigma, w_star


@sl.define(latex=r"\operatorname{Cov}(#x)")
def Covariance(x: sp.MatrixExpr) -> sp.MatrixExpr:
    return sl.Var(x)


noise = sl.RandomVector("epsilon", m)
centred = sp.Eq(E(noise), sp.ZeroMatrix(m, 1))
white = [centred, sp.Eq(Covariance(noise), sigma**2 * sp.Identity(m))]
labels, full_rank = Named("$Y$", X * w_star + noise), sp.Q.invertible(X.T * X)
B = Named("$B$", sp.Inverse(X.T * X) * X.T)


sl.chapter(
    "Linear models",
    """We return to linear predictors, with a model of how the labels arise. It shows in what sense least
    squares is the best estimator, and what is gained by giving up that sense: a *penalty* on the weights
    accepts some bias for less variance.""",
)
sl.setting(
    X,
    w_star,
    labels,
    text=r"""The design $X$ is fixed, $w^*$ has the true weights, and $\varepsilon$ is the noise in the labels.""",
)


@sl.theorem(title="The Gauss–Markov theorem")
def gauss_markov() -> list[Derivation]:
    """Least squares is $BY$, which is linear in the labels and unbiased. A linear estimator $AY$ is unbiased just when
    $AX = I$. It is then least squares plus something uncorrelated with it, so it varies at least as much in every
    direction."""
    A = sp.MatrixSymbol("A", d, m)
    unbiased = (
        Derivation(ForAll(sp.Eq(E(A * (X * w + noise)), w), w), centred)
        .iff(ForAll(sp.Eq(A * X * w, w), w), why="the noise has mean 0")
        .iff(sp.Eq(A * X, sp.Identity(d)), why="column by column")
    )
    given, gap = [full_rank, *white, unbiased.end], Covariance(A * labels) - Covariance(B * labels)
    square = (
        Derivation(gap, given)
        .eq(sigma**2 * (A * A.T - B * B.T), why="the covariance of the noise")
        .eq(sigma**2 * (A - B) * (A - B).T, why="$AX = I$, so $AB^\\top = BB^\\top$")
    )
    best = Derivation(PositiveSemidefinite(gap), given).holds(why="squares are nonnegative", using=square)
    return [Derivation(E(B * labels), [full_rank, centred]).eq(w_star, why="$BX = I$"), unbiased, best]


@sl.theorem(title="Maximum likelihood with Gaussian noise")
def gaussian_mle() -> list[Derivation]:
    """If the noise is normal with standard deviation $s$, the labels $y$ have the density $p(w, s)$. It is greatest at
    least squares, with the mean squared residual for $s^2$. That is too small on average, since the fit absorbs $d$
    of the $m$ dimensions of the noise."""
    i, s = sp.Symbol("i", integer=True), sp.Symbol("s", positive=True)
    density = sp.exp(-((y[i, 0] - Dot(w, X[i, :].T)) ** 2) / (2 * s**2)) / (sp.sqrt(2 * sp.pi) * s)
    p = Named("$p(w, s)$", sp.Product(density, (i, 0, m - 1)))
    cost = m * sp.log(sp.sqrt(2 * sp.pi) * s) + Norm(X * w - y) ** 2 / (2 * s**2)
    exponent = Derivation(p).eq(sp.exp(-cost), why="exponents add")

    w_hat = Named("$\\hat w$", sl.minimise(cost, w, full_rank))
    given = [full_rank, Norm(X * w_hat - y) > 0]
    s_hat = Named("$\\hat s$", sl.minimise(cost.subs(w, w_hat), s, given))
    best = {w: w_hat, s: s_hat}
    least = (
        Derivation(cost, given)
        .ge(cost.subs(w, w_hat), why="minimising over $w$")
        .ge(cost.subs(best), why="minimising over $s$")
    )
    greatest = (
        Derivation(p, given)
        .eq(sp.exp(-cost), using=exponent)
        .le(sp.exp(-cost.subs(best)), using=least)
        .eq(p.subs(best), using=exponent.at(w=w_hat, s=s_hat))
    )
    rest = sp.Identity(m) - X * B
    residuals = (
        Derivation(E(Norm(X * B * labels - labels) ** 2), [full_rank, *white])
        .eq(E(Dot(noise, rest * noise)), why="the residual is a projection of the noise")
        .eq(sigma**2 * sp.Trace(rest), why="the trace is cyclic, and linear")
        .eq((m - d) * sigma**2, why="$BX = I$")
    )
    return [greatest, residuals]
