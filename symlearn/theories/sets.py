"""Finite sets, and sums over them. A set is the function that tells whether a thing is in it."""

from ..kernel.binding import apply, lam
from ..kernel.build import ONE, between, eq, exists, for_range, forall, ite, ne
from ..kernel.signature import binder, declare, expect_kind
from ..kernel.terms import BOOL, INT, Sort, Term, function_sort, node
from ..kernel.theorem import parts, rule
from .extrema import on_members, over_members


def _summed(value: Term, member: Term) -> Sort:
    over_members(value, member)
    return value.args[0].sort


def count(member: Term) -> Term:
    """The sum of 1 over the set."""
    return node("set_sum", lam(member.data, lambda _: ONE, member.hint), member)


def _is_finite(*arguments: Term) -> Term:
    return node("finite", arguments[-1])


declare("finite", "lambda", binder(BOOL, "bool"))
declare("set_sum", "lambda lambda", _summed, domain=_is_finite, reads=on_members, over_set=True)
declare("card", "lambda", binder(INT, "bool"), definition=count, domain=_is_finite, transparent=True)


def among(x: Term, items: Term, low: Term, high: Term) -> Term:
    """That x is one of items(low), ..., items(high)."""
    return exists(INT, lambda k: between(low, k, high) & eq(x, apply(items, k)), "k")


def _covers(member: Term, items: Term, low: Term, high: Term) -> Term:
    return forall(member.data, lambda x: apply(member, x) >> among(x, items, low, high), member.hint)


def _first_time(member: Term, items: Term, low: Term, k: Term) -> Term:
    """That the k-th item is a member, and is none of those before it."""
    item = apply(items, k)
    return apply(member, item) & for_range(low, k - 1, lambda j: ne(apply(items, j), item), "j")


def subsets(member: Term) -> Term:
    """The set of a set's subsets."""
    return lam(member.sort, lambda part: forall(member.data, lambda x: apply(part, x) >> apply(member, x)), "B")


@rule
def sum_along(term: Term, items: Term, low: Term, high: Term) -> Term:
    """A set whose members are all in a list is finite, and a sum over it takes each where it first comes.
    Warrant: definition of a finite set and of a sum over it."""
    value, member = parts(term, "set_sum")
    terms = lam(INT, lambda k: ite(_first_time(member, items, low, k), apply(value, apply(items, k)), 0), "k")
    return _covers(member, items, low, high) >> (node("finite", member) & eq(term, node("sum", terms, low, high)))


@rule
def enumeration(finite: Term) -> Term:
    """A finite set has a list without repeats, numbered from 1 to its cardinality.

    No operator names one: a choice for every set at once would define functions that are not measurable.
    Warrant: definition of cardinality.
    """
    (member,) = parts(finite, "finite")
    size = node("card", member)

    def lists(items: Term) -> Term:
        once = for_range(1, size, lambda k: _first_time(member, items, ONE, k), "k")
        return _covers(member, items, ONE, size) & once

    return finite >> exists(function_sort(INT, member.data), lists, "e")


@rule
def power_set(finite: Term) -> Term:
    """A set of n members has 2ⁿ subsets. Warrant: the rule of product."""
    (member,) = parts(finite, "finite")
    size = node("pow", 2, node("card", member))
    return finite >> (node("finite", subsets(member)) & eq(node("card", subsets(member)), size))


@rule
def extensionality(equation: Term) -> Term:
    """Functions that agree everywhere are equal. So are sets that have the same members. Warrant: extensionality."""
    f, g = parts(equation, "eq")
    expect_kind("extensionality", "function", f)
    return forall(f.sort.parts[0], lambda x: eq(apply(f, x), apply(g, x)), "x") >> equation
