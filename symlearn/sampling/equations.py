"""Moving a setting onto the hypotheses that chance would never meet: equations, and that a point is a minimiser."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..kernel.binding import bind
from ..kernel.build import eq, zero
from ..kernel.terms import Term, node
from .arithmetic import Value
from .dependence import value_sort
from .functions import Cycle, Lookup
from .laws import Table
from .probability import over_outcomes
from .scope import Scope, bare, opened
from .search import conjuncts, guarded, index_range, least_function, ordered
from .setting import Setting

_MAX_UNKNOWNS = 60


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
    names = [name for name in own.free if name.sort == rival.sort and name not in bare(cost).free]
    return (min(names, key=str), rival, guard, cost) if names else None


@lru_cache(maxsize=1024)
def equation(hypothesis: Term) -> Term | None:
    """An equation, perhaps for each index, whose solutions may meet the hypothesis."""
    if (found := minimiser(hypothesis)) and found[0].sort.kind in ("real", "matrix") and not hypothesis.random:
        name, rival, _, cost = found
        slope = node("gradient" if name.sort.shape else "derivative", bind(rival, cost), name)
        return eq(slope, zero(slope.sort))
    if hypothesis.op == "forall" and hypothesis.args[0].data.kind == "int":
        parts = conjuncts(guarded(opened(hypothesis.args[0])[1])[1])
        return hypothesis if any(equation(part) is not None for part in parts) else None
    numeric = hypothesis.op == "eq" and hypothesis.args[0].sort.kind in ("int", "real", "matrix")
    return hypothesis if numeric and not hypothesis.random else None


def _residuals(hypothesis: Term, scope: Scope) -> list[Value]:
    found = equation(hypothesis)
    if found is None:
        return []
    if found.op == "eq":
        return [np.ravel(scope(found.args[0]) - scope(found.args[1]))]
    name, body = opened(found.args[0])
    guard, claim = guarded(body)
    scopes = [scope.let(name, i) for i in index_range(name, guard, scope)[0][:8]]
    return [r for inner in scopes if inner(guard) == 1 for part in conjuncts(claim) for r in _residuals(part, inner)]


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


def solved(name: Term, hypotheses: Sequence[Term], setting: Setting) -> Setting | None:
    """The setting with the variable moved to a nearby solution, by Gauss–Newton steps of least norm.

    Slow convergence counts as failure: near a multiple root, a small residual does not mean a small error.
    """
    found = _coordinates(name, setting)
    if found is None or found[0].size > _MAX_UNKNOWNS:
        return None
    start, changed = found

    def residual(x: Value) -> Value:
        scope = changed(x.reshape(start.shape)).scope()
        return np.concatenate([[0.0], *(r for hypothesis in hypotheses for r in _residuals(hypothesis, scope))])

    x, jacobian, last = start.ravel(), None, np.inf
    for _ in range(12):
        now = residual(x)
        if jacobian is None or abs(now).max() > 1e-6:
            jacobian = np.transpose([residual(x + h) - now for h in np.eye(len(x)) * 2.0**-22]) * 2.0**22
        if not (np.isfinite(jacobian).all() and np.isfinite(now).all()):
            return None
        step = np.linalg.lstsq(jacobian, now, rcond=1e-6)[0]
        x, last = x - step, abs(step).max()
        if last < 1e-13 * (1 + abs(x).max()):
            break
    if last > 1e-11 or abs(now).max() > 1e-10 or abs(x).max() > 1e3:
        return None
    short = np.round(x * 64) / 64
    return changed(np.where(abs(x - short) < 1e-13, short, x).reshape(start.shape))


def fitted_function(hypothesis: Term, setting: Setting) -> tuple[Term, Value] | None:
    """A function and a value for it, if the hypothesis says that it is a minimiser or that f(X) = Y."""
    scope = setting.scope()
    if (found := minimiser(hypothesis)) and found[0].sort.kind == "function" and not hypothesis.random:
        return found[0], least_function(*found[1:], scope)
    for side, other in (hypothesis.args, hypothesis.args[::-1]) if hypothesis.op == "eq" and hypothesis.random else ():
        side = bare(side)
        name = bare(side.args[0]) if side.op == "apply" else side
        if name in setting.values and name.sort.kind == "function" and other.sort.scalar and name not in other.free:
            domain, point = name.sort.parts[0], side.args[1]
            inner, outcomes = over_outcomes([point, other], scope)
            count = len(outcomes.weights)
            if count < 100 and not domain.parts:
                points, first = np.unique(scope.gather(inner(point), count, domain), axis=0, return_index=True)
                return name, Lookup(points, scope.gather(inner(other), count)[first], setting.values[name], domain)
    return None
