"""What a Rademacher complexity is taken over, and how it is told from another."""

import pytest
import sympy as sp

import symlearn as sl
from symlearn import EmpiricalRademacherComplexity, RademacherComplexity, SetOf
from symlearn.language.translator import to_term
from symlearn.render.text import text

m, (b, c, z) = sp.Symbol("m", integer=True, positive=True), sp.symbols("b c z", real=True)
D, W = sl.Distribution(), sl.RandomVariable("W")
S, H, h = sl.Sample(D, m), sl.HypothesisClass("H", D), sl.Hypothesis("h", D)


def slopes(bound):
    return SetOf(sp.Lambda(z, c * z), c, where=abs(c) <= bound)


@pytest.mark.parametrize("complexity", [RademacherComplexity, EmpiricalRademacherComplexity])
@pytest.mark.parametrize(
    ("members", "loss"),
    [
        (slopes(W), None),
        (slopes(sl.RandomSigns(S)[1]), None),
        (sl.HypothesisClass.where(abs(h(S.X[1])) <= 1, h, "G"), None),
        (H, sl.Loss(lambda yhat, y: S.X[1] * (yhat - y))),
    ],
)
def test_what_is_random_is_not_averaged_with_the_signs(complexity, members, loss):
    with pytest.raises(sl.Unsupported, match="is random"):
        to_term(complexity(members, S, loss))


def test_complexities_under_two_distributions_do_not_look_alike():
    T = sl.Sample(sl.Distribution("Q"), m, "T")
    same = sp.Eq(RademacherComplexity(slopes(b), S), RademacherComplexity(slopes(b), T))
    left, right = text(to_term(sl.ForAll(same, b))).split(" = ")
    assert left.startswith("R_m(") and right.startswith("R_m^Q(")
    assert text(to_term(RademacherComplexity(H, T, sl.Loss()))) == "R_m^Q(l∘H)"
    assert text(to_term(sl.RandomSigns(T)[1])) == "σ_{T,1}"
