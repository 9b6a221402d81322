"""Claims about sets that need only logic."""

import pytest
import sympy as sp
from sympy import Eq, Range

import symlearn as sl
from symlearn import Card, Exists, ForAll, SetOf, Subset
from symlearn.language.translator import Translator
from symlearn.provers.derived_rules import attempt
from symlearn.provers.search import start
from symlearn.provers.sets.first_order import by_instances

i, (x, y), n = sp.Symbol("i", integer=True), sp.symbols("x y", real=True), sp.Symbol("n", integer=True, positive=True)
f, a = sp.Function("f", real=True), sp.IndexedBase("a", real=True)
A, B, K = sl.Set("A"), sl.Set("B"), sl.Set("K", sp.Integers)
F, e = sl.Set("F", sl.Subsets(Range(1, n + 2))), sl.Listing("e", A)
G, H, T = sl.HypothesisClass("G"), sl.HypothesisClass("H"), sl.HypothesisClass.thresholds()
PAIR = sl.HypothesisClass.of(sl.Hypothesis("g"), sl.Hypothesis("h"))


def image(of):
    return SetOf(f(x), (x, of))


def shortened(size):
    return Subset(SetOf(K - {n + 1}, (K, F)), sl.Subsets(Range(1, size + 1)))


TRUE = {
    "the image of a union": (Eq(image(A | B), image(A) | image(B)),),
    "sets that lose a point": (shortened(n),),
    "a smaller class": (sl.VCDimensionAtMost(G, n), G.within(H), sl.VCDimensionAtMost(H, n)),
    "fewer points": (sl.Shatters(H, a, 1), sl.Shatters(H, a, 2)),
    "two classifiers": (sl.VCDimensionAtMost(PAIR, 1),),
    "equal points": (~sl.Shatters(H, a, 2), Eq(a[1], a[2])),
    "a list": (Exists(Eq(A, SetOf(e[i], (i, 1, Card(A)))), e), sl.Finite(A)),
    "no member": (Eq(Card(A), 0), sl.Finite(A), ForAll(Exists(B.contains(y) & ~B.contains(y), y), (x, A))),
}
FALSE = {
    "the image of an intersection": (Eq(image(A & B), image(A) & image(B)),),
    "sets that lose two points": (shortened(n - 1),),
    "a larger class": (sl.VCDimensionAtMost(H, n), G.within(H), sl.VCDimensionAtMost(G, n)),
    "one witness for all": (Exists(ForAll(x < y, (x, A)), (y, B)), ForAll(Exists(x < y, (y, B)), (x, A))),
    "a list that is too short": (Exists(Eq(A, SetOf(e[i], (i, 2, Card(A)))), e), sl.Finite(A)),
}


@pytest.mark.parametrize("name", TRUE)
def test_what_follows_by_instances_is_proved(name):
    claim, *given = TRUE[name]
    sl.assert_proved(claim, given=given)


@pytest.mark.parametrize("name", FALSE)
def test_a_near_miss_is_given_up(name):
    claim, *given = map(Translator(FALSE[name]).term, FALSE[name])
    assert attempt(by_instances, start(given), claim) is None


def test_a_vc_dimension_is_sampled():
    sl.assert_consistent(~sl.VCDimensionAtMost(T, 0), settings=2)
    with pytest.raises(AssertionError):
        sl.assert_consistent(~sl.VCDimensionAtMost(T, 1), settings=2)
