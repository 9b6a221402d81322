"""What a fact is said of, where it holds and how long it lasts. Labels are model-labelled."""

import pytest

from symlearn.reader.findings.concluding import FAULTS

VERIFIED = ("proved", "follows")
BENDS = r" Then $$2 g(4) \le g(3) + g(5)$$"
RISES = r" Then $$g(4) - g(3) \ge 0$$"
SIGN = r" Then $$|b| = b$$"
BOUND = r" $$u(z) \le v(z)$$ \end{lemma} Then $$3 u(4) \le 3 v(4)$$"

# A document with a gap, words that make its last step true, and words that do not.
CASES = [
    ("Suppose %s $g$ is convex." + BENDS, "the loss", ["minus", "$h$ composed with"]),
    ("Suppose %s $b$ is positive." + SIGN, "that", ["the cube of", "the sum of $a$ and"]),
    ("Suppose $b$ is %s." + SIGN, "a positive number", ["a positive multiple of $a$"]),
    ("Let $b$ be %s. Then $$|b| = -b$$", "negative", ["the negative log-likelihood"]),
    (r"Let $g: [0, %s] \to \mathbb{R}$ be an increasing function." + RISES, "6", ["2"]),
    (
        "Let $g$ be %s." + BENDS,
        r"a convex function on $\mathbb{R}$",
        [
            "a convex function defined on $[0, 2]$",
            "convex and bounded on $[0, 2]$",
            "convex in a neighbourhood of zero",
            "a convex combination of $u$ and $v$",
        ],
    ),
    ("Consider a %s $g$." + BENDS, "convex function", ["piecewise convex function", "ratio of convex functions"]),
    ("Suppose $h$ and $g$ are %s." + RISES, "increasing", ["increasing and decreasing, respectively"]),
    ("Suppose that%s $U$ and $V$ are independent. Then $$E[UV] = E[U] E[V]$$", "", [", given $W$,"]),
    (r"Suppose $U %s V$. Then $$U - V \le 0$$", r"\le", [r"\le_{st}", r"\overset{d}{=}"]),
    (r"We have $$U + S %s V + W = 2 A + B$$ Then $$3U + 3S = 6A + 3B$$", "=", [r"\overset{d}{=}"]),
    (r"\begin{lemma} For all %s," + BOUND, "$z$", ["$z$ in the simplex", "admissible $z$"]),
    (r"We bound $$P(|U| \ge s) \le 1.$$ %s There $$\sqrt{s^2} = s$$", "", ["\n\n"]),
    (r"We get $$%s \ge 0$$", "C x^2", ["C + x^2"]),
    (r"Let %s. Then $$\int 3 \, dQ(x) = 3$$", "$Q$ be a law", ["$Q$ be a signed measure", "$Q(x) = x^3$"]),
]


@pytest.mark.parametrize(("document", "plain", "reserved"), CASES)
def test_a_fact_reaches_no_further_than_its_words(checked, document, plain, reserved):
    assert checked(document % plain)[-1].status in VERIFIED
    assert [words for words in reserved if checked(document % words)[-1].status in VERIFIED] == []


@pytest.mark.parametrize(
    ("document", "plain", "doubtful"),
    [
        (r"Let $g: %s \to \mathbb{R}$ be convex." + BENDS, "[0, 6]", "S"),
        (r"Consider a convex function $g$ on $%s$." + BENDS, "[0, 6]", "S"),
        ("Suppose $g$ is convex and $h$ is concave%s." + BENDS, "", " on $[0, 2]$"),
        (r"%s $G$ is the distribution function of $U$, we stop. Now $$P(U > c) = 1 - G(c)$$", "Suppose", "If"),
        ("Suppose $g$ is increasing. %s" + RISES, "", "Replace $g$ by its reflection."),
    ],
)
def test_a_fact_in_doubt_proves_nothing(checked, document, plain, doubtful):
    assert checked(document % plain)[-1].status == "proved"
    assert checked(document % doubtful)[-1].status == "follows"


def test_a_bound_that_lacks_only_a_sign_is_no_slip(checked):
    assert checked(r"The costs are nonnegative, so $$A(w) - B(w) \le A(w)$$")[-1].status not in FAULTS
    assert checked(r"It is steep, so $$2 A(w) B(w) \ge A(w)^2 + B(w)^2$$")[-1].status in FAULTS
