import pytest
import sympy as sp

import symlearn as sl
from symlearn import Derivation, P, TailBound

X = sl.RandomVariable("X")
m = sp.Symbol("m", integer=True, positive=True)
eps, delta, t = sp.symbols("epsilon delta t", positive=True)


def assumed(bound):
    known = sl.ForAll(P(X >= t) <= bound.subs(eps, t), t)
    return TailBound(Derivation(P(X >= eps), [known]).le(bound), eps)


@pytest.mark.parametrize(
    ("bound", "radius", "size"),
    [
        (2 * sp.exp(-2 * m * eps**2), sp.sqrt(sp.log(2 / delta) / (2 * m)), sp.log(2 / delta) / (2 * eps**2)),
        (sp.exp(-m * eps), sp.log(1 / delta) / m, sp.log(1 / delta) / eps),
        (1 / (m * eps**2), 1 / sp.sqrt(m * delta), 1 / (delta * eps**2)),
    ],
    ids=str,
)
def test_a_tail_bound_a_radius_and_a_sample_size_say_the_same(bound, radius, size):
    tail = assumed(bound)
    assert (tail.radius(delta), tail.sample_size(m, delta)) == (radius, size)
    confidence, guarantee = tail.confidence(delta), tail.guarantee(m, delta)
    assert (confidence.status, confidence.claim) == ("proved", sl.WithHighProbability(X < radius, delta))
    assert (guarantee.status, guarantee.claim) == ("proved", sl.WithHighProbability(X < eps, delta))
    back = TailBound.from_confidence(confidence, delta, eps)
    assert (back.status, back.bound) == ("proved", bound)


def test_the_radius_may_stand_beside_another_term():
    Y = sl.RandomVariable("Y")
    known = sl.ForAll(sp.Implies(t < 1, P(X <= Y + 1 / t) >= 1 - t), t)
    confidence = Derivation(P(X <= Y + 1 / delta), [delta < 1, known]).ge(1 - delta)
    tail = TailBound.from_confidence(confidence, delta, eps)
    assert (tail.status, tail.event, tail.bound) == ("proved", X - Y > eps, 1 / eps)


def test_nothing_is_proved_from_a_false_bound():
    tail = TailBound(Derivation(P(X >= eps)).le(sp.exp(-m * eps)), eps)
    assert tail.confidence(0.05).status == "refuted"


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: assumed(sp.exp(-m * eps)).radius(1.5), "strictly between 0 and 1"),
        (lambda: assumed(sp.exp(-m * eps)).sample_size(sp.Symbol("m"), delta), "assumptions must agree"),
        (lambda: assumed(m / eps).sample_size(m, delta), "does not fall as m grows"),
        (lambda: TailBound(P(X >= eps) <= 1 / eps, eps), "expected a Derivation"),
        (lambda: TailBound(Derivation(P(X <= eps)).ge(1 - delta), eps), "from_confidence"),
    ],
)
def test_bad_input_names_its_cause(attempt, words):
    with pytest.raises(sl.SymlearnError, match=words):
        attempt()
