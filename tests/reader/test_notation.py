"""What authors write all the time: a true step in it is proved, and a false one is not."""

import pytest

from .formula_reading import claim, holds, status

VECTORS = r"x, y \in \mathbb{R}^d"
ERM = r"\hat h := \argmin_{h \in H} R(h), g \in H"

PROVED = [
    (r"E[3 G(U_1, \dots, U_m) - 1] = 3 E[G(U_1, \dots U_m)] - 1", r"U_i random, G: \mathbb{R}^m \to [0, 1]"),
    (r"g(z_1, \dots, z_i, \dots, z_n) = g(z_1, \dots, z_n)", ""),
    (r"(a_1 - a_0) + \dots + (a_n - a_{n-1}) = a_n - a_0", ""),
    (r"c + x_1 + \dots + x_n = c + \sum_{i=1}^n x_i", ""),
    (r"P(A_1 \cup \dots \cup A_n) \le P(A_1) + \dots + P(A_n)", ""),
    (r"\sum_{i=1}^n x_i \ge 0", r"x_1, \dots, x_n \ge 0"),
    (r"\sup_{\|v\|_2 \le r} 3 v^\top b = 3 r \|b\|_2", r"b \in \mathbb{R}^k, r > 0"),
    (r"\argmin_w (f(w) + c) = \argmax_w -2 f(w)", ""),
    (r"\mathbb{E}_Q[2X + 1] = 2 \mathbb{E}_Q[X] + 1", "X random"),
    (r"\mathbb{E}_\xi (\sum_{k=1}^m a_k \xi_k)^2 \ge 0", ""),
    (r"\mathbb{E}_\xi [(\sum_{k=1}^m a_k \xi_k)^2] = \sum_{k=1}^m a_k^2", r"\xi_i independent Rademacher"),
    (r"\mathbb{E}_{(x, y) \sim D}[(w x - y)^2] = \mathbb{E}_{(x, y) \sim D}[(h(x) - y)^2]", "h(x) := w x"),
    (r"\mathbb{E} \frac1n \sum_{i=1}^n X_i = \frac1n \sum_{i=1}^n \mathbb{E} X_i", "X_i random"),
    (r"\mathbb{E}|X||Y| = \mathbb{E}|XY|", "X, Y random"),
    (r"P[\exists h \in H, Z(h) > t] \le \sum_{h \in H} P[Z(h) > t]", "Z random"),
    (r"(f - g)(\mathbf{u} + \mathbf{v}) = f(\mathbf{u} + \mathbf{v}) - g(\mathbf{u} + \mathbf{v})", ""),
    (r"s(p + q)(a) = s p(a) + s q(a)", "p convex, q convex"),
    (r"f(t x + (1 - t) y) \le t f(x) + (1 - t) f(y)", r"f convex, t \in [0, 1]"),
    (r"w^\top \phi(x) = \phi(x)^\top w", ""),
    ("x'y = y'x", VECTORS),
    (r"\|x - x'\|^2 = \sum_{i=1}^d (x_i - x_i')^2", VECTORS),
    (r"\langle x, y \rangle = \sum_{i=1}^d x[i] y[i]", VECTORS),
    (r"\|x^{k+1} - x^k\|^2 = \|x^{k+1}\|^2 - 2 \langle x^{k+1}, x^k \rangle + \|x^k\|^2", ""),
    (r"\mathrm{diag}(u) v = v \odot u", ""),
    (r"(a, b)^\top = \begin{pmatrix} a \\ b \end{pmatrix}", ""),
    (r"w^\top (a + b) = a^\top w + w^\top b", ""),
    (r"(a \pm b)^2 = a^2 \pm 2ab + b^2", ""),
    (r"1/2m = \frac{1}{2m}", "m > 0"),
    (r"\log x y = \log x + \log y", "x, y > 0"),
    (r"\log (1 - p)^n = n \log(1 - p)", "p < 1"),
    ("E[X^2] < \\infty", "E[X^2] < \\infty, X random"),
]
FOLLOWS = [
    (r"1 + x + \dots + x^n = \frac{1 - x^{n+1}}{1 - x}", "x > 1"),
    (r"\max\{a_1, \dots, a_n\} \ge a_1", ""),
    (r"R(\hat h) \le R(g)", ERM),
    (r"R(\hat h) = \min_{h \in H} R(h)", ERM),
    (r"\mathbb{E}_\sigma[\sigma Z + 1] = Z \mathbb{E}_\sigma[\sigma] + 1", "Z random"),
    (r"p(x | y) = \frac{p(y | x) p(x)}{p(y)}", ""),
    (r"\sum_{i=1}^n (a_i + b_i) = \sum_{i=1}^n a_i + b_i", ""),
    (r"\sum_i c = \sum_j c", ""),
    (r"\sum_{j \in C_k} 2 = 2 |C_k|", ""),
    (r"\frac{\partial a^\top x}{\partial x} = a^\top", ""),
    (r"A^{1/2} A^{1/2} = A", r"A \in \mathbb{R}^{d \times d}"),
    (r"\mathbb{E}_{x \sim P}[x] = \mathbb{E}_{y \sim P}[y]", ""),
    ("e > 2", ""),
]
FALSE = [
    (r"g(z_1, \dots, z_i, \dots, z_n) = g(z_1, \dots, z_i', \dots, z_n)", ""),
    (r"g(z_1, \dots, z_{i-1}, z_{i+1}, \dots, z_n) = g(z_1, \dots, z_n)", ""),
    (r"x_1 + x_3 + \dots + x_n = x_1 + \sum_{i=3}^n x_i", ""),
    (r"x_n + \dots + x_{n-k} = 0", "k > 0"),
    (r"\sum_{i=1}^{2n} x_i \ge 0", r"x_1, \dots, x_n \ge 0"),
    (r"\sum_{i=0}^n 2^i \ge 3", ""),
    (r"\sum_{i=1}^n 1 \ge 1", r"n \ge 0"),
    (r"\max_{i=1}^n a_i = a_1", ""),
    (r"\argmin_w f(w) = \argmax_w 2 f(w)", ""),
    ("a = b", r"a := \argmin_w f(w), b := \argmin_w f(w)"),
    (r"E[\hat w] = \hat w", r"\hat w := \argmin_w (w - X)^2, X random"),
    (r"\mathbb{E}_Q[X] = \mathbb{E}[X]", "X random"),
    (r"E_{train}(X) = E(X)", "X random"),
    (r"\mathbb{E}_n[X] = \mathbb{E}[X]", "X random"),
    (r"\mathbb{E}_{x \sim P}[f(x)] = \mathbb{E}_{x \sim Q}[f(x)]", ""),
    (r"\mathbb{E}_\sigma[\sigma Z] = \mathbb{E}[\sigma Z]", "Z random"),
    (r"\mathbb{E}_S[L_S(h)] = L_S(h)", ""),
    (r"\sum_{i=1}^n \mathbb{E}_{x \sim P_i}[x] = n \mathbb{E}_{x \sim P_i}[x]", ""),
    (r"E[(y - \hat y)^2] = E[y^2] - 2 \hat y E[y] + \hat y^2", "y random"),
    (r"E[X^2] < \infty", "X random, X integrable"),
    (r"p(x | y) = \frac{p(y | x) p(y)}{p(x)}", ""),
    (r"\|x'\| = \|x\|", VECTORS),
    (r"|\langle x^k, y^k \rangle| = \|x^k\| \|y^k\|", ""),
    (r"(a \pm b)^2 = a^2 \mp 2ab + b^2", ""),
    ("x = y", r"x = \pm 1, y = \pm 1"),
    (r"\Delta(xy) = x \Delta y", ""),
    ("[x] + [y] = [x + y]", ""),
    ("1e-3 < 0", ""),
    (r"TP \cdot FN = FP \cdot TN", ""),
    (r"AB \cdot CD = AD \cdot CB", "AB > 0, CD > 0"),
    ("AB = BA", r"A, B \in M_n(\mathbb{R})"),
    (r"\mathrm{x} = x", ""),
    (r"\mathsf{X} = X", ""),
    (r"\epsilon = \varepsilon", ""),
    (r"\mathcal{F} = \mathscr{F}", ""),
]


@pytest.mark.parametrize(("source", "facts"), PROVED)
def test_proved(source, facts):
    assert status(source, facts) == "proved"


@pytest.mark.parametrize(("source", "facts"), FOLLOWS)
def test_rests_on_what_is_not_stated(source, facts):
    assert status(source, facts) == "follows"


@pytest.mark.parametrize(("source", "facts"), FALSE)
def test_false(source, facts):
    assert not holds(source, facts)


@pytest.mark.parametrize(
    ("source", "plainer"),
    [
        (r"\sup \{f(x) : x \in S\}", r"\sup_{x \in S} f(x)"),
        (r"\min \{t > 0 : f(t) = 1\}", r"\min_{t > 0 : f(t) = 1} t"),
        (r"\max_{i=1}^n a_i", r"\max_{i = 1, \dots, n} a_i"),
        (r"\min R(h)", r"\min_h R(h)"),
        (r"(f \circ g)(x)", "f(g(x))"),
        (r"x_n + \dots + x_1", r"\sum_{i=1}^n x_i"),
        (r"a_1 + a_2 + \dots", r"\sum_{i=1}^\infty a_i"),
        (r"\nabla_w L(w_t)", r"\nabla L(w_t)"),
        (r"\min_\theta a + f_\theta(x)", r"\min_\theta (a + f_\theta(x))"),
    ],
)
def test_same_term(source, plainer):
    left, right = claim(f"{source} = {plainer}").statement.claim.args
    assert left == right


def test_two_fonts_of_a_letter_are_no_alarm():
    assert any("two symbols" in caveat.reason for caveat in claim(r"\epsilon = \varepsilon").trace.caveats)


def test_capitals_do_not_commute_in_a_text_on_matrices():
    caveats = claim("W_1 W_2 = W_2 W_1", speaks_of_matrices=True).trace.caveats
    assert any(caveat.grave for caveat in caveats)


def test_a_convex_set_holds_its_segments():
    read = claim(r"t x + (1 - t) y \in S", "S convex")
    assert [given.op for given in read.statement.given] == ["forall"] and not read.trace.opaque
