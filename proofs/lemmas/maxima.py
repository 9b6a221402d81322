"""The mean of a maximum, by the moment generating functions of its terms."""

from collections.abc import Callable
from functools import cache

from sympy import Expr, Lambda, exp, log, sqrt

from symlearn import Derivation, E, ForAll, RandomSequence, Sup, lemma

from .letters import a, always, c, each, f, g, high, i, low, t, total, x, y

TITLE = "the soft maximum"
U, V, count = RandomSequence("U"), RandomSequence("V"), high - low + 1
largest, largest_size = Sup(U[i], each), Sup(abs(U[i]), each)


@cache
def soft_maximum() -> Derivation:
    """A tangent of exp stands in for Jensen's inequality, so that no other mean need exist."""
    given = [t > 0, low <= high, *always(exp(t * U[i]) <= V[i])]

    def line(height: Expr) -> Expr:
        return (height * exp(-a) - 1 + a) / t

    fixed, inside = [t > 0, low <= high, *always(exp(t * f[i]) <= g[i])], [low <= i, i <= high]
    tangent = Derivation(x, [t > 0, exp(t * x) <= y]).le(line(y), using=Derivation(exp(t * x - a)).ge(1 + t * x - a))
    term = Derivation(exp(t * f[i]), fixed + inside).le(g[i]).le(total(g[i]))
    below = Derivation(f[i], fixed + inside).le(line(total(g[i])), using=[term, tangent.at(x=f[i], y=total(g[i]))])
    for_any = (
        Derivation(Sup(f[i], each), fixed).le(line(total(g[i])), using=below).at(f=Lambda(i, U[i]), g=Lambda(i, V[i]))
    )
    top = Derivation(largest, given).le(line(total(V[i])), using=for_any)
    mean = Derivation(E(largest), given).le(E(line(total(V[i]))), using=top).eq(line(total(E(V[i]))))
    return Derivation(exp(t * E(largest)), given).le(total(E(V[i])), using=mean.at(a=t * E(largest)))


@lemma(E(largest), total(E(exp(t * U[i]))), title=TITLE)
def mean_of_a_maximum() -> Derivation:
    start = Derivation(exp(t * E(largest)), [t > 0, low <= high])
    return start.le(total(E(exp(t * U[i]))), using=soft_maximum().at(V=Lambda(i, exp(t * U[i]))))


@lemma(E(largest), title=TITLE)
def maximum_under_a_common_bound() -> Derivation:
    given = [t > 0, low <= high, *always(E(exp(t * U[i])) <= c), c > 0]
    summed = Derivation(exp(t * E(largest)), given).le(total(E(exp(t * U[i]))), using=mean_of_a_maximum.at(t=t))
    return Derivation(E(largest), given).le(log(count * c) / t, using=summed.le(count * c))


@lemma(E(largest_size), title=TITLE)
def largest_size_under_a_common_bound() -> Derivation:
    both = exp(t * U[i]) + exp(-t * U[i])
    given = [t > 0, low <= high, *always(E(exp(t * U[i])) <= c, E(exp(-t * U[i])) <= c), c > 0]
    summed = Derivation(exp(t * E(largest_size)), given).le(
        total(E(both)), using=soft_maximum().at(U=Lambda(i, abs(U[i])), V=Lambda(i, both))
    )
    return Derivation(E(largest_size), given).le(log(2 * count * c) / t, using=summed.le(2 * count * c))


@lemma(E(largest), title="the maximum of sub-Gaussian variables")
def sub_gaussian_maximum() -> list[Derivation]:
    def stated(for_each: Callable[[Expr], Expr]) -> Derivation:
        given = [for_each(E(exp(t * U[i])) <= exp(c * t**2)), c > 0, low < high]
        at_any = Derivation(E(largest), [*given, a > 0]).le(
            log(count) / a + c * a, using=maximum_under_a_common_bound.at(t=a, c=exp(c * a**2))
        )
        return Derivation(E(largest), given).le(2 * sqrt(c * log(count)), using=at_any.at(a=sqrt(log(count) / c)))

    return [stated(lambda p: ForAll(ForAll(p, each), t)), stated(lambda p: ForAll(ForAll(p, t), each))]
