"""Deciding steps, on as many cores as there are."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...kernel.errors import SymlearnError
from ..context.steps import Question
from ..deciding.outcomes import Outcome

_PARALLEL_FROM = 3  # steps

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


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def judge_all(tasks: Sequence[Task], workers: int) -> Iterator[tuple[Task, Outcome]]:
    """In the order in which they finish."""
    if workers < 2 or len(tasks) < _PARALLEL_FROM:
        yield from ((task, judge(task)) for task in tasks)
        return
    import multiprocessing
    from concurrent.futures import as_completed
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    from ..deciding import verdicts  # noqa: F401  A forked worker then has it too.

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(min(workers, len(tasks)), mp_context=context)
    finished = False
    try:
        futures = {pool.submit(judge, task): task for task in tasks}
        for future in as_completed(futures):
            try:
                yield futures[future], future.result()
            except BrokenProcessPool:
                yield futures[future], LOST
        finished = True
    finally:
        # A pool that is still closing races with the interpreter's exit, but an interrupted run must not wait.
        pool.shutdown(wait=finished, cancel_futures=True)
