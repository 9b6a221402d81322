"""Moving a setting, within the hypotheses, to where the claim fails or comes closest to failing."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..kernel.build import all_of, surely
from ..kernel.terms import Term
from . import draws
from .arithmetic import Value
from .builder import Builder
from .cases import Case
from .errors import MissingMoment, NotComputable
from .probability import over_outcomes
from .scope import Scope
from .search import best_function, candidates, is_pointwise, is_searched
from .setting import Setting
from .sides import ROUNDING, room, sides

_PILOT = 400  # draws that guide the choice; the comparison itself uses others
_SCALES = np.array([float(f"{x:.2g}") for x in np.geomspace(0.02, 6, 48)])


def sharpened(builder: Builder, setting: Setting) -> Setting:
    """Vary a few of the claim's variables, one at a time."""
    case, rng = builder.case, builder.rng
    steering = {name for rule in setting.space.chosen.values() for name in rule.allowed.free | rule.objective.free}
    names = [name for name in builder.free if name in case.claim.free and name not in steering]
    names = [
        name for name in names if name.sort.kind in ("real", "matrix", "function") and not draws.is_class(name.sort)
    ]
    tighten = builder.longest > 0 or rng.random() < 0.5
    for k in rng.permutation(len(names))[:3]:
        name, scope = names[k], setting.scope(pilot=_PILOT)
        about = all_of(surely(part) for part in case.given if name in part.free)
        with suppress(NotComputable, MissingMoment):
            if name.sort.kind != "function" and not is_searched(case.claim & about, name):
                value = _swept(name, about, case, scope, rng, tighten)
            elif tighten and _is_predictor(name) and is_pointwise(about, name) and not case.random:
                value = _competitor(name, about, case, scope)
            else:
                continue
            moved = replace(setting, values=setting.values | {name: value})
            if builder.holds(about, moved.scope()):
                setting = moved
    return setting


def _is_predictor(name: Term) -> bool:
    return name.sort.kind == "function" and name.sort.parts[0].kind != "int"


def _margin(case: Case, scope: Scope) -> Value:
    """The slack for the size of the sides, in the worst outcome; infinite where the claim says nothing."""
    inner, outcomes = over_outcomes([case.claim, case.guard], scope) if case.random else (scope, None)
    found = sides(case, inner)
    margin = np.where(np.isnan(found.slack) | (room(case, found) >= 1), np.inf, found.slack / found.size)
    return margin if outcomes is None else scope.gather(margin, len(outcomes.weights)).min(axis=0)


def _swept(name: Term, about: Term, case: Case, scope: Scope, rng: draws.Random, tighten: bool) -> Value:
    current = scope(name)
    tried = candidates(name, case.claim & about, scope).reshape(-1, *np.shape(current))
    tried = np.concatenate([[current], tried, *([] if name.sort.shape else [_SCALES])])
    inner = scope.across(name, tried)
    margins = scope.gather(np.where(inner(about) == 1, _margin(case, inner), np.inf), len(tried)).ravel()
    if margins[0] < -100 * ROUNDING:
        return current
    if margins.min() < -100 * ROUNDING:
        return tried[np.argmin(margins)]
    if case.claim.op in ("lt", "gt") and (margins == 0).any():
        return tried[np.argmax(margins == 0)]
    telling = [k for k in np.argsort(margins, kind="stable") if margins[k] < 0.99]
    if not (tighten and telling and case.claim.op in ("lt", "le", "gt", "ge")):
        return current
    return tried[draws.pick(rng, telling[: max(len(telling) // 2, 1)])]


def _competitor(name: Term, about: Term, case: Case, scope: Scope) -> Value:
    def cost(inner: Scope) -> Value:
        return np.where(inner(about) == 1, sides(case, inner).slack, np.inf)

    return best_function(name, scope(name), case.claim, cost, scope)
