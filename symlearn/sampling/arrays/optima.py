"""Infima, suprema and minimisers: exactly over finite sets, and by numerical search elsewhere."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ...kernel.binding import apply, lam, substitute
from ...kernel.build import ZERO, ite
from ...kernel.definitions import bare
from ...kernel.errors import check_time
from ...kernel.terms import REAL, Term
from ..errors import NotComputable
from ..formulas import conjuncts, opened, parametrised, summands
from .arithmetic import Value, only_where
from .balls import least_on_a_ball
from .functions import Constant, Lookup, Spy
from .minimisers import exact_minimiser
from .probability import over_outcomes
from .scope import Scope, along, rule
from .search import GRID, at_points, atoms, candidates

_ZOOM = np.linspace(-1, 1, 60)
_ZOOMS = 6
_READ_NEARBY = ("derivative", "gradient", "differentiable", "continuous")
_MAX_POINTS = 40  # at which a function is optimised
_BARRED = 10**300  # the cost of a point outside the set


@lru_cache(maxsize=1024)
def _objective(extremum: Term) -> tuple[Term, Term, Term]:
    """The variable, the condition on it, and what is to be least."""
    name, value = opened(extremum.args[0])
    return parametrised(name, bare(apply(extremum.args[1], name)), value if extremum.op == "inf" else -value)


@rule("inf sup", remember=True)
def _extremum(term: Term, scope: Scope) -> Value:
    name, guard, cost = _objective(term)
    if name.sort.shape and (on_a_ball := least_on_a_ball(name, guard, cost, scope)) is not None:
        return on_a_ball * (1 if term.op == "inf" else -1)
    costs, finite = at_points(name, guard, ite(guard, cost, _BARRED), scope)
    least = np.min(costs, axis=0, initial=np.inf)
    if not finite and (best := exact_minimiser(name, guard, cost, scope)) is not None:
        least = np.minimum(least, scope.let(name, best)(cost))
    elif not finite:
        if np.size(least) != 1 or name.sort.kind == "int" or scope.numbers.precise:
            raise NotComputable(f"{term.op} over an infinite set is computed for one case at a time, in floats")
        scope.world.roughen(1e-5)
        search = _over_functions if name.sort.kind == "function" else _over_points
        least = np.minimum(least, search(name, guard, cost, scope))
        least = only_where(least > -1e5, least)  # so far down, it is taken for unbounded
    return only_where(least < _BARRED, least) * (1 if term.op == "inf" else -1)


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
    if name.sort.parts[1].shape:
        return _descended(name, start, cost, barred, scope)
    varying = summands(cost, name)
    mean, free = (varying or [cost])[0], all(part.op in ("integrable", "true") for part in conjuncts(guard))
    if (
        free
        and len(varying) == 1
        and mean.op == "expect"
        and name.sort.parts == (REAL, REAL)
        and is_pointwise(mean, name)
    ):
        for use in (part for part in mean.subterms() if name in part.args and not part.loose):
            return _input_by_input(name, start, mean.args[0], use.args[1], scope)
    return best_function(name, start, cost, lambda inner: inner(barred), scope, _ZOOMS)


def _points_read(name: Term, start: Value, user: Term, scope: Scope) -> Value:
    domain, result = name.sort.parts
    if result.parts or domain.parts:
        raise NotComputable("only functions between numbers and vectors are optimised")
    scope.let(name, spy := Spy(start, domain))(user)
    points = spy.points()
    if not 0 < len(points) <= _MAX_POINTS:
        raise NotComputable(f"a function is optimised only if it is read at 1 to {_MAX_POINTS} points")
    return points


def _descended(name: Term, start: Value, user: Term, cost: Term, scope: Scope) -> Value:
    """The function whose values, which are vectors, have been moved downhill together."""
    from scipy.optimize import minimize

    points = _points_read(name, start, user, scope)
    shape = (len(points), *scope.shape(name.sort.parts[1]))
    steps = np.eye(int(np.prod(shape))) * 1e-5

    def cost_and_slope(x: Value) -> tuple[float, Value]:
        check_time()
        moved = np.concatenate([[x], x + steps, x - steps]).reshape(-1, *shape)
        trial = Lookup(points, [along(moved[:, k], scope.rank, 2) for k in range(len(points))], start, name.sort)
        costs = scope.gather(scope.let(name, trial).deeper()(cost), len(moved)).ravel()
        return costs[0], np.subtract(*np.split(costs[1:], 2)) / 2e-5

    starts = np.zeros(len(steps)), np.broadcast_to(start(scope, points), shape).ravel()
    first = min(starts, key=lambda x: cost_and_slope(x)[0])
    found = minimize(cost_and_slope, first, jac=True, method="BFGS", options={"gtol": 1e-7, "maxiter": 300})
    if not abs(found.jac).max() < 1e-6:
        raise NotComputable("the best vector predictions are found only for a smooth loss")
    return Lookup(points, list(found.x.reshape(shape)), start, name.sort)


def is_pointwise(condition: Term, name: Term) -> bool:
    """Whether each part of the condition reads the function at one point at a time."""
    for part in (part for part in conjuncts(condition) if part.op != "integrable"):
        if any(term.op in _READ_NEARBY and name in term.args[0].free for term in part.subterms()):
            return False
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
    if not name.sort.parts[1].scalar:
        raise NotComputable("only numbers are optimised one at a time")
    points = _points_read(name, start, user, scope)
    count = len(points)

    def costs(values: Value, tried: Value) -> Value:
        moved = np.where(np.eye(count, dtype=bool), tried[:, None], values).reshape(-1, count)
        trial = Lookup(points, [along(column, scope.rank) for column in moved.T], start, name.sort)
        inner = scope.let(name, trial).deeper(len(moved))
        scope.world.meter.used += moved.size // 100
        return scope.gather(cost(inner), len(moved)).reshape(tried.shape)

    return _pointwise(name, start, points, costs, scope, zooms)


def _input_by_input(name: Term, start: Value, loss: Term, point: Term, scope: Scope) -> Value:
    """The function with the least mean loss, where the loss reads it at one random point."""
    inner, outcomes = over_outcomes([point, substitute(loss, {name: lam(REAL, lambda _: ZERO)})], scope)
    inputs = scope.gather(inner(point), len(outcomes.weights)).ravel()
    points, groups = np.unique(inputs, return_inverse=True)

    def costs(values: Value, tried: Value) -> Value:
        trial = Constant(tried[:, groups].reshape(len(tried), -1, *[1] * scope.rank), REAL)
        losses = inner.gather(inner.let(name, trial).deeper()(loss), len(tried))
        scope.world.meter.used += losses.size // 300
        return np.array([np.bincount(groups, row.ravel() * outcomes.weights) for row in losses])

    return _pointwise(name, start, points, costs, scope, _ZOOMS)


def _pointwise(
    name: Term, start: Value, points: Value, costs: Callable[[Value, Value], Value], scope: Scope, zooms: int
) -> Value:
    """`costs` takes the current values and a column of others for each point, and tells what each would cost there."""
    count, result = len(points), name.sort.parts[1]
    values = np.array(np.broadcast_to(start(scope, points), count), float)
    grid = np.concatenate([GRID, *atoms(result, scope), [1e7, -1e7] if zooms else []])
    rivals = np.array([np.broadcast_to(f(scope, points), count) for f in scope.world.pools.get(name.sort, [start])])

    def improve(others: Value) -> float:
        """Move the value at each point to the best in its column, and return the greatest gain."""
        tried = np.concatenate([[values], np.rint(others) if result.kind == "int" else others])
        found = np.fmin(costs(values, tried), 1e308)
        values[:] = tried[np.argmin(found, axis=0), np.arange(count)]
        return float(np.max(found[0] - found.min(axis=0)))

    improve(np.concatenate([np.outer(grid, np.ones(count)), rivals]))
    for zoom in range(zooms):
        improve(values + _ZOOM[:, None] * (8 + abs(values)) / 25**zoom)
    if zooms and improve(values + np.outer([1, 1e-2], GRID).reshape(-1, 1)) > 1e-7:
        raise NotComputable("an optimum over functions is found only where each of their values counts by itself")
    return Lookup(points, values, start, name.sort)
