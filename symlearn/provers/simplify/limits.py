"""Limits and infinite sums are worked out."""

from ...kernel import logic
from ...kernel.binding import open_with
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..analysis.limits import Approach, Tendency
from ..analysis.series import is_series, series_tendency
from ..context import Context
from ..derived_rules import need


def _tendency(context: Context, term: Term) -> Tendency:
    if is_series(term):
        return series_tendency(context, term)
    approach = Approach(context, term)
    return approach.of(open_with(term.args[0], approach.x))


def _limit(context: Context, term: Term) -> Theorem:
    found = _tendency(context, term)
    need(not found.sign)
    return logic.conjunct(found.theorem, 1)


def prove_limit(context: Context, goal: Term, depth: int) -> Theorem:
    """That a function converges, grows or falls."""
    need(depth)
    found = _tendency(context, goal)
    theorem = found.theorem if found.sign else logic.conjunct(found.theorem, 0)
    need(theorem.conclusion == goal)
    return theorem


BINDERS = {"limit": _limit}
