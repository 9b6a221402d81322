"""Arithmetic on numbers that may move with a small ε > 0. Derivatives, limits and quantifiers are read off these."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from functools import cmp_to_key, partial
from types import MappingProxyType
from typing import Any, TypeAlias

from flint import fmpq

from . import reals
from .reals import ONE, ZERO, Arithmetic, fraction, rational
from .signals import Undecided, Undefined, Value, charge

Exponent: TypeAlias = Any  # an int or a Fraction; math.inf for no error at all

ORDER, MAX_TERMS, MAX_EXPONENT = 5, 40, 10**12
ages = itertools.count()


class Probe:
    """An ε, smaller than any power of an older one. It notes each expansion whose sign was asked.

    The ε of a limit has a `scale`: a list, oldest first, that grows by −1/log ε and by exponentially small numbers.
    """

    whole = False  # whether 1/ε is an integer
    nesting = 0  # how many times a function was replaced by its slope on the way here
    logarithm: Value = None  # of ε, as an expansion of the probe before it in the scale

    def __init__(self, age: tuple[int, int] | None = None, scale: list[Probe] | None = None) -> None:
        self.age, self.scale = age or (next(ages), 0), scale
        self.asked: list[Expansion] = []

    @staticmethod
    def of_limit() -> Probe:
        probe = Probe()
        probe.scale = [probe]
        return probe

    def neighbour(self, way: int) -> Probe:
        """The next in the scale: older for −1, younger for 1."""
        if self.scale is None:
            raise Undecided("exp or log has no expansion here")
        if self is self.scale[0 if way < 0 else -1]:
            self.scale.insert(0 if way < 0 else len(self.scale), Probe((self.age[0], self.age[1] + way), self.scale))
            if way < 0:
                self.logarithm = -self.scale[0].power(-1)
        return self.scale[self.scale.index(self) + way]

    def power(self, exponent: Exponent) -> Expansion:
        return Expansion(self, [(exponent, ONE)])

    def met_no_tie(self) -> bool:
        """Whether each sign that was asked holds at ε = 0 too, so that what was computed is analytic there."""
        return all(asked.order == 0 and sign(asked.coefficient(0)) for asked in list(self.asked))


class Expansion(Arithmetic):
    """Σ c ε^e + O(ε^e') for each e' below `error`, as ε falls to 0. A coefficient may be one in an older probe."""

    __slots__ = ("error", "probe", "terms")

    def __init__(self, probe: Probe, terms: Iterable[tuple[Exponent, Value]], error: Exponent = math.inf) -> None:
        totals: dict[Exponent, Value] = {}
        for exponent, amount in terms:
            if abs(exponent) > MAX_EXPONENT or exponent.denominator > MAX_EXPONENT:
                raise Undecided("an expansion has too high a power")
            if exponent < error:
                totals[exponent] = totals[exponent] + amount if exponent in totals else amount
        self.probe, self.error = probe, error
        self.terms = {e: totals[e] for e in sorted(totals) if type(totals[e]) is not fmpq or totals[e]}
        charge(2 + 2 * len(totals))
        if len(self.terms) > MAX_TERMS:
            raise Undecided("an expansion is too long")

    @property
    def order(self) -> Exponent:
        return next(iter(self.terms), self.error)

    def __add__(self, other: Value) -> Value:
        x, y = _together(self, other)
        return Expansion(x.probe, [*x.terms.items(), *y.terms.items()], min(x.error, y.error))

    def __mul__(self, other: Value) -> Value:
        x, y = _together(self, other)
        products = [(e + f, a * b) for e, a in x.terms.items() for f, b in y.terms.items()]
        return Expansion(x.probe, products, min(x.error + y.order, y.error + x.order))

    def coefficient(self, exponent: Exponent) -> Value:
        if self.error <= exponent:
            raise Undecided("an expansion is too short")
        return self.terms.get(exponent, ZERO)

    def leading(self) -> tuple[Exponent, Value]:
        """The first term that is not zero."""
        self.probe.asked.append(self)
        for exponent, amount in self.terms.items():
            if sign(amount):
                return exponent, amount
        if self.error < math.inf:
            raise Undecided("an expansion is too short")
        return math.inf, ZERO

    def after(self, exponent: Exponent) -> Expansion:
        return Expansion(self.probe, [term for term in self.terms.items() if term[0] > exponent], self.error)

    def escape(self) -> int:
        """1 or −1 if it tends to ∞ or −∞, and 0 if it converges."""
        direction = next((way for e, amount in self.terms.items() if e < 0 and (way := sign(amount))), 0)
        if not direction:
            self.coefficient(0)
        return direction


def expansion(x: Value, probe: Probe) -> Expansion:
    """The number as an expansion of the newest probe."""
    return x if type(x) is Expansion and x.probe is probe else Expansion(probe, [(0, x)])


def _together(x: Expansion, y: Value) -> tuple[Expansion, Expansion]:
    probe = y.probe if type(y) is Expansion and y.probe.age > x.probe.age else x.probe
    return expansion(x, probe), expansion(y, probe)


def sign(x: Value) -> int:
    return sign(x.leading()[1]) if type(x) is Expansion else reals.sign(x)


def compare(x: Value, y: Value) -> int:
    return 0 if x is y else sign(x - y)


by_size = cmp_to_key(compare)


def integer(x: Value) -> int:
    if type(x) is not fmpq or x.q != 1:
        raise Undecided("an index or a size is not known exactly")
    return int(x.p)


def total(parts: Sequence[Value]) -> Value:
    """The sum of one or more, by halves so that the record of how it was computed stays shallow."""
    half = len(parts) // 2
    return sum(parts[1:], parts[0]) if half < 8 else total(parts[:half]) + total(parts[half:])


def taylor(derivatives: Sequence[Value], small: Expansion) -> Value:
    """An analytic function a small step away from where it has this value and these derivatives."""
    result = Expansion(small.probe, [], len(derivatives) * small.order)
    step = expansion(ONE, small.probe)
    for k, derivative in enumerate(derivatives):
        result += step * derivative
        step = Expansion(small.probe, step.terms.items(), min(step.error, result.error)) * small * fmpq(1, k + 1)
    return result


def _alternation(exponent: Expansion) -> Value:
    """(−1)^exponent, where that is an even multiple of an integer that grows, plus a constant."""
    growing = [(e, amount) for e, amount in exponent.terms.items() if e]
    even = all(e < 0 and e % 1 == 0 and integer(amount) % 2 == 0 for e, amount in growing)
    if not (exponent.probe.whole and exponent.error == math.inf and even):
        raise Undecided("a negative number is raised to a moving power")
    return -ONE if integer(exponent.coefficient(0)) % 2 else ONE


def power(base: Value, exponent: Value) -> Value:
    natural = type(exponent) is fmpq and exponent.q == 1 and exponent >= ZERO
    if natural and (type(base) is not Expansion or exponent < MAX_TERMS):
        if type(base) is Expansion:
            return math.prod([base] * int(exponent.p), start=ONE)
        return reals.power(base, exponent) if exponent and (type(base) is not fmpq or base) else ZERO**exponent.p
    side = sign(base)
    if side == 0:
        if sign(exponent) < 0:
            raise Undefined
        return ZERO if sign(exponent) else ONE
    if side < 0:
        if type(exponent) is Expansion:
            return power(-base, exponent) * _alternation(exponent)
        whole = floor(exponent)
        if compare(whole, exponent):
            raise Undefined
        exponent = whole
    if type(exponent) is not fmpq:
        return elementary("exp", exponent * elementary("log", base))
    if type(base) is not Expansion:
        return reals.power(base, exponent)
    order, lead = base.leading()
    rest = base.after(order) * base.probe.power(-order) * power(lead, -ONE)
    falling = [math.prod((exponent - j for j in range(k)), start=ONE) for k in range(ORDER)]
    return taylor(falling, rest) * base.probe.power(order * fraction(exponent)) * power(lead, exponent)


def _log(x: Expansion) -> Value:
    order, lead = x.leading()
    rest = x.after(order) * x.probe.power(-order) * power(lead, -ONE)
    result = taylor([ZERO, *(fmpq((-1) ** k * math.factorial(k)) for k in range(ORDER - 1))], rest)
    if order:
        x.probe.neighbour(-1)
        result += x.probe.logarithm * rational(order)
    return result + elementary("log", lead)


def _exp(x: Expansion) -> Value:
    way = x.escape()
    if way < 0 and (x.probe.scale is None or x.error <= 0):
        return Expansion(x.probe, [], ORDER)
    result = taylor([ONE] * ORDER, x.after(0)) * elementary("exp", x.coefficient(0))
    if not way:
        return result
    large, tiny = Expansion(x.probe, [term for term in x.terms.items() if term[0] < 0]), x.probe.neighbour(1)
    if tiny.logarithm is None:
        tiny.logarithm = large * fmpq(-way)
    ratio = reals.guess(large.leading()[1] * power(tiny.logarithm.leading()[1], -ONE))
    if compare(large, tiny.logarithm * ratio):
        raise Undecided("two exponentials cannot be compared")
    return tiny.power(fraction(ratio)) * result


def _sine(quarter_turns: int, x: Expansion) -> Value:
    if x.escape():
        raise Undecided("sin and cos have no expansion at infinity")
    sin, cos = elementary("sin", x.coefficient(0)), elementary("cos", x.coefficient(0))
    return taylor([[sin, cos, -sin, -cos][(k + quarter_turns) % 4] for k in range(ORDER)], x.after(0))


# Any other function is expanded from its slope, in scalars.py. That is slower, and only where it is smooth.
_EXPANSIONS: dict[str, Callable[[Expansion], Value]] = {
    "exp": _exp,
    "log": _log,
    "sin": partial(_sine, 0),
    "cos": partial(_sine, 1),
}
EXPANSIONS = MappingProxyType(_EXPANSIONS)


def elementary(name: str, x: Value) -> Value:
    """One of the functions in EXPANSIONS, inside its domain."""
    return EXPANSIONS[name](x) if type(x) is Expansion else reals.elementary(name, x)


def tendency(x: Value, probe: Probe) -> tuple[int, Value]:
    """As ε falls to 0: (0, the limit), or (±1, None) if that is ±∞."""
    for level in reversed(probe.scale or [probe]):
        x = expansion(x, level)
        if way := x.escape():
            return way, None
        x = x.coefficient(0)
    return 0, x


def floor(x: Value) -> Value:
    if type(x) is not Expansion:
        return reals.floor(x)
    if x.escape():
        raise Undecided("a growing number is rounded")
    whole = floor(x.coefficient(0))
    # Both ends are compared, so that the probe learns how far the answer holds.
    return next(n for n in (whole, whole - 1) if compare(n, x) <= 0 and compare(x, n + 1) < 0)
