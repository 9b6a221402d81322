"""Means under a law that has a density."""

from ...kernel.binding import lam, open_with
from ...kernel.build import eq, expect, forall, integrable
from ...kernel.errors import require
from ...kernel.terms import REAL, Term, node
from ...kernel.theorem import rule
from .intervals import Interval

LINE = Interval(None, None)


def has_density(variable: Term, density: Term) -> Term:
    """That P(X ≤ t) is the integral of the density up to t, for all t."""

    def up_to(t: Term) -> Term:
        return Interval(None, t).exists(density) & eq(node("prob", variable <= t), Interval(None, t).integral(density))

    return forall(REAL, up_to, "t")


@rule
def mean_by_density(variable: Term, density: Term, function: Term) -> Term:
    """If X has the density p, then E g(X) = ∫ g p, and the one exists just when the other does."""
    require(not density.random, "the density is random")
    require(not function.random, "the function is random")
    value = open_with(function, variable)
    weighted = lam(REAL, lambda x: open_with(function, x) * open_with(density, x), density.hint)
    exists = LINE.exists(weighted)
    same = eq(integrable(value), exists) & (exists >> eq(expect(value), LINE.integral(weighted)))
    return has_density(variable, density) >> same
