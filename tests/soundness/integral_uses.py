"""Random arguments for the rules about integrals. Signs change only at halves, so a grid of quarters decides them."""

from fractions import Fraction

from symlearn.kernel.binding import bind
from symlearn.kernel.build import ONE, ZERO, between, expect, ite
from symlearn.kernel.terms import node, num, variable
from symlearn.theories.integrals.intervals import Interval

from .grammar import X, a, i, n, x

y = variable("y")
HALF = num(Fraction(1, 2))


def interval(g):
    finite = [Interval(g.one(ZERO, ZERO, -HALF, ONE), g.one(HALF, HALF, ONE, ZERO)) for _ in range(8)]
    return g.one(*finite, Interval(ZERO, None), Interval(None, HALF))


def line(g, name=x):
    return g.one(name, -name, node("abs", name), ZERO, ONE, name - 1, ite(between(0, name, 1), 1, 0))


def totals(g, *makers):
    """Of one kind and over one range, with the body that each maker gives for the variable."""
    span = interval(g)
    name, total = g.one(
        *[(x, lambda body: span.integral(bind(x, body)))] * 3,
        (i, lambda body: node("series", bind(i, ite(i < 4, body, 0)), 0)),
        (X, expect),
    )
    return [total(make(g, name)) for make in makers]


def nested(g):
    kinds = [lambda body: node("integral", bind(x, body), 0, HALF / 2), expect]
    kinds += [
        lambda body: node("integral", bind(y, body), HALF / 2, 0),
        lambda body: node("integral", bind(y, body), 0, x),
    ]
    outer, inner = g.sample(kinds + [expect] * 4, 2)
    return [outer(inner(g.one(x * y, x * X, X - y, x + X * y, X)))]


def rising(g):
    body = g.one(x * x, ONE, node("abs", x))
    total = g.one(lambda: lambda f: node("integral", bind(x, f), 0, HALF / 2), lambda: lambda f: expect(f * X * X))
    member = g.one(ite(n > 2, body, 0), ite(n > 2, body, 0), ite(n > 2, 0, body))
    return node("limit", bind(n, total(member)), 0, data="oo"), total(g.one(body, body, ZERO))


def changed(g):
    way, scale = g.one(1, -1), g.one(ONE, num(2))
    change = node("integral", bind(y, way * scale * y), *sorted([0, way * Fraction(1, 2)]))
    return node("integral", bind(x, line(g)), 0, g.one(scale / 2, scale / 2, ONE)), change, g.one(way, way, way, -way)


def area(g, body=None):
    return interval(g).integral(bind(x, line(g) if body is None else body))


def with_primitive(g):
    body, primitive = g.one((x, x * x / 2), (ONE, x + a), (ONE, x + node("sign", x)), (ZERO, a), (x, x))
    return area(g, body), bind(x, primitive)


def large(g):
    name = g.one(x, i)
    grows = g.approach("grows", g.one(x, -x, 1 / (x * x), x * x) if name == x else node("floor", x))
    return node("eventually", bind(name, g.threshold(name)), 0, data=g.one("oo", "oo", "-oo")), grows


USES = {
    "reverse_integral": lambda g: [area(g)],
    "split_integral": lambda g: [area(g), g.one(ZERO, HALF, -HALF)],
    "continuous_integrand": lambda g: [area(g)],
    "fundamental_theorem": with_primitive,
    "substitution": changed,
    "total_linear": lambda g: totals(g, lambda g, name: a * line(g, name) + line(g, name)),
    "total_congruent": lambda g: totals(g, line, line),
    "total_order": lambda g: [node(g.one("le", "lt"), *totals(g, line, line))],
    "comparison_test": lambda g: totals(g, line, line),
    "tonelli": nested,
    "monotone_convergence": rising,
    "mean_by_density": lambda g: [
        X,
        node("integral", bind(x, g.one(ZERO, ONE)), 0, g.one(HALF, -HALF)),
        bind(x, line(g)),
        X > a,
    ],
    "gamma_integral": lambda g: [g.one(ONE, num(2), num(3), n, ZERO)],
    "beta_integral": lambda g: [g.one(ONE, num(2), n, ZERO) for _ in range(2)],
    "composition": large,
    "function_identities": lambda g: [node(g.one("erf", "atan", "gamma", "gamma"), g.one(a, n, g.number))],
}
