"""Python's cycle collector, whose usual pace suits programs that keep fewer objects than a search does."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

THRESHOLD = 200_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    before = gc.get_threshold()
    if not 0 < before[0] < THRESHOLD:
        yield
        return
    gc.set_threshold(THRESHOLD, *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)
