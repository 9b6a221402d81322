"""Real numbers: an fmpq where the value is plainly rational, else a Real that knows how it was computed."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from ..theories.enclosures import working_precision
from ..theories.functions import FUNCTIONS
from . import identities
from .signals import Undecided, Value, charge

ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
_QUICK = ("add", "mul", "pow", "exp", "log")  # others, such as Γ, slow down far more as the precision grows
PRECISIONS = (256, 4096)  # in bits, tried when a double's worth does not decide
MAX_BITS = 20_000  # a longer rational power is enclosed instead


def rational(value: Fraction | int) -> Value:
    return fmpq(value.numerator, value.denominator)


def fraction(value: Value) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _ball_power(base: Any, exponent: Any) -> Any:
    return base * base if exponent == 2 else base**exponent


_BALLS: dict[str, Callable[..., Any]] = {"add": operator.add, "mul": operator.mul, "pow": _ball_power}
_BALLS |= {name: function.enclose for name, function in FUNCTIONS.items() if function.enclose}
_FORMS: dict[str, Callable[..., identities.Form]] = {
    "add": identities.add,
    "mul": identities.mul,
    "exp": identities.exp,
    "log": identities.log,
}


class Arithmetic:
    """Subtraction and the reflected operators, from + and *."""

    __slots__ = ()

    def __add__(self, other: Value) -> Value:
        raise NotImplementedError

    def __mul__(self, other: Value) -> Value:
        raise NotImplementedError

    def __radd__(self, other: Value) -> Value:
        return self.__add__(other)

    def __rmul__(self, other: Value) -> Value:
        return self.__mul__(other)

    def __neg__(self) -> Value:
        return self * -ONE

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other


class Real(Arithmetic):
    """One real number, inside `ball`: an operation on other numbers, or else known by the ball alone."""

    __slots__ = ("args", "ball", "op")

    def __init__(self, op: str, *args: Value, ball: Any = None) -> None:
        self.op, self.args = op, args
        self.ball: Any = _BALLS[op](*map(enclosure, args)) if ball is None else ball

    def __add__(self, other: Value) -> Value:
        if type(other) is fmpq:
            return Real("add", self, other, ball=self.ball + other) if other else self
        return Real("add", self, other, ball=self.ball + other.ball) if type(other) is Real else NotImplemented

    def __mul__(self, other: Value) -> Value:
        if type(other) is fmpq:
            return Real("mul", self, other, ball=self.ball * other) if other else ZERO
        return Real("mul", self, other, ball=self.ball * other.ball) if type(other) is Real else NotImplemented


def effort(x: Value) -> int:
    """Roughly, the steps that one operation on a number takes. Reducing a long fraction is worse than linear."""
    if type(x) is not fmpq:
        return 4
    length: int = x.height_bits() >> 7
    return 1 + length + length * length // 32


def enclosure(x: Value) -> Any:
    return x.ball if type(x) is Real else arb(x)


def refined(x: Value, done: dict[Real, Any]) -> Any:
    """An enclosure at the working precision."""
    if type(x) is not Real or x.op not in _BALLS:
        return enclosure(x)
    if x not in done:
        charge(2 + (ctx.prec // 256 if x.op in _QUICK else (ctx.prec // 64) ** 2))
        done[x] = _BALLS[x.op](*[refined(arg, done) for arg in x.args])
    return done[x]


def _form(x: Value, done: dict[Real, identities.Form]) -> identities.Form:
    if type(x) is not Real:
        return identities.constant(fraction(x))
    if x not in done:
        charge(10)
        args = [_form(arg, done) for arg in x.args]
        if x.op == "pow":
            done[x] = identities.power(args[0], fraction(x.args[1]))
        else:
            done[x] = _FORMS[x.op](*args) if x.op in _FORMS else identities.opaque(x.op if x.op in _BALLS else x, *args)
    return done[x]


def _cancels(x: Real) -> bool:
    try:
        return not _form(x, {})[0]
    except Undecided:
        return False


def sign(x: Value) -> int:
    if type(x) is fmpq:
        return 1 if x > ZERO else -1 if x else 0
    ball = x.ball
    for bits in (*PRECISIONS, None):
        # A comparison of balls is true only when it is certain.
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
        if ball.is_zero() or (bits == PRECISIONS[-1] and _cancels(x)):
            return 0
        if bits:
            with working_precision(bits):
                ball = refined(x, {})
    raise Undecided("two numbers are too close to compare")


def power(base: Value, exponent: Value) -> Value:
    """The exponent is rational, and the power has a value."""
    if type(base) is fmpq and abs(exponent.p) * base.height_bits() <= MAX_BITS and exponent.q <= MAX_BITS:
        degree = int(exponent.q)
        root = base if degree == 1 else fmpq(base.p.root(degree), base.q.root(degree))
        if degree == 1 or root**degree == base:
            return root ** int(exponent.p)
    return Real("pow", base, exponent)


def elementary(name: str, *args: Value) -> Value:
    """A function of the kernel's table, inside its domain."""
    function = FUNCTIONS[name]
    if all(type(arg) is fmpq for arg in args):
        if function.enclose is None and any(abs(arg) > MAX_BITS // 10 for arg in args):
            raise Undecided(f"the arguments of {name} are too large")
        if (exact := function.exact(*map(fraction, args))) is not None:
            return rational(exact)
    if function.enclose is None:
        raise Undecided(f"{name} needs exact arguments")
    return Real(name, *args)


def guess(x: Value) -> Value:
    """A short rational that the number may equal. The caller must check."""
    if type(x) is not Real or not abs(x.ball) < 1e300:
        return x if type(x) is fmpq else ZERO
    return rational(Fraction(float(x.ball)).limit_denominator(10_000))


def floor(x: Value) -> Value:
    if type(x) is fmpq:
        return fmpq(x.floor())
    with working_precision(PRECISIONS[0]):
        ball = refined(x, {})
        nearest = (ball.mid() + HALF).floor().unique_fmpz() if ball.rad() < 0.25 and abs(ball) < 2**200 else None
    if nearest is None:
        raise Undecided("a number is not known well enough to round")
    return fmpq(nearest) - int(sign(x - fmpq(nearest)) < 0)
