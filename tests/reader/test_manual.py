"""The LaTeX in docs/check-notes.md does what the page says."""

import re
from pathlib import Path

from symlearn.reader.findings.checking import Options, check_steps
from symlearn.reader.findings.reports import lines, summary

PAGE = (Path(__file__).parents[2] / "docs" / "check-notes.md").read_text(encoding="utf-8")


def test_the_first_example(read):
    source, shown = (re.search(f"```{kind}\n(.*?)```", PAGE, re.DOTALL)[1] for kind in ("latex", "text"))
    report = read(source)
    check_steps(report, Options(timeout=120))
    found = [(place.split(":")[-2], status) for place, status, _ in lines(report) if status]
    assert found == re.findall(r"notes.tex:(\d+): ([\w-]+)", shown) and summary(report) in shown


def test_each_fact_of_the_table_is_read(read):
    table = PAGE.partition("| Write | For |")[2].partition("\n\n")[0]
    facts = re.findall(r"`([^`]+)`", " ".join(row.split(" | ")[0] for row in table.splitlines()))
    assert len(facts) > 20
    for fact in facts:
        report = read(f"% symlearn: {fact}\n$$1 < 2$$")
        assert not report.notices and report.steps[0].question.known.annotated, fact
