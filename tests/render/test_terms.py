import math
import random
import re
from fractions import Fraction

import pytest
import sympy as sp

import symlearn as sl
from symlearn.kernel.binding import apply, lam
from symlearn.kernel.build import ONE, TRUE, between, eq, exists, exp, expect, for_range, forall, identity, ite, log
from symlearn.kernel.errors import SortError, TooLarge
from symlearn.kernel.terms import (
    BOOL,
    INT,
    MAX_DEPTH,
    OPERATORS,
    REAL,
    Operator,
    _operators,
    function_sort,
    make,
    matrix_sort,
    node,
    num,
    variable,
)
from symlearn.language.translator import Translator, to_term
from symlearn.render.latex import latex
from symlearn.render.text import text
from symlearn.theories.calculus.limits import APPROACHES
from symlearn.theories.functions import _FUNCTIONS, Function

a, b, c, t, x = map(variable, "abctx")
i, m, n, d = (variable(name, INT) for name in "imnd")
X, Y = variable("X", random=True), variable("Y", random=True)
Z = variable("Z", function_sort(INT, REAL), random=True)
A, w, y = variable("A", matrix_sort(m, d)), variable("w", matrix_sort(d, 1)), variable("y", matrix_sort(m, 1))
H = variable("H", function_sort(REAL, BOOL))
HALF = Fraction(1, 2)


def total(body, low=1, high=n):
    return node("sum", lam(INT, body, "i"), low, high)


def z(index):
    return apply(Z, index)


MUTUAL, ALIKE = node("mutual", lam(INT, z)), forall(INT, lambda k: node("same_law", z(k), z(ONE)))

CASES = [
    (-a + b, "b − a", "b - a"),
    (-a - b, "−a − b", "-a - b"),
    (a - (b + c), "a − (b + c)", "a - (b + c)"),
    (a / (b * c), "a/(bc)", r"\frac{a}{bc}"),
    (num(2) * 3 * num(2) ** n, "2·3·2^n", r"2 \cdot 3 \cdot 2^n"),
    ((-a) ** 2 - a**2, "(−a)² − a²", "(-a)^2 - a^2"),
    ((a**b) ** c, "(a^b)^c", "(a^b)^c"),
    (a ** (b / 2), "a^{b/2}", "a^{b/2}"),
    (a**-HALF, "1/√a", r"\frac{1}{\sqrt{a}}"),
    (a**HALF * b**HALF, "√a √b", r"\sqrt{a}\sqrt{b}"),
    (log(a) ** 2, "(log(a))²", r"(\log a)^2"),
    (exp(t * X), "exp(tX)", "e^{tX}"),
    (exp(-(t**2) / 2), "exp(−t²/2)", r"\exp\biggl(-\frac{t^2}{2}\biggr)"),
    (exp(x) * variable("e"), "e exp(x)", r"e\exp(x)"),
    (total(z) / (2 * m), "(1/(2m)) Σ_{i=1}^n Z_i", r"\frac{1}{2m}\sum_{i=1}^n Z_i"),
    (total(z) * a, "a Σ_{i=1}^n Z_i", r"a\sum_{i=1}^n Z_i"),
    (total(lambda k: z(k) + 1), "Σ_{i=1}^n (Z_i + 1)", r"\sum_{i=1}^n(Z_i + 1)"),
    (total(lambda k: z(k) * z(i)), "Σ_{j=1}^n Z_j Z_i", r"\sum_{j=1}^n Z_j Z_i"),
    (total(lambda k: total(lambda j: z(k + j))), "Σ_{i=1}^n Σ_{j=1}^n Z_{i+j}", r"\sum_{i=1}^n\sum_{j=1}^n Z_{i+j}"),
    (total(lambda k: node("entry", y, k, 0) * k, 0, m - 1), "Σ_{i=0}^{m−1} iy[i]", r"\sum_{i=1}^m y_i(i - 1)"),
    (node("entry", A, 0, i), "A[0, i]", "A_{1,i+1}"),
    (A.T @ (A @ w - y) / m, "(1/m)Aᵀ(Aw − y)", r"\frac{1}{m}A^\top(Aw - y)"),
    (node("pinv", A).T, "(A†)ᵀ", r"(A^\dagger)^\top"),
    (node("inverse", A.T @ A + t * identity(d)), "(AᵀA + tI_d)⁻¹", r"(A^\top A + tI_d)^{-1}"),
    (node("gradient", lam(w.sort, lambda v: node("norm", v) ** 2), w), "∇_w ‖w‖²", r"\nabla_w\lVert w\rVert^2"),
    (
        node("derivative", lam(REAL, lambda u: u * x, "x"), x),
        "[(d/dx′)x′x]_{x′=x}",
        r"\biggl[\frac{\mathrm{d}}{\mathrm{d}x'}x'x\biggr]_{x'=x}",
    ),
    (node("cond", Y, X), "E[Y | X]", r"\mathbb{E}[Y \mid X]"),
    (node("cond", node("indicator", eq(Y, 1)), X), "P(Y = 1 | X)", r"\mathbb{P}(Y = 1 \mid X)"),
    (expect(X) ** 2, "(E[X])²", r"(\mathbb{E}[X])^2"),
    (node("indicator", node("ge", X, t)), "1{X ≥ t}", r"\mathbf{1}\{X \ge t\}"),
    (eq(a > 0, ~eq(b, 0)), "a > 0 ⟺ b ≠ 0", r"a > 0 \iff b \ne 0"),
    ((a > 0) | ((b > 0) & (c > 0)), "a > 0 or (b > 0 and c > 0)", r"a > 0\text{ or }(b > 0\text{ and }c > 0)"),
    (
        for_range(1, n, lambda k: between(a, z(k), b)),
        "a ≤ Z_i ≤ b for all i = 1, …, n",
        r"a \le Z_i \le b\text{ for all }i = 1, \dots, n",
    ),
    (MUTUAL, "Z₁, Z₂, … are independent", r"Z_1, Z_2, \dots\text{ are independent}"),
    (MUTUAL & ALIKE, "Z₁, Z₂, … are i.i.d.", r"Z_1, Z_2, \dots\text{ are i.i.d.}"),
    (
        node("inf", lam(REAL, lambda h: h**2, "h"), lam(REAL, lambda h: apply(H, h))),
        "inf_{h∈H} h²",
        r"\inf_{h \in H}h^2",
    ),
    (
        node("named", a - b, data=("group", "50% gap")) + c,
        "[50% gap: a − b] + c",
        r"\underbrace{a - b}_{\text{50\% gap}} + c",
    ),
    (node("named", a + b, data=("unheard of",)) * c, "c(a + b)", "c(a + b)"),
]


@pytest.mark.parametrize(("term", "plain", "typeset"), CASES, ids=[case[1] for case in CASES])
def test_textbook_forms(term, plain, typeset):
    assert (text(term), latex(term)) == (plain, typeset)


def test_the_order_of_quantifiers_is_plain():
    formula = forall(REAL, lambda u: exists(INT, lambda k: u < k, "k"), "u")
    assert text(formula) == "for all u ∈ ℝ, u < k for some k ∈ ℤ"
    assert text(forall(INT, lambda k: (k > 0) >> (k >= 1), "k")) == "k ≥ 1 for all k ∈ ℤ such that k > 0"


def test_a_root_that_sympy_split_is_one_piece():
    delta, size = sp.Symbol("delta", positive=True), sp.Symbol("n", positive=True, integer=True)
    assert sl.latex(sp.sqrt(sp.log(2 / delta) / (2 * size))) == r"\sqrt{\frac{\log(2/\delta)}{2n}}"
    assert latex(to_term(delta * sp.sqrt(2 * sp.log(size)))) == r"\delta\sqrt{2\log n}"
    real = sp.Symbol("n", positive=True)
    said = Translator().statement(sp.sqrt(sp.log(2 / delta) / (2 * real)) < 1)
    assert latex(said.claim, said.given) == r"\sqrt{\frac{\log(2/\delta)}{2n}} < 1"


@pytest.mark.parametrize(
    ("name", "plain", "typeset"),
    [
        ("eps", "ε", r"\varepsilon"),
        ("lam", "λ", r"\lambda"),
        ("eta", "η", r"\eta"),
        ("sigma2", "σ₂", r"\sigma_2"),
        ("w_star", "w*", "w^*"),
        ("hhat", "ĥ", r"\hat{h}"),
        ("x_1", "x₁", "x_1"),
        ("x_1_hat", "x̂₁", r"\hat{x}_1"),
        ("h_bayes", "h_bayes", r"h_{\mathrm{bayes}}"),
        (r"\theta", "θ", r"\theta"),
        (r"\mathcal{L}_{\mathrm{reg}}", "L_reg", r"\mathcal{L}_{\mathrm{reg}}"),
        ("w^{(t)}", "w^(t)", "w^{(t)}"),
        ("cost", "cost", r"\mathrm{cost}"),
        (r"\input{x}", r"\input{x}", r"\textup{\textbackslash{}input\{x\}}"),
        ("a\x1b[2J", r"a\x1b[2J", r"\textup{a{[}U+001B{]}[2J}"),
    ],
)
def test_names(name, plain, typeset):
    assert (text(variable(name)), latex(variable(name))) == (plain, typeset)


@pytest.mark.parametrize(
    ("name", "arguments", "plain", "typeset"),
    [
        ("mystery", [x], "(mystery(x))²", r"(\operatorname{mystery}(x))^2"),
        ("mystery", [a, b], "(mystery(a, b))²", r"(\operatorname{mystery}(a, b))^2"),
        ("mystery", [], "mystery²", r"\mathrm{mystery}^2"),
        ("tan", [x], "(tan(x))²", r"(\tan x)^2"),
    ],
)
def test_a_new_function_prints_by_its_name(monkeypatch, name, arguments, plain, typeset):
    monkeypatch.setitem(_FUNCTIONS, name, Function("scalar " * len(arguments)))
    monkeypatch.setitem(_operators, name, Operator(lambda *_: REAL))
    term = node(name, *arguments) ** 2
    assert (text(term), latex(term)) == (plain, typeset)


def test_two_symbols_never_look_alike():
    assert text(variable("eps") - variable("epsilon")) == "ε − epsilon"
    assert text(forall(REAL, lambda e: e < variable("eps"), "epsilon")) == "ε′ < ε for all ε′ ∈ ℝ"


def _one_of_each_operator():
    square = A.T @ A
    scalar, condition = (lambda v: v * v if v.sort.scalar else node("norm", v)), (lambda v: TRUE)
    binders = [lam(sort, body) for sort in (INT, REAL, w.sort) for body in (scalar, condition)]
    pool = [x, n, X > 0, w, square, *binders, lam(INT, lambda k: lam(INT, lambda j: k + j))]
    pool.insert(0, node("stretch", binders[0], 1, n))
    shapes = [(), *((p,) for p in pool), *((p, q) for p in pool for q in pool)]
    shapes += [(p, n, n) for p in pool] + [(x,) * 4, (pool[-1], n, n, n), (node("tuple", x, n), num(1))]
    for op in OPERATORS.keys() - {"var", "num", "bound", "named"}:
        datas = [None, *APPROACHES, REAL, square.sort, matrix_sort(2, 2)]
        found = [term for data in datas if (term := _first_fit(op, shapes, data)) is not None]
        assert found, op
        yield from found


def _first_fit(op, shapes, data):
    for args in shapes:
        try:
            return make(op, args, data)
        except (SortError, AttributeError):
            continue
    return None


def test_every_operator_prints_and_compiles(typeset):
    terms = [*_one_of_each_operator(), *(case[0] for case in CASES), ite(a > 0, a, ite(b > 0, b, c))]
    assert all(text(term) for term in terms)
    body = "\n".join(rf"\[{latex(term)}\]" for term in terms)
    typeset(rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}")


@pytest.mark.parametrize(
    "wrap",
    [exp, lambda u: a**u, lambda u: 1 / u, lambda u: node("abs", u), lambda u: u - 1, lambda u: total(lambda k: u)],
)
def test_the_deepest_term_prints(wrap):
    term = x
    with pytest.raises(TooLarge):
        while True:
            term = wrap(term)
    assert term.depth > MAX_DEPTH - 3
    assert "x" in text(term)
    assert "x" in latex(term)


def test_a_formula_too_long_to_print_is_refused():
    term = x
    for _ in range(17):
        term = term * (term + 1)
    assert "too long to print" in text(term)
    with pytest.raises(TooLarge):
        latex(term)


VALUES = {"a": 1.3, "b": 0.7, "c": 2.1}


def _random_term(rng, depth):
    """A term with its value, which is computed here and not from anything printed."""
    if not depth or rng.random() < 0.15:
        name, number = rng.choice("abc"), Fraction(rng.choice([-3, -1, 1, 2, 6]), rng.choice([1, 1, 2, 3]))
        return (variable(name), VALUES[name]) if rng.random() < 0.6 else (num(number), float(number))
    (s, u), (r, v) = _random_term(rng, depth - 1), _random_term(rng, depth - 1)
    return rng.choice(
        [
            lambda: (s + r, u + v),
            lambda: (s - r, u - v),
            lambda: (s * r, u * v),
            lambda: (s * r, u * v),
            lambda: (s / r, u / v),
            lambda: (s**2, u**2),
            lambda: (s**-3, u**-3),
            lambda: (s**r, math.pow(u, v)),
            lambda: (s**HALF * num(2) ** HALF / 4, math.sqrt(2 * u) / 4),
            lambda: (s**-HALF * num(6) ** -HALF, 1 / math.sqrt(6 * u)),
            lambda: (log(s), math.log(u)),
            lambda: (exp(s), math.exp(u)),
            lambda: (total(lambda k: s, 1, 3), 3 * u),
        ]
    )()


class Reader:
    """Evaluates LaTeX as a mathematician reads it. `\\log` and `\\sum` take in every factor that follows them."""

    def __init__(self, source):
        source = re.sub(r"\\(bigg?[lr]|left|right|,)", "", source)
        self.tokens = [*re.findall(r"\\sum_\{\w=1\}\^3|\\[a-z]+|(?<=\^)\d|\d+|\S", source), ""]

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens[0] in wanted else None

    def sum(self):
        value = -self.quotient() if self.take("-") else self.quotient()
        while sign := self.take("+", "-"):
            value += self.quotient() * (1 if sign == "+" else -1)
        return value

    def quotient(self):
        value = self.product()
        return value / self.power() if self.take("/") else value

    def product(self):
        value = self.power()
        while self.take(r"\cdot") or self.tokens[0] not in ("", "+", "-", "/", ")", "}"):
            value *= self.power()
        return value

    def power(self):
        base = self.atom()
        return math.pow(base, self.atom()) if self.take("^") else base

    def atom(self):
        token = self.tokens.pop(0)
        if token in "({":
            value = self.sum()
            assert self.take(")" if token == "(" else "}")
            return value
        if token.startswith(r"\sum"):
            return 3 * self.quotient()
        if token == r"\frac":
            return self.atom() / self.atom()
        if token in (r"\log", r"\exp", r"\sqrt"):
            return getattr(math, token[1:])(self.atom() if self.tokens[0] in "({" else self.quotient())
        return (VALUES | {"e": math.e}).get(token) or float(token)


def test_what_is_printed_reads_back_with_the_same_value():
    rng, checked = random.Random(0), 0
    while checked < 1500:
        try:
            term, value = _random_term(rng, 4)
        except (ValueError, ArithmeticError):
            continue
        if 1e-6 < abs(value) < 1e6:
            reader = Reader(latex(term))
            assert (reader.sum(), reader.tokens) == (pytest.approx(value, rel=1e-6), [""]), latex(term)
            checked += 1
