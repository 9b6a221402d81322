import gc
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy as sp

import symlearn as sl
from symlearn import E, P
from symlearn.checking.decision import Decision
from symlearn.checking.inner import decision_of

x, y = sp.symbols("x y", real=True)
n, i = sp.Symbol("n", integer=True, positive=True), sp.Symbol("i", integer=True)
X = sl.RandomVariable("X")
RIGHT = {"true": "proved", "false": "refuted", "undefined": "undefined"}
OUT_OF_REACH = {
    "mean-as-tail-integral",
    "pinv-through-gram",
    "sauer-sum-bound",
}


@pytest.mark.slow
def test_a_textbook_step_gets_its_verdict(case):
    hard = case.id in OUT_OF_REACH
    verdict = sl.check(*case.build(), timeout=0.5 if hard else 60)
    assert verdict.status in (RIGHT[case.truth], *(("tested", "unknown") if hard else ())), verdict


def test_only_a_proved_verdict_is_true():
    verdicts = [sl.check(claim) for claim in (x**2 >= 2 * x - 1, x**2 > 0, 1 / x**2 > 0, True)]
    assert [verdict.status for verdict in verdicts] == ["proved", "refuted", "undefined", "unknown"]
    assert [bool(verdict) for verdict in verdicts] == [True, False, False, False]
    assert verdicts[0].rules and not verdicts[1].rules


def test_a_verdict_cannot_claim_a_proof_that_it_lacks():
    proved, other = sl.check(x**2 >= 2 * x - 1), sl.check(x**2 > 0)
    with pytest.raises(ValueError, match="kernel's proof"):
        Decision(sl.Status.PROVED, "", decision_of(other).statement, decision_of(proved).proof)


def test_tested_says_how_often():
    verdict = sl.check(sp.Sum(sp.binomial(n, i) ** 2, (i, 0, n)) <= 4**n, timeout=3)
    assert verdict.status == "tested" and verdict.instances > 0 and f"{verdict.instances} instance" in verdict.reason


def test_a_small_edit_is_offered():
    verdict = sl.check(sp.Eq((x - y) ** 2, x**2 + 2 * x * y + y**2))
    assert verdict.status == "refuted" and verdict.suggestion and verdict.suggestion in str(verdict)


def test_the_hypothesis_that_would_mend_a_term_is_named():
    assert "x > 0" in sl.check(sp.log(x) <= x).reason


def test_a_mean_that_is_not_written_is_not_assumed():
    t = sp.Symbol("t", positive=True)
    assert not sl.check(sp.Eq(sp.Limit(sp.sqrt(t) * P(X >= t), t, sp.oo), 0), X >= 0, timeout=1)


@pytest.mark.parametrize(
    ("claim", "message"),
    [(x + 1 == 1 + x, "Eq"), (sp.log(1 + sp.exp(-22)) > 0, "Hold"), (sp.zeta(x) >= 0, "zeta")],
)
def test_what_cannot_be_read_is_unknown_with_the_way_out(claim, message):
    verdict = sl.check(claim)
    assert verdict.status == "unknown" and message in verdict.reason


@pytest.mark.parametrize("given", [[x > 1, x < 0], [X >= 0, E(X) < 0], [sp.exp(x) < x]])
def test_contradictory_hypotheses_are_an_error(given):
    with pytest.raises(sl.ContradictoryHypotheses):
        sl.check(y > 0, given)


def test_mismatched_shapes_are_both_named():
    with pytest.raises(sl.ShapeError, match="(?s)n×1.*2×1|2×1.*n×1"):
        sl.check(sl.Dot(sp.MatrixSymbol("u", n, 1), sp.MatrixSymbol("v", 2, 1)) >= 0)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "5"])
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(sl.InvalidExpression, match="positive number of seconds"):
        sl.check(x**2 > 0, timeout=timeout)


@pytest.mark.slow
def test_the_time_limit_ends_a_search_in_a_thread():
    unknowns = sp.symbols("u:12", real=True)
    endless = sum(sp.exp(a * b) for a in unknowns for b in unknowns) >= sum(a**3 * sp.sin(a) for a in unknowns) - 10**99
    huge = sp.Gt(x**2 + sp.binomial(10**9, 10**8, evaluate=False), 1, evaluate=False)
    with ThreadPoolExecutor(2) as pool:
        verdicts = list(pool.map(lambda claim: sl.check(claim, timeout=0.2), (endless, huge), timeout=120))
    assert all(verdict.status != "refuted" for verdict in verdicts[1:])
    assert verdicts[0].status in ("tested", "unknown") and "time limit" in verdicts[0].reason


def test_the_counterexample_does_not_depend_on_what_ran_before():
    code = """if True:
        import sympy as sp, symlearn as sl
        X, Y = sl.RandomVariable("X"), sl.RandomVariable("Y")
        print(ascii(sl.check(sl.Var(X + Y) <= sl.Var(X) + sl.Var(Y), seed=3).reason))
    """
    fresh = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    Y = sl.RandomVariable("Y")
    assert ascii(sl.check(sl.Var(X + Y) <= sl.Var(X) + sl.Var(Y), seed=3).reason) == fresh.strip()


def test_the_collector_is_left_as_it_was():
    before = gc.get_threshold()
    assert sl.check(x**2 >= 2 * x - 1)
    assert gc.get_threshold() == before


def test_a_verdict_gives_its_statement_and_counterexample_as_sympy_objects():
    u, v = sp.Symbol("u", positive=True), sp.Symbol("v", real=True)
    claim = (u + v) ** 2 >= u**2
    verdict = sl.check(claim, given=v < 1)
    assert (verdict.claim, verdict.given) == (claim, (sp.Gt(u, 0, evaluate=False), v < 1))
    values = verdict.counterexample.values
    assert values.keys() == {u, v} and values[u] > 0 and values[v] < 1 and not claim.subs(values)
    assert sl.check(u**2 + v**2 >= 2 * u * v).counterexample is None


def test_a_counterexample_gives_functions_matrices_and_laws():
    f, a, size = sp.Function("f"), sp.IndexedBase("a"), sp.Symbol("size", integer=True, positive=True)
    values = sl.check(f(a[1] + a[2]) <= f(a[1]) + f(a[2])).counterexample.values
    first, second = values[a](1), values[a](2)
    assert values[f](first + second) > values[f](first) + values[f](second)

    M, N = sp.MatrixSymbol("M", size, size), sp.MatrixSymbol("N", size, size)
    values = sl.check(sp.Eq(M * N, N * M)).counterexample.values
    assert values[size] == 2 and values[M] * values[N] != values[N] * values[M]

    Y = sl.RandomVariable("Y")
    (law,) = sl.check(sp.Eq(sl.E(Y**2), sl.E(Y) ** 2)).counterexample.laws
    assert law.variables == (Y,) and sum(law.table.values()) == 1 and len(law.table) > 1 and not law.repeated


def test_independence_in_pairs_is_not_taken_for_mutual():
    Y, W = sl.RandomVariable("Y"), sl.RandomVariable("W")
    claim = sp.Eq(E(X * Y * W), E(X) * E(Y) * E(W))
    assert sl.check(claim, [sl.Independent(*pair) for pair in ((X, Y), (Y, W), (X, W))]).status == "refuted"
    assert sl.check(claim, sl.Independent(X, Y, W))


def test_a_claim_in_latex_comes_back_as_plain_sympy():
    verdict = sl.check(r"x^2 \ge x")
    assert verdict.claim == (x**2 >= x) and not verdict.claim.subs(verdict.counterexample.values)


def test_the_ends_of_a_printed_enclosure_hold_the_value():
    rate = sp.Symbol("a", positive=True)
    divergence = sl.Exponential(2 * rate).divergence(sl.Exponential(rate))
    low, high = re.search(r"between ([\d.]+) and ([\d.]+)", sl.check(sp.Eq(divergence, 1)).reason).groups()
    assert float(low) < sp.log(2) - sp.Rational(1, 2) < float(high)
