import itertools
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from symlearn.kernel import solver
from symlearn.kernel.errors import OutOfTime, time_limit

FALSE = "(assert false)(check-sat)"


def pigeonhole(holes):
    """A script that takes Z3 far longer than any limit here."""
    pigeons = range(holes + 1)
    names = [[f"p{pigeon}_{hole}" for hole in range(holes)] for pigeon in pigeons]
    lines = [f"(declare-const {name} Bool)" for row in names for name in row]
    lines += [f"(assert (or {' '.join(row)}))" for row in names]
    pairs = (pair for rows in itertools.combinations(names, 2) for pair in zip(*rows, strict=True))
    return "".join(
        ["(set-option :rlimit 0)", *lines, *(f"(assert (not (and {a} {b})))" for a, b in pairs), "(check-sat)"]
    )


HARD = pigeonhole(20)


@pytest.fixture
def worker():
    """The process that will take the next query."""
    assert solver.run(FALSE, 60) == "unsat\n"
    return solver._idle[-1].process


def directly(job):
    return job()


def in_a_thread(job):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(job).result()


@pytest.mark.slow
@pytest.mark.parametrize("call", [directly, in_a_thread])
def test_a_query_past_its_limit_is_killed(worker, call):
    assert call(lambda: solver.run(HARD, 0.1)) is None
    assert worker.poll() is not None
    assert solver.run("(check-sat)", 60) == "sat\n"


@pytest.mark.parametrize("call", [directly, in_a_thread])
def test_the_callers_limit_stops_a_query(worker, call):
    def job():
        with time_limit(0.3):
            solver.run(HARD, 600)

    with pytest.raises(OutOfTime):
        call(job)
    assert worker.poll() is not None


def test_time_spent_waiting_for_a_core_does_not_count(worker):
    worker.send_signal(signal.SIGSTOP)
    threading.Timer(0.7, worker.send_signal, [signal.SIGCONT]).start()
    assert solver.run(FALSE, 0.5) == "unsat\n"


def test_a_query_does_not_inherit_the_assertions_or_output_of_another(worker):
    assert "error" in solver.run("(assert false)(assert undeclared)(check-sat)", 60)
    assert solver.run("(check-sat)", 60) == "sat\n"


def test_the_work_of_a_query_does_not_depend_on_those_before_it():
    def work(script):
        return re.search(r":rlimit-count\s+(\d+)", solver.run(f"{script}(get-info :all-statistics)", 60))[1]

    before = work(pigeonhole(5))
    assert work(pigeonhole(4)) != before == work(pigeonhole(5))


def test_a_worker_that_died_gives_no_answer_and_is_replaced(worker):
    worker.kill()
    worker.wait()
    assert solver.run(FALSE, 60) is None
    assert solver.run(FALSE, 60) == "unsat\n"


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda k: solver.run(f'(echo "{k}")', 60).strip(), range(40)))
    assert answers == [str(k) for k in range(40)]


def test_a_busy_worker_stops_when_its_parent_is_gone(worker):
    busy = solver._idle.pop()
    with time_limit(0.1):
        assert busy.ask(HARD, 600) is None and worker.poll() is None
    worker.stdin.close()  # as the death of the parent does
    try:
        assert worker.wait(60) == 0
    finally:
        busy.stop()


def test_no_worker_outlives_the_program():
    program = (
        "import atexit; atexit.register(lambda: print(process.poll() is not None))\n"
        "from symlearn.kernel import solver\n"
        "solver.run('(check-sat)', 60); process = solver._idle[-1].process"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "True\n"


@pytest.mark.parametrize("before", ["(assert false)", "(assert false)(assert undeclared)", "(assert false)(push)("])
def test_a_shared_context_keeps_no_assertion(before):
    solver.run(f"(push){before}(check-sat)(pop)", 60)
    assert solver.run("(push)(check-sat)(pop)", 60) == "sat\n"
