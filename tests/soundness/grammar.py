"""Seeded random terms over a few variables, so that they often clash."""

import random
from fractions import Fraction

from symlearn.kernel import logic
from symlearn.kernel.binding import bind
from symlearn.kernel.build import ONE, between, eq, identity, ite, zero
from symlearn.kernel.terms import BOOL, INT, REAL, function_sort, matrix_sort, node, num, variable
from symlearn.theories.functions import FUNCTIONS

a, x, p = variable("a"), variable("x"), variable("p", BOOL)
i, j, k, n = (variable(name, INT) for name in "ijkn")
X, Y, W = (variable(name, random=True) for name in "XYW")
N, f = variable("N", INT, random=True), variable("f", function_sort(REAL, REAL))
SEQUENCE = variable("Z", function_sort(INT, REAL), random=True)
SIZES = (ONE, num(2), n, n)
UNARY = tuple(name for name, function in FUNCTIONS.items() if function.takes == "scalar")


def Z(index):
    return node("apply", SEQUENCE, index)


class Grammar(random.Random):
    """Terms and premises. With a `pool` of theorems, these and their parts are often used again."""

    def __init__(self, seed):
        super().__init__(seed)
        self.pool = []

    def one(self, *options):
        """One of the options, called if it is a function."""
        chosen = self.choice(options)
        return chosen() if callable(chosen) else chosen

    def reused(self, fits):
        if self.pool and self.random() < 0.4:
            theorem = self.choice(self.pool[-20:])
            formulas = [theorem.conclusion, *sorted(theorem.hypotheses, key=lambda term: term.order)]
            found = [part for part in self.choice(formulas).subterms() if not part.loose and part.weight < 40]
            return self.choice([part for part in found if fits(part)] or [None])
        return None

    def like(self, term):
        """The term, or an earlier one with its operator."""
        found = self.reused(lambda part: part.op == term.op)
        return term if found is None else found

    def premise(self, formula):
        """That formula assumed, or an earlier theorem with its operator."""
        alike = [theorem for theorem in self.pool if theorem.conclusion.op == formula.op]
        return self.choice(alike[-10:]) if alike and self.random() < 0.7 else logic.assume(formula)

    def earlier(self, make):
        return self.choice(self.pool[-20:]) if self.pool and self.random() < 0.8 else make()

    def integer(self):
        return self.one(num(self.randint(-1, 3)), num(self.randint(0, 2)), k, k, n, n + 1, i, N)

    def number(self):
        return num(Fraction(self.randint(-2, 3), self.choice([1, 1, 2])))

    def linear(self, name=x):
        """Such a function changes only at quarters between −4 and 4."""
        return self.one(name, -name, 2 * name, node("abs", name), name - 1, name + 1, self.number())

    def threshold(self, name=x):
        return node(self.choice(["lt", "le", "eq", "ne", "gt", "ge"]), self.linear(name), self.one(a, self.number))

    def smooth(self, leaves=(x, x, a), depth=2):
        """Scalars that can be differentiated, though not everywhere."""
        if depth == 0:
            return self.one(*leaves, self.number)
        u, v = (self.smooth(leaves, self.randrange(depth)) for _ in range(2))
        return self.one(
            *[u + v, u - v, u * v, u / v, node("apply", f, u), node(self.choice(["max", "min"]), u, v)],
            *[u ** self.one(self.number, self.number, k, a, v), node(self.choice(UNARY), u)],
            lambda: ite(self.one(u < v, eq(u, v), (u <= v) & (v < 1)), u, self.smooth(leaves, depth - 1)),
            lambda: self.over(u * i + v ** num(2), ends=(ONE, k)),
        )

    def scalar(self, leaves=(a, x, k, X, Y), depth=2):
        if (found := self.reused(lambda part: part.sort.scalar)) is not None:
            return found
        if depth == 0:
            return self.one(*leaves, self.number)
        u, v = (self.scalar(leaves, self.randrange(depth)) for _ in range(2))
        return self.one(
            *[u + v, u * v, u - v, u * v, lambda: self.smooth((u, v), 1)],
            *[node("expect", u * X + v), node("cond", u * Y, self.one(X, v)), node("indicator", u < v)],
            *[node("apply", bind(a, node("expect", a * u)), v), node("named", u, v, data=("group",))],
        )

    def chance(self, *leaves):
        return self.scalar(leaves or (X, X, Y, W, a), self.randrange(3))

    def of_sequence(self, index=None):
        place = self.one(self.integer, i, i + 1) if index is None else index
        return self.one(
            Z(place), Z(place) * a + 1, Z(place) ** 2, Z(place) * Z(k), Z(place) + X, lambda: self.over(Z(i))
        )

    def summand(self):
        return self.scalar((i, i, i * i + 1, a, Z(i), X), self.randrange(3))

    def over(self, body=None, op="sum", ends=None):
        low, high = ends or (self.one(ONE, self.integer), self.integer())
        return node(op, bind(i, self.summand() if body is None else body), low, high)

    def fold(self):
        return self.like(self.over(op=self.choice(["sum", "product"])))

    def matrix(self, rows=None, columns=None, depth=2, names="AB", scalars=(a, X)):
        rows, columns = (self.choice(SIZES) if size is None else size for size in (rows, columns))
        sort = matrix_sort(rows, columns)
        if depth == 0:
            name = self.choice(names)
            plain = variable(name, sort, random=name == "R")
            return self.one(plain, plain, plain, plain, identity(rows) if rows == columns else zero(sort))
        inner = self.choice(SIZES)

        def part(rows=rows, columns=columns):
            return self.matrix(rows, columns, self.randrange(depth), names, scalars)

        return self.one(
            part,
            lambda: part() + part(),
            lambda: self.choice(scalars) * part(),
            lambda: part(columns, rows).T,
            lambda: part(rows, inner) @ part(inner, columns),
            lambda: node("matmul", part(rows, inner), part(inner, inner), part(inner, columns)),
            lambda: node("trace", part(inner, inner)) * part(),
            lambda: node("inverse", part()) if rows == columns else node("pinv", part(columns, rows)),
            lambda: node("matrix", bind(i, bind(j, i * self.choice(scalars) - j * j)), data=sort),
            lambda: self.over(i * part(), ends=(ONE, k)),
        )

    def square(self, depth=2, **options):
        size = self.choice(SIZES)
        return self.matrix(size, size, depth, **options)

    def formula(self, depth=2):
        if (found := self.reused(lambda part: part.sort == BOOL)) is not None:
            return found
        if depth == 0:
            relation = self.choice(["lt", "le", "eq", "ne", "gt", "ge"])
            return self.one(p, *[lambda: node(relation, self.scalar(depth=1), self.scalar(depth=0))] * 5)
        q, r = (self.formula(self.randrange(depth)) for _ in range(2))
        return self.one(q & r, q | r, q >> r, ~q, q, node("almost_surely", q), lambda: self.quantified(body=q))

    def quantified(self, op=None, body=None):
        """Over a finite set, so that a model decides it."""
        op, body = op or self.choice(["forall", "exists"]), self.formula(1) if body is None else body
        name, guard = self.one((k, between(0, k, n)), (a, eq(a, 0) | eq(a, x)), (p, p | (x > 0)))
        return node(op, bind(name, guard >> body if op == "forall" else guard & body))

    def approach(self, op, body):
        side = self.choice(["+", "-", "+-", "oo", "-oo"])
        return node(op, bind(x, body), self.one(0, 0, a, self.number), data=side)
