import subprocess
import sys
from contextlib import suppress

import pytest
import sympy as sp
from sympy import Abs, Eq, Q, Rational, Sum, exp, log, sqrt

import symlearn as sl
from symlearn import E, ForAll, Norm, P, Var
from symlearn.checking.edits import small_edits
from symlearn.checking.instance_words import describe
from symlearn.exact import Instance, Ruling, judge
from symlearn.kernel.arithmetic import arithmetic
from symlearn.kernel.binding import apply, lam, open_with
from symlearn.kernel.build import forall
from symlearn.kernel.errors import OutOfTime, RuleError, time_limit
from symlearn.kernel.logic import generalise
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import REAL, function_sort, num, variable
from symlearn.language.translator import Translator
from symlearn.refuters import Search
from symlearn.render.text import text
from symlearn.status import Status

x, y, t, a, b = sp.symbols("x y t a b", real=True)
n, d = sp.symbols("n d", integer=True, positive=True)
i = sp.Symbol("i", integer=True)
p, w = sp.IndexedBase("p", real=True), sp.IndexedBase("w", real=True)
A, B, M = sp.MatrixSymbol("A", d, d), sp.MatrixSymbol("B", d, d), sp.MatrixSymbol("M", n, d)
u, v, z = sp.MatrixSymbol("u", d, 1), sp.MatrixSymbol("v", d, 1), sp.MatrixSymbol("z", n, 1)
X, Y, Z, W = sl.RandomVariable("X"), sl.RandomVariable("Y"), sl.IIDSequence("Z"), sl.RandomSequence("W")
RANGE = (i, 1, n)


def statement(claim, *given):
    return Translator([claim, *given]).statement(claim, given)


def found(claim, *given):
    return Search(statement(claim, *given)).run(3)


def tail(sequence):
    return P(Sum(sequence[i] - E(sequence[i]), RANGE) / n >= t)


def bounded(sequence):
    return ForAll((sequence[i] >= 0) & (sequence[i] <= 1), RANGE)


FALSE = {
    "a tie": (x * (2 - x) < 1,),
    "an irrational point": ((x**3 - 5) ** 2 > 0,),
    "an algebraic point": (Abs(x**2 - 3 * x + 1) > 0,),
    "a thin region": (x + y <= 1, Abs(x * y - 17) < Rational(1, 10**6), Abs(x - y - 3) < Rational(1, 10**6)),
    "a narrow spike": (exp(-(10**14) * (x - Rational(713, 1000)) ** 2) <= Rational(1, 2),),
    "beyond floats": (log(x) <= 5000, x > 0),
    "a definition with a root": (Eq(exp(-n * y**2), x), x > 0, x < 1, Eq(y, sqrt(log(2 / x) / n))),
    "false here and undefined there": (1 / x <= 1000,),
    "weights": (Sum(p[i] ** 2, RANGE) <= 1 / n, ForAll(p[i] >= 0, RANGE), Eq(Sum(p[i], RANGE), 1)),
    "a recurrence": (w[n + 1] <= w[1], ForAll(Eq(w[i + 1], w[i] ** 2), RANGE), w[1] > 0),
    "a linear system": (Eq(M * u, z), Eq(M.T * M * u, M.T * z)),
    "size three": (sp.Trace(A) ** 2 <= 2 * sp.Trace(A.T * A),),
    "orthogonal": (Eq(A, A.T), Q.orthogonal(A)),
    "definite": (Eq(A * B, B * A), Q.positive_definite(A), Q.positive_definite(B)),
    "a unit vector": (Norm(u - v) <= 1, Eq(Norm(u), 1), Eq(Norm(v), 1), sl.Dot(u, v) > 0),
    "an atom": (Eq(P(t < X), 1 - P(t > X)),),
    "uncorrelated": (sl.Independent(X, Y), Eq(sl.Cov(X, Y), 0)),
    "a large sample": (tail(Z) <= exp(-4 * n * t**2), bounded(Z), t > 0, n >= 60),
    "dependence": (tail(W) <= exp(-2 * n * t**2), bounded(W), t > 0),
}


@pytest.mark.parametrize("name", FALSE)
def test_false_claims_are_refuted(name):
    finding = found(*FALSE[name])
    assert finding.status is Status.REFUTED and finding.missing is None
    assert judge(statement(*FALSE[name]), finding.instance).ruling is Ruling.FAILS
    assert describe(finding)


TRUE = {
    "rounds to equality": (exp(x) / (1 + exp(x)) < 1,),
    "an identity with logs": (Eq(log(1 + exp(x)) - log(1 + exp(-x)), x),),
    "guarded": (sp.Implies(x > 0, log(x) <= x - 1),),
    "no kink": (Eq(sl.Grad(Norm(u) ** 2, u), 2 * u),),
    "normal equations": (Norm(M * u - z) <= Norm(M * v - z), Eq(M.T * M * u, M.T * z)),
    "independent": (Eq(Var(X + Y), Var(X) + Var(Y)), sl.Independent(X, Y)),
    "Hoeffding": (tail(Z) <= exp(-2 * n * t**2), bounded(Z), t > 0),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_claims_pass_on_confirmed_instances(name):
    search = Search(statement(*TRUE[name]))
    assert search.run(1) is None
    assert search.passed == len(search.instances) > 1
    assert all(judge(search.statement, instance).ruling is Ruling.HOLDS for instance in search.instances)
    assert judge(search.statement, search.example).admissible


def test_contradictory_hypotheses_have_no_example():
    search = Search(statement(x > 5, x > y, y > x))
    assert (search.run(1), search.example, search.passed) == (None, None, 0)


def test_a_claim_without_variables_passes_once():
    search = Search(Statement(num(1) < 2))
    assert (search.run(3), search.passed) == (None, 1)


@pytest.mark.parametrize(
    ("claim", "term", "missing"),
    [
        (Eq((x**2 - 49) / (x - 7), x + 7), "1/(x − 7)", "x − 7 ≠ 0"),
        (E(X, given=X > 3) > 3, "E[X | X > 3]", "P(X > 3) > 0"),
    ],
)
def test_undefined_names_the_term_and_the_mend(claim, term, missing):
    finding = Search(statement(claim)).run(1)
    assert (finding.status, text(finding.term), text(finding.missing)) == (Status.UNDEFINED, term, missing)
    mended = Statement(finding.statement.claim, (*finding.statement.given, finding.missing))
    assert Search(mended).run(1) is None


def test_witnesses_are_small_and_plain():
    assert describe(found(sp.Ge(x**2, x, evaluate=False))) == "x = 1/2: left 1/4, right 1/2"
    assert describe(found(Eq(Var(Sum(Z[i], RANGE) / n), Var(Z[1]) / n**2))) == (
        "n = 2; independently for each i, Z[i] is 0 or 1, each with probability 1/2: left 1/8, right 1/16"
    )


def test_values_are_never_rounded_and_sides_never_look_alike():
    assert describe(found(x**2 + 1 >= (2 + Rational(1, 10**20)) * x)) == "x = 1: left 2, right 2 + 10^-20"
    left, right = describe(found(exp(x) <= Rational(2718281828, 10**9), x <= 1)).split(": left ")[1].split(", right ")
    assert left != right


def test_a_value_too_long_to_print_stays_a_formula():
    assert describe(found(y <= 0, Eq(y, x**1400), x >= 1500, x <= 1500)).startswith("x = 1500; y = x")


def test_a_seed_gives_one_witness_however_the_efforts_are_called():
    claim = statement(*FALSE["a unit vector"])
    stepwise = Search(claim, seed=5)
    for effort in range(3):
        stepwise.run(effort)
    assert stepwise.run(3).instance == Search(claim, seed=5).run(3).instance


def test_an_interrupted_search_can_go_on():
    search = Search(statement(*FALSE["a tie"]))
    with time_limit(0), pytest.raises(OutOfTime):
        search.run(3)
    assert search.finding is None
    assert search.run(3).status is Status.REFUTED


def test_an_unknown_effort_is_refused():
    with pytest.raises(ValueError, match="from 0 to 3"):
        Search(statement(x > 0)).run(4)


def test_the_first_effort_loads_neither_numpy_nor_z3():
    script = (
        "import sys; from symlearn.refuters import Search; from symlearn.kernel.statement import Statement;"
        "from symlearn.kernel.terms import variable; assert Search(Statement(variable('x') > 0)).run(0);"
        "print(sorted({'numpy', 'scipy', 'z3'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_a_hypothesis_about_a_whole_function_is_handed_to_the_prover():
    f = variable("f", function_sort(REAL, REAL))
    convex = forall(REAL, lambda s: forall(REAL, lambda r: 2 * apply(f, (s + r) / 2) <= apply(f, s) + apply(f, r)))
    affine = Statement(2 * apply(f, num(0)) >= apply(f, num(1)) + apply(f, num(-1)), (convex,))

    def prove(wanted):
        s, r = variable("s"), variable("r")
        inner = open_with(open_with(wanted.claim.args[0], s).args[0], r)
        with suppress(RuleError):
            return generalise(generalise(arithmetic(inner, "cells", 2), r), s)

    finding = Search(affine, prove=prove).run(2)
    assert finding.status is Status.REFUTED
    assert judge(affine, finding.instance, prove=prove).ruling is Ruling.FAILS
    square = Instance({f: lam(REAL, lambda s: s**2)})
    assert judge(affine, square).ruling is Ruling.UNDECIDED
    assert judge(affine, square, prove=prove).ruling is Ruling.FAILS


def learning(hypotheses):
    data = sl.Distribution(labels=(0, 1))
    risk, empirical = sl.Risk(sl.Loss.zero_one(), data), sl.EmpiricalRisk(sl.Loss.zero_one(), sl.Sample(data, n))
    members = hypotheses(data)
    return risk, empirical, members, sl.ERM(members, empirical), sl.Hypothesis("h", members)


@pytest.mark.parametrize(
    "hypotheses", [lambda on: sl.HypothesisClass("H", on), lambda on: sl.HypothesisClass.finite(d, on)]
)
def test_learning_problems(hypotheses):
    risk, empirical, members, erm, h = learning(hypotheses)
    gaps = risk(erm) - empirical(erm) + empirical(h) - risk(h)
    words = describe(found(risk(erm) - sl.BestRisk(members, risk) <= gaps))
    assert "is the first member with the least" in words and "when (X_S[1], Y_S[1]) = " in words
    assert found(Eq(sl.BestRisk(members, risk), sl.BayesRisk(risk))).status is Status.REFUTED
    search = Search(statement(risk(erm) - risk(h) <= gaps))
    assert search.run(1) is None and search.passed


@pytest.mark.parametrize(
    ("claim", "given", "repair"),
    [
        (x * (2 - x) < 1, [], "write ≤ for <"),
        (E(log(X)) >= log(E(X)), [X > 0], "write ≤ for ≥"),
        (Eq(Var(X - Y), Var(X) - Var(Y)), [sl.Independent(X, Y)], "write + Var(Y) for − Var(Y)"),
        (Eq(sl.Dot(A * u, v), sl.Dot(u, A * v)), [], "write Aᵀv for Av"),
        (Eq(Var(Sum(Z[i], RANGE)), Var(Z[1])), [], "multiply the right side by n"),
        (Eq(E(X * Y), E(X) * E(Y)), [], "assume that X and Y are independent"),
        (sqrt(x) + sqrt(y) >= 0, [], "assume that x ≥ 0 and y ≥ 0"),
    ],
)
def test_small_edits(claim, given, repair):
    edits = dict(small_edits(statement(claim, *given)))
    assert repair in list(edits)[:2]
    assert all(Search(edited).run(1) is None for edited in edits.values())
