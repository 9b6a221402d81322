"""Where symlearn and SymPy give one expression two meanings, the verdict says which it took."""

import pytest
import sympy as sp

import symlearn as sl

n, i, j = sp.symbols("n i j", integer=True)


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        (sp.Eq(sp.Sum(i, (i, 1, n)), n * (n + 1) / 2), "The sum from 1 to n runs backwards here, so it is 0"),
        (sp.Eq(sp.Product(i, (i, 5, 2)), sp.Rational(1, 12)), "The product from 5 to 2 runs backwards"),
    ],
)
def test_a_counterexample_names_a_reversed_range(claim, said):
    assert claim.subs(n, -2).doit() == sp.true
    assert said in str(sl.check(claim))


@pytest.mark.parametrize("total", [n + sp.Sum(i, (i, n, n - 1)), sp.Sum(i, (i, 1, n)), sp.Sum(j, (j, 1, i), (i, 1, n))])
def test_any_other_range_is_not_mentioned(total):
    verdict = sl.check(sp.Eq(total, 7, evaluate=False), given=[n >= 0])
    assert verdict.status == "refuted" and "backwards" not in str(verdict)


def test_positive_definite_is_said_to_include_symmetric():
    A, sheared = sp.MatrixSymbol("A", 2, 2), sp.ImmutableMatrix([[1, 1], [0, 1]])
    assert sheared.is_positive_definite
    verdict = sl.check(sp.Q.positive_definite(A), given=[sp.Eq(A, sheared)])
    assert "it is false that A is symmetric positive definite" in str(verdict)
    assert sl.check("A = A^T", given=[r"A \in \mathbb{R}^{2 \times 2}", sl.latex(sp.Q.positive_definite(A))])
