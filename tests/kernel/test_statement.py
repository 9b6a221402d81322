from types import SimpleNamespace

import pytest

from symlearn.kernel import logic
from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import (
    TRUE,
    ZERO,
    all_of,
    between,
    eq,
    exists,
    exp,
    for_range,
    forall,
    integrable,
    ite,
    log,
    ne,
)
from symlearn.kernel.build import expect as E
from symlearn.kernel.definedness import defined, domain, finite, presupposed
from symlearn.kernel.errors import SortError
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import BOOL, INT, REAL, function_sort, matrix_sort, node, variable
from symlearn.theories.functions import HALF

x, y, i, n = variable("x"), variable("y"), variable("i", INT), variable("n", INT)
X, Y = variable("X", random=True), variable("Y", random=True)
A, FUNCTIONS = variable("A", matrix_sort(n, n)), function_sort(REAL, REAL)


def AS(claim):
    return node("almost_surely", claim)


def named(meaning, *written):
    return node("named", meaning, *written, data=("group",))


F, BIG, SMALL, BOTH = variable("f", FUNCTIONS), log(x) > 1, y**-1 < 1, (x > 0) & ne(y, 0)
INFIMUM = node("inf", bind(x, log(x)), bind(x, x > y))


def near(op, body, side):
    return node(op, bind(x, body), y, data=side)


@pytest.mark.parametrize(
    ("term", "condition"),
    [
        (0 * log(x), x > 0),
        (y / x, ne(x, 0)),
        (x**0, TRUE),
        (x**HALF, x >= 0),
        (x**-HALF, x > 0),
        (node("factorial", n), n >= 0),
        (node("inverse", A), node("invertible", A)),
        (node("entry", A, i, 0), all_of([between(0, i, n - 1), between(0, ZERO, n - 1)])),
        (ite(y > 0, log(x), 1 / x), ((y > 0) >> (x > 0)) & (~(y > 0) >> ne(x, 0))),
        (node("sum", bind(i, log(i)), 1, n), for_range(1, n, lambda k: k > 0)),
        (E(log(X)), AS(X > 0) & integrable(log(X))),
        (node("variance", X), integrable(X) & integrable(X**2)),
        (node("covariance", X, Y), all_of(map(integrable, (X, Y, X * Y)))),
        (node("expect_given", X, Y > 0), integrable(node("indicator", Y > 0) * X) & ne(node("prob", Y > 0), 0)),
        (near("limit", log(x), "+"), near("eventually", x > 0, "+") & near("converges", log(x), "+")),
        (
            node("derivative", bind(x, log(x)), y),
            all_of([y > 0, near("eventually", x > 0, "+-"), node("differentiable", bind(x, log(x)), y)]),
        ),
        (node("apply", node("apply", bind(x, bind(y, y)), log(x)), 1), x > 0),
        (node("apply", named(bind(x, y), log(y)), log(x)), x > 0),
        (node("apply", bind(F, apply(F, 2 + x * x)), bind(y, log(y))), 2 + x * x > 0),
        (named(node("apply", bind(x, y), ZERO), log(y)), TRUE),
        (apply(bind(x, E(x * Y)), log(X)), (X > 0) & apply(bind(x, integrable(x * Y)), log(X))),
        (BIG & SMALL, node("or", BOTH, (x > 0) & ~BIG, ne(y, 0) & ~SMALL)),
        (BIG | SMALL, node("or", BOTH, (x > 0) & BIG, ne(y, 0) & SMALL)),
        (BIG >> SMALL, node("or", BOTH, (x > 0) & ~BIG, ne(y, 0) & SMALL)),
        (node("sum", bind(i, i), 1, node("factorial", n)), n >= 0),
        (INFIMUM, all_of([node("forall", bind(x, (x > y) >> (x > 0))), domain(INFIMUM)])),
        (
            node("integral", bind(x, log(x)), y, 1),
            node("forall", bind(x, (((y < x) & (x < 1)) | ((x > 1) & (x < y))) >> (x > 0)))
            & node("has_integral", bind(x, log(x)), y, 1),
        ),
        (apply(bind(x, E(log(x) + Y)), X), apply(bind(x, (x > 0) & integrable(log(x) + Y)), X)),
    ],
    ids=repr,
)
def test_where_a_term_has_a_value(term, condition):
    assert defined(term) == condition


ALL_POSITIVE = for_range(1, n, lambda k: log(x + k) > 0)


@pytest.mark.parametrize(
    "hypothesis",
    [
        exists(REAL, lambda t: eq(log(t), 0)),
        ~ALL_POSITIVE,
        ALL_POSITIVE >> (y > 0),
        (y > 0) | ~ALL_POSITIVE,
        eq(ite(ALL_POSITIVE, x, y), 0),
        ~AS(log(X) > 0),
        (y > 0) >> ~ALL_POSITIVE,
        eq(ite(~ALL_POSITIVE, x, y), 0),
        node("apply", bind(x, y > 0), node("indicator", ALL_POSITIVE)),
        node("named", ~ALL_POSITIVE, data=("group",)),
        forall(REAL, lambda s: exists(REAL, lambda t: eq(log(t), s))),
        forall(FUNCTIONS, lambda f: eq(E(apply(f, X)), E(apply(f, Y)))),
    ],
    ids=repr,
)
def test_a_hypothesis_that_one_case_settles_does_not_define_the_other_cases(hypothesis):
    assert defined(hypothesis) != TRUE
    assert Statement(y > 0, (hypothesis,)).assumptions == (hypothesis,)


@pytest.mark.parametrize(
    "hypothesis",
    [
        log(x) > 0,
        ~node("positive_definite", log(x) * A),
        (y > 0) & ALL_POSITIVE,
        ALL_POSITIVE,
        (y > 0) >> ALL_POSITIVE,
        ~~ALL_POSITIVE,
        ~exists(REAL, lambda t: log(t * t + x) < 0),
    ],
    ids=repr,
)
def test_a_hypothesis_that_takes_every_case_defines_them_all(hypothesis):
    assert presupposed(hypothesis) == defined(hypothesis) != TRUE


def test_an_expectation_is_assumed_finite_only_where_it_is_read():
    small, mean = exp(x * X), E(exp(x * X)) <= 2
    assert finite((x < 1) >> mean) == (x < 1) >> integrable(small)
    assert finite(mean | (x >= 1)) == ~(x >= 1) >> integrable(small)
    assert finite(node("exists", bind(x, (x < 1) & mean))) == node("forall", bind(x, (x < 1) >> integrable(small)))
    assert Statement((x < 1) & mean).assumptions == (integrable(small),)
    assert finite(node("prob", X > 0) <= 1) == TRUE
    assert finite(mean >> (x < 1)) == finite(mean & (X < 1)) == finite(apply(F, E(small)) > 0) == integrable(small)
    assert finite(node("prob", (X < 1) >> mean) > 0) == AS((X < 1) >> integrable(small))


def test_nothing_is_assumed_finite_of_all_functions():
    mean = E(apply(F, X))
    risk, every = bind(F, mean), bind(F, TRUE)
    for term in (
        node("inf", risk, every),
        node("exists", bind(F, (x > 0) >> (mean > 0))),
        node("forall", bind(F, mean > 0)),
    ):
        assert finite(term) == TRUE
    member = variable("H", function_sort(FUNCTIONS, BOOL))
    members = node("forall", bind(F, apply(member, F) >> integrable(apply(F, X))))
    assert finite(node("inf", risk, bind(F, apply(member, F)))) == members


def test_what_a_limit_needs_everywhere_is_said_outright():
    moving = near("eventually", integrable(x * Y), "+")
    assert finite(near("limit", E(X) + E(x * Y), "+")) == integrable(X) & moving
    assert finite(near("limit", E(X) / x, "oo")) == integrable(X)
    assert defined(near("limit", log(y), "-")) == (y > 0) & near("converges", log(y), "-")


def test_the_goal_holds_the_claim_and_that_it_has_a_value():
    statement = Statement(log(X) > y, (X > 1, log(y) > 0))
    assert statement.goal == AS((X > 0) & (log(X) > y))
    assert statement.assumptions == (AS(X > 1), log(y) > 0, y > 0)


def test_only_a_theorem_of_the_goal_from_the_assumptions_is_a_proof():
    theorem = logic.assume(x > 0)
    assert Statement(x > 0, (x > 0,)).is_proved_by(theorem)
    assert not Statement(x > 0).is_proved_by(theorem)
    assert not Statement(x > 1, (x > 0,)).is_proved_by(theorem)
    assert not Statement(x > 0).is_proved_by(SimpleNamespace(hypotheses=frozenset(), conclusion=x > 0))
    with pytest.raises(SortError):
        Statement(x > 0, (x,))
    with pytest.raises(SortError):
        Statement(bind(x, x > 0).args[0])
    assert Statement(x > 0).assumptions == ()


def test_a_range_may_ask_for_integrability_but_hides_no_assertion_of_it():
    within, mean = integrable(apply(F, X)), E(X) > y
    ranging = node("forall", bind(F, within >> (apply(F, x) > 0)))
    least = node("inf", bind(F, apply(F, x)), bind(F, within)) < 0
    assert Statement(mean, (ranging,)).finite_means == Statement(mean, (least,)).finite_means == integrable(X)
    assert Statement(mean & node("forall", bind(F, ~within >> (y > 0)))).finite_means == TRUE
    assert Statement(mean & (node("inf", bind(x, x), bind(x, (x > 1) | ~integrable(X))) > 0)).finite_means == TRUE
