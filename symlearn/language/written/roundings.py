"""Floats that may have been rounded where it cannot be seen."""

from typing import Any

import sympy as sp

from ..node import decimal
from .recipe import Recipe, kept, reached

_DATA = ("load", "read", "open", "genfromtxt", "fetch_", "rvs", "floats")  # how the names of sources begin
_GRIDS = ("linspace", "logspace", "geomspace", "arange")


def floats_in(value: Any) -> list[float]:
    if isinstance(value, sp.Basic | sp.MatrixBase):
        return [float(decimal(number)) for number in value.atoms(sp.Float)]
    return [value] * isinstance(value, float)


def is_long(number: float) -> bool:
    return float(f"{number:.12g}") != number


def is_rounded(recipe: Recipe) -> bool:
    """Whether the value has a long float that was not typed, cannot be worked out again, and is not data."""
    left = {abs(number) for number in floats_in(recipe.value) if is_long(number)}
    for one in reached([recipe] if left else [], lambda one: one.inputs):
        if one.function not in (None, kept) or (one.known and not (one.origin or one.parts)):
            left -= set(map(abs, floats_in(one.value)))
        if not left or _gives_data(one.value):
            return False
    return bool(left)


def _gives_data(function: Any) -> bool:
    """Whether it draws numbers at random, reads them from a file or lays out a grid."""
    is_routine = type(function).__name__.endswith(("function", "method", "Dispatcher")) or isinstance(function, type)
    owner = getattr(function, "__self__", None) if is_routine else function
    modules = (type(owner).__module__, str(getattr(function, "__module__", "")) if is_routine else "")
    name = getattr(function, "__name__", "") if is_routine else ""
    return any("random" in module.split(".") for module in modules) or name.startswith((*_DATA, *_GRIDS))
