"""Importing this registers the rule for every operator that has a numerical method."""

from . import calculus, independence, matrices, optima, probability, quantifiers, scalars, stable, sums  # noqa: F401
from .scope import Scope, World

__all__ = ["Scope", "World"]
