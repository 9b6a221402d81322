"""What is known of each step of an open text, where it stands, and the words for it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..parsing.source.tokens import Place
from ..reader.context.steps import Notice, Step
from ..reader.findings import reports
from ..reader.findings.checking import SETTLED, Report
from ..reader.findings.concluding import FAULTS
from ..render.text import printable
from .texts import Change, Position, Span, Text

WARNING = "warning"
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|[A-Za-z]+|.[\u0300-\u036f]*|")
_LABELS = {"left": "Left side", "right": "Right side", "reads": "Read as"}


@dataclass(frozen=True)
class Mark:
    sign: Span  # of the step's relation, or where a warning is
    extent: Span  # from its first symbol to its last
    underlined: Span
    status: str  # empty while it is being checked
    message: str = ""  # empty if it is no finding
    step: Step | None = None
    signs: tuple[Span, ...] = ()  # of all the steps that the same slip breaks
    is_stale: bool = False  # whether it is from before an edit

    def moved(self, change: Change) -> Mark | None:
        sign, underlined = change.moved(self.sign), change.moved(self.underlined)
        if not (sign and underlined):
            return None
        signs = tuple(filter(None, map(change.moved, self.signs)))
        extent = change.moved(self.extent) or sign
        return replace(self, sign=sign, extent=extent, underlined=underlined, signs=signs, is_stale=True)


def token_at(text: Text, place: Place) -> Span:
    start, source = text.offset(place), text.as_read
    found = _TOKEN.match(source, start)
    end = found.end() if found else start
    while 0 < start < len(source) and source[start].isdigit() and source[start - 1].isdigit():
        start -= 1  # the place of a number is that of its last digit
    return text.span(start, end)


def places_of(step: Step) -> tuple[Place, Place]:
    """The first and the last."""
    question = step.question
    relation = question and (question.chain[0] if question.role == "given" and question.chain else question.relation)
    places = [atom.place for atom in relation.atoms() if atom.place.file == step.place.file] if relation else []
    return min([step.place, *places]), max([step.place, *places])


def marks_of(text: Text, steps: Sequence[Step], project: Path, *, strict: bool) -> list[Mark]:
    """The steps are those of this text."""
    report = Report([[*steps]])
    faults = {id(step): broken for broken in reports.steps_by_fault(report) for step in broken}
    marks = []
    for step in report.steps:
        sign, (first, last) = token_at(text, step.place), places_of(step)
        broken = faults.get(id(step), [step])
        is_finding = step.status in (*FAULTS, "undefined") or strict and step.status not in ("", *SETTLED)
        lines = [reports.headline(step) or step.status, *reports.details(step)] if is_finding else []
        marked = reports.marked(step)
        marks.append(
            Mark(
                sign,
                Span(token_at(text, first).start, token_at(text, last).end),
                token_at(text, marked) if marked.file == step.place.file else sign,
                step.status,
                _joined(lines, project) * (step is broken[0]),
                step,
                tuple(token_at(text, other.place) for other in broken),
            )
        )
    return marks


def warning(text: Text, notice: Notice, project: Path) -> Mark:
    span = token_at(text, notice.place)
    return Mark(span, span, span, WARNING, _joined([notice.message], project))


def merged(old: Iterable[Mark], new: Sequence[Mark], is_covered: Callable[[Mark], bool]) -> list[Mark]:
    """A step keeps its old mark until it is decided, and so does all that the new marks do not cover."""
    old = [*old]
    earlier = {mark.sign: mark for mark in old if mark.step}
    renewed = {mark.sign for mark in new if mark.step}
    kept = [mark for mark in old if not (mark.step and mark.sign in renewed or is_covered(mark))]
    marks = [mark if mark.status else earlier.get(mark.sign, mark) for mark in new]
    return sorted([*kept, *marks], key=lambda mark: mark.sign)


def marks_at(marks: Iterable[Mark], span: Span) -> list[Mark]:
    """The steps there, the nearest first. A display has its lines to itself."""

    def is_near(mark: Mark) -> bool:
        return bool(mark.step and mark.step.display) and mark.sign.start.line in span.lines

    def distance(mark: Mark) -> tuple[bool, bool, bool, int]:
        sign: Position = mark.sign.start
        is_after = sign > span.start
        return not mark.extent.meets(span), sign.line != span.start.line, is_after, abs(sign.column - span.start.column)

    return sorted((mark for mark in marks if mark.step and (mark.extent.meets(span) or is_near(mark))), key=distance)


def described(mark: Mark, project: Path) -> str:
    """For a hover. It is plain text, since it is full of TeX."""
    step = mark.step
    if step is None or not mark.status:
        return "being checked"
    first = "" if step.status == "follows" else reports.headline(step)
    lines = [f"{step.status}: {first}" if first else step.status]
    lines += ["(before the last edit; being checked again)"] * mark.is_stale
    lines += reports.details(replace(step, facts=()))
    if step.rests_on:
        lines += ["", "It rests on what is not proved or not stated:", *(f"- {what}" for what in step.rests_on)]
    if used := [fact for fact in reports.facts_of(step) if fact not in step.rests_on]:
        lines += ["", "Facts used:"]
        lines += [f"- {fact}" for fact in used]
    elif step.status == "proved":
        lines += ["", "It needs no assumption."]
    readings = [f"{label}: {step.readings[name]}" for name, label in _LABELS.items() if step.readings.get(name)]
    return _joined([*lines, *[""] * bool(readings), *readings], project)


def _joined(lines: Iterable[str], project: Path) -> str:
    """With files named from the project's folder."""
    folder = f"{project}{os.sep}"
    return "\n".join(printable(line.replace(folder, "")) for line in lines)
