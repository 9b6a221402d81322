"""Occam's razor: a bound for countably many predictors, each at the price of its description."""

import sympy as sp
from sympy import exp, log, oo, sqrt

import symlearn as sl
from symlearn import Derivation, Exists, ForAll, P

from .concentration import hoeffding

k, m = sp.Symbol("k", integer=True), sp.Symbol("m", integer=True, positive=True)
delta, (yhat, y) = sp.Symbol("delta", positive=True), sp.symbols("yhat y", real=True)
p, every = sp.IndexedBase("p", real=True), (k, 1, oo)


sl.remark(
    r"""The VC dimension also gives a lower bound: no learner can do with fewer than a constant times
    $d/\varepsilon^2$ examples for every distribution. So a class of classifiers can be learned just when its VC
    dimension is finite."""
)


@sl.theorem(title="The union bound for countably many events", auxiliary=True)
def shared_failure() -> Derivation:
    """That some event happens is the limit of a rising sequence: that one of the first $n$ does."""
    A = sl.EventSequence("A")
    return (
        Derivation(P(Exists(A[k], every)), [ForAll(P(A[k]) <= delta * p[k], every), sp.Sum(p[k], every) <= 1])
        .le(sp.Sum(delta * p[k], every), why="the union bound, in the limit")
        .le(delta)
    )


@sl.theorem(title="Occam's razor")
def occam() -> Derivation:
    """Countably many predictors share the chance of failure $\\delta$, in proportions $p_k$ that are fixed before the
    sample is drawn. If $h_k$ has a description of $b$ bits in a prefix code, $p_k = 2^{-b}$ will do, and so a short
    description that fits the sample can be trusted."""
    D, loss = sl.Distribution(inputs=sl.Space("X")), sl.Loss()
    bounded = ForAll(ForAll(loss(yhat, y) <= 1, y), yhat)
    h, R, L = sl.HypothesisSequence("h", D), sl.Risk(loss, D), sl.EmpiricalRisk(loss, sl.Sample(D, m))
    given = [bounded, delta < 1, ForAll(p[k] > 0, every), sp.Sum(p[k], every) <= 1]
    radius = sqrt(log(1 / (p[k] * delta)) / (2 * m))
    flatters = R(h[k]) - L(h[k]) >= radius

    one = Derivation(P(flatters), k >= 1).le(exp(-2 * m * radius**2), using=hoeffding).eq(delta * p[k])
    each = Derivation(ForAll(P(flatters) <= delta * p[k], every), given).holds(by=sl.Let(k, one))
    return (
        Derivation(P(ForAll(R(h[k]) <= L(h[k]) + radius, every)), given)
        .ge(1 - P(Exists(flatters, every)))
        .ge(1 - delta, using=[shared_failure.at(A=sp.Lambda(k, flatters)), each])
    )
