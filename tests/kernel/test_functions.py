"""All that is taken as given of the scalar functions, and the operators that abbreviate others."""

import pytest

from symlearn.kernel import logic
from symlearn.kernel.binding import bind
from symlearn.kernel.build import TRUE, ZERO, all_of, between, eq, exp, identity, ite, log, ne, zero
from symlearn.kernel.definedness import defined
from symlearn.kernel.errors import RuleError
from symlearn.kernel.terms import INT, matrix_sort, node, num, variable
from symlearn.theories import functions
from symlearn.theories.functions import FUNCTIONS, HALF, Function

x, y, n, k = variable("x"), variable("y"), variable("n", INT), variable("k", INT)
floor, sin, cos, binomial = node("floor", x), node("sin", x), node("cos", x), node("binomial", n, k)


def factorial(m):
    return node("factorial", m)


def powers(exponent, domain, whole):
    power = x**exponent
    return [
        (x > 0) >> eq(power, exp(exponent * log(x))),
        (eq(x, 0) & (exponent > 0)) >> eq(power, 0),
        eq(exponent, 0) >> eq(power, 1),
        domain >> eq(node("abs", power), node("abs", x) ** exponent),
        all_of([whole, ne(x, 0) | (exponent >= 0)]) >> eq(x ** (exponent + 1), x * power),
    ]


A, v = variable("A", matrix_sort(n, n)), variable("v", matrix_sort(n, 1))
FORM = node("dot", v, A @ v)
WHOLE = eq(node("floor", y), y)
ANY_POWER = node("or", x > 0, eq(x, 0) & (y >= 0), (x < 0) & WHOLE)
INSIDE = between(0, k, n)
FACTS = {
    exp(x): [exp(x) > 0, exp(x) >= 1 + x, eq(eq(x, 0), eq(exp(x), 1 + x)), eq(log(exp(x)), x)],
    floor: [floor <= x, x < floor + 1],
    sin: [eq(sin**2 + cos**2, 1), eq(x, 0) >> eq(cos, 1)],
    factorial(n): [
        factorial(n) >= 1,
        eq(n, 0) >> eq(factorial(n), 1),
        (n >= 1) >> eq(factorial(n), n * factorial(n - 1)),
    ],
    binomial: [
        binomial >= 0,
        INSIDE >> eq(binomial * factorial(k) * factorial(n - k), factorial(n)),
        ~INSIDE >> eq(binomial, 0),
    ],
    x**y: powers(y, ANY_POWER, WHOLE),
    x**-2: powers(num(-2), ne(x, 0), TRUE),
}


@pytest.mark.parametrize("term", FACTS, ids=repr)
def test_the_facts_of_a_function(term):
    facts = all_of(FACTS[term])
    assert functions.function_facts(term).conclusion == ((n >= 0) >> facts if n in term.free else facts)


@pytest.mark.parametrize(
    ("term", "domain"),
    [(x**y, ANY_POWER), (num(2) ** y, TRUE), (ZERO**-1, ne(0, 0)), (num(-2) ** HALF, num(-2) >= 0)],
    ids=repr,
)
def test_the_domain_of_a_power(term, domain):
    assert defined(term) == domain


@pytest.mark.parametrize(
    ("term", "meaning"),
    [
        (node("max", x, y), ite(x >= y, x, y)),
        (node("min", x, y), ite(x <= y, x, y)),
        (node("sign", x), ite(x > 0, 1, ite(x < 0, -1, 0))),
        (node("gt", x, y), y < x),
        (node("ge", x, y), y <= x),
        (node("orthogonal", A), eq(A.T @ A, identity(n)) & eq(A @ A.T, identity(n))),
        (node("positive_semidefinite", A), eq(A.T, A) & node("forall", bind(v, FORM >= 0))),
        (node("positive_definite", A), eq(A.T, A) & node("forall", bind(v, ne(v, zero(v.sort)) >> (FORM > 0)))),
        (
            node("table", x, y, data=matrix_sort(1, 2)),
            node(
                "matrix",
                bind(n, bind(k, ite(eq(n, 0) & eq(k, 0), x, 0) + ite(eq(n, 0) & eq(k, 1), y, 0))),
                data=matrix_sort(1, 2),
            ),
        ),
        (node("apply", node("named", bind(x, x + 1), data=("group",)), y), y + 1),
    ],
    ids=repr,
)
def test_what_an_operator_abbreviates(term, meaning):
    assert logic.unfold(term).conclusion == eq(term, meaning)


def test_the_rational_values_of_the_transcendental_functions():
    values = {name: [FUNCTIONS[name].exact(point) for point in (0, 1)] for name in ("exp", "log", "sin", "cos")}
    assert values == {"exp": [1, None], "log": [None, 0], "sin": [0, None], "cos": [1, None]}
    assert [FUNCTIONS["binomial"].exact(3, k) for k in (-1, 0, 2, 4)] == [0, 1, 3, 0]


def test_a_record_cannot_give_a_slope_where_there_may_be_none():
    def positive(x):
        return x > 0

    for record in ({"takes": "scalar", "domain": positive}, {"takes": "scalar scalar"}):
        assert Function(**record).slope is None
        with pytest.raises(RuleError):
            Function(**record, slope=lambda x: x)
    assert Function("scalar", slope=lambda x: x).smooth(x) == TRUE
    assert Function("scalar", domain=positive, smooth=positive, slope=lambda x: x).smooth(x) == positive(x)
