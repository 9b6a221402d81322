import pytest
import sympy as sp
from sympy import exp

import symlearn as sl
from symlearn import Derivation, E, P
from symlearn.checking.inquiry import Inquiry
from symlearn.kernel import logic

x, y = sp.symbols("x y", real=True)
t, n = sp.Symbol("t", positive=True), sp.Symbol("n", integer=True, positive=True)
X, Y = sl.RandomVariable("X"), sl.RandomVariable("Y")


def test_the_ends_are_joined_by_the_strongest_relation():
    chain = Derivation(2 * x * y).le(x**2 + y**2).eq(y**2 + sl.Hold(x * x)).lt(x**2 + y**2 + 1)
    assert chain.status == "proved" and chain.claim == (2 * x * y < x**2 + y**2 + 1)


def test_no_suggestion_turns_a_chain_round():
    assert "write ≥ for ≤" in Derivation(2 * t).eq(t + sl.Hold(t)).le(t).verdict.reason
    assert "write ≥" not in Derivation(t).le(2 * t).le(t).verdict.reason
    assert "write ≤ for <" in Derivation(-t).le(0).lt(x**2).verdict.reason


def test_a_false_step_is_recorded_with_its_counterexample():
    start = Derivation((x + y) ** 2).eq(x**2 + 2 * x * y + y**2)
    chain = start.le(x**2 + y**2).le(x**2 + y**2 + 1)
    assert [step.status for step in chain.steps] == ["proved", "refuted", "proved"]
    assert chain.status == "refuted" and chain.verdict.reason.startswith("step 2") and "x = 1" in chain.verdict.reason
    assert start.status == "proved"


def test_a_side_between_must_have_a_value():
    assert Derivation(x).eq(sl.Hold(x**2) / x).eq(x).status == "undefined"


def test_a_mean_between_must_be_shown_to_exist():
    between = Derivation(x, timeout=2).eq(x + E(sl.Hold(X)) - E(X)).eq(x)
    assert between.status != "proved" and "X is integrable" in between.verdict.reason


def test_a_chain_cannot_go_up_and_down():
    with pytest.raises(sl.InvalidExpression, match="both ≤ and ≥"):
        Derivation(x).le(x + 1).ge(x)


def test_an_unmet_hypothesis_is_named():
    A, B = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)
    definite = [sp.Q.positive_definite(A), sp.Q.positive_definite(B)]
    of_mean, means = sp.Determinant((A + B) / 2) ** 2, sp.Determinant(A) * sp.Determinant(B)
    equal = Derivation(of_mean, [*definite, sp.Eq(A, B)]).ge(means)
    chain = Derivation(of_mean, definite, timeout=5).ge(means, using=equal)
    assert equal and chain.status == "tested" and "needs the hypothesis A = B" in chain.verdict.reason


def test_only_what_is_proved_can_be_cited():
    false = Derivation(x**2).ge(x)
    assert Derivation(y**2).ge(y, using=false).status == "refuted"
    hard = sp.Integral(6 * y / (exp(y) - 1), (y, 0, sp.oo)) / sp.pi**2
    unproved = Derivation(hard, timeout=1).le(1)
    assert unproved.status != "proved"
    assert Derivation(2 * hard, timeout=1).le(2, using=unproved).status != "proved"


def test_a_citation_covers_the_cases_in_which_its_hypothesis_holds():
    f = sp.Function("f", real=True)
    above = Derivation(f(x), [sl.ForAll(f(y) <= y, y), x > 0]).le(abs(x))
    whole = Derivation(f(x), sl.ForAll(f(y) <= y, y)).le(abs(x), using=above)
    assert whole


def test_contradictory_hypotheses_are_an_error():
    with pytest.raises(sl.ContradictoryHypotheses, match="x > 1"):
        _ = Derivation(x, given=[x > 1, x < 0]).eq(x + 1).status


def test_a_prover_that_proves_something_else_gets_no_credit(monkeypatch):
    def careless(self, depth):
        self.defined = self.claim = logic.assume(self.statement.claim)

    monkeypatch.setattr(Inquiry, "prove", careless)
    assert not any(step.status == "proved" for step in Derivation(x).lt(x - 1).lt(x - 2).steps)
    assert not sl.check(x**2 > 10**9 * x - 10**30)


def test_a_theorem_of_your_own_is_found_in_other_letters():
    c = sp.Symbol("c", positive=True)

    @sl.theorem
    def one_sided():
        """Cantelli's inequality."""
        shift = sl.Var(X) / t
        return (
            Derivation(P(X - E(X) >= t))
            .le(P((X - E(X) + shift) ** 2 >= (t + shift) ** 2))
            .le(E((X - E(X) + shift) ** 2) / (t + shift) ** 2, using="markov")
            .eq(sl.Var(X) / (sl.Var(X) + t**2))
        )

    verdict = sl.check(P(Y >= E(Y) + 2 * c) <= sl.Var(Y) / (sl.Var(Y) + 4 * c**2), timeout=60)
    assert verdict and verdict.cites == (one_sided,)
    assert (one_sided.name, one_sided.title) == ("one-sided", "One sided")


def test_a_theorem_cannot_prove_itself():
    @sl.theorem
    def circular():
        return Derivation(sp.Integral(6 * y / (exp(y) - 1), (y, 0, sp.oo)) / sp.pi**2, timeout=1).le(1)

    assert circular.status != "proved"


def test_a_broken_theorem_says_so_and_harms_no_other_claim():
    @sl.theorem
    def broken():
        return 3

    assert sl.check(P(X**2 >= t) <= E(X**2) / t, timeout=30)
    with pytest.raises(sl.InvalidExpression, match="must return a Derivation"):
        _ = broken.status


def test_a_pac_bound_is_cited_for_vector_inputs_under_other_names():
    d, K = sp.symbols("d K", integer=True, positive=True)
    D, loss = sl.Distribution("P", inputs=d, labels=(-1, 1)), sl.Loss.zero_one()
    R, L = sl.Risk(loss, D), sl.EmpiricalRisk(loss, sl.Sample(D, n, "T"))
    erm = sl.ERM(sl.HypothesisClass.finite(K, D, "G"), L)
    bound = sl.WithHighProbability(R(erm) <= L(erm) + sp.sqrt(sp.log(K / t) / (2 * n)), t)
    verdict = sl.check(bound, t < 1, using="finite-class-generalization", timeout=60)
    assert verdict and [source.name for source in verdict.cites] == ["finite-class-generalization"]


@pytest.mark.parametrize(
    ("cite", "error", "message"),
    [
        (lambda: Derivation(x).eq(x, using="markow"), sl.UnknownTheorem, "did you mean markov"),
        (lambda: Derivation(x).eq(x, using=3), sl.InvalidExpression, "using= takes"),
        (lambda: sl.catalogue["markov"].at(Z=X), sl.InvalidExpression, "it has X, t"),
    ],
)
def test_a_bad_citation_is_named(cite, error, message):
    with pytest.raises(error, match=message):
        cite()


def test_each_step_is_available_as_sympy_objects():
    first, second = Derivation((x + 1) ** 2).eq(x**2 + 2 * x + 1).ge(2 * x).steps
    assert (first.relation, first.side) == ("eq", x**2 + 2 * x + 1)
    assert second.claim == sp.Ge(first.side, 2 * x, evaluate=False)


def test_a_part_that_is_asked_first_does_not_cite_its_own_theorem():
    @sl.theorem
    def far_out():
        Y = sl.RandomVariable("Y")
        return Derivation(sl.P(Y**2 >= 9)).le(sl.E(Y**2) / 9)

    verdict = far_out.parts[0].verdict
    assert verdict and far_out not in verdict.cites


@pytest.mark.parametrize("start", [x > 5, x])
def test_a_derivation_without_a_step_proves_nothing(start):
    assert Derivation(start).status == "unknown" and ".holds()" in str(Derivation(start).verdict)
