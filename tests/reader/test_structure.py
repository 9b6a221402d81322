"""Places, statements, asides, labels and lists are the same in every kind of source."""

import json
from pathlib import Path

import pytest

from symlearn.parsing.source.passages import Source, tokens_of
from symlearn.parsing.source.tokens import written


def passages(text, name):
    return list(Source(Path(name), []).passages(tokens_of(text, name), Path(name)))


def outline(text, name):
    """Words and formulas as they are, and each mark but a paragraph's end in angle brackets."""
    parts = []
    for passage in passages(text, name):
        if passage.kind in ("words", "paragraph"):
            parts.append(passage.text or " ")
        elif passage.kind in ("inline", "display"):
            parts.append(f" ${written(passage.tokens)}$ ")
        else:
            parts.append(f" <{' '.join(filter(None, (passage.kind, passage.text, written(passage.tokens))))}> ")
    return " ".join("".join(parts).split())


NOTEBOOK = json.dumps({"cells": [{"cell_type": "markdown", "source": ["é\n", '"$\\alpha \\le bc$']}]}, indent=1)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "Words\n  so $\\alpha\n\t\\le bc$"),
        ("a.md", "> - so $$\\alpha\n>   \\le bc$$"),
        ("a.md", "A[^1]\n\n!!! note\n\n    ```{math}\n    :label: a\n    \\alpha \\le\n      bc\n    ```"),
        ("a.md", "A[^1]\n\n[^1]: So $\\alpha \\le bc$"),
        ("a.ipynb", NOTEBOOK),
    ],
)
def test_each_token_is_at_its_column(name, text):
    tokens = [token for passage in passages(text, name) for token in passage.tokens if token.text != " "]
    assert [token.text for token in tokens] == ["\\alpha", "\\le", "bc"]
    for token, (_, line, column) in tokens:
        assert text.split("\n")[line - 1][column - 1 :].replace("\\\\", "\\").startswith(token)


def test_a_macro_stands_where_it_is_used_and_its_argument_where_it_is_written():
    formula = passages("\\def\\sq#1{#1^2}\n$\\sq{x}$", "a.tex")[-1]
    assert [(text, *place[1:]) for text, place in formula.tokens] == [("x", 2, 6), ("^", 2, 2), ("2", 2, 2)]
    assert str(formula.place) == "a.tex:2"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"\newtheorem{x}[y]{Lemma}[section]\begin{x}[Mine]\label{lem-a}$b$\end{x}"),
        ("a.tex", r"\declaretheorem[style=plain,name=Key Lemma]{x}\begin{x}[Mine\label{lem-a}]$b$\end{x}"),
        ("a.tex", r"\newenvironment{x}[1][]{\begin{lem}[#1]}{\end{lem}}\begin{x}[Mine]\label{lem-a}$b$\end{x}"),
        ("a.tex", r"\begin{restatable}[Mine]{lemma}{\again}\label{lem-a}$b$\end{restatable}"),
        ("a.qmd", "::: {#lem-a}\n## Mine\n$b$\n:::"),
        ("a.rmd", '::: {.lemma #lem-a name="Mine"}\n$b$\n:::'),
        ("a.md", "```{prf:lemma} Mine\n:label: lem-a\n$b$\n```"),
        ("a.md", "(lem-a)=\n:::{prf:lemma} Mine\n$b$\n:::"),
        ("a.md", '(lem-a)=\n!!! lemma "Mine"\n    $b$'),
    ],
)
def test_a_statement(name, text):
    assert outline(text, name) == "<begin lemma Mine> <label lem-a> $b$ <end lemma>"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "If\\footnote{$a$} so.\n\nNext"),
        ("a.tex", "\\newcommand\\todo[1]{{\\color{red}#1}}If \\todo{$a$} so.\n\nNext"),
        ("a.tex", "If\\marginpar{$a$} so.\\par Next"),
        ("a.md", "If[^x] so.\n\nNext\n\n[^x]: $a$"),
        ("a.md", "If^[$a$] so.\n\nNext"),
        ("a.md", "If ![$a$](b.png) so.\n\nNext"),
        ("a.md", "If so.\n\n> $a$\n\nNext"),
        ("a.tex", "If so.\\begin{quotation}$a$\\end{quotation}Next"),
    ],
)
def test_an_aside_cuts_no_sentence(name, text):
    assert outline(text, name) == "If so. <begin aside> $a$ <end aside> Next"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.tex", r"a \sout{$b$} c", "a <begin struck> $b$ <end struck> c"),
        ("a.md", "a ~~$b$~~ c ~~ d", "a <begin struck> $b$ <end struck> c d"),
        ("a.md", "So[^1]\n\n$$a$$\n\nNext\n\n[^1]: b", "So $a$ <begin aside> b <end aside> Next"),
        ("a.tex", r"\[a\footnote{b}\]", "$a$ <begin aside> b <end aside>"),
        (
            "a.tex",
            r"\newenvironment{x}{\textbf{Solution.}}{}\begin{x}\end{x}",
            "<begin solution> Solution. <end solution>",
        ),
        (
            "a.tex",
            r"\newtcbtheorem{x}{Theorem}{}{th}\begin{x}{A}{b}\end{x}",
            "<begin theorem A> <label th:b> <end theorem>",
        ),
        ("a.tex", r"\newtheorem{x}{Key Idea}\begin{x}\end{x}", "<begin remark> <end remark>"),
        ("a.tex", r"\def\section#1{\par#1}\section{A\label{b}}", r"<section \section A> <label b>"),
        ("a.md", "## A {#b}", r"<section \section A> <label b>"),
        ("a.md", '!!! note "Theorem 1"\n    a', "<begin theorem Theorem 1> a <end theorem>"),
        ("a.md", "> **Lemma.** a", "<begin lemma> Lemma. a <end lemma>"),
        ("a.qmd", "::: {.callout-tip}\na\n:::", "<begin tip> a <end tip>"),
        ("a.tex", r"By \cref{a,b}.", "By (reference) <reference a> <reference b> ."),
        ("a.md", "@eq-a, {eq}`b`", "(reference) <reference eq-a> , (reference) <reference b>"),
        ("a.md", r":eqref:`a` \eqref{b}", "(reference) <reference a> (reference) <reference b>"),
        ("a.md", "$$a$$ {#eq-b}\n\n$$c$$\n:eqlabel:`d`\n\n$$e$$ (f)", "$a$ <label eq-b> $c$ <label d> $e$ <label f>"),
        ("a.md", "1. a\n   - b", "<begin enumerate> <item> a <begin itemize> <item> b <end itemize> <end enumerate>"),
        ("a.md", r"_Let_ t > 0, x_i^2 \le 1/2 in **\mathcal{H}**", r"Let t > 0, x_i^2 \le 1/2 in \mathcal{H}"),
        ("a.tex", r"\begin{numcases}{a=}1&b\end{numcases}", r"$a=\begin{cases}1&b\end{cases}$"),
    ],
)
def test_marks(name, text, expected):
    assert outline(text, name) == expected
