"""A whole LaTeX document of theorems. The same theorems give the same bytes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..records import Entry
from ..status import Status
from .evidence import Evidence, table
from .files import SIGNATURE
from .fragments import Page, entry_latex
from .prose import parse
from .terminal import prose_text
from .typeset import Source, paragraph

_ROOM = 40.5  # em: 16 cm at 11 pt, less a margin of safety
_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[textwidth=16cm,vmargin=2.6cm]{geometry}
\usepackage{amsmath,amssymb,amsthm}
\usepackage{array,booktabs,longtable}
\usepackage[hidelinks]{hyperref}
\newtheorem{theorem}{Theorem}[section]
\newtheorem{lemma}[theorem]{Lemma}
\newtheorem{claim}[theorem]{Claim}
\allowdisplaybreaks[1]
\relpenalty=9000 \binoppenalty=9500 \pretolerance=-1 \tolerance=2000
\setlength{\emergencystretch}{6em}
\ifdefined\pdftrailerid\pdftrailerid{}\fi"""
_CONTENTS_FROM = 4  # theorems


def _key(name: str) -> str:
    """A label that is safe in TeX, and different for each name."""
    return re.sub(r"[^A-Za-z0-9:-]", lambda found: f".{ord(found[0]):x}.", name)


@dataclass(frozen=True)
class _Article(Page):
    """A page with amsthm's environments."""

    def result(self, kind: str, label: str, remark: str, body: str) -> str:
        option, prefix = f"[{{{remark}}}]" * bool(remark), "lem" if kind == "lemma" else "thm"
        return f"\\begin{{{kind}}}{option}\\label{{{prefix}:{_key(label)}}}\n{body}\n\\end{{{kind}}}"

    def reference(self, label: str) -> Source:
        return Source(rf"Lemma~\ref{{lem:{_key(label)}}}", "Lemma 00.0")

    def proof(self, heading: str, body: str, complete: bool) -> str:
        if not complete:
            return super().proof(heading, body, complete)
        body = re.sub(r"\n(\\end\{align\*\}|\\\])\Z", r" \\qedhere\n\1", body)
        return "\\begin{proof}" + f"[{heading}]" * (heading != "Proof") + f"\n{body}\n\\end{{proof}}"


def document(entries: Sequence[Entry], reports: Mapping[str, Evidence] = {}, title: str = "Derivations") -> str:
    """A section for each theorem, with the sampled-data table of those that have a report under their name."""
    page = _Article(_ROOM, {entry.name: _reference(entry) for entry in entries})
    blocks = [
        f"% {SIGNATURE}\n{_PREAMBLE}",
        f"\\title{{{paragraph(parse(title), _ROOM)}}}\n\\author{{}}\n\\date{{}}",
        "\\begin{document}\n\\maketitle" + "\n\\tableofcontents" * (len(entries) >= _CONTENTS_FROM),
    ]
    for entry in entries:
        blocks += [_section(entry), entry_latex(entry, page)]
        blocks += [table(reports[entry.name])] if entry.name in reports else []
    return "\n\n".join([*blocks, "\\end{document}\n"])


def _reference(entry: Entry) -> Source:
    kind = "Theorem" if entry.status == Status.PROVED else "Claim"
    return Source(rf"{kind}~\ref{{thm:{_key(entry.name)}}}", f"{kind} 00.0")


def _section(entry: Entry) -> str:
    prose = parse(entry.title or entry.name)
    heading = paragraph(prose, float("inf"))
    if "\\" in heading or "$" in heading:  # a bookmark cannot hold these
        bookmark = re.sub(r"[^\w ,.'()-]|_", "", prose_text(prose), flags=re.ASCII)
        heading = rf"\texorpdfstring{{{heading}}}{{{bookmark}}}"
    return rf"\section{{{heading}}}"
