"""Defaults and checks of users' options."""

import math
from contextlib import suppress
from numbers import Integral, Number
from typing import Any

from .errors import BadValue

TRIALS, FALSE_ALARM_RATE = 20_000, 1e-4  # of a simulation, by default


def whole(name: str, value: object, low: int, high: float = math.inf) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or not low <= int(value) <= high:
        allowed = f"from {low}" if high == math.inf else f"from {low} to {high:,}"
        raise BadValue(f"{name} must be a whole number {allowed}, not {value!r}")
    return int(value)


def chance(name: str, value: object) -> float:
    if not 0 < _as_float(value) < 1:
        raise BadValue(f"{name} must be a number between 0 and 1, not {value!r}")
    return _as_float(value)


def nonnegative(name: str, value: object) -> float:
    if not 0 <= _as_float(value) < math.inf:
        raise BadValue(f"{name} must be a nonnegative number, not {value!r}")
    return _as_float(value)


def _as_float(value: Any) -> float:
    """NaN unless it is a real number, of Python, NumPy or SymPy."""
    with suppress(TypeError, OverflowError):
        if isinstance(value, Number) and not isinstance(value, bool):
            return float(value)  # type: ignore[arg-type]
    return math.nan
