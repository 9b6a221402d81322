"""Eigenvalues and roots are read as such only of a matrix that has them."""

import pytest

from .formula_reading import claim, status

SQUARE = r"A, B \in \mathbb{R}^{d \times d}, x, y \in \mathbb{R}^d"


@pytest.mark.parametrize(
    ("source", "facts", "expected"),
    [
        (r"x^\top A x \le \lambda_{\max}(A) \|x\|^2", "A symmetric", "proved"),
        (r"\lambda_{\min}(B^\top B) \ge 0", "", "proved"),
        (r"x^\top A x \le \lambda_{\min}(A) \|x\|^2", r"A \succeq 0", "refuted"),
        (r"A^{1/2} A^{1/2} = A", "A positive semidefinite", "proved"),
        (r"\langle x, y \rangle \le \|x\|_1 \|y\|_\infty", "", "proved"),
    ],
)
def test_a_step_is_decided(source, facts, expected):
    assert status(source, f"{SQUARE}, {facts}".rstrip(", ")) == expected


@pytest.mark.parametrize("source", [r"\lambda_{\max}(AB) \ge 0", r"\lambda_{\max}(B) \ge 0", r"B^{1/2} = A"])
def test_it_is_opaque_of_any_other_matrix(source):
    term = claim(source, f"{SQUARE}, A symmetric").statement.claim
    assert not {"eigenvalue", "matrix_root"} & {part.op for part in term.subterms()}
