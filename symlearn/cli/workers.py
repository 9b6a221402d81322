"""Searching on all cores.

The command goes through its theorems from the first, and workers go from the last to meet it. They only fill the store,
so all that they hand over is proofs to replay, and losing one loses nothing but time.
"""

from __future__ import annotations

import contextlib
import os
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import symlearn

from ..kernel import solver
from ..publishing import courses
from ..store import folder, journals

_THEOREMS_EACH = 3  # fewer are not worth a worker


@contextlib.contextmanager
def searching_ahead(names: Sequence[str], total: int) -> Iterator[Callable[[], None]]:
    """It gives a function to call before each theorem. Workers start once one has needed a search."""
    solver.warm_up()  # Z3 loads while the first statement is built
    before, place, reached = journals.searches, -1, None
    with contextlib.ExitStack() as stack:

        def reach() -> None:
            nonlocal place, reached
            place += 1
            if reached is None and journals.searches > before and total - place >= _THEOREMS_EACH:
                reached = _start(stack, names, (total - place) // _THEOREMS_EACH)
            if reached is not None:
                reached[0] = place

        yield reach


def _start(stack: contextlib.ExitStack, names: Sequence[str], most: int) -> Any:
    """The place that the command has reached, in memory that the workers share."""
    import multiprocessing

    from joblib import cpu_count

    count = min(cpu_count() - 1, most)
    # A fork has the imports and the user's files already, but is safe only on Linux.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with contextlib.suppress(OSError), warnings.catch_warnings(action="ignore"):  # of threads, which no worker needs
        if count > 0 and not multiprocessing.current_process().daemon:
            stack.enter_context(_writable_store())
            reached = context.RawArray("i", 1)
            for first in range(count):
                worker = context.Process(target=_work, args=(names, first, count, reached), daemon=True)
                worker.start()
                stack.callback(worker.join)
                stack.callback(worker.kill)
            return reached
    return [0]


@contextlib.contextmanager
def _writable_store() -> Iterator[None]:
    """The usual one, or else one that lasts as long as the command."""
    usual, before = folder.default_folder(), os.environ.get(folder.VARIABLE)
    if usual and os.access(usual / journals.SHELF, os.W_OK):
        yield
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        os.environ[folder.VARIABLE] = temporary
        try:
            yield
        finally:
            del os.environ[folder.VARIABLE]
            os.environ.update({} if before is None else {folder.VARIABLE: before})


def _work(names: Sequence[str], first: int, stride: int, reached: Any) -> None:
    """Silent: the command meets each error itself, and reports it."""
    nowhere = open(os.devnull, "w")  # noqa: SIM115
    sys.stdout = sys.stderr = nowhere
    for stream in (1, 2):
        os.dup2(nowhere.fileno(), stream)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    theorems = list(enumerate(courses.course(names, symlearn.catalogue).theorems.values()))
    for place, theorem in theorems[::-1][first::stride]:
        if place > reached[0]:
            with contextlib.suppress(Exception):
                _ = theorem.status


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(0)
