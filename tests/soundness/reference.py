"""What terms mean in a small finite model. It reads a term's operator, arguments, data and sort, and no kernel code.

Numbers are Fractions; an irrational one is rounded to DIGITS. Derivatives and limits are read off nearby points.
Off its domain a function takes the model's junk value, as the kernel allows. What cannot be told raises Unknown.
"""

import itertools
import math
import operator
import random
from fractions import Fraction
from functools import partial, reduce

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


def array(rows, columns, entry):
    cells = [entry(i, j) for i in range(rows) for j in range(columns)]
    return np.array(cells, dtype=object).reshape(rows, columns)


def det(a):
    minors = (np.delete(a[1:], j, axis=1) for j in range(len(a)))
    return sum((-1) ** j * a[0, j] * det(minor) for j, minor in enumerate(minors)) if len(a) else Fraction(1)


def occurs(term, index=0):
    if term.op == "bound":
        return term.data[0] == index
    return any(occurs(arg, index + (term.op == "lambda")) for arg in term.args)


class Model:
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
            result = MEANINGS[term.op](self, *(self.value(arg, bound, outcome) for arg in term.args))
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
        if isinstance(x, tuple | np.ndarray):
            return every(partial(self.equal, a, b) for a, b in zip(x, y, strict=True))
        if callable(x):
            return self.for_all(x.domain, lambda point: self.equal(x(point), y(point)))
        return x == y if isinstance(x, bool) else not self.compare(x, y)

    # Variables.

    def shape(self, sort):
        sizes = [max(int(self.value(size)), 0) for size in sort.shape]
        if max(sizes) > 4:
            raise Unknown
        return sizes

    def draw(self, rng, sort):
        if sort.kind in ("bool", "int", "real"):
            small = Fraction(rng.choice([-1, 0, 1, 1, 2, 2, 3]), rng.choice([1, 1, -2]) if sort.kind == "real" else 1)
            return small > 0 if sort.kind == "bool" else small
        if sort.kind == "matrix":
            return array(*self.shape(sort), lambda *_: Fraction(rng.randint(-1, 2)))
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

    # Logic.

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

    # Arithmetic and matrices.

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

    def _series(self, term, bound, outcome):
        raise Unknown

    _integral = _has_integral = _series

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

    # Calculus.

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

    # Probability.

    def variables(self, term, bound):
        return [{outcome: self.value(arg, bound, outcome) for outcome in COINS} for arg in term.args]

    def mass(self, outcomes):
        return sum((self.weights[outcome] for outcome in outcomes), Fraction(0))

    def mean(self, x, outcomes=COINS):
        if not outcomes:
            return x[COINS[0]] * 0 + self.junk
        return sum(x[outcome] * self.weights[outcome] for outcome in outcomes) * (1 / self.mass(outcomes))

    def where(self, x, value):
        return {outcome for outcome in COINS if self.equal(x[outcome], value)}

    def _expect(self, term, bound, outcome):
        return self.mean(*self.variables(term, bound))

    _prob = _expect

    def _expect_given(self, term, bound, outcome):
        x, event = self.variables(term, bound)
        return self.mean(x, self.where(event, True)) if any(event.values()) else x[COINS[0]] * 0

    def _cond(self, term, bound, outcome):
        x, given = self.variables(term, bound)
        return self.mean(x, self.where(given, self.value(term.args[1], bound, outcome)))

    def _covariance(self, term, bound, outcome):
        found = self.variables(term, bound)
        x, y = found[0], found[-1]
        return self.mean({k: x[k] * y[k] for k in COINS}) - self.mean(x) * self.mean(y)

    _variance = _covariance

    def _almost_surely(self, term, bound, outcome):
        return every(partial(self.value, term.args[0], bound, coins) for coins in COINS)

    def _integrable(self, term, bound, outcome):
        return True

    def independent(self, family):
        """It is enough that each value that occurs has the product of its parts' probabilities."""
        events = ([self.where(x, x[outcome]) for x in family] for outcome in COINS)
        return all(self.mass(set.intersection(*parts)) == math.prod(map(self.mass, parts)) for parts in events)

    def _independent(self, term, bound, outcome):
        return self.independent(self.variables(term, bound))

    def _mutual(self, term, bound, outcome):
        members = [{k: self.value(term.args[0], bound, k)(Fraction(i)) for k in COINS} for i in INTEGERS]
        return self.independent(members)

    def _same_law(self, term, bound, outcome):
        x, y = self.variables(term, bound)
        return all(self.mass(self.where(x, value)) == self.mass(self.where(y, value)) for value in x.values())


def function(domain, compute):
    compute.domain = domain
    return compute


def counted(compute, n, *others):
    if n > 40:
        raise Unknown
    return compute(int(n), *map(int, others))


MEANINGS = {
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
    "apply": lambda m, f, x: f(x),
    "add": lambda m, *parts: reduce(operator.add, parts),
    "mul": lambda m, *parts: math.prod(parts),
    "pow": Model.power,
    "exp": lambda m, x: rounded(mp.exp, x),
    "log": lambda m, x: rounded(mp.log, x) if m.compare(x) > 0 else m.junk,
    **{op: lambda m, x, op=op: rounded(getattr(mp, op), x) for op in ("sin", "cos")},
    "sinh": lambda m, x: (rounded(mp.exp, x) - rounded(mp.exp, -x)) / 2,
    "cosh": lambda m, x: (rounded(mp.exp, x) + rounded(mp.exp, -x)) / 2,
    "tanh": lambda m, x: rounded(mp.tanh, x),
    "pi": lambda m: rounded(lambda: +mp.pi),
    "abs": lambda m, x: abs(x),
    "max": lambda m, x, y: max(x, y),
    "min": lambda m, x, y: min(x, y),
    "sign": lambda m, x: m.compare(x),
    "indicator": lambda m, p: int(p),
    "floor": Model.floor,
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
    "opnorm": Model.opnorm,
    "det": lambda m, a: det(a),
    "inverse": Model.inverse,
    "pinv": Model.pinv,
    "rank": lambda m, a: np.linalg.matrix_rank(a.astype(float), tol=1e-9).item() if a.size else 0,
    "invertible": lambda m, a: bool(m.compare(det(a))),
    "symmetric": lambda m, a: m.equal(a, a.T),
    "orthogonal": lambda m, a: m.equal(a @ a.T, array(*a.shape, lambda i, j: Fraction(i == j))),
    "positive_definite": lambda m, a: m.definite(a, 1),
    "positive_semidefinite": lambda m, a: m.definite(a, 0),
}
