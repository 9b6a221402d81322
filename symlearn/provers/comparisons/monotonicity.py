"""Two sides that differ only in part: strip what they share, and compare the rest."""

from collections.abc import Callable

from ...kernel import arithmetic, logic
from ...kernel.build import ZERO, eq, times, total
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ..algebra import opaque, operands
from ..context import Context
from ..derived_rules import attempt, backwards, first_of, follows, need, right
from ..scalars.atom_facts import atom_facts
from ..scalars.decide import Problem
from ..sums.functionals import as_mean
from ..sums.lifting import under_functional

Inner = Callable[[Context, Term], Theorem]


def strip(context: Context, goal: Term, inner: Inner) -> Theorem:
    """The goal, from what `inner` proves of the parts in which its sides differ."""
    a, b = goal.args
    if a.op in ("add", "mul") or b.op in ("add", "mul"):
        return first_of(
            lambda op: _shared_operands(context, goal, op, inner),
            dict.fromkeys(s.op for s in (a, b) if s.op in ("add", "mul")),
        )
    if a.op == "named" or b.op == "named" or as_mean(a) != a or as_mean(b) != b:
        unfolded = logic.rewrite(goal, *(logic.unfold(s) for s in (a, b) if s.op == "named" or as_mean(s) != s))
        return backwards(unfolded, strip(context, right(unfolded), inner))
    need(a.op == b.op and a.data == b.data)
    if a.op in ("sum", "product", "expect", "cond"):
        return under_functional(context, goal, inner)
    differing = [(x, y) for x, y in zip(a.args, b.args, strict=True) if x != y]
    if goal.op == "eq":
        return logic.rewrite(
            a, *(inner(context, eq(x, y)) for x, y in differing), *(logic.rewrite(x) for x in a.args if x in b.args)
        )
    need(len(differing) == 1 and differing[0][0].sort.scalar)
    decreasing = a.op == "pow" and a.args[1].op == "num" and a.args[1].data < 0
    x, y = differing[0][::-1] if decreasing else differing[0]
    return _from_part(context, goal, inner(context, goal.with_args(x, y)))


def _from_part(context: Context, goal: Term, part: Theorem) -> Theorem:
    """The goal follows from the part by the monotonicity of one function, which arithmetic knows."""
    sides = opaque(*part.conclusion.args)
    signs = [fact for side in sides for claim in (side > 0, side >= 0) if (fact := context.holds(claim))]
    problem = Problem(context, node("true"), [fact for side in goal.args for fact in atom_facts(context, side)])
    problem.atoms += [side for side in goal.args if side not in problem.atoms]
    problem.relate()
    if theorem := attempt(follows, goal, part, *signs, *problem.facts.values(), *sides):
        return theorem
    return context.having(part).prove(goal, 1)


def _shared_operands(context: Context, goal: Term, op: str, inner: Inner) -> Theorem:
    ours, theirs = (list(operands(side, op)) for side in goal.args)
    shared = []
    for part in list(ours):
        if part in theirs:
            shared.append(part)
            ours.remove(part)
            theirs.remove(part)
    join = total if op == "add" else times
    if not shared:
        need(len(ours) == len(theirs) == 2)
        return first_of(lambda order: _in_pairs(context, goal, op, ours, order, inner), (theirs, theirs[::-1]))
    common, x, y = join(shared), join(ours), join(theirs)
    facts = [arithmetic.ring(side, node(op, common, rest)) for side, rest in zip(goal.args, (x, y), strict=True)]
    if op == "mul" and goal.op != "eq":
        positive = context.holds(goal.with_args(ZERO, common), 1)
        facts.append(positive or context.prove(goal.with_args(common, ZERO), 1))
        x, y = (x, y) if positive else (y, x)
    rearranged = [fact.conclusion.args[0] for fact in facts[:2] if len(set(fact.conclusion.args)) == 2]
    return follows(goal, inner(context, goal.with_args(x, y)), *facts, *opaque(*rearranged, common, x, y))


def _in_pairs(context: Context, goal: Term, op: str, ours: list[Term], theirs: list[Term], inner: Inner) -> Theorem:
    signs = [context.prove(part >= 0) for part in ours if op == "mul" and goal.op != "eq"]
    parts = [inner(context, goal.with_args(x, y)) for x, y in zip(ours, theirs, strict=True)]
    return follows(goal, *signs, *parts, *opaque(*ours, *theirs))
