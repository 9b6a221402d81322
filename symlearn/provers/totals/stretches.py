"""Showing that two stretches are equal."""

from ...kernel import logic
from ...kernel.binding import open_with
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...theories import lists
from ..algebra import whole_subterms
from ..context import Context
from ..derived import by_cases, need


def in_each_case(context: Context, goal: Term) -> Theorem:
    """A routine goal, in each case of the distinctions in it that are not random."""
    if theorem := context.holds(goal):
        return theorem
    conditions = (part.args[0] for part in whole_subterms(goal) if part.op == "ite" and not part.args[0].random)
    open_cases = [case for case in conditions if not context.holds(case) and not context.holds(~case)]
    need(open_cases)
    return by_cases(open_cases[0], lambda case: in_each_case(context.assuming(case.conclusion), goal))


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
