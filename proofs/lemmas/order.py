"""Maxima and minima."""

from sympy import Max, Min

from symlearn import Derivation, lemma

from .letters import x, y


@lemma(Max(x, y))
def the_larger_by_the_distance() -> Derivation:
    return Derivation(Max(x, y)).eq((x + y + abs(x - y)) / 2)


@lemma(Min(x, y))
def the_smaller_by_the_distance() -> Derivation:
    return Derivation(Min(x, y)).eq((x + y - abs(x - y)) / 2)
