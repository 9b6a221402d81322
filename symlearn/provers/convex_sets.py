"""That a point is in a set, because it lies between two that are."""

from itertools import permutations

from ..kernel import logic
from ..kernel.terms import REAL, Term
from ..kernel.theorem import Theorem
from .combinations import weight_at_zero
from .context import Context
from .derived_rules import backwards, first_of, need

MAX_MEMBERS = 4


def _has_two_points_and_a_weight(claim: Term, goal: Term) -> bool:
    sorts = []
    while claim.op in ("forall", "implies"):
        sorts += [claim.args[0].data] * (claim.op == "forall")
        claim = claim.args[0].args[0] if claim.op == "forall" else claim.args[1]
    return claim.op == "apply" and sorts == [goal.args[0].sort.parts[0]] * 2 + [REAL]


def between_members(context: Context, goal: Term, depth: int) -> Theorem:
    need(goal.op == "apply" and goal.args[0].op == "var")
    segments = [fact for fact in context.facts_of("forall") if _has_two_points_and_a_weight(fact.conclusion, goal)]
    need(segments)
    members = dict.fromkeys(
        f.conclusion.args[1] for f in context.facts_of("apply") if f.conclusion.args[0] == goal.args[0]
    )
    normal, t = context.simplify(goal), context.fresh(REAL)[0]

    def through(choice: tuple[Theorem, tuple[Term, ...]]) -> Theorem:
        fact, (x, y) = choice
        weight = weight_at_zero(t * context.normal(x) + (1 - t) * context.normal(y) - context.normal(goal.args[1]), t)
        for value in (x, y, weight):
            fact = context.use(logic.specialise(fact, value), min(depth, 1))
        return backwards(normal, context.simplified(fact))

    return first_of(through, [(fact, pair) for fact in segments for pair in permutations([*members][-MAX_MEMBERS:], 2)])
