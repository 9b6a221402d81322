"""The order in which sums and products were typed. SymPy forgets it, and only the printer is told."""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

import sympy as sp

from ...kernel.terms import Term
from ...records import Operands
from ..translator import Translator
from . import operations
from .purity import is_formula
from .recipe import Recipe

_SUMS = (operator.add, operator.sub, operations.total, sp.Add)
_PRODUCTS = (operator.mul, operator.truediv, operator.matmul, operator.neg, operations.product, sp.Mul)
_POWERS = (operator.pow, pow, sp.Pow, sp.sqrt)
_OTHERS = {"and": (operator.and_, sp.And), "or": (operator.or_, sp.Or), "max": (sp.Max,), "min": (sp.Min,)}
_SUBSTITUTIONS = (operations.Method("subs"), operations.Method("xreplace"))
_MOST_OPERATIONS, _MOST_OPERANDS = 2_000, 40

_Typed = tuple[str, list[Any]]  # an operator, and the operands; None for one that is not known


class WrittenOrder:
    """The sums and products in some arguments. They are worked out when first asked for."""

    def __init__(self, recipes: Iterable[Recipe] = ()) -> None:
        self._recipes = tuple(recipes)

    def __iter__(self) -> Iterator[Operands]:
        return iter(self._operands)

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self._operands,)

    @cached_property
    def _operands(self) -> tuple[Operands, ...]:
        translator, found = Translator(), []  # not the derivation's own, which would learn of the bound letters

        def term(value: Any) -> Term | None:
            with contextlib.suppress(Exception):  # a part may have no meaning on its own
                return None if value is None else translator.term(value)
            return None

        with contextlib.suppress(RecursionError):
            for op, values in _within(self._recipes, set()):
                if 1 < len(values) <= _MOST_OPERANDS:
                    found.append(Operands(op, tuple(map(term, values))))
        return tuple(dict.fromkeys(found))


def _is_among(recipe: Recipe, functions: tuple[Any, ...]) -> bool:
    return any(recipe.function is function for function in functions)


def _within(recipes: Iterable[Recipe], seen: set[Recipe]) -> Iterator[_Typed]:
    for recipe in recipes:
        if recipe in seen or len(seen) > _MOST_OPERATIONS:
            continue
        seen.add(recipe)
        if not is_formula(recipe.value):
            pass
        elif _is_among(recipe, _SUMS):
            yield "add", _summands(recipe)
        elif _is_among(recipe, _PRODUCTS):
            yield "mul", _factors(recipe)
        elif op := next((op for op, functions in _OTHERS.items() if _is_among(recipe, functions)), ""):
            yield op, _operands(recipe, _OTHERS[op])
        elif recipe.function in _SUBSTITUTIONS and recipe.known:
            for op, values in _within(recipe.parts[:1], set()):
                yield op, [piece for value in values for piece in _pieces(op, _substituted(recipe, value))]
        yield from _within([*recipe.parts, *recipe.options.values()], seen)


def _substituted(recipe: Recipe, value: Any) -> Any:
    assert recipe.function
    with contextlib.suppress(Exception):
        return recipe.function(value, *(part.value for part in recipe.parts[1:]))
    return None


def _pieces(op: str, value: Any) -> list[Any]:
    """Those of a value whose making was not seen."""
    if op in _OTHERS:
        return [value]
    if isinstance(value, int | float):
        return [sp.sympify(value)]
    if not isinstance(value, sp.Expr):
        return [None]
    return list(value.args) if isinstance(value, sp.Add if op == "add" else sp.Mul) else [value]


def _each(change: Callable[[Any], Any], values: list[Any]) -> list[Any]:
    return [None if value is None else change(value) for value in values]


def _summands(recipe: Recipe) -> list[Any]:
    parts = recipe.parts
    if recipe.function is operator.sub:
        return [*_summands(parts[0]), *_each(operator.neg, _summands(parts[1]))]
    if _is_among(recipe, _SUMS):
        return [value for part in parts for value in _summands(part)]
    if recipe.function is operator.neg:
        return _each(operator.neg, _summands(parts[0]))
    sums = [part for part in parts if isinstance(part.value, sp.Add)]
    if _is_among(recipe, _PRODUCTS) and isinstance(recipe.value, sp.Add) and len(sums) == 1 and recipe.function:
        multiplied = recipe.function  # SymPy has taken a number into the sum
        return _each(lambda x: multiplied(*(x if p is sums[0] else p.value for p in parts)), _summands(sums[0]))
    return _pieces("add", recipe.value if recipe.known else None)


def _operands(recipe: Recipe, functions: tuple[Any, ...]) -> list[Any]:
    if _is_among(recipe, functions):
        return [value for part in recipe.parts for value in _operands(part, functions)]
    return [recipe.value if recipe.known else None]


def _factors(recipe: Recipe) -> list[Any]:
    if _is_among(recipe, _PRODUCTS) and not isinstance(recipe.value, sp.Add):
        return [value for part in recipe.parts for value in _factors(part)]
    if _is_among(recipe, _POWERS) and isinstance(recipe.value, sp.Mul):
        return _factors(recipe.parts[0])
    return _pieces("mul", recipe.value if recipe.known else None)
