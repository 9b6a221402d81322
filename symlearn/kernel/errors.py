"""What the kernel raises, and the limits that stop long work."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class SymlearnError(Exception):
    """The base of every error that symlearn raises on purpose."""


class RuleError(SymlearnError):
    """A rule was asked for something that it does not warrant.

    Arguments after the first fill its `{}`s when the message is read: a proof search reads few of them.
    """

    def __str__(self) -> str:
        return str(self.args[0]).format(*self.args[1:]) if len(self.args) > 1 else super().__str__()


class SortError(RuleError, TypeError):
    """The parts of an expression do not fit together, as when a number stands for a condition."""


class ShapeError(SortError, ValueError):
    """Two matrices have shapes that do not fit together. The message names both."""


class CaptureError(RuleError):
    """A random term would land inside an expectation that took it for a constant."""


class TooLarge(RuleError):
    """A term or a computation is past a limit, such as nesting deeper than 120 or a matrix power above 64."""


class OutOfTime(SymlearnError):
    """The limit on time or on work has been reached."""


_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)
_work: ContextVar[tuple[list[int], float] | None] = ContextVar("work", default=None)  # the count, and its limit
time_is_up = threading.Event()  # another thread sets it to stop work that is no longer wanted


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Within the block, `check_time` raises after `seconds`, or sooner if an outer limit says so."""
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


@contextmanager
def work_limit(units: float, *, apart: bool = False) -> Iterator[list[int]]:
    """Within the block, `spend` raises past so many units, whatever the machine's load. It gives the count.

    Work whose result is kept for later is counted `apart`, so that the first to ask pays no more than the next.
    """
    done, most = not apart and _work.get() or ([0], math.inf)
    token = _work.set((done, min(most, done[0] + units)))
    try:
        yield done
    finally:
        _work.reset(token)


def time_left() -> float:
    return 0 if time_is_up.is_set() else _deadline.get() - time.monotonic()


def check_time() -> None:
    """For code under a cache, which may not count its work."""
    if time_left() <= 0:
        raise OutOfTime("the time limit was reached")


def spend(units: int = 1) -> None:
    """A unit is about one use of a rule."""
    check_time()
    if work := _work.get():
        work[0][0] += units
        if work[0][0] > work[1]:
            raise OutOfTime("the limit on work was reached")


def require(condition: object, complaint: str, *details: object) -> None:
    """Test a rule's side condition."""
    if not condition:
        raise RuleError(complaint, *details)
