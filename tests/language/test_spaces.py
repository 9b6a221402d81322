"""What is proved for any space holds for numbers and vectors."""

import pickle

import pytest
import sympy as sp

import symlearn as sl
from symlearn.language.translator import Translator, to_term
from symlearn.render.text import text

space, (m, d) = sl.Space("U"), sp.symbols("m d", integer=True, positive=True)
i, x, X, f = sp.Symbol("i", integer=True), space.point("x"), space.random("X"), space.function("f")
Z, g = sl.IIDSequence("Z", space), sp.Function("g", real=True)


def unbiased(inputs):
    D = sl.Distribution(inputs=inputs)
    loss, h = sl.Loss(), sl.Hypothesis("h", D)
    return sl.E(sl.EmpiricalRisk(loss, sl.Sample(D, m))(h)), sl.Risk(loss, D)(h)


def test_claims_on_a_space_are_proved_refuted_and_sampled():
    assert sl.check(sl.E(g(X)) <= 1, given=sl.ForAll(g(x) <= 1, x))
    assert sl.check(sp.Eq(sl.E(f(Z[1]) * f(Z[2])), sl.E(f(Z[1])) ** 2), given=sl.Integrable(f(Z[1])))
    wrong = sl.check(sl.E(f(X)) <= f(x))
    assert wrong.status == "refuted" and set(wrong.counterexample.values) == {f, x}
    assert sl.check(sp.Eq(x, space.point("y"))).status == "refuted"
    assert sl.simulate(sl.E(f(X)) ** 2 >= sl.E(f(X) ** 2), trials=100, settings=12).violations


@pytest.fixture(scope="module")
def general():
    left, right = unbiased(space)
    return sl.Derivation(left).eq(right)


@pytest.mark.parametrize("inputs", [None, d, sl.Space("V")], ids=str)
def test_a_result_for_a_space_is_cited_for_other_inputs(general, inputs, tmp_path):
    verdict = sl.check(sp.Eq(*unbiased(inputs)), using=general)
    sl.save_certificate(verdict, tmp_path / "proof.json")
    assert "instantiate_space" in sl.verify_certificate(tmp_path / "proof.json").rules


def test_a_space_is_printed_and_survives(general, tmp_path):
    claim = sl.ForAll(f(x) <= g(X), x)
    assert text(to_term(claim)) == "f(x) ≤ g(X) for all x ∈ U"
    assert r"\mathcal{U}" in sl.latex(claim)
    assert pickle.loads(pickle.dumps(claim)) == claim
    assert to_term(Translator().sympy(to_term(claim))) == to_term(claim)
    assert r"\mathcal{U}" in sl.Result(lambda: general, "unbiased", "Unbiased").latex()
    sl.save_certificate(general, tmp_path / "proof.json")
    assert "X: random point of the space U" in str(sl.verify_certificate(tmp_path / "proof.json"))


def test_a_point_is_no_number_and_of_no_other_space():
    with pytest.raises(sl.SortError):
        to_term(f(sl.Space("V").point("y")))
    with pytest.raises(sl.SortError):
        to_term(f(1))
    with pytest.raises(sl.InvalidExpression):
        sl.E(X)
