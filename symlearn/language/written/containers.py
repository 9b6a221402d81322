"""Recipes for lists, tuples and dictionaries, which keep the recipe of each item."""

import ast
import contextlib
import itertools
import math
import operator
from collections.abc import Callable
from typing import Any

import sympy as sp

from . import operations
from .purity import is_data, package_of
from .recipe import Bound, Caveat, Recipe, any_of, applied, as_dict, as_list, as_tuple, taken_from, unknown

MAX_ITEMS = 10_000


def is_array(value: Any) -> bool:
    return package_of(type(value)) == "numpy" and type(value).__name__ == "ndarray" and value.ndim > 0


def members(recipe: Recipe) -> list[Recipe] | None:
    """Those of a collection that can be gone through again."""
    if recipe.function in (as_list, as_tuple):
        return list(recipe.parts) if len(recipe.parts) <= MAX_ITEMS else None
    if not (is_array(recipe.value) or type(recipe.value) in (list, tuple, range, dict, sp.Tuple)):
        return None
    items = [taken_from(recipe, value) for value in itertools.islice(recipe.value, MAX_ITEMS + 1)]
    return items if len(items) <= MAX_ITEMS else None


def entries(recipe: Recipe) -> dict[Any, Recipe] | None:
    if recipe.function is as_dict:
        return {pair.value[0]: pair.parts[1] for pair in recipe.parts}
    return {key: taken_from(recipe, item) for key, item in recipe.value.items()} if type(recipe.value) is dict else None


def dictionary(items: Bound) -> Recipe:
    return applied(as_dict, *(applied(as_tuple, Recipe(name), item) for name, item in items.items()))


def unpacked(target: ast.AST, value: Recipe) -> Bound:
    if isinstance(target, ast.Name):
        return {target.id: value}
    if isinstance(target, ast.Attribute):
        return {f".{target.attr}": value}
    if isinstance(target, ast.Starred):
        return unpacked(target.value, any_of(value))
    targets, items = getattr(target, "elts", []), members(value) or []
    pairs = zip(targets, items if len(items) == len(targets) else (any_of(value) for _ in targets), strict=True)
    return {name: part for pair in pairs for name, part in unpacked(*pair).items()}


def operated(function: Callable[..., Any] | None, *parts: Recipe, **options: Recipe) -> Recipe:
    inputs = (*parts, *options.values())
    if function is None or not all(is_data(part.value) for part in inputs):
        return unknown(*inputs)
    return applied(function, *parts, **options)


def binary(op: ast.AST, left: Recipe, right: Recipe) -> Recipe:
    if isinstance(op, ast.Add) and type(left.value) in (list, tuple):
        first, more = members(left), members(right)
        if first is None or more is None:
            return unknown(origin=lambda: [left, right])
        return applied(as_list if type(left.value) is list else as_tuple, *first, *more)
    if isinstance(op, ast.Div):  # an array divides item by item, and an object of the user's in its own way
        left, right = (side if is_data(side.value) else unknown(side) for side in (left, right))
    return operated(operations.SIGNS.get(type(op)), left, right)


def item_of(whole: Recipe, index: Recipe) -> Recipe:
    if whole.function is operator.truediv and not whole.parts[0].known:
        return whole  # as an outline: the item has that divisor too
    with contextlib.suppress(LookupError, TypeError):
        if whole.function in (as_list, as_tuple) and type(index.value) in (int, slice):
            found = whole.parts[index.value]
            return found if isinstance(found, Recipe) else applied(whole.function, *found)
        if whole.function is as_dict and is_data(index.value):
            return (entries(whole) or {})[index.value]
        if (type(whole.value) in (list, tuple, dict) or is_array(whole.value)) and index.known and is_data(index.value):
            return Recipe(whole.value[index.value], origin=lambda: [whole, index])
    return operated(operator.getitem, whole, index)


def with_item(whole: Recipe, index: Recipe, item: Recipe) -> Recipe:
    """A list or a dictionary after `whole[index] = item`."""
    with contextlib.suppress(LookupError, TypeError):
        if whole.function is as_list and type(index.value) is int:
            items = list(whole.parts)
            items[index.value] = item
            return applied(as_list, *items)
        if whole.function is as_dict and index.known and is_data(index.value):
            pairs = {pair.value[0]: pair for pair in whole.parts} | {index.value: applied(as_tuple, index, item)}
            return operated(as_dict, *pairs.values())
    return unknown(whole, item)


def listing(function: Any, parts: list[Recipe], options: Bound) -> Recipe:
    """What a built-in function that goes through a collection makes of it."""
    function, inputs = operations.builtin_for(function), [*parts, *options.values()]
    if function in operations.ARRANGING:
        return _arranged(function, parts, options) or any_of(*inputs)
    if options or not parts or (items := members(parts[0])) is None:
        return unknown(*inputs, caveat=Caveat.ROUNDED) if function in (sum, math.prod) else any_of(*inputs)
    if function in (sum, math.prod):
        start = parts[1:] or [Recipe(0 if function is sum else 1)]
        return operated(operations.total if function is sum else operations.product, *start, *items)
    return applied(as_tuple if function is tuple else as_list, *items)


def _arranged(function: Any, parts: list[Recipe], options: Bound) -> Recipe | None:
    """`zip` and its like only move items about, so they can do it to their recipes."""

    def plain(part: Recipe) -> Any:
        return part.value if part.known and isinstance(part.value, int) else members(part)

    def recipe(item: Any) -> Recipe:
        if isinstance(item, tuple):
            return applied(as_tuple, *map(recipe, item))
        return item if isinstance(item, Recipe) else Recipe(item)

    with contextlib.suppress(TypeError, ValueError):
        rows = function(*map(plain, parts), **{name: plain(part) for name, part in options.items()})
        if None not in map(plain, parts) and len(rows := [*itertools.islice(rows, MAX_ITEMS + 1)]) <= MAX_ITEMS:
            return applied(as_list, *map(recipe, rows))
    return None
