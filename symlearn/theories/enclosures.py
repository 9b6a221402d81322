"""Rigorous bounds on constants, by Arb."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from ..kernel.build import between
from ..kernel.errors import RuleError, check_time, require
from ..kernel.terms import INT, Term
from ..kernel.theorem import rule
from .functions import FUNCTIONS

MAX_BITS = 4096
_precision = threading.RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Arb's precision is one setting for all threads, so they take turns."""
    from flint import ctx

    with _precision, ctx.workprec(bits):
        yield


def enclosure(term: Term, bits: int) -> tuple[Fraction, Fraction]:
    """Rationals below and above a term without variables, about `bits` binary digits apart."""
    require(2 <= bits <= MAX_BITS, "the precision is out of range")
    with working_precision(bits):
        ball = _ball(term)
        return _exact(ball.lower()), _exact(ball.upper())


def _exact(point: Any) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    require(abs(exponent) <= MAX_BITS, "the constant is too large or too small")
    return mantissa * Fraction(2) ** exponent


def _ball(term: Term) -> Any:
    """Arb gives a ball that is not finite wherever an argument may leave a function's domain."""
    from flint import arb, fmpq

    check_time()
    args = [_ball(arg) for arg in term.args]
    ball: Any
    if term.op == "num":
        ball = arb(fmpq(*term.data.as_integer_ratio()))
    elif term.op in ("add", "mul"):
        ball = sum(args) if term.op == "add" else math.prod(args)
    elif term.op == "pow" and (args[0] > 0 or (term.args[1].sort == INT and args[0] < 0)):
        ball = args[0] ** args[1]
    elif term.op in FUNCTIONS and (enclose := FUNCTIONS[term.op].enclose):
        ball = enclose(*args)
    else:
        raise RuleError("Arb cannot enclose {}", term)
    require(ball.is_finite(), "the constant may have no value")
    return ball


@rule
def enclose(term: Term, bits: int) -> Term:
    """A constant lies between the two rationals that Arb computes for it. Warrant: interval arithmetic, by Arb."""
    low, high = enclosure(term, bits)
    return between(low, term, high)
