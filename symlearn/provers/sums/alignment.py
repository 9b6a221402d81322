"""Sums of the same terms, over ranges that differ by a few, are brought to one range."""

from itertools import permutations

from ...kernel.polynomials import normal_form
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..algebra import whole_subterms
from ..context import Context
from ..derived_rules import attempt, chain, right, then_rewrite
from .ranges import peel

MAX_OVERHANG = 3


def _overhangs(*terms: Term) -> dict[Term, bool]:
    """The sums that reach a little beyond another of the same terms, and whether that is at the upper end."""
    found = {}
    for a, b in permutations([part for part in whole_subterms(*terms) if part.op == "sum"], 2):
        ends = ((False, b.args[1] - a.args[1]), (True, a.args[2] - b.args[2])) if a.args[0] == b.args[0] else ()
        for last, excess in ((last, normal_form(excess)) for last, excess in ends):
            if excess.op == "num" and 0 < excess.data <= MAX_OVERHANG:
                found[a] = last
    return found


def end_terms(context: Context, *terms: Term) -> list[Theorem]:
    """Each of those sums, as a shorter one and a term."""
    peeled = (attempt(peel, context, whole, last=last) for whole, last in _overhangs(*terms).items())
    return list(filter(None, peeled))


def aligned(context: Context, term: Term) -> Theorem:
    """term = its normal form, with the terms that only some of those sums have split off."""
    equation = context.simplify(term)
    for _ in range(2 * MAX_OVERHANG):
        if not (peeled := end_terms(context, right(equation))):
            break
        equation = then_rewrite(equation, *peeled)
        equation = chain(equation, context.simplify(right(equation)))
    return equation
