"""Penalties on the weights: ridge regression, its kernel form, and the lasso."""

import sympy as sp

import symlearn as sl
from symlearn import Derivation, Dot, E, Minimises, Named, Norm, Norm1, NormInf

from .estimators import labels, noise, white
from .least_squares import X, d, m, ridge_closed_form, w, y
from .linear_model import sigma, w_star

lam = sp.Symbol("lambda", positive=True)


@sl.theorem(title="The bias and variance of ridge regression")
def ridge_bias_variance() -> list[Derivation]:
    """The penalty pulls the weights towards 0, which is a bias, and damps the noise, which lowers the variance. The
    bound on their sum needs no assumption on the rank of $X$, and does not mention $d$."""
    C = Named("$C$", X.T * X / m)
    R = sp.Inverse(C + lam * sp.Identity(d))
    w_hat = Named("$\\hat w$", sp.Inverse(X.T * X + m * lam * sp.Identity(d)) * X.T * labels)
    error = Derivation(w_hat - w_star).eq(R * X.T * noise / m - lam * R * w_star, why="expanding $Y$")
    bias, variance = Dot(w_star, R**2 * C * w_star), sp.Trace(C**2 * R**2)
    exact = (
        Derivation(E(Norm(X * (w_hat - w_star)) ** 2) / m, white)
        .eq(E(Norm(X * error.end) ** 2) / m, using=error)
        .eq(lam**2 * Norm(X * R * w_star) ** 2 / m + sigma**2 * Norm(X * R * X.T) ** 2 / m**3, why="the noise is white")
        .eq(lam**2 * bias + sigma**2 * variance / m, why="functions of $C$ commute")
    )
    why = "$(c + \\lambda)^2 \\ge 4 \\lambda c$ at each eigenvalue $c$ of $C$"
    small_bias = Derivation(bias).le(Norm(w_star) ** 2 / (4 * lam), why=why)
    small_variance = Derivation(variance).le(sp.Trace(C) / (4 * lam), why=why)
    bound = lam * Norm(w_star) ** 2 / 4 + sigma**2 * sp.Trace(C) / (4 * lam * m)
    return [exact, Derivation(exact.end).le(bound, using=[small_bias, small_variance])]


sl.remark(
    r"""The two terms of the bound balance when $\lambda$ is of the order of $1/\sqrt{m}$, and the error is then
    of that order too. This is slower than the $d/m$ of least squares, but it holds however large $d$ is."""
)


@sl.theorem(title="Kernel ridge regression")
def kernel_ridge() -> list[Derivation]:
    """Ridge regression can be solved for one coefficient per example, from the inner products $K = XX^\\top$ alone.
    So any semidefinite matrix of similarities can take their place."""
    K, alpha = sp.MatrixSymbol("K", m, m), sp.MatrixSymbol("alpha", m, 1)
    J = Named("$J(\\alpha)$", Norm(K * alpha - y) ** 2 + lam * Dot(alpha, K * alpha))
    best = Named("$\\hat\\alpha$", sp.Inverse(K + lam * sp.Identity(m)) * y)
    off, least = alpha - best, J.subs(alpha, best)
    minimal = (
        Derivation(J, sl.PositiveSemidefinite(K))
        .eq(least + Norm(K * off) ** 2 + lam * Dot(off, K * off), why="$K \\hat\\alpha - y = -\\lambda \\hat\\alpha$")
        .ge(least, why="$K$ is semidefinite")
    )
    (ridge,) = ridge_closed_form.parts
    why = "$(X^\\top X + \\lambda I) X^\\top = X^\\top (X X^\\top + \\lambda I)$"
    return [minimal, Derivation(X.T * best.expr.subs(K, X * X.T)).eq(ridge.end.rhs, why=why)]


@sl.theorem(title="Soft thresholding")
def soft_threshold() -> Derivation:
    """The lasso in one dimension moves $z$ towards 0 by $\\lambda$, and stops at 0. That is why its weights are
    sparse, where those of ridge regression are only small."""
    (w, z), lam = sp.symbols("w z", real=True), sp.Symbol("lambda", nonnegative=True)
    J = Named("$J(w)$", (w - z) ** 2 / 2 + lam * abs(w))
    best = Named("$\\hat w$", sl.minimise(J, w))
    grows = (
        Derivation(J)
        .ge((w - z) ** 2 / 2 + (z - best) * w, why="$|z - \\hat w| \\le \\lambda$")
        .eq(J.subs(w, best) + (w - best) ** 2 / 2, why="$(z - \\hat w) \\hat w = \\lambda |\\hat w|$")
    )
    return Derivation(sl.ArgMin(J, w)).eq(best, using=grows)


@sl.theorem(title="The slow rate of the lasso")
def lasso_slow_rate() -> Derivation:
    """Take $\\lambda$ above the largest correlation of a feature with the noise. The lasso then predicts well if the
    true weights have a small 1-norm, with no assumption on the design, and however many features there are."""
    lam, noise, w_hat = sp.Symbol("lambda", real=True), sp.MatrixSymbol("epsilon", m, 1), sp.MatrixSymbol("w_hat", d, 1)
    y, error = Named("$y$", X * w_star + noise), w_hat - w_star
    J = Named("$J(w)$", Norm(y - X * w) ** 2 / (2 * m) + lam * Norm1(w))
    no_worse = Derivation(J.subs(w, w_hat), Minimises(w_hat, J, w)).le(J.subs(w, w_star), why="minimality")
    saved = 2 * lam * (Norm1(w_star) - Norm1(w_hat))
    return (
        Derivation(Norm(X * error) ** 2 / m, [Minimises(w_hat, J, w), NormInf(X.T * noise) / m <= lam])
        .le(2 * Dot(X.T * noise, error) / m + saved, why="expanding the squares", using=no_worse)
        .le(2 * NormInf(X.T * noise) * Norm1(error) / m + saved, why="Hölder's inequality")
        .le(2 * lam * Norm1(error) + saved, why="the choice of $\\lambda$")
        .le(4 * lam * Norm1(w_star), why="the triangle inequality")
    )
