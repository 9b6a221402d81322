"""Smooth and convex functions, recursions, copies, projections, eigenvalues and sets. The labels are model-labelled."""

import pytest

import symlearn as sl
from symlearn.reader.findings.concluding import FAULTS

from .step_reading import given, posed

TANGENT = r"f(x) + \nabla f(x)^\top (y - x)"
SYMMETRIC = r"Let $A \in \mathbb{R}^{d \times d}$ be symmetric, and let $v \in \mathbb{R}^d$."
CLOSED = r"Let $C \subseteq \mathbb{R}^d$ be a closed convex set, and let $u \in C$."
DESCENT = r"Let $w_{t+1} = w_t - \eta g_t$."
COPY = "Let $X$ be a random variable, and let $X'$ be an independent copy of $X$."
ADAPTED = r"Let $Z_i$ be random variables. Suppose that $D_k$ is a function of $Z_1, \dots, Z_k$."
FINITE = "Let $A$ and $B$ be finite sets."


@pytest.mark.parametrize(
    ("text", "step", "status"),
    [
        ("Let $f$ be $L$-smooth.", rf"f(y) \le {TANGENT} + \frac{{L}}{{2}} \|y - x\|^2", "proved"),
        ("Let $f$ be convex.", rf"f(y) \ge {TANGENT}", "follows"),
        ("Let $f$ be convex.", rf"f(y) \le {TANGENT}", "suspect"),
        ("Let $g$ be $G$-Lipschitz.", r"|g(2x) - g(2y)| \le 2G|x - y|", "proved"),
        ("Let $g$ be $G$-Lipschitz.", r"|g(2x) - g(2y)| \le G|x - y|", "suspect"),
        (DESCENT, r"w_{T+1} = w_1 - \eta \sum_{t=1}^T g_t", "follows"),
        (DESCENT, r"w_{T+1} = w_1 + \eta \sum_{t=1}^T g_t", "suspect"),
        (r"Set $x^{(k+1)} \gets x^{(k)} + h$.", r"2 x^{(n)} - 2 x^{(n-1)} = 2h", "follows"),
        (r"Let $x^{(k+1)} = x^{(k)} + h$.", r"\sum_{k=1}^n (x^{(k+1)} - x^{(k)}) = x^{(n+1)} - x^{(1)}", "proved"),
        (CLOSED, r"\|\Pi_C(x) - u\| \le \|x - u\|", "proved"),
        (SYMMETRIC, r"\sum_{k=1}^d \lambda_k(A) = \mathrm{tr} A", "follows"),
        (SYMMETRIC + " Its eigenvalues are in increasing order.", r"v^\top A v \ge \lambda_1(A) \|v\|^2", "follows"),
        (SYMMETRIC + " Let $F(v) = 2Av$.", "J_F(v) - A = A", "follows"),
        (SYMMETRIC, r"\frac{\partial^2 (v^\top A v)}{\partial v \partial v^\top} = 2A", "proved"),
        (COPY, r"E[(X - X')^2] = 2 \mathrm{Var}(X)", "proved"),
        (COPY, r"E[(X - X')^2] = 4 \mathrm{Var}(X)", "suspect"),
        (r"Let $Z_i$ be i.i.d. Let $Z_1', \dots, Z_n'$ be a ghost sample.", "E[Z_i Z_j'] = E[Z_i] E[Z_j]", "proved"),
        (ADAPTED, r"E[2 D_k \mid Z_1, \dots, Z_k] = 2 D_k", "proved"),
        (FINITE, r"|A \cup B| = |A| + |B| - |A \cap B|", "proved"),
        (FINITE, r"|A \cup B| = |A| + |B| + |A \cap B|", "refuted"),
        (r"Let $A \subseteq B$.", r"|B \setminus A| = |B| - |A|", "follows"),
        ("Let $A$ and $B$ be disjoint finite sets.", r"|A \cup B| = |A| + |B|", "proved"),
        ("Let $s < t$.", r"a_{t-1} + \dots + a_s = \sum_{i=s}^{t-1} a_i", "proved"),
    ],
)
def test_a_step_is_decided(checked, text, step, status):
    assert checked(f"{text} Then $${step}$$")[-1].status == status


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (r"On a mistake, $w_{t+1} = w_t + g_t$.", r"w_{T+1} = w_1 + \sum_{t=1}^T g_t"),
        (r"At the end, $w_{T+1} = w_T$.", r"2 w_3 = 2 w_1"),
        (r"Fix $t$, and let $w_{t+1} = w_t + g_t$.", r"w_{T+1} = w_1 + \sum_{s=1}^T g_s"),
        (r"Let $g_t$ be random, and let $w_{t+1} = w_t + g_t$.", r"E[(w_2 - w_1)^2] = E[g_1]^2"),
        (ADAPTED, r"E[2 D_k \mid Z_1, \dots, Z_{k-1}] = 2 D_k"),
        (r"Let $Z_i$ be random. Suppose $Y$ is a function of $Z_1, \dots, Z_n$.", r"E[2Y \mid Z_1] = 2Y"),
        (
            r"Let $Z_i$ be independent. Let $Z_1', \dots, Z_n'$ be independent copies of $Z_1, \dots, Z_n$.",
            "E[Z_2'] = E[Z_1]",
        ),
        (SYMMETRIC, r"v^\top A v \le \lambda_d(A) \|v\|^2"),
        (SYMMETRIC + r" Suppose $\lambda_1(A) \le \lambda_d(A)$.", r"2 \lambda_1(A) = 2 \lambda_d(A)"),
        (r"Let $M \in \mathbb{R}^{d \times d}$ and $v \in \mathbb{R}^d$.", r"\nabla_v (Mv) = M"),
        (CLOSED, r"\Pi_C(x) - u = x - u"),
        (CLOSED + r" Let $\Pi_C$ be the Bregman projection.", r"\|\Pi_C(x) - u\| \le \|x - u\|"),
    ],
)
def test_a_false_step_is_not_verified(checked, text, step):
    assert checked(f"{text} Then $${step}$$")[-1].status not in ("proved", "follows")


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (SYMMETRIC, r"v^\top A v \ge \lambda_1(A) \|v\|^2"),
        (
            r"Let $M \in \mathbb{R}^{k \times d}$ and $v \in \mathbb{R}^d$.",
            r"\frac{\partial (Mv)}{\partial v} = M^\top",
        ),
        (
            r"Let $M \in \mathbb{R}^{d \times d}$ and $v \in \mathbb{R}^d$.",
            r"\frac{\partial (Mv)}{\partial v} = M^\top",
        ),
        (COPY + " Let $Y$ be a random variable.", "E[X' Y] = E[X] E[Y]"),
        (FINITE, r"|A \dot\cup B| = |A| + |B|"),
        (r"Let $A \subset B$ be finite sets.", r"|A| + 1 \le |B|"),
        (r"Let $A$ and $B$ be the parts of a partition.", r"|A \cup B| = |A| + |B|"),
        ("% symlearn: a_i > 0\n", r"a_t + \dots + a_s \ge a_s"),
    ],
)
def test_another_convention_raises_no_alarm(checked, text, step):
    assert checked(f"{text} Then $${step}$$")[-1].status not in FAULTS


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Suppose the gradient of $f$ is $L$-Lipschitz.", ["f is L-smooth"]),
        (r"Suppose $\nabla f$ is $L$-Lipschitz continuous.", ["f is L-smooth"]),
        ("Suppose $f'$ is 2-Lipschitz.", ["f is 2-smooth"]),
        ("Let $f$ be a function with $L$-Lipschitz gradient.", ["f is L-smooth"]),
        ("Let $f$ be strongly convex with parameter $m$.", ["f is m-strongly convex"]),
        (r"Consider a $\frac{1}{n}$-smooth function $f$.", ["f is (1/n)-smooth"]),
        (r"Let $f$ and $g$ be $L$-smooth on $\mathbb{R}^d$.", ["f is L-smooth", "g is L-smooth"]),
        (
            "% symlearn: g, f are $2 L$-smooth\n",
            ["f is (2L)-smooth", "g is (2L)-smooth"],
        ),
        ("% symlearn: f has an M-Lipschitz gradient\n", ["f is M-smooth"]),
        ("Suppose the Hessian of $f$ is $L$-Lipschitz.", []),
        ("Suppose the sum of $g$ and $f$ is $L$-smooth.", []),
        ("Suppose the domain of $f$ is convex.", []),
        ("Suppose $f$ is not $L$-Lipschitz.", []),
        (r"Let $f$ be $L$-Lipschitz with respect to $\|\cdot\|_1$.", []),
        ("Let $f$ be $L$-Lipschitz on $[0, 1]$.", ["f is L-Lipschitz on {x ∈ ℝ : 0 ≤ x ≤ 1}"]),
        (
            r"Let $f$ be convex on $\mathbb{R}_+$.",
            ["f(tx + (1 − t)y) ≤ tf(x) + (1 − t)f(y) for all x ≥ 0 and y ≥ 0 and t ∈ [0, 1]"],
        ),
        (r"Let $f: [0, 1] \to \mathbb{R}$ be $L$-Lipschitz.", []),
        ("Let $f$ be $C^1$-smooth.", []),
        ("Let $f$ be locally $L$-Lipschitz.", []),
        ("Let $f$ be $L$-Lipschitz continuously differentiable.", []),
        (r"Let $f$ be $L$-Lipschitz or $\beta$-smooth.", []),
        ("Consider a coordinate-wise $L$-Lipschitz function $f$.", []),
        ("Consider an $L$-Lipschitz function $f$ on $[0, 1]$.", []),
    ],
)
def test_what_words_say_of_a_function(read, text, facts):
    assert given(read(text + r" $$f(x) \le 1 + f(y)$$").steps[-1]) == facts


@pytest.mark.parametrize(("start", "step", "first"), [("", "x_1", 1), ("", "x_0", 0), ("$x_2 = 3$ and", "x_0", 2)])
def test_a_recursion_says_nothing_of_what_comes_before_its_start(read, start, step, first):
    premises = posed(read(f"Let {start} $x_{{t+1}} = x_t^2$. $$2 {step} < 1$$").steps[-1]).premises
    assert [c.reason[-5:] for premise in premises for c in premise.defaults] == [f"t ≥ {first}"]


def test_a_word_that_the_text_defines_without_the_half_is_not_read(read):
    def facts(factor):
        definition = rf"We call $g$ $m$-strongly convex if $$g(y) \ge g(x) + g'(x)(y - x) + {factor} |y - x|^2.$$"
        return given(read(definition + r" Let $f$ be $m$-strongly convex. $$f(u) \le 1 + f(v)$$").steps[-1])

    assert "f is m-strongly convex" in facts(r"\frac{m}{2}") and "f is m-strongly convex" not in facts("m")


def test_a_conclusion_in_words_is_not_used_in_its_proof(read):
    def premises(statement):
        proof = r"\begin{proof} $$|g(x) - g(y)| \le |x - y|$$ \end{proof}"
        return posed(read(rf"\begin{{theorem}} {statement} \end{{theorem}} {proof}").steps[-1]).premises

    assert premises("Suppose $g$ is 1-Lipschitz.") and not premises("Then $g$ is 1-Lipschitz.")


@pytest.mark.parametrize(
    ("words", "facts"),
    [
        ("$Y$ is a function of $Z_1$ and $Z_2$", ["Y is a function of (Z₁, Z₂)"]),
        ("$Y$ is a function of $Z_1$ and the noise", []),
        (r"$Y$ is a function of $Z_1$, \dots, $Z_n$", []),
        ("the variance of $Y$ is a function of $Z_1$", []),
        ("$Y$ is an independent copy of $Z_1$ given $Z_2$", []),
    ],
)
def test_a_list_is_read_whole_or_not_at_all(read, words, facts):
    assert given(read(f"Let $Z_i$ be random. Suppose {words}. $$E[Y Z_1] < 1$$").steps[-1]) == facts


def test_a_list_in_a_comment_that_runs_into_the_next_fact_is_a_warning(read):
    assert read("% symlearn: X, W random; Y function of X, W, a > 0\n$$1 < 2$$").notices
    assert not read("% symlearn: X, W random; Y function of X, W; a > 0\n$$1 < 2$$").notices


@pytest.mark.parametrize(
    ("claim", "facts", "status"),
    [
        (r"E[Z_s \mid Z_{t-1}, \dots, Z_s] = Z_s", "Z_i random, s < t", "proved"),
        (r"E[Z_s \mid Z_{t-1}, \dots, Z_s] = E[Z_s]", "Z_i random, s < t", "refuted"),
        (r"E[Z_s \mid Z_s, \dots, Z_t] = Z_s", "Z_i random", "unknown"),
        (r"\max(a_t, \dots, a_s) \ge a_s", "t > s", "proved"),
        ("i^2 = -1", "x > 0", "unknown"),
        ("i^2 = -1", r"i \in \mathbb{R}", "refuted"),
        (r"\lambda_1(A) \le \lambda_2(A)", r"A \in \mathbb{R}^{d \times d}, A symmetric", "unknown"),
        (r"w_{T+1} = w_1 - \sum_{t=1}^T g_t", "w_{t+1} := w_t - g_t", "proved"),
        (r"w_{T+1} = w_1 + \sum_{t=1}^T g_t", "w_{t+1} := w_t - g_t", "refuted"),
    ],
)
def test_a_string(claim, facts, status):
    assert sl.check(claim, given=[facts]).status == status


@pytest.mark.parametrize("claim", [r"E[Z_s \mid Z_{t-1}, \dots, Z_s] = Z_s", r"a_t + \dots + a_s = 0"])
def test_a_string_must_say_which_way_its_dots_count(claim):
    with pytest.raises(sl.Unreadable, match="state which is less"):
        sl.check(claim, given=["Z_i random"])
