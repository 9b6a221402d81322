"""Series that differ by a shift of their index, as the two sides of a recursion for a discounted sum do."""

from ...kernel.binding import fresh, open_with
from ...kernel.build import ONE, ZERO
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, Term
from ...kernel.theorem import Theorem
from ..algebra import mentions, split, whole_subterms
from ..analysis.partial_sums import from_next, shifted
from ..analysis.series import summed
from ..context import Context
from ..derived_rules import attempt, need
from ..integrals.evaluation import with_normal_ends
from ..integrals.scope import Scope, equation


def _first_members(series: Term) -> dict[Term, Term]:
    """The index at which its first term reads each sequence."""
    (function, low), k = series.args, fresh(INT)
    reads = (part.args for part in open_with(function, k).subterms() if part.op == "apply")
    moving = ((name, index) for name, index in reads if k not in name.free and k in index.free and not index.loose)
    return {name: normal_form(index - k + low) for name, index in moving if index.sort == INT}


def _is_one_behind(series: Term, other: Term) -> bool:
    mine, theirs = _first_members(series), _first_members(other)
    return any(normal_form(theirs[name] - index) == ONE for name, index in mine.items() if name in theirs)


def _split(context: Context, series: Term, other: Term) -> Theorem:
    """Its first term and a multiple of the other."""
    offset = normal_form(series.args[1] + 1 - other.args[1])

    def multiple(outer: Context, moved: Term) -> Theorem:
        scope = Scope(outer, moved, multiple)
        if result := attempt(with_normal_ends, scope):
            return result
        mine, theirs = (
            split(scope.inner.normal(body), mentions(scope.x)) for body in (scope.body, scope.beside(other))
        )
        need(len(mine) == 1 and mine.keys() == theirs.keys())
        ((part, weight),) = mine.items()
        return scope.as_combination((outer.normal(weight / theirs[part]), summed(outer, other)))

    def rest(outer: Context, later: Term) -> Theorem:
        return multiple(outer, later) if offset == ZERO else shifted(Scope(outer, later, multiple), offset)

    return equation(from_next(Scope(context, series, rest)))


def first_terms(context: Context, goal: Term) -> list[Theorem]:
    """For each series of the goal that starts one member before another does."""
    found = [part for part in whole_subterms(goal) if part.op == "series"]
    pairs = ((series, other) for series in found for other in found if _is_one_behind(series, other))
    return [fact for pair in pairs if (fact := attempt(_split, context, *pair))]


def by_first_terms(context: Context, goal: Term) -> Theorem:
    facts = first_terms(context, goal)
    need(facts)
    return context.having(*facts).prove(goal, 0)
