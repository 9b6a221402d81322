"""The sorts that the operators take and give. Z3 takes an integer term for whole, so these are side conditions too."""

from fractions import Fraction

import pytest

from symlearn.kernel.binding import bind
from symlearn.kernel.errors import RuleError, ShapeError, SortError
from symlearn.kernel.signature import declare
from symlearn.kernel.terms import (
    BOOL,
    INT,
    OPERATORS,
    REAL,
    Sort,
    function_sort,
    make,
    matrix_sort,
    node,
    num,
    variable,
)

x, i, n, p = variable("x"), variable("i", INT), variable("n", INT), variable("p", BOOL)
A, S, v = (variable(name, matrix_sort(n, columns)) for name, columns in [("A", 2), ("S", n), ("v", 1)])
f, sequence = variable("f", function_sort(REAL, REAL)), variable("a", function_sort(INT, REAL))
X = variable("X", random=True)


@pytest.mark.parametrize(
    ("term", "sort"),
    [
        *[(term, INT) for term in (n + 1, n * i, n**2, n**0, node("abs", n), node("sum", bind(i, i), 1, n))],
        *[(term, REAL) for term in (n + x, x + n, n / 2, n**-1, n**i, x**2, n ** Fraction(1, 2), node("max", n, x))],
        *[(term, REAL) for term in (node("expect", n), node("derivative", bind(x, n), x), node("ite", p, 1, x))],
        *[(term, A.sort) for term in (node("expect", A), x * A, A * x, S @ A, node("gradient", bind(A, x), A))],
        (num(Fraction(1, 2)), REAL),
        (node("pinv", A), matrix_sort(2, n)),
        (node("eq", node("tuple", n, n), node("tuple", x, n)), BOOL),
        (node("eq", bind(x, n), f), BOOL),
    ],
    ids=repr,
)
def test_the_sort_of_a_term(term, sort):
    assert term.sort == OPERATORS[term.op].infer(term.data, *term.args) == sort


ILL_SORTED = [
    ("exp", x, x),
    ("exp",),
    ("exp", p),
    ("add", p, p),
    ("not", x),
    ("transpose", x),
    ("trace", x),
    ("factorial", x),
    ("eq", x, p),
    ("eq", f, sequence),
    ("eq", f, bind(x, p)),
    ("eq", node("tuple", x), node("tuple", x, x)),
    ("eq", node("tuple", x), node("tuple", p)),
    ("eq", node("tuple", x, x), f),
    ("same_law", x, p),
    ("apply", x, x),
    ("apply", sequence, x),
    ("forall", bind(x, x)),
    ("forall", variable("q", function_sort(REAL, BOOL))),
    ("sum", bind(i, p), 1, n),
    ("sum", bind(i, i), 1, x),
    ("series", bind(x, x), 1),
    ("mutual", bind(x, X)),
    ("inf", bind(x, p), bind(x, p)),
    ("inf", bind(x, x), bind(x, x)),
    ("inf", bind(x, x), bind(i, p)),
    ("derivative", bind(i, i), n),
    ("differentiable", bind(i, i), n),
    ("differentiable", bind(x, p), x),
    ("integral", bind(i, i), 0, 1),
]
ILL_SHAPED = [("trace", A), ("det", v), ("add", A, S), ("add", x, A), ("matmul", A, S), ("dot", A, v), ("exp", A)]


@pytest.mark.parametrize("parts", ILL_SORTED + ILL_SHAPED, ids=repr)
def test_parts_that_do_not_fit_are_refused(parts):
    with pytest.raises(SortError) as refusal:
        node(*parts)
    assert (refusal.type is ShapeError) == any(parts is shaped for shaped in ILL_SHAPED)


@pytest.mark.parametrize(
    "build",
    [
        lambda: node("gradient", bind(A, x), S),
        lambda: node("gradient", bind(A, A), A),
        lambda: node("limit", bind(x, p), 0, data="+"),
        lambda: node("limit", bind(i, i), 0, data="-oo"),
        lambda: node("eventually", bind(A, p), A, data="+"),
        lambda: node("matrix", bind(x, bind(i, i)), data=A.sort),
        lambda: node("matrix", bind(i, bind(x, x)), data=A.sort),
        lambda: node("matrix", bind(i, bind(n, p)), data=A.sort),
        lambda: node("matrix", bind(i, bind(n, x)), data=REAL),
        lambda: node("table", 1, 2, data=A.sort),
        lambda: node("table", 1, 2, data=matrix_sort(-1, -2)),
        lambda: node("zero", data=REAL),
        lambda: node("zero"),
        lambda: make("var", data=iter(["not a tuple", REAL, False])),
        lambda: matrix_sort(make("bound", data=(0, INT)), 1),
        lambda: Sort("tuple", shape=(n, n)),
    ],
)
def test_data_that_do_not_fit_are_refused(build):
    with pytest.raises(SortError):
        build()


def test_what_is_random():
    assert node("named", X, x, data=("group",)).random and not node("named", x, X, data=("group",)).random
    assert node("cond", x, x).random and not node("independent", X, X).random and bind(x, X).random


def test_an_operator_is_declared_once():
    with pytest.raises(RuleError, match="declared once"):
        declare("exp", "scalar", INT)
