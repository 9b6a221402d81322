"""The VC dimension: a class that shatters no large set labels any points in only polynomially many ways."""

import sympy as sp
from sympy import Eq

import symlearn as sl
from symlearn import Card, Derivation, Exists, ForAll, Indicator, SetOf, Shatters, Subsets, VCDimensionAtMost

i, j = sp.Symbol("i", integer=True), sp.IndexedBase("j", integer=True)
m, d = sp.symbols("m d", integer=True)
A, B = sl.Set("A", sp.Integers), sl.Set("B", sp.Integers)
space = sl.Space("X")


sl.chapter(
    "VC theory",
    """For classifiers, the complexity of a class is a matter of counting. However many members it has, they
    label $m$ points in at most $2^m$ ways, and one number, its *VC dimension*, says from which $m$ on they fall
    short of that. From there the count grows only as a polynomial, which is few enough for the bounds of the
    last chapter.""",
)
sl.definition(
    """A *labelling* of some points is the set of those that a classifier accepts. A class *shatters* the
    points if each of their subsets is the labelling of some member, and its *VC dimension* is the most points
    that it shatters.""",
    title="The VC dimension",
)


@sl.theorem(title="The VC dimensions of thresholds and intervals")
def vc_thresholds() -> list[Derivation]:
    """Thresholds on the line have VC dimension 1, and intervals have 2. A lower bound takes one set of points that is
    labelled in every way, and an upper bound takes a labelling that is missed on each larger set."""
    a, b, t = sp.symbols("a b t", real=True)
    h, thresholds = sl.Hypothesis("h"), sl.HypothesisClass.thresholds()

    def interval(a: sp.Expr, b: sp.Expr) -> sp.Lambda:
        return sp.Lambda(t, Indicator((a <= t) & (t <= b)))

    intervals = sl.HypothesisClass.where(Exists(Exists(Eq(h, interval(a, b)), b), a), h, "I")
    first, second = Indicator(B.contains(1)), Indicator(B.contains(2))
    one = Derivation(Shatters(thresholds, lambda i: i, 1)).holds(
        by=sl.Let(B, sl.Witness(lambda t: Indicator(t > 1 - first)))
    )
    two = Derivation(Shatters(intervals, lambda i: i, 2)).holds(
        by=sl.Let(B, sl.Witness(interval(2 - first, 1 + second)))
    )
    return [
        Derivation(~VCDimensionAtMost(thresholds, 0)).holds(using=one),
        Derivation(VCDimensionAtMost(thresholds, 1)).holds(why="no threshold accepts just the lesser of two points"),
        Derivation(~VCDimensionAtMost(intervals, 1)).holds(using=two),
        Derivation(VCDimensionAtMost(intervals, 2)).holds(why="no interval rejects just the middle of three points"),
    ]


@sl.define(words="#F cuts out each subset of the first #n indices in #j")
def Cuts(F: sp.Expr, j: sp.Expr, n: sp.Expr) -> sp.Expr:
    return ForAll(Exists(ForAll(sp.Equivalent(B.contains(i), A.contains(j[i])), (i, 1, n)), (A, F)), B)


def among(m: sp.Expr, n: sp.Expr) -> sp.Expr:
    return ForAll((1 <= j[i]) & (j[i] <= m), (i, 1, n))


@sl.define(latex=r"\operatorname{VCdim}_{#m}(#F) \le #d")
def Narrow(F: sp.Expr, m: sp.Expr, d: sp.Expr) -> sp.Expr:
    return ForAll(sp.Implies(among(m, d + 1), ~Cuts(F, lambda i: j[i], d + 1)), j)


def few(m: sp.Expr, d: sp.Expr) -> sp.Expr:
    return sp.Sum(sp.binomial(m, i), (i, 0, d))


@sl.theorem(title="The size of a family of sets", auxiliary=True)
def small_family() -> Derivation:
    """Forget the last index. Two members become one only if they differ just there, and the family of such pairs
    shatters one index fewer, since the last could be added."""
    F = sl.Set("F", Subsets(sp.Integers))
    with_last = SetOf(B, (B, F), where=B.contains(m + 1))
    without, cut = SetOf(B, (B, F), where=~B.contains(m + 1)), SetOf(B - {m + 1}, (B, with_last))
    either, both = sl.Named("$F_0$", without | cut), sl.Named("$F_1$", without & cut)

    longer = sp.Lambda(i, sp.Piecewise((j[i], i <= d), (m + 1, True)))
    extended = Derivation(Cuts(both, j, d), [d >= 0, among(m, d)]).implies(
        Cuts(F, longer, d + 1), why="each member of $F_1$ is in $F$ with and without $m + 1$"
    )
    narrower = Derivation(Narrow(both, m, d - 1), [m >= 0, d >= 0, Narrow(F, m + 1, d)]).holds(using=extended)
    parted = Derivation(Card(F), sl.Finite(F)).eq(Card(without) + Card(cut)).eq(Card(either) + Card(both))
    pascal = Derivation(few(m, d) + few(m, d - 1), [m >= 0, d >= 0]).eq(few(m + 1, d))
    step = (
        Derivation(Card(F), d >= 0)
        .eq(Card(either) + Card(both), using=parted)
        .le(few(m, d) + Card(both), using=sl.induction_hypothesis.at(F=either, d=d))
        .le(few(m, d) + few(m, d - 1), using=[sl.induction_hypothesis.at(F=both, d=d - 1), narrower])
        .eq(few(m + 1, d), using=pascal)
    )
    base = Derivation(Card(F), d >= 0).le(1).le(few(0, d))
    empty = Derivation(Card(F), Eq(d, -1)).eq(0, why="any member would shatter the empty set")
    induction = sl.Induction(m, sl.Cases(step, empty), base=sl.Cases(base, empty), varying=[F, d])
    given = [m >= 0, d >= -1, sl.Subset(F, Subsets(sp.Range(1, m + 1))), Narrow(F, m, d)]
    return Derivation(Card(F), given).le(few(m, d), by=induction)


@sl.theorem(title="Sauer's lemma")
def sauer() -> list[Derivation]:
    """A class that shatters no $d + 1$ points has at most as many labellings of $m$ points as there are ways to pick
    up to $d$ of them. That is all $2^m$ while $m \\le d$, and a polynomial in $m$ from there on."""
    H, x = sl.HypothesisClass("H", sl.Distribution(inputs=space)), sl.VectorSequence("x", space)
    labellings, small = sl.Restriction(H, x, m), VCDimensionAtMost(H, d)
    same = Derivation(Cuts(labellings, j, d + 1), among(m, d + 1)).implies(
        Shatters(H, lambda i: x[j[i]], d + 1), why="each labelling is that of some member of $H$"
    )
    narrow = Derivation(Narrow(labellings, m, d), small).holds(using=same)
    count = Derivation(Card(labellings), [small, m >= 0, d >= 0]).le(
        few(m, d), using=[small_family.at(F=labellings, m=m, d=d), narrow]
    )
    growth = Derivation(Card(labellings), [small, 1 <= d, d <= m]).le(few(m, d), using=count)
    return [count, growth.le((sp.E * m / d) ** d)]


sl.remark(
    """There is nothing in between: the number of labellings of $m$ points is either $2^m$ for every $m$, or at
    most a polynomial in $m$."""
)
