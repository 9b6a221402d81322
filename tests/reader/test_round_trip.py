"""What the printer prints reads back with the same meaning."""

from fractions import Fraction
from random import Random

import pytest

from symlearn.kernel.binding import apply, lam
from symlearn.kernel.build import eq, exp, identity, ite, log
from symlearn.kernel.definedness import defined
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, num, variable
from symlearn.parsing.strings import terms_of
from symlearn.refuters import Search
from symlearn.render.latex import latex
from symlearn.render.notations import BUILT_IN, Notation

d = variable("d", INT)
NUMBERS = [variable(name) for name in ("x", "t", "eps", "lambda", "w_hat", "c_0")]
RANDOM = [variable(name, random=True) for name in "YZ"]
VECTORS = [variable(name, matrix_sort(d, 1)) for name in "uv"]
MATRICES = [variable(name, matrix_sort(d, d)) for name in "AB"]
a, g = variable("a", function_sort(INT, REAL)), variable("g", function_sort(REAL, REAL))


class Terms:
    def __init__(self, seed):
        self.rng = Random(seed)

    def pick(self, *makers):
        return self.rng.choice(makers)()

    def scalar(self, depth, leaves=NUMBERS):
        if depth == 0:
            fraction = num(Fraction(self.rng.randint(-5, 7), self.rng.choice([1, 1, 2, 3])))
            return self.rng.choice([*leaves, fraction])

        def inner(*more):
            return self.scalar(self.rng.randint(0, depth - 1), [*leaves, *more, *more])

        def mean(op):
            return node(op, self.scalar(depth - 1, [*NUMBERS, *RANDOM]) + RANDOM[0])

        return self.pick(
            lambda: inner() + inner(),
            lambda: inner() - inner(),
            lambda: inner() * inner(),
            lambda: inner() * inner() * inner(),
            lambda: inner() / (inner() + NUMBERS[0]),
            lambda: (inner() + NUMBERS[1]) ** self.rng.choice([2, 3, -1, -2, Fraction(1, 2), NUMBERS[0]]),
            lambda: self.rng.choice([exp, log])(inner()),
            lambda: node(self.rng.choice(["abs", "floor", "sin", "tanh"]), inner()),
            lambda: node(self.rng.choice(["max", "min"]), inner(), inner()),
            lambda: node("indicator", inner() < inner()),
            lambda: ite(inner() <= inner(), inner(), inner()),
            lambda: apply(g, inner()),
            lambda: node(self.rng.choice(["sum", "product"]), lam(INT, lambda i: inner(apply(a, i)), "i"), 1, d),
            lambda: node("sum", lam(INT, lambda i: inner(node("entry", VECTORS[0], i, 0)), "i"), 0, d - 1),
            lambda: node("derivative", lam(REAL, lambda z: z * z * self.scalar(0), "z"), inner()),
            lambda: mean(self.rng.choice(["expect", "variance"])),
            lambda: node("prob", self.scalar(depth - 1, NUMBERS) <= RANDOM[1]),
            lambda: node("dot", self.vector(depth - 1), self.vector(depth - 1)),
            lambda: node("norm", self.vector(depth - 1)),
            lambda: node(self.rng.choice(["trace", "det"]), self.matrix(depth - 1)),
        )

    def vector(self, depth):
        if depth == 0:
            return self.rng.choice(VECTORS)
        return self.pick(
            lambda: self.vector(depth - 1) - self.vector(0),
            lambda: self.scalar(depth - 1) * self.vector(depth - 1),
            lambda: self.matrix(depth - 1) @ self.vector(depth - 1),
        )

    def matrix(self, depth):
        if depth == 0:
            return self.rng.choice([*MATRICES, identity(d)])
        return self.pick(
            lambda: self.matrix(depth - 1) + self.scalar(0) * self.matrix(0),
            lambda: self.matrix(depth - 1) @ self.matrix(depth - 1),
            lambda: self.matrix(depth - 1).T,
            lambda: node(self.rng.choice(["inverse", "pinv"]), self.matrix(depth - 1)),
            lambda: self.vector(0) @ self.vector(depth - 1).T,
        )


def differs(term, read):
    """An instance at which the two have different values, or only the first has one."""
    search = Search(Statement(eq(term, read), (d >= 1, defined(term))), thorough=False)
    return None if term == read else search.run(0)


def read_back(term, notation):
    printed = latex(term, notation=notation)
    (read,), _ = terms_of([printed], others=[term])
    return printed, read


OWN = Notation(expectation=r"\mathrm{E}", probability=r"\Pr", indicator=r"\mathbb{I}", transpose=r"\mathrm{T}")


@pytest.mark.parametrize("notation", [*map(Notation, BUILT_IN), OWN], ids=[*BUILT_IN, "own"])
def test_printed_terms_read_back(notation):
    for seed in range(60):
        term = Terms(f"{notation!r} {seed}").scalar(3)
        printed, read = read_back(term, notation)
        assert not differs(term, read), printed


def test_the_comparison_notices_a_misreading():
    x, t = NUMBERS[:2]
    assert differs(x / (2 * t), x / 2 * t)
    assert differs(x, x * x / x)
