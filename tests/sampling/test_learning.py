"""Claims about classes, learners and laws that need a construction: each true one beside a slip in it."""

import pytest
import sympy as sp
from sympy import exp, log, sqrt

import symlearn as sl
from symlearn import Dot, E, ForAll, P, Var

m, d, n, N = sp.symbols("m d n N", integer=True, positive=True)
i = sp.Symbol("i", integer=True)
eps, delta, sigma = sp.symbols("epsilon delta sigma", positive=True)
t = sp.Symbol("t", real=True)
Class = sl.HypothesisClass


def problem(loss, **options):
    D = sl.Distribution(**options)
    return D, sl.Risk(loss, D), sl.EmpiricalRisk(loss, sl.Sample(D, m))


def finite_class(size):
    D, R, L = problem(sl.Loss.zero_one(), labels=(-1, 1))
    h = sl.Learned(Class.finite(N, D), L.sample)
    return P(R(h) <= L(h) + sqrt(log(size / delta) / (2 * m))) >= 1 - delta, [delta < 1]


def agnostic(enough):
    D, R, L = problem(sl.Loss.zero_one(), labels=(0, 1))
    H = Class.finite(N, D)
    return P(sl.EstimationError(sl.ERM(H, L), H, R) <= eps) >= 1 - delta, [delta < 1, m >= enough]


def realizable(size):
    D, R, L = problem(sl.Loss.zero_one())
    H = Class.finite(N, D)
    given = [sp.Eq(R(sl.Hypothesis("g", H)), 0), delta < 1, m >= log(size / delta) / eps]
    return P(R(sl.ERM(H, L)) <= eps) >= 1 - delta, given


def optimism(H, loss, relation, **options):
    _, R, L = problem(loss, **options)
    return relation(E(L(sl.ERM(H, L))), sl.BestRisk(H, R)), []


def fits(H, rival):
    L = problem(sl.Loss.squared())[2]
    return L(sl.ERM(H, L)) <= L(rival), []


def nearly_best(share):
    D, _, L = problem(sl.Loss.absolute())
    H = Class("H", D)
    return L(sl.ERM(H, L, eps)) <= L(sl.Hypothesis("h", H)) + share * eps, []


def entropy(factor):
    D, R, _ = problem(sl.Loss.cross_entropy(2), labels=2)
    own = D.Y * P(sp.Eq(D.Y, 1), given=D.X) + (1 - D.Y) * P(sp.Eq(D.Y, 0), given=D.X)
    return sp.Eq(sl.BayesRisk(R), -factor * E(log(own))), []


def white_noise(trace):
    x = sl.RandomVector("x", d)
    given = [sp.Eq(E(x), sp.ZeroMatrix(d, 1)), sp.Eq(Var(x), sigma**2 * sp.Identity(d)), d > 2]
    return sp.Eq(E(Dot(x, x)), sigma**2 * trace), given


def maximum(constant):
    Z = sl.RandomSequence("Z")
    given = ForAll(sp.Eq(E(Z[i]), 0) & ForAll(E(exp(t * Z[i])) <= exp(sigma**2 * t**2 / 2), t), (i, 1, N))
    return E(sl.Sup(Z[i], (i, 1, N))) <= sigma * sqrt(constant * log(N)), [given]


def learner_varies(variance):
    D, _, L = problem(sl.Loss.squared())
    guess = sl.Learned(Class.all(D), L.sample)(t)
    return sp.Eq(E(guess**2), E(guess) ** 2 + variance * Var(guess)), []


def solvable(right):
    A, w, v = sp.MatrixSymbol("A", m, d), sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("v", m, 1)
    return sl.Exists(sp.Eq(A.T * A * w, A.T * v) if right else sp.Eq(A * w, v), w), []


vectors = Class.linear(sl.Distribution(inputs=d))
PAIRS = {
    "the size of a finite class": (finite_class(N), finite_class(1)),
    "the agnostic rate": (agnostic(2 * log(2 * N / delta) / eps**2), agnostic(log(N / delta) / (4 * eps))),
    "the realizable rate": (realizable(N), realizable(1)),
    "a linear ERM": [optimism(vectors, sl.Loss.squared(), r, inputs=d) for r in (sp.Le, sp.Eq)],
    "a threshold ERM": [optimism(Class.thresholds(), sl.Loss.zero_one(), r, labels=(0, 1)) for r in (sp.Le, sp.Eq)],
    "a polynomial ERM": [fits(Class.polynomials(k), lambda x: x**2 - 1) for k in (2, 1)],
    "an ERM of bounded norm": [fits(Class.norm_bounded(bound), lambda x: x / 2) for bound in (0.5, 0.25)],
    "an approximate ERM": (nearly_best(1), nearly_best(sp.S.Half)),
    "the Bayes risk of vectors": (entropy(1), entropy(1.01)),
    "a prescribed covariance": (white_noise(d), white_noise(3)),
    "sub-Gaussian laws": (maximum(2), maximum(sp.S.Half)),
    "any learner": (learner_varies(1), learner_varies(0)),
    "linear equations": (solvable(True), solvable(False)),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PAIRS)
def test_a_true_claim_is_consistent_and_its_slip_is_violated(name):
    true, slip = PAIRS[name]
    sl.assert_consistent(*true, settings=6, trials=1000)
    assert any(sl.simulate(*slip, settings=count, trials=2000).violations for count in (6, 48))


def test_a_limit_of_probabilities_is_looked_at_far_out_and_never_refuted():
    Z = sl.IIDSequence("Z")
    limit = sp.Limit(P(abs(sp.Sum(Z[i], (i, 1, n)) / n - E(Z[1])) >= eps), n, sp.oo)
    options = {"laws": {Z: [0, 1]}, "trials": 200}
    assert sl.simulate(sp.Eq(limit, 0), values={eps: 0.1}, **options).consistent
    for value, radius in ((1, 0.1), (0, 0.001)):
        report = sl.simulate(sp.Eq(limit, value), values={eps: radius}, **options)
        assert not report.consistent
        assert not report.violations


@pytest.mark.parametrize("H", [Class.all(), Class.linear()], ids=["all", "linear"])
def test_an_erm_that_cannot_be_found_is_untested(H):
    L = problem(sl.Loss.absolute())[2]
    report = sl.simulate(L(sl.ERM(H, L)) <= L(lambda x: 2 * x), settings=2)
    assert [row.outcome for row in report.rows] == ["untested"]
    assert "infinite class" in str(report)
