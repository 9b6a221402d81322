"""What the prover is asked about a hypothesis that cannot be evaluated."""

from fractions import Fraction

import pytest
import sympy as sp

import symlearn as sl
from symlearn.checking.inquiry import Inquiry
from symlearn.exact import Instance, Law, Ruling, judge
from symlearn.exact.machine import Machine
from symlearn.exact.specialising import cases
from symlearn.kernel.binding import apply, lam, transform
from symlearn.kernel.build import FALSE, between, eq, exists, exp, expect, for_range, forall, ite, log
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, REAL, function_sort, node, num, variable
from symlearn.language.translator import Translator

c, f = variable("c"), variable("f", function_sort(REAL, REAL))
X = variable("X", random=True)
THIRDS = (Fraction(1, 3), Fraction(2, 3))
SKEWED = Instance({c: num(3)}, (Law((X,), THIRDS, ((num(2),), (num(-1),))),))


def asked(hypothesis, instance):
    questions = []
    judgement = judge(Statement(FALSE, (hypothesis,)), instance, prove=lambda wanted: questions.append(wanted.claim))
    assert judgement.ruling is Ruling.UNDECIDED
    return questions


def at(formula, point):
    """The ruling on a question, with one value for the variable of each ∀ in it."""

    def visit(part, *_):
        return transform(apply(part.args[0], num(point)), visit) if part.op == "forall" else None

    return judge(Statement(transform(formula, visit)), Instance()).ruling


def test_an_argument_that_the_function_ignores_must_still_have_a_value():
    hypothesis = forall(REAL, lambda t: apply(f, log(c + exp(t))) >= 0)
    (question,) = asked(hypothesis, Instance({c: num(Fraction(-1, 2)), f: lam(REAL, lambda _: num(0))}))
    assert (at(question, 0), at(question, -1)) == (Ruling.HOLDS, Ruling.FAILS)


def test_an_expectation_is_written_as_its_finite_sum():
    (question,) = asked(forall(REAL, lambda t: expect(exp(t * X)) <= exp(c * t**2)), SKEWED)
    assert question.args[-1] == forall(
        REAL, lambda t: THIRDS[0] * exp(t * 2) + THIRDS[1] * exp(t * -1) <= exp(3 * t**2)
    )


@pytest.mark.parametrize(
    ("claim", "holds_at", "fails_at"),
    [
        (lambda t: expect((exp(t) * X - expect(exp(t) * (X + 1))) ** 2) <= 3, 0, Fraction(1, 100)),
        (lambda t: node("variance", exp(t) * X) <= 2, 0, Fraction(1, 100)),
        (lambda t: node("prob", exp(t) < X) >= THIRDS[0], 0, 1),
        (lambda t: node("expect_given", X, exp(t) < X) > 1, 0, 1),
        (lambda t: node("almost_surely", exp(t * X) <= 3), -1, 1),
    ],
    ids=["nested", "variance", "probability", "given an event", "almost surely"],
)
def test_the_question_has_the_truth_of_the_hypothesis(claim, holds_at, fails_at):
    (question,) = asked(forall(REAL, claim), SKEWED)
    assert not question.free
    assert (at(question, holds_at), at(question, fails_at)) == (Ruling.HOLDS, Ruling.FAILS)


def test_a_conditional_expectation_is_not_taken_for_a_function_of_one_value():
    assert asked(forall(REAL, lambda t: expect(node("cond", exp(t * X), X > 5)) > 0), SKEWED) == []


def test_a_hypothesis_with_no_value_somewhere_admits_no_counterexample():
    x, a, g = sp.Symbol("x", real=True), sp.Symbol("a", real=True), sp.Function("g", real=True)
    search = Inquiry(Translator().statement(a >= 0, [sl.ForAll(g(sp.log(a + sp.exp(x))) >= 0, x)])).search
    assert search.run(1) is None and search.passed


def bounded(k):
    return forall(REAL, lambda t: expect(exp(t * X)) <= exp(k * t**2))


def test_a_hypothesis_is_split_into_all_its_cases_and_no_others():
    def split(formula):
        return list(cases(Machine(SKEWED), formula))

    assert split(bounded(1) & bounded(2)) == [bounded(1), bounded(2)]
    assert split(node("named", bounded(1), bounded(2), data=("group", "a"))) == [bounded(1)]
    assert split((c > 0) >> bounded(1)) == [bounded(1)]
    assert split((c < 0) >> bounded(1)) == []
    assert split(for_range(1, 2, bounded)) == [bounded(num(1)), bounded(num(2))]
    assert split(for_range(1, 0, bounded)) == []
    whole = [
        (X > 0) >> bounded(1),
        (log(-c) > 0) >> bounded(1),
        forall(INT, bounded),
        forall(INT, lambda k: eq(k, num(2) ** 30_000) >> bounded(k)),
        for_range(1, node("floor", X), bounded),
        exists(INT, lambda k: between(1, k, 2) & bounded(k)),
    ]
    assert [split(formula) for formula in whole] == [[formula] for formula in whole]


def test_nothing_is_asked_that_cannot_be_written_exactly():
    for atom in (exp(1), num(2**1001)):
        assert asked(bounded(1), Instance({}, (Law((X,), THIRDS, ((atom,), (num(0),))),))) == []
    assert asked(forall(REAL, lambda t: node("independent", exp(t * X), X)), SKEWED) == []


def test_an_event_has_its_own_truth_at_each_atom():
    (question,) = asked(forall(REAL, lambda t: expect(ite(X > 0, exp(t), 0)) < Fraction(1, 2)), SKEWED)
    assert (at(question, 0), at(question, 1)) == (Ruling.HOLDS, Ruling.FAILS)


def test_a_random_part_is_not_taken_at_one_outcome():
    assert asked(forall(REAL, lambda t: exp(t) * X > -1000), SKEWED) == []


def test_a_part_that_is_never_read_need_have_no_value():
    assert len(asked(forall(REAL, lambda t: ite(exp(t) > 0, 1, log(-c)) > 0), SKEWED)) == 1
    assert asked(forall(REAL, lambda t: expect(ite(exp(t) > 0, 1, log(X))) > 0), SKEWED) == []


def test_a_definition_with_a_binder_is_unfolded_under_another():
    (question,) = asked(forall(f.sort, lambda h: node("determined", apply(h, X), X**2)), SKEWED)

    def matches(h, g):
        return eq(apply(h, num(2)), apply(g, num(4))) & eq(apply(h, num(-1)), apply(g, num(1)))

    assert question == forall(f.sort, lambda h: exists(f.sort, lambda g: matches(h, g)))
