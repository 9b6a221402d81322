from fractions import Fraction
from itertools import combinations

import pytest

from symlearn.exact import Ruling
from symlearn.kernel import arithmetic
from symlearn.kernel.binding import bind
from symlearn.kernel.build import ONE, ZERO, all_of, between, eq, exp, identity, log, ne
from symlearn.kernel.errors import work_limit
from symlearn.kernel.logic import assume
from symlearn.kernel.terms import INT, matrix_sort, node, num, variable
from symlearn.provers import derived_rules
from symlearn.theories import enclosures, functions, sums
from symlearn.theories.functions import FUNCTIONS, HALF

x, y, n, k = variable("x"), variable("y"), variable("n", INT), variable("k", INT)
A, B = (variable(name, matrix_sort(n, n)) for name in "AB")
u, v = (variable(name, matrix_sort(n, 1)) for name in "uv")
NOT_ARITHMETIC = [
    x * x > 0,
    eq(x / x, 1),
    eq(ZERO**-1, 0),
    eq(x**-2 * x * x, 1),
    eq((x**HALF) ** 2, x),
    (x > 0) >> (x >= 1),
    (n > x) >> (n >= x + 1),
    eq(n / 2, node("floor", n / 2)),
    eq(x**25, x**24),
    eq(num(10**5000), num(10**5000 + 1)),
    eq(variable("x"), variable("x", INT)),
    variable("x 0.0)) (assert false) (assert (< 0.0") > 0,
]


def test_arithmetic(concludes, refuses):
    concludes(arithmetic.arithmetic(x * y > 0, "cells", 2, assume(x > 0), assume(y > 0)), x * y > 0, x > 0, y > 0)
    concludes(arithmetic.arithmetic(n >= 1, "linearise", 2, assume(n > 0)), n >= 1, n > 0)
    concludes(arithmetic.arithmetic(eq(x / x, 1), "cells", 2, assume(ne(x, 0))), eq(x / x, 1), ne(x, 0))
    refuses(arithmetic.arithmetic, x > 0, "cells", 2, x > 0)  # a term is no premise
    refuses(arithmetic.arithmetic, x * x >= 0, "cells", 2, x * x)
    refuses(arithmetic.arithmetic, x * x >= 0, "fail", 2)
    refuses(arithmetic.arithmetic, x * x >= 0, "cells", -1)


@pytest.mark.parametrize("tactic", ["linearise", "cells", "integers"])
@pytest.mark.parametrize("case", range(len(NOT_ARITHMETIC)))
def test_arithmetic_does_not_prove(refuses, case, tactic):
    refuses(arithmetic.arithmetic, NOT_ARITHMETIC[case], tactic, 1)


@pytest.mark.parametrize("output", [None, "", "sat\n", "unknown\n", '(error "unsat")\n', '(error "bad")\nunsat\n'])
def test_only_a_clean_unsat_is_a_proof(monkeypatch, output):
    monkeypatch.setattr(arithmetic.solver, "run", lambda *_, **__: output)
    monkeypatch.setattr(arithmetic, "_decide", arithmetic._decide.__wrapped__)
    with pytest.raises(arithmetic.Unproved, match="does not follow" if output == "sat\n" else "gave up"):
        arithmetic.arithmetic(eq(x, x), "cells", 0)


def test_expansion(concludes, refuses):
    concludes(arithmetic.expansion(x * (y + 1) - x), eq(x * (y + 1) - x, x * y))
    refuses(arithmetic.expansion, x > 0)


@pytest.mark.parametrize(
    ("term", "form"),
    [
        (x * x * 3 + x - x, node("mul", 3, x**2)),
        (A + A, 2 * A),
        (A @ identity(n) @ B, A @ B),
        (x * identity(n), x * identity(n)),
        (node("trace", B @ A) - node("trace", A @ B), ZERO),
        (node("trace", identity(1)), ONE),
        (x**0 + 0, ONE),
        (node("trace", u @ v.T), node("trace", u.T @ v)),
        *[(atom, atom) for atom in (x**n, x**HALF, (2 * x) ** 1001, ZERO**-1)],
    ],
    ids=repr,
)
def test_a_normal_form(term, form):
    assert arithmetic.expansion(term).conclusion == eq(term, form)


def test_ring(concludes, refuses):
    for left, right in [
        ((A @ B).T, B.T @ A.T),
        (u.T @ v, v.T @ u),
        (x**-2, (x**-1) ** 2),
        (ZERO**0, ONE),
        (x - x, ZERO),
    ]:
        concludes(arithmetic.ring(left, right), eq(left, right))
    traces = node("trace", A @ B), node("trace", A.T @ B)
    sizes = [(node("trace", identity(n)), n), (node("trace", identity(n)), ONE), (identity(1), ONE)]
    for left, right in [(A @ B, B @ A), (u @ v.T, v @ u.T), traces, (x / x, ONE), (x > 0, x > 0), (x, x > 0), *sizes]:
        refuses(arithmetic.ring, left, right)


def test_field(concludes, refuses):
    concludes(arithmetic.field(x / x, ONE), ne(x, 0) >> eq(x / x, 1))
    concludes(arithmetic.field(1 / x**-1, x), (ne(x**-1, 0) & ne(x, 0)) >> eq(1 / x**-1, x))
    refuses(arithmetic.field, 1 / x + 1 / y, 1 / (x + y))
    refuses(arithmetic.field, (x - x) ** -1, (x - x) ** -1)
    refuses(arithmetic.field, A, A)
    for atom in (x**n, x**HALF, x**65, x**-65, x**-HALF):
        concludes(arithmetic.field(atom + 0, atom), eq(atom + 0, atom))
        refuses(arithmetic.field, atom, ONE)
    refuses(arithmetic.field, x**65, x**64 * x)
    concludes(
        arithmetic.field((x - x) ** 0 + (x - x) ** 2 + x**2, 1 + x * x),
        eq((x - x) ** 0 + (x - x) ** 2 + x**2, 1 + x * x),
    )


def test_function_facts(concludes, refuses):
    concludes(functions.function_facts(log(x)), (x > 0) >> eq(exp(log(x)), x))
    root = x**HALF
    common = [(x > 0) >> eq(root, exp(HALF * log(x))), (eq(x, 0) & (HALF > 0)) >> eq(root, 0)]
    own = [eq(HALF, 0) >> eq(root, 1), (x >= 0) >> ((root >= 0) & eq(root**2, x**1))]
    concludes(functions.function_facts(root), all_of(common + own))
    for term in (node("factorial", n), node("binomial", n, k)):
        assert functions.function_facts(term).conclusion.args[0] == (n >= 0)
    refuses(functions.function_facts, x + y)


@pytest.mark.parametrize(
    "term",
    [node(op, *[n, k][: len(f.takes.split())]) for op, f in FUNCTIONS.items() if not f.definition]
    + [x**y, x**n, x**2, x**-1, x**-HALF, x ** num(Fraction(2, 3))],
    ids=repr,
)
def test_facts_have_a_value_and_hold(rulings, term):
    found = rulings(functions.function_facts(term).conclusion, 40)
    assert not found[Ruling.FAILS] and not found[Ruling.UNDEFINED]


def test_exp_of_sum(concludes, refuses):
    concludes(sums.exp_of_sum(x + y), eq(exp(x + y), exp(x) * exp(y)))
    total = node("sum", bind(k, k * x), 1, n)
    concludes(sums.exp_of_sum(total), eq(exp(total), node("product", bind(k, exp(k * x)), 1, n)))
    refuses(sums.exp_of_sum, x * y)
    refuses(sums.exp_of_sum, node("product", *total.args))
    refuses(sums.exp_of_sum, A + B)


def test_enclose(concludes, refuses):
    theorem = enclosures.enclose(exp(1), 30)
    low, high = theorem.conclusion.args[0].args[0], theorem.conclusion.args[1].args[1]
    concludes(theorem, between(low, exp(1), high))
    assert Fraction("2.7182817") < low.data < Fraction("2.718281828459") < high.data < Fraction("2.7182819")
    for term in (x, log(0), log(-1), ZERO**-1, num(-8) ** num(Fraction(1, 3)), (exp(1) - exp(1)) ** -1, exp(10**6)):
        refuses(enclosures.enclose, term, 30)
    for power, value in [(num(-2) ** 3, -8), (num(4) ** HALF, 2)]:
        concludes(enclosures.enclose(power, 30), between(value, power, value))
    for term in (ZERO**HALF, ZERO**2, num(-2) ** (HALF * 4), num(2) ** 10**4):
        refuses(enclosures.enclose, term, 30)
    refuses(enclosures.enclose, exp(1), 1)
    refuses(enclosures.enclose, exp(1), 10**6)


def test_a_search_shares_a_context_only_for_what_is_linear(monkeypatch):
    run, shared = arithmetic.solver.run, []
    monkeypatch.setattr(arithmetic, "_decide", arithmetic._decide.__wrapped__)
    monkeypatch.setattr(arithmetic.solver, "run", lambda text, s: shared.append("(push)" in text) or run(text, s))
    for goal in (2 * x < x + x + 1, x * y <= y * x, x**2 >= 0, x**-1 <= x**-1):
        arithmetic.arithmetic(goal, "cells", 0)
    assert shared == [True, False, False, False]


@pytest.mark.parametrize("tactic", ["cells", "linearise"])
def test_a_linear_query_does_not_need_the_luck_of_a_used_context(monkeypatch, tactic):
    pigeons = [variable(f"p{place}", INT) for place in range(5)]
    goal = ~all_of([*(between(1, p, 4) for p in pigeons), *(ne(p, q) for p, q in combinations(pigeons, 2))])
    monkeypatch.setattr(arithmetic, "_decide", arithmetic._decide.__wrapped__)
    monkeypatch.setattr(arithmetic, "in_used_context", lambda *_: "unknown")
    assert arithmetic.arithmetic(goal, tactic, 0).conclusion == goal


def test_the_work_of_a_failure_does_not_depend_on_the_luck_of_a_used_context(monkeypatch):
    def work(has_model):
        monkeypatch.setattr(derived_rules, "_has_model", lambda _: has_model)
        with work_limit(10**6) as done:
            assert not derived_rules.attempt(derived_rules.follows, x**3 * y**3 + x * y**2 < 7 + x**5, effort=0)
        return done[0]

    assert work(True) == work(False) > 0
