"""Comparing a Python function, at concrete points, with the expression that it gave for symbols."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import BooleanAtom

from .domains import unheld
from .kinds import INTEGERS, Expression, kind_of, tag
from .node import Call, Cases, Node, expression
from .nodes import Indicator

USUAL = (0, 1, -1, 2, sp.S.Half)
MAX_NUMBERS = 24
TOLERANCE = 1e-9


def disagreement(
    function: Callable[..., Any],
    places: Sequence[Expression],
    traced: Expression,
    numbers: Sequence[float],
    *,
    few: bool,
) -> tuple[Sequence[Expression], Expression, Expression] | None:
    """A point, and the two values there, if they surely differ. `numbers` are those that it may single out."""
    for point in (_few_points if few else _points)(len(places), numbers):
        try:
            value = _plain(expression(function(*map(_argument, places, point))))
            expected = _plain(_at(traced, places, point))
            if not expected.has(*places) and _differ(value, expected):
                return point, value, expected
        except Exception:  # it need not have a value everywhere, or take numbers at all
            continue
    return None


def _points(count: int, numbers: Sequence[float]) -> Iterator[tuple[Expression, ...]]:
    special = [number for number in [*numbers[:MAX_NUMBERS], *range(3, 10)] if math.isfinite(number)]
    grids = (USUAL, *((0, 1, number) for number in special))
    points = (point for grid in grids for point in itertools.product(map(sp.sympify, grid), repeat=count))
    return iter(dict.fromkeys(points))


def _few_points(count: int, numbers: Sequence[float]) -> Iterator[tuple[Expression, ...]]:
    """Those at which all the arguments, or all but one, are equal."""
    for number in map(sp.sympify, dict.fromkeys([*USUAL, *filter(math.isfinite, numbers[:MAX_NUMBERS])])):
        yield (number,) * count
        for place in range(count if count > 1 else 0):
            yield tuple(number if k == place else sp.Integer(7) for k in range(count))


def _argument(place: Expression, number: Expression) -> Any:
    """The number, or a matrix or function that is this number throughout."""
    kind = kind_of(place)
    if tag(kind) == "function":
        return lambda *_: number
    if tag(kind) == "matrix":
        is_small = all(size.is_Integer and size <= 10 for size in kind[1:])
        return number * (sp.ImmutableMatrix.ones if is_small else sp.OneMatrix)(*kind[1:])
    return sp.floor(number) if kind == INTEGERS else number


def _at(traced: Expression, places: Sequence[Expression], point: Sequence[Expression]) -> Expression:
    rule: dict[Expression, Expression] = {}
    for place, number in zip(places, point, strict=True):
        if tag(kind_of(place)) == "function":
            rule |= {call: number for call in traced.atoms(Call) if call.args[0] == place}
        else:
            rule[place] = _argument(place, number)
    return traced.xreplace(rule)


def _plain(value: Expression) -> Expression:
    value = unheld(value).replace(Cases, lambda *branches: sp.Piecewise(*map(tuple, branches)))
    decided = [part for part in value.atoms(Indicator) if isinstance(part.args[0], BooleanAtom)]
    return value.xreplace({part: sp.Integer(bool(part.args[0])) for part in decided})


def _differ(first: Expression, second: Expression) -> bool:
    both = sp.Tuple(first, second)
    if first == second or both.has(sp.nan, sp.zoo, sp.oo, -sp.oo):
        return False
    if both.has(Node, sp.MatrixExpr):
        return bool(first.is_number != second.is_number and (first.has(Node) or second.has(Node)))
    parameters = sp.ordered(both.free_symbols | both.atoms(AppliedUndef))
    one, other = map(complex, both.xreplace({name: sp.Integer(k) for k, name in enumerate(parameters, 2)}))
    return abs(one - other) > TOLERANCE * (abs(one) + abs(other)) + TOLERANCE**2
