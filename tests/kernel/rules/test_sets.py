import pytest

from symlearn.exact import Instance, Ruling, judge
from symlearn.kernel import logic
from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import TRUE, all_of, between, eq, exists, expect, for_range, forall, ite, log, ne
from symlearn.kernel.definedness import defined, domain
from symlearn.kernel.errors import RuleError
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import BOOL, INT, REAL, function_sort, matrix_sort, node, num, variable
from symlearn.theories import sets

a, b, i, k = (variable(name, INT) for name in "abik")
x, y, X = variable("x"), variable("y"), variable("X", random=True)
f, g = (variable(name, function_sort(REAL, REAL)) for name in "fg")
e, B = variable("e", function_sort(INT, REAL)), variable("B", function_sort(REAL, BOOL))
S, VALUE = bind(x, eq(x, y) | eq(x, 1)), bind(x, apply(f, x))
SUM, FINITE, CARD = node("set_sum", VALUE, S), node("finite", S), node("card", S)
NATURALS = bind(i, i >= 0)


def covers(item, low, high):
    return forall(REAL, lambda x: apply(S, x) >> exists(INT, lambda k: between(low, k, high) & eq(x, item(k))))


def first_time(item, low, k):
    return apply(S, item(k)) & for_range(low, k - 1, lambda j: ne(item(j), item(k)))


def test_sum_along(concludes, refuses):
    def item(k):
        return apply(e, k)

    along = node("sum", bind(k, ite(first_time(item, a, k), apply(f, item(k)), 0)), a, b)
    concludes(sets.sum_along(SUM, e, a, b), covers(item, a, b) >> (FINITE & eq(SUM, along)))
    refuses(sets.sum_along, node("sup", VALUE, S), e, a, b)
    refuses(sets.sum_along, SUM, e, x, b)
    refuses(sets.sum_along, sets.count(NATURALS), e, a, b)


def test_enumeration(concludes, refuses):
    def item(k):
        return apply(e, k)

    once = for_range(1, CARD, lambda k: first_time(item, num(1), k))
    concludes(sets.enumeration(FINITE), FINITE >> node("exists", bind(e, covers(item, num(1), CARD) & once)))
    refuses(sets.enumeration, node("exists", S))


def test_a_list_is_not_chosen_for_each_set_at_once():
    """The list of {y, 1} may be named only while y is fixed."""
    existence = logic.modus_ponens(sets.enumeration(FINITE), logic.assume(FINITE))
    said = logic.assume(apply(existence.conclusion.args[0], e))
    with pytest.raises(RuleError):
        logic.generalise(said, y)
    with pytest.raises(RuleError):
        logic.choose(existence, e, said)


def test_power_set(concludes, refuses):
    subsets = bind(B, forall(REAL, lambda x: apply(B, x) >> apply(S, x)))
    counted = node("finite", subsets) & eq(node("card", subsets), num(2) ** CARD)
    concludes(sets.power_set(FINITE), FINITE >> counted)
    refuses(sets.power_set, node("exists", S))


def test_extensionality(concludes, refuses):
    concludes(sets.extensionality(eq(f, g)), forall(REAL, lambda x: eq(apply(f, x), apply(g, x))) >> eq(f, g))
    refuses(sets.extensionality, node("ne", f, g))
    refuses(sets.extensionality, eq(x, y))
    refuses(sets.extensionality, eq(node("tuple", x, x), node("tuple", y, y)))


@pytest.mark.parametrize(
    "parts",
    [
        ("finite", VALUE),
        ("card", VALUE),
        ("set_sum", S, S),
        ("set_sum", VALUE, VALUE),
        ("set_sum", VALUE, NATURALS),
        ("set_sum", bind(x, variable("M", matrix_sort(2, 2))), S),
    ],
)
def test_an_operator_on_sets_refuses_other_sorts(parts):
    with pytest.raises(RuleError):
        node(*parts)


def test_a_cardinality_is_a_sum_of_ones():
    assert logic.unfold(CARD).conclusion == eq(CARD, node("set_sum", bind(x, num(1)), S))
    assert (CARD.sort, SUM.sort) == (INT, REAL)


def test_a_sum_has_a_value_where_its_set_is_finite_and_each_term_has_one():
    positive = forall(REAL, lambda x: apply(S, x) >> (x > 0))
    assert defined(node("set_sum", bind(x, log(x)), S)) == all_of([positive, FINITE])
    assert defined(CARD) == domain(CARD) == FINITE


def test_the_naturals_are_not_fewer_than_themselves():
    """Were ℕ listed, it would have one member more than its image under i ↦ i + 1, and also as many."""
    size, later = node("card", NATURALS), node("card", bind(i, i >= 1))
    for claim in (size < size, later < size, eq(size, size)):
        assert node("finite", NATURALS) in Statement(claim).goal.args
        assert judge(Statement(claim), Instance()).ruling is Ruling.UNDEFINED
    covered = sets.sum_along(sets.count(NATURALS), bind(i, i), num(0), num(1000)).conclusion.args[0]
    assert judge(Statement(covered), Instance()).ruling is Ruling.FAILS
    assert sets.enumeration(node("finite", NATURALS)).conclusion.args[0] == node("finite", NATURALS)


def test_a_member_of_a_random_set_is_not_averaged_over():
    chancy, mean = bind(x, eq(x, X)), bind(x, expect(x * X))
    theorem = sets.sum_along(node("set_sum", mean, chancy), bind(k, X), num(1), num(1))
    assert node("apply", mean, X) in theorem.conclusion.subterms()
    assert sets.enumeration(node("finite", chancy)).conclusion.args[1].random


@pytest.mark.parametrize(
    ("member", "size"),
    [
        (bind(x, eq(x, 1) | eq(x, 2) | eq(x, 1)), 2),
        (bind(x, eq(x * x, 4)), 2),
        (bind(x, x * x < 0), 0),
        (bind(i, i * i <= 10), 7),
        (bind(i, between(3, i, 1)), 0),
        (bind(i, eq(i, num(1) / 2) | eq(i, 2)), 1),
        (bind(y, node("exists", bind(i, between(-2, i, 2) & eq(y, i * i)))), 3),
        (bind(f, eq(f, bind(x, x)) | eq(f, bind(x, 2 * x)) | eq(f, bind(y, y))), 2),
        (bind(B, eq(B, bind(x, eq(x, 1) | eq(x, 2))) | eq(B, bind(x, eq(x, 2) | eq(x, 1)))), 1),
        (sets.subsets(bind(x, eq(x, 1) | eq(x, 2) | eq(x, 1))), 4),
        (sets.subsets(bind(i, between(1, i, 4) & ne(i, 2))), 8),
    ],
)
def test_the_evaluator_counts_each_member_once(member, size):
    assert judge(Statement(node("finite", member) & eq(node("card", member), size)), Instance()).ruling is Ruling.HOLDS


@pytest.mark.parametrize(
    ("claim", "ruling"),
    [
        (node("finite", bind(x, between(0, x, 1))), Ruling.FAILS),
        (node("finite", bind(i, i < 0)), Ruling.FAILS),
        (node("finite", bind(x, TRUE)), Ruling.FAILS),
        (node("finite", bind(i, between(0, i, 2) & (1 / i > 0))), Ruling.UNDEFINED),
        (node("finite", bind(x, (x > 0) | (eq(x, -5) & (1 / (x + 5) > 0)))), Ruling.UNDEFINED),
        (node("set_sum", bind(i, 1 / i), bind(i, between(0, i, 2))) > 0, Ruling.UNDEFINED),
        (node("set_sum", bind(i, 1 / i), bind(i, between(0, i, 2) & (i > 0))) > 1, Ruling.HOLDS),
        # One function, written in two ways that the evaluator cannot tell to be the same.
        (eq(node("card", bind(f, eq(f, bind(x, x + x)) | eq(f, bind(x, 2 * x)))), 2), Ruling.UNDECIDED),
    ],
)
def test_the_evaluator_on_sets_that_are_infinite_or_have_gaps(claim, ruling):
    assert judge(Statement(claim), Instance()).ruling is ruling
