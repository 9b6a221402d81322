"""Generalization by the VC dimension: Massart's lemma, for as many vectors as Sauer's lemma allows."""

import sympy as sp
from sympy import Eq, Lambda, Ne, log, sqrt

import symlearn as sl
from symlearn import Card, Derivation, E, Exists, ForAll, Indicator, P, SetOf, Sup

from .complexities import massart, signed
from .rademacher import delta, each, i, m, rademacher_generalization, space
from .vc_dimension import sauer

k, d = sp.Symbol("k", integer=True), sp.Symbol("d", integer=True, positive=True)
D, z = sl.Distribution(inputs=space, labels=(0, 1)), space.point("z")
H, h = sl.HypothesisClass("H", D), sl.Hypothesis("h", D)
classifiers = ForAll(ForAll(Eq(h(z), 0) | Eq(h(z), 1), z), (h, H))
small, bound = [classifiers, sl.VCDimensionAtMost(H, d), d <= m], sqrt(d * log(sp.E * m / d) / (2 * m))
x, y = sl.VectorSequence("x", space), sp.IndexedBase("y", real=True)
losses = signed(Indicator(Ne(h(x[i]), y[i]))) / m
largest = Sup(losses, (h, H))


@sl.theorem(title="The Rademacher complexity of a VC class", auxiliary=True)
def vc_complexity() -> Derivation:
    """On fixed examples, a classifier matters only by its labelling. Less $1/2$, the losses of each labelling make a
    vector of length $\\sqrt{m}/2$."""
    labellings = sl.Restriction(H, x, m)
    B, N, count = sl.Listing("B", labellings), sp.Symbol("N", integer=True), Card(labellings)
    alike = ForAll(Eq(h(x[i]), Indicator(B[k](i))), each)
    covered = ForAll(Exists(alike, (k, 1, N)), (h, H)) & (N >= 1)
    own = Derivation(labellings.contains(SetOf(i, each, where=h(x[i]) > 0)), H.contains(h)).holds(why="$h$ labels so")
    listed = Derivation(Exists(covered.subs(N, count), B), classifiers).holds(using=own)

    centred = Indicator(Ne(Indicator(B[k](i)), y[i])) - sp.S.Half
    best, drift = Sup(signed(centred) / m, (k, 1, N)), signed(1) / (2 * m)
    one = Derivation(losses).eq(signed(centred) / m + drift).le(best + drift)
    any_h = Derivation(losses, H.contains(h)).le(one.end, by=sl.Choose(k, [alike, 1 <= k, k <= N], one))
    few = (
        Derivation(E(largest), covered)
        .le(E(best + drift), using=Derivation(largest, covered).le(one.end, by=sl.Let(h, any_h)))
        .eq(E(best), why="the signs have mean 0")
        .le(sqrt(log(N) / (2 * m)), using=massart.at(c=Lambda((k, i), centred), N=N, r=sqrt(m) / 2))
    )
    counted = Derivation(E(largest)).le(few.end.subs(N, count), using=few.at(N=count))
    counted = counted.le(bound, using=Derivation(count, small).le((sp.E * m / d) ** d, using=sauer))
    return Derivation(E(largest), small).le(bound, by=sl.Choose(B, covered.subs(N, count), counted, exists=listed))


@sl.theorem(title="Generalization by the VC dimension")
def vc_generalization() -> Derivation:
    """A class may be infinite, yet have only polynomially many labellings of a sample. So $d \\log(em/d)$ takes the
    place that $\\log N$ has for a finite class."""
    S, loss, confidence = sl.Sample(D, m), sl.Loss.zero_one(), sqrt(log(1 / delta) / (2 * m))
    R, L = sl.Risk(loss, D), sl.EmpiricalRisk(loss, S)
    observed, expected = sl.EmpiricalRademacherComplexity(H, S, loss), sl.RademacherComplexity(H, S, loss)
    fixed = Derivation(E(largest), small).le(bound, using=vc_complexity)
    on_any = Derivation(observed, small).le(bound, using=fixed)
    gap = sqrt(2 * d * log(sp.E * m / d) / m)
    complexity = Derivation(2 * expected, small).eq(2 * E(observed)).le(gap, using=on_any)

    def within(margin: sp.Expr) -> sp.Expr:
        return P(ForAll(R(h) <= L(h) + margin + confidence, (h, H)))

    return (
        Derivation(within(gap), [*small, delta < 1])
        .ge(within(2 * expected), using=complexity)
        .ge(1 - delta, using=rademacher_generalization.at(l=loss, H=H))
    )
