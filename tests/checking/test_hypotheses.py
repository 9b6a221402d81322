"""What a proof may assume: finite means, and hypotheses that can hold together."""

import pytest
import sympy as sp
from sympy import Eq, Implies, Not, exp

import symlearn as sl
from symlearn import E, Integrable, P, Var
from symlearn.kernel.statement import Statement
from symlearn.language.translator import Translator

X, Y = sl.RandomVariable("X"), sl.RandomVariable("Y")
t, u = sp.symbols("t u", real=True)
n = sp.Symbol("n", integer=True, positive=True)
A, w = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("w", n, 1)


def is_proved(claim, given=()):
    """By the first provers. A search for a law with an infinite mean would take all its allowance."""
    from symlearn.checking.inquiry import Inquiry

    inquiry = Inquiry(Translator([claim, *given]).statement(claim, given))
    inquiry.prove(1)
    return inquiry.proof() is not None


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (Integrable(exp(t * X)), [sl.Exists(E(exp(u * X)) <= 2, u)]),
        (Integrable(exp(t * X)), [Not(sl.ForAll(E(exp(u * X)) > 2, u))]),
        (Implies(sl.Exists(E(exp(u * X)) <= 2, u), Integrable(exp(t * X))), []),
        (Integrable(X**2) & (E(X**2) >= 0), []),
        (Implies(E(sp.Abs(X)) <= 1, Integrable(X**2) & (Var(X) >= 0)), []),
        (Eq(E(X + Y), E(X) + E(Y)), [Not(Integrable(X)), Eq(Y, -X)]),
        (Integrable(X), [Not(Integrable(X)), (E(Y) > 0) | (E(X) > 0)]),
        (Integrable(X), [(E(Y) > 0) | (E(X) > 0)]),
        (Implies((E(Y) > 0) | (E(X) > 0), Integrable(X)), []),
        (Integrable(Y), [sl.Exists((E(t * X) > 1) | (E(Y) > 1), t)]),
        (Integrable(exp(X)), [sl.Exists(sl.ForAll(Implies(sp.Abs(t) < u, E(exp(t * X)) <= 2), t), u)]),
        (Integrable(exp(X)), [Implies(sl.ForAll(E(exp(t * X)) > 2, t), u > 0)]),
        (Eq(E(2 * X), 2 * E(X)), [Implies(Integrable(X), t > t + 1 / (1 + t**2))]),
    ],
)
def test_a_mean_is_not_assumed_finite_where_that_is_in_question(claim, given):
    assert not is_proved(claim, given)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (Integrable(X), [E(X**2) <= 1]),
        (Not(sl.Exists(E(exp(t * X)) < 0, t)), []),
        (Implies(E(X**2) <= 1, Integrable(X)), []),
        (Eq(E(X + Y), E(X) + E(Y)), [Integrable(X)]),
        (Integrable(exp(t * X)), [sl.ForAll(E(exp(u * X)) <= exp(u**2), u)]),
    ],
)
def test_otherwise_it_is(claim, given):
    assert is_proved(claim, given)


def test_every_output_says_that_means_are_assumed_finite():
    steps = sl.Derivation(E(X + Y)).eq(E(X) + E(Y))
    for output in (str(sl.check(steps.claim)), str(steps), steps.latex(), steps.latex(detail="statement")):
        assert "assumed finite" in " ".join(output.split())
    assert "finite" not in str(sl.check(P(X > 0) <= 1))


def test_the_means_are_listed_where_only_some_are_assumed_finite():
    said = " ".join(str(sl.check(Implies(E(X**2) <= 1, Integrable(X) & (E(X) <= 1)))).split())
    assert "Assume that X² is integrable" in said


def test_a_mean_under_an_exists_is_finite_at_the_witness():
    hypothesis = sl.Exists(E(exp(u * X)) <= 2, u)
    term = Translator([hypothesis]).condition(hypothesis)
    first = Statement(term, (term,)).assumptions[0]
    assert first.op == "exists" and any(part.op == "integrable" for part in first.subterms())


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (Eq(Var(X), -3), [Eq(E(X), 2), Eq(E(X**2), 1)]),
        (E(X) <= -1, [X >= 0, Eq(E(X), -2)]),
        (sl.Norm(A * w) ** 2 <= 0, [Eq(A.T * A, -sp.Identity(n))]),
        (Integrable(X), [Not(Integrable(X)), E(X) > 0]),
        (P(X > 0) > 1, [Eq(P(X > 1), 2)]),
    ],
)
def test_contradictory_hypotheses_are_an_error(claim, given):
    with pytest.raises(sl.ContradictoryHypotheses):
        sl.check(claim, given)


@pytest.mark.parametrize(
    "hypothesis",
    [
        sl.Exists(sl.ForAll(Implies(sp.Abs(t) < u, E(exp(t * X)) <= 2), t), u),
        Implies(sl.ForAll(E(exp(t * X)) > 2, t), u > 0),
        sl.Exists(sp.Sum(E(X ** sp.Symbol("i", integer=True)), (sp.Symbol("i", integer=True), 1, n)) > 0, n),
    ],
)
def test_an_exists_in_any_form_makes_no_mean_finite_everywhere(hypothesis):
    assert not Translator([hypothesis]).statement(X >= X - 1 + t**2, [hypothesis]).finite_means.free


def test_a_verdict_lists_the_means_that_it_takes_to_be_finite():
    assert set(sl.check(Var(X) >= 0).finite_means) == {Integrable(X), Integrable(X**2)}
    assert sl.check(t**2 + 1 >= 2 * t).finite_means == ()
