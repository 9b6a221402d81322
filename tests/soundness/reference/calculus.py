"""Derivatives and limits, read off nearby points."""

import math
from fractions import Fraction
from functools import partial

import numpy as np

from .algebra import Algebra
from .values import STEPS, Unknown, every


class Calculus(Algebra):
    def nearby(self, read):
        """`read` of a small step, with finer comparisons."""
        if self.depth == len(STEPS):
            raise Unknown
        self.depth += 1
        try:
            return read(STEPS[self.depth - 1])
        finally:
            self.depth -= 1

    def slopes(self, term, bound, outcome):
        """The derivative along each axis; None if there is none."""
        f, point = (self.value(arg, bound, outcome) for arg in term.args)
        if np.size(point) == 0:
            return []
        axes = [1] if np.ndim(point) == 0 else np.eye(point.size, dtype=int).astype(object).reshape(-1, *point.shape)

        def slope(way):
            return self.nearby(lambda h: (f(point + way * h) - f(point)) * (1 / h))

        ahead = [slope(axis) for axis in axes]
        if any(np.sum(abs(rate)) > 1e13 for rate in ahead):  # a jump, or a vertical tangent
            return None
        checks = [(-axis, -rate) for axis, rate in zip(axes, ahead, strict=True)] + [(sum(axes), sum(ahead))]
        return ahead if every(partial(self.equal, slope(way), rate) for way, rate in checks) else None

    def _differentiable(self, term, bound, outcome):
        return self.slopes(term, bound, outcome) is not None

    def _derivative(self, term, bound, outcome):
        slopes = self.slopes(term, bound, outcome)
        if slopes is None:
            return self.junk if term.sort.scalar else self._zero(term, bound, outcome)
        return slopes[0] if term.op == "derivative" else np.array(slopes, dtype=object).reshape(self.shape(term.sort))

    _gradient = _derivative

    def approaching(self, term, bound, outcome):
        """From each side, the values at a near point and at a nearer one."""
        f, point = (self.value(arg, bound, outcome) for arg in term.args)
        if np.ndim(point):
            raise Unknown
        if f.domain.kind == "int" and term.args[0].args[0].op == "sum":  # the partial sums of a series
            return [[f(Fraction(35)), f(Fraction(39))]]
        ways = {"+": [1], "-": [-1], "+-": [1, -1], "oo": [1], "-oo": [-1]}[term.data]

        def at(way, k, h):
            return f(way * (k / h + k) if "oo" in term.data else point + way * h / k)

        return [[self.nearby(partial(at, way, k)) for k in (1, 10)] for way in ways]

    def _eventually(self, term, bound, outcome):
        sides = self.approaching(term, bound, outcome)
        if any(near != nearer for near, nearer in sides):
            raise Unknown
        return all(near for near, _ in sides)

    def tendency(self, term, bound, outcome):
        """A number, ±inf, or None if the sides disagree."""
        ends = []
        for near, nearer in self.approaching(term, bound, outcome):
            escapes = abs(nearer) > 2 * abs(near) > 1e9
            if not escapes and self.compare(near, nearer):
                raise Unknown
            ends.append((math.inf if nearer > 0 else -math.inf) if escapes else nearer)
        first, last = ends[0], ends[-1]
        return first if first == last or (float not in map(type, ends) and not self.compare(first, last)) else None

    def _limit(self, term, bound, outcome):
        end = self.tendency(term, bound, outcome)
        finite = isinstance(end, Fraction)
        answers = {"converges": finite, "grows": end == math.inf, "falls": end == -math.inf}
        return answers.get(term.op, end if finite else self.junk)

    _converges = _grows = _falls = _limit
