"""Reasoning term by term under a sum or a product."""

from collections.abc import Callable

from ...kernel import arithmetic, logic
from ...kernel.binding import bind, open_with
from ...kernel.build import between
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...theories import sums
from ..context import Context
from ..derived_rules import left, reflexive, right, then_rewrite


def termwise(context: Context, term: Term, change: Callable[[Context, Term, Term], Theorem]) -> Theorem:
    """Σf = Σg, where `change(context, f(i), i)` proves f(i) = g(i) for i in the range."""
    function, low, high = term.args
    i, inner = context.index(low, high)
    equation = change(inner, open_with(function, i), i)
    if left(equation) == right(equation):
        return reflexive(term)
    rule = sums.termwise_equal(term, bind(i, right(equation), function.hint))
    return logic.modus_ponens(rule, context.for_all(equation, i, [between(low, i, high)]))


def restated(context: Context, term: Term, body: Callable[[Term, Term], Term]) -> Theorem:
    """Σf = Σg, where g(i) = `body(f(i), i)` is the same polynomial."""
    return termwise(context, term, lambda _, old, i: arithmetic.ring(old, body(old, i)))


def peel(context: Context, term: Term, *, last: bool) -> Theorem:
    """Take off the last term, or the first."""
    pieces = context.use(sums.split_at(term, term.args[2 if last else 1]))
    return then_rewrite(pieces, context.use(sums.empty_range(right(pieces).args[2 if last else 0])))
