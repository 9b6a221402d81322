"""The points at which a bound variable is tried: all of a finite range or class, and a spread of any other set."""

import math
from functools import lru_cache

import numpy as np

from ...kernel.definitions import bare
from ...kernel.terms import OPERATORS, Sort, Term
from ..errors import NotComputable
from ..formulas import conjuncts, is_membership, ordered, value_sort
from .arithmetic import Value
from .functions import Lookup
from .laws import Table
from .scope import Scope, along, padded, tail
from .sets import listed_points
from .simplex import distributions
from .sums import MAX_RANDOM_TERMS, one_at_a_time

_SIZES = np.array([1, 0.5, 2, 0.25, 0.75, 3, 0.1, 0.9, 1.5, 0.37, 0.62, 5, 0.01, 0.99, 10, 30])
GRID = np.concatenate([[0], np.stack([_SIZES, -_SIZES], axis=1).ravel()])
_MAX_CASES = 60_000  # that nested searches try together
_MAX_ENTRIES = 10**6  # of those, in all outcomes


def index_range(name: Term, guard: Term, scope: Scope) -> tuple[Value, bool]:
    """The integers to try, and whether they are all that the guard allows."""
    lows, highs = [], []
    for small, large in filter(None, map(ordered, conjuncts(guard))):
        if large == name and name not in small.free:
            lows.append(np.min(scope(small)))
        if small == name and name not in large.free:
            highs.append(np.max(scope(large)))
    low = max(lows) if lows else min([*highs, 9]) - 11
    high = min(highs) if highs else max(low, 0) + 8
    if not high - low < MAX_RANDOM_TERMS:
        raise NotComputable(f"a quantifier needs defined ends, and at most {MAX_RANDOM_TERMS:,} integers between them")
    return np.arange(math.ceil(low), math.floor(high) + 1, dtype=float), bool(lows and highs)


@lru_cache(maxsize=4096)
def _landmarks(name: Term, body: Term) -> list[Term]:
    """The parts of the body that the variable may come close to."""
    parts = body.subterms(lambda part: not OPERATORS[part.op].freezes or name in part.free)
    fitting = (part for part in parts if part.sort.fits(name.sort) and part.op != "num")
    return [part for part in fitting if not (part.loose or part.random or name in part.free)][:4]


def atoms(sort: Sort, scope: Scope) -> list[Value]:
    """The values of this sort that the finite laws take, and at which functions were changed."""
    functions = (*scope.bound.values(), *scope.world.values.values())
    found = [f.points for f in functions if isinstance(f, Lookup) and f.sort.parts[0].fits(sort)]
    for family, laws in scope.world.space.laws.items():
        for k, name in enumerate(family):
            if value_sort(name).fits(sort):
                found += [np.unique(law.columns[k], axis=0)[:8] for law in laws if isinstance(law, Table)]
    return found


def candidates(name: Term, body: Term, scope: Scope) -> Value:
    """Values to try for a real or a matrix, already laid along a new axis."""
    shape, axes = scope.shape(name.sort), tail(name.sort)
    steps, spread = _directions(shape, _has_no_ties(body))
    near = [padded(scope(part), scope.rank + 1 + axes) for part in _landmarks(name, body)]
    pieces = [*near, *(along(values, scope.rank, axes) for values in (*atoms(name.sort, scope), spread))]
    pieces += [centre + along(steps, scope.rank, axes) for centre in near]
    if scope.world.thorough:
        pieces.append(along(_crowd(shape), scope.rank, axes))
    rest = np.broadcast_shapes(*(piece.shape[1:] for piece in pieces))
    tried = np.concatenate([np.broadcast_to(piece, (len(piece), *rest)) for piece in pieces])
    allowed = _MAX_CASES * (25 if scope.world.thorough else 1) / scope.cases
    if body.random and scope.outcomes:
        allowed = min(allowed, _MAX_ENTRIES / scope.cases / len(scope.outcomes.weights))
    return tried[: max(int(allowed ** (1 / (1 + _searches_inside(body)))), 12)]


@lru_cache(maxsize=1024)
def _searches_inside(term: Term) -> int:
    """How deeply quantifiers over a continuum nest in the term."""
    searches = term.op in ("forall", "exists") and term.args[0].data.kind in ("real", "matrix")
    return searches + max(map(_searches_inside, term.args), default=0)


@lru_cache(maxsize=1024)
def _has_no_ties(body: Term) -> bool:
    """Whether a step so small that its effect counts as none can do no harm."""
    return ordered(bare(body)) is not None and bare(body).op in ("le", "ge")


def is_searched(term: Term, name: Term) -> bool:
    """Whether the term's dependence on the variable rests on a search that may miss."""
    binders = (part for part in term.subterms() if part.op in ("forall", "exists") and name in part.free)
    return any(part.args[0].data.kind in ("real", "matrix") for part in binders)


@lru_cache
def _crowd(shape: tuple[int, ...]) -> Value:
    """Many points, of all sizes."""
    rng, count = np.random.default_rng(1), 600
    sizes = np.where(np.arange(count) % 2, 10 ** rng.uniform(-7, 3, count), 2)
    return rng.standard_normal((count, *shape)) * sizes.reshape((count,) + (1,) * len(shape))


@lru_cache
def _directions(shape: tuple[int, ...], fine: bool) -> tuple[Value, Value]:
    """Small steps along each axis, and points spread over the whole space."""
    count = math.prod(shape)
    steps = np.multiply.outer(
        np.outer([0.01, 0.3, 1e-3, 1e-4, 1e-6][: 5 if fine else 2], [1, -1]), np.eye(count)
    ).reshape(-1, *shape)
    if not shape:
        return steps, np.append(GRID, [1e-3, -1e-3, 1e-5, -1e-5] if fine else [])
    return steps, np.random.default_rng(0).integers(-8, 9, (len(GRID), *shape)) / 4 * GRID[:, None, None]


def at_points(name: Term, guard: Term, body: Term, scope: Scope) -> tuple[Value, bool]:
    """The body's values at the points tried, along the first axis, and whether those are all the points there are."""
    if listed := listed_points(name, guard, scope):
        return np.stack(np.broadcast_arrays(*(scope.let(name, point)(body) for point in listed))), True
    if listed is not None:
        return scope.gather(1.0, 0), True
    kind, options = name.sort.kind, None
    finite = any(is_membership(part, name) for part in conjuncts(guard))
    if kind == "int":
        options, finite = index_range(name, guard, scope)
    elif not finite and (weights := distributions(name, guard, scope)):
        options = weights
    elif kind == "function" or finite:
        options = [*scope.world.pools.get(name.sort, [])]
        if not options:
            raise NotComputable("a quantifier over functions or over a class is computed only in a simulation")
        if kind == "function" and not finite:
            options += scope.each(_landmarks(name, body))
    elif kind == "bool":
        options, finite = [np.float64(0), np.float64(1)], True
    elif kind == "tuple":
        raise NotComputable("a quantifier over tuples has no numerical method")
    if options is None:
        tried = candidates(name, body, scope)
        inner = scope.let(name, tried).deeper(len(tried))
        found = scope.gather(inner(body), len(tried))
        scope.world.meter.used += max(inner.cases // 100, found.size // 20 * body.random)
        return found, False
    if len(options) == 0 or (kind == "int" and not one_at_a_time(name, body, len(options), scope)):
        return scope.gather(scope.across(name, options)(body) if len(options) else 1.0, len(options)), finite
    return np.stack(np.broadcast_arrays(*(scope.let(name, option)(body) for option in options))), finite
