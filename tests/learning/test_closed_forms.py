import pickle

import pytest
import sympy as sp
from sympy import Eq, Rational
from sympy.stats import Cauchy, Exponential, Normal, Poisson, Uniform

import symlearn as sl
from symlearn import Distribution, HypothesisClass, Loss, Risk, closed_form
from symlearn.checking.instance_words import describe
from symlearn.learning.closed_forms import optima, population

low, high, c = sp.symbols("mu_0 mu_1 c", real=True)
p, sigma, B = sp.symbols("p sigma B", positive=True)
ZERO_ONE, SQUARED, EVEN = Loss.zero_one(), Loss.squared(), {0: 0.5, 1: 0.5}

GAUSSIANS = Distribution.mixture({0: Normal("a", low, sigma), 1: Normal("b", high, sigma)}, {0: 1 - p, 1: p})
SIGNED = Distribution.mixture({-1: Normal("a", -1, 1), 1: Normal("b", 1, 1)}, {-1: 0.5, 1: 0.5})
TABLE = Distribution.table({(0, 0): 0.3, (0, 1): 0.1, (1, 0): 0.1, (1, 1): 0.2, (2, 0): 0.3})
CUBIC = Distribution.regression(lambda x: x**3, Uniform("x", -1, 1))
NOISY = Distribution.regression(lambda x: x**3 + c * x**2, Uniform("x", -1, 1), noise=sigma)
OVERLAP = Distribution.mixture({0: Uniform("a", 0, 2), 1: Uniform("b", 1, 4)}, EVEN)
WAITS = Distribution.mixture({0: Exponential("a", 2), 1: Exponential("b", 1)}, EVEN)


def test_two_gaussian_classes_have_a_threshold():
    best = closed_form(sl.BayesPredictor(Risk(ZERO_ONE, GAUSSIANS)), given=[low < high])
    assert str(best.threshold) == "sigma**2*log(p/(1 - p))/(mu_0 - mu_1) + (mu_0 + mu_1)/2"
    assert best.status == "tested" and "quadrature" in best.reason
    rule = best.value.subs({low: 0, high: 2, p: sp.S.Half})
    assert [rule(x) for x in (0.9, 1.1)] == [0, 1]


def test_their_bayes_risk_is_a_normal_tail():
    risk = closed_form(sl.BayesRisk(Risk(ZERO_ONE, GAUSSIANS)), given=[low < high]).value
    assert float(risk.subs({low: 0, high: 2, p: sp.S.Half, sigma: 1})) == pytest.approx(0.15865525393)


@pytest.mark.parametrize(
    ("quantity", "value"),
    [
        (sl.ApproximationError(HypothesisClass.linear(CUBIC), Risk(SQUARED, CUBIC)), Rational(4, 175)),
        (sl.ApproximationError(HypothesisClass.polynomials(3), Risk(SQUARED, CUBIC)), 0),
        (
            sl.BestRisk(HypothesisClass.polynomials(1), Risk(SQUARED, NOISY)),
            4 * c**2 / 45 + sigma**2 + Rational(4, 175),
        ),
        (sl.BayesRisk(Risk(SQUARED, NOISY)), sigma**2),
        (Risk(Loss.absolute(), CUBIC)(lambda x: x / 4), Rational(5, 32)),
        (sl.BayesRisk(Risk(ZERO_ONE, TABLE)), Rational(1, 5)),
        (sl.ApproximationError(HypothesisClass.thresholds(), Risk(ZERO_ONE, TABLE)), Rational(1, 10)),
        (sl.ApproximationError(HypothesisClass.polynomials(4), Risk(SQUARED, TABLE)), 0),
        (sl.BestRisk(HypothesisClass.of(lambda x: x, lambda x: 1), Risk(ZERO_ONE, TABLE)), Rational(1, 2)),
        (sl.RegressionFunction(TABLE)(1), Rational(2, 3)),
        (sl.P(Eq(TABLE.Y, 1), given=TABLE.X < 2), Rational(3, 7)),
        (sl.BayesRisk(Risk(ZERO_ONE, OVERLAP)), Rational(1, 6)),
        (sl.BayesRisk(Risk(ZERO_ONE, WAITS)), Rational(3, 8)),
        (sl.BayesRisk(Risk(Loss.hinge(), SIGNED)), 1 - sp.erf(sp.sqrt(2) / 2)),
        (sl.BayesPredictor(Risk(Loss.logistic(), SIGNED))(c), 2 * c),
    ],
    ids=str,
)
def test_values(quantity, value):
    found = closed_form(quantity)
    assert sp.expand(found.value - value) == 0
    assert found.status == ("proved" if value in (Rational(5, 32), Rational(3, 7)) else "tested")


def test_a_mean_under_densities_is_proved():
    found = closed_form(Risk(ZERO_ONE, WAITS)(lambda x: sl.Indicator(x > B)))
    assert (sp.expand(found.value), found.status) == ((1 + sp.exp(-2 * B) - sp.exp(-B)) / 2, "proved")


def test_a_wrong_value_is_not_proved_though_the_numbers_pass_it(monkeypatch):
    right = population.integral
    monkeypatch.setattr(population, "integral", lambda *parts: right(*parts) * (1 + Rational(1, 10**30)))
    assert closed_form(sl.E(CUBIC.Y**2)).status == "tested"


def test_an_open_comparison_gives_cases():
    found = closed_form(sl.BestRisk(HypothesisClass.norm_bounded(B, CUBIC), Risk(SQUARED, CUBIC)))
    assert [found.minimiser.subs(B, bound)(1) for bound in (sp.S.Half, 1)] == [sp.S.Half, Rational(3, 5)]
    assert found.value.subs(B, 1) == Rational(4, 175)


def test_a_least_loss_that_is_only_approached_has_a_risk_and_no_predictor():
    risk = Risk(Loss.logistic(), Distribution.table({(0, -1): 0.25, (0, 1): 0.25, (1, 1): 0.5}))
    assert closed_form(sl.BayesRisk(risk)).value == sp.log(2) / 2
    with pytest.raises(sl.CannotCompute, match="only approached"):
        closed_form(sl.BayesPredictor(risk))


def test_quadrature_catches_a_wrong_integral(monkeypatch):
    right = population.integral
    monkeypatch.setattr(population, "integral", lambda *parts: right(*parts) * Rational(1000001, 1000000))
    with pytest.raises(sl.CannotCompute, match="do not bear it out"):
        closed_form(sl.E(CUBIC.Y**2))


def test_the_numbers_catch_a_predictor_that_is_not_best(monkeypatch):
    monkeypatch.setattr(optima, "_cheapest", lambda options: options[0][0])
    with pytest.raises(sl.CannotCompute, match="do not bear it out"):
        closed_form(sl.BayesRisk(Risk(ZERO_ONE, TABLE)))


def test_a_claim_is_judged_under_the_named_law_and_no_other():
    from symlearn.language.translator import Translator
    from symlearn.refuters import Search

    def search(claim):
        found = Search(Translator().statement(claim))
        return found.run(1), found.passed

    risk = sl.BayesRisk(Risk(ZERO_ONE, TABLE))
    assert search(Eq(risk, Rational(1, 5))) == (None, 1)
    assert describe(search(Eq(risk, Rational(1, 4)))[0]).endswith("left 1/5, right 1/4")
    assert search(Eq(sl.E(CUBIC.X**2), Rational(1, 3))) == (None, 0)
    assert search(Eq(sl.E(OVERLAP.Y), sp.S.Half)) == (None, 0)


def test_a_named_distribution_is_a_sympy_object():
    assert pickle.loads(pickle.dumps(NOISY)) == NOISY
    assert closed_form(sl.BayesRisk(Risk(SQUARED, NOISY)).subs(sigma, 3)).value == 9


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: Distribution.table({(0, 0): 0.5, (1, 1): 0.4}), "add up to 9/10"),
        (lambda: Distribution.table({(0, 0): 2, (1, 1): -1}), "must be at least 0"),
        (lambda: Distribution.table({0: 1}), "pairs"),
        (lambda: Distribution.table({}), "nonempty dict"),
        (lambda: Distribution.table({(c, 0): 1}), "must be a number"),
        (lambda: Distribution.mixture({0: {1: 1}}, EVEN), "for each of the labels"),
        (lambda: Distribution.mixture({0: {1: 1}, 1: Normal("a", 0, 1)}, EVEN), "all have densities"),
        (lambda: Distribution.regression(sp.exp, Poisson("n", 1)), "continuous or finite"),
        (lambda: Distribution.regression(sp.exp, {0: 1}, noise=-1), "cannot be negative"),
        (lambda: Risk(Loss.hinge(), TABLE), "labels of the hinge loss"),
        (lambda: closed_form(sl.BayesRisk(Risk(SQUARED, Distribution()))), "is arbitrary"),
        (lambda: closed_form(CUBIC.X), "is random"),
        (lambda: closed_form(Risk(SQUARED, CUBIC)(sl.Hypothesis("h"))), "give a formula"),
        (lambda: closed_form(sl.BayesRisk(Risk(Loss.absolute(), NOISY))), "mean and variance of the noise"),
        (lambda: closed_form(sl.BestRisk(HypothesisClass("H"), Risk(SQUARED, CUBIC))), "no closed form over H"),
        (lambda: closed_form(sl.E(Distribution.regression(sp.Abs, Cauchy("x", 0, 1)).X ** 2)), "not finite"),
    ],
)
def test_bad_input_names_its_cause(attempt, words):
    with pytest.raises(sl.SymlearnError, match=words):
        attempt()


def test_high_moments_of_a_normal_input():
    normal = Distribution.regression(lambda x: x, Normal("x", 0, 1))
    assert closed_form(sl.E(normal.X**16)).value == sp.factorial2(15)


def test_the_best_line_may_rest_on_an_integral_that_is_left(monkeypatch):
    wave = Distribution.regression(sp.sin, Uniform("x", -1, 1))
    error = sl.ApproximationError(HypothesisClass.polynomials(2), Risk(SQUARED, wave))
    exact = float(closed_form(error).value)
    monkeypatch.setattr("symlearn.learning.closed_forms.integrals.within_limit", lambda *_: None)
    left = closed_form(error).value
    assert left.has(sp.Integral) and float(left) == pytest.approx(exact)


def test_a_sum_of_means_is_written_out():
    k = sp.Symbol("k", integer=True)
    assert closed_form(sp.Sum(sl.E(TABLE.X**k), (k, 1, 2))).value == Rational(12, 5)


@pytest.mark.parametrize(
    ("quantity", "given", "words"),
    [
        (sl.E(Distribution.regression(lambda x: x, Cauchy("x", 0, 1)).X), [], "may be infinite"),
        (sl.E(sp.Function("f")(TABLE.X)), [], "f is arbitrary"),
        (sl.E(TABLE.X) > 0, [], "symlearn.check"),
        (sl.E(TABLE.X), [c], "takes conditions"),
    ],
)
def test_what_has_no_closed_form_says_why(quantity, given, words):
    with pytest.raises(sl.SymlearnError, match=words):
        closed_form(quantity, given)
