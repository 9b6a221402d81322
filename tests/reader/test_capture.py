"""What is made from a bound or random letter varies with it, and a bound letter is not the one that was defined."""

import pytest

from .formula_reading import claim, holds, status

VECTOR = r"c \in \mathbb{R}^d"
FACTORS = r"M_i \in \mathbb{R}^{d \times d}"


@pytest.mark.parametrize("folded", [False, True])
@pytest.mark.parametrize(
    "body",
    [
        "u_1 + u_2",
        r"\sum_{i=1}^n u_i^2",
        "u^{(1)}",
        "u'",
        "u^*",
        r"\bar{u}",
        r"\overline{u^2}",
        r"u_{\max}",
        "u_{1:t}",
        r"\foo{u_1}",
        r"\foo{\hat u}",
        "u^{-1}(0)",
        "u_1(0)",
        r"\hat u(0)",
        r"\sum_{i=1}^n r_i^2",
    ],
)
def test_a_definition_depends_on_its_parameter(body, folded):
    assert not holds("G(a) = G(b)", f"G(u) := {body}", folded=folded)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "facts"),
    [
        ("G(a, c) = G(b, c)", r"G(\hat s, c) := \hat s_c - \sum_{j=1}^k \hat s_j"),
        (r"G(\mathbf{a}) - \|\mathbf{a}\| = G(\mathbf{b}) - \|\mathbf{b}\|", r"G(\mathbf{u}) := \|\mathbf{u}\| + u_1"),
        ("G(a) - g(a) = G(b) - g(b)", "G(u) := g(u) + u_1"),
        ("G(f) - f(1) = G(g) - g(1)", "G(h) := h(1) + h^{-1}(0)"),
        ("G(a, b) = G(c, d)", r"G(u_1, u_2) := \sum_{i=1}^2 u_i"),
        (r"\sum_{u \in S} u_1 = |S| u_1", ""),
        (r"\sum_{\mathbf{u} \in S} s = |S| s", "s := u_1"),
        (r"\sup_{\mathbf{u}} (u_1 - \|\mathbf{u}\|^2) = u_1", ""),
        (r"\nabla_{\mathbf{u}} (\|\mathbf{u}\|^2 + \sum_{i=1}^d u_i) = 2 \mathbf{u}", ""),
        (r"\sum_{k=1}^n \Delta k = n \Delta k", ""),
        (r"\sum_{p=1}^n a_{pqr} = n a_{pqr}", ""),
        (r"\sum_{i=1}^n \mathbf{1}\{\text{coin i is fair}\} = n \mathbf{1}\{\text{coin i is fair}\}", ""),
        (r"\frac{\partial}{\partial u_1} (g(u) + u_1) = 1", ""),
        (r"\frac{\partial}{\partial u_1} (\bar{u} + u_1) = 1", ""),
        (r"\sup_{u_1} (g(\mathbf{u}) - u_1^2) = g(\mathbf{u})", ""),
        (r"\sum_{u_1 \in A} g(u_{1:n}) = |A| g(u_{1:n})", ""),
        (r"\max_u L = \max_v L", ""),
    ],
)
def test_a_relative_of_a_bound_letter_varies(source, facts):
    assert not holds(source, facts)
    assert not holds(source, facts, folded=True)


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        ("G(a) = a_2 + a_1", "G(u) := u_1 + u_2"),
        ("G(u) = u_2 + u_1", "G(u) := u_1 + u_2"),
        (r"G(a) = \sum_{i=1}^n (u_i - a)^2", r"G(u) := \sum_{i=1}^n (u - u_i)^2"),
        (r"G(a) = \sum_{i=1}^n K(a, u_i)", r"G(u) := \sum_{i=1}^n K(u, u_i)"),
        ("G(f) - G(g) = L(f) - L(g)", "G(h) := L(h) - L(h^*)"),
        (r"G(u) \ge 0", r"G(u) := \sum_{i=1}^n r_i^2"),
        ("G(a) = G(b)", "G(u) := 3"),
        ("G(a, b) = a", "G(u, v) := u"),
        ("G(S) = 3", r"S := \{1, 2\}, G(S) := \sum_{u \in S} u"),
        (r"\frac{\partial}{\partial u_1} G(u) = 2 u_1", "G(u) := u_1^2 + u_2"),
        (r"\sum_{t=1}^T g(u_{opt}) = T g(u_{opt})", ""),
        (r"E[X - \mu_X] = E[X] - \mu_X", "X random"),
        (r"\mathbb{E}_\xi[2 Y] = 2 \mathbb{E}_\xi[Y]", "Y random, Y \\ge 0"),
    ],
)
def test_another_letter_stays_fixed(source, facts):
    assert holds(source, facts)


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        (r"\min_g g(1) = 1", "g(x) := x^2"),
        ("G(f) = 2", r"g(x) := x^2, G(g) := \nabla_x g(1), x \in \mathbb{R}"),
        ("G(a) = 2", "u_i := i, G(u) := u_2"),
        (r"\sum_{s=1}^3 s^2 = 12", "s^2 := 4"),
        ("G(A) = 3", r"S := \{1, 2\}, G(S) := \sum_{u \in S} u"),
        (r"\mathbb{E}_s[s_1] = \mathbb{E}_s[b_1 - a_1]", "s_i := b_i - a_i"),
        (r"5 \in \{y > 0 : y < 2\}", "y = 1"),
        (r"5 \in \{z = y^2 : y < 2\}", "y = 1, z = 1"),
    ],
)
def test_a_bound_letter_is_not_the_outer_one(source, facts):
    assert not holds(source, facts)


@pytest.mark.parametrize(
    "source", [r"c_0 + c_1 x + c_2 x^2 + \dots + c_d x^d > 0", r"\sum_{j=0}^d c_j > 0", r"\sum_{j=1}^d c_{j-1} > 0"]
)
def test_a_vector_has_no_entry_zero(source):
    read = claim(source, VECTOR)
    assert all(part.op != "entry" for part in read.statement.claim.subterms())
    assert read.trace.caveats


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        (r"\bar{x}", "x_i iid"),
        ("x_{1:t}", "x_i iid"),
        ("x_1", "x random"),
        ("w_S", "S random"),
        ("L_S(h)", "S random"),
        ("f^{-1}(0)", "f random"),
        (r"(\sum_{i \in S} a_i)", "S random"),
    ],
)
def test_what_is_made_of_a_random_letter_is_random(name, facts):
    assert not holds(f"E[y {name}] = E[y] {name}", f"{facts}, y random")


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        (r"\mathbb{E}_{X_1}[X_1 X_2] = \mathbb{E}_{X_2}[X_1 X_2]", ""),
        (r"\mathbb{E}_{X_i}[X_i + X_j] = \mathbb{E}_{X_j}[X_i + X_j]", ""),
        (r"\mathbb{P}_{H_0}(X > 0) = \mathbb{P}_{H_1}(X > 0)", ""),
        (r"\sum_{k=1}^n \mathbb{E}_{H_k}[X] = n \mathbb{E}_{H_k}[X]", ""),
        (r"M_1 \cdots M_n = M_n \cdots M_1", FACTORS),
        ("(f * g)(t) = f(t) g(t)", ""),
        (r"\underbrace{a + \dots + a}_n = \underbrace{a + \dots + a}_m", ""),
        (r"\sum_{u \in \{a, a\}} u = 2a", ""),
    ],
)
def test_two_things_are_not_read_as_one(source, facts):
    assert not holds(source, facts)


@pytest.mark.parametrize("size", ["n", "j"])
def test_a_guessed_size_is_no_bound_variable(size):
    read = claim(r"Q^\top Q = Q Q^\top", rf"Q^\top Q = I_{size}")
    assert all(not name.data[0].startswith("#") for name in read.statement.variables)


def test_the_gradient_of_a_power_of_a_function():
    assert status(r"\nabla J^2(u) = 8u", "J(u) := 2u, u \\in \\mathbb{R}") == "proved"
