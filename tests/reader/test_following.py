"""What a step may rest on, and which status that leaves it. The labels are model-labelled."""

import pytest

from symlearn.reader.findings.concluding import FAULTS
from symlearn.reader.findings.reports import as_comment

IF_POSITIVE = r"$$|x| + x = 2x$$"
BOUND = r"g(x) \le x^2 + 1"


def environment(name, body):
    return f"\\begin{{{name}}} {body} \\end{{{name}}}\n"


@pytest.mark.parametrize(
    ("document", "rests_on"),
    [
        (r"$$\frac{x^2}{x} = x$$", ["x ≠ 0"]),
        (r"Let $A \in \mathbb{R}^{n \times n}$ and $b \in \mathbb{R}^n$. $$A A^{-1} b = b$$", ["A is invertible"]),
        (r"$$\frac{d}{dx} (f(x) g(x)) = f'(x) g(x) + f(x) g'(x)$$", ["each derivative exists"]),
        (r"$$\sqrt{\sigma^2} = \sigma$$", ["σ > 0"]),
        ("One can show that\n$$a + b \\le c.$$\nHence $$2a + 2b \\le 2c.$$", [r"a+b \le c (line 2)"]),
        ("We claim that $x > 0$.\nThen " + IF_POSITIVE, ["x > 0 (line 1)"]),
        ("We have $$a \\le b$$\nand $$c \\le 1$$\nand $$b \\le 2,$$ so $$a + 1 \\le 3$$", ["(line 1)", "(line 3)"]),
    ],
)
def test_a_step_that_follows_names_just_what_it_rests_on(checked, document, rests_on):
    step = checked(document)[-1]
    assert step.status == "follows" and len(step.rests_on) == len(rests_on)
    assert all(any(words in named for named in step.rests_on) for words in rests_on)


@pytest.mark.parametrize(
    "document",
    [
        r"Let $x \ne 0$. $$\frac{x^2}{x} = x$$",
        r"Let $x > 1$. $$\frac{x^2 - 1}{x - 1} = x + 1$$",
        r"One can show that $$a \le b.$$ Also $$(a - b)^2 = a^2 - 2ab + b^2$$",
        r"$$(a - b)^2 \ge 0,$$ and so $$(a + b)^2 \ge 4ab$$",
        r"$$\rad{F} + 2 \rad{G} - \rad{F} = 2 \rad{G}$$",
    ],
)
def test_a_step_that_needs_nothing_in_doubt_is_proved(checked, document):
    step = checked(document)[-1]
    assert (step.status, step.rests_on) == ("proved", ())


@pytest.mark.parametrize("document", [r"Let $x = 0$. $$\frac{x}{x} + x = 1$$", r"$$\log(-1) + 1 = 1 + \log(-1)$$"])
def test_a_side_condition_that_is_false_is_not_granted(checked, document):
    assert checked(document)[-1].status == "undefined"


@pytest.mark.parametrize(
    ("earlier", "use"),
    [
        (environment("lemma", f"For all $x$, $${BOUND}.$$"), r"Hence $$g(2t) \le 4t^2 + 1$$"),
        (environment("lemma", f"For all $x > 0$, $${BOUND}.$$"), r"Hence $$g(2) \le 5$$"),
        (environment("lemma", "For all $x, y$, $$K(x, y) = K(y, x).$$"), "So $$K(a, 2b) + K(2b, a) = 2K(a, 2b)$$"),
        (
            environment("lemma", rf"\label{{bound}} For all $x$, $${BOUND}.$$") + r"\section{Later}",
            r"By Lemma~\ref{bound}, $$g(2t) \le 4t^2 + 1$$",
        ),
        (
            environment("equation", rf"\label{{bound}} {BOUND} \quad \text{{for all }} x"),
            r"By \eqref{bound}, $$g(2t) \le 4t^2 + 1$$",
        ),
    ],
)
def test_an_earlier_result_is_used_at_another_instance(checked, earlier, use):
    step = checked(earlier + use)[-1]
    assert step.status == "follows" and ["(line 1)" in named for named in step.rests_on] == [True]


@pytest.mark.parametrize(
    "document",
    [
        environment("lemma", f"For all $x > 0$, $${BOUND}.$$") + r"Hence $$g(-2) \le 5$$",
        rf"At this point $${BOUND}.$$ Hence $$g(2t) \le 4t^2 + 1$$",
        r"$$(a - b)^2 = a^2 + 2ab + b^2$$ Hence $$(a - b)^2 - a^2 - b^2 = 2ab$$",
        r"The energy is $$(a - b)^2 = a^2 + 2ab + b^2$$ Hence $$(a - b)^2 - a^2 - b^2 = 2ab$$",
        r"It is tempting to write $$F(a) \le G(a).$$ Then $$2F(a) \le 2G(a)$$",
    ],
)
def test_a_result_is_not_used_beyond_what_it_says_or_if_it_is_false(checked, document):
    assert checked(document)[-1].status not in ("proved", "follows")


def test_waiving_a_fault_hides_no_other(checked):
    waiver = "Let $a, b$ be real.\n% symlearn: skip: quoted\n"
    steps = checked(waiver + "$$(a + b)^2 = a^2 + 3ab + b^2$$\n$$(a - b)^2 = a^2 + 2ab + b^2$$")
    assert [step.status for step in steps] == ["waived", "refuted"]
    steps = checked(waiver + "$$F(a) \\le G(a)$$\n$$2F(a) \\le 2G(a)$$")
    assert [step.status for step in steps] == ["waived", "follows"]


@pytest.mark.parametrize(("slack", "status"), [(2, "follows"), (1, "unknown")])
def test_a_theorem_is_checked_against_its_proof(checked, slack, status):
    proof = environment("proof", r"We have $$F(a) \le H(a) + 1$$ and $$H(a) \le G(a) + 1.$$")
    conclusion, *_ = checked(environment("theorem", rf"$$F(a) \le G(a) + {slack}$$") + proof)
    assert conclusion.status == status
    assert ["(line 2)" in named for named in conclusion.rests_on] == [True, True] * (status == "follows")


def test_a_false_conclusion_is_a_fault_and_a_true_one_is_proved(checked):
    theorems = (environment("theorem", rf"Let $t > 0$. Then $$(t + 1)^2 {sign} 1 + 2t$$") for sign in "><")
    assert [checked(theorem)[0].status for theorem in theorems] == ["proved", "refuted"]


@pytest.mark.parametrize(
    "opening",
    [
        r"\begin{proof}",
        r"Here is why. \begin{proof} By Theorem~\ref{main},",
        r"\begin{lemma} $$1 < 2$$ \end{lemma} \begin{proof}[Proof of Theorem~\ref{main}]",
        r"\section{Proofs} \begin{proof}[Proof of Theorem~\ref{main}]",
    ],
)
def test_a_theorem_is_not_used_in_its_own_proof(checked, opening):
    theorem = environment("theorem", r"\label{main} $$F(a) \le G(a) + 2$$")
    assert checked(theorem + opening + r" We have $$2F(a) \le 2G(a) + 4$$ \end{proof}")[-1].status == "unknown"


def test_a_theorem_is_not_proved_from_what_its_proof_supposes(checked):
    proof = environment("proof", "Suppose that $x > 0$. Then $$|x| = x$$")
    assert checked(environment("theorem", IF_POSITIVE) + proof)[0].status != "proved"


@pytest.mark.parametrize(
    "before",
    [
        "We claim that $x > 0$.",
        "The number $x$ satisfies $x > 0$.",
        "We will show that $x > 0$.",
        environment("lemma", "We have $x > 0$."),
        environment("example", "Let $x > 0$."),
        "For example, let $x = 2$.\n\nIn general,",
        "For instance, suppose that $x > 0$.\n\nNext,",
        r"Case 1: $x < 0$. Fine. Case 2: $x > 0$. Fine. In either case",
        r"\begin{itemize} \item Suppose that $x > 0$. \item Anyway. \end{itemize}",
        "Assume $x > 0$. We now drop the assumption on $x$.",
        "Assume $x > 0$. We now drop this assumption.",
        "Assume $x > 0$. We no longer assume that $x > 0$.",
        r"Let $x_1, \dots, x_n > 0$.",
        r"Let $\mathsf{x} > 0$.",
    ],
)
def test_nothing_is_proved_from_what_is_not_certainly_assumed(checked, before):
    assert checked(f"{before} {IF_POSITIVE}")[-1].status != "proved"


@pytest.mark.parametrize(
    ("aside", "status"),
    [
        ("{}", "proved"),
        (r"\begin{figure} \caption{{}} \end{figure}", None),
        (r"See the appendix.\footnote{{}}", None),
        (environment("abstract", "{}"), None),
        (environment("quote", "{}"), None),
        (r"\sout{{}}", None),
        (r"\todo{{}}", None),
    ],
)
def test_an_aside_is_not_used(checked, aside, status):
    (step,) = checked(aside.replace("{}", "Let $x > 0$.") + "\n" + IF_POSITIVE)
    assert step.status == status if status else step.status in ("unknown", *FAULTS)


@pytest.mark.parametrize(
    "document",
    [
        r"Let $n \ge 0$ be an integer. $$n + \sum_{i=1}^n 1 \ge 2$$",
        r"Let $x_1, \dots, x_n > 0$. $$|x_0| + x_0 = 2x_0$$",
    ],
)
def test_a_range_is_not_stretched(checked, document):
    assert checked(document)[-1].status not in ("proved", "follows")


@pytest.mark.parametrize("name", ["notes.tex", "notes.md"])
@pytest.mark.parametrize(
    ("prose", "formula"),
    [
        ("", r"\frac{x^2}{x} = x"),
        ("", r"\log(ab) = \log a + \log b"),
        ("", r"\frac{d}{dx} (f(x) g(x)) = f'(x) g(x) + f(x) g'(x)"),
        (r"Let $A \in \mathbb{R}^{n \times n}$ and $b \in \mathbb{R}^n$.", "A A^{-1} b = b"),
        ("Let $p$ be the share of heads.", "|p| + p = 2p"),
        ("Let $u$ be the speed of the wind.", "(u + 1)^2 = u^2 + 2u + 1"),
    ],
)
def test_a_suggested_comment_has_the_step_proved(checked, name, prose, formula):
    (step,) = checked(f"{prose}\n\n$${formula}$$", name, advise=True)
    assert step.status != "proved" and step.comment
    assert checked(f"{prose}\n{as_comment(step.comment, step.place)}\n\n$${formula}$$", name)[0].status == "proved"


@pytest.mark.parametrize("document", ["The circle is $$x^2 + y^2 = 1$$", r"We have $$F(a) \le G(a)$$"])
def test_no_comment_is_suggested_that_assumes_the_step(checked, document):
    assert [(step.status, step.comment) for step in checked(document, advise=True)] == [("unknown", "")]


def test_the_label_of_a_brace_serves_the_next_step(checked):
    step = checked(r"$$a + \underbrace{F(u) - F(v)}_{\le 0} \le a$$")[-1]
    assert step.status == "follows" and r"F(u)-F(v) \le 0" in step.rests_on[0]
    assert checked(r"$$a + \underbrace{F(u) - F(v)}_{\ge 0} \le a$$")[-1].status != "follows"


def test_a_proof_takes_the_hypotheses_of_the_theorem_that_it_names(checked):
    theorems = environment("theorem", r"\label{main} Let $y > 0$.") + environment("lemma", "Let $x > 0$.")
    proof = r"\begin{proof}[Proof of Theorem~\ref{main}] $$|y| + y = 2y$$ " + IF_POSITIVE + r"\end{proof}"
    assert [step.status == "proved" for step in checked(theorems + proof)] == [True, False]


@pytest.mark.parametrize("words", ["To show this, suppose $x > 0$.", "Case 1: $x > 0$."])
def test_a_hypothesis_after_other_words(checked, words):
    assert checked(f"{words} Then {IF_POSITIVE}")[-1].status == "proved"


@pytest.mark.parametrize(
    "document",
    [
        r"One such map is $g(u) = u^4$."
        r"\begin{theorem} Let $g : \mathbb{R} \to \mathbb{R}$ be convex. Then $g(u) \ge 0$. \end{theorem}",
        "Let $g(u) = u^2$.\n\nNow let $g$ be any smooth function. Then $$g(3u) = 9 g(u)$$",
        r"Let $s = 3t$. \begin{lemma} Let $s, t$ be real numbers. Then $s^2 \ge t^2$. \end{lemma}",
        "Case 1: $u < 0$. Then $|u| = -u$.\n\nCase 2: $u > 0$. Then $|u| = u$.\n\nCombining them, $$|u| + u = 2u$$",
        r"Let $S \in \mathbb{R}^{d \times d}$ be symmetric. If we drop symmetry, $$S + S^\top = 2S$$",
        "Assume $u = v$.\n\nWithout this last assumption, we have $$(u - v)^3 = u - v$$",
        r"Assume $u \ge 0$. If instead $u$ is negative, $$|u|^5 = u^5$$",
        "Suppose $u > 0$. Then $|u| = u$.\n\nNow suppose $u < 0$. Then $$2|u| = 2u$$",
        r"\begin{itemize} \item Suppose $u > 0$. Then $|u| = u$. \item Otherwise, $2|u| = 2u$. \end{itemize}",
        r"Let $w \in \mathbb{R}^d$, with iterates $w_1, w_2$. $$\langle w_1, w_2 \rangle^2 = \|w_1\|^2 \|w_2\|^2$$",
        r"\begin{lemma} Let $R \in \mathbb{R}^{d \times d}$ be a reflection and $v \in \mathbb{R}^d$."
        r" Then $\|Rv\| = \|v\|$. \end{lemma} Let $R \in \mathbb{R}^{d \times d}$ be any matrix. $$2\|Rv\| = 2\|v\|$$",
        r"We have a weight $\lambda > 0$.",
    ],
)
def test_what_is_over_verifies_nothing(checked, document):
    assert checked(document)[-1].status not in ("proved", "follows")


@pytest.mark.parametrize(
    ("document", "suffix"),
    [
        (r"\paragraph{Exact data.} Assume $x > 0$. Fine. \paragraph{Noisy data.} Here ", ".tex"),
        ("**Exact data.** Assume $x > 0$. That is all there is to it.\n\n**Noisy data.** Here ", ".md"),
        ("Case 1: $x < 0$. Then $|x| = -x$.\n\nCase 2: $x > 0$. Then $|x| = x$.\n\nWe conclude that ", ".tex"),
    ],
)
def test_a_hypothesis_is_in_doubt_after_its_passage(checked, document, suffix):
    assert checked(document + IF_POSITIVE, "notes" + suffix)[-1].status == "follows"


def test_a_bound_in_a_proof_does_not_reach_its_theorem(checked):
    proof = environment("proof", r"Assume $u \ge 0$; the rest is alike. Then $$e^u \ge 1 + u \ge 1$$")
    assert checked(environment("theorem", r"$$e^u \ge 1$$") + proof)[0].status not in ("proved", "follows")
