"""The evaluator's numbers as floats, as short rationals and as terms."""

import math
from contextlib import suppress

from flint import fmpq

from ..exact.asymptotics import Expansion, compare
from ..exact.matrices import Matrix, entries
from ..exact.reals import Real, fraction, guess
from ..exact.signals import Undecided, Value
from ..kernel.terms import Term, matrix_sort, node, num

MAX_BITS = 10_000  # of a number that is printed


def simplified(value: Value) -> Value:
    """With each number that is secretly a short rational, such as exp(log 2), made one."""
    if type(value) is Matrix:
        return value.map(simplified)
    if type(value) is Real:
        with suppress(Undecided):
            return value if compare(value, guess(value)) else guess(value)
    return value


def literal(value: Value) -> Term | None:
    """The term for a rational number or matrix, unless it is too long to print."""
    numbers = entries(value)
    if not all(type(x) is fmpq and x.height_bits() <= MAX_BITS for x in numbers):
        return None
    terms = [num(fraction(x)) for x in numbers]
    return node("table", *terms, data=matrix_sort(*value.shape)) if type(value) is Matrix else terms[0]


def approximately(x: Value) -> float:
    if type(x) is Expansion:
        return math.nan
    try:
        return float(x.ball if type(x) is Real else x)
    except OverflowError:
        return math.inf if x > 0 else -math.inf


def rounded(x: float, digits: int) -> Value:
    """To so many significant decimal digits."""
    mantissa, exponent = f"{x:.{digits - 1}e}".split("e")
    return fmpq(int(mantissa.replace(".", ""))) * fmpq(10) ** (int(exponent) - digits + 1)
