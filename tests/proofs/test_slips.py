import time

import pytest
from symlearn.proofs.slips import SLIPS

import symlearn as sl

CHECKS = {slip.name: slip.check for slip in SLIPS}

# What the reader must be told, beside "refuted".
TOLD = {
    "inverted-units": ["x₁ = ", "x₂ = "],
    "signed-regression-function": ["(X, Y) is"],
    "signed-threshold": ["(X, Y) is", "with probability"],
    "hoeffding-for-the-erm": ["needs independent terms", "ĥ depends on S"],
    "unbiased-training-error": ["L_D(ĥ) is random"],
    "constant-risk": ["L_D(ĥ) is random"],
    "hoeffding-without-independence": ["n = ", "for all i at once, Z[i] is"],
    "mcdiarmid-without-independence": ["n = ", "f(z) = ", "for all i at once, Z[i] is"],
    "hoeffding-with-four": ["n = ", "independently for each i, Z[i] is"],
    "arbitrary-comparator": ["N = 2", "h = ", "when (X_S[1], Y_S[1]) = "],
    "sure-generalization": ["δ = ", "when (X_S[1], Y_S[1]) = "],
    "sauer-for-few-points": ["d = ", "m = ", "H = {"],
    "linear-is-not-everything": ["(X, Y) is"],
    "perceptron-without-squares": ["T = 2; d = 2", "(1, 0)", "(0, 1)"],
    "overshooting-step": ["f(x) = ⟨x, x⟩/2"],
    "half-symmetrisation": ["F = {", "X is"],
    "mean-of-a-supremum": ["F = {h₁, h₂}", "X is"],
}


def test_every_slip_has_its_test():
    assert set(CHECKS) == {*TOLD, "dividing-by-a-vector"}


@pytest.mark.parametrize("name", TOLD)
def test_a_slip_is_refuted_in_words_that_teach(name, monkeypatch):
    monkeypatch.setattr(time, "monotonic", time.process_time)  # so that a loaded machine reaches the same verdicts
    result = CHECKS[name]()
    verdict = getattr(result, "verdict", result)
    assert verdict.status == "refuted"
    assert [words for words in TOLD[name] if words not in verdict.reason] == []


def test_dividing_by_a_vector_is_ill_typed():
    with pytest.raises(sl.ShapeError, match="ill-typed: w is a vector"):
        CHECKS["dividing-by-a-vector"]()
