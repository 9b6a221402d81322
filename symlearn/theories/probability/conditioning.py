"""One variable as a function of another, and the mean over one of two independent variables."""

from collections.abc import Callable

from ...kernel.binding import apply, map_body
from ...kernel.build import all_of, eq, exists, expect, integrable, magnitude, provided, surely
from ...kernel.signature import declare
from ...kernel.terms import BOOL, Term, function_sort, node
from ...kernel.theorem import Theorem, parts, rule
from .measurability import determined_by, function_of


def _some_function(x: Term, given: Term) -> Term:
    return exists(function_sort(given.sort, x.sort), lambda g: surely(eq(x, apply(g, given))), "g")


declare("determined", "any any", BOOL, freezes=True, definition=_some_function)  # the first, by the second


def determined(term: Term, given: Term) -> Term:
    return node("determined", term, given)


@rule
def written_in(term: Term, given: Term, *known: Term) -> Term:
    """What is written in terms of W, and of functions of W, is a function of W. Warrant: composition of functions."""
    conditions = [*(determined(part, given) for part in known), determined_by(term, node("tuple", given, *known))]
    return provided(all_of(conditions), determined(term, given))


@rule
def same_information(term: Term, other: Term) -> Term:
    """E[Y | V] = E[Y | W], if Y is integrable and each of V and W is a function of the other.
    Warrant: definition of conditional expectation."""
    body, given = parts(term, "cond")
    conditions = all_of([integrable(body), determined(given, other), determined(other, given)])
    return conditions >> surely(eq(term, node("cond", body, other)))


@rule
def irrelevant_part(term: Term, other: Term) -> Term:
    """E[Y | W, V] = E[Y | W], if Y is integrable and V is independent of the pair (Y, W).
    Warrant: the role of independence in conditioning."""
    body, given = parts(term, "cond")
    conditions = integrable(body) & node("independent", node("tuple", body, given), other)
    return conditions >> surely(eq(node("cond", body, node("tuple", given, other)), term))


@rule
def independence_passes(independence: Theorem, term: Term) -> Term:
    """If V is independent of W, so is a function of V. Warrant: definition of independence."""
    first, second = parts(independence.conclusion, "independent")
    return determined(term, first) >> node("independent", term, second)


@rule
def constant_independent(term: Term, other: Term) -> Term:
    """What reads nothing random, such as an empty stretch, is independent of everything.
    Warrant: definition of independence."""
    return provided(function_of(term, lambda _: None), node("independent", term, other))


@rule
def freezing(independence: Theorem, function: Term, value: Term) -> Term:
    """For independent W and Y, a function X of W, and an integrable g(X, Y): E[g(X, Y) | W] is x ↦ E g(x, Y) at X.

    The lambda is x ↦ g(x, Y), which is random only through Y. And g(X, Y) is integrable if x ↦ E |g(x, Y)|, at X, is
    finite and integrable. Warrant: the theorems of Fubini and Tonelli.
    """
    given, other = parts(independence.conclusion, "independent")
    whole = apply(function, value)

    def at_value(mean: Callable[[Term], Term]) -> Term:
        return apply(map_body(function, mean), value)

    finite, size = surely(at_value(integrable)), at_value(lambda g: expect(magnitude(g)))
    fubini = integrable(whole) >> (finite & surely(eq(node("cond", whole, given), at_value(expect))))
    tonelli = (finite & integrable(size)) >> integrable(whole)
    return all_of([determined(value, given), determined_by(function, other)]) >> (fubini & tonelli)
