import pytest
import sympy as sp
from sympy import Eq, Sum, exp, log, oo, pi, sqrt

import symlearn as sl
from symlearn import Density, Derivation, E, Exponential, HasLaw, Normal, P, Poisson, Uniform, Var
from symlearn.checking.infinite_means import infinite_mean
from symlearn.checking.inquiry import Inquiry
from symlearn.exact.laws import Model
from symlearn.exact.signals import Undecided
from symlearn.kernel import logic
from symlearn.kernel.build import eq
from symlearn.kernel.definedness import defined
from symlearn.language.translator import Translator

a, b, t, v = sp.symbols("a b t v", real=True)
r, s = sp.symbols("r s", positive=True)
i, n = sp.Symbol("i", integer=True), sp.Symbol("n", integer=True, positive=True)
f, m = sp.Function("f", real=True), sp.IndexedBase("m", real=True)
X, G = sl.RandomVariable("X", law=Normal(a, s**2)), sl.RandomVariable("G", law=Normal())
T, K = sl.RandomVariable("T", law=Exponential(r)), sl.RandomVariable("K", law=Poisson(r))
U, Z = sl.IIDSequence("U", law=Uniform()), sl.IIDSequence("Z", law=Normal())
Y, W, Q = sl.RandomVariable("Y"), sl.RandomVariable("W"), sl.RandomSequence("Q")

TRUE = {
    "variance": (Eq(Var(Y), v), HasLaw(Y, Normal(a, v))),
    "generating function": (Eq(E(exp(t * T)), r / (r - t)), t < r),
    "no memory": (Eq(P(T > s + 1, given=T > 1), P(T > s)), ()),
    "uniform": (Eq(Var(Y), (b - a) ** 2 / 12), HasLaw(Y, Uniform(a, b))),
    "series": (Eq(E(exp(t * K)), exp(r * (exp(t) - 1))), ()),
    "few counts": (Eq(P(K <= 1), (1 + r) * exp(-r)), ()),
    "one count": (Eq(P(Eq(K, n)), exp(-r) * r**n / sp.factorial(n)), ()),
    "density": (Eq(E(Y), sp.Rational(2, 3)), HasLaw(Y, Density(lambda x: 2 * x, 0, 1))),
    "any function": (Eq(E(f(G)), sp.Integral(f(t) * exp(-(t**2) / 2) / sqrt(2 * pi), (t, -oo, oo))), ()),
    "another law": (HasLaw(-log(U[1]), Exponential()), ()),
    "members": (Eq(E(Sum(Z[i] ** 2, (i, 1, n))), n), ()),
    "where members lie": (Sum(U[i], (i, 1, n)) <= n, ()),
    "own laws": (Eq(E(Q[n]), 1 / m[n]), sl.ForAll(HasLaw(Q[i], Exponential(m[i])), (i, 1, n))),
    "divergence": (Eq(Poisson(r).divergence(Poisson(s)), r * log(r / s) + s - r), ()),
    "entropy": (Eq(Density(lambda x: 2 * x, 0, 1).entropy(), sp.S.Half - log(2)), ()),
}
FALSE = {
    "rate for mean": (Eq(E(T), r), ()),
    "count": (Eq(E(K**2), r**2), ()),
    "almost surely": (G >= 0, ()),
    "dependent": (Eq(E(Y * W), sp.Rational(1, 4)), [HasLaw(Y, Uniform()), HasLaw(W, Uniform())]),
    "beside a finite law": (Eq(E(G * Y), E(Y)), sl.Independent(G, Y)),
    "written in it": (Eq(E(Y), 0), Eq(Y, 2 * T + 1)),
    "supposed": (sp.Implies(HasLaw(Y, Uniform()), E(Y) >= 1), ()),
    "Bernoulli": (Eq(Var(Y), v), HasLaw(Y, sl.Bernoulli(v))),
    "wrong within its range": (Eq(E(exp(t * T)), r / (r + t)), ()),
    "wrong at the edge of its range": (E(exp(t * G**2)) <= exp(t + 2 * t**2), ()),
}


@pytest.mark.parametrize("name", TRUE)
def test_proved_with_an_instance(name):
    verdict = sl.check(*TRUE[name])
    assert verdict and verdict.instances


@pytest.mark.parametrize("name", FALSE)
def test_refuted(name):
    assert sl.check(*FALSE[name]).status == "refuted"


def test_the_law_of_an_expression():
    assert sl.check(Eq(E(Y), a + 1), given=HasLaw(Y - a, Exponential()))


def test_a_counterexample_names_the_law_and_each_parameter():
    verdict = sl.check(Eq(Var(X), s))
    assert "X ∼ N(a, s²)" in verdict.reason
    assert verdict.counterexample.values.keys() == {a, s} and verdict.counterexample.values[s] != 1


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (E(exp(2 * r * T)) <= 0, ()),  # the mean is infinite, so its hypothesis fails
        (E(T) <= 0, T <= 1),  # no exponential variable is bounded
        (E(Y) <= 0, [HasLaw(Y, Uniform()), HasLaw(Y, Exponential())]),
    ],
)
def test_no_instance_is_found_of_what_has_none(claim, given):
    inquiry = Inquiry(Translator([claim]).statement(claim, given))
    assert inquiry.search.run(1) is None and not inquiry.search.passed


@pytest.mark.parametrize(
    ("mean", "given", "told"),
    [
        (E(exp(t * T)), (), "it is finite if t < r"),
        (E(T * exp(t * T)), t <= 2 * r, "it is finite if t < r"),
        (E(exp(t * G**2)), t < 1, "it is finite if t < 1/2"),
        (E(exp(2 * r * T)), (), "is infinite under these hypotheses"),
        (E(exp(t * T)), t < r, None),
        (E(exp(t * G)), (), None),
        (E(exp(t * U[1])), (), None),
    ],
)
def test_the_author_is_told_the_range_of_a_generating_function(mean, given, told):
    said = infinite_mean(Translator([mean]).statement(mean <= a, given))
    assert said.endswith(told) if told else said is None


def test_a_mean_is_replaced_only_on_a_theorem_of_the_model():
    statement = Translator().statement(E(G) <= 1)

    def assumed(mean):
        return logic.assume(defined(eq(mean, 2)) & eq(mean, 2))

    for settle in (assumed, logic.rewrite, lambda _: None):
        with pytest.raises(Undecided):
            Model(statement).restated(statement.claim, settle)


def test_a_result_is_cited_at_other_parameters():
    general = Derivation(E(f(Y) ** 2), HasLaw(Y, Normal(a, v))).ge(E(f(Y)) ** 2)
    assert sl.check(E(f(G) ** 2) >= E(f(G)) ** 2, using=general.at(Y=G, a=0, v=1)).cites


def test_answers_are_computed():
    assert str(Derivation(E(exp(t * X))).simplify().end) == "exp(a*t + s**2*t**2/2)"
    divergence = Derivation(Normal(a, s**2).divergence(Normal(b, r**2))).simplify()
    assert divergence.status == "proved"
    assert sp.expand(divergence.end - log(r) + log(s) - (s**2 + (a - b) ** 2) / (2 * r**2)) == -sp.S.Half


def test_no_value():
    assert sl.check(Uniform(0, 2).divergence(Uniform()) >= 0).status == "undefined"
    with pytest.raises(sl.NoValue):
        sl.evaluate(sl.Bernoulli(v).entropy(), {v: 2})


def test_simulation_draws_from_the_law():
    options = {"settings": 4, "trials": 2000}
    assert sl.simulate(Eq(Var(K), r), **options).consistent
    assert sl.simulate(Eq(E(Q[2]), m[2]), sl.ForAll(HasLaw(Q[i], Normal(m[i], v)), i), **options).consistent
    assert sl.simulate(Eq(E(Sum(U[i], (i, 1, n))), n / 2), **options).consistent
    assert not sl.simulate(Eq(Var(X), s), **options).consistent
    with pytest.raises(sl.BadValue, match="leave it out"):
        sl.simulate(G <= 9, laws={G: {0: 1}})
