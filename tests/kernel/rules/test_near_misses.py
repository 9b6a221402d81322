"""Terms that look like what a rule takes, and conditions that only an unusual term brings out."""

import pytest

from symlearn.kernel import arithmetic, logic
from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import FALSE, ONE, TRUE, ZERO, all_of, between, eq, exists, for_range, forall, ite, log, ne
from symlearn.kernel.errors import RuleError
from symlearn.kernel.logic import assume
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, num, variable
from symlearn.kernel.theorem import RULES
from symlearn.theories import matrices, sums
from symlearn.theories.calculus import derivatives, limits
from symlearn.theories.functions import HALF
from symlearn.theories.probability import expectation, independence

a, b, x, i, j, n = *map(variable, "abx"), *(variable(name, INT) for name in "ijn")
X, Y, N = variable("X", random=True), variable("Y", random=True), variable("N", INT, random=True)
A, B, M = (variable(name, matrix_sort(2, 2)) for name in "ABM")
Z = variable("Z", function_sort(INT, REAL), random=True)
GIVEN_EVENT = node("expect_given", node("sum", bind(i, X), 1, n), Y > 0)


def near(op, body, side="+-", name=x):
    return node(op, bind(name, body), A if name == M else ZERO if name == i else a, data=side)


def condition(theorem):
    return theorem.conclusion.args[0] if theorem.conclusion.op == "implies" else TRUE


LOOK_ALIKES = [
    ("persists", near("converges", x)),
    ("agree_nearby", near("eventually", x > 0), bind(x, x > 1)),
    ("eventually_follows", node("apply", bind(x, x > 0), a)),
    ("eventually_follows", near("eventually", x > 0), near("converges", x)),
    ("extremum_bounds", node("tuple", bind(x, x), bind(x, x > 0))),
    ("best_bound", node("tuple", bind(x, x), bind(x, x > 0)), a),
    ("memberwise_functions", assume(forall(INT, lambda k: apply(Z, k) > 0)), bind(i, apply(Z, i))),
    ("approach", node("apply", bind(x, x), a), b),
    ("infinite_limit", near("converges", x)),
    ("continuity", near("grows", x)),
    ("along_integers", near("converges", x, "oo")),
    ("expectation_of_sum", GIVEN_EVENT),
    ("branches", node("named", a > 0, b > 0, b < 0, data=("group",))),
    ("entry_of", node("named", A + B, i, j, data=("group",))),
    ("coarser_tower", node("expect_given", node("cond", X, Y), Y > 0)),
    ("take_out_known", node("expect_given", X * Y, Y > 0)),
    ("termwise_equal", node("integral", bind(x, x), 0, 1), bind(x, x)),
    *[(name, node("integral", bind(x, x), 0, 1), n) for name in ("split_at", "shift_index")],
]


@pytest.mark.parametrize("use", LOOK_ALIKES, ids=lambda use: use[0])
def test_a_rule_names_the_operator_that_it_takes(use):
    with pytest.raises(RuleError, match="^expected "):
        RULES[use[0]](*use[1:])


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        ((logic.unfold, x), "abbreviates nothing"),
        ((limits.continuity, near("limit", node("trace", x * A))), "no law gives"),
        ((limits.lhopital, near("limit", i / i, "oo", i), bind(i, i), bind(i, i)), "must be real"),
        ((limits.along_integers, node("eventually", bind(x, x < 0), 0, data="-oo")), "goes to ∞"),
        ((arithmetic.arithmetic, x > 0, "cells", 2), "does not follow"),
        ((arithmetic.field, node("add", *(variable(f"x{k}") for k in range(80))) ** 2, x), "too many terms"),
        ((arithmetic.field, (x**64) ** 9, x), "too many terms"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_why(use, cause):
    with pytest.raises(RuleError, match=cause):
        use[0](*use[1:])


@pytest.mark.parametrize(
    "body",
    [
        node("entry", A, node("floor", x), 0) * x,
        node("entry", x * A, ite(x > 0, 0, 1), 0),
        node("apply", ite(x > 0, bind(b, b), bind(b, -b)), x),
        node("apply", variable("c", function_sort(INT, REAL)), ite(x > 0, 0, 1)),
        node("trace", node("pinv", x * A)),
    ],
    ids=repr,
)
def test_no_rule_differentiates(body):
    with pytest.raises(RuleError, match="no rule differentiates"):
        derivatives.differentiate(bind(x, body), a, ONE)


@pytest.mark.parametrize(
    ("body", "needed"),
    [
        (log(x) ** x, (a > 0) & (log(a) > 0)),
        (b ** log(x), (a > 0) & (b > 0)),
        (log(x) ** HALF, (a > 0) & (log(a) > 0)),
        (x**n, (a > 0) | (ne(a, 0) | (n >= 1))),
        (x**0, ne(a, 0)),
        (
            ite(b > 0, log(x), log(-x)),
            node(
                "or",
                (b > 0) & (a > 0),
                ~(b > 0) & (-a > 0),
                all_of([a > 0, -a > 0, eq(log(a), log(-a)), eq(a**-1 * 1, (-a) ** -1 * (-1 * ONE))]),
            ),
        ),
    ],
    ids=repr,
)
def test_each_part_must_be_differentiable(body, needed):
    assert condition(derivatives.differentiate(bind(x, body), a, ONE)) == needed


def test_the_slope_of_a_power_and_of_an_inverse():
    for body, rate in [(x**3, 3 * a**2 * 1), (node("inverse", x * A), -(inverse(a * A) @ (1 * A) @ inverse(a * A)))]:
        slope = eq(node("derivative", bind(x, body), a), rate)
        assert slope in set(derivatives.differentiate(bind(x, body), a, ONE).conclusion.subterms())


def inverse(matrix):
    return node("inverse", matrix)


@pytest.mark.parametrize(
    ("claim", "needed"),
    [
        (~((b > 0) | (x > 0)), ~(b > 0) & (a < 0)),
        (node("gt", log(x), b), (b < log(a)) & (a > 0)),
        (~eq(x * A, B), FALSE),
        (node("invertible", log(x) * A), node("invertible", log(a) * A) & (a > 0)),
        (~for_range(1, n, lambda k: x < k), FALSE),
        (exists(INT, lambda k: between(1, k, n) >> (x < k)), FALSE),
        (forall(REAL, lambda t: between(0, t, 1) >> (x < t)), FALSE),
        (forall(INT, lambda k: between(0, k, 1) & (x < k)), FALSE),
        (forall(INT, lambda k: between(-k, k, n) >> (x < k)), FALSE),
        (forall(INT, lambda k: between(0, k, k) >> (x < 1 / k)), FALSE),
    ],
    ids=repr,
)
def test_what_persists(claim, needed):
    assert condition(derivatives.persists(near("eventually", claim))) == needed


def test_branches_that_touch_are_compared_in_a_direction_that_is_not_zero():
    assert eq(1, -1 * ONE) in set(condition(derivatives.persists(near("eventually", node("abs", x) < b))).subterms())


def test_what_persists_near_a_matrix():
    assert condition(derivatives.persists(near("eventually", node("trace", M) > 0, name=M))) == (node("trace", A) > 0)


def test_where_a_power_is_continuous():
    L, converges, positive = near("limit", -x), near("converges", -x), near("eventually", -x >= 0)
    for exponent in (ZERO, num(2)):
        assert condition(limits.continuity(near("limit", (-x) ** exponent))) == converges
    for exponent in (n, HALF):
        needed = converges & ((L > 0) | ((exponent > 0) & positive))
        assert condition(limits.continuity(near("limit", (-x) ** exponent))) == needed


def test_a_mean_passes_through_what_is_linear_and_no_further():
    R = variable("R", A.sort, random=True)
    mean = node("expect", R)
    for body, linear in [
        (node("trace", A @ (a * R).T), node("trace", A @ (a * mean).T)),
        (X + (a + b), node("expect", X) + (a + b)),
        (node("entry", A + R, N, 0), node("expect", node("entry", A + R, N, 0))),
    ]:
        theorem = expectation.expectation_linear(node("expect", body))
        assert theorem.conclusion.args[1].args[1] == eq(node("expect", body), linear)
    total = node("sum", bind(i, a + b), 1, n)
    assert sums.sum_linear(total).conclusion == eq(total, ite(ONE <= n + 1, n - 1 + 1, 0) * (a + b))


def test_an_entry_of_a_longer_product():
    entry = node("entry", node("matmul", A, B, M), i, j)
    summand = node("entry", A, i, n) * node("entry", B @ M, n, j)
    assert matrices.entry_of(entry).conclusion.args[1] == eq(entry, node("sum", bind(n, summand), 0, num(2) - 1))


def test_a_sum_from_a_random_index_is_not_known():
    known = node("sum", bind(i, X), N, n)
    assert condition(expectation.take_out_known(node("cond", known * Y, X))) == FALSE


@pytest.mark.parametrize("stray", [apply(Z, j) * X, Y * apply(Z, j), apply(Z, j) + apply(Z, j), X * Y], ids=repr)
def test_only_a_member_of_a_family_is_in_a_block(stray):
    family = assume(node("mutual", bind(i, apply(Z, i) * apply(Z, i))))
    assert condition(independence.disjoint_blocks(family, bind(i, i > 0), stray, a)) == FALSE


def test_a_real_or_a_bound_variable_is_no_index():
    family = assume(node("mutual", bind(i, node("sum", bind(j, X * i), 1, n))))
    for stray in (node("sum", bind(j, X * a), 1, n), node("sum", bind(j, X * j), 1, n)):
        inside = condition(independence.disjoint_blocks(family, bind(i, i > 0), stray, a))
        assert inside == for_range(1, n, lambda _: FALSE)


@pytest.mark.parametrize(
    ("goal", "tactic"),
    [
        (eq(eq(x > 0, a > 0), eq(a > 0, x > 0)), "linearise"),
        (ne(x, 0) >> eq(x**-2 * x**2, x**0), "cells"),
        (eq(x**3, x * x * x) & (num(-2) < 0), "cells"),
        (eq(node("add", *[x] * 30), 30 * x) | eq(A, B) | (x**n > num(10**5000) ** -1), "cells"),
        (ne(2 * n, 2 * i + 1), "integers"),
    ],
    ids=repr,
)
def test_what_z3_is_shown(goal, tactic):
    assert arithmetic.arithmetic(goal, tactic, 2).conclusion == goal


@pytest.mark.parametrize(
    "goal",
    [
        eq(x**HALF, 1),
        eq(x**25, x**24 * x),
        eq(x**-1, x),
        eq(x**2, 1),
        num(-2) > 0,
        eq(A + B, B + A),
        ne(2 * n, 2 * i + 1),
    ],
    ids=repr,
)
def test_what_z3_is_not_shown(goal):
    with pytest.raises(arithmetic.Unproved) as refusal:
        arithmetic.arithmetic(goal, "cells", 2)
    assert refusal.value.satisfiable


def test_a_proof_lists_each_step_once():
    premise = assume(x > 0)
    both = logic.conjoin(logic.conjunct(logic.conjoin(premise), 0), premise)
    assert sorted(step.rule for step in both.steps()) == ["assume", "conjoin", "conjoin", "conjunct"]
