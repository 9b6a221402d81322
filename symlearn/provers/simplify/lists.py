"""A stretch has its ends and its members in normal form, and stretches with equal members are made one."""

from ...kernel import logic
from ...kernel.binding import bind, open_with
from ...kernel.build import between, eq
from ...kernel.terms import INT, Term
from ...kernel.theorem import Theorem
from ...theories import lists
from ..context import Context
from ..derived_rules import attempt, chain, first_of, left, need, reflexive, right
from ..sums.stretches import in_each_case, same_stretch

MAX_COMPARED = 4


def _member(context: Context, member: Term) -> Theorem:
    """Its normal form, without a case that makes no difference."""
    normal = context.simplify(member)
    if right(normal).op != "ite" or right(normal).args[0].random:
        return normal
    alone = (attempt(in_each_case, context, eq(right(normal), branch)) for branch in right(normal).args[:0:-1])
    return chain(normal, next(filter(None, alone), reflexive(right(normal))))


def _stretch(context: Context, term: Term) -> Theorem:
    function, low, high = term.args
    ends = logic.rewrite(term, reflexive(function), context.simplify(low), context.simplify(high))
    _, low, high = right(ends).args
    i, inner = context.index(low, high)
    member = _member(inner, open_with(function, i))
    simpler = right(ends).with_args(bind(i, right(member), function.hint), low, high)
    if left(member) != right(member):
        rule = lists.same_members(right(ends), simpler)
        each = context.for_all(member, i, [between(low, i, high)])
        ends = chain(
            ends, logic.modus_ponens(rule, logic.conjoin(reflexive(rule.conclusion.args[0].args[0].args[0]), each))
        )
    return chain(ends, attempt(_as_first_written, context, simpler) or reflexive(simpler))


def _as_first_written(context: Context, term: Term) -> Theorem:
    read = frozenset(name for name in term.free if name.sort != INT)
    earlier = context.session.extrema.setdefault((term.op, read, context.normal(term.args[2] - term.args[1])), [])
    earlier += [term] * (term not in earlier)
    return first_of(lambda other: same_stretch(context, term, other), earlier[: earlier.index(term)][:MAX_COMPARED])


def _at_place(context: Context, term: Term) -> Theorem:
    return context.use(logic.conjunct(lists.members_of(*term.args), 1))


def _length(context: Context, term: Term) -> Theorem:
    need(term.args[0].op == "stretch")
    return logic.conjunct(lists.members_of(term.args[0], term.args[0].args[1]), 0)


BINDERS = {"stretch": _stretch}
STEPS = {"member": _at_place, "length": _length}
