"""Checking statements, on as many cores as there are."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...kernel.errors import SymlearnError
from ...kernel.statement import Statement
from ...render.text import text

if TYPE_CHECKING:
    from ...checking.inquiry import Inquiry
    from ...provers.citing.citations import Lemma

_PARALLEL_FROM = 3  # statements


class Outcome(NamedTuple):
    status: str
    reason: str = ""
    suggestion: str = ""
    near_miss: bool = False  # whether a small edit makes it an identity that says something
    excused: bool = False  # whether the lenient statement does not fail


LOST = Outcome("unknown", "the process that checked it was ended, perhaps for its memory")


class Task(NamedTuple):
    statement: Statement
    doubted: bool  # if so a failure is no alarm, and no repair is looked for
    timeout: float
    suspected: bool = False  # whether it may be a condition, so that it matters if it is a near miss
    any_sign: bool = False  # whether a near miss may have another relation
    lenient: Statement | None = None  # what the author may have meant


def _library(rest: bool) -> Sequence[Lemma]:
    from ...checking.registry import library

    return library(rest)


def _is_near_miss(inquiry: Inquiry, task: Task) -> bool:
    from ...checking.patience import giving_up_after
    from ...refuters import small_edits

    stated = inquiry.statement
    with giving_up_after(task.timeout):
        for _, edited in small_edits(stated, inquiry.search):
            says_something = len({text(side) for side in edited.claim.args}) > 1
            if (
                edited.given == stated.given
                and (task.any_sign or edited.claim.op == stated.claim.op)
                and says_something
            ):
                return True
    return False


def _inquire(statement: Statement, task: Task) -> Inquiry:
    from ...checking.inquiry import Inquiry

    inquiry = Inquiry(statement, library=_library)
    inquiry.search.thorough = not task.doubted
    inquiry.run(task.timeout)
    if inquiry.proved:
        inquiry.require_consistent(1.0)
    return inquiry


def _outcome(task: Task) -> Outcome:
    inquiry = _inquire(task.statement, task)
    verdict = inquiry.decision()
    if verdict.status != "refuted" or task.doubted:
        return Outcome(str(verdict.status), verdict.reason)
    if task.lenient and _inquire(task.lenient, task._replace(doubted=True)).decision().status != "refuted":
        return Outcome("refuted", verdict.reason, excused=True)
    if task.suspected and not _is_near_miss(inquiry, task):
        return Outcome("refuted", verdict.reason)
    return Outcome("refuted", verdict.reason, verdict.suggestion or "", near_miss=task.suspected)


def judge(task: Task) -> Outcome:
    try:
        return _outcome(task)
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

    from ...checking import inquiry  # noqa: F401  A forked worker then has it too.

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
