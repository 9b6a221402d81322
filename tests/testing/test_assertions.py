import pytest
import sympy as sp

import symlearn as sl
from symlearn import Derivation, E, P

x, X, t = sp.Symbol("x", real=True), sl.RandomVariable("X"), sp.Symbol("t", positive=True)
TRUE, FALSE = x**2 + 1 >= 2 * x, x**2 >= x
sound = Derivation((x + 1) ** 2).eq(x**2 + 2 * x + 1).ge(2 * x + 1)
slipped = Derivation((x + 1) ** 2).eq(x**2 + 2 * x + 1).ge(x**2)


def message(assertion, *arguments, **options):
    with pytest.raises(AssertionError) as failure:
        assertion(*arguments, **options)
    return str(failure.value)


def test_proved():
    sl.assert_proved(TRUE)
    sl.assert_proved(FALSE, given=[x >= 1])
    sl.assert_proved(sound)
    assert message(sl.assert_proved, FALSE).startswith("refuted")
    assert "the derivation is refuted" in message(sl.assert_proved, slipped)


def test_refuted():
    assert sl.assert_refuted(FALSE).counterexample is not None
    assert "step 2" in sl.assert_refuted(slipped).reason.lower()
    assert message(sl.assert_refuted, TRUE).startswith("not refuted, but proved")
    assert message(sl.assert_refuted, sound).startswith("not refuted, but proved")
    assert message(sl.assert_refuted, sl.Hold(x) / x > 0).startswith("not refuted, but undefined")
    assert message(sl.assert_refuted, False).startswith("not refuted, but unknown")


def test_consistent():
    markov = P(t <= X) <= E(X) / t
    assert sl.assert_consistent(markov, given=[X >= 0], seed=5, settings=6).seed == 5
    assert sl.assert_consistent(sl.catalogue["markov"], settings=6).consistent
    assert "violated" in message(sl.assert_consistent, markov)
    assert "step 2" in message(sl.assert_consistent, slipped)


def test_a_claim_that_was_not_put_to_a_test_fails():
    assert "not tested" in message(sl.assert_consistent, x > 0, given=[sp.exp(x) < x], settings=2)


@pytest.mark.parametrize("assertion", [sl.assert_proved, sl.assert_refuted, sl.assert_consistent])
def test_hypotheses_are_not_added_to_a_derivation(assertion):
    with pytest.raises(sl.SymlearnError, match="leave out given="):
        assertion(slipped, given=[x > 0])


def test_the_seed_comes_from_the_environment(monkeypatch):
    monkeypatch.setenv("SYMLEARN_SEED", "7")
    assert sl.assert_consistent(TRUE, settings=2).seed == 7
    monkeypatch.setenv("SYMLEARN_SEED", "seven")
    with pytest.raises(sl.SymlearnError, match="SYMLEARN_SEED"):
        sl.assert_consistent(TRUE)
