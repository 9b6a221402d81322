"""A whole LaTeX document. The same blocks give the same bytes."""

import re
from dataclasses import dataclass

from ..blocks import Assertion, Block, Document, Heading, Paragraph, Picture, Proof, Samples
from ..evidence import LEGEND
from ..latex import definitions
from ..signatures import SIGNATURE
from ..text import prose_text
from . import tables
from .typeset import paragraph
from .writer import Writer

_ROOM = 40.5  # em: 16 cm at 11 pt, less a margin of safety
_LINES_UNDER = {1: 14, 2: 9}  # the room that a heading of each level needs on its page
_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[textwidth=16cm,vmargin=2.6cm]{geometry}
\usepackage{amsmath,amssymb,amsthm}
\usepackage{array,booktabs,longtable,graphicx}
\usepackage[hidelinks]{hyperref}
\newtheorem{theorem}{Theorem}
\newtheorem{claim}[theorem]{Claim}
\newtheorem{lemma}{Lemma}[theorem]
\renewcommand{\thetheorem}{\ifnum\value{subsection}=0 \thesection\else\thesubsection\fi}
\allowdisplaybreaks[1]
\makeatletter\def\thm@space@setup{\thm@preskip=\medskipamount\thm@postskip=0pt}\makeatother
\relpenalty=9000 \binoppenalty=9500 \pretolerance=-1 \tolerance=2000
\clubpenalty=9000 \widowpenalty=9000 \raggedbottom
\setlength{\emergencystretch}{6em}\setlength{\parindent}{0pt}\setlength{\parskip}{0.35\baselineskip}
\renewcommand{\topfraction}{0.85}\renewcommand{\textfraction}{0.1}\renewcommand{\floatpagefraction}{0.8}
\newcommand{\keepspace}[1]{\par\penalty0 \ifdim\dimexpr\pagegoal-\pagetotal\relax<#1\newpage\fi}
\ifdefined\pdftrailerid\pdftrailerid{}\pdfsuppressptexinfo=-1 \fi"""


def picture_path(picture: Picture) -> str:
    return f"figures/{picture.name}.pdf"


@dataclass(frozen=True)
class _Article(Writer):
    """With sections, figures and amsthm's environments."""

    def block(self, block: Block, ending: str = "") -> str:
        match block:
            case Heading():
                return _heading(block)
            case Picture():
                path = picture_path(block)
                picture = rf"\includegraphics[width=0.8\linewidth]{{{path}}}"
                figure = (
                    rf"\begin{{figure}}[htbp]\centering{picture}\caption{{{paragraph(block.caption)}}}\end{{figure}}"
                )
                return rf"\IfFileExists{{{path}}}{{{figure}}}{{}}"
            case Samples():
                return self.block(Paragraph(block.warning))
        return super().block(block, ending)

    def assertion(self, block: Assertion) -> str:
        name, option = block.kind.lower(), f"[{{{paragraph(block.remark)}}}]" * bool(block.remark)
        return f"\\begin{{{name}}}{option}\\label{{{block.label}}}\n{self.blocks(block.body)}\n\\end{{{name}}}"

    def proof(self, block: Proof) -> str:
        if not block.complete:
            return super().proof(block)
        body = self.blocks(block.body, r" \qedhere")
        return "\\begin{proof}" + f"[{block.heading}]" * (block.heading != "Proof") + f"\n{body}\n\\end{{proof}}"


def _heading(heading: Heading) -> str:
    title = paragraph(heading.title)
    if "\\" in title or "$" in title:  # a bookmark cannot hold these
        bookmark = re.sub(r"[^\w ,.'()-]|_", "", prose_text(heading.title), flags=re.ASCII)
        title = rf"\texorpdfstring{{{title}}}{{{bookmark}}}"
    space = rf"\keepspace{{{_LINES_UNDER[heading.level]}\baselineskip}}"
    return rf"{space}\{'sub' * (heading.level - 1)}section{'*' * (not heading.number)}{{{title}}}"


def source(document: Document) -> str:
    writer = _Article(_ROOM)
    chapters = any(heading.level > 1 for heading in document.contents)
    contents = ["{\\setlength{\\parskip}{0pt}\\tableofcontents}", "\\clearpage" if chapters else "\\bigskip"]
    pieces = [
        "\n".join([f"% {SIGNATURE}", _PREAMBLE, *definitions(document.notation, overriding=True)]),
        f"\\title{{{paragraph(document.title)}}}\n\\author{{}}\n\\date{{}}",
        "\n".join(["\\begin{document}", "\\maketitle", *(contents if document.contents else [])]),
        writer.blocks(document.blocks),
    ]
    if checks := [block for block in document.blocks if isinstance(block, Samples)]:
        appendix: list[Block] = [Heading(1, "A", ["Sampled data"], ""), Paragraph([LEGEND])]
        pieces += ["\\appendix\n% symlearn: off", writer.blocks(appendix), tables.sampled(checks)]
    return "\n\n".join([*pieces, "\\end{document}\n"])
