"""Using facts on the goal as it was written, where its normal form no longer shows what they speak of."""

from ...kernel import logic
from ...kernel.build import in_order
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..algebra import is_comparison, whole_subterms
from ..context import Context
from ..derived_rules import attempt, backwards, chain, first_of, left, need, right
from ..facts import defined_sequence, defines
from ..knowledge import concludes, instances, is_arithmetic
from ..scalars.decide import decide
from .comparison import Comparison


def by_definitions(task: Comparison) -> Theorem:
    """Write out the terms of the sequences that facts define, as Yᵢ = a xᵢ + εᵢ does."""
    context = task.context
    named = ((fact, defined_sequence(fact.conclusion)) for fact in context.facts_of("forall"))
    facts = [fact for fact, name in named if name in task.goal.free and fact.conclusion not in context.used]
    need(facts)
    inner = context.setting_aside(*(fact.conclusion for fact in facts)).having(*facts, afresh=True)
    return inner.prove(task.written, task.depth - 1)


def by_recurrence(task: Comparison) -> Theorem:
    """Put for a member of a sequence of vectors what a fact says that it is, in terms of an earlier one."""
    context = task.context
    members = [part for part in whole_subterms(task.goal) if part.op == "apply" and part.sort.shape]
    facts = [
        f for f in context.facts_of("forall") if concludes(f.conclusion, "eq") and f.conclusion not in context.used
    ]
    steps = {
        context.normal(left(found)): (fact, found)
        for fact in (facts if members else ())
        for found in instances(context, fact, members)
        if found.conclusion.op == "eq" and left(found).op == "apply" and left(found).args[0] in right(found).free
    }
    steps = {member: steps[member] for member in members if member in steps}
    earlier = whole_subterms(*(context.normal(right(found)) for _, found in steps.values()))
    latest = [steps[member] for member in steps if member not in earlier]
    need(latest)
    equations = [chain(logic.symmetric(context.simplify(left(found))), found) for _, found in latest]
    rewritten = logic.rewrite(task.goal, *equations)
    inner = context.setting_aside(*(fact.conclusion for fact, _ in latest))
    return task.done(backwards(rewritten, inner.prove(right(rewritten), task.depth)))


def as_written(task: Comparison) -> Theorem:
    context, written = task.context, task.written
    if any(part.sort.shape for part in whole_subterms(written)) and (found := attempt(_rewritten, context, written)):
        return found
    facts = function_instances(context, written)
    need(facts)
    return task.done(decide(context, task.goal, facts))


def _rewritten(context: Context, goal: Term) -> Theorem:
    """Replace one side of an equation between matrices by the other."""
    parts = whole_subterms(goal)
    general = (found for fact in context.facts_of("forall") for found in instances(context, fact, parts))
    equations = [f for f in (*context.facts_of("eq"), *general) if f.conclusion.op == "eq" and left(f).sort.shape]
    both_ways = (way for f in equations if not defines(f.conclusion) for way in (f, logic.symmetric(f)))

    def through(equation: Theorem) -> Theorem:
        rewritten = logic.rewrite(goal, equation)
        return backwards(rewritten, context.prove(rewritten.conclusion.args[1]))

    return first_of(through, [equation for equation in both_ways if left(equation) in parts])


def function_instances(context: Context, goal: Term) -> list[Theorem]:
    """What the facts about all functions say of those that the goal names."""
    general = [fact for fact in context.facts_of("forall") if fact.conclusion.args[0].data.kind == "function"]
    general = [fact for fact in general if concludes(fact.conclusion, "le", "lt", "ge", "gt", "eq", "not")]
    if not general:
        return []
    written = whole_subterms(goal, *(claim for claim in context.known if is_comparison(claim)))
    named = [part.args[1] for part in written if part.op == "apply" and part.args[1].sort.parts]
    terms = [*named, *(name for name in in_order(goal.free) if name.sort.parts)]
    found = [i for fact in general for i in instances(context, fact, terms) if is_arithmetic(i.conclusion)]
    return [context.simplified(instance) for instance in found]
