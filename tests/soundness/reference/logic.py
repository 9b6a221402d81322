"""Connectives, quantifiers, infima and suprema."""

import itertools
import math
import random
from fractions import Fraction
from functools import partial

import numpy as np

from .values import INTEGERS, REALS, Unknown, Values, every, some


def occurs(term, index=0):
    if term.op == "bound":
        return term.data[0] == index
    return any(occurs(arg, index + (term.op == "lambda")) for arg in term.args)


class Logic(Values):
    def _and(self, term, bound, outcome):
        return every(partial(self.value, arg, bound, outcome) for arg in term.args)

    def _or(self, term, bound, outcome):
        return some(partial(self.value, arg, bound, outcome) for arg in term.args)

    def _implies(self, term, bound, outcome):
        condition, consequence = (partial(self.value, arg, bound, outcome) for arg in term.args)
        return some([lambda: not condition(), consequence])

    def _ite(self, term, bound, outcome):
        return self.value(term.args[1 if self.value(term.args[0], bound, outcome) else 2], bound, outcome)

    def grid(self, sort):
        if sort.kind == "matrix" and math.prod(shape := self.shape(sort)) <= 2:
            rows = itertools.product(map(Fraction, range(-4, 5)), repeat=math.prod(shape))
            return [np.array(row, dtype=object).reshape(shape) for row in rows]
        listed = {"bool": [False, True], "int": [*map(Fraction, INTEGERS)], "real": REALS}
        return listed.get(sort.kind) or [self.draw(random.Random(k), sort) for k in range(8)]

    def for_all(self, sort, test):
        holds = every(partial(test, x) for x in self.grid(sort))
        if holds and sort.kind != "bool" and not self.dense:
            raise Unknown
        return holds

    def allowed(self, guard, sort, bound, outcome):
        """A finite set outside which a guard on the innermost bound variable is false, or None."""

        def other_side(relation, side):
            if (
                relation.args[side].op == "bound"
                and occurs(relation.args[side])
                and not occurs(relation.args[1 - side])
            ):
                return [self.value(relation.args[1 - side], (None, *bound), outcome)]
            return []

        if guard.op == "eq" and sort.kind == "real":
            return other_side(guard, 0) or None
        if guard.op == "or":
            sets = [self.allowed(part, sort, bound, outcome) for part in guard.args]
            return None if any(found is None for found in sets) else [x for found in sets for x in found]
        if guard.op != "and":
            return None
        orders = [part for part in guard.args if part.op == "le"]
        lows, highs = ([x for part in orders for x in other_side(part, side)] for side in (1, 0))
        if sort.kind == "int" and lows and highs:
            return self.indices(math.floor(lows[0]), math.ceil(highs[0]))
        return self.allowed(guard.args[0], sort, bound, outcome)

    def indices(self, low, high):
        if high - low > 40:
            raise Unknown
        return [*map(Fraction, range(int(low), int(high) + 1))]

    def _forall(self, term, bound, outcome):
        test, body, wanted = self.value(term.args[0], bound, outcome), term.args[0].args[0], term.op == "forall"
        if not occurs(body):
            return test(None)
        guard = body if not wanted else body.args[0] if body.op == "implies" else None
        points = None if guard is None else self.allowed(guard, test.domain, bound, outcome)
        if points is None:
            return self.for_all(test.domain, lambda x: test(x) == wanted) == wanted
        return (every if wanted else some)(partial(test, x) for x in points)

    _exists = _forall

    def _inf(self, term, bound, outcome):
        value, member = (self.value(arg, bound, outcome) for arg in term.args)
        points = self.allowed(term.args[1].args[0], value.domain, bound, outcome)
        if points is None:
            raise Unknown
        return (min if term.op == "inf" else max)((value(x) for x in points if member(x)), default=self.junk)

    _sup = _inf
