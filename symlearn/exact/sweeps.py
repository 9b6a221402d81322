"""Going along a line on which a function falls into finitely many pieces, between roots of polynomials."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from .asymptotics import Expansion, Probe, by_size, power, sign, total
from .matrices import real_roots
from .reals import ONE
from .signals import Undecided, Value, charge

MAX_PIECES = 200


def coefficients(x: Expansion, direction: int = 1) -> list[Value]:
    """Of an expansion that is exactly a polynomial in ε (or in 1/ε, if the direction is −1), lowest first."""
    if x.error < math.inf or any(exponent * direction < 0 or exponent % 1 for exponent in x.terms):
        raise Undecided("a piece is no polynomial")
    degree = max((int(abs(exponent)) for exponent, amount in x.terms.items() if sign(amount)), default=0)
    charge(degree)
    return [x.coefficient(k * direction) for k in range(degree + 1)]


def polynomial_at(polynomial: list[Value], x: Value) -> Value:
    return total([amount * power(x, fmpq(k)) for k, amount in enumerate(polynomial)])


def crossings(probe: Probe, direction: int = 1) -> Iterator[Value]:
    """Where a sign that was asked may change."""
    for asked in list(probe.asked):
        polynomial = coefficients(asked, direction)
        if len(polynomial) == 2:
            yield -polynomial[0] * power(polynomial[1], -ONE)
        elif len(polynomial) > 2:
            if any(type(amount) is not fmpq for amount in polynomial):
                raise Undecided("a piece ends at a root that is not known")
            yield from real_roots(fmpq_poly(polynomial))


class Piece(NamedTuple):
    """For every ε between 0 and the length (None if endless), the function at start ± ε is the result."""

    start: Value
    length: Value
    result: Value
    probe: Probe


def pieces(function: Callable[[Value], Value], start: Value, way: Value) -> Iterator[Piece]:
    for _ in range(MAX_PIECES):
        probe = Probe()
        result = function(probe.power(1) * way + start)
        length = min((root for root in crossings(probe) if sign(root) > 0), key=by_size, default=None)
        yield Piece(start, length, result, probe)
        if length is None:
            return
        start = start + length * way
    raise Undecided("a function has too many pieces")
