"""Each lemma is proved and can be found, and the index behaves as a lemma's author expects."""

import pytest
import sympy as sp
from sympy import Eq, Sum, exp

import symlearn as sl
from symlearn import Derivation, E, Exists, ForAll, Norm, proofs
from symlearn.checking import registry
from symlearn.checking.inner import lemmas_of
from symlearn.checking.inquiry import Inquiry
from symlearn.kernel.errors import work_limit
from symlearn.language.translator import Translator

LEMMAS = proofs.LEMMAS
x, y, c = sp.symbols("x y c", real=True)
n, (i, j) = sp.Symbol("n", integer=True, positive=True), sp.symbols("i j", integer=True)
a, b, X, each = sp.IndexedBase("a", real=True), sp.IndexedBase("b", real=True), sl.RandomVariable("X"), (i, 1, n)


def proves(claim, given=(), depth=2):
    inquiry = Inquiry(Translator([claim, *given]).statement(claim, given))
    inquiry.prove(depth)
    proof = inquiry.proof()
    return proof is not None and inquiry.statement.is_proved_by(proof)


@pytest.mark.parametrize("lemma", LEMMAS, ids=lambda lemma: lemma.name)
def test_it_is_proved(lemma):
    assert all(part.proof() for part in lemmas_of(lemma)), [str(part.verdict) for part in lemma.parts]
    assert lemma not in sl.catalogue.values()


@pytest.mark.parametrize("lemma", LEMMAS, ids=lambda lemma: lemma.name)
def test_its_patterns_and_hypotheses_give_each_letter_a_value(lemma):
    in_patterns = {name for pattern in lemma._entry.patterns for name in pattern.free}
    for statement in (part.statement for part in lemmas_of(lemma)):
        assert statement.claim.free & in_patterns
        assert statement.claim.free <= in_patterns.union(*(hypothesis.free for hypothesis in statement.given))


@pytest.fixture
def install(monkeypatch):
    return lambda *lemmas: monkeypatch.setitem(vars(sl.catalogue), "_lemmas", list(lemmas))


def cubic(k=1):
    """A bound that arithmetic alone does not know, and that is false unless k is 1."""

    @sl.lemma(exp(x), title="a cubic bound", routine=True)
    def below_exp():
        return Derivation(exp(x), x >= 0).ge(1 + x + k * x**3 / 6)

    return below_exp


def is_attempted(lemma):
    return any("_attempted" in vars(part) for part in vars(lemma).get("parts", ()))


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (exp(y**2) >= y**6 / 6, []),
        (Sum(exp(a[i]), each) >= Sum(a[i] ** 3, each) / 6, [ForAll(a[i] >= 0, each)]),
        (E(exp(X)) >= E(X**3) / 6, [X >= 0]),
        (exp(y) >= c, [y >= 0, y**3 >= 6 * c]),
    ],
    ids=["a scalar", "under a sum", "under a mean", "with a fact"],
)
def test_a_new_lemma_is_found_with_no_tactic_named(install, claim, given):
    install()
    assert not proves(claim, given, 1)
    install(cubic())
    assert proves(claim, given, 1)


def test_a_false_lemma_proves_nothing(install):
    install(cubic(60))
    assert not proves(exp(y) >= 10 * y**3, [y >= 0], 1)


def test_it_is_built_only_for_its_pattern_and_proved_only_once_it_helps(install):
    install(lemma := cubic())
    assert not proves(sp.sin(y) >= 2 * y, [], 1) and "parts" not in vars(lemma)
    assert not proves(exp(y) >= y**4, [y >= 0], 1) and "parts" in vars(lemma) and not is_attempted(lemma)
    assert not proves(exp(y) >= 1 + y + y**3 / 6 + y**2 / 100, [], 1) and not is_attempted(lemma)
    assert proves(exp(y) >= y**3 / 6, [y >= 0], 1) and is_attempted(lemma)


def test_the_first_claim_to_need_it_does_no_more_work_than_the_next(install):
    install(cubic())
    counts = []
    for _ in range(2):
        with work_limit(10_000) as done:
            assert proves(exp(y) >= y**3 / 6, [y >= 0], 1)
        counts += done
    assert counts[0] == counts[1]


def test_its_proof_sees_only_the_lemmas_before_it():
    with registry.proving(LEMMAS[2]):
        assert registry.lemma_index() == [lemma._entry for lemma in LEMMAS[:2]]
        assert not registry.library(False) and not registry.library(True)


def test_a_lemma_may_conclude_that_something_exists():
    assert proves(Exists(Eq(sl.Sup(a[i] ** 2, each), a[j] ** 2), (j, 1, n)))


def test_a_lemma_may_conclude_that_a_mean_exists(install):
    Y, curve = sl.RandomVariable("Y"), sp.Lambda(x, sp.log(1 + x**2))

    @sl.lemma(sl.Integrable(curve(X)), routine=True)
    def bounded_curve():
        bounded = Derivation(curve(X), X >= 0).le(X)
        return Derivation(sl.Integrable(curve(X)), [X >= 0, sl.Integrable(X)]).holds(using=bounded)

    install()
    assert not proves(sl.Integrable(curve(Y)), [Y >= 0, sl.Integrable(Y)], 0)
    install(bounded_curve)
    assert proves(sl.Integrable(curve(Y)), [Y >= 0, sl.Integrable(Y)], 0)


def test_its_title_is_the_reason_for_a_step():
    u, v = sp.MatrixSymbol("u", n, 1), sp.MatrixSymbol("v", n, 1)
    assert Derivation(sl.Dot(u, v)).le(Norm(u) * Norm(v)).steps[0].why == "Cauchy–Schwarz"


@pytest.mark.parametrize("patterns", [(), (x,), (cubic,)])
def test_it_needs_a_pattern(patterns):
    with pytest.raises(sl.InvalidExpression, match="expressions that call for it"):
        sl.lemma(*patterns)
