"""Infima and suprema: each is a bound, and the best one."""

from collections.abc import Iterator
from functools import partial

from ...kernel import logic
from ...kernel.binding import open_with
from ...kernel.build import in_order
from ...kernel.terms import INT, REAL, Term, node
from ...kernel.theorem import Theorem
from ...theories import extrema
from ..algebra import gap, is_comparison, linear_in, solve_linear, whole_subterms
from ..context import Context, is_local
from ..derived_rules import Stuck, attempt, by_cases, first, first_of, need
from ..knowledge import ground, instances
from ..proposals import special_points, steady_slope
from ..scalars.decide import decide
from .cases import both_ways
from .comparison import Comparison
from .instantiation import function_instances


def by_bounds(task: Comparison) -> Theorem:
    if task.goal.op == "eq" and task.has("inf", "sup"):
        return both_ways(task)
    need(task.has("inf", "sup") or stated(task.context, task.goal))
    return task.done(prove(task.context, task.written, task.goal, task.depth))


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


def _at_chosen_members(context: Context, bound: Theorem, goal: Term) -> Iterator[Theorem]:
    """A member that was taken for one extremum may serve for another of other functions."""
    for name in in_order(filter(is_local, goal.free)):
        if name.sort == bound.conclusion.args[0].data and name not in bound.conclusion.free:
            yield from filter(None, [attempt(context.use, logic.specialise(bound, name))])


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


def prove(context: Context, written: Term, goal: Term, depth: int) -> Theorem:
    found = [atom for atom in whole_subterms(goal) if atom.op in ("inf", "sup")]

    def as_bounds() -> Theorem:
        terms = [*whole_subterms(goal, written, *context.known), *in_order(goal.free)]
        every = dict.fromkeys([*found, *stated(context, goal)])
        bounds = [fact for atom in every if (fact := attempt(_as_a_bound, context, atom))]
        at_terms = [instance for fact in bounds for instance in instances(context, fact, terms, ends=True)]
        at_terms += [instance for fact in bounds for instance in _at_chosen_members(context, fact, goal)]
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

    return first(
        as_bounds,
        lambda: first_of(as_best, found if goal.op == "le" else []),
        lambda: first_of(unless_level, found if depth > 1 else []),
    )
