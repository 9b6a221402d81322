"""Showing that two stretches or sums are equal member by member, with case distinctions taken apart."""

from ...kernel import logic
from ...kernel.binding import open_with
from ...kernel.build import eq
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...theories import lists
from ..algebra import operators, whole_subterms
from ..context import Context
from ..derived_rules import by_cases, need, right
from .ranges import termwise


def in_each_case(context: Context, goal: Term) -> Theorem:
    """A routine goal, in each case of the distinctions in it that are not random."""
    if theorem := context.holds(goal):
        return theorem
    conditions = (part.args[0] for part in whole_subterms(goal) if part.op == "ite" and not part.args[0].random)
    open_cases = [case for case in conditions if not context.holds(case) and not context.holds(~case)]
    need(open_cases)
    return by_cases(open_cases[0], lambda case: in_each_case(context.assuming(case.conclusion), goal))


def same_inside(context: Context, a: Term, b: Term) -> Theorem:
    """a = b, for terms of one form down to their innermost binders."""
    if a == b:
        return logic.rewrite(a)
    if a.op != b.op or len(a.args) != len(b.args) or "lambda" not in operators(a):
        return in_each_case(context, eq(a, b))
    if a.op == "stretch":
        return same_stretch(context, a, b)
    if a.op == "lambda":
        x, inner = context.fresh(a.data)
        return logic.abstract(same_inside(inner, open_with(a, x), open_with(b, x)), x, a.hint)
    if a.op in ("sum", "product"):
        equation = termwise(context, a, lambda inner, body, i: same_inside(inner, body, open_with(b.args[0], i)))
    else:
        equation = logic.rewrite(a, *(same_inside(context, *pair) for pair in zip(a.args, b.args, strict=True)))
    need(right(equation) == b)
    return equation


def same_stretch(context: Context, term: Term, other: Term) -> Theorem:
    """term = other, member by member."""
    rule = lists.same_members(term, other)
    lengths, members = rule.conclusion.args[0].args
    same_length = context.prove(lengths)
    if members.op != "forall":
        return context.use(rule)
    i, inner = context.index(*term.args[1:])
    guard, claim = open_with(members.args[0], i).args
    return logic.modus_ponens(rule, logic.conjoin(same_length, context.for_all(in_each_case(inner, claim), i, [guard])))
