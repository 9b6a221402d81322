"""The catalogue, in teaching order. It is written with the public API alone, as a course of your own would be."""

from . import (
    bayes,
    bounded_differences,
    complexities,
    concentration,
    distributions,
    estimators,
    generalization,
    gradient_descent,
    information,
    least_squares,
    linear_model,
    losses,
    martingales,
    occam,
    online,
    penalties,
    probability,
    rademacher,
    risk,
    second_moments,
    stability,
    surrogates,
    vc_dimension,
    vc_generalization,
    weights,
)
from .lemmas import LEMMAS as LEMMAS
from .lemmas import defined_in
from .topics import TOPICS as TOPICS

CHAPTERS = {
    "Least squares": defined_in(least_squares, linear_model),
    "Losses and risk": defined_in(losses, risk),
    "The Bayes predictor": defined_in(bayes),
    "Probability": defined_in(probability),
    "Concentration": defined_in(concentration),
    "Generalization": defined_in(generalization),
    "Distributions and concentration": defined_in(distributions, martingales, bounded_differences),
    "Rademacher complexity": defined_in(rademacher, complexities),
    "VC theory": defined_in(vc_dimension, vc_generalization, occam),
    "Information, stability and surrogates": defined_in(information, stability, surrogates),
    "Optimisation and online learning": defined_in(gradient_descent, online, weights),
    "Linear models": defined_in(estimators, penalties, second_moments),
}
THEOREMS = tuple(result for chapter in CHAPTERS.values() for result in chapter)
# A claim is matched against these before the others are even built.
TOOLS = defined_in(probability, concentration)
