"""Steps on suprema, means and tails, with what their authors leave unsaid. The labels are model-labelled."""

import pytest

VERIFIED = ("proved", "follows")
SIGNED = r"\sum_{k=1}^m \xi_k v_k"
ON_SIGNS = "We bound a Rademacher average. "
GOOD_EVENT = (
    r"With probability at least $1 - \delta$, \begin{equation}\label{close} \forall a \in A, \quad "
    r"|\hat{J}(a) - J(a)| \le \gamma. \end{equation} Let $a_1 \in A$ and $a_2 \in A$. "
)


def worst(body):
    return rf"\mathbb{{E}}_\xi \sup_{{g \in G}} \sum_{{k=1}}^m {body}"


@pytest.mark.parametrize(
    ("document", "named"),
    [
        (
            "$$"
            + worst(r"\xi_k (g(u_k) + g(v_k))")
            + r"\le"
            + worst(r"\xi_k g(u_k)")
            + "+"
            + worst(r"\xi_k g(v_k)")
            + "$$",
            "",
        ),
        (
            rf"$$\mathbb{{E}}_\xi \sup_{{\|u\|_2 \le R}} \langle u, {SIGNED} \rangle"
            rf"\le \mathbb{{E}}_\xi \sup_{{\|u\|_2 \le R}} \|u\|_2 \|{SIGNED}\|_2$$",
            "",
        ),
        (r"$$\sup_{\|u\|_\infty \le R} \frac{1}{m} u^\top v = \frac{R}{m} \|v\|_1$$", "R > 0"),
        (ON_SIGNS + rf"$$\mathbb{{E}}_\xi [({SIGNED})^2] = \sum_{{k=1}}^m v_k^2$$", "independent random signs"),
        (ON_SIGNS + "$$" + worst(r"-\xi_k g(u_k)") + "=" + worst(r"\xi_k g(u_k)") + "$$", "random signs"),
        (r"Let $|c(y)| \le 3$. Then $$c(y_1) - c(y_2) \le 6$$", "holds for every y"),
        (r"Suppose that $\|\nabla c_t(u)\| \le G$. $$\sum_{t=1}^T \|\nabla c_t(u_t)\|^2 \le T G^2$$", "for every u"),
        (r"Let $U$ be a random variable. $$P(|U| \ge s) = P(U^2 \ge s^2)$$", "s > 0, as a deviation"),
        (
            r"Let $V$ be a $\tau^2$-sub-Gaussian random variable. "
            r"$$\mathbb{E} e^{2(V - \mathbb{E} V)} \le e^{2\tau^2}$$",
            "variance proxy",
        ),
        (
            r"Let $U_k$ be independent and $\sigma$-subgaussian. "
            r"$$\prod_{k=1}^m \mathbb{E} e^{s(U_k - \mathbb{E} U_k)} \le \prod_{k=1}^m e^{s^2\sigma^2}$$",
            "variance proxy",
        ),
        (r"Take the class $\mathcal{G}$. $$\sup_{g \in \mathcal{G}} u(g) \le \sup_{g \in G} |u(g)|$$", "is the set"),
        (r"$$\max_{a \in A} c(a)^2 \le \sum_{a \in A} c(a)^2$$", "exists"),
        (GOOD_EVENT + r"By \eqref{close}, $$J(a_1) - J(a_2) \le \hat{J}(a_1) - \hat{J}(a_2) + 2\gamma$$", "gamma"),
        (
            r"We have $$\forall u, v, \quad c(u) - c(v) \le d(u, v).$$ So $$|c(a) - c(b)| \le \max(d(a, b), d(b, a))$$",
            "d(",
        ),
        (r"Take $a^* \in \arg\min_{a \in A} J(a)$. We have $$\min_{a \in A} K(a) \le K(a^*)$$", ""),
    ],
)
def test_a_step_follows_and_names_what_was_unsaid(checked, document, named):
    step = checked(document)[-1]
    assert step.status == "follows" and named in " ".join(step.rests_on)


@pytest.mark.parametrize(
    "document",
    [
        r"$$\mathbb{E} \sup_{g \in G} g(X) \le \sup_{g \in G} \mathbb{E} g(X)$$",
        r"$$\sup_{\|u\|_1 \le R} u^\top v = -R \|v\|_\infty$$",
        rf"$$\mathbb{{E}}_\xi [({SIGNED})^2] = \sum_{{k=1}}^m v_k^2$$",
        ON_SIGNS + r"Let $\xi_k \sim N(0, 4)$. $$\mathbb{E}_\xi [\xi_1^2] = 1$$",
        ON_SIGNS + r"Let $\xi_k$ be Gaussian noise. $$\mathbb{E}_\xi [\xi_1^4] = 1$$",
        r"Let $|c(y)| \le 3$. Then $$c(u_1) - c(u_2) \le 6$$",
        r"Fix $y$, and suppose that $|c(y)| \le 3$. Then $$c(y_1) - c(y_2) \le 6$$",
        r"Let $y > 0$ and $|c(y)| \le 3$. Then $$c(y_1) - c(y_2) \le 6$$",
        r"Suppose that $c(y) = 0$. Then $$c(y_1) + c(y_2) = 0$$",
        r"Let $U$ be a random variable. $$P(U \ge s) \le P(U \ge 0)$$",
        r"Let $s < 0$, and let $U$ be a random variable. $$P(|U| \ge s) = P(U^2 \ge s^2)$$",
        r"Let $V$ be a $\sigma$-subgaussian random variable. $$\mathbb{E} e^{2V} \le e^{2\sigma^2}$$",
        r"Take the class $\mathcal{G}$ and a subset $G \subseteq \mathcal{G}$. "
        r"$$\sup_{g \in \mathcal{G}} u(g) \le \sup_{g \in G} u(g)$$",
        GOOD_EVENT + r"Hence $$|\hat{J}(a_1) - J(a_1)| \le \gamma$$",
        GOOD_EVENT + r"By \eqref{close}, $$\mathbb{E} |\hat{J}(a_1) - J(a_1)| \le \gamma$$",
        GOOD_EVENT + r"By \eqref{close}, $$|\hat{J}(b) - J(b)| \le \gamma$$",
        r"We have $$\forall u > 0, \quad c(u) \le u.$$ So $$c(-1) + c(1) \le 0$$",
    ],
)
def test_a_near_miss_is_not_verified(checked, document):
    assert checked(document)[-1].status not in VERIFIED


def test_a_letter_that_is_given_a_law_has_done_with_an_old_definition(checked):
    document = (
        r"\section{One} Put $\xi_k := b_k - a_k$. \section{Two} " + ON_SIGNS + r"Let $\xi_k \sim \{-1, 1\}$. "
        r"$$\mathbb{E}_\xi [\xi_1 \xi_2] = 0$$"
    )
    assert checked(document)[-1].status == "follows"


def test_a_function_on_a_set_called_omega_is_not_random(checked):
    step = checked(r"Let $g: \Omega \to \mathbb{R}$ and $c \in \Omega$. $$2 g(c) - g(c) = g(c)$$")[-1]
    assert step.status in VERIFIED and not any(fact.kind == "random" for fact in step.question.known)
