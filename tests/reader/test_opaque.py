"""What is not understood, or not unfolded, takes part in algebra and keeps all that it depends on."""

import pytest

from symlearn.parsing.errors import Unreadable
from symlearn.render.text import text

from .formula_reading import claim, holds, status

MATRICES = r"A, B \in \mathbb{R}^{d \times d}"


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        (r"\foo{x} + 1 - \foo{x} = 1", ""),
        (r"\sum_{i=1}^n 2 \overline{a_i + b} = 2 \sum_{i=1}^n \overline{a_i + b}", ""),
        (r"\sum_{i=1}^n (a_i \otimes b) = \sum_{j=1}^n (a_j \otimes b)", ""),
        (r"(A^{1/2} + B)^\top = (A^{1/2})^\top + B^\top", MATRICES),
        (r"P(X \text{ is odd}) \le 1", ""),
        (r"2L + L(w) - L = L + L(w)", "L(w) := w^2"),
        (r"Q(s, r) - Q(s) = 2r", "Q(s) := s, Q(s, r) := s + 2r"),
        (r"y - y = 0", "y := y + 1"),
    ],
)
def test_takes_part_in_algebra(source, facts):
    assert status(source, facts) == "proved"


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        (r"\foo{x} = \foo{y}", ""),
        (r"\foo{x} = \mathbf{\foo}{x}", ""),
        (r"a \foo b = b \foo a", ""),
        (r"a \otimes b = b \otimes a", ""),
        (r"A^{1/3} B = B A^{1/3}", MATRICES),
        (r"P(X \text{ is odd}) = P(X \text{ is even})", ""),
        (r"g(a) = g(b)", r"g(z) := \foo{z}"),
        (r"\sum_{i=1}^n \foo{x_i} = n \foo{x_i}", ""),
        (r"\sum_{i=1}^n y = n y", r"y := \pm x_i"),
        (r"\sum_{t=1}^T g(x_{1:t}) = T g(x_{1:t})", ""),
        (r"\sum_{t=1}^n \argmin_u (u - w_{1:t})^2 = n \argmin_u (u - w_{1:t})^2", ""),
        (r"g((x_1, y_1), \dots, (x_n, y_n)) = g((x_1, y_1), \dots, (x_m, y_m))", ""),
        (r"\sum_{n=1}^N g(x_1, \dots, x_n) = N g(x_1, \dots, x_n)", ""),
        (r"\sum_{i=1}^n a_{ijk} = n a_{ijk}", ""),
        (r"\sum_{t=1}^T \|x\|_{A_t} = T \|x\|_{A_t}", ""),
        (r"\sum_{k=1}^n \sum_{j \in N(k)} 1 = n \sum_{j \in N(k)} 1", ""),
        (r"E[\foo{X} Y] = \foo{X} E[Y]", ""),
        (r"E[f g] = E[f] E[g]", "f function, g function"),
        (r"\frac{d}{dx} \foo{y} = 0", "y := x^2"),
        (r"\int f(x) \mu(dx) = \int g(x) \mu(dx)", "f(x) = g(x)"),
    ],
)
def test_is_not_confused_or_pulled_out(source, facts):
    assert not holds(source, facts)


@pytest.mark.parametrize(
    "source", [r"\infty - \infty = 0", "O(n) - O(n) = 0", r"\text{const} - \text{const} = 0", r"1 + \dots = 1 + \dots"]
)
def test_what_is_not_one_value_decides_nothing(source):
    assert status(source) == "withheld"


def test_what_may_be_a_matrix_commutes_only_by_default():
    assert status("f(A) g(B) = g(B) f(A)", MATRICES) == "follows"


@pytest.mark.parametrize("source", ["(x + ) = 1", "(x + 1 = 1", r"\foo(x = 1", r"\frac{1}{} = 1", "x + = 1"])
def test_what_is_malformed_is_not_read(source):
    with pytest.raises(Unreadable):
        claim(source)


@pytest.mark.parametrize(
    ("source", "facts", "shown"),
    [
        (r"A^{1/2} = B", MATRICES, "A^{1/2} = B"),
        (r"\sum_{i=1}^n (a_i \otimes b) = 0", "", r"Σ_{i=1}^n a_i \otimes b = 0"),
        (r"g(x_1, \dots, x_n) = 0", "", "g((x₁, …, x_n)) = 0"),
        (r"w_{t+1} = 0", r"w_t := \argmin_w f_t(w)", "w_{t+1} = 0"),
    ],
)
def test_prints_in_the_letters_of_the_author(source, facts, shown):
    assert text(claim(source, facts).statement.claim) == shown


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        (r"R(g) - R(h) = -(R(h) - R(g))", "R(h) := E[(h(X) - Y)^2]"),
        (r"L(g) - L(h) = -(L(h) - L(g))", r"L(h) := \mathbb{E}_{x \sim D}[h(x)]"),
        (r"\sum_{k=1}^n r_k = \sum_{i=1}^n r_i", "r_i := y_i - c"),
        (r"\|u\|^2 = u^\top u", r"u := A x, A \in \mathbb{R}^{m \times d}, x \in \mathbb{R}^d"),
    ],
)
def test_a_folded_definition_is_not_used(source, facts):
    assert status(source, facts, folded=True) == "proved"
    assert all(fact.kind != "definition" for fact in claim(source, facts, folded=True).trace.facts)


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        (r"\frac{d}{dw} L = 0", "L := w^2"),
        (r"\frac{\partial}{\partial w_j} L = 0", r"L := \sum_{i=1}^n w_i^2"),
        (r"\sum_{i=1}^n r = n r", "r := s - c, s := y_i"),
        (r"\sum_{t=1}^T x_{t+1} = T x_{t+1}", "x_{t+1} := x_t - g_t"),
        (r"\sum_{t=1}^n s = n s", "s := w_{1:t}"),
        ("E[s X] = s E[X]", "s := X + 1, X random"),
        ("g(a) = g(b)", "g(z) := z + y"),
    ],
)
def test_a_folded_definition_still_varies(source, facts):
    assert not holds(source, facts, folded=True)


def test_a_long_chain_of_definitions_is_read():
    facts = ", ".join(f"a_{{{k + 1}}} := a_{{{k}}} + 1" for k in range(60))
    assert claim("a_{60} > 0", facts).statement
