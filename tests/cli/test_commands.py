import json
import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import pytest

import symlearn
from symlearn.checking import registry
from symlearn.checking.report import Report
from symlearn.cli import main
from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import variable
from symlearn.records import Chain, Entry, Step
from symlearn.render.tex import pdf
from symlearn.sampling.rows import Outcome, Row
from symlearn.status import Status

DOCS = Path(__file__).parents[2] / "docs"


@dataclass
class Theorem:
    """Stands in for a result of the catalogue, with any status and any sampled outcome."""

    name: str
    status: Status = Status.PROVED
    outcome: Outcome = Outcome.HOLDS
    error: Exception | None = None
    asked: list = field(default_factory=list)
    rests_on = ()

    @property
    def _record(self):
        if self.error:
            raise self.error
        x = variable("x")
        statement = Statement(x <= x + 1, (x > 0,))
        step = Step("le", x + 1, statement, self.status, "adding 1", failure="fails at x = 3" * self.status.is_fault)
        return Entry(self.name, "A [bold]title", "", (Chain(statement, x, (step,), self.status),), self.status)

    def simulate(self, seed, **options):
        self.asked.append({"seed": seed, **options})
        return Report((Row(self.name, "x = 1", self.outcome, "le", 1.0, 2.0),), seed, 1e-6)


@pytest.fixture
def catalogue(monkeypatch):
    theorems = {name: Theorem(name) for name in ("second", "first")}
    monkeypatch.setattr(symlearn, "catalogue", theorems, raising=False)
    return theorems


@pytest.fixture
def run(capsys):
    def command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return command


@pytest.fixture
def no_tex(monkeypatch):
    monkeypatch.setattr(pdf, "engine", list)


@pytest.fixture
def tex():
    if not pdf.engine():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("TeX is not installed")


def test_help_and_version(run):
    status, out, _ = run("--help")
    assert status == 0 and all(command in out for command in ("list", "build", "simulate"))
    done = subprocess.run([sys.executable, "-m", "symlearn", "--version"], capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()[0]) == (0, "symlearn")


@pytest.mark.parametrize("arguments", [["frobnicate"], ["build", "--format", "doc"], ["simulate", "--seed"]])
def test_misuse(run, arguments):
    status, _, err = run(*arguments)
    assert status == 2 and arguments[-1] in err


def test_list(run, catalogue):
    status, out, err = run("list", "--json")
    rows = json.loads(out)
    assert (status, err) == (0, "")
    assert [(row["name"], row["status"]) for row in rows] == [("second", "proved"), ("first", "proved")]
    assert "$x > 0$" in rows[0]["statement"] and r"x \le x + 1" in rows[0]["statement"]
    assert "A [bold]title" in run("list")[1]


def test_simulate(run, catalogue):
    status, out, _ = run("simulate", "first", "--json", "--seed", 7, "--trials", 50, "--workers", 2)
    assert (status, [(row["name"], row["consistent"]) for row in json.loads(out)]) == (0, [("first", True)])
    assert (catalogue["first"].asked, catalogue["second"].asked) == ([{"seed": 7, "trials": 50, "workers": 2}], [])
    catalogue["second"].outcome = Outcome.VIOLATED
    status, out, _ = run("simulate")
    assert status == 1 and "second: inconsistent" in out and "violated" in out


def test_simulate_proves_nothing(run, catalogue):
    catalogue["first"].error = AssertionError("the proof was asked for")
    assert run("simulate")[0] == 0


def test_build_reports_data_that_contradict_a_theorem(run, catalogue, tmp_path):
    catalogue["second"].outcome = Outcome.VIOLATED
    status, out, err = run("build", "--out", tmp_path, "--format", "tex", "--trials", 50)
    assert status == 1 and "inconsistent" in out and "second: sampled data: violated" in err
    assert catalogue["first"].asked == [{"seed": 0, "trials": 50, "workers": 1}]


def test_the_json_fields_stay_and_are_documented(run, catalogue):
    listed, simulated = (json.loads(run(command, "--json")[1])[0] for command in ("list", "simulate"))
    assert set(listed) == {"name", "status", "statement", "title", "description", "rules", "rests_on"}
    assert set(simulated) == {"name", "consistent", "seed", "false_alarm_rate", "untested", "rows"}
    manual = (DOCS / "output.md").read_text("utf-8")
    assert [key for key in (*listed, *simulated, *simulated["rows"][0]) if f"`{key}`" not in manual] == []


@pytest.mark.parametrize("status", list(Status))
def test_only_a_fault_gives_status_1(run, catalogue, tmp_path, status):
    catalogue["first"].status = status
    code, out, err = run("build", "--out", tmp_path, "--format", "tex")
    assert code == run("list")[0] == int(status.is_fault)
    assert status in out
    assert ("first: step 1" in err) == (not status.is_derived)


def test_build_without_tex(run, catalogue, no_tex, tmp_path):
    out = tmp_path / "new földer" / "deep"
    status, printed, progress = run("build", "--out", out)
    assert status == 0 and "TeX is not installed" in printed and "[2/2] first" in progress
    assert sorted(path.name for path in out.iterdir()) == ["notes.html", "notes.tex"]
    assert "Sampled data" in (out / "notes.tex").read_text()
    assert run("build", "--out", out, "--no-simulate")[0] == 0
    assert "Sampled data" not in (out / "notes.tex").read_text()
    status, _, err = run("build", "--out", out, "--format", "pdf")
    assert status == 2 and "texlive-latex-recommended" in err


def test_build_replaces_its_own_pdf(run, catalogue, tex, tmp_path):
    assert run("build", "--out", tmp_path)[0] == run("build", "first", "--out", tmp_path, "--format", "pdf")[0] == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes.html", "notes.pdf", "notes.tex"]
    assert (tmp_path / "notes.pdf").read_bytes().startswith(b"%PDF")


def test_a_foreign_file_needs_force(run, catalogue, no_tex, tmp_path):
    (notes := tmp_path / "notes.tex").write_text("my own notes")
    status, _, err = run("build", "--out", tmp_path)
    assert (status, notes.read_text(), catalogue["first"].asked) == (2, "my own notes", [])
    assert "--force" in err
    assert run("build", "--out", tmp_path, "--force")[0] == 0
    assert "Theorem" in notes.read_text()
    assert (tmp_path / "notes.tex.1.bak").read_text() == "my own notes"


@pytest.mark.parametrize("out", ["file", "file/below", "folder"])
def test_an_unwritable_folder(run, catalogue, no_tex, tmp_path, out):
    (tmp_path / "file").touch()
    (tmp_path / "folder" / "notes.tex").mkdir(parents=True)
    status, _, err = run("build", "--out", tmp_path / out, "--force")
    assert status == 2 and "--out" in err and len(err.splitlines()) == 1


def test_a_failed_build_leaves_the_earlier_output(run, catalogue, no_tex, tmp_path, monkeypatch):
    run("build", "first", "--out", tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(pdf, "engine", lambda: [sys.executable, "-c", "raise SystemExit(1)"])
    assert run("build", "--out", tmp_path)[0] == 2
    catalogue["second"].error = SymlearnError("the hypotheses contradict each other")
    status, _, err = run("build", "--out", tmp_path)
    assert status == 2 and "in the theorem second: the hypotheses contradict" in err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


HEADER = "import sympy as sp\nimport symlearn as sl\nx = sp.Symbol('x', real=True)\n"
COURSE = (
    HEADER
    + '''
@sl.theorem(title="Erdős's 100% square")
def square():
    """Never below $2$."""
    return sl.Derivation(x**2 + 2 * x + 3).eq((x + 1) ** 2 + 2, why="completing the square").ge(2)

@sl.theorem
def shifted():
    return sl.Derivation(x**2 + 2 * x + 4).ge(3, using=square)

CHAPTERS = {"Squares": [square, shifted]}
'''
)


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Write a file of theorems, which are forgotten again after the test."""
    monkeypatch.setattr(registry, "defined", {})
    monkeypatch.setattr(sys, "path", [*sys.path])

    def write(source=COURSE):
        (path := tmp_path / "my course.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
        return path

    return write


def test_build_a_file_of_ones_own(run, course, tmp_path):
    formats = ["--format=tex", "--format=md", "--format=html"]
    assert run("build", course(), "--out", tmp_path / "a", "--no-simulate", *formats)[0] == 0
    tex = (tmp_path / "a" / "notes.tex").read_text()
    assert r"\section{Squares}" in tex and r"{Erd\H{o}s's 100\% square}" in tex
    assert r"Theorem~\ref{thm:square}" in tex and "Common slips" not in tex
    again = [sys.executable, "-m", "symlearn", "build", course(), "--out", tmp_path / "b", "--no-simulate", *formats]
    subprocess.run(again, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True, capture_output=True)
    assert all(path.read_bytes() == (tmp_path / "b" / path.name).read_bytes() for path in (tmp_path / "a").iterdir())


def test_a_macro_may_have_the_name_of_an_accent(run, course, tmp_path):
    (notation := tmp_path / "mine.toml").write_text("macros.H = '\\mathcal{H}'\nmacros.P = 'p'\nsymbols.x = '\\H\\P'")
    run("build", course(), "--out", tmp_path, "--no-simulate", "--format=tex", "--notation", notation)
    tex = (tmp_path / "notes.tex").read_text()
    assert r"\renewcommand{\P}{p}" in tex and r"command{\H}" not in tex and r"\mathcal{H}\P" in tex


def test_fragments_and_detail(run, course, tmp_path):
    printed = {}
    for detail in ("statement", "steps", "reasons"):
        assert run("build", f"{course()}:square", "--fragments", "--detail", detail, "--out", tmp_path / "f")[0] == 0
        (path,) = (tmp_path / "f").iterdir()
        printed[detail] = ["align*" in path.read_text(), "completing" in path.read_text()]
    assert printed == {"statement": [False, False], "steps": [True, False], "reasons": [True, True]}
    assert path.name == "square.tex" and "documentclass" not in path.read_text()


def test_show(run, course, monkeypatch):
    status, out, _ = run("show", "markov", "--detail", "conditions")
    assert status == 0 and "≤ E[X/t]" in out and "t ≠ 0" in out and "X is integrable" in out and "\x1b" not in out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr(os, "environ", {"TERM": "xterm"})
    status, out, _ = run("show", course(COURSE.replace(".ge(2)", ".ge(3)")))
    assert status == 1 and "\x1b[31m[refuted]" in out


def test_exercises(run, course, tex, tmp_path):
    assert run("exercises", course(), "--out", tmp_path, "--kind=slip", "--format=pdf", "--format=md")[0] == 0
    questions, solutions = ((tmp_path / f"{name}.md").read_text() for name in ("exercises", "solutions"))
    assert questions.count("miscopied") == solutions.count("Counterexample") == 2
    assert (tmp_path / "solutions.pdf").read_bytes().startswith(b"%PDF")


def test_certify_names_a_theorem_of_a_file_as_the_other_commands_do(run, course, tmp_path):
    assert run("certify", f"{course()}:square", "--out", tmp_path / "out")[0] == 0
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["square.json"]
    status, _, err = run("certify", f"{course()}:cube", "--out", tmp_path / "out")
    assert status == 2 and "it has square, shifted" in err


def test_notations(run):
    rows = {line[:22].strip(): line[22:].split() for line in run("notations", "default", "bach")[1].splitlines()}
    assert (rows["risk"], rows["prediction"]) == (["L_D(h)", "R(θ)"], ["h(x)", "f_θ(x)"])
    assert r"$\phi(w, S_n)$" in run("notations", "--format", "tex")[1]


def _theorem(body):
    return f"{HEADER}@sl.theorem\ndef mine():\n    return {body}\n"


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (_theorem("sl.Derivation(sp.MatrixSymbol('A', 2, 3)).eq(sp.MatrixSymbol('B', 3, 2))"), "2×3"),
        (_theorem("sl.Derivation(sp.MatrixSymbol('A', 2, 3) + sp.MatrixSymbol('B', 3, 2))"), "line 6): ShapeError"),
        (_theorem("sl.Derivation(x == x + 0).holds()"), "Eq"),
        (_theorem("sl.Derivation(x**2 >= 0).holds()"), "Hold"),
        (_theorem("sl.Derivation(x, [x > 1, x < 0]).le(5)"), "contradict"),
        (_theorem("sl.Derivation(sp.besselj(0, x)).le(1)"), "besselj"),
        (_theorem("sl.Derivation(x).le(x + 1, using='markof')"), "did you mean markov"),
        (_theorem("None"), "must return a Derivation"),
        (_theorem("y"), "line 6): NameError"),
        (HEADER + "def broken(:", "line 4"),
        (HEADER + "raise SystemExit", "line 4"),
        (HEADER + "THEOREMS = [len]", "must list functions marked"),
        (HEADER, "has no theorem"),
    ],
    ids=range(13),
)
def test_a_bad_file_gets_one_message(run, course, tmp_path, source, complaint):
    status, out, err = run("build", course(source), "--out", tmp_path / "out", "--no-simulate")
    (said,) = (line for line in err.splitlines() if not line.startswith("[1/1]"))
    assert (status, out, list((tmp_path / "out").glob("*"))) == (2, "", []) and complaint in said


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["build", "markof"], "did you mean markov"),
        (["show", "missing.py"], "No such file"),
        (["build", "--notation", "vapnik"], "mohri"),
        (["build", "--notation", "missing.toml"], "cannot read"),
        (["build", "--width", "30"], "add --fragments"),
        (["simulate", "markov", "--json", "--trials", "0"], "trials"),
        (["simulate", "markov", "--json", "--workers", "0"], "workers"),
        (["build", "--fragments", "--format", "html"], "LaTeX only"),
    ],
)
def test_a_bad_argument_gets_one_message(run, tmp_path, monkeypatch, arguments, complaint):
    monkeypatch.chdir(tmp_path)
    status, _, err = run(*arguments)
    assert (status, len(err.splitlines()), list(tmp_path.iterdir())) == (2, 1, []) and complaint in err
