"""Floats that may have been rounded where it cannot be seen."""

from types import ModuleType
from typing import Any

import sympy as sp

from ..node import decimal
from .recipe import Recipe, kept, reached

_DATA = ("load", "read", "open", "genfromtxt", "fetch_", "rvs", "floats")  # how the names of sources begin
_GRIDS = ("linspace", "logspace", "geomspace", "arange")
_CONSTANTS = ("finfo", "float_info")


def floats_in(value: Any) -> list[float]:
    if isinstance(value, sp.Basic | sp.MatrixBase):
        return [float(decimal(number)) for number in value.atoms(sp.Float)]
    return [value] * isinstance(value, float)


def is_long(number: float) -> bool:
    return float(f"{number:.12g}") != number


def is_rounded(recipe: Recipe) -> bool:
    """Whether the value has a long float that a library computed from typed numbers, and that cannot be redone."""
    left = {abs(number) for number in floats_in(recipe.value) if is_long(number)}
    for one in reached([recipe] if left else [], _inputs):
        if one.function not in (None, kept) or (one.known and not (one.origin or one.parts)):
            left -= set(map(abs, floats_in(one.value)))
        is_unread = not (one.known or one.inputs)  # as what symlearn returned, or a name set at the prompt
        if not left or is_unread or _gives_data(one.value):
            return False
    return bool(left)


def _inputs(recipe: Recipe) -> tuple[Recipe, ...]:
    """Those that may have given it a float."""
    value = recipe.value
    if recipe.known and isinstance(value, sp.Basic) and not floats_in(value):
        return ()
    return recipe.parts if recipe.known and (_is_routine(value) or isinstance(value, ModuleType)) else recipe.inputs


def _is_routine(value: Any) -> bool:
    return type(value).__name__.endswith(("function", "method", "Dispatcher")) or isinstance(value, type)


def _gives_data(function: Any) -> bool:
    """Whether it draws numbers at random, reads them from a file, lays out a grid or holds constants."""
    named = function if _is_routine(function) else type(function)
    modules = (str(getattr(one, "__module__", "")) for one in (named, type(getattr(named, "__self__", None))))
    is_random = any("random" in module.split(".") for module in modules)
    return is_random or getattr(named, "__name__", "").startswith((*_DATA, *_GRIDS, *_CONSTANTS))
