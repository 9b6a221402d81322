import pytest
import sympy as sp

import symlearn as sl
from symlearn import Derivation, E, Indicator, P
from symlearn.checking.inner import script_of
from symlearn.exact import Ruling, judge

X, t, x = sl.RandomVariable("X"), sp.Symbol("t", positive=True), sp.Symbol("x", real=True)
MARKOV = Derivation(P(X >= t), [X >= 0]).eq(E(Indicator(X >= t)), why="FIRST").le(E(X / t), why="SECOND").eq(E(X) / t)
SQUARE = Derivation(x**2 + 2 * x + 3).eq((x + 1) ** 2 + 2).ge(2)


def test_the_seed_fixes_the_exercises():
    def drawn(seed):
        return [(repr(each), repr(each.solution)) for each in sl.exercises(MARKOV, seed=seed)]

    assert [each.kind for each in sl.exercises(MARKOV)] == ["step", "reason", "slip"]
    assert drawn(1) == drawn(1) and len({str(drawn(seed)) for seed in range(4)}) > 1


def test_the_question_hides_what_the_solution_shows():
    (gap,) = sl.exercises(SQUARE, kind="step")
    assert "(x + 1)²" not in repr(gap) and "(x + 1)²" in repr(gap.solution) and r"\underline" in gap.question.latex()
    for seed in range(4):
        (why,) = sl.exercises(MARKOV, kind="reason", seed=seed)
        hidden = MARKOV.steps[why.step - 1].why
        assert hidden not in repr(why) and hidden in repr(why.solution)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ((x + 1) ** 2 + 2, "proved"),
        (x * (x + 2) + 3, "proved"),
        ("(x+1)^2 + 2", "proved"),
        ("(x-1)^2 + 2", "refuted"),
        ((sp.Symbol("x") + 1) ** 2 + 2, "proved"),
        ((x + 1) ** 2 + 3, "refuted"),
        (x**2 + 2 * x + 3, "unknown"),
        ("2x + x^2 + 3", "unknown"),
        (2, "unknown"),
    ],
)
def test_an_answer_is_judged(answer, status):
    assert sl.exercises(SQUARE, kind="step")[0].check(answer).status == status


def test_an_answer_brings_no_hypotheses_or_symbols_of_its_own():
    (gap,) = sl.exercises(SQUARE, kind="step")
    positive = sp.Symbol("x", positive=True)
    assert gap.check(sp.Abs(sl.Hold(positive)) * (positive + 2) + 3).status == "refuted"
    with pytest.raises(sl.InvalidExpression, match="no symbol t; it has x"):
        gap.check(t)


def test_an_answer_may_use_the_hypotheses_and_the_exercises_symbols():
    gap = next(each for seed in range(9) for each in sl.exercises(MARKOV, kind="step", seed=seed) if each.step == 2)
    assert gap.check(E(gap.symbols["X"] / gap.symbols["t"]))
    assert gap.check(r"\mathbb{E}[X/t]")
    assert gap.check(E(X**2 / t)).status == "refuted"


@pytest.mark.parametrize("seed", range(5))
def test_a_planted_slip_is_false_by_the_kernel(seed):
    for derivation in (MARKOV, SQUARE):
        (slip,) = sl.exercises(derivation, kind="slip", seed=seed)
        side, finding = slip._problem.slip.side, slip._problem.slip.finding
        assert side != script_of(derivation).sides[slip.step]
        assert judge(finding.statement, finding.instance).ruling is Ruling.FAILS
        assert f"Step {slip.step} is false. Counterexample:" in repr(slip.solution)
        assert "ounterexample:" not in repr(slip)


def test_misuse():
    with pytest.raises(sl.SymlearnError, match="this is refuted"):
        sl.exercises(Derivation(x).le(x - 1))
    with pytest.raises(sl.SymlearnError, match="one of step, reason, slip"):
        sl.exercises(SQUARE, kind="essay")
    with pytest.raises(sl.SymlearnError, match="Derivation or a theorem"):
        sl.exercises("markov")
    with pytest.raises(sl.SymlearnError, match="only a missing line"):
        sl.exercises(SQUARE, kind="slip")[0].check(x)
