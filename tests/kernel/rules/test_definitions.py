"""Recursion and sort variables, and the falsehoods that a careless form of each would prove."""

import pytest

from symlearn.kernel import arithmetic, logic
from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import ONE, TRUE, ZERO, eq, exists, for_range, forall, ne
from symlearn.kernel.definedness import defined, domain
from symlearn.kernel.errors import RuleError, SortError
from symlearn.kernel.logic import assume
from symlearn.kernel.recursion import recursion_equations
from symlearn.kernel.spaces import instantiate_space, on_the_reals
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import BOOL, INT, REAL, Sort, function_sort, matrix_sort, node, variable
from symlearn.theories.probability.measurability import determined_by, function_of

a, w, t, n, k = variable("a"), variable("w"), *(variable(name, INT) for name in "tnk")
f, Z = variable("f", function_sort(INT, REAL)), variable("Z", function_sort(INT, REAL), random=True)
U, V = Sort("space", name="U"), Sort("space", name="V")


def member(step, index=n, start=a, first=k):
    return node("recursion", bind(t, bind(w, step)), start, first, index)


def does_not_follow(goal, *premises):
    with pytest.raises(arithmetic.Unproved) as refusal:
        arithmetic.arithmetic(goal, "cells", 2, *premises)
    assert refusal.value.satisfiable


def test_recursion_equations(concludes, refuses):
    whole, before = member(2 * w + t), member(2 * w + t, n - 1)
    both = ((n <= k) >> eq(whole, a)) & ((k < n) >> eq(whole, 2 * before + (n - 1)))
    concludes(recursion_equations(whole), both)
    refuses(recursion_equations, node("sum", bind(t, a), k, n))
    refuses(recursion_equations, node("add", *[a] * 4))


@pytest.mark.parametrize(
    "parts",
    [
        (bind(t, bind(n, n / 2)), ONE),  # Z3 would take a half for whole
        (bind(t, bind(n, n)), a),
        (bind(t, bind(w, w > 0)), a),
        (bind(a, bind(w, w)), a),
        (bind(t, variable("g", function_sort(REAL, REAL))), a),
    ],
)
def test_the_members_of_a_recursion_have_one_sort(parts):
    with pytest.raises(SortError):
        node("recursion", *parts, 0, 1)


def test_a_member_has_a_value_if_each_step_before_it_has():
    assert defined(member(w + 1)) == (k <= n)
    steps = for_range(k, n - 1, lambda i: domain(member(w**-1, i) ** -1))
    assert defined(member(w**-1)) == steps & (k <= n)


def test_a_member_is_a_function_of_its_start_and_the_steps_before_it():
    def source(part):
        return part.args[1] <= n if part.op == "apply" and part.args[0] == Z else None

    step, X = w + apply(Z, t), variable("X", random=True)
    assert function_of(member(step), source) == for_range(k, n - 1, lambda i: forall(REAL, lambda _: i <= n))
    assert determined_by(member(step, start=X), Z) != TRUE
    N = variable("N", INT, random=True)
    assert TRUE not in (determined_by(member(step, N), Z), determined_by(member(step, first=N), Z))


def test_a_recursion_that_does_not_descend_cannot_be_written():
    """0 = 1, from f(n) = f(n) + 1. The f in a step is another sequence, and putting the recursion for it nests."""
    circular = member(apply(f, t + 1) + 1, first=ZERO)
    equations = recursion_equations(circular)
    nested = logic.instantiate(equations, f, bind(n, circular))
    assert circular not in [side for case in nested.conclusion.args for side in case.args[1].args]
    does_not_follow(eq(ZERO, 1), equations, nested, assume(n > 0))


def test_a_definition_does_not_hide_a_free_variable():
    """0 = 1, from c = a at a = 0 and at a = 1: these are two terms, though they have one name."""
    for meaning in (a, member(w, first=n)):
        unfolded = logic.unfold(node("named", meaning, data=("defined", "c", "call", "")))
        cases = [logic.instantiate(unfolded, a, value) for value in (ZERO, ONE)]
        assert len({case.conclusion.args[0] for case in cases}) == 2
        does_not_follow(eq(ZERO, 1), *cases)


def test_there_is_no_induction_on_the_size_of_a_matrix():
    """A would be one matrix in the hypothesis, and of every size in the step."""
    A = variable("A", matrix_sort(n, n))
    traceless = eq(node("trace", A), 0)
    with pytest.raises(RuleError, match="size of a matrix"):
        bind(n, traceless >> (n < 2))
    step = logic.conjunct(logic.conjoin(arithmetic.arithmetic(n < n + 1, "cells", 1), assume(traceless)), 0)
    with pytest.raises(RuleError, match="not arbitrary"):
        logic.generalise(step, n)
    (moved,) = logic.instantiate(step, n, n + 1).hypotheses
    assert A not in moved.free


def test_a_component_is_that_of_a_tuple(concludes, refuses):
    pair = node("tuple", a, n)
    concludes(logic.unfold(node("component", pair, 1)), eq(node("component", pair, 1), n))
    assert [node("component", pair, place).sort for place in (0, 1)] == [REAL, INT]
    refuses(logic.unfold, node("component", apply(variable("g", function_sort(INT, pair.sort)), n), 1))
    for whole, place in ((pair, 2), (pair, -1), (pair, n), (f, 0)):
        refuses(node, "component", whole, place)


def bounded(sort, other=V):
    g, x = variable("g", function_sort(sort, REAL)), variable("x", sort)
    return forall(sort, lambda y: apply(g, y) <= 1) & exists(other, lambda y: eq(y, y)), apply(g, x) <= 1


def test_instantiate_space(concludes, refuses):
    def theorem(*sorts):
        given, _ = bounded(*sorts)
        return logic.specialise(logic.conjunct(assume(given), 0), variable("x", sorts[0]))

    on_the_line = instantiate_space(theorem(U, U), variable("x", U), a)
    concludes(on_the_line, *bounded(REAL, REAL)[::-1])
    for sort in (matrix_sort(n, 1), BOOL, V, function_sort(U, U)):
        result = instantiate_space(theorem(U), variable("x", U), variable("y", sort))
        assert (*result.hypotheses, result.conclusion) == bounded(sort)
    refuses(instantiate_space, theorem(REAL), a, n)


def test_a_space_is_replaced_in_the_hypotheses_too():
    """That all numbers are equal, from a space with one point."""
    x, y = variable("x", U), variable("y", U)
    theorem = instantiate_space(assume(eq(x, y)), x, a)
    assert theorem.hypotheses == {eq(variable("x"), variable("y"))}
    assert on_the_reals(plain := Statement(a > 0)) is plain
    assert on_the_reals(Statement(eq(x, y), (ne(x, y),))).given == (ne(variable("x"), variable("y")),)


def test_a_space_is_replaced_inside_a_size():
    def square(sort):
        size = apply(variable("size", function_sort(sort, INT)), variable("x", sort))
        return node("trace", variable("A", matrix_sort(size, size))) > 0

    assert instantiate_space(assume(square(U)), variable("x", U), a).conclusion == square(REAL)


def test_only_a_space_has_a_name():
    assert U != V and Sort("space", name="U") == U
    for kind, name in (("space", ""), ("real", "U"), ("space", 1)):
        with pytest.raises(SortError):
            Sort(kind, name=name)
