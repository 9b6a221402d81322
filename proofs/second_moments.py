"""The matrix C = XᵀX/m of the inputs' second moments: it bounds the logistic curvature, and gives the best line."""

import sympy as sp

import symlearn as sl
from symlearn import Derivation, Dot, Eigenvalue, Eigenvector, MaxEigenvalue, Named, Norm, PositiveSemidefinite

from .least_squares import d, m, v, w

(i, k), t = sp.symbols("i k", integer=True), sp.Symbol("t", real=True)
x, each = sl.VectorSequence("x", d), (i, 1, m)
C = Named("$C$", sl.MatrixSum(x[i] * x[i].T, each) / m)


sl.setting(C, text="The $x_i$ are the inputs, and $C$ is the matrix of their second moments.")


@sl.theorem(title="Logistic regression is convex and smooth")
def logistic_convex() -> list[Derivation]:
    """The logistic risk $L$ curves upwards in every direction, so it has no minimum that is only local. Its Hessian is
    at most a quarter of $C$, the Hessian of least squares, and this gives gradient descent its step."""
    y = sp.IndexedBase("y", real=True)
    signs = sl.ForAll(sp.Eq(y[i], 1) | sp.Eq(y[i], -1), each)
    L = Named("$L(w)$", sp.Sum(sp.log(1 + sp.exp(-y[i] * Dot(w, x[i]))), each) / m)
    H = Named("$H$", sl.Hessian(L, w))
    gradient = Derivation(sl.Grad(L, w)).differentiate(why="the chain rule")
    hessian = Derivation(H).differentiate(why="the chain rule, twice")
    convex = Derivation(PositiveSemidefinite(H)).holds(why="squares are nonnegative", using=hessian)
    smooth = Derivation(PositiveSemidefinite(C / 4 - H), signs)
    return [gradient, hessian, convex, smooth.holds(why="$y_i^2 = 1$, and $4u \\le (1 + u)^2$", using=hessian)]


@sl.theorem(title="The first principal component")
def principal_component() -> list[Derivation]:
    """A quadratic form is greatest along a top eigenvector. By Pythagoras, the line nearest to centred data is the one
    along which they spread most. So the mean squared distance $D(c, v)$ from the line through $c$ along $v$ is least
    through 0 along a top eigenvector of $C$, and in no other direction."""
    A, unit = sp.MatrixSymbol("A", d, d), sp.Eq(Norm(v), 1)
    symmetric, top, first = sp.Q.symmetric(A), MaxEigenvalue(A), Eigenvector(A, 1)
    share, modes = Dot(Eigenvector(A, k), v) ** 2, (k, 1, d)
    rayleigh = (
        Derivation(Dot(v, A * v), [symmetric, unit])
        .eq(sp.Sum(Eigenvalue(A, k) * share, modes), why="the spectral theorem")
        .le(top * sp.Sum(share, modes), why="the first eigenvalue is the largest")
        .eq(top, why="the eigenvectors are an orthonormal basis")
    )
    attained = Derivation(Dot(first, A * first), symmetric).eq(top, why="it is a unit eigenvector")
    greatest = Derivation(sl.Sup(Dot(v, A * v), v, where=unit), symmetric).eq(top, using=[rayleigh, attained])
    slack = (top - sl.MinEigenvalue(A)) * (top * Norm(v) ** 2 - Dot(v, A * v))
    close = Derivation(Norm(A * v - top * v) ** 2, symmetric).le(slack, why="eigenvalue by eigenvalue")
    only = Derivation(Dot(v, A * v) >= top, [symmetric, unit]).implies(sp.Eq(A * v, top * v), using=close)

    c, origin, u = sp.MatrixSymbol("c", d, 1), sp.ZeroMatrix(d, 1), Eigenvector(C, 1)
    D = Named("$D(c, v)$", sp.Sum(sl.Inf(Norm(x[i] - c - t * v) ** 2, t), each) / m)
    centred, principal = sp.Eq(sl.MatrixSum(x[i], each), origin), D.subs({c: origin, v: u})
    line, most, across = Derivation(D, [unit, centred]), MaxEigenvalue(C), sp.Trace(C) - Dot(v, C * v)
    spread = line.eq(sp.Sum(Norm(x[i] - c) ** 2 - Dot(v, x[i] - c) ** 2, each) / m, why="Pythagoras")
    spread = spread.eq(across + Norm(c) ** 2 - Dot(v, c) ** 2, why="the data are centred")
    far = line.eq(spread.end, using=spread).ge(across, why="Cauchy–Schwarz")
    near = Derivation(principal, centred).eq(sp.Trace(C) - most, using=spread.at(c=origin, v=u))
    best = line.ge(across, using=far).ge(near.end, using=rayleigh.at(A=C, v=v)).eq(principal, using=near)
    along = (
        Derivation(D <= principal, [unit, centred])
        .implies(Dot(v, C * v) >= most, using=[far, near])
        .implies(sp.Eq(C * v, most * v), using=only.at(A=C, v=v))
    )
    return [greatest, best, along]
