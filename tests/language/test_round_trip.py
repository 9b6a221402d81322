import random
from fractions import Fraction
from functools import reduce
from operator import mul

import pytest
import sympy as sp

from symlearn.kernel.binding import apply, lam
from symlearn.kernel.build import eq, forall, ite, log
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, num, variable
from symlearn.language.likeness import alike
from symlearn.language.translator import Translator

x, y, n, X = variable("x"), variable("y"), variable("n", INT), variable("X", random=True)
f, M = variable("f", function_sort(REAL, REAL)), variable("M", matrix_sort(n, n))
LEAVES = [x, x, y, *map(num, (0, 1, -1, 2, Fraction(1, 2)))]


def round_trip(term):
    translator = Translator()
    return translator.term(translator.sympy(term))


def test_every_claim(case):
    claim, given = case.build()
    translator = Translator()
    statement = translator.statement(claim, given)
    for term in (statement.claim, *statement.given):
        assert alike(translator.term(translator.sympy(term)), term)
    assert translator.sympy(statement.claim) == claim


def rational(rng, depth):
    if depth == 0:
        return rng.choice(LEAVES)
    op = rng.choice(["add", "mul", "pow"])
    parts = [rational(rng, rng.randrange(depth)) for _ in range(rng.choice([2, 3]))]
    return parts[0] ** rng.choice([-2, -1, -1, 0, 2]) if op == "pow" else node(op, *parts)


def value(term, point):
    """The exact value of a rational function, or None where it has none."""
    if not term.args:
        return point.get(term, term.data)
    parts = [value(arg, point) for arg in term.args]
    if None in parts or (term.op == "pow" and parts[0] == 0 and parts[1] < 0):
        return None
    return {"add": sum, "mul": lambda p: reduce(mul, p), "pow": lambda p: p[0] ** p[1]}[term.op](parts)


def values(term):
    return [value(term, {x: Fraction(a), y: Fraction(b)}) for a in (-1, 0, 1, 3) for b in (-1, 0, 2)]


def test_rational_functions_keep_their_values_and_their_poles():
    rng = random.Random(0)
    for _ in range(400):
        term = rational(rng, 4)
        assert values(round_trip(term)) == values(term), term


def test_terms_that_are_alike_agree_everywhere():
    rng = random.Random(1)
    terms = [rational(rng, 2) for _ in range(250)]
    pairs = [(a, b) for a in terms for b in terms if a != b and alike(a, b)]
    assert len(pairs) > 100
    assert all(values(a) == values(b) for a, b in pairs)


def anything(rng, depth, leaves):
    def scalar(*bound):
        return anything(rng, rng.randrange(depth), [*leaves, *bound, *bound])

    def function(sort):
        return lam(sort, scalar, rng.choice(["x", "n", ""]))

    def condition():
        relation = node(rng.choice(["eq", "ne", "lt", "ge"]), scalar(), scalar())
        quantified = forall(REAL, lambda t: (t > 0) >> (scalar(t) <= t), "x")
        return rng.choice([relation, ~relation, relation & ~relation, relation | quantified, eq(relation, relation)])

    def matrix():
        return rng.choice([M, M.T, node("inverse", M), node("pinv", M), scalar() * M, M - M])

    builders = [
        lambda: node(rng.choice(["add", "mul", "pow", "max", "covariance"]), scalar(), scalar()),
        lambda: node(rng.choice(["exp", "log", "abs", "floor", "sign", "expect"]), scalar()),
        lambda: apply(f, scalar()),
        lambda: ite(condition(), scalar(), scalar()),
        lambda: node(rng.choice(["prob", "indicator"]), condition()),
        lambda: node(rng.choice(["sum", "product"]), function(INT), 1, n),
        lambda: node("integral", function(REAL), scalar(), scalar()),
        lambda: node("derivative", function(REAL), scalar()),
        lambda: node("limit", function(REAL), scalar(), data=rng.choice(["+", "+-", "oo"])),
        lambda: node("inf", function(REAL), lam(REAL, lambda t: scalar() < t, "y")),
        lambda: node("indicator", node("differentiable", function(REAL), scalar())),
        lambda: node(rng.choice(["trace", "det", "norm"]), matrix() @ matrix()),
    ]
    return rng.choice(leaves) if depth == 0 else rng.choice(builders)()


@pytest.mark.parametrize("seed", range(6))
def test_any_term(seed):
    rng = random.Random(seed)
    for _ in range(30):
        term = anything(rng, 3, [*LEAVES, n, X])
        assert alike(round_trip(term), term), term


@pytest.mark.parametrize(
    ("term", "simpler"),
    [(x / x, num(1)), (log(x) - log(x), num(0)), (0 * log(x), num(0)), ((x**-1) ** -1, x), (x**2 / x, x)],
)
def test_a_condition_for_having_a_value_is_kept(term, simpler):
    assert not alike(term, simpler)
    assert alike(round_trip(term), term)


def test_results_are_written_as_a_user_would():
    a, b = sp.symbols("x y", real=True)
    assert Translator().sympy((x + x - 2 * (y + 1)) / (2 * y)) == (2 * a - 2 * b - 2) / (2 * b)


def test_variables_of_one_name_stay_apart():
    term = x + variable("x", INT) + variable("x", random=True)
    assert len(Translator().sympy(term).free_symbols) == 3
    assert alike(round_trip(term), term)
