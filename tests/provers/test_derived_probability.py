"""The derived rules about functions of a variable and joint laws give what they say, at any sorts."""

import pytest

from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import eq, for_range, surely
from symlearn.kernel.errors import RuleError
from symlearn.kernel.logic import assume
from symlearn.kernel.terms import INT, REAL, Sort, function_sort, matrix_sort, node, variable
from symlearn.provers.probability import derived
from symlearn.theories.probability.conditioning import determined

i, k, n = (variable(name, INT) for name in "ikn")
N, W = variable("N", INT, random=True), variable("W", random=True)
SORTS = [REAL, INT, matrix_sort(n, 1), Sort("space", name="X"), Sort("tuple", parts=(REAL, INT))]
each_sort = pytest.mark.parametrize("sort", SORTS, ids=repr)


def letters(names, sort):
    return [variable(name, sort, random=True) for name in names]


def stretch(sequence, low=1, high=n):
    return node("stretch", bind(i, apply(sequence, i)), low, high)


def alike(a, b):
    return node("same_law", a, b)


def is_law(theorem, formula):
    return theorem.conclusion == formula and not theorem.hypotheses


@each_sort
def test_determined_through(sort):
    X, V = letters("XV", sort)
    given = determined(X, V), determined(V, W)
    theorem = derived.determined_through(*map(assume, given))
    assert theorem.conclusion == determined(X, W) and theorem.hypotheses == set(given)
    with pytest.raises(RuleError):
        derived.determined_through(assume(given[0]), assume(determined(W, V)))


@each_sort
def test_determined_members(sort):
    (Z,) = letters("Z", function_sort(INT, sort))
    each = for_range(k, n, lambda i: determined(apply(Z, i), W))
    assert is_law(derived.determined_members(stretch(Z, k), W), each >> determined(stretch(Z, k), W))
    with pytest.raises(RuleError):
        derived.determined_members(stretch(Z, 1, N), W)


@pytest.mark.parametrize("sides", [*(letters("XY", sort) for sort in SORTS), (N, W), (k, n), (k, N)], ids=repr)
def test_equal_law(sides):
    assert is_law(derived.equal_law(*sides), surely(eq(*sides)) >> alike(*sides))


@each_sort
def test_pair_law(sort):
    X, Y = letters("XY", sort)
    pairs = node("tuple", X, N), node("tuple", Y, W)
    conditions = node("and", node("independent", X, N), node("independent", Y, W), alike(X, Y), alike(N, W))
    assert is_law(derived.pair_law(*pairs), conditions >> alike(*pairs))


@each_sort
def test_stretch_law(sort):
    Z, U = letters("ZU", function_sort(INT, sort))
    each = for_range(1, n, lambda i: alike(apply(Z, i), apply(U, i)))
    conditions = node("and", *(node("mutual", stretch(sequence).args[0]) for sequence in (Z, U)), each)
    assert is_law(derived.stretch_law(stretch(Z), stretch(U)), conditions >> alike(stretch(Z), stretch(U)))
    for ours, theirs in (((1, n), (1, k)), ((1, N), (1, N))):
        with pytest.raises(RuleError):
            derived.stretch_law(stretch(Z, *ours), stretch(U, *theirs))
