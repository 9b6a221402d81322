"""What is printed means what was checked: no two things look alike, and no bracket or hypothesis is lost."""

from itertools import count

import pytest
import sympy as sp

import symlearn as sl
from symlearn import Derivation, E, Named
from symlearn.language.translator import Translator
from symlearn.render.terminal import statement_text

a, b, x, y = sp.symbols("a b x y", real=True)
i, k, p = sp.symbols("i k p", integer=True)
m, d = sp.symbols("m d", integer=True, positive=True)
w, Z, f = sp.MatrixSymbol("w", d, 1), sl.IIDSequence("Z"), sp.Function("f", real=True)


def real(name):
    return sp.Symbol(name, real=True)


def words(shown):
    return " ".join(str(shown).split())


@pytest.mark.parametrize(
    ("expr", "wanted"),
    [
        (w[0, 0] - real("w_1"), "[w]_1 - w_1"),
        (w[0, 0] - real("w_max"), r"w_1 - w_{\mathrm{max}}"),
        (Z[1] - sl.RandomVariable("Z_1"), "Z[1] - Z_1"),
        (sp.pi - real("pi"), r"\operatorname{arccos}(-1) - \pi"),
        (sp.Identity(d) - sp.MatrixSymbol("I_d", d, d), r"\mathrm{Id}_d - I_d"),
        (real("a+b") ** 2, r"(\textup{a+b})^2"),
        (Named("$2x$", a + b) ** 2, "(2x)^2"),
        (Named("$a/b$", x + y) ** 2, "(a/b)^2"),
        (Named("$J(x)$", x**2) <= Named("$J(y)$", y**3), r"J(x) \le y^3"),
        (Named("$J(x)$", x**2) <= Named("$J(y)$", y**2), r"J(x) \le J(y)"),
        (sp.sqrt(k) * sp.sqrt(p), r"\sqrt{k}\sqrt{p}"),
        (sp.sqrt(m + 1) * sp.sqrt(k), r"\sqrt{k(m + 1)}"),
        (
            sp.Subs(sp.Derivative(f(x), x), x, 2 * a) ** 2,
            r"\biggl(\biggl[\frac{\mathrm{d}}{\mathrm{d}x}f(x)\biggr]_{x=2a}\biggr)^2",
        ),
    ],
    ids=count(),
)
def test_in_latex(expr, wanted):
    assert sl.latex(expr) == wanted


@pytest.mark.parametrize(
    ("expr", "wanted"),
    [
        (real(r"\mathbf{x}") - x, r"\mathbf{x} − x"),
        (real("ab") - a * b, "ab − a·b"),
        (sp.Sum(f(k), (k, 1, m)).as_dummy(), "Σ_{i=1}^m f(i)"),
        (sp.Limit(f(k), k, sp.oo), "lim_{k→∞} f(k)"),
        (sp.Limit(f(p), p, sp.oo), "lim_{p→∞,p∈ℤ} f(p)"),
        (sp.Limit(f(real("n")), real("n"), sp.oo), "lim_{n→∞,n∈ℝ} f(n)"),
        (sl.ForAll(sp.Implies(real("n") > 0, real("n") >= 1), real("n")), "n ≥ 1 for all n ∈ ℝ such that n > 0"),
        (sl.ForAll(sp.Implies((k >= x) & (k <= y), f(k) > 0), k), "f(k) > 0 for all k ∈ ℤ such that x ≤ k ≤ y"),
        (sl.ForAll(sp.Implies(sp.Eq(k, x) | sp.Eq(k, y), k > 0), k), "k > 0 for all k ∈ ℤ such that k ∈ {x, y}"),
        (sl.ForAll(sp.Implies(sp.Eq(k, 1) | sp.Eq(k, 2), k > 0), k), "k > 0 for all k ∈ {1, 2}"),
    ],
    ids=count(),
)
def test_in_a_terminal(expr, wanted):
    assert repr(sl.show(expr)) == wanted


def test_entries_counted_from_1_keep_no_trace_of_the_range_from_0():
    assert sl.latex(sl.Exists(w[i, 0] > 0, (i, 0, d - 1))) == r"w_i > 0\text{ for some }i = 1, \dots, d"


def test_a_notations_symbol_takes_no_letter_that_is_in_use():
    data = sl.Distribution()
    risk = sl.Risk(sl.Loss(), data)(sl.Hypothesis("h", data))
    assert sl.latex(sp.exp(x), notation=sl.Notation(symbols={"x": "e"})) == r"\exp(e)"
    assert sl.latex(risk <= x, notation=sl.Notation("mohri", symbols={"x": "R"})) == r"L_{\mathcal{D}}(h) \le R"
    assert sl.latex(x - y, notation=sl.Notation(macros={"why": "y"}, symbols={"x": r"\why"})) == "x - y"


def test_two_sequences_are_not_said_to_be_iid_together():
    statement = Translator().statement(sp.Eq(E(Z[1]), E(sl.IIDSequence("W")[1])))
    assert "W₁, W₂, … be i.i.d. random variables and Z₁, Z₂, … i.i.d." in words(statement_text(statement))


def test_an_arrow_within_a_side_is_not_taken_for_a_step():
    chain = Derivation(sp.Implies(x > 1, y > 0)).iff(sp.Implies(y <= 0, x <= 1))
    assert r"(x > 1 \implies y > 0) &\iff (y \le 0 \implies x \le 1)" in chain.latex()


def test_the_hypothesis_on_a_parameter_that_is_chosen_is_stated():
    u, q = sp.symbols("u q", positive=True)
    chain = Derivation(2 * sp.sqrt(q)).le(u + q / u).minimise(u)
    assert words(chain).startswith("Let q > 0. Let u > 0. Then")


def test_a_false_theorem_says_so_at_every_detail():
    false = sl.Result(lambda: Derivation(x).le(x - 1), "false", "False")
    assert repr(sl.show(false, detail="statement")).startswith("Claim (refuted):")


def test_a_counterexample_has_a_key_to_the_notation():
    chain = Derivation(m * x).le(m + x)
    assert "Here m stands for n." in words(sl.show(chain, notation="bach"))
    assert "Here $m$ stands for $n$." in chain.latex(notation="bach")
    assert "stands for" not in chain.latex() + chain.latex(notation="mohri")


def test_the_key_shows_the_order_of_a_losss_arguments():
    data = sl.Distribution()
    verdict = sl.check(sl.Risk(sl.Loss(), data)(sl.Hypothesis("h", data)) <= 1)
    said = sl.show(verdict, notation="bach").markdown()
    assert r"$l(p, y)$ for $\ell(y, p)$" in said and r"$h(\cdot)$ for $f_{\theta}(\cdot)$" in said


def test_a_name_that_starts_a_counterexample_keeps_its_case():
    cost = sl.RandomVariable("cost")
    assert "Cost" not in str(Derivation(E(cost**2)).le(E(cost) ** 2))


def test_an_empty_subscript_is_printed_beside_a_sequence():
    assert sl.latex(sp.IndexedBase("x")[1] + sp.Symbol("x_{}")).count("x") == 2


def test_a_samples_inputs_together_do_not_look_like_one_input():
    data = sl.Distribution(labels=None)
    whole = sl.Independent(sl.Sample(data, m).X, data.X)
    assert sl.latex(whole).startswith(r"(X_1, X_2, \dots)\text{ and }X")
