"""Which means a statement assumes finite, against the near misses of each condition."""

from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import TRUE, all_of, eq, exists, exp, expect, forall, integrable, log
from symlearn.kernel.definedness import finite
from symlearn.kernel.definitions import bare, plain
from symlearn.kernel.means import assumed_finite, at_witnesses, written_finite
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import REAL, node, num, variable

X, Y, x = variable("X", random=True), variable("Y", random=True), variable("x")
POSITIVE, SMALL = expect(X) > 0, expect(Y) < 1


def bounded_at(t):
    return expect(exp(t * X)) <= 2


SOME, ALL = exists(REAL, bounded_at), forall(REAL, bounded_at)
EVERY = forall(REAL, lambda t: integrable(exp(t * X)))


def test_those_of_the_hypotheses_and_of_the_claim():
    both = integrable(Y) & integrable(X)
    assert assumed_finite(POSITIVE, [SMALL]) == written_finite(POSITIVE, [SMALL]) == both


def test_a_claim_of_integrability_keeps_only_the_means_of_a_comparison_that_it_supposes():
    assert assumed_finite(SMALL >> integrable(X), []) == integrable(Y)
    assert assumed_finite((SMALL | POSITIVE) >> integrable(X), []) == TRUE


def test_integrability_counts_only_where_it_is_asserted_or_denied():
    assert assumed_finite(POSITIVE, [integrable(Y)]) == integrable(X)
    assert assumed_finite(POSITIVE, [~integrable(Y)]) == TRUE
    assert assumed_finite(POSITIVE, [(x > 0) >> integrable(Y)]) == integrable(X)
    assert assumed_finite(POSITIVE & ~integrable(Y), []) == integrable(X)
    assert assumed_finite(POSITIVE, [eq(integrable(Y), x > 0)]) == TRUE
    assert assumed_finite(POSITIVE, [forall(REAL, lambda t: integrable(t * Y) >> (t > 0))]) == TRUE


def test_under_an_existence_only_the_means_that_do_not_read_the_witness():
    assert finite(SOME, True) == finite(~ALL, True) == TRUE
    assert finite(SOME) == finite(~SOME, True) == finite(~ALL) == EVERY
    assert finite(exists(REAL, lambda t: bounded_at(t) & SMALL), True) == integrable(Y)
    assert finite(exists(REAL, lambda t: bounded_at(t) & ALL), True) == TRUE


def test_the_antecedent_of_a_claim_is_read_as_a_hypothesis():
    assert finite(SOME >> (x > 0), True, is_claim=True) == TRUE
    assert finite(SOME >> (x > 0), True) == EVERY


def test_inside_a_value_a_quantifier_is_taken_as_written():
    assert finite(node("indicator", SOME) > 0, False) == TRUE
    assert finite(node("indicator", SOME) > 0) == finite(forall(REAL, lambda _: SOME), False).args[0].args[0] == EVERY


def test_at_a_witness_the_terms_have_values():
    there = exists(REAL, lambda t: all_of([integrable(exp(t * X)), bounded_at(t)]))
    assert [*at_witnesses([SOME, ~ALL, exists(REAL, lambda t: log(t) > 0)])] == [there]
    assert there in Statement(x > 0, (SOME,)).assumptions


def test_names_and_applications_are_unfolded_outside_or_everywhere():
    named = node("named", node("apply", bind(x, x + 1), 2), data=("group",))
    assert bare(named) == plain(named) == apply(bind(x, x + 1), num(2))
    assert bare(exp(named)) == exp(named) != plain(exp(named)) == exp(bare(named))
    assert bare(node("abs", x)) == node("abs", x)
