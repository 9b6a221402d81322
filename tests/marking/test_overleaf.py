"""`symlearn check` on a zip, as Overleaf exports a project."""

import json
import os
from pathlib import Path

import pytest

from symlearn.cli import main
from symlearn.reader.findings import checking

from .zips import claiming, encrypted, write, zipped

PROJECT = {
    "appendix.tex": "\\[ \\twice{y} = y + y \\]",
    "main.tex": "\\documentclass{article}\\usepackage{own}\\begin{document}\n\\input{parts/one}\\input{appendix}",
    "own.sty": "\\newcommand{\\twice}[1]{2#1}",
    "parts/one.tex": "\n\\[ \\twice{x} + x = 4x \\]",
    "figure.png": "\0",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write({"project.zip": claiming(2**31, zipped(PROJECT))})

    def running(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["check", "--workers", "1", *arguments])
        return ended.value.code or 0, *capsys.readouterr()

    return running


def test_every_output_names_the_file_within_the_zip(run):
    status, out, _ = run("project.zip", "--html", "page.html")
    assert status == 1 and out.startswith("project.zip/parts/one.tex:2: refuted") and "2 | \\[ \\twice{x}" in out
    assert out.endswith("2 steps: 1 fault, 1 proved\n") and sorted(os.listdir()) == ["page.html", "project.zip"]
    assert all(part in Path("page.html").read_text("utf-8") for part in ("project.zip/parts/one.tex:2", "twice{y}"))
    assert run("project.zip", "--github")[1].startswith("::error file=project.zip/parts/one.tex,line=2")
    steps = json.loads(run("project.zip", "--json")[1])["steps"]
    assert [step["file"] for step in steps] == ["project.zip/parts/one.tex", "project.zip/appendix.tex"]


def test_a_second_run_decides_nothing_again(run, monkeypatch):
    first, cache, asked = run("project.zip"), os.environ["SYMLEARN_CACHE"], []
    monkeypatch.setattr(checking, "judge_all", lambda tasks, _: asked.extend(tasks) or [])
    monkeypatch.setenv("SYMLEARN_CACHE", cache)
    assert run("project.zip") == first and not asked


def test_a_zip_reads_nothing_beside_it_even_in_a_repository(run):
    write(
        {".git/HEAD": "", "own.tex": "\\[ 1 = 2 \\]", "project.zip": zipped({"main.tex": "\\input{../own} $$1 < 2$$"})}
    )
    status, out, _ = run("project.zip")
    assert status == 0 and "outside the project" in out


@pytest.mark.parametrize(
    "content, said",
    [
        (b"not a zip", "damaged"),
        (encrypted(zipped({"a.tex": ""})), "in bad.zip, a.tex is encrypted"),
        (claiming(2**31, zipped({"a.tex": ""})), "larger than 20 MB"),
        (zipped({"a.tex": b"caf\xe9"}), "bad.zip/a.tex:1: the byte 0xE9"),
        (zipped({"a.pdf": ""}), "holds no .tex"),
    ],
    ids=["damaged", "encrypted", "large", "latin-1", "no source"],
)
def test_a_zip_that_cannot_be_read_says_why_and_the_rest_is_checked(run, content, said):
    write({"bad.zip": content})
    status, out, err = run("bad.zip", "project.zip")
    assert status == 2 and said in err and "1 fault" in out
