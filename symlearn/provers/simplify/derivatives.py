"""Derivatives and gradients are worked out."""

from ...kernel.build import ONE
from ...kernel.rules import calculus, logic
from ...kernel.terms import REAL, Term
from ...kernel.theorem import Theorem
from ..context import Context
from ..derived import backwards, chain, first, right
from ..gradients import gradient_from
from ..neighbourhoods import simplified_nearby


def _slope(context: Context, term: Term) -> Theorem:
    function, point = term.args
    if term.op == "derivative":
        slope = logic.conjunct(context.use(calculus.differentiate(function, point, ONE)), 1)
        return chain(slope, context.simplify(right(slope)))
    direction, inner = context.fresh(function.data)
    along = logic.conjunct(context.use(calculus.differentiate(function, point, direction)), 1)
    return gradient_from(inner, chain(along, inner.simplify(right(along))), direction)


def _derivative(context: Context, term: Term) -> Theorem:
    def after_simplifying() -> Theorem:
        nearby = simplified_nearby(context, term)
        return chain(nearby, _slope(context, right(nearby)))

    return first(lambda: _slope(context, term), after_simplifying)


def prove_differentiable(context: Context, goal: Term, depth: int) -> Theorem:
    def directly(claim: Term) -> Theorem:
        function, point = claim.args
        direction = ONE if function.data == REAL else point
        return logic.conjunct(context.use(calculus.differentiate(function, point, direction), depth), 0)

    def after_simplifying() -> Theorem:
        nearby = simplified_nearby(context, goal)
        return backwards(nearby, directly(right(nearby)))

    return first(lambda: directly(goal), after_simplifying)


BINDERS = {"derivative": _derivative, "gradient": _derivative}
