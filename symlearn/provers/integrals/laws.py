"""Means under a law that the facts give in full: by densities or by points, in one part or in one for each label."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel import logic
from ...kernel.binding import bind, open_with
from ...kernel.build import TRUE, all_of, eq, expect, flattened, integrable, total
from ...kernel.terms import REAL, Term, node
from ...kernel.theorem import Theorem
from ...theories.integrals import densities
from ...theories.integrals.intervals import INTEGRALS, Interval
from ...theories.probability import expectation
from ..algebra import opaque, replace
from ..context import Context
from ..derived_rules import attempt, backwards, chain, conjuncts, follows, left, need, right, then_rewrite
from ..scalars.decide import decide
from .evaluation import worked_out
from .scope import detach, equation, exists


class Part(NamedTuple):
    """A fact that gives the probability of an event; or, with a density, that of the event and X ≤ t for each t."""

    fact: Theorem
    event: Term
    variable: Term | None = None
    mass: Term | None = None  # the integral of the density


class Share(NamedTuple):
    """What one part adds to a mean: a multiple of a variable, with the result for the mean of that variable."""

    summand: Term
    result: Theorem


def _parts(context: Context) -> Iterator[Part]:
    for fact in context.facts_of("eq") if context.facts_of("or") else ():
        if left(fact).op == "prob" and all(part.op == "eq" for part in flattened(left(fact).args[0], "and")):
            yield Part(fact, left(fact).args[0])
    t, _ = context.fresh(REAL)
    for fact in context.facts_of("forall"):
        function = fact.conclusion.args[0]
        claim = function.args[0].args[1] if function.args[0].op == "implies" else function.args[0]
        if function.data == REAL and claim.op == "eq" and claim.args[0].op == "prob" and claim.args[1].op in INTEGRALS:
            body = open_with(function, t)
            guard, (chance, area) = (body.args[0], body.args[1].args) if body.op == "implies" else (TRUE, body.args)
            below, *rest = flattened(chance.args[0], "and")
            high = next((p.args[1] for p in flattened(guard, "and") if p.op == "le" and p.args[0] == t), None)
            if below.op == "le" and below.args[1] == t:
                yield Part(
                    fact, all_of(rest), below.args[0], Interval(Interval.of(area).low, high).integral(area.args[0])
                )


def _at_point(context: Context, part: Part, value: Term) -> Share:
    need(not value.random)
    indicator, mean = node("indicator", part.event), logic.symmetric(logic.unfold(left(part.fact)))
    return Share(value * indicator, logic.conjoin(context.prove(integrable(indicator)), chain(mean, part.fact)))


def _by_density(context: Context, part: Part, value: Term) -> Share:
    assert part.variable is not None and part.mass is not None
    t, scope = context.fresh(REAL)
    rule = densities.mean_by_density(part.variable, part.mass, bind(t, replace(value, {part.variable: t})), part.event)
    law = open_with(densities.has_density(part.variable, part.mass, part.event).args[0], t)
    guards = law.args[:1] if law.op == "implies" else ()
    inner = scope.assuming(guards[0]) if guards else scope
    stated = inner.use(logic.specialise(part.fact, t))
    at_t = logic.conjoin(exists(worked_out(inner, right(stated))), stated)
    same = detach(context, rule, context.for_all(at_t, t, guards))
    mean, area = equation(same).conclusion.args[1].args
    result = worked_out(context, area)
    value_of_mean = chain(logic.modus_ponens(equation(same), exists(result)), equation(result))
    return Share(mean.args[0], logic.conjoin(backwards(exists(same), exists(result)), value_of_mean))


def mean_under_law(context: Context, mean: Term, parts: list[Part]) -> Theorem:
    """The mean equals the sum of what the parts add."""
    body, shares, facts, values = mean.args[0], [], [], []
    for part in parts:
        there = logic.rewrite(body, *conjuncts(logic.assume(part.event))) if part.event != TRUE else logic.rewrite(body)
        shares.append((_at_point if part.mass is None else _by_density)(context, part, right(there)))
        facts.append(logic.discharge(there, part.event))
        values.append(right(there))
    facts += [fact for fact in context.facts if fact.conclusion.random]
    whole = total(share.summand for share in shares)
    same = context.almost_surely(follows(eq(body, whole), *facts, *opaque(body, *values)))
    rule = expectation.expectation_linear(expect(whole), *(left(equation(share.result)).args[0] for share in shares))
    spread = equation(detach(context, rule, *(share.result for share in shares)))
    first = logic.modus_ponens(expectation.almost_equal(mean, whole), same)
    return then_rewrite(chain(first, spread), *(equation(share.result) for share in shares))


def by_law(context: Context, goal: Term) -> Theorem:
    means = [part for part in goal.subterms() if part.op == "expect" and not part.loose]
    outcome = context.any_outcome()
    parts = list(_parts(outcome)) if means else []

    def known(mean: Term) -> Theorem:
        own = [part for part in parts if any(name.random for name in part.fact.conclusion.free & mean.free)]
        need(own)
        return outcome.remember(("law", mean), lambda: outcome.closed(mean_under_law(outcome, mean, own)))

    facts = [fact for mean in (means if parts else ()) if (fact := attempt(known, mean))]
    need(facts)
    return decide(context, goal, [chain(fact, context.simplify(right(fact))) for fact in facts])
