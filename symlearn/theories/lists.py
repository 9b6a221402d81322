"""Finite lists. `stretch(f, low, high)` is (f(low), ..., f(high)), which may be empty. Members are counted from 1."""

from ..kernel.binding import open_with
from ..kernel.build import between, eq, for_range
from ..kernel.signature import body_of, declare, sorted_as
from ..kernel.terms import INT, Sort, Term, node
from ..kernel.theorem import parts, rule


def _of_list(result: Sort, whole: Term) -> Sort:
    return sorted_as(result, whole.sort.kind == "list", "{} is a {}, not a list", whole, whole.sort)


declare(
    "stretch",
    "lambda int int",
    lambda f, low, high: Sort("list", parts=(body_of(f, "any", "int").sort,)),
    reads=lambda claim, f, low, high: for_range(low, high, claim, f.hint),
)
declare("length", "any", lambda whole: _of_list(INT, whole))
declare(
    "member",
    "any int",
    lambda whole, _: _of_list(whole.sort, whole).parts[0],
    domain=lambda whole, k: between(1, k, node("length", whole)),
)


def _count(low: Term, high: Term) -> Term:
    return node("max", high - low + 1, 0)


@rule
def members_of(term: Term, place: Term) -> Term:
    """(f(a), …, f(b)) has b − a + 1 members, or none if b < a, and the k-th is f(a + k − 1). Warrant: definition."""
    function, low, high = parts(term, "stretch")
    member = eq(node("member", term, place), open_with(function, low + place - 1))
    return eq(node("length", term), _count(low, high)) & (between(1, place, high - low + 1) >> member)


@rule
def same_members(term: Term, other: Term) -> Term:
    """Stretches of one length, with the same members, are equal. Warrant: definition."""
    (f, low, high), (g, first, last) = parts(term, "stretch"), parts(other, "stretch")
    agree = for_range(low, high, lambda i: eq(open_with(f, i), open_with(g, i if first == low else i - low + first)))
    return (eq(_count(low, high), _count(first, last)) & agree) >> eq(term, other)
