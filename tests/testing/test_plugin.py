import os
import re
import subprocess
import sys

import pytest

THEOREMS = """
import numpy as np
import pytest
import sympy as sp
import symlearn as sl
from symlearn.proofs.probability import markov
from course import shared as test_shared

x = sp.Symbol("x", real=True)

@sl.theorem
def square():
    return sl.Derivation((x + 1) ** 2).eq(x**2 + 2 * x + 1)

@sl.theorem
def slip():
    return sl.Derivation((x + 1) ** 2).eq(x**2 + 2 * x + 1).ge(x**2)

@sl.theorem
def typo():
    return sl.Derivation(sp.MatrixSymbol("A", 2, 2)).le(x).status

@sl.theorem
@pytest.mark.xfail(strict=True)
def known():
    return sl.Derivation(x).ge(0)

@sl.theorem
def _private():
    return sl.Derivation(x).ge(0)

def test_seed():
    assert sl.assert_consistent(x**2 + x + 1 > 0, settings=2).seed == 7

def test_function():
    sl.assert_matches(sp.Abs(x), lambda x: x)
"""
COURSE = """
import sympy as sp
import symlearn as sl

@sl.theorem
def shared():
    return sl.Derivation(sp.Symbol("x", real=True) ** 2).ge(0)
"""


def run(folder, files, *options):
    for name, source in files.items():
        (folder / name).write_text(source, encoding="utf-8")
    environment = {name: value for name, value in os.environ.items() if name != "SYMLEARN_SEED"}
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider", *options]
    done = subprocess.run(command, cwd=folder, env=environment | {"PYTHONUTF8": "1"}, capture_output=True, check=False)
    return (done.stdout + done.stderr).decode()


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    files = {"test_notes.py": THEOREMS, "course.py": COURSE}
    return run(tmp_path_factory.mktemp("user"), files, "--symlearn-seed", "7", "--symlearn-simulate")


def section(output, title):
    return re.search(rf"_ {title} _+\n(.*?)\n[_=]{{3,}} ", output, re.DOTALL)[1]


def test_a_files_own_theorems_are_its_tests(output):
    assert dict(re.findall(r"^test_notes.py::(\w+) .*?([A-Z]{5,})", output, re.MULTILINE)) == {
        "test_shared": "PASSED",
        "square": "PASSED",
        "slip": "FAILED",
        "typo": "FAILED",
        "known": "XFAIL",
        "test_seed": "PASSED",
        "test_function": "FAILED",
    }
    assert "symlearn seed: 7" in output


def test_a_failure_shows_the_step_and_the_counterexample(output):
    assert "slip is refuted" in section(output, "theorem slip")
    assert re.search("x = [-−]1", section(output, "theorem slip"))
    assert "x = -1.0" in section(output, "test_function")


def test_a_failure_shows_no_internals(output):
    assert "test_notes.py:" in section(output, "theorem typo")
    assert not re.search(r"symlearn/\S+\.py|_pytest|pluggy/", output.split("FAILURES")[1])


def test_other_runs_import_no_sympy(tmp_path):
    source = "import sys\ndef test_light():\n    assert 'symlearn.pytest_plugin' in sys.modules\n"
    source += "    assert not {'sympy', 'symlearn.api', 'flint', 'z3'} & set(sys.modules)\n"
    assert "1 passed" in run(tmp_path, {"test_other.py": source})


def test_a_bad_seed_is_a_usage_error(tmp_path):
    assert "a seed is a whole number" in run(tmp_path, {}, "--symlearn-seed", "x")


MARKED = """
import pytest
import sympy as sp
import symlearn as sl

SLOW, used = True, []
square = sl.Derivation(sp.Symbol("x", real=True) ** 2).ge(0)

@pytest.fixture(autouse=True)
def always():
    used.append("always")

@pytest.fixture
def asked():
    used.append("asked")
    yield
    used.append("over")

@sl.theorem
@pytest.mark.usefixtures("asked")
def with_fixtures(data=sl.Distribution()):
    assert used == ["always", "asked"]
    return square

def test_torn_down():
    assert used == ["always", "asked", "over", "always"]

@sl.theorem
@pytest.mark.usefixtures("missing")
def without_its_fixture():
    return square

@sl.theorem
@pytest.mark.skipif("SLOW and sys.version_info > (3,)")
def skipped():
    return square

@sl.theorem
@pytest.mark.skipif("not SLOW")
def not_skipped():
    return square

@pytest.mark.usefixtures("asked")
class TestChapter:
    @sl.theorem
    def in_a_class():
        assert used[-1] == "asked"
        return square
"""


def test_marks_and_fixtures_work_as_on_any_test(tmp_path):
    output = run(tmp_path, {"test_marked.py": MARKED})
    assert dict(re.findall(r"^test_marked.py::(?:\w+::)?(\w+) .*?([A-Z]{5,})", output, re.MULTILINE)) == {
        "with_fixtures": "PASSED",
        "test_torn_down": "PASSED",
        "without_its_fixture": "ERROR",
        "skipped": "SKIPPED",
        "not_skipped": "PASSED",
        "in_a_class": "PASSED",
    }
    assert "fixture 'missing' not found" in output
    assert "pytest_plugin.py" not in output
    assert "1 deselected" in run(tmp_path, {}, "-m", "theorem", "--collect-only")


TRUSTED = """
import sympy as sp
import symlearn as sl

x = sp.Symbol("x", real=True)
trusted = sl.theorem(name="trusted", on_trust=True)(lambda: sl.Derivation(sp.exp(x)).ge(1 + x))
false = sl.theorem(name="false", on_trust=True)(lambda: sl.Derivation(x**2 >= x))
unread = sl.theorem(name="unread", on_trust=True)(lambda: sl.Derivation(sp.besselj(0, x) <= 1))
citing = sl.theorem(name="citing")(lambda: sl.Derivation(sp.exp(x**2)).ge(1 + x**2, using=trusted))
"""


def test_a_theorem_on_trust_is_skipped_only_if_it_could_be_tested(tmp_path):
    outcomes = dict(re.findall(r"::(\w+) ([A-Z]+)", run(tmp_path, {"test_trusted.py": TRUSTED})))
    assert outcomes == {"trusted": "SKIPPED", "false": "FAILED", "unread": "FAILED", "citing": "FAILED"}
