"""Sums over finite sets, whose members are read off the condition for being in them."""

import math
from dataclasses import dataclass
from functools import reduce
from itertools import combinations

import numpy as np

from ...kernel.binding import apply
from ...kernel.build import ONE
from ...kernel.definitions import bare
from ...kernel.errors import check_time
from ...kernel.terms import BOOL, INT, Sort, Term
from ..errors import NotComputable
from ..formulas import conjuncts, opened, ordered, other_side
from .arithmetic import Value
from .functions import Members, Written
from .scalars import Closure, equal
from .scope import Scope, rule

MAX_INTEGERS, MAX_MEMBERS, MAX_BASE = 10**5, 2_000, 10


@dataclass(frozen=True, eq=False)
class Listed:
    """A finite set, which may be empty."""

    members: tuple[Value, ...]
    sort: Sort

    def __call__(self, scope: Scope, argument: Value) -> Value:
        return reduce(np.maximum, (equal(argument, x, self.sort, scope) for x in self.members), np.float64(0))


def _integers(name: Term, guard: Term, scope: Scope) -> list[Value] | None:
    orders = list(filter(None, map(ordered, conjuncts(guard))))
    lows = [small for small, large in orders if large == name and name not in small.free]
    highs = [large for small, large in orders if small == name and name not in large.free]
    if name.sort != INT or not lows or not highs:
        return None
    low, high = np.min(scope(lows[0])), np.max(scope(highs[0]))
    if not high - low < MAX_INTEGERS:
        raise NotComputable(f"a set of integers needs defined ends, with at most {MAX_INTEGERS:,} between them")
    return list(np.arange(math.ceil(low), math.floor(high) + 1, dtype=float))


def _of_value(test: Value, scope: Scope) -> list[Value] | None:
    test = scope(test.function) if isinstance(test, Written) else test
    if isinstance(test, Closure):
        return candidates(*opened(test.function), test.home._replace(rank=scope.rank, cases=scope.cases))
    return list(test.members) if isinstance(test, Members | Listed) else None


def _subsets(name: Term, every: Term, scope: Scope) -> list[Value] | None:
    x, body = opened(every.args[0])
    if body.op != "implies" or body.args[0].op != "apply" or body.args[0].args != (name, x):
        return None
    base = None if name in body.args[1].free else candidates(x, body.args[1], scope)
    if base is None or len(base) > MAX_BASE:
        return None
    return [Listed(some, x.sort) for size in range(len(base) + 1) for some in combinations(base, size)]


def candidates(name: Term, guard: Term, scope: Scope) -> list[Value] | None:
    """Finitely many values outside which the guard is false in every case, if its form shows some."""
    check_time()
    guard = bare(guard)
    op, args = guard.op, guard.args
    if op == "eq" and name in args and name not in (item := other_side(guard, name)).free:
        return [scope(item)] if item.sort.fits(name.sort) else None
    if op == "apply" and args[1] == name and name not in args[0].free and args[0].sort.parts[0] == name.sort:
        return _of_value(scope(args[0]), scope)
    if op == "forall":
        return _subsets(name, guard, scope)
    if op == "and":
        found = (candidates(name, part, scope) for part in conjuncts(guard))
        span = _integers(name, guard, scope)
        return next((some for some in found if some is not None), None) if span is None else span
    parts: list[list[Value] | None] = [candidates(name, case, scope) for case in args] if op == "or" else []
    if op == "exists":
        y, body = opened(args[0])
        apart = [part for part in conjuncts(body) if name not in part.free]
        places = candidates(y, reduce(Term.__and__, apart), scope) if apart else None
        parts = [None] if places is None else [candidates(name, body, scope.let(y, place)) for place in places]
    if op not in ("or", "exists", "false") or any(part is None for part in parts):
        return None
    return [value for part in parts for value in part or ()]


def listed_points(name: Term, guard: Term, scope: Scope) -> list[Value] | None:
    """For a quantifier or an extremum. Ranges of integers and classes of predictors have their own ways."""
    is_predictor = name.sort.kind == "function" and name.sort.parts[1] != BOOL
    is_ranged = name.sort == INT and sum(name in (ordered(part) or ()) for part in conjuncts(guard)) > 1
    return None if is_predictor or is_ranged else candidates(name, guard, scope)


def _same(x: Value, y: Value, name: Term, scope: Scope) -> Value:
    if not isinstance(x, Listed) or not isinstance(y, Listed):
        return equal(x, y, name.sort, scope)
    return reduce(np.minimum, (x(scope, a) * y(scope, a) for a in (*x.members, *y.members)), np.float64(1))


def _listed(member: Term, scope: Scope) -> tuple[Term, Term, list[Value]]:
    name, guard = opened(member)
    if (found := candidates(name, guard, scope)) is None:
        raise NotComputable("a set is computed only if it is written with finitely many members")
    return name, guard, found


@rule("finite")
def _finite(term: Term, scope: Scope) -> Value:
    name, guard, points = _listed(term.args[0], scope)
    return sum((0 * scope.let(name, x)(guard) for x in points), np.float64(1))


@rule("set_sum card", remember=True)
def _sum(term: Term, scope: Scope) -> Value:
    name, guard, points = _listed(term.args[-1], scope)
    value = ONE if term.op == "card" else apply(term.args[0], name)
    fixed = all(isinstance(x, float) for x in points)
    points = list(dict.fromkeys(points)) if fixed else points
    if not fixed and len(points) > MAX_MEMBERS:
        raise NotComputable(f"a set whose members must be compared may have at most {MAX_MEMBERS:,}")
    total: Value = scope.numbers.convert(np.float64(0))
    for k, x in enumerate(points):
        check_time()
        inner = scope.let(name, x)
        counts = inner(guard)
        for earlier in () if fixed or not np.any(counts) else points[:k]:
            counts = np.where(counts == 0, 0.0, counts * (1 - _same(x, earlier, name, scope)))
        if np.any(counts):
            total = total + np.where(counts == 0, 0, counts * inner(value))
    return total
