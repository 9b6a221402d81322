"""Phrases that are said of something else, or with a reserve, beside ones that are not. Labels are model-labelled."""

import pytest

from symlearn.reader.findings.concluding import FAULTS

VERIFIED = ("proved", "follows")
RISES = r" Then $$f(3) - f(2) \ge 0$$"
BENDS = r" Then $$2 f(3) \le f(2) + f(4)$$"
LEAST = r" In any case $$2 f(w) \le f(a) + f(b)$$"
SHORT = r" Then $$2 \|x\| \le 2G$$"
UNIT = r" Then $$2 x^\top x = 2$$"
MEAN = r" Then $$2 E[Y] = 2m$$"
NORMAL = "$Y$ is normal with mean $m$ and variance $s^2$." + MEAN
COIN = "$Y$ takes the value $1$ with probability $m$ and $0$ otherwise." + MEAN
SLOPE = r" and let $a, b \in C$. Then $$f(a) - f(b) \le L |a - b|$$"
TRACE = r" eigenvalues $\lambda_1, \dots, \lambda_k$. Then $$2 \mathrm{tr} M = 2 \sum_{j=1}^k \lambda_j$$"

# A document with a gap, words that make its last step true, and words that do not.
CASES = [
    ("Suppose %s $f$ is increasing." + RISES, "the link function", ["the derivative of", "minus", "that on $[0, 1]$,"]),
    ("Suppose %s is increasing." + RISES, "$g$ is convex and $f$", ["neither $g$ nor $f$", "the sum of $g$ and $f$"]),
    ("%s that the smooth link function $f$ is increasing." + RISES, "We assume", ["We do not assume"]),
    ("Suppose $f$ is increasing and $g$ is concave%s." + RISES, "", [" on $[0, 1]$", ", or vice versa"]),
    ("Let $Y$ be a random variable %s mean $m$." + MEAN, "with", ["whose square has"]),
    (r"Let $Y$ be standard normal%s. Then $$2 E[Y^2] = 2$$", "", [" $k$-vector"]),
    (r"Let $f$ be %s and $s \in \partial f(x)$. Then $$f(x) - f(y) \le s (x - y)$$", "convex", ["concave"]),
    (r"%s $M = P D Q^\top$ is cheap. Then $$M M^\top = P D D^\top P^\top$$", "The SVD", ["Unlike the SVD,"]),
    ("Suppose %s $f$ is $L$-Lipschitz on $C$," + SLOPE, "that", ["the gradient of"]),
    (
        "Let $f$ be increasing%s." + RISES,
        " and concave",
        [" and concave on $[0, 1]$", ", at least near the origin", " and then decreasing"],
    ),
    ("Suppose $f(x)$ is increasing for all $%s$." + RISES, r"x \in \mathbb{R}", ["x < 0"]),
    ("For $%s$, $f(x)$ is increasing." + RISES, r"x \in \mathbb{R}", ["x < 0"]),
    (
        "Suppose $f(x)$ is convex %s." + BENDS,
        r"on $\mathbb{R}$",
        [r"in $x \in [0, 1]$", "for $x < 0$", "on the interval $[0, 1]$"],
    ),
    ("Suppose that%s $f$ is convex." + BENDS, "", [" on $[0, 1]$,"]),
    ("Let $f$ be %s with minimiser $w$." + LEAST, "a smooth function", ["a function on the unit ball"]),
    ("%s $w$ is a global minimum of $f$, we stop." + LEAST, "Since", ["If"]),
    ("Suppose the norm of %s $x$ is at most $G$." + SHORT, "the iterate", ["the gradient at"]),
    ("Suppose %s the norm of $x$ is at most $G$." + SHORT, "that", ["the mean of", "that with high probability"]),
    ("Suppose %s $x$ is a unit vector." + UNIT, "that", ["$A$ times", "that no"]),
    ("Let $x$ be a unit vector, %s." + UNIT, "which we fix", ["measured in the maximum norm"]),
    ("Let $M$ be a symmetric matrix %s" + TRACE, "with", ["whose square is a matrix with"]),
    ("Suppose %s " + NORMAL, "that", ["the logarithm of", "that, conditionally on $Z$,", "that under the null"]),
    ("%s " + COIN, "Suppose", ["Given $Z = 1$,"]),
    (r"Let $s$ be the %s. Then $$\int 2 s(y) \, dy = 2$$", "density", ["log density", "density ratio"]),
]


@pytest.mark.parametrize(("document", "plain", "reserved"), CASES)
def test_a_phrase_is_taken_only_as_it_is_said(checked, document, plain, reserved):
    assert checked(document % plain)[-1].status in VERIFIED
    assert [words for words in reserved if checked(document % words)[-1].status in VERIFIED] == []


def test_a_function_that_is_called_convex_keeps_its_definition(checked):
    assert checked(r"Let $f(x) = (x + 1)^2$. Then $f(x) = x^2 + 1$ is convex.")[-1].status in FAULTS
    assert checked(r"Then $f(x) = x^2 + 1$ is convex. Hence $$f(1) - 2 = 0$$")[-1].status == "proved"


def test_the_far_side_of_a_false_equivalence_is_not_assumed(checked):
    assert checked(r"Note that $$u = z + 1 \iff z = u + 1.$$ Hence $$z - u = 1$$")[-1].status not in VERIFIED


@pytest.mark.parametrize(
    "document",
    [
        r"The model is $$y = w x + \epsilon.$$ Then $$\frac{\partial y}{\partial w} = x$$",
        r"We have $$\int_0^3 2x \, dx = \left[ x^2 \right]_{x=0}^{3}$$",
        r"We have $$\left[ x + 1 \right]_{x=1}^{2} = 4$$",
    ],
)
def test_a_custom_gives_way_to_what_the_formula_shows(checked, document):
    assert checked(document)[-1].status in VERIFIED


def test_a_negative_log_likelihood_is_no_slip(checked):
    document = r"The likelihood is $$L(q) = \prod_{k=1}^m q e^{-q u_k}.$$ Taking minus the logarithm gives "
    assert checked(document + r"$$\ell(q) = -\sum_{k=1}^m (\log q - q u_k)$$")[-1].status not in FAULTS
