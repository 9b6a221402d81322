"""Information: how far apart two distributions on a finite set are, and what a change of distribution costs."""

import sympy as sp
from sympy import Sum, exp, log

import symlearn as sl
from symlearn import KL, Derivation, E, ForAll, IsDistribution, Named, P

from .concentration import hoeffding_lemma
from .generalization import H, N, bounded, delta, k, members
from .lemmas.information import pinsker
from .probability import each, i, markov, n
from .risk import L, R, S, m

p, q, f = (sp.IndexedBase(name, real=True) for name in "pqf")
both = [IsDistribution(p, n, positive=True), IsDistribution(q, n, positive=True)]
distance = Named(r"$\|p - q\|_1$", Sum(abs(p[i] - q[i]), each))


@sl.theorem(title="The inequalities of Gibbs and Pinsker")
def gibbs_pinsker() -> list[Derivation]:
    """The divergence is no distance, but it bounds one: distributions of small divergence give nearly the same
    probability to every event. In particular, it is never negative."""
    above = pinsker(Derivation(KL(p, q, n), both), p, q, each)
    return [above, above.ge(0)]


@sl.theorem(title="The Donsker–Varadhan formula")
def donsker_varadhan() -> list[Derivation]:
    r"""Moving from $p$ to $q$ can raise the mean of $f$, at the price of the divergence. The best trade is worth
    $\log Z$, the logarithm of the mean of $e^f$ under $p$. It is made by the Gibbs distribution $g$, which tilts
    $p$ by $e^f$."""
    Z, g = Named("$Z$", Sum(p[i] * exp(f[i]), each)), sp.IndexedBase("g", real=True)
    tilted = [both[0], ForAll(sp.Eq(g[i], p[i] * exp(f[i]) / Z), each)]

    def worth(q: sp.IndexedBase) -> sp.Expr:
        return Sum(q[i] * f[i], each) - KL(q, p, n)

    gibbs = Derivation(IsDistribution(g, n, positive=True), tilted).holds()
    split = Derivation(worth(q), [*tilted, both[1]]).eq(log(Z) - KL(q, g, n))
    at_most = split.le(log(Z), using=[gibbs_pinsker.at(p=q, q=g), gibbs])
    return [
        Derivation(worth(q), both).le(log(Z), using=at_most.at(g=lambda j: p[j] * exp(f[j]) / Z)),
        gibbs,
        Derivation(worth(g), tilted).eq(log(Z)),
    ]


@sl.theorem(title="The two-point bound")
def two_point_bound() -> Derivation:
    r"""A test sees a point $i$, and says "$q$" with probability $\phi_i$, which may be 0 or 1. Whatever it does, it
    cannot tell apart the mass that the two distributions share."""
    phi = sp.IndexedBase("phi", real=True)
    test = ForAll((phi[i] >= 0) & (phi[i] <= 1), each)
    return (
        Derivation(Sum(p[i] * phi[i], each) + Sum(q[i] * (1 - phi[i]), each), [*both, test])
        .ge(Sum(sp.Min(p[i], q[i]), each), why="an average of two numbers is at least the smaller")
        .eq(Sum((p[i] + q[i] - abs(p[i] - q[i])) / 2, each))
        .eq(1 - distance / 2, why="each distribution sums to 1")
    )


@sl.theorem(title="The PAC-Bayes bound")
def pac_bayes() -> Derivation:
    r"""Fix a prior $p$ on the class before the sample is drawn. One bound on one exponential moment $W$ under the
    prior then covers every posterior $q$, however it is chosen from the sample, at the price of its divergence."""
    lam, h = sp.Symbol("lambda", positive=True), H[k]
    prior, posterior = IsDistribution(p, N, positive=True), IsDistribution(q, N, positive=True)
    W, most = Named("$W$", Sum(p[k] * exp(lam * (R(H[k]) - L(H[k]))), members)), exp(lam**2 / (8 * m))
    one = exp(lam / m * (R(h) - R.loss(h(S.X[i]), S.Y[i])))
    fixed = (
        Derivation(E(exp(lam * (R(h) - L(h)))), bounded)
        .eq(sp.Product(E(one), (i, 1, m)), why="the examples are independent")
        .le(sp.Product(exp(lam**2 / (8 * m**2)), (i, 1, m)), using=hoeffding_lemma)
        .eq(most)
    )
    moment = (
        Derivation(E(W), [bounded, prior])
        .eq(Sum(p[k] * E(exp(lam * (R(H[k]) - L(H[k])))), members))
        .le(Sum(p[k] * most, members), using=fixed)
        .eq(most)
    )
    price = (KL(q, p, N) + log(1 / delta)) / lam + lam / (8 * m)
    bound = Sum(q[k] * R(H[k]), members) <= Sum(q[k] * L(H[k]), members) + price
    change = (
        Derivation(lam * Sum(q[k] * (R(H[k]) - L(H[k])), members) - KL(q, p, N), [prior, posterior, W < most / delta])
        .le(log(W), using=donsker_varadhan.at(f=lambda j: lam * (R(H[j]) - L(H[j])), n=N))
        .le(lam**2 / (8 * m) + log(1 / delta))
    )
    everywhere = ForAll(sp.Implies(posterior, bound), q)
    covers = Derivation(W < most / delta, prior).implies(everywhere, using=change)
    return (
        Derivation(P(everywhere), [prior, bounded])
        .ge(1 - P(W >= most / delta), using=covers)
        .ge(1 - delta * E(W) / most, using=markov)
        .ge(1 - delta, using=moment)
    )
