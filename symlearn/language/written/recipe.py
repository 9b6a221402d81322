"""A value, with the operations that made it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import sympy as sp
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom

from .purity import is_formula

_RELATIONS = (operator.lt, operator.le, operator.gt, operator.ge, sp.Eq, sp.Ne, sp.Lt, sp.Le, sp.Gt, sp.Ge)


@dataclass(frozen=True, eq=False)
class Recipe:
    """Without a function, it is not known how the value was made, only that the parts went into it."""

    value: Any
    function: Callable[..., Any] | None = None
    parts: tuple[Recipe, ...] = ()
    options: Mapping[str, Recipe] = field(default_factory=dict)
    known: bool = True  # or else the value has a stand-in for what could not be repeated


def unknown(*parts: Recipe) -> Recipe:
    return Recipe(sp.Dummy(real=True), parts=parts, known=False)


def applied(function: Callable[..., Any], *parts: Recipe, **options: Recipe) -> Recipe:
    inputs = (*parts, *options.values())
    try:
        value = function(*(part.value for part in parts), **{name: part.value for name, part in options.items()})
    except Exception:  # it worked for the user, so a stand-in or a stale value is to blame
        return unknown(*inputs)
    known = all(part.known for part in inputs)
    if not known and isinstance(value, bool | BooleanAtom):  # decided for the stand-in, which says nothing
        value = sp.Dummy(real=True) > 0
        return Recipe(value, function if function in _RELATIONS else None, parts, options, known)
    return Recipe(value, function, parts, options, known)


def as_list(*items: Any) -> list[Any]:
    return list(items)


def as_tuple(*items: Any) -> tuple[Any, ...]:
    return items


def as_dict(*pairs: Any) -> dict[Any, Any]:
    return dict(pairs)


def members(recipe: Recipe) -> Iterable[Recipe] | None:
    """Those of a collection that can be gone through again."""
    if recipe.function in (as_list, as_tuple):
        return recipe.parts
    return map(Recipe, recipe.value) if type(recipe.value) in (list, tuple, range, dict, sp.Tuple) else None


def confirmed(recipe: Recipe, value: Any) -> Recipe:
    """The recipe, as far as it accounts for a value that the user's program really has."""
    if type(value) in (list, tuple) and recipe.function in (as_list, as_tuple) and len(recipe.parts) <= len(value):
        parts = (*map(confirmed, recipe.parts, value), *map(Recipe, value[len(recipe.parts) :]))
        return Recipe(value, as_list if isinstance(value, list) else as_tuple, parts)
    if not recipe.known and isinstance(value, Relational) and recipe.function in _RELATIONS and len(recipe.parts) == 2:
        for sides in (value.args, value.args[::-1]):
            if _is_side(recipe.parts[0], sides[0]) and _is_side(recipe.parts[1], sides[1]):
                assert recipe.function
                found = applied(recipe.function, *map(_as_side, recipe.parts, sides), **recipe.options)
                if found.known and found.value in (value, value.reversed):
                    return found
    if not recipe.known:
        return Recipe(value, parts=(recipe,) if is_formula(value) else ())
    return recipe if is_same(recipe.value, value) else Recipe(value)


def _is_side(part: Recipe, side: Any) -> bool:
    return not part.known or bool(sp.sympify(part.value) == side)


def _as_side(part: Recipe, side: Any) -> Recipe:
    """What could not be repeated is still there to see, as a side of the relation."""
    return part if part.known else confirmed(part, side)


def is_same(first: Any, second: Any) -> bool:
    if type(first) is not type(second):
        return False
    if type(first) is dict:
        return is_same([*first.items()], [*second.items()])
    if type(first) in (list, tuple):
        return len(first) == len(second) and all(map(is_same, first, second))
    return first is second or ((is_formula(first) or isinstance(first, int | float | str)) and bool(first == second))
