"""A second opinion on a counterexample: plain high-precision floats, and no code of the kernel's evaluator.

Only the terms are shared. Quantifiers over infinite sets are tried on a grid.
"""

import itertools
import operator
from functools import partial, reduce

import numpy as np
from mpmath import mp, mpf

from .floats import CannotTell, Floats, NoValue, matrix, require

DIGITS = (80, 3000)  # the second is for what the first does not confirm, such as 1 + 10⁻¹⁰⁰⁰ > 1
MAX_WORK = 60_000
GRID = [mpf(k) / 4 for k in (0, 4, -4, 2, -2, 1, -1, 3, 8, -8, 12, -20, 40, 4000, -4000)]
ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}


class Unrolled(Exception):
    """The outcome does not yet say which atom a law takes."""


def second_opinion(statement, instance):
    """At each precision: inadmissible, holds, refuted, undefined or cannot tell; and whether it rests on a grid."""
    numbers = [part.data for value in instance.values.values() for part in value.subterms() if part.op == "num"]
    longest = max((max(abs(x.numerator), x.denominator).bit_length() for x in numbers), default=0)
    for digits in (DIGITS[0], max(DIGITS[1], 3 * longest)):  # room for the fourth power of the longest number
        with mp.workdps(digits):
            model = Model(instance)
            opinion = model.rule_on(statement)
        yield opinion, model.guessed


def guarded(parts, settling):
    """Whether some part has the settling value, in which case the others need have none."""
    trouble = None
    for part in parts:
        try:
            if part() == settling:
                return True
        except (NoValue, CannotTell) as error:
            trouble = trouble if isinstance(trouble, CannotTell) else error
    if trouble:
        raise trouble
    return False


class Model(Floats):
    def __init__(self, instance):
        super().__init__()
        self.instance, self.work = instance, 0
        self.columns = {name: (k, j) for k, law in enumerate(instance.laws) for j, name in enumerate(law.variables)}

    def rule_on(self, statement):
        def surely(formula):
            if formula.op == "and":
                return not guarded([partial(surely, part) for part in formula.args], False)
            return self.almost_surely(formula, ())

        try:
            try:
                if guarded([partial(surely, hypothesis) for hypothesis in statement.given], False):
                    return "inadmissible"
            except NoValue:
                return "inadmissible"
            return "holds" if surely(statement.claim) else "refuted"
        except NoValue:
            return "undefined"
        except (CannotTell, OverflowError, MemoryError):
            return "cannot tell"

    def equal(self, sort, x, y):
        if sort.kind == "function":
            return all(self.equal(sort.parts[1], x(at), y(at)) for at in self.candidates(sort.parts[0]))
        if sort.kind == "tuple":
            return all(map(self.equal, sort.parts, x, y))
        return x == y if sort.kind == "bool" else not np.any(self.add([x, -y]))

    def shape(self, sort):
        return [int(self.value(size, (), {})) for size in sort.shape]

    # Chance

    def outcomes(self, read):
        """Pairs of a probability and what is read there. A law is split into its atoms once it is asked for."""
        waiting = [(mpf(1), {})]
        while waiting:
            weight, outcome = waiting.pop()
            try:
                yield weight, read(outcome)
            except Unrolled as unrolled:
                asker, roll = unrolled.args
                if asker is not outcome:
                    raise
                for face, share in enumerate(self.instance.laws[roll[0]].weights):
                    waiting.append((weight * share.numerator / share.denominator, {**outcome, roll: face}))

    def law(self, terms, bound):
        return list(self.outcomes(lambda outcome: [self.value(term, bound, outcome) for term in terms]))

    def almost_surely(self, formula, bound):
        def attempt(outcome):
            try:
                return self.value(formula, bound, outcome)
            except NoValue:
                return None

        found = {truth for _, truth in self.outcomes(attempt)}
        require(False in found or None not in found)
        return False not in found

    def mean(self, rows, function=lambda first, *_: first):
        require(rows)
        return self.add(function(*values) * weight for weight, values in rows) / mp.fsum(weight for weight, _ in rows)

    def mass(self, rows, *conditions):
        return mp.fsum(w for w, values in rows if all(self.equal(sort, values[k], x) for k, sort, x in conditions))

    def variable(self, name, outcome):
        if name in self.instance.values:
            return self.value(self.instance.values[name], (), outcome)
        number, column = self.columns[name]
        law = self.instance.laws[number]

        def drawn(index):
            if (number, index) not in outcome:
                raise Unrolled(outcome, (number, index))
            return self.value(law.atoms[outcome[number, index]][column], (), {})

        return (lambda i: drawn(int(i))(i)) if law.repeated else drawn(0)

    def of_law(self, term, bound, outcome):
        op, args = term.op, term.args
        if op == "almost_surely":
            return self.almost_surely(args[0], bound)
        if op == "mutual":
            terms = [partial(self.value, args[0].args[0], (mpf(i), *bound)) for i in (1, 2)]
            rows = list(self.outcomes(lambda at: [read(at) for read in terms]))
            return self.independent(rows, *[args[0].args[0].sort] * 2)
        if any(arg.sort.kind == "function" for arg in args):
            raise CannotTell
        rows = self.law(args, bound)
        match op:
            case "expect":
                return self.mean(rows)
            case "prob":
                return self.mean(rows, mpf)
            case "expect_given":
                return self.mean([row for row in rows if row[1][1]])
            case "cond":
                here = self.value(args[1], bound, outcome)
                return self.mean([row for row in rows if self.equal(args[1].sort, row[1][1], here)])
            case "variance" | "covariance":
                x, y = (self.mean(rows, lambda *values, k=k: values[k]) for k in (0, -1))
                return self.mean(rows, lambda *values: self.add([values[0], -x]) * self.add([values[-1], -y]))
            case "independent":
                return self.independent(rows, args[0].sort, args[1].sort)
            case "same_law":
                sort = args[0].sort
                masses = ([self.mass(rows, (k, sort, values[0])) for k in (0, 1)] for _, values in rows)
                return not any(self.order(*pair) for pair in masses)
        return op == "integrable"

    def independent(self, rows, first, second):
        events = (((0, first, x), (1, second, y)) for _, (x, y) in rows)
        return not any(self.order(self.mass(rows, a, b), self.mass(rows, a) * self.mass(rows, b)) for a, b in events)

    # Infinite sets

    def candidates(self, sort):
        """Some values of a sort: a grid, and those that the instance mentions."""
        self.guessed = True
        atoms = [value for law in self.instance.laws for atom in law.atoms for value in atom]
        wholes = [*self.instance.values.values(), *atoms]
        parts = dict.fromkeys(p for whole in wholes for p in whole.subterms() if not p.loose and not p.random)
        if sort.kind == "int":
            sizes = [int(abs(part.data)) for part in wholes if part.op == "num" and part.sort == sort]
            return list(map(mpf, range(-1, min(max(sizes, default=0), 200) + 3)))
        if sort.kind == "real":
            return list(dict.fromkeys([*(self.value(part, (), {}) for part in parts if part.op == "num"), *GRID]))
        if sort.kind == "matrix":
            tables = [self.value(part, (), {}) for part in parts if part.op == "table"]
            rows, columns = self.shape(sort)
            grid = [matrix(rows, columns, lambda i, j, k=k: GRID[k * (1 + i + 3 * j) % 11]) for k in range(8)]
            return [table for table in tables if table.shape == (rows, columns)] + grid
        if sort.kind == "function":
            written = [
                self.value(name, (), {}) for name in self.instance.values if name.sort == sort and not name.random
            ]
            lists = [name for name in self.instance.values if name.sort.parts[1:] == (sort,) and not name.random]
            indices = self.candidates(lists[0].sort.parts[0]) if lists else []
            return written + [self.value(name, (), {})(k) for name in lists for k in indices]
        raise CannotTell

    def extremum(self, op, function, member, sort):
        values = [function(x) for x in self.candidates(sort) if member(x)]
        if sort.kind != "function" or not values:
            raise CannotTell
        return min(values) if op == "inf" else max(values)

    # Terms

    def value(self, term, bound, outcome):
        self.work += mp.dps // DIGITS[0]
        if self.work > MAX_WORK * (1 if mp.dps < DIGITS[1] else 4):
            raise CannotTell
        if term.loose or term.random:
            return self.compute(term, bound, outcome)
        if term not in self.known:
            self.known[term] = self.compute(term, (), outcome)
        return self.known[term]

    def compute(self, term, bound, outcome):
        op, args = term.op, term.args
        read = partial(self.value, bound=bound, outcome=outcome)
        match op:
            case "var":
                return self.variable(term, outcome)
            case "bound":
                return bound[term.data[0]]
            case "num":
                return mpf(term.data.numerator) / term.data.denominator
            case "named":
                return read(args[0])
            case "lambda":
                return lambda x: self.value(args[0], (x, *bound), outcome)
            case "ite":
                return read(args[1] if read(args[0]) else args[2])
            case "and":
                return not guarded([partial(read, part) for part in args], False)
            case "or":
                return guarded([partial(read, part) for part in args], True)
            case "implies":
                return guarded([lambda: not read(args[0]), partial(read, args[1])], True)
            case "forall" | "exists":
                cases = [partial(read(args[0]), x) for x in self.candidates(args[0].data)]
                return guarded(cases, op == "exists") == (op == "exists")
        if op in _OF_LAW:
            return self.of_law(term, bound, outcome)
        return self.strict(term, *map(read, args))

    def strict(self, term, *values):
        op, (x, y, *_) = term.op, (*values, None, None)
        if op in ORDERS:
            return ORDERS[op](self.order(x, y), 0)
        match op:
            case "true" | "false":
                return op == "true"
            case "not":
                return not x
            case "eq" | "ne":
                return self.equal(term.args[0].sort, x, y) == (op == "eq")
            case "tuple":
                return values
            case "apply":
                return x(y)
            case "add":
                return self.add(values)
            case "mul" | "scale":
                return reduce(operator.mul, reversed(values))
            case "pow":
                return self.power(x, y)
            case "pi":
                return +mp.pi
            case "indicator":
                return mpf(x)
            case "abs" | "max" | "min" | "sign":
                return {"abs": abs, "max": max, "min": min, "sign": mp.sign}[op](*values)
            case "floor" | "ceiling":
                return self.floor(x) if op == "floor" else -self.floor(-x)
            case "sum" | "product":
                if values[2] - y > MAX_WORK:
                    raise CannotTell
                terms = [x(mpf(i)) for i in range(int(y), int(values[2]) + 1)]
                nothing = matrix(*self.shape(term.sort), lambda *_: mpf(0)) if term.sort.shape else mpf(0)
                return self.add([nothing, *terms]) if op == "sum" else mp.fprod(terms)
            case "inf" | "sup":
                return self.extremum(op, x, y, term.args[0].data)
            case "derivative":
                return self.slope(lambda h: x(y + h))
            case "gradient":
                return self.gradient(x, y)
            case "limit":
                return self.limit(term.data, x, y)
            case "integral":
                return self.integral(*values)
            case "series":
                return self.series(x, y)
            case "zero" | "identity":
                return matrix(*self.shape(term.sort), lambda i, j: mpf(op == "identity" and i == j))
            case "matrix":
                return matrix(*self.shape(term.sort), lambda i, j: x(mpf(i))(mpf(j)))
            case "table":
                return np.array(values, object).reshape(self.shape(term.sort))
            case "entry":
                require(all(0 <= k < size for k, size in zip(values[1:], x.shape, strict=True)))
                return x[int(y), int(values[2])]
            case "transpose":
                return x.T
            case "matmul":
                return reduce(self.times, values)
            case "dot":
                return self.add(itertools.starmap(operator.mul, zip(x.flat, y.flat, strict=True)))
        if isinstance(x, np.ndarray):
            return self.of_matrix(op, x)
        if hasattr(mp, op) and all(arg.sort.scalar for arg in term.args):
            return self.scalar_function(op, *values)
        raise CannotTell


_OF_LAW = [
    "expect",
    "expect_given",
    "cond",
    "prob",
    "variance",
    "covariance",
    "almost_surely",
    "integrable",
    "independent",
    "mutual",
    "same_law",
]
