"""Claims that must not reach the kernel as something other than what was written."""

import pytest
import sympy as sp

import symlearn as sl
from symlearn import E, Exists, Hold

n, i, j = sp.symbols("n i j", integer=True, positive=True)
A, B, w = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), sp.MatrixSymbol("w", n, 1)
x, M = sp.symbols("x M", real=True)
X, u, a = sl.RandomVariable("X"), sp.Symbol("u"), sp.IndexedBase("a")


def disguises(matrix):
    total = sp.Sum(matrix * i, (i, 1, 1))
    return [E(2 * total) / 2, Hold(2 * total) / 2, Hold(total + total) / 2, Hold(sp.UnevaluatedExpr(matrix))]


@pytest.mark.parametrize("k", range(4))
def test_a_matrix_that_sympy_takes_for_a_scalar_keeps_its_place(k):
    first, second = disguises(A)[k], disguises(B)[k]
    for product in (B * first, second * first):
        assert sl.check(sp.Eq(product, A * B, evaluate=False)).status == "refuted"
        assert sl.check(sp.Eq(product, B * A, evaluate=False)).status != "refuted"


def test_a_derivative_in_a_vector_has_its_shape():
    assert Hold(sp.Derivative(sl.Dot(w, w), w)).shape == (n, 1)


def test_the_range_of_a_kronecker_delta_is_not_dropped():
    verdict = sl.check(sp.Eq(sp.KroneckerDelta(i, j, (0, 3)), 1), [sp.Eq(i, j), i > 5])
    assert verdict.status == "unknown" and "Indicator" in verdict.reason


@pytest.mark.parametrize(
    "claim", [sp.Eq(sp.Limit(u - sp.floor(u), u, sp.oo), 0), sl.ForAll(u**2 >= u, u), sl.Inf(u**2 - u, u) >= 0]
)
def test_a_bound_variable_is_not_made_an_integer_by_a_use_elsewhere(claim):
    with pytest.raises(sl.InvalidExpression, match="integer=True"):
        sl.check(claim, [a[u] > 0])


def test_a_python_bool_among_the_hypotheses_is_not_dropped():
    verdict = sl.check(sp.Eq(x / Hold(x), 1), given=[x != 0])
    assert verdict.status == "unknown" and "Ne(a, b)" in verdict.reason


def test_a_claim_must_say_whether_what_exists_depends_on_the_outcome():
    bounded = Exists(abs(X) <= M, M)
    for verdict in (sl.check(bounded), sl.check(sl.Integrable(X), given=bounded)):
        assert verdict.status == "unknown" and "AlmostSurely" in verdict.reason
    assert sl.check(sl.AlmostSurely(Exists(sp.Eq(X, M), M)))
    assert not sl.check(Exists(sl.AlmostSurely(sp.Eq(X, M)), M))


def test_no_wrapping_hides_that_ambiguity():
    k = sp.Symbol("k", integer=True)
    constant = Exists(sp.Eq(X, M), M)
    for claim in (sl.Named("a", constant), sp.Equivalent(constant, X**2 + 1 > Hold(0)), Exists(X <= k, (k, 1, sp.oo))):
        assert "AlmostSurely" in sl.check(claim).reason


def test_an_event_is_one_however_deep_in_tuples():
    assert E(X, given=((X > 0,),)) == E(X, given=X > 0)
