"""Integrals, densities, entries, and phrases about functions and matrices. The labels are model-labelled."""

import pytest

from symlearn.reader.findings.concluding import FAULTS

EIGEN = r"Let $u$ be an eigenvector of $M$ with eigenvalue $\mu$."
LIST = r"$\lambda_1, \dots, \lambda_k$"
ON_A_SET = r"Let $g$ be $K$-Lipschitz on $D$, and let $a \in D$."
IN_ONE = r"Assume that $h(u, s)$ is convex in $u$."
TWO_VALUES = r"Let $Y$ take the value $3$ with probability $q$ and $1$ otherwise."
BOLD = r"Let $\mathbf{B} \in \mathbb{R}^{k \times k}$ and $\mathbf{u} \in \mathbb{R}^k$."
LIKELIHOOD = r"Hence $$P(D \mid \beta) = \beta^3 (1 - \beta).$$"
MIDPOINT = r"g(\frac{a + b}{2}) \le \frac{g(a) + g(b)}{2}"
EXAMPLE = r"\section{A} Consider $g(s) = s^3$. \section{B}"


def last(checked, text, step):
    return checked(f"{text} Then\n$${step}$$")[-1]


@pytest.mark.parametrize(
    ("text", "step", "status"),
    [
        (EIGEN, r"(M - cI) u = (\mu - c) u", "follows"),
        (r"Let $\mu$ be an eigenvalue of $M$ with unit eigenvector $u$.", r"u^\top M u - \mu = 0", "follows"),
        (f"Let $M$ be symmetric with eigenvalues {LIST}.", r"\mathrm{tr} M = \sum_{j=1}^k \lambda_j", "follows"),
        (r"Let $M = P D Q^\top$ be an SVD.", r"M M^\top = P D D^\top P^\top", "follows"),
        (r"Let $W \in \mathbb{R}^{m \times k}$ have orthonormal columns.", r"\|W a\|^2 = a^\top a", "proved"),
        (r"Let $H$ be an orthogonal projection.", r"\|H y\|^2 = y^\top H y", "follows"),
        (r"Suppose the norm of $g_k$ is at most $G$.", r"2 \|g_k\|^2 \le 2 G^2", "follows"),
        (ON_A_SET + r" Let $b \in D$.", r"g(b) - g(a) \le K |a - b|", "proved"),
        (r"Let $g$ be convex on $[0, 1]$, and let $a, b \in [0, 1]$.", MIDPOINT, "proved"),
        (IN_ONE, r"2 h(\frac{a + b}{2}, c) \le h(a, c) + h(b, c)", "follows"),
        (r"Let $g$ be a strictly decreasing function, and let $c > 0$.", "g(a + c) - g(a) < 0", "proved"),
        (r"Let $s$ be a subgradient of $g$ at $a$.", r"g(a) - g(b) \le \langle s, a - b \rangle", "follows"),
        (r"Let $w$ be a global minimum of $g$.", r"2 g(w) \le g(a) + g(b)", "follows"),
        (TWO_VALUES, r"E[Y^2] - 1 = 8q", "proved"),
        (r"Let $G$ be the distribution function of $Y$.", r"P(Y > c) = 1 - G(c)", "proved"),
        (r"Let $Y$ have density $g$.", r"2 E[Y^3] = \int 2 y^3 g(y) \, dy", "follows"),
        ("", r"\int q(y) (3 + g(y)) \, dy = 3 + \int q(y) g(y) \, dy", "follows"),
        ("", r"\int p(a \mid b) p(b) \, db = \int p(a, b) \, db = p(a)", "follows"),
        ("", r"\sum_a q(a) (g(a) + h(a)) = E_{a \sim q}[h(a) + g(a)]", "follows"),
        ("", r"\int (2 g(z) + 1) \, dQ(z) = 1 + 2 \int g(z) \, dQ(z)", "follows"),
        (r"Let $v \in \mathbb{R}^k$.", r"\int 2 g(v) \, dv = 2 \int g(v) \, dv", "follows"),
        ("", r"\int_0^2 3 s^2 \, ds = \left[ s^3 \right]_0^2", "proved"),
        ("", r"\int_1^3 \frac{ds}{s^2} = -\frac{1}{s} \Big|_1^3", "proved"),
        ("", r"\int_0^c g'(s) \, ds + g(0) = g(c)", "follows"),
        ("", r"\int_{-\infty}^\infty \begin{cases} s & 1 < s < 3 \\ 0 & \text{otherwise} \end{cases} ds = 4", "proved"),
        (r"Let $y = s^3$.", r"dy/ds - s^2 = 2 s^2", "proved"),
        ("", r"\frac{\partial}{\partial a_j} \sum_{k=1}^m a_k^2 = 2 a_j", "follows"),
        (LIKELIHOOD, r"\frac{d}{d\beta} P(D \mid \beta) = 3 \beta^2 - 4 \beta^3", "follows"),
        (BOLD, r"[\mathbf{B} \mathbf{u}]_i = \sum_{j=1}^k b_{ij} u_j", "follows"),
        (r"Let $e^{(t)} = w^{(t)} - c$.", r"e^{(t+1)} - e^{(t)} = w^{(t+1)} - w^{(t)}", "proved"),
        ("", r"2 e^{(t+1)} = 2 e^t e^1", "follows"),
        (r"Consider $u(s) = 2s + c, s \in [0, 1]$.", r"u(1) - u(0) = 2", "proved"),
        (r"So $$g(b) - g(a) = h(c) (b - a)$$ for some $c \in [a, b]$.", r"g(a) - g(b) = h(c) (a - b)", "follows"),
        (EXAMPLE + r" Suppose $g$ is convex.", MIDPOINT, "proved"),
        (r"Let $C \in \mathcal{F}$.", r"P(C \cup D) = P(C) + P(D \setminus C)", "proved"),
    ],
)
def test_a_true_step_is_verified(checked, text, step, status):
    assert last(checked, text, step).status == status


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (EIGEN, r"(M - cI) u = (\mu + c) u"),
        (BOLD, r"[\mathbf{B} \mathbf{u}]_i = \sum_{j=1}^k b_{ji} u_j"),
        ("", r"\int q(y) (3 + g(y)) \, dy = 3 - \int q(y) g(y) \, dy"),
        ("", r"\int_0^2 3 s^2 \, ds = \left[ 2 s^3 \right]_0^2"),
        (r"Let $g: \mathbb{R}^k \to \mathbb{R}$ be convex.", r"g(\frac{a + b}{2}) \le \frac{g(a) - g(b)}{2}"),
    ],
)
def test_a_slip_is_caught(checked, text, step):
    assert last(checked, text, step).status in FAULTS


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (r"We call $u$ an eigenvector of $M$ with eigenvalue $\mu$ if it is so.", r"2 M u = 2 \mu u"),
        (r"Suppose $u$ is an eigenvector of $M$ with eigenvalue $\mu$ or $c$.", r"2 M u = 2 \mu u"),
        (r"Suppose $u$ is not an eigenvector of $M$ with eigenvalue $\mu$.", r"2 M u = 2 \mu u"),
        (f"Let $M$ be a matrix with eigenvalues {LIST}.", r"\mathrm{tr}(M^\top M) = \sum_{j=1}^k \lambda_j^2"),
        (r"Let $M$ be symmetric with eigenvalues $\lambda_1 \le \dots \le \lambda_k$.", r"2 \lambda_1 \ge 2 \lambda_k"),
        (r"Let $M = P D Q^\top$ be a factorisation.", r"M M^\top = P D D^\top P^\top"),
        (r"Let $W \in \mathbb{R}^{m \times k}$ have orthonormal columns.", r"\|W^\top a\|^2 = a^\top a"),
        (r"Let $H$ be an orthogonal projection matrix.", r"\|H y\|^2 = y^\top y"),
        (r"Suppose the $\ell_\infty$ norm of $g_k$ is at most $G$.", r"2 \|g_k\|^2 \le 2 G^2"),
        (r"Suppose the dual norm of $g_k$ is at most $G$.", r"2 \|g_k\|^2 \le 2 G^2"),
        (r"Suppose the norm of $g_k$ is at most $G$ with high probability.", r"2 \|g_k\|^2 \le 2 G^2"),
        (ON_A_SET, r"g(b) - g(a) \le K |a - b|"),
        (r"Let $g$ be locally $K$-Lipschitz on $D$, and let $a, b \in D$.", r"g(b) - g(a) \le K |a - b|"),
        (r"Let $g$ be strictly convex on $[0, 1]$.", MIDPOINT),
        (r"Let $g$ be strictly convex.", MIDPOINT.replace(r"\le", "<")),
        (IN_ONE, r"2 h(c, \frac{a + b}{2}) \le h(c, a) + h(c, b)"),
        (r"Assume $h(u, s)$ is convex in $u$ for some $s$.", r"2 h(\frac{a + b}{2}, c) \le h(a, c) + h(b, c)"),
        (r"Let $g$ be a non-increasing function, and let $c > 0$.", "g(a + c) - g(a) < 0"),
        (r"Let $w$ be a local minimum of $g$.", r"2 g(w) \le g(a) + g(b)"),
        (r"Let $Y$ take the value $3$ with probability $q$ and $1$ with probability $q$.", r"E[Y^2] - 1 = 8q"),
        (r"Let $q$ be an unnormalised density.", r"\int q(y) (3 + g(y)) \, dy = 3 + \int q(y) g(y) \, dy"),
        ("", r"\int_0^1 q(y) (3 + g(y)) \, dy = 3 + \int_0^1 q(y) g(y) \, dy"),
        ("", r"\int p(a \mid b) \, db + 1 = 2"),
        ("", r"\sum_a q(a) g(a) = E_{a \sim p}[g(a)]"),
        ("", r"\int (2 g(z) + 1) \, d\mu(z) = 1 + 2 \int g(z) \, d\mu(z)"),
        (r"Let $v \in \mathbb{R}^k$.", r"\int g(2v) \, dv = \frac{1}{2} \int g(v) \, dv"),
        ("", r"\left[ s t \right]_0^1 - t = 0"),
        (r"Suppose $P(D \mid \beta) = \beta^2$.", r"\frac{d}{d\beta} P(D \mid \beta) = 2 \beta"),
        (BOLD + r" Let $u_j \in \mathbb{R}$.", r"\mathbf{u}^\top \mathbf{u} = \sum_{j=1}^k u_j^2"),
        (EXAMPLE, r"2 g + 1 = 2 c^3 + 1"),
        (EXAMPLE + r" Suppose $g$ is convex.", r"g(2) - g(1) = 7"),
        (r"So $$2 a_j = 2 b_j$$ for some $j$.", r"a_1 - b_1 = a_2 - b_2"),
        (r"\begin{lemma} So $u$ is a unit vector. \end{lemma} \begin{proof}", r"2 u^\top u = 2"),
    ],
)
def test_a_near_miss_is_not_verified(checked, text, step):
    assert last(checked, text, step).status not in ("proved", "follows")


def test_a_likelihood_under_a_logarithm_does_not_break_the_search(checked):
    step = last(checked, "", r"-\log P(D \mid \mathbf{w}) = -\log(w^{a} (1 - w)^{b})")
    assert "bug" not in step.message
