"""A learner as a function of its examples, and the empirical risk of examples that are given."""

import pickle

import numpy as np
import pytest
import sympy as sp

import symlearn as sl
from symlearn import Algorithm, ForAll, Replaced, UniformlyStable
from symlearn.kernel.definitions import plain
from symlearn.language.translator import to_term
from symlearn.render.text import text

m, i = sp.Symbol("m", integer=True, positive=True), sp.Symbol("i", integer=True)
beta, w, x, y = sp.symbols("beta w x y", real=True)
labelled, points = sl.Distribution(), sl.Distribution(labels=None)
A, S, z = Algorithm("A", labelled), sl.Sample(labelled, m), sl.VectorSequence("z", None)
distance = sl.Loss.of_hypothesis(points, lambda w, z: (w - z) ** 2, like=w)


def test_stability_bounds_the_change_that_one_example_makes():
    learner, loss = Algorithm("A", points, like=w), sl.Loss.of_hypothesis(points, like=w)
    stable, once = UniformlyStable(learner, loss, m, beta), Replaced(z[1:m], i, y)
    assert text(to_term(stable)) == "A is β-stable for the loss ℓ on m examples"
    change = abs(loss(learner(z[1:m]), x) - loss(learner(once), x))
    everywhere = ForAll(ForAll(ForAll(ForAll(change <= beta, x), y), z), (i, 1, m))
    assert plain(to_term(stable)) == plain(to_term(everywhere))


def test_a_learner_of_predictors_takes_labelled_examples():
    loss, other = sl.Loss(), Replaced(S, 1, (w, beta))
    assert sl.check(loss(A(S)(x), y) <= loss(A(other)(x), y) + 1, UniformlyStable(A, loss, m, 1))
    assert to_term(sl.Risk(loss, labelled)(A(S))).random
    assert pickle.loads(pickle.dumps(A(S))) == A(S) and pickle.loads(pickle.dumps(A)) == A


def test_stability_speaks_only_of_the_labels_that_the_distribution_has():
    learner, u = Algorithm("A", sl.Distribution(labels=(0, 1))), sl.VectorSequence("u", None)
    loss, examples = sl.Loss(), sl.Stretch((z[i], u[i]), (i, 1, m))
    stable, v = UniformlyStable(learner, loss, m, beta), sp.Symbol("v", real=True)
    assert text(to_term(stable)).endswith("on m examples with labels in {0, 1}")
    assert pickle.loads(pickle.dumps(learner)) == learner
    assert sl.check(UniformlyStable(learner, sl.Loss(lambda yhat, y: y * sl.Indicator(yhat > 0)), 1, 1))

    def is_label(value):
        return sp.Eq(value, 0) | sp.Eq(value, 1)

    change = abs(loss(learner(examples)(x), y) - loss(learner(Replaced(examples, 1, (w, v)))(x), y))
    assert sl.check(change <= beta, [stable, ForAll(is_label(u[i]), (i, 1, m)), is_label(v), is_label(y)])


def test_given_examples_have_a_mean_loss_and_a_regularised_minimiser():
    risk, values = sl.EmpiricalRisk(distance, z[2:4]), {z: np.array([9.0, 1, 2, 6])}
    assert sl.evaluate(risk(1), values) == pytest.approx(26 / 3)
    assert sl.evaluate(sl.RegularisedERM(risk, 2), values) == pytest.approx(1)


def test_a_replaced_example_counts_with_its_own_label():
    loss = sl.Loss.of_hypothesis(labelled, lambda w, x, y: w * x + y, like=w)
    risk = sl.EmpiricalRisk(loss, Replaced(S, 2, (x, y)))
    assert sl.evaluate(risk(10), {S.X: [1, 2], S.Y: [3, 4], x: 5, y: 7}) == (13 + 57) / 2


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Algorithm("A"), "expected a symlearn Distribution"),
        (lambda: UniformlyStable(A, distance, m, beta), "does not judge"),
        (lambda: UniformlyStable(sl.Hypothesis("h"), sl.Loss(), m, beta), "expected a symlearn Algorithm"),
        (lambda: sl.EmpiricalRisk(sl.Loss(), z[1:m]), "needs a loss of a hypothesis"),
        (lambda: sl.EmpiricalRisk(distance, S[1:m]), "needs a loss of a hypothesis"),
    ],
)
def test_what_does_not_fit_is_refused(build, message):
    with pytest.raises(sl.InvalidExpression, match=message):
        build()
