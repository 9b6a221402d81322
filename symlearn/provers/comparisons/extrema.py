"""Infima and suprema: each is a bound, and the best one."""

from ...kernel.build import in_order
from ...kernel.rules import extrema
from ...kernel.terms import INT, Term
from ...kernel.theorem import Theorem
from ..algebra import gap, is_comparison, linear_in, solve_linear, whole_subterms
from ..context import Context
from ..derived import attempt, by_cases, first, first_of, need
from ..knowledge import ground, instances
from ..scalars.decide import decide
from .instantiation import function_instances


def stated(context: Context) -> list[Term]:
    """The minima and maxima over integers that facts compare with something."""
    facts = (fact.conclusion for fact in ground(context) if is_comparison(fact.conclusion))
    return [part for part in whole_subterms(*facts) if part.op in ("inf", "sup") and part.args[0].data == INT]


def prove(context: Context, written: Term, goal: Term, depth: int) -> Theorem:
    found = [atom for atom in whole_subterms(goal) if atom.op in ("inf", "sup")]

    def as_bounds() -> Theorem:
        terms = [*whole_subterms(goal, written, *context.known), *in_order(goal.free)]
        every = dict.fromkeys([*found, *stated(context)])
        bounds = [fact for atom in every if (fact := attempt(context.use, extrema.extremum_bounds(atom), 1))]
        at_terms = [instance for fact in bounds for instance in instances(context, fact, terms)]
        return decide(context, goal, [*map(context.simplified, at_terms), *function_instances(context, written)])

    def as_best(atom: Term) -> Theorem:
        slope, _ = linear_in(gap(goal), atom)
        favourable = slope > 0 if atom.op == "inf" else slope < 0
        if not context.holds(favourable):
            need(not context.holds(~favourable))
            return by_cases(favourable, lambda case: prove(context.having(case), written, goal, depth))
        best = context.use(extrema.best_bound(atom, solve_linear(gap(goal), atom)), depth)
        return decide(context, goal, [context.simplified(best)])

    return first(as_bounds, lambda: first_of(as_best, found if goal.op == "le" else []))
