"""Giving up on one method, so that the next has its turn. Work is counted, unless the user names a time."""

import contextlib
import math
import time
from collections.abc import Iterator
from numbers import Real

from ..kernel.errors import OutOfTime, spend, time_limit, work_limit
from ..language.errors import InvalidExpression

CLAIM_WORK, STEP_WORK = 120_000, 240_000


def require_timeout(timeout: object) -> None:
    if timeout is not None and not (isinstance(timeout, Real) and 0 < float(timeout) < math.inf):
        raise InvalidExpression(f"timeout must be a positive number of seconds, not {timeout!r}")


class Allowance:
    """What one claim may take: so many seconds from now, or else so much work."""

    def __init__(self, timeout: float | None, work: int = CLAIM_WORK) -> None:
        self.deadline = math.inf if timeout is None else time.monotonic() + timeout
        self.work = work if timeout is None else math.inf
        self.cut_short = False

    @property
    def limit(self) -> str:
        return "the limit on work" if self.deadline == math.inf else "the time limit"

    def part(self, part: float) -> "Allowance":
        """Of what is left, as an allowance of its own."""
        if self.deadline < math.inf:
            return Allowance(part * (self.deadline - time.monotonic()))
        work = int(part * self.work)
        self.work -= work
        return Allowance(None, work)

    @contextlib.contextmanager
    def share(self, part: float = 1) -> Iterator[None]:
        """Leave the block quietly once it has had this part of what is left. A clock further out still raises."""
        finished = False
        with (
            work_limit(part * self.work, apart=True) as done,
            contextlib.suppress(OutOfTime, RecursionError),
            time_limit(part * (self.deadline - time.monotonic())),
        ):
            yield
            finished = True
        self.work = max(0, self.work - done[0])
        self.cut_short |= not finished
        spend(0)


@contextlib.contextmanager
def giving_up_within(units: int) -> Iterator[None]:
    """Leave the block quietly after so much work. A limit further out still raises."""
    with contextlib.suppress(OutOfTime, RecursionError), work_limit(units):
        yield
    spend(0)
