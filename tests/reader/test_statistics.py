"""The customs of notes on statistics, each beside a near miss. The labels are model-labelled."""

import pytest

VERIFIED = ("proved", "follows")
CENTRED = r"$$\sum_{j=1}^m (u_j - \bar{u}) = 0$$"
MODEL = r"The model is $$y = A w + \epsilon.$$ Let $J(w) = (y - Aw)^\top (y - Aw)$. Then "
PRODUCT = r"The likelihood is $$L(q) = \prod_{k=1}^m q e^{-q u_k}.$$ "
LOGS = r"$$\ell(q) = \sum_{k=1}^m (\log q - q u_k)$$"
ROOTS = r"$$\sqrt{g(u)^2} = g(u)$$"
MAXIMUM = r"Let $W_1, \dots, W_m$ be %s uniform on $[0, 1]$. For $0 < c < 1$, "
MAXIMUM += r"$$P(\max_{1 \le k \le m} W_k \le c) = c^m$$"
TAIL = r"Let $$D_t = \sum_{k=0}^\infty g^k c_{t+k}.$$ Hence $$D_t = c_t + g D_{t+%d}$$"
KL = r"For $r > 0$, $$\mathrm{KL}(%s(c, r^2) \| %s(0, r^2)) = \frac{c^2}{2 r^2}$$"
SPREAD = r"Let $U_1, \dots, U_m$ be i.i.d. random variables that have the same %s, denoted by $\sigma^2$. Then "

# A step that is verified, and one that must not be.
PAIRS = {
    "sample mean": ("Summing, " + CENTRED, r"Let $\bar{u}$ be the weighted mean. " + CENTRED),
    "mean of another sample": (CENTRED, CENTRED.replace(r"\bar{u}", r"\bar{v}")),
    "range of the mean": (CENTRED, r"$$\sum_{j=1}^m (u_j - \bar{u}) = \sum_{j=1}^n (u_j - \bar{u})$$"),
    "data are held fixed": (
        MODEL + r"$$\nabla_w J(w) = -2 A^\top (y - Aw)$$",
        MODEL + r"$$\nabla_w J(w) = 0$$",
    ),
    "log-likelihood": (PRODUCT + "Hence " + LOGS, PRODUCT + r"Let $\ell(q)$ be the hinge loss. Hence " + LOGS),
    "density": ("Let $g(u)$ be a density. " + ROOTS, "Let $g(u)$ be a log density. " + ROOTS),
    "maximum": (MAXIMUM % "independent and", MAXIMUM % "each"),
    "law in words": (
        r"Let $V$ be normally distributed with mean $c$ and variance $r^2$. Then $$E[V^2] = c^2 + r^2$$",
        r"Let $V$ be normally distributed with mean $c$ and variance $r^2$ given $U$. Then $$E[V^2] = c^2 + r^2$$",
    ),
    "standard normal": (
        "Let $V$ be a standard normal random variable. Then $$E[V^2] = 1$$",
        "Let $V$ be a standard normal variable truncated at zero. Then $$E[V^2] = 1$$",
    ),
    "named variance": (
        SPREAD % "variance" + r"$$\mathrm{Var}(U_1 + U_2) = 2 \sigma^2$$",
        SPREAD % "scale" + r"$$\mathrm{Var}(U_1 + U_2) = 2 \sigma^2$$",
    ),
    "divergence": (KL % ("N", "N"), KL % (r"\mathrm{Laplace}", r"\mathrm{Laplace}")),
    "series": (TAIL % 1, TAIL % 2),
    "substitution": (
        r"The odds are $o = e^z \iff z = \log o$. Hence $$\log(2 o) = \log 2 + z$$",
        r"Take $o$ and $z$. Note that $o = e^z \iff z = \log o$. Hence $$\log(2 o) = \log 2 + z$$",
    ),
}


@pytest.mark.parametrize(("true", "near_miss"), PAIRS.values(), ids=PAIRS)
def test_a_custom_is_read_and_its_near_miss_is_not_verified(checked, true, near_miss):
    assert checked(true)[-1].status in VERIFIED
    assert checked(near_miss)[-1].status not in VERIFIED


@pytest.mark.parametrize(
    ("name", "guess"),
    [
        ("sample mean", "Σ"),
        ("data are held fixed", "held fixed"),
        ("log-likelihood", "logarithm"),
        ("density", "negative"),
    ],
)
def test_a_guess_is_named(checked, name, guess):
    step = checked(PAIRS[name][0])[-1]
    assert step.status == "follows" and guess in " ".join(step.rests_on)


def test_a_product_with_no_zero_factor_is_not_zero(checked):
    setting = r"Suppose $a_k = 0$ for this one $k$, and $%s$. Then $$\prod_{i=1}^n a_i = 0$$"
    assert checked(r"Fix $k$. " + setting % r"1 \le k \le n")[-1].status in VERIFIED
    assert checked(r"Fix $k$. " + setting % r"k > n")[-1].status not in VERIFIED
