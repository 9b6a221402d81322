"""Numbers, their comparison, and the values of variables."""

import itertools
import math
import random
from fractions import Fraction
from functools import partial

import mpmath
import numpy as np

DIGITS, BUDGET = 500, 30_000
# At each depth of nested limits: the step to a nearby point, and the gap below which numbers are equal.
STEPS = (Fraction(1, 10**30), Fraction(1, 10**120))
TOLERANCES = (Fraction(1, 10**22), Fraction(1, 10**100), Fraction(1, 10**400))
COINS = list(itertools.product((0, 1), repeat=3))
NULL = (2, 2, 2)  # an outcome of probability 0
OUTCOMES = [*COINS, NULL]
INTEGERS = [*range(-6, 10), -1001, -1000, 1000, 1001]
REALS = [*(Fraction(k, 4) for k in range(-16, 17)), Fraction(1, 1000), Fraction(-1000), Fraction(1000)]

mp = mpmath.mp.clone()
mp.dps = DIGITS


class Unknown(Exception):
    pass


def every(tests):
    """Kleene's conjunction."""
    doubt = False
    for test in tests:
        try:
            if not test():
                return False
        except Unknown:
            doubt = True
    if doubt:
        raise Unknown
    return True


def some(tests):
    return not every(lambda test=test: not test() for test in tests)


def rounded(function, *args):
    if any(abs(x) > 1e150 for x in args):
        raise Unknown
    value = function(*(mp.mpf(x.numerator) / x.denominator for x in args))
    if abs(value) > 1e150 or (function in (mp.exp, mp.power) and not 1e-9 < abs(value) < 1e9):
        raise Unknown
    return Fraction(int(mp.nint(value * 10**DIGITS)), 10**DIGITS)


def by_name(name, *args):
    """A function that has no meaning written here has mpmath's, where that is a real number."""

    def real(*points):
        try:
            value = getattr(mp, name)(*points)
        except (ArithmeticError, ValueError):
            raise Unknown from None
        if mp.im(value) or not mp.isfinite(value):
            raise Unknown
        return mp.re(value)

    return rounded(real, *args)


def array(rows, columns, entry):
    cells = [entry(i, j) for i in range(rows) for j in range(columns)]
    return np.array(cells, dtype=object).reshape(rows, columns)


def function(domain, compute):
    compute.domain = domain
    return compute


class Values:
    """Seeded values for all variables, on three coins and a null outcome. `values` fixes some: each maps an outcome
    to a value. If `dense`, a quantifier that passes at a grid of points is taken to pass at all."""

    def __init__(self, seed, *, junk=None, dense=False, values=None):
        rng = random.Random(seed)
        heads = rng.choice([Fraction(1, 2), Fraction(1, 3)])
        self.weights = {coins: math.prod(heads if coin else 1 - heads for coin in coins) for coins in COINS}
        self.junk = Fraction(rng.choice([-3, 0, 5]) if junk is None else junk)
        self.seed, self.dense, self.values = seed, dense, values or {}
        self.depth, self.budget, self.known = 0, BUDGET, {}

    def satisfies(self, hypotheses, conclusion):
        """True or False; None if the hypotheses hold at no outcome, or it cannot be told."""
        found, self.budget = None, BUDGET
        for outcome in OUTCOMES if any(formula.random for formula in (conclusion, *hypotheses)) else [NULL]:
            try:
                if every(partial(self.value, hypothesis, (), outcome) for hypothesis in hypotheses):
                    if not self.value(conclusion, (), outcome):
                        return False
                    found = True
            except Unknown:
                continue
        return found

    def value(self, term, bound=(), outcome=NULL):
        key = (term, outcome if term.random else None, self.depth)
        if not term.loose and key in self.known:
            return self.known[key]
        self.budget -= 1
        if self.budget < 0:
            raise Unknown
        if hasattr(self, f"_{term.op}"):
            result = getattr(self, f"_{term.op}")(term, bound, outcome)
        else:
            args = [self.value(arg, bound, outcome) for arg in term.args]
            result = self.meanings[term.op](self, *args) if term.op in self.meanings else by_name(term.op, *args)
        if term.sort.scalar:
            result = Fraction(result)
            if result.numerator.bit_length() > 50_000 or result.denominator.bit_length() > 50_000:
                raise Unknown
        if not term.loose:
            self.known[key] = result
        return result

    def compare(self, x, y=0):
        gap, tolerance = abs(x - y), TOLERANCES[self.depth]
        if gap and (tolerance < gap < tolerance * 10**9 or (gap <= tolerance and gap.denominator < 10**25)):
            raise Unknown
        return 0 if gap <= tolerance else 1 if x > y else -1

    def equal(self, x, y):
        if isinstance(x, list) and len(x) != len(y):
            return False
        if isinstance(x, tuple | list | np.ndarray):
            return every(partial(self.equal, a, b) for a, b in zip(x, y, strict=True))
        if callable(x):
            return self.for_all(x.domain, lambda point: self.equal(x(point), y(point)))
        return x == y if isinstance(x, bool) else not self.compare(x, y)

    def shape(self, sort):
        sizes = [max(int(self.value(size)), 0) for size in sort.shape]
        if max(sizes) > 4:
            raise Unknown
        return sizes

    def draw(self, rng, sort):
        if sort.kind in ("bool", "int", "real"):
            small = Fraction(rng.choice([-1, 0, 1, 1, 2, 2, 3]), rng.choice([1, 1, -2]) if sort.kind == "real" else 1)
            return small > 0 if sort.kind == "bool" else small
        if sort.kind == "space":
            return Fraction(rng.randrange(3))
        if sort.kind == "matrix":
            return array(*self.shape(sort), lambda *_: Fraction(rng.randint(-1, 2)))
        if sort.kind == "list":
            return [self.draw(rng, *sort.parts) for _ in range(rng.randrange(3))]
        if sort.kind == "tuple":
            return tuple(self.draw(rng, part) for part in sort.parts)
        domain, result = sort.parts
        a, b, c = (self.draw(rng, result) for _ in range(3))
        if result.kind == domain.kind == "real":
            return function(domain, lambda x: a + b * x + c * abs(x))
        return function(domain, lambda x: (a, b, c)[self.compare(np.sum(x(Fraction(1)) if callable(x) else x), 1)])

    def _var(self, term, bound, outcome):
        if term in self.values:
            return self.values[term](outcome)
        name, sort, is_random = term.data

        def rng(*key):
            return random.Random(repr((self.seed, sort, *key)))

        if not is_random:
            return self.draw(rng(name), sort)
        table = rng(name).choice(["shared", name])  # so that laws are often the same
        if sort.kind == "function" and sort.parts[0].kind == "int":
            place = rng(name, "coins").choice([(0, 1, 2), (0, 1, 2), (2, 0, 1), (0, 1, 0)])
            coin = {k + 1: outcome[place[k]] for k in range(3)}
            return function(sort.parts[0], lambda i: self.draw(rng(table, coin.get(i, 0)), sort.parts[1]))
        coins = rng(name, "coins").choice([(0,), (1,), (2,), (0, 1), (1, 2)])
        return self.draw(rng(table, *(outcome[k] for k in coins)), sort)

    def _bound(self, term, bound, outcome):
        return bound[term.data[0]]

    def _num(self, term, bound, outcome):
        return term.data

    def _lambda(self, term, bound, outcome):
        return function(term.data, lambda x: self.value(term.args[0], (x, *bound), outcome))

    def _named(self, term, bound, outcome):
        return self.value(term.args[0], bound, outcome)
