"""LaTeX in Python."""

import pytest
import sympy as sp

import symlearn as sl
from symlearn.checking.inner import script_of
from symlearn.render.latex import latex


def test_parse_gives_sympy_in_the_symbols_given():
    t, w, Z = sp.Symbol("t", positive=True), sp.MatrixSymbol("w_hat", 3, 1), sl.IIDSequence("Z")
    alpha = sp.Symbol("alpha", real=True)
    parsed = sl.parse(r"\alpha t + \E[Z_1] + \nrm{\hat w}", [t, w, Z], preamble=r"\def\nrm#1{\|#1\|}")
    assert parsed == alpha * t + sl.E(Z[1]) + sl.Norm(w)


def test_parse_cancels_nothing():
    assert sl.check(sl.parse(r"x^2/x = x")).status == "undefined"
    commutator = sl.parse("AB - BA", facts=r"A, B \in \mathbb{R}^{n \times n}")
    assert commutator.is_Matrix and not commutator.is_ZeroMatrix


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("\frac12", "control character"),
        ("2\tau", "took \\t"),
        ("x \ne 0", "took \\n"),
        ("50% x", "comment"),
        (r"w^\top x", r"w \in"),
        (3, "strings"),
    ],
)
def test_parse_says_what_is_wrong(source, said):
    with pytest.raises(sl.Unreadable) as error:
        sl.parse(source)
    assert said in str(error.value)


def test_check_takes_strings_beside_expressions():
    x = sp.Symbol("x", real=True)
    assert sl.check(r"\sqrt{x^2} = x", timeout=60).status == "refuted"
    assert sl.check(r"\sqrt{x^2} = x", given=[x > 0], timeout=60)
    assert sl.check(sp.Eq(sp.Abs(x), x), given=["x > 0"], timeout=60)


def test_a_derivation_prints_in_the_order_written():
    steps = sl.Derivation(r"-a + (z + b) c", timeout=60).eq(r"-a + z c + b c")
    assert steps.status == "proved"
    assert latex(script_of(steps).sides[1]) == "-a + zc + bc"


def test_a_fact_about_a_sympy_symbol_is_a_hypothesis_or_an_error():
    x = sp.Symbol("x", real=True)
    assert sl.check(sp.Eq(x**2, 4), given=["x := 2"], timeout=60)
    assert sl.check(x**2 >= x, given=[r"x \in \mathbb{Z}"], timeout=60)
    with pytest.raises(sl.Unreadable, match="RandomVariable"):
        sl.check(sp.Eq(sl.E(x), x), given=["x random"])
    with pytest.raises(sl.Unreadable, match="law is not read"):
        sl.check("E[X^4] = 3", given=[r"X \sim N(0, 2)"])


def test_symbols_are_one_object_or_any_collection():
    t, a = sp.Symbol("t", positive=True), sp.IndexedBase("a", real=True)
    assert sl.parse("t", iter([t])) == sl.parse("t", t) == t and sl.parse("a_1", a) == a[1]
    with pytest.raises(sl.Unreadable, match="facts="):
        sl.parse("t", "t > 0")
