"""Least squares: fit a linear predictor w to the m rows of a design matrix X and their labels y."""

import sympy as sp

import symlearn as sl
from symlearn import Derivation, ForAll, Grad, Norm, Pinv

m, d = sp.symbols("m d", integer=True, positive=True)
X, y = sp.MatrixSymbol("X", m, d), sp.MatrixSymbol("y", m, 1)
w, v = sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("v", d, 1)

objective = Norm(X * w - y) ** 2 / (2 * m)
w_minimises = ForAll(objective <= objective.subs(w, v), v)


@sl.theorem(title="The least-squares gradient")
def least_squares_gradient() -> Derivation:
    """The gradient weighs each feature by the residuals."""
    return Derivation(Grad(objective, w)).differentiate(why="the chain rule")


@sl.theorem(title="The normal equations")
def normal_equations() -> Derivation:
    """The best weights are those whose residual is orthogonal to every feature."""
    return (
        Derivation(w_minimises)
        .iff(sp.Eq(Grad(objective, w), 0), why="the objective is a convex quadratic")
        .differentiate()
        .rearrange(w)
    )


@sl.theorem(title="Ordinary least squares in closed form")
def ols_closed_form() -> list[Derivation]:
    """If no feature is a combination of the others, there is exactly one minimiser."""
    full_rank = [sp.Q.invertible(X.T * X)]
    (equations,) = normal_equations.parts
    only = Derivation(w_minimises, full_rank).iff(equations.end, using=normal_equations).solve(w)
    return [only, Derivation(only.end.rhs, full_rank).eq(Pinv(X) * y)]
