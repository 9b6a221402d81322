"""A report as lines for a terminal or an editor, as JSON, and as GitHub's annotations."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...render.text import printable, text
from ..context.steps import Step
from .checking import FAULTS, SETTLED, Report


def summary(report: Report) -> str:
    counts = Counter("fault" if step.status in FAULTS else step.status for step in report.steps)
    kinds = ("proved", "tested", "unknown", "fault", "undefined", "definition", "waived", "unread")
    plural = {kind: "s" * (kind in ("fault", "definition") and counts[kind] != 1) for kind in kinds}
    listed = ", ".join(f"{counts[kind]} {kind}{plural[kind]}" for kind in kinds if counts[kind])
    warnings = f"; {len(report.notices)} warning{'s' * (len(report.notices) != 1)}" * bool(report.notices)
    return f"{len(report.steps)} step{'s' * (len(report.steps) != 1)}{': ' * bool(listed)}{listed}{warnings}"


def facts_of(step: Step) -> list[str]:
    stated = [f"{fact.text} ({fact.place.seen_from(step.place)})" for fact in step.facts]
    return list(dict.fromkeys([*stated, *step.assumed]))


def finding(step: Step) -> str:
    """The message, with the facts that it rests on."""
    facts = facts_of(step) if step.status not in ("unread", "waived") else []
    sentences = [step.message.rstrip("."), "Facts used: " + "; ".join(facts) if facts else ""]
    return " ".join(sentence + "." for sentence in sentences if sentence)


def readings(step: Step) -> dict[str, str]:
    """How the sides were read, and all that was assumed."""
    names = ("left", "right") if len(step.sides) == 2 else ("reads",)
    found = dict(zip(names, map(text, step.sides), strict=False))
    given = "; ".join(map(text, step.statement.given)) if step.statement else ""
    return found | ({"given": given} if given else {})


def lines(report: Report, *, explain: bool = False) -> Iterator[tuple[str, str, str]]:
    """The place, the status and the rest of each line. Only `explain` shows the steps with which all is well."""
    for notice in report.notices:
        yield printable(f"{notice.place}: "), "warning", printable(f": {notice.message}.")
    for step in report.steps:
        if explain or step.status not in SETTLED:
            yield printable(f"{step.place}: "), step.status, printable(f": {finding(step)}".rstrip(": "))
        for name, reading in ({"written": step.written} | readings(step)).items() if explain else ():
            yield printable(f"    {name + ':':9}{reading}"), "", ""


def as_json(report: Report, *, explain: bool = False) -> dict[str, Any]:
    def entry(step: Step) -> dict[str, Any]:
        facts = [{"text": fact.text, "file": fact.place.file, "line": fact.place.line} for fact in step.facts]
        return {
            "file": step.place.file,
            "line": step.place.line,
            "status": step.status,
            "message": step.message,
            "latex": step.written,
            "display": step.display,
            "facts": [fact for at, fact in enumerate(facts) if fact not in facts[:at]],
            "assumed": step.assumed,
            **(readings(step) if explain else {}),
        }

    return {
        "steps": [entry(step) for step in report.steps],
        "warnings": [{"file": n.place.file, "line": n.place.line, "message": n.message} for n in report.notices],
        "errors": report.errors,
        "summary": dict(Counter(step.status for step in report.steps)),
    }


def _escaped(value: str, also: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in "%\r\n" + also else c for c in value)


def for_github(report: Report, *, strict: bool) -> Iterator[str]:
    found = [(notice.place, "warning", notice.message) for notice in report.notices]
    found += [(step.place, step.status, finding(step)) for step in report.steps if step.status not in SETTLED]
    for place, status, message in found:
        level = "error" if strict or status in FAULTS else "warning" if status in ("undefined", "warning") else "notice"
        where = f"file={_escaped(place.file, ':,')},line={place.line},title=symlearn {status}"
        yield f"::{level} {where}::{_escaped(printable(message))}"
