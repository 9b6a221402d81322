"""Reading from a checkpoint gives what reading from the start gives."""

import random

from symlearn.editor.rereading import History, Reading
from symlearn.editor.texts import Change, Position, Span, Text
from symlearn.reader.context.document import Reader
from symlearn.reader.findings.cache import name_of
from symlearn.reader.findings.checking import Options, read_all
from symlearn.reader.findings.judging import Task

NOTES = r"""
\section{More}
Let $p > 0$ and $M \in \mathbb{R}^{k \times k}$.
Suppose instead that $p < 0$, and let $Z$ be a random variable.
Define $q = p + 1$. \label{q}
Then \[ q - p = 1 = 2 - 1 \label{one} \]
By \eqref{one}, $2 q = 2 p + 2$.\footnote{If $p = 1$, then $q = 2$.}
\begin{theorem}\label{t} If $M$ is symmetric, then $M^\top M = M M$. \end{theorem}
\begin{proof} We have \[ M^\top = M \]
\end{proof}
Case 1: $q > 2$.
For example, take $p = 3$.
\begin{itemize} \item Here $f(p) = p^2$. \item So $f(q) \ge 0$. \end{itemize}
% symlearn: skip: known
% symlearn: forget p
\def\r{q} \[ \r + \r = 2 \r \]
\[ = q + q \]
"""
LINES = NOTES.split("\n")


def content(steps):
    return [
        (step.place, step.written, step.status, step.question and name_of(Task(step.question, None, False)))
        + tuple((fact.place, fact.steps) for fact in (step.question.known if step.question else ()))
        for step in steps
    ]


def reading(path, lines, history):
    return Reading(path, path.parent, Options(unsaved={path: "\n".join(lines)}), history)


def test_the_history_of_edits_changes_nothing(tmp_path):
    chance, path, history = random.Random(1), tmp_path.resolve() / "notes.tex", History()
    lines = [*LINES, *chance.choices(LINES, k=8)]
    for _ in range(20):
        at = chance.randrange(len(lines))
        lines[at : at + chance.randint(0, 1)] = chance.choices(LINES, k=chance.randint(0, 1))
        current = reading(path, lines, history)
        list(current.advance((path, at)))
        current.document()
        if chance.random() < 0.3:  # a newer edit came
            list(zip(range(chance.randrange(20)), current.advance(), strict=False))
            continue
        list(current.advance())
        [expected] = read_all([path], Options(unsaved={path: "\n".join(lines)})).documents
        assert content(current.document().steps) == content(expected)
    assert len(history.checkpoints) > 2


def test_an_edit_is_reached_without_reading_what_is_before_or_after(tmp_path, monkeypatch):
    path, history, read = tmp_path.resolve() / "notes.tex", History(), []
    lines = [f"Then \\[ {k} x + x = {k + 1} x. \\]" for k in range(60)]
    list(reading(path, lines, history).advance())
    monkeypatch.setattr(Reader, "read", lambda *given, usual=Reader.read: read.append(usual(*given)))
    for most, edited in [(8, "Then \\[ x = 2 x. \\]"), (1, "Then \\[ x = 3 x. \\]")]:
        read.clear()
        lines[40] = edited
        list(reading(path, lines, history).advance((path, 40)))
        assert 0 < len(read) <= most


def test_a_span_moves_with_its_text_or_ends_with_it(tmp_path):
    def moved(new):
        span = Change(Text(tmp_path, "a\nx + y\nb\nc"), Text(tmp_path, new)).moved(Span(Position(1, 2), Position(1, 3)))
        return span and span.start

    assert moved("a\nx - y\nx + y\nb\nc") == (2, 2)
    assert moved("A\n\nz\n2 x + y\nb\nC") == (3, 4)
    assert moved("x + y\nb\nC") == (0, 2)
    assert moved("a\nx\n  + y\nb\nc") == (2, 2)
    assert moved("a\nx - y\nb\nc") is None
    assert moved("a\nb\nc") is None
