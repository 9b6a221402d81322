"""Quantifiers, infima and suprema: exactly over finite ranges and classes, and by numerical search elsewhere."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..kernel.binding import apply, substitute
from ..kernel.build import TRUE, all_of, ite, provided
from ..kernel.errors import check_time
from ..kernel.terms import OPERATORS, Sort, Term
from .arithmetic import Value, only_where
from .errors import NotComputable
from .functions import Lookup, Spy
from .laws import Table
from .scalars import conjunction
from .scope import Scope, along, bare, opened, padded, rule, tail
from .sums import MAX_RANDOM_TERMS, one_at_a_time

_SIZES = np.array([1, 0.5, 2, 0.25, 0.75, 3, 0.1, 0.9, 1.5, 0.37, 0.62, 5, 0.01, 0.99, 10, 30])
GRID = np.concatenate([[0], np.stack([_SIZES, -_SIZES], axis=1).ravel()])
_ZOOM = np.linspace(-1, 1, 200)
_MAX_CASES = 60_000  # that nested searches try together
_MAX_POINTS = 40  # at which a function is optimised


def conjuncts(term: Term) -> list[Term]:
    term = bare(term)
    return [inner for part in term.args for inner in conjuncts(part)] if term.op == "and" else [term]


def ordered(term: Term) -> tuple[Term, Term] | None:
    """The smaller and the larger side of an inequality."""
    if term.op in ("lt", "le", "gt", "ge"):
        return (term.args[0], term.args[1]) if term.op[0] == "l" else (term.args[1], term.args[0])
    return None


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
    found = [f.points for f in functions if isinstance(f, Lookup) and f.domain.fits(sort)]
    for family, laws in scope.world.space.laws.items():
        for k, name in enumerate(family):
            if (name.sort.parts[1] if name.sort.kind == "function" else name.sort).fits(sort):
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


def _each(name: Term, guard: Term, body: Term, scope: Scope) -> tuple[Value, bool]:
    """The body's values at the points tried, along the first axis, and whether those are all the points there are."""
    kind, options = name.sort.kind, None
    finite = any(_is_membership(part, name) for part in conjuncts(guard))
    if kind == "int":
        options, finite = index_range(name, guard, scope)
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
        inner = scope.let(name, tried)._replace(rank=scope.rank + 1, cases=scope.cases * len(tried))
        scope.world.meter.used += inner.cases // 100
        return scope.gather(inner(body), len(tried)), False
    if len(options) == 0 or (kind == "int" and not one_at_a_time(body)):
        return scope.gather(scope.across(name, options)(body) if len(options) else 1.0, len(options)), finite
    return np.stack(np.broadcast_arrays(*(scope.let(name, option)(body) for option in options))), finite


def _is_membership(term: Term, name: Term) -> bool:
    """Whether it says that the variable is in a class. Every class that sampling draws is finite."""
    if term.op == "exists" and term.args[0].data.kind == "int":
        parts = conjuncts(opened(term.args[0])[1])
        return any(_is_membership(part, name) and all(side.op != "lambda" for side in part.args) for part in parts)
    if term.op == "or":
        return all(_is_membership(part, name) for part in term.args)
    if term.op == "eq":
        return name.sort.kind == "function" and name in term.args
    return term.op == "apply" and term.args[0].op == "var" and term.args[1] == name


def _thin(term: Term, name: Term, wanted: bool) -> bool:
    """Whether the points that give the condition this truth value may be too few for a search to meet."""
    term = bare(term)
    if name not in term.free:
        return False
    if term.op in ("not", "implies", "and", "or"):
        flipped = 1 if term.op in ("not", "implies") else 0
        return any(_thin(part, name, wanted != (k < flipped)) for k, part in enumerate(term.args))
    if term.op in ("forall", "exists"):
        return wanted
    return term.op == ("eq" if wanted else "ne") and name not in term.args


@rule("forall exists", remember=True)
def _quantifier(term: Term, scope: Scope) -> Value:
    name, body = opened(term.args[0])
    body = bare(body)
    if term.op == "exists":
        truths, finite = _each(name, body, body, scope)
        found = 1 - conjunction(1 - truths)
        return found if finite else only_where(found == 1, found)
    name, guard, claim = _parametrised(name, *guarded(body))
    body = provided(guard, claim)
    truths, finite = _each(name, guard, body, scope)
    held = conjunction(truths)
    if finite or name.sort.kind == "int":
        return held
    if _thin(body, name, False):
        return only_where(held == 0, held)
    sides = ordered(bare(claim))
    if name.sort.kind == "function" and sides and not body.random and np.size(held) == 1 and held == 1:
        return scope.let(name, least_function(name, guard, sides[1] - sides[0], scope))(body)
    return held


def guarded(body: Term) -> tuple[Term, Term]:
    """What a quantifier's body supposes, and what it then claims."""
    body = bare(body)
    return (bare(body.args[0]), bare(body.args[1])) if body.op == "implies" else (TRUE, body)


@lru_cache(maxsize=1024)
def _parametrised(name: Term, guard: Term, body: Term) -> tuple[Term, Term, Term]:
    """Over the functions h for which some w has h = g(w), range over w."""
    for part in conjuncts(guard):
        if name.sort.kind != "function" or part.op != "exists" or part.args[0].data.kind == "int":
            continue
        parameter, inside = opened(part.args[0])
        for equation in (fact for fact in conjuncts(inside) if fact.op == "eq" and name in fact.args):
            member = {name: equation.args[equation.args[0] == name]}
            rest = [fact for fact in (*conjuncts(guard), *conjuncts(inside)) if fact not in (part, equation)]
            return parameter, substitute(all_of(rest), member), substitute(body, member)
    return name, guard, body


@lru_cache(maxsize=1024)
def _objective(extremum: Term) -> tuple[Term, Term, Term]:
    """The variable, the condition on it, and what is to be least."""
    name, value = opened(extremum.args[0])
    return _parametrised(name, bare(apply(extremum.args[1], name)), value if extremum.op == "inf" else -value)


@rule("inf sup", remember=True)
def _extremum(term: Term, scope: Scope) -> Value:
    name, guard, cost = _objective(term)
    costs, finite = _each(name, guard, ite(guard, cost, _BARRED), scope)
    least = np.min(costs, axis=0, initial=np.inf)
    if not finite:
        if np.size(least) != 1 or name.sort.kind == "int" or scope.numbers.precise:
            raise NotComputable(f"{term.op} over an infinite set is computed for one case at a time, in floats")
        scope.world.roughen(1e-5)
        search = _over_functions if name.sort.kind == "function" else _over_points
        least = np.minimum(least, search(name, guard, cost, scope))
        least = only_where(least > -1e5, least)  # so far down, it is taken for unbounded
    return only_where(least < _BARRED, least) * (1 if term.op == "inf" else -1)


_BARRED = 10**300  # the cost of a point outside the set


def _over_points(name: Term, guard: Term, cost: Term, scope: Scope) -> Value:
    from scipy.optimize import minimize

    barred, shape = ite(guard, cost, _BARRED), scope.shape(name.sort)
    tried = candidates(name, barred, scope).reshape(-1, *shape)
    best = tried[np.argmin(scope.gather(scope.across(name, tried)(barred), len(tried)))].ravel()

    def at(x: Value) -> float:
        check_time()
        return float(np.nan_to_num(scope.let(name, x.reshape(shape))(barred), nan=1e300).item())

    best = minimize(at, best, method="BFGS", jac="3-point", options={"gtol": 1e-9, "maxiter": 100}).x
    result = minimize(at, best, method="Nelder-Mead", options={"xatol": 1e-9, "fatol": 1e-11})
    return result.fun if result.success else np.nan


def _over_functions(name: Term, guard: Term, cost: Term, scope: Scope) -> Value:
    return scope.let(name, least_function(name, guard, cost, scope))(ite(guard, cost, _BARRED))


def least_function(name: Term, guard: Term, cost: Term, scope: Scope) -> Value:
    """The function that costs least, among all that meet a condition on their single values."""
    if not is_pointwise(guard, name):
        raise NotComputable("there is no numerical search among functions whose values constrain each other")
    barred, pool = ite(guard, cost, _BARRED), scope.world.pools[name.sort]
    start = min(pool, key=lambda f: np.nan_to_num(scope.let(name, f)(barred), nan=np.inf).item())
    return best_function(name, start, cost, lambda inner: inner(barred), scope, zooms=5)


def is_pointwise(condition: Term, name: Term) -> bool:
    """Whether each part of the condition reads the function at one point at a time."""
    for part in (part for part in conjuncts(condition) if part.op != "integrable"):
        uses = [term for term in part.subterms() if name in term.args]
        if len(uses) > 1 or any(use.op != "apply" or use.args[0] != name for use in uses):
            return False
    return True


def best_function(
    name: Term, start: Value, user: Term, cost: Callable[[Scope], Value], scope: Scope, zooms: int = 0
) -> Value:
    """The function changed, at each point where the term `user` reads it, to the value that costs least.

    One pass finds the optimum when the cost is a sum over those points, as a risk is.
    """
    domain, result = name.sort.parts
    spy = Spy(start, domain)
    if not (result.scalar and (domain.scalar or domain.shape)):
        raise NotComputable("only functions from numbers or vectors to numbers are optimised")
    scope.let(name, spy)(user)
    points = spy.points()
    if not 0 < len(points) <= _MAX_POINTS:
        raise NotComputable(f"a function is optimised only if it is read at 1 to {_MAX_POINTS} points")
    values = list(np.broadcast_to(start(scope, points), len(points)))
    grid = np.concatenate([GRID, *atoms(result, scope), [1e7, -1e7] if zooms else []])
    rivals = np.array(
        [np.broadcast_to(f(scope, points), len(points)) for f in scope.world.pools.get(name.sort, [start])]
    )

    def improve(k: int, others: Value) -> float:
        """Move the value at one point to the best of these, and return the gain."""
        tried = np.append(values[k], np.rint(others) if result.kind == "int" else others)
        trial = Lookup(points, [*values[:k], along(tried, scope.rank), *values[k + 1 :]], start, domain)
        costs = scope.gather(cost(scope.let(name, trial)._replace(rank=scope.rank + 1)), len(tried)).ravel()
        costs = np.nan_to_num(costs, nan=np.inf)
        values[k] = tried[np.argmin(costs)]
        return float(costs[0] - costs.min())

    for k in range(len(points)):
        improve(k, np.append(grid, rivals[:, k]))
        for zoom in range(zooms):
            improve(k, values[k] + _ZOOM * 8 / 80**zoom)
    if zooms and any(improve(k, values[k] + np.outer([1, 1e-2], GRID)) > 1e-7 for k in range(len(points))):
        raise NotComputable("an optimum over functions is found only where each of their values counts by itself")
    return Lookup(points, values, start, domain)
