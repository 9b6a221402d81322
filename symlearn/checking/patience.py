"""Giving up on one method, so that the next has time."""

import contextlib
from collections.abc import Iterator

from ..kernel.errors import OutOfTime, check_time, time_limit


@contextlib.contextmanager
def giving_up_after(seconds: float) -> Iterator[None]:
    """Leave the block quietly when its own time is up. A limit further out still raises."""
    with contextlib.suppress(OutOfTime, RecursionError), time_limit(seconds):
        yield
    check_time()
