"""Eigenvectors, minimisers, continuity and closed sets."""

import math
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np

from .integrals import Integrals
from .values import DIGITS, Unknown, array, mp, some


@lru_cache(maxsize=256)
def eigenpairs(rows):
    """The largest first."""
    values, vectors = mp.eigsy(mp.matrix([[mp.mpf(x.numerator) / x.denominator for x in row] for row in rows]))

    def fraction(x):
        return Fraction(int(mp.nint(x * 10**DIGITS)), 10**DIGITS)

    pairs = [(values[k], array(len(rows), 1, lambda i, _, k=k: fraction(vectors[i, k]))) for k in range(len(rows))]
    return [(fraction(value), vector) for value, vector in sorted(pairs, key=lambda pair: -pair[0])]


class Optimisation(Integrals):
    def eigenpair(self, a, k):
        if not (1 <= k <= len(a) and self.equal(a, a.T)):
            return self.junk, array(len(a), 1, lambda *_: self.junk)
        return eigenpairs(tuple(tuple(map(Fraction, row)) for row in a))[int(k) - 1]

    def _eigenvalue(self, term, bound, outcome):
        return self.eigenpair(*(self.value(arg, bound, outcome) for arg in term.args))[term.op == "eigenvector"]

    _eigenvector = _eigenvalue

    def _matrix_root(self, term, bound, outcome):
        a = self.value(term.args[0], bound, outcome)
        pairs = (self.eigenpair(a, k + 1) for k in range(len(a)))
        return sum((u @ u.T * self.power(value, Fraction(1, 2)) for value, u in pairs), a * 0)

    def _argmin(self, term, bound, outcome):
        value, member = (self.value(arg, bound, outcome) for arg in term.args)
        points = self.allowed(term.args[1].args[0], value.domain, bound, outcome)
        if points is None:
            raise Unknown
        points, way = set(filter(member, points)), 1 if term.op == "argmin" else -1
        best = [x for x in points if all(way * self.compare(value(x), value(y)) <= 0 for y in points)]
        return best[0] if len(best) == 1 else self.junk

    _argmax = _argmin

    def ways(self, point):
        if np.ndim(point) == 0:
            return [1, -1]
        axes = np.eye(point.size, dtype=int).astype(object).reshape(point.size, *point.shape)
        return [*axes, *-axes, *axes.sum(axis=0, keepdims=True)]

    def _continuous(self, term, bound, outcome):
        f, point = (self.value(arg, bound, outcome) for arg in term.args)
        rises = [self.nearby(lambda h, way=way: f(point + way * h) - f(point)) for way in self.ways(point)]
        jump = max(np.sum(abs(rise)) for rise in rises)
        if 1e-7 < jump < 1e-3:
            raise Unknown
        return bool(jump <= 1e-7)

    def _closed(self, term, bound, outcome):
        member = self.value(term.args[0], bound, outcome)
        if member.domain.kind == "matrix" and math.prod(self.shape(member.domain)) > 1:
            raise Unknown

        def is_near(x):
            return some(partial(self.nearby, lambda h, way=way: member(x + way * h)) for way in self.ways(x))

        return self.for_all(member.domain, lambda x: some([partial(member, x), lambda: not is_near(x)]))
