import pytest

import symlearn as sl


@pytest.mark.parametrize(
    ("claim", "law"),
    [
        (r"E[X^2] = \mu^2 + \sigma^2", r"X \sim \mathcal{N}(\mu, \sigma^2)"),
        (r"E[X] = 1/\lambda", r"X \sim \mathrm{Exp}(\lambda)"),
        (r"E[X] = (a + b)/2", r"X \sim \mathrm{Unif}[a, b]"),
        (r"E[X] = \lambda", r"X \sim \operatorname{Poisson}(\lambda)"),
        (r"E[X^2] = p", r"X \sim \text{Bernoulli}(p)"),
        (r"E[X_1 X_2] = 1/4", r"X_i \overset{iid}{\sim} U([0, 1])"),
    ],
)
def test_a_string_states_a_law(claim, law):
    verdict = sl.check(claim, given=[law])
    assert verdict and verdict.instances


@pytest.mark.parametrize(
    "law",
    [
        "N(0, 2)",
        r"N(0, \sigma)",
        r"N(0, \sigma^2 I)",
        r"N(0, \Sigma^2)",
        r"N(0, 1/\tau)",
        r"\mathrm{Exp}(2)",
        r"\mathrm{Exp}(\theta)",
        r"\mathrm{Unif}\{0, 1\}",
        r"\mathrm{Unif}[1, n]",
        r"\mathrm{Unif}[0, n - 1]",
        r"\mathrm{Unif}[1, 2n]",
        r"\mathrm{Unif}[n]",
        r"\mathrm{Unif}[0, 1]^d",
        r"\mathrm{Cauchy}(0, 1)",
    ],
)
def test_a_law_whose_convention_is_in_doubt_is_not_read(law):
    with pytest.raises(sl.Unreadable, match="not read"):
        sl.check("E[X^2] = 4", given=[rf"X \sim {law}"])


@pytest.mark.parametrize(
    ("document", "statuses"),
    [
        (r"Let $X \sim \mathrm{Unif}[0, 1]$. Then $$E[X^2] = 1/3$$", {"follows"}),
        (r"Let $X \sim \mathrm{Exp}(\lambda)$. Then $$E[X] = 1/\lambda$$", {"follows"}),
        (r"Let $X \sim \mathrm{Exp}(\lambda)$. Then $$E[X] = \lambda$$", {"unknown"}),
        (r"Let $X \sim \mathcal{N}(0, 2)$. Then $$E[X^2] = 4$$", {"unknown"}),
        (r"Let $X \sim \mathcal{N}(0, 2)$. Then $$E[X^2] = 2$$", {"unknown"}),
        (r"Let $X \sim U[0, 1]$ and $Y \sim U[0, 1]$. Then $$E[X Y] = 1/4$$", {"unknown"}),
        (r"Let $X \sim N(\mu, \sigma^2)$. Then $$E[X^2] = \mu^2 - \sigma^2$$", {"suspect"}),
        ("% symlearn: X \\sim U[0, b]\n$$\\frac{d}{db} E[X] = 1/2$$", {"unknown"}),
        ("% symlearn: X \\sim U[0, b]\n$$\\frac{d}{db} E[X] = 0$$", {"unknown"}),
        ("% symlearn: X \\sim \\mathcal{N}(0, 1)\n$$E[X^4] = 2$$", {"refuted"}),
        ("% symlearn: X \\sim \\mathrm{Exp}(\\lambda)\n$$E[X] = 1/\\lambda$$", {"proved"}),
    ],
)
def test_a_document_states_a_law(checked, document, statuses):
    assert {step.status for step in checked(document)} == statuses
