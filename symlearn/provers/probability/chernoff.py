"""Chernoff's method: a tail bound, from a fact that bounds a moment generating function everywhere."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel import logic
from ...kernel.binding import open_with, substitute
from ...kernel.build import ONE, exp, expect, log, total
from ...kernel.terms import REAL, Term
from ...kernel.theorem import Theorem
from ..algebra import atoms, gap, is_random, opaque, replace, split, whole_subterms
from ..context import Context
from ..derived_rules import Stuck, attempt, first_of, follows, need
from ..knowledge import instances
from ..proposals import stationary_points
from ..scalars.decide import decide
from ..sums.functionals import Functional


class _Tilt(NamedTuple):
    majorant: Term  # exp(s u), at the best s
    point: Term  # at which the general fact is needed
    stated: Term  # what it says there: E exp(y) ≤ b
    factor: Term  # by which the majorant differs from exp(y)


def by_chernoff(context: Context, goal: Term) -> Theorem:
    """1{u ≥ 0} ≤ exp(s u) for any s ≥ 0. Take means, at the s for which the stated bound is least."""
    general = [fact for fact in context.facts_of("forall") if fact.conclusion.args[0].data == REAL]
    events = [atom.args[0] for atom in atoms(goal) if atom.op == "expect" and atom.args[0].op == "indicator"]
    need(general and len(events) == 1 and events[0].args[0].op == "le")

    def through(excess: Term) -> Theorem:
        tilts = [_best_tilt(context, general, u) for u in _one_sided(excess)]
        stated = [attempt(logic.specialise, fact, tilt.point) for fact in general for tilt in tilts]
        known = context.having(*(part for fact in stated if fact for part in instances(context, fact, [])))
        event = events[0] if excess == gap(events[0].args[0]) else 1 - events[0]
        order = Functional.of(known, expect(ONE)).order(event, total(tilt.majorant for tilt in tilts), 1)
        return decide(known, goal, [order, *(_scaled(known, tilt) for tilt in tilts)])

    excess = gap(events[0].args[0])
    return first_of(through, (excess, -excess))


def _one_sided(excess: Term) -> list[Term]:
    """For |X| − t, the two terms of which one is as large."""
    size = next((atom for atom in whole_subterms(excess) if atom.op == "abs" and atom.random), None)
    return [excess] if size is None else [replace(excess, {size: sign * size.args[0]}) for sign in (1, -1)]


def _best_tilt(context: Context, general: list[Theorem], u: Term) -> _Tilt:
    s, scope = context.fresh(REAL)
    ours = _slopes(u)
    for stated in _generating_bounds(general, s):
        exponent = stated.args[0].args[0].args[0]
        theirs = _slopes(exponent)
        if ours and theirs.keys() == ours.keys():
            key = next(iter(ours))
            point = scope.normal(ours[key] * s / substitute(theirs[key], {s: ONE}))
            rest = scope.normal(s * u - substitute(exponent, {s: point}))
            there = substitute(stated, {s: point})
            for best in stationary_points(scope, scope.normal(rest + log(there.args[1])), s):
                if context.holds(best >= 0, 1):
                    return _Tilt(*(substitute(part, {s: best}) for part in (exp(s * u), point, there, exp(rest))))
    raise Stuck


def _slopes(term: Term) -> dict[Term, Term]:
    return {key: slope for key, slope in split(term, is_random).items() if key != ONE}


def _scaled(context: Context, tilt: _Tilt) -> Theorem:
    """The bound on the majorant's mean. In normal form its exponentials are merged, which arithmetic would not do."""
    mean, bound = tilt.stated.args
    facts = context.prove(tilt.stated), context.prove(tilt.factor > 0)
    return context.simplified(follows(tilt.factor * mean <= tilt.factor * bound, *facts, *opaque(mean, bound)))


def _generating_bounds(general: list[Theorem], s: Term) -> Iterator[Term]:
    """What the facts say at s that has the form E exp(y) ≤ b."""
    for fact in general:
        for part in open_with(fact.conclusion.args[0], s).subterms(lambda term: term.op in ("implies", "and")):
            if part.op in ("le", "ge"):
                mean, bound = part.args[:: 1 if part.op == "le" else -1]
                if mean.op == "expect" and mean.args[0].op == "exp":
                    yield mean <= bound
