"""A process that decides steps for the server, one at a time, and can be told to drop one."""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import queue
import threading
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from ..kernel import solver
from ..kernel.errors import time_is_up
from ..reader.deciding.outcomes import Outcome
from ..reader.findings.cache import Cache
from ..reader.findings.checking import STANDARD_INPUT, Options, read_all
from ..reader.findings.judging import Task, judge
from .memory import Housekeeper

STOP = b""  # any other request is a name and a task
_MOST_BLOCKS = 5_000_000  # of memory that tidying does not free: about 500 MB

# Checked while there is nothing else to do, so that the first edit does not wait for imports and for Z3.
_WARM_UP = r"""
Let $a > 0$ and $B \in \mathbb{R}^{p \times q}$, and let $v \in \mathbb{R}^q$. Write $g(r) = 1/(2 + e^{r})$. Then
\[ \log(a^3) = 2 \log a \]
\[ \frac{1}{a + 1} \le \frac{1}{a} \]
\[ \nabla_v \|B v\|^2 = B^\top B v \]
\[ g'(r) = -e^{r} g(r)^2 \]
\[ \sum_{j=1}^k (c_j + 1) = \sum_{j=1}^k c_j - k \]
Let $Y$ be a random variable. Then
\[ \mathrm{Var}(3 Y) = 3 \mathrm{Var}(Y) \]
"""


class Answer(NamedTuple):
    """The first says only that the worker is ready."""

    outcome: Outcome | None = None  # None if it was stopped
    is_last: bool = False  # whether the worker has grown, and should be replaced


def work(server: Connection, folder: Path | None) -> None:
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(server, requests), daemon=True).start()
    gc.set_threshold(50_000)
    solver.warm_up()
    from ..reader.deciding import verdicts  # noqa: F401

    cache, housekeeper, exercises = Cache(folder), Housekeeper(200_000), _exercises()
    with contextlib.suppress(OSError):  # the server is gone
        server.send(Answer())
        while True:
            while requests.empty() and (exercise := next(exercises, None)):
                judge(exercise)
            name, task = pickle.loads(requests.get())
            outcome = judge(task)
            is_whole = not time_is_up.is_set()
            server.send(Answer(outcome if is_whole else None, housekeeper.blocks > _MOST_BLOCKS))
            if is_whole and not outcome.is_timed:
                cache.put(name, outcome)
            housekeeper.tidy()


def _exercises() -> Iterator[Task]:
    for step in read_all([Path(STANDARD_INPUT)], Options(), _WARM_UP).steps:
        if step.question:
            yield Task(step.question, None, False)
    gc.freeze()


def _listen(server: Connection, requests: queue.SimpleQueue[bytes]) -> None:
    """The server sends a task only when the last is answered, so a stop never hits the wrong one."""
    with contextlib.suppress(EOFError, OSError):
        while True:
            if (request := server.recv_bytes()) == STOP:
                time_is_up.set()
            else:
                time_is_up.clear()
                requests.put(request)
    os._exit(0)
