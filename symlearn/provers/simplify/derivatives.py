"""Derivatives and gradients are worked out."""

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel import logic
from ...kernel.binding import open_with
from ...kernel.build import ONE, eq, ite
from ...kernel.terms import REAL, Term
from ...kernel.theorem import Theorem
from ...theories.calculus import derivatives
from ..algebra import PIECEWISE, replace, whole_subterms
from ..analysis.gradients import gradient_from
from ..analysis.neighbourhoods import changed_nearby
from ..context import Context
from ..derived_rules import Stuck, attempt, backwards, chain, first_of, follows, forwards, reflexive, right
from ..knowledge import facts_about


def _slope(context: Context, term: Term) -> Theorem:
    function, point = term.args
    if term.op == "derivative":
        slope = logic.conjunct(context.use(derivatives.differentiate(function, point, ONE)), 1)
        return chain(slope, context.simplify(right(slope)))
    direction, inner = context.fresh(function.data)
    along = logic.conjunct(context.use(derivatives.differentiate(function, point, direction)), 1)
    return gradient_from(inner, chain(along, inner.simplify(right(along))), direction)


def _cases_outermost(context: Context, term: Term) -> Theorem:
    """f(max(a, b)) is f(a) or f(b) by cases, so that a kink which f smooths away is seen to be none."""
    equation = context.simplify(term)
    kinked = next((part for part in whole_subterms(right(equation)) if part.op in PIECEWISE), None)
    if kinked is None:
        return equation
    if kinked.op == "ite":  # a kink in the condition, as in |x| ≤ c, hides that the condition persists
        kinked = next((part for part in whole_subterms(kinked.args[0]) if part.op in PIECEWISE), kinked)
    distinction = kinked if kinked.op == "ite" else right(logic.unfold(kinked))
    condition = distinction.args[0]
    then, otherwise = (_cases_outermost(context, replace(right(equation), {kinked: b})) for b in distinction.args[1:])
    return chain(equation, follows(eq(right(equation), ite(condition, right(then), right(otherwise))), then, otherwise))


def _forms(context: Context, term: Term) -> Iterator[Theorem]:
    """The derivative, or the claim that there is one, for other spellings of the function."""
    yield reflexive(term)
    for change in (Context.simplify, _cases_outermost):
        if equation := attempt(changed_nearby, context, term, partial(_at, change, term.args[0])):
            yield equation


def _at(change: Callable[[Context, Term], Theorem], function: Term, context: Context, x: Term) -> Theorem:
    return change(context, open_with(function, x))


def _is_unknown(function: Term) -> bool:
    """Whether it is a function variable in one of its arguments, which no rule takes apart."""
    call = function.args[0]
    while call.op == "apply" and (call.args[1].op == "bound" or not call.args[1].loose):
        call = call.args[0]
    return call.op == "var" and function.args[0].loose > 0


def _at_normal_point(context: Context, term: Term) -> Theorem:
    function, point = term.args
    x, scope = context.fresh(function.data)
    same = logic.abstract(scope.simplify(open_with(function, x)), x, function.hint)
    return logic.rewrite(term, same, context.simplify(point))


def _derivative(context: Context, term: Term) -> Theorem:
    if _is_unknown(term.args[0]) and _is_unknown(right(same := _at_normal_point(context, term)).args[0]):
        return same
    return first_of(lambda same: chain(same, _slope(context, right(same))), _forms(context, term))


def _as_stated(context: Context, goal: Term) -> Theorem:
    """From a fact about the same function: at this point, or throughout a set."""
    normal = _at_normal_point(context, goal)
    for fact in facts_about(context, goal.op, right(normal)):
        if right(same := _at_normal_point(context, fact.conclusion)) == right(normal):
            return backwards(normal, forwards(same, fact))
    raise Stuck


def prove_differentiable(context: Context, goal: Term, depth: int) -> Theorem:
    if _is_unknown(goal.args[0]) and _is_unknown(right(_at_normal_point(context, goal)).args[0]):
        return _as_stated(context, goal)

    def directly(same: Theorem) -> Theorem:
        function, point = right(same).args
        direction = ONE if function.data == REAL else point
        return backwards(
            same, logic.conjunct(context.use(derivatives.differentiate(function, point, direction), depth), 0)
        )

    return first_of(directly, _forms(context, goal))


BINDERS = {"derivative": _derivative, "gradient": _derivative}
