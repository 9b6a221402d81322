"""The spectral theorem, minimisers, continuity, extreme values, and slopes of functions of a vector."""

from fractions import Fraction

import pytest

from symlearn.exact import Instance, Ruling, judge
from symlearn.kernel.binding import bind
from symlearn.kernel.build import ONE, TRUE, ZERO, all_of, between, eq, exp, for_range, identity, ite, log, ne
from symlearn.kernel.definedness import defined
from symlearn.kernel.definitions import definition
from symlearn.kernel.errors import SortError
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import BOOL, INT, REAL, function_sort, matrix_sort, node, num, variable
from symlearn.theories import minimisers, spectra
from symlearn.theories.calculus import derivatives, difference_quotients, extreme_values

n, i, j, k = (variable(name, INT) for name in "nijk")
x, y, a, h, r, eps, delta = map(variable, ["x", "y", "a", "h", "r", "eps", "delta"])
S, A = variable("S", matrix_sort(n, n)), variable("A", matrix_sort(n, 2))
v, w = (variable(name, matrix_sort(n, 1)) for name in "vw")
f, F = variable("f", function_sort(REAL, REAL)), variable("F", function_sort(v.sort, REAL))
C, p = variable("C", function_sort(REAL, BOOL)), variable("p", BOOL)


def at(function, point):
    return node("apply", function, point)


def every(name, claim):
    return node("forall", bind(name, claim))


def some(name, claim):
    return node("exists", bind(name, claim))


def size(term):
    return node("abs", term)


def value(index, matrix=S):
    return node("eigenvalue", matrix, index)


def vector(index, matrix=S):
    return node("eigenvector", matrix, index)


def table(*rows):
    return node("table", *(entry for row in rows for entry in row), data=matrix_sort(len(rows), len(rows[0])))


def ruling(formula):
    return judge(Statement(formula), Instance()).ruling


def test_spectral_theorem(concludes, refuses):
    facts = [
        for_range(1, n, lambda k: eq(S @ vector(k), value(k) * vector(k))),
        for_range(
            1, n, lambda i: for_range(1, n, lambda j: eq(node("dot", vector(i), vector(j)), ite(eq(i, j), 1, 0)))
        ),
        eq(node("sum", bind(k, vector(k) @ vector(k).T), 1, n), identity(n)),
        for_range(1, n, lambda i: for_range(i, n, lambda j: value(j) <= value(i))),
    ]
    concludes(spectra.spectral_theorem(S), node("symmetric", S) >> all_of(facts))
    refuses(spectra.spectral_theorem, A)
    refuses(spectra.spectral_theorem, x)


@pytest.mark.parametrize("rows", [[[2, 1], [1, 2]], [[2, 1, 1], [1, 2, 1], [1, 1, 2]], [[0, 0], [0, 0]]], ids=str)
def test_the_evaluators_eigenvectors_meet_the_theorem(rows):
    condition, facts = spectra.spectral_theorem(table(*rows)).conclusion.args
    assert ruling(condition) is ruling(facts) is Ruling.HOLDS


def test_irrational_eigenvalues_are_exact():
    matrix = table([1, 1], [1, 0])
    assert ruling(eq(value(ONE, matrix), (1 + num(5) ** Fraction(1, 2)) / 2)) is Ruling.HOLDS
    assert ruling(eq(matrix @ vector(num(2), matrix), value(num(2), matrix) * vector(num(2), matrix))) is Ruling.HOLDS
    assert ruling(value(num(3), matrix) < 5) is ruling(value(ZERO, matrix) < 5) is Ruling.UNDEFINED


def test_a_rotation_has_no_real_eigenvector():
    rotation = table([0, -1], [1, 0])
    assert ruling(spectra.spectral_theorem(rotation).conclusion.args[0]) is Ruling.FAILS
    assert (
        ruling(eq(rotation @ vector(ONE, rotation), value(ONE, rotation) * vector(ONE, rotation))) is Ruling.UNDEFINED
    )
    assert defined(value(k)) == defined(vector(k)) == node("symmetric", S) & between(1, k, n)


def test_a_root_is_that_of_a_semidefinite_matrix():
    assert defined(node("matrix_root", S)) == node("positive_semidefinite", S)
    for root in (term := node("matrix_root", table([5, 4], [4, 5])), definition(term)):
        assert ruling(eq(root, table([2, 1], [1, 2]))) is Ruling.HOLDS
    for rows in ([[1, 2], [2, 1]], [[1, 1], [0, 1]]):
        assert ruling(node("trace", node("matrix_root", table(*rows))) >= 0) is Ruling.UNDEFINED


@pytest.mark.parametrize("op", ["argmin", "argmax"])
def test_minimiser(concludes, refuses, op):
    def no_worse(first, second):
        return at(f, first) <= at(f, second) if op == "argmin" else at(f, second) <= at(f, first)

    def alone_attains(point):
        least = (point >= 0) & every(y, (y >= 0) >> no_worse(point, y))
        return least & every(y, ((y >= 0) & no_worse(y, point)) >> eq(y, point))

    term = node(op, bind(x, at(f, x)), bind(x, x >= 0))
    concludes(minimisers.minimiser(term), some(x, alone_attains(x)) >> alone_attains(term))
    refuses(minimisers.minimiser, node("inf", *term.args))


@pytest.mark.parametrize(
    "parts", [(bind(f, at(f, x)), bind(f, TRUE)), (bind(x, x), bind(i, TRUE)), (bind(x, x), bind(x, x))], ids=repr
)
def test_an_argmin_is_a_number_or_a_matrix_in_a_set(parts):
    with pytest.raises(SortError):
        node("argmin", *parts)


@pytest.mark.parametrize(
    ("op", "name", "objective", "member", "answer"),
    [
        ("argmin", x, (x - 3) ** 2, TRUE, 3),
        ("argmin", x, (x + 3) ** 2 + size(x), TRUE, Fraction(-5, 2)),
        ("argmin", x, size(x), TRUE, 0),
        ("argmax", x, x**2, between(-2, x, 1), -2),
        ("argmin", i, (i - 2) ** 2, between(-5, i, 5), 2),
        ("argmin", x, x, x > 0, None),
        ("argmin", x, x**3, TRUE, None),
        ("argmin", x, (x**2 - 1) ** 2, TRUE, None),
        ("argmin", x, ONE, (x > 1) & (x < 2), None),
        ("argmin", x, ite(x > 0, x, 1), TRUE, None),
        ("argmin", x, x**2, x**2 < 0, None),
        ("argmax", i, i**2, between(-2, i, 2), None),
    ],
    ids=repr,
)
def test_an_argmin_has_a_value_just_if_one_point_attains_the_bound(op, name, objective, member, answer):
    term = node(op, bind(name, objective), bind(name, member))
    assert ruling(eq(term, answer or 0)) is (Ruling.UNDEFINED if answer is None else Ruling.HOLDS)


def continuous(body, point=a, name=x):
    return node("continuous", bind(name, body), point)


def is_continuous(body, point=a, name=x):
    return continuous(body, point, name) | node("differentiable", bind(name, body), point)


def test_what_continuous_and_closed_mean():
    close = every(y, (size(y - a) < delta) >> (size(at(f, y) - at(f, a)) < eps))
    assert definition(continuous(at(f, x))) == every(eps, (eps > 0) >> some(delta, (delta > 0) & close))
    approached = every(eps, (eps > 0) >> some(y, at(C, y) & (size(y - x) < eps)))
    assert definition(node("closed", bind(x, at(C, x)))) == every(x, approached >> at(C, x))
    assert ruling(continuous(size(x), ZERO)) is Ruling.HOLDS
    assert ruling(continuous(ite(x >= 0, 1, 0), ZERO)) is ruling(continuous(ite(x > 0, 1, 0), ZERO)) is Ruling.FAILS
    for op, *args in [("continuous", bind(i, i), k), ("continuous", bind(x, x), v), ("closed", bind(i, i > 0))]:
        with pytest.raises(SortError):
            node(op, *args)


STEP, STEP_AT_A = node("floor", x), is_continuous(node("floor", x))
EACH = bind(i, between(1, i, n))


@pytest.mark.parametrize(
    ("body", "condition"),
    [
        (node("max", size(x) * x, exp(x)) + node("norm", x * v) + node("entry", x * v, i, j) + x**0, TRUE),
        (x**-1, ne(a, 0)),
        (x ** Fraction(1, 2), a > 0),
        (x**k, a > 0),
        (y**STEP, STEP_AT_A & (y > 0)),
        (STEP**2, STEP_AT_A),
        (log(STEP), STEP_AT_A & (node("floor", a) > 0)),
        (node("entry", v, STEP, 0), is_continuous(node("entry", v, STEP, 0))),
        (node("sum", bind(i, log(x + i)), 1, n), for_range(1, n, lambda i: a + i > 0)),
        (node("sum", bind(i, x), 1, STEP), is_continuous(node("sum", bind(i, x), 1, STEP))),
        (node("sup", bind(i, log(x + i)), EACH), (ONE <= n) & for_range(1, n, lambda i: a + i > 0)),
        *[
            (term, is_continuous(term))
            for term in (
                node("sup", bind(i, x * i), bind(i, i >= 0)),
                node("sup", bind(i, i), bind(i, between(1, i, STEP))),
                node("sup", bind(i, x * i), bind(i, between(Fraction(1, 3), i, Fraction(2, 3)))),
                node("sup", bind(i, x * i), bind(i, between(1, i, r))),
                node("inf", bind(i, x * i), bind(i, between(r, i, 1))),
                node("argmin", bind(i, x * i), EACH),
                at(variable("s", function_sort(INT, REAL)), STEP),
                at(node("ite", x > 0, f, bind(y, y)), x),
            )
        ],
        (at(f, STEP), STEP_AT_A & is_continuous(at(f, x), node("floor", a))),
        (node("cosh", x), TRUE),
    ],
    ids=repr,
)
def test_continuous_parts(concludes, body, condition):
    term = continuous(body)
    concludes(extreme_values.continuous_parts(term), term if condition == TRUE else condition >> term)


def closed(formula):
    return node("closed", bind(x, formula))


@pytest.mark.parametrize(
    ("formula", "condition"),
    [
        ((between(0, x, a) | eq(x * v, w)) & p & (p >> node("ge", x, 1)) & every(y, x * y <= 1), TRUE),
        (log(x) <= 0, every(x, x > 0)),
        (eq(a, x**-1), every(x, ne(x, 0))),
        (p >> (x < 1), p >> closed(x < 1)),
        (every(y, x < y), every(y, closed(x < y))),
        *[
            (formula, closed(formula))
            for formula in (x < 1, ~(x <= 1), (x <= 1) >> p, some(y, x * y >= 1), eq(x <= 1, p))
        ],
    ],
    ids=repr,
)
def test_closed_parts(concludes, formula, condition):
    term = closed(formula)
    concludes(extreme_values.closed_parts(term), term if condition == TRUE else condition >> term)


def test_what_is_asked_of_an_unknown_function_or_set():
    twice = at(at(variable("g", function_sort(REAL, f.sort)), x), x)
    for body, condition in [(at(F, x * v), is_continuous(at(F, w), a * v, w)), (twice, is_continuous(twice))]:
        assert extreme_values.continuous_parts(continuous(body)).conclusion == condition >> continuous(body)
    union = closed((x <= 1) | at(C, x))
    assert extreme_values.closed_parts(union).conclusion == closed(at(C, x)) >> union


def test_only_continuity_and_closedness_are_shown_by_parts(refuses):
    refuses(extreme_values.continuous_parts, node("differentiable", bind(x, size(x)), ZERO))
    refuses(extreme_values.closed_parts, node("exists", bind(x, x**2 <= -1)))


@pytest.mark.parametrize("op", ["inf", "sup"])
def test_extreme_value(concludes, refuses, op):
    def no_worse(first, second):
        return at(f, first) <= at(f, second) if op == "inf" else at(f, second) <= at(f, first)

    term = node(op, bind(x, at(f, x)), bind(x, x >= 0))
    bounded = some(r, every(x, ((x >= 0) & no_worse(x, a)) >> (size(x) <= r)))
    conditions = node("and", a >= 0, closed(x >= 0), every(y, (y >= 0) >> continuous(at(f, x), y)), bounded)
    attained = some(x, (x >= 0) & every(y, (y >= 0) >> no_worse(x, y)))
    concludes(extreme_values.extreme_value(term, a), conditions >> attained)
    refuses(extreme_values.extreme_value, node("argmin", *term.args), a)
    refuses(extreme_values.extreme_value, term, v)
    refuses(extreme_values.extreme_value, node(op, bind(i, i), EACH), k)


def test_difference_quotient(concludes, refuses):
    slope, quotient = node("derivative", bind(x, at(f, x)), a), bind(h, (at(f, a + h) - at(f, a)) / h)
    smooth = node("differentiable", *slope.args)
    tends = [
        node("converges", quotient, 0, data=side) & eq(node("limit", quotient, 0, data=side), slope)
        for side in ("+", "-", "+-")
    ]
    concludes(difference_quotients.difference_quotient(slope), (tends[2].args[0] >> smooth) & (smooth >> all_of(tends)))
    refuses(difference_quotients.difference_quotient, node("limit", *slope.args, data="+-"))
    refuses(difference_quotients.difference_quotient, node("derivative", bind(x, x * v), a))


def test_the_chain_rule_for_a_function_of_a_vector(refuses):
    curve, outer = bind(x, at(F, x * v)), bind(w, at(F, w))
    rate = node("dot", node("gradient", outer, a * v), node("scale", num(1), v))
    slope = node("differentiable", curve, a) & eq(node("derivative", curve, a), rate)
    assert derivatives.differentiate(curve, a, ONE).conclusion == node("differentiable", outer, a * v) >> slope
    for sort in (function_sort(v.sort, v.sort), function_sort(v.sort, INT)):
        refuses(derivatives.differentiate, bind(x, at(variable("G", sort), x * v)), a, ONE)
    refuses(derivatives.differentiate, bind(x, at(variable("G", function_sort(f.sort, REAL)), bind(y, x))), a, ONE)
