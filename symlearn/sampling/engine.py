"""Importing this registers the rule for every operator that has a numerical method."""

from . import calculus, matrices, optima, probability, quantifiers, scalars, stable, sums
from .scope import Scope, World

__all__ = [
    "Scope",
    "World",
    "calculus",
    "matrices",
    "optima",
    "probability",
    "quantifiers",
    "scalars",
    "stable",
    "sums",
]
