"""The linear model: labels are a linear function of the inputs, and noise."""

import sympy as sp

import symlearn as sl
from symlearn import Derivation, Dot, E, Norm, Var

from .least_squares import X, d, m, w

w_star, sigma = sp.MatrixSymbol("w^*", d, 1), sp.Symbol("sigma", real=True)


@sl.theorem(title="The risk in a linear model")
def linear_model_risk() -> list[Derivation]:
    """The squared risk is the noise, which no weights remove, and the distance from the true weights as the second
    moments of the inputs measure it."""
    x, noise = sl.RandomVector("x", d), sl.RandomVariable("epsilon")
    mu, Sigma = sp.MatrixSymbol("mu", d, 1), sp.MatrixSymbol("Sigma", d, d)
    y, error, M = Dot(w_star, x) + noise, w - w_star, sl.Named("$M$", mu * mu.T + Sigma)
    given = [sp.Eq(E(x), mu), sp.Eq(Var(x), Sigma), sl.Independent(x, noise), sp.Eq(E(noise), 0)]
    given += [sp.Eq(Var(noise), sigma**2)]
    risk = (
        Derivation(E((Dot(w, x) - y) ** 2), given)
        .eq(sigma**2 + E(Dot(error, x) ** 2), why="the noise is centred, and independent of $x$")
        .eq(sigma**2 + Dot(error, E(x * x.T) * error))
        .eq(sigma**2 + Dot(error, M * error), why="the second moment, from the mean and the covariance")
    )
    return [risk, Derivation(risk.end).le(sigma**2 + sl.OpNorm(M) * Norm(error) ** 2, why="Cauchy–Schwarz")]


@sl.theorem(title="The excess risk of least squares")
def ols_excess_risk() -> Derivation:
    """With a fixed design, least squares fits the part of the noise that lies in the span of the features. Each of
    the $d$ features costs $\\sigma^2/m$."""
    noise, inverse = sl.RandomVector("epsilon", m), sp.Inverse(X.T * X)
    fitted, projection = inverse * X.T * (X * w_star + noise), X * inverse * X.T
    given = [sp.Q.invertible(X.T * X), sp.Eq(E(noise), sp.ZeroMatrix(m, 1))]
    given += [sp.Eq(Var(noise), sigma**2 * sp.Identity(m))]
    return (
        Derivation(E(Norm(X * (fitted - w_star)) ** 2) / m, given)
        .eq(E(Dot(noise, projection * noise)) / m, why="the error is a projection of the noise")
        .eq(sp.Trace(projection * E(noise * noise.T)) / m, why="the trace is cyclic, and linear")
        .eq(sigma**2 * d / m, why="the projection has trace $d$")
    )


sl.remark(
    r"""The cost $\sigma^2 d/m$ is the first instance of a pattern: what is lost by learning grows with the size
    of the model, and falls with the size of the sample."""
)
