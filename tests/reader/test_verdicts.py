"""Slips are caught, and what only looks like one is not. The labels are model-labelled."""

import pytest

# The facts, a true step, and the edit that makes it false.
SLIPS = [
    (
        r"X \in \mathbb{R}^{n \times p}, y \in \mathbb{R}^n, \beta \in \mathbb{R}^p",
        r"\frac{\partial}{\partial \beta} (y - X\beta)^T (y - X\beta) = -2 X^T y + 2 X^T X \beta",
        ("-2 X", "2 X"),
    ),
    (r"\gamma \neq 1, T \in \mathbb{N}", r"\sum_{t=0}^{T-1} \gamma^t = \frac{1-\gamma^T}{1-\gamma}", ("T-1", "T")),
    (r"p(a) := \frac{e^a}{e^a + e^b}", r"p'(a) = p(a)\,(1 - p(a))", ("1 - p", "1 + p")),
    (r"X independent of Y", r"\mathrm{Var}(X - Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)", ("(X) +", "(X) -")),
    (r"Z random, Z \geq 0, t > 0", r"P(Z \geq t) \leq \frac{E(Z)}{t}", (r"\leq", r"\geq")),
    (r"\bar{x} := \frac{1}{n}\sum_{i=1}^n x_i", r"\sum_{i=1}^n (x_i - \bar x) = 0", ("x_i -", "x_i +")),
    (r"x \in \mathbb{R}^d, S \in \mathbb{R}^{d \times d}", r"x' S x = \mathrm{tr}(S x x')", ("(S x x')", "(S) x' x")),
    (r"a \ne 0", r"a x + b = 0 \iff x = -\frac{b}{a}", ("-", "")),
]


@pytest.mark.parametrize(("facts", "step", "edit"), SLIPS)
def test_a_slip_is_refuted_and_its_twin_proved(checked, facts, step, edit):
    right, wrong = checked(f"% symlearn: {facts}\n$${step}$$\n$${step.replace(*edit)}$$")
    assert (right.status, wrong.status, wrong.place.line) == ("proved", "refuted", 3)


@pytest.mark.parametrize(
    ("document", "status"),
    [
        (r"$$(a + b)^2 = a^2 + b^2$$", "refuted"),
        (r"$$\sqrt{x^2} = x$$", "refuted"),
        (r"Let $x > 0$. $$\sqrt{x^2} = x$$", "proved"),
        (r"$$\frac{x^2}{x} = x$$", "follows"),
        (r"Let $X$ be a random variable. $$E[X^2] = E[X]^2$$", "refuted"),
        (r"\section{A} Let $t > 0$ and $w \in \mathbb{R}^d$. \section{B} $$(w + t)^2 = w^2 + t^2$$", "refuted"),
        (r"\section{A} Let $t > 0$. \section{B} $$|t| + t = 2t$$", "follows"),
        (r"Let $e \ge 3$. $$e^2 + e \ge 12$$", "proved"),
        (r"Setting it to zero, $$2x - 4 = 0$$ and so $$x = 2$$", "follows"),
        (r"$$\sqrt{\sigma^2} = \sigma$$", "follows"),
    ],
)
def test_without_comments(checked, document, status):
    assert checked(document)[-1].status == status


@pytest.mark.parametrize(
    "document",
    [
        r"The unit circle is $$x^2 + y^2 = 1$$",
        r"$$A v = \lambda v$$",
        r"$$w = w - \eta g$$",
        r"The projection matrix is idempotent: $$P^2 = P$$",
        r"Since the labels are signs, $$(y - f)^2 = (1 - y f)^2$$",
        r"$$\sqrt{2} = 1.414$$",
        r"$$(x - m)^2 = x^2 - 2xm + C$$",
        r"$$\sum_{i=1}^n (x_i + 1) = n \tilde{x} + n$$",
        r"It is tempting to write $$(a + b)^2 = a^2 + b^2$$",
        r"Let $X \sim \mathcal{N}(0, 2)$. Then $$E[X^4] = 6 E[X^2]$$",
        # The next four may not be proved, as they would be if each letter were a plain number.
        r"$$f(2x + 2y) = 2 f(x + y)$$",
        r"$$E[X^2] = E[X]^2$$",
        r"$$\frac{dy}{dx} + 1 = 1$$",
        r"$$\frac{\partial}{\partial \theta} f_\theta(x) + 1 = 1$$",
        r"$$10^{10^{10}} > 1$$",
    ],
)
def test_neither_an_alarm_nor_a_proof(checked, document):
    assert [step.status for step in checked(document)] == ["unknown"]


def test_what_holds_only_for_plain_numbers_is_suspect(checked):
    assert [step.status for step in checked(r"For matrices, $$AB + C = C + BA$$")] == ["suspect"]


@pytest.mark.parametrize(
    ("comment", "status"),
    [("", "follows"), (r"% symlearn: p \in \mathbb{R}", "refuted"), (r"% symlearn: p \in [0, 1]", "proved")],
)
def test_a_comment_settles_what_the_words_leave_open(checked, comment, status):
    assert checked(f"Let $p$ be the share of heads.\n{comment}\n$$|p| + p = 2p$$")[0].status == status


def test_contradictory_facts_prove_nothing(checked):
    (step,) = checked("% symlearn: x > y, y > x\n$$(x + y)^2 = x y$$")
    assert step.status == "unknown" and "contradict" in step.message
