"""Each method proves what it is for, and the provers alone prove none of the near misses."""

import pytest
import sympy as sp
from sympy import Eq, Q, Sum, exp, log, sqrt

import symlearn as sl
from symlearn import Dot, E, Exists, ForAll, Norm, P, Var
from symlearn.kernel.definedness import defined
from symlearn.language.translator import Translator
from symlearn.provers.search import start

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
steps = ForAll(Eq(a[i + 1], a[i] / 2), each)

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
    "a maximum": (lambda k: k * a[1] <= sl.Sup(a[i], each), 1, 2, []),
    "a limit from both sides": (lambda k: Eq(sp.Limit((exp(c + x) - exp(c)) / x, x, 0, "+-"), k * exp(c)), 1, 2, []),
    "a member of a class": (lambda k: k * sl.BestRisk(linear, R) <= R(lambda x: 2 * x), 1, 2, []),
    "a sum that is integrable only whole": (lambda k: Eq(E(sl.GeneralizationGap(h, R, L)), k), 0, 1, []),
}


def proves(claim, given, deepest):
    statement = Translator([claim, *given]).statement(claim, given)
    context = start(statement.assumptions)
    return any(context.holds(defined(statement.claim) & statement.claim, depth) for depth in range(deepest + 1))


@pytest.mark.parametrize("method", METHODS)
def test_it_proves_the_claim_and_not_its_near_miss(method):
    claim, right, wrong, given = METHODS[method]
    assert proves(claim(right), given, 2)
    assert not proves(claim(wrong), given, 1)
