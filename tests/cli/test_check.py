"""`symlearn check`, as a user runs it."""

import io
import json
import os
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from symlearn.cli import check, main
from symlearn.reader.findings import checking

NOTES = r"""Let $w \in \mathbb{R}^d$.
\begin{align}
  (a + b)^2 &= a^2 + 2ab + b^2 \\
  &= (a - b)^2 + 2ab
\end{align}
$$\frac{1}{w} = 1$$ $$\odd{x} = 1$$
"""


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


def test_lines(run):
    status, out, _ = run("notes.tex")
    refuted, ill_typed, unread, summary = out.splitlines()
    assert status == 1 and summary == "4 steps: 1 proved, 2 faults, 1 unread"
    assert refuted.startswith("notes.tex:4: refuted: ") and "+ 4ab for" in refuted
    assert ill_typed.startswith("notes.tex:6: ill-typed: 1/w divides by a vector") and "(line 1)" in ill_typed
    assert unread.startswith("notes.tex:6: unread: \\odd")
    assert Path("notes.tex").read_text() == NOTES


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
    assert run("a,b.tex", "--github")[1].startswith("::error file=a%2Cb.tex,line=2,title=symlearn refuted::")


def test_html_keeps_text_as_text_and_replaces_only_its_own(run):
    Path("notes.tex").write_text(NOTES + "<script>alert(1)</script>")
    for _ in range(2):
        assert run("notes.tex", "--html", "report.html")[0] == 1
    page = Path("report.html").read_text(encoding="utf-8")
    assert "<script>" not in page and "&lt;script&gt;" in page and 'class="note refuted"' in page
    assert run("notes.tex", "--html", "notes.tex")[0] == 2 and Path("notes.tex").read_text().startswith(NOTES)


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
    assert run("notes.tex") == first and judged == [2, 1, 1]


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
