"""Rademacher complexities of particular classes, and the rules by which they are bounded."""

import sympy as sp
from sympy import Lambda, Sum, log, sqrt

import symlearn as sl
from symlearn import Derivation, Dot, E, ForAll, Indicator, Norm, Norm1, NormInf, P, Sup

from .concentration import maximal_inequality, sub_gaussian
from .lemmas.cauchy_schwarz import two_sums_of_squares
from .rademacher import N, confidence, delta, each, eps, i, m, rademacher_generalization

(B, R, L, r), (t, b) = sp.symbols("B R L r", nonnegative=True), sp.symbols("t b", real=True)
k, d, gamma = (
    sp.Symbol("k", integer=True),
    sp.Symbol("d", integer=True, positive=True),
    sp.Symbol("gamma", positive=True),
)
sigma, a = sl.IIDSequence("sigma", law=sl.Rademacher()), sl.VectorSequence("a", None)
A, (c, u), listed = sl.HypothesisClass("A", like=a), (sp.IndexedBase(name, real=True) for name in "cu"), (k, 1, N)
short, small_weights = ForAll(Sum(c[k, i] ** 2, each) <= r**2, listed), ForAll(abs(u[i]) <= 1, each)
(w, z), x = (sp.MatrixSymbol(name, d, 1) for name in "wz"), sl.VectorSequence("x", d)
inside = [k >= 1, k <= N]
points = sl.Sample(sl.Distribution(inputs=d, labels=None), m)


def signed(term: sp.Expr, signs: sp.Expr = sigma) -> sp.Expr:
    return Sum(signs[i] * term, each)


sl.remark(
    """It remains to bound the complexity of a given class. The rest of this chapter has three ways: count its
    vectors, strip off a Lipschitz function, or cover it by a few vectors."""
)


@sl.theorem(title="The bound on a sum with signs", auxiliary=True)
def signed_sum() -> Derivation:
    """Whatever the signs, they cannot give a vector more than $\\sqrt{m}$ times its length."""
    return (
        Derivation(signed(a[i], u), [small_weights, Sum(a[i] ** 2, each) <= r**2])
        .le(
            sqrt(Sum(u[i] ** 2, each) * Sum(a[i] ** 2, each)),
            using=two_sums_of_squares.at(f=Lambda(i, u[i]), g=a, low=1, high=m),
        )
        .le(sqrt(m) * r)
    )


sl.setting(m, sigma, text=r"The $\sigma_i$ are *random signs*.")


@sl.theorem(title="Massart's lemma")
def massart() -> Derivation:
    """A few vectors cannot follow random signs well: each sum with signs is sub-Gaussian, so the largest of $N$ grows
    only as $\\sqrt{\\log N}$. Here $c_{k,i}$ is the $i$-th entry of the $k$-th vector."""
    Z, bound = signed(c[k, i]), r * sqrt(2 * log(N))
    largest, thin = E(Sup(Z, listed)), Derivation(ForAll(sub_gaussian(Z, r), listed), short).holds()
    usual = Derivation(largest, r > 0).le(bound, using=[maximal_inequality.at(Z=Lambda(k, Z), sigma=r, N=N), thin])
    below = Derivation(Z, inside).le(sqrt(m) * r, using=signed_sum.at(a=Lambda(i, c[k, i]), u=sigma))
    flat = Derivation(largest).le(sqrt(m) * r, by=sl.Let(k, below)).le(bound)
    scaled = Derivation(E(Sup(Z / m, listed)), short).eq(largest / m, why="taking out a positive factor")
    return scaled.le(bound / m, by=sl.Cases(usual, flat))


@sl.theorem(title="Massart's lemma, for sizes", auxiliary=True)
def either_sign() -> Derivation:
    """The vectors and their negatives are $2N$ in all."""

    def row(k: sp.Expr) -> sp.Expr:
        return sl.Hold(sp.Piecewise((c[k, i], k <= N), (-c[k - N, i], True)))

    best, size = Sup(signed(row(k)) / m, (k, 1, 2 * N)), abs(signed(c[k, i])) / m
    plus = Derivation(size, signed(c[k, i]) >= 0).eq(signed(row(k)) / m).le(best)
    minus = Derivation(size).eq(signed(row(k + N)) / m).le(best)
    both = Derivation(Sum(row(k) ** 2, each), [short, k >= 1, k <= 2 * N]).le(r**2, by=sl.Cases(k <= N, k > N))
    return (
        Derivation(E(Sup(size, listed)), short)
        .le(E(best), by=sl.Let(k, Derivation(size, inside).le(best, by=sl.Cases(plus, minus))))
        .le(r * sqrt(2 * log(2 * N)) / m, using=[massart.at(c=Lambda((k, i), row(k)), N=2 * N, r=r), both])
    )


@sl.theorem(title="The contraction lemma")
def contraction() -> Derivation:
    """$L$-Lipschitz functions of the coordinates make a set follow random signs at most $L$ times as well. They are
    taken off one at a time, each by averaging over its own sign."""
    phi, bound = sp.Function("phi", real=True), sp.Symbol("B", real=True)
    given = [ForAll(ForAll(abs(a[i]) <= bound, each), (a, A)), ForAll(sl.Lipschitz(phi(i, t), t, L), each)]

    def mixed(k: sp.Expr, last: sp.Expr, term: sp.Expr = 0) -> sp.Expr:
        before, after = Sum(sigma[i] * a[i], (i, 1, k)), Sum(sigma[i] * phi(i, a[i]), (i, last + 1, m))
        return E(Sup(L * before + term + after, (a, A)))

    def having(term: sp.Expr) -> sp.Expr:
        return mixed(k, k + 1, term)

    bent, straight = phi(k + 1, a[k + 1]), L * a[k + 1]
    one = (
        Derivation(having(sigma[k + 1] * bent), [*given, k >= 0, k < m])
        .eq((having(bent) + having(-bent)) / 2, why="the sign is independent of the others")
        .le((having(straight) + having(-straight)) / 2, why="the Lipschitz condition, for each two members")
        .eq(having(sigma[k + 1] * straight), why="the sign is independent of the others")
    )
    start = E(Sup(signed(phi(i, a[i])), (a, A)))
    step = (
        Derivation(start)
        .le(mixed(k, k))
        .eq(one.claim.lhs, why="taking one term out of the sum")
        .le(one.end, using=one)
        .eq(mixed(k + 1, k + 1), why="putting it into the other sum")
    )
    return (
        Derivation(start, given)
        .le(mixed(m, m), by=sl.Induction((k, 0, m), step, claim=start <= mixed(k, k)))
        .eq(L * E(Sup(signed(a[i]), (a, A))), why="taking out a nonnegative factor")
    )


@sl.theorem(title="The complexity of linear predictors")
def rademacher_linear() -> list[Derivation]:
    """The best weights point along the signed mean of the inputs, whose length is about $R/\\sqrt{m}$ because the
    signs cancel. The dimension plays no part."""
    mean, ball = sl.MatrixSum(sigma[i] * x[i], each) / m, sl.HypothesisClass.norm_bounded(B, points.distribution)
    fixed = (
        Derivation(E(Sup(signed(Dot(w, x[i])) / m, w, where=Norm(w) <= B)), ForAll(Norm(x[i]) <= R, each))
        .eq(B * E(Norm(mean)), why="Cauchy–Schwarz, with equality along the mean")
        .le(B * sqrt(E(Norm(mean) ** 2)), why="a mean is at most the root mean square")
        .eq(B * sqrt(Sum(Norm(x[i]) ** 2, each) / m**2), why="different signs are uncorrelated")
        .le(B * R / sqrt(m))
    )
    observed = sl.EmpiricalRademacherComplexity(ball, points)
    return [fixed, Derivation(observed, ForAll(Norm(points.X[i]) <= R, each)).le(fixed.end, using=fixed)]


@sl.theorem(title="The complexity of sparse linear predictors")
def rademacher_l1() -> list[Derivation]:
    """Under a bound on the 1-norm, the best weights are all on one feature. That is a choice among $2d$ vectors, so
    the dimension costs only its logarithm."""
    small, ball, total = ForAll(NormInf(x[i]) <= R, each), Norm1(w) <= B, sl.MatrixSum(sigma[i] * x[i], each)
    feature = x[i][k - 1, 0]
    dual = Derivation(Sup(Dot(w, z) / m, w, where=ball)).le(B * NormInf(z) / m)
    length = Derivation(Sum(feature**2, each), [small, k >= 1, k <= d]).le(Sum(NormInf(x[i]) ** 2, each)).le(m * R**2)
    of_features = either_sign.at(c=Lambda((k, i), feature), N=d, r=R * sqrt(m))
    fixed = (
        Derivation(E(Sup(signed(Dot(w, x[i])) / m, w, where=ball)), small)
        .eq(E(Sup(Dot(w, total) / m, w, where=ball)))
        .le(E(B * NormInf(total) / m), using=dual.at(z=total))
        .le(B * E(Sup(abs(signed(feature)) / m, (k, 1, d))))
        .le(B * R * sqrt(2 * log(2 * d) / m), using=[of_features, length])
    )
    observed = sl.EmpiricalRademacherComplexity(sl.SetOf(Lambda(z, Dot(w, z)), w, where=ball), points)
    return [fixed, Derivation(observed, ForAll(NormInf(points.X[i]) <= R, each)).le(fixed.end, using=fixed)]


D = sl.Distribution(inputs=d, labels=(-1, 1))
S, h, (yhat, y) = sl.Sample(D, m), sl.Hypothesis("h", D), sp.symbols("yhat y", real=True)
error, share = P(D.Y * h(D.X) <= 0), Sum(Indicator(S.Y[i] * h(S.X[i]) < gamma), each) / m


@sl.theorem(title="The bound for a margin loss", auxiliary=True)
def by_a_margin_loss() -> Derivation:
    """Take a loss that is 1 on a mistake, and 0 from the margin $\\gamma$ on. Its risk is above the error, and its
    empirical risk is below the share of small margins."""
    H, loss = sl.HypothesisClass("H", D), sl.Loss()
    risk, training, complexity = sl.Risk(loss, D)(h), sl.EmpiricalRisk(loss, S)(h), sl.RademacherComplexity(H, S, loss)
    between = (Indicator(y * yhat <= 0) <= loss(yhat, y)) & (loss(yhat, y) <= Indicator(y * yhat < gamma))
    given = [ForAll(ForAll(between, y), yhat), delta < 1]
    above = Derivation(ForAll(error <= risk, (h, H)), given).holds()
    below = Derivation(ForAll(training <= share, (h, H)), given).holds()
    return (
        Derivation(P(ForAll(error <= share + 2 * complexity + confidence, (h, H))), given)
        .ge(P(ForAll(risk <= training + 2 * complexity + confidence, (h, H))), using=[above, below])
        .ge(1 - delta, using=rademacher_generalization)
    )


@sl.define(latex=r"\varphi_{#gamma}(#t)")
def ramp(t: sp.Expr, gamma: sp.Expr) -> sp.Expr:
    return sp.Min(1, sp.Max(0, 1 - t / gamma))


@sl.theorem(title="The margin bound")
def margin_bound() -> Derivation:
    """A linear classifier that has a large margin on most of the sample errs rarely, in any dimension. The ramp
    $\\varphi_\\gamma$ falls from 1 at the margin 0 to 0 at the margin $\\gamma$, and so is $1/\\gamma$-Lipschitz."""
    H, loss = sl.HypothesisClass.norm_bounded(B, D), sl.Loss(lambda yhat, y: ramp(y * yhat, gamma), "ramp")
    margins, given = sl.SetOf(Lambda(i, u[i] * h(x[i])), (h, H)), [delta < 1, Norm(D.X) <= R]
    contracted = contraction.at(A=margins, phi=Lambda((b, t), ramp(t, gamma) / m), L=1 / (gamma * m), B=B * R)
    fixed = (
        Derivation(E(Sup(signed(loss(h(x[i]), u[i])) / m, (h, H))), [ForAll(Norm(x[i]) <= R, each), small_weights])
        .le(E(Sup(signed(u[i] * h(x[i])), (h, H))) / (gamma * m), using=contracted)
        .eq(E(Sup(signed(Dot(w, u[i] * x[i])) / m, w, where=Norm(w) <= B)) / gamma, why="each predictor has weights")
        .le(B * R / (gamma * sqrt(m)), using=rademacher_linear.at(x=Lambda(i, u[i] * x[i]), B=B, R=R))
    )
    observed, expected = sl.EmpiricalRademacherComplexity(H, S, loss), sl.RademacherComplexity(H, S, loss)
    on_any = Derivation(observed, given).le(fixed.end, using=fixed)
    complexity = Derivation(expected, given).eq(E(observed)).le(fixed.end, using=on_any)
    return (
        Derivation(P(ForAll(error <= share + 2 * fixed.end + confidence, (h, H))), given)
        .ge(P(ForAll(error <= share + 2 * expected + confidence, (h, H))), using=complexity)
        .ge(1 - delta, using=by_a_margin_loss.at(l=loss, H=H))
    )


sl.remark(
    """The dimension does not appear. This is why a linear classifier with a large margin can generalize even
    when it has far more features than examples, as it has with a kernel."""
)


@sl.theorem(title="The covering bound")
def covering_bound() -> Derivation:
    """A set that $N$ vectors cover to within $\\epsilon$ follows random signs at most $\\epsilon$ better than they do.
    They may be its own members, or any others in the cube."""
    near = sqrt(Sum((a[i] - c[k, i]) ** 2, each) / m) <= eps
    cube = [ForAll(ForAll(abs(a[i]) <= 1, each), (a, A)), ForAll(ForAll(abs(c[k, i]) <= 1, each), listed)]
    given, best = [*cube, ForAll(sl.Exists(near, listed), (a, A))], Sup(signed(c[k, i], u) / m, listed)
    close = (
        Derivation(signed(a[i], u) / m)
        .eq(signed(a[i] - c[k, i], u) / m + signed(c[k, i], u) / m)
        .le(eps + signed(c[k, i], u) / m, using=signed_sum.at(a=Lambda(i, a[i] - c[k, i]), r=eps * sqrt(m)))
        .le(eps + best)
    )
    covered = Derivation(signed(a[i], u) / m, [small_weights, sl.Exists(near, listed)]).le(
        eps + best, by=sl.Choose(k, [*inside, near], close)
    )
    for_any = Derivation(Sup(signed(a[i], u) / m, (a, A)), [*given, small_weights]).le(eps + best, using=covered)
    return (
        Derivation(E(Sup(signed(a[i]) / m, (a, A))), given)
        .le(E(eps + Sup(signed(c[k, i]) / m, listed)), using=for_any.at(u=sigma))
        .le(eps + sqrt(2 * log(N) / m), using=massart.at(r=sqrt(m)))
    )
