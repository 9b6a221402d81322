import pickle

import numpy as np
import pytest
import sympy as sp
from sympy import stats

import symlearn as sl
from symlearn.kernel.terms import variable
from symlearn.sampling.errors import BadValue
from symlearn.sampling.inputs import symbolic
from symlearn.sampling.inputs.laws import read_law

HALF, X = sp.S.Half, sl.RandomVariable("X")
N, DIE, POISSON, ARCSINE = stats.Normal("N", 0, 1), stats.Die("D"), stats.Poisson("P", 3), stats.Beta("B", HALF, HALF)
t = sp.Symbol("t", real=True)


def read(law):
    return read_law((variable("X"),), law)


@pytest.mark.parametrize("family", symbolic._COUNTERPARTS)
def test_scipys_law_has_sympys_density(family):
    count = len(getattr(stats.crv_types, f"{family}Distribution")._argnames)
    law = getattr(stats, family)("L", *[2, 3, 5][:count])
    same = symbolic.counterpart(law.pspace.distribution)
    for x in same.ppf([0.1, 0.5, 0.9]):
        assert same.pdf(x) == pytest.approx(float(stats.density(law)(x)), rel=1e-10)


@pytest.mark.parametrize(
    ("law", "mean"),
    [
        (ARCSINE, 0.5),
        (stats.Gamma("G", HALF, 4), 2),
        (stats.Gumbel("G", 1, 2), 2 + np.euler_gamma),
        (stats.Kumaraswamy("K", 1, 3), 0.25),
        (stats.ContinuousRV(t, 2 * t, sp.Interval(0, 1)), 2 / 3),
        (stats.given(N, N > 0), (2 / np.pi) ** 0.5),
        (stats.given(DIE, DIE > 3), 5),
        (POISSON, 3),
    ],
)
def test_a_law_has_its_mean_after_pickling(law, mean):
    copy = pickle.loads(pickle.dumps(read(law)))
    assert copy.table().columns[0] @ copy.table().weights == pytest.approx(mean, rel=1e-8)
    assert copy.draw(np.random.default_rng(0), 20_000)[0].mean() == pytest.approx(mean, rel=0.05)
    assert sl.simulate(sl.E(X) <= mean / 2, laws={X: law}).violations


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("law", "cause"),
    [
        (stats.given(ARCSINE, ARCSINE > HALF), "could not be inverted"),
        (stats.given(POISSON, POISSON > 1), "finite or continuous"),
        (stats.given(DIE, DIE > 6), "probability 0"),
        (stats.given(N, N > t), "numbers for its parameters"),
        (stats.Normal("M", N, 1), "numbers for its parameters"),
        (stats.Normal("V", [0, 0], [[1, 0], [0, 1]]), "one sympy.stats variable"),
        (stats.Coin("C"), "numbers for its parameters"),
        (stats.BetaNoncentral("B", 2, 2, 1), "a series"),
    ],
)
def test_any_other_is_refused_with_the_cause(law, cause):
    with pytest.raises(BadValue, match=cause):
        read(law)
