import pytest
import sympy as sp
from scipy import stats
from sympy.stats import Cauchy, Exponential, Normal, Uniform

import symlearn as sl
from symlearn import Distribution, E, HypothesisClass, Loss, P, Risk

half, p, mu = sp.S.Half, sp.Symbol("p", positive=True), sp.Symbol("mu", positive=True)
table = Distribution.table({(0, 0): 0.4, (0, 1): 0.1, (1, 1): 0.5})
biased = Distribution.table({(0, 0): p / 2, (0, 1): (1 - p) / 2, (1, 1): half})
gaussians = Distribution.mixture({0: Normal("a", 99, 1), 1: Normal("b", 101, 1)}, {0: half, 1: half})
shifted = Distribution.mixture({0: Normal("a", 0, 1), 1: Normal("b", mu, 1)}, {0: half, 1: half})
cubic = Distribution.regression(lambda x: x**3, Uniform("x", -1, 1), noise=half)
noiseless = Distribution.regression(lambda x: 2 * x, Exponential("x", 1))
X, overlap = sl.RandomVariable("X"), stats.norm.cdf(-1)


def zero_one(D):
    return Risk(Loss.zero_one(), D)


def squared(D):
    return Risk(Loss.squared(), D)


@pytest.mark.parametrize(
    ("quantity", "value"),
    [
        (sl.BayesRisk(zero_one(table)), 0.1),
        (sl.BayesRisk(zero_one(biased)), sp.Min(p, 1 - p) / 2),
        (sl.BayesRisk(zero_one(gaussians)), overlap),
        (sl.BestRisk(HypothesisClass.thresholds(), zero_one(gaussians)), overlap),
        (zero_one(gaussians)(sl.BayesPredictor(zero_one(gaussians))), overlap),
        (E(shifted.X), mu / 2),
        (sl.ApproximationError(HypothesisClass.linear(), squared(cubic)), sp.Rational(4, 175)),
        (squared(cubic)(sl.RegressionFunction(cubic)), 0.25),
        (E(sl.EmpiricalRisk(Loss.squared(), sl.Sample(noiseless, 3))(lambda x: x)), 2),
    ],
    ids=lambda part: str(part)[:24],
)
def test_a_named_distribution_is_sampled_as_it_is_described(quantity, value):
    sl.assert_consistent(sp.Eq(quantity, value), settings=1, trials=500)
    assert any(sl.simulate(sp.Eq(quantity, 1.4 * value), settings=count, trials=500).violations for count in (1, 4))


def test_a_named_distribution_is_evaluated():
    assert sl.evaluate(zero_one(biased)(lambda x: x), {p: 0.8}) == pytest.approx(0.1)
    assert sl.evaluate(sl.BestRisk(HypothesisClass.of(lambda x: 0, lambda x: 1), zero_one(table))) == pytest.approx(0.4)
    assert sl.evaluate(sl.ApproximationError(HypothesisClass.linear(), squared(cubic))) == pytest.approx(4 / 175)
    assert sl.evaluate(sl.BayesRisk(zero_one(shifted)), {mu: 2}) == pytest.approx(overlap, abs=1e-4)
    assert sl.evaluate(E(table.Y), {table.X: [0, 0], table.Y: [0, 1]}) == 0.5


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((Risk(Loss.absolute(), cubic)(lambda x: x),), "depends on the law of the noise"),
        ((E(biased.Y), {p: 2}), "negative"),
        ((E(biased.Y),), "no value for p"),
        ((E(table.Y), {}, 20), "closed_form"),
        ((squared(cubic)(sl.Learned(HypothesisClass.all(), sl.Sample(cubic, 3))),), "symlearn.fit"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_what_cannot_be_evaluated_is_named(arguments, words):
    with pytest.raises(sl.SymlearnError, match=words):
        sl.evaluate(*arguments)


def test_an_erm_learns_from_a_named_distribution():
    L = sl.EmpiricalRisk(Loss.zero_one(), sl.Sample(gaussians, 20))
    erm = sl.ERM(HypothesisClass.thresholds(), L)
    (row,) = sl.assert_consistent(E(L(erm)) <= overlap, settings=1, trials=1000).rows[:1]
    assert 0.08 < row.left < 0.13


def test_probabilities_in_the_hypotheses_are_met():
    given = [sp.Eq(P(sp.Eq(X, 3)), p), sp.Eq(P(sp.Eq(X, 0)), 1 - p)]
    sl.assert_consistent(sp.Eq(sl.Var(X), 9 * p * (1 - p)), given, settings=4)


def test_a_moment_that_the_distribution_lacks_is_named():
    heavy = Distribution.regression(lambda x: x, Cauchy("x", 0, 1))
    assert "is not finite" in str(sl.simulate(E(heavy.X**2) >= 0, settings=1))
