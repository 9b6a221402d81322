"""The marks of a class: as JSON, as a table for a spreadsheet, and for Gradescope."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..render.signatures import SIGNATURE
from ..render.text import printable
from .feedback import NOT_FINAL, Feedback
from .projects import Submission

_COLUMNS = ("Student", "ID", "Outcome", "Points", "Out of", "To read", "Line", "Reason", "File", "Feedback")
# Where a list is written with semicolons, Excel starts a cell after each.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[-=+@＝＋－＠])")


class Row(NamedTuple):
    submission: Submission
    feedback: Feedback
    out_of: float
    page: str = ""  # within the output folder

    @property
    def points(self) -> float | None:
        """None until a person has read it."""
        return self.out_of * (self.feedback.outcome == "complete") if self.feedback.is_final else None


def as_json(row: Row) -> dict[str, Any]:
    submission, feedback, fault = row.submission, row.feedback, row.feedback.fault
    return {
        "file": submission.file,
        "student": submission.student,
        **({"id": submission.identifier} if submission.identifier else {}),
        "outcome": feedback.outcome,
        **({"line": fault.line, "fault": fault._asdict()} if fault else {}),
        "reason": feedback.reason,
        "points": row.points,
        "to_read": feedback.needs_reading,
        "main": feedback.main or None,
        "doubts": [doubt._asdict() for doubt in feedback.doubts],
        "warnings": feedback.warnings,
    }


def _cells(row: Row) -> list[object]:
    submission, feedback = row.submission, row.feedback
    return [
        submission.student,
        submission.identifier,
        feedback.outcome,
        "" if row.points is None else f"{row.points:.10g}",
        f"{row.out_of:.10g}",
        "yes" if feedback.needs_reading else "no",
        feedback.fault.line if feedback.fault else "",
        feedback.summary() or feedback.reason,
        submission.file,
        row.page,
    ]


def as_csv(rows: Iterable[Row]) -> bytes:
    """Excel knows UTF-8 by the byte order mark. An apostrophe keeps it from taking a cell for a formula."""
    table = io.StringIO()
    cells = ([_FORMULA.sub("'", printable(str(cell))) for cell in _cells(row)] for row in rows)
    csv.writer(table).writerows([_COLUMNS, *cells])
    return table.getvalue().encode("utf-8-sig")


def pages_in(table: bytes) -> set[str]:
    """One for each student of a gradebook that `as_csv` made."""
    return {row["Feedback"] for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig")))}


def for_gradescope(row: Row, title: str) -> bytes:
    """The format requires a score. One that is not final is in a hidden test, which hides the total too."""
    feedback = row.feedback
    told: dict[str, Any] = {"name": title, "output": "\n\n".join(feedback.paragraphs()), "visibility": "visible"}
    scored = {"score": row.points or 0, "max_score": row.out_of}
    if feedback.is_final:
        tests = [told | scored | {"status": "passed" if feedback.outcome == "complete" else "failed"}]
    else:
        tests = [told, {"name": "To be marked by a person", "visibility": "after_published", **scored}]
    results = {
        "extra_data": {"signature": SIGNATURE, "outcome": feedback.outcome, "to_read": feedback.needs_reading},
        "score": row.points or 0,
        "output": f"Outcome: {feedback.outcome}." if feedback.is_final else NOT_FINAL,
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "stdout_visibility": "hidden",
        "tests": tests,
    }
    return json.dumps(results, indent=2).encode() + b"\n"
