"""Comments and JSON are promises: the files in stored/ must always be read and reported as they were."""

import json
import re
from pathlib import Path

import pytest

from symlearn.cli import main
from symlearn.reader.findings.checking import Options, read_all

STORED = Path(__file__).parent / "stored"
PAGE = (Path(__file__).parents[2] / "docs" / "check-notes.md").read_text(encoding="utf-8")


def meanings(name):
    """In the kernel's own notation, which no change to the printer touches."""
    report = read_all([STORED / name], Options())
    assert not report.notices and not report.errors
    return [
        {"line": step.place.line, "status": step.status or "claim"}
        | ({"claim": repr(stated.claim), "given": sorted(map(repr, stated.given))} if stated else {})
        for step in report.steps
        for stated in [step.statement]
    ]


@pytest.mark.parametrize("name", ["facts.tex", "facts.md"])
def test_comments_mean_what_they_meant(name):
    assert meanings(name) == json.loads((STORED / f"{name}.json").read_text())


def test_each_documented_word_is_stored():
    section = PAGE.partition("| Write | For |")[2].partition("\n\nConditions in comments")[0]
    words = set(re.findall(r"\\?[a-z]{2,}", " ".join(re.findall(r"`([^`]+)`", section)))) - {"waived"}
    assert len(words) > 40 and words <= set(re.findall(r"\\?[a-z]{2,}", (STORED / "facts.tex").read_text()))


def within(old, new, key=""):
    """Whether the new JSON has all that the old one had. Wording may change."""
    if key in ("message", "latex", "assumed", "left", "right", "reads", "given", "errors"):
        return type(old) is type(new) and bool(old) <= bool(new)
    if isinstance(old, dict):
        return all(name in new and within(value, new[name], name) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def test_the_json_has_what_it_had(monkeypatch, capsys):
    monkeypatch.chdir(STORED)
    with pytest.raises(SystemExit) as ended:
        main(["check", "statuses.tex", "gone.tex", "--json", "--explain", "--no-cache", "--workers=1", "--timeout=99"])
    old, new = json.loads(Path("statuses.json").read_text()), json.loads(capsys.readouterr().out)
    assert ended.value.code == 2 and within(old, new), new
    assert not within(old, new | {"summary": {}})
    fields = {*old, *(name for step in old["steps"] for name in step)}
    assert all(re.search(f"[`.]{name}`", PAGE.partition("### JSON")[2].partition("\n## ")[0]) for name in fields)
