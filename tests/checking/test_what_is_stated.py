"""What a derivation or a theorem says that it proved is what it proved."""

import pytest
import sympy as sp

import symlearn as sl
from symlearn import Derivation, Hold
from symlearn.checking.theorem import Result

u, s, a = sp.Symbol("u"), sp.Symbol("s", positive=True), sp.IndexedBase("a")


def test_a_symbol_that_only_a_middle_line_makes_an_integer_is_said_to_be_one():
    chain = Derivation(u**2).eq(u**2 + Hold(0) * a[u]).ge(u)
    assert chain and chain.given == (sp.Eq(sp.floor(u), u),)
    assert Derivation(u**2 + Hold(0) * a[u]).eq(u**2).ge(u).given == ()


def test_a_computed_line_keeps_the_meaning_of_its_symbols():
    chain = Derivation(sp.Derivative(u**2, u)).differentiate().eq(2 * u + Hold(0) * a[u])
    with pytest.raises(sl.InvalidExpression, match="integer=True"):
        bool(chain)


def test_a_parameter_does_not_come_back_without_its_hypotheses():
    with pytest.raises(sl.InvalidExpression, match="minimised over"):
        bool(Derivation(0).le(s + 1 / s).minimise(s).le(2 + s))


def test_a_theorem_in_latex_has_a_claim():
    result = Result(lambda: Derivation("x^2").ge("0"), "square", "Square")
    assert sl.check(result.claim, result.given)


def test_parts_may_declare_one_letter_differently():
    real = sp.Symbol("s", real=True)
    result = Result(lambda: [Derivation(real**2).ge(0), Derivation(s).gt(0)], "signs", "Signs")
    assert result.given == () and result.claim.has(sp.Implies)
    assert sl.check(result.claim)


def test_text_is_not_handed_to_sympy_to_differentiate():
    with pytest.raises(sl.InvalidExpression, match="expected a SymPy expression"):
        sl.differentiate("u^2", u)
