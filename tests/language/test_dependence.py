import pytest
import sympy as sp

import symlearn as sl
from symlearn import E, P
from symlearn.language.dependence import refusal
from symlearn.language.translator import Translator

m, N = sp.symbols("m N", integer=True, positive=True)
i, eps = sp.Symbol("i", integer=True), sp.Symbol("epsilon", positive=True)
D, loss = sl.Distribution(labels=(0, 1)), sl.Loss.zero_one()
S, T, H = sl.Sample(D, m), sl.Sample(D, m, "T"), sl.HypothesisClass.finite(N, D)
R, L = sl.Risk(loss, D), sl.EmpiricalRisk(loss, S)
erm, g, h = sl.ERM(H, L), sl.Learned(H, S, "g"), sl.Hypothesis("h", D)
Z, X = sl.IndependentSequence("Z"), sl.RandomVariable("X")
tail = sp.exp(-2 * m * eps**2)

HOEFFDING = P(sp.Sum(Z[i] - E(Z[i]), (i, 1, m)) / m >= eps) <= tail
FIXED = P(R(h) - L(h) >= eps) <= tail
UNIFORM = P(sl.Exists(R(h) - L(h) >= eps, (h, H))) <= N * tail
MARKOV = P(eps <= X) <= E(X) / eps
FITTED = P(R(erm) - L(erm) >= eps) <= tail


def said(cited, goal):
    return refusal(Translator().statement(cited), Translator().statement(goal).claim)


@pytest.mark.parametrize(
    ("cited", "goal", "words"),
    [
        (HOEFFDING, FITTED, "needs independent terms, but ĥ depends on S"),
        (FIXED, FITTED, "fixed before the data are drawn, but ĥ depends on S"),
        (FIXED, P(sl.GeneralizationGap(g, R, L) >= eps) <= tail, "g depends on S"),
        (HOEFFDING, P(sp.Sum(loss(erm(S.X[i]), S.Y[i]), (i, 1, m)) >= eps) <= tail, "the very examples"),
        (HOEFFDING, P(sl.EmpiricalRisk(loss, T)(erm) >= eps) <= tail, "only if T is independent"),
        (sp.Eq(E(L(h)), R(h)), sp.Eq(E(R(erm)), eps), "L_D(ĥ) is random"),
    ],
)
def test_a_theorem_that_does_not_apply(cited, goal, words):
    assert words in said(cited, goal)


@pytest.mark.parametrize(
    ("cited", "goal"),
    [(HOEFFDING, FIXED), (MARKOV, FITTED), (UNIFORM, FITTED), (P(R(g) - L(g) >= eps) <= N * tail, FITTED)],
)
def test_the_trouble_is_elsewhere(cited, goal):
    assert said(cited, goal) is None


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        (sp.Eq(E(L(erm)), R(erm)), "L_D(ĥ) is random"),
        (sp.Eq(E(R(g)), R(g)), "L_D(g) is random"),
        (sp.Eq(sl.Var(R(erm)), 0), "L_D(ĥ) is random"),
        (sl.EstimationError(erm, H, R) <= eps, "L_D(ĥ) is random"),
        (sp.Eq(E(L(erm)), E(R(erm))), "the very examples"),
        (FITTED, "the very examples"),
        (P(R(erm) - L(erm) >= eps) <= N * tail, None),
        (L(erm) <= L(h), None),
        (FIXED, None),
    ],
)
def test_a_claim_that_is_left_unproved(claim, words):
    answer = said(claim, claim)
    assert answer is None if words is None else words in answer
