"""Risk: the expected loss of a predictor on a new example, and where its excess comes from."""

import sympy as sp

import symlearn as sl
from symlearn import Derivation

D = sl.Distribution()
H = sl.HypothesisClass("H", D)
R = sl.Risk(sl.Loss(), D)


@sl.theorem(title="The excess-risk decomposition")
def excess_risk_decomposition() -> list[Derivation]:
    """What a learned predictor loses against the best one is due partly to the sample, and partly to the class.

    The infimum over the class need not be attained.
    """
    h = sl.Learned(H, sl.Sample(D, sp.Symbol("m", integer=True, positive=True)))
    estimation, approximation = sl.EstimationError(h, H, R), sl.ApproximationError(H, R)
    return [
        Derivation(R(h) - sl.BayesRisk(R)).eq(estimation + approximation, why="add and subtract the infimum"),
        Derivation(estimation).ge(0, why="the predictor is in the class"),
        Derivation(approximation).ge(0, why="no member of the class has less than the Bayes risk"),
    ]
