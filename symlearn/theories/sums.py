"""Finite sums and products."""

from ..kernel.binding import bind, fresh, lam, map_body, open_with
from ..kernel.build import ONE, between, eq, exp, for_range, ite, times, zero
from ..kernel.errors import require
from ..kernel.signature import body_of, declare
from ..kernel.terms import INT, Claim, Term, node
from ..kernel.theorem import parts, rule
from .linearity import distribute


def _in_range(claim: Claim, function: Term, low: Term, high: Term) -> Term:
    return for_range(low, high, claim, function.hint)


declare("sum", "lambda int int", lambda f, low, high: body_of(f, "value", "int").sort, reads=_in_range)
declare("product", "lambda int int", lambda f, low, high: body_of(f, "scalar", "int").sort, reads=_in_range)


@rule
def termwise_equal(term: Term, other: Term) -> Term:
    """A sum or product depends only on the terms in its range. Warrant: definition."""
    function, low, high = parts(term, "sum", "product")
    agree = for_range(low, high, lambda i: eq(open_with(function, i), open_with(other, i)))
    return agree >> eq(term, node(term.op, other, low, high))


@rule
def termwise_nonnegative(term: Term) -> Term:
    """A sum or product of nonnegative terms is nonnegative. Warrant: order laws."""
    function, low, high = parts(term, "sum", "product")
    return for_range(low, high, lambda i: open_with(function, i) >= 0) >> (term >= 0)


@rule
def termwise_positive(term: Term) -> Term:
    """A product, or a nonempty sum, of positive terms is positive. Warrant: order laws."""
    function, low, high = parts(term, "sum", "product")
    positive = for_range(low, high, lambda i: open_with(function, i) > 0)
    return ((positive & (low <= high)) if term.op == "sum" else positive) >> (term > 0)


@rule
def product_order(term: Term, other: Term) -> Term:
    """Πf ≤ Πg, if 0 ≤ f ≤ g throughout the range. Warrant: order laws."""
    function, low, high = parts(term, "product")
    below = for_range(low, high, lambda i: between(0, open_with(function, i), open_with(other, i)))
    return below >> (term <= node("product", other, low, high))


@rule
def product_of_products(term: Term) -> Term:
    """Π(f g) = Πf Πg. Warrant: the commutative law."""
    function, low, high = parts(term, "product")
    count = len(parts(function.args[0], "mul"))
    i = fresh(INT)
    factors = (bind(i, open_with(function, i).args[k], function.hint) for k in range(count))
    return eq(term, node("mul", *(node("product", factor, low, high) for factor in factors)))


@rule
def constant_product(term: Term) -> Term:
    """The product of n ≥ 0 factors c is cⁿ. Warrant: definition of a power."""
    function, low, high = parts(term, "product")
    require(not function.args[0].loose, "the factor depends on the index")
    return (low <= high + 1) >> eq(term, function.args[0] ** (high - low + 1))


@rule
def empty_range(term: Term) -> Term:
    """An empty sum is 0, and an empty product is 1. Warrant: definition."""
    _, low, high = parts(term, "sum", "product")
    return (high < low) >> eq(term, zero(term.sort) if term.op == "sum" else ONE)


@rule
def split_at(term: Term, index: Term) -> Term:
    """A sum or product is the part before an index in its range, the term at it, and the part after it.
    Warrant: the associative law."""
    function, low, high = parts(term, "sum", "product")
    before, after = node(term.op, function, low, index - 1), node(term.op, function, index + 1, high)
    pieces = node("add" if term.op == "sum" else "mul", before, open_with(function, index), after)
    return between(low, index, high) >> eq(term, pieces)


@rule
def shift_index(term: Term, offset: Term) -> Term:
    """A sum or product of f(i) from a to b is that of f(i + k) from a − k to b − k. Warrant: change of index."""
    function, low, high = parts(term, "sum", "product")
    shifted = lam(INT, lambda i: open_with(function, i + offset), function.hint)
    return eq(term, node(term.op, shifted, low - offset, high - offset))


@rule
def swap_sums(term: Term) -> Term:
    """Σᵢ Σⱼ = Σⱼ Σᵢ, if the inner range does not depend on i. Warrant: the commutative law."""
    function, low, high = parts(term, "sum")
    i = fresh(INT)
    inner, first, last = parts(open_with(function, i), "sum")
    require(i not in first.free | last.free, "the inner range depends on the outer index")
    swapped = map_body(inner, lambda body: node("sum", bind(i, body, function.hint), low, high))
    return eq(term, node("sum", swapped, first, last))


@rule
def exp_of_sum(term: Term) -> Term:
    """exp takes a finite sum to a product. Warrant: the functional equation of exp."""
    summands = parts(term, "add", "sum")
    if term.op == "add":
        return eq(exp(term), times(map(exp, summands)))
    return eq(exp(term), node("product", map_body(summands[0], exp), *summands[1:]))


@rule
def sum_linear(term: Term) -> Term:
    """Σ(a f + g + c) = a Σf + Σg + c times the number of terms. Warrant: the distributive law."""
    function, low, high = parts(term, "sum")
    i = fresh(INT)

    def whole(part: Term) -> Term:
        if i in part.free:
            return node("sum", bind(i, part, function.hint), low, high)
        return ite(low <= high + 1, high - low + 1, 0) * part

    return eq(term, distribute(open_with(function, i), lambda part: i in part.free, whole, set()))
