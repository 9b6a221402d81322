"""Naming the function behind a variable, as the regression function is behind E[Y | X]."""

from ...kernel import logic
from ...kernel.binding import open_with
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...theories.probability.conditioning import determined
from ..context import Context
from ..derived_rules import first_of, forwards, need


def some_function(context: Context, goal: Term) -> Theorem:
    """For some f, almost surely f(W) = Y, if W determines Y."""
    need(goal.args[0].data.kind == "function")
    f, scope = context.fresh(goal.args[0].data)
    body = open_with(goal.args[0], f)

    def through(sides: tuple[Term, ...]) -> Theorem:
        call, value = sides
        need(call.op == "apply" and call.args[0] == f and f not in value.free | call.args[1].free)
        known = context.prove(determined(value, call.args[1]))
        somewhere = forwards(logic.unfold(known.conclusion), known)
        holds = scope.assuming(open_with(somewhere.conclusion.args[0], f)).prove(body)
        return logic.choose(somewhere, f, logic.modus_ponens(logic.witness(goal, f), holds))

    equations = (part for part in body.subterms() if part.op == "eq" and part.random and not part.loose)
    return first_of(through, [sides for part in equations for sides in (part.args, part.args[::-1])])
