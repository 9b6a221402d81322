"""A report as lines for a terminal or an editor, as JSON, and as GitHub's annotations."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...parsing.source.files import is_markdown
from ...parsing.source.tokens import Place
from ...render.text import printable
from ..context.steps import Edit, Step, walk
from .checking import SETTLED, Report
from .concluding import FAULTS

WIDTH = 100  # characters of a source line that are quoted
MAX_ANNOTATIONS = 10  # of one level that GitHub shows
_COUNTED = {"proved": "proved", "follows": "follow", "tested": "tested", "unknown": "unknown", "undefined": "undefined"}
_COUNTED |= {"definition": "definitions", "waived": "waived", "unread": "unread"}


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def summary(report: Report) -> str:
    counts = Counter(step.status for step in report.steps)
    told, faulty = len(faults(report)), sum(counts[status] for status in FAULTS)
    singular = {"follow": "follows", "definitions": "definition"}
    parts = [_counted(told, "fault") + f" (in {faulty} steps)" * (faulty > told)] * bool(told)
    parts += [
        f"{counts[s]} {singular.get(word, word) if counts[s] == 1 else word}"
        for s, word in _COUNTED.items()
        if counts[s]
    ]
    warnings = f"; {_counted(len(report.notices), 'warning')}" * bool(report.notices)
    return f"{_counted(len(report.steps), 'step')}{': ' * bool(parts)}{', '.join(parts)}{warnings}"


def facts_of(step: Step) -> list[str]:
    stated = [f"{fact.text} ({fact.place.seen_from(step.place)})" for fact in step.facts]
    return list(dict.fromkeys([*stated, *step.assumed]))


def as_comment(text: str, place: Place) -> str:
    return f"<!-- symlearn: {text} -->" if is_markdown(place.file) else f"% symlearn: {text}"


def headline(step: Step) -> str:
    if step.status == "follows":
        return "it rests on " + "; ".join(step.rests_on)
    if step.edit:
        is_elsewhere = step.edit.place.line != step.place.line
        return step.edit.advice + f" ({step.edit.place.seen_from(step.place)})" * is_elsewhere
    return step.message or "this step is false" * (step.status == "refuted")


def details(step: Step) -> list[str]:
    """The sentences under the quoted line."""
    found = [f"As written it fails when {step.instance}" if ": " in step.instance else f"As written: {step.instance}"]
    found = found * bool(step.instance) + [step.message[:1].upper() + step.message[1:]] * bool(step.edit)
    if step.status in FAULTS and step.facts:
        found.append("Facts used: " + "; ".join(facts_of(step)[:3]))
    if step.comment:
        found.append(f"It is proved with `{as_comment(step.comment, step.place)}`")
    return [sentence.rstrip(".") + "." for sentence in found]


def finding(step: Step) -> str:
    first = headline(step)
    return " ".join([first.rstrip(".") + "."] * bool(first) + details(step))


def marked(step: Step) -> Place:
    return step.edit.place if step.edit else step.place


def excerpt(report: Report, place: Place) -> tuple[str, int | None]:
    """The part of a source line round a place, and the offset of the place in it, if that is known."""
    line = report.line(place).replace("\t", " ").rstrip()
    at = place.column - 1 if 0 < place.column <= len(line) else None
    start = max(len(line) - len(line.lstrip()), min((at or 0) - WIDTH // 2, len(line) - WIDTH))
    lead = "… " * bool(line[:start].strip())
    return lead + line[start : start + WIDTH] + " …" * (len(line) > start + WIDTH), at and at - start + len(lead)


def faults(report: Report) -> list[Step]:
    """A slip in the middle of a chain breaks two steps, and is told once."""
    return [steps[0] for steps in steps_by_fault(report)]


def steps_by_fault(report: Report) -> list[list[Step]]:
    found: dict[object, list[Step]] = {}
    latest: list[Step] = []
    blamed = None  # the side that the latest edit is in
    for step in (step for step in report.steps if step.status in FAULTS):
        relation = step.question and step.question.relation
        if not (relation and relation.left is blamed and step.status != "ill-typed"):
            latest = found.setdefault((step.edit.place, step.edit.advice) if step.edit else id(step), [])
        latest.append(step)
        is_right = relation and step.edit and any(atom.place == step.edit.place for atom in walk(relation.right.atoms))
        blamed = relation.right if relation and is_right else None
    return list(found.values())


def lines(report: Report, *, explain: bool = False, strict: bool = False) -> Iterator[tuple[str, str, str]]:
    """The place, the status and the rest of each line. `strict` adds the steps that fail it, and `explain` all."""
    at_fault = faults(report)
    for step in at_fault:
        yield printable(f"{step.place}: "), step.status, printable(f": {headline(step)}")
        quoted, offset = excerpt(report, marked(step))
        number = f"    {marked(step).line} | "
        shown = [
            number + quoted,
            *([" " * (len(number) - 2) + "| " + " " * offset + "^"] if offset is not None else []),
        ]
        for line in (
            *shown * bool(quoted),
            *(f"    {sentence}" for sentence in details(step)),
            *_explained(step) * explain,
            "",
        ):
            yield printable(line), "", ""
    for notice in report.notices:
        yield printable(f"{notice.place}: "), "warning", printable(f": {notice.message}.")
    for step in report.steps:
        is_shown = explain or step.status == "undefined" or strict and step.status not in SETTLED
        if is_shown and step.status not in FAULTS:
            yield printable(f"{step.place}: "), step.status, printable(f": {finding(step)}".rstrip(": "))
            yield from ((printable(line), "", "") for line in _explained(step) * explain)
    if suspect := next((step for step in at_fault if step.status == "suspect"), None):
        yield (
            f"To waive a step, put `{as_comment('skip: REASON', suspect.place)}` on the line before its formula.",
            "",
            "",
        )


def _explained(step: Step) -> list[str]:
    shown = {"written": step.written, **step.readings, "uses": "; ".join(facts_of(step))}
    return [f"    {name + ':':9}{reading}" for name, reading in shown.items() if reading]


def as_json(report: Report, *, explain: bool = False) -> dict[str, Any]:
    def edit(found: Edit) -> dict[str, Any]:
        return {"line": found.place.line, "column": found.place.column, "advice": found.advice, "latex": found.result}

    def entry(step: Step) -> dict[str, Any]:
        facts = [{"text": fact.text, "file": fact.place.file, "line": fact.place.line} for fact in step.facts]
        return {
            "file": step.place.file,
            "line": step.place.line,
            "status": step.status,
            "message": finding(step),
            "latex": step.written,
            "display": step.display,
            "facts": [fact for at, fact in enumerate(facts) if fact not in facts[:at]],
            "assumed": step.assumed,
            **({"rests_on": step.rests_on} if step.rests_on else {}),
            **({"instance": step.instance} if step.instance else {}),
            **({"edit": edit(step.edit)} if step.edit else {}),
            **({"comment": step.comment} if step.comment else {}),
            **(step.readings if explain else {}),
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
    """Faults take the errors, and the warnings too if there are many. Nothing else is shown unless it fails the run."""
    found = [(marked(step), step.status, finding(step)) for step in faults(report)]
    count = len(found)
    found += [(notice.place, "warning", notice.message) for notice in report.notices]
    others = (step for step in report.steps if step.status == "undefined" or strict and step.status not in SETTLED)
    found += [(step.place, step.status, finding(step)) for step in others if step.status not in FAULTS]
    for at, (place, status, message) in enumerate(found):
        level = "error" if at < (MAX_ANNOTATIONS if strict else min(count, MAX_ANNOTATIONS)) else "warning"
        column = f",col={place.column}" * bool(place.column)
        where = f"file={_escaped(place.file, ':,')},line={place.line}{column},title=symlearn {status}"
        yield f"::{level} {where}::{_escaped(printable(message))}"
