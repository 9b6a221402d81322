import pytest
import sympy as sp

import symlearn as sl
from symlearn import Derivation, drop, drop_each

x, y = sp.symbols("x y", real=True)
X = sl.RandomVariable("X")


def test_each_hypothesis_is_needed_or_not():
    report = drop_each(Derivation(x**2, [(x >= 0) & (x <= 1), y > 2]).le(x))
    assert {entry.hypothesis: entry.needed for entry in report} == {x >= 0: True, x <= 1: True, y > 2: False}
    assert "Without y > 2: proved all the same" in str(report)


def test_a_term_may_lose_its_value():
    assert drop(Derivation(sp.log(x), [x > 0]).le(x), x > 0).status == "undefined"


@pytest.mark.parametrize("hypothesis", [X >= 0, sp.Le(0, X), "X ≥ 0", sp.Gt(sp.Symbol("t", real=True), 0)], ids=str)
def test_a_hypothesis_is_named_by_a_condition_or_by_its_words(hypothesis):
    assert drop("markov", hypothesis).status == "refuted"


@pytest.mark.parametrize(
    ("theorem", "words"),
    [
        ("hoeffding", "independent"),
        ("ridge-closed-form", "λ > 0"),
        ("erm-estimation-error", "L_S(ĥ_S) ≤"),
        ("finite-class-generalization", "independent"),
        ("finite-class-generalization", "∈ H"),
        ("finite-class-generalization", "≤ 1"),
        ("agnostic-pac", "log"),
        ("realizable-pac", "= 0"),
        ("realizable-pac", "log"),
    ],
)
def test_the_catalogue_needs_what_it_assumes(theorem, words):
    assert drop(theorem, words).status.is_fault


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: drop("markov", X >= 1), "those are: t > 0; X ≥ 0"),
        (lambda: drop("markov", "0"), "could mean any of"),
        (lambda: drop("markow", X >= 0), "did you mean markov"),
        (lambda: drop_each(x >= 0), r"Derivation\(claim, given\).holds\(\)"),
    ],
)
def test_bad_input_names_its_cause(attempt, words):
    with pytest.raises(sl.SymlearnError, match=words):
        attempt()
