"""`symlearn check`, as a user runs it."""

import io
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from symlearn.cli import check, main
from symlearn.reader.findings import checking, judging

NOTES = r"""Let $w \in \mathbb{R}^d$.
\begin{align}
  (a + b)^2 &= a^2 + 2ab + b^2 \\
  &= (a - b)^2 + 2ab
\end{align}
$$\frac{1}{w} = 1$$ $$x + = 1$$
"""
SUSPECT = "The energy balance reads\n$$\n(a + b)^2 =\na^2 + 3ab + b^2\n$$\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SYMLEARN_CACHE", str(tmp_path / "cache"))
    Path("notes.tex").write_text(NOTES)

    def running(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["check", "--timeout", "60", "--workers", "1", *arguments])
        return ended.value.code or 0, *capsys.readouterr()

    return running


def test_faults_come_first_and_then_one_line_of_counts(run):
    Path("notes.tex").write_text(source := "\\input{gone}" + NOTES)
    status, out, _ = run("notes.tex")
    refuted, ill_typed, (warning, summary) = (block.splitlines() for block in out.split("\n\n"))
    assert status == 1 and summary == "4 steps: 2 faults, 1 proved, 1 unread; 1 warning"
    assert refuted[0] == "notes.tex:4: refuted: write 4 for 2" and refuted[1].endswith("4 | &= (a - b)^2 + 2ab")
    assert refuted[2].index("^") == refuted[1].index("2ab") and re.search("fails when a = .*b = .*: left", refuted[3])
    assert ill_typed[0].startswith("notes.tex:6: ill-typed: 1/w divides by a vector") and "(line 1)" in ill_typed[-1]
    assert warning.startswith("notes.tex:1: warning: gone") and max(len(refuted), len(ill_typed)) <= 6
    assert Path("notes.tex").read_text() == source


def test_steps_that_are_no_faults_are_shown_only_if_asked_for(run):
    Path("notes.tex").write_text("$$1 < 2$$\n$$x^2/x = x$$\nThe circle is $$u^2 + v^2 = 1$$")
    assert run("notes.tex")[:2] == (0, "3 steps: 1 proved, 1 follows, 1 unknown\n")
    status, out, _ = run("notes.tex", "--strict")
    follows, unknown, _ = out.splitlines()
    assert status == 1 and unknown.startswith("notes.tex:3: unknown: ")
    assert follows.startswith("notes.tex:2: follows: it rests on x ≠ 0") and r"`% symlearn: x \ne 0`" in follows
    assert run("notes.tex", "--explain")[1].startswith("notes.tex:1: proved\n")


def test_a_long_line_is_quoted_round_the_slip(run):
    Path("notes.tex").write_text("Words. " * 60 + "\t$$(a + b)^2 = a^2 + 3ab + b^2$$" + " Words." * 60)
    _, quoted, mark, *_ = run("notes.tex")[1].splitlines()
    assert len(quoted) < 120 and mark.index("^") == quoted.index("3ab")


def test_a_slip_that_breaks_two_steps_is_told_once(run):
    Path("notes.tex").write_text("$$(a + b)^2 = a^2 + 3ab + b^2 = (a - b)^2 + 4ab$$")
    assert re.findall("notes.tex:.*", run("notes.tex")[1]) == ["notes.tex:1: refuted: write 2 for 3"]


@pytest.mark.parametrize("name", ["notes.tex", "notes.md"])
def test_a_suspect_fails_the_run_until_it_is_waived_as_suggested(run, name):
    Path(name).write_text(SUSPECT)
    status, out, _ = run(name)
    assert status == 1 and out.startswith(f"{name}:3: suspect: ")
    waiver = re.search("put `(.*)` on the line before its formula", out)[1].replace("REASON", "on purpose")
    Path(name).write_text(SUSPECT.replace("\n$$", f"\n{waiver}\n$$", 1))
    assert run(name, "--strict")[:2] == (0, "1 step: 1 waived\n")


def test_json_gives_the_edit_and_what_a_step_rests_on(run):
    Path("notes.tex").write_text(SUSPECT + "$$x^2/x = x$$")
    report = json.loads(run("notes.tex", "--json", "--explain")[1])
    suspect, follows = report["steps"]
    assert report["summary"] == {"suspect": 1, "follows": 1} and suspect["instance"] in suspect["message"]
    edit = {"line": 4, "column": 7, "advice": "write 2 for 3", "latex": "(a+b)^2 = a^2+2ab+b^2"}
    assert (suspect["line"], suspect["edit"]) == (3, edit)
    assert (follows["rests_on"], follows["comment"]) == (["x ≠ 0"], r"x \ne 0")


@pytest.mark.parametrize(
    ("name", "text"), [("a.tex", ""), ("a.tex", "Words. % $$1 = 2$$"), ("a.md", "It costs $5 and $6, or `$1 = 2$`.")]
)
def test_a_file_with_no_mathematics_says_so_and_fails_if_strict(run, name, text):
    Path(name).write_text(text)
    status, out, _ = run(name)
    assert status == 0 and out.startswith(f"{name}:1: warning: no mathematics")
    assert run(name, "--strict")[0] == 1


def test_a_readme_in_a_folder_of_notes_needs_no_mathematics(run):
    Path("course").mkdir()
    Path("course/README.md").write_text("Words.")
    assert run("course", "--strict")[0] == 1
    Path("course/a.tex").write_text("$$1 + 1 = 2$$")
    assert run("course", "--strict")[:2] == (0, "1 step: 1 proved\n")


def test_json_explain_and_two_processes(run):
    Path("more.md").write_text("$$1 < 2$$")
    steps = json.loads(run(".", "--json", "--explain", "--workers", "2")[1])["steps"]
    assert [(step["file"], step["line"], step["status"]) for step in steps[:3]] == [
        ("more.md", 1, "proved"),
        ("notes.tex", 3, "proved"),
        ("notes.tex", 4, "refuted"),
    ]
    assert steps[1]["left"] == "(a + b)²" and "left:    (a + b)²" in run("notes.tex", "--explain")[1]


@pytest.mark.parametrize(
    ("text", "plain", "strict"),
    [("$$1 < 2$$ $$y = 2$$", 0, 0), ("$$x^2/x = x$$", 0, 1), ("$$\\odd = 1$$", 0, 1), ("\\input{gone}", 0, 1)],
)
def test_strict_on_standard_input(run, monkeypatch, text, plain, strict):
    for options, wanted in (((), plain), (("--strict",), strict)):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        assert run("-", *options)[0] == wanted


def test_a_file_that_cannot_be_read_does_not_stop_the_others(run):
    status, out, err = run("gone.tex", "notes.tex")
    assert status == 2 and "cannot read gone.tex" in err and "4 steps" in out


def test_github(run):
    Path("a,b.tex").write_text("% symlearn: x > 0\n$$x \\% < 0$$")
    assert run("a,b.tex", "--github")[1].startswith("::error file=a%2Cb.tex,line=2,")


@pytest.mark.parametrize("options", [(), ("--strict",)])
def test_github_spends_its_annotations_on_faults(run, options):
    slips = "".join(f"$${k} + {k} = {2 * k + 1}$$\n" for k in range(2, 14))
    Path("notes.tex").write_text("\\input{gone} $$x^2/x = x$$\n" + slips)
    status, out, _ = run("notes.tex", "--github", *options)
    found = re.findall(r"^::(\w+) file=notes.tex,line=(\d+).*?,title=symlearn ([\w-]+)::.", out, re.M)
    faults = [("error" if line < 12 else "warning", str(line), "refuted") for line in range(2, 14)]
    rest = [("warning", "1", "warning"), *[("warning", "1", "follows")] * len(options)]
    assert status == 1 and found == faults + rest and len(out.splitlines()) == len(found) + 1


def test_html_keeps_text_as_text_and_replaces_only_its_own(run):
    Path("notes.tex").write_text(NOTES + "\n<script>alert(1)</script>")
    for _ in range(2):
        assert run("notes.tex", "--html", "report.html")[0] == 1
    page = Path("report.html").read_text(encoding="utf-8")
    assert "<script>" not in page and "&lt;script&gt;" in page and 'class="fault"' in page
    assert run("notes.tex", "--html", "notes.tex")[0] == 2 and Path("notes.tex").read_text().startswith(NOTES)
    assert not list(Path().glob("*.bak"))
    Path("report.html").write_text(page + "See me.", encoding="utf-8")
    assert run("notes.tex", "--html", "report.html")[0] == 1
    assert Path("report.html.1.bak").read_text(encoding="utf-8") == page + "See me."
    assert run("notes.tex", "--html", "notes.tex/report.html")[0] == run("notes.tex", "--html", ".")[0] == 2


def test_html_shows_faults_first_and_escapes_all_that_it_quotes(run):
    slip = "<u>words</u> $$a^2 + b^2 + 1 < 2ab$$ <u>\n"
    Path("a&b.tex").write_text("% symlearn: skip: <u>\n$$1 = 2$$ \\input{<u>}\n" + slip)
    run("a&b.tex", "--html", "report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert "<u>" not in page and "a&b" not in page and "1 < 2" not in page
    fault = re.search('<section class="fault">.*?</section>', page)
    assert fault.end() < page.index('class="line"') and "<mark>&lt;</mark>" in fault[0]
    assert f'id="{re.search(r"#(f[0-9l]+)", fault[0])[1]}"><a' in page


def test_the_cache_is_by_content_and_survives_damage(run, monkeypatch):
    judged, judge_all = [], checking.judge_all
    monkeypatch.setattr(
        checking, "judge_all", lambda tasks, workers: judged.append(len(tasks)) or judge_all(tasks, workers)
    )
    first = run("notes.tex")
    Path("moved.tex").write_text("\n" + NOTES + "$$1 < 2$$")
    run("moved.tex")
    for entry in Path("cache/steps").iterdir():
        entry.write_text(entry.read_text().replace("refuted", "proved"))
    assert run("notes.tex") == first and judged == [3, 1, 1]


def test_watch_checks_again_after_a_change(run, monkeypatch):
    edits = ["$$1 < 2$$"]

    def sleep(_):
        if not edits:
            raise KeyboardInterrupt
        Path("notes.tex").write_text(edits.pop())
        os.utime("notes.tex", (1, 1))

    monkeypatch.setattr(check, "time", SimpleNamespace(sleep=sleep, time_ns=time.time_ns))
    status, out, _ = run("notes.tex", "--watch")
    assert status == 0 and "4 steps" in out and out.endswith("1 step: 1 proved\n")


@pytest.mark.parametrize("options", ["--workers=0", "--timeout=0", "--json --github", "- --watch"])
def test_options_that_do_not_fit(run, options):
    status, out, err = run("notes.tex", *options.split())
    assert status == 2 and not out and options.split()[-1].partition("=")[0] in err


GUEST = """
import multiprocessing, os, sys
from symlearn.cli import main
from symlearn.reader.findings import judging

os.fork = None
judging._TRIAL = judging._WORTH_WORKERS = 0
try:
    main(["check", "notes.tex", "--no-cache", *sys.argv[1:]])
finally:
    print("workers", len(multiprocessing.active_children()))
"""


@pytest.mark.parametrize(("options", "workers"), [([], 0), (["--workers", "2"], 2)])
def test_workers_are_not_forked_and_keep_to_the_cores_that_joblib_allows(tmp_path, options, workers):
    (tmp_path / "notes.tex").write_text("".join(f"\\[ x + {k} x = {k + 1} x \\]\n" for k in range(2, 14)))
    (tmp_path / "unguarded.py").write_text(GUEST)
    command, limit = [sys.executable, "unguarded.py", *options], {"LOKY_MAX_CPU_COUNT": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | limit, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "12 proved" in done.stdout and done.stdout.endswith(f"workers {workers}\n")


def test_a_worker_that_dies_loses_only_the_steps_that_wait():
    class Fatal:
        def __reduce__(self):
            return os._exit, (1,)

    tasks = [judging.Task(Fatal(), 1, False) for _ in range(12)]
    assert list(judging.judge_all(tasks, 2)) == [(task, judging.LOST) for task in tasks]
