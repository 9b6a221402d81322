"""How one formula is read, and what is refused."""

import pytest

from symlearn.checking.instance_words import describe
from symlearn.kernel.build import log
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import OPERATORS, _operators, node
from symlearn.parsing.errors import IllTyped, Unreadable
from symlearn.parsing.strings import terms_of
from symlearn.refuters import Search
from symlearn.render.text import text
from symlearn.theories.functions import _FUNCTIONS, HALF, Function

FACTS = [
    r"A, B \in \mathbb{R}^{d \times d}, M \in \mathbb{R}^{m \times d}, u, v \in \mathbb{R}^d",
    r"\mathbf{w} \in \mathbb{R}^d",
    r"X, Y random, f function, g(z) := z^3, h(y, z) := y - z, n \in \mathbb{N}",
]


def term(source):
    return terms_of([source], FACTS)[0][0]


@pytest.mark.parametrize(
    ("source", "meaning"),
    [
        (r"y^{(2)}", "y₂"),
        (r"x^23", "3x²"),
        (r"\frac12x", "x/2"),
        (r"e^{-2x}", "exp(−2x)"),
        (r"AB - BA", "AB − BA"),
        (r"A'u", "Aᵀu"),
        (r"A^{\mathrm{T}} B^T", "AᵀBᵀ"),
        (r"|A|", "det(A)"),
        (r"M^+", "M†"),
        (r"\|A\|_2", "‖A‖_op"),
        (r"||u||^2", "‖u‖²"),
        (r"u_2", "u[1]"),
        (r"a(x + 1)^2 - a", "a(x + 1)² − a"),
        (r"f(x + 1)^2", "f(x + 1)²"),
        (r"g(x + 1)", "(x + 1)³"),
        (r"\sum_{i=1}^n a_i + c", "Σ_{i=1}^n a_i + c"),
        (r"\Pr[|X| > t \mid Y > 0]", "P(|X| > t | Y > 0)"),
        (r"E(X | Y)", "E[X | Y]"),
        (r"\mathbb{V}[X] - Cov(X, Y)", "Var(X) − Cov(X, Y)"),
        (r"\mathbb{1}_{\{x \le 0\}}", "1{x ≤ 0}"),
        (r"\underbrace{x - 1}_{= y} + z", "x + z − 1"),
        (r"{\color{red} x} + \boxed{y} \,\! \label{a}", "x + y"),
        (r"(x - 1)_+", "max(x − 1, 0)"),
        (r"x_{\,} + x_1", "x + x₁"),
        (r"ln 2x", "log(2x)"),
        (r"\operatorname{floor} x + abs(y)", "⌊x⌋ + |y|"),
        ("α² − ε ≤ x₁", "α² − ε ≤ x₁"),
    ],
)
def test_reading(source, meaning):
    assert text(term(source)) == meaning


@pytest.mark.parametrize(
    ("source", "plainer"),
    [
        (r"\log_2 x \log y", r"\frac{\log(x)}{\log(2)} \cdot \log(y)"),
        (r"\sin^2 x", r"(\sin(x))^2"),
        (r"a / b \cdot c", r"\frac{ac}{b}"),
        (r"u^\top v u", r"\langle u, v \rangle u"),
        (r"A u^\top v", r"\langle u, v \rangle A"),
        (r"u \cdot v", r"\sum_{k=1}^d u_k v_k"),
        (r"\|u\|_1", r"\sum_k |u_k|"),
        (r"(Au)_1", r"\sum_{j=1}^d A_{1j} u_j"),
        (r"\sum_{k=1}^n \sum_{l \ne k} a_l", r"(n - 1) \sum_{k=1}^n a_k"),
        (r"\sum_{1 \le i < j \le n} 1", r"\binom{n}{2}"),
        (r"\prod_{i=1}^n a_i \prod_{j=1}^n b_j", r"\prod_{i=1}^n (a_i b_i)"),
        (r"1^2 + 2^2 + \dots + n^2", r"\frac{n(n+1)(2n+1)}{6}"),
        (r"\sum_{y \in \{0, 2\}} y x", "2x"),
        (r"g''(2x)", "12x"),
        (r"\frac{dg}{dx}(x) + \frac{dg}{dz}(2)", "3x^2 + 12"),
        (r"\frac{\partial h}{\partial z}(y, z)", "-1"),
        (r"\sum_{1 \le i, j \le n} i", r"n^2 (n + 1)/2"),
        (r"\frac{d}{dx} g(x) \Big|_{x=2}", "12"),
        (r"\frac{\partial}{\partial a_1} (a_1 a_2 + \sum_{i=1}^2 a_i)", "a_2 + 1"),
        (r"\frac{\partial}{\partial u_1} u^\top v", "v_1"),
        (r"\sum_{k=1}^n h(k, 1)", r"\frac{n(n-1)}{2}"),
        (r"\begin{pmatrix} u \\ 1 \end{pmatrix}^\top \begin{pmatrix} v \\ x \end{pmatrix}", r"u^\top v + x"),
        (r"M_{1,:} u", r"(Mu)_1"),
    ],
)
def test_same_value(source, plainer):
    (left, right), given = terms_of([source, plainer], FACTS)
    search = Search(Statement(node("eq", left, right), given), thorough=False)
    finding = search.run(1)
    assert finding is None or finding.status == "undefined", describe(finding)
    assert search.passed or finding.status == "undefined"


def test_accents_and_fonts_make_new_symbols():
    names = [r"x", r"\hat x", r"\bar{x}", r"\tilde{x}", r"x^*", r"x_0", r"x_{\text{old}}", r"\mathcal{X}"]
    names += [r"\bar{x}^2", r"\overline{x^2}", r"\overline{xy}"]
    assert len(set(map(term, names))) == len(names)
    assert term(r"\overline{x}") == term(r"\bar x") and term(r"\boldsymbol{w}") == term(r"{\bf w}")


@pytest.mark.parametrize(
    "source",
    [
        r"1/2m",
        r"\log x y",
        r"\log x / n",
        r"\log (1 - p)^n",
        r"2\frac{1}{2}",
        r"{a + b}^2",
        r"x \pm 1",
        r"n!!",
        r"\sin^{-1} x",
        r"\unknown{x}",
        r"(x + 1",
        r"\frac{x}{",
        r"1{,}000",
        r"1 + 3 + \dots + n",
        r"1 + \dots + (2n - 1)",
        r"\overline{x_i^2}",
        r"\log \frac{1}{n} \sum_{i=1}^n a_i",
        r"\prod_{i=1}^n a_i / c",
        r"E(X - a)(Y - b)",
        r"\sum_{k < n} 2^k",
        r"\int_0^1 x",
        r"w^\top x",
        r"10^{10^{10}}",
        r"__import__('os')",
        "(" * 200 + "x" + ")" * 200,
    ],
)
def test_refused(source):
    with pytest.raises(Unreadable):
        term(source)


@pytest.mark.parametrize("source", [r"1/u", r"M + A", r"u^\top M", r"M^{-1}", r"e^u", r"h(1)", r"u_{1,2,3}", "u = n"])
def test_ill_typed(source):
    with pytest.raises(IllTyped):
        term(source)


@pytest.mark.parametrize("source", [r"\operatorname{asinh}(x)", r"\mathrm{arsinh}\, x", r"\arcsinh x", "asinh(x)"])
def test_a_new_record_of_the_kernel_is_read_by_its_name(source, monkeypatch):
    monkeypatch.setitem(_FUNCTIONS, "asinh", Function("scalar", definition=lambda x: log(x + (x**2 + 1) ** HALF)))
    monkeypatch.setitem(_operators, "asinh", OPERATORS["sinh"])
    assert term(source) == node("asinh", term("x"))
