from symlearn.kernel import logic
from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import FALSE, ONE, TRUE, all_of, eq, exists, exp, for_range, forall, integrable, provided
from symlearn.kernel.build import expect as E
from symlearn.kernel.logic import assume
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, variable
from symlearn.theories.probability import expectation, independence

a, b, i, j, n = variable("a"), variable("b"), variable("i", INT), variable("j", INT), variable("n", INT)
X, Y, W = (variable(name, random=True) for name in "XYW")
N, SEQUENCE = variable("N", INT, random=True), variable("Z", function_sort(INT, REAL), random=True)


def Z(index):
    return apply(SEQUENCE, index)


def AS(claim):
    return node("almost_surely", claim)


def cond(body, given):
    return node("cond", body, given)


def independent(left, right):
    return node("independent", left, right)


def alike(left, right):
    return node("same_law", left, right)


def over(op, body, high=n):
    return node(op, bind(i, body), 1, high)


MUTUAL = node("mutual", bind(i, Z(i)))


def test_almost_surely(concludes):
    both = logic.conjoin(assume(X > 0), assume(a > 0))
    concludes(expectation.almost_surely(both), AS((X > 0) & (a > 0)), AS(X > 0), a > 0)


def test_certain(concludes, refuses):
    concludes(expectation.certain(assume(AS(a > 0))), a > 0, AS(a > 0))
    refuses(expectation.certain, assume(AS(X > 0)))
    refuses(expectation.certain, assume(AS(cond(X, Y) > 0)))
    refuses(expectation.certain, assume(~(a > 0)))


def test_countably_many(concludes, refuses):
    claims = forall(INT, lambda k: k < X)
    concludes(expectation.countably_many(claims), forall(INT, lambda k: AS(k < X)) >> AS(claims))
    refuses(expectation.countably_many, forall(REAL, lambda t: ~eq(X, t)))
    refuses(expectation.countably_many, exists(INT, lambda k: k < X))


def test_almost_equal(concludes, refuses):
    concludes(expectation.almost_equal(E(X), Y), AS(eq(X, Y)) >> eq(E(X), E(Y)))
    concludes(expectation.almost_equal(cond(X, W), Y), AS(eq(X, Y)) >> AS(eq(cond(X, W), cond(Y, W))))
    refuses(expectation.almost_equal, exp(X), Y)


def test_expectation_linear(concludes, refuses):
    body = node("add", a * X, X * Y, b)
    linear = eq(E(body), node("add", a * E(X), E(X * Y), b))
    concludes(
        expectation.expectation_linear(E(body)), (integrable(X) & integrable(X * Y)) >> (integrable(body) & linear)
    )
    scaled = integrable(a * X) & AS(eq(cond(a * X, Y), a * cond(X, Y)))
    concludes(expectation.expectation_linear(cond(a * X, Y)), integrable(X) >> scaled)
    whole = integrable(X + Y) >> (integrable(X + Y) & eq(E(X + Y), E(X + Y)))
    concludes(expectation.expectation_linear(E(X + Y), X + Y), whole)
    refuses(expectation.expectation_linear, node("variance", X + Y))


def test_expectation_of_sum(concludes, refuses):
    body, each = over("sum", Z(i)), for_range(1, n, lambda k: integrable(Z(k)))
    concludes(expectation.expectation_of_sum(E(body)), each >> (integrable(body) & eq(E(body), over("sum", E(Z(i))))))
    given = AS(eq(cond(body, X), over("sum", cond(Z(i), X))))
    concludes(expectation.expectation_of_sum(cond(body, X)), each >> (integrable(body) & given))
    for body in (over("sum", Z(i), N), node("sum", bind(i, Z(i)), N, n), over("product", Z(i))):
        refuses(expectation.expectation_of_sum, E(body))


def test_expectation_nonnegative(concludes, refuses):
    conditions, vanishes = integrable(X) & AS(X >= 0), eq(E(X), 0) >> AS(eq(X, 0))
    concludes(expectation.expectation_nonnegative(E(X)), conditions >> ((E(X) >= 0) & vanishes))
    concludes(expectation.expectation_nonnegative(cond(X, Y)), conditions >> (AS(cond(X, Y) >= 0) & vanishes))
    refuses(expectation.expectation_nonnegative, node("covariance", X, Y))


def test_dominated(concludes, refuses):
    concludes(expectation.dominated(X, Y), (integrable(Y) & AS(node("abs", X) <= node("abs", Y))) >> integrable(X))
    refuses(expectation.dominated, X > 0, Y)


def test_tower(concludes, refuses):
    concludes(expectation.tower(cond(Y, X)), integrable(Y) >> (integrable(cond(Y, X)) & eq(E(cond(Y, X)), E(Y))))
    refuses(expectation.tower, node("expect_given", Y, X > 0))


def test_coarser_tower(concludes, refuses):
    coarser, finer = cond(cond(Y, X), X * X), cond(cond(Y, X * X), X)
    concludes(expectation.coarser_tower(coarser), integrable(Y) >> AS(eq(coarser, cond(Y, X * X))))
    concludes(expectation.coarser_tower(finer), FALSE >> AS(eq(finer, cond(Y, X))))
    refuses(expectation.coarser_tower, cond(X * Y, X))


def test_take_out_known(concludes, refuses):
    def taken(known):
        return AS(eq(cond(known * Y, X), known * cond(Y, X)))

    for known in (X * X, cond(W, X), E(W)):
        concludes(
            expectation.take_out_known(cond(known * Y, X)), (integrable(known * Y) & integrable(Y)) >> taken(known)
        )
    for known in (X + W, cond(X, W), over("sum", X, N), over("sum", W, ONE) + W):
        concludes(expectation.take_out_known(cond(known * Y, X)), FALSE >> taken(known))
    refuses(expectation.take_out_known, cond(X + Y, X))
    refuses(expectation.take_out_known, cond(node("mul", X, Y, W), X))


def test_independent_functions(concludes, refuses):
    given = independent(X, node("tuple", Y, W))

    def both(left, right):
        return independent(left, right) & independent(right, left)

    concludes(independence.independent_functions(assume(given), X * X, Y + W), both(X * X, Y + W), given)
    for left, right in [(X + Y, W), (X, X + Y)]:
        concludes(independence.independent_functions(assume(given), left, right), FALSE >> both(left, right), given)
    refuses(independence.independent_functions, assume(alike(X, Y)), X, Y)


def test_a_name_does_not_change_what_a_variable_determines(concludes):
    def named(meaning, *written):
        return node("named", meaning, *written, data=("group",))

    given = independent(apply(named(SEQUENCE, W), i), named(Y))
    for left, condition in [
        (Z(i), TRUE),
        (named(Z(named(i)), X), TRUE),
        (W, FALSE),
        (Z(j), FALSE),
        (named(X, Z(i)), FALSE),
    ]:
        both = independent(left, Y) & independent(Y, left)
        concludes(independence.independent_functions(assume(given), left, Y), provided(condition, both), given)


def test_disjoint_blocks(concludes, refuses):
    def blocks(left, right):
        return independence.disjoint_blocks(assume(MUTUAL), bind(i, i <= n), left, right)

    concludes(blocks(Z(i), Z(j)), ((i <= n) & ~(j <= n)) >> independent(Z(i), Z(j)), MUTUAL)
    inside, total = for_range(1, n, lambda k: k <= n), over("sum", Z(i))
    concludes(blocks(total, Z(j)), (inside & ~(j <= n)) >> independent(total, Z(j)), MUTUAL)
    for stray in (X, Z(N), over("sum", Z(i), N)):
        concludes(blocks(stray, Z(j)), FALSE >> independent(stray, Z(j)), MUTUAL)
    refuses(independence.disjoint_blocks, assume(MUTUAL), bind(i, Z(i) > 0), Z(i), Z(j))
    refuses(independence.disjoint_blocks, assume(forall(INT, lambda k: Z(k) > 0)), bind(i, i <= n), Z(i), Z(j))


def test_memberwise_functions(concludes, refuses):
    for body, index in [(Z(i) * i, lambda k: k), (Z(n), lambda k: n), (Z(i + 1), lambda k: k + 1)]:
        own = forall(INT, lambda k, index=index: eq(index(k), k))
        theorem = independence.memberwise_functions(assume(MUTUAL), bind(i, body))
        concludes(theorem, own >> node("mutual", bind(i, body)), MUTUAL)
    refuses(independence.memberwise_functions, assume(MUTUAL), bind(a, a))


def test_factorise(concludes, refuses):
    conditions = all_of([independent(X, Y), integrable(X), integrable(Y)])
    concludes(independence.factorise(E(X * Y)), conditions >> (integrable(X * Y) & eq(E(X * Y), E(X) * E(Y))))
    body, each = over("product", Z(i)), for_range(1, n, lambda k: integrable(Z(k)))
    means = eq(E(body), over("product", E(Z(i))))
    concludes(independence.factorise(E(body)), (MUTUAL & each) >> (integrable(body) & means))
    for body in (X + Y, node("mul", X, Y, W), over("product", Z(i), N), node("product", bind(i, Z(i)), N, n)):
        refuses(independence.factorise, E(body))
    refuses(independence.factorise, cond(X * Y, W))


def test_irrelevant_condition(concludes, refuses):
    theorem = independence.irrelevant_condition(cond(Y, X))
    concludes(theorem, (independent(Y, X) & integrable(Y)) >> AS(eq(cond(Y, X), E(Y))))
    refuses(independence.irrelevant_condition, node("expect_given", Y, X > 0))


def test_same_law(concludes, refuses):
    given = assume(alike(X, Y))
    facts = [eq(E(X * X), E(Y * Y)), eq(integrable(X * X), integrable(Y * Y)), alike(X * X, Y * Y)]
    concludes(independence.same_law(given, a * a, a), all_of(facts), alike(X, Y))
    concludes(independence.same_law(given, a > 0, a), eq(AS(X > 0), AS(Y > 0)), alike(X, Y))
    for template, *names in [(a * X, a), (E(a * X), a), (E(W), W), (a, a, b), (n, n), (a,)]:
        refuses(independence.same_law, given, template, *names)
    refuses(independence.same_law, assume(alike(node("tuple", X, W), node("tuple", Y, W))), a, a, a)
    refuses(independence.same_law, assume(eq(X, Y)), a, a)


def test_a_size_is_no_argument_of_a_fixed_function(refuses):
    """Else tr A = tr B, for the unrelated matrices that A becomes at sizes n and n + 0."""
    refuses(independence.same_law, assume(alike(n, n + 0)), node("trace", variable("A", matrix_sort(i, i))), i)


def test_same_law_as(concludes, refuses):
    theorem = independence.same_law_as(assume(alike(X, W)), assume(alike(Y, W)))
    concludes(theorem, alike(X, Y) & alike(W, X), alike(X, W), alike(Y, W))
    refuses(independence.same_law_as, assume(alike(X, W)), assume(alike(Y, Y)))
    refuses(independence.same_law_as, assume(eq(X, W)), assume(alike(Y, W)))
    refuses(independence.same_law_as, assume(alike(X, W)), assume(eq(Y, W)))
