"""A report as one HTML page: the faults, and then the source with each step under its line."""

from __future__ import annotations

import math
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from ...parsing.source.tokens import Place
from ...render.signatures import SIGNATURE
from ..context.steps import Step
from .checking import Report
from .concluding import FAULTS
from .reports import details, excerpt, facts_of, faults, finding, headline, marked, summary

MARK = "<!-- Written by symlearn check. -->"
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em; color: #1c1c1c }
h1 { font-size: 1.6em; overflow-wrap: anywhere } p { overflow-wrap: anywhere }
h2 { font-size: 1.1em; margin-top: 2em; overflow-wrap: anywhere }
.line { display: flex; font: 13.5px/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere }
.line a { flex: 0 0 4em; padding-right: 1em; text-align: right; color: #767676; text-decoration: none }
.note { margin: .2em 0 .4em 4.2em; padding: .25em .7em; border-left: 4px solid #8c8c8c; background: #f3f3f3 }
section { margin: 1em 0; padding: .3em 1em; border-left: 4px solid } section p, .note p { margin: .3em 0 }
pre { margin: .3em 0; white-space: pre-wrap; overflow-wrap: anywhere } mark { background: #ffd34d; font-weight: bold }
.fault, .refuted, .suspect, .ill-typed { border-color: #c0262d; background: #fdecec }
.proved { border-color: #1a7f37; background: #ecf8ef }
.follows { border-color: #2f6fb3; background: #edf4fc } .undefined { border-color: #b58900; background: #fdf6e3 }
summary code { display: block; color: #555; overflow-wrap: anywhere } math { font-size: 1.2em }
summary { cursor: pointer } dl { margin: .3em 0 } dt { float: left; width: 4.5em; color: #555 } dd { margin-left: 5em }
"""


def _quoted(report: Report, step: Step) -> str:
    line, at = excerpt(report, marked(step))
    end = len(line) if at is None else at + len(re.match(r"\\[A-Za-z]+|.?", line[at:])[0])  # type: ignore[index]
    return escape(line) if at is None else f"{escape(line[:at])}<mark>{escape(line[at:end])}</mark>{escape(line[end:])}"


def _anchor(place: Place) -> str:
    return f"f{zlib.crc32(place.file.encode(errors='replace'))}l{place.line}"


def quoted_step(report: Report, step: Step, kind: str = "fault") -> str:
    """With its line, and a link to its place in the listing."""
    title = f'<a href="#{_anchor(step.place)}">{escape(str(step.place))}</a> <b>{step.status}</b>'
    title += f": {escape(headline(step))}" * bool(headline(step))
    told = "".join(f"<p>{escape(sentence)}</p>" for sentence in details(step))
    return f'<section class="{kind}"><p>{title}</p><pre>{_quoted(report, step)}</pre>{told}</section>'


def _note(step: Step, *, is_alone: bool) -> str:
    """One of several on a line says which step it is about."""
    shown = {**step.readings, "uses": "; ".join(facts_of(step))}
    read = "".join(f"<dt>{name}</dt><dd>{escape(value)}</dd>" for name, value in shown.items() if value)
    is_told = step.status in (*FAULTS, "undefined", "follows")
    which = f" <code>{escape(step.written[:200])}</code>" * (not is_alone)
    said = f"<summary><b>{step.status}</b> {escape(headline(step)) * is_told}{which}</summary>"
    return f'<details class="note {step.status}">{said}<p>{escape(finding(step))}</p><dl>{read}</dl></details>'


def listing(report: Report, only: Sequence[str] | None = None, most: float = math.inf) -> Iterator[str]:
    """The source with its notes. Of a file with more than `most` lines, just those that have one."""
    notes: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for notice in report.notices:
        notes[notice.place.file][notice.place.line].append(
            f'<div class="note undefined"><b>warning</b> {escape(notice.message)}</div>'
        )
    crowd = Counter(step.place[:2] for step in report.steps)
    for step in report.steps:
        notes[step.place.file][step.place.line].append(_note(step, is_alone=crowd[step.place[:2]] == 1))
    for file in list(notes) if only is None else only:
        yield f"<h2>{escape(file)}</h2>"
        source, by_line = report.source(file), notes[file]
        last = max([len(source) - (source[-1:] == [""]), *by_line])
        for line in range(1, last + 1) if last <= most else sorted(by_line):
            anchor, written = _anchor(Place(file, line)), "".join(source[line - 1 : line])[:1000]
            yield f'<div class="line" id="{anchor}"><a href="#{anchor}">{line}</a><span>{escape(written)}</span></div>'
            yield from by_line.get(line, ())


def framed(title: str, parts: Iterable[str], mark: str = MARK) -> str:
    """A whole page, on which a browser runs nothing and fetches nothing."""
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    head += """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
    lines = [
        "<!doctype html>",
        mark,
        f"<!-- {SIGNATURE} -->",
        f'<html lang="en"><head>{head}<title>{escape(title)}</title><style>{_STYLE}</style></head><body>',
        f"<h1>{escape(title)}</h1>",
    ]
    return "\n".join([*lines, *parts, "</body></html>\n"])


def page(report: Report) -> str:
    told = [f"<p>{escape(line)}</p>" for line in (*report.errors, summary(report))]
    return framed("symlearn check", [*(quoted_step(report, step) for step in faults(report)), *told, *listing(report)])
