"""Calls in another process, which is stopped if it takes too much.

It is a plain subprocess: `multiprocessing` runs the user's script again, and may start nothing from a worker of Dask's.
"""

from __future__ import annotations

import contextlib
import math
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import IO, Any, NamedTuple, TypeVar

import psutil

from .kernel.errors import SymlearnError

T = TypeVar("T")
_POLL, _POLL_FOR_CHILDREN = 0.05, 1  # seconds
_PATIENCE = 10  # seconds on the clock for each of CPU time, after which a process is taken to be blocked
_KEPT = 0.35  # of the limit on memory. A worker that has grown past it is replaced


class Limits(NamedTuple):
    """For one call, with the processes that it starts."""

    seconds: float = math.inf  # of CPU time, which the machine's load does not change
    megabytes: float = math.inf


_UNLIMITED = Limits()


class Stopped(SymlearnError):
    """A call gave no answer."""


class TooLong(Stopped):
    """It was stopped for its time."""


class Died(Stopped):
    def __init__(self, status: int) -> None:
        super().__init__(f"its process ended with status {status}")
        self.status = status


class Worker:
    """A new interpreter, which takes calls one after another until one is stopped."""

    def __init__(self) -> None:
        path = os.pathsep.join(os.path.abspath(folder) for folder in sys.path if folder)
        self._process = psutil.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": path, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
        )
        self._answers: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._children: list[psutil.Process] = []
        self._children_found = -math.inf
        threading.Thread(target=_listen, args=(self._process.stdout, self._answers), daemon=True).start()

    def call(self, function: Callable[..., T], *arguments: object, limits: Limits = _UNLIMITED) -> T:
        request = pickle.dumps((function, arguments))
        try:
            answer = self._answer(request, limits)
            result: tuple[T, str] = pickle.loads(answer)
            if result[1]:
                raise Stopped(result[1])
        except BaseException:
            self.stop()
            raise
        return result[0]

    def _answer(self, request: bytes, limits: Limits) -> bytes:
        before, deadline = self.usage().seconds, time.monotonic() + _PATIENCE * limits.seconds
        with contextlib.suppress(OSError, ValueError):  # it has ended, as the wait will show
            _send(self._process.stdin, request)
        while True:
            with contextlib.suppress(queue.Empty):
                if (answer := self._answers.get(timeout=_POLL)) is None:
                    raise Died(int(self._process.wait() or 0))
                return answer
            used = self.usage()
            if used.megabytes > limits.megabytes:
                raise Stopped(f"it took more than {limits.megabytes:,g} MB of memory")
            if used.seconds - before > limits.seconds or time.monotonic() > deadline:
                raise TooLong(f"it took more than {limits.seconds:g} seconds")

    def usage(self) -> Limits:
        """The CPU time so far, and the memory now."""
        if time.monotonic() > self._children_found + _POLL_FOR_CHILDREN:  # which takes a look at every process
            with contextlib.suppress(psutil.Error):
                self._children, self._children_found = self._process.children(recursive=True), time.monotonic()
        seconds = megabytes = 0.0
        for process in (self._process, *self._children):
            with contextlib.suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
                megabytes += process.memory_info().rss / 1e6
        return Limits(seconds, megabytes)

    def stop(self) -> None:
        for process in (self._process, *self._children):
            with contextlib.suppress(psutil.Error):
                process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._process.stdin.close()


class Workers:
    """One for each thread that calls. They are kept between calls, so that what they load is loaded once."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._is_closed = False

    def call(self, function: Callable[..., T], *arguments: object, limits: Limits) -> T:
        """A call that fails in a worker that others have used is made again in a new one, in case they are to blame."""
        try:
            used = self._idle.pop()
        except IndexError:
            pass
        else:
            try:
                return self._call(used, function, arguments, limits)
            except TooLong:
                raise
            except Stopped:
                pass
        return self._call(Worker(), function, arguments, limits)

    def _call(self, worker: Worker, function: Callable[..., T], arguments: tuple[object, ...], limits: Limits) -> T:
        self._busy.add(worker)
        try:
            if self._is_closed:
                worker.stop()
            answer = worker.call(function, *arguments, limits=limits)
        finally:
            self._busy.discard(worker)
        if self._is_closed or worker.usage().megabytes > _KEPT * limits.megabytes:
            worker.stop()
        else:
            self._idle.append(worker)
        return answer

    def close(self) -> None:
        self._is_closed = True
        for worker in (*self._busy.copy(), *self._idle):
            worker.stop()

    def __reduce__(self) -> tuple[object, ...]:
        """Sent to another machine, they are that machine's, and end with the process that holds them."""
        return _workers_here, ()


@cache
def _workers_here() -> Workers:
    return Workers()


def _send(stream: IO[bytes], message: bytes) -> None:
    pickle.dump(message, stream)
    stream.flush()


def _listen(stream: IO[bytes], messages: queue.SimpleQueue[bytes | None]) -> None:
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), stream:
        while True:
            messages.put(pickle.load(stream))
    messages.put(None)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the caller decides
    answers, requests = os.fdopen(os.dup(1), "wb"), queue.SimpleQueue[bytes | None]()
    os.dup2(2, 1)  # what a call prints is no answer

    def listen() -> None:
        _listen(sys.stdin.buffer, requests)
        os._exit(0)  # the caller is gone: stop, even in the middle of a call

    threading.Thread(target=listen, daemon=True).start()
    while request := requests.get():
        answer: tuple[Any, str]
        try:
            function, arguments = pickle.loads(request)
            answer = function(*arguments), ""
        except Exception as error:
            answer = None, f"it raised {type(error).__name__}: {error}"
        _send(answers, pickle.dumps(answer))
