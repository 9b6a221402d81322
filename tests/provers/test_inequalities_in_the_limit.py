"""What holds of the first n terms or events holds of them all."""

import pytest
import sympy as sp
from sympy import Sum, oo

import symlearn as sl
from symlearn import Exists, ForAll, P

i, k = sp.symbols("i k", integer=True)
p, A, Z = sp.IndexedBase("p", real=True), sl.EventSequence("A"), sl.RandomSequence("Z")
every, later = (i, 1, oo), (i, 3, oo)

TRUE = {
    "a term": (p[k] <= 2, k >= 1, ForAll(p[i] >= 0, every), Sum(p[i], every) <= 2),
    "the union bound": (P(Exists(A[i], later)) <= Sum(P(A[i]), later), Sum(P(A[i]), later) <= 1),
    "bounds on the chances": (
        P(Exists(Z[i] > i, every)) <= Sum(p[i] / 2, every),
        ForAll(P(Z[i] > i) <= p[i] / 2, every),
        Sum(p[i], every) <= 1,
    ),
}


@pytest.mark.parametrize("name", TRUE)
def test_it_is_proved(name):
    claim, *given = TRUE[name]
    sl.assert_proved(claim, given=given)


def test_a_term_before_the_first_is_not_bounded():
    given = [k >= 0, ForAll(p[i] >= 0, every), Sum(p[i], every) <= 2]
    assert not sl.check(p[k] <= 2, given=given, timeout=1)


def test_weights_that_sum_to_one_are_sampled():
    given = [ForAll(p[i] > 0, every), Sum(p[i], every) <= 1]
    sl.assert_consistent(p[1] + p[2] <= 1, given=given, settings=2)
    with pytest.raises(AssertionError):
        sl.assert_consistent(p[1] + p[2] <= sp.S.Half, given=given, settings=2)
