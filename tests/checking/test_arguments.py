"""Induction, cases, choices, witnesses, "let" and "suppose"."""

import pytest
import sympy as sp
from sympy import Eq, Sum, exp

import symlearn as sl
from symlearn import Cases, Choose, Derivation, E, Exists, ForAll, Induction, Let, Suppose, Witness
from symlearn import induction_hypothesis as hypothesis

i, j, k = sp.symbols("i j k", integer=True)
n = sp.Symbol("n", integer=True, nonnegative=True)
x, y, c = sp.symbols("x y c", real=True)
r = sp.Symbol("r", positive=True)
a, f = sp.IndexedBase("a", real=True), sp.Function("f", real=True)
X, Y, W = sl.RandomVariable("X"), sl.RandomVariable("Y"), sl.RandomSequence("W")
shrinking = ForAll(a[i + 1] <= r * a[i], (i, 0, n - 1))


def geometric(variable, m, base=None):
    step = Derivation(a[m + 1]).le(r * a[m]).le(r * r**m * a[0], using=hypothesis).eq(r ** (m + 1) * a[0])
    return Derivation(a[n], shrinking).le(r**n * a[0], by=Induction(variable, step, base=base))


def two_cases():
    positive = Derivation(abs(x), x >= 0).eq(x).le(x**2 + 1)
    return Derivation(abs(x)).le(x**2 + 1, by=Cases(positive, Derivation(abs(x)).eq(-x).le(x**2 + 1)))


def chosen():
    then = Derivation(c).ge(f(y) ** 2).ge(0)
    return Derivation(c, Exists(f(x) ** 2 <= c, x)).ge(0, by=Choose(y, f(y) ** 2 <= c, then))


def carrying_means():
    Z = sl.RandomSequence("Z")
    given = [Eq(Z[0], 1), ForAll(abs(Z[i + 1]) <= 2 * abs(Z[i]), (i, 0, n - 1))]
    step = Derivation(E(abs(Z[k + 1]))).le(2 * E(abs(Z[k]))).le(2 ** (k + 1))
    return Derivation(E(abs(Z[n])), given).le(2**n, by=Induction((k, 0, n), step))


def at_each_outcome():
    Z = sl.RandomSequence("Z")
    given = [Z[0] <= 0, ForAll(Z[i + 1] <= Z[i] + 1, (i, 0, n - 1))]
    step = Derivation(Z[k + 1]).le(Z[k] + 1).le(k + 1)
    return Derivation(ForAll(Z[k] <= k, (k, 0, n)), given).holds(by=Induction(k, step))


def in_general(cite):
    g = sp.Function("g", real=True)
    given = [ForAll(g(0, y) <= y, y), ForAll(ForAll(g(i + 1, y) <= g(i, 2 * y), y), i)]
    step = Derivation(g(n + 1, x)).le(g(n, 2 * x)).le(2**n * 2 * x, using=cite)
    return Derivation(g(n, x), given).le(2**n * x, by=Induction(n, step, varying=x))


def over_sets():
    F = sl.Set("F", sp.Integers)
    step = Derivation(sl.Card(F)).le(sl.Card(F - {n + 1}) + 1).le(n + 1, using=hypothesis.at(F=F - {n + 1}))
    return Derivation(sl.Card(F), sl.Subset(F, sp.Range(1, n + 1))).le(n, by=Induction(n, step, varying=F))


def with_a_parameter():
    s = sp.Symbol("s", positive=True)
    wide = Derivation(2 * c, c > 0).le(c**2 / s + s).minimise(s).eq(2 * abs(c))
    return Derivation(2 * c).le(2 * abs(c), by=Cases(wide, c <= 0))


PROVED = {
    "on the claim's own letter": lambda: geometric(n, n),
    "over a range": lambda: geometric((k, 0, n), k, Derivation(a[0]).eq(r**0 * a[0])),
    "from a start": lambda: Derivation(2**n, n >= 4).ge(n**2, by=Induction(n, Derivation(2 ** (n + 1)).ge(2 * n**2))),
    "with a claim of its own": lambda: Derivation(a[n], [shrinking, a[0] <= 0]).lt(
        1, by=Induction((k, 0, n), claim=a[k] <= 0)
    ),
    "means": carrying_means,
    "a random claim": at_each_outcome,
    "a varying number": lambda: in_general(hypothesis),
    "a varying number, given": lambda: in_general(hypothesis.at(x=2 * x)),
    "a varying set": over_sets,
    "cases": two_cases,
    "cases at an outcome": lambda: Derivation(abs(X)).le(
        X**2 + 1, by=Cases(Derivation(abs(X), X >= 0).eq(X).le(X**2 + 1), X < 0)
    ),
    "nested cases": lambda: Derivation(abs(X * y)).eq(
        abs(X) * abs(y), by=Cases(Derivation(abs(X * y), X >= 0).eq(X * abs(y), by=Cases(y >= 0, y < 0)), X < 0)
    ),
    "a case that minimises": with_a_parameter,
    "choose": chosen,
    "choose a bound": lambda: Derivation(sl.Integrable(X), Exists(sl.AlmostSurely(abs(X) <= x), x)).holds(
        by=Choose(y, abs(X) <= y)
    ),
    "choose at an outcome": lambda: Derivation(X, sl.AlmostSurely(Exists(Eq(X, f(x) ** 2), x))).ge(
        0, by=Choose(y, Eq(X, f(y) ** 2), Derivation(X).eq(f(y) ** 2).ge(0))
    ),
    "witness": lambda: Derivation(Exists(Eq(x**3, 27 * c**3), x)).holds(by=Witness(3 * c)),
    "two witnesses": lambda: Derivation(Exists(Exists(Eq(x * y, 91) & (x > 1) & (y > x), y), x)).holds(
        by=Witness((7, 13))
    ),
    "a sequence as witness": lambda: Derivation(Exists(a[1] + 1 < a[2], a)).holds(by=Witness([0, 5])),
    "a member": lambda: Derivation(sl.SetOf(i**2, (i, 1, 100)).contains(49)).holds(by=Witness(7)),
    "let": lambda: Derivation(ForAll(x <= exp(x), x)).holds(by=Let(x, Derivation(x).le(1 + x).le(exp(x)))),
    "let, in a range": lambda: Derivation(ForAll(i <= n**2, (i, 1, n))).holds(by=Let(j, Derivation(j).le(n).le(n**2))),
    "let, at an outcome": lambda: Derivation(ForAll(2 * x * Y <= x**2 + 1, x), abs(Y) <= 1).holds(
        by=Let(x, Derivation(2 * x * Y).le(x**2 + Y**2).le(x**2 + 1))
    ),
    "let, for a sum": lambda: Derivation(Sum(a[i] - a[i] ** 2, (i, 1, n))).le(
        n, by=Let(j, Derivation(a[j] - a[j] ** 2).le(1))
    ),
    "let, with a condition for a mean": lambda: Derivation(Sum(E(W[i]), (i, 1, n)), ForAll(W[i] >= 0, (i, 1, n))).ge(
        0, by=Let(j, Derivation(E(W[j]), [j >= 1, j <= n, W[j] >= 0]).ge(0))
    ),
    "suppose": lambda: Derivation(sp.Implies(X > 1, X**3 > X)).holds(by=Suppose(Derivation(X**3).gt(X**2).gt(X))),
    "contradiction": lambda: Derivation(~Exists(f(x) ** 2 + 1 < f(x), x)).holds(
        by=Suppose(Choose(y, f(y) ** 2 + 1 < f(y)))
    ),
}


@pytest.mark.parametrize("name", PROVED)
def test_an_argument_is_proved_and_printed(name):
    derivation = PROVED[name]()
    assert derivation.status == "proved", derivation.verdict.reason
    assert derivation.steps[0].branches and str(derivation) and derivation.latex()


def sized():
    m = sp.Symbol("m", integer=True, positive=True)
    return Derivation(m, sl.Norm(sp.MatrixSymbol("v", m, 1)) <= 1).le(1, by=Induction(m))


FAILING = {
    "base": (lambda: Derivation(n + 1).le(n, by=Induction(n)), "refuted", "in the base, n = 0"),
    "step": (
        lambda: Derivation(n).le(0, by=Induction(n, Derivation(n + 1).le(n).le(0))),
        "refuted",
        "in the induction step, step 1",
    ),
    "a step that stops short": (
        lambda: Derivation(n).le(1, by=Induction(n, Derivation(n + 1).le(2))),
        "refuted",
        "Its chain shows n + 1 ≤ 2",
    ),
    "a hypothesis about the letter": (
        lambda: Derivation(n, Eq(a[n], n) & (a[n] >= 5)).le(0, by=Induction(n)),
        "refuted",
        "The induction hypothesis needs",
    ),
    "below the start": (lambda: Derivation(k**3).ge(0, by=Induction(k)), "refuted", "only where k ≥ 0"),
    "a size": (sized, "refuted", "m is the size of v"),
    "a case": (
        lambda: Derivation(abs(x)).eq(x, by=Cases(x >= 0, Derivation(abs(x), x < 0).eq(x))),
        "refuted",
        "in case 2",
    ),
    "a missing case": (lambda: Derivation(x**2).gt(0, by=Cases(x > 0, x < 0)), "refuted", "No case covers x = 0"),
    "cases under a mean": (
        lambda: Derivation(E(abs(X))).eq(abs(E(X)), by=Cases(X >= 0, X < 0)),
        "refuted",
        "each case holds almost surely",
    ),
    "a case of the outcome, used in a mean": (
        lambda: Derivation(X * E(X)).ge(0, by=Cases(X >= 0, X < 0)),
        "refuted",
        "in case 1",
    ),
    "a choice that escapes": (lambda: Derivation(x).gt(0, by=Choose(x, x > 0)), "refuted", "x is in the claim"),
    "a choice of a letter in use": (
        lambda: Derivation(c, c >= x).gt(0, by=Choose(x, x > 0)),
        "refuted",
        "x is in the hypotheses",
    ),
    "nothing to choose": (
        lambda: Derivation(c).ge(0, by=Choose(x, Eq(x**2, c))),
        "refuted",
        "in the choice of x",
    ),
    "a random witness in a mean": (
        lambda: Derivation(Exists(Eq(E((X - x) ** 2), 0), x)).holds(by=Witness(X)),
        "refuted",
        "the witness X is random",
    ),
    "a wrong witness": (lambda: Derivation(Exists(x > 1, x)).holds(by=Witness(1)), "unknown", "for the witness"),
    "a letter that is not arbitrary": (
        lambda: Derivation(ForAll(y > 0, y), x > 0).holds(by=Let(x)),
        "refuted",
        "x is in the hypotheses",
    ),
    "a chain that assumes more": (
        lambda: Derivation(ForAll(x > 0, x)).holds(by=Let(x, Derivation(x, x > 1).gt(0))),
        "refuted",
        "assumes x > 1",
    ),
    "a supposition, used in a mean": (
        lambda: Derivation(sp.Implies(X >= 0, E(X) >= 0)).holds(by=Suppose()),
        "refuted",
        "supposition",
    ),
}


@pytest.mark.parametrize("name", FAILING)
def test_a_fault_is_recorded_and_named(name):
    build, status, words = FAILING[name]
    derivation = build()
    assert (derivation.status, words in derivation.verdict.reason) == (status, True), derivation.verdict.reason
    assert str(derivation)


BADLY_ARGUED = {
    "a missing case": lambda: Derivation(x**2).ge(0, by=Cases(x > 0, x < 0)),
    "a case with no value": lambda: Derivation(x**2).ge(0, by=Cases(1 / x > 0, x < 0)),
    "a start too early": lambda: Derivation(n**2, n >= 2).gt(n, by=Induction((k, 0, n))),
    "a chain that shows too little": lambda: Derivation(Exists(x > 1, x)).holds(by=Witness(c, Derivation(c).gt(c - 1))),
    "nothing to choose": lambda: Derivation(c**2).ge(0, by=Choose(x, Eq(x**2, c))),
    "inside another argument": lambda: Derivation(ForAll(Exists(x > y, x), y)).holds(by=Let(y, Witness(y))),
}


@pytest.mark.parametrize("name", BADLY_ARGUED)
def test_a_true_claim_is_not_refuted_by_what_nobody_wrote(name):
    verdict = BADLY_ARGUED[name]().verdict
    assert (verdict.status, verdict.counterexample) == ("unknown", None), verdict.reason
    assert ": in the " in verdict.reason and " = " in verdict.reason


def test_a_false_claim_has_a_counterexample_of_its_own():
    verdict = Derivation(x**2).ge(x, by=Cases(x > 1, x < 0)).verdict
    assert verdict.status == "refuted" and not verdict.claim.subs(verdict.counterexample.values)


def test_a_false_line_is_a_fault_however_deep_it_is_written():
    slip = Witness(y + 1, Derivation(y + 1).gt(y + 2).gt(y))
    assert Derivation(ForAll(Exists(x > y, x), y)).holds(by=Let(y, slip)).status == "refuted"


def test_a_choice_cannot_follow_the_outcome_into_a_mean():
    derivation = Derivation(sl.Var(X)).eq(0, by=Choose(x, Eq(X, x)), why="X is some number")
    assert not derivation.status.is_derived and "x cannot depend on the outcome" in derivation.verdict.reason


def test_an_argument_reads_as_a_lecturer_writes_it():
    said = " ".join(f"{geometric((k, 0, n), k)} {two_cases()} {chosen()}".split())
    for words in ("By induction on k from 0 to n", "For k = 0,", "Suppose that it holds for k. Then"):
        assert words in said
    for words in ("by the induction hypothesis", "Case 1: suppose that x ≥ 0.", "Choose y with f(y)² ≤ c."):
        assert words in said


def test_an_argument_has_a_certificate_and_is_sampled(tmp_path):
    derivation = geometric(n, n)
    sl.save_certificate(derivation, tmp_path / "proof.json")
    assert sl.verify_certificate(tmp_path / "proof.json") and "induction" in derivation.rules
    report = two_cases().simulate()
    assert report.consistent and "case 2" in str(report)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: Derivation(x).le(x, by="cases"),
        lambda: Cases(),
        lambda: Induction(n + 1),
        lambda: Let(x, x > 0),
        lambda: Suppose(Derivation(x > 0)),
        lambda: Derivation(x).le(x + 1, using=hypothesis).status,
        lambda: Derivation(x).le(x + n, by=Induction(n, Derivation(x).le(x + n + 1, using=hypothesis.at(x=1)))).status,
    ],
)
def test_misuse_is_an_error(misuse):
    with pytest.raises(sl.InvalidExpression):
        misuse()
