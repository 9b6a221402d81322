"""Builds that meet each other, a full disk, Ctrl-C or a kill lose nothing and leave no process behind."""

import os
import signal
import subprocess
import sys
import time

import pytest

from symlearn.render.files import save
from symlearn.render.signatures import SIGNATURE, stamped

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")

PATIENCE = 120
EARLIER = stamped(f"% {SIGNATURE}\nthe earlier notes\n".encode()).decode()

# Python ignores SIGXFSZ, so a write past the limit fails; with the default action, it kills.
LIMITED = """
import resource, signal, sys
sys.dont_write_bytecode = True
signal.signal(signal.SIGXFSZ, signal.{action})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))
"""

# The first query becomes one that Z3 cannot finish. The worker's id is printed once it has been sent.
STUCK = """
import signal
from symlearn.kernel import solver

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
ask = solver._Worker.ask
names = [f"p{k}" for k in range(40)]
PIGEONS = "".join(f"(declare-const {p} Int)(assert (< 0 {p} 40))" for p in names)
PIGEONS += f"(assert (distinct {' '.join(names)}))(check-sat)"

def stuck(worker, *_):
    ask(worker, "(check-sat)", 60)
    worker.process.stdin.write(solver.json.dumps([PIGEONS, 300]).encode() + b"\\n")
    print(worker.process.pid, flush=True)
    return worker.answers.get()

solver._Worker.ask = stuck
"""


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes.tex").write_text(EARLIER)
    return tmp_path / "notes.tex"


@pytest.fixture
def build(notes):
    """Starts a build, after some lines of Python, in a process group of its own as a shell would."""
    started = []

    def start(*options, before=""):
        command = [sys.executable, "-c", f"{before}\nfrom symlearn.cli import main\nmain()", "build", "markov"]
        command += ["--no-simulate", "--format", "tex", "--out", str(notes.parent), *options]
        pipe = subprocess.PIPE
        manner = {"encoding": "utf-8", "process_group": 0, "env": os.environ | {"SYMLEARN_CACHE": "off"}}
        started.append(subprocess.Popen(command, stdout=pipe, stderr=pipe, **manner))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def is_running(pid):
    """An orphan that has ended may stay listed, as a zombie, where nothing reaps it."""
    if os.path.exists("/proc/self/stat"):
        try:
            with open(f"/proc/{pid}/stat") as stat:
                return stat.read().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def ends(pid):
    deadline = time.monotonic() + PATIENCE
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not is_running(pid)


def test_two_builds_at_once_leave_one_whole_file(build, notes):
    titles = ["Short", "A title that makes the file longer"]
    for process in [build("--title", title) for title in titles]:
        _, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode == 0, errors
    text = notes.read_text(encoding="utf-8")
    assert sum(title in text for title in titles) == 1
    assert text.count(r"\begin{document}") == text.count(r"\end{document}") == 1
    assert text.rstrip().endswith(r"\end{document}")
    assert list(notes.parent.iterdir()) == [notes]


def test_a_failure_in_mid_write_is_explained_and_keeps_the_earlier_file(build, notes):
    process = build(before=LIMITED.format(action="SIG_IGN"))
    _, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 2
    assert "cannot write to the folder" in errors and "Traceback" not in errors
    assert notes.read_text() == EARLIER
    assert list(notes.parent.iterdir()) == [notes]


def test_a_kill_in_mid_write_keeps_the_earlier_file_and_the_next_save_tidies_up(build, notes):
    process = build(before=LIMITED.format(action="SIG_DFL"))
    process.communicate(timeout=PATIENCE)
    assert process.returncode == -signal.SIGXFSZ
    assert notes.read_text() == EARLIER
    assert [draft.stat().st_size for draft in notes.parent.glob(".*")] == [300]
    save({notes: EARLIER.encode()})
    assert list(notes.parent.iterdir()) == [notes]


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [("killpg", "SIGINT", 130), ("kill", "SIGKILL", -9)],
    ids=["Ctrl-C", "kill"],
)
def test_a_build_stopped_in_mid_query_leaves_no_solver_behind(build, notes, send, number, status):
    process = build(before=STUCK)
    worker = int(process.stdout.readline())
    assert is_running(worker)
    getattr(os, send)(process.pid, getattr(signal, number))
    _, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == status
    assert "Traceback" not in errors
    assert ends(worker)
    assert notes.read_text() == EARLIER
