"""The one way to define by recursion. A step sees only the member before, so every recursion descends.

`recursion(λt λw. step, start, first, n)` is wₙ, where w is the start up to `first`, and then wₜ₊₁ = step(t, wₜ).
"""

from .binding import apply, lam
from .build import eq, for_range
from .signature import body_of, declare, sorted_as
from .terms import Claim, Sort, Term, node
from .theorem import parts, rule


def _state(step: Term, start: Term, *_: Term) -> Sort:
    state, following = body_of(step, "lambda", "int").sort.parts
    complaint = "each member of a recursion must be a {}, but the start is a {} and the step gives a {}"
    return sorted_as(state, start.sort.fits(state) and following.fits(state), complaint, state, start.sort, following)


def _along_the_way(claim: Claim, step: Term, start: Term, first: Term, n: Term) -> Term:
    def at(t: Term) -> Term:
        # The claim is made of a variable, or it would ask again about all the members before.
        return apply(lam(step.args[0].data, lambda w: claim(t, w)), node("recursion", step, start, first, t))

    return for_range(first, n - 1, at, step.hint)


declare("recursion", "lambda any int int", _state, domain=lambda _, __, first, n: first <= n, reads=_along_the_way)


@rule
def recursion_equations(term: Term) -> Term:
    """A recursion is its start up to its first index, and each later member is the step at the one before.
    Warrant: definition by recursion on the integers."""
    step, start, first, n = parts(term, "recursion")
    later = apply(step, n - 1, node("recursion", step, start, first, n - 1))
    return ((n <= first) >> eq(term, start)) & ((first < n) >> eq(term, later))
