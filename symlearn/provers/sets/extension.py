"""Functions and sets are equal if they agree at an arbitrary point."""

from ...kernel import logic
from ...kernel.binding import apply
from ...kernel.build import eq
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories.sets import extensionality
from ..context import Context
from ..derived_rules import attempt, backwards, chain, left, right
from ..knowledge import ground
from ..scalars.decide import decide
from .listing import at_member


def at_point(equation: Theorem, x: Term) -> Theorem:
    """f(x) = g(x), from f = g."""
    calls = [node("apply", side, x) for side in equation.conclusion.args]
    ours, theirs = (logic.unfold(call) if call.args[0].op == "lambda" else logic.rewrite(call) for call in calls)
    moved = chain(logic.symmetric(ours), logic.rewrite(left(ours), equation))
    return moved if right(moved) == right(theirs) else chain(moved, theirs)


def prove_same_function(context: Context, goal: Term, depth: int) -> Theorem:
    x, scope = context.fresh(goal.args[0].sort.parts[0])
    equations = [f for f in context.facts_of("eq") if left(f).sort.parts[:1] == (x.sort,) and left(f).op == "lambda"]
    inner = at_member(scope, x).having(*filter(None, (attempt(at_point, equation, x) for equation in equations)))
    claim = eq(*(apply(side, x) for side in goal.args))
    normal = inner.simplify(claim)
    found = attempt(decide, inner, right(normal), ground(inner))
    each = backwards(normal, found) if found else inner.prove(claim, depth)
    return logic.modus_ponens(extensionality(goal), context.for_all(each, x))
