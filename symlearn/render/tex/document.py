"""A whole LaTeX document. The same blocks give the same bytes."""

import re
from dataclasses import dataclass, replace

from ..blocks import Aside, Assertion, Block, Document, Heading, Paragraph, Picture, Proof, Samples
from ..evidence import LEGEND
from ..latex import definitions
from ..signatures import SIGNATURE
from ..text import prose_text
from . import tables
from .typeset import paragraph
from .writer import Writer

_ROOM = 40.5  # em: 16 cm at 11 pt, less a margin of safety
_LINES_UNDER = {1: 14, 2: 9}  # the room that a heading of each level needs on its page
_MANY_HEADINGS = 30
_FRAME = 1.5  # em
_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[textwidth=16cm,vmargin=2.6cm]{geometry}
\usepackage{amsmath,amssymb,amsthm}
\usepackage{array,booktabs,longtable,graphicx,fancyhdr,multicol}
\usepackage[hidelinks]{hyperref}
\newtheorem{theorem}{Theorem}
\newtheorem{claim}[theorem]{Claim}
\newtheorem{lemma}[theorem]{Lemma}
\renewcommand{\thetheorem}{\ifnum\value{subsection}=0 \thesection\else\thesubsection\fi}
\theoremstyle{definition}
\newtheorem{setting}{Setting}\newtheorem{definition}{Definition}\newtheorem*{remark}{Remark}
\newtheorem{fact}{Fact}
\newcommand{\lettered}[1]{\def\thesetting{#1}\def\thedefinition{#1}\def\thefact{#1}}
\newsavebox{\framedtext}\setlength{\fboxsep}{0.6em}\setlength{\columnsep}{2em}
\newenvironment{inframe}{\par\medskip\begin{lrbox}{\framedtext}\begin{minipage}{\dimexpr\linewidth-1.3em}}%
  {\end{minipage}\end{lrbox}\noindent\fbox{\usebox{\framedtext}}\par\medskip}
\pagestyle{fancy}\fancyhf{}\setlength{\headheight}{14pt}\renewcommand{\headrulewidth}{0.2pt}
\fancyhead[L]{\small\itshape\nouppercase{\leftmark}}\fancyhead[R]{\small\thepage}
\allowdisplaybreaks[1]
\makeatletter\def\thm@space@setup{\thm@preskip=\medskipamount\thm@postskip=0pt}
\renewcommand{\@tocrmarg}{2em plus 1fil}\renewcommand{\l@subsection}{\@dottedtocline{2}{0em}{3em}}
\newcommand{\captioned}[1]{\def\@captype{figure}\small\caption{#1}}
\@beginparpenalty=3000 \makeatother
\relpenalty=9000 \binoppenalty=9500 \pretolerance=-1 \tolerance=2000
\clubpenalty=9000 \widowpenalty=9000 \raggedbottom\setlength{\topskip}{11pt plus 90pt}
\setlength{\emergencystretch}{6em}\setlength{\parindent}{0pt}\setlength{\parskip}{0.35\baselineskip}
\newcommand{\keepspace}[1]{\par\penalty0 \ifdim\dimexpr\pagegoal-\pagetotal\relax<#1\newpage\fi}
\ifdefined\pdftrailerid\pdftrailerid{}\pdfsuppressptexinfo=-1 \fi"""


def picture_path(picture: Picture) -> str:
    return f"figures/{picture.name}.pdf"


@dataclass(frozen=True)
class _Article(Writer):
    """With sections, figures and amsthm's environments."""

    has_chapters: bool = False  # enough of them for each to start a page

    def block(self, block: Block, ending: str = "") -> str:
        match block:
            case Heading():
                return _heading(block, self.has_chapters)
            case Picture():
                path = picture_path(block)
                picture = rf"\includegraphics[width=0.72\linewidth]{{{path}}}"
                # Not a float, which could land between a later theorem and its proof.
                inside = rf"\centering{picture}\captioned{{{paragraph(block.caption)}}}"
                figure = rf"\par\bigskip\noindent\begin{{minipage}}{{\linewidth}}{inside}\end{{minipage}}\par\medskip"
                return rf"\IfFileExists{{{path}}}{{{figure}}}{{}}"
            case Aside():
                name, option = block.kind.lower(), f"[{{{paragraph(block.title)}}}]" * bool(block.title)
                opening = rf"\begin{{{name}}}{option}"
                if block.number:
                    opening = rf"\lettered{{{block.number}}}{opening}\label{{{block.link.label}}}\nopagebreak"
                if block.kind != "Setting":
                    return f"{opening}\n{self.blocks(block.body)}\n\\end{{{name}}}"
                body = replace(self, room=self.room - _FRAME).blocks(block.body)
                return f"\\begin{{inframe}}{opening}\n{body}\n\\end{{setting}}\\end{{inframe}}"
            case Samples():
                return self.block(Paragraph(block.warning))
        return super().block(block, ending)

    def assertion(self, block: Assertion) -> str:
        name, option = block.kind.lower(), f"[{{{paragraph(block.remark)}}}]" * bool(block.remark)
        opening = rf"\begin{{samepage}}\begin{{{name}}}{option}\label{{{block.label}}}\nopagebreak"
        return f"{opening}\n{self.blocks(block.body)}\n\\end{{{name}}}\\end{{samepage}}"

    def proof(self, block: Proof) -> str:
        if not block.complete:
            return super().proof(block)
        body = self.blocks(block.body, r" \qedhere")
        return "\\begin{proof}" + f"[{block.heading}]" * (block.heading != "Proof") + f"\n{body}\n\\end{{proof}}"


def _heading(heading: Heading, has_chapters: bool) -> str:
    title = paragraph(heading.title)
    if "\\" in title or "$" in title:  # a bookmark cannot hold these
        bookmark = re.sub(r"[^\w ,.'()-]|_", "", prose_text(heading.title), flags=re.ASCII)
        title = rf"\texorpdfstring{{{title}}}{{{bookmark}}}"
    space = rf"\keepspace{{{_LINES_UNDER[heading.level]}\baselineskip}}"
    space = r"\clearpage" if has_chapters and heading.level == 1 else space
    if not heading.number:
        return rf"{space}\section*{{{title}}}\addcontentsline{{toc}}{{section}}{{{title}}}\markboth{{{title}}}{{}}"
    return rf"{space}\{'sub' * (heading.level - 1)}section{{{title}}}"


def source(document: Document) -> str:
    is_long = len(document.contents) > _MANY_HEADINGS
    writer = _Article(_ROOM, is_long and any(heading.level > 1 for heading in document.contents))
    listing = (
        r"\begin{multicols}{2}\small\hyphenpenalty=10000 \tableofcontents\end{multicols}"
        if is_long
        else r"\tableofcontents"
    )
    contents = [rf"{{\setlength{{\parskip}}{{0pt}}{listing}}}", r"\bigskip"]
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
