"""Uniform convergence: a class that cannot follow random signs cannot overfit."""

from collections.abc import Callable

import sympy as sp
from sympy import Lambda, Sum, exp, log, sqrt

import symlearn as sl
from symlearn import Derivation, E, ForAll, P, Sup

from .bounded_differences import mcdiarmid

i, (m, N) = sp.Symbol("i", integer=True), sp.symbols("m N", integer=True, positive=True)
each, space, (eps, delta) = (i, 1, m), sl.Space("Z"), sp.symbols("epsilon delta", positive=True)
source = sl.Distribution(inputs=space, labels=None)
S, F, f, z = sl.Sample(source, m), sl.HypothesisClass("F", source), sl.Hypothesis("f", source), space.point("z")
X, sigma, complexity = S.X, sl.RandomSigns(S), sl.RademacherComplexity(F, S)
confidence, shared = sqrt(log(1 / delta) / (2 * m)), sqrt(log(2 / delta) / (2 * m))


def largest(term: sp.Expr) -> sp.Expr:
    return Sup(Sum(term, each) / m, (f, F))


def deviation(X: sp.Expr) -> sp.Expr:
    return Sup(E(f(source.X)) - Sum(f(X[i]), each) / m, (f, F))


sl.chapter(
    "Rademacher complexity",
    """The union bound charges for each member of a class, however alike the members are. Here we measure a
    class by what it can do on a sample: by how well its members can follow random signs, which is its
    *Rademacher complexity*. A class that cannot fit noise cannot overfit, and this bounds the gap between the
    two risks for all its members at once.""",
)


sl.definition(
    r"""Let each $\sigma_i$ be $1$ or $-1$ with equal chances, independently of the others and of the sample; we
    write $\sigma_i \sim \text{Rademacher}$. The *Rademacher complexity* of a class of functions is
    $\mathcal{R}_m(\mathcal{F}) = \mathbb{E}[\sup_{f \in \mathcal{F}} \frac{1}{m} \sum_{i=1}^m \sigma_i
    f(X_i)]$. The *empirical* one, $\hat{\mathcal{R}}_S(\mathcal{F})$, holds the sample fixed and averages over
    the signs alone. For a loss $l$, the class $l \circ \mathcal{H}$ has the function $(x, y) \mapsto l_y(h(x))$
    for each $h \in \mathcal{H}$.""",
    title="Rademacher complexity",
)


@sl.theorem(title="Symmetrisation")
def symmetrisation() -> Derivation:
    """The Rademacher complexity of a class is how well its best member follows random signs $\\sigma_i$ on a sample.
    A second sample stands in for the true means, and exchanging examples between the two brings the signs in."""
    ghost, B = sl.IndependentCopy(S, sigma).X, sp.Symbol("B", real=True)
    gap = f(ghost[i]) - f(X[i])
    return (
        Derivation(E(deviation(X)), ForAll(ForAll(abs(f(z)) <= B, z), (f, F)))
        .le(E(largest(gap)), why="a supremum of means is at most the mean of the supremum")
        .eq(E(largest(sigma[i] * gap)), why="exchanging examples of one law, where the sign is $-1$")
        .le(E(largest(sigma[i] * f(ghost[i]))) + E(largest(-sigma[i] * f(X[i]))), why="a supremum is subadditive")
        .eq(2 * complexity, why="$-\\sigma$ has the law of $\\sigma$, and the samples have one law")
    )


def largest_deviation() -> list[Derivation]:
    """For any class of functions with values between 0 and 1."""
    bounded = ForAll(ForAll((f(z) >= 0) & (f(z) <= 1), z), (f, F))
    worst, observed = sl.Named("$\\Phi$", deviation(X)), sl.EmpiricalRademacherComplexity(F, S)

    def rarely(event: sp.Basic, function: Callable[[sp.Expr], sp.Expr]) -> Derivation:
        steady = Derivation(sl.BoundedDifferences(function, 1 / m, m, space), bounded).holds()
        tails = mcdiarmid.at(f=function, Z=X, n=m, c=Lambda(i, 1 / m), epsilon=eps)
        return Derivation(P(event), bounded).le(exp(-2 * m * eps**2), using=[tails, steady])

    high = rarely(worst - E(worst) >= eps, deviation)
    low = rarely(observed - complexity <= -eps, lambda z: E(largest(sigma[i] * f(z[i]))))
    return [
        Derivation(P(worst <= 2 * complexity + confidence), [bounded, delta < 1])
        .ge(1 - P(worst - E(worst) >= confidence), using=symmetrisation.at(B=1))
        .ge(1 - delta, using=high.at(epsilon=confidence)),
        Derivation(P(worst <= 2 * observed + 3 * shared), [bounded, delta < 1])
        .ge(1 - P(worst - E(worst) >= shared) - P(observed - complexity <= -shared), using=symmetrisation.at(B=1))
        .ge(1 - delta, using=[high.at(epsilon=shared), low.at(epsilon=shared)]),
    ]


@sl.theorem(title="Generalization by Rademacher complexity")
def rademacher_generalization() -> list[Derivation]:
    """One example moves the largest deviation by at most $1/m$, so it is close to its mean, which symmetrisation
    bounds. The complexity on the sample at hand is as steady, so the bound can be worked out from the data."""
    D, loss, (yhat, y) = sl.Distribution(inputs=space), sl.Loss(), sp.symbols("yhat y", real=True)
    S, H, h = sl.Sample(D, m), sl.HypothesisClass("H", D), sl.Hypothesis("h", D)
    R, L, given = sl.Risk(loss, D), sl.EmpiricalRisk(loss, S), [delta < 1, ForAll(ForAll(loss(yhat, y) <= 1, y), yhat)]
    losses, (by_mean, by_sample) = sl.SetOf(Lambda(((z, y),), loss(h(z), y)), (h, H)), largest_deviation()

    def within(bound: sp.Expr, for_any_class: Derivation) -> Derivation:
        return (
            Derivation(P(ForAll(R(h) <= L(h) + bound, (h, H))), given)
            .ge(P(Sup(R(h) - L(h), (h, H)) <= bound))
            .ge(1 - delta, using=for_any_class.at(F=losses, X=(D.X, D.Y), X_S=Lambda(i, S[i])))
        )

    return [
        within(2 * sl.RademacherComplexity(H, S, loss) + confidence, by_mean),
        within(2 * sl.EmpiricalRademacherComplexity(H, S, loss) + 3 * shared, by_sample),
    ]
