"""Seeded random terms: what the kernel says of them is compared with their exact values."""

import random
from collections import Counter

import pytest

from symlearn.exact import Instance, Ruling, judge
from symlearn.kernel.binding import apply, bind, open_with, substitute
from symlearn.kernel.build import ONE, TRUE, eq, expect, identity, ite
from symlearn.kernel.definedness import defined, presupposed
from symlearn.kernel.polynomials import normal_form
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, matrix_sort, node, num, variable

x, y, i, k, n = variable("x"), variable("y"), variable("i", INT), variable("k", INT), variable("n", INT)
X, Y = variable("X", random=True), variable("Y", random=True)


def scalar(rng, leaves=(x, y, k), depth=3):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(leaves) if rng.random() < 0.8 else num(rng.randint(-1, 2))
    a, b = scalar(rng, leaves, depth - 1), scalar(rng, leaves, depth - 1)
    others = [a - b, a ** rng.randint(-2, 2), node("abs", a), node("max", a, b), ite(a < b, a, rng.choice(leaves))]
    return rng.choice([a + b, a + b, a * b, a * b, *others, node("sum", bind(i, a * i), 1, k)])


def matrix(rng, rows, columns, depth=3):
    if depth == 0:
        return identity(rows) if rows == columns and rng.random() < 0.2 else variable("M", matrix_sort(rows, columns))
    inner = rng.choice([ONE, num(2), n])
    left, right, same = (matrix(rng, *shape, depth - 1) for shape in [(rows, inner), (inner, columns), (rows, columns)])
    return rng.choice([left @ right, (right.T @ left.T).T, same + left @ right, node("trace", left.T @ left) * same])


def formula(rng, depth=3):
    if depth == 0:
        return rng.choice([x, y, i + x, i + y]) ** -1 > rng.choice([0, y])
    p, q = formula(rng, depth - 1), formula(rng, depth - 1)
    inside = (i >= 0) & (i <= 1)
    every, some = node("forall", bind(i, inside >> p)), node("exists", bind(i, inside & p))
    return rng.choice([p & q, p | q, p >> q, ~p, ~p, every, some])


def test_the_models_do_refute_falsehoods(rulings):
    M = variable("M", matrix_sort(n, n))
    for claim in (x * x > 0, eq(M @ M.T, M.T @ M), eq(expect(X * Y), expect(X) * expect(Y))):
        assert rulings(claim)[Ruling.FAILS]


def test_substitution_is_evaluation_at_the_value(rulings):
    found = Counter()
    for seed in range(60):
        rng = random.Random(seed)
        term, value = scalar(rng), scalar(rng, (x, y, i), 2)
        assert open_with(bind(x, term), x) == term
        assert apply(bind(x, term), value) == substitute(term, {x: value})
        found += rulings(eq(node("apply", bind(x, term), value), substitute(term, {x: value})), 4)
    assert not found[Ruling.FAILS] and found[Ruling.HOLDS] >= 100


@pytest.mark.parametrize("build", [scalar, lambda rng: matrix(rng, n, ONE, 2)], ids=["scalar", "matrix"])
def test_a_normal_form_is_its_own(build):
    for seed in range(60):
        form = normal_form(build(random.Random(seed)))
        assert normal_form(form) == form


def test_definedness_agrees_with_evaluation():
    """`defined` is enough for a value, and `presupposed` follows from being true."""
    seen = Counter()
    for seed in range(120):
        rng = random.Random(seed)
        claim = formula(rng)
        for _ in range(4):
            instance = Instance({name: num(rng.randint(-1, 1)) for name in (x, y, i)})
            truth, enough, assumed = (
                judge(Statement(part), instance).ruling for part in (claim, defined(claim), presupposed(claim))
            )
            assert not (truth is Ruling.UNDEFINED and enough is Ruling.HOLDS), (claim, instance)
            assert not (truth is Ruling.HOLDS and assumed is Ruling.FAILS), (claim, instance)
            seen[truth, enough] += 1
            seen["presupposed"] += truth is assumed is Ruling.HOLDS and presupposed(claim) != TRUE
    assert seen[Ruling.UNDEFINED, Ruling.FAILS] and seen["presupposed"] > 30
