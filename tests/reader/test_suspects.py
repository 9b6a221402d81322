"""In notes with no comments, slips are reported and missing assumptions are not. The labels are model-labelled."""

from random import Random

import pytest

from symlearn.reader.findings.concluding import FAULTS

UNREAD = "The energy balance reads"  # words that may say anything of the letters, so that nothing is refuted
SQUARE = r"Let $A, B \in \mathbb{R}^{n \times n}$."

# The facts, a false step, and what it becomes by the one edit that is advised.
SLIPS = {
    "sign": ("", "(a - b)^2 = a^2 + 2ab + b^2", "(a-b)^2 = a^2-2ab+b^2"),
    "number": ("", "(a + b)^2 = a^2 + 3ab + b^2", "(a+b)^2 = a^2+2ab+b^2"),
    "missing factor": ("", "(a + b)^2 = a^2 + ab + b^2", "(a+b)^2 = a^2+2ab+b^2"),
    "missing power": ("", "(a + b)(a - b) = a^2 - b", "(a+b)(a-b) = a^2-b^2"),
    "wrong power": ("", "(a + b)(a - b) = a^3 - b^2", "(a+b)(a-b) = a^2-b^2"),
    "index": ("", r"\sum_{k=1}^n (a_{k+1} - a_k) = a_n - a_1", r"\sum_{k=1}^n (a_{k+1}-a_k) = a_{n+1}-a_1"),
    "transpose": (SQUARE, r"(AB)^\top = B^\top A", r"(AB)^{\top} = B^{\top}A^{\top}"),
    "bracket": ("", "c (a + b) = c a + b", "c(a+b) = ca+cb"),
    "direction": ("", r"a^2 + b^2 \le 2ab", r"a^2+b^2 \ge 2ab"),
    "on the left": ("", "(a + 2b)^2 = a^2 + 6ab + 9b^2", "(a+3b)^2 = a^2+6ab+9b^2"),
}


@pytest.mark.parametrize(("facts", "slip", "mended"), SLIPS.values(), ids=SLIPS)
def test_a_slip_is_suspect_with_its_edit_and_an_instance(checked, facts, slip, mended):
    (step,) = checked(f"{facts} {UNREAD} $${slip}$$")
    assert step.status == "suspect" and step.instance
    assert step.edit.result.replace(" ", "") == mended.replace(" ", "")
    assert checked(f"{facts} {UNREAD} $${step.edit.result}$$")[0].status in ("proved", "follows")


@pytest.mark.parametrize(
    "prose",
    ["Let $r$ be the learning rate and $s$ the momentum.", "When the data are separable,", "By Lemma 3, the loss is"],
)
def test_the_words_near_a_slip_do_not_excuse_it(checked, prose):
    assert checked(prose + " $$(r - s)^2 = r^2 + 2rs + s^2$$")[-1].status == "suspect"


def test_a_side_that_the_next_step_undoes_is_suspect_without_an_edit(checked):
    step, _ = checked(UNREAD + " $$(a + b)^2 = a^2 + b^2 + 7a^3 b^5 - 4 = a^2 + 2ab + b^2$$")
    assert (step.status, step.edit) == ("suspect", None)


@pytest.mark.parametrize(
    "document",
    [
        r"Since the features are centred, $$\sum_{i=1}^n (x_i + c)^2 = \sum_{i=1}^n x_i^2 + n c^2$$",
        r"The weights sum to one, so $$\sum_{i=1}^n w_i (x_i + c) = \sum_{i=1}^n w_i x_i + c$$",
        r"Let $X, Y$ be unrelated random variables. $$\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)$$",
        r"Let $u, v \in \mathbb{R}^d$. By Pythagoras, $$\|u + v\|^2 = \|u\|^2 + \|v\|^2$$",
        r"Let $Q \in \mathbb{R}^{d \times d}$ be a rotation and $u \in \mathbb{R}^d$. $$\|Qu\|^2 = \|u\|^2$$",
        r"Let $S \in \mathbb{R}^{d \times d}$ be a covariance matrix. $$S + S^\top = 2S$$",
        r"For a small step, $$(1 - h)^2 \le 1 - h$$",
        r"The label is 0 or 1, so $$(1 - y)^2 = 1 - y$$",
        r"At the optimum, $$2aw + b = 0$$",
        r"In characteristic two, $$(a + b)^2 = a^2 + b^2$$",
        r"To first order, $$(1 + h)^2 = 1 + 2h$$",
        r"A common mistake is $$(a - b)^2 = a^2 + 2ab + b^2$$",
        r"$$(a - b)^2 \overset{?}{=} a^2 + 2ab + b^2$$",
        r"$$\rad{F} = 2 \rad{G}$$",
    ],
)
def test_a_missing_assumption_is_no_slip(checked, document):
    step = checked(document)[-1]
    assert step.status in ("unknown", "follows"), step.edit


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("The step size is $1/w$ here.", ["divides by a vector"]),
        (r"$$\frac{1}{w}$$", ["divides by a vector"]),
        ("Consider $M M$.", ["2×3 matrix"]),
        (r"Consider $w^\top w$, $M M^\top$ and $1/\|w\|$.", []),
        (r"\section{Next} Consider $1/w$.", []),
        (r"Now let $w \in \mathbb{R}$, and consider $1/w$.", []),
    ],
)
def test_a_lone_formula_is_a_step_only_if_it_is_ill_typed(checked, text, said):
    steps = checked("\\section{First} Let $w \\in \\mathbb{R}^d$ and $M \\in \\mathbb{R}^{2 \\times 3}$.\n" + text)
    assert [(step.status, step.place.line) for step in steps] == [("ill-typed", 2)] * len(said)
    assert all(words in step.message for words, step in zip(said, steps, strict=True))


PROSE = [
    "Let ${x}$ be the learning rate.",
    "Let ${x} > 0$.",
    "When ${y}$ is small, little changes.",
    "We claim that ${x} > {y}$.",
    "The margin ${y}$ plays no part yet.",
    "For example, take ${y} = 0$.\n\nIn general, more care is needed.",
    r"\begin{{example}} Let ${x} = 0$. \end{{example}}",
    r"See the plot.\footnote{{Suppose that ${y} = 0$.}}",
    r"\section{{More}}",
    "\n\n",
]


def expansion(rng, x, y):
    """A product of two linear forms multiplied out, and the same with one sign changed."""
    a, b, c, d = rng.sample(range(2, 10), 4)
    sign = rng.choice([1, -1])
    product = f"({a}{x} {sign * b:+}{y})({c}{x} + {d}{y})"
    numbers = [a * c, a * d + sign * b * c, sign * b * d]
    wrong = rng.choice([at for at, number in enumerate(numbers) if number])
    for flipped in (None, wrong):
        signed = [-number if at == flipped else number for at, number in enumerate(numbers)]
        terms = "".join(f"{n:+}{m}" for n, m in zip(signed, [f"{x}^2", x + y, f"{y}^2"], strict=True) if n)
        yield f"{product} = {terms.removeprefix('+')}"


@pytest.mark.parametrize("seed", range(25))
def test_under_any_prose_an_identity_is_verified_and_its_slip_is_not(checked, seed):
    rng = Random(seed)
    x, y = rng.sample("abrstuvxyz", 2)
    prose = " ".join(rng.sample(PROSE, 3)).format(x=x, y=y) + rng.choice(["", " Expanding,", " Hence", f" {UNREAD}"])
    right, wrong = (checked(f"{prose} $${step}$$")[-1] for step in expansion(rng, x, y))
    assert right.status in ("proved", "follows"), prose
    assert wrong.status in FAULTS, prose


@pytest.mark.parametrize(
    ("step", "advice"),
    [
        (r"\log(u v^2) = \log u - 2 \log v", "write + for -"),
        (r"\frac{6 s^2}{\frac{3}{k}} = \frac{2 s^2}{k}", "move k to the numerator"),
        (r"\left(\frac{u}{2v}\right)^2 = \frac{u^2}{2v}", "square the denominator"),
        (r"u(1 - v) - v(2 - u) = 2v - u", "change the sign of this side"),
    ],
)
def test_an_edit_of_the_right_side(checked, step, advice):
    (found,) = checked(f"The balance reads $${step}$$")
    assert found.status == "suspect" and found.edit.advice == advice


@pytest.mark.parametrize(
    "document",
    [
        r"Let $Z$ be a light-tailed random variable. Then $$P(Z \ge s) \le e^{-s^2/4}$$",
        r"Let $Z$ be a bounded random variable. Then $$\mathrm{Var}(Z) \le \frac{1}{r^2}$$",
        r"The plot is drawn at the value $u = 3$, and so $v = 1$.",
        r"The events are disjoint, so $$P(A \cup B) = P(A) + P(B)$$",
        r"The loss is $$J(a, b) = (a - b)^2.$$ Some authors prefer $$J(a, b) = 0.5 (a - b)^2.$$",
        r"The mean is called $\bar u$, so $$2 \sum_{i=1}^n u_i + c = 2 n \bar u + c$$",
    ],
)
def test_an_edit_that_makes_a_step_slack_or_empty_is_no_evidence(checked, document):
    assert not [step.edit for step in checked(document) if step.status in ("suspect", "refuted")]


def test_a_supremum_over_a_letter_that_its_terms_lack(checked):
    setting = r"Let $\hat g \in G$ be the fitted predictor and $g^* \in G$ the best. "
    step = checked(setting + r"Then $$Q(\hat g) + Q(g^*) \le 2 \sup_{g \in G} Q(\hat g)$$")[-1]
    assert step.status == "suspect" and "runs over g" in step.message
    assert checked(setting + r"Then $$Q(\hat g) + Q(g^*) \le 2 \sup_{g \in G} Q(g)$$")[-1].status == "follows"


def test_a_divisor_that_can_be_neither_a_number_nor_a_vector(checked):
    setting = r"Let $D \in \mathbb{R}^{n \times p}$ and $t \in \mathbb{R}^n$. The gradient is "
    assert [step.status for step in checked(setting + r"$\frac{1}{v} D^\top (Dv - t)$.")] == ["ill-typed"]
    assert not checked(setting + r"$\frac{1}{n} D^\top (Dv - t)$.")


def test_a_lost_transpose_that_breaks_the_shapes(checked):
    setting = r"Let $D \in \mathbb{R}^{n \times p}$, $t \in \mathbb{R}^n$, $v \in \mathbb{R}^p$. The slope is "
    step = checked(setting + r"$$\nabla_v \|t - Dv\|^2 = 2 D^\top D v - 2 D t$$")[-1]
    assert (step.status, step.edit.advice) == ("suspect", "transpose this D")


@pytest.mark.parametrize(
    "document",
    [
        r"The boundary is the set where $$(u - c)^2 = (u + c)^2$$",
        r"Let $D \in \mathbb{R}^{n \times p}$, $v \in \mathbb{R}^p$, $c \in \mathbb{R}$. Scores: $$s = Dv + c$$",
    ],
)
def test_conditions_and_broadcasts_are_no_faults(checked, document):
    assert checked(document)[-1].status in ("unknown", "definition")
