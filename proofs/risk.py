"""Risk: the expected loss of a predictor on a new example, and where its excess comes from."""

import sympy as sp

import symlearn as sl
from symlearn import ApproximationError, Derivation, E, EstimationError, ExcessRisk, ForAll, Named, Var

from .least_squares import normal_equations

m, i = sp.Symbol("m", integer=True, positive=True), sp.Symbol("i", integer=True)
inputs = sl.Space("X")
D = sl.Distribution(inputs=inputs)
S, H = sl.Sample(D, m), sl.HypothesisClass("H", D)
R, L = sl.Risk(sl.Loss(), D), sl.EmpiricalRisk(sl.Loss(), S)
h, erm = sl.Hypothesis("h", D), sl.ERM(H, L)


sl.setting(
    R(h),
    L(h),
    H,
    text=r"""The function $l$ is the loss, $h$ is a predictor, and $\mathcal{H}$ is the class from which the learner
    chooses.""",
)


@sl.theorem(title="The empirical risk is unbiased")
def empirical_risk_unbiased() -> Derivation:
    """For a predictor that is fixed before the sample is drawn, the mean loss on the sample is right on average."""
    each = sp.Sum(E(R.loss(h(S.X[i]), S.Y[i])), (i, 1, m)) / m
    return Derivation(E(L(h))).eq(each).eq(R(h), why="each example has the same distribution")


@sl.theorem(title="The ERM of the squared loss")
def erm_is_least_squares() -> Derivation:
    """Over linear predictors, minimising the empirical squared risk is least squares. Here $A$ has the sample's inputs
    as its rows, and $y$ its labels."""
    d = sp.Symbol("d", integer=True, positive=True)
    data = sl.Sample(sl.Distribution(inputs=d), m)
    linear, L = sl.HypothesisClass.linear(data.distribution), sl.EmpiricalRisk(sl.Loss.squared(), data)
    A, y, h = sl.RandomMatrix("A", m, d), sl.RandomVector("y", m), sl.Hypothesis("h", data.distribution)
    w, v = sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("v", d, 1)
    rows = ForAll(sp.Eq(A[i, :].T, data.X[i + 1]) & sp.Eq(y[i, 0], data.Y[i + 1]), (i, 0, m - 1))
    of_w, of_v = L(lambda x: sl.Dot(w, x)), L(lambda x: sl.Dot(v, x))

    by_example = sp.Sum((sl.Dot(v, data.X[i + 1]) - data.Y[i + 1]) ** 2, (i, 0, m - 1)) / m
    by_row = sp.Sum((sl.Dot(v, A[i, :].T) - y[i, 0]) ** 2, (i, 0, m - 1)) / m
    same = Derivation(ForAll(sp.Eq(by_example, by_row), v), rows).holds(why="the examples are the rows")
    return (
        Derivation(ForAll(of_w <= L(h), (h, linear)), rows)
        .iff(ForAll(of_w <= of_v, v), why="each member of the class has weights")
        .iff(ForAll(by_row.subs(v, w) <= by_row, v), using=same)
        .iff(ForAll(sl.Norm(A * w - y) ** 2 / m <= sl.Norm(A * v - y) ** 2 / m, v), why="entry by entry")
        .iff(sp.Eq(A.T * A * w, A.T * y), using=normal_equations)
    )


@sl.theorem(title="The excess-risk decomposition")
def excess_risk_decomposition() -> list[Derivation]:
    """What a learned predictor loses against the best one is due partly to the sample, and partly to the class.

    The infimum over the class need not be attained.
    """
    learned = sl.Learned(H, S)
    estimation, approximation = EstimationError(learned, H, R), ApproximationError(H, R)
    return [
        Derivation(R(learned) - sl.BayesRisk(R)).eq(estimation + approximation, why="add and subtract the infimum"),
        Derivation(estimation).ge(0, why="the predictor is in the class"),
        Derivation(approximation).ge(0, why="no member of the class has less than the Bayes risk"),
    ]


@sl.theorem(title="A larger class approximates better")
def approximation_error_monotone() -> list[Derivation]:
    """More predictors to choose from cannot raise the least risk. More examples cannot lower it: whatever the size
    of the sample, the same part of the excess risk is left once the estimation error is taken away."""
    larger, learned = sl.HypothesisClass("G", D), sl.Learned(H, S)
    return [
        Derivation(ApproximationError(larger, R), given=H.within(larger)).le(
            ApproximationError(H, R), why="a lower bound for the larger class is one for the smaller"
        ),
        Derivation(ExcessRisk(learned, R) - EstimationError(learned, H, R)).eq(
            ApproximationError(H, R), why="the sample occurs in neither infimum"
        ),
    ]


sl.remark(
    """A larger class has a smaller approximation error, but as a rule a larger estimation error. To choose a
    class is to trade one for the other."""
)


@sl.theorem(title="The ERM against any rival")
def erm_three_terms() -> list[Derivation]:
    """The ERM never loses to a rival on the sample. So it can lose in risk only as far as the sample misleads about
    the two of them."""
    in_class = H.contains(h)
    first, second, third = Named("(i)", R(erm) - L(erm)), Named("(ii)", L(erm) - L(h)), Named("(iii)", L(h) - R(h))
    split = Derivation(R(erm) - R(h), in_class).eq(first + second + third, why="add and subtract the empirical risks")
    no_worse = Derivation(second, in_class).le(0, why="the ERM minimises the empirical risk")
    return [split, no_worse, split.le(first + third, using=no_worse)]


@sl.theorem(title="The estimation error of the ERM")
def erm_estimation_error() -> Derivation:
    """To compare the ERM with the best in the class, the sample must be fair to all its members at once: one arbitrary
    rival is not enough. No member need attain the infimum."""
    b = sp.Symbol("b", real=True)
    return (
        Derivation(ForAll(L(h) - R(h) <= b, (h, H)))
        .implies(ForAll(L(erm) - b <= R(h), (h, H)), why="the ERM minimises the empirical risk")
        .implies(L(erm) - b <= sl.BestRisk(H, R), why="the infimum is the greatest lower bound")
        .implies(R(erm) - sl.BestRisk(H, R) <= R(erm) - L(erm) + b)
    )


@sl.theorem(title="Uniform deviation")
def uniform_deviation() -> list[Derivation]:
    """The ERM depends on the sample, but it is some member of the class. So the worst deviation over the class
    bounds its own, and twice that bounds its estimation error."""
    yhat, y, B = sp.symbols("yhat y B", real=True)
    bounded = ForAll(ForAll(R.loss(yhat, y) <= B, y), yhat)
    worst = sl.Sup(abs(R(h) - L(h)), (h, H))
    own = Derivation(abs(R(erm) - L(erm)), bounded).le(worst, why="the ERM is in the class")
    return [
        own,
        Derivation(R(erm) - sl.BestRisk(H, R), bounded)
        .le(R(erm) - L(erm) + worst, using=erm_estimation_error.at(b=worst))
        .le(2 * worst, using=own),
    ]


@sl.theorem(title="Bias and variance")
def bias_variance() -> list[Derivation]:
    """Take any learning algorithm, and a new example at any input $x$, whose label is $f(x)$ and fresh noise. The
    expected squared error has three sources: the label's noise, the average prediction's miss, and the prediction's
    spread from one sample to the next. At a random input $X$, each of them is averaged over $X$."""
    x, noise, f = inputs.point("x"), sl.RandomVariable("epsilon"), sp.Function("f", real=True)
    learned, unavoidable = sl.Learned(sl.HypothesisClass.all(D), S), Named("noise", Var(noise))

    def without_noise(at: sp.Expr, apart: object) -> Derivation:
        fresh = [sl.Independent(apart, noise), sp.Eq(E(noise), 0)]
        return Derivation(E((learned(at) - f(at) - noise) ** 2), fresh).eq(
            Var(noise) + E((learned(at) - f(at)) ** 2), why="the noise is centred, and independent of the prediction"
        )

    bias, variance = Named("squared bias", (E(learned(x)) - f(x)) ** 2), Named("variance", Var(learned(x)))
    at_a_point = without_noise(x, learned(x)).eq(unavoidable + bias + variance, why="add and subtract the mean")

    mean = E(learned(D.X), given=D.X)
    bias, variance = Named("squared bias", E((mean - f(D.X)) ** 2)), Named("variance", E((learned(D.X) - mean) ** 2))
    averaged = without_noise(D.X, (learned(D.X), D.X)).eq(unavoidable + bias + variance, why="conditioning on $X$")
    return [at_a_point, averaged]
