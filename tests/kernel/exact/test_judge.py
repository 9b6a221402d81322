from fractions import Fraction as F

import pytest

from symlearn.exact import Instance, Law, exposed, judge
from symlearn.exact.signals import charge
from symlearn.kernel.binding import apply, lam
from symlearn.kernel.build import TRUE, between, eq, exists, exp, expect, for_range, forall, ite, log, ne
from symlearn.kernel.errors import OutOfTime, RuleError, time_limit
from symlearn.kernel.logic import assume, discharge
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import BOOL, INT, REAL, function_sort, matrix_sort, node, num, variable

from .shorthand import (
    FAILS,
    HALF,
    HOLDS,
    INADMISSIBLE,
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
    gradient,
    least,
    limit,
    n,
    root,
    ruling,
    second,
    series,
    slope,
    table,
    total,
    uniform,
    x,
    y,
)

LOOSE, PAIR = node("bound", data=(0, REAL)), variable("p", node("tuple", 1, 1).sort)

VALUES = [
    (ZERO**0, 1),
    (num(-2) ** 3, -8),
    (num(-2) ** (root(2) ** 2), 4),
    (total(lambda i: log(-i), 0), 0),
    (node("binomial", 2, 3), 0),
    (ite(ZERO > 0, log(0), 7), 7),
    (root(2) * root(6), 2 * root(3)),
    ((1 + root(2)) ** -1, root(2) - 1),
    (exp(-2 * root(log(4) / 2) ** 2), F(1, 4)),
    (log(1 + exp(3)) - log(1 + exp(-3)), 3),
    (log(exp(2) / (1 + exp(2))), -log(1 + exp(-2))),
    (root(4 + 4 * root(2)), 2 * root(1 + root(2))),
    (1 / (1 + exp(1)) + 1 / (1 + exp(-1)), 1),
    (node("floor", root(2) ** 2), 2),
    (node("floor", -root(2)), -2),
    (node("rank", table([1, root(2)], [root(2), 2])), 1),
    (node("pinv", table([1, 1], [1, 1])), table([F(1, 4)] * 2, [F(1, 4)] * 2)),
    (node("det", table([0, 1], [1, 0])), -1),
    (node("opnorm", table([1, 1], [0, 1])) ** 2, (3 + root(5)) / 2),
    (slope(lambda t: ite(absolute(t) <= 1, t**2 / 2, absolute(t) - HALF), 1), 1),
    (slope(lambda t: absolute(t) * t, 0), 0),
    (slope(lambda t: node("max", t, 0) - node("max", -t, 0), 0), 1),
    (slope(lambda s: slope(lambda t: log(1 + exp(t)), s), 0), F(1, 4)),
    (gradient(lambda w: node("norm", w) ** 2, 0, 0), table([0], [0])),
    (gradient(lambda w: node("norm", w), 3, 4), table([F(3, 5)], [F(4, 5)])),
    (limit(lambda t: node("sin", t) / t, "+-"), 1),
    (limit(lambda t: t * log(t), "+"), 0),
    (limit(lambda t: t**t, "+"), 1),
    (limit(lambda t: (1 + 1 / t) ** t, "oo"), exp(1)),
    (limit(lambda t: t**9 * exp(-t), "oo"), 0),
    (limit(lambda t: log(t) / root(t), "oo"), 0),
    (limit(lambda t: log(1 + exp(3 * t)) / t, "oo"), 3),
    (limit(lambda t: (exp(2 * t) + exp(t)) / exp(2 * t), "oo"), 1),
    (limit(lambda t: log(log(t)) / log(t), "oo"), 0),
    (limit(lambda k: num(-HALF) ** k, "oo", sort=INT), 0),
    (node("integral", lam(REAL, lambda t: absolute(t) * t**2), 2, -1), F(-17, 4)),
    (series(lambda i: i * num(HALF) ** i), 2),
    (series(lambda i: num(2) ** i / node("factorial", i), 1), exp(2) - 1),
    (least(lambda t: (t - 1) ** 2 + absolute(t)), F(3, 4)),
    (least(lambda t: t, lambda t: t > 2), 2),
]


@pytest.mark.parametrize(("term", "value"), VALUES, ids=str)
def test_exact_values(term, value):
    assert ruling(eq(term, value)) is HOLDS
    assert ruling(ne(term, value)) is FAILS


NO_VALUE = [
    1 / ZERO,
    log(0),
    ZERO ** num(-HALF),
    num(-8) ** F(1, 3),
    num(-1) ** root(2),
    1 / (root(2) ** 2 - 2),
    node("factorial", -1),
    node("inverse", table([1, 2], [2, 4])),
    node("entry", table([1]), 1, 0),
    slope(absolute, 0),
    slope(lambda t: root(t**2), 0),
    slope(lambda t: ite(eq(t, 0), 1, 0), 0),
    gradient(lambda w: node("norm", w), 0, 0),
    limit(lambda t: node("sign", t), "+-"),
    limit(log, "+"),
    limit(lambda t: exp(t) / t**9, "oo"),
    limit(lambda k: num(-1) ** k, "oo", sort=INT),
    series(lambda i: num(-1) ** i),
    least(lambda t: t),
    least(lambda t: t, lambda t: t < t),
]


@pytest.mark.parametrize("term", NO_VALUE, ids=str)
def test_the_innermost_term_with_no_value_is_named(term):
    judgement = judge(Statement(eq(0 * term, 0 * term)), Instance())
    assert judgement.ruling is UNDEFINED
    assert judgement.term == (term.args[1] if term.op == "mul" else term)


@pytest.mark.parametrize(
    "claim",
    [
        # The partial derivatives are 0, but there is no gradient.
        eq(gradient(lambda w: root(absolute(first(w) * second(w))), 0, 0), table([0], [0])),
        eq(limit(lambda t: node("sin", 1 / t), "+"), 0),
        eq(node("sin", 1) ** 2 + node("cos", 1) ** 2, 1),
        forall(REAL, lambda t: exp(t) < 1000),
        forall(INT, lambda i: (i > 0) >> (exp(-i) < F(1, 1000))),
        forall(matrix_sort(2, 1), lambda w: first(w) < 1000),
        eq(series(lambda i: 1 / (i + 1) ** 2), node("pi") ** 2 / 6),
        eq(total(lambda i: i, 10**9), 0),
        node("integral", lam(REAL, lambda t: log(t * t)), -1, 1) > 5,
    ],
    ids=str,
)
def test_what_is_not_certain_is_undecided(claim):
    assert ruling(claim) is UNDECIDED


def test_precision_rises():
    assert ruling(log(1 + exp(-1000)) > 0) is HOLDS
    assert ruling(exp(F(1, 10**40)) <= 1 + F(1, 10**40)) is FAILS


def test_an_integral_is_enclosed():
    area = node("integral", lam(REAL, exp), 0, 1)
    assert ruling(between(F(17, 10), area, F(7, 4))) is HOLDS
    assert ruling(eq(area, exp(1) - 1)) is UNDECIDED


def test_guards_work_in_any_order():
    bad, true, false = log(0) > 0, ZERO < 1, ZERO > 1
    assert [ruling(claim) for claim in (bad & false, false & bad)] == [FAILS] * 2
    assert [ruling(claim) for claim in (bad | true, true | bad, false >> bad, bad >> true)] == [HOLDS] * 4
    assert [ruling(claim) for claim in (bad & true, bad | false, true >> bad, bad >> false)] == [UNDEFINED] * 4
    assert ruling(bad & eq(node("sin", 1) ** 2 + node("cos", 1) ** 2, 1)) is UNDECIDED


def test_a_hypothesis_must_be_defined_and_true():
    assert ruling(x > 1, [log(x) < 1], {x: -1}) is INADMISSIBLE
    assert ruling(x > 1, [log(x) < 1], {x: 3}) is INADMISSIBLE
    assert ruling(x > 1, [log(x) < 1], {x: 1}) is FAILS


def test_false_in_one_place_and_undefined_in_another_is_false():
    assert ruling(for_range(0, 2, lambda i: 1 / i >= 1)) is FAILS
    assert ruling(1 / X > 0, laws=[uniform((X,), [0], [-1])]) is FAILS


def test_a_variable_defined_by_an_equation_satisfies_it():
    value = node("sin", log(x))
    assert ruling(y > 1, [eq(y, value)], {x: 2, y: value}) is FAILS


def test_a_gap_in_the_instance_is_not_blamed_on_the_claim():
    assert ruling(apply(f, ZERO) > 0, values={f: lam(REAL, log)}) is UNDECIDED
    assert ruling(x > 0, values={x: y, y: x}) is UNDECIDED


def test_quantifiers_see_the_whole_function():
    spike = {f: lam(REAL, lambda t: ite(eq(t, F(-713, 7)), -1, 1))}
    assert ruling(forall(REAL, lambda t: apply(f, t) > 0), values=spike) is FAILS
    assert ruling(forall(INT, lambda i: apply(f, i) > 0), values=spike) is HOLDS
    assert ruling(forall(INT, lambda i: ne(i**2, 49 * 49))) is FAILS
    assert ruling(exists(REAL, lambda t: eq(4 * t**2, 9))) is HOLDS
    assert ruling(exists(INT, lambda i: eq(i**2, 2))) is FAILS

    def lipschitz(constant):
        return forall(
            REAL, lambda s: forall(REAL, lambda t: absolute(apply(f, s) - apply(f, t)) <= constant * absolute(s - t))
        )

    hinge = {f: lam(REAL, lambda t: node("max", 0, 1 - 2 * t))}
    assert (ruling(lipschitz(2), values=hinge), ruling(lipschitz(1), values=hinge)) == (HOLDS, FAILS)


def test_a_quantifier_over_vectors_sees_each_listed_one():
    vectors = matrix_sort(2, 1)
    g = variable("g", function_sort(vectors, REAL))
    values = {g: lam(vectors, lambda w: ite(eq(w, table([5], [7])), -1, 1))}
    assert ruling(forall(vectors, lambda w: apply(g, w) > 0), values=values) is FAILS
    assert ruling(forall(vectors, lambda w: apply(g, w) > -2), values=values) is HOLDS


def test_a_hypothesis_is_accepted_only_by_its_own_theorem():
    positive = forall(REAL, lambda t: apply(f, t) > 0)
    asked = []

    def assumes_it(statement):
        asked.append(statement.claim)
        return assume(statement.goal)

    assert ruling(apply(f, ZERO) > 5, [positive], {f: lam(REAL, exp)}, prove=assumes_it) is UNDECIDED
    assert asked == [forall(REAL, lambda t: exp(t) > 0)]
    other = discharge(assume(TRUE), TRUE)
    assert ruling(apply(f, ZERO) > 5, [positive], {f: lam(REAL, exp)}, prove=lambda _: other) is UNDECIDED


def test_no_prover_is_asked_once_the_steps_are_spent():
    long = total(lambda i: 1 / i, 50) > 0
    hard = forall(REAL, lambda t: exp(t) > 0)
    assert ruling(x > 0, [long], steps=20, prove=pytest.fail) is UNDECIDED
    assert ruling(x > 0, [hard & long], steps=20, prove=pytest.fail) is UNDECIDED
    charge(10**9)  # the meter is no longer that of a spent machine


def test_a_judgement_says_where():
    (roll,) = judge(Statement(apply(Z, num(4)) < 1), Instance({}, (coins(),))).rolls
    assert roll == (coins(), 4, 1)
    far = forall(INT, lambda i: (i > 0) >> (apply(Z, i) < 1))
    assert judge(Statement(far), Instance({}, (coins(),))).rolls == ()
    gap = total(lambda i: log(i - 1), 2)
    assert judge(Statement(gap + 1 > 0), Instance()).whole == gap


def test_no_matrix_is_empty():
    square = node("identity", data=matrix_sort(n, n))
    assert ruling(node("symmetric", square), values={n: 0}) in (UNDECIDED, INADMISSIBLE)


def test_outer_quantifiers_become_variables():
    opened = exposed(Statement(forall(REAL, lambda t: t > x, "x")))
    assert opened.claim == (variable("x'") > x)
    twice = (y > 0) >> forall(REAL, lambda s: forall(REAL, lambda t: s <= t, "x"), "x")
    assert exposed(Statement(twice)).claim == (y > 0) >> (x <= variable("x'"))
    for kept in (forall(INT, lambda i: i > 0), forall(REAL, lambda t: t > 0) >> (y > 0)):
        assert exposed(Statement(kept)).claim == kept


def test_relations_hold_almost_surely():
    signs = [uniform((X,), [-1], [1])]
    assert ruling((X >= 0) | (X < 0), laws=signs) is HOLDS
    assert ruling(node("almost_surely", X >= 0) | node("almost_surely", X < 0), laws=signs) is FAILS
    assert ruling(expect(log(X)) < 1, laws=signs) is UNDEFINED


def test_conditioning():
    law = [uniform((X, Y), [0, 0], [0, 2], [1, 5])]
    assert ruling(eq(node("cond", Y, X), 1 + 4 * X), laws=law) is HOLDS
    assert ruling(eq(node("expect_given", Y, Y > 0), F(7, 2)), laws=law) is HOLDS
    assert ruling(node("expect_given", Y, Y > 9) > 0, laws=law) is UNDEFINED


def test_independence_is_checked():
    independent = node("independent", X, Y)
    assert ruling(independent, laws=[uniform((X, Y), [0, 0], [0, 1], [1, 0], [1, 1])]) is HOLDS
    assert ruling(independent, laws=[uniform((X, Y), [-1, 1], [0, 0], [1, 1])]) is FAILS
    assert ruling(independent, laws=[uniform((X,), [0], [1]), uniform((Y,), [0], [1])]) is HOLDS
    assert ruling(independent, values={Y: 2 * X}, laws=[uniform((X,), [0], [1])]) is FAILS


def test_mutual_independence_needs_a_roll_for_each_index():
    def mutual(term):
        return node("mutual", lam(INT, term))

    assert ruling(mutual(lambda i: apply(Z, i)), laws=[coins()]) is HOLDS
    assert ruling(mutual(lambda i: apply(Z, i) + apply(Z, i + 1)), laws=[coins()]) is UNDECIDED
    one_toss = Law(coins().variables, coins().weights, coins().atoms)
    assert ruling(mutual(lambda i: apply(Z, i)), laws=[one_toss]) is UNDECIDED


def test_identical_laws_are_checked_at_every_index():
    alike = forall(INT, lambda i: node("same_law", apply(Z, i), apply(Z, num(1))))
    assert ruling(alike, laws=[coins()]) is HOLDS
    assert ruling(alike, laws=[coins(lambda i: ite(eq(i, -40), 2, 1))]) is FAILS


def test_an_event_cannot_read_a_whole_sequence():
    assert ruling(eq(node("prob", exists(INT, lambda i: apply(Z, i) > 0)), 1), laws=[coins()]) is UNDECIDED


def test_long_independent_sums_are_cheap():
    heads = total(lambda i: apply(Z, i), n)
    claim = eq(node("variance", heads), n / 4) & eq(node("prob", heads >= n), num(HALF) ** n)
    assert ruling(claim, [for_range(1, n, lambda i: apply(Z, i) <= 1)], {n: 300}, [coins()], steps=100_000) is HOLDS


def test_overlapping_terms_are_not_taken_to_be_independent():
    pairs = total(lambda i: apply(Z, i) + apply(Z, i + 1), 6)
    assert ruling(eq(node("variance", pairs), F(22, 4)), laws=[coins()]) is HOLDS


def test_the_risk_of_a_random_hypothesis_holds_it_fixed():
    risk = lam(f.sort, lambda h: expect((apply(h, ZERO) - X) ** 2))
    assert ruling(eq(apply(risk, lam(REAL, lambda t: X)), HALF), laws=[uniform((X,), [0], [1])]) is HOLDS


def test_infima_over_functions():
    def loss(h):
        return expect((apply(h, X) - Y) ** 2)

    law = [uniform((X, Y), [0, 0], [0, 2], [1, 5])]
    members = variable("H", function_sort(f.sort, BOOL))
    two = lam(f.sort, lambda h: eq(h, lam(REAL, lambda t: t / 2)) | eq(h, lam(REAL, lambda t: 9 * t / 2)))
    assert ruling(eq(least(loss, lambda h: apply(members, h), f.sort), F(17, 12)), (), {members: two}, law) is HOLDS
    assert ruling(eq(least(loss, sort=f.sort), F(2, 3)), laws=law) is HOLDS
    coupled = least(lambda h: expect((apply(h, X) - expect(apply(h, X)) - Y) ** 2), sort=f.sort)
    assert ruling(coupled > 0, laws=law) is UNDECIDED


@pytest.mark.parametrize(
    "build",
    [
        lambda: Law((X,), (HALF, F(1, 3)), ((ZERO,), (ZERO,))),
        lambda: Law((X,), (F(1), F(0)), ((ZERO,), (ZERO,))),
        lambda: uniform((x,), [0]),
        lambda: uniform((X,), [Y]),
        lambda: Instance({x: X}),
        lambda: Instance({X: ZERO}, (uniform((X,), [0]),)),
        lambda: ruling(n > 0, values={n: HALF}),
        lambda: ruling(x > 0),
        lambda: ruling(X > 0),
        lambda: Law((X,), (0.5, 0.5), ((ZERO,), (ZERO,))),
        lambda: Law((X,), (HALF, HALF), ((ZERO,),)),
        lambda: uniform((X + 1,), [0]),
        lambda: uniform((X,), [LOOSE]),
        lambda: Law((X,), (F(1),), ((ZERO,),), repeated=True),
        lambda: Law((variable("G", f.sort, random=True),), (F(1),), ((lam(REAL, exp),),), repeated=True),
        lambda: Instance({x + 1: ZERO}),
        lambda: Instance({x: LOOSE}),
        lambda: ruling(apply(f, ZERO) > 0, values={f: lam(INT, exp)}),
        lambda: ruling(apply(f, ZERO) > 0, values={f: lam(REAL, lambda t: t > 0)}),
        lambda: ruling(eq(PAIR, PAIR), values={PAIR: node("tuple", 1)}),
        lambda: ruling(eq(PAIR, PAIR), values={PAIR: node("tuple", 1, HALF)}),
        lambda: ruling(node("symmetric", a := variable("A", matrix_sort(n, n))), values={n: 2, a: table([1])}),
    ],
)
def test_a_malformed_instance_is_refused(build):
    with pytest.raises(RuleError):
        build()


def test_long_numbers_count_as_more_work():
    def cube(entry):
        a = table([entry, 1], [1, entry])
        return node("symmetric", a @ a @ a)

    assert ruling(cube(F(2, 3)), steps=200) is HOLDS
    assert ruling(cube(F(2, 3) ** 2000), steps=200) is UNDECIDED


def test_evaluation_heeds_the_time_limit():
    with time_limit(0), pytest.raises(OutOfTime):
        ruling(total(lambda i: 1 / i, 5000) > 0)
