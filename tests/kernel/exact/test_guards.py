"""Each short cut of the evaluator beside its near misses. `python -m tests.soundness.mutate exact` finds the gaps.

A row gives the truth of a claim at the one instance below. `perhaps` allows the evaluator to give up, but not to err.
"""

from fractions import Fraction as F

import pytest

from symlearn.exact import Law
from symlearn.kernel.binding import apply, lam
from symlearn.kernel.build import FALSE, TRUE, between, eq, exists, exp, expect, for_range, forall, ite, log, ne, zero
from symlearn.kernel.terms import BOOL, INT, REAL, function_sort, lift, matrix_sort, node, num, variable
from symlearn.theories.integrals.intervals import Interval

from .shorthand import (
    FAILS,
    HALF,
    HOLDS,
    UNDECIDED,
    UNDEFINED,
    ZERO,
    X,
    Y,
    Z,
    absolute,
    coins,
    f,
    first,
    least,
    limit,
    root,
    ruling,
    second,
    series,
    slope,
    table,
    total,
    uniform,
)

ONE, TWO, GAP, HUGE = num(1), num(2), log(0), num(2) ** 30_000
NOUGHT = root(2) ** 2 - 2  # which is not plainly 0
VECTOR, CELL, SEQUENCE, SET = matrix_sort(2, 1), matrix_sort(1, 1), Z.sort, function_sort(INT, BOOL)
W = variable("W", random=True)
COPY, BIASED, DOUBLED, ONCE, STUCK = (variable(name, SEQUENCE, random=True) for name in ("V", "B", "D", "O", "S"))
three, half, sequence = variable("three", SET), variable("half", SET), variable("s", SEQUENCE)
constant, partial = variable("constant", function_sort(REAL, f.sort)), variable("partial", f.sort)
pair = variable("pair", node("tuple", f, ZERO * HALF).sort)

VALUES = {
    f: lam(REAL, lambda t: 2 * t + 3),
    three: lam(INT, lambda i: eq(i, 3)),
    half: lam(REAL, lambda t: eq(t, HALF)),
    sequence: lam(INT, lambda i: i),
    constant: lam(REAL, lambda a: lam(REAL, lambda _: a)),
    partial: lam(REAL, log),
    pair: node("tuple", lam(REAL, log), 0),
    STUCK: lam(INT, lambda _: apply(Z, ONE)),
}
FAIR = coins()
LAWS = [
    uniform((X, Y), [0, 0], [0, 2], [1, 5]),
    uniform((W,), [-1], [1]),
    FAIR,
    Law((COPY,), FAIR.weights, FAIR.atoms, repeated=True),
    Law((BIASED,), (F(1, 3), F(2, 3)), FAIR.atoms, repeated=True),
    Law((DOUBLED,), FAIR.weights, coins(lambda _: TWO).atoms, repeated=True),
    Law((ONCE,), FAIR.weights, FAIR.atoms),
]


def perhaps(truth):
    return truth, UNDECIDED


def no_value(term):
    return eq(term, term), UNDEFINED


def perhaps_no_value(term):
    return eq(term, term), perhaps(UNDEFINED)


def about(term, value):
    return between(lift(value) - F(1, 10), term, lift(value) + F(1, 10))


def z(i):
    return apply(Z, lift(i))


def prob(event):
    return node("prob", event)


def alike(a, b):
    """That they are equal, in a form that shows no list of values."""
    return ~ne(a, b)


def line(body, sort=REAL):
    return lam(sort, lambda t: lift(body(t)))


def approach(op, body, side="oo"):
    return node(op, line(body), 0, data=side)


def integral(body, *ends):
    return Interval(*(None if end is None else lift(end) for end in ends)).integral(line(body))


def best(op, body, member=lambda _: TRUE, sort=REAL):
    return node(op, line(body, sort), lam(sort, member))


def card(member, sort=INT):
    return node("card", lam(sort, member))


def stretch(body, high):
    return node("stretch", line(body, INT), 1, high)


def subset(part, whole):
    return forall(INT, lambda i: apply(part, i) >> whole(i))


def in_class(h, member=lambda w, x: w * x, allowed=lambda w: w >= 1, sort=REAL):
    return exists(sort, lambda w: allowed(w) & eq(h, line(lambda x: member(w, x))))


def risk(h):
    """At least 2/3."""
    return expect((apply(h, X) - Y) ** 2)


def seen(high, index=lambda i, clamped: z(clamped)):
    """The first few tosses, as a sequence."""
    return lam(INT, lambda i: index(i, ite(between(1, i, high), i, 1)))


def close_to(a, b):
    """Balls of 256 bits cannot tell these sides apart, so their normal forms are compared."""
    return eq(1 + lift(a) / 10**100, 1 + lift(b) / 10**100)


def remainder(t):
    """About t⁵/120, which is beyond the order of an expansion."""
    return node("sin", t) - t + t**3 / 6


JUDGEMENT = [
    ((X > 0) >> (X < 0), FAILS),
    (forall(REAL, lambda t: eq(t, X) >> (t < 1)), FAILS),
    (forall(INT, lambda i: eq(i, node("floor", X)) >> (i < 1)), FAILS),
    (forall(REAL, lambda _: FALSE), FAILS),
    (forall(INT, lambda i: z(i) <= 1), HOLDS),
    (ne(node("sin", 1) ** 2 + node("cos", 1) ** 2, 1) & (GAP > 0), perhaps(FAILS)),
    (~(TRUE >> FALSE), HOLDS),
    (~(FALSE >> FALSE), FAILS),
    (apply(node("component", pair, 0), ZERO) > 0, UNDECIDED),
    (node("closed", lam(REAL, lambda t: t > 0)), perhaps(FAILS)),
    (node("closed", lam(REAL, lambda t: log(t) > 0)), perhaps(UNDEFINED)),
]

PROBABILITY = [
    (~node("almost_surely", X >= 0), FAILS),
    (~node("eventually", lam(INT, lambda k: eq(z(k), 0)), 0, data="oo"), perhaps(HOLDS)),
    (eq(prob(forall(INT, lambda i: (i > 0) >> (z(i) > 0))), 0), perhaps(HOLDS)),
    (forall(INT, lambda i: eq(prob(eq(z(i), apply(COPY, i))), HALF)), HOLDS),
    (forall(INT, lambda i: eq(prob(eq(z(i), z(i + 1))), HALF)), HOLDS),
    # A long sum is convolved only if nothing else is random.
    (eq(expect(total(z, 2)), 1), HOLDS),
    (eq(node("variance", total(z, 30)), F(15, 2)), HOLDS),
    (eq(node("variance", total(z, 5) + z(1)), 2), HOLDS),
    (eq(node("variance", total(z, 5) + total(z, 6)), F(21, 4)), HOLDS),
    (eq(total(lambda j: expect(total(lambda i: j * z(i), 5)), 2), F(15, 2)), HOLDS),
    (eq(expect(total(z, 5 + node("floor", z(0)))), F(11, 4)), HOLDS),
    (eq(expect(total(lambda i: root(2) * z(i), 5)), 5 / root(2)), HOLDS),
    (eq(expect(total(lambda i: z(i) / 2, 5)), F(5, 4)), HOLDS),
    (eq(expect(total(lambda i: 0 * z(i), 5)), 0), HOLDS),
    (eq(expect(ite(TWO < 1, total(lambda i: log(z(i)), 5), 0)), 0), HOLDS),
    (expect(1 / (total(lambda i: (i + 1) * z(i), 5) - 1)) > -1, HOLDS),
    # What is conditioned on is listed only if it has finitely many terms.
    (eq(total(lambda i: node("cond", i * Y, X), 1), 1 + 4 * X), HOLDS),
    (node("determined", z(2), seen(2)), HOLDS),
    (node("determined", z(3), seen(2)), FAILS),
    (node("determined", z(3), line(lambda t: z(node("floor", 2 * ite(between(1, t, 2), t, 1))))), perhaps(HOLDS)),
    (node("determined", z(3), Z), perhaps(HOLDS)),
    (node("determined", z(3), lam(INT, z)), perhaps(HOLDS)),
    (node("determined", z(7), seen(2, lambda i, clamped: z(clamped) + 2 * z(i))), perhaps(HOLDS)),
    (node("determined", z(1) * z(3), seen(1 + 2 * node("floor", z(1)))), perhaps(HOLDS)),
    (node("determined", X, line(lambda t: ite(t > 5, X, 0))), perhaps(HOLDS)),
    (for_range(2, 2, lambda j: node("determined", z(2), seen(j))), perhaps(HOLDS)),
    # Independence and laws by construction.
    (node("independent", Z, Z), perhaps(FAILS)),
    (node("independent", node("tuple", Z), node("tuple", Z)), perhaps(FAILS)),
    (node("independent", 1 / X, W), UNDEFINED),
    (for_range(1, 2, lambda i: node("independent", i * X, W)), HOLDS),
    (node("same_law", Z, COPY), HOLDS),
    *[(node("same_law", Z, other), perhaps(FAILS)) for other in (BIASED, DOUBLED, ONCE, STUCK, sequence)],
    (node("same_law", Z, lam(INT, z)), perhaps(HOLDS)),
    (node("mutual", lam(INT, lambda i: 1 / z(i))), perhaps(UNDEFINED)),
    (for_range(1, 1, lambda j: node("mutual", lam(INT, lambda _: z(j)))), perhaps(FAILS)),
    *[
        (node("mutual", lam(INT, term)), perhaps(FAILS))
        for term in (
            lambda _: X,
            lambda _: z(1),
            lambda i: node("tuple", Z, i),
            lambda i: apply(STUCK, i),
            lambda i: node("apply", lam(INT, lambda _: z(1)), i),
        )
    ],
]

RANGES = [
    (exists(INT, lambda i: eq(i, HALF)), FAILS),
    (exists(INT, lambda i: apply(half, i)), FAILS),
    (exists(INT, lambda i: apply(three, i + 1)), HOLDS),
    (exists(REAL, lambda t: FALSE & eq(t, GAP)), FAILS),
    (exists(INT, lambda i: FALSE | (i > 5)), HOLDS),
    (forall(INT, lambda i: eq(i, 1) & (i > 0)), FAILS),
    (exists(INT, lambda i: (i >= 9) & node("ne", 5, i)), HOLDS),
    (exists(INT, lambda i: node("ge", i, 1) & node("ge", 3, i)), HOLDS),
    (exists(INT, lambda i: (num(5) <= 7) & (i <= 3)), HOLDS),
    (exists(INT, lambda i: (i > 5) & (TWO <= 3)), HOLDS),
    (exists(REAL, lambda t: (t > 0) & (t < 1)), HOLDS),
    (exists(REAL, lambda t: forall(REAL, lambda s: eq(s * t, 0))), HOLDS),
    (exists(REAL, lambda t: forall(REAL, lambda s: (s > 1) >> (s > t))), HOLDS),
    (exists(REAL, lambda t: subset(three, lambda i: eq(i, 3)) & (t > 0)), HOLDS),
    (forall(pair.sort, lambda p: node("component", p, 1) < 1), perhaps(FAILS)),
    (forall(BOOL, lambda b: ne(b, TRUE)), perhaps(FAILS)),
    (eq(least(first, lambda w: eq(table([3], [4]), w), VECTOR), 3), HOLDS),
    (eq(least(first, lambda w: node("named", eq(w, table([3], [4])), 5, data=("group", "a")), VECTOR), 3), HOLDS),
    (eq(least(lambda i: i, lambda i: between(1, i, 3) & ne(i, 1), INT), 2), HOLDS),
    (eq(least(lambda t: -t, lambda t: (t > 0) & (t < 1)), -1), HOLDS),
    # Subsets.
    (exists(SET, lambda b: forall(INT, lambda i: apply(b, i) | eq(i, 1)) & apply(b, TWO)), perhaps(HOLDS)),
    (exists(REAL, lambda t: forall(REAL, lambda s: (t < s) >> eq(s, 1))), FAILS),
    (eq(card(lambda b: subset(b, lambda i: between(1, i, 3)), SET), 8), HOLDS),
    (forall(SET, lambda b: subset(b, lambda i: between(1, i, 2)) >> subset(b, lambda i: i < 2)), FAILS),
    (exists(SET, lambda b: subset(b, lambda i: i > 0) & apply(b, TWO)), perhaps(HOLDS)),
    (exists(SET, lambda b: forall(INT, lambda i: apply(b, i + 1) >> eq(i, 1)) & apply(b, TWO)), perhaps(HOLDS)),
    (exists(function_sort(REAL, BOOL), lambda b: subset(b, lambda i: eq(i, 1)) & apply(b, num(HALF))), perhaps(HOLDS)),
    # A sweep is only over polynomials.
    (forall(REAL, lambda t: (t > 0) >> (1 / t > HALF)), perhaps(FAILS)),
    (forall(REAL, lambda t: (t > 0) >> (root(t) < 2)), perhaps(FAILS)),
    (forall(REAL, lambda t: NOUGHT * t + 1 > 0), HOLDS),
    (forall(INT, lambda i: total(lambda _: ONE, i) <= 5), perhaps(FAILS)),
    (forall(INT, lambda i: (i > 0) >> (node("factorial", i) < 5)), perhaps(FAILS)),
    # Sequences of which few members are read.
    (forall(SEQUENCE, lambda s: exists(SEQUENCE, lambda u: apply(u, ONE) < apply(s, ONE))), HOLDS),
    (forall(function_sort(INT, INT), lambda s: ne(apply(s, ONE), HALF)), perhaps(HOLDS)),
    (forall(SEQUENCE, lambda s: apply(s, ONE) ** 2 >= 0), HOLDS),
    (forall(SEQUENCE, lambda s: apply(s, ONE) + apply(s, TWO) < 9), FAILS),
    (forall(SEQUENCE, lambda s: exists(SEQUENCE, lambda u: apply(u, ONE) > apply(s, ONE))), HOLDS),
]

EQUALITY = [
    # A generic value stands for all but finitely many fixed ones.
    (forall(VECTOR, lambda w: ne(table([1], [2]), w)), FAILS),
    (exists(f.sort, lambda h: alike(h, line(lambda t: t))), HOLDS),
    (
        forall(VECTOR, lambda w: exists(REAL, lambda t: (t > 0) & eq(w, table([t], [0]))) >> (first(w) < 5)),
        perhaps(FAILS),
    ),
    (
        forall(f.sort, lambda h: exists(REAL, lambda t: alike(h, apply(constant, t))) >> (apply(h, ZERO) < 5)),
        perhaps(FAILS),
    ),
    (exists(SEQUENCE, lambda s: forall(SEQUENCE, lambda u: ne(u, s))), perhaps(FAILS)),
    (forall(SEQUENCE, lambda s: exists(SEQUENCE, lambda u: alike(u, s))), perhaps(HOLDS)),
    (eq(stretch(lambda i: i, 2), stretch(lambda i: i, 3)), FAILS),
    (eq(stretch(lambda i: i, 2), stretch(lambda _: 1, 2)), FAILS),
    (eq(lam(REAL, lambda t: t > 0), lam(REAL, lambda t: 2 * t > 0)), HOLDS),
    (eq(line(exp), line(exp)), HOLDS),
    (eq(line(exp), line(absolute)), FAILS),
    (eq(line(lambda t: node("trace", table([t]))), line(exp)), FAILS),
    (eq(line(exp), line(lambda t: exp(t + 0))), perhaps(HOLDS)),
    (eq(line(log), line(log)), perhaps(UNDEFINED)),
    (eq(partial, partial), HOLDS),
    (eq(Z, Z), HOLDS),
    (eq(Z, line(lambda _: 5, INT)), FAILS),
    (eq(apply(constant, ONE), apply(constant, TWO)), FAILS),
    (for_range(0, 0, lambda i: eq(line(lambda _: 1 / i), line(lambda _: 1 / i))), perhaps(UNDEFINED)),
    (apply(lam(f.sort, lambda h: prob(eq(h, line(lambda _: X)))), line(lambda _: X)) < 1, perhaps(HOLDS)),
    (eq(line(lambda t: ite(eq(t, F(1, 3)), 1, 0)), line(lambda _: 0)), FAILS),
    (eq(line(lambda t: ite(eq(t, 7), 1, 0), INT), line(lambda _: 0, INT)), FAILS),
    (eq(line(lambda i: node("floor", i + HALF), INT), line(lambda i: i, INT)), perhaps(HOLDS)),
    (eq(line(lambda t: t + node("norm", table([0]))), line(lambda t: t)), perhaps(HOLDS)),
    (eq(line(first, VECTOR), line(lambda w: first(w) + 1, VECTOR)), FAILS),
    (eq(line(lambda w: second(w) + first(table([0])), VECTOR), line(second, VECTOR)), perhaps(HOLDS)),
    (eq(line(lambda h: apply(h, ZERO), f.sort), line(lambda h: apply(h, ZERO) + 0, f.sort)), perhaps(HOLDS)),
]

FAMILIES = [
    (exists(f.sort, lambda h: in_class(h) & (apply(h, ONE) < 0)), FAILS),
    (eq(total(lambda a: least(lambda h: total(lambda j: j * apply(h, a), 2), in_class, f.sort), 2), 9), HOLDS),
    (
        eq(
            least(
                lambda h: apply(h, ONE),
                lambda h: in_class(h, allowed=lambda w: w >= node("norm", table([3], [4]))),
                f.sort,
            ),
            5,
        ),
        HOLDS,
    ),
    (
        eq(
            least(
                lambda h: apply(h, ONE),
                lambda h: in_class(h, lambda w, x: node("dot", w, table([x])), lambda w: node("norm", w) <= 2, CELL),
                f.sort,
            ),
            -2,
        ),
        HOLDS,
    ),
    (forall(f.sort, lambda h: in_class(h, lambda w, x: w / x) >> (apply(h, ONE) > 0)), perhaps(UNDEFINED)),
    (forall(f.sort, lambda h: in_class(f, lambda w, x: w * x + 3) >> eq(apply(h, ZERO), 3)), perhaps(FAILS)),
    (
        forall(f.sort, lambda h: in_class(h, lambda w, x: w * x + apply(h, ZERO)) >> eq(apply(h, ZERO), 0)),
        perhaps(FAILS),
    ),
    (for_range(1, 1, lambda a: in_class(f, lambda w, x: w * x + 3 * a)), perhaps(HOLDS)),
    (exists(REAL, lambda w: node("ne", f, line(lambda x: w * x))), perhaps(HOLDS)),
    (exists(REAL, lambda w: (w > 0) & eq(f, f)), HOLDS),
    (exists(REAL, lambda w: eq(line(lambda _: w), line(lambda _: 2 * w))), perhaps(HOLDS)),
    (in_class(f, lambda w, x: w * x + w), FAILS),
    (for_range(1, 1, lambda a: in_class(f, lambda w, x: w * x + 3, lambda w: w >= a)), perhaps(HOLDS)),
    (for_range(1, 2, lambda a: forall(f.sort, lambda h: in_class(h) >> (apply(h, ONE) >= a))), perhaps(FAILS)),
    (in_class(line(lambda x: F(3, 2) * x), sort=INT), perhaps(FAILS)),
    (in_class(line(lambda x: 1 / (x - 5))), perhaps(UNDEFINED)),
    (exists(REAL, lambda w: eq(line(lambda _: 1, f.sort), line(lambda h: w * apply(h, ZERO), f.sort))), perhaps(FAILS)),
    # A least risk is found at each input apart only if nothing ties the inputs together.
    (forall(f.sort, lambda h: node("le", F(2, 3), risk(h))), HOLDS),
    (forall(f.sort, lambda h: node("le", 1, risk(h))), FAILS),
    (forall(f.sort, lambda h: node("lt", F(2, 3), risk(h))), perhaps(FAILS)),
    (exists(f.sort, lambda h: node("le", 1, risk(h))), perhaps(HOLDS)),
    (forall(f.sort, lambda h: node("le", apply(h, ZERO), risk(h))), perhaps(FAILS)),
    (forall(f.sort, lambda h: node("le", 0, expect(apply(h, X)))), perhaps(FAILS)),
    (for_range(1, 1, lambda a: forall(f.sort, lambda h: node("le", a, risk(h)))), perhaps(FAILS)),
    (eq(total(lambda a: least(lambda h: expect((apply(h, X) - a) ** 2), sort=f.sort), 1), 0), perhaps(HOLDS)),
    (eq(least(risk, lambda h: apply(h, ZERO) >= 2, f.sort), F(4, 3)), perhaps(HOLDS)),
    (eq(least(lambda h: expect((apply(h, X) - HALF) ** 2), sort=function_sort(REAL, INT)), F(1, 4)), perhaps(HOLDS)),
    (eq(least(lambda _: expect(X), sort=f.sort), F(1, 3)), perhaps(HOLDS)),
    (eq(least(lambda h: expect(total(lambda j: apply(h, X + j) ** 2, 2)), sort=f.sort), 0), perhaps(HOLDS)),
    (eq(least(lambda i: i**2, sort=INT), 0), perhaps(HOLDS)),
]

ASYMPTOTICS = [
    (eq(limit(lambda t: log(t) * exp(-t), "oo"), 0), HOLDS),
    perhaps_no_value(limit(lambda t: exp(t + root(t)) / exp(t), "oo")),
    (approach("eventually", lambda t: remainder(t) > 0, "+"), perhaps(HOLDS)),
    (approach("eventually", lambda t: remainder(t) > t**5 / 1000, "+"), perhaps(HOLDS)),
    (approach("eventually", lambda t: t > 0, "+"), HOLDS),
    (approach("eventually", lambda t: t > 0, "+-"), FAILS),
    (approach("grows", lambda t: t), HOLDS),
    (approach("falls", lambda t: t), FAILS),
    (approach("converges", lambda t: 1 / t), HOLDS),
    (approach("converges", lambda t: t), FAILS),
    perhaps_no_value(limit(lambda t: num(-1) ** (2 * t), "oo")),
    perhaps_no_value(limit(lambda k: num(-1) ** (2 * k / 3), "oo", sort=INT)),
    *[
        perhaps_no_value(limit(lambda k, e=e: ite(num(-1) ** k > 0, num(-1) ** e(k), 1), "oo", sort=INT))
        for e in (lambda k: 4 / k, lambda k: root(2 * k))
    ],
    perhaps_no_value(limit(lambda k: num(-1) ** (k * (k + 3) / 2), "oo", sort=INT)),
    perhaps_no_value(limit(lambda k: num(-1) ** (2 * k + remainder(1 / k)), "oo", sort=INT)),
    perhaps_no_value(limit(lambda t: t - node("floor", t), "oo")),
    (eq(limit(lambda t: node("floor", -t), "+"), -1), HOLDS),
    (eq(limit(lambda t: node("floor", t - t), "+"), 0), HOLDS),
    (node("eventually", line(lambda w: first(w) < 1, VECTOR), table([0], [0]), data="+-"), perhaps(HOLDS)),
    (eq(limit(lambda t: node("atan", t + 1 / log(t)), "+"), 0), perhaps(HOLDS)),
    no_value(slope(lambda t: absolute(t + NOUGHT), 0)),
    (eq(slope(lambda t: ite(eq(t, 0), 0, exp(-(t**-2))), 0), 0), HOLDS),
    (node("differentiable", line(absolute), 0), FAILS),
    (node("differentiable", line(lambda s: slope(absolute, s)), 0), UNDEFINED),
    (node("continuous", line(absolute), 0), HOLDS),
    (node("continuous", line(first, CELL), table([0])), HOLDS),
    (node("continuous", line(lambda t: node("sign", t)), 0), FAILS),
    (node("continuous", line(lambda t: ite(eq(t, 0), 0, 1 / t)), 0), FAILS),
    (node("continuous", line(lambda w: node("sign", second(w)), VECTOR), table([0], [0])), perhaps(FAILS)),
]

SERIES = [
    (series(lambda i: z(i) / TWO**i) >= 0, perhaps(HOLDS)),
    (eq(series(lambda i: exp(-i)), 1 / (1 - exp(-1))), HOLDS),
    (eq(series(lambda i: node("factorial", 2) / TWO**i), 4), HOLDS),
    (eq(total(lambda j: series(lambda i: num(HALF) ** i / node("factorial", j)), 1), 2), HOLDS),
    *[
        (about(term, value), perhaps(HOLDS))
        for term, value in [
            (series(lambda i: ite(i < 1, GAP, num(HALF) ** i), 1), 1),
            (series(lambda i: ite(i < 3, 1, 0)), 3),
            (series(lambda i: ite(remainder(i) < 1, 1, 0)), 3),
            (series(lambda i: num(HALF) ** i, -1), 4),
            (series(lambda i: node("factorial", i) ** -2), F(23, 10)),
            (series(lambda i: 0 * TWO**i), 0),
            (series(lambda i: root((i - 1) ** 2) / TWO**i), 2),
            (series(lambda i: (i + 1) ** -i), F(16, 10)),
            (series(lambda i: (i / 4) ** i / node("factorial", i)), F(14, 9)),
            (series(lambda i: 1 / node("factorial", i + 1)), F(17, 10)),
        ]
    ],
    perhaps_no_value(series(lambda i: ((i - 1) ** -1) ** -1 / TWO**i)),
    perhaps_no_value(series(lambda i: ((i - 1) ** -1) ** 0 / TWO**i)),
]

INTEGRALS = [
    (eq(integral(log, -1, -1), 0), HOLDS),
    (eq(integral(lambda t: absolute(t - 1), 0, 2), 1), HOLDS),
    (eq(integral(lambda t: ite(eq(t, 1), GAP, 1), 0, 1), 1), HOLDS),
    no_value(integral(lambda t: ite(eq(t, 1), GAP, 1), 0, 2)),
    no_value(integral(lambda t: ite(eq(t, 0), GAP, 0), None, None)),
    perhaps_no_value(integral(lambda t: ite(eq(t, 0), GAP, exp(-(t**2))), None, None)),
    no_value(integral(lambda t: -1 / t, 1, None)),
    (node("has_integral", line(lambda _: 0), 0, 1), HOLDS),
    (node("has_integral", line(lambda t: 1 / t), 0, 1), perhaps(FAILS)),
    (integral(lambda t: ite(t < 2, exp(t), 0), 1, None) < 100, HOLDS),
    (about(integral(lambda t: exp(-first(table([t]))), 0, None), 1), perhaps(HOLDS)),
    (about(integral(lambda t: exp(first(table([t]))), None, 0), 1), perhaps(HOLDS)),
    (about(integral(lambda t: exp(first(table([t]))), 0, 1), F(17, 10)), HOLDS),
    (integral(exp, 0, 1) < integral(lambda t: exp(t) + F(1, 10**30), 0, 1), perhaps(HOLDS)),
    (eq(slope(lambda s: integral(lambda t: exp(s * t), 0, 1), 0), HALF), perhaps(HOLDS)),
    (integral(lambda t: node("sin", log(t) ** -2) / t, 3, None) < 100, perhaps(HOLDS)),
    (integral(lambda t: node("sin", t * (t * log(t) ** 2) ** -1) / t, 3, None) < 100, perhaps(HOLDS)),
]

NUMBERS = [
    (eq(ZERO**NOUGHT, 1), HOLDS),
    (eq(HUGE, num(4) ** 15_000), HOLDS),
    (eq(node("sin", 1), node("sin", root(1))), HOLDS),
    (node("factorial", HUGE) > 0, perhaps(HOLDS)),
    (between(exp(400) - 1, node("floor", exp(400)), exp(400)), perhaps(HOLDS)),
    (eq(node("floor", exp(200) + 1000 * root(2) - exp(200)), 1414), perhaps(HOLDS)),
    (close_to((1 + root(2)) ** -HALF, root(1 + root(2))), FAILS),
    (close_to(root(-1 / (1 - root(2))) ** -2, 1 - root(2)), FAILS),
    (close_to(root(node("cos", 3) ** 2 * (1 + root(2))), node("cos", 3) * root(1 + root(2))), FAILS),
    (close_to(exp(log(2) ** 2), 2), FAILS),
    (close_to(exp(exp(1)), 1), FAILS),
]

MATRICES = [
    *[no_value(node("entry", table([1]), *place)) for place in ((-1, 0), (0, -1), (0, 1))],
    (node("positive_semidefinite", table([1, 1], [0, 1])), FAILS),
    (node("positive_semidefinite", table([-1])), FAILS),
    (node("positive_definite", table([-1])), FAILS),
    (node("positive_definite", table([0])), FAILS),
    (eq(total(lambda _: table([1]), 0), zero(CELL)), HOLDS),
    (eq(node("opnorm", table([root(2), 0], [0, 1])), root(2)), perhaps(HOLDS)),
    (eq(node("eigenvalue", table([root(2), 0], [0, 1]), 2), 1), perhaps(HOLDS)),
    no_value(node("eigenvalue", table([1, 1], [0, 2]), 1)),
    *[no_value(node("eigenvalue", table([1]), k)) for k in (0, 2)],
    (eq(node("eigenvector", table([2, 0], [0, 1]), 1), table([1], [0])), HOLDS),
    (eq(node("matrix_root", table([5, 4], [4, 5])), table([2, 1], [1, 2])), HOLDS),
    no_value(node("matrix_root", table([0, 1], [1, 0]))),
]

SETS_AND_LISTS = [
    (eq(card(lambda i: i**2 < 5), 5), HOLDS),
    (eq(card(lambda t: eq(t**2, 4) | eq(t, 1), REAL), 3), HOLDS),
    (eq(card(lambda t: eq(t, root(2)) | eq(t, 2 / root(2)), REAL), 1), HOLDS),
    (eq(node("set_sum", line(lambda i: i, INT), lam(INT, lambda i: between(2, i, 3))), 5), HOLDS),
    (eq(node("set_sum", line(lambda i: i, INT), lam(INT, lambda _: FALSE)), 0), HOLDS),
    no_value(card(lambda i: i > 0)),
    (node("finite", lam(REAL, lambda t: t**2 < 1)), FAILS),
    (node("finite", lam(INT, lambda i: eq(i, 0) & (1 / i > 0))), UNDEFINED),
    (node("finite", lam(VECTOR, lambda w: first(w) > 0)), perhaps(FAILS)),
    *[no_value(node("member", stretch(lambda i: i, 2), k)) for k in (0, 3)],
    (eq(node("recursion", lam(INT, lambda _: line(lambda s: s / 2)), HALF, 1, 1), HALF), HOLDS),
    no_value(node("recursion", lam(INT, lambda _: line(lambda s: s / 2)), HALF, 1, 0)),
]

MINIMISERS = [
    (eq(best("argmin", lambda t: (t - 1) ** 2), 1), HOLDS),
    (eq(best("argmax", lambda t: t, lambda t: between(1, t, 2)), 2), HOLDS),
    (eq(best("argmin", lambda w: (first(w) - 1) ** 2, sort=CELL), table([1])), HOLDS),
    (eq(best("argmin", first, lambda w: eq(w, table([1], [2])), VECTOR), table([1], [2])), HOLDS),
    (eq(best("argmin", lambda i: i, lambda i: between(1, i, 3) & ne(i, 1), INT), 2), HOLDS),
    (eq(best("argmin", lambda i: (3 * i - 1) ** 2, sort=INT), 0), perhaps(HOLDS)),
    no_value(best("argmin", lambda t: t, lambda t: t <= 1)),
    no_value(best("argmin", lambda t: t, lambda t: between(1, t, 2) & ne(t, 1))),
    no_value(best("argmax", lambda t: t, lambda t: between(1, t, 2) & ne(t, 2))),
    no_value(best("argmin", lambda t: (t**2 - 1) ** 2)),
    no_value(best("argmin", lambda t: ite(t > 1, 0, 1))),
    no_value(best("argmin", lambda t: ite((t > 0) & (t < F(1, 10)), 0, ite(eq(t, 5), 0, 1)))),
]

TABLES = {
    "judgement": JUDGEMENT,
    "probability": PROBABILITY,
    "ranges": RANGES,
    "equality": EQUALITY,
    "families": FAMILIES,
    "asymptotics": ASYMPTOTICS,
    "series": SERIES,
    "integrals": INTEGRALS,
    "numbers": NUMBERS,
    "matrices": MATRICES,
    "sets": SETS_AND_LISTS,
    "minimisers": MINIMISERS,
}


@pytest.mark.parametrize(
    ("claim", "expected"),
    [pytest.param(*row, id=f"{name}-{k}") for name, rows in TABLES.items() for k, row in enumerate(rows)],
)
def test_ruling(claim, expected):
    allowed = expected if type(expected) is tuple else (expected,)
    assert ruling(claim, (), VALUES, LAWS, steps=20_000) in allowed, claim
