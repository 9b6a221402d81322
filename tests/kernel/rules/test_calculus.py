import pytest

from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    all_of,
    between,
    eq,
    exists,
    exp,
    expect,
    for_range,
    forall,
    ite,
    log,
    ne,
)
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, variable
from symlearn.theories import extrema
from symlearn.theories.calculus import derivatives, limits
from symlearn.theories.functions import HALF, is_integer

a, b, x, n, i = variable("a"), variable("b"), variable("x"), variable("n", INT), variable("i", INT)
X = variable("X", random=True)
F, G = (variable(name, function_sort(REAL, REAL)) for name in "fg")
f, g = apply(F, x), apply(G, x)
M, A, D = (variable(name, matrix_sort(2, 2)) for name in "MAD")


def at(op, body, point=a):
    return node(op, bind(x, body), point)


def near(op, body, side="+-", name=x, point=a):
    return node(op, bind(name, body), point, data=side)


def tends(body, value, side="+-"):
    return near("converges", body, side) & eq(near("limit", body, side), value)


def condition(theorem):
    return theorem.conclusion.args[0] if theorem.conclusion.op == "implies" else TRUE


def test_differentiate(concludes, refuses):
    slope = at("differentiable", log(x)) & eq(at("derivative", log(x)), a**-1 * 1)
    concludes(derivatives.differentiate(bind(x, log(x)), a, ONE), (a > 0) >> slope)
    det = bind(M, node("det", M))
    rate = eq(node("dot", node("gradient", det, A), D), node("det", A) * node("trace", node("inverse", A) @ D))
    concludes(derivatives.differentiate(det, A, D), node("invertible", A) >> (node("differentiable", det, A) & rate))
    refuses(derivatives.differentiate, bind(x, x), a, b)
    refuses(derivatives.differentiate, bind(M, node("entry", A, 0, 0)), A, ONE)
    refuses(derivatives.differentiate, bind(i, i), n, ONE)
    for body in (node("floor", x), expect(x * X), node("sum", bind(i, x), 1, node("floor", x))):
        refuses(derivatives.differentiate, bind(x, body), a, ONE)
    refuses(derivatives.differentiate, bind(x, node("entry", x * A, node("floor", x), 0)), a, ONE)


@pytest.mark.parametrize(
    ("body", "needed"),
    [
        (x**3, TRUE),
        (x**-1, ne(a, 0)),
        (x**HALF, a > 0),
        (b**x, b > 0),
        (x**b, (a > 0) | (is_integer(b) & (ne(a, 0) | (b >= 1)))),
        (exp(log(x)) + x, a > 0),
        (log(x) ** 2, a > 0),
        (f, at("differentiable", f)),
        (node("abs", x), node("or", a > 0, a < 0, eq(a, -a) & eq(1, -1 * ONE))),
        (ite(eq(x, 0), log(x), x), ne(a, 0) | all_of([a > 0, eq(log(a), a), eq(a**-1 * 1, 1)])),
        (node("sum", bind(i, log(x + i)), 1, n), for_range(1, n, lambda k: a + k > 0)),
    ],
    ids=repr,
)
def test_where_a_function_is_differentiable(body, needed):
    assert condition(derivatives.differentiate(bind(x, body), a, ONE)) == needed


def test_one_direction_does_not_glue_the_branches_of_a_function_of_a_matrix():
    trace = node("trace", A)
    assert condition(derivatives.differentiate(bind(M, node("abs", node("trace", M))), A, D)) == (trace > 0) | (
        trace < 0
    )


def test_persists(concludes, refuses):
    for claim, needed in [
        (x >= 0, a > 0),
        (~(x < 0), a > 0),
        (eq(x, 0), FALSE),
        (ne(x, 0), ne(a, 0)),
        (log(x) < b, (log(a) < b) & (a > 0)),
        ((x > 0) & (x < b), (a > 0) & (a < b)),
        ((x > 0) >> (b > 0), (a < 0) | (b > 0)),
        (for_range(1, n, lambda k: x < k), for_range(1, n, lambda k: a < k)),
        (forall(INT, lambda k: (k >= 1) >> (x < 1 / k)), FALSE),
        (forall(INT, lambda k: ((k >= 1) | (k <= n)) >> (x < 1 / k)), FALSE),
        (for_range(1, node("floor", x), lambda k: x < k), FALSE),
        (~node("invertible", x * A), FALSE),
    ]:
        theorem = derivatives.persists(near("eventually", claim))
        concludes(theorem, needed >> near("eventually", claim))
    refuses(derivatives.persists, near("eventually", x < 1, "oo"))


def test_agree_nearby(concludes, refuses):
    agree = near("eventually", eq(f, g)) & eq(apply(F, a), apply(G, a))
    same = eq(at("derivative", f), at("derivative", g))
    concludes(derivatives.agree_nearby(at("derivative", f), bind(x, g)), agree >> same)
    same = eq(near("limit", f, "+"), near("limit", g, "+"))
    concludes(derivatives.agree_nearby(near("limit", f, "+"), bind(x, g)), near("eventually", eq(f, g), "+") >> same)
    refuses(derivatives.agree_nearby, near("limit", 1 / i, "oo", i, ZERO), bind(x, g))
    refuses(derivatives.agree_nearby, at("derivative", f), G)


def test_mean_value(concludes, refuses):
    smooth = forall(REAL, lambda t: between(a, t, b) >> at("differentiable", f, t))
    rise = apply(F, b) - apply(F, a)
    point = exists(REAL, lambda c: all_of([a < c, c < b, eq(rise, at("derivative", f, c) * (b - a))]))
    concludes(derivatives.mean_value(bind(x, f), a, b), ((a < b) & smooth) >> point)
    refuses(derivatives.mean_value, bind(x, x * A), a, b)


def test_eventually_follows(concludes, refuses):
    goal, known = near("eventually", f > 0, "+"), near("eventually", g > 0, "+")
    follows = node("forall", bind(x, (g > 0) >> (f > 0)))
    concludes(derivatives.eventually_follows(goal, known), (follows & known) >> goal)
    refuses(derivatives.eventually_follows, goal, near("eventually", g > 0, "-"))
    refuses(derivatives.eventually_follows, goal, near("eventually", g > 0, "+", point=b))
    on_integers, on_reals = near("eventually", i > 0, "oo", i, ZERO), near("eventually", x > 0, "oo", x, ZERO)
    refuses(derivatives.eventually_follows, on_integers, on_reals)


def test_approach(concludes, refuses):
    for side, place in {"+": a < x, "-": x < a, "+-": ne(x, a), "oo": b < x, "-oo": x < b}.items():
        concludes(limits.approach(near("limit", f, side), b), near("eventually", place, side))
    refuses(limits.approach, at("derivative", f), b)


def test_limit_definition(concludes, refuses):
    within = forall(REAL, lambda eps: (eps > 0) >> near("eventually", node("abs", f - b) < eps))
    concludes(limits.limit_definition(near("limit", f), b), eq(tends(f, b), within))
    refuses(limits.limit_definition, near("grows", f), b)


def test_infinite_limit(concludes, refuses):
    for op, relation in [("grows", "gt"), ("falls", "lt")]:
        beyond = node("forall", bind(b, near("eventually", node(relation, f, b))))
        concludes(limits.infinite_limit(near(op, f)), eq(near(op, f), beyond))
    refuses(limits.infinite_limit, near("limit", f))


def test_continuity(concludes, refuses):
    converges, L = near("converges", f), near("limit", f)
    concludes(limits.continuity(near("limit", x)), tends(x, a))
    concludes(limits.continuity(near("limit", b)), tends(b, b))
    for body, needed, value in [
        (f + b, TRUE, L + b),
        (log(f), L > 0, log(L)),
        (f**-1, ne(L, 0), L**-1),
        (f**b, (L > 0) | ((b > 0) & near("eventually", f >= 0)), L**b),
    ]:
        concludes(limits.continuity(near("limit", body)), all_of([converges, needed]) >> tends(body, value))
    for body in (node("floor", x), node("sign", x), f, expect(x * X)):
        refuses(limits.continuity, near("limit", body))
    refuses(limits.continuity, near("limit", x, "oo"))


def test_lhopital(concludes, refuses):
    slopes = at("derivative", f, x) / at("derivative", g, x)
    smooth = [at("differentiable", f, x), at("differentiable", g, x), ne(at("derivative", g, x), 0)]
    needed = [near("eventually", all_of(smooth)), (tends(f, 0) & tends(g, 0)) | near("grows", g)]
    top, bottom = bind(x, f), bind(x, g)
    same = all_of([*needed, near("converges", slopes)]) >> tends(f / g, near("limit", slopes))
    concludes(limits.lhopital(near("limit", f / g), top, bottom), same)
    same = all_of([*needed, near("falls", slopes)]) >> near("falls", f / g)
    concludes(limits.lhopital(near("falls", f / g), top, bottom), same)
    refuses(limits.lhopital, near("limit", g / f), top, bottom)
    refuses(limits.lhopital, near("converges", f / g), top, bottom)
    refuses(limits.lhopital, near("limit", i / i, "oo", i, ZERO), bind(i, i), bind(i, i))


def test_along_integers(concludes, refuses):
    reals, integers = near("eventually", x > b, "oo", x, ZERO), near("eventually", i > b, "oo", i, ZERO)
    concludes(limits.along_integers(reals), reals >> integers)
    refuses(limits.along_integers, integers)
    refuses(limits.along_integers, near("eventually", x > b, "+", x, ZERO))


def test_exponential_series(concludes, refuses):
    partial = node("sum", bind(i, a**i / node("factorial", i)), 0, n)
    converges, value = (near(op, partial, "oo", n, ZERO) for op in ("converges", "limit"))
    concludes(limits.exponential_series(a), converges & eq(value, exp(a)))
    refuses(limits.exponential_series, A)


def extremum(op):
    return node(op, bind(x, f), bind(x, x > a))


def bounds(op, bound):
    return node("forall", bind(x, (x > a) >> (bound <= f if op == "inf" else f <= bound)))


NONEMPTY = exists(REAL, lambda t: t > a)


@pytest.mark.parametrize("op", ["inf", "sup"])
def test_extremum_bounds(concludes, refuses, op):
    bounded = exists(REAL, lambda c: bounds(op, c))
    concludes(extrema.extremum_bounds(extremum(op)), (NONEMPTY & bounded) >> bounds(op, extremum(op)))
    refuses(extrema.extremum_bounds, node("min", a, b))


@pytest.mark.parametrize(("op", "best"), [("inf", b <= extremum("inf")), ("sup", extremum("sup") <= b)])
def test_best_bound(concludes, refuses, op, best):
    concludes(extrema.best_bound(extremum(op), b), (NONEMPTY & bounds(op, b)) >> best)
    refuses(extrema.best_bound, node("min", a, b), b)
