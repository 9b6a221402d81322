"""The integral over an interval: splitting it, the fundamental theorem, and substitution.

An integral has a value only if it converges absolutely. One that does not depends only on its integrand on the open
interval.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...kernel.binding import lam, open_with
from ...kernel.build import TRUE, ZERO, all_of, eq, forall, provided
from ...kernel.errors import require
from ...kernel.signature import binder, body_of, declare, sorted_as
from ...kernel.terms import BOOL, REAL, Claim, Sort, Term, node
from ...kernel.theorem import parts, rule
from ..calculus.limits import continuous, tends

INTEGRALS = ("integral", "infinite_integral")
EXISTENCE = ("has_integral", "has_infinite_integral")
RAYS = ("oo", "-oo", "line")  # from the end to ∞; from −∞ to the end; the whole line, whose end is written as 0


class Interval(NamedTuple):
    """From low to high, which may be the smaller. An end that is None is infinite."""

    low: Term | None
    high: Term | None

    @staticmethod
    def of(term: Term) -> Interval:
        return _interval(term.data, *parts(term, *INTEGRALS, *EXISTENCE)[1:])

    def _node(self, ops: tuple[str, str], function: Term) -> Term:
        low, high = self
        if low is None:
            return node(ops[1], function, ZERO if high is None else high, data="line" if high is None else "-oo")
        return node(ops[1], function, low, data="oo") if high is None else node(ops[0], function, low, high)

    def integral(self, function: Term) -> Term:
        return self._node(INTEGRALS, function)

    def exists(self, function: Term) -> Term:
        """That the function is integrable."""
        return self._node(EXISTENCE, function)

    def ordered(self, op: str) -> Term:
        """That low < high, or low ≤ high."""
        return TRUE if self.low is None or self.high is None else node(op, self.low, self.high)

    def contains(self, x: Term) -> Term:
        """That x is strictly between the ends."""
        low, high = self
        if low is None or high is None:
            return all_of([Interval(low, x).ordered("lt"), Interval(x, high).ordered("lt")])
        return ((low < x) & (x < high)) | ((high < x) & (x < low))

    def throughout(self, claim: Claim, hint: str = "") -> Term:
        return forall(REAL, lambda x: provided(self.contains(x), claim(x)), hint)

    def at_ends(self, op: str, function: Term) -> tuple[Term, Term]:
        """A limit, or a claim about one, at each end from inside. The ends are in order."""
        low, high = self
        first = node(op, function, ZERO, data="-oo") if low is None else node(op, function, low, data="+")
        return first, node(op, function, ZERO, data="oo") if high is None else node(op, function, high, data="-")


def _interval(ray: str | None, *ends: Term) -> Interval:
    return Interval(*ends) if ray is None else Interval(*(ends[0] if ray == side else None for side in RAYS[:2]))


def _infinite(result: Sort) -> Callable[..., Sort]:
    def infer(ray: str, function: Term, end: Term) -> Sort:
        body_of(function, "scalar", "real")
        return sorted_as(result, ray in RAYS and (ray != "line" or end == ZERO), "there is no such infinite range")

    return infer


def _on_interval(claim: Claim, function: Term, a: Term, b: Term) -> Term:
    return Interval(a, b).throughout(claim, function.hint)


def _on_ray(claim: Claim, ray: str, function: Term, end: Term) -> Term:
    return _interval(ray, end).throughout(claim, function.hint)


def _has_integral(function: Term, a: Term, b: Term) -> Term:
    return Interval(a, b).exists(function)


def _has_on_ray(ray: str, function: Term, end: Term) -> Term:
    return _interval(ray, end).exists(function)


declare("integral", "lambda scalar scalar", binder(REAL, "scalar", "real"), domain=_has_integral, reads=_on_interval)
declare("has_integral", "lambda scalar scalar", binder(BOOL, "scalar", "real"), reads=_on_interval)
declare("infinite_integral", "data lambda scalar", _infinite(REAL), domain=_has_on_ray, reads=_on_ray)
declare("has_infinite_integral", "data lambda scalar", _infinite(BOOL), reads=_on_ray)


@rule
def reverse_integral(term: Term) -> Term:
    """∫ from b to a is minus ∫ from a to b, if either exists, and ∫ from a to a is 0. Warrant: definition."""
    f, a, b = parts(term, "integral")
    exists, back = Interval(a, b).exists(f), Interval(b, a)
    return all_of(
        [eq(exists, back.exists(f)), exists >> eq(term, -back.integral(f)), eq(a, b) >> (exists & eq(term, 0))]
    )


@rule
def split_integral(term: Term, point: Term) -> Term:
    """If the integrals up to a point and on from it exist, they add up to the whole. What is integrable is so on a
    part. Warrant: additivity of the integral."""
    whole, f = Interval.of(term), term.args[0]
    first, second = Interval(whole.low, point), Interval(point, whole.high)
    both = first.exists(f) & second.exists(f)
    joined = both >> (whole.exists(f) & eq(whole.integral(f), first.integral(f) + second.integral(f)))
    return joined & (all_of([whole.exists(f), first.ordered("le"), second.ordered("le")]) >> both)


@rule
def continuous_integrand(term: Term) -> Term:
    """A function is integrable over a bounded interval if it is continuous inside and has a limit at each end.
    Warrant: it is bounded."""
    f, interval = parts(term, "integral")[0], Interval.of(term)
    inside = interval.throughout(lambda x: continuous(f, x))
    return all_of([interval.ordered("lt"), inside, *interval.at_ends("converges", f)]) >> interval.exists(f)


@rule
def fundamental_theorem(term: Term, antiderivative: Term) -> Term:
    """∫F′ from a to b is the difference of F's limits at the ends, if a < b, those limits exist, and F′ exists
    throughout and is integrable or nonnegative. Warrant: the fundamental theorem of calculus."""
    interval, f = Interval.of(term), term.args[0]

    def slope(x: Term) -> Term:
        return node("differentiable", antiderivative, x) & eq(node("derivative", antiderivative, x), open_with(f, x))

    absolute = interval.exists(f) | interval.throughout(lambda x: open_with(f, x) >= 0)
    conditions = [interval.ordered("lt"), interval.throughout(slope), *interval.at_ends("converges", antiderivative)]
    start, end = interval.at_ends("limit", antiderivative)
    return all_of([*conditions, absolute]) >> (interval.exists(f) & eq(interval.integral(f), end - start))


@rule
def substitution(term: Term, change: Term, way: int) -> Term:
    """∫f(x)dx = ∫f(φ(y))|φ′(y)|dy, and the one exists just when the other does.

    φ must go from one end to the other, with φ′ > 0 throughout (way 1) or φ′ < 0 (way −1). The change is written as the
    integral of φ over the range of y. Warrant: change of variables.
    """
    require(way in (1, -1), "a change of variable rises or falls")
    old, new, f, phi = Interval.of(term), Interval.of(change), term.args[0], change.args[0]

    def stretch(y: Term) -> Term:
        return way * node("derivative", phi, y)

    def reaches(limit: Term, end: Term | None, op: str) -> Term:
        return node(op, *limit.args, data=limit.data) if end is None else tends(limit, phi, end)

    monotone = new.throughout(lambda y: node("differentiable", phi, y) & (stretch(y) > 0))
    ends = map(reaches, new.at_ends("limit", phi)[::way], old, ("falls", "grows"))
    g = lam(REAL, lambda y: open_with(f, open_with(phi, y)) * stretch(y), phi.hint)
    same = eq(old.exists(f), new.exists(g)) & (old.exists(f) >> eq(old.integral(f), new.integral(g)))
    return all_of([new.ordered("lt"), monotone, *ends]) >> same
