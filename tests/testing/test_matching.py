import numpy as np
import pytest
import sympy as sp
from scipy import special
from sklearn import linear_model, metrics

import symlearn as sl
from symlearn import assert_matches

m, d, n = sp.symbols("m d n", integer=True, positive=True)
i, k = sp.symbols("i k", integer=True)
x, t = sp.symbols("x t", real=True)
lam, delta = sp.symbols("lam delta", positive=True)
X, w, y = sp.MatrixSymbol("X", m, d), sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("y", m, 1)
a, label = sp.IndexedBase("a", real=True), sp.IndexedBase("label", real=True)
gradient = sl.Grad(sl.Norm(X * w - y) ** 2 / (2 * m), w)
signs = sl.ForAll(sp.Eq(label[i], 1) | sp.Eq(label[i], -1), (i, 1, n))


def mean(term):
    return sp.Sum(term, (i, 1, n)) / n


def difference(*arguments, **options):
    with pytest.raises(AssertionError) as failure:
        assert_matches(*arguments, **options)
    return failure.value.args[0]


def plain(found):
    return {name: np.asarray(value).tolist() for name, value in found.inputs.items()}


@pytest.mark.parametrize(
    ("expr", "function", "options"),
    [
        (sp.log(1 + sp.exp(-x)), lambda x: np.logaddexp(0, -x), {}),
        (1 / (1 + sp.exp(-t)), special.expit, {}),
        (gradient, lambda X, w, y: X.T @ (X @ w - y) / len(y), {}),
        (gradient, lambda m, X, w, y, unused=0: (X.T @ (X @ w - y) / m)[:, None], {}),
        (gradient, lambda m, X, w, y: X.T @ (X @ w - y) / m, {"values": {X: [[1, 2], [3, 4], [5, 6]]}}),
        ((X.T * X).inv() * X.T * y, lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y, {}),
        (sp.log(sp.Sum(sp.exp(a[i]), (i, 0, n - 1))), special.logsumexp, {"arguments": [a]}),
        (sp.sqrt(sp.log(2 / delta) / (2 * m)), lambda delta, m: (np.log(2 / delta) / 2 / m) ** 0.5, {}),
        (sp.sqrt(x**2 + 1) - x, lambda x: np.sqrt(x * x + 1) - x, {}),
        (x > t, np.greater, {"arguments": [x, t]}),
        (sp.Function("f")(x) ** 2, lambda f, x: f(x) * f(x), {"values": {"f": np.tanh}}),
        (mean(sp.Abs(sl.Hold(sp.IndexedBase("p", positive=True)[i]))), np.mean, {"arguments": ["p"]}),
        (sp.Abs(x), lambda x: x, {"given": [x > 3]}),
    ],
    ids=lambda part: str(part)[:30] if isinstance(part, sp.Basic) else "",
)
def test_a_right_function_passes(expr, function, options):
    assert_matches(expr, function, inputs=60, **options)


def test_an_empirical_risk_takes_its_sample_as_arrays():
    D = sl.Distribution(inputs=d, labels=(-1, 1))
    risk = sl.EmpiricalRisk(sl.Loss.logistic(), S := sl.Sample(D, m))(lambda point: sl.Dot(w, point))

    def slope(w, X, y):
        return -X.T @ (y * special.expit(-y * (X @ w))) / len(y)

    assert_matches(sl.Grad(risk, w), slope, arguments=[w, S.X, S.Y], inputs=40)
    found = difference(sl.Grad(risk, w), lambda w, X, y: slope(w, X, abs(y)), arguments=[w, S.X, S.Y])
    assert plain(found) == {"w": [0], "X_S": [[1]], "Y_S": [-1], "d": 1, "m": 1}


@pytest.mark.parametrize("seed", range(3))
def test_the_smallest_input_is_reported(seed):
    def naive(x):
        return np.log(1 + np.exp(-x))

    assert plain(difference(sp.log(1 + sp.exp(-x)), naive, seed=seed)) == {"x": -710}
    assert plain(difference(sl.Indicator(x >= 0), lambda x: x > 0, seed=seed)) == {"x": 0}
    assert plain(difference(mean(a[i]), np.sum, arguments=[a], seed=seed))["a"] in ([0, 1], [1, 0])
    found = difference(gradient, lambda X, w, y: X.T @ (X @ w - y), seed=seed)
    assert found.inputs["X"].shape == (2, 1)
    assert set(np.concatenate([np.ravel(found.inputs[name]) for name in "Xwy"])) == {0, 1}
    assert found.found == pytest.approx(2 * found.expected)


def test_the_failure_reads_well():
    assert str(difference(sp.Max(0, 1 - x), lambda x: 1 - x)).splitlines()[1:] == [
        "At the smallest input found (seed 0),",
        "  x = 2.0",
        "the expression is 0.0, but the function gives -1.0",
    ]


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda X, y: np.linalg.solve(X, y), "raises LinAlgError"),
        (lambda X, y: np.outer(np.linalg.pinv(X) @ y, [1, 1]), r"of shape (1, 2) and not (1,)"),
        (lambda X, y: None, "gives None"),
        (lambda X, y: np.linalg.pinv(X) @ y * np.nan, "gives [nan]"),
    ],
)
def test_any_other_answer_is_a_difference(function, words):
    assert words in str(difference(sl.Pinv(X) * y, function))


def test_a_function_may_change_its_arguments():
    def doubled(w):
        w *= 2
        return w

    assert_matches(2 * w, doubled, inputs=20)
    assert plain(difference(3 * w, doubled))["w"] == [1]


def test_the_tolerance_is_the_users():
    def single(x):
        return np.tanh(np.float16(x))

    assert 0 < abs((found := difference(sp.tanh(x), single)).found - found.expected) < 1e-2
    assert_matches(sp.tanh(x), single, rtol=1e-2, atol=1e-4)


@pytest.mark.parametrize(
    ("expr", "function", "options", "words"),
    [
        (x + t, lambda p, q: p + q, {}, "takes p, but the expression's variables are t, x.*arguments="),
        (x + t, lambda *parts: sum(parts), {}, "no names"),
        (x, 3, {}, "Python function"),
        (sl.Loss.squared(), np.square, {}, "apply it"),
        (sl.E(sl.RandomVariable("Z")), np.mean, {}, "needs a law"),
        (sp.Function("f")(x), np.tanh, {}, "f is a function"),
        (x, abs, {"values": {t: 1}}, "t is not in the expression"),
        (x, abs, {"values": {x: np.nan}}, "x holds nan"),
        (x, abs, {"given": [sp.exp(x) < x]}, "no input was found that meets"),
        (sp.log(x), abs, {"given": [x < 0]}, "no input was found at which"),
        (x, abs, {"rtol": -1}, "rtol"),
        (x, abs, {"inputs": 0}, "inputs"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_bad_input_is_named(expr, function, options, words):
    with pytest.raises(sl.SymlearnError, match=words):
        assert_matches(expr, function, **options)


def test_sklearn_log_loss():
    def log_loss(label, a):
        return metrics.log_loss(label, special.expit(a), labels=[-1, 1])

    risk = mean(sl.Loss.logistic()(a[i], label[i]))
    assert_matches(risk, log_loss, [signs, sl.ForAll(abs(a[i]) <= 15, (i, 1, n))], inputs=40)
    clipped = difference(risk, log_loss, [signs])  # a probability near 1 has lost its digits
    assert len(clipped.inputs["a"]) == 1
    assert 15 < abs(clipped.inputs["a"][0]) <= 37


def test_sklearn_hinge_loss():
    def hinge(label, a):
        return metrics.hinge_loss(label, a)

    both = [sp.Eq(label[1], 1), sp.Eq(label[2], -1), n >= 2]
    assert_matches(mean(sl.Loss.hinge()(a[i], label[i])), hinge, [signs, *both], inputs=40)
    assert difference(mean(sl.Loss.logistic()(a[i], label[i])), hinge, [signs, *both]).inputs["n"] == 2


def test_sklearn_linear_regression():
    def coefficients(X, y):
        return linear_model.LinearRegression(fit_intercept=False).fit(X, y).coef_

    assert_matches(sl.Pinv(X) * y, coefficients, inputs=60)


def test_sklearn_ridge():
    def coefficients(X, y, lam):
        return linear_model.Ridge(lam, fit_intercept=False, solver="svd").fit(X, y).coef_

    assert_matches((X.T * X + lam * sp.Identity(d)).inv() * X.T * y, coefficients, inputs=60)
    per_example = (X.T * X + m * lam * sp.Identity(d)).inv() * X.T * y
    assert difference(per_example, coefficients).inputs["m"] == 2
