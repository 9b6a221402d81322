"""Means under a law that has a density."""

from ...kernel.binding import lam, open_with
from ...kernel.build import TRUE, all_of, eq, expect, forall, integrable, ite, provided
from ...kernel.errors import require
from ...kernel.terms import REAL, Term, node
from ...kernel.theorem import rule
from .intervals import Interval


def has_density(variable: Term, mass: Term, event: Term = TRUE) -> Term:
    """That P(X ≤ t, and the event) is the integral up to t, for each t in the closed range of the integral `mass`."""
    (low, high), density = Interval.of(mass), mass.args[0]

    def up_to(t: Term) -> Term:
        part, chance = Interval(low, t), node("prob", all_of([variable <= t, event]))
        within = all_of([part.ordered("le"), Interval(t, high).ordered("le")])
        return provided(within, part.exists(density) & eq(chance, part.integral(density)))

    return forall(REAL, up_to, "t")


@rule
def mean_by_density(variable: Term, mass: Term, function: Term, event: Term) -> Term:
    """If P(X ≤ t) is the integral of p up to each t, then E g(X) = ∫ g p, and the one exists just when the other does.

    Neither p nor g is random. The mass is ∫ p. For one part of a mixture, g(X) counts only in the event, and up to the
    end of that integral. Warrant: a law is fixed by its distribution function.
    """
    interval, density = Interval.of(mass), mass.args[0]
    require(not mass.random, "the density is random")
    require(not function.random, "the function is random")
    counted = all_of([event, Interval(variable, interval.high).ordered("le")])
    value = open_with(function, variable) if counted == TRUE else ite(counted, open_with(function, variable), 0)
    weighted = lam(REAL, lambda x: open_with(function, x) * open_with(density, x), density.hint)
    exists = interval.exists(weighted)
    same = eq(integrable(value), exists) & (exists >> eq(expect(value), interval.integral(weighted)))
    return all_of([interval.ordered("le"), has_density(variable, mass, event)]) >> same
