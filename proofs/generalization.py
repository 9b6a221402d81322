"""Generalization: what the empirical risk says about the risk, with high probability over the sample."""

import sympy as sp
from sympy import exp, log, sqrt

import symlearn as sl
from symlearn import Derivation, Exists, ForAll, P

from .concentration import hoeffding
from .probability import union_bound
from .risk import D, L, R, S, h, i, m

N, k = sp.Symbol("N", integer=True, positive=True), sp.Symbol("k", integer=True)
(eps, delta), (yhat, y) = sp.symbols("epsilon delta", positive=True), sp.symbols("yhat y", real=True)
H, members = sl.HypothesisClass.finite(N, D), (k, 1, N)
bounded = ForAll(ForAll(R.loss(yhat, y) <= 1, y), yhat)
given = [bounded, delta < 1]


sl.chapter(
    "Generalization",
    r"""A predictor *generalizes* if its risk is not much above its empirical risk. No bound on the difference
    can hold for every sample, since a sample may be unlucky, so we allow a chance $\delta$ of failure. A
    learner that comes within $\varepsilon$ of the best in its class, except with that chance, is *probably
    approximately correct*, or PAC.""",
)
sl.setting(H, R(h), L(h), bounded)


@sl.theorem(title="The test-set bound")
def test_set_bound() -> list[Derivation]:
    """A predictor that was fixed before the sample was drawn is scored fairly by it. The tail bound can be solved
    for the accuracy, or for the number of examples that an accuracy needs."""
    error = abs(L(h) - R(h))
    tail = Derivation(P(error >= eps), bounded).le(2 * exp(-2 * m * eps**2), using=hoeffding)
    radius = sl.solve(tail.end <= delta, eps, delta < 1).rhs
    enough = sl.solve(tail.end <= delta, m)
    return [
        tail,
        Derivation(P(error <= radius), given).ge(1 - delta, using=tail),
        Derivation(P(error <= eps), [*given, enough]).ge(1 - tail.end, using=tail).ge(1 - delta),
    ]


@sl.theorem(title="Generalization in a finite class")
def finite_class_generalization() -> Derivation:
    """A predictor that depends on the sample is not scored fairly by it. But it is one of $N$ fixed predictors, and
    all of them are, at the price of $\\log N$."""
    learned, radius = sl.Learned(H, S), sqrt(log(N / delta) / (2 * m))
    one = Derivation(P(R(h) - L(h) >= eps), bounded).le(exp(-2 * m * eps**2), using=hoeffding)
    flatters = R(H[k]) - L(H[k]) >= radius
    return (
        Derivation(P(R(learned) <= L(learned) + radius), given)
        .ge(1 - P(Exists(flatters, members)), why="the predictor is some member of the class")
        .ge(1 - sp.Sum(P(flatters), members), using=union_bound)
        .ge(1 - sp.Sum(exp(-2 * m * radius**2), members), using=one)
        .eq(1 - delta)
    )


@sl.theorem(title="Agnostic PAC learning of a finite class")
def agnostic_pac() -> Derivation:
    """If the sample scores every member to within $\\epsilon/2$, the ERM is within $\\epsilon$ of the best. Nothing is
    assumed about how good the best is."""
    misjudged = abs(L(H[k]) - R(H[k])) >= eps / 2
    return (
        Derivation(P(sl.EstimationError(sl.ERM(H, L), H, R) <= eps), [*given, m >= 2 * log(2 * N / delta) / eps**2])
        .ge(1 - P(Exists(misjudged, members)), why="the ERM can lose only as far as the sample misleads")
        .ge(1 - sp.Sum(P(misjudged), members), using=union_bound)
        .ge(1 - sp.Sum(2 * exp(-m * eps**2 / 2), members), using=test_set_bound)
        .ge(1 - delta, why="the sample is large enough")
    )


@sl.theorem(title="Realizable PAC learning of a finite class")
def realizable_pac() -> Derivation:
    """If some member is perfect, the ERM makes no mistake on the sample. A bad predictor is very unlikely to manage
    that, so $1/\\epsilon$ examples do the work of $1/\\epsilon^2$."""
    R, L = sl.Risk(sl.Loss.zero_one(), D), sl.EmpiricalRisk(sl.Loss.zero_one(), S)
    erm, perfect, right = sl.ERM(H, L), sl.Hypothesis("h^*", H), sp.Eq(h(S.X[i]), S.Y[i])
    realizable = sp.Eq(R(perfect), 0)

    lucky = (
        Derivation(P(sp.Eq(L(h), 0)))
        .le(P(ForAll(right, (i, 1, m))), why="no loss is negative")
        .eq(sp.Product(P(right), (i, 1, m)))
        .eq((1 - R(h)) ** m)
        .le(exp(-m * R(h)), why="$1 - u \\le e^{-u}$")
    )
    bad, fooled = sl.Indicator(R(h) > eps), (R(h) > eps) & sp.Eq(L(h), 0)
    rarely = (
        Derivation(P(fooled))
        .eq(bad * P(sp.Eq(L(h), 0)), why="the risk of a fixed predictor is not random")
        .le(bad * exp(-m * R(h)), using=lucky)
        .le(exp(-m * eps))
    )
    fits = (
        Derivation(L(erm), realizable)
        .le(L(perfect), why="the ERM minimises the empirical risk")
        .eq(0, why="it is nonnegative, with mean 0")
    )
    misleads = fooled.subs(h, H[k])
    return (
        Derivation(P(R(erm) <= eps), [realizable, delta < 1, m >= log(N / delta) / eps])
        .ge(1 - P(Exists(misleads, members)), using=fits)
        .ge(1 - sp.Sum(P(misleads), members), using=union_bound)
        .ge(1 - sp.Sum(exp(-m * eps), members), using=rarely)
        .ge(1 - delta, why="the sample is large enough")
    )


sl.remark(
    r"""The price of choosing among $N$ predictors is $\log N$, the number of digits that it takes to name one.
    The union bound is wasteful when many of them are nearly alike, and says nothing of an infinite class."""
)
