"""What a typesetter would otherwise retouch."""

from itertools import count

import pytest
import sympy as sp

import symlearn as sl
from symlearn import Named
from symlearn.kernel.terms import node, variable
from symlearn.render.latex import latex
from symlearn.render.messages import message
from symlearn.render.prose import sentence
from symlearn.render.tex.typeset import paragraph

a, b, p, t, u, v, x = sp.symbols("a b p t u v x", real=True)
n, m, d = sp.symbols("n m d", integer=True, positive=True)
i = sp.Symbol("i", integer=True)
eps, delta = sp.symbols("epsilon delta", positive=True)
A, w, y, z = (
    sp.MatrixSymbol("A", m, d),
    sp.MatrixSymbol("w", d, 1),
    sp.MatrixSymbol("y", m, 1),
    sp.MatrixSymbol("z", d, 1),
)
X, Z, f = sl.RandomVariable("X"), sl.RandomSequence("Z"), sp.Function("f", real=True)
J = Named("$J(w)$", sl.Norm(A * w - y) ** 2)


@pytest.mark.parametrize(
    ("expr", "wanted"),
    [
        (b - a, "b - a"),
        (x**2 + 2 * x + 3, "x^2 + 2x + 3"),
        (sp.expand((a - b) ** 2), "a^2 - 2ab + b^2"),
        (1 + x + x**2 / 2, r"1 + x + \frac{x^2}{2}"),
        (sp.exp(x) - 1 + x, "x + e^x - 1"),
        (t * u + (1 - t) * v, "tu + (1 - t)v"),
        (p * (1 - p), "p(1 - p)"),
        (2 * n * eps**2, r"2n\varepsilon^2"),
        (sp.sqrt(sp.log(2 / delta) / (2 * n)), r"\sqrt{\frac{\log(2/\delta)}{2n}}"),
        (sp.Rational("0.0254") * x, "0.0254x"),
        (x / sp.Rational("0.0254"), r"\frac{x}{0.0254}"),
        (2 * sl.Indicator(X > 0), r"2 \cdot \mathbf{1}\{X > 0\}"),
        (
            abs(sl.E(X) - sp.Sum(Z[i], (i, 1, n)) / n),
            r"\biggl\lvert\frac{1}{n}\sum_{i=1}^n Z_i - \mathbb{E}[X]\biggr\rvert",
        ),
        (sl.Sup(Z[i], (i, 1, n)), r"\max_{i=1,\dots,n}Z_i"),
        (x - Named("gap", a - b), r"x - \underbrace{(a - b)}_{\text{gap}}"),
        (2 * Named("of $a$", a - b), r"2\underbrace{(a - b)}_{\text{of }a}"),
        (Named("gap", a - b) / 2, r"\frac{1}{2}\underbrace{(a - b)}_{\text{gap}}"),
        (x + Named("gap", a - b), r"x + \underbrace{a - b}_{\text{gap}}"),
        (sl.ForAll(sl.ForAll(f(u) <= f(v), v), u), r"f(u) \le f(v)\text{ for all }u, v \in \mathbb{R}"),
        (sl.ForAll(sp.Eq(y[i, 0], Z[i + 1]), (i, 0, m - 1)), r"y_i = Z_i\text{ for all }i = 1, \dots, m"),
        (sp.Identity(d)[:, 0], r"(I_d)_{:,1}"),
        (J <= J.subs(w, z), r"J(w) \le J(z)"),
        (sl.Grad(J, w), r"\nabla_w J(w)"),
        (sp.Integer(10) ** 5000, "1" + "0" * 5000),
    ],
    ids=count(),
)
def test_formulas(expr, wanted):
    assert sl.latex(expr) == wanted


def test_a_symbol_for_a_group_is_defined_and_never_stands_for_two_things():
    V = Named("$V$", a**2 + b**2)
    assert "Write $V = a^2 + b^2$." in sl.latex(sl.check(V >= 0))
    assert sl.latex(V <= V.subs(a, x)) == r"V \le b^2 + x^2"
    assert sl.latex(Named("$x$", a + b) * x) == "x(a + b)"


def test_a_block_vector_and_its_size():
    longer = sp.BlockMatrix([[w], [sp.Matrix([[b]])]])
    printed = sl.latex(sl.check(sl.Dot(longer, longer) >= -1))
    assert r"\begin{pmatrix} w \\ b \end{pmatrix}" in printed and "Suppose" not in printed


def test_a_hypothesis_of_one_part_is_not_put_on_the_others():
    D = sl.Distribution()
    L, h = sl.EmpiricalRisk(sl.Loss(), sl.Sample(D, m)), sl.Hypothesis("h", D)

    @sl.theorem
    def two_parts():
        return [sl.Derivation(L(h) + 1).ge(L(h)), sl.Derivation(L(h) + m, [m >= 1 / eps]).ge(L(h) + 1 / eps)]

    setting, _, parts = repr(sl.show(two_parts, detail="statement")).partition("(a)")
    assert "1/ε" not in setting and "Suppose that m ≥ 1/ε" in parts.partition("(b)")[2]


@pytest.mark.parametrize(
    ("said", "typeset"),
    [
        ("h_{H,1}(0) = -1 is a value", r"$h_{H,1}$(0)~= \ensuremath{-}1 is a value"),
        ("ĥ_S is Markov's, i.i.d. at 1e-09", r"$\hat{h}_S$ is Markov's, i.i.d.\ at 1e-09"),
        ("A least inf_{h′∈H} Σ_{i=1}^m A", r"A least $\inf_{h' \in H}$ $\Sigma_{i=1}^m$ $A$"),
        ("x₁ and Z[i] are sub-Gaussian", r"$x_1$ and $Z[i]$ are sub-Gaussian"),
    ],
)
def test_the_symbols_of_a_counterexample_are_typeset(said, typeset):
    assert paragraph(message(said)) == typeset


def test_what_was_typed_in_latex_keeps_its_order():
    first, second, third = map(variable, "abc")
    typed = -first + third * second + 2 + first**2
    assert latex(node("named", typed, data=("written",))) == "-a + cb + 2 + a^2"
    assert latex(node("named", first, data=("written",)) + first) == "a + a"
    assert latex(typed) == "a^2 + cb - a + 2"


@pytest.mark.parametrize("said", ["x = -1", "a is 0", "eps = 1", "log(x) has no value", "w_1 < 0"])
def test_a_symbol_that_starts_a_sentence_keeps_its_case(said):
    assert (sentence([said]), sentence(["a square"])) == ([said, "."], ["A square", "."])
