"""Quantifiers: exactly over finite ranges and classes, and by numerical search elsewhere."""

import math

import numpy as np

from ...kernel.build import all_of, provided
from ...kernel.definitions import bare
from ...kernel.terms import Term
from ..formulas import conjuncts, guarded, opened, ordered, parametrised
from .arithmetic import Value, only_where
from .optima import least_function
from .scalars import both, conjunction
from .scope import Scope, along, rule, tail
from .search import at_points
from .shattering import about_shattering
from .simplex import total_of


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
    if (known := about_shattering(term, scope)) is not None:
        return known
    name, body = opened(term.args[0])
    body = bare(body)
    if term.op == "exists":
        truths, finite = at_points(name, body, body, scope)
        found = 1 - conjunction(1 - truths)
        if finite or np.all(found == 1):
            return found
        apart = scope(all_of(part for part in conjuncts(body) if name not in part.free))
        return np.where(found == 1, 1.0, both(apart, _by_equations(name, body, scope)))
    name, guard, claim = parametrised(name, *guarded(body))
    body = provided(guard, claim)
    truths, finite = at_points(name, guard, body, scope)
    held = conjunction(truths)
    if finite or name.sort.kind == "int":
        return held
    if (whole := total_of(name, guard)) is not None:
        others = (part for part in conjuncts(guard) if whole not in part.args and part.op != "forall")
        return only_where(held == 0, held) if _thin(provided(all_of(others), claim), name, False) else held
    if _thin(body, name, False):
        return only_where(held == 0, held)
    sides = ordered(bare(claim))
    if name.sort.kind == "function" and sides and not body.random and np.size(held) == 1 and held == 1:
        return scope.let(name, least_function(name, guard, sides[1] - sides[0], scope))(body)
    return held


def _by_equations(name: Term, body: Term, scope: Scope) -> Value:
    """Whether some value meets the body, as far as solving its linear equations tells. Otherwise NaN."""
    equations = [part for part in conjuncts(body) if part.op == "eq" and name in part.free]
    equations = [part for part in equations if part.args[0].sort.kind in ("real", "matrix")]
    if not equations or name.sort.kind not in ("real", "matrix") or scope.numbers.precise:
        return np.nan
    shape = scope.shape(name.sort)
    count = math.prod(shape)
    elsewhere = np.outer([1.7, -31.3], np.sqrt(np.arange(count) + 2))
    points = np.concatenate([np.zeros((1, count)), np.eye(count), elsewhere])
    inner = scope.let(name, along(points.reshape(-1, *shape), scope.rank, tail(name.sort))).deeper()
    gaps = [scope.gather(inner(left - right), len(points), left.sort) for left, right in (e.args for e in equations)]
    gaps = [gap.reshape(*gap.shape[: scope.rank + 1], -1) for gap in gaps]
    batch = np.broadcast_shapes(*(gap.shape[:-1] for gap in gaps))
    gap = np.moveaxis(np.concatenate([np.broadcast_to(g, (*batch, g.shape[-1])) for g in gaps], axis=-1), 0, -1)
    offset, slopes = gap[..., :1], gap[..., 1 : count + 1] - gap[..., :1]
    small = 1e-9 * (1 + abs(gap).max(axis=(-2, -1)))
    linear = abs(offset + slopes @ points.T - gap).max(axis=(-2, -1)) < small
    root = -scope.numbers.least_squares(slopes, offset)
    met = scope.let(name, root.reshape(root.shape[:-2] + shape))(body)
    missed = abs(offset + slopes @ root).max(axis=(-2, -1)) > 1e3 * small
    return np.where(met == 1, 1.0, only_where(linear & missed, 0.0))
