"""Monotone sequences, summation by parts, and the sums of steps that shrink."""

from sympy import Expr, Rational, Sum, log, sqrt

from symlearn import Derivation, ForAll, lemma

from .letters import always, c, f, g, high, i, low, m, n, total


@lemma(ForAll(f[i + 1] <= f[i], (i, low, high)), title="the sequence does not increase")
def last_is_least() -> Derivation:
    given = always(f[i + 1] <= f[i])
    later = Derivation(f[high + 1], [*given, low <= m, m - 1 <= high]).le(f[m])
    return Derivation(ForAll(f[high + 1] <= f[i], (i, low, high + 1)), given).holds(using=later)


@lemma(total(g[i] * (f[i] - f[i + 1])), title="summation by parts")
def telescoping_with_growing_weights() -> Derivation:
    given = [*always(f[i] <= c), ForAll(g[i] <= g[i + 1], (i, low, high - 1)), g[low] >= 0, low <= high]
    return Derivation(total(g[i] * (f[i] - f[i + 1])), given).le(g[high] * (c - f[high + 1]))


def first(term: Expr) -> Expr:
    return Sum(term, (i, 1, n))


@lemma(first(1 / i), title="the harmonic sum")
def harmonic_sum() -> list[Derivation]:
    return [Derivation(first(1 / i), n >= 1).le(1 + log(n)), Derivation(first(1 / i), n >= 0).ge(log(n + 1))]


@lemma(first(1 / sqrt(i)), title="comparison with a telescoping sum")
def sum_of_reciprocal_roots() -> Derivation:
    return Derivation(first(1 / sqrt(i)), n >= 1).le(2 * sqrt(n) - 1)


@lemma(first(1 / i**2), title="comparison with a telescoping sum")
def sum_of_reciprocal_squares() -> Derivation:
    return Derivation(first(1 / i**2), n >= 1).le(Rational(5, 3) - 2 / (2 * n + 1))
