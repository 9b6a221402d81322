"""Sums inside sums, brought to one order so that equal ones look alike."""

from ...kernel import arithmetic, logic
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...theories import sums
from ..algebra import whole_subterms
from ..context import Context
from ..derived_rules import attempt, chain, need, reflexive, right
from ..probability.integrands import absorbed
from .ranges import termwise

MAX_NESTING = 4


def flattened(context: Context, term: Term) -> Theorem:
    """A monomial as Σ Σ … of a monomial with no sum among its factors."""
    inside = attempt(absorbed, context, term, lambda _: True)
    if inside is None:
        return reflexive(term)

    def body(inner: Context, summand: Term, _: Term) -> Theorem:
        tidied = arithmetic.expansion(summand)
        return chain(tidied, flattened(inner, right(tidied)))

    return chain(inside, termwise(context, right(inside), body))


def _nesting(term: Term) -> int:
    return 1 + _nesting(term.args[0].args[0]) if term.op == "sum" else 0


def _swapped(context: Context, term: Term, level: int) -> Theorem:
    if level == 0:
        return sums.swap_sums(term)
    return termwise(context, term, lambda inner, summand, _: _swapped(inner, summand, level - 1))


def _tidied(context: Context, term: Term) -> Theorem:
    if term.op != "sum":
        return context.simplify(term)
    return termwise(context, term, lambda inner, summand, _: _tidied(inner, summand))


def _least_order(context: Context, term: Term) -> Theorem:
    """The first, among all orders of summation, once the innermost term is in normal form."""
    depth = _nesting(term)
    need(depth <= MAX_NESTING)
    reached = {tuple(range(depth)): reflexive(term)}
    waiting = list(reached)
    for order in waiting:
        for level in range(depth - 1):
            other = (*order[:level], order[level + 1], order[level], *order[level + 2 :])
            if other not in reached and (step := attempt(_swapped, context, right(reached[order]), level)):
                reached[other] = chain(reached[order], step)
                waiting.append(other)
    return min((chain(e, _tidied(context, right(e))) for e in reached.values()), key=lambda e: right(e).order)


def reordered(context: Context, formula: Term) -> Theorem:
    """The formula with each sum that holds another in its standard form."""
    nested = [p for p in whole_subterms(formula) if p.op == "sum" and any(q.op == "sum" for q in p.args[0].subterms())]
    need(nested)
    flat = [flattened(context, term) for term in nested]
    return logic.rewrite(formula, *(chain(equation, _least_order(context, right(equation))) for equation in flat))
