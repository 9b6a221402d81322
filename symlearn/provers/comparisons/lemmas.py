"""Using the library's lemmas: as facts for arithmetic, as one step of a chain, or for a goal that one concludes."""

from functools import partial

from ...kernel import logic
from ...kernel.binding import bind, open_with
from ...kernel.build import ONE, times
from ...kernel.definitions import plain
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ..algebra import replace, whole_subterms
from ..citing.index import Entry
from ..citing.instances import Instance, discharged, find, inside_totals
from ..citing.patterns import readings
from ..context import Context
from ..derived_rules import Stuck, attempt, cut, first, first_of, need
from ..knowledge import ground, is_arithmetic
from ..proposals import steady_slope, tidy
from ..scalars.atom_facts import lifted_bounds
from ..scalars.decide import Problem, decide
from ..sums.inequalities import families
from .comparison import Comparison

MAX_LEMMAS, MAX_STEPS = 8, 4
FEW = 3  # instances, which the solver may manage where more are too many


def _in_facts(context: Context, goal: Term) -> list[Term]:
    """The terms of the facts that share a variable with the goal, or with such a fact."""
    facts = [*context.known, *(fact.conclusion for fact in ground(context))]
    near = goal.free.union(*(fact.free for fact in facts if not fact.free.isdisjoint(goal.free)))
    return readings(*(fact for fact in facts if not fact.free.isdisjoint(near)))


def by_duality(task: Comparison) -> Theorem:
    """The supremum of a linear function on the ball of some norm. A search for where it is attained would be long."""
    tried = (attempt(_as_inner_product, task.context, term) for term in whole_subterms(task.goal) if term.op == "sup")
    forms = [form for form in tried if form is not None]
    need(forms)
    return _as_facts(task, [found for found in find(task.context, forms, [], 1) if is_arithmetic(found.claim)])


def _as_inner_product(context: Context, term: Term) -> Term:
    """sup t⟨w, v⟩, however the linear function is written. Both have one normal form."""
    need(term.args[0].data.shape)
    w, scope = context.fresh(term.args[0].data)
    slope = steady_slope(scope, open_with(term.args[0], w), w)
    if slope is None:
        raise Stuck
    factor, vector = tidied.args if (tidied := tidy(slope)).op == "scale" else (ONE, tidied)
    return term.with_args(bind(w, times([factor, node("dot", w, vector)]), term.args[0].hint), term.args[1])


def by_lemmas(task: Comparison) -> Theorem:
    """At depth 1 just the terms as written are looked up. Those that bring in the least that is new come first."""
    context, depth = task.context, task.depth
    terms = [term for term in readings(task.written, *[task.goal] * (depth > 1)) if term not in context.used]
    facts = [term for term in _in_facts(context, task.written) if term not in context.used]
    found = [*find(context, terms, facts, depth), *(inside_totals(context, terms, depth) if depth > 1 else ())]
    present = {*terms, *facts}

    def novelty(instance: Instance) -> int:
        parts = whole_subterms(context.normal(instance.claim))
        return sum(part not in present for part in parts if part.args and part.op not in ("add", "mul", "le", "lt"))

    new: dict[Term, Instance] = {}
    for instance in (instance for instance in found if instance.claim not in context.known):
        new.setdefault(context.normal(instance.claim), instance)
    found = sorted(new.values(), key=novelty)
    need(found)
    return first(
        partial(_as_facts, task, [instance for instance in found if is_arithmetic(instance.claim)]),
        lambda: context.once(("a step", depth), partial(_as_step, task, found)),
    )


def _as_facts(task: Comparison, instances: list[Instance]) -> Theorem:
    """Each lemma alone, and then all together, less those that can be done without."""
    context = task.context
    by_lemma: dict[Entry, list[Instance]] = {}
    for instance in instances:
        by_lemma.setdefault(instance.entry, []).append(instance)
    groups = list(by_lemma.values())[:MAX_LEMMAS]

    def using(*chosen: list[Instance]) -> Theorem:
        facts = [context.simplified(instance.assumed) for group in chosen for instance in group]
        for family in families(context, task.written, Problem(context, task.goal, facts)):
            bounds = (fact for body in family.bodies for fact in lifted_bounds(family.functional, body))
            facts += filter(None, [*family.signs(), *bounds])
        return task.by_arithmetic(facts)

    tries = [some for group in groups for some in ([group[:FEW], group] if len(group) > FEW else [group])]
    if theorem := attempt(first_of, using, tries):
        return discharged(theorem, instances)
    need(len(groups) > 1)
    theorem = using(*groups)
    for group in groups[::-1]:
        if len(groups) > 2 and (shorter := attempt(using, *(fewer := [g for g in groups if g is not group]))):
            groups, theorem = fewer, shorter
    return discharged(theorem, instances)


def _as_step(task: Comparison, instances: list[Instance]) -> Theorem:
    """Put the other side of an instance for its pattern, and prove what is left with less depth."""
    steps = [step for instance in instances if (step := attempt(_step, task, instance))][:MAX_STEPS]

    def through(step: tuple[Instance, Term, Theorem]) -> Theorem:
        instance, rest, theorem = step
        proof = task.context.having(instance.assumed).prove(rest, max(task.depth - 1, 1))
        return discharged(cut(theorem, proof), [instance])

    return first_of(through, steps)


def _step(task: Comparison, instance: Instance) -> tuple[Instance, Term, Theorem]:
    """What is left to prove, and the goal from that. What arithmetic cannot use is left to the other tactics."""
    context = task.context
    if not is_arithmetic(instance.claim):
        return instance, task.written, logic.assume(task.written)
    need(instance.side is not None)
    old, new = instance.claim.args[:: -1 if instance.side else 1]

    def from_form(goal: Term) -> Theorem:
        alike = (part for part in whole_subterms(goal) if part.args and part.sort.scalar)
        places = [part for part in alike if context.normal(part) == context.normal(old)]
        need(places)
        rest = logic.assume(replace(goal, dict.fromkeys(places, new)))
        facts = [context.simplified(fact) for fact in (rest, instance.assumed)]
        return logic.discharge(task.done(decide(context, task.goal, facts)), rest.conclusion)

    enough = first_of(from_form, dict.fromkeys([plain(task.written), task.goal]))
    rest = enough.conclusion.args[0]
    return instance, rest, logic.modus_ponens(enough, logic.assume(rest))


def concluded(context: Context, goal: Term, depth: int, *, as_stated: bool = False) -> Theorem:
    """A goal that is no comparison, from a lemma that concludes the like: that a mean or a supremum exists, say."""
    need(not is_arithmetic(goal) or goal.op == "invertible")
    closed = [part for part in goal.subterms() if not part.loose]
    terms = readings(*closed, context.session.claim) if depth else [goal]
    found = find(context, terms, _in_facts(context, goal) if depth else [], depth, concluding=goal.op)

    def through(instance: Instance) -> Theorem:
        return discharged(context.having(instance.assumed).prove(goal, 0 if as_stated else min(depth, 1)), [instance])

    return context.once(goal.op, partial(first_of, through, found[:MAX_STEPS]))
