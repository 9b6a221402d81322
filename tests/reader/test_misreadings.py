"""Formulas whose nearest reading is not the author's, each after its comment. The labels are model-labelled."""

import pytest

from symlearn.reader.findings.concluding import FAULTS

# Each is false as it is meant, and true if it is misread.
FALSE = [
    ("", r"Let $X$ be independent of $Y$ given $Z$. $$E[XY] = E[X]E[Y]$$"),
    ("", r"$$\overline{x^2} - \bar{x}^2 = 0$$"),
    ("", r"$$\sum_{j \in N(1)} a_j = \sum_{j \in N(2)} a_j$$"),
    ("", r"$$\sum_{j \in A_{1,2}} a_j = \sum_{j \in A_{1,3}} a_j$$"),
    ("", r"$$\frac{d}{dx} \int x \, dx + 1 = 1$$"),
    ("", r"Let $z \in \mathbb{C}$. $$|z|^2 = z^2$$"),
    ("", r"Let $z$ be a complex number. $$|z|^2 = z^2$$"),
    ("", r"Let $A, B \in \mathbb{S}^n$. $$AB = BA$$"),
    ("", r"Let $A, B \in \mathbb{C}^{n \times n}$. $$AB = BA$$"),
    (r"t > 0", r"Let $A$ and $B$ be $n \times n$ matrices. $$AB = BA$$"),
    (r"t > 0", r"Let $A$ and $B$ be covariance matrices. $$AB = BA$$"),
    ("", r"Let $A$ and $B$ be linear operators. $$AB = BA$$"),
    ("", r"For matrices, $$e^{A+B} = e^A e^B$$"),
    ("", r"$$\mathbf{a} \times \mathbf{b} = \mathbf{b} \times \mathbf{a}$$"),
    ("", r"$$|\vec a \cdot \vec b| = |\vec a| |\vec b|$$"),
    (r"X random", r"$$E_p(X) = E_q(X)$$"),
    (r"X random", r"$$\frac{d}{d\theta} \mathbb{E}_{X \sim p_\theta}[\theta X] = \mathbb{E}_{X \sim p_\theta}[X]$$"),
    (r"X random", r"$$\sum_{t=1}^n \mathbb{E}_t[X] = n \mathbb{E}[X]$$"),
    (r"X, Y random", r"$$\mathrm{Var}(\mathbb{E}_X[XY]) = 0$$"),
    ("", r"$$2p(x \mid y, z) = 2p(x, y \mid z)$$"),
    ("", r"$$\sum_\theta p_\theta(x \mid z) = \sum_\theta p_\theta(x, z)$$"),
    ("", r"Let $p(x \mid t) = t x^2$. Then $$2p(x, t) = 2t x^2$$"),
    (r"t > 0", r"Let $p(x \mid t) = t x^2$. Then $$2p(t \mid x) = 2 x t^2$$"),
    ("", r"Suppose that $x_i \le x_j$. $$x_1 + 1 = x_2 + 1$$"),
    ("", r"Suppose that $a_k \ge a_i$ for all $i$. $$a_1 + 1 = a_2 + 1$$"),
    ("", r"$$\cot 2x = 2 \cot x$$"),
    ("", r"$$\operatorname{erf} 2x = 2 \operatorname{erf} x$$"),
    ("", r"$$ln 2x = 2 ln x$$"),
    ("", r"$$x + O(h) - O(h) = x$$"),
    ("", r"Suppose that $x_i > 0$ for at least one $i$. $$|x_1| + x_1 = 2x_1$$"),
    ("", r"Suppose that some $x_i > 0$. $$|x_1| + x_1 = 2x_1$$"),
    ("", r"There is an $i$ such that $x_i > 0$. $$|x_1| + x_1 = 2x_1$$"),
    ("", r"Suppose $x_i > 0$ if $y_i > 0$. $$|x_1| + x_1 = 2x_1$$"),
    ("", r"Let $X$ and $Y$ be conditionally independent given $Z$. $$E[XY] = E[X]E[Y]$$"),
    ("", r"Let $X$ and $Y$ be independent given $Z$. $$E[XY] = E[X]E[Y]$$"),
    ("", r"Consider pairwise independent $X$, $Y$ and $Z$. $$E[XYZ] = E[X]E[Y]E[Z]$$"),
    ("", r"Let $u \perp v$. $$E[uv] = E[u]E[v]$$"),
    ("", r"Let $A \in \mathbb{R}^{d \times d}$. Consider a skew symmetric $A$. $$A^T + A = 2A$$"),
    ("", r"Let $f$ be convex on $[0,1]$. $$f(3) \le (f(2) + f(4))/2$$"),
    (r"y = 2x", r"$$\frac{d}{dx} (y^2) + 1 = 1$$"),
    ("", r"Let $X$ be a random variable and let $\epsilon$ be Gaussian noise. $$E[X + \epsilon] = E[X] + \epsilon$$"),
    ("", r"Let $x \in \mathbb{R}_0^-$. $$|x| + x = 2x$$"),
]

# Each is true as it is meant, and false if it is misread.
TRUE = [
    (r"n \in \mathbb{N}", r"$$\sum_{i=1}^{2n} x_i = \sum_{i=1}^n x_{2i} + \sum_{i=1}^n x_{2i-1}$$"),
    (r"n \in \mathbb{N}", r"$$\prod_{i=1}^n a_i \cdot c = c \prod_{i=1}^n a_i$$"),
    (r"n \in \mathbb{N}, c > 0", r"$$\prod_{i=1}^n a_i / c = \frac{1}{c} \prod_{i=1}^n a_i$$"),
    (r"s > 0", r"$$\log \frac{1}{s} \exp(-x^2) = -\log s - x^2$$"),
    (r"s > 0, a_i > 0", r"$$\log \frac{1}{n} \sum_{i=1}^n a_i = \log \sum_{i=1}^n a_i - \log n$$"),
    (r"X, Y random", r"$$\mathbb{E}(X - a)(Y - b) = \mathbb{E}[XY] - a\mathbb{E}[Y] - b \mathbb{E}[X] + ab$$"),
    (r"X, Y random", r"$$E(X - a)(Y - b) = E(XY) - aE(Y) - b E(X) + ab$$"),
    (r"X_i random", r"$$\mathbb{E} \frac1n \sum_{i=1}^n X_i = \frac1n \sum_{i=1}^n \mathbb{E} X_i$$"),
    (r"X, Y random", r"$$\mathbb{E}(XY)^2 = \mathbb{E}[X^2 Y^2]$$"),
    (r"X, Y random", r"$$\mathbb{E}[X - a]^2 = \mathbb{E}[X^2] - 2a \mathbb{E}[X] + a^2$$"),
    (r"X, Y random", r"$$\mathbb{E}|X||Y| = \mathbb{E}|XY|$$"),
    (r"n \in \mathbb{N}", r"$$\sum_{k<n} 2^k = 2^n - 1$$"),
    (r"n \in \mathbb{N}", r"$$\sum_{i=1} (a_i + 1) = \sum_{i=1}^n a_i + n$$"),
    (r"x \in [0,1]", r"We have $$x^2 + x \le c x$$ for some $c > 0$."),
    (r"X random, \delta \in (0,1), X \ge 0", r"With probability at least $1-\delta$, $$X + 1 \le E[X]/\delta + 1$$"),
    (r"n \in \mathbb{N}", r"For $n$ large enough, $$n^2 + 10 n \le 2 n^2$$"),
    (r"n \in \mathbb{N}", r"We have $$n^2 + 10 n \le 2 n^2$$ for all sufficiently large $n$."),
    (r"n \in \mathbb{N}", r"$$1 + \dots + (2n-1) = n^2$$"),
    (r"x \in \mathbb{R}", r"$$\frac{d}{dx}(x^2 e^x) = \frac{d}{dx}(x^2) e^x + x^2 \frac{d}{dx}(e^x)$$"),
    (r"a, b \in \mathbb{R}", r"$$(a + ib)(a - ib) = a^2 + b^2$$"),
    (r"X, Y random", r"$$X + Y \le_{st} 2X + Y^2$$"),
    (r"a > 0", r"$$(a + b)^2 = a^2 + b^2 \quad (\text{mod } 2)$$"),
    (r"p \in (0, 1)", r"Logarithms are to base 2. $$-\log \frac{p}{2} = 1 - \log p$$"),
]


def document(facts, text):
    return f"% symlearn: {facts}\n{text}" if facts else text


@pytest.mark.parametrize(("facts", "text"), FALSE)
def test_no_proof(checked, facts, text):
    assert checked(document(facts, text))[-1].status not in ("proved", "follows")


@pytest.mark.parametrize(("facts", "text"), TRUE)
def test_no_alarm(checked, facts, text):
    assert checked(document(facts, text))[-1].status not in FAULTS


def test_dots_between_different_letters_may_count_down(checked):
    comment = r"% symlearn: Z_i random, s \in \mathbb{N}, t \in \mathbb{N}, s < t"
    (step,) = checked(comment + "\n" + r"\[ \mathbb{E}[Z_s \mid Z_{t-1}, \dots, Z_s] = Z_s \]")
    assert step.status not in FAULTS
