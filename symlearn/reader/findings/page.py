"""A report as one HTML page: the source, with each finding under its line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path

from ..errors import DocumentError
from ..source.files import read_text
from .checking import FAULTS, STANDARD_INPUT, Report
from .reports import finding, readings, summary

MARK = "<!-- Written by symlearn check. -->"
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em; color: #1c1c1c }
h2 { font-size: 1.1em; margin-top: 2em; overflow-wrap: anywhere }
.line { display: flex; font: 13.5px/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere }
.line a { flex: 0 0 4em; padding-right: 1em; text-align: right; color: #767676; text-decoration: none }
.note { margin: .2em 0 .4em 4.2em; padding: .25em .7em; border-left: 4px solid #b58900; background: #fdf6e3 }
.refuted, .ill-typed { border-color: #c0262d; background: #fdecec }
.proved { border-color: #1a7f37; background: #ecf8ef }
.definition, .waived, .unread { border-color: #8c8c8c; background: #f3f3f3 }
summary { cursor: pointer } dl { margin: .3em 0 } dt { float: left; width: 4.5em; color: #555 } dd { margin-left: 5em }
"""


def _source(file: str, piped: str) -> list[str]:
    try:
        return (piped if file == STANDARD_INPUT else read_text(Path(file))).split("\n")
    except DocumentError:
        return []


def _parts(report: Report, piped: str) -> Iterator[str]:
    notes: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for notice in report.notices:
        notes[notice.place.file][notice.place.line].append(
            f'<div class="note"><b>warning</b> {escape(notice.message)}</div>'
        )
    for step in report.steps:
        read = "".join(f"<dt>{name}</dt><dd>{escape(value)}</dd>" for name, value in readings(step).items())
        said = f"<summary><b>{step.status}</b> {escape(finding(step))}</summary>"
        notes[step.place.file][step.place.line].append(
            f'<details class="note {step.status}">{said}<dl>{read}</dl></details>'
        )
    numbers = {file: at for at, file in enumerate(notes)}
    yield f"<h1>symlearn check</h1><p>{escape(summary(report))}</p><ul>"
    for step in report.steps:
        if step.status in (*FAULTS, "undefined"):
            link = f'<a href="#f{numbers[step.place.file]}l{step.place.line}">{escape(str(step.place))}</a>'
            yield f"<li>{link}: {step.status}</li>"
    yield from (f"<li>{escape(error)}</li>" for error in report.errors)
    yield "</ul>"
    for file, by_line in notes.items():
        yield f"<h2>{escape(file)}</h2>"
        source = _source(file, piped)
        for line in range(1, max(len(source), *by_line) + 1):
            anchor, written = f"f{numbers[file]}l{line}", "".join(source[line - 1 : line])[:1000]
            yield f'<div class="line" id="{anchor}"><a href="#{anchor}">{line}</a><span>{escape(written)}</span></div>'
            yield from by_line.get(line, ())


def page(report: Report, piped: str = "") -> str:
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>symlearn check</title>'
    lines = ["<!doctype html>", MARK, f'<html lang="en"><head>{head}<style>{_STYLE}</style></head><body>']
    return "\n".join([*lines, *_parts(report, piped), "</body></html>\n"])
