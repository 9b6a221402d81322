"""A seeded slice of the long run, and that its checks can fail."""

import itertools
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy as sp

import symlearn as sl
from symlearn.exact import Instance, Law
from symlearn.kernel.terms import num
from symlearn.language.translator import Translator
from symlearn.refuters import Search

from .slips import run
from .slips.witnesses import second_opinion

x = sp.Symbol("x", real=True)
X = sl.RandomVariable("X")


@pytest.mark.slow
@pytest.mark.parametrize("source", run.SOURCES)
def test_no_claim_is_both_proved_and_refuted_and_each_witness_stands(source):
    trials = [run.examine(statement) for _, _, statement in itertools.islice(run.claims([source], seed=0), 10)]
    assert [trial.fault for trial in trials if trial.fault] == []


@pytest.mark.parametrize(
    ("claim", "given", "at", "opinion"),
    [
        (x**2 >= x, [], Fraction(1, 2), "refuted"),
        (x**2 >= x, [], 2, "holds"),
        (x**2 >= x, [x > 1], Fraction(1, 2), "inadmissible"),
        (sp.log(x) <= x, [], 0, "undefined"),
        (sl.Hold(sp.sqrt(x)) ** 2 > x, [], 2, "refuted"),
        (sp.Derivative(abs(x), x) <= 1, [], 0, "undefined"),
        (sp.exp(x) > 1, [], Fraction(1, 10**300), "holds"),
    ],
)
def test_the_second_evaluator_tells_the_cases_apart(claim, given, at, opinion):
    statement = Translator().statement(claim, given)
    *_, (found, _) = second_opinion(statement, Instance({statement.variables[0]: num(at)}))
    assert found == opinion


def test_a_false_witness_is_reported():
    statement = Translator().statement(sp.Eq(sl.E(X**2), sl.E(X) ** 2))
    finding = Search(statement).run(1)
    assert run.reviewed(finding).witness == "confirmed"
    constant = Instance({}, (Law(statement.variables, (Fraction(1),), ((num(3),),)),))
    assert "says 'holds'" in run.reviewed(replace(finding, instance=constant)).fault


def test_a_false_proof_is_reported(monkeypatch):
    monkeypatch.setattr(run, "proved", lambda *_: True)
    assert "proved, and yet refuted" in run.examine(Translator().statement(x**2 < x), seconds=60).fault


def test_the_second_evaluator_is_precise_enough_for_a_very_long_number():
    A = sp.ImmutableMatrix([[x**2 + 1000, x], [x, 1001]])
    statement = Translator().statement(sp.Q.positive_definite(sl.Hold(A)))
    *_, (found, _) = second_opinion(statement, Instance({statement.variables[0]: num(10**1100)}))
    assert found == "holds"
