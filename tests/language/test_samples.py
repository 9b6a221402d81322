"""Stretches and copies: how they are written, printed, read, evaluated and simulated."""

from fractions import Fraction

import pytest
import sympy as sp

import symlearn as sl
from symlearn import E, Replaced
from symlearn.exact import Instance, Law, Ruling, judge
from symlearn.kernel.binding import lam
from symlearn.kernel.terms import INT, num
from symlearn.language.translator import Translator, to_term
from symlearn.render.text import text

n, k = sp.symbols("n k", integer=True, positive=True)
i, x, eps = sp.Symbol("i", integer=True), sp.Symbol("x", real=True), sp.Symbol("epsilon", positive=True)
f, c = sp.Function("f", real=True), sp.IndexedBase("c", real=True)
W, Z, D = sl.RandomVariable("W"), sl.IIDSequence("Z"), sl.RandomSequence("D")
S = sl.Sample(sl.Distribution(), n)

PRINTED = [
    (f(Z[1:n]), "f(Z₁, …, Z_n)"),
    (f(Z[2:4]), "f(Z₂, Z₃, Z₄)"),
    (E(W, given=Z[1 : k - 1]), "E[W | Z₁, …, Z_{k−1}]"),
    (E(W, given=Z[1:0]), "E[W | ()]"),
    (E(W, given=Z[k:n]), "E[W | Z_k, …, Z_n]"),
    (E(W, given=Z[k + 1 : 1]), "E[W | (Z_j)_{j=k+1}¹]"),
    (f(Z[n + 1 : n]), "f((Z_j)_{j=n+1}^n)"),
    (f(Replaced(Z[1:n], k, x)), "f(Z₁, …, Z_{k−1}, x, Z_{k+1}, …, Z_n)"),
    (f(Replaced(Z[1:n], 1, x)), "f(x, Z₂, …, Z_n)"),
    (f(Replaced(Z[1:3], 2, x)), "f(Z₁, x, Z₃)"),
    (f(sl.Stretch(i * Z[i], (i, 1, n))), "f((iZ_i)_{i=1}^n)"),
    (sl.FunctionOf(W, Z[1:k]), "W is a function of (Z₁, …, Z_k)"),
    (sl.BoundedDifferences(f, c, n), "f has differences bounded by c in its n arguments"),
]


@pytest.mark.parametrize(("written", "printed"), PRINTED, ids=[printed for _, printed in PRINTED])
def test_printing(written, printed):
    assert text(to_term(written)) == printed


@pytest.mark.parametrize("written", [*(written for written, _ in PRINTED), f(S), Z[1:n][k]], ids=str)
def test_a_term_converts_back(written):
    translator = Translator([written])
    term = translator.term(written)
    back = translator.sympy(term)
    assert translator.term(back) == term and "Operation" not in sp.srepr(back)


@pytest.mark.parametrize("place", [0, n + 1, n + k, eps])
def test_a_replacement_at_no_index_of_the_stretch_is_not_printed_as_a_member(place):
    assert "otherwise" in text(to_term(f(Replaced(Z[1:n], place, x))))


def test_only_the_members_of_a_sequence_print_as_its_slice():
    assert str(Z[1:n]) == "Z[1:n]"
    assert str(sl.Stretch(S.distribution.X**i, (i, 1, n))) == "Stretch(X**i, (i, 1, n))"


@pytest.mark.parametrize("copy", [sl.IndependentCopy(W, D[i]), sl.IndependentCopy(S, D[i]).X[1]], ids=str)
def test_what_a_copy_is_independent_of_cannot_vary(copy):
    with pytest.raises(sl.SymlearnError, match="cannot also be a bound variable"):
        to_term(sp.Sum(E(copy * D[i]), (i, 1, 2)))


def test_a_sample_stands_for_all_its_examples():
    assert to_term(f(S)) == to_term(f(S[1:n])) != to_term(f(S[1:k]))


def test_the_index_of_a_stretch_captures_nothing():
    j = sp.Symbol("j", integer=True)
    assert to_term(Replaced(Z[1:n], k, D[k]).subs(k, j)) == to_term(Replaced(Z[1:n], j, D[j]))
    assert to_term(j) in to_term(Replaced(Z[1:n], j, D[j])).free


def test_a_member_outside_a_stretch_has_no_value():
    assert sl.check(sp.Eq(Z[2 : n + 1][1], Z[2]))
    assert sl.check(sp.Eq(Z[1:n][k], Z[k])).status == "undefined"


@pytest.mark.parametrize(
    ("build", "complaint"),
    [
        (lambda: Z[:n], "both ends"),
        (lambda: Z[1:n:2], "no step"),
        (lambda: Replaced(Z, 1, x), "a stretch such as"),
        (lambda: Replaced(S, 1, x), "each member of"),
        (lambda: sl.IndependentCopy(W + 1), "only a random variable"),
        (lambda: sl.IndependentCopy(W, sl.IndependentCopy(W)), "a name of its own"),
    ],
)
def test_what_is_written_wrongly_is_explained(build, complaint):
    with pytest.raises(sl.SymlearnError, match=complaint):
        build()


@pytest.mark.parametrize(("bound", "ruling"), [(2, Ruling.HOLDS), (sp.Rational(3, 2), Ruling.FAILS)])
def test_bounded_differences_are_evaluated_over_all_sequences(bound, ruling):
    """The difference of 2 shows only where the other argument lies in a narrow interval."""
    claim = sl.BoundedDifferences(
        lambda z: sl.Indicator(z[1] > 0) * (1 + sl.Indicator((z[2] > 5) & (z[2] < 5.01))), bound, 2
    )
    assert judge(Translator().statement(claim), Instance()).ruling is ruling


def test_mcdiarmids_inequality_fails_for_one_coin_read_twice():
    def count(z):
        return sl.Indicator(z[1] > 0) + sl.Indicator(z[2] > 0)

    claim = sl.P(count(D[1:2]) - E(count(D[1:2])) >= 1) <= sp.exp(-1)
    statement = Translator().statement(claim, sl.BoundedDifferences(count, 1, 2))
    coin = Law((to_term(D),), (Fraction(1, 2),) * 2, tuple((lam(INT, lambda _, v=v: num(v)),) for v in (0, 1)))
    assert judge(statement, Instance(laws=(coin,))).ruling is Ruling.FAILS


def test_mcdiarmids_inequality_without_independence_is_refuted():
    tail = sl.P(f(D[1:n]) - E(f(D[1:n])) >= eps) <= sp.exp(-2 * eps**2 / n)
    sl.assert_refuted(tail, sl.BoundedDifferences(f, 1, n))


def test_a_simulation_tells_the_tower_rule_from_a_slip():
    def doob(k):
        return E(f(Z[1:3]), given=Z[1:k])

    assert sl.simulate(sp.Eq(E(doob(2), given=Z[1:1]), doob(1))).consistent
    assert not sl.simulate(sp.Eq(doob(2), doob(1))).consistent
    assert not sl.simulate(sl.FunctionOf(Z[2], Z[1:1])).consistent


def test_a_python_function_is_given_an_array():
    assert sl.evaluate(f(sl.Stretch(i**2, (i, 1, n))), {n: 3, f: lambda z: z.sum(axis=-1)}) == 14


def test_latex_conditions_on_a_stretch_whose_length_may_vary():
    whole = r"f(Z_1, \dots, Z_n)"
    assert sl.check(rf"\mathbb{{E}}[{whole} \mid Z_1, \dots, Z_n] = {whole}")
    assert sl.check(r"\mathbb{E}[Z_1 Y \mid Z_1, \dots, Z_k] = Z_1 \mathbb{E}[Y \mid Z_1, \dots, Z_k]")
    assert sl.check(r"\sum_{k=1}^n \mathbb{E}[Z_k \mid Z_1, \dots, Z_k] = \sum_{k=1}^n Z_k")
