import pytest
import sympy as sp
from sympy import Eq, exp

import symlearn as sl
from symlearn import E, P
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


def test_a_claim_too_wide_for_the_first_efforts_is_still_tried_at_zero():
    claim = sp.Ne(sp.Add(*sp.symbols("q:500", real=True)), 0)
    assert Search(Translator().statement(claim)).run(2).status == "refuted"
