"""A derivative is the limit of difference quotients."""

from ...kernel.binding import apply, lam
from ...kernel.build import ZERO, all_of, eq
from ...kernel.terms import REAL, Term, node
from ...kernel.theorem import parts, rule


@rule
def difference_quotient(term: Term) -> Term:
    """f′(a) exists just when (f(a + h) − f(a))/h has a limit as h tends to 0, and is then its limit from each side.
    Warrant: definition."""
    function, point = parts(term, "derivative")
    quotient = lam(REAL, lambda h: (apply(function, point + h) - apply(function, point)) / h, "h")

    def tends(side: str) -> Term:
        return node("converges", quotient, ZERO, data=side) & eq(node("limit", quotient, ZERO, data=side), term)

    smooth = node("differentiable", function, point)
    return (tends("+-").args[0] >> smooth) & (smooth >> all_of(map(tends, ("+", "-", "+-"))))
