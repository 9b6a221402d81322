import json
import pickle
import subprocess
import sys

import numpy as np
import pandas
import pytest
import sympy as sp
import sympy.stats
from scipy import stats

import symlearn as sl
from symlearn import E, ForAll, Indicator, Norm, P, Var
from symlearn.checking.simulation import simulate_statement, simulate_statements
from symlearn.language.translator import Translator
from symlearn.sampling.errors import BadValue, MissingMoment


def statement(claim, given=()):
    return Translator([claim, *given]).statement(claim, given)


def simulate(claim, given=(), **options):
    return simulate_statement(statement(claim, given), **options)


m, d, n = sp.symbols("m d n", integer=True, positive=True)
i = sp.Symbol("i", integer=True)
a, b, s, x = sp.symbols("a b s x", real=True)
t = sp.Symbol("t", positive=True)
A, y = sp.MatrixSymbol("A", m, d), sp.MatrixSymbol("y", m, 1)
w, v = sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("v", d, 1)
X, Y, h = sl.RandomVariable("X"), sl.RandomVariable("Y"), sp.Function("h", real=True)
W = sl.IIDSequence("W")
average = sp.Sum(W[i], (i, 1, n)) / n
objective = Norm(A * w - y) ** 2 / (2 * m)
minimises = ForAll(objective <= objective.subs(w, v), v)

D = sl.Distribution()
H, risk = sl.HypothesisClass("H", D), sl.Risk(sl.Loss(), D)
member, training = sl.Hypothesis("g", H), sl.EmpiricalRisk(sl.Loss(), sl.Sample(D, m))
erm = sl.ERM(H, training)
estimation, approximation = sl.EstimationError(member, H, risk), sl.ApproximationError(H, risk)
squared = sl.Risk(sl.Loss.squared(), D)


def gradient(factor):
    return sp.Eq(sl.Grad(objective, w), factor * A.T * (A * w - y)), []


def bayes(threshold):
    claim = P(sp.Ne(Indicator(E(Y, given=X) > threshold), Y)) <= P(sp.Ne(h(X), Y))
    return claim, [sp.Eq(Y, 0) | sp.Eq(Y, 1)]


def lemma(divisor):
    return E(sp.exp(s * (X - E(X)))) <= sp.exp(s**2 * (b - a) ** 2 / divisor), [a <= X, b >= X]


def hoeffding(constant, sequence=sl.IndependentSequence):
    Z, low, high = sequence("Z"), sp.IndexedBase("a", real=True), sp.IndexedBase("b", real=True)
    mean, spread = sp.Sum(Z[i], (i, 1, n)) / n, sp.Sum((high[i] - low[i]) ** 2, (i, 1, n))
    bounded = ForAll((low[i] <= Z[i]) & (Z[i] <= high[i]), (i, 1, n))
    return P(mean - E(mean) >= t) <= sp.exp(-constant * n**2 * t**2 / spread), [bounded, spread > 0]


TRUE = {
    "gradient": gradient(1 / m),
    "normal equations": (sp.Equivalent(minimises, sp.Eq(A.T * A * w, A.T * y)), []),
    "closed form": (sp.Eq(w, (A.T * A).inv() * A.T * y), [minimises, sp.Q.invertible(A.T * A)]),
    "decomposition": (sp.Eq(sl.ExcessRisk(member, risk), estimation + approximation) & (approximation >= 0), []),
    "bayes classifier": bayes(sp.S.Half),
    "bayes risk": (sp.Eq(sl.BayesRisk(squared), E((D.Y - E(D.Y, given=D.X)) ** 2)), []),
    "erm": (training(erm) <= training(member), []),
    "loss of a hypothesis": (sl.ApproximationError(H, sl.Risk(sl.Loss.of_hypothesis(D), D)) >= 0, []),
    "given the sample": (sp.Eq(E(training(member), given=training.sample), training(member)), []),
    "markov": (P(t <= X) <= E(X) / t, [X >= 0]),
    "lemma": lemma(8),
    "hoeffding": hoeffding(2),
    "centred": (sp.Eq(Var(X + Y), E(X**2) + Var(Y)), [sp.Eq(E(X), 0), sl.Independent(X, Y)]),
    "centred and bounded": (Var(average) <= 1 / n, [ForAll(sp.Eq(E(W[i]), 0) & (abs(W[i]) <= 1), (i, 1, n))]),
    "pointwise": (sp.Implies(t <= X, Indicator(t <= X) <= X / t), []),
    "rare heavy terms": (sp.Eq(E(sp.exp(s * n * average)), E(sp.exp(s * W[1])) ** n), []),
    "cancellation": (sp.Eq((sp.exp(x) + 1) ** 2 - sp.exp(2 * x) - 2 * sp.exp(x), 1), []),
    "narrow breach of a hypothesis": (E(X) <= 0, [ForAll(E(sp.exp(s * X)) <= sp.exp(500 * s**2), s)]),
    "double root": (sp.Eq(x, 1), [sp.Eq(x**2 - 2 * x + 1, 0)]),
}
SLIPS = {"no 1/m": gradient(1), "threshold 0.3": bayes(0.3), "4 for 2": hoeffding(4)}
FALSE = {
    "minimiser interpolates": (sp.Equivalent(minimises, sp.Eq(A * w, y)), []),
    "one direction only": (sp.Equivalent(minimises, sp.Eq(w, sl.Pinv(A) * y)), []),
    "no approximation error": (approximation <= 0, []),
    "erm is unbiased": (sp.Eq(E(training(erm)), E(risk(erm))), []),
    "markov without a sign": (P(t <= X) <= E(X) / t, []),
    "strict markov": (P(t <= X) < E(X) / t, [X >= 0, E(X) > 0]),
    "9 for 8": lemma(9),
    "no independence": hoeffding(2, sl.RandomSequence),
    "uncorrelated": (sp.Eq(E(X * Y), E(X) * E(Y)), []),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_claims_are_consistent(name):
    report = simulate(*TRUE[name], settings=12)
    assert report.consistent, report


@pytest.mark.parametrize("name", FALSE)
def test_false_claims_are_violated(name):
    assert simulate(*FALSE[name]).violations


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", SLIPS)
def test_slips_are_caught_at_any_seed(name, seed):
    report = simulate(*SLIPS[name], seed=seed)
    assert report.violations
    assert not report.consistent


def test_a_slip_is_caught_where_nothing_can_be_enumerated():
    claim = P(average - E(W[1]) >= t) <= sp.exp(-4 * n * t**2)
    (row,) = simulate(claim, laws={W: {0: 0.5, 1: 0.5}}, values={n: 100, t: 0.13}).rows
    assert (row.outcome, row.trials) == ("violated", 20_000)
    assert row.left_interval[0] < stats.binom.sf(62, 100, 0.5) < row.left_interval[1]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (x > 0, [sp.exp(x) < x]),
        (E(X) > 0, [a < X, a > X]),
        (sp.And(x**2 + x + 1 > 0, sp.Implies(sp.sin(x) > 2, x > 0)), []),
    ],
)
def test_no_setting_is_never_consistent(claim, given):
    report = simulate(claim, given, settings=4)
    assert not report.consistent
    assert not report.violations
    assert "no setting was found that meets" in str(report)


def test_a_claim_without_a_value_somewhere_says_so():
    report = simulate(sp.log(x) <= x)
    assert "no value" in {row.outcome for row in report.rows}
    assert "no value" in str(report)


@pytest.mark.parametrize(("deviation", "outcome"), [(0.01, "vacuous"), (0.1, "holds"), (0.4, "too small to test")])
def test_a_bound_that_cannot_fail_is_no_pass(deviation, outcome):
    claim = P(abs(average - E(W[1])) >= t) <= 2 * sp.exp(-2 * n * t**2)
    report = simulate(claim, laws={W: stats.uniform()}, values={n: 100, t: deviation}, trials=2000)
    assert [row.outcome for row in report.rows] == [outcome]
    assert report.consistent == (outcome == "holds")


heads = sp.Sum(W[i], (i, 1, 14))
TIGHT = {
    "statements": {
        "tail": statement(P(heads >= 14) <= sp.Rational(9, 10) ** 14),
        "spread": statement(sp.Eq(Var(heads), 1.26)),
    },
    "laws": {W: {0: 0.1, 1: 0.9}},
    "trials": 1000,
}


def test_false_alarms_on_tight_claims_stay_below_the_stated_rate():
    reports = [simulate_statements(**TIGHT, seed=seed, false_alarm_rate=0.2) for seed in range(120)]
    assert all(row.trials for report in reports for row in report.rows[:1])
    assert 0 < sum(bool(report.violations) for report in reports) <= 0.2 * len(reports)


@pytest.mark.parametrize(
    ("law", "second_moment"),
    [
        (stats.norm(1, 2), 5),
        (stats.poisson(2), 6),
        (stats.t(5), 5 / 3),
        (sympy.stats.Exponential("L", 2), 0.5),
        (sympy.stats.Die("L", 3), 14 / 3),
        (sympy.stats.Poisson("L", 2), 6),
        ({-1: 0.25, 3: 0.75}, 7),
        (np.array([1, 2, 2, 3]), 4.5),
    ],
    ids=lambda law: type(law).__name__,
)
def test_laws_of_every_kind(law, second_moment):
    report = simulate(sp.Eq(E(X**2), a), laws={X: law}, values={a: second_moment})
    assert report.consistent
    assert report.rows[0].left == pytest.approx(second_moment, rel=1e-4)
    assert simulate(sp.Eq(E(X**2), a), laws={"X": law}, values={"a": 1.05 * second_moment}).violations


@pytest.mark.parametrize("law", [stats.uniform(1, 3), stats.norm(1, 2), stats.expon(1, 2), stats.gamma(2)])
def test_draws_follow_the_law_however_often_they_are_read(law):
    options = {"laws": {W: law}, "values": {n: 4}}
    (row,) = simulate(sp.Eq(E(average**2), law.mean() ** 2 + law.var() / 4), **options).rows
    assert (row.outcome, row.trials) == ("holds", 20_000)
    assert row.error < 0.06 * row.right
    assert simulate(sp.Sum(W[i] ** 2, (i, 1, n)) / n >= average**2, **options).consistent


@pytest.mark.parametrize("values", [(0, 1), (3, -2), (1e17, 0.1), (1, 2, 3), tuple(range(20))])
def test_a_table_is_drawn_exactly(values):
    law = dict(zip(values, np.arange(1, len(values) + 1) / sum(range(len(values) + 1)), strict=True))
    claim = P(sp.Eq(W[1], a) & (heads >= -(10**20))) <= 1
    (row,) = simulate(claim, laws={W: law}, values={a: values[-1]}).rows
    assert row.left_interval[0] < law[values[-1]] < row.left_interval[1]


def test_conditioning_tells_apart_samples_that_hold_the_same_numbers():
    law = {(first, label): 1 / 6 for first in (1, 2, 3) for label in (0, 1)}
    assert simulate(*TRUE["given the sample"], laws={(D.X, D.Y): law}, values={m: 4}, settings=4).consistent


@pytest.mark.parametrize(
    "rows",
    [[(1, 0), (3, 1)], (np.array([1, 3]), np.array([0, 1])), pandas.DataFrame({"Y": [0, 1], "id": "ab", "X": [1, 3]})],
    ids=["rows", "columns", "frame"],
)
def test_a_distribution_takes_data_as_its_law(rows):
    (row,) = simulate(E(D.X) >= E(D.Y), laws={D: rows}).rows
    assert (row.left, row.right) == (2, 0.5)


def test_a_loose_bound_is_tested_where_it_can_be():
    assert simulate(*hoeffding(2), laws={"Z": stats.beta(2, 5)}, values={n: 50}, settings=2, trials=2000).consistent


def test_a_joint_law():
    (row,) = simulate(E(X * Y**2) >= E(X), laws={(Y, X): {(2, 1): 0.5, (0, 3): 0.5}}).rows
    assert (row.left, row.right, row.slack, row.error) == (2, 2, 0, 0)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"laws": {X: stats.norm()}}, BadValue, "X breaks the hypothesis X ≥ 0"),
        ({"laws": {X: stats.halfcauchy()}}, MissingMoment, r"E\[X\] is not finite under the law of X"),
        ({"laws": {X: [1, np.nan]}}, BadValue, "X holds nan"),
        ({"laws": {X: []}}, BadValue, "law of X"),
        ({"laws": {X: {1: 0.5}}}, BadValue, "add up to 1"),
        ({"laws": {X: "normal"}}, BadValue, "must be a distribution"),
        ({"laws": {X: stats.gamma}}, BadValue, "parameters"),
        ({"laws": {Y: [1]}}, BadValue, "Y is not in the claim"),
        ({"laws": {t: [1]}}, BadValue, "values="),
        ({"values": {X: 1}}, BadValue, "laws="),
        ({"values": {t: -1}}, BadValue, "t breaks the hypothesis t > 0"),
        ({"values": {t: [1, 2]}}, BadValue, "one value for t"),
        ({"trials": 0}, BadValue, "trials"),
        ({"trials": 10**12}, BadValue, "trials"),
        ({"seed": -1}, BadValue, "seed"),
        ({"false_alarm_rate": 2}, BadValue, "false_alarm_rate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(options, error, words):
    with pytest.raises(error, match=words):
        simulate(*TRUE["markov"], **options)


def test_bounds_are_fitted_to_a_law_and_an_unbounded_law_has_none():
    assert simulate(*lemma(8), laws={X: stats.uniform(100, 50)}, settings=8).consistent
    assert simulate(*hoeffding(2), laws={"Z": [1000, 2000]}, settings=8).consistent
    with pytest.raises(BadValue, match="X breaks the hypothesis"):
        simulate(*lemma(8), laws={X: stats.norm()}, settings=4)
    with pytest.raises(BadValue, match="W breaks the hypothesis"):
        simulate(average <= 1, [ForAll(W[i] <= 1, (i, 1, n))], laws={W: stats.expon()}, settings=4)
    with pytest.raises(MissingMoment, match="law of X"):
        simulate(P(t <= X) <= E(sp.exp(t * X)), laws={X: stats.cauchy()}, settings=4)


def test_a_report_is_plain_data():
    report = simulate_statements({"good": statement(*TRUE["markov"]), "bad": statement(*FALSE["9 for 8"])}, seed=3)
    assert pickle.loads(pickle.dumps(report)) == report
    data = json.loads(json.dumps(report.as_json(), allow_nan=False))
    assert (data["consistent"], data["seed"]) == (False, 3)
    assert {row["label"] for row in data["rows"] if row["outcome"] == "violated"} == {"bad"}
    assert any(row.trials and row.error > 0 for row in report.rows)


def test_reports_are_read_without_numpy():
    code = "import sys, symlearn.checking.report; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("claim", "at"),
    [
        (sl.Hold(t) / (1 + t) < 1, 1e20),
        (sl.Hold(t**400) > 0, 0.125),
        (sl.Hold(sp.log(1 + t)) < t, 1e-24),
        (sl.Hold(sp.sin(t)) < t, 1e-12),
        (sl.Hold(sp.sqrt(1 + t)) < 1 + t / 2, 1e-9),
    ],
)
def test_a_tie_that_rounding_made_is_no_alarm(claim, at):
    assert simulate(claim, values={t: at}).consistent


@pytest.mark.parametrize("claim", [sp.exp(x) > 1 + x, sl.Hold(sp.log(t)) < t - 1, Var(X) > 0])
def test_a_true_tie_violates_a_strict_claim(claim):
    assert simulate(claim).violations


@pytest.mark.parametrize(
    ("side", "value", "law", "at"),
    [
        (P(X > t), sp.exp(-t), stats.expon(), 9),
        (P(X > t), sp.exp(-t), stats.expon(), 30),
        (P((X > 0.5) & (X < 0.5 + t)), t, stats.uniform(), 0.003),
        (P((X > 0.5) & (X < 0.5 + t)), t, stats.uniform(), 1e-6),
        (E(sp.exp(t * X)), sp.exp(sp.exp(t) - 1), stats.poisson(1), 3),
    ],
)
def test_the_tail_or_the_grid_of_a_law_raises_no_alarm(side, value, law, at):
    assert not simulate(sp.Eq(side, value), laws={X: law}, values={t: at}).violations


def test_a_small_probability_that_is_wrong_still_raises_one():
    assert simulate(sp.Eq(P(X > t), 2 * sp.exp(-t)), laws={X: stats.expon()}, values={t: 9}).violations


@pytest.mark.parametrize(
    ("laws", "words"),
    [
        ({X: stats.zipf(2)}, "spreads over more than"),
        ({X: stats.geom(0.5)}, "is not finite"),
        ({X: stats.norm([0, 1], 1)}, "one scalar"),
        ({X: []}, "empty"),
        ({X: [1], "X": [2]}, "a law 2 times"),
    ],
)
def test_a_law_that_cannot_serve_is_named(laws, words):
    with pytest.raises(BadValue, match=words):
        simulate(E(2**X) <= 100, laws=laws)


def test_a_rate_may_be_any_kind_of_number():
    assert sl.simulate(E(X**2) >= 0, false_alarm_rate=sp.Rational(1, 100), settings=1).false_alarm_rate == 0.01
