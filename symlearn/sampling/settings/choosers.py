"""Random functions, such as the ERM and the output of any learner. They have no law: a rule picks them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from ...kernel.binding import apply, fresh, open_with, substitute
from ...kernel.build import ONE, ZERO, all_of, total
from ...kernel.terms import OPERATORS, Term
from ..arrays.arithmetic import Value
from ..arrays.minimisers import exact_minimiser
from ..arrays.scalars import fingerprint, select
from ..arrays.scope import Scope
from ..errors import NotComputable, Unmet
from ..formulas import (
    STRUCTURAL,
    conjuncts,
    facts,
    guarded,
    is_drawn,
    is_membership,
    is_sequence,
    ordered,
    parametrised,
    summands,
)
from . import draws
from .cases import Case
from .equations import minimiser
from .setting import Setting


@dataclass(frozen=True, eq=False)
class Extreme:
    """In each outcome, the allowed option at which a number is least. The data break the remaining ties."""

    name: Term  # stands for the option in the terms
    options: Sequence[Value]
    allowed: Term
    contest: tuple[Term, Term] | None  # an option's first number must not exceed any option's second
    objective: Term
    data: Sequence[Term]
    aim: tuple[Term, int]  # the objective as the claim writes it, and its sign

    @property
    def free(self) -> frozenset[Term]:
        return self.allowed.free.union(self.objective.free, *(part.free for part in self.contest or ()))

    def pick(self, scope: Scope) -> Value:
        scopes = [scope.let(self.name, option) for option in self.options]
        key = sum(fingerprint(scope(part), part.sort, scope) * (k + 1.3) for k, part in enumerate(self.data))
        own, rival = self.contest or (ZERO, ZERO)
        least = reduce(np.minimum, (inner(rival) for inner in scopes))
        costs = [
            np.where(
                (inner(self.allowed) == 1) & (inner(own) <= least + 1e-13 * abs(least)),
                inner(self.objective) + 1e-9 * np.sin(key * (k + 1) * 12.9),
                np.inf,
            )
            for k, inner in enumerate(scopes)
        ]
        return select(np.argmin(np.broadcast_arrays(*costs), axis=0), list(self.options), self.name.sort)


@dataclass(frozen=True, eq=False)
class Fitted:
    """In each outcome, the member of a class with parameters that costs least."""

    parameter: Term
    guard: Term
    member: Term
    cost: Term

    @property
    def free(self) -> frozenset[Term]:
        return self.guard.free | self.member.free | self.cost.free

    def pick(self, scope: Scope) -> Value:
        best = exact_minimiser(self.parameter, self.guard, self.cost, scope)
        if best is None:
            raise NotComputable(_UNSOLVED)
        return scope.let(self.parameter, best)(self.member)


_UNSOLVED = "a minimiser over an infinite class is found only for a quadratic loss, or for thresholds"


def chooser(name: Term, case: Case, setting: Setting, rng: draws.Random) -> tuple[Extreme | Fitted, list[Term]]:
    """How the function is picked, and the hypotheses that then hold by construction."""
    stand_in = _stand_in(name)
    others = {other for other in case.variables if other.random and not is_drawn(other)} - {name}
    about = [part for part in case.given if name in part.free and part.random and part.free.isdisjoint(others)]
    conditions = {part: substitute(part, {name: stand_in}) for part in about}
    options, granted = _options(stand_in, conditions, setting, rng)
    contest = None
    for part in about:
        if (found := minimiser(part)) and found[0] == name:
            _, rival, guard, cost = found
            if not any(is_membership(fact, rival) for fact in conjuncts(guard)):
                return _fitted(rival, guard, cost), [*granted, part]
            gap = ordered(guarded(open_with(conditions[part].args[0], rival))[1])
            if gap and rival in gap[1].free and substitute(guard, {rival: name}) in granted and contest is None:
                contest, granted = (gap[0], substitute(gap[1], {rival: stand_in})), [*granted, part]
    data = [apply(other, ONE) for other in case.variables if is_drawn(other) and is_sequence(other)]
    tied = {other for part in case.given for fact in facts(part) if fact.op in STRUCTURAL for other in fact.free}
    unrelated = [other for other in case.variables if is_drawn(other) and not is_sequence(other) and other not in tied]
    aims = [aim for aim in _aims(name, case, rng) if aim.free.isdisjoint(others) and (not data or _sees_no_test(aim))]
    aim, sign = (draws.pick(rng, aims), draws.pick(rng, (1, -1))) if aims and rng.random() < 0.8 else (ZERO, 1)
    allowed = all_of(condition for part, condition in conditions.items() if part not in granted)
    objective = sign * substitute(aim, {name: stand_in})
    return Extreme(stand_in, options, allowed, contest, objective, data + unrelated, (case.shown(aim), sign)), granted


@lru_cache(maxsize=256)
def _stand_in(name: Term) -> Term:
    """The same variable each time, so that what is worked out about its terms is kept."""
    return fresh(name.sort)


def _fitted(rival: Term, guard: Term, cost: Term) -> Fitted:
    parameter, condition, member = parametrised(rival, guard, rival)
    if parameter == rival:
        raise NotComputable(_UNSOLVED)
    return Fitted(parameter, condition, member, substitute(cost, {rival: member}))


def _options(
    name: Term, conditions: dict[Term, Term], setting: Setting, rng: draws.Random
) -> tuple[list[Value], list[Term]]:
    """Functions that meet those of the conditions which no outcome enters, and the hypotheses that these came from."""
    scope, options = setting.scope(), setting.pools[name.sort]
    granted: list[Term] = []
    for hypothesis, condition in conditions.items():
        if any(other.random for other in condition.free):
            continue
        parameter, guard, member = parametrised(name, condition, name)
        if parameter != name and not granted:
            options, granted = _members(parameter, guard, member, scope, rng), [hypothesis]
        elif meeting := [option for option in options if scope.let(name, option)(condition) == 1]:
            options, granted = meeting, [*granted, hypothesis]
    return options, granted


def _members(parameter: Term, guard: Term, member: Term, scope: Scope, rng: draws.Random) -> list[Value]:
    def drawn() -> Value:
        if parameter.sort.parts:
            return draws.formula(rng, parameter.sort, scope)
        return rng.integers(-6, 7, scope.shape(parameter.sort)) / draws.pick(rng, (2, 2, 8, 32))

    scopes = (scope.let(parameter, drawn()) for _ in range(40))
    members = [inner(member) for inner in scopes if inner(guard) == 1][: draws.POOL]
    if not members:
        raise Unmet(guard)
    return members


def _aims(name: Term, case: Case, rng: draws.Random) -> list[Term]:
    """Numbers that depend on the function. Mostly, what it adds to the gap in a comparison."""
    parts = [part for whole in (case.claim, case.guard) for part in whole.subterms()]
    parts = [part for part in parts if name in part.free and part.random and not part.loose]
    gaps = [
        total([*summands(sides[0], name), *(-part for part in summands(sides[1], name))])
        for sides in filter(None, map(ordered, parts))
    ]
    return gaps if gaps and rng.random() < 0.8 else [part for part in parts if part.sort.scalar]


def _sees_no_test(aim: Term) -> bool:
    """A learner sees the sample, and not the example on which it is tested."""
    exposed = aim.subterms(lambda part: not OPERATORS[part.op].freezes)
    return all(is_sequence(part) for part in exposed if part.op == "var" and is_drawn(part))
