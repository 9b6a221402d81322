"""The lemmas that the provers find by themselves. The proof of each may use those before it, and no theorem."""

from types import ModuleType

from symlearn import Result

from . import (
    binomials,
    cauchy_schwarz,
    convexity,
    exponentials,
    extremes,
    hoelder,
    information,
    maxima,
    moments,
    norms,
    order,
    sequences,
    signs,
    spectra,
    unions,
    weights,
)


def defined_in(*modules: ModuleType) -> tuple[Result, ...]:
    """The results that the modules define, in the order written."""
    found = [value for module in modules for value in vars(module).values() if isinstance(value, Result)]
    return tuple(result for result in dict.fromkeys(found) if result.module in [module.__name__ for module in modules])


LEMMAS = defined_in(cauchy_schwarz, norms, moments, order, unions, exponentials, binomials, spectra)
LEMMAS += defined_in(maxima, hoelder, information, sequences, signs, weights, extremes)
LEMMAS += convexity.OF_VECTORS + convexity.OF_NUMBERS
