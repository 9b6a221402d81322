"""The catalogue, in teaching order. It is written with the public API alone, as a course of your own would be."""

from types import ModuleType

from symlearn import Result

from . import bayes, concentration, generalization, least_squares, linear_model, losses, probability, risk


def _theorems(*modules: ModuleType) -> tuple[Result, ...]:
    """Those that the modules define, in the order written."""
    found = [value for module in modules for value in vars(module).values() if isinstance(value, Result)]
    return tuple(result for result in dict.fromkeys(found) if result.module in [module.__name__ for module in modules])


CHAPTERS = {
    "Least squares": _theorems(least_squares, linear_model),
    "Losses and risk": _theorems(losses, risk),
    "The Bayes predictor": _theorems(bayes),
    "Probability": _theorems(probability),
    "Concentration": _theorems(concentration),
    "Generalization": _theorems(generalization),
}
THEOREMS = tuple(result for chapter in CHAPTERS.values() for result in chapter)
# A claim is matched against these before the others are even built.
TOOLS = _theorems(probability, concentration)
