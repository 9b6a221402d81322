import pickle

import pytest
import sympy as sp
from scipy import stats

import symlearn as sl
from symlearn import Bernoulli, Density, E, Exponential, HasLaw, Normal, Poisson, Rademacher, Uniform, Var
from symlearn.certificates.echo import echo
from symlearn.kernel.statement import Statement
from symlearn.language.translator import Translator
from symlearn.render.text import text

a, b, v = sp.symbols("a b v", real=True)
s = sp.Symbol("s", positive=True)
X, Y = sl.RandomVariable("X"), sl.RandomVariable("Y")


@pytest.mark.parametrize(
    ("law", "said"),
    [
        (Normal(a, s**2), ["X ∼ N(a, s²)"]),
        (Normal(a, v), ["v > 0", "X ∼ N(a, v)"]),
        (Uniform(a, b), ["a < b", "X ∼ Unif[a, b]"]),
        (Exponential(2), ["X ∼ Exp(rate 2)"]),
        (Poisson(v), ["v > 0", "X ∼ Poisson(v)"]),
        (Bernoulli(v), ["v ≥ 0", "v ≤ 1", "X ∼ Bernoulli(v)"]),
        (Rademacher(), ["X ∼ Rademacher"]),
    ],
    ids=str,
)
def test_a_law_prints_by_name_after_its_conditions(law, said):
    statement = Translator().statement(sl.RandomVariable("X", law=law) <= 1)
    assert [text(part) for part in statement.given if text(part) != "s > 0"] == said


@pytest.mark.parametrize(
    ("law", "same"),
    [
        (Normal(1, 4), stats.norm(1, 2)),
        (Uniform(-1, 3), stats.uniform(-1, 4)),
        (Exponential(3), stats.expon(scale=1 / 3)),
        (Poisson(2.5), stats.poisson(2.5)),
        (Bernoulli(0.3), stats.bernoulli(0.3)),
        (Rademacher(), stats.rv_discrete(values=([-1, 1], [0.5, 0.5]))),
        (Density(lambda x: 2 * x, 0, 1), stats.beta(2, 1)),
        (Density(lambda x: x * sp.exp(-x), 0), stats.gamma(2)),
        (Density(sp.exp, high=0), stats.weibull_max(1)),
    ],
    ids=lambda law: type(law).__name__,
)
def test_a_law_is_scipys(law, same):
    """The entropy is computed from the formula that proofs use, and the moments from what is drawn."""
    Z = sl.RandomVariable("Z", law=law)
    assert sl.evaluate(law.entropy()) == pytest.approx(same.entropy(), abs=1e-6)
    assert (sl.evaluate(E(Z)), sl.evaluate(Var(Z))) == pytest.approx((same.mean(), same.var()), abs=1e-4)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Normal(0, 0),
        lambda: Uniform(2, 1),
        lambda: Uniform(0, sp.oo),
        lambda: Exponential(-1),
        lambda: Bernoulli(1.5),
        lambda: Density(lambda x: x, 1, 0),
        lambda: HasLaw(sl.RandomVector("x", 2), Normal()),
        lambda: HasLaw(X, stats.norm()),
        lambda: sl.RandomVariable("X", law=stats.norm()),
        lambda: sl.RandomVariable("X", law=Normal(), positive=True),
        lambda: sl.IIDSequence("Z", 3, law=Normal()),
        lambda: Normal().divergence(Poisson(1)),
        lambda: sl.check(X >= 0, given=HasLaw(X, Normal(Y, 1))),
        lambda: sl.check(X >= 0, given=HasLaw(X, Normal(a, 1)).subs(a, Y)),
    ],
)
def test_what_is_no_law_is_refused(make):
    with pytest.raises(sl.InvalidExpression):
        make()


def test_a_density_that_is_none_proves_nothing():
    with pytest.raises(sl.ContradictoryHypotheses):
        sl.check(sp.Eq(E(X), sp.Rational(1, 3)), given=HasLaw(X, Density(lambda x: x, 0, 1)))


@pytest.mark.parametrize("expr", [HasLaw(X, Normal(a, s)), Normal(a, s).divergence(Uniform()), Poisson(s).entropy()])
def test_a_law_survives_substitution_pickling_and_the_way_back(expr):
    translator = Translator([expr])
    assert translator.sympy(translator.term(expr)) == pickle.loads(pickle.dumps(expr)) == expr
    assert expr.subs(s, 2).free_symbols == expr.free_symbols - {s}
    assert "mathrm" in sp.latex(expr) or "mathcal" in sp.latex(expr)


@pytest.mark.parametrize("other", [Exponential(1), Normal(0, 2), Normal(s, 1), Rademacher()], ids=str)
def test_two_laws_for_one_variable_are_a_contradiction(other):
    with pytest.raises(sl.ContradictoryHypotheses):
        sl.check(sp.Eq(E(X), 0), given=[HasLaw(X, Normal(0, 1)), HasLaw(X, other)])


def test_two_laws_that_may_be_one_are_no_contradiction():
    assert sl.check(sp.Eq(E(X), 0), given=[HasLaw(X, Normal(0, 1)), HasLaw(X, Normal(a, 1))])


def test_a_certificate_shows_a_law_by_name():
    Z = sl.IIDSequence("Z", law=Poisson(s))
    lines = echo(Translator().statement(E(Z[1]) >= 0, [HasLaw(sp.log(X), Exponential(1 / v))])).splitlines()
    shown = [line[9:] for line in lines]
    assert {"Z_i ∼ Poisson(s) for all i ∈ ℤ", "v ≠ 0 and (X > 0 almost surely)"} <= {*shown}
    assert any("∼ Exp(rate" in line for line in shown)
    assert max(map(len, shown)) < 60


def test_a_certificate_does_not_believe_the_label_of_a_law():
    said, meant = (Translator().term(HasLaw(X, Exponential(rate))) for rate in (1, 2))
    assert "∼" not in echo(Statement(said.with_args(meant.args[0], *said.args[1:])))
