"""What a named law and a partial derivative abbreviate, and the near misses that are not taken for one."""

from fractions import Fraction

import pytest

from symlearn.kernel.binding import apply, bind, substitute
from symlearn.kernel.build import ONE, TRUE, ZERO, all_of, eq, exp, forall, ite, log
from symlearn.kernel.errors import RuleError
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, num, variable
from symlearn.theories.calculus.partials import in_member, is_stale
from symlearn.theories.integrals.densities import has_density
from symlearn.theories.integrals.intervals import Interval
from symlearn.theories.laws import Named, deviation, divergence, entropy, has_law, law_in, separately, stated_in

X, Y = variable("X", random=True), variable("Y", random=True)
Z = variable("Z", function_sort(INT, REAL), random=True)
a, b, x, i, j = variable("a"), variable("b"), variable("x"), variable("i", INT), variable("j", INT)
p, w = variable("p", function_sort(REAL, REAL)), variable("w", function_sort(INT, REAL))
NORMAL, POISSON, COIN = Named("normal", (a, b)), Named("poisson", (a,)), Named("bernoulli", (a,))


def chance(event):
    return node("prob", event)


def each(claim, name=i):
    return node("forall", bind(name, claim))


def test_a_finite_law():
    assert COIN.law.of(X) == all_of([a >= 0, a <= 1, eq(chance(eq(X, 1)), a), eq(chance(eq(X, 0)), 1 + -1 * a)])
    half = Fraction(1, 2)
    assert Named("rademacher", ()).law.of(X) == eq(chance(eq(X, 1)), half) & eq(chance(eq(X, -1)), half)


def test_a_law_on_the_counts():
    counts = node("almost_surely", eq(node("floor", X), X) & (X >= 0))
    weights = each((i >= 0) >> eq(chance(eq(X, i)), exp(-1 * a) * a**i / node("factorial", i)))
    assert POISSON.law.of(X) == all_of([a > 0, counts, weights])
    assert POISSON.law.over_support(lambda k: k) == node("series", bind(i, i), 0)


def test_a_law_with_a_density():
    flat = has_density(X, Interval(a, b).integral(bind(x, (b + -1 * a) ** -1)))
    assert Named("uniform", (a, b)).law.of(X) == all_of([a < b, node("almost_surely", (a < X) & (X < b)), flat])
    assert Named("exponential", (a,)).law.conditions == [a > 0]
    assert NORMAL.law.of(X).args[:-1] == (b > 0,)
    sign, mass = each(((a < x) & (x < b)) >> (apply(p, x) >= 0), x), Interval(a, b).integral(bind(x, apply(p, x)))
    assert Named("density_between", (p, a, b)).law.conditions == [a < b, sign, eq(mass, 1)]


def test_only_a_square_has_its_base_for_a_deviation():
    assert deviation(a**2) == node("abs", a)
    assert [deviation(v) for v in (a**3, a * 2)] == [v ** Fraction(1, 2) for v in (a**3, a * 2)]


def test_entropy_skips_points_of_no_weight_and_needs_a_law():
    terms = [ite(weight > 0, weight * -log(weight), 0) for weight in (a, 1 + -1 * a)]
    assert entropy(COIN).args[0] == node("add", *terms) / node("indicator", (a >= 0) & (a <= 1))
    assert all(part.op != "ite" for part in entropy(POISSON).subterms())
    assert all(part.op != "indicator" for part in entropy(Named("density", (p,))).subterms())


def test_a_divergence_is_between_laws_of_one_kind_and_minds_their_supports():
    for pair in ((NORMAL, POISSON), (POISSON, NORMAL), (COIN, POISSON)):
        with pytest.raises(RuleError):
            divergence(*pair)
    unit, wide = Named("uniform", (ZERO, ONE)), Named("uniform", (a, b))
    pairs = (unit, wide), (unit, unit), (unit, NORMAL), (POISSON, POISSON)
    assert [any(t.op == "ite" for t in divergence(*pair).subterms()) for pair in pairs] == [True, False, False, False]


def test_a_law_is_known_by_its_meaning_and_has_no_random_parameter():
    true = has_law(X, NORMAL)
    assert law_in(true) == (X, NORMAL)
    assert law_in(true.with_args(TRUE, *true.args[1:])) is law_in(true.with_args(*true.args[:2])) is None
    assert law_in(X > 0) is law_in(node("named", X > 0, data=("group",))) is None
    with pytest.raises(RuleError):
        has_law(X, Named("poisson", (Y,)))


def test_a_law_is_stated_only_of_a_whole_variable():
    def stated(hypothesis):
        return [(found.variable, found.varies, found.guard != TRUE) for found in stated_in(hypothesis)]

    member = has_law(apply(Z, i), NORMAL)
    assert stated(has_law(X, NORMAL) & (a > 0)) == [(X, False, False)]
    assert stated(each(member)) == [(Z, False, False)]
    assert stated(each((i >= 1) >> (has_law(apply(Z, i), Named("poisson", (i,))) & (a > 0)))) == [(Z, True, True)]
    parts = (X + 1, a, apply(Z, i))
    missed = [*(has_law(part, NORMAL) for part in parts), each(has_law(apply(Z, 2 * i), NORMAL))]
    missed += [each((X > i) >> member), each(has_law(X, NORMAL)), each(has_law(X + i, NORMAL))]
    missed += [each(has_law(X, NORMAL), a), node("exists", bind(i, member)), ~has_law(X, NORMAL)]
    assert [stated(hypothesis) for hypothesis in missed] == [[]] * len(missed)
    over_reals = forall(REAL, lambda t: (t > a) & (t > b))
    assert [*separately(over_reals)] == [over_reals]


def test_a_partial_derivative_moves_one_member():
    whole, slope = in_member(apply(w, i), apply(w, j))
    assert (whole, slope.args[0]) == (w, node("derivative", bind(x, ite(eq(i, j), x, apply(w, i))), apply(w, j)))
    A = variable("A", matrix_sort(2, 2))
    moved = node("matrix", bind(i, bind(j, ite(eq(i, 0) & eq(j, 1), x, node("entry", A, i, j)))), data=A.sort)
    corner = node("entry", A, 0, 1)
    assert in_member(node("det", A), corner)[1].args[0] == node("derivative", bind(x, node("det", moved)), corner)
    counts = variable("n", function_sort(INT, INT))
    for member in (apply(Z, i), apply(counts, i), node("entry", A.T, 0, 1), a + b):
        assert in_member(a, member) is None


def test_a_partial_derivative_is_stale_once_its_member_is_put_for_a_constant():
    _, slope = in_member(a * apply(w, j), apply(w, j))
    assert not is_stale(slope) and not is_stale(substitute(slope, {a: num(2)})) and not is_stale(exp(a))
    assert is_stale(substitute(slope, {a: apply(w, j)}))
