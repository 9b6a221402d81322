"""Blocks as one web page, which has no script and fetches nothing."""

import base64
from collections.abc import Iterable, Sequence
from html import escape
from importlib import resources

from ...status import Status
from ..blocks import (
    MARKS,
    Aside,
    Assertion,
    Block,
    Calculation,
    Display,
    Document,
    Heading,
    Line,
    Paragraph,
    Parts,
    Picture,
    Proof,
    Remark,
    Samples,
    Table,
    Unchecked,
)
from ..boxes import Glyph, spaced
from ..evidence import HEAD, LEGEND, cells, shown
from ..pictures import picture
from ..prose import Emphasised, Link, Prose, Strong, sentence, strung, unfolded
from ..signatures import SIGNATURE
from ..text import printable, prose_text
from . import mathml
from .plots import scatter

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_UNFOLDED = 30  # headings
_STOP = "<mtext>.</mtext>"


def _words(text: str) -> str:
    escaped = escape("\u00a0".join(map(printable, text.split("\u00a0"))))
    if isinstance(text, Link):
        return f'<a href="#{text.label}">{escaped}</a>'
    tag = "strong" if isinstance(text, Strong) else "em" if isinstance(text, Emphasised) else ""
    return f"<{tag}>{escaped}</{tag}>" if tag else escaped


def _prose(prose: Prose) -> str:
    """Punctuation goes into the formula before it, so that it never starts a line."""
    pieces = unfolded(prose)
    done: list[str] = []
    for place, piece in enumerate(pieces):
        following = pieces[place + 1] if place + 1 < len(pieces) else ""
        if isinstance(piece, str):
            done.append(_words(piece))
        elif type(following) is str and following.startswith((".", ",", ";", ":")):
            done.append(mathml.math(piece, small=True, after=f"<mtext>{following[0]}</mtext>"))
            pieces[place + 1] = following[1:]
        else:
            done.append(mathml.math(piece, small=True))
    return "".join(done)


def _paragraph(prose: Prose, heading: str = "") -> str:
    return f"<p>{heading}{_prose(prose)}</p>" if prose or heading else ""


def _badge(status: Status) -> str:
    return f'<span class="status {status}">{MARKS[status]}</span>'


def _why(line: Line, reason: Prose) -> str:
    """The reason and the status, which opens to show what the proof rests on."""
    rules = ", ".join(f"<code>{_words(rule)}</code>" for rule in line.rules)
    behind = f'<div class="opened">{_blocks(line.opened)}</div>' * bool(line.opened)
    behind += _paragraph(line.conditions) + f"<p>Kernel rules: {rules}.</p>" * bool(rules)
    shown = f"{_prose(reason)} {_badge(line.status) if line.status else ''}"
    if not behind:
        return f'<div class="why">{shown}</div>'
    return f'<details class="why"><summary>{shown}</summary>{behind}</details>'


def _calculation(block: Calculation) -> str:
    rows = [f'<div class="side first">{mathml.math(block.start)}</div>'] if block.start else []
    for place, line in enumerate(block.lines, 1):
        sign = mathml.write(Glyph(line.sign, "relation"))
        sign = f"<mover>{sign}<mtext>?</mtext></mover>" if line.doubtful and line.sign else sign
        side = mathml.math(line.side, before=sign, after=_STOP * (place == len(block.lines)))
        note = f'<div class="note">{_prose(line.note)}</div>' * bool(line.note)
        rows.append(f'<div class="step"><div class="side">{side}</div>{_why(line, line.reason)}{note}</div>')
    return f'<div class="calculation">{"".join(rows)}</div>'


def _table(rows: Sequence[Sequence[Prose]], kind: str = "plain") -> str:
    head, *body = rows
    lines = ["".join(f"<th>{_prose(cell)}</th>" for cell in head)]
    lines += ["".join(f"<td>{_prose(cell)}</td>" for cell in row) for row in body]
    return f'<div class="wide"><table class="{kind}">{"".join(f"<tr>{line}</tr>" for line in lines)}</table></div>'


def _samples(block: Samples) -> str:
    rows, plot = [cells(row) for row in shown(block.report, 3)], scatter(block.report)
    caption = "<figcaption>Each point is one setting. On the diagonal the two sides are equal.</figcaption>"
    body = f"<figure>{plot}{caption}</figure>" * bool(plot) + _table([[[name] for name in HEAD], *rows]) * bool(rows)
    summary = f"<summary>Sampled data: {_words(block.report.summary)}</summary>"
    opened = " open" * bool(block.report.violations)
    return f'<details class="samples"{opened}>{summary}{body}{_paragraph([LEGEND])}</details>'


def _block(block: Block, heading: str = "") -> str:
    """`heading` runs into the block's first words."""
    match block:
        case Heading():
            tag = f"h{block.level + 1}"
            return f'<{tag} id="{block.label}">{block.number} {_prose(block.title)}</{tag}>'
        case Paragraph():
            return _paragraph(block.prose, heading)
        case Display():
            formula = mathml.math(spaced(block.formula), after=_STOP * bool(block.stop))
            return f'{_paragraph(block.lead, heading)}<div class="display">{formula}</div>'
        case Calculation():
            return _paragraph(block.lead, heading) + _calculation(block)
        case Remark():
            why = _why(block.line, strung(" ", [block.lead, sentence(block.line.reason)]))
            return f'<div class="remark">{heading}{why}</div>{_paragraph(block.line.note)}'
        case Parts():
            items = "".join(
                f'<div class="item"><span>{item.label}</span><div>{_block(item.display)}</div></div>'
                for item in block.items
            )
            return f"{_paragraph(block.lead, heading)}{items}"
        case Assertion():
            title = f" ({_prose(block.title)})" * bool(block.title)
            body = _blocks(block.body, f"<strong>{block.name}</strong>{title} {_badge(block.status)} ")
            return f'<div class="assertion {block.status}" id="{block.label}">{body}</div>'
        case Aside():
            title = f" ({_prose(block.title)})" * bool(block.title)
            anchor = f' id="{block.link.label}"' * bool(block.number)
            body = _blocks(block.body, f"<strong>{block.name}</strong>{title}. ")
            return f'<div class="aside {block.kind.lower()}-aside"{anchor}>{body}</div>'
        case Proof():
            end = '<div class="end">∎</div>' * block.complete
            return f'<div class="proof">{_blocks(block.body, f"<em>{block.heading}.</em> ")}{end}</div>'
        case Picture():
            data = base64.b64encode(picture(block.figure, "png", dpi=100)).decode()
            image = f'<img alt="{escape(prose_text(block.caption))}" src="data:image/png;base64,{data}">'
            return f"<figure>{image}<figcaption>{_prose(block.caption)}</figcaption></figure>"
        case Table():
            return _table(block.rows, block.kind)
        case Samples():
            return _samples(block)
        case Unchecked():
            return _blocks(block.body)


def _blocks(blocks: Iterable[Block], heading: str = "") -> str:
    return "\n".join(_block(block, "" if place else heading) for place, block in enumerate(blocks))


def _contents(headings: Sequence[Heading]) -> str:
    """In a long document, a chapter's sections are folded under it."""
    chapters: list[list[str]] = []
    for heading in headings:
        chapters += [[]] * (heading.level == 1)
        chapters[-1].append(f'<a href="#{heading.label}">{heading.number} {_prose(heading.title)}</a>')
    opened, entries = " open" * (len(headings) <= _UNFOLDED), []
    for title, *sections in chapters:
        listed = "".join(f"<li>{section}</li>" for section in sections)
        entries.append(f"<details{opened}><summary>{title}</summary><ul>{listed}</ul></details>" if sections else title)
    return f'<nav aria-label="Contents">{"".join(entries)}</nav>' * bool(entries)


def source(document: Document) -> str:
    contents = _contents(document.contents)
    return f"""<!DOCTYPE html>
<!-- {SIGNATURE} -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(prose_text(document.title))}</title>
<style>
{resources.files(__package__).joinpath("page.css").read_text("utf-8")}</style>
</head>
<body>
<h1>{_prose(document.title)}</h1>
{contents}
<main>
{_blocks(document.blocks)}
</main>
</body>
</html>
"""
