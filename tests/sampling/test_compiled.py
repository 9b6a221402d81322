from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas
import pytest
import sympy as sp
from sympy.stats import Cauchy

import symlearn as sl
from symlearn import Compiled, Dot, E, Grad, Indicator, Inf, Norm, OpNorm, Pinv, RandomVariable, Rank, evaluate
from symlearn.sampling.errors import BadValue, NotComputable, NoValue

x, t = sp.symbols("x t", real=True)
i, j = sp.symbols("i j", integer=True)
m, d, n = sp.symbols("m d n", integer=True, positive=True)
X, w, y = sp.MatrixSymbol("X", m, d), sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("y", m, 1)
A = sp.MatrixSymbol("A", d, d)
a = sp.IndexedBase("a", real=True)
partition = sp.Sum(sp.exp(a[j]), (j, 1, n))


@pytest.mark.parametrize("digits", [None, 30])
@pytest.mark.parametrize(
    ("expr", "values", "expected"),
    [
        (sp.log(1 + sp.exp(-x)), {x: [-1000, 0, 40, 1000]}, [1000, np.log(2), np.exp(-40), 0]),
        (sp.exp(x) / (1 + sp.exp(x)), {x: [-1000, 1000]}, [0, 1]),
        (sp.Derivative(sp.log(1 + sp.exp(-x)), x), {x: [-1000, 0, 1000]}, [-1, -0.5, 0]),
        (sp.exp(a[1]) / partition, {a: [1e4, 1e4, -1e4], n: 3}, 0.5),
        (-sp.log(sp.exp(a[3]) / partition), {a: [1e4, 1e4, -1e4], n: 3}, 2e4 + np.log(2)),
        (1 - sp.exp(-x), {x: 1e-20}, 1e-20),
        (sp.log(sp.cosh(x)), {x: 1000}, 1000 - np.log(2)),
        (x**3, {x: np.array([2**40])}, [2.0**120]),
        (sp.Symbol("e") + sp.Symbol("pi") + sp.pi, {"e": 1, "pi": 2}, 3 + np.pi),
        (sp.Piecewise((sp.log(x), x > 0), (7, True)), {x: [-1, 1]}, [7, 0]),
        (Indicator(x > t), {x: [[0], [2]], t: [1, 3]}, [[0, 0], [1, 0]]),
        (sp.Sum(i * x, (i, 1, n)), {n: [1, 3, 4], x: 2}, [2, 12, 20]),
        (sp.Sum(sp.Sum(i * j, (j, 1, i)), (i, 1, 3)), {}, 25),
        (sp.Sum(a[i], (i, 0, n - 1)), {a: [1, 2, 4], n: 3}, 7),
        (sp.Product(i, (i, 3, n)) + sp.Sum(i, (i, 3, n)), {n: 1}, 1),
        (sp.binomial(n, 2) + sp.factorial(n) + sp.floor(x), {n: 4, x: -0.5}, 29),
        (sp.Derivative(sp.Abs(x) ** 3, x), {x: [0, -2]}, [0, -12]),
        (sp.Derivative(sp.sin(x), x, 2), {x: 1}, -np.sin(1)),
        (sp.Integral(sp.exp(-t * x), (t, 0, sp.oo)), {x: 2}, 0.5),
        (sp.Limit((1 + x / n) ** n, n, sp.oo), {x: 1}, np.e),
        (sp.Sum(1 / i**2, (i, 1, sp.oo)), {}, np.pi**2 / 6),
        (Pinv(X) * y, {X: [[1, 1], [1, 1]], y: [2, 2]}, [[1], [1]]),
        (Rank(X) + OpNorm(X), {X: [[1, 1], [1, 1]]}, 3),
        (sp.Determinant(A) + sp.Trace(A.inv()) + A[0, 1], {A: [[2, 5], [0, 4]]}, 13.75),
        (Norm(w), {w: [3e200, 4e200]}, 5e200),
        (Dot(w, w), {w: np.arange(4).reshape(2, 2, 1)}, [1, 13]),
        (Grad(sp.log(sp.Determinant(A)), A), {A: [[2, 1], [0, 4]]}, [[0.5, 0], [-0.125, 0.25]]),
        (Grad(Norm(X * w - y) ** 2, w), {X: [[1, 2]], w: [1, 1], y: [3]}, [[0], [0]]),
        (sp.Function("f")(x + 1), {"f": lambda u: u * u, x: [1, 2]}, [4, 9]),
    ],
)
def test_values(expr, values, expected, digits):
    found = evaluate(expr, values, digits)
    assert isinstance(found, np.ndarray if np.ndim(expected) else float)
    assert np.shape(found) == np.shape(expected)
    np.testing.assert_allclose(found, expected, rtol=1e-11)


def test_an_infimum_is_searched_for():
    assert evaluate(Inf((t - x) ** 2 + t, t), {x: 2}) == pytest.approx(1.75)


def test_a_compiled_expression_takes_keywords_and_ignores_other_columns():
    loss = Compiled((x - t) ** 2)
    assert loss(x=3, t=1) == 4
    assert list(loss({"x": [1, 2], "city": ["a", "b"]}, t=0)) == [1, 4]
    assert Compiled(x > t)(x=1, t=0) is True


@pytest.mark.parametrize("digits", [None, 20])
def test_expectations_are_means_over_the_rows_of_a_data_frame(digits):
    U, V = RandomVariable("U"), RandomVariable("V")
    frame = pandas.DataFrame({"U": [1, 1, 4], "V": [0, 3, 3], "city": list("abc")})
    assert evaluate(sl.Cov(U, V), frame, digits) == pytest.approx(1)
    assert evaluate(sl.P(t < U), {U: frame.U, t: [0, 2]}, digits) == pytest.approx([1, 1 / 3])
    assert evaluate(U - E(U), frame, digits) == pytest.approx([-1, -1, 2])
    assert evaluate(E(V, given=U), frame, digits) == pytest.approx([1.5, 1.5, 3])
    with pytest.raises(BadValue, match=r"U has the shape \(3,\), V has the shape \(2,\)"):
        evaluate(E(U * V), {U: [1, 2, 3], V: [1, 2]})


def test_risks_are_evaluated_on_examples():
    D, loss = sl.Distribution(inputs=d), sl.Loss.hinge()
    S, h, inputs, labels = sl.Sample(D, m), sl.Hypothesis("h", D), [[1, 0], [0, 2], [3, 3]], [1, 1, -1]
    R, L, first = sl.Risk(loss, D), sl.EmpiricalRisk(loss, S), {h: lambda points: points @ [1, 0]}
    assert evaluate(L(h), {S.X: inputs, S.Y: labels} | first) == pytest.approx(5 / 3)
    assert evaluate(R(h), {D.X: inputs, D.Y: labels} | first) == pytest.approx(5 / 3)
    assert evaluate(R(lambda point: Dot(w, point)), {D.X: inputs, D.Y: labels, w: [1, 0]}) == pytest.approx(5 / 3)
    with pytest.raises(BadValue, match="S has 3 inputs but 2 labels"):
        evaluate(L(h), {S.X: inputs, S.Y: labels[:2]} | first)
    with pytest.raises(BadValue, match="labels of the hinge loss are {-1, 1}, but Y_S holds 0"):
        evaluate(L(h), {S.X: inputs, S.Y: [1, 0, 1]} | first)
    with pytest.raises(BadValue, match="t holds 0"):
        evaluate(loss(x, t), {x: 1, t: 0})


def test_precise_values_keep_their_digits():
    with mpmath.workdps(60):
        assert abs(Compiled(sp.exp(x)).precise({x: 0.1}, 50) - mpmath.exp(mpmath.mpf("0.1"))) < 1e-50
    assert evaluate(sp.sqrt(x + 1) - sp.sqrt(x), {x: 10**60}, digits=20) == 5e-31
    assert evaluate(x, {x: Fraction(1, 3)}, digits=20) == 1 / 3


@pytest.mark.parametrize("solution", [Pinv(X) * y, (X.T * X).inv() * X.T * y])
def test_ill_conditioned_least_squares(solution):
    design = np.vander(np.linspace(0, 1, 16), 11)
    targets = np.random.default_rng(0).normal(size=16)
    rational = sp.Matrix(design).applyfunc(sp.Rational)
    exact = np.array((rational.T * rational).solve(rational.T * sp.Matrix(targets).applyfunc(sp.Rational)).evalf(40))
    exact = exact.astype(float)
    reference = abs(np.linalg.lstsq(design, targets, rcond=None)[0][:, None] - exact).max()
    assert abs(evaluate(solution, {X: design, y: targets}) - exact).max() <= 2 * reference
    assert (evaluate(solution, {X: design, y: targets}, digits=30) == exact).all()


def test_random_expressions_agree_with_sympy():
    rng = np.random.default_rng(0)
    unary = [sp.exp, sp.sin, sp.tanh, lambda u: sp.log(1 + u**2), lambda u: 1 / (2 + sp.cos(u)), lambda u: u * x - t]
    for _ in range(40):
        expr = x
        for k in rng.integers(len(unary), size=3):
            expr = unary[k](expr) + t * int(rng.integers(2))
        at = {x: rng.uniform(-1, 0), t: rng.uniform(-1, 0)}
        assert evaluate(expr, at) == pytest.approx(float(expr.subs(at)))
        assert evaluate(sp.Derivative(expr, x), at) == pytest.approx(float(expr.diff(x).subs(at)))


@pytest.mark.parametrize(
    ("expr", "values", "error", "words"),
    [
        (x + t, {x: 1}, BadValue, "no value for t"),
        (x, {x: [1, np.nan]}, BadValue, "x holds nan at position 1"),
        (x, {x: np.ma.array([1, 2], mask=[0, 1])}, BadValue, "x holds nan at position 1"),
        (x, {x: np.inf}, BadValue, "x holds inf"),
        (x, {x: "1"}, BadValue, "x must be a real number"),
        (x, {x: 1j}, BadValue, "x must be a real number"),
        (x, [1], BadValue, "must map symbols"),
        (x + t, {x: [1, 2], t: [1, 2, 3]}, BadValue, "do not broadcast"),
        (X * w, {X: np.ones((3, 2)), w: [1, 2, 3]}, BadValue, r"w is a d×1 matrix.*\(2, 1\).*\(3, 1\)"),
        (X, {X: [1, 2]}, BadValue, "needs the shape"),
        (n + 1, {n: 1.5}, BadValue, "n is an integer"),
        (E(RandomVariable("Z")), {}, BadValue, "needs a law for Z"),
        (1 + sp.log(x), {x: [1, 0]}, NoValue, "^log.* has no value"),
        (1 / x, {x: 0}, NoValue, "no value"),
        (A.inv(), {A: [[1, 2], [2, 4]]}, NoValue, "no value"),
        (sp.Derivative(sp.Abs(x), x), {x: 0}, NoValue, "no value"),
        (sp.Derivative(sp.sign(x), x), {x: 0}, NoValue, "no value"),
        (sp.Sum(1 / i, (i, 1, sp.oo)), {}, NoValue, "no value"),
        (sp.Sum(a[i], (i, 1, n)), {a: [1, 2], n: 3}, NoValue, "a has 2 terms"),
        (sp.Sum(1 / i, (i, 1, n)), {n: 10**12}, NotComputable, "at most"),
    ],
    ids=str,
)
def test_bad_input_is_named(expr, values, error, words):
    with pytest.raises(error, match=words):
        evaluate(expr, values)


@pytest.mark.parametrize("digits", [0, 2.5, True, 10**6])
def test_digits_are_checked(digits):
    with pytest.raises(BadValue, match="digits"):
        evaluate(x, {x: 1}, digits)


@pytest.mark.parametrize(("expr", "at"), [((sp.sqrt(1 + x) - 1) / x, 1e-100), ((1 - sp.cos(x)) / x**2, 1e-60)])
def test_digits_survive_a_sum_that_cancels_them_all(expr, at):
    assert evaluate(expr, {x: at}, digits=20) == 0.5


def test_a_value_that_only_shrinks_with_more_digits_is_zero():
    assert Compiled(sp.sin(x) ** 2 + sp.cos(x) ** 2 - 1).precise({x: Decimal("0.3")}, 20) == 0


def test_an_integral_may_start_at_minus_infinity():
    assert evaluate(sp.Integral(sp.exp(-(x**2)), (x, -sp.oo, sp.oo))) == pytest.approx(np.sqrt(np.pi))


def test_no_cases_give_no_values():
    assert evaluate(sp.Sum(x**i, (i, 1, n)), {x: 2, n: []}).shape == (0,)


@pytest.mark.parametrize("returned", ["a", [1, 2, 3], 1j, None])
def test_a_function_that_returns_something_else_is_named(returned):
    with pytest.raises(BadValue, match="the function for f must give a real"):
        evaluate(sp.Function("f")(x), {"f": lambda _: returned, x: [1, 2]})


def test_a_function_of_floats_is_named_under_digits():
    with pytest.raises(BadValue, match="must take mpmath numbers"):
        evaluate(sp.Function("f")(x), {"f": np.exp, x: 1}, digits=20)


def test_a_cauchy_input_has_no_mean():
    with pytest.raises(BadValue, match=r"E\[X\] is not finite"):
        evaluate(E(sl.Distribution.regression(lambda u: u, Cauchy("c", 0, 1)).X))
