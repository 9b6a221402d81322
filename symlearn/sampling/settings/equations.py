"""Moving a setting, in floats, onto hypotheses that the generator did not meet: any equation, or a minimiser."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...kernel.binding import bind
from ...kernel.build import eq, expect, zero
from ...kernel.definitions import bare
from ...kernel.terms import REAL, Term, node
from ..arrays.arithmetic import Value
from ..arrays.functions import Constant, Cycle, Lookup
from ..arrays.laws import Table, sampled
from ..arrays.optima import least_function
from ..arrays.probability import over_outcomes, within
from ..arrays.scope import Scope, along, padded, tail
from ..arrays.search import index_range
from ..formulas import both_ways, conjuncts, guarded, is_vector, opened, ordered, parametrised, value_sort
from .setting import Setting

_MAX_UNKNOWNS = 60
SCALES = np.unique([*(float(f"{x:.2g}") for x in np.geomspace(0.02, 6, 48)), 0.5, 1, 2, 3])


@lru_cache(maxsize=1024)
def minimiser(hypothesis: Term) -> tuple[Term, Term, Term, Term] | None:
    """For "F(w) ≤ F(v) for all v that meet a condition": w, v, the condition, and F(v)."""
    if hypothesis.op != "forall":
        return None
    rival, body = opened(hypothesis.args[0])
    guard, claim = guarded(body)
    sides = ordered(claim)
    if sides is None or (rival in sides[0].free) == (rival in sides[1].free):
        return None
    own, cost = (sides[0], sides[1]) if rival in sides[1].free else (sides[1], -sides[0])
    for variable, condition, value in ((rival, guard, cost), parametrised(rival, guard, cost)):
        if names := [name for name in own.free if name.sort == variable.sort and name not in bare(cost).free]:
            return min(names, key=str), variable, condition, value
    return None


@lru_cache(maxsize=1024)
def equation(hypothesis: Term, random: bool = False) -> Term | None:
    """An equation, perhaps for each index, whose solutions may meet the hypothesis. `random` allows one that is."""
    if hypothesis.random and not random:
        return None
    if (found := minimiser(hypothesis)) and found[0].sort.kind in ("real", "matrix"):
        name, rival, _, cost = found
        slope = node("gradient" if name.sort.shape else "derivative", bind(rival, cost), name)
        return eq(slope, zero(slope.sort))
    if hypothesis.op == "forall" and hypothesis.args[0].data.kind == "int":
        parts = conjuncts(guarded(opened(hypothesis.args[0])[1])[1])
        return hypothesis if any(equation(part, random) is not None for part in parts) else None
    numeric = hypothesis.op == "eq" and hypothesis.args[0].sort.kind in ("int", "real", "matrix")
    return hypothesis if numeric else None


def _residuals(hypothesis: Term, scope: Scope) -> list[Value]:
    """Each has a row for each case along the scope's outermost axis, or one for them all."""
    found = equation(hypothesis, scope.outcomes is not None)
    if found is None:
        return []
    if found.op == "eq":
        gap = padded(scope(found.args[0]) - scope(found.args[1]), scope.rank + tail(found.args[0].sort))
        return [gap.reshape(len(gap), -1)]
    name, body = opened(found.args[0])
    guard, claim = guarded(body)
    scopes = [scope.let(name, i) for i in index_range(name, guard, scope)[0][:8]]
    scopes = [inner for inner in scopes if np.all(inner(guard) == 1)]
    return [rows for inner in scopes for part in conjuncts(claim) for rows in _residuals(part, inner)]


def _coordinates(name: Term, setting: Setting) -> tuple[Value, Callable[[Value], Setting]] | None:
    """The numbers that make up a variable's value or law, and the setting that other such numbers give."""
    if value_sort(name).kind not in ("real", "matrix"):
        return None
    if name in setting.space.places:
        return _outcomes_of(name, setting)
    value = setting.values.get(name)
    if isinstance(value, Cycle):
        return value.terms, lambda x: replace(setting, values=setting.values | {name: replace(value, terms=x)})
    if value is None or callable(value):
        return None
    return np.asarray(value), lambda x: replace(setting, values=setting.values | {name: x[()]})


def _outcomes_of(name: Term, setting: Setting) -> tuple[Value, Callable[[Value], Setting]] | None:
    place = setting.space.places[name]
    tables = [law for law in setting.space.laws[place.family] if isinstance(law, Table)]
    if len(tables) < len(setting.space.laws[place.family]):
        return None

    def changed(x: Value) -> Setting:
        parts = np.split(x, np.cumsum([len(table.weights) for table in tables])[:-1])
        laws = [
            replace(table, columns=(*table.columns[: place.column], part, *table.columns[place.column + 1 :]))
            for table, part in zip(tables, parts, strict=True)
        ]
        return replace(setting, space=replace(setting.space, laws={**setting.space.laws, place.family: laws}))

    return np.concatenate([table.columns[place.column] for table in tables]), changed


def solved(name: Term, hypotheses: Sequence[Term], setting: Setting, outcome: int | None = None) -> Setting | None:
    """The setting with the variable moved to a nearby solution, by Gauss–Newton steps of least norm.

    Slow convergence counts as failure: near a multiple root, a small residual does not mean a small error. With a seed
    for an `outcome`, random equations are solved in that one outcome.
    """
    found = _coordinates(name, setting)
    if (
        found is None
        or found[0].size > _MAX_UNKNOWNS
        or all(equation(h, outcome is not None) is None for h in hypotheses)
    ):
        return None
    start, changed = found
    at_once = not (name.random or name.sort.parts)  # whether many values can be laid along an axis

    def residuals(moved: Setting, xs: Value) -> Value:
        scope = moved.scope()
        if outcome is not None:
            scope = within(scope, sampled(setting.space, 0, np.random.default_rng(outcome), 1))
        scope = scope.across(name, xs.reshape(-1, *start.shape)) if at_once else scope.deeper()
        parts = [np.zeros((1, 1)), *(rows for hypothesis in hypotheses for rows in _residuals(hypothesis, scope))]
        return np.concatenate([np.broadcast_to(rows, (len(xs), rows.shape[1])) for rows in parts], axis=1)

    def at(xs: Value) -> Value:
        if at_once:
            return residuals(setting, xs)
        return np.concatenate([residuals(changed(x.reshape(start.shape)), x[None]) for x in xs])

    x, jacobian, last = start.ravel(), None, np.inf
    for _ in range(12):
        (now,) = at(x[None])
        setting.meter.used += 20
        if jacobian is None or abs(now).max() > 1e-6:
            jacobian = (at(x + np.eye(len(x)) * 2.0**-22) - now).T * 2.0**22
        if not (np.isfinite(jacobian).all() and np.isfinite(now).all()):
            return None
        step = np.linalg.lstsq(jacobian, now, rcond=1e-6)[0]
        if abs(now - jacobian @ step).max() > max(abs(now).max() / 2, 1e-6):  # this variable cannot do it
            return None
        x, last = x - step, abs(step).max()
        if last < 1e-13 * (1 + abs(x).max()):
            break
    if last > 1e-11 or abs(now).max() > 1e-10 or abs(x).max() > 1e3:
        return None
    short = np.round(x * 64) / 64
    return changed(np.where(abs(x - short) < 1e-13, short, x).reshape(start.shape))


def standardised(name: Term, hypothesis: Term, setting: Setting) -> Iterator[Setting]:
    """Affine maps of a random vector that may meet a hypothesis on its mean, its covariance or its second moment."""
    if hypothesis.op != "eq" or hypothesis.random or not (name.random and is_vector(name.sort)):
        return
    moment, wanted = hypothesis.args if name in hypothesis.args[0].free else hypothesis.args[::-1]
    if name in wanted.free or not moment.sort.shape or (found := _outcomes_of(name, setting)) is None:
        return
    (outcomes, changed), scope = found, setting.scope()
    now, target = scope(moment), scope(wanted)
    if moment.sort == name.sort:
        yield changed(outcomes + target - now)
    if now.shape == target.shape == (outcomes.shape[1],) * 2 and np.isfinite(now + target).all():
        stretch, mean = _power(target, 0.5) @ _power(now, -0.5), scope(expect(name))
        yield changed(mean + stretch @ (outcomes - mean))
        yield changed(stretch @ outcomes)


def _power(matrix: Value, exponent: float) -> Value:
    """Of a symmetric matrix, on the directions in which it is clearly positive."""
    sizes, axes = np.linalg.eigh(matrix)
    return axes * np.where(sizes > 1e-6, abs(sizes) ** exponent, 0) @ axes.T


def at_boundary(name: Term, condition: Term, scope: Scope, rng: np.random.Generator, ends: Value) -> Value | None:
    """A number, or a constant sequence, that only just meets the condition. Among those tried are the `ends`."""
    tried = np.unique(np.concatenate([-SCALES[::-4], [0], SCALES, ends]))
    placed = along(tried, scope.rank)
    inner = scope.let(name, placed if name.sort.scalar else Constant(placed, REAL)).deeper()
    met = scope.gather(inner(condition), len(tried)).ravel() == 1
    edges = np.flatnonzero(met & ~(np.append(met[1:], True) & np.append(True, met[:-1])))
    if not len(edges):
        return None
    value = tried[edges[-1] if rng.random() < 0.8 else edges[0]]
    return value if name.sort.scalar else Cycle(np.array([value]), REAL)


def fitted_function(hypothesis: Term, setting: Setting) -> tuple[Term, Value] | None:
    """A function and a value for it, if the hypothesis says that it is a minimiser or that f(X) = Y."""
    scope = setting.scope()
    if (found := minimiser(hypothesis)) and found[0].sort.kind == "function" and not hypothesis.random:
        return found[0], least_function(*found[1:], scope)
    for side, other in both_ways(hypothesis) if hypothesis.random else ():
        side = bare(side)
        name = bare(side.args[0]) if side.op == "apply" else side
        if name in setting.values and name.sort.kind == "function" and other.sort.scalar and name not in other.free:
            domain, point = name.sort.parts[0], side.args[1]
            inner, outcomes = over_outcomes([point, other], scope)
            count = len(outcomes.weights)
            if (count < 100 and not domain.parts) or domain.scalar:
                points, first = np.unique(scope.gather(inner(point), count, domain), axis=0, return_index=True)
                return name, Lookup(points, scope.gather(inner(other), count)[first], setting.values[name], name.sort)
    return None
