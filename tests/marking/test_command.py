"""`symlearn mark`, as a teaching assistant runs it."""

import contextlib
import csv
import io
import json
import os
from functools import partial
from pathlib import Path

import pytest

from symlearn.cli import main
from symlearn.isolation import Limits
from symlearn.marking import gradebook, running
from symlearn.marking.feedback import Feedback, Remark, unmarked
from symlearn.marking.outputs import Outputs
from symlearn.marking.problem import read_problem
from symlearn.marking.projects import Project, Submission
from symlearn.render.files import OutputError

from .zips import write, zipped

PROBLEM = r"""\newcommand{\mixed}{2ab} % the teacher's secret
% symlearn: a > 0, b > 0
% symlearn: goal (a + b)^2 \ge 4ab
Show that $(a + b)^2 \ge 4ab$. % the teacher's secret
"""
RIGHT = r"\[ (a + b)^2 = a^2 + \mixed + b^2 = (a - b)^2 + 4ab \ge 4ab \]"
WRONG = "<script>alert(1)</script>\n\\begin{align*}\n(a + b)^2 &= a^2 - \\mixed + b^2 \\\\\n&\\ge 4ab\n\\end{align*}"
LONG = "".join(rf"\[ (a + {k} b)^2 = a^2 + {2 * k} a b + {k * k} b^2 \]" + "\n" for k in range(2, 20_000))


def run(*arguments):
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()) as err,
        pytest.raises(SystemExit) as ended,
    ):
        main(["mark", "--workers", "1", *map(str, arguments)])
    return ended.value.code or 0, out.getvalue(), err.getvalue()


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"problem.tex": PROBLEM})


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private")
    others = [folder / "answer.tex", folder / "class/right.tex", "right", "../class/right", "../answer"]
    files = {
        "right.tex": RIGHT,
        "=1+1 <b>.tex": WRONG,
        "project.zip": zipped({"hw/main.tex": r"\input{part}", "hw/part.tex": "\n" + WRONG}),
        "copier.tex": "".join(rf"\input{{{other}}}\InputIfFileExists{{{other}}}{{}}{{}}" for other in others[2:]),
        "absolute.tex": "".join(rf"\input{{{other}}}" for other in others[:2]),
        "binary.tex": b"\0\1\2",
        "empty.md": "",
        "scan.pdf": "%PDF-1.5",
        "written.zip": zipped({"hw.tex": r"We show that $(a + b)^2 \ge 4ab$.", "IMG_1.JPG": ""}),
    }
    with contextlib.chdir(folder):
        write({"problem.tex": PROBLEM, "answer.tex": RIGHT} | {f"class/{name}": text for name, text in files.items()})
        status, out, _ = run(folder / "problem.tex", "class", "--json", "--out", "marks", "--points", "2.5")
    assert status == 1
    return folder, {row["file"].removeprefix("class/"): row for row in json.loads(out)["submissions"]}


def test_each_submission_has_its_row(marked):
    found = [(name, row["outcome"], row.get("line"), row["points"]) for name, row in marked[1].items()]
    assert found == [
        ("=1+1 <b>.tex", "fault", 3, 0),
        *((name, "incomplete", None, None) for name in ("absolute.tex", "binary.tex", "copier.tex", "empty.md")),
        ("project.zip", "fault", 4, 0),
        ("right.tex", "complete", None, 2.5),
        ("scan.pdf", "incomplete", None, None),
        ("written.zip", "incomplete", None, None),
    ]
    assert marked[1]["project.zip"]["fault"]["file"] == "part.tex" and "binary" in marked[1]["binary.tex"]["reason"]
    assert all(row["to_read"] for row in marked[1].values() if row["points"] is None)


def test_a_student_sees_only_their_own_work_and_as_text(marked):
    folder, _ = marked
    pages = {path.stem: path.read_text("utf-8") for path in (folder / "marks/feedback").iterdir()}
    results = {path.parent.name: path.read_text("utf-8") for path in folder.glob("marks/gradescope/*/results.json")}
    assert len(pages) == 9 and set(pages) == set(results)
    for name, page in pages.items():
        assert "<script" not in page and "secret" not in page + results[name]
        assert "--root" not in page + results[name]
        assert name == "absolute" or "symlearn-" not in page and folder.name not in page + results[name]
        assert ("(a - b)^2" in page) == (name == "right")
    assert "&lt;script&gt;" in pages["1_1_b"] and "Feedback for =1+1 &lt;b&gt;" in pages["1_1_b"]


def test_the_gradebook_has_no_formula_and_no_points_for_what_awaits_a_person(marked):
    content = (marked[0] / "marks/gradebook.csv").read_bytes()
    rows = {row["Student"]: row for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))}
    assert content.startswith(b"\xef\xbb\xbfStudent,") and content.count(b"\r\n") == 10
    assert [rows[name]["Points"] for name in ("'=1+1 <b>", "right", "scan")] == ["0", "2.5", ""]
    assert all((marked[0] / "marks" / row["Feedback"]).is_file() for row in rows.values())


def test_the_gradebook_says_what_there_is_to_read_and_where_a_fault_is(marked):
    table = csv.DictReader(io.StringIO((marked[0] / "marks/gradebook.csv").read_text("utf-8-sig")))
    reasons = {row["Student"]: row["Reason"] for row in table}
    assert reasons["project"].startswith("In part.tex: This step is false. As written it fails when")
    assert "To read: copier.tex:1: right was not found" in reasons["copier"]
    assert reasons["empty"].endswith("To read: No step was found in empty.md.")
    assert "To read: Pictures are not read" in reasons["written"]
    doubted = Feedback("complete", "Done.", "a.tex", doubts=(Remark("a.tex", 2, "", "Too long."),), is_final=True)
    assert doubted.summary() == "To read: a.tex:2: Too long."


@pytest.mark.parametrize("name", ["=A1", "+A1", "-A1", "@A1", "\t=A1", "\r=A1", " =A1", "ann;=A1", 'ann;"=A1'])
def test_no_cell_starts_a_formula(name):
    table = gradebook.as_csv([gradebook.Row(Submission(name, name, ()), unmarked(name), 1)]).decode("utf-8-sig")
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(table), delimiter=delimiter) for cell in row]
        assert (
            not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]
            or delimiter == ";"
            and ";" not in name
        )


def test_gradescope_gets_a_score_and_hides_one_that_is_not_final(marked):
    right, wrong, scan = (
        json.loads((marked[0] / f"marks/gradescope/{name}/results.json").read_bytes())
        for name in ("right", "project", "scan")
    )
    assert [(r["score"], r["tests"][0].get("status")) for r in (right, wrong)] == [(2.5, "passed"), (0, "failed")]
    assert right["tests"][0]["max_score"] == 2.5 and "part.tex:4" in wrong["tests"][0]["output"]
    told, scored = scan["tests"]
    assert "not final" in scan["output"] and not {"score", "status"} & set(told) and ".pdf" in told["output"]
    assert (told["visibility"], scored["visibility"]) == ("visible", "after_published")
    assert {scan["output_format"], scan["test_output_format"], scan["test_name_format"]} == {"text"}


def test_marks_typed_into_the_gradebook_are_never_lost(here):
    ann, problem, book = Submission("ann.tex", "ann", ()), read_problem(Path("problem.tex")), Path("out/gradebook.csv")

    def save(outcome, force=False):
        Outputs(Path("out"), [ann], force=force).save(problem, [gradebook.Row(ann, Feedback(outcome, ""), 1)])

    save("incomplete"), save("complete")
    assert not list(Path("out").rglob("*.bak")) and Path("out/results.json").is_file()
    book.write_bytes(edited := book.read_bytes() + b"bo,,complete,1\r\n")
    with pytest.raises(OutputError, match="may hold marks of yours"):
        save("fault")
    assert book.read_bytes() == edited
    save("fault", force=True)
    assert Path("out/gradebook.csv.1.bak").read_bytes() == edited and b"fault" in book.read_bytes()


def test_marking_a_late_answer_keeps_the_gradebook_of_the_class(here):
    problem = read_problem(Path("problem.tex"))

    def save(*names):
        found = [Submission(name, name, ()) for name in names]
        Outputs(Path("out"), found, force=False).save(problem, [gradebook.Row(x, unmarked(""), 1) for x in found])
        return Path("out/gradebook.csv").read_bytes()

    save("ann")
    whole = save("ann", "bo")
    assert b"ann" not in save("cy")
    assert [path.read_bytes() for path in Path("out").rglob("*.bak")] == [whole]


def test_nothing_is_written_without_out_and_marking_nothing_is_an_error(here):
    write({"\x1b[31m.pdf": ""})
    status, out, _ = run("problem.tex", "\x1b[31m.pdf")
    assert status == 2 and "1 submission: 0 complete, 1 incomplete, 0 at fault; 1 for a person" in out
    assert "\x1b" not in out and len(os.listdir()) == 2


@pytest.mark.parametrize("option", ["--points=0", "--timeout=nan", "--memory=-1", "--workers=0", "gone.tex"])
def test_what_does_not_fit(here, option):
    status, out, err = run("problem.tex", "problem.tex", option)
    assert status == 2 and not out and option.partition("=")[0] in err


class Fatal:
    def __reduce__(self):
        return os._exit, (7,)


def job(problem, text, **limits):
    return partial(running.Job, problem, Project("a.tex", {"a.tex": text.encode()}), Limits(**limits))


def test_a_submission_that_crashes_or_runs_on_costs_the_others_nothing(here):
    problem, seen = read_problem(Path("problem.tex")), []
    jobs = [job(Fatal(), RIGHT), job(problem, LONG, seconds=0.3), job(problem, LONG, megabytes=40), job(problem, RIGHT)]
    *stopped, right = running.mark_all(jobs, 2, lambda *counts: seen.append(counts))
    assert right.outcome == "complete" and seen[-1] == (4, 4)
    for said, cause in zip(stopped, ("status 7", "0.3 seconds", "40 MB"), strict=True):
        assert said.outcome == "incomplete" and said.needs_reading and cause in said.reason


@pytest.mark.slow
def test_a_dask_cluster_marks_alike_and_loses_no_worker(here):
    from distributed import Client, LocalCluster

    write({"class.zip": zipped({"long.tex": LONG, "right.tex": RIGHT, "wrong.tex": WRONG, "scan.pdf": ""})})
    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        before, arguments = client.run(os.getpid), ["--workers=-1", "--timeout=6", "--json"]
        status, out, _ = run("problem.tex", "class.zip", *arguments, "--scheduler", cluster.scheduler_address)
        assert client.run(os.getpid) == before
        assert all(client.run(lambda: "symlearn.isolation" in __import__("sys").modules).values())
    rows = json.loads(out)["submissions"]
    assert [row["outcome"] for row in rows] == ["incomplete", "complete", "incomplete", "fault"]
    assert status == 1 and "6 seconds" in rows[0]["reason"]
