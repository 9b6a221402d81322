"""Slips in steps that have no useful instance, or that take a rarer edit. The labels are model-labelled."""

import pytest

from symlearn.reader.findings.concluding import FAULTS

UNREAD = "The balance reads "
VECTORS = r"Let $u, v \in \mathbb{R}^d$. "

SLIPS = {
    "drop the power 2": VECTORS + UNREAD + r"$$\langle \nabla h(u), v \rangle \le \|\nabla h(u)\| \|v\|^2$$",
    "square this, in all 2 places": VECTORS + UNREAD + r"$$\langle u + v, u - v \rangle = \|u\| - \|v\|$$",
    "move log inside the bracket": UNREAD + r"$$\log(a e^{b}) = \log(a + b)$$",
    "move the power 2 inside the bracket": UNREAD
    + r"$$\sum_{k=1}^n c_k (c_k + 1) - \sum_{k=1}^n c_k = (\sum_{k=1}^n c_k)^2$$",
    "write min for max": UNREAD + r"$$\arg\max_{u} (3 - h(u)) = \arg\max_{u} h(u)$$",
    "write c_t for c_{t+1}": r"The cost is $$D_t = \sum_{k=0}^\infty g^k c_{t+k}.$$ So $$D_t = c_{t+1} + g D_{t+1}$$",
    "write + for -": UNREAD + r"$$\sum_{k=1}^n (a_k + 1)^2 = \sum_{k=1}^n a_k^2 + 2 a_k - 1 + 0 a_k$$",
    r"write \le for =": r"Let $Z \sim N(0, 1)$ and $c > 0$. Its tail is $$P(|Z| \ge c) = 2 e^{-c^2/2}$$",
}


@pytest.mark.parametrize("advice", SLIPS)
def test_a_slip_is_found_with_its_edit(checked, advice):
    step = checked(SLIPS[advice])[-1]
    assert step.status in FAULTS and step.edit.advice == advice


@pytest.mark.parametrize(
    "document",
    [
        r"The labels are binary. Therefore $$(y + 2)^2 = y + 4y + 4$$",
        r"The responses are Boolean, so $$\sum_{i=1}^n (y_i - c)^2 = \sum_{i=1}^n (y_i - 2 c y_i + c^2)$$",
        r"The loss is $$J(a) = (a - 1)^2.$$ We rescale it, so $$J(a) = 2 (1 - a)^2$$",
        VECTORS + r"The gradient is short, so $$\langle \nabla h(u), v \rangle \le \|v\|$$",
        r"The map is a contraction, so $$|h(a) - h(b)| \le |a - b|$$",
        r"Let $U$ be uniform on $[0, 1]$ and $c > 0$. Its law is $$P(U \le c) = c$$",
        r"Some examples: $h(u) = |u|$, $h(u) = e^u$, $h(u) = u^4$, $h(u) = |u|$. One more is $h(u) = |u|^2$.",
        r"Let $s_k \sim \{\pm 1\}$. By symmetry, $$E_{u} \sup_{g \in G} \sum_{k=1}^m (g(u_k) - g(v_k))"
        r" = E_{s, u} \sup_{g \in G} \sum_{k=1}^m s_k (g(u_k) - g(v_k))$$",
        r"The noise is centred, so $$E[(c + Z)^2] = c^2 + E[Z^2]$$",
    ],
)
def test_what_the_words_account_for_is_no_slip(checked, document):
    assert checked(document)[-1].status not in FAULTS


@pytest.mark.parametrize(
    "document",
    [
        r"The labels are binary. Therefore $$(y + c)^2 = y^2 - 2cy + c^2$$",
        r"The weights are learned. Therefore $$(y + 2)^2 = y + 4y + 4$$",
        r"The loss is $$J(a) = (a - 1)^2.$$ We expand it, so $$J(a) = a^2 + 2a + 1$$",
    ],
)
def test_such_words_excuse_no_other_slip(checked, document):
    assert checked(document)[-1].status in FAULTS


def test_an_equality_in_law_is_not_used_as_an_equation(checked):
    document = r"Let $U$ and $V$ be random variables. Then $$U %s V.$$ So $$E[(U - V)^2] = 0$$"
    assert checked(document % "=")[-1].status == "follows"
    assert checked(document % r"\overset{d}{=}")[-1].status == "unknown"
