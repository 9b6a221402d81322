"""Claims that must not reach the kernel as something other than what was written."""

import pytest
import sympy as sp
from sympy import stats

import symlearn as sl
from symlearn import E, Exists, Hold
from symlearn.language.translator import Translator, to_term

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


def test_a_function_that_exists_must_say_so_too():
    D, f = sl.Distribution(), sp.Function("f")
    H, h = sl.HypothesisClass("H", D), sl.Hypothesis("h", D)
    realisable = sp.Eq(D.Y, h(D.X))
    for claim in (Exists(realisable, (h, H)), Exists(X <= f(x), f), Exists(sl.IIDSequence("Z")[i] <= a[i], a)):
        assert "AlmostSurely" in sl.check(x > 0, given=claim).reason
    R, L = sl.Risk(sl.Loss(), D), sl.EmpiricalRisk(sl.Loss(), sl.Sample(D, n))
    assert not Translator().condition(Exists(sl.AlmostSurely(realisable), (h, H))).random
    assert Translator().condition(Exists(L(h) < R(h), (h, H))).random


@pytest.mark.parametrize(
    "put",
    [
        lambda e, old, new: e.subs(old, new),
        lambda e, old, new: e.subs({old: new}, simultaneous=True),
        lambda e, old, new: e.xreplace({old: new}),
        lambda e, old, new: sp.Lambda(old, e)(new),
    ],
)
def test_no_way_of_substituting_lets_a_binder_capture(put):
    v = sp.MatrixSymbol("v", n, 1)
    assert to_term(put(sl.Inf(x**M, x), M, x)) == to_term(sl.Inf(M**x, M))
    assert put(x + sl.Inf(x**2, x), x, 2) == 2 + sl.Inf(x**2, x)
    assert put(sl.Grad(sl.Dot(w, v), w), w, v) == sl.Grad(sl.Dot(w, v), w, at=v)


def test_a_subs_whose_order_matters_is_refused():
    inner = sp.Subs(x, x, M)
    assert "order" in sl.check(sp.Eq(sp.Subs(inner, M, 2), M)).reason
    assert sl.check(sp.Eq(sp.Subs(Hold(inner), M, 2), 2))
    assert sl.check(sp.Eq(sp.Subs(x - M, (x, M), (3, x)), 3 - x))


def test_a_value_put_for_the_variable_given_is_not_read_as_no_condition():
    Y = sl.RandomVariable("Y")
    for mean in (E(Y, given=X), E(Y, given=[X, Y]), sl.P(Y > 0, given=X)):
        assert "given=Eq(X, value)" in sl.check(sp.Eq(mean.subs(X, 2), E(Y))).reason


@pytest.mark.parametrize(
    "loss",
    [
        lambda p, y: 0 if p == y else 1,
        lambda p, y: int(sp.sign(p) != y),
        lambda p, y: p if y in (0, 1) else -p,
        lambda p, y: p if y == sp.S.One else -p,
        lambda p, y: sum(p * int(y == k) for k in range(3)),
    ],
)
def test_a_loss_cannot_branch_on_how_its_arguments_are_written(loss):
    with pytest.raises(sl.InvalidExpression, match="Piecewise"):
        sl.Loss(loss)


def test_a_loss_can_branch_on_a_setting():
    power = 2
    assert sl.check(sp.Eq(sl.Loss(lambda p, y: (p - y) ** 2 if power == 2 else abs(p - y))(3, 1), 4))


def test_a_law_is_not_conditioned_or_random():
    die = stats.Die("q")
    for law in (stats.given(die, die > 3), stats.Normal("q", X, 1)):
        with pytest.raises(sl.InvalidExpression, match="named one"):
            sl.Distribution.regression(lambda x: x, law)


def test_sympy_leaves_the_derivative_of_a_matrix_node_alone():
    assert to_term(Hold(x * A).diff(x)) == to_term(sp.Derivative(x * A, x))


def test_a_range_that_may_be_an_interval_is_not_read_as_integers():
    for claim in (sl.ForAll(u**2 >= u, (u, 0, 1)), sl.Sup(u * (1 - u), (u, 0, 1)) <= 0):
        with pytest.raises(sl.InvalidExpression, match="Interval"):
            sl.check(claim)
    assert sl.check(sl.ForAll(u**2 >= u, (u, 1, n)))
    assert sl.check(a[1] > 0, sl.ForAll(a[u] > 0, (u, 1, 3)))


def test_an_inner_binder_does_not_hide_that_a_parameter_is_bound():
    p = sp.Symbol("x", positive=True)
    D = sl.Distribution.table({(0, 0): 1 - p, (1, 1): p})
    claim = sp.Eq(sp.Derivative(sl.Inf(E(D.X) + x**2, x), p), 0)
    assert "cannot also be a bound variable" in sl.check(claim).reason
