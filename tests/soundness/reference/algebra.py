"""Arithmetic and matrices. `meanings` has the operators that need only the values of their arguments."""

import itertools
import math
import operator
from fractions import Fraction
from functools import reduce

import numpy as np

from .logic import Logic
from .values import Unknown, array, mp, rounded


def det(a):
    minors = (np.delete(a[1:], j, axis=1) for j in range(len(a)))
    return sum((-1) ** j * a[0, j] * det(minor) for j, minor in enumerate(minors)) if len(a) else Fraction(1)


class Algebra(Logic):
    def power(self, x, y):
        whole, sign = not self.compare(y, round(y)), self.compare(x)
        if abs(y) > 60:
            raise Unknown
        if whole:
            return x ** round(y) if sign or y > -0.5 else self.junk ** -round(y)
        if sign <= 0:
            return 0 if sign == 0 and y > 0 else self.junk
        return rounded(mp.power, x, y)

    def floor(self, x):
        return round(x) - (self.compare(x, round(x)) < 0)

    def _sum(self, term, bound, outcome):
        summand, low, high = (self.value(arg, bound, outcome) for arg in term.args)
        parts = map(summand, self.indices(low, high))
        if term.op == "product":
            return math.prod(parts)
        return sum(parts, 0 if term.sort.scalar else self._zero(term, bound, outcome))

    _product = _sum

    def _recursion(self, term, bound, outcome):
        step, state, first, n = (self.value(arg, bound, outcome) for arg in term.args)
        for t in self.indices(first, n - 1):
            state = step(t)(state)
        return state

    def _series(self, term, bound, outcome):
        raise Unknown

    def _zero(self, term, bound, outcome):
        return array(*self.shape(term.sort), lambda i, j: Fraction(term.op == "identity" and i == j))

    _identity = _zero

    def _matrix(self, term, bound, outcome):
        entry = self.value(term.args[0], bound, outcome)
        return array(*self.shape(term.sort), lambda i, j: entry(Fraction(i))(Fraction(j)))

    def _table(self, term, bound, outcome):
        cells = iter(term.args)
        return array(*self.shape(term.sort), lambda *_: self.value(next(cells), bound, outcome))

    def inverse(self, a):
        def entry(i, j):
            return (-1) ** (i + j) * det(np.delete(np.delete(a, j, axis=0), i, axis=1)) / det(a)

        return array(*a.shape, entry if self.compare(det(a)) else lambda *_: self.junk)

    def pinv(self, a):
        """Greville's method, a column at a time."""
        result = a.T[:0]
        for k in range(a.shape[1]):
            d = result @ a[:, k : k + 1]
            c = a[:, k : k + 1] - a[:, :k] @ d
            inside = self.equal(c, c * 0)
            row = d.T @ result * (1 / Fraction(1 + np.sum(d * d))) if inside else c.T * (1 / Fraction(np.sum(c * c)))
            result = np.vstack([result - d @ row, row])
        return result

    def definite(self, a, least):
        """By its principal minors."""
        subsets = [list(s) for k in range(len(a)) for s in itertools.combinations(range(len(a)), k + 1)]
        return self.equal(a, a.T) and all(self.compare(det(a[s][:, s])) >= least for s in subsets)

    def opnorm(self, a):
        def largest(*cells):
            return max(mp.svd_r(mp.matrix(np.reshape(cells, a.shape).tolist()), compute_uv=False))

        return rounded(largest, *map(Fraction, a.flat)) if a.size else 0


def counted(compute, n, *others):
    if n > 40:
        raise Unknown
    return compute(int(n), *map(int, others))


Algebra.meanings = {
    "true": lambda m: True,
    "false": lambda m: False,
    "not": lambda m, p: not p,
    "eq": lambda m, x, y: m.equal(x, y),
    "ne": lambda m, x, y: not m.equal(x, y),
    "lt": lambda m, x, y: m.compare(x, y) < 0,
    "le": lambda m, x, y: m.compare(x, y) <= 0,
    "gt": lambda m, x, y: m.compare(x, y) > 0,
    "ge": lambda m, x, y: m.compare(x, y) >= 0,
    "tuple": lambda m, *parts: parts,
    "component": lambda m, parts, place: parts[int(place)],
    "apply": lambda m, f, x: f(x),
    "add": lambda m, *parts: reduce(operator.add, parts),
    "mul": lambda m, *parts: math.prod(parts),
    "pow": Algebra.power,
    "exp": lambda m, x: rounded(mp.exp, x),
    "log": lambda m, x: rounded(mp.log, x) if m.compare(x) > 0 else m.junk,
    "sinh": lambda m, x: (rounded(mp.exp, x) - rounded(mp.exp, -x)) / 2,
    "cosh": lambda m, x: (rounded(mp.exp, x) + rounded(mp.exp, -x)) / 2,
    "pi": lambda m: rounded(lambda: +mp.pi),
    "abs": lambda m, x: abs(x),
    "max": lambda m, x, y: max(x, y),
    "min": lambda m, x, y: min(x, y),
    "sign": lambda m, x: m.compare(x),
    "indicator": lambda m, p: int(p),
    "floor": Algebra.floor,
    "ceiling": lambda m, x: round(x) + (m.compare(x, round(x)) > 0),
    "factorial": lambda m, n: counted(math.factorial, n) if n >= 0 else m.junk,
    "binomial": lambda m, n, k: m.junk if n < 0 else counted(math.comb, n, k) if k >= 0 else 0,
    "scale": lambda m, c, a: a * c,
    "matmul": lambda m, *factors: reduce(operator.matmul, factors),
    "transpose": lambda m, a: a.T,
    "entry": lambda m, a, i, j: a[int(i), int(j)] if 0 <= i < a.shape[0] and 0 <= j < a.shape[1] else 0,
    "trace": lambda m, a: np.trace(a),
    "dot": lambda m, a, b: np.sum(a * b),
    "norm": lambda m, a: rounded(mp.sqrt, Fraction(np.sum(a * a))),
    "opnorm": Algebra.opnorm,
    "det": lambda m, a: det(a),
    "inverse": Algebra.inverse,
    "pinv": Algebra.pinv,
    "rank": lambda m, a: np.linalg.matrix_rank(a.astype(float), tol=1e-9).item() if a.size else 0,
    "invertible": lambda m, a: bool(m.compare(det(a))),
    "symmetric": lambda m, a: m.equal(a, a.T),
    "orthogonal": lambda m, a: m.equal(a @ a.T, array(*a.shape, lambda i, j: Fraction(i == j))),
    "positive_definite": lambda m, a: m.definite(a, 1),
    "positive_semidefinite": lambda m, a: m.definite(a, 0),
}
