"""A call that hangs, dies or eats memory costs the next one nothing."""

import contextlib
import os
import subprocess
import sys

import psutil
import pytest

from symlearn.isolation import Limits, Stopped, Workers

LIMITS = Limits(seconds=30, megabytes=300)
BUSY = "while True: pass"


@pytest.fixture
def workers():
    with contextlib.closing(Workers()) as made:
        yield made


@pytest.mark.parametrize(
    "code, seconds, said",
    [
        (BUSY, 0.2, "more than 0.2 seconds"),
        (f"import subprocess, sys; subprocess.run([sys.executable, '-c', {BUSY!r}])", 0.2, "more than 0.2 seconds"),
        ("import time; time.sleep(60)", 0.05, "more than 0.05 seconds"),
        ("held = b'x' * 400_000_000\nwhile True: pass", 30, "more than 300 MB"),
        ("import os; os._exit(3)", 30, "ended with status 3"),
        ("1 / 0", 30, "raised ZeroDivisionError"),
    ],
    ids=["loop", "a child's loop", "blocked", "memory", "exit", "error"],
)
def test_a_call_that_is_stopped_says_why_and_leaves_no_process(workers, code, seconds, said):
    first = workers.call(os.getpid, limits=LIMITS)
    with pytest.raises(Stopped, match=said):
        workers.call(exec, code, {}, limits=LIMITS._replace(seconds=seconds))
    assert not psutil.pid_exists(first)


def test_a_worker_is_kept_and_what_it_prints_is_no_answer(workers):
    first = workers.call(os.getpid, limits=LIMITS)
    assert workers.call(os.write, 1, b"noise", limits=LIMITS) == 5
    assert workers.call(os.getpid, limits=LIMITS) == first != os.getpid()
    workers.close()
    assert not psutil.pid_exists(first)


def test_what_one_call_leaves_behind_does_not_fail_the_next(workers):
    workers.call(exec, "import os; os.getpid = os.abort", {}, limits=LIMITS)
    assert workers.call(eval, "__import__('os').getpid()", {}, limits=LIMITS)


def test_a_worker_ends_with_its_caller():
    code = (
        "import os, threading; from symlearn.isolation import Worker; worker = Worker()\n"
        "print(worker.call(os.getpid), flush=True); threading.Timer(0.1, os._exit, [0]).start()\n"
        f"worker.call(exec, {BUSY!r})"
    )
    with contextlib.suppress(psutil.NoSuchProcess):
        orphan = psutil.Process(int(subprocess.check_output([sys.executable, "-c", code])))
        with contextlib.suppress(psutil.TimeoutExpired):
            orphan.wait(5)
        assert orphan.status() == psutil.STATUS_ZOMBIE
