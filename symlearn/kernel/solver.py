"""Z3 in a process of its own, because it does not always keep to its limits and a process can be killed."""

import atexit
import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import threading
from pathlib import Path

from .errors import SymlearnError, check_time, time_left

_START_SECONDS = 60
# Where it can, the worker ends itself after so much CPU time, so that a busy machine gets the same answers.
_PATIENCE = 30 if hasattr(signal, "setitimer") else 1


class SolverError(SymlearnError):
    """Z3 could not be started."""


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("solver_worker.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            bufsize=0,
        )
        self.answers: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self.ready = False
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as stream:
            received = b""
            while chunk := stream.read(1 << 16):
                *lines, received = (received + chunk).split(b"\n")
                for line in lines:
                    self.answers.put(json.loads(line))
        self.answers.put(None)

    def ask(self, script: str, seconds: float) -> str | None:
        """Z3's output, or None if it died or took too long."""
        assert self.process.stdin
        with contextlib.suppress(queue.Empty, OSError):
            if not self.ready and self.answers.get(timeout=max(0, min(_START_SECONDS, time_left()))) is None:
                raise SolverError("Z3 did not start; reinstall the z3-solver package")
            self.ready = True
            request = memoryview(json.dumps([script, seconds]).encode() + b"\n")
            while request:
                request = request[self.process.stdin.write(request) :]
            return self.answers.get(timeout=max(0, min(seconds * _PATIENCE, time_left())))
        return None

    def stop(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()


_idle: list[_Worker] = []


def warm_up() -> None:
    """Start a worker, if none is idle, without waiting for it."""
    if not _idle:
        _idle.append(_Worker())


def run(script: str, seconds: float) -> str | None:
    """What Z3 prints for an SMT-LIB script, or None after `seconds` of work.

    A script that is wrapped in (push) and (pop) shares a context with others of that kind. Any other gets a new one.
    """
    check_time()
    try:
        worker = _idle.pop()
    except IndexError:
        worker = _Worker()
    answer = None
    try:
        answer = worker.ask(script, seconds)
    finally:
        if answer is None:
            worker.stop()
        else:
            _idle.append(worker)
    if answer is None:
        check_time()
        warm_up()
    return answer


@atexit.register
def _stop_all() -> None:
    while _idle:
        _idle.pop().stop()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # a child must not read its parent's answers
