"""The processes that decide steps, and whose turn it is.

The first worker takes only what the latest edit has made, so it is free for the next. Work that nobody wants any more
is stopped, and its worker stays warm: joblib's pools can do neither. Clocks here choose the order, never an outcome.
"""

from __future__ import annotations

import asyncio
import contextlib
import logging
import multiprocessing
import pickle
import threading
from collections.abc import Callable, Iterable
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from ..reader.deciding.outcomes import Outcome
from ..reader.findings.judging import LOST, Task
from .worker import STOP, Answer, work

_TURN = 1.0  # seconds, after which a step lets those pass that have not been tried
_GRACE = 10.0  # seconds that a worker has to stop
_BACKLOG = 8  # waiting steps that are worth a further worker
_MOST_FAILED_STARTS = 3

logger = logging.getLogger(__name__)


class Urgency(IntEnum):
    EDITED = 0
    AFFECTED = 1  # by the latest edit
    OTHER = 2


class Job(NamedTuple):
    name: str
    task: Task
    urgency: Urgency


Receiver = Callable[[Job, Outcome], None]


class _Worker:
    def __init__(self, cache: Path | None, answered: Callable[[_Worker, Answer | None], None]) -> None:
        context: Any = multiprocessing.get_context("spawn")  # a fork would inherit the locks of the server's threads
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=work, args=(theirs, cache), daemon=True)
        self.process.start()
        theirs.close()
        self.job: Job | None = None
        self.is_ready = self.is_stopping = False
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        threading.Thread(target=self._listen, args=(answered,), daemon=True).start()

    def _listen(self, answered: Callable[[_Worker, Answer | None], None]) -> None:
        """None says that it has died."""
        with contextlib.suppress(RuntimeError):  # the server has ended
            with contextlib.suppress(EOFError, OSError):
                while True:
                    self._loop.call_soon_threadsafe(answered, self, self.connection.recv())
            self._loop.call_soon_threadsafe(answered, self, None)

    def start(self, job: Job, when_slow: Callable[[_Worker], None]) -> None:
        request = pickle.dumps((job.name, job.task), pickle.HIGHEST_PROTOCOL)
        self.job = job
        self._send(request, _TURN, lambda: when_slow(self))

    def stop(self) -> None:
        if not self.is_stopping:
            self.is_stopping = True
            self._send(STOP, _GRACE, self.process.kill)

    def _send(self, request: bytes, seconds: float, then: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(seconds, then)
        with contextlib.suppress(OSError):  # its listener reports its death
            self.connection.send_bytes(request)

    def release(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.job, self.is_ready, self.is_stopping = None, True, False

    def end(self) -> None:
        self.process.kill()
        self.process.join()


class Pool:
    def __init__(self, size: int, cache: Path | None) -> None:
        self._size, self._cache = max(2, size), cache
        self._workers: list[_Worker] = []
        self._wanted: dict[Receiver, dict[str, Job]] = {}
        self._slow: set[str] = set()  # the steps that have had a turn
        self._fatal: set[str] = set()  # those during which a worker has died
        self._failed_starts = 0

    def warm_up(self) -> None:
        self._failed_starts = 0
        self._assign()

    def want(self, receiver: Receiver, jobs: Iterable[Job]) -> None:
        """These jobs, the likeliest first, in place of all that this receiver wanted."""
        self._wanted.pop(receiver, None)
        if wanted := {job.name: job for job in jobs}:
            self._wanted[receiver] = wanted
        self._assign()

    def close(self) -> None:
        self._size, workers, self._workers = 0, self._workers, []
        for worker in workers:
            worker.end()

    def _jobs(self) -> dict[str, Job]:
        jobs: dict[str, Job] = {}
        for job in (job for wanted in reversed(self._wanted.values()) for job in wanted.values()):
            if job.name not in jobs or job.urgency < jobs[job.name].urgency:
                jobs[job.name] = job
        return jobs

    def _waiting(self, jobs: dict[str, Job]) -> list[Job]:
        running = {worker.job.name for worker in self._workers if worker.job}
        waiting = (job for job in jobs.values() if job.name not in running)
        return sorted(waiting, key=lambda job: (job.urgency > Urgency.EDITED, job.name in self._slow, job.urgency))

    def _may_take(self, worker: _Worker, job: Job) -> bool:
        is_new = job.urgency == Urgency.AFFECTED and job.name not in self._slow
        return worker is not self._workers[0] or job.urgency == Urgency.EDITED or is_new

    def _assign(self) -> None:
        jobs = self._jobs()
        self._slow.intersection_update(jobs)
        self._fatal.intersection_update(jobs)
        waiting = self._waiting(jobs)
        self._hire(2 + len(waiting) // _BACKLOG)
        for worker in self._workers:
            if worker.job and worker.job.name not in jobs:
                worker.stop()
            elif worker.job:
                worker.job = jobs[worker.job.name]
            elif worker.is_ready and (job := next((job for job in waiting if self._may_take(worker, job)), None)):
                waiting.remove(job)
                self._start(worker, job)
        first = self._workers[0] if self._workers else None
        is_called = bool(waiting) and waiting[0].urgency == Urgency.EDITED
        if (
            first
            and (job := first.job)
            and job.urgency > Urgency.EDITED
            and (is_called or not self._may_take(first, job))
        ):
            first.stop()
        for job in waiting if self._size and not self._workers else ():
            self._deliver(job, Outcome("unknown", "no process could be started to check it: see the server's log"))

    def _hire(self, count: int) -> None:
        while len(self._workers) < min(count, self._size) and self._failed_starts < _MOST_FAILED_STARTS:
            try:
                self._workers.append(_Worker(self._cache, self._answered))
            except OSError:
                logger.exception("a worker could not be started")
                self._failed_starts += 1

    def _start(self, worker: _Worker, job: Job) -> None:
        try:
            worker.start(job, self._turn_is_over)
        except RecursionError:
            self._deliver(job, Outcome("unknown", "the step is too large to check"))
            asyncio.get_running_loop().call_soon(self._assign)

    def _turn_is_over(self, worker: _Worker) -> None:
        job = worker.job
        if job is None or job.name in self._slow:
            return
        self._slow.add(job.name)
        least = Urgency.EDITED if job.urgency == Urgency.EDITED else Urgency.OTHER
        rivals = (other for other in self._waiting(self._jobs()) if other.name not in self._slow)
        if any(other.urgency <= least and self._may_take(worker, other) for other in rivals):
            worker.stop()
        self._assign()

    def _answered(self, worker: _Worker, answer: Answer | None) -> None:
        if worker not in self._workers:
            return
        job, was_ready, was_stopping = worker.job, worker.is_ready, worker.is_stopping
        worker.release()
        if answer is None or answer.is_last:
            worker.end()
            self._workers.remove(worker)
        self._failed_starts = 0 if was_ready or answer else self._failed_starts + 1
        if job and answer and answer.outcome:
            self._deliver(job, answer.outcome)
        elif job and answer is None and not was_stopping:
            logger.warning("a worker died, with exit code %s", worker.process.exitcode)
            if job.name in self._fatal:
                self._deliver(job, LOST)
            self._fatal.add(job.name)
        self._assign()

    def _deliver(self, job: Job, outcome: Outcome) -> None:
        for receiver, wanted in [*self._wanted.items()]:
            if own := wanted.pop(job.name, None):
                receiver(own, outcome)
