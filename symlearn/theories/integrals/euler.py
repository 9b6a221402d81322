"""Euler's two integrals, by which the gamma and beta functions are defined."""

from ...kernel.binding import lam
from ...kernel.build import ONE, ZERO, eq, exp
from ...kernel.terms import REAL, Term, node
from ...kernel.theorem import rule
from .intervals import Interval


def _equals(interval: Interval, function: Term, value: Term) -> Term:
    return interval.exists(function) & eq(interval.integral(function), value)


@rule
def gamma_integral(a: Term) -> Term:
    """Γ(a) is the integral of xᵃ⁻¹ e⁻ˣ over the positive numbers, for a > 0. Warrant: definition."""
    return (a > 0) >> _equals(Interval(ZERO, None), lam(REAL, lambda x: x ** (a - 1) * exp(-x), "x"), node("gamma", a))


@rule
def beta_integral(a: Term, b: Term) -> Term:
    """∫₀¹ xᵃ⁻¹ (1 − x)ᵇ⁻¹ dx = Γ(a)Γ(b)/Γ(a + b), for a, b > 0. Warrant: Euler's beta integral."""
    function = lam(REAL, lambda x: x ** (a - 1) * (1 - x) ** (b - 1), "x")
    value = node("gamma", a) * node("gamma", b) / node("gamma", a + b)
    return ((a > 0) & (b > 0)) >> _equals(Interval(ZERO, ONE), function, value)
