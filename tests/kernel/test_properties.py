"""Seeded random terms: what the kernel says of them is compared with their exact values."""

import random
from collections import Counter

import pytest

from symlearn.kernel.binding import apply, bind, open_with, substitute
from symlearn.kernel.build import ONE, TRUE, all_of, eq, expect, identity, ite, provided
from symlearn.kernel.definedness import defined, presupposed
from symlearn.kernel.errors import RuleError
from symlearn.kernel.evaluation import Instance, Ruling, judge
from symlearn.kernel.polynomials import normal_form
from symlearn.kernel.rules import arithmetic, calculus, independence, linearity, logic, matrices, probability, sums
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, lift, matrix_sort, node, num, variable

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


def over(rng, op="sum"):
    return node(op, bind(i, scalar(rng, (i, i, x))), rng.choice([1, k]), n)


def chance(rng, depth=2):
    return scalar(rng, (X, X, Y, x), depth)


def entry(rng):
    return node("entry", matrix(rng, n, num(2), 2), rng.randint(0, 1), rng.randint(0, 1))


def recombined(rng):
    a, b = scalar(rng, depth=2), scalar(rng, depth=2)
    return arithmetic.field(a / b + 1, (a + b) / b)


USES = {
    "scalar normal form": lambda rng: arithmetic.expansion(scalar(rng)),
    "matrix normal form": lambda rng: arithmetic.expansion(matrix(rng, *rng.choices([ONE, n], k=2), 2)),
    "trace normal form": lambda rng: arithmetic.expansion(node("trace", matrix(rng, n, n, 2))),
    "field": recombined,
    "rewrite": lambda rng: logic.rewrite(chance(rng) + expect(chance(rng)), logic.assume(eq(rng.choice([X, x]), Y))),
    "differentiate": lambda rng: calculus.differentiate(bind(x, scalar(rng, (x, x, y))), y, ONE),
    "sum_linear": lambda rng: linearity.sum_linear(over(rng)),
    "split_at": lambda rng: sums.split_at(over(rng, rng.choice(["sum", "product"])), lift(rng.randint(0, 2))),
    "shift_index": lambda rng: sums.shift_index(over(rng), k),
    "reverse_index": lambda rng: sums.reverse_index(over(rng, "product")),
    "termwise_positive": lambda rng: sums.termwise_positive(over(rng)),
    "entry_of": lambda rng: matrices.entry_of(entry(rng)),
    "penrose": lambda rng: matrices.penrose(node("pinv", matrix(rng, n, num(2), 1))),
    "determinant_of": lambda rng: matrices.determinant_of(node("det", matrix(rng, n, n, 1))),
    "expectation_linear": lambda rng: linearity.expectation_linear(expect(chance(rng, 3))),
    "conditional linearity": lambda rng: linearity.expectation_linear(node("cond", chance(rng), chance(rng, 1))),
    "tower": lambda rng: probability.tower(node("cond", chance(rng), chance(rng))),
    "take_out_known": lambda rng: probability.take_out_known(node("cond", chance(rng, 1) * chance(rng), X)),
    "factorise": lambda rng: independence.factorise(expect(chance(rng, 1) * chance(rng, 1))),
}


@pytest.mark.parametrize("use", USES)
def test_no_model_refutes_a_theorem(rulings, use):
    found = Counter()
    for seed in range(30):
        try:
            theorem = USES[use](random.Random(seed))
        except RuleError:
            continue
        found += rulings(provided(all_of(theorem.hypotheses), theorem.conclusion), 5)
        assert not found[Ruling.FAILS], theorem
    assert found[Ruling.HOLDS] >= 50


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
    for seed in range(400):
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
    assert seen[Ruling.UNDEFINED, Ruling.FAILS] and seen["presupposed"] > 100
