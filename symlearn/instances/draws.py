"""Numbers to try. Each trial keeps to one style, since a failure often needs all its values to be of one kind."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from flint import fmpq

from ..exact.reals import HALF, ONE, ZERO, rational
from ..exact.signals import Value
from ..kernel.terms import Term
from .numbers import rounded
from .survey import Survey


@dataclass
class Range:
    low: Value = None
    high: Value = None
    open_low: bool = False
    open_high: bool = False
    among: list[Value] | None = None
    edge: Value = None  # where a hypothesis is tight

    def __contains__(self, x: Value) -> bool:
        if self.among is not None:
            return x in self.among
        above = self.low is None or x > self.low or (x == self.low and not self.open_low)
        return bool(above and (self.high is None or x < self.high or (x == self.high and not self.open_high)))

    def whole(self) -> Range:
        """The integers in it."""
        low, high = self.low, self.high
        if low is not None:
            low = fmpq(low.floor() + 1 if self.open_low else low.ceil())
        if high is not None:
            high = fmpq(high.ceil() - 1 if self.open_high else high.floor())
        return Range(low, high, among=self.among)

    def nearest(self, x: Value) -> Value:
        """A value in it close to x, if it is not empty."""
        if x in self:
            return x
        if self.among:
            return min(self.among, key=lambda option: abs(option - x))
        below = self.low is not None and x <= self.low
        end, other, is_open = (self.low, self.high, self.open_low) if below else (self.high, self.low, self.open_high)
        if not is_open:
            return end
        step = abs(x - end) or ONE
        step = step if other is None else min(step, abs(other - end) * HALF)
        return end + step if below else end - step


def _numbers(text: str) -> list[Value]:
    return [fmpq(*map(int, word.split("/"))) for word in text.split()]


_GENERIC = _numbers("2 3 -1 -2 1/2 1 -3 5 -1/2 3/2 4 1/3 -5 7/2")
_SMALL = _numbers("0 1 -1 2 1/2 -2 0 1")
_SHARES = _numbers("1/2 1/2 1/3 2/3 1/4 3/4 1/10 9/10 1/100 99/100")
_STEEP = _numbers("0 1/1000000000 1/10000 999999/1000000 1 3/2 20 40 100 1000 2500")
_EXTREME = (3, 4, 6, 9, 12, 20, 50, 120, 300, 450, 1100)


def _signed(rng: Random, x: Value) -> Value:
    return x if rng.random() < 0.65 else -x


def _constant(rng: Random, survey: Survey) -> Value:
    x, y = (rational(rng.choice(survey.constants)) or ONE for _ in range(2))
    return _signed(rng, rng.choice((x, x, x, 1 / x, x + y, x - y, x * y, x / y, x * x)))


def _extreme(rng: Random, survey: Survey) -> Value:
    if rng.random() < 0.4:
        return rng.choice(_SMALL)
    return _signed(rng, fmpq(10) ** (rng.choice(_EXTREME) * rng.choice((1, -1))))


PALETTES: dict[str, Callable[[Random, Survey], Value]] = {
    "generic": lambda rng, _: rng.choice(_GENERIC),
    "small": lambda rng, _: rng.choice(_SMALL),
    "binary": lambda rng, _: ONE if rng.random() < 0.5 else ZERO,
    "zero": lambda rng, _: ZERO,
    "one": lambda rng, _: ONE,
    "signs": lambda rng, _: fmpq(rng.randrange(-1, 2)),
    "positive": lambda rng, _: abs(rng.choice(_GENERIC)),
    "shares": lambda rng, _: rng.choice(_SHARES),
    "fine": lambda rng, _: _signed(rng, fmpq(rng.randrange(1, 40), 20)),
    "slight": lambda rng, _: _signed(rng, fmpq(rng.randrange(1, 30), 100)),
    "wide": lambda rng, _: _signed(rng, rounded(10 ** rng.uniform(-2.5, 2.5), 1)),
    "constants": _constant,
    "extreme": _extreme,
}
# For floats. Short binary fractions keep ties and singular matrices exact.
_FOR_FLOATS: dict[str, Callable[[Random, Survey], Value]] = {
    "eighths": lambda rng, _: fmpq(rng.randint(-24, 24), 8),
    "unit": lambda rng, _: fmpq(rng.randint(1, 31), 32),
    "normal": lambda rng, _: rounded(rng.gauss(0, 2), 16),
    "steep": lambda rng, _: rng.choice(_STEEP) * rng.choice((1, -1)),
}
_ALL_PALETTES = PALETTES | _FOR_FLOATS


@dataclass
class Style:
    rng: Random
    survey: Survey
    palette: str
    sizes: tuple[int, ...]  # what an integer is drawn from, counted from 1 at its lower bound
    atoms: int = 2
    two_valued: bool = False  # whether random variables and functions keep to two values, the ends of any range
    level: bool = False  # whether a sequence or matrix mostly repeats one value
    centred: bool = False  # whether the atoms of a law are equally likely, and come in pairs x and −x
    tight: bool = False  # whether an inequality that has an edge is met with equality
    crossed: bool = False  # whether atoms share values, so that no variable is a function of another
    period: int = 0  # if not 0, sequences repeat after so many terms
    _usual: dict[object, Value] = field(default_factory=dict, init=False)

    def entry(self, room: Range, name: Term, face: int) -> Value:
        """One of the numbers that make up a variable's value at an atom."""
        if self.tight and room.edge is not None:
            return room.nearest(room.edge)
        if self.centred and name.random:
            size: Value = self._usual.setdefault((name, face // 2, "size"), abs(self.real(Range())))
            return room.nearest(-size if face % 2 else size)
        if self.crossed and name.random and face > 2 and self.rng.random() < 0.8:
            return room.nearest(self._usual.get((name, self.rng.randrange(3)), ZERO))
        if self.level and (name, face) in self._usual and self._usual[name, face] in room and self.rng.random() < 0.9:
            return self._usual[name, face]
        if self.two_valued and not room.among and (name.random or name.sort.kind == "function"):
            high = face % 2 if name.random and self.rng.random() < 0.7 else self.rng.randrange(2)
            x = room.nearest(fmpq(high))
            if room.low is not None and room.high is not None:
                x = room.nearest(room.high if high else room.low)
        else:
            x = self.real(room)
        self._usual.setdefault((name, face), x)
        return x

    def real(self, room: Range) -> Value:
        rng = self.rng
        if room.among:
            return rng.choice(room.among)
        x = _ALL_PALETTES[self.palette](rng, self.survey)
        if room.low is None and room.high is None:
            return x
        if x in room and rng.random() < 0.6:
            return x
        if room.low is None or room.high is None:
            return room.nearest(room.high - abs(x) if room.low is None else room.low + abs(x))
        share = abs(x) if abs(x) <= 1 and self.palette != "generic" else rng.choice(_SHARES)
        share = share if rng.random() < 0.5 else 1 - share
        return room.nearest(room.low + (room.high - room.low) * share)

    def integer(self, room: Range) -> Value:
        if room.among:
            return self.rng.choice(room.among)
        step = fmpq(self.rng.choice(self.sizes) - 1)
        if self.palette in ("extreme", "constants") and self.rng.random() < 0.3:
            step = fmpq(abs(self.real(Range())).floor())
        if room.low is None:
            return _signed(self.rng, step + self.rng.randrange(2)) if room.high is None else room.high - step
        if room.high is not None and room.low + step > room.high >= room.low:
            return room.high - self.rng.randrange(int(room.high - room.low) + 1)
        return room.low + step

    def weight(self) -> Value:
        if self.centred:
            return ONE
        if self.palette in ("wide", "extreme", "slight", "unit"):
            return fmpq(math.ceil(10 ** self.rng.uniform(-0.5, 2.5)))
        uneven = self.palette in ("generic", "fine", "positive", "small", "eighths")
        return fmpq(self.rng.choice((1, 1, 1, 2, 3)) if uneven else 1)
