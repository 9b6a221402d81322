"""Stretches, functions of a variable, freezing, product laws and independent copies."""

import pytest

from symlearn.kernel import logic
from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import FALSE, TRUE, all_of, between, eq, exists, for_range, forall, integrable, ite
from symlearn.kernel.build import expect as E
from symlearn.kernel.definedness import defined
from symlearn.kernel.errors import RuleError, SortError
from symlearn.kernel.logic import assume
from symlearn.kernel.terms import BOOL, INT, REAL, Sort, function_sort, matrix_sort, node, num, variable
from symlearn.theories import lists
from symlearn.theories.probability import conditioning, products
from symlearn.theories.probability.conditioning import determined
from symlearn.theories.probability.measurability import determined_by

a, x = variable("a"), variable("x")
i, j, k, n = (variable(name, INT) for name in "ijkn")
X, Y, V, W, C = (variable(name, random=True) for name in "XYVWC")
N = variable("N", INT, random=True)
ZS, US = (variable(name, function_sort(INT, REAL), random=True) for name in "ZU")
NEVER = forall(REAL, lambda _: FALSE)


def Z(index):
    return node("apply", ZS, index)


def U(index):
    return node("apply", US, index)


def stretch(body, low=1, high=n):
    return node("stretch", bind(i, body), low, high)


def AS(claim):
    return node("almost_surely", claim)


def cond(body, given):
    return node("cond", body, given)


def pair(*parts):
    return node("tuple", *parts)


def independent(left, right):
    return node("independent", left, right)


def alike(left, right):
    return node("same_law", left, right)


def mutual(body):
    return node("mutual", bind(i, body))


def test_the_sorts_of_lists():
    reals, integers = stretch(Z(i)), stretch(i)
    assert reals.sort == Sort("list", parts=(REAL,)) and node("member", integers, 1).sort == INT
    assert integers.sort.fits(reals.sort) and not reals.sort.fits(integers.sort) and not pair(a).sort.fits(reals.sort)
    for parts in (("length", a), ("member", pair(a), 1), ("stretch", bind(x, x), 1, n)):
        with pytest.raises(SortError):
            node(*parts)


def test_a_list_has_a_value_where_its_members_have():
    assert defined(stretch(1 / Z(i))) == for_range(1, n, lambda i: defined(1 / Z(i)))
    assert defined(node("member", stretch(Z(i)), k)) == between(1, k, node("length", stretch(Z(i))))


def test_members_of(concludes):
    whole = stretch(Z(i), j)
    length, member = eq(node("length", whole), node("max", n - j + 1, 0)), eq(node("member", whole, k), Z(j + k - 1))
    concludes(lists.members_of(whole, k), length & (between(1, k, n - j + 1) >> member))
    with pytest.raises(RuleError, match="expected stretch"):
        lists.members_of(node("sum", bind(i, Z(i)), 1, n), k)


def test_same_members(concludes, refuses):
    def count(low, high):
        return node("max", high - low + 1, 0)

    ours, theirs, later = stretch(Z(i)), stretch(U(i), 1, k), stretch(U(i), j, k)
    agree = for_range(1, n, lambda i: eq(Z(i), U(i)))
    concludes(lists.same_members(ours, theirs), (eq(count(1, n), count(1, k)) & agree) >> eq(ours, theirs))
    agree = for_range(1, n, lambda i: eq(Z(i), U(i - 1 + j)))
    concludes(lists.same_members(ours, later), (eq(count(1, n), count(j, k)) & agree) >> eq(ours, later))
    total = node("sum", bind(i, Z(i)), 1, n)
    refuses(lists.same_members, total, total.with_args(bind(i, U(i)), num(1), n))
    for sides in ((total, ours), (ours, total)):
        with pytest.raises(RuleError, match="expected stretch"):
            lists.same_members(*sides)


def test_a_stretch_determines_just_its_members():
    given = stretch(Z(i), 1, k)
    assert determined_by(Z(j) * a, given) == between(1, j, k)
    assert determined_by(Z(j), pair(given, stretch(Z(i), n, n))) == (between(1, j, k) | between(n, j, n))
    assert determined_by(Z(N), given) == determined_by(U(j), given) == FALSE
    assert determined_by(Z(j), stretch(Z(i), 1, N)) == determined_by(Z(j), stretch(Z(i), N, k)) == FALSE
    assert determined_by(Z(j), node("sum", bind(i, Z(i)), 1, k)) == FALSE
    assert determined_by(stretch(Z(i)), given) == for_range(1, n, lambda i: between(1, i, k))
    for ends in ((1, N), (N, n)):
        assert determined_by(stretch(Z(i), *ends), ZS) == FALSE


def test_a_replaced_member_is_not_read():
    given = stretch(Z(i), 1, k)
    cases = for_range(1, n, lambda i: all_of([eq(i, j) >> FALSE, ~eq(i, j) >> between(1, i, k)]))
    assert determined_by(stretch(ite(eq(i, j), X, Z(i))), given) == cases
    assert determined_by(stretch(ite(X > 0, a, Z(i))), ZS) == for_range(1, n, lambda _: FALSE)
    mixed = ite(i <= j, U(i), Z(i))
    assert determined_by(stretch(mixed), stretch(mixed, 1, k)) == for_range(1, n, lambda i: between(1, i, k))


def test_a_stretch_determines_the_column_of_its_members():
    column = node("matrix", bind(i, bind(j, Z(i + 1))), data=matrix_sort(n, 1))
    inside = for_range(0, n - 1, lambda i: for_range(0, num(1) - 1, lambda _: between(1, i + 1, k)))
    assert determined_by(column, stretch(Z(i), 1, k)) == inside
    assert determined_by(column, X) == forall(INT, lambda _: forall(INT, lambda _: FALSE))


def test_a_function_of_a_variable_is_one_almost_surely():
    meaning = exists(function_sort(REAL, REAL), lambda g: AS(eq(X, apply(g, W))))
    assert logic.unfold(determined(X, W)).conclusion.args[1] == meaning and not determined(X, W).random


def test_written_in(concludes):
    concludes(conditioning.written_in(W * W + a, W), determined(W * W + a, W))
    concludes(conditioning.written_in(X * W, W, X), determined(X, W) >> determined(X * W, W))
    concludes(conditioning.written_in(X * Y, W, X), FALSE >> determined(X * Y, W))


def test_same_information(concludes, refuses):
    conditions = all_of([integrable(Y), determined(V, W), determined(W, V)])
    concludes(conditioning.same_information(cond(Y, V), W), conditions >> AS(eq(cond(Y, V), cond(Y, W))))
    refuses(conditioning.same_information, node("expect_given", Y, V > 0), W)


def test_irrelevant_part(concludes, refuses):
    conditions = integrable(Y) & independent(pair(Y, W), V)
    concludes(conditioning.irrelevant_part(cond(Y, W), V), conditions >> AS(eq(cond(Y, pair(W, V)), cond(Y, W))))
    refuses(conditioning.irrelevant_part, node("expect_given", Y, W > 0), V)


def test_independence_passes(concludes, refuses):
    apart = independent(V, W)
    concludes(conditioning.independence_passes(assume(apart), X), determined(X, V) >> independent(X, W), apart)
    refuses(conditioning.independence_passes, assume(alike(V, W)), X)


def test_constant_independent(concludes):
    concludes(conditioning.constant_independent(a, X), independent(a, X))
    concludes(conditioning.constant_independent(X, X), FALSE >> independent(X, X))
    empty = for_range(1, n, lambda _: FALSE)
    concludes(conditioning.constant_independent(stretch(Z(i)), X), empty >> independent(stretch(Z(i)), X))


def frozen(given, other):
    """What freezing says of X · other."""

    def at(body):
        return node("apply", bind(x, body), X)

    whole, finite = X * other, AS(at(integrable(x * other)))
    fubini = integrable(whole) >> (finite & AS(eq(cond(whole, given), at(E(x * other)))))
    return fubini & ((finite & integrable(at(E(node("abs", x * other))))) >> integrable(whole))


def test_freezing(concludes, refuses):
    apart = independent(W, Y)
    concludes(conditioning.freezing(assume(apart), bind(x, x * Y), X), determined(X, W) >> frozen(W, Y), apart)
    refuses(conditioning.freezing, assume(alike(W, Y)), bind(x, x * Y), X)


def test_freezing_without_independence_does_not_give_the_square_of_the_mean():
    theorem = conditioning.freezing(assume(independent(X, Y)), bind(x, x * X), X)
    assert theorem.conclusion == (determined(X, X) & NEVER) >> frozen(X, X)


def test_freezing_needs_more_than_pairwise_independence():
    """Of fair signs with V = X Y, each two are independent, but E[X Y V | X] is 1, not 0."""
    for other in (Y, V):
        theorem = conditioning.freezing(assume(independent(X, other)), bind(x, x * (Y * V)), X)
        assert theorem.conclusion == (determined(X, X) & NEVER) >> frozen(X, Y * V)


def test_law_by_events(concludes):
    def agree(event):
        return eq(node("prob", apply(event, N)), node("prob", apply(event, Y)))

    concludes(products.law_by_events(N, Y), forall(function_sort(REAL, BOOL), agree) >> alike(N, Y))


def test_independent_pairs(concludes, refuses):
    apart = independent(pair(X, Y), pair(V, W))
    within = independent(X, Y) & independent(V, W)
    concludes(products.independent_pairs(assume(apart)), within >> independent(pair(X, V), pair(Y, W)), apart)
    for claim in (alike(*apart.args), independent(X + Y, pair(V, W)), independent(pair(X, Y, C), pair(V, W))):
        refuses(products.independent_pairs, assume(claim))


def test_the_columns_of_a_family():
    on_reals, rows = variable("h", function_sort(REAL, REAL)), variable("r", function_sort(INT, ZS.sort), random=True)
    assert products.columns(bind(i, pair(Z(i), U(i)))) == pair(ZS, US)
    for body in (Z(i + 1), Z(i) * 2, node("apply", on_reals, i), apply(rows, i, i), node("pow", a, i)):
        assert products.columns(bind(i, body)) == bind(i, body)


def test_paired_families(concludes, refuses):
    first, second = mutual(Z(i)), mutual(U(i))
    both = independent(ZS, US) >> mutual(pair(Z(i), U(i)))
    concludes(products.paired_families(assume(first), assume(second)), both, first, second)
    every = assume(node("forall", bind(i, Z(i) > 0)))
    refuses(products.paired_families, every, assume(second))
    refuses(products.paired_families, assume(first), every)


def test_grouping(concludes, refuses):
    family = assume(mutual(Z(i)))
    own = forall(INT, lambda i: eq(i + 1 - 1, i))
    concludes(products.grouping(family, bind(j, j - 1), bind(i, Z(i + 1))), own >> mutual(Z(i + 1)), mutual(Z(i)))
    assert products.grouping(family, bind(j, j), bind(i, X)).conclusion == forall(INT, lambda _: FALSE) >> mutual(X)
    refuses(products.grouping, family, bind(j, j + N), bind(i, Z(i)))
    refuses(products.grouping, assume(node("forall", bind(i, Z(i) > 0))), bind(j, j), bind(i, Z(i)))


def test_redrawn(concludes, refuses):
    family, changed = assume(mutual(Z(i))), ite(eq(i, k), X, Z(i))
    concludes(products.redrawn(family, bind(i, changed)), independent(X, ZS) >> mutual(changed), mutual(Z(i)))
    cases = (i <= k, eq(j, k), eq(i, i), eq(i, N))
    others = (ite(eq(i, k), U(i), Z(i)), ite(eq(i, k), X, Z(k)), pair(eq(i, k), X, Z(i)))
    for body in (*(ite(case, X, Z(i)) for case in cases), *others):
        refuses(products.redrawn, family, bind(i, body))
    refuses(products.redrawn, assume(node("forall", bind(i, Z(i) > 0))), bind(i, ite(eq(i, k), X > 0, Z(i) > 0)))


def test_sequence_law(concludes, refuses):
    memberwise = mutual(U(i)) & forall(INT, lambda i: alike(U(i), Z(i)))
    concludes(products.sequence_law(assume(mutual(Z(i))), bind(i, U(i))), eq(alike(US, ZS), memberwise), mutual(Z(i)))
    refuses(products.sequence_law, assume(node("forall", bind(i, Z(i) > 0))), bind(i, U(i) > 0))


def supposing(conclusion, *hypotheses):
    """The conclusion, which is the first of the hypotheses unless it is truth."""
    proof = logic.conjoin() if conclusion == TRUE else assume(conclusion)
    return logic.conjunct(logic.conjoin(proof, *map(assume, hypotheses)), 0)


def test_independent_copy(concludes, refuses):
    theorem = supposing(E(X) > 0, alike(C, X), independent(C, pair(X, Y)))
    concludes(products.independent_copy(theorem, C, X, pair(X, Y)), E(X) > 0, E(X) > 0)
    refuses(products.independent_copy, theorem, C, X, X)
    refuses(products.independent_copy, theorem, C, Y, pair(X, Y))


@pytest.mark.parametrize(
    ("copy", "original", "others"),
    [
        (X, X, Y),
        (C, X, C),
        (C, C + 1, X),
        (a, X, X),
        (C * C, X, X),
        (N, X, X),
        (pair(C, C), pair(X, Y), X),
        (pair(C, X), pair(Y, W), X),
    ],
    ids=repr,
)
def test_a_copy_that_need_not_exist_is_refused(refuses, copy, original, others):
    theorem = supposing(TRUE, alike(copy, original), independent(copy, others))
    refuses(products.independent_copy, theorem, copy, original, others)


def test_a_copy_in_the_conclusion_or_a_hypothesis_would_be_independent_of_itself(refuses):
    refuses(products.independent_copy, assume(independent(C, X)), C, X, X)
    refuses(products.independent_copy, supposing(TRUE, alike(C, X), independent(C, X), AS(eq(C, X))), C, X, X)
