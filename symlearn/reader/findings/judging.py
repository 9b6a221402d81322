"""Deciding steps, on as many cores as there are."""

from __future__ import annotations

import gc
import multiprocessing
import time
import warnings
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...kernel.errors import SymlearnError
from ..context.steps import Question
from ..deciding.outcomes import Outcome

_PARALLEL_FROM = 3  # steps
_TRIAL, _WORTH_WORKERS = 2, 4  # seconds spent, and seconds foreseen. They choose where a step is decided, not how

LOST = Outcome("unknown", "the process that checked it was ended, perhaps for its memory")


class Task(NamedTuple):
    question: Question
    timeout: float | None
    advise: bool


def judge(task: Task) -> Outcome:
    from ..deciding.verdicts import decide

    try:
        return decide(task.question, task.timeout, advise=task.advise)
    except (SymlearnError, RecursionError, MemoryError) as error:
        return Outcome("unknown", str(error) or "the step is too large to check")
    except Exception as error:  # one step must not stop the rest
        return Outcome("unknown", f"symlearn failed on this step, which is a bug: {error!r}")


def _numbered(number: int, task: Task) -> tuple[int, Outcome]:
    if multiprocessing.parent_process():
        gc.set_threshold(100_000)  # as the command does in its own process
    return number, judge(task)


def judge_all(tasks: Sequence[Task], workers: int) -> Iterator[tuple[Task, Outcome]]:
    """In the order in which they finish. -1 workers are one for each core that this process may use."""
    began = time.monotonic()
    for done, task in enumerate(tasks):
        spent, left = time.monotonic() - began, len(tasks) - done
        # A worker takes a second to load, so unless a number was asked for, short work is done here.
        is_long = spent > _TRIAL and spent * left > _WORTH_WORKERS * done
        if left >= _PARALLEL_FROM and (workers > 1 or (workers == -1 and is_long)):
            yield from _by_workers(tasks[done:], workers)
            return
        yield task, judge(task)


def _by_workers(tasks: Sequence[Task], workers: int) -> Iterator[tuple[Task, Outcome]]:
    from concurrent.futures.process import BrokenProcessPool

    from joblib import Parallel, delayed

    # loky starts fresh processes, which inherit no lock from the caller's threads, and keeps them for the next round.
    parallel = Parallel(workers, backend="loky", return_as="generator_unordered", batch_size=1, max_nbytes=None)
    waiting = dict(enumerate(tasks))
    results = parallel(delayed(_numbered)(*job) for job in enumerate(tasks))
    try:
        for number, outcome in results:
            yield waiting.pop(number), outcome
    except BrokenProcessPool:
        yield from ((task, LOST) for task in waiting.values())
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns of the jobs that it drops
            results.close()
