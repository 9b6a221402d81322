"""Giving up on one method, so that the next has time."""

import contextlib
from collections.abc import Iterator

from ..kernel.errors import OutOfTime, check_time, time_limit, work_limit


@contextlib.contextmanager
def giving_up_after(seconds: float) -> Iterator[None]:
    """Leave the block quietly when its own time is up. A limit further out still raises."""
    with contextlib.suppress(OutOfTime, RecursionError), time_limit(seconds):
        yield
    check_time()


@contextlib.contextmanager
def giving_up_within(steps: int) -> Iterator[None]:
    """The same for a limit on work, which a busy machine reaches no sooner than an idle one."""
    with contextlib.suppress(OutOfTime, RecursionError), work_limit(steps):
        yield
    check_time()
