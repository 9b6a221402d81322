"""Random terms, against mpmath at high precision and against the equations that define an operation."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import mpmath
import pytest
from flint import fmpq, fmpq_mat

from symlearn.exact import Instance, Ruling, identities, judge, matrices, reals, scalars
from symlearn.exact.machine import Machine
from symlearn.exact.signals import Undecided, Undefined
from symlearn.kernel.binding import lam
from symlearn.kernel.build import eq
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import REAL, matrix_sort, node, num
from symlearn.theories.functions import _FUNCTIONS, FUNCTIONS

OPERATIONS = [
    (lambda a, b: a + b, lambda a, b: a + b),
    (lambda a, b: a - b, lambda a, b: a - b),
    (lambda a, b: a * b, lambda a, b: a * b),
    (lambda a, b: a / b, lambda a, b: a / b),
    (lambda a, b: a**2, lambda a, b: a**2),
    (lambda a, b: a**b, lambda a, b: a**b),
    (lambda a, b: a ** Fraction(1, 2), lambda a, b: mpmath.sqrt(a)),
    (lambda a, b: a ** Fraction(-2, 3), lambda a, b: a ** (mpmath.mpf(-2) / 3)),
    (lambda a, b: node("exp", a), lambda a, b: mpmath.exp(a)),
    (lambda a, b: node("log", a), lambda a, b: mpmath.log(a)),
    (lambda a, b: node("cos", a), lambda a, b: mpmath.cos(a)),
    (lambda a, b: node("tanh", a), lambda a, b: mpmath.tanh(a)),
]


def function(rng, depth):
    """The same function of one variable, on terms and on mpmath's numbers."""
    if depth == 0:
        k = rng.choice((-1, 2, 3, 4))
        return (lambda x: x, lambda x: x) if rng.random() < 0.6 else (lambda x: num(k), lambda x: mpmath.mpf(k))
    (f, p), (g, q) = function(rng, depth - 1), function(rng, rng.randrange(depth))
    build, compute = rng.choice(OPERATIONS)
    return lambda x: build(f(x), g(x)), lambda x: compute(p(x), q(x))


def value(term):
    machine = Machine(Instance())
    return machine.value(term, (), machine.nowhere)


def close(term, reference):
    near = Fraction(mpmath.nstr(reference, 40))
    claim = node("abs", term - near) <= (1 + abs(near)) / 10**20
    return judge(Statement(claim), Instance()).ruling


def samples(seed, count):
    rng = Random(seed)
    for _ in range(count):
        on_terms, on_floats = function(rng, 3)
        try:
            found = value(on_terms(num(Fraction(3, 4))))
            on_floats(mpmath.mpf(0.75))  # it also computes the operands that a unary operation ignores
        except (Undefined, Undecided, ZeroDivisionError):
            continue
        if abs(reals.enclosure(found)) < 1e6:
            yield on_terms, on_floats


@pytest.fixture(autouse=True)
def precise():
    with mpmath.workdps(80):
        yield


def test_values_agree_with_mpmath():
    rulings = [close(f(num(Fraction(3, 4))), g(mpmath.mpf(0.75)).real) for f, g in samples(1, 300)]
    assert Ruling.FAILS not in rulings
    assert rulings.count(Ruling.HOLDS) > 150


def test_derivatives_agree_with_mpmath():
    rulings = []
    for f, g in samples(2, 150):
        slope = node("derivative", lam(REAL, f), Fraction(3, 4))
        if judge(Statement(eq(slope, slope)), Instance()).ruling is Ruling.HOLDS:
            rulings.append(close(slope, mpmath.diff(g, mpmath.mpf(0.75)).real))
    assert Ruling.FAILS not in rulings
    assert rulings.count(Ruling.HOLDS) > 70


@pytest.mark.parametrize("name", ["sin", "cos", "exp", "log"])
def test_a_function_is_expanded_from_its_slope_alone(name, monkeypatch):
    monkeypatch.setattr(scalars, "EXPANSIONS", {})

    def derivative(order, point):
        if not order:
            return node(name, point**2 + 1)
        return node("derivative", lam(REAL, lambda x: derivative(order - 1, x)), point)

    for order in (1, 2):
        reference = mpmath.diff(lambda x: getattr(mpmath, name)(x**2 + 1), 0.75, order)
        assert close(derivative(order, num(Fraction(3, 4))), reference) is Ruling.HOLDS


@pytest.mark.parametrize(
    ("body", "side", "expected"),
    [
        (lambda x: (x - node("sin", x)) * 6 / x**3, "+-", Ruling.HOLDS),
        (lambda x: (x - node("sin", x)) * 5 / x**3, "+-", Ruling.FAILS),
        (lambda x: (node("sin", x) - x + x**3 / 6) * 120 / x**5, "+", Ruling.UNDECIDED),
        (lambda x: node("sin", x), "oo", Ruling.UNDECIDED),
        (lambda x: 1 + x * node("log", x), "+", Ruling.UNDECIDED),
    ],
)
def test_an_expansion_from_the_slope_claims_no_more_than_it_knows(body, side, expected, monkeypatch):
    monkeypatch.setattr(scalars, "EXPANSIONS", {})
    assert judge(Statement(eq(node("limit", lam(REAL, body), 0, data=side), 1)), Instance()).ruling is expected


def test_a_slope_is_used_only_where_the_record_says_that_it_holds(monkeypatch):
    monkeypatch.setattr(scalars, "EXPANSIONS", {})
    monkeypatch.setattr(scalars, "_record", scalars._record.__wrapped__)
    monkeypatch.setitem(_FUNCTIONS, "sin", replace(FUNCTIONS["sin"], smooth=lambda x: x > 1))
    slopes = (node("derivative", lam(REAL, lambda x: node("sin", x)), point) for point in (0, 2))
    assert [judge(Statement(slope < 2), Instance()).ruling for slope in slopes] == [Ruling.UNDECIDED, Ruling.HOLDS]


def test_only_the_square_of_a_norm_is_an_inner_product():
    length = node("norm", node("table", 3, 4, data=matrix_sort(2, 1)))
    assert [value(length**k) for k in (2, 3)] == [25, 125]


def test_numbers_with_one_normal_form_are_equal():
    classes = {}
    for f, g in samples(3, 1200):
        try:
            form = reals._form(value(f(num(Fraction(3, 4)))), {})
        except Undecided:
            continue
        classes.setdefault(form, []).append(g(mpmath.mpf(0.75)).real)
    assert sum(len(members) > 1 for members in classes.values()) > 50
    assert all(max(members) - min(members) < 1e-30 for members in classes.values())


def test_a_root_of_a_square_is_not_its_base():
    negative = identities.opaque("cos", 3)
    root = identities.power(identities.power(negative, Fraction(2)), Fraction(1, 2))
    assert root != negative


def test_matrix_operations_satisfy_their_equations():
    rng = Random(4)
    for _ in range(150):
        a = matrices.Matrix.of(rng.randint(1, 4), rng.randint(1, 4), lambda *_: fmpq(rng.choice((0, 0, 1, -1, 2))))
        p, gram = matrices.pinv(a), a.T @ a
        assert (a @ p @ a).rows == a.rows and (p @ a @ p).rows == p.rows
        assert (a @ p).rows == (a @ p).T.rows and (p @ a).rows == (p @ a).T.rows
        assert matrices.rank(a) == fmpq_mat(a.rows).rank()
        assert matrices.det(gram) == fmpq_mat(gram.rows).det()
        shifted = gram + matrices.identity(len(gram.rows)) * fmpq(-1)
        assert matrices.semidefinite(gram)
        assert matrices.semidefinite(shifted) == (min(mpmath.eigsy(floats(shifted))[0]) > -1e-40)
        largest = float(mpmath.sqrt(max(mpmath.eigsy(floats(gram))[0])))
        assert float(reals.enclosure(matrices.opnorm(a))) == pytest.approx(largest)


def floats(matrix):
    return mpmath.matrix([[int(entry) for entry in row] for row in matrix.rows])
