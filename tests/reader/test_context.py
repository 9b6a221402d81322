"""Facts, their scopes, and the difference between a claim and a definition."""

import pytest

from symlearn.render.text import text

from .step_reading import given, posed


@pytest.mark.parametrize(
    ("comment", "formula", "hypotheses"),
    [
        (r"a, b > 0; c \in (0, 1]", "a + b > c", ["0 < c ≤ 1", "a > 0", "b > 0"]),
        (r"$n \in \mathbb{N}$, k \in \mathbb{Z}.", "n + k > 0", ["n ≥ 1"]),
        (r"A \in \mathbb{R}^{2 \times 2}, A is symmetric", "A^T A = A A", ["A is symmetric"]),
        (r"A \in \mathbb{R}^{2 \times 2}, A^\top A invertible", "A^T A = A A", ["AᵀA is invertible"]),
        (r"U independent of W", "E[UW] > 0", ["U and W are independent"]),
        (r"Z_1, \dots, Z_n i.i.d., Z_i \ge 0", "E[Z_1] > 0", ["Z_i ≥ 0 for all i ∈ ℤ", "Z₁, Z₂, … are i.i.d."]),
        (r"a_i < 1 for all i = 1, \dots, 3", "a_1 + a_2 < 2", ["a_i < 1 for all i = 1, …, 3"]),
        (r"y \in \{-1, 1\}, t > 0", "y^2 > 0", ["y ∈ {−1, 1}"]),
    ],
)
def test_comments(read, comment, formula, hypotheses):
    report = read(f"% symlearn: {comment}\n$${formula}$$")
    assert given(report.steps[0]) == hypotheses and not report.notices


def test_a_comment_that_cannot_be_read_is_a_warning_and_spares_its_letters(read, checked):
    document = "% symlearn: x smallish, y > 0\n$$(x + y)^2 < 1 + y$$"
    report = read(document)
    assert "x smallish" in report.notices[0].message
    assert given(report.steps[0]) == ["y > 0"] and checked(document)[0].status == "unknown"


@pytest.mark.parametrize(
    ("prose", "hypotheses"),
    [
        (r"Let $t > 0$.", ["t > 0"]),
        (r"Let $n$ be a positive integer and $t$ a real number.", []),
        (r"Let $s$ and $t$ be nonnegative.", ["t ≥ 0"]),
        (r"Suppose that $s > 1$, that $t^2 < s$, and that $u < 0$.", ["s > 1", "t² < s"]),
        (r"If $t > 0$, all is well. Anyway,", []),
        (r"The number $t$ is positive or zero.", []),
        (r"Let $t > 0$. Now let $t < 0$.", ["t < 0"]),
        (r"Let $t > 0$. Now let $t$ be any real number.", []),
        (r"Let $0 < s, t < 1$.", ["0 < t < 1"]),
        (r"Assume without loss of generality that $t > 0$.", ["t > 0"]),
        (r"Let $t > 0$, or equivalently $-s < 0$.", ["t > 0"]),
        (r"We do not assume that $t > 0$.", []),
        (r"We do not assume that $t$ is positive.", []),
        (r"Suppose that $t > 0$ or $s > 0$.", []),
        (r"Suppose that $s > 0$ or $t > 0$.", []),
        (r"Suppose that one of $s$ and $t$ is positive.", []),
        (r"Suppose that $t > 0$ with probability $1/2$.", []),
        (r"Take a possibly negative $t$.", []),
        (r"Unless $t > 0$, we have", []),
        (r"Is $t > 0$?", []),
        (r"Claim: $t > 0$. Indeed", []),
        (r"For every $s$, $t > 0$. Indeed", []),
        (r"If $t > 0$ then all is well, and otherwise", []),
        (r"If $s > t$ then all is well, and if $t < 0$ then", ["t < 0"]),
        (r"If $s > t$ and if $t < 0$ then", ["s > t", "t < 0"]),
        (r"Case 1: $t > 0$. Then", ["t > 0"]),
        (r"Case 1: $t > 0$. Fine. Case 2: $s < 0$. Then", []),
        (r"Case 1: $t > 0$. Fine. Case 2: $t < 0$. In both cases", []),
        (r"\begin{lemma} If $t > 0$, all is well. \end{lemma} \begin{proof}", ["t > 0"]),
        (r"\begin{lemma} If $t > 0$, all is well. If $s > 0$, too. \end{lemma} \begin{proof}", []),
        (r"\begin{theorem} Let $t > 0$. \end{theorem}", []),
        (r"\begin{theorem} Let $t > 0$. \end{theorem} \begin{proof}", ["t > 0"]),
        (r"\begin{thm} Let $t > 0$. \end{thm} \begin{lemma}[L] Keep the setting of the theorem. Then", ["t > 0"]),
        (r"\begin{lemma} Let $t > 0$. \end{lemma} \emph{Proof.} We have", ["t > 0"]),
        ("\\begin{thm}\\item[(b)] Let $t > 0$.\\end{thm} \\begin{proof} (a) $$1 < 2$$\n\n(b) We have", ["t > 0"]),
        (r"\section{A} Let $t > 0$. \subsection{B}", ["t > 0"]),
        (r"\section{A} Let $t > 0$. \section{B}", []),
        ("% symlearn: t > 0\n\\section{A}\\section{B}", ["t > 0"]),
        ("% symlearn: t > 0\n\\section{A}\n% symlearn: forget t\n", []),
        ("% symlearn: t > 0\n% symlearn: reset\n", []),
    ],
)
def test_prose_and_scopes(read, prose, hypotheses):
    assert given(read(prose + r" $$|t| + t = 2t$$").steps[-1]) == hypotheses


@pytest.mark.parametrize("after", [r"$$ for all $t > 0$.", r"\quad \text{for } t > 0 $$", r", \qquad \forall t > 0 $$"])
def test_a_condition_may_follow_its_formula(read, after):
    assert given(read(r"$$|t| + t = 2t " + after).steps[0]) == ["t > 0"]


@pytest.mark.parametrize(
    ("document", "statuses"),
    [
        (r"$$L = (a + b)^2 = a^2 + 2ab + b^2$$", ["definition", ""]),
        (r"$$f(x) = x^2$$ Then $$f(x) = x \cdot x$$", ["definition", ""]),
        (r"$$x^2 + 1 =: y$$ $$z \overset{\text{def}}{=} 2y$$", ["definition", "definition"]),
        (r"$$a_0 = 1$$ $$a_1 = a_0 + x$$ $$w_{t+1} = w_t - g_t$$", ["definition"] * 3),
        (r"Suppose that $$x^2 + y^2 = 1.$$", ["definition"]),
        (r"Solve $$x^2 - 1 = 3.$$", ["definition"]),
        (r"$$2x - 1 \overset{!}{=} 0$$", ["definition"]),
        (r"If $x > 0$, then $$\log x^2 = 2 \log x$$", [""]),
        (r"Let us expand: $$(x + 1)^2 = x^2 + 1$$", [""]),
        ("% symlearn: skip: by Stirling\n$$1 = 2 = 3$$ $$1 = 4$$", ["waived", "waived", ""]),
        ("\\begin{align} 1 &= 1 \\\\\n &= 2 % symlearn: skip: on purpose\n\\\\ &= 2 \\end{align}", ["", "waived", ""]),
        ("% symlearn: skip\n$$1 = 2$$", [""]),
        ("% symlearn: off\n$$1 = 2$$\n% symlearn: on\n$$1 = 1$$", ["waived", ""]),
    ],
)
def test_roles(read, document, statuses):
    """The status of a claim is empty until it is checked."""
    assert [step.status for step in read(document).steps] == statuses


@pytest.mark.parametrize(
    ("document", "statuses"),
    [
        (r"Set the slope to zero: $$\frac{d}{dx} x^2 = 2x = 0$$", ["proved", "unknown"]),
        (r"$$x \approx x + 1$$", ["unknown"]),
        (r"Let $w \in \mathbb{R}^d$. $$\frac{1}{w} = 1$$", ["ill-typed"]),
        (r"$$\sum_{i=1}^n a_i b_i = a_i \sum_{i=1}^n b_i$$", ["ill-typed"]),
        (r"Let $m \in \mathbb{N}$. $$\sum_{i=1}^m c = n c$$", ["ill-typed"]),
        (r"$$g(x) = x^2$$ $$g(1, 2) > 0$$", ["definition", "unknown"]),
    ],
)
def test_what_is_ill_typed_and_what_is_left_open(checked, document, statuses):
    assert [step.status for step in checked(document)] == statuses


def test_an_index_may_be_both_bound_and_free(checked):
    (step,) = checked(r"$$\frac{e^{z_i}}{\sum_{i=1}^n e^{z_i}} \le \frac{e^{z_i}}{e^{z_1}}$$")
    assert step.status in ("proved", "follows", "tested", "unknown")


def test_an_argument_that_is_only_a_tag_tells_two_definitions_apart(read):
    *_, step = read(r"Write $R(w, D) = w^2$ and $R(w, S) = w^3$. Then $$R(v, D) \le R(v, S)$$").steps
    assert [*map(text, posed(step).sides)] == ["v²", "v³"]


def test_the_risk_of_a_random_weight_is_random(read):
    facts = "% symlearn: X, Y, W random, R(w) := E[(w X - Y)^2], V(Z) := E[Z^2]\n"
    (step,) = read(facts + "$$R(W) \\ge V(W)$$").steps
    assert [side.random for side in posed(step).sides] == [True, False]


def test_an_equation_in_passing_defines_nothing_for_long(read):
    *_, step = read("The event $X = x$ is rare.\n\n$$P(X > t) \\le 1$$").steps
    assert text(posed(step).sides[0]) == "P(X > t)"


def test_a_definition_is_used_and_listed(checked):
    *_, step = checked("Let $s = a + b$.\n\n$$s^2 \\ge 4ab$$")
    assert (step.status, step.readings["left"]) == ("proved", "(a + b)²")
    assert [(fact.text, fact.place.line) for fact in step.facts] == [("s = a+b", 1)]


def test_each_row_has_its_own_condition(read):
    rows = r"|x| + x &= 0 && \text{for } x < 0 \\ |x| + x &= 2x && \text{if } x > 0 \\ |x| &= -x && \text{otherwise}"
    assert [*map(given, read(rf"\begin{{align}} {rows} \end{{align}}").steps)] == [["x < 0"], ["x > 0"], []]


@pytest.mark.parametrize(
    "prose", [r"Let $A$ be a symmetric $n \times n$ matrix.", r"Take a symmetric $n \times n$ matrix $A$."]
)
def test_a_size_in_words(read, prose):
    assert given(read(prose + "$$A^T + A = 2A$$").steps[0]) == ["A is symmetric", "n ≥ 1"]


def test_bounds_that_two_letters_may_share_are_a_warning_in_a_comment(read, checked):
    documents = [f"% symlearn: 0 < a{mark} b < 1\n$$|b| + a = a + b$$" for mark in ",;"]
    reports = [*map(read, documents)]
    assert [given(report.steps[0]) for report in reports] == [["a > 0", "b < 1"]] * 2
    assert [len(report.notices) for report in reports] == [1, 0]
    assert [checked(document)[0].status for document in documents] == ["unknown", "refuted"]


def test_an_overlay_of_a_slide_is_passed_over(read):
    (step,) = read(r"$$\alert<2>{x} + 1 \uncover<3->{\ge x}$$").steps
    assert step.written == r"x+1 \ge x"
