"""Finite sets, from the language to the verdict."""

import pickle

import pytest
import sympy as sp
from sympy import Eq, FiniteSet, Range

import symlearn as sl
from symlearn import Card, E, Exists, ForAll, P, SetOf, Subset, SumOver, Sup
from symlearn.language.likeness import alike
from symlearn.language.translator import Translator
from symlearn.render.text import text

i, x, t = sp.Symbol("i", integer=True), *sp.symbols("x t", real=True)
n = sp.Symbol("n", integer=True, positive=True)
a, f = sp.IndexedBase("a", real=True), sp.Function("f", real=True)
A, B, U = sl.Set("A", finite=True), sl.Set("B", finite=True), sl.Set("U")
J, V, Z = sl.Set("J", sp.Integers, finite=True), sl.EventSequence("V"), sl.IIDSequence("Z")
H, T = sl.HypothesisClass.finite(n), sl.HypothesisClass.thresholds()
G, h = sl.HypothesisClass("G"), sl.Hypothesis("h")
POSITIVE = SetOf(i, (i, 1, n), where=a[i] > 0)
K = sl.Set("K", sp.Integers)
WITH_N = SetOf(K, (K, sl.Set("F", sl.Subsets(Range(1, n + 1)))), where=K.contains(n))

TRUE = {
    "inclusion-exclusion": (Eq(Card(A | B) + Card(A & B), Card(A) + Card(B)),),
    "a subset": (Card(U) <= Card(A), Subset(U, A)),
    "a set within a range": (Card(sl.Set("K", Range(n))) <= n,),
    "a proper subset": (Card(A) < Card(B), Subset(A, B), B.contains(t), ~A.contains(t)),
    "sizes that are given": (Card(A | B) <= 5, Card(A) <= 2, Card(B) <= 3),
    "linearity": (Eq(SumOver(t * f(x) + 1, (x, A)), t * SumOver(f(x), (x, A)) + Card(A)),),
    "one term": (f(t) <= SumOver(f(x), (x, A)), A.contains(t), ForAll(f(x) >= 0, (x, A))),
    "the largest term": (Sup(x**2, (x, A)) <= SumOver(x**2, (x, A)), Card(A) >= 1),
    "indicators": (Eq(Card(POSITIVE), sp.Sum(sl.Indicator(a[i] > 0), (i, 1, n))),),
    "an image": (Card(SetOf(f(x), (x, A))) <= Card(A),),
    "a bijection": (Eq(Card(SetOf(2 * x + 1, (x, A))), Card(A)),),
    "a finite class": (sp.log(Card(H)) >= 0,),
    "one member less": (Eq(Card(A - {t}), Card(A) - 1), A.contains(t)),
    "the union bound": (P(Exists(V[i], (i, J))) <= SumOver(P(V[i]), (i, J)),),
    "the union bound over a class": (
        P(Exists(h(Z[1]) > t, (h, G))) <= x * Card(G),
        sl.Finite(G),
        ForAll(P(h(Z[1]) > t) <= x, (h, G)),
    ),
    "a random set": (Eq(E(Card(SetOf(i, (i, 1, n), where=Z[i] > 0))), n * P(Z[1] > 0)),),
    "labellings": (Card(sl.Restriction(T, a, n)) <= 2**n,),
    "one point less in each member": (Eq(Card(SetOf(K - {n}, (K, WITH_N))), Card(WITH_N)),),
    "Cauchy–Schwarz": (SumOver(x * f(x), (x, A)) ** 2 <= SumOver(x**2, (x, A)) * SumOver(f(x) ** 2, (x, A)),),
    "a weighted mean": (
        SumOver(x * f(x), (x, A)) <= t,
        Eq(SumOver(f(x), (x, A)), 1),
        ForAll((f(x) >= 0) & (x <= t), (x, A)),
    ),
    "a sum of probabilities": (Eq(E(SumOver(sl.Indicator(Z[1] > x), (x, A))), SumOver(P(Z[1] > x), (x, A))),),
    "a set that varies": (sp.Sum(Card(SetOf(x, (x, A), where=x > i)), (i, 1, n)) <= n * Card(A),),
    "a random part": (E(Card(SetOf(x, (x, A), where=x > Z[1]))) <= Card(A),),
    "random members": (SumOver(x, (x, SetOf(Z[i], (i, 1, n)))) <= n, ForAll((Z[i] >= 0) & (Z[i] <= 1), (i, 1, n))),
    "a member": (Exists(f(x) > 0, (x, A)), Card(A) >= 1, ForAll(f(x) > 1, (x, A))),
    "De Morgan": (Eq(U - (A | B), (U - A) & (U - B)),),
}
FALSE = {
    "sets overlap": (Eq(Card(A | B), Card(A) + Card(B)),),
    "a set may be empty": (Card(A) >= 1,),
    "values coincide": (Eq(Card(SetOf(f(x), (x, A))), Card(A)),),
    "listed members coincide": (Eq(Card(FiniteSet(x, t)), 2),),
    "hypotheses coincide": (Eq(Card(H), n),),
    "terms may be negative": (SumOver(f(x), (x, A)) <= SumOver(f(x), (x, B)), Subset(A, B)),
    "a threshold shatters one point": (sl.VCDimensionAtMost(T, 0),),
}


@pytest.mark.parametrize("name", TRUE)
def test_what_is_true_of_finite_sets_is_proved(name):
    claim, *given = TRUE[name]
    sl.assert_proved(claim, given=given)


@pytest.mark.parametrize("name", FALSE)
def test_what_is_false_of_finite_sets_is_refuted(name):
    claim, *given = FALSE[name]
    assert sl.check(claim, given=given).status == "refuted"


def test_a_counterexample_lists_its_sets():
    assert "A = ∅" in str(sl.check(Card(A) >= 1))


def test_a_set_that_may_be_infinite_has_no_cardinality():
    verdict = sl.check(Card(U) >= 0, timeout=2)
    assert verdict.status == "undefined" and "Missing hypothesis: U is finite" in str(verdict)


def test_what_sympy_would_decide_inside_a_set_is_kept():
    k = sp.Symbol("k", integer=True, positive=True)
    assert sl.check(Eq(Card(SetOf(k, (k, -1, 1), where=k > 0)), 1))


@pytest.mark.parametrize(
    ("expr", "printed"),
    [
        (Card((A | B) - {t}), "|(A ∪ B) ∖ {t}|"),
        (Card(POSITIVE), "|{i ∈ {1, …, n} : a_i > 0}|"),
        (Card(SetOf(f(x), (x, A))), "|{f(x) : x ∈ A}|"),
        (Card(A & sp.Integers), "|{i ∈ ℤ : i ∈ A}|"),
        (SumOver(a[i], (i, J), where=i > 0), "Σ_{i∈J:i>0} a_i"),
        (Subset(A & B, U), "A ∩ B ⊆ U"),
        (sl.Finite(sl.Subsets(J)), "2^J is finite"),
        (sl.Shatters(T, a, n), "H shatters the first n points of a"),
    ],
)
def test_a_set_is_printed_and_converted_back(expr, printed):
    term = Translator().term(expr)
    assert text(term) == printed
    fresh = Translator()
    assert alike(fresh.term(fresh.sympy(term)), term)
    assert pickle.loads(pickle.dumps(expr)) == expr and sp.latex(expr) and str(expr)


@pytest.mark.parametrize(
    ("expr", "values", "expected"),
    [
        (Card(POSITIVE), {a: [1, -2, 3], n: 3}, 2),
        (Card(SetOf(a[i] ** 2, (i, 1, 3))), {a: [1, -1, 3]}, 2),
        (SumOver(x, (x, A | B)), {A: {1, 2}, B: {2, 5}}, 8),
        (Sup(x, (x, A - B)), {A: {1, 2}, B: {2, 5}}, 1),
        (Card(A & B), {A: set(), B: {1}}, 0),
        (SumOver(i, (i, Range(9, 0, -3))), {}, 18),
        (Card(sp.Union(Range(n), FiniteSet(1, 7))), {n: 3}, 4),
        (Card(sl.Subsets(Range(3))), {}, 8),
    ],
)
def test_a_set_is_evaluated(expr, values, expected):
    assert sl.evaluate(expr, values) == expected


def test_claims_about_sets_are_simulated():
    sl.assert_consistent(Card(A | B) <= Card(A) + Card(B))
    with pytest.raises(AssertionError):
        sl.assert_consistent(Card(A | B) <= Card(A))


@pytest.mark.parametrize("make", [lambda: Card(x), lambda: A | H, lambda: Subset(A, x), lambda: t in A])
def test_what_is_no_set_is_refused(make):
    with pytest.raises(sl.SymlearnError):
        make()


@pytest.mark.parametrize(
    "source",
    [
        r"|\{i \in [n] : a_i > 0\}| \le |\{1, \dots, n\}|",
        r"\#\{i \in \{1, \dots, n\} : a_i > 0\} = \sum_{i=1}^n \mathbf{1}\{a_i > 0\}",
        r"\sum_{j \in \{i \in [n] : a_i > 0\}} a_j \ge 0",
    ],
)
def test_a_selection_from_a_range_is_read(source):
    assert sl.check(sl.parse(source))


def test_a_set_of_reals_is_among_sets_of_integers_only_if_its_members_are_integers():
    assert sl.check(sl.Subsets(Range(3)).contains(FiniteSet(sp.Rational(1, 2)))).status == "refuted"
    assert sl.check(sl.Subsets(sp.Integers).contains(A)).status == "refuted"
    assert sl.check(sl.Subsets(Range(3)).contains(FiniteSet(1)))


def test_sympy_does_not_decide_an_equation_between_its_set_and_ours():
    assert isinstance(Eq(A, sp.EmptySet), Eq) and isinstance(sp.Ne(FiniteSet(1), A), sp.Ne)
    assert sl.check(sp.Ne(A, sp.EmptySet) & (Card(A) >= 0)).status == "refuted"


def test_sympy_does_not_take_two_letters_for_two_members():
    assert sl.check(Eq(Card(FiniteSet(x, t) - FiniteSet(x)), 1)).status == "refuted"
    assert sl.check(Eq(Card(sp.Complement(FiniteSet(x, 1), FiniteSet(1))), 1)).status == "refuted"
    assert sl.check(sp.Implies(Eq(sp.Interval(x, t), sp.Interval(2 * x, 2 * t)), Eq(x, 0))).status == "refuted"
