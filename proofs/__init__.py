"""The catalogue, in teaching order. It is written with the public API alone, as a course of your own would be."""

from . import classification, concentration, least_squares, risk

THEOREMS = (
    least_squares.least_squares_gradient,
    least_squares.normal_equations,
    least_squares.ols_closed_form,
    risk.excess_risk_decomposition,
    classification.bayes_classifier,
    concentration.markov,
    concentration.chebyshev,
    concentration.hoeffding_lemma,
    concentration.hoeffding,
)
