"""Importing this registers the rule for every operator that has a numerical method."""

from . import calculus, matrices, probability, scalars, search, stable, sums
from .scope import Scope, World

__all__ = ["Scope", "World", "calculus", "matrices", "probability", "scalars", "search", "stable", "sums"]
