"""Comments and JSON are promises: the files in stored/ must always be read and reported as they were."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from symlearn.cli import main
from symlearn.marking.problem import read_problem
from symlearn.reader.findings.checking import Options, read_all

from .step_reading import certain, posed

STORED = Path(__file__).parent / "stored"
DOCS = Path(__file__).parents[2] / "docs"
# What the comments say, and the first release did not hand to the step on that line.
ALSO_IN_FORCE = {("facts.tex", 28): ["symmetric(A)", "positive_definite(B)"]}
# That a constant such as the L of L-smooth is positive, which a step may name as what it rests on.
ALSO_IN_FORCE |= {
    ("functions-and-sets.tex", 3): ["(0 < L)", "(0 < (2*mu))"],
    ("functions-and-sets.tex", 5): ["(0 < M)"],
}
# A side condition that is left out is granted, and an unknown command is a term.
STATUS_NOW = {7: "follows", 9: "unknown"}


def is_range(hypothesis):
    """That a size or an index is positive by its use, which a step may now name as what it rests on."""
    return re.fullmatch(r"ge\([a-z], 1\)", hypothesis)


@pytest.mark.parametrize("name", ["facts.tex", "facts.md", "functions-and-sets.tex"])
def test_comments_mean_what_they_meant(name):
    """In the kernel's own notation, which no change to the printer touches."""
    report, stored = read_all([STORED / name], Options()), json.loads((STORED / f"{name}.json").read_text())
    assert not report.notices and not report.errors
    assert [(step.place.line, step.status or "claim") for step in report.steps] == [
        (old["line"], old["status"]) for old in stored
    ]
    for step, old in zip(report.steps, stored, strict=True):
        if "claim" in old:
            sure, offered = {*map(repr, certain(step))}, {*map(repr, posed(step).statement.given)}
            assert repr(posed(step).claim) == old["claim"]
            assert sure | set(filter(is_range, offered)) >= set(old["given"])
            assert offered == {*old["given"], *ALSO_IN_FORCE.get((name, old["line"]), ())}


def test_a_goal_is_stated_or_marked():
    assert read_problem(STORED / "goal.tex").goals == ("x^2 > x", "x^3 > x")


def test_each_documented_word_is_stored():
    page = (DOCS / "check-notes.md").read_text("utf-8")
    section = page.partition("| Write | For |")[2].partition("\n\nConditions in comments")[0]
    words = set(re.findall(r"\\?[a-z]{2,}", " ".join(re.findall(r"`([^`]+)`", section)))) - {"waived"}
    stored = " ".join((STORED / name).read_text() for name in ("facts.tex", "functions-and-sets.tex", "goal.tex"))
    assert len(words) > 40 and words <= set(re.findall(r"\\?[a-z]{2,}", stored))


def within(old, new, key=""):
    """Whether the new JSON has all that the old one had. Wording may change."""
    if key in ("message", "latex", "assumed", "left", "right", "reads", "given", "errors"):
        return type(old) is type(new) and (key == "assumed" or bool(old) <= bool(new))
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
    for step in old["steps"]:
        step["status"] = STATUS_NOW.get(step["line"], step["status"])
        if step["status"] == "waived":  # it is no longer read, and readings are given only where there are some
            del step["left"], step["right"]
    old["summary"] = dict(Counter(step["status"] for step in old["steps"]))
    assert ended.value.code == 2 and len(new["steps"]) == len(old["steps"])
    pairs = [*zip(old["steps"], new["steps"], strict=True)]
    assert [(a["line"], name) for a, b in pairs for name in a if not within({name: a[name]}, b)] == []
    assert within(old, new)
    assert not within(old, new | {"summary": {}})


def test_each_field_of_the_json_is_documented(monkeypatch, capsys):
    monkeypatch.chdir(STORED)
    with pytest.raises(SystemExit):
        main(["check", "statuses.tex", "--json", "--explain", "--no-cache", "--workers=1", "--timeout=99"])
    report = json.loads(capsys.readouterr().out)
    fields = {*report, *(name for step in report["steps"] for name in step)}
    section = (DOCS / "output.md").read_text("utf-8").partition("### Checked notes")[2].partition("\n#")[0]
    assert [name for name in sorted(fields) if not re.search(f"[`.]{name}`", section)] == []
