"""Random arguments for the rules of eigenvectors, minimisers and extreme values."""

from symlearn.kernel.binding import bind
from symlearn.kernel.build import between, eq
from symlearn.kernel.terms import node

from .grammar import a, i, k, x


def symmetric(g):
    square = g.square(0)
    return g.one(square + square.T, square + square.T, square.T @ square, square)


def optimiser(g):
    name, member = g.one((i, between(0, i, k)), (x, (eq(x, a) | eq(x, 1) | eq(x, -1)) & (x > -2)))
    return [node(g.choice(["argmin", "argmax"]), bind(name, g.linear(name)), bind(name, member))]


def region(g):
    first, second = g.threshold(), g.one(g.threshold, g.linear() <= 1, node("sign", x) <= 0, node("floor", x) <= 0)
    return g.one(second, first & second, first | second, first >> second, (a > 0) >> second, ~first)


def extremum(g):
    value, member = g.one(g.linear, x * x, node("sign", x)), g.one(region(g), between(g.number(), x, 2))
    return [node(g.choice(["inf", "sup"]), bind(x, value), bind(x, member)), g.number()]


def at_a_point(g, op):
    body = g.one(
        g.smooth, lambda: g.smooth(depth=1), node("sup", bind(i, g.smooth((x, i), 1)), bind(i, between(1, i, k)))
    )
    return [node(op, bind(x, body), g.one(a, g.number))]


USES = {
    "spectral_theorem": lambda g: [symmetric(g)],
    "minimiser": optimiser,
    "continuous_parts": lambda g: at_a_point(g, "continuous"),
    "closed_parts": lambda g: [node("closed", bind(x, region(g)))],
    "extreme_value": extremum,
    "difference_quotient": lambda g: [node("derivative", bind(x, g.one(g.linear, x * x, x**3)), g.one(a, g.number))],
}
DENSE = {"minimiser", "closed_parts", "extreme_value"}
