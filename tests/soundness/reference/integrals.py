"""Integrals of functions that are polynomials between multiples of ¼, and of a polynomial times exp(−x) from 0 on."""

import math
from fractions import Fraction
from functools import cache
from itertools import pairwise

from .calculus import Calculus
from .values import Unknown, mp, rounded

FAR = 4  # no formula changes beyond it
NODES = [Fraction(k, 7) for k in range(1, 7)]
WEIGHTS = [Fraction(k, 1440) for k in (611, -453, 562, 562, -453, 611)]  # the open rule of Newton and Cotes
SIGNS = [(-1) ** k * math.comb(5, k) for k in range(6)]  # of the fifth difference


@cache
def laguerre(n):
    """Gauss's rule on the positive numbers, with each weight divided by exp(−x)."""
    roots = mp.polyroots([(-1) ** k * mp.binomial(n, k) / mp.factorial(k) for k in range(n, -1, -1)], maxsteps=500)
    weights = [x * mp.exp(x) / ((n + 1) * mp.laguerre(n + 1, 0, x)) ** 2 for x in roots]
    return [[rounded(lambda value=value: value) for value in pair] for pair in zip(roots, weights, strict=True)]


class Integrals(Calculus):
    def heights(self, f, low, high):
        values = [f(low + (high - low) * share) for share in NODES]
        if sum(map(math.prod, zip(SIGNS, values, strict=True))):
            raise Unknown
        return values

    def area(self, f, low, high):
        if high < low:
            return -self.area(f, high, low)
        if max(-low, high) > FAR + 1:
            raise Unknown
        cuts = sorted({low, high, *(Fraction(k, 4) for k in range(math.ceil(4 * low), math.floor(4 * high) + 1))})
        cells = ((b - a, self.heights(f, a, b)) for a, b in pairwise(cuts))
        return sum(width * sum(map(math.prod, zip(WEIGHTS, values, strict=True))) for width, values in cells)

    def to_infinity(self, f, low):
        """None if it diverges."""
        try:
            vanishes = not any(self.heights(f, Fraction(FAR), Fraction(1000)))
        except Unknown:
            rough, fine = (sum(weight * f(x) for x, weight in laguerre(n)) for n in (3, 4))
            if low or self.compare(rough, fine) or not self.compare(fine):
                raise
            return fine
        return self.area(f, low, Fraction(FAR)) if vanishes else None

    def total(self, term, bound, outcome):
        f, *ends = (self.value(arg, bound, outcome) for arg in term.args)
        if term.data is None:
            return self.area(f, *ends)
        ways = {"oo": [1], "-oo": [-1], "line": [1, -1]}[term.data]
        rays = [self.to_infinity(lambda x, way=way: f(way * x), way * ends[0]) for way in ways]
        return None if None in rays else sum(rays)

    def _integral(self, term, bound, outcome):
        return self.junk if (found := self.total(term, bound, outcome)) is None else found

    def _has_integral(self, term, bound, outcome):
        return self.total(term, bound, outcome) is not None

    _infinite_integral, _has_infinite_integral = _integral, _has_integral
