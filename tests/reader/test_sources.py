"""Files, macros and the places of steps."""

import json

import pytest

from symlearn.reader.findings.checking import Options, check_steps, read_all

from .step_reading import given, posed


def written(report):
    return [(step.place.line, step.written) for step in report.steps]


def test_each_kind_of_display_with_the_line_of_its_sign(read):
    report = read(
        r"""\[ 1 = 1 \] $$ 2
        = 2 $$ \begin{equation*} 3 = 3 \label{a} \end{equation*}
        \begin{align} 4 &= 2 + 2 && \text{by counting} \\[2pt]
          &\quad + 0 \nonumber \\
          &\overset{(a)}{\le} 5. \end{align}
        \begin{eqnarray} 6 &=& 6 \\ 7 &=& 7 \end{eqnarray}
        \begin{gather} 8 = 8, \qquad 9 = 9 \end{gather} \begin{alignat}{2} 1 &< 2 & 3 &< 4 \end{alignat}
        \begin{multline} 1 + 1 \\ 1 + 1 = 3 \end{multline} and so \(2 + 2 = 4\)."""
    )
    assert [line for line, _ in written(report)] == [1, 2, 2, 3, 5, 6, 6, 7, 7, 7, 7, 8, 8]
    assert written(report)[4] == (5, r"2+2+0 \le 5")


def test_comments_verbatim_and_dead_branches_are_skipped(read):
    text = (
        "% $$1=2$$\n\\verb|$1=3$| \\begin{verbatim}\n$$1=4$$\\end{verbatim} \\iffalse $$1=5$$ \\else $$1=1$$\\fi 5\\%"
    )
    assert written(read(text + " $$2=2$$\\end{document} $$1=6$$")) == [(3, "1 = 1"), (3, "2 = 2")]


def test_macros(read):
    report = read(
        r"""\newcommand{\zi}[1][i]{z^{(#1)}} \def\sq#1{#1^2} \let\oldxi\xi \renewcommand{\xi}{\oldxi_0}
        \DeclareMathOperator{\Tr}{tr} \DeclarePairedDelimiter\abs{\lvert}{\rvert} \providecommand{\sq}{no}
        \newcommand{\eq}[1]{\begin{align}#1\end{align}} \newenvironment{show}{\[}{\]}
        \eq{\zi + \zi[2] &\le \sq\xi \\
          &\le \abs*{x}} \begin{show} 1 = 1 \end{show}"""
    )
    assert written(report) == [(4, r"z^{(i)}+z^{(2)} \le \xi_0^2"), (5, r"\xi_0^2 \le |x|"), (5, "1 = 1")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (r"\def\a{\a\a} $$\a = 1$$", "recurs"),
        (r"$$\frac{a}{b = c$$", "unbalanced"),
        ("$x + 1 = \n\n", "never closed"),
    ],
)
def test_a_bad_formula_is_counted_and_stops_nothing(checked, text, said):
    bad, good = checked(text + "\n$$1 + 1 = 2$$")
    assert bad.status == "unread" and said in bad.message
    assert good.status == "proved"


@pytest.mark.parametrize("opening", ["$", "$$", r"\[", r"\(", r"\begin{align*}"])
def test_a_formula_that_is_never_closed_is_named_by_what_opens_it(read, opening):
    named = opening.replace(r"\begin{align*}", "align environment")
    assert [notice.message for notice in read(f"{opening} x = 1").notices] == [f"this {named} is never closed"]


def test_input(read, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "é 1.tex").write_text(
        "\\newcommand{\\two}{2}\n\n$$1 < \\two$$ \\input{sub/é 1}", encoding="utf-8"
    )
    report = read("\\include{sub/é 1}\\input missing\n$$\\two > 1$$")
    places = [(tmp_path / "sub" / "é 1.tex", 3), (tmp_path / "notes.tex", 2)]
    assert [step.place[:2] for step in report.steps] == [(str(path), line) for path, line in places]
    assert ["recurs" in report.notices[0].message, "not found" in report.notices[1].message] == [True, True]
    assert len(read_all([tmp_path], Options()).steps) == 2  # the part is not checked a second time


def test_input_stays_within_the_project(read, tmp_path):
    (tmp_path / "secret.tex").write_text("$$1 = 2$$")
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "link.tex").symlink_to(tmp_path / "secret.tex")
    (tmp_path / "project" / ".hidden").write_text("$$1 = 3$$")
    text = f"\\input{{../secret}} \\input{{{tmp_path}/secret}} \\input{{link}} \\input{{.hidden}}"
    report = read(text, "project/notes.tex")
    empty, *refusals = (notice.message for notice in report.notices)
    assert not report.steps and "no mathematics" in empty
    assert ["outside the project" in message for message in refusals] == [True] * 4
    assert len(read(text, "project/notes.tex", roots=[tmp_path]).steps) == 3


def test_preamble(read, tmp_path):
    main = tmp_path / "main.tex"
    main.write_text("\\def\\w{w}\n% symlearn: w \\in \\mathbb{R}^d\n\\begin{document}$$1 = 2$$\\end{document}")
    report = read(r"$$1/\w = 1$$", preambles=[main])
    check_steps(report, Options())
    assert [step.status for step in report.steps] == ["ill-typed"]


def test_a_preamble_that_is_also_a_document_is_checked(tmp_path):
    """So a pre-commit hook calls it."""
    files = {"README.md": "words", "part.tex": r"$$\two < 1$$", "main.tex": r"\def\two{2}\begin{document}\input{part}"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    report = read_all([tmp_path / name for name in files], Options(preambles=[tmp_path / "main.tex"]))
    assert written(report) == [(1, "2 < 1")]


MARKDOWN = r"""---
title: "$1 = 2$"
---
It costs $5 and $6, or `$1 = 3$`. <!-- $$1 = 4$$ -->
<!-- symlearn: w \in \mathbb{R}^d -->

```python
"$$1 = 5$$"
```

    $$1 = 6$$

$$
\begin{aligned} w^\top w
    &= \|w\|^2 \end{aligned}
$$ {#eq-norm}

> Thus $$2 + 2 = 4$$ too.

```math
1 < 2
```
"""


@pytest.mark.parametrize("name", ["a.md", "a.qmd"])
def test_markdown(read, name):
    report = read(MARKDOWN, name)
    assert [(step.place.line, step.display) for step in report.steps] == [(15, True), (18, False), (21, True)]
    assert [fact.place.line for fact in report.steps[0].question.known] == [5]
    assert [(notice.place.line, "as code" in notice.message) for notice in report.notices] == [(11, True)]


def test_notebook_lines_are_those_of_its_file(read):
    cells = [("code", ["'$$1 = 2$$'"]), ("markdown", ["Words\n", "$$\n", "3 < 4\n", "$$"]), ("markdown", "$$5 < 6$$")]
    text = json.dumps({"cells": [{"cell_type": kind, "source": source} for kind, source in cells]}, indent=1)
    found = written(read(text, "a.ipynb"))
    assert len(found) == 2 and all(latex in text.split("\n")[line - 1] for line, latex in found)
    assert "not a Jupyter notebook" in read("{}", "b.ipynb").errors[0]


CLEAN = "Soit é.\n% symlearn: \\varepsilon > 0\n\\[\n  1 - \\varepsilon \\le 1\n\\]\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(" ", "\t").encode(),
        CLEAN.replace(" ", "\u00a0").encode(),
        CLEAN.replace("-", "−").replace("\\le", "≤").replace("\\varepsilon", "ε").encode(),
    ],
)
def test_files_as_people_save_them(read, saved):
    (clean,), (other,) = read(CLEAN).steps, read(saved).steps
    assert (other.place[:2], posed(other).statement) == (clean.place[:2], posed(clean).statement) and given(clean)


@pytest.mark.parametrize(
    ("encoding", "said"), [("latin-1", "notes.tex:1: the byte 0xE9"), ("utf-16", "UTF-16"), ("utf-16-be", "UTF-16")]
)
def test_another_encoding_is_refused_with_the_remedy(read, encoding, said):
    (error,) = read(CLEAN.encode(encoding)).errors
    assert said in error and "saved as UTF-8" in error


def test_a_binary_file(read):
    assert "binary" in read(bytes(range(256)) * 9).errors[0]
