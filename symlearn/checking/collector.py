"""A search makes millions of small objects, which Python's collector would scan again and again."""

import contextlib
import gc
import threading
from collections.abc import Iterator

_THRESHOLD = 100_000
_holder = threading.Lock()


@contextlib.contextmanager
def collecting_seldom() -> Iterator[None]:
    """The outermost block raises the collector's threshold, and puts it back."""
    if not _holder.acquire(blocking=False):
        yield
        return
    first, *others = gc.get_threshold()
    try:
        gc.set_threshold(first and max(first, _THRESHOLD), *others)
        yield
    finally:
        gc.set_threshold(first, *others)
        _holder.release()
