"""Each method proves what it is for, and the provers alone prove none of the near misses."""

import pytest
import sympy as sp
from sympy import Eq, Q, Sum, exp, log, sqrt

import symlearn as sl
from symlearn import Dot, E, Exists, ForAll, Norm, P, Var
from symlearn.checking.inquiry import Inquiry
from symlearn.language.translator import Translator

m, d, n = sp.symbols("m d n", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
x, y, c = sp.symbols("x y c", real=True)
a, f = sp.IndexedBase("a", real=True), sp.Function("f", real=True)
u, v, w = (sp.MatrixSymbol(name, d, 1) for name in "uvw")
A, C = sp.MatrixSymbol("A", m, d), sp.MatrixSymbol("C", d, d)
X, Y, Z = sl.RandomVariable("X"), sl.RandomVariable("Y"), sl.IIDSequence("Z")
noise, rows, each = sl.RandomVector("e", d), sl.VectorSequence("r", d), (i, 1, n)
D = sl.Distribution()
R, L = sl.Risk(sl.Loss.squared(), D), sl.EmpiricalRisk(sl.Loss.squared(), sl.Sample(D, m))
linear, h = sl.HypothesisClass.linear(D), sl.Hypothesis("h", D)
lipschitz = ForAll(ForAll(abs(f(x) - f(y)) <= abs(x - y), x), y)
b = sp.IndexedBase("b", real=True)
weights = [fact for p in (a, b) for fact in (ForAll(p[i] > 0, each), Eq(Sum(p[i], each), 1))]
steps = ForAll(Eq(a[i + 1], a[i] / 2), each)
g, member = sp.Function("g", real=True), sp.Function("H", real=True)
U, V, signs = sl.RandomSequence("U"), sl.IndependentSequence("V"), sl.IndependentSequence("s")
p, q = sp.MatrixSymbol("p", d, 1), sp.MatrixSymbol("q", d, 1)
share, mixed, cls = [c >= 0, c <= 1], c * u + (1 - c) * v, member(x) > 0
moments = [ForAll(Eq(E(V[i]), c), each), ForAll(Eq(Var(V[i]), y**2), each)]
fair = [ForAll(Eq(E(signs[i]), 0), each), ForAll(Eq(signs[i], 1) | Eq(signs[i], -1), each)]


def convex(f):
    chord = f(x * p + (1 - x) * q) <= x * f(p) + (1 - x) * f(q)
    return ForAll(ForAll(ForAll(chord, p), q), (x, sp.Interval(0, 1)))


# For each method: a claim with a place for k, the right k, a wrong k, and the hypotheses.
METHODS = {
    "entries from 1": (lambda k: Eq(Norm(u) ** 2, k * Sum(u[i - 1, 0] ** 2, (i, 1, d))), 1, 2, []),
    "a trace through a sum": (
        lambda k: Eq(Sum(Dot(w, rows[i]) ** 2, each), k * Dot(w, sl.MatrixSum(rows[i] * rows[i].T, each) * w)),
        1,
        -1,
        [],
    ),
    "completed squares": (lambda k: Norm(u + v + w) ** 2 <= k * (Norm(u) ** 2 + Norm(v) ** 2 + Norm(w) ** 2), 3, 2, []),
    "traded products": (lambda k: Eq(sl.Pinv(A) * A * A.T, k * A.T), 1, 2, []),
    "determinant of an inverse": (
        lambda k: Eq(log(sp.det(C**-1)), k * log(sp.det(C))),
        -1,
        1,
        [Q.positive_definite(C)],
    ),
    "second moments": (
        lambda k: Eq(E(Dot(w, noise) ** 2), k * Norm(w) ** 2),
        1,
        2,
        [Eq(E(noise * noise.T), sp.Identity(d))],
    ),
    "inclusion of events": (lambda k: P(X + Y > 2) <= k * c, 2, 1, [P(X > 1) <= c, P(Y > 1) <= c]),
    "all of a range": (lambda k: Eq(P(ForAll(Z[i] > 0, each)), P(Z[1] > 0) ** (k * n)), 1, 2, []),
    "a count of none": (lambda k: Eq(P(Eq(Sum(sl.Indicator(Z[i] > 0), each), 0)), P(Z[1] <= 0) ** (k * n)), 1, 2, []),
    "two values": (lambda k: Eq(E(exp(c * X)), sp.cosh(k * c)), 1, 2, [Eq(X**2, 1), Eq(E(X), 0)]),
    "an inverse of a sum": (lambda k: k * sl.OpNorm((A.T * A + sp.Identity(d)) ** -1) <= 1, 1, 2, []),
    "a mean of 0": (lambda k: Eq(P(X > k), 0), 0, -1, [X >= 0, Eq(E(X), 0)]),
    "Minkowski": (lambda k: k * sqrt(Var(X + Y)) <= sqrt(Var(X)) + sqrt(Var(Y)), 1, 2, []),
    "Jensen": (lambda k: E(log(X)) <= log(k * E(X)), 1, sp.Rational(1, 2), [X > 0]),
    "one term of a sum": (
        lambda k: k * a[j] <= 1,
        1,
        2,
        [ForAll(a[i] >= 0, each), Eq(Sum(a[i], each), 1), j >= 1, j <= n],
    ),
    "telescoping": (lambda k: Sum(a[i] ** 2, each) <= k * a[1] ** 2, sp.Rational(4, 3), 1, [steps]),
    "two points of a general fact": (lambda k: f(c) <= f(0) + k * abs(c), 1, 0, [lipschitz]),
    "a witness from an equation": (lambda k: Exists(Eq(k * x + y, c), x), 2, 0, []),
    "a slope, where the sides are their own difference": (lambda k: k * sp.sin(c) <= c, 1, 2, [c > 0]),
    "a slope between two points": (lambda k: k * abs(sp.sin(x) - sp.sin(y)) <= abs(x - y), 1, 2, []),
    "a bound on both sides": (lambda k: k * E(X) <= c, 1, 2, [abs(X) <= c]),
    "a bound that only exists": (lambda k: sl.Integrable(X**k), 2, -2, [Exists(sl.AlmostSurely(abs(X) <= c), c)]),
    "the second moment method": (lambda k: k * E(X) ** 2 <= P(X > 0) * E(X**2), 1, 2, [X >= 0]),
    "Chernoff's method": (
        lambda k: P(abs(X - E(X)) > 1) <= 2 * exp(-sp.Rational(k, 4)),
        1,
        8,
        [ForAll(E(exp(x * (X - E(X)))) <= exp(x**2), x)],
    ),
    "the binomial theorem": (lambda k: Eq(Sum(sp.binomial(n, i) * x**i, (i, 0, n)), (k + x) ** n), 1, 2, []),
    "a longer sum": (lambda k: k * Sum(a[i] ** 2, (i, 1, m)) <= Sum(a[i] ** 2, each), 1, 2, [m <= n]),
    "a stated bound on a chance": (lambda k: k * E(X) <= c, 1, 2, [X <= 1, P(X > 0) <= c]),
    "a change of weights": (
        lambda k: Sum(a[i] * (k * f(i) - log(a[i] / b[i])), each) <= log(Sum(b[i] * exp(f(i)), each)),
        1,
        2,
        weights,
    ),
    "an update of rank one": (
        lambda k: Eq(Dot(u, (C + u * u.T) ** -1 * u) * (k + Dot(u, C**-1 * u)), Dot(u, C**-1 * u)),
        1,
        2,
        [Q.positive_definite(C)],
    ),
    "a kink in a condition": (
        lambda k: abs(sp.Derivative(sp.Piecewise((x**2, abs(x) <= 1), (2 * abs(x) - 1, True)), x)) <= k,
        2,
        1,
        [],
    ),
    "a chord": (lambda k: E(exp(c * X)) <= sp.cosh(k * c), 1, 0, [abs(X) <= 1, Eq(E(X), 0)]),
    "a centred variable": (lambda k: k * P(abs(X - E(X)) >= 1) <= E((X - E(X)) ** 4), 1, 2, []),
    "a pair with one law": (lambda k: Eq(E((X - Y) ** 2), k * Var(X)), 2, 1, [sl.SameLaw(X, Y), sl.Independent(X, Y)]),
    "a stated conditional mean": (lambda k: Eq(E(X * Y), k * E(X)), 2, 1, [Eq(E(Y, given=X), 2)]),
    "either of two events": (
        lambda k: Eq(P((X > 0) | (Y > 0)), 1 - k * P(X <= 0) * P(Y <= 0)),
        1,
        2,
        [sl.Independent(X, Y)],
    ),
    "a maximum and a distance": (lambda k: Eq(E(abs(X)), k * E(sp.Max(X, 0))), 2, 1, [Eq(E(X), 0)]),
    "not all of a range": (lambda k: P(ForAll(Z[i] > 0, each)) >= k - Sum(P(Z[i] <= 0), each), 1, 2, []),
    "an event about a maximum": (lambda k: k * P(sl.Sup(Z[i], each) > c) <= Sum(P(Z[i] > c), each), 1, 2, []),
    "a maximum is attained": (lambda k: k * sl.Sup(a[i], each) < 1, 1, 2, [ForAll(a[i] < 1, each)]),
    "two sets of weights": (lambda k: Sum(abs(a[i] - b[i]), each) <= k, 2, 1, weights),
    "weights that cancel": (
        lambda k: k * Sum((sqrt(a[i]) - sqrt(b[i])) ** 2, each) <= Sum(a[i] * log(a[i] / b[i]), each),
        1,
        3,
        weights,
    ),
    "a conjugate": (lambda k: Eq(sl.Sup(x * y - x**2, x), y**2 / k), 4, 2, []),
    "two exponentials": (lambda k: Eq(sl.Inf(c * exp(x) + exp(-x), x), k * sqrt(c)), 2, 1, [c > 0]),
    "a dual norm": (lambda k: Eq(sl.Sup(Dot(w, u), w, where=Norm(w) <= 1), k * Norm(u)), 1, 2, []),
    "a rational function": (lambda k: Eq(sp.Limit((3 * n**2 + c) / (n**2 + n), n, sp.oo), k), 3, 1, []),
    "a rational function of exp": (lambda k: Eq(sp.Limit(log(1 + exp(2 * x)) / x, x, sp.oo), k), 2, 1, []),
    "a difference of roots": (lambda k: Eq(sp.Limit(sqrt(n + 1) - sqrt(n), n, sp.oo), k), 0, 1, []),
    "a mean of vectors": (lambda k: k * Norm(E(noise)) <= E(Norm(noise)), 1, 2, []),
    "a covariance matrix": (lambda k: k * Dot(w, Var(noise) * w) >= 0, 1, -1, []),
    "a vector's variance": (
        lambda k: Eq(E(Norm(noise - E(noise)) ** 2), E(Norm(noise) ** 2) - k * Norm(E(noise)) ** 2),
        1,
        2,
        [],
    ),
    "a vector of finite length": (lambda k: k * E(Dot(w, noise)) <= Norm(w) * E(Norm(noise)), 1, 2, []),
    "a diagonal": (lambda k: k * C[0, 0] + sp.Trace(C) >= 0, 1, -2, [sl.PositiveSemidefinite(C)]),
    "a projection": (lambda k: k * sl.Rank(A) <= d, 1, 2, []),
    "the norm of a product": (lambda k: k * Norm(A * C) <= Norm(A) * Norm(C), 1, 2, []),
    "a trace as an inner product": (lambda k: k * sp.Trace(C) ** 2 <= d * Norm(C) ** 2, 1, 2, []),
    "a maximum": (lambda k: k * a[1] <= sl.Sup(a[i], each), 1, 2, []),
    "a limit from both sides": (lambda k: Eq(sp.Limit((exp(c + x) - exp(c)) / x, x, 0, "+-"), k * exp(c)), 1, 2, []),
    "a member of a class": (lambda k: k * sl.BestRisk(linear, R) <= R(lambda x: 2 * x), 1, 2, []),
    "a sum that is integrable only whole": (lambda k: Eq(E(sl.GeneralizationGap(h, R, L)), k), 0, 1, []),
    "two convex functions": (
        lambda k: sp.Max(f(mixed), g(mixed)) <= c * sp.Max(f(u), g(u)) + (k - c) * sp.Max(f(v), g(v)),
        1,
        2,
        [convex(f), convex(g), *share],
    ),
    "equal coefficients": (lambda k: Eq(f(u / (1 + c)), f((k - c / (1 + c)) * u)), 1, 2, [c > 0]),
    "stated moments": (lambda k: Eq(Var(Sum(a[i] * V[i], each)), k * y**2 * Sum(a[i] ** 2, each)), 1, 2, moments),
    "random signs": (
        lambda k: Eq(E(Norm(sl.MatrixSum(signs[i] * rows[i], each)) ** 2), k * Sum(Norm(rows[i]) ** 2, each)),
        1,
        2,
        fair,
    ),
    "a defined sequence": (
        lambda k: Eq(E(Sum(U[i], each)), Sum(a[i], each) + k * n * c),
        1,
        2,
        [ForAll(Eq(U[i], a[i] + V[i]), each), moments[0]],
    ),
    "a size on a ball": (
        lambda k: Eq(sl.Sup(abs(Dot(w, u)) + 1, w, where=Norm(w) <= c), k * c * Norm(u) + 1),
        1,
        2,
        [c > 0],
    ),
    "the length of a sum": (lambda k: k * Norm(sl.MatrixSum(rows[i], each)) <= Sum(Norm(rows[i]), each), 1, 2, []),
    "Cauchy–Schwarz in each term": (
        lambda k: k * Sum(Dot(w, rows[i]), each) <= Sum(Norm(w) * Norm(rows[i]), each),
        1,
        2,
        [],
    ),
    "a union over a range": (
        lambda k: k * P(sl.Sup(U[i], each) >= y) <= n * c,
        1,
        2,
        [ForAll(P(U[i] >= y) <= c, each)],
    ),
    "telescoping lengths": (
        lambda k: Eq(
            Sum(Norm(rows[i] - u) ** 2 - Norm(rows[i + 1] - u) ** 2, (i, 0, n - 1)),
            Norm(rows[0] - u) ** 2 - k * Norm(rows[n] - u) ** 2,
        ),
        1,
        2,
        [],
    ),
    "the first term of a series": (
        lambda k: Eq(Sum(a[i], (i, 0, sp.oo)), k * a[0] + Sum(a[i], (i, 1, sp.oo))),
        1,
        2,
        [Sum(a[i], (i, 0, sp.oo)) <= c, Sum(a[i], (i, 1, sp.oo)) <= c],
    ),
    "one maximum written twice": (
        lambda k: Eq(P(sl.Sup(c * (U[i] - 1), each) > y), P(sl.Sup(c * U[i] - k * c, each) > y)),
        1,
        2,
        [],
    ),
    "a stated supremum": (lambda k: k * f(y) <= c, 1, 2, [sl.Sup(abs(f(x)), x, where=cls) <= c, member(y) > 0]),
}


def proves(claim, given, deepest):
    inquiry = Inquiry(Translator([claim, *given]).statement(claim, given))
    for depth in range(deepest + 1):
        inquiry.prove(depth)
    return inquiry.proved


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_it_proves_the_claim_and_not_its_near_miss(method):
    claim, right, wrong, given = METHODS[method]
    assert proves(claim(right), given, 2)
    assert not proves(claim(wrong), given, 1)


def test_extrema_of_different_functions_are_not_taken_for_equal():
    assert not proves(Eq(sl.Sup(a[i], each), sl.Sup(2 * a[i], each)), [], 2)
