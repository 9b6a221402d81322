import sympy as sp

from symlearn import Indicator
from symlearn.language.classes import Hypothesis, HypothesisClass
from symlearn.language.data import Distribution, Sample
from symlearn.language.losses import Loss
from symlearn.language.risks import (
    ERM,
    BayesPredictor,
    EmpiricalRisk,
    EstimationError,
    ExcessRisk,
    RegressionFunction,
    Risk,
)
from symlearn.language.translator import Translator, to_term
from symlearn.render.latex import latex
from symlearn.render.terminal import statement_text
from symlearn.render.text import text

m, d = sp.symbols("m d", positive=True, integer=True)
D = Distribution(inputs=d, labels=(0, 1))
S, H, loss = Sample(D, m), HypothesisClass("H", D), Loss()
risk, empirical, mistakes = Risk(loss, D), EmpiricalRisk(loss, S), Risk(Loss.zero_one(), D)
h, erm = Hypothesis("h", H), ERM(H, empirical)


def test_the_default_notation():
    assert latex(to_term(risk(erm) - empirical(h))) == r"L_{\mathcal{D}}(\hat{h}_S) - L_S(h)"
    assert latex(to_term(ExcessRisk(h, risk))) == (
        r"\underbrace{L_{\mathcal{D}}(h) - L_{\mathrm{bayes}}}_{\text{excess risk}}"
    )
    assert text(to_term(EstimationError(h, H, risk))) == "[estimation error: L_D(h) − inf_{h′∈H} L_D(h′)]"
    assert text(to_term(loss(h(D.X), D.Y))) == "l_Y(h(X))"
    assert text(to_term(mistakes(BayesPredictor(mistakes)))) == "L_D(h_bayes)"
    assert text(to_term(Indicator(RegressionFunction(D)(D.X) > sp.S.Half))) == "1{η(X) > 1/2}"


def test_different_things_get_different_symbols():
    other = ERM(HypothesisClass.linear(D), empirical)
    assert text(to_term(risk(erm) <= risk(other))) == "L_D(ĥ_{S,1}) ≤ L_D(ĥ_{S,2})"
    assert text(to_term(risk(h) <= mistakes(h))) == "L_D^l(h) ≤ L_D^zero-one(h)"
    assert text(to_term(RegressionFunction(D)(D.X) <= sp.Symbol("eta", real=True))) == "η₁(X) ≤ η"


def test_a_statement_says_what_its_symbols_stand_for(typeset, statement_latex):
    statement = Translator().statement(empirical(erm) <= empirical(h))
    said = " ".join(statement_text(statement).split())
    for phrase in (
        "H a nonempty set of functions ℝ^d → ℝ",
        "l a nonnegative function ℝ × ℝ → ℝ",
        "Write L_S(h) = (1/m) Σ_{i=1}^m l_{Y_i}(h(X_i))",
        "S = ((X₁, Y₁), …, (X_m, Y_m)) consist of independent copies of (X, Y)",
        "Y ∈ {0, 1}",
        "L_S(ĥ_S) ≤ L_S(h′) for all h′ ∈ H",
    ):
        assert phrase in said
    body = statement_latex(statement)
    typeset(rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}\sloppy {body}\end{{document}}")


def test_rows_and_columns():
    matrix, i = sp.MatrixSymbol("X", m, d), sp.Symbol("i", integer=True)
    assert (text(to_term(matrix[i, :])), latex(to_term(matrix[i, :]))) == ("X[i, :]", "X_{i+1,:}")
    assert latex(to_term(matrix[:, 1:3])) == "X_{:,2:3}"
