"""Hoeffding's lemma for a distribution that is given by weights."""

from sympy import Eq, exp, log

from symlearn import Derivation, lemma

from .letters import always, f, g, i, s, t, total, x

TITLE = "Hoeffding's lemma"
whole, tilted, weighted = total(f[i]), total(f[i] * exp(t * g[i])), total(f[i] * g[i])
IN_RANGE = always(f[i] >= 0, g[i] >= 0, g[i] <= 1)


@lemma(tilted, title=TITLE)
def weighted_hoeffding() -> Derivation:
    two_point, mean = Derivation(1 - x + x * exp(s), [x >= 0, x <= 1]).le(exp(x * s + s**2 / 8)), weighted / whole
    return (
        Derivation(tilted, [*IN_RANGE, whole > 0])
        .le(total(f[i] * (1 - g[i] + g[i] * exp(t))))
        .eq(whole * (1 - mean + mean * exp(t)))
        .le(whole * exp(mean * t + t**2 / 8), using=two_point.at(x=mean, s=t))
    )


@lemma(log(tilted), title=TITLE)
def log_of_weighted_hoeffding() -> Derivation:
    given = [*IN_RANGE, Eq(whole, 1), tilted > 0]
    return Derivation(log(tilted), given).le(t * weighted + t**2 / 8, using=weighted_hoeffding.at(t=t))
