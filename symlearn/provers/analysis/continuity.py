"""A differentiable function is continuous."""

from collections.abc import Iterator
from functools import cache, partial

from ...kernel import logic
from ...kernel.binding import apply, bind, open_with
from ...kernel.build import ONE, flattened
from ...kernel.terms import REAL, Term, function_sort, node, variable
from ...kernel.theorem import Theorem
from ...theories.calculus import derivatives, limits
from ..context import Context
from ..derived_rules import attempt, backwards, conjuncts, follows, instantiate, proved_once

_F, _A = variable("F", function_sort(REAL, REAL)), variable("a")


def _continuous(side: str) -> Theorem:
    x, eps = variable("x"), variable("eps")
    function, rise = bind(x, apply(_F, x)), apply(_F, x) - apply(_F, _A)
    smooth = node("differentiable", function, _A)
    definition = limits.limit_definition(node("limit", function, _A, data=side), apply(_F, _A))
    positive, goal = open_with(definition.conclusion.args[1].args[0], eps).args
    close = goal.with_args(bind(x, (rise < eps) & (-rise < eps)), _A)
    each = logic.generalise(follows(open_with(close.args[0], x) >> open_with(goal.args[0], x)), x)
    steps = derivatives.persists(close), derivatives.eventually_follows(goal, close), each
    always = logic.generalise(follows(positive >> goal, logic.assume(smooth), *steps), eps)
    return logic.discharge(backwards(definition, always), smooth)


_lemma = cache(lambda side: proved_once(partial(_continuous, side)))


def continuous_from(side: str, function: Term, point: Term) -> Theorem:
    """If the function is differentiable at the point, it tends to its value there."""
    return instantiate(_lemma(side)(), {_F: function, _A: point})


def slope(context: Context, function: Term, point: Term, depth: int = 1) -> Theorem:
    """The function is differentiable at the point, and its derivative is what the rules give."""
    rule = derivatives.differentiate(function, point, ONE)
    asked = flattened(rule.conclusion.args[0], "and") if rule.conclusion.op == "implies" else ()
    stated = [fact for goal in asked if goal.op == "differentiable" for fact in _stated(context, goal)]
    return (context.having(*stated) if stated else context).use(rule, depth)


def _stated(context: Context, goal: Term) -> Iterator[Theorem]:
    """The instances, at the goal's point, of what the facts say about where its function is differentiable."""
    for fact in context.facts_of("forall"):
        if any(part.op == "differentiable" and part.args[0] == goal.args[0] for part in fact.conclusion.subterms()):
            instance = attempt(lambda general: context.use(logic.specialise(general, goal.args[1])), fact)
            yield from (part for part in (conjuncts(instance) if instance else ()) if part.conclusion == goal)
