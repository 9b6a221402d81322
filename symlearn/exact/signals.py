"""The two ways in which evaluation ends without a value, neither of which leaves `judge`; and the count of work."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeAlias

from ..kernel.errors import SymlearnError
from ..kernel.terms import Term

# A truth value, a number (fmpq, Real or Expansion), a Matrix, a tuple of values, or a function on values.
Value: TypeAlias = Any
Bindings: TypeAlias = tuple[Value, ...]  # the values of the bound variables, innermost first


class Undecided(SymlearnError):
    """Nothing certain can be said."""


class Undefined(SymlearnError):
    """A term certainly has no value. The evaluator fills in which."""

    term: Term | None = None  # the innermost such term
    bindings: Bindings = ()  # of that term's bound variables
    whole: Term | None = None  # the smallest term round it with no loose bound variable


# Arithmetic that costs more than a step reports here, so that a limit on steps is also a limit on time.
meter: ContextVar[Callable[[int], None]] = ContextVar("meter", default=lambda _: None)


def charge(steps: int) -> None:
    meter.get()(steps)
