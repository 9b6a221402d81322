"""Maxima and minima."""

from sympy import Eq, Expr, Max, Min, Not

from symlearn import Derivation, Exists, ForAll, Inf, Sup, lemma

from .letters import always, c, each, f, g, high, i, low, total, x, y


@lemma(Max(x, y))
def the_larger_by_the_distance() -> Derivation:
    return Derivation(Max(x, y)).eq((x + y + abs(x - y)) / 2)


@lemma(Min(x, y))
def the_smaller_by_the_distance() -> Derivation:
    return Derivation(Min(x, y)).eq((x + y - abs(x - y)) / 2)


def least_of_positives() -> Derivation:
    given, reciprocals = [*always(g[i] > 0), low <= high], total(1 / g[i])
    each_is_less = Derivation(ForAll(1 / g[i] <= reciprocals, each), given).holds()
    return Derivation(Inf(g[i], each), given).ge(1 / reciprocals, using=each_is_less).gt(0)


def attained(extremum: Expr, sign: int) -> Derivation:
    """If each term falls short of c, then so does the extremum."""
    short, room = sign * (c - f[i]), sign * (c - extremum)
    given = [low <= high, room >= 0]
    apart = Derivation(room, [*always(short > 0), low <= high]).ge(Inf(short, each)).gt(0, using=least_of_positives())
    never = (
        Derivation(Not(Exists(Eq(c, f[i]), each)), given)
        .implies(ForAll(short > 0, each))
        .implies(room > 0, using=apart)
    )
    reached = Derivation(Exists(Eq(c, f[i]), each), [*given, room <= 0]).holds(using=never)
    return Derivation(Exists(Eq(extremum, f[i]), each), low <= high).holds(using=reached.at(c=extremum))


@lemma(Sup(f[i], each))
def a_maximum_is_attained() -> Derivation:
    return attained(Sup(f[i], each), 1)


@lemma(Inf(f[i], each))
def a_minimum_is_attained() -> Derivation:
    return attained(Inf(f[i], each), -1)


@lemma(Inf(f[i], each), title="the least term is at most the mean")
def minimum_below_mean() -> Derivation:
    return Derivation(Inf(f[i], each), low <= high).le(total(f[i]) / (high - low + 1))
