"""Information: how far apart two distributions on a finite set are, and what a change of distribution costs."""

import sympy as sp
from sympy import Sum, exp, log

import symlearn as sl
from symlearn import KL, Derivation, E, ForAll, IsDistribution, Let, Named, P, Suppose

from .concentration import hoeffding_lemma
from .generalization import H, N, bounded, delta, k, members
from .lemmas.information import l1_distance, pinsker
from .probability import each, i, markov, n
from .risk import L, R, S, m

p, q, f = (sp.IndexedBase(name, real=True) for name in "pqf")
both = [IsDistribution(p, n, positive=True), IsDistribution(q, n, positive=True)]
distance = l1_distance(p, q, each)


sl.chapter(
    "Information, stability and surrogates",
    """This chapter has three tools that do not count predictors. The *divergence* between two distributions
    prices a change from one to the other, which gives both upper and lower bounds. *Stability* is a property of
    the algorithm, and not of its class. A *surrogate* is an easier problem whose solution also classifies well.""",
)
sl.setting(p, q, both)


@sl.theorem(title="The inequalities of Gibbs and Pinsker")
def gibbs_pinsker() -> list[Derivation]:
    """The divergence is no distance, but it bounds one: distributions of small divergence give nearly the same
    probability to every event. In particular, it is never negative."""
    above = pinsker(Derivation(KL(p, q, n), both), p, q, each)
    return [above, Derivation(KL(p, q, n), both).ge(above.end, using=above).ge(0, why="squares are nonnegative")]


@sl.theorem(title="The Donsker–Varadhan formula")
def donsker_varadhan() -> list[Derivation]:
    r"""Moving from $p$ to $q$ can raise the mean of $f$, at the price of the divergence. The best trade is worth
    $\log Z$, the logarithm of the mean of $e^f$ under $p$. It is made by the Gibbs distribution $g$, which tilts
    $p$ by $e^f$."""
    Z, g = Named("$Z$", Sum(p[i] * exp(f[i]), each)), sp.IndexedBase("g", real=True)
    tilted = [both[0], ForAll(sp.Eq(g[i], p[i] * exp(f[i]) / Z), each)]

    def worth(q: sp.IndexedBase) -> sp.Expr:
        return Sum(q[i] * f[i], each) - KL(q, p, n)

    why = r"$\log g_i = \log p_i + f_i - \log Z$"
    gibbs = Derivation(IsDistribution(g, n, positive=True), tilted).holds(
        why="each $p_i e^{f_i}$ is positive, and $Z$ is their sum"
    )
    split = Derivation(worth(q), [*tilted, both[1]]).eq(log(Z) - KL(q, g, n), why=why)
    at_most = split.le(log(Z), using=[gibbs_pinsker, gibbs])
    return [
        Derivation(worth(q), both).le(log(Z), using=at_most.at(g=lambda j: p[j] * exp(f[j]) / Z)),
        gibbs,
        Derivation(worth(g), tilted).eq(log(Z), why=why),
    ]


@sl.theorem(title="The two-point bound")
def two_point_bound() -> Derivation:
    r"""A test sees a point $i$, and says "$q$" with probability $\varphi_i$, which may be 0 or 1. Whatever it does, it
    cannot tell apart the mass that the two distributions share."""
    phi = sp.IndexedBase("phi", real=True)
    test = ForAll((phi[i] >= 0) & (phi[i] <= 1), each)
    return (
        Derivation(Sum(p[i] * phi[i], each) + Sum(q[i] * (1 - phi[i]), each), [*both, test])
        .ge(Sum(sp.Min(p[i], q[i]), each), why="an average of two numbers is at least the smaller")
        .eq(Sum((p[i] + q[i] - abs(p[i] - q[i])) / 2, each), why="the smaller is the average less half the distance")
        .eq(1 - distance / 2, why="each distribution sums to 1")
    )


sl.remark(
    """With Pinsker's inequality, this is how lower bounds are proved: find two distributions that call for
    different answers, and whose divergence is too small for any test to tell them apart."""
)
sl.setting()


@sl.theorem(title="The PAC-Bayes bound")
def pac_bayes() -> Derivation:
    r"""Fix a prior $p$ on the class before the sample is drawn. One bound on one exponential moment $W$ under the
    prior then covers every posterior $q$, however it is chosen from the sample, at the price of its divergence."""
    lam, h, (a, b) = sp.Symbol("lambda", positive=True), H[k], (sl.VectorSequence(name, None) for name in "ab")
    prior, gap, most = IsDistribution(p, N, positive=True), lam * (R(h) - L(h)), exp(lam**2 / (8 * m))
    W, moment = Named("$W$", Sum(p[k] * exp(gap), members)), Sum(p[k] * exp(lam * (a[k] - b[k])), members)
    price = (KL(q, p, N) + log(1 / delta)) / lam + lam / (8 * m)

    def for_every_posterior(high: sp.Expr, low: sp.Expr) -> sp.Basic:
        bound = Sum(q[k] * high, members) <= Sum(q[k] * low, members) + price
        return ForAll(sp.Implies(IsDistribution(q, N, positive=True), bound), q)

    tilted = donsker_varadhan.at(f=lambda j: lam * (a[j] - b[j]), n=N)
    change = (
        Derivation(Sum(q[k] * a[k], members))
        .le(Sum(q[k] * b[k], members) + (KL(q, p, N) + log(moment)) / lam, using=tilted)
        .le(Sum(q[k] * b[k], members) + price, why="the logarithm is increasing")
    )
    general = Derivation(moment < most / delta, prior).implies(
        for_every_posterior(a[k], b[k]), by=Suppose(Let(q, change))
    )
    risks = general.at(a=lambda j: R(H[j]), b=lambda j: L(H[j]))
    one = (
        Derivation(E(exp(gap)), bounded)
        .eq(sp.Product(E(exp(lam / m * (R(h) - R.loss(h(S.X[i]), S.Y[i])))), (i, 1, m)))
        .le(sp.Product(exp(lam**2 / (8 * m**2)), (i, 1, m)), using=hoeffding_lemma)
        .eq(most)
    )
    return (
        Derivation(P(for_every_posterior(R(h), L(h))), [prior, bounded])
        .ge(1 - P(W >= most / delta), using=risks)
        .ge(1 - delta * E(W) / most, using=markov)
        .eq(1 - delta * Sum(p[k] * E(exp(gap)), members) / most, why="linearity of expectation")
        .ge(1 - delta * Sum(p[k] * most, members) / most, using=one)
        .eq(1 - delta, why="the prior sums to 1")
    )
