"""Eigenvalues, convexity and minimisers, from SymPy and LaTeX to verdicts and numbers."""

import numpy as np
import pytest
import sympy as sp
from sympy import Derivative, Determinant, Eq, Interval, Q, Rational, Sum, Trace

import symlearn as sl
from symlearn import ArgMin, Convex, Dot, MatrixRoot, MaxEigenvalue, MinEigenvalue, Norm, Norm1, NormInf, Projection
from symlearn import PositiveSemidefinite as PSD
from symlearn.checking.inquiry import Inquiry
from symlearn.kernel.definitions import plain
from symlearn.language.translator import Translator, to_term
from symlearn.render.text import text

n, (i, j) = sp.Symbol("n", integer=True, positive=True), sp.symbols("i j", integer=True)
A, B, unit = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), sp.Identity(n)
u, v, w = (sp.MatrixSymbol(name, n, 1) for name in "uvw")
x, z = sp.symbols("x z", real=True)
L, mu = sp.symbols("L mu", positive=True)
f, s, C = sp.Function("f", real=True), sp.IndexedBase("s", real=True), sl.HypothesisClass("C", like=w)
ball, HALF = sl.HypothesisClass.where(Norm(w) <= 1, w), Rational(1, 2)
smooth, closed_convex = sl.Smooth(f(w), w, L), [sl.ConvexSet(C), sl.ClosedSet(C)]
soft = ArgMin((x - z) ** 2 / 2 + L * abs(x), x)


def gradient(at):
    return sl.Grad(f(w), w, at=at)


@pytest.mark.parametrize(
    ("expr", "printed"),
    [
        (MaxEigenvalue(A) - MinEigenvalue(B), "λ_max(A) − λ_min(B)"),
        (sl.Eigenvalue(A, j) * sl.Eigenvector(A, j), "λ_j(A) eigvec_j(A)"),
        (A**HALF, "A^{1/2}"),
        (Norm1(u) + NormInf(v), "‖u‖₁ + ‖v‖_∞"),
        (smooth, "f is L-smooth"),
        (Convex(f(w), (w, C)), "f is convex on C"),
        (Convex(-sp.log(L), L), "(L ↦ −log(L)) is convex on {L ∈ ℝ : L > 0}"),
        (sl.Lipschitz(A * w, w, L), "(w ↦ Aw) is L-Lipschitz"),
        (sl.ClosedSet(C), "C is closed"),
        (sl.Continuous(f(x), x, at=0), "f(x) is continuous at x = 0"),
        (ArgMin(f(w), (w, C)), "argmin_{w∈C} f(w)"),
        (Projection(u, C), "Π_C(u)"),
        (sl.Hessian(f(w), w), "∇²f(w)"),
        (Derivative(s[i] ** 2, s[j]), "((∂(s_i²))/(∂s_j))"),
    ],
    ids=str,
)
def test_it_prints_and_converts_both_ways(expr, printed):
    term = to_term(expr)
    assert text(term) == printed
    translator = Translator()
    assert plain(translator.term(translator.sympy(term))) == plain(term)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (sl.OpNorm(unit - A / L) <= 1 - mu / L, [PSD(A - mu * unit), PSD(L * unit - A)]),
        (Trace(A * B) <= Trace(A) * Trace(B), [PSD(A), PSD(B)]),
        (Trace(A * (A + L * unit) ** -1) <= Trace(A) / L, [PSD(A)]),
        (Eq(Determinant(A), sp.Product(sl.Eigenvalue(A, i), (i, 1, n))), [Q.symmetric(A)]),
        (MaxEigenvalue(A + B) <= MaxEigenvalue(A) + MaxEigenvalue(B), [Q.symmetric(A), Q.symmetric(B)]),
        (Eq(Norm(MatrixRoot(A) * v) ** 2, Dot(v, A * v)), [PSD(A)]),
        (Dot(u, v) <= L * mu, [Norm1(u) <= L, NormInf(v) <= mu]),
        (f(u - gradient(u) / L) <= f(u), [smooth]),
        (Norm(Projection(u, C) - v) <= Norm(u - v), [*closed_convex, C.contains(v)]),
        (Eq(soft, sp.sign(z) * sp.Max(abs(z) - L, 0)), []),
        (sl.Exists(sl.Minimises(u, f(w), (w, ball)), u), [sl.Continuous(f(w), w)]),
        (Eq(sl.Jacobian(A * w, w), A), []),
        (Eq(Derivative(Sum(s[i] ** 2, (i, 1, n)), s[j]), 2 * s[j]), [j >= 1, j <= n]),
    ],
    ids=str,
)
def test_it_is_proved(claim, given):
    inquiry = Inquiry(Translator([claim, *given]).statement(claim, given))
    inquiry.prove(1)
    inquiry.prove(2)
    assert inquiry.statement.is_proved_by(inquiry.proof())


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (Eq(sl.OpNorm(A), MaxEigenvalue(A)), [Q.symmetric(A)], "refuted"),
        (Eq(MatrixRoot(A + B), MatrixRoot(A) + MatrixRoot(B)), [PSD(A), PSD(B)], "refuted"),
        (Dot(u, v) <= NormInf(u) * NormInf(v), [], "refuted"),
        (Convex(x**3, x), [], "refuted"),
        (sl.Smooth(abs(x), x, 1), [], "refuted"),
        (Eq(soft, z - L), [], "refuted"),
        (Eq(Derivative(Sum(s[i] ** 2, (i, 1, n)), s[j]), 2 * s[j]), [], "refuted"),
        (f(u - 3 / L * gradient(u)) <= f(u), [smooth], "refuted"),
        (MinEigenvalue(A) <= MaxEigenvalue(A), [], "undefined"),
        (ArgMin(x**2 * (x - 1) ** 2, x) <= 1, [], "undefined"),
    ],
    ids=str,
)
def test_it_fails(claim, given, status):
    assert sl.check(claim, given).status == status


def test_sympy_does_not_cancel_a_root():
    assert sl.check(Trace(A**HALF * A**HALF) <= Trace(A) + 1, Q.symmetric(A)).status == "undefined"
    assert sl.check(Trace((A**2) ** HALF) <= Trace(A) + 1, Q.symmetric(A)).status == "refuted"


def test_an_assumption_says_nothing_of_the_points_nearby():
    q, weights = sp.Symbol("q", nonnegative=True), sp.IndexedBase("p", nonnegative=True)
    assert sl.check(sl.Differentiable(abs(q), q)).status == "refuted"
    assert sl.check(sl.Continuous(sp.sign(L), L, at=0)).status == "refuted"
    assert sl.check(sl.Differentiable(abs(L), L))
    assert sl.check(Eq(Derivative(abs(weights[j]), weights[j]), 1)).status == "undefined"
    assert sl.check(Eq(Derivative(weights[j] ** 2, weights[j]), 2 * weights[j]))


def test_a_mean_is_not_taken_for_constant_in_a_parameter_of_its_law():
    means = (sl.E(sl.RandomVariable("X", law=sl.Normal(centre, 1))) for centre in (s[0], w[0, 0], x))
    in_entry = sl.define(lambda value, vector: Derivative(value, vector[0, 0]), name="slope")
    inner = sl.define(lambda value, t: Derivative(value, t), name="inner")
    outer = sl.define(lambda value, t: inner(value, t), name="outer")
    for slope in (Derivative(next(means), s[0]), in_entry(next(means), w), outer(next(means), x)):
        with pytest.raises(sl.SymlearnError, match="X depends on|does not reach"):
            to_term(slope)


def test_a_partial_derivative_does_not_capture_what_is_put_in_later():
    assert "∂" not in text(to_term(sp.Subs(Derivative(z * s[j], s[j]), z, s[j])))
    assert "∂" in text(to_term(Sum(sp.Subs(Derivative(z * s[j], s[j]), z, x), (j, 1, n))))


def test_a_verdict_names_the_gradient_that_may_have_no_value():
    inquiry = Inquiry(Translator().statement(Norm(gradient(u)) + Norm(v) >= 0))
    inquiry.prove(1)
    assert "that ∇f(u) has a value" in inquiry.decision().reason


@pytest.mark.parametrize(
    ("expr", "values", "answer"),
    [
        (MinEigenvalue(A), {A: [[2, 1], [1, 2]]}, 1),
        (sl.Eigenvector(A, 1) * sp.sqrt(2), {A: [[2, 1], [1, 2]]}, [1, 1]),
        (MatrixRoot(A), {A: [[5, 4], [4, 5]]}, [2, 1, 1, 2]),
        (Norm1(u) + NormInf(u), {u: [[1], [-3]]}, 7),
        (Projection(u, ball), {u: [[3], [4]]}, [0.6, 0.8]),
        (Projection(z, Interval(0, 1)), {z: 3}, 1),
        (soft, {z: 3, L: 1}, 2),
        (sl.ArgMax(i * (6 - i), (i, 1, n)), {n: 5}, 3),
        (sl.Hessian(Dot(w, A * w), w), {A: [[1, 2], [0, 3]], w: [[1], [1]]}, [2, 2, 2, 6]),
    ],
    ids=str,
)
def test_it_is_computed(expr, values, answer):
    assert np.ravel(sl.evaluate(expr, values)) == pytest.approx(np.ravel(answer), abs=1e-5)


def test_eigenvalues_are_computed_to_many_digits():
    small = Trace(MatrixRoot(A)) + MaxEigenvalue(A) - 4 - sp.sqrt(3) + Rational(1, 10**25)
    assert sl.evaluate(small, {A: [[2, 1], [1, 2]]}, digits=30) == pytest.approx(1e-25, rel=1e-3, abs=0)


@pytest.mark.parametrize(
    ("expr", "values"),
    [
        (MaxEigenvalue(A), {A: [[0, -1], [1, 0]]}),
        (MatrixRoot(A), {A: [[1, 2], [2, 1]]}),
        (sl.ArgMax(i**2, (i, -n, n)), {n: 2}),
        (ArgMin(Norm(A * w) ** 2, w), {A: [[1, 1], [1, 1]]}),
    ],
    ids=str,
)
def test_it_has_no_value(expr, values):
    with pytest.raises((sl.NoValue, sl.NotComputable)):
        sl.evaluate(expr, values)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: MaxEigenvalue(u), "square matrix"),
        (lambda: Norm1(A), "column vector"),
        (lambda: Convex(A * w, w), "cannot be said of"),
        (lambda: Convex(i**2, i), "real or matrix symbol"),
        (lambda: sl.Smooth(sp.log(L), L, 1), "has a set"),
        (lambda: Projection(u, Interval(0, 1)), "set of numbers"),
        (lambda: Projection(x, C), "a member of C"),
        (lambda: sl.ConvexSet(x), "expected an Interval"),
    ],
)
def test_parts_that_do_not_fit_are_refused(build, message):
    with pytest.raises(sl.SymlearnError, match=message):
        build()


def test_a_regularised_erm_is_the_argmin_of_its_objective():
    risk = sl.EmpiricalRisk(sl.Loss.squared(), sl.Sample(sl.Distribution(inputs=n), n))
    written = ArgMin(risk(lambda point: Dot(w, point)) + L * Dot(w, w), w)
    assert to_term(sl.RegularisedERM(risk, L)) == to_term(written)


def test_differentiability_is_sampled():
    has_slope = sl.Indicator(sl.Differentiable(Norm(w), w, at=u))
    assert [sl.evaluate(has_slope, {u: point}) for point in ([[1], [0]], [[0], [0]])] == [1, 0]
