"""The quantifiers in a VC dimension: over all lists of points, and over the cut points of thresholds or intervals."""

from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import combinations, islice

import numpy as np

from ...exact.sets import is_of_sequences_and_sets
from ...kernel.binding import bind, substitute
from ...kernel.build import all_of, range_of
from ...kernel.definitions import plain
from ...kernel.terms import INT, REAL, Term, function_sort, node
from ..formulas import RELATIONS, conjuncts, opened, other_side
from .arithmetic import Value
from .functions import Cycle
from .scalars import conjunction
from .scope import Scope, along
from .search import GRID, atoms

MAX_LISTS = 300
_BESIDE = 1e-6


@dataclass(frozen=True, eq=False)
class _Lists:
    """Many sequences at once, each of which repeats its points."""

    columns: list[Value]

    def __call__(self, scope: Scope, index: Value) -> Value:
        place = (np.asarray(index) - 1) % len(self.columns)
        return sum((place == k) * column for k, column in enumerate(self.columns))


def _for_all_lists(term: Term, scope: Scope) -> Value | None:
    """The points that the setting has come first. Their order in a list is not varied."""
    name, body = opened(term.args[0])
    ends = [found[1] for part in body.subterms() if (found := range_of(part))]
    if name.sort != function_sort(INT, REAL) or not ends:
        return None
    length = max(1, *map(scope.integer, ends))
    sequences = (x.terms for x in scope.world.values.values() if isinstance(x, Cycle) and x.sort == REAL)
    points = list(dict.fromkeys(np.concatenate([*sequences, *atoms(REAL, scope), GRID])))
    some = points[: 24 if length < 3 else length + 9]
    lists = np.array(list(islice(combinations(some, length), MAX_LISTS)))
    inner = scope.let(name, _Lists([along(column, scope.rank) for column in lists.T])).deeper(len(lists))
    return conjunction(scope.gather(inner(body), len(lists)))


@lru_cache(maxsize=256)
def _by_parameters(term: Term) -> Term | None:
    """Some member h = g(a, b) of a class does something just if some a and b do."""
    name, body = opened(term.args[0])
    first, *rest = conjuncts(body)
    parameters = []
    while first.op == "exists" and first.args[0].data == REAL:
        parameter, first = opened(first.args[0])
        parameters.append(parameter)
    if not parameters or first.op != "eq" or first.args[0] != name or name in first.args[1].free:
        return None
    claim = plain(substitute(all_of(rest), {name: first.args[1]}))
    return reduce(lambda inside, parameter: node("exists", bind(parameter, inside)), parameters[::-1], claim)


def _compared(name: Term, term: Term, scope: Scope, unknown: frozenset[Term] = frozenset()) -> list[Value] | None:
    """The numbers with which the variable is compared, if nothing else is done with it."""
    if name not in term.free:
        return []
    if term.op in RELATIONS and name in term.args:
        other = other_side(term, name)
        return [scope(other)] if other.free.isdisjoint({name, *unknown}) else None
    if ends := range_of(term):
        if not all(end.free.isdisjoint({name, *unknown}) for end in ends):
            return None
        index, body = opened(term.args[0])
        places = np.arange(scope.integer(ends[0]), scope.integer(ends[1]) + 1.0)
        parts = [_compared(name, body, scope.let(index, place), unknown) for place in places]
    elif term.op == "lambda":
        other, body = opened(term)
        parts = [_compared(name, body, scope, unknown | {other})]
    else:
        parts = [_compared(name, arg, scope, unknown) for arg in term.args] or [None]
    return None if any(part is None for part in parts) else [x for part in parts for x in part or ()]


def _some_cut(term: Term, scope: Scope) -> Value:
    """Only the order of a cut point among the numbers matters, so it is tried at each and on either side."""
    name, body = opened(term.args[0]) if term.op == "exists" else (term, term)
    if name.sort != REAL or (numbers := _compared(name, body, scope)) is None:
        return scope(term)
    points = [x + step * _BESIDE * (1 + abs(x)) for x in numbers or [np.float64(0)] for step in (-1, 0, 1)]
    tried = np.stack(np.broadcast_arrays(*(np.zeros((1,) * scope.rank) + x for x in points)))
    found = _some_cut(body, scope.let(name, tried).deeper(len(tried)))
    return 1 - conjunction(1 - scope.gather(found, len(tried)))


def about_shattering(term: Term, scope: Scope) -> Value | None:
    """The quantifier's value, or None if it is of another kind."""
    if term.args[0].data.kind != "function":
        return None
    if term.op == "forall":
        return _for_all_lists(term, scope) if is_of_sequences_and_sets(term) else None
    restated = _by_parameters(term)
    return None if restated is None else _some_cut(restated, scope)
