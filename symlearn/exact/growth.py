"""Enclosures of a function for all v ≥ 1 at once, which bound the tail of an integral or a series.

A `Part` stands for size · exp(Σ rate · φₚ(v)), where φₚ(v) = (vᵖ − 1)/p and φ₀ = log. Each φₚ is nonnegative, and grows
with p. The size and the rates are balls, and what they enclose may vary with v.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, arb_series

from ..theories.functions import FUNCTIONS
from .integrands import Unenclosed, finite
from .reals import rational
from .signals import charge

MAX_PARTS = 10
LOG = Fraction(0)
SHARE = arb(0.5, 0.5)  # from 0 to 1
Rates = dict[Fraction, Any]


class Part(NamedTuple):
    size: Any
    rates: Rates

    def __mul__(self, other: Part) -> Part:  # type: ignore[override]
        return Part(self.size * other.size, _added(self.rates, other.rates))


def _added(first: Rates, second: Rates, sign: int = 1) -> Rates:
    rates = {p: first.get(p, 0) + sign * second.get(p, arb(0)) for p in first | second}
    return {p: rate for p, rate in rates.items() if not rate.is_zero()}


def _power_above(rates: Rates) -> Any:
    """A c for which the exponential is at most vᶜ; or nan, of which no comparison is true."""
    power = arb(0)
    for p in sorted(rates, reverse=True):
        power = (power + finite(rates[p])).upper()
        if p and not power <= 0:
            return arb.nan()
    return power


def _exact(point: Any) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    if abs(exponent) > 1000:
        raise Unenclosed
    return mantissa * Fraction(2) ** exponent


class Growth:
    """A sum of parts."""

    def __init__(self, parts: Iterable[Part]) -> None:
        merged: dict[object, Part] = {}
        for size, rates in parts:
            charge(3)
            exact = all(rate.is_exact() for rate in rates.values())
            key = frozenset((p, rate.man_exp()) for p, rate in rates.items()) if exact else object()
            merged[key] = Part(finite(size) + (merged[key].size if key in merged else 0), rates)
        self.parts = [part for part in merged.values() if not part.size.is_zero()]
        if len(self.parts) > MAX_PARTS:
            self.parts = [self.as_one()]

    def __add__(self, other: Growth) -> Growth:
        return Growth(self.parts + other.parts)

    def __mul__(self, other: Growth) -> Growth:
        return Growth(ours * theirs for ours in self.parts for theirs in other.parts)

    def as_one(self) -> Part:
        """In terms of the part that outgrows the rest, or else of a bound on them all."""
        charge(2 * len(self.parts) ** 2)
        for lead in self.parts:
            others = [part for part in self.parts if part is not lead]
            if all(_power_above(_added(part.rates, lead.rates, -1)) <= 0 for part in others):
                return Part(sum((part.size * SHARE for part in others), lead.size), lead.rates)
        levels = {p for part in self.parts for p in part.rates}
        rates = {p: max(finite(part.rates.get(p, arb(0))).upper() for part in self.parts) for p in levels}
        return Part(sum((part.size * SHARE for part in self.parts), arb(0)), _added(rates, {}))

    def integral(self) -> Any:
        """Over v ≥ 1, where it converges absolutely."""
        area = arb(0)
        for size, rates in self.parts:
            if not (power := _power_above(rates)) < -1:
                raise Unenclosed
            area += size / (-1 - rates[LOG]) if rates.keys() == {LOG} else size * SHARE / (-1 - power)
        return finite(area)

    def start(self) -> Any:
        """If no part grows: all its values, and by how much a sum over v = 1, 1 + h, … exceeds ∫/h."""
        return sum((part.size * SHARE for part in self.parts), arb(0))

    def about_centre(self) -> tuple[Any, Growth, Any]:
        """Its constant part, the rest, and a ball that holds all that lies between that part and the whole."""
        centre = sum((part.size for part in self.parts if not part.rates), arb(0))
        rest = Growth(part for part in self.parts if part.rates)
        bounded = all(_power_above(part.rates) <= 0 for part in rest.parts)
        return centre, rest, centre + rest.start() if bounded else arb(0, "inf")

    def diverges(self) -> bool:
        """Whether it keeps its sign, and is no smaller than a multiple of 1/v."""
        size, rates = self.as_one()
        return bool((size > 0 or size < 0) and _power_above(_added({}, rates, -1)) <= 1)


def power_of_v(size: Any, exponent: Any) -> Growth:
    return Growth([Part(size, _added({LOG: arb(exponent)}, {}))])


class Tail:
    """The stretch on which x is origin + unit · v, or origin + unit/v if the way is −1."""

    def __init__(self, origin: Any, unit: Any, way: int) -> None:
        self.x = self.constant(origin) + power_of_v(unit, way)
        self.slope = power_of_v(abs(unit), way - 1)

    def constant(self, ball: Any) -> Growth:
        return power_of_v(ball, 0)

    def sign(self, f: Growth) -> int:
        size = f.as_one().size
        return int(size > 0) - int(size < 0)

    def power(self, f: Growth, exponent: Any) -> Growth:
        centre, rest, reach = f.about_centre()
        if reach > 0:  # by the mean value theorem
            return self.constant(centre**exponent) + rest * self.constant(exponent * reach ** (exponent - 1))
        size, rates = f.as_one()
        return Growth([Part(size**exponent, _added({p: rate * exponent for p, rate in rates.items()}, {}))])

    def either(self, f: Growth, g: Growth) -> Growth:
        return f * self.constant(SHARE) + g * self.constant(SHARE)

    def function(self, name: str, f: Growth) -> Growth:
        record, (centre, rest, reach) = FUNCTIONS[name], f.about_centre()
        assert record.enclose
        if reach.is_finite() and record.slope and hasattr(arb_series, name) and record.enclose(reach).is_finite():
            slope = getattr(arb_series([reach, 1], prec=2), name)()[1]  # for the mean value theorem
            return self.constant(record.enclose(centre)) + rest * self.constant(slope)
        if name == "exp":
            result = Part(arb(1), {})
            for part in f.parts:
                result = result * _exp(*part)
            return Growth([result])
        return _log(*f.as_one()) if name == "log" else self.constant(record.enclose(reach))


def _exp(size: Any, rates: Rates) -> Part:
    if _power_above(rates) <= 0:
        return Part((size * SHARE if rates else size).exp(), {})
    if rates.keys() == {LOG} and rates[LOG].is_exact():  # vᵖ is 1 + p φₚ
        return Part(size.exp(), {_exact(rates[LOG]): size * rates[LOG]})
    least = -_power_above(_added({}, rates, -1))  # and vᶜ is at least 1 + c log v
    if not (size < 0 and least > 0):
        raise Unenclosed
    return Part(size.upper().exp() * SHARE, {LOG: size.upper() * least})


def _log(size: Any, rates: Rates) -> Growth:
    parts, start = [], finite(size.log())
    for p, rate in rates.items():
        if p:
            parts += [Part(rate / rational(p), {LOG: arb(rational(p))}), Part(-rate / rational(p), {})]
    if LOG in rates:  # k + log v lies between k and k v^(1/k)
        whole = start / rates[LOG] > 1
        lead = start if whole else 16 * rates[LOG]
        parts.append(Part(lead, {LOG: SHARE * rates[LOG] / lead}))
        start = arb(0) if whole else start - lead
    return Growth([*parts, Part(start, {})])
