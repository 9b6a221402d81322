"""Each test takes the natural route to a falsehood through the rules, and finds it closed."""

import copy
import pickle
from fractions import Fraction

import pytest

from symlearn.exact import Instance, Law, Ruling, judge
from symlearn.kernel import arithmetic, logic
from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import ONE, ZERO, between, eq, for_range, forall, integrable, ite, log, ne, zero
from symlearn.kernel.build import expect as E
from symlearn.kernel.errors import CaptureError, RuleError
from symlearn.kernel.logic import assume
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, num, variable
from symlearn.kernel.theorem import Theorem, rule
from symlearn.theories import functions, sums
from symlearn.theories.calculus import derivatives
from symlearn.theories.probability import expectation, independence

a, t, x, i, j, n = *map(variable, "atx"), *(variable(name, INT) for name in "ijn")
X, Y = variable("X", random=True), variable("Y", random=True)
Z = variable("Z", function_sort(INT, REAL), random=True)


def derive(goal, *premises):
    return arithmetic.arithmetic(goal, "cells", 2, *premises)


def does_not_follow(goal, *premises):
    with pytest.raises(arithmetic.Unproved) as refusal:
        derive(goal, *premises)
    assert refusal.value.satisfiable


def test_cases_do_not_split_an_almost_sure_fact():
    """E|X| = |E X|, from X ≥ 0 or X < 0."""
    size = node("abs", X)

    def case(sign, value):
        same = expectation.almost_surely(derive(eq(size, value), assume(sign)))
        return logic.modus_ponens(expectation.almost_equal(E(size), value), same)

    either = eq(E(size), E(X)) | eq(E(size), E(-X))
    theorem = logic.cases(X >= 0, derive(either, case(X >= 0, X)), derive(either, case(~(X >= 0), -X)))
    assert theorem.hypotheses == {node("almost_surely", X >= 0), node("almost_surely", ~(X >= 0))}
    assert not Statement(either).is_proved_by(theorem)


def test_a_case_says_nothing_inside_an_expectation():
    """Var Y = 0, from Y = 0 or Y = 1."""
    variance = node("variance", Y)
    for value in (0, 1):
        assert logic.rewrite(variance, assume(eq(Y, value))).conclusion == eq(variance, variance)
    with pytest.raises(RuleError, match="may fail at a given outcome"):
        expectation.certain(assume(node("almost_surely", eq(Y, 0) | eq(Y, 1))))


def test_almost_sure_facts_do_not_join_over_the_reals():
    with pytest.raises(RuleError, match="countably"):
        expectation.countably_many(forall(REAL, lambda c: ne(X, c)))


def test_a_constant_in_an_expectation_is_not_made_random():
    """Var X = 0, from a := X in E(aX) = a E X."""
    linear = expectation.expectation_linear(E(a * X))
    with pytest.raises(CaptureError):
        logic.instantiate(linear, a, X)
    with pytest.raises(CaptureError):
        logic.specialise(logic.generalise(linear, a), X)
    assert logic.rewrite(E(a * X), assume(eq(a, X))).conclusion == eq(E(a * X), E(a * X))


def test_a_bound_for_a_fixed_hypothesis_does_not_pass_to_a_learned_one():
    h, learned = variable("h", function_sort(REAL, REAL)), bind(x, x * apply(Z, ONE))
    bound = node("prob", apply(h, apply(Z, ONE)) - E(apply(h, X)) >= t) <= a
    with pytest.raises(CaptureError):
        logic.instantiate(assume(bound), h, learned)
    risk = apply(bind(h, E(apply(h, X))), learned)
    assert risk.random
    with pytest.raises(RuleError):
        logic.unfold(risk)


def test_hypotheses_are_instantiated_too():
    theorem = independence.independent_functions(assume(node("independent", X, Y)), X, Y)
    assert logic.instantiate(theorem, Y, X).hypotheses == {node("independent", X, X)}


def test_a_logarithm_does_not_make_its_argument_positive():
    """x > 0 for all x, from log x > 0 or log x ≤ 0."""
    either = (log(x) > 0) | (log(x) <= 0)
    theorem = derive(either)
    does_not_follow(x > 0, theorem, functions.function_facts(log(x)))
    assert not Statement(either).is_proved_by(theorem)
    does_not_follow(Statement(either).goal)


def test_a_cited_theorem_keeps_its_need_of_integrability():
    """√t P(X ≥ t) → 0 for every X ≥ 0, by citing Markov."""
    tail, given = node("prob", t <= X), (X >= 0, t > 0)
    markov, unwritten = Statement(tail <= E(X) / t, given), Statement(tail <= 1, given)
    assert set(markov.assumptions) - set(unwritten.assumptions) == {integrable(X)}
    cited = logic.conjoin(derive(tail <= 1, assume(tail <= 1)), assume(integrable(X)))
    assert not Statement(tail <= 1, (tail <= 1,)).is_proved_by(logic.conjunct(cited, 0))
    does_not_follow(E(X) >= 0, expectation.expectation_nonnegative(E(X)), *map(assume, unwritten.assumptions))


def test_an_equation_at_a_point_does_not_enter_a_derivative():
    """1 = 0, by rewriting x = 0 inside d/dx x; the same with the normal equations inside a gradient."""
    slope = node("derivative", bind(x, x), x)
    assert logic.rewrite(slope, assume(eq(x, 0))).conclusion == eq(slope, node("derivative", bind(x, x), 0))
    with pytest.raises(RuleError, match="not arbitrary"):
        logic.abstract(assume(eq(x, 0)), x, "x")
    flat = node("derivative", bind(x, ZERO), x)
    does_not_follow(eq(slope, flat), derivatives.agree_nearby(slope, bind(x, ZERO)), assume(eq(x, 0)))
    A, w = variable("A", matrix_sort(n, n)), variable("w", matrix_sort(n, 1))
    gradient = node("gradient", bind(w, node("dot", w, A @ w)), w)
    assert logic.rewrite(gradient, assume(eq(A @ w, zero(w.sort)))).conclusion == eq(gradient, gradient)


def test_an_empty_sum_is_not_positive():
    """0 < 0, from a strict termwise order."""
    empty = node("sum", bind(i, ONE), 1, 0)
    each = assume(for_range(1, 0, lambda _: ONE > 0))
    facts = [each, sums.termwise_positive(empty), sums.empty_range(empty), sums.split_at(empty, ONE)]
    does_not_follow(ZERO < 0, *facts)
    assert facts[-1].conclusion.args[0] == between(1, ONE, 0)


def test_different_letters_are_not_different_indices():
    """Var Z = 0, from E(Zᵢ Zⱼ) = (E Z)²."""
    mutual, left, right = assume(node("mutual", bind(i, apply(Z, i)))), apply(Z, i), apply(Z, j)
    blocks = independence.disjoint_blocks(mutual, bind(n, eq(n, i)), left, right)
    derive(node("independent", left, right), blocks, assume(ne(i, j)))
    does_not_follow(node("independent", left, right), blocks)
    does_not_follow(node("independent", left, left), logic.instantiate(blocks, j, i))


def test_the_tower_rule_does_not_take_an_event():
    """E(Y given Y > 0) = E Y."""
    given_event = node("expect_given", Y, Y > 0)
    with pytest.raises(RuleError, match="expected cond"):
        expectation.tower(given_event)
    does_not_follow(eq(given_event, E(Y)), expectation.tower(node("cond", Y, Y > 0)), assume(integrable(Y)))


def test_a_function_that_is_convex_where_it_was_sampled_does_not_refute_jensen():
    f, half = variable("f", function_sort(REAL, REAL)), Fraction(1, 2)
    convex = forall(REAL, lambda u: forall(REAL, lambda v: 2 * apply(f, (u + v) / 2) <= apply(f, u) + apply(f, v)))
    mean = Fraction(1, 1009)
    spike = bind(x, ite(eq(x, mean), 1, 0))
    instance = Instance({f: spike}, (Law((X,), (half, half), ((ZERO,), (num(2 * mean),))),))
    jensen = apply(f, E(X)) <= E(apply(f, X))
    assert judge(Statement(jensen), instance).ruling is Ruling.FAILS
    assert judge(Statement(jensen, (convex,)), instance).ruling in (Ruling.UNDECIDED, Ruling.INADMISSIBLE)


@pytest.mark.parametrize("duplicate", [pickle.dumps, copy.copy, copy.deepcopy])
def test_a_theorem_does_not_cross_a_process(duplicate):
    with pytest.raises(TypeError, match="cannot be pickled"):
        duplicate(logic.conjoin())


def test_a_theorem_is_not_unpickled_or_made_by_hand():
    with pytest.raises(TypeError, match="only a rule"):
        pickle.loads(b"\x80\x02csymlearn.kernel.theorem\nTheorem\n)\x81.")
    with pytest.raises(TypeError, match="only a rule"):
        type("Forged", (Theorem,), {})
    with pytest.raises(RuleError, match="declared in the kernel"):
        rule(lambda: ZERO < 0)
    with pytest.raises(RuleError, match="no two have one name"):
        rule(logic.assume)
    with pytest.raises(AttributeError):
        logic.conjoin().conclusion = ZERO < 0
    with pytest.raises(RuleError, match="by position"):
        logic.discharge(theorem=assume(x > 0), formula=x > 0)
