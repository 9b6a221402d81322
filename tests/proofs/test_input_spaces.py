"""The theorems about risks are proved for any space, and cited for each kind of input with no new proof."""

import pytest
import sympy as sp

import symlearn as sl
from symlearn import E, Indicator, P

m, d, N = sp.symbols("m d N", integer=True, positive=True)
eps, delta = sp.symbols("epsilon delta", positive=True)


def claims(D):
    S, H, loss = sl.Sample(D, m), sl.HypothesisClass.finite(N, D), sl.Loss.zero_one()
    R, L, h = sl.Risk(loss, D), sl.EmpiricalRisk(loss, S), sl.Hypothesis("g", D)
    erm, enough = sl.ERM(H, L), m >= 2 * sp.log(2 * N / delta) / eps**2
    bayes = Indicator(P(sp.Eq(D.Y, 1), given=D.X) > sp.S.Half)
    return {
        "test-set-bound": (P(abs(L(h) - R(h)) >= eps) <= 2 * sp.exp(-2 * m * eps**2), []),
        "agnostic-pac": (P(sl.EstimationError(erm, H, R) <= eps) >= 1 - delta, [delta < 1, enough]),
        "empirical-risk-unbiased": (sp.Eq(E(L(h)), R(h)), []),
        "bayes-classifier": (P(sp.Ne(bayes, D.Y)) <= P(sp.Ne(h(D.X), D.Y)), [sp.Eq(h(D.X), 0) | sp.Eq(h(D.X), 1)]),
    }


@pytest.mark.parametrize("name", claims(sl.Distribution()))
@pytest.mark.parametrize(("inputs", "labels"), [(None, (0, 1)), (d, 2)], ids=str)
def test_one_proof_serves_every_input(name, inputs, labels):
    verdict = sl.check(*claims(sl.Distribution(inputs=inputs, labels=labels))[name], using=name)
    assert verdict and sl.catalogue[name] in verdict.cites and "instantiate_space" in verdict.rules
