"""Tests that Python decides by how symbols are written: `z == 0` is false for a symbol z, whatever it stands for."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from operator import eq, ne, not_, truediv
from typing import TYPE_CHECKING, Any

import sympy as sp

from ...kernel.errors import SymlearnError
from .bindings import binding, name_of
from .containers import members, operated
from .operations import SIGNS, both, either
from .purity import has_symbols, is_data, is_formula, is_number
from .recipe import Caveat, Recipe, any_of, behind, is_count, is_same, reached, unknown

if TYPE_CHECKING:
    from .scope import Scope

_DECIDED = Recipe(None, caveat=Caveat.BRANCHED)
_REORDERING = ("sorted", "list", "tuple", "set", "reversed", "enumerate", "product", "permutations")


@dataclass(frozen=True, eq=False)
class _Doubt:
    """The origin of a comparison. It is worked out late, since a side may be a stand-in whose origin is being read."""

    left: Recipe
    right: Recipe
    rows: Callable[[], Iterable[list[Any]]] = list  # the collections of which a side is the loop variable

    def __call__(self) -> list[Recipe]:
        sides = self.left, self.right
        if any(side.known and not _is_quantity(side.value) for side in sides):
            return []
        if self.left.known and self.right.known and not _may_be_equal(self.left.value, self.right.value):
            return []
        values = (one.value for one in reached(sides, _operands) if one.known)
        symbolic = [item for value in values for item in _elements(value) or [value] if has_symbols(item)]
        if not symbolic:
            return [_DECIDED] * (self.left.known and self.right.known)
        # `u != v`, with both from the list that a loop goes through, asks which items they are.
        picks = all(has_symbols(side.value) for side in sides) and any(
            all(any(is_same(value, item) for item in row) for value in symbolic) for row in self.rows()
        )
        return [] if picks else [_DECIDED]


def _operands(recipe: Recipe) -> Iterable[Recipe]:
    """What a side may be made of. Another comparison is not that, and may be this one."""
    is_end = recipe.known and (_is_quantity(recipe.value) or type(recipe.value) is set)
    return () if is_end or is_count(recipe) or isinstance(recipe.origin, _Doubt) else recipe.inputs


def _elements(value: Any) -> list[Any]:
    return [*value] if type(value) is set or isinstance(value, sp.MatrixBase) else []


def _is_quantity(value: Any) -> bool:
    return is_number(value) or isinstance(value, sp.Expr | sp.MatrixBase)


def _may_be_equal(left: Any, right: Any) -> bool:
    """Though Python says that they are not."""
    if (is_number(left) and is_number(right)) or left == right:
        return False
    if any(getattr(side, "is_Matrix", False) for side in (left, right)):
        return has_symbols(left) or has_symbols(right)
    with contextlib.suppress(TypeError, SymlearnError):  # as for two predictors
        return (sp.sympify(left) - right).is_zero is not False
    return False


def _rows(scope: Scope, nodes: Iterable[ast.AST]) -> Iterator[list[Any]]:
    for loop in (binding(node.id, node, scope.module) for node in nodes if isinstance(node, ast.Name)):
        if isinstance(loop, ast.For | ast.comprehension):
            yield from _items(scope, loop.iter)


def _items(scope: Scope, node: ast.expr) -> Iterator[list[Any]]:
    if isinstance(node, ast.Call) and name_of(node.func) in _REORDERING:
        yield from (row for part in node.args for row in _items(scope, part))
    else:
        whole = scope.read(node)
        yield _elements(whole.value) or [item.value for item in members(whole) or ()]


def compared(scope: Scope, test: ast.Compare, op: ast.cmpop, left: Recipe, right: Recipe) -> Recipe:
    """One link of a comparison."""
    found = operated(SIGNS.get(type(op)), left, right)
    if isinstance(op, ast.Eq | ast.NotEq):
        doubt = _Doubt(left, right, partial(_rows, scope, [test.left, *test.comparators]))
        return replace(found, origin=doubt) if not found.known or doubt() else found
    if isinstance(op, ast.In | ast.NotIn):
        options = (_Doubt(left, item) for item in members(right) or () if is_number(item.value))
        if among := next((doubt for doubt in options if not left.known or doubt()), None):
            return unknown(origin=among)
    return found


def doubts(test: Recipe) -> list[Recipe]:
    """Stand-ins that lead to a caveat, if Python may have decided the test by how symbols are written."""
    if test.function in (both, either, not_):
        return [doubt for part in test.parts for doubt in doubts(part)]
    if test.known and isinstance(test.value, sp.Expr):  # `if z:`
        return [_DECIDED] if _may_be_equal(test.value, 0) else []
    if test.known and test.value is None and test.parts:  # `if z.is_positive:`, which SymPy left open
        return [_DECIDED]
    return [unknown(origin=one.origin) for one in behind(test, far=False) if isinstance(one.origin, _Doubt)]


def chosen(test: Recipe, body: Recipe, other: Recipe) -> Recipe:
    """The value of `body if test else other`, for a test that is not settled."""
    if body is other:
        return body
    with contextlib.suppress(Exception):  # SymPy may refuse the point, in any of its ways
        if all(part.known and is_data(part.value) for part in (test, body, other)):
            taken, skipped = (body, other) if test.value else (other, body)
            if _is_shortcut(test, taken, skipped):
                return taken
    return any_of(body, other, *doubts(test))


def _is_shortcut(test: Recipe, taken: Recipe, skipped: Recipe) -> bool:
    """Whether the branches agree where the test's sides are equal, as when a term is left out for a coefficient 0."""
    if test.function is not_:
        return _is_shortcut(test.parts[0], taken, skipped)
    sides = [part.value for part in test.parts] if test.function in (eq, ne) else [test.value, 0]
    point = sides if has_symbols(sides[0]) else sides[::-1]
    is_scalar = all(type(side) is int or (isinstance(side, sp.Expr) and not side.is_Matrix) for side in sides)
    if test.function in (both, either) or not (is_scalar and has_symbols(point[0])):
        return False
    steps = [*reached([taken], lambda one: () if one is skipped else one.parts)]
    values = [one.value for one in steps if is_formula(one.value)]
    values += [sp.S.One / one.parts[1].value for one in steps if one.function is truediv]  # it may have cancelled
    if any(value.subs(*point).has(sp.nan, sp.zoo, sp.I) for value in values):
        return False
    first, second = (sp.sympify(one.value, strict=True).subs(*point) for one in (taken, skipped))
    return bool(first == second or getattr(first - second, "is_ZeroMatrix", False))


def is_branched(recipe: Recipe) -> bool:
    """Whether such a test may have chosen a value whose making cannot be followed."""
    return any(one is _DECIDED for one in behind(*recipe.inputs))
