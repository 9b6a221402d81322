"""Infima and suprema: each is a bound, and the best one."""

from ..kernel.rules import extrema
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from .algebra import gap, linear_in, solve_linear, whole_subterms
from .context import Context
from .decide import decide
from .derived import attempt, first, first_of
from .knowledge import instances


def prove(context: Context, goal: Term, depth: int) -> Theorem:
    found = [atom for atom in whole_subterms(goal) if atom.op in ("inf", "sup")]

    def as_bounds() -> Theorem:
        names = [part for fact in (goal, *context.known) for part in fact.free if part.sort.kind != "bool"]
        terms = [*whole_subterms(goal), *sorted(set(names), key=lambda name: name.order)]
        bounds = [fact for atom in found if (fact := attempt(context.use, extrema.extremum_bounds(atom), 1))]
        at_terms = [instance for fact in bounds for instance in instances(context, fact, terms)]
        return decide(context, goal, map(context.simplified, at_terms))

    def as_best(atom: Term) -> Theorem:
        slope, _ = linear_in(gap(goal), atom)
        context.prove(slope > 0 if atom.op == "inf" else slope < 0)
        best = context.use(extrema.best_bound(atom, solve_linear(gap(goal), atom)), depth)
        return decide(context, goal, [context.simplified(best)])

    return first(as_bounds, lambda: first_of(as_best, found if goal.op == "le" else []))
