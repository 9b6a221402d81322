"""Between the generator's exact values and arrays of floats."""

from collections.abc import Callable, Mapping
from fractions import Fraction

import numpy as np
from flint import fmpq

from ...exact.machine import Outcome
from ...exact.matrices import Matrix, entries
from ...exact.reals import rational
from ...exact.signals import Undecided, Value
from ...instances.limits import Limit
from ...instances.numbers import approximately
from ...instances.sketch import Sketch
from ...kernel.terms import Sort, Term
from ..arrays.arithmetic import Floats
from ..arrays.scope import Scope, World

_MAX_BITS = 200  # of a number that is kept exactly


def floats(value: Value) -> Value:
    if type(value) is tuple:
        return tuple(map(floats, value))
    if callable(value):
        raise Undecided("a function has no value in floats")
    found = np.array(value.map(approximately).rows) if type(value) is Matrix else np.float64(approximately(value))
    if not np.isfinite(found).all():
        raise Undecided("a value is too large for floats")
    return found


def scope_of(values: Mapping[Term, Value]) -> Scope:
    return Scope(World(values, Floats()))


def exact(value: Value, sort: Sort, sizes: Mapping[Term, Value]) -> Value:
    """A float is the decimal that it prints as."""
    if sort.kind == "function":
        return lambda x: exact(value(scope_of(sizes), floats(x)), sort.parts[1], sizes)
    if sort.parts or not np.isfinite(value).all():
        raise Undecided("a value is no number")
    if sort.kind == "bool":
        return bool(value)
    return Matrix(value).map(_decimal) if sort.shape else _decimal(value)


def _decimal(x: Value) -> Value:
    return rational(Fraction(repr(float(x))))


def short(value: Value) -> Value:
    """Rounded to floats, unless it is a truth value or is made of short fractions."""
    if type(value) is bool or all(type(x) is fmpq and x.height_bits() < _MAX_BITS for x in entries(value)):
        return value
    return Matrix(floats(value)).map(_decimal) if type(value) is Matrix else _decimal(floats(value))


class Rounding(Sketch):
    """A sketch that is to be read in floats. So a recurrence may be irrational, and a matrix of any size."""

    supplied_function: Callable[[Term], Value | None]  # one that is drawn in floats

    def variable(self, name: Term, outcome: Outcome) -> Value:
        return self.supplied_function(name) or super().variable(name, outcome)

    def limiting(self, limit: Limit, name: Term, face: int, index: Value) -> list[Value]:
        return list(map(short, super().limiting(limit, name, face, index)))

    def shape(self, sort: Sort) -> list[int]:
        sizes = [int(self.supplied(size, (), self.nowhere)) for size in sort.shape]
        if min(sizes, default=1) < 1:
            raise Undecided("a matrix has no rows or no columns")
        return sizes
