"""The search for a proof that two scalars are equal or in order."""

from collections import Counter
from collections.abc import Callable

from ...kernel import arithmetic
from ...kernel.build import ZERO
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..algebra import atoms, gap, opaque, replace, whole_subterms
from ..analysis import calculus
from ..context import Context
from ..derived import attempt, first_of, follows, instantiate, need
from ..facts import defined_sequence
from ..matrices import inequalities as matrix_inequalities
from ..probability.chernoff import by_chernoff
from ..scalars.atom_facts import evident_sign
from ..scalars.decide import decide, routine
from ..scalars.views import views
from ..totals.induction import by_induction
from ..totals.inequalities import Family
from . import cases, extrema, monotonicity, series, totals
from .instantiation import by_rewriting, function_instances
from .lemmas import by_lemmas
from .task import Comparison


def prove_comparison(context: Context, goal: Term, depth: int) -> Theorem:
    task = Comparison(context, goal, context.simplify(goal), depth)
    if task.goal.op != "lt" and gap(task.goal) == ZERO:
        equal = arithmetic.ring(*task.goal.args)
        return task.done(follows(task.goal, equal, *opaque(*task.goal.args)))
    if depth == 0:
        if goal.op == "le" and goal.args[0] == ZERO and (sign := attempt(evident_sign, context, goal.args[1])):
            return sign
        return task.done(context.known.get(task.goal) or routine(context, task.goal))
    if shallower := context.holds(goal, depth - 1):
        return shallower
    return first_of(lambda method: method(task), METHODS[min(depth, len(METHODS)) - 1])


def _arithmetic(task: Comparison) -> Theorem:
    need(task.may_be_arithmetic or task.has("apply", "entry"))
    return task.in_some_view(lambda context, claim: decide(context, claim, effort=1 if task.depth < 3 else 2))


def _by_slope(task: Comparison) -> Theorem:
    need(task.goal.op != "eq" and task.may_be_arithmetic)
    forms = sorted(views(task.context, task.goal), key=lambda view: sum(a.op == "exp" for a in atoms(view.claim)))
    return task.done(first_of(lambda view: view.conclude(calculus.by_slope(task.context, view.claim)), forms))


def _quick_induction(task: Comparison) -> Theorem:
    need(task.has("sum", "product", "factorial"))
    return task.done(by_induction(task.context, task.goal, 1))


def _induction(task: Comparison) -> Theorem:
    need(task.has("sum", "product", "factorial", "apply") or task.may_be_arithmetic)
    return task.done(by_induction(task.context, task.goal, 2))


def _knows_norms(context: Context) -> bool:
    return any(part.op in ("norm", "dot") for part in whole_subterms(*context.known))


def _matrices(task: Comparison) -> Theorem:
    need(task.has("trace", "det", "opnorm", "entry") or (task.has("sum") and _knows_norms(task.context)))
    return task.done(matrix_inequalities.prove(task.context, task.written, task.goal, task.depth))


def _chernoff(task: Comparison) -> Theorem:
    return task.done(by_chernoff(task.context, task.goal))


def _same_shape(task: Comparison) -> Theorem:
    return monotonicity.strip(task.context, task.written, lambda context, claim: context.prove(claim, task.depth))


def _extrema(task: Comparison) -> Theorem:
    if task.goal.op == "eq" and task.has("inf", "sup"):
        return cases.both_ways(task)
    need(task.has("inf", "sup") or extrema.stated(task.context, task.goal))
    return task.done(extrema.prove(task.context, task.written, task.goal, task.depth))


def _rewritten(task: Comparison) -> Theorem:
    need(any(part.sort.shape for part in whole_subterms(task.written)))
    return by_rewriting(task.context, task.written)


def _by_definitions(task: Comparison) -> Theorem:
    """Write out the terms of the random sequences that facts define, as Yᵢ = a xᵢ + εᵢ does."""
    context = task.context
    named = ((fact, defined_sequence(fact.conclusion)) for fact in context.facts_of("forall"))
    facts = [fact for fact, name in named if name in task.goal.free and fact.conclusion not in context.used]
    need(facts)
    inner = context.setting_aside(*(fact.conclusion for fact in facts)).having(*facts, afresh=True)
    return inner.prove(task.written, task.depth - 1)


def _of_functions(task: Comparison) -> Theorem:
    facts = function_instances(task.context, task.written)
    need(facts)
    return task.done(decide(task.context, task.goal, facts))


def _in_general(task: Comparison) -> Theorem:
    """Put variables for the sums of matrices that stand twice, which expanding would only scatter."""
    uses = Counter(arg for part in whole_subterms(task.written) for arg in part.args)
    repeated = [part for part, count in uses.items() if count > 1 and part.op == "add" and part.sort.shape]
    need(repeated and not any(part.random for part in repeated))
    context, names = task.context, {}
    for part in repeated:
        names[part], context = context.fresh(part.sort)
    general = context.prove(replace(task.written, names), task.depth)
    return instantiate(general, {name: part for part, name in names.items()})


_SIMPLE_FACTS = (
    Family.signs,
    Family.bounds,
    Family.single_terms,
    Family.comparisons,
    Family.hypotheses,
    Family.closed_forms,
)
METHODS: tuple[tuple[Callable[[Comparison], Theorem], ...], ...] = (
    (
        totals.on_one_range,
        _by_definitions,
        _arithmetic,
        _rewritten,
        _of_functions,
        by_lemmas,
        _matrices,
        totals.in_standard_order,
        cases.uncovered,
        cases.quantified_events,
        cases.extreme_events,
        totals.by_events,
        totals.no_mean,
        _extrema,
        totals.of_matrix_means,
        totals.convexity,
        totals.lifted,
        totals.with_facts(*_SIMPLE_FACTS),
        totals.one_term,
        series.by_partial_sums,
    ),
    (
        _by_definitions,
        cases.quantified_events,
        totals.by_events,
        _extrema,
        _in_general,
        _matrices,
        _chernoff,
        _by_slope,
        by_lemmas,
        totals.centred,
        totals.at_stated_bounds,
        _quick_induction,
        totals.jensen,
        totals.lifted,
        cases.simpler_forms,
        cases.uncovered,
        _induction,
        _same_shape,
        totals.degenerate,
        cases.both_ways,
    ),
    (_arithmetic, by_lemmas),
)
