"""Random signs exist."""

import pytest

from symlearn.kernel import logic
from symlearn.kernel.binding import apply
from symlearn.kernel.build import ONE, TRUE, eq, expect, surely
from symlearn.kernel.terms import INT, REAL, function_sort, node, variable
from symlearn.theories.signs import new_signs, random_signs

X, Y = (variable(name, random=True) for name in "XY")
US, ZS = (variable(name, function_sort(INT, REAL), random=True) for name in "UZ")
FIRST = apply(US, ONE)


def supposing(conclusion, *hypotheses):
    proof = logic.conjoin() if conclusion == TRUE else logic.assume(conclusion)
    return logic.conjunct(logic.conjoin(proof, *map(logic.assume, hypotheses)), 0)


def test_new_signs(concludes, refuses):
    theorem = supposing(expect(X) > 0, *random_signs(US, X))
    concludes(new_signs(theorem, US, X), expect(X) > 0, expect(X) > 0)
    refuses(new_signs, theorem, US, Y)


@pytest.mark.parametrize(
    ("signs", "others"),
    [
        (US, US),
        (US, node("tuple", X, FIRST)),
        (variable("u", function_sort(INT, REAL)), X),
        (variable("U", function_sort(INT, INT), random=True), X),
        (node("ite", X > 0, US, ZS), X),
    ],
)
def test_signs_that_need_not_exist_are_refused(refuses, signs, others):
    refuses(new_signs, supposing(TRUE, *random_signs(signs, others)), signs, others)


def test_signs_in_the_conclusion_or_a_hypothesis_are_not_new(refuses):
    refuses(new_signs, logic.assume(node("independent", US, X)), US, X)
    refuses(new_signs, supposing(TRUE, *random_signs(US, X), surely(eq(FIRST, X))), US, X)
