import pickle

import pytest
import sympy as sp

import symlearn as sl
from symlearn import HypothesisClass, Loss
from symlearn.kernel.binding import apply, lam, transform
from symlearn.kernel.build import TRUE, between, eq, exists, expect, forall, integrable
from symlearn.kernel.definedness import finite
from symlearn.kernel.definitions import definition
from symlearn.kernel.errors import SortError
from symlearn.kernel.terms import INT, REAL, function_sort, node, num, variable
from symlearn.language.likeness import alike
from symlearn.language.translator import Translator, to_term

m, N, d, k = sp.symbols("m N d k")
a, y, B = sp.symbols("a y B", real=True)
w = sp.MatrixSymbol("w", d, 1)
D = sl.Distribution(labels=(0, 1))
S, H, h = sl.Sample(D, m), HypothesisClass("H", D), sl.Hypothesis("h", D)
R, L = sl.Risk(Loss(), D), sl.EmpiricalRisk(Loss(), S)
erm = sl.ERM(H, L)
VECTORS, CLASSES = sl.Distribution("V", inputs=d), sl.Distribution("C", inputs=d, labels=k)
POINTS = sl.Distribution("U", inputs=d, labels=None)
DISTANCE = Loss.of_hypothesis(POINTS, lambda c, z: sl.Norm(c - z) ** 2, like=w)

PREDICTOR = function_sort(REAL, REAL)
X_, Y_, m_ = variable("X", random=True), variable("Y", random=True), variable("m", INT)
h_, l_ = variable("h", PREDICTOR), variable("l", function_sort(REAL, PREDICTOR))
XS, YS = (variable(name, function_sort(INT, REAL), random=True) for name in ("X_S", "Y_S"))


def unfolded(term):
    """The term without its labels, and with the applications that they hid worked out."""
    while True:
        plain = transform(term, lambda t, *_: definition(t) if t.op in ("named", "apply") else None)
        if plain == term:
            return term
        term = plain


def given(expr):
    translator = Translator()
    return {unfolded(fact) for fact in translator.implicit(translator.term(expr))}


def ball():
    return HypothesisClass.where(sl.Norm(w) <= B, w)


EXPRESSIONS = [
    lambda: R(h) - L(h),
    lambda: R(erm) - L(sl.ERM(H, L, a)),
    lambda: sp.Eq(sl.ExcessRisk(erm, R), sl.EstimationError(erm, H, R) + sl.ApproximationError(H, R)),
    lambda: sl.WithHighProbability(sl.GeneralizationGap(sl.Learned(HypothesisClass.finite(N), S), R, L) <= B, a),
    lambda: sl.Sup(sp.Abs(R(h) - L(h)), (h, H)),
    lambda: sl.ForAll(L(h) <= 1, (h, H)),
    lambda: H.within(HypothesisClass("G", D)),
    lambda: R(sl.BayesPredictor(R)) + sl.RegressionFunction(D)(D.X),
    lambda: R(HypothesisClass.finite(N)[k]),
    lambda: sl.E(L(h), given=S) + S.X[1] * S.Y[m],
    lambda: sl.BestRisk(HypothesisClass.polynomials(k), R) - sl.BestRisk(HypothesisClass.thresholds("T"), R),
    lambda: sl.BestRisk(HypothesisClass.norm_bounded(B, VECTORS), sl.Risk(Loss.hinge(), VECTORS)),
    lambda: sl.Risk(Loss.cross_entropy(k), CLASSES)(sl.Hypothesis("g", CLASSES, outputs=k)),
    lambda: sl.Risk(DISTANCE, POINTS)(sl.ERM(ball(), sl.EmpiricalRisk(DISTANCE, sl.Sample(POINTS, m)))),
    lambda: sl.Risk(Loss.of_hypothesis(D), D)(h),
    lambda: sp.Limit(sl.Var(L(h)), m, sp.oo),
]


@pytest.mark.parametrize("build", EXPRESSIONS)
def test_objects_are_sympy_expressions_that_round_trip(build):
    expr, translator = build(), Translator()
    term = translator.term(expr)
    assert translator.sympy(term) == expr == pickle.loads(pickle.dumps(expr))
    assert expr.func(*expr.args) == expr == expr.subs(m, sp.Symbol("n")).subs(sp.Symbol("n"), m)
    assert "Str(" not in str(expr) + sp.latex(expr)
    for part in (term, *translator.implicit(term)):
        stranger = Translator()
        assert alike(stranger.term(stranger.sympy(part)), part)


def test_risks_mean_the_expected_and_the_mean_loss():
    assert unfolded(to_term(R(h))) == expect(apply(l_, apply(h_, X_), Y_))
    losses = lam(INT, lambda i: apply(l_, apply(h_, apply(XS, i)), apply(YS, i)))
    assert unfolded(to_term(L(h))) == node("sum", losses, 1, m_) / m_


def test_the_risk_of_what_depends_on_the_sample_is_random():
    assert not to_term(R(h)).random
    for learned in (erm, sl.Learned(H, S), lambda x: S.Y[1] * x):
        term = unfolded(to_term(R(learned)))
        assert term.random and term.op == "apply"


def test_a_sample_is_jointly_iid():
    def example(i):
        return node("tuple", apply(XS, i), apply(YS, i))

    assert given(S.X[1]) == {
        node("ge", m_, 1),
        node("mutual", lam(INT, example)),
        forall(INT, lambda i: node("same_law", example(i), node("tuple", X_, Y_))),
        eq(Y_, 0) | eq(Y_, 1),
        forall(INT, lambda i: eq(apply(YS, i), 0) | eq(apply(YS, i), 1)),
    }


@pytest.mark.parametrize("tolerance", [0, a])
def test_an_erm_is_a_member_and_minimal(tolerance):
    chosen = sl.ERM(H, L, tolerance)
    wanted = [H.contains(chosen), sl.ForAll(L(chosen) <= L(h) + tolerance, (h, H)), sl.Exists(H.contains(h), h)]
    for fact in wanted:
        assert any(alike(found, unfolded(to_term(fact))) for found in given(chosen(a)))


def test_erms_of_different_problems_are_different_variables():
    risks = [L, sl.EmpiricalRisk(Loss(), sl.Sample(D, m, "T"))]
    risks += [sl.EmpiricalRisk(Loss(lambda p, y, n=n: (p - y) ** n), S) for n in (2, 4)]
    erms = [*(sl.ERM(H, risk) for risk in risks), sl.ERM(HypothesisClass("G", D), L), sl.ERM(H, L, a)]
    translator = Translator()
    assert len({translator.term(chosen).args[0] for chosen in erms}) == len(erms)
    assert to_term(sl.ERM(H, L)) == to_term(erm)


def test_an_erm_cannot_depend_on_a_bound_variable():
    with pytest.raises(sl.Unsupported, match="m is a parameter"):
        to_term(sp.Limit(sl.E(R(erm)), m, sp.oo))
    with pytest.raises(sl.Unsupported, match="B is a parameter"):
        to_term(sl.ForAll(R(sl.ERM(HypothesisClass.norm_bounded(B), L)) > 0, B))


def test_the_bayes_risk_ranges_over_finite_risks():
    def loss(g):
        return apply(l_, apply(g, X_), Y_)

    least = node("inf", lam(PREDICTOR, lambda g: expect(loss(g))), lam(PREDICTOR, lambda g: integrable(loss(g))))
    assert unfolded(to_term(sl.BayesRisk(R))) == least
    assert sl.BestRisk(HypothesisClass.all(D), R) == sl.BayesRisk(R)


def test_not_every_predictor_is_assumed_to_have_a_finite_risk():
    assert finite(to_term(sl.ForAll(R(h) >= 0, (h, HypothesisClass.all(D))))) == TRUE


def test_only_an_arbitrary_loss_is_assumed_nonnegative():
    assert given(Loss()(a, y)) == {forall(REAL, lambda p: forall(REAL, lambda q: node("ge", apply(l_, p, q), 0)))}
    assert given(Loss(lambda p, q: p - q)(a, y)) == set()


@pytest.mark.parametrize(
    ("loss", "value"),
    [
        (Loss.squared(), (a - y) ** 2),
        (Loss.squared(half=True), (a - y) ** 2 / 2),
        (Loss.absolute(), sp.Abs(a - y)),
        (Loss.zero_one(), sl.Indicator(sp.Ne(a, y))),
        (Loss.logistic(), sp.log(1 + sp.exp(-a * y))),
        (Loss.hinge(), sp.Max(0, 1 - a * y)),
        (Loss(sp.Lambda((y, a), y - 2 * a)), a - 2 * y),
        (Loss(lambda p, q: p + y * q), a + y**2),
    ],
)
def test_losses(loss, value):
    assert alike(unfolded(to_term(loss(a, y))), to_term(value))


def test_membership():
    size, listed = variable("N", INT), variable("h_H", function_sort(INT, PREDICTOR))
    numbered = exists(INT, lambda i: between(1, i, size) & eq(h_, apply(listed, i)))
    assert unfolded(to_term(HypothesisClass.finite(N).contains(h))) == numbered
    assert given(HypothesisClass.finite(N).contains(h)) == {node("ge", size, 1)}
    linear = exists(REAL, lambda c: eq(h_, lam(REAL, lambda x: c * x)))
    assert unfolded(to_term(HypothesisClass.linear().contains(h))) == linear
    assert given(sl.Hypothesis("h", HypothesisClass.linear())(a)) == {linear}
    t = sp.Symbol("t", positive=True)
    below_one = unfolded(to_term(HypothesisClass.where(t < 1, t).contains(5)))
    assert below_one == node("gt", 5, 0) & (num(5) < 1)


OTHER = sl.Sample(sl.Distribution("Q"), m)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: sl.Risk(Loss.logistic(), D), r"logistic loss are \{-1, 1\}, but those of D are \{0, 1\}"),
        (lambda: sl.Risk(Loss.hinge(), sl.Distribution(labels=3)), "hinge"),
        (lambda: sl.Risk(Loss.cross_entropy(2), sl.Distribution(labels=3)), "0, ..., 1"),
        (lambda: Loss.hinge()(a, 0), "not 0"),
        (lambda: Loss.cross_entropy(3)(sp.MatrixSymbol("s", 3, 1), 3), "not 3"),
        (lambda: HypothesisClass.finite(0), "cannot be empty"),
        (lambda: HypothesisClass.of(), "cannot be empty"),
        (lambda: HypothesisClass.norm_bounded(-1), "is empty"),
        (lambda: HypothesisClass.finite(3)[0], "from 1 to 3"),
        (lambda: sl.WithHighProbability(L(h) < 1, 1), "between 0 and 1"),
        (lambda: sl.WithHighProbability(L(h) < 1, -0.5), "between 0 and 1"),
        (lambda: sl.GeneralizationGap(h, R, sl.EmpiricalRisk(Loss(), OTHER)), "drawn from Q"),
        (lambda: R(sl.Learned(H, OTHER)), "drawn from Q"),
        (lambda: sl.Sample(D, 0), "positive integer"),
        (lambda: sl.Sample(m, D), "positive integer|Distribution"),
        (lambda: sl.ERM(HypothesisClass.linear(VECTORS), L), "one distribution"),
        (lambda: sl.ERM(H, R), "EmpiricalRisk"),
        (lambda: sl.Risk(Loss(), POINTS), "no labels"),
        (lambda: Loss(lambda p: p), "must take 2"),
        (lambda: h in H, r"H.contains\(h\)"),
        (lambda: to_term(L(h) + sl.EmpiricalRisk(Loss(), sl.Sample(D, N))(h)), "two different symbols are named X_S"),
    ],
)
def test_bad_input(build, message):
    with pytest.raises(sl.InvalidExpression, match=message):
        build()


def test_a_hypothesis_must_fit_the_inputs():
    with pytest.raises(SortError, match="is needed"):
        to_term(sl.Risk(Loss(), VECTORS)(h))


def test_the_risk_of_a_loss_that_depends_on_the_sample_is_refused():
    data = sl.Distribution()
    first = sl.Sample(data, 3).Y[1]
    verdict = sl.check(sl.Risk(sl.Loss(lambda p, y: (p - first) ** 2), data)(sl.Hypothesis("h", data)) >= 0)
    assert verdict.status == "unknown" and "is random" in verdict.reason
