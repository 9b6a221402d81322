"""Slips from lecture notes and homework, each with the check that catches it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp
from sympy import exp, log, sqrt

import symlearn as sl
from symlearn import Derivation, E, P, Verdict

Check = Callable[[], Verdict | Derivation]


@dataclass(frozen=True)
class Slip:
    name: str
    title: str
    description: str  # prose in which $...$ marks mathematics
    check: Check  # raises a SymlearnError if the slip cannot even be written down


SLIPS: list[Slip] = []


def slip(title: str) -> Callable[[Check], None]:
    def record(check: Check) -> None:
        SLIPS.append(Slip(check.__name__.replace("_", "-"), title, inspect.cleandoc(check.__doc__ or ""), check))

    return record


m, d, n, N = sp.symbols("m d n N", integer=True, positive=True)
i = sp.Symbol("i", integer=True)
eps, delta = sp.symbols("epsilon delta", positive=True)

D = sl.Distribution(labels=(0, 1))
S, H = sl.Sample(D, m), sl.HypothesisClass.finite(N, D)
R, L = sl.Risk(sl.Loss.zero_one(), D), sl.EmpiricalRisk(sl.Loss.zero_one(), S)
erm = sl.ERM(H, L)
sl.setting(R(erm), L(erm))

signed = sl.Distribution(labels=(-1, 1))


@slip("Metres and inches, the wrong way round")
def inverted_units() -> Verdict:
    """A height is recorded twice, as $x_1$ metres and as $x_2$ inches, and an inch is 0.0254 metres.

    The weights $(1, 0)$ predict the height in metres. So do $(0, 0.0254)$, but not $(0, 1/0.0254)$: the smaller unit
    gives the larger number, which needs the smaller weight.
    """
    metres, inches = sp.symbols("x_1 x_2", positive=True)
    inch = sp.Rational("0.0254")
    return sl.check(sp.Eq(inches / inch, metres), given=[sp.Eq(metres, inch * inches)])


@slip("A gradient with 1/w for 1/m")
def dividing_by_a_vector() -> Verdict:
    """The factor in front of the least-squares gradient is one over the number of examples.

    In handwriting $m$ and $w$ look alike, but $w$ is a vector, and nothing can be divided by it.
    """
    X, w, y = sp.MatrixSymbol("X", m, d), sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("y", m, 1)
    return sl.check(sp.Eq(sl.Grad(sl.Norm(X * w - y) ** 2 / (2 * m), w), 1 / sl.Hold(w) * X.T * (X * w - y)))


@slip("The regression function with labels ±1")
def signed_regression_function() -> Verdict:
    r"""With labels 0 and 1, the chance $\eta$ of the label 1 is the conditional mean of the label.

    With labels $\pm 1$ the mean is $2\eta - 1$.
    """
    return sl.check(sp.Eq(P(sp.Eq(signed.Y, 1), given=signed.X), E(signed.Y, given=signed.X)))


@slip("The threshold ½ with labels ±1")
def signed_threshold() -> Verdict:
    r"""The best classifier predicts 1 where that label is the likelier one.

    With labels $\pm 1$, that is where the conditional mean is above 0. A threshold of $1/2$ on the mean predicts $-1$
    even where the label is 1 three times in four.
    """
    prediction = 2 * sl.Indicator(E(signed.Y, given=signed.X) > sp.S.Half) - 1
    return sl.check(P(sp.Ne(prediction, signed.Y)) <= sl.BayesRisk(sl.Risk(sl.Loss.zero_one(), signed)))


@slip("Hoeffding's inequality for the ERM")
def hoeffding_for_the_erm() -> Derivation:
    """Hoeffding's inequality needs independent terms, and a fixed hypothesis has independent losses.

    The ERM is chosen by looking at the same examples, for having small losses on them. The bound must hold for the
    whole class at once, at the price of a factor of its size.
    """
    return Derivation(P(abs(L(erm) - R(erm)) >= eps)).le(2 * exp(-2 * m * eps**2), using="hoeffding")


@slip("The training error as an unbiased estimate")
def unbiased_training_error() -> Verdict:
    """For a fixed hypothesis, the mean of the empirical risk is the risk.

    For the ERM this equates a number with a random variable. Even on average, the training error is too small.
    """
    return sl.check(sp.Eq(E(L(erm)), R(erm)))


@slip("The risk of the ERM as a constant")
def constant_risk() -> Verdict:
    """The risk averages over a new example, but not over the sample.

    Another sample gives another ERM with another risk, so that risk cannot be taken out of an expectation.
    """
    return sl.check(sp.Eq(E(R(erm)), R(erm)))


def _upper_tail(Z: sp.Basic, exponent: int) -> Verdict:
    deviation = sp.Sum(Z[i] - E(Z[i]), (i, 1, n)) / n
    bounded = sl.ForAll((Z[i] >= 0) & (Z[i] <= 1), (i, 1, n))
    return sl.check(P(deviation >= eps) <= exp(-exponent * n * eps**2), given=[bounded])


@slip("Hoeffding's inequality without independence")
def hoeffding_without_independence() -> Verdict:
    """A mean concentrates because the errors of its terms cancel.

    If all the terms are copies of one coin toss, the mean of a thousand is as uncertain as one.
    """
    return _upper_tail(sl.RandomSequence("Z"), 2)


@slip("Hoeffding's inequality with 4 for 2")
def hoeffding_with_four() -> Verdict:
    r"""For terms between 0 and 1 the exponent is $-2n\epsilon^2$.

    A fair coin shows that the 2 cannot be improved.
    """
    return _upper_tail(sl.IndependentSequence("Z"), 4)


@slip("One arbitrary hypothesis in place of the best")
def arbitrary_comparator() -> Verdict:
    """The two deviations bound how much worse the ERM is than $h$.

    They bound its distance from the best in the class only if $h$ is the best, or if the second deviation is bounded
    for every member at once.
    """
    h = sl.Hypothesis("h", H)
    return sl.check(R(erm) - sl.BestRisk(H, R) <= sl.Named("gap", R(erm) - L(erm)) + L(h) - R(h))


@slip("A generalization bound that always holds")
def sure_generalization() -> Verdict:
    r"""A sample can be unlucky, however large it is: every example in it may be one that the ERM gets right.

    The bound holds with probability at least $1 - \delta$, and those words cannot be left out.
    """
    return sl.check(R(erm) <= L(erm) + sqrt(log(N / delta) / (2 * m)), given=[delta < 1])


@slip("The best line as the best predictor")
def linear_is_not_everything() -> Verdict:
    """Least squares searches the linear predictors only.

    The best of them attains the Bayes risk just when the regression function is linear. The difference is the
    approximation error, and no amount of data removes it.
    """
    data = sl.Distribution(inputs=d)
    risk = sl.Risk(sl.Loss.squared(), data)
    return sl.check(sp.Eq(sl.BestRisk(sl.HypothesisClass.linear(data), risk), sl.BayesRisk(risk)))


@slip("McDiarmid's inequality without independence")
def mcdiarmid_without_independence() -> Verdict:
    """That no one argument matters much is of no use if they all move together.

    A count changes by at most 1 with each argument. If all are copies of one coin toss, it is either 0 or $n$.
    """
    f, Z = sp.Function("f", real=True), sl.RandomSequence("Z")
    return sl.check(P(f(Z[1:n]) - E(f(Z[1:n])) >= eps) <= exp(-2 * eps**2 / n), given=sl.BoundedDifferences(f, 1, n))


@slip("Sauer's polynomial for fewer points than the dimension")
def sauer_for_few_points() -> Verdict:
    r"""A class of VC dimension at most $d$ has at most $(em/d)^d$ labellings of $m$ points, but only for $m \ge d$.

    Below that it may have all $2^m$, while the formula falls towards 0 as $d$ grows.
    """
    classifiers, x = sl.HypothesisClass("H"), sp.IndexedBase("x", real=True)
    labellings = sl.Card(sl.Restriction(classifiers, x, m))
    return sl.check(labellings <= (sp.E * m / d) ** d, given=[sl.VCDimensionAtMost(classifiers, d)])


@slip("The perceptron bound without its squares")
def perceptron_without_squares() -> Verdict:
    r"""Each mistake adds at least $\gamma$ to the weights along $u$, and at most $R^2$ to their squared length.

    So the length grows as the root of the number of mistakes, and the bound is the square of $R/\gamma$. Two orthogonal
    unit vectors are both misclassified, though their margin can be more than $1/2$.
    """
    radius, gamma = sp.Symbol("R", real=True), sp.Symbol("gamma", positive=True)
    theorem = sl.catalogue["perceptron"]
    return sl.check(theorem.claim.lhs <= radius / gamma, given=theorem.given)


@slip("Gradient descent with too long a step")
def overshooting_step() -> Verdict:
    """A step of up to $2/L$ cannot raise an $L$-smooth function.

    On the parabola of curvature $L$, the step $3/L$ lands twice as far from the minimum on its other side.
    """
    f, w, curvature = sp.Function("f", real=True), sp.MatrixSymbol("w", d, 1), sp.Symbol("L", positive=True)
    return sl.check(f(w - 3 / curvature * sl.Grad(f(w), w)) <= f(w), given=[sl.Smooth(f(w), w, curvature)])


@slip("Symmetrisation with ½ for 2")
def half_symmetrisation() -> Verdict:
    r"""A ghost sample doubles the Rademacher complexity: the signs go on both samples.

    With one example, and a class of two functions, the largest deviation can already be as large as the complexity.
    """
    source = sl.Distribution(labels=None)
    sample, F, f = sl.Sample(source, m), sl.HypothesisClass("F", source), sl.Hypothesis("f", source)
    z = sp.Symbol("z", real=True)
    deviation = sl.Sup(E(f(source.X)) - sp.Sum(f(sample.X[i]), (i, 1, m)) / m, (f, F))
    bounded = sl.ForAll(sl.ForAll(abs(f(z)) <= 1, z), (f, F))
    return sl.check(E(deviation) <= sl.RademacherComplexity(F, sample) / 2, given=[bounded])


@slip("The mean of a supremum as the supremum of the means")
def mean_of_a_supremum() -> Verdict:
    """Inside the mean, the best function is chosen after the outcome is seen. Outside, one must serve for all outcomes.

    So the mean of the supremum is the larger, and two functions that take turns to be best make it strictly so.
    """
    X, F, f = sl.RandomVariable("X"), sl.HypothesisClass("F"), sl.Hypothesis("f")
    return sl.check(sp.Eq(E(sl.Sup(f(X), (f, F))), sl.Sup(E(f(X)), (f, F))))
