"""Infima and suprema."""

from ..kernel.binding import apply
from ..kernel.build import exists, forall, provided
from ..kernel.definedness import domain
from ..kernel.signature import body_of, declare, sorted_as
from ..kernel.terms import REAL, Claim, Sort, Term, node
from ..kernel.theorem import parts, rule


def over_members(value: Term, member: Term) -> Sort:
    """The sort of a real binder that takes a function and then a set."""
    body_of(value, "scalar")
    body_of(member, "bool")
    return sorted_as(REAL, value.data == member.data, "the value and the set must bind variables of one sort")


def on_members(claim: Claim, value: Term, member: Term) -> Term:
    return forall(value.data, lambda x: provided(apply(member, x), claim(x)), value.hint)


def is_bound(extremum: Term, bound: Term) -> Term:
    """That the number is a lower bound of an infimum's values, or an upper bound of a supremum's."""
    value, member = extremum.args

    def at(x: Term) -> Term:
        return apply(member, x) >> (bound <= apply(value, x) if extremum.op == "inf" else apply(value, x) <= bound)

    return forall(value.data, at, value.hint)


def _declare(op: str) -> None:
    def bounded(value: Term, member: Term) -> Term:
        return node("exists", member) & exists(REAL, lambda c: is_bound(node(op, value, member), c), "c")

    declare(op, "lambda lambda", over_members, domain=bounded, reads=on_members, over_set=True)


_declare("inf")
_declare("sup")


@rule
def extremum_bounds(term: Term) -> Term:
    """An infimum that exists is a lower bound; a supremum, an upper bound. Warrant: completeness of the reals."""
    parts(term, "inf", "sup")
    return domain(term) >> is_bound(term, term)


@rule
def best_bound(term: Term, bound: Term) -> Term:
    """No lower bound of a nonempty set is above its infimum; likewise for a supremum.
    Warrant: completeness of the reals."""
    _, member = parts(term, "inf", "sup")
    return (node("exists", member) & is_bound(term, bound)) >> (bound <= term if term.op == "inf" else term <= bound)
