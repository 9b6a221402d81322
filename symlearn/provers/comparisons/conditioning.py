"""Tactics for means of several variables: exchanging those of one law, and holding some fixed."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from ...kernel.build import ZERO, expect, total
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ..algebra import atoms, gap, operators, whole_subterms
from ..derived_rules import attempt, first_of, follows, need
from ..probability.determination import same_condition
from ..probability.exchange import exchanged, knows_laws
from ..probability.freezing import by_freezing, conditions
from ..probability.projections import products_of_means
from ..probability.sources import random_variables
from ..scalars.decide import Problem, decide
from ..sums.functionals import Functional
from ..sums.lifting import linear_parts
from .comparison import Comparison

MAX_MEANS, MAX_CONDITIONS = 8, 4


def _pairs(task: Comparison, op: str) -> Iterator[tuple[Term, Term]]:
    """Two means with this operator: one of the goal, and one of the goal or of a fact."""
    own = [part for part in whole_subterms(task.goal) if part.op == op][:MAX_MEANS]
    need(own)
    stated = [atom for atom in Problem(task.context, task.goal, everything=True).atoms if atom.op == op]
    return (pair for pair in combinations(list(dict.fromkeys([*own, *stated]))[:MAX_MEANS], 2) if pair[0] in own)


def by_exchange(task: Comparison) -> Theorem:
    """Means that are equal by their joint laws, or by what they are given."""
    context, facts = task.context, list[Theorem | None]()
    if knows_laws(context) and task.has("expect"):
        facts += (attempt(exchanged, context, *pair) for pair in _pairs(task, "expect"))
        written = [part for part in whole_subterms(task.written) if part.op == "expect" and "sum" in operators(part)]
        found = (attempt(exchanged, context, *pair) for pair in combinations(written[: 3 * (not any(facts))], 2))
        facts += [context.simplified(equation) for equation in found if equation]
    if task.has("cond"):
        facts += (attempt(same_condition, context, *pair) for pair in _pairs(task, "cond"))
    facts += products_of_means(context, task.goal)
    need(any(facts))
    return task.done(decide(context, task.goal, filter(None, facts)))


def holding_fixed(task: Comparison) -> Theorem:
    context = task.context
    is_apart = any(not {"independent", "mutual"}.isdisjoint(operators(fact)) for fact in context.known)
    if task.goal.random:
        need(is_apart)
        return context.once("freezing", lambda: task.done(by_freezing(context, task.goal, task.depth)))
    need(task.depth > 1 or not operators(task.goal).isdisjoint(("sup", "inf", "stretch")))
    need(task.goal.op != "lt" and (is_apart or "cond" in operators(task.goal)))
    return context.once("conditioning", lambda: _one_at_a_time(task))


def _one_at_a_time(task: Comparison) -> Theorem:
    """A relation that is linear in means, from the same relation between the means given a variable."""
    context = task.context
    means = Functional.of(context, expect(ZERO))
    parts, rest = linear_parts(means, gap(task.goal))
    need(parts and not any(atom.op == "expect" for weight in parts.values() for atom in atoms(weight)))

    def given(condition: Term) -> Theorem:
        body = total([*(weight * node("cond", mean.args[0], condition) for mean, weight in parts.items()), rest])
        sides = (body, -body) if task.goal.op == "eq" else (body,)
        relation = task.goal.with_args(ZERO, body)
        pointwise = (means.inner.prove if condition in written else partial(by_freezing, means.inner))(
            relation, task.depth
        )
        facts = [context.simplified(means.lift(follows(side >= 0, pointwise, body))) for side in sides]
        return task.done(decide(context, task.goal, facts))

    written = [part.args[1] for part in task.goal.subterms() if part.op == "cond" and not part.loose]

    def is_shared(condition: Term) -> bool:
        return all(not mean.free.isdisjoint(random_variables(condition)) for mean in parts)

    # In an equation, what only one side reads mostly makes no difference; in an inequality it is averaged away.
    stated = sorted(conditions(context, *(mean.args[0] for mean in parts)), key=is_shared, reverse=task.goal.op != "eq")
    return first_of(given, list(dict.fromkeys([*written, *stated]))[: MAX_CONDITIONS if task.depth > 1 else 1])
