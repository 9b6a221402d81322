"""Problems that `symlearn exercises --homework` writes, and `symlearn mark` reads."""

from pathlib import Path

import pytest

from symlearn.checking import registry
from symlearn.cli import main
from symlearn.kernel.build import exp
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, variable
from symlearn.marking.marker import mark
from symlearn.marking.problem import read_problem
from symlearn.publishing import comments

COURSE = """
import sympy as sp
import symlearn as sl

X, c = sl.RandomVariable("X"), sp.Symbol("c", real=True)

@sl.theorem(title="Nearest constant")
def nearest():
    start = sl.Derivation(sl.E((X - c) ** 2)).eq(sl.E(X**2) - 2 * c * sl.E(X) + c**2)
    return start.eq(sl.Var(X) + (sl.E(X) - c) ** 2).ge(sl.Var(X))

@sl.theorem(title="Entries")
def entries():
    A = sp.MatrixSymbol("A", 3, 3)
    return sl.Derivation(sl.Norm(A[:, 0]) ** 2).ge(0)
"""


def test_the_model_solution_is_complete_and_the_problem_handed_back_is_not(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "defined", dict(registry.defined))
    Path("course.py").write_text(COURSE)
    Path("empty.tex").write_text("")
    with pytest.raises(SystemExit) as ended:
        main(["exercises", "course.py", "--homework", "--format=tex", "--format=md"])
    errors = capsys.readouterr().err
    assert not ended.value.code and "entries is not written" in errors and "not marked complete" not in errors
    assert sorted(path.name for path in Path("build/problems").iterdir()) == ["nearest.md", "nearest.tex"]
    for name in ("nearest.md", "nearest.tex"):
        problem = read_problem(Path("build/problems", name))
        answers = (Path("build/solutions", name), Path("build/problems", name), Path("empty.tex"))
        assert [mark(problem, answer, None).outcome for answer in answers] == ["complete", "incomplete", "incomplete"]


x, n = variable("x"), variable("n", INT)
BOUND = Statement(exp(n * x) >= 1 / (2 * x + 1), (x >= 0, n >= 1))


@pytest.mark.parametrize(
    "written, misread, said",
    [
        (r"x \ge 0", "x > 0", "is added"),
        (r"n \ge 1", r"n \ge 0", "is lost"),
        (r"\mathbb{Z}", r"\mathbb{R}", "cannot say what n is"),
        ("2x", "x", "claim reads back as"),
    ],
)
def test_a_problem_that_would_be_read_otherwise_is_refused(monkeypatch, written, misread, said):
    assert any(written in line for part in comments.comments_for([BOUND]) for line in part)
    read = comments.terms_of
    monkeypatch.setattr(
        comments, "terms_of", lambda *parts: read(*([line.replace(written, misread) for line in p] for p in parts))
    )
    with pytest.raises(comments.NotWritable, match=said):
        comments.comments_for([BOUND])
