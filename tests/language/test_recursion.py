"""Sequences that are defined by a start and a step."""

import pickle

import numpy as np
import pytest
import sympy as sp

import symlearn as sl
from symlearn.kernel.binding import lam
from symlearn.kernel.build import expect
from symlearn.kernel.terms import INT, REAL, node, variable
from symlearn.language.translator import Translator, to_term
from symlearn.render.text import text

n, d = sp.Symbol("n", integer=True, nonnegative=True), sp.Symbol("d", integer=True, positive=True)
a, q, eta = sp.symbols("a q eta", real=True)
i, v, Z = sp.Symbol("i", integer=True), sp.MatrixSymbol("v", d, 1), sl.IIDSequence("Z")
linear = sl.Recursion("w", a, lambda t, w: q * w + 1)
doubling = sl.Recursion("w", 0, lambda t, w: 2 * w + 1)
descent = sl.Recursion("w", v, lambda t, w: w - eta * sl.Grad(sl.Dot(w, w) / 2, w))
walk = sl.Recursion("S", 0, lambda t, S: S + Z[t + 1])
root = sl.Recursion("x", 2, lambda t, x: (x + 2 / x) / 2, first=1)
F, G = sl.Recursion(("F", "G"), (0, 1), lambda t, F, G: (G, F + G))

TRUE = {
    "an early member": sp.Eq(F[10], 55),
    "the step": sp.Eq(linear[n + 1], q * linear[n] + 1),
    "the step before": sp.Implies(n >= 2, sp.Eq(linear[n], q**2 * linear[n - 2] + q + 1)),
    "a closed form": sp.Eq(doubling[n], 2**n - 1),
    "with parameters": sp.Eq((1 - q) * linear[n], (1 - q) * q**n * a + 1 - q**n),
    "a vector": sp.Eq(descent[n], (1 - eta) ** n * v),
    "a random one": sp.Eq(walk[n], sp.Sum(Z[i], (i, 1, n))),
    "the past and the next draw": sp.Implies(
        sl.Integrable(walk[n]) & sl.Integrable(Z[1]), sp.Eq(sl.E(walk[n] * Z[n + 1]), sl.E(walk[n]) * sl.E(Z[1]))
    ),
    "a pair": sp.Eq(F[n + 2], F[n + 1] + F[n]),
    "a step that divides": sp.Implies(n >= 1, root[n] > 0),
    "every member": sl.ForAll(doubling[i] >= i, (i, 0, n)),
}


@pytest.mark.parametrize("name", TRUE)
def test_the_equations_prove(name):
    assert sl.check(TRUE[name])


def test_a_recursion_is_run_for_a_counterexample():
    assert sl.check(doubling[n] <= n).counterexample.values == {n: 2}
    assert sl.check(sl.Norm(descent[n]) <= sl.Norm(v)).status == "refuted"
    assert sl.check(sl.Var(walk[n]) <= sl.Var(Z[1])).status == "refuted"
    assert sl.check(F[n] <= n + 1).status == "refuted"


def test_a_member_before_the_first_or_after_a_step_with_no_value_has_none():
    assert sl.check(root[n] > 0).status == "undefined"
    assert sl.check(root[n] - root[n] + a <= abs(a)).status == "undefined"
    falling = sl.Recursion("w", 2, lambda t, w: w * w / w - 1)
    assert sl.check(sp.Eq(falling[2], 0))
    assert sl.check(sp.Eq(falling[3], -1)).status == "undefined"


def test_a_recursion_is_evaluated_and_sampled():
    assert list(sl.evaluate(F[n], {n: [0, 1, 7, 30]})) == [0, 1, 13, 832040]
    assert sl.evaluate(sp.Sum(doubling[i], (i, 0, 4))) == 26
    assert np.allclose(np.ravel(sl.evaluate(descent[2], {v: [4, 8], eta: 0.5})), [1, 2])
    options = {"trials": 200, "settings": 12}
    assert sl.simulate(sp.Eq(sl.E(walk[3]), 3 * sl.E(Z[1])), **options).consistent
    assert sl.simulate(sl.Var(walk[3]) <= sl.Var(Z[1]), **options).violations


def test_it_prints_by_name_and_survives():
    assert text(to_term(linear[n + 1])) == "w_{n+1}"
    assert text(to_term(linear[n] - doubling[n])).count("where") == 2
    assert (
        text(to_term(F[n]).args[0].args[0])
        == "n ↦ ((F_n, G_n) where (F₀, G₀) = (0, 1), (F_{t+1}, G_{t+1}) = (G_t, F_t + G_t))₁"
    )
    assert pickle.loads(pickle.dumps(descent[n])) == descent[n]
    assert sl.check(sp.Eq(linear[2].subs({q: sp.Symbol("t", integer=True), a: 0}), sp.Symbol("t", integer=True) + 1))
    translator = Translator()
    assert translator.sympy(translator.term(G[n] + 1)) == G[n] + 1


def test_a_theorem_states_the_equations():
    shown = str(sl.Result(lambda: sl.Derivation(F[n + 2]).eq(F[n + 1] + F[n]), "fibonacci", "Fibonacci"))
    assert " ".join(shown.split()).count("(F₀, G₀) = (0, 1)") == 1


def test_the_mean_of_a_random_member_is_not_the_member():
    centred = sl.Recursion("w", Z[1], lambda t, w: w - sl.E(w))
    assert sl.check(sp.Eq(centred[1], 0)).status == "unknown"


def test_parts_that_do_not_fit_are_refused():
    with pytest.raises(sl.InvalidExpression, match="one start for each"):
        sl.Recursion(("u", "w"), 0, lambda t, u, w: (w, u))
    with pytest.raises(sl.InvalidExpression, match="tuple of 2"):
        sl.Recursion(("u", "w"), (0, 1), lambda t, u, w: w)
    with pytest.raises(sl.SortError, match="the step gives"):
        to_term(sl.Recursion("w", 0, lambda t, w: w * v)[n])


def test_a_random_member_is_not_printed_inside_a_mean_that_holds_it_fixed():
    step = lam(INT, lambda t: lam(REAL, expect, "w"), "t")
    assert "(w′ ↦ E[w′])(w_t)" in text(node("recursion", step, variable("X", random=True), 0, 1))
    assert "E[w_t]" in text(node("recursion", step, variable("x"), 0, 1))
