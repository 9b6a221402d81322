"""Each comment that docs/check-notes.md shows can be read."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "check-notes.md").read_text(encoding="utf-8")


def test_each_fact_of_the_table_is_read(read):
    table = PAGE.partition("| Write | For |")[2].partition("\n\n")[0]
    facts = re.findall(r"`([^`]+)`", " ".join(row.split(" | ")[0] for row in table.splitlines()))
    assert len(facts) > 20
    for fact in facts:
        report = read(f"% symlearn: {fact}\n$$1 < 2$$")
        assert not report.notices and report.steps[0].question.known.annotated, fact
