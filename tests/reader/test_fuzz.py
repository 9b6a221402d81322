"""Whatever the input, only symlearn's own errors come out. SYMLEARN_FUZZ sets the number of inputs."""

import os
import re
from random import Random

import pytest

from symlearn.kernel.errors import SymlearnError
from symlearn.parsing.source.passages import Source, tokens_of
from symlearn.parsing.strings import terms_of
from symlearn.reader.context.document import read_document
from symlearn.reader.findings.checking import Report
from symlearn.reader.findings.reports import lines
from symlearn.render.text import text

from .formula_reading import claim

COUNT = int(os.environ.get("SYMLEARN_FUZZ", "80"))
FORMULAS = r"""
\sum_{i=1}^n (x_i - \bar{x})^2 &= \sum_{i<j} x_i x_j + \prod_{k \in S} a^{(k)} \\ &\overset{!}{\le} \log_2 n!
\nabla_w \|Xw - y\|_2^2 = \frac{\partial}{\partial w_j} \langle w, X_{i,:}^\top \rangle + A^{-1} \det(A) I_d
\mathbb{E}[Y \mid X] + \Pr(|X| > t \cap B) = \operatorname{Cov}(X, Y) \mathbf{1}\{X \in [0, 1)\} \text{ for all } t > 0
f'(x) = \lim_{h \to 0^+} \int_0^\infty e^{-hx} \, dx \iff \max_{k=1,\dots,n} g(k) \ge \inf_{h \in \mathcal{H}} L(h)
g(x) := \begin{cases} \sqrt[3]{x} & \text{if } x \ge 0 \\ \binom{n}{2} & \text{otherwise} \end{cases}, \quad x \ne 1
\begin{pmatrix} A & w \\ w' & 1 \end{pmatrix} \succeq 0, \qquad a_1 + \dots + a_n = \left[ x^2 \right]_{x=0}^{x=1}
\mathbb{E}_{x \sim D} (f + g)(x') \pm \foo{w}_i = \argmin_{\|w\| \le 1} g(z_1, \dots, z_n) \odot p(x | y) + w_{1:t}^k
X \in \mathbb{R}^{m \times d}, w \in \mathbb{R}^d, n \in \mathbb{N}, A symmetric, f: \mathbb{R}^d \to [0, 1]
Z_i iid, U independent of W, (X, Y) \sim \mathcal{N}(0, 1), h function, \mathcal{H} = \{h_1, \dots, h_n\}, p_i > 0
""".strip().split("\n")
DEFINITIONS = r"g(x) := x^2 + w, L(h) := E[h(X)], y := \argmin_x f(x), a_i := x_i - y, t := t + 1"
STRUCTURE = r"""
$ $$ \[ \] { } \begin{align} \end{align} \begin{proof} \end{proof} \begin{theorem} \end{theorem} \item[(a)] \section{s}
\newcommand{\m}[2][a]{#1#2} \def\r#1{\r{#1#1}} \def \let \m \r \iffalse \else \fi \input{x} \verb # & \\ ` <!-- -->
\DeclarePairedDelimiter \newenvironment Let Suppose be where and for random ≤ ² ε ᵀ é 10^{10^{10}} \text{ \left \right.
"""
PIECES = [re.findall(r"\\[A-Za-z]+|\\.|[A-Za-z]{3,}|.", formula) for formula in FORMULAS]


def formula(rng):
    pieces = list(rng.choice(PIECES))
    if rng.random() < 0.6:
        cuts = [0, *(at + 1 for at, piece in enumerate(pieces) if piece == " "), len(pieces)]
        start, end = sorted(rng.sample(cuts, 2))
        pieces = [*pieces[start:end], rng.choice([" = ", " = x", " ", " \\le y"])]
    for _ in range(rng.randint(0, 3)):
        other, at = rng.choice([*PIECES, STRUCTURE.split()]), rng.randrange(len(pieces) + 1)
        start = rng.randrange(len(other))
        pieces[at : at + rng.randint(0, 2)] = [" ", *other[start : start + rng.randint(0, 4)], " "]
    return "".join(pieces)


def document(rng, comment):
    frames = [
        "${}$",
        "$${}$$",
        "\\[{}\\]",
        "Let ${}$ be",
        "Suppose that ${}$.",
        "\\begin{{align}}{}\\end{{align}}",
        comment,
    ]
    parts = (
        rng.choice(frames).format(formula(rng)) if rng.random() < 0.8 else rng.choice(STRUCTURE.split())
        for _ in range(8)
    )
    return "\n".join(parts)


@pytest.mark.parametrize(("name", "comment"), [("a.tex", "% symlearn: {}"), ("a.md", "<!-- symlearn: {} -->")])
def test_a_document_never_raises(name, comment, tmp_path):
    read = 0
    for seed in range(COUNT):
        source = document(Random(f"{name} {seed}"), comment)
        try:
            found = read_document(
                Source(tmp_path / name, [tmp_path]).passages(tokens_of(source, name), tmp_path / name)
            )
            list(lines(Report([found.steps], found.notices), explain=True))
        except Exception as error:
            raise AssertionError(f"{error!r} on\n{source}") from error
        assert not [step.message for step in found.steps if "a bug" in step.message], source
        read += sum(step.status != "unread" for step in found.steps)
    assert read > COUNT / 5


@pytest.mark.parametrize("folded", [False, True])
def test_a_formula_is_read_without_internal_names(folded):
    read = 0
    for seed in range(3 * COUNT):
        rng = Random(seed)
        source, facts = formula(rng).replace("&", ""), rng.choice([*FORMULAS[-2:], DEFINITIONS])
        try:
            found = claim(source, facts, folded=folded)
            shown = [*map(text, (found.statement.claim, *found.statement.given, *found.trace.usual))]
        except SymlearnError:
            continue
        except Exception as error:
            raise AssertionError(f"{error!r} on {source} with {facts}") from error
        assert not re.search(r"#\d|\\u2063", " ".join(shown)), (source, facts)
        read += 1
    assert read > COUNT / 5


def test_a_string_raises_only_our_errors():
    read = 0
    for seed in range(3 * COUNT):
        rng = Random(seed)
        source, fact = formula(rng).replace("&", ""), rng.choice([*FORMULAS[-2:], formula(rng), "t > 0"])
        try:
            read += len(terms_of([source], [fact])[0])
        except SymlearnError:
            continue
        except Exception as error:
            raise AssertionError(f"{error!r} on {source} with {fact}") from error
    assert read > 0
