import pytest
import sympy as sp
from sympy import Eq, exp

import symlearn as sl
from symlearn import E, P
from symlearn.checking.inquiry import Inquiry
from symlearn.checking.instance_words import describe
from symlearn.kernel.statement import Statement
from symlearn.language.translator import Translator
from symlearn.refuters import Search

m, N, d = sp.symbols("m N d", integer=True, positive=True)
eps, B = sp.symbols("epsilon B", positive=True)
Class = sl.HypothesisClass


def problem(loss, **data):
    D = sl.Distribution(**data)
    return D, sl.Risk(loss, D), sl.EmpiricalRisk(loss, sl.Sample(D, m))


def overfits(loss, **data):
    D, R, L = problem(loss, **data)
    erm = sl.ERM(Class.finite(N, D), L)
    return P(abs(L(erm) - R(erm)) >= eps) <= 2 * exp(-2 * m * eps**2)


def unbiased(hypotheses, R, L):
    erm = sl.ERM(hypotheses, L)
    return Eq(E(L(erm)), E(R(erm)))


D, R, L = problem(sl.Loss.squared())
V, RV, LV = problem(sl.Loss.squared(), inputs=d)
h = sl.Hypothesis("h", D)

FALSE = {
    "Hoeffding for the ERM": overfits(sl.Loss.zero_one(), labels=(0, 1)),
    "the same with signs and vectors": overfits(sl.Loss.zero_one(), labels=(-1, 1), inputs=d),
    "the same with any loss": overfits(sl.Loss()),
    "least squares is unbiased": unbiased(Class.linear(D), R, L),
    "a fitted threshold is unbiased": unbiased(Class.thresholds(), *problem(sl.Loss.zero_one(), labels=(0, 1))[1:]),
    "a norm bound costs nothing": Eq(sl.BestRisk(Class.norm_bounded(B, V), RV), sl.BestRisk(Class.linear(V, "G"), RV)),
    "every linear predictor is short": Class.linear(V, "G").within(Class.norm_bounded(B, V)),
    "polynomials fit well": R(sl.Hypothesis("h", Class.polynomials(N))) <= 1,
    "the Bayes predictor is perfect": Eq(R(sl.BayesPredictor(R)), 0),
    "the sample says nothing": Eq(E(L(h), given=L.sample), R(h)),
}
TRUE = {
    "the ERM beats a line": L(sl.ERM(Class.linear(D), L)) <= L(lambda x: 2 * x),
    "the Bayes predictor has the Bayes risk": Eq(R(sl.BayesPredictor(R)), sl.BayesRisk(R)),
    "the sample fixes the empirical risk": Eq(E(L(h), given=L.sample), L(h)),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_about_learning_is_refuted(name):
    assert Search(Translator().statement(FALSE[name])).run(2).status == "refuted"


@pytest.mark.parametrize("name", TRUE)
def test_a_true_one_has_instances_and_survives(name):
    search = Search(Translator().statement(TRUE[name]))
    assert search.run(2) is None and search.passed


@pytest.mark.parametrize(("relation", "effort"), [(Eq, 0), (sp.Ne, 2)])
def test_a_long_claim_is_refuted_early_and_in_few_words(relation, effort):
    q = sp.symbols("q:1000", real=True)
    finding = Search(Translator().statement(relation(sp.Add(*q[:500]), sp.Add(*q[500:])))).run(effort)
    assert finding.status == "refuted"
    assert "every other number is 0" in describe(finding) and len(describe(finding)) < 80


def test_a_sample_from_another_law_can_mislead_however_large_it_is():
    delta = sp.Symbol("delta", positive=True)
    D, R, L = problem(sl.Loss.zero_one(), labels=(0, 1))
    H = Class.finite(N, D)
    claim = P(sl.EstimationError(sl.ERM(H, L), H, R) <= eps) >= 1 - delta
    whole = Translator().statement(claim, [m >= 2 * sp.log(2 * N / delta) / eps**2])
    given = [part for part in whole.given if all(inner.op != "same_law" for inner in part.subterms())]
    assert Search(Statement(whole.claim, tuple(given))).run(2).status == "refuted"


def test_a_sub_gaussian_variable_has_instances_that_are_not_constant():
    X, t, sigma = sl.RandomVariable("X"), sp.Symbol("t", real=True), sp.Symbol("sigma", positive=True)
    given = [sl.ForAll(E(exp(t * X)) <= exp(sigma**2 * t**2 / 2), t)]
    finding = Inquiry(Translator().statement(sl.Var(X) <= sigma**2 / 4, given)).search.run(2)
    assert finding.status == "refuted" and len(finding.instance.laws[0].atoms) > 1
