"""The rules. Each is a fact that a textbook takes as given, with its side conditions."""

from . import arithmetic, calculus, extrema, independence, limits, linearity, logic, matrices, probability, sums

__all__ = [
    "arithmetic",
    "calculus",
    "extrema",
    "independence",
    "limits",
    "linearity",
    "logic",
    "matrices",
    "probability",
    "sums",
]
