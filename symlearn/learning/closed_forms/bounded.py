"""SymPy's computations, which have no limit of their own, in a process that can be stopped.

The limit is on processor time, which a busy machine does not change.
"""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

SECONDS = 3.0  # for one integral or equation

_lock = threading.Lock()
_workers: dict[int, subprocess.Popen[bytes]] = {}  # by the process that started it, since a fork must have its own


def bounded(seconds: float, function: Callable[..., Any], *arguments: object, **options: object) -> Any:
    """What the function returns. None if it raises, or takes too long."""
    with _lock:
        worker = _workers.pop(os.getpid(), None) or _started()
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(pickle.dumps((function, arguments, options, seconds)))
            worker.stdin.flush()
            answer = pickle.load(worker.stdout)
            _workers[os.getpid()] = worker
            return answer
        except (EOFError, OSError, AttributeError, pickle.PickleError):  # the last two for what cannot be sent
            return None
        finally:
            if os.getpid() not in _workers:
                _stop(worker)


def _started() -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", __file__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)


def _stop(worker: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError), worker:
        worker.kill()


@atexit.register
def _stop_own() -> None:
    if worker := _workers.pop(os.getpid(), None):
        _stop(worker)


def _watch(deadline: float, done: threading.Event) -> None:
    while not done.wait(0.05):
        if time.process_time() > deadline:
            os._exit(1)


def _serve() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        function, arguments, options, seconds = pickle.load(sys.stdin.buffer)
        done, answer = threading.Event(), None
        deadline = time.process_time() + seconds
        threading.Thread(target=_watch, args=(deadline, done), daemon=True).start()
        with contextlib.suppress(Exception):
            answer = function(*arguments, **options)
        done.set()
        answer = answer if time.process_time() <= deadline else None
        answers.write(pickle.dumps(answer))
        answers.flush()


if __name__ == "__main__":
    _serve()
