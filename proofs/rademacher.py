"""Uniform convergence: a class that cannot follow random signs cannot overfit."""

from collections.abc import Callable

import sympy as sp
from sympy import Lambda, Sum, exp, log, sqrt

import symlearn as sl
from symlearn import Derivation, E, ForAll, P, Sup

from .bounded_differences import mcdiarmid

i, (m, N) = sp.Symbol("i", integer=True), sp.symbols("m N", integer=True, positive=True)
B, (eps, delta) = sp.Symbol("B", real=True), sp.symbols("epsilon delta", positive=True)
each = (i, 1, m)

space = sl.Space("Z")
source = sl.Distribution(inputs=space, labels=None)
S, F, f, z = sl.Sample(source, m), sl.HypothesisClass("F", source), sl.Hypothesis("f", source), space.point("z")
Z, sigma, complexity = S.X, sl.RandomSigns(S), sl.RademacherComplexity(F, S)


def largest(term: sp.Expr) -> sp.Expr:
    return Sup(Sum(term, each) / m, (f, F))


def deviation(Z: sp.Expr) -> sp.Expr:
    return Sup(E(f(source.X)) - Sum(f(Z[i]), each) / m, (f, F))


@sl.theorem(title="Symmetrisation")
def symmetrisation() -> Derivation:
    ghost = sl.IndependentCopy(S, sigma).X
    gap = f(ghost[i]) - f(Z[i])
    return (
        Derivation(E(deviation(Z)), ForAll(ForAll(abs(f(z)) <= B, z), (f, F)))
        .le(E(largest(gap)), why="a ghost sample, and sup E ≤ E sup")
        .eq(E(largest(sigma[i] * gap)), why="exchanging the two members where the sign is −1")
        .le(E(largest(sigma[i] * f(ghost[i]))) + E(largest(-sigma[i] * f(Z[i]))), why="sup is subadditive")
        .eq(2 * complexity, why="$-\\sigma$ has the law of $\\sigma$")
    )


def largest_deviation() -> list[Derivation]:
    bounded, worst = ForAll(ForAll((f(z) >= 0) & (f(z) <= 1), z), (f, F)), deviation(Z)
    observed, given = sl.EmpiricalRademacherComplexity(F, S), [bounded, delta < 1]

    def concentrated(event: sp.Basic, function: Callable[[sp.Expr], sp.Expr]) -> Derivation:
        steady = Derivation(sl.BoundedDifferences(function, 1 / m, m, space), bounded).holds()
        tails = mcdiarmid.at(f=function, Z=Z, n=m, c=Lambda(i, 1 / m), epsilon=eps)
        return Derivation(P(event), bounded).le(exp(-2 * m * eps**2), using=[tails, steady])

    high = concentrated(worst - E(worst) >= eps, deviation)
    low = concentrated(observed - complexity <= -eps, lambda z: E(largest(sigma[i] * f(z[i]))))
    r, s = sqrt(log(1 / delta) / (2 * m)), sqrt(log(2 / delta) / (2 * m))
    return [
        Derivation(P(worst <= 2 * complexity + r), given)
        .ge(1 - P(worst - E(worst) >= r), using=symmetrisation.at(B=1))
        .ge(1 - delta, using=high.at(epsilon=r)),
        Derivation(P(worst <= 2 * observed + 3 * s), given)
        .ge(1 - P(worst - E(worst) >= s) - P(observed - complexity <= -s), using=symmetrisation.at(B=1))
        .ge(1 - delta, using=[high.at(epsilon=s), low.at(epsilon=s)]),
    ]


@sl.theorem(title="Generalization by Rademacher complexity")
def rademacher_generalization() -> list[Derivation]:
    D, loss, (yhat, y) = sl.Distribution(inputs=space), sl.Loss(), sp.symbols("yhat y", real=True)
    S, H, h = sl.Sample(D, m), sl.HypothesisClass("H", D), sl.Hypothesis("h", D)
    R, L, given = sl.Risk(loss, D), sl.EmpiricalRisk(loss, S), [ForAll(ForAll(loss(yhat, y) <= 1, y), yhat), delta < 1]
    losses = sl.SetOf(Lambda(((z, y),), loss(h(z), y)), (h, H))
    by_mean, by_sample = largest_deviation()

    def within(bound: sp.Expr, for_any_class: Derivation) -> Derivation:
        return (
            Derivation(P(ForAll(R(h) <= L(h) + bound, (h, H))), given)
            .ge(P(Sup(R(h) - L(h), (h, H)) <= bound))
            .ge(1 - delta, using=for_any_class.at(F=losses, X=(D.X, D.Y), X_S=Lambda(i, S[i])))
        )

    return [
        within(2 * sl.RademacherComplexity(H, S, loss) + sqrt(log(1 / delta) / (2 * m)), by_mean),
        within(2 * sl.EmpiricalRademacherComplexity(H, S, loss) + 3 * sqrt(log(2 / delta) / (2 * m)), by_sample),
    ]
