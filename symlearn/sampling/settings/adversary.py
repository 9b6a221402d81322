"""Moving a setting, within the hypotheses, to where the claim fails or comes closest to failing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...instances.classes import is_class
from ...kernel.build import TRUE, all_of, surely
from ...kernel.signature import ORDERS
from ...kernel.terms import Term
from ..arrays.arithmetic import Value
from ..arrays.optima import best_function, is_pointwise
from ..arrays.probability import over_outcomes
from ..arrays.scope import Scope, along, tail
from ..arrays.search import candidates, is_searched
from ..errors import MissingMoment, NotComputable
from ..formulas import conjuncts
from . import draws
from .builder import Builder
from .cases import Case
from .equations import SCALES, solved
from .setting import Setting
from .sides import ROUNDING, room, sides

_PILOT = 400  # draws that guide the choice; the comparison itself uses others
_LOOSE = 0.99  # a margin that tells little, though more than a bound too small to test
_TESTABLE = 0.005
_PAIRED = np.array([float(f"{x:.2g}") for x in (*np.geomspace(0.02, 0.4, 14), *np.linspace(0.49, 0.99, 6), 1.5, 3)])


def sharpened(builder: Builder, setting: Setting) -> Setting:
    """Vary a few of the claim's variables, one at a time. Two numbers that a hypothesis ties move together."""
    case, rng = builder.case, builder.rng
    steering = {name for rule in setting.space.chosen.values() for name in rule.free} | setting.space.parameters
    names = [name for name in builder.free if name in case.claim.free and name not in steering]
    names = [name for name in names if name.sort.kind in ("real", "matrix", "function") and not is_class(name)]
    tighten = builder.longest > 0 or case.bounded_probability is not None or rng.random() < 0.5
    groups = [[names[k]] for k in rng.permutation(len(names))[:3]]
    numbers = [name for name in names if name.sort.scalar]
    if len(numbers) == 2 and case.bounded_probability and any(set(numbers) <= part.free for part in case.given):
        groups = [group for group in groups if group[0] not in numbers] + [numbers]
    for group in groups:
        name, scope = group[0], setting.scope(pilot=_PILOT)
        about = all_of(surely(part) for part in case.given if not part.free.isdisjoint(group))
        with suppress(NotComputable, MissingMoment):
            if name.sort.kind != "function" and not any(is_searched(case.claim & about, each) for each in group):
                values = _swept(group, about, builder, scope, tighten)
            elif tighten and _is_predictor(name) and is_pointwise(about, name) and not case.random:
                values = {name: _competitor(name, about, case, scope)}
            else:
                continue
            moved = replace(setting, values=setting.values | values)
            if builder.holds(about, moved.scope()):
                setting = moved
    return setting if case.guard == TRUE else _guard_met(builder, setting)


def _guard_met(builder: Builder, setting: Setting) -> Setting:
    """If the claim is made only of outcomes that solve an equation, have one outcome solve it."""
    guard = builder.case.guard
    for name in (name for name in builder.free if name in guard.free - setting.space.parameters):
        with suppress(NotComputable, MissingMoment):
            moved = solved(name, conjuncts(guard), setting, outcome=int(builder.rng.integers(2**32)))
            about = all_of(part for part in builder.case.given if name in part.free)
            if moved is not None and builder.holds(about, moved.scope()):
                return moved
    return setting


def _is_predictor(name: Term) -> bool:
    return name.sort.kind == "function" and name.sort.parts[0].kind != "int" and name.sort.parts[1].scalar


def _margin(case: Case, scope: Scope, noise: float) -> Value:
    """The slack for the size of the sides, in the worst outcome; infinite where the claim says nothing.

    For a bound on a probability it is the share of the bound that is not used, beyond the noise of the pilot.
    """
    inner, outcomes = over_outcomes([case.claim, case.guard], scope) if case.random else (scope, None)
    found = sides(case, inner)
    allowed = room(case, found)
    share = (found.slack + noise) / np.maximum(allowed, 1e-6)
    share = np.where(
        allowed > _TESTABLE, np.minimum(share, _LOOSE), np.where(found.slack < 0, share, np.maximum(share, 1))
    )
    margin = np.where(np.isnan(allowed), found.slack / found.size, share)
    margin = np.where(np.isnan(found.slack) | (allowed >= 1), np.inf, margin)
    return margin if outcomes is None else scope.gather(margin, len(outcomes.weights)).min(axis=0)


def _swept(names: Sequence[Term], about: Term, builder: Builder, scope: Scope, tighten: bool) -> dict[Term, Value]:
    case, current = builder.case, scope.each(names)
    if len(names) == 2:
        grids = np.meshgrid(_PAIRED, _PAIRED)
        tried = [np.append(value, grid) for value, grid in zip(current, grids, strict=True)]
    else:
        others = candidates(names[0], case.claim & about, scope).reshape(-1, *np.shape(current[0]))
        tried = [np.concatenate([current, others, *([] if names[0].sort.shape else [SCALES])])]
    inner = scope.across(names[0], tried[0]).let(names[-1], along(tried[-1], scope.rank, tail(names[-1].sort)))
    margins = np.where(inner(about) == 1, _margin(case, inner, 2 / _PILOT * bool(builder.longest)), np.inf)
    at = _telling(scope.gather(margins, len(tried[0])).ravel(), case.claim.op, builder.rng, tighten)
    return {name: values[at] for name, values in zip(names, tried, strict=True)}


def _telling(margins: Value, relation: str, rng: draws.Random, tighten: bool) -> int:
    """Which point to take. The first is the current one."""
    if margins[0] < -100 * ROUNDING and not tighten:
        return 0
    if margins.min() < -100 * ROUNDING:
        return int(np.argmin(margins))
    if relation in ("lt", "gt") and (margins == 0).any():
        return int(np.argmax(margins == 0))
    ranked = list(map(int, np.argsort(margins, kind="stable")))
    close = [k for k in ranked if margins[k] < _LOOSE] or [k for k in ranked if margins[k] == _LOOSE]
    if not (tighten and close and relation in ORDERS):
        return 0
    return draws.pick(rng, close[: max(len(close) // 2, 1)])


def _competitor(name: Term, about: Term, case: Case, scope: Scope) -> Value:
    def cost(inner: Scope) -> Value:
        return np.where(inner(about) == 1, sides(case, inner).slack, np.inf)

    return best_function(name, scope(name), case.claim, cost, scope)
