"""Infima and suprema: each is a bound, and the best one."""

from collections.abc import Iterator
from functools import partial

from ...kernel import logic
from ...kernel.binding import counterparts, open_with
from ...kernel.build import ZERO, eq, in_order
from ...kernel.definitions import plain
from ...kernel.terms import INT, REAL, Term, node
from ...kernel.theorem import Theorem
from ...theories import extrema
from ..algebra import atoms, gap, is_comparison, linear_in, opaque, replace, solve_linear, whole_subterms
from ..bounded_classes import said_of_members
from ..context import Context, is_local
from ..derived_rules import Stuck, attempt, by_cases, first, first_of, follows, need, reflexive
from ..knowledge import ground, instances, rows_summed
from ..probability.fixed_samples import holds_a_sample_fixed
from ..probability.freezing import for_any_values
from ..probability.sources import random_variables
from ..proposals import special_points, steady_slope
from ..scalars.decide import decide
from ..sums.functionals import Functional
from .cases import both_ways
from .comparison import Comparison
from .conditioning import holding_fixed
from .instantiation import function_instances

_OPAQUE = ("function", "space")  # the kinds of member at which no special point can be worked out


def by_bounds(task: Comparison) -> Theorem:
    if task.goal.op == "eq" and task.has("inf", "sup"):
        return attempt(_of_equal_values, task) or both_ways(task)
    need(task.has("inf", "sup") or stated(task.context, task.goal))
    return task.done(prove(task.context, task.written, task.goal, task.depth))


def _of_equal_values(task: Comparison) -> Theorem:
    """Two extrema over one set are equal if their values are, and need not then be shown to exist."""
    pair = list(atoms(task.goal))
    need(len(pair) == 2 and pair[0].op == pair[1].op and pair[0].args[1:] == pair[1].args[1:])
    x, scope = task.context.fresh(pair[0].args[0].data)
    values = scope.prove(eq(*(open_with(each.args[0], x) for each in pair)), 1)
    same = logic.rewrite(pair[0], logic.abstract(values, x, pair[0].args[0].hint), reflexive(pair[0].args[1]))
    return task.done(follows(task.goal, same))


def stated(context: Context, goal: Term) -> list[Term]:
    """The extrema in facts: any over integers, and one that is a whole side and shares a function with the goal."""
    facts = [fact.conclusion for fact in ground(context) if is_comparison(fact.conclusion)]
    functions = {name for name in goal.free if name.sort.parts}
    bearing = {side for fact in facts for side in fact.args if not functions.isdisjoint(side.free)}
    found = (part for part in whole_subterms(*facts) if part.op in ("inf", "sup"))
    return [part for part in found if part.args[0].data == INT or part in bearing]


def _as_a_bound(context: Context, extremum: Term) -> Theorem:
    """The proof that it has a value must not ask this again."""
    rule = extrema.extremum_bounds(extremum)
    return attempt(context.use, rule) or context.once(rule.conclusion, partial(context.use, rule, 1))


def _at_chosen_members(context: Context, bound: Theorem, goal: Term, written: Term) -> Iterator[Theorem]:
    """At the members that were taken for other extrema, and at those for which the goal has the same sum."""
    x, _ = context.fresh(bound.conclusion.args[0].data)
    chosen = [name for name in in_order(filter(is_local, goal.free)) if name not in bound.conclusion.free]
    ours, theirs = (
        [part for part in whole_subterms(plain(term)) if part.op == "sum"]
        for term in (open_with(bound.conclusion.args[0], x), written)
    )
    alike = (member for pattern in ours for whole in theirs for member in counterparts(x, pattern, whole))
    for member in dict.fromkeys([*chosen, *alike]):
        if member.sort == x.sort and (instance := attempt(lambda at: context.use(logic.specialise(bound, at)), member)):
            yield instance


def _at_special_points(context: Context, bound: Theorem, depth: int) -> Iterator[Theorem]:
    """That an extremum over numbers or vectors is a bound, said where it may be attained."""
    (function,) = bound.conclusion.args
    if function.data == REAL or function.data.shape:
        x, scope = context.fresh(function.data)
        region, order = open_with(function, x).args
        value = order.args[x in order.args[1].free]
        for point in special_points(scope.assuming(region), value, region, x):
            if instance := attempt(context.use, logic.specialise(bound, point), depth):
                yield instance


def with_the_rest_fixed(task: Comparison) -> Theorem:
    """Means of extrema, where only one side reads some variable, are seldom compared outcome by outcome."""
    need(any(mean.op == "expect" and mean.args[0].op in ("inf", "sup") for mean in task.totals))
    ours, theirs = (random_variables(plain(side)) for side in task.written.args)
    need(ours and theirs and ours != theirs)
    return holding_fixed(task)


def on_any_sample(task: Comparison) -> Theorem:
    """What is said of a mean with the sample held fixed, from the same for any fixed examples."""
    need(holds_a_sample_fixed(task.goal))
    return for_any_values(task.context, task.written, [], task.depth)


def under_a_mean(task: Comparison) -> Theorem:
    """The mean of a supremum is at least that of its value at any fixed member; likewise for an infimum."""
    context = task.context
    means = [mean for mean in task.totals if mean.op != "sum" and mean.args[0].op in ("inf", "sup")]
    need(means and task.goal.op != "eq" and not task.has("inf", "sup"))
    rest = replace(task.goal, dict.fromkeys(means, ZERO))
    read = [part.args[1] for part in rest.subterms() if part.op == "apply"]
    read += [fact.conclusion.args[1] for fact in context.facts_of("apply")]  # what is said to be in a class
    members = [part for part in dict.fromkeys([*in_order(rest.free), *read]) if not (part.loose or part.random)]

    def at(mean: Term, member: Term) -> Theorem:
        extremum = mean.args[0]
        need(member not in extremum.free and member.sort == extremum.args[0].data)
        informed = context.having(*said_of_members(context, member)) if member.sort.parts else context
        functional = Functional.of(informed, mean)
        inside = functional.inner.prove(open_with(extremum.args[1], member))
        order = logic.modus_ponens(logic.specialise(_as_a_bound(functional.inner, extremum), member), inside)
        low, high = order.conclusion.args
        return informed.simplified(functional.lift(follows(high - low >= 0, order, *opaque(low, high))))

    facts = [fact for mean in means for member in members if (fact := attempt(at, mean, member))]
    need(facts)
    return task.done(decide(context, task.goal, facts))


def prove(context: Context, written: Term, goal: Term, depth: int) -> Theorem:
    found = [atom for atom in whole_subterms(goal) if atom.op in ("inf", "sup")]

    def as_bounds() -> Theorem:
        terms = [*whole_subterms(goal, written, *context.known), *in_order(goal.free)]
        terms += [read for whole in whole_subterms(goal) for read in rows_summed(whole)]
        every = dict.fromkeys([*found, *stated(context, goal)])
        bounds = [fact for atom in every if (fact := attempt(_as_a_bound, context, atom))]
        at_terms = [instance for fact in bounds for instance in instances(context, fact, terms, ends=True)]
        at_terms += [instance for fact in bounds for instance in _at_chosen_members(context, fact, goal, written)]
        at_terms += [instance for fact in bounds for instance in _at_special_points(context, fact, depth)]
        return decide(context, goal, [*map(context.simplified, at_terms), *function_instances(context, written)])

    def as_best(atom: Term) -> Theorem:
        slope, _ = linear_in(gap(goal), atom)
        favourable = slope > 0 if atom.op == "inf" else slope < 0
        if not context.holds(favourable):
            need(not context.holds(~favourable))
            return by_cases(favourable, lambda case: prove(context.having(case), written, goal, depth))
        best = context.use(extrema.best_bound(atom, solve_linear(gap(goal), atom)), depth)
        return decide(context, goal, [context.simplified(best)])

    def unless_level(atom: Term) -> Theorem:
        """A linear function is extreme along its gradient, if that is not 0."""
        x, scope = context.fresh(atom.args[0].data)
        slope = steady_slope(scope, open_with(atom.args[0], x), x)
        if slope is None or context.holds(steep := node("norm", slope) > 0) or context.holds(~steep):
            raise Stuck
        return by_cases(steep, lambda case: prove(context.having(case), written, goal, depth))

    def as_any_best() -> Theorem:
        return first_of(as_best, found if goal.op == "le" else [])

    # A member is chosen for each extremum that is to be bounded, before the others are taken at those members.
    is_unknown = not stated(context, goal) and any(atom.args[0].data.kind in _OPAQUE for atom in found)
    return first(
        *(as_bounds, as_any_best)[:: -1 if is_unknown else 1],
        lambda: first_of(unless_level, found if depth > 1 else []),
    )
