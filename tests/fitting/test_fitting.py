import numpy as np
import pandas
import pytest
import sympy as sp
from sklearn import linear_model
from sympy.stats import Cauchy, Uniform

import symlearn as sl
from symlearn import HypothesisClass, Loss, fit, measure_errors

LINEAR, SQUARED, ZERO_ONE = HypothesisClass.linear(), Loss.squared(), Loss.zero_one()
rng = np.random.default_rng(0)
X = rng.normal(size=(40, 3))
y = X @ [1, -2, 0.5] + rng.normal(size=40)
signs, counts = np.sign(y), rng.integers(0, 4, 40)


@pytest.mark.parametrize("weights", [None, counts], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    ("loss", "ridge", "labels", "reference"),
    [
        (SQUARED, 0, y, linear_model.LinearRegression()),
        (SQUARED, 2.5, y, linear_model.Ridge(2.5)),
        (Loss.squared(half=True), 2.5, y, linear_model.Ridge(5)),
        (Loss.logistic(), 0.25, signs, linear_model.LogisticRegression(C=2, tol=1e-12, solver="newton-cholesky")),
        (Loss.logistic(), 0, signs, linear_model.LogisticRegression(C=1e14, tol=1e-12, solver="newton-cholesky")),
    ],
    ids=["least squares", "ridge", "half", "penalised logistic", "logistic"],
)
def test_linear_fits_agree_with_sklearn(loss, ridge, labels, reference, weights):
    expected = reference.set_params(fit_intercept=False).fit(X, labels, sample_weight=weights).coef_.ravel()
    found = fit(LINEAR, loss, X, labels, ridge=ridge, weights=weights)
    assert found.parameters == pytest.approx(expected, rel=1e-7)
    assert found(X) == pytest.approx(X @ expected, rel=1e-6)
    assert found.risk(X, labels, weights=weights) == found.training_error


@pytest.mark.parametrize("design", [X[:2], np.column_stack([X, X[:, 0] / 0.0254]), 0 * X], ids=["wide", "inches", "0"])
def test_a_rank_deficient_fit_has_the_least_norm(design):
    labels = y[: len(design)]
    assert fit(LINEAR, SQUARED, design, labels).parameters == pytest.approx(np.linalg.pinv(design) @ labels)


def test_a_data_frame_and_large_integers_fit_as_floats_do():
    whole = np.rint(X * 2**40).astype(np.int64)
    frame = pandas.DataFrame(whole, columns=list("abc"), index=range(40, 0, -1)).astype({"a": "Int64"})
    expected = fit(LINEAR, SQUARED, whole.astype(float), y).parameters
    assert (fit(LINEAR, SQUARED, frame, pandas.Series(y)).parameters == expected).all()


def test_polynomials_of_high_degree_far_from_the_origin():
    inputs = np.linspace(1990, 2020, 30)
    labels = np.cos((inputs - 2005) / 5)
    assert fit(HypothesisClass.polynomials(15), SQUARED, inputs, labels).training_error < 1e-18
    cubic = fit(HypothesisClass.polynomials(4), SQUARED, X[:, 0], 2 * X[:, 0] ** 3 - 1)
    assert cubic.parameters == pytest.approx([-1, 0, 0, 2, 0], abs=1e-10)


@pytest.mark.parametrize("seed", range(10))
def test_the_threshold_is_the_best_of_all(seed):
    inputs, labels = np.random.default_rng(seed).integers(0, [[6], [2]], (2, 9))
    found = fit(HypothesisClass.thresholds(), ZERO_ONE, inputs, labels)
    assert found.training_error == pytest.approx(min(np.mean((inputs > t) != labels) for t in range(-1, 7)))
    assert found.training_error == pytest.approx(np.mean((inputs > found.parameters) != labels))


def test_a_finite_class_gives_its_first_best_member():
    H = HypothesisClass.of(lambda x: x, lambda x: x**2, lambda x: sp.Abs(x) ** 2, lambda x: 1)
    found = fit(H, Loss.absolute(), [1, 2, 3], [1, 4, 8])
    assert (found.parameters, found.training_error) == (2, pytest.approx(1 / 3))


@pytest.mark.parametrize(
    ("H", "inputs"),
    [(LINEAR, X), (LINEAR, X[:, 0]), (HypothesisClass.polynomials(2), X[:, 0]), (HypothesisClass.thresholds(), y)],
    ids=["vectors", "scalars", "polynomials", "thresholds"],
)
def test_the_fit_is_a_hypothesis_whose_empirical_risk_is_its_training_error(H, inputs):
    found = fit(H, SQUARED, inputs, y)
    S = sl.Sample(sl.Distribution(inputs=3 if inputs.ndim == 2 else None), 40)
    risk = sl.EmpiricalRisk(SQUARED, S)(found.hypothesis)
    assert sl.evaluate(risk, {S.X: inputs, S.Y: y}) == pytest.approx(found.training_error)


def test_the_errors_of_a_line_through_a_cubic():
    nodes, weights = np.polynomial.legendre.leggauss(20)
    inputs = np.tile(nodes, 2)
    labels = inputs**3 + np.repeat([-0.5, 0.5], 20)
    errors = measure_errors(HypothesisClass.polynomials(1), SQUARED, (inputs, labels), 200, weights=np.tile(weights, 2))
    assert errors.approximation.value == pytest.approx(4 / 175)
    assert errors.bayes.value == pytest.approx(0.25)
    assert errors.excess.value == pytest.approx(errors.estimation.value + 4 / 175)
    gaps, rate = errors.bounds
    assert abs(errors.estimation.value - rate.value) < 4 * errors.estimation.error
    assert errors.estimation.value < gaps.value
    assert errors.training.value < 0.25 + 4 / 175
    assert "inf" in str(errors)


def test_the_errors_of_a_finite_class_against_their_exact_values():
    H = HypothesisClass.of(lambda x: 0, lambda x: 1)
    errors = measure_errors(H, ZERO_ONE, ([0, 0, 1], [0, 1, 1]), 3, weights=[4, 1, 5], repeats=500, seed=1)
    assert (errors.bayes.value, errors.approximation.value) == (pytest.approx(0.1), pytest.approx(0.3))
    assert abs(errors.estimation.value - 0.2 * (0.4**3 + 3 * 0.4**2 * 0.6)) < 4 * errors.estimation.error
    assert all(errors.estimation.value <= bound.value for bound in errors.bounds)
    assert "vacuous" in errors.bounds[-1].note


def test_a_named_distribution_gives_closed_forms_beside_the_measurements():
    cubic = sl.Distribution.regression(lambda x: x**3, Uniform("x", -1, 1), noise=0.5)
    errors = measure_errors(HypothesisClass.polynomials(1), SQUARED, cubic, 50, repeats=20)
    assert (errors.approximation.exact, errors.bayes.exact) == (sp.Rational(4, 175), sp.Rational(1, 4))
    assert (errors.approximation.value, errors.bayes.value) == pytest.approx((4 / 175, 0.25), rel=1e-6)
    assert "4/175" in str(errors)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (X, "pass a pair"),
        (sl.Distribution(), "Distribution.table"),
        (sl.Distribution.regression(lambda x: x, {0: 1}, noise=sp.Symbol("s", positive=True)), "the parameters s"),
    ],
    ids=["array", "arbitrary", "symbolic"],
)
def test_a_source_that_cannot_be_drawn_from_is_named(source, words):
    with pytest.raises(sl.SymlearnError, match=words):
        measure_errors(LINEAR, SQUARED, source, 5)


def test_the_seed_fixes_the_errors():
    runs = [measure_errors(LINEAR, SQUARED, (X, y), 10, repeats=5, seed=seed).estimation.value for seed in (0, 0, 1)]
    assert runs[0] == runs[1] != runs[2]


def test_a_bayes_predictor_keeps_noise_out_of_the_approximation_error():
    assert "pass bayes=" in measure_errors(LINEAR, SQUARED, (X, y), 10, repeats=2).bayes.note
    errors = measure_errors(HypothesisClass.polynomials(0), SQUARED, (y, y + signs), 10, repeats=2, bayes=lambda x: x)
    assert errors.bayes.value == pytest.approx(1)


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ((LINEAR, SQUARED, [[1, np.nan]], [1]), {}, "X holds nan at position 0, 1"),
        ((LINEAR, SQUARED, [1, 2], [1, np.inf]), {}, "y holds inf"),
        ((LINEAR, SQUARED, X, y[1:]), {}, r"X has 40 examples, so y needs the shape \(40,\)"),
        ((LINEAR, SQUARED, [], []), {}, "at least one"),
        ((LINEAR, SQUARED, [[1, 2], [3]], [1, 2]), {}, "rectangular"),
        ((LINEAR, SQUARED, X, y), {"ridge": -1}, "ridge"),
        ((LINEAR, SQUARED, X, y), {"weights": -counts}, "weights"),
        ((LINEAR, Loss.logistic(), X, y > 0), {}, "labels of the logistic loss are {-1, 1}, but y holds 0"),
        ((LINEAR, Loss.logistic(), X, np.sign(X[:, 0])), {}, "separable.*ridge="),
        ((LINEAR, Loss.hinge(), X, signs), {}, "squared or logistic"),
        ((LINEAR, Loss(), X, y), {}, "without unknowns"),
        ((LINEAR, "squared", X, y), {}, "must be a Loss"),
        ((HypothesisClass("H"), SQUARED, X, y), {}, "cannot be fitted"),
        ((HypothesisClass.polynomials(2), SQUARED, X, y), {}, "one number for each example"),
        ((HypothesisClass.polynomials(10**6), SQUARED, y, y), {}, "degree from 0 to 100"),
        ((HypothesisClass.polynomials(20), SQUARED, [1e30, 1], [1, 2]), {}, "too large"),
        ((HypothesisClass.thresholds(), ZERO_ONE, y, signs), {}, "predict 0 and 1"),
        ((HypothesisClass.thresholds(), ZERO_ONE, y, y > 0), {"ridge": 1}, "penalises weights"),
        ((HypothesisClass.linear(sl.Distribution(inputs=2)), SQUARED, X, y), {}, "takes 2 features"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_bad_input_is_named(arguments, options, words):
    with pytest.raises(sl.SymlearnError, match=words):
        fit(*arguments, **options)


@pytest.mark.parametrize(("name", "value"), [("m", 0), ("repeats", 1), ("delta", 1.5), ("bayes", 3), ("seed", -1)])
def test_bad_options_are_named(name, value):
    with pytest.raises(sl.SymlearnError, match=name):
        measure_errors(LINEAR, SQUARED, (X, y), **{"m": 5, name: value})


def test_columns_in_another_order_are_refused():
    frame = pandas.DataFrame(X, columns=list("abc"))
    with pytest.raises(ValueError, match="fitted in the order"):
        fit(LINEAR, SQUARED, frame, y)(frame[list("cab")])


def test_changing_the_parameters_leaves_the_fit_as_it_is():
    line = fit(LINEAR, SQUARED, X, y)
    line.parameters[:] = 0
    assert line.risk(X, y) == line.training_error


def test_an_infinite_risk_is_not_measured():
    heavy = sl.Distribution.regression(lambda x: x**2, Cauchy("x", 0, 1))
    with pytest.raises(ValueError, match="not finite"):
        measure_errors(HypothesisClass.polynomials(1), SQUARED, heavy, 5, repeats=3)


def test_measurements_do_not_wait_for_a_closed_form(monkeypatch):
    monkeypatch.setattr("symlearn.fitting.populations.MAX_EVENTS", 1000)
    cubic = sl.Distribution.regression(lambda x: x**3, Uniform("x", -1, 1))
    error = measure_errors(HypothesisClass.polynomials(1), SQUARED, cubic, 50, repeats=2).approximation
    assert (error.value, error.exact) == (pytest.approx(4 / 175), None)


def test_a_fitted_hypothesis_is_data_for_exact_work():
    found = fit(LINEAR, SQUARED, [1, 2, 4], [1, 1, 3])
    risk = sl.Risk(SQUARED, sl.Distribution.table({(1, 0): 0.5, (2, 0): 0.5}))(found.hypothesis)
    assert sl.check(risk >= 0)
