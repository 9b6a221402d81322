"""Infinite sums: those whose partial sums have a closed form, and the series of exp."""

from ...kernel.binding import open_with, substitute
from ...kernel.build import ZERO
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories.calculus import limits
from ..algebra import whole_subterms
from ..context import Context
from ..derived import right, then_rewrite
from ..totals.closed_forms import closed_form
from .limits import Approach, Tendency


def is_series(term: Term) -> bool:
    return term.data == "oo" and term.args[0].data == INT and term.args[0].args[0].op == "sum"


def series_tendency(context: Context, term: Term) -> Tendency:
    approach = Approach(context, term)
    partial_sum = open_with(term.args[0], approach.x)
    summand = open_with(partial_sum.args[0], approach.x)
    if any(part.op == "factorial" for part in whole_subterms(summand)):
        return _exponential(approach, partial_sum, summand)
    far = limits.approach(term, partial_sum.args[1])

    def summed(inner: Context, n: Term) -> Theorem:
        normal = inner.simplify(open_with(term.args[0], n))
        forms = [closed_form(inner, part) for part in whole_subterms(right(normal)) if part.op == "sum"]
        return then_rewrite(normal, *forms)

    return approach.transferred(partial_sum, summed, approach.of, far)


def _exponential(approach: Approach, partial_sum: Term, summand: Term) -> Tendency:
    """c · Σ xᵏ/k! from any start, where c and x are read off the first terms."""
    context, k = approach.context, approach.x
    first, second = (context.normal(substitute(summand, {k: ZERO + index})) for index in (0, 1))
    series = limits.exponential_series(context.normal(second / first))
    standard = open_with(series.conclusion.args[0].args[0], k)
    approach.know(standard, Tendency(series))
    function, low, _ = partial_sum.args
    head = context.normal(node("sum", function, ZERO, low - 1))
    return approach.equal_to(partial_sum, first * standard - head)
