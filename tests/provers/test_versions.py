"""The function behind a conditional mean, and a probability from an implication that ends in a quantifier."""

import sympy as sp

import symlearn as sl
from symlearn import Derivation, E, ForAll, P
from symlearn.checking.inner import script_of
from symlearn.checking.inquiry import start
from symlearn.provers.derived_rules import attempt
from symlearn.provers.probability.versions import some_function

X, Y = sl.RandomVariable("X"), sl.RandomVariable("Y")
f, g, t = sp.Function("f", real=True), sp.Function("g", real=True), sp.Symbol("t", real=True)


def test_only_what_a_variable_determines_is_a_function_of_it():
    assert sl.check(sl.Exists(sl.AlmostSurely(sp.Eq(f(X), 2 * E(Y, given=X))), f), sl.Integrable(Y))
    statement = script_of(Derivation(sl.Exists(sl.AlmostSurely(sp.Eq(f(X), Y)), f)).holds()).statement
    assert attempt(some_function, start(statement.assumptions), statement.claim) is None


def test_an_event_for_all_values_is_as_likely_as_one_that_implies_it():
    everywhere = ForAll(g(t) * X <= 1, t)
    implied = Derivation(abs(X) < 1, ForAll(abs(g(t)) <= 1, t)).implies(everywhere)
    assert Derivation(P(everywhere), implied.given).ge(1 - P(abs(X) >= 1), using=implied)
