"""What is said of one submission, as plain data and as a page for its student."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from html import escape
from typing import NamedTuple

from ..parsing.source.files import ROOT_ADVICE
from ..reader.context.steps import Step
from ..reader.findings import page, reports
from ..reader.findings.checking import Report
from ..render.layout import printer
from ..render.text import printable
from ..render.web import mathml
from .marks import Mark
from .problem import Problem, posed_goal
from .projects import Project

NOT_FINAL = "This is not final: a person has still to read it."
_MARK = "<!-- Written by symlearn mark. -->"
_MOST_LINES, _MOST_QUOTED, _MOST_CHARACTERS = 3_000, 20, 1_000
_HEADINGS = {"complete": "Complete", "incomplete": "Incomplete", "fault": "Fault"}
_COLOURS = {"complete": "proved", "incomplete": "undefined", "fault": "fault"}


class Remark(NamedTuple):
    """On a step."""

    file: str  # within the submission
    line: int
    latex: str
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.latex}".rstrip() + f"\n    {self.message}"


@dataclass(frozen=True)
class Feedback:
    outcome: str
    reason: str
    main: str = ""  # the file that was marked; none if that could not be done
    fault: Remark | None = None
    doubts: tuple[Remark, ...] = ()
    warnings: tuple[str, ...] = ()  # of what was not read
    is_final: bool = False  # whether the outcome stands without a person's reading
    details: str = ""  # HTML

    @property
    def needs_reading(self) -> bool:
        return not self.is_final or bool(self.doubts)

    def summary(self) -> str:
        """For the marker: what is wrong, and what there is to read. Empty if neither."""
        said = [self.reason] * (self.outcome != "complete")
        if self.fault:
            said = [f"In {self.fault.file}:"] * (self.fault.file != self.main) + [self.fault.message]
        to_read = [f"{doubt.file}:{doubt.line}: {doubt.message or 'It was not decided.'}" for doubt in self.doubts]
        if to_read := [*(() if self.is_final else self.warnings), *to_read]:
            said += [f"To read: {to_read[0]}", *["There is more in the feedback."] * (len(to_read) > 1)]
        return " ".join(said)

    def paragraphs(self) -> Iterator[str]:
        """As plain text."""
        yield self.reason
        yield from [str(self.fault)] if self.fault else []
        yield from ["These steps could not be judged, and a person will read them:"] * bool(self.doubts)
        yield from map(str, self.doubts)
        yield from self.warnings


def unmarked(cause: object) -> Feedback:
    """Never a fault, since nothing is known to be wrong."""
    return Feedback("incomplete", _short(f"It could not be marked: {str(cause).rstrip('.')}."))


def _short(words: str) -> str:
    return printable(words[:_MOST_CHARACTERS]) + "…" * (len(words) > _MOST_CHARACTERS)


def _remark(step: Step) -> Remark:
    said = _short(reports.finding(step))
    return Remark(printable(step.place.file), step.place.line, _short(step.written), said[:1].upper() + said[1:])


def _without_folders(mark: Mark, problem: Problem) -> Mark:
    """Where the problem lies on the marker's machine is nothing for a student to see, nor are the options."""
    paths = sorted({fact.place.file for fact in (*problem.facts, *problem.remarks)} - {""}, key=len, reverse=True)

    def hidden(words: str) -> str:
        return reduce(lambda said, path: said.replace(path, re.split(r"[/\\]", path)[-1]), paths, words).replace(
            ROOT_ADVICE, ""
        )

    for step in (*mark.report.steps, *mark.doubts, *filter(None, [mark.fault])):
        step.facts = tuple(replace(f, place=f.place._replace(file=hidden(f.place.file))) for f in step.facts)
        step.message, step.rests_on = hidden(step.message), tuple(map(hidden, step.rests_on))
    notices = [replace(notice, message=hidden(notice.message)) for notice in mark.report.notices]
    return replace(mark, reason=hidden(mark.reason), report=replace(mark.report, notices=notices))


def feedback_on(mark: Mark, problem: Problem, project: Project) -> Feedback:
    mark = _without_folders(mark, problem)
    report, is_incomplete = mark.report, mark.outcome == "incomplete"
    # That a comment was ignored hides none of the student's work.
    notices = [n for n in report.notices if n.place.file in project.files and "for symlearn" not in n.message]
    unplaced = [f"{name} was not read." for name in project.unread]
    unplaced += ["Pictures are not read, and may hold further steps."] * (is_incomplete and project.has_pictures)
    unplaced += [f"No step was found in {project.main}."] * (is_incomplete and not (report.steps or notices))
    warnings = [*unplaced, *(f"{notice.place}: {notice.message.rstrip('.')}." for notice in notices)]
    is_unsure = is_incomplete and bool(mark.doubts or warnings)
    found = Feedback(
        mark.outcome,
        _short(mark.reason),
        project.main,
        _remark(mark.fault) if mark.fault else None,
        tuple(map(_remark, mark.doubts[:_MOST_QUOTED])),
        tuple(map(_short, warnings[:_MOST_QUOTED])),
        is_final=mark.outcome == "complete" or not (is_unsure or project.unread),
    )
    return replace(found, details="\n".join(_details(mark, report, project, found.warnings[: len(unplaced)])))


def _details(mark: Mark, report: Report, project: Project, warnings: Sequence[str]) -> Iterator[str]:
    if mark.fault:
        yield page.quoted_step(report, mark.fault)
    if mark.doubts:
        yield "<h2>For a person to read</h2><p>These steps could not be judged. They may well be right.</p>"
        yield from (page.quoted_step(report, step, "undefined") for step in mark.doubts[:_MOST_QUOTED])
    yield from (f"<p>{escape(warning)}</p>" for warning in warnings)
    places = [*(step.place for step in report.steps), *(notice.place for notice in report.notices)]
    own = dict.fromkeys([project.main, *(place.file for place in places if place.file in project.files)])
    yield from page.listing(report, list(own), _MOST_LINES)


def typeset_goals(problem: Problem) -> str:
    claims = [posed_goal(question).claim for question in problem.questions]
    p = printer(claims)
    return "".join(f"<p>To be shown: {mathml.math(p(claim))}</p>" for claim in claims)


def feedback_page(goals: str, student: str, feedback: Feedback) -> str:
    heading = _HEADINGS[feedback.outcome] if feedback.main else "Not marked"
    said = "".join(f"<p>{escape(line)}</p>" for line in [feedback.reason, *[NOT_FINAL] * (not feedback.is_final)])
    parts = [
        goals,
        f'<section class="{_COLOURS[feedback.outcome]}"><p><b>{heading}</b></p>{said}</section>',
        feedback.details,
    ]
    return page.framed(f"Feedback for {printable(student)}", parts, _MARK)
