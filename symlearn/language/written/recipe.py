"""A value, with the operations that made it."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any, TypeAlias

import sympy as sp
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom

from .purity import is_formula, is_number

RESULT, COUNT = "result", "count"  # the names of some stand-ins
_RELATIONS = (operator.lt, operator.le, operator.gt, operator.ge, sp.Eq, sp.Ne, sp.Lt, sp.Le, sp.Gt, sp.Ge)


class Caveat(Enum):
    """What may have befallen a value out of sight. Each says what to do about it."""

    ROUNDED = (
        "a float was rounded in a loop or a computation that cannot be repeated exactly: compute with SymPy's "
        "numbers, as in Rational('0.1') and sqrt(2), or write Rational(str(v)) for the decimal that v prints as"
    )
    BRANCHED = (
        "Python's ==, != and `if` look at how a symbol is written, not at its value, so one branch was taken for "
        "all values: write Piecewise((..., Eq(z, 0)), (..., True)) or Indicator(Ne(a, b)). "
        "To tell symbols apart, compare their indices or names"
    )
    UNSEEN = (
        "SymPy may have cancelled a divisor, a root or a logarithm of something that was computed on the spot, as "
        "in a/simplify(b), and it cannot be seen without running your code again. Assign that part to a name first, "
        "or keep it from being evaluated: Hold(x)/x"
    )
    DEEP = (
        "the source is nested too deeply to read what SymPy may have cancelled in it: "
        "build a long sum with sum(), and long chains of assignments with a loop"
    )
    EDITED = (
        "a file was edited after it was loaded, so what SymPy may have cancelled in it cannot be read: "
        "reload the file, or run the program again"
    )


@dataclass(frozen=True, eq=False)
class Recipe:
    """Without a function, it is not known how the value was made: the parts went into it, or it is from the origin."""

    value: Any
    function: Callable[..., Any] | None = None
    parts: tuple[Recipe, ...] = ()
    options: Mapping[str, Recipe] = field(default_factory=dict)
    known: bool = True  # or else the value has a stand-in for what could not be repeated
    origin: Origin | None = None
    caveat: Caveat | None = None

    @cached_property
    def sources(self) -> tuple[Recipe, ...]:
        return tuple(self.origin()) if self.origin else ()

    @property
    def inputs(self) -> tuple[Recipe, ...]:
        return (*self.parts, *self.options.values(), *self.sources)


@dataclass(frozen=True, eq=False)
class Closure:
    """Stands for a lambda that no name holds any more."""

    written: ast.Lambda
    body: Callable[[Bound], Recipe]


@dataclass(frozen=True, eq=False)
class Instance:
    """Stands for an object of the user's that no name holds, as in `Model(a, b).loss()`."""

    kind: type
    field: Callable[[str], Recipe | None]


def class_of(value: Any) -> type:
    return value.kind if type(value) is Instance else type(value)


Origin: TypeAlias = Callable[[], Iterable[Recipe]]  # all that a value can have been taken from, read when asked for
Bound: TypeAlias = Mapping[str, Recipe]


def unknown(*parts: Recipe, origin: Origin | None = None, caveat: Caveat | None = None) -> Recipe:
    return Recipe(sp.Dummy(real=True), parts=parts, known=False, origin=origin, caveat=caveat)


def result(*parts: Recipe, origin: Origin | None = None, caveat: Caveat | None = None) -> Recipe:
    """What SymPy computed, or an iterator or a collection handed over."""
    return Recipe(sp.Dummy(RESULT, real=True), parts=parts, known=False, origin=origin, caveat=caveat)


def counted(recipe: Recipe) -> Recipe:
    """Stands for a length or a position, which has no symbols whatever it was taken of."""
    return Recipe(sp.Dummy(COUNT, real=True), parts=(recipe,), known=False)


def is_count(recipe: Recipe) -> bool:
    return recipe.function is len or (isinstance(recipe.value, sp.Dummy) and recipe.value.name == COUNT)


def any_of(*options: Recipe) -> Recipe:
    """One of them, or something that they hold."""
    return unknown(origin=lambda: options)


def taken_from(whole: Recipe, value: Any) -> Recipe:
    return Recipe(value, origin=lambda: [whole])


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


def kept(outline: Any) -> Any:
    """Marks a value of which only an outline is known, with stand-ins. It must need what the outline needs."""
    return outline


def as_list(*items: Any) -> list[Any]:
    return list(items)


def as_tuple(*items: Any) -> tuple[Any, ...]:
    return items


def as_dict(*pairs: Any) -> dict[Any, Any]:
    return dict(pairs)


def confirmed(recipe: Recipe, value: Any) -> Recipe:
    """The recipe, as far as it accounts for a value that the user's program really has."""
    if type(value) in (list, tuple):
        is_start = recipe.function in (as_list, as_tuple) and len(recipe.parts) <= len(value)
        first = [*map(confirmed, recipe.parts, value)] if is_start else []
        items = (*first, *(taken_from(recipe, item) for item in value[len(first) :]))
        return Recipe(value, as_list if isinstance(value, list) else as_tuple, items, origin=recipe.origin)
    if not recipe.known and isinstance(value, Relational) and recipe.function in _RELATIONS and len(recipe.parts) == 2:
        for sides in (value.args, value.args[::-1]):
            if _is_side(recipe.parts[0], sides[0]) and _is_side(recipe.parts[1], sides[1]):
                assert recipe.function
                found = applied(recipe.function, *map(_as_side, recipe.parts, sides), **recipe.options)
                if found.known and found.value in (value, value.reversed):
                    return found
    if recipe.function and not recipe.known and is_formula(value):
        return Recipe(value, kept, (recipe,))
    return recipe if recipe.known and is_same(recipe.value, value) else taken_from(recipe, value)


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
    is_value = is_formula(first) or is_number(first) or isinstance(first, int | float | str)
    return first is second or (is_value and bool(first == second))


def suspects(recipe: Recipe) -> list[Recipe]:
    """What may have gone into a value that is not accounted for. If its origin has that very value, only that did."""
    parts = [found for part in recipe.parts for found in _contents(part, set())]
    options = [found for part in recipe.sources for found in _contents(part, {recipe})]
    if recipe.known and any(option.known and is_same(option.value, recipe.value) for option in options):
        options = [option for option in options if not option.known or is_same(option.value, recipe.value)]
    return [*parts, *options, *([Recipe(None, caveat=recipe.caveat)] if recipe.caveat else [])]


def _contents(recipe: Recipe, seen: set[Recipe]) -> Iterator[Recipe]:
    """The formulas and floats that it is, holds, or stands for."""
    if recipe in seen:
        return
    seen.add(recipe)
    is_choice = recipe.function is None and not recipe.known and not recipe.parts
    if (is_formula(recipe.value) or isinstance(recipe.value, float)) and not is_choice:
        yield recipe
    elif recipe.function is not None or not (is_number(recipe.value) or isinstance(recipe.value, str)):
        yield from [Recipe(None, known=False, caveat=recipe.caveat)] if recipe.caveat else []
        if recipe.function in (None, as_list, as_tuple, as_dict):
            for part in (*recipe.parts, *recipe.sources):
                yield from _contents(part, seen)


def reached(recipes: Iterable[Recipe], following: Callable[[Recipe], Iterable[Recipe]]) -> Iterator[Recipe]:
    waiting = [*dict.fromkeys(recipes)]
    seen = set(waiting)
    for recipe in waiting:
        yield recipe
        more = [one for one in dict.fromkeys(following(recipe)) if one not in seen]
        waiting += more
        seen.update(more)


def behind(*recipes: Recipe, far: bool = True) -> Iterator[Recipe]:
    """They and what went into them, back to the expressions that are known. Unless `far`, no origin is read."""

    def following(one: Recipe) -> Iterable[Recipe]:
        return () if one.known and isinstance(one.value, sp.Basic | sp.MatrixBase) else one.inputs if far else one.parts

    return reached(recipes, following)
