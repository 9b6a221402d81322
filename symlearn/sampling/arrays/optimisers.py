"""The argmin and the argmax: exactly in a finite set and for a quadratic, and by numerical search elsewhere."""

import numpy as np

from ...kernel.binding import apply
from ...kernel.build import TRUE, ite
from ...kernel.definitions import bare
from ...kernel.errors import check_time
from ...kernel.terms import Term
from ..errors import NotComputable
from ..formulas import conjuncts, is_membership, opened, ordered
from .arithmetic import Value, missing, only_where
from .descent import Descent, descend
from .minimisers import only_minimiser
from .scope import Scope, along, rule, tail, widened
from .search import candidates, index_range

_BARRED = 10**300  # the cost of a point outside the set
_ERROR = 1e-4


@rule("argmin argmax", remember=True)
def _optimiser(term: Term, scope: Scope) -> Value:
    name, value = opened(term.args[0])
    guard, cost = bare(apply(term.args[1], name)), value if term.op == "argmin" else -value
    if name.sort.kind == "int":
        options, finite = index_range(name, guard, scope)
        if not finite:
            raise NotComputable("a minimiser among the integers is computed only in a range")
        return _among(options, name, guard, cost, scope)
    if is_membership(guard, name) and (pool := scope.world.pools.get(name.sort)):
        return _among(np.unique(np.array(pool, float), axis=0), name, guard, cost, scope)
    best = only_minimiser(name, guard, cost, scope)
    return _searched(name, guard, cost, scope) if best is None else best


def _among(options: Value, name: Term, guard: Term, cost: Term, scope: Scope) -> Value:
    if not len(options):
        return np.nan
    costs = scope.gather(scope.across(name, options)(ite(guard, cost, _BARRED)), len(options))
    least = costs.min(axis=0)
    ties = costs <= least + scope.numbers.tolerance * (1 + abs(least))
    single = (ties.sum(axis=0) == 1) & (least < _BARRED) & ~missing(costs).any(axis=0)
    best = (along(options, scope.rank, tail(name.sort)) * widened(ties, name.sort)).sum(axis=0)
    return only_where(widened(single, name.sort), scope.numbers.convert(best))


def _searched(name: Term, guard: Term, cost: Term, scope: Scope) -> Value:
    """Downhill from the best few of some points. It has no value if they end equally well at different places."""
    from scipy.optimize import minimize

    edges = [ordered(part) for part in conjuncts(guard) if part != TRUE]
    barred, shape = ite(guard, cost, _BARRED), scope.shape(name.sort)
    tried = candidates(name, barred, scope)
    costs = scope.gather(scope.let(name, tried).deeper(len(tried))(barred), len(tried))
    if not all(edges) or costs.size != len(tried) or scope.numbers.precise:
        raise NotComputable("a minimiser is searched for one case at a time, in floats, in a set given by inequalities")

    def at(term: Term, x: Value) -> float:
        check_time()
        return float(np.nan_to_num(scope.let(name, x.reshape(shape))(term), nan=1e300).item())

    def at_each(points: Value) -> Value:
        scope.world.meter.used += 1
        found = scope.gather(scope.across(name, points.reshape(-1, *shape))(barred), len(points))
        return np.nan_to_num(found.ravel(), nan=1e300)

    def descended(start: Value) -> Descent:
        rooms = [{"type": "ineq", "fun": lambda x, e=edge: at(e[1] - e[0], x)} for edge in edges if edge]
        if not rooms:
            return descend(at_each, start)
        options = {"ftol": 1e-14, "maxiter": 300}
        near = minimize(lambda x: at(cost, x), start, method="SLSQP", jac="3-point", constraints=rooms, options=options)
        options = {"xatol": 1e-9, "fatol": 1e-14}
        polished = minimize(lambda x: at(barred, x), near.x, method="Nelder-Mead", options=options)
        found = polished if polished.fun <= near.fun or not near.success else near
        return Descent(found.x, found.fun, found.success)

    scope.world.roughen(_ERROR)
    points = tried.reshape(len(tried), -1)[np.argsort(costs.ravel(), kind="stable")]
    starts = points[np.sort(np.unique(points, axis=0, return_index=True)[1])[:3]]
    best, *others = sorted(map(descended, starts), key=lambda result: result.cost)
    level = [other for other in others if other.cost <= best.cost + 1e-12 * (1 + abs(best.cost))]
    single = all(np.allclose(other.point, best.point, rtol=10 * _ERROR, atol=10 * _ERROR) for other in level)
    is_near = abs(best.cost) < 1e100 and abs(best.point).max() < 1e5
    return only_where(single and best.settled and is_near, best.point.reshape(shape))
