"""Stability: an algorithm that no single example can sway cannot overfit."""

import sympy as sp
from sympy import Sum

import symlearn as sl
from symlearn import Derivation, Dot, E, ForAll, Named, Norm, Replaced

from .risk import D, S, i, inputs, m

B, beta, rho, y = sp.symbols("B beta rho y", real=True)
d, lam = sp.Symbol("d", integer=True, positive=True), sp.Symbol("lambda", positive=True)
w, u, v = (sp.MatrixSymbol(name, d, 1) for name in "wuv")


sl.remark(
    r"""For a uniform prior and a posterior that is nearly a point, the divergence is nearly $\log N$, as in the
    bound for a finite class. A posterior that stays spread over many good predictors pays less."""
)


@sl.theorem(title="Stability implies generalization")
def stability_generalization() -> Derivation:
    r"""An algorithm is $\beta$-stable if replacing one example changes the loss of its output, at any point, by at most
    $\beta$. The training loss tests it on an example that it has seen. Swap that for a fresh one, and the test of
    the new output $\hat{h}'$ is fair, while a stable algorithm hardly notices."""
    h, x = sl.Space("H").point("h"), inputs.point("x")
    A, loss, fresh = sl.Algorithm("A", D, like=h), sl.Loss.of_hypothesis(D, like=h), sl.IndependentCopy(S)
    R, L, each = sl.Risk(loss, D), sl.EmpiricalRisk(loss, S), (i, 1, m)
    given = [ForAll(ForAll(ForAll(loss(h, x, y) <= B, y), x), h), sl.UniformlyStable(A, loss, m, beta)]
    learned, other = Named(r"$\hat{h}$", A(S)), Named(r"$\hat{h}'$", A(Replaced(S, i, fresh[i])))
    seen, test, one = loss(learned, *S[i]), loss(learned, *fresh[i]), [*given, 1 <= i, i <= m]
    swapped = (
        Derivation(E(R(learned) - seen), one)
        .eq(E(E(test, given=S.examples) - seen), why="a fresh example is independent of the sample")
        .eq(E(test - seen), why="the tower rule")
        .eq(E(loss(other, *S[i]) - seen), why="swapping the two examples keeps their joint law")
    )
    small = Derivation(abs(E(R(learned) - seen)), one).eq(abs(swapped.end), using=swapped).le(beta, why="stability")
    return (
        Derivation(abs(E(R(learned) - L(learned))), given)
        .eq(abs(Sum(E(R(learned) - seen), each)) / m, why="linearity of expectation")
        .le(Sum(abs(E(R(learned) - seen)), each) / m, why="the triangle inequality")
        .le(beta, using=small)
    )


@sl.theorem(title="Quadratic growth", auxiliary=True)
def regularised_growth() -> Derivation:
    """The penalty is strongly convex. So the midpoint of $u$ and $v$ would beat $u$, unless $v$ is much worse."""
    f = sp.Function("f", real=True)

    def F(w: sp.Expr) -> sp.Expr:
        return f(w) + lam * Dot(w, w)

    return (
        Derivation(F(u), [sl.Convex(f(w), w), sl.Minimises(u, F(w), w)])
        .le(F((u + v) / 2), why="$u$ is a minimiser")
        .le((F(u) + F(v)) / 2 - lam * Norm(u - v) ** 2 / 4, why="convexity, and the parallelogram law")
    )


@sl.theorem(title="Regularisation makes the ERM stable")
def regularised_stability() -> Derivation:
    r"""An example is any point $z$, such as an input with its label. Let $u$ be learned from some examples, and $v$
    from the same with one replaced. The two objectives differ by little, and each grows quadratically away from its
    minimiser. So $u$ and $v$ are close, and so are their losses."""
    examples = sl.Space("Z")
    x, new, z = examples.point("x"), examples.point("z'"), sl.VectorSequence("z", examples)
    loss = sl.Loss.of_hypothesis(sl.Distribution(inputs=examples, labels=None), like=w)
    L, other = sl.EmpiricalRisk(loss, z[1:m]), sl.EmpiricalRisk(loss, Replaced(z[1:m], i, new))
    given = [1 <= i, i <= m, ForAll(sl.Convex(loss(w, x), w), x), ForAll(sl.Lipschitz(loss(w, x), w, rho), x)]
    least = [*given, *(sl.Minimises(at, risk(w) + lam * Dot(w, w), w) for at, risk in ((u, L), (v, other)))]
    both_grow = [regularised_growth.at(f=L, u=u, v=v), regularised_growth.at(f=other, u=v, v=u)]
    differ = Derivation(other(w) - L(w), given[:2]).eq((loss(w, new) - loss(w, z[i])) / m, why="the other terms cancel")
    close = (
        Derivation(lam * Norm(u - v) ** 2, least)
        .le(L(v) - L(u) + other(u) - other(v), using=both_grow)
        .eq(differ.end.subs(w, u) - differ.end.subs(w, v), using=[differ.at(w=u), differ.at(w=v)])
        .le(2 * rho * Norm(u - v) / m, why="the loss is Lipschitz")
    )
    stable = (
        Derivation(abs(loss(u, x) - loss(v, x)), least)
        .le(rho * Norm(u - v), why="the loss is Lipschitz")
        .le(2 * rho**2 / (lam * m), using=close)
    )
    first, second = Named(r"$\hat{w}$", sl.RegularisedERM(L, lam)), Named(r"$\hat{w}'$", sl.RegularisedERM(other, lam))
    return Derivation(abs(loss(first, x) - loss(second, x)), given).le(stable.end, using=stable.at(u=first, v=second))
