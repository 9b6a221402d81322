from fractions import Fraction

import pytest

from symlearn.exact import Instance, Ruling, judge
from symlearn.kernel.binding import apply, bind
from symlearn.kernel.build import ONE, TRUE, ZERO, all_of, between, eq, exp, expect, forall, integrable, ite, magnitude
from symlearn.kernel.errors import SortError
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, variable
from symlearn.theories import functions
from symlearn.theories.calculus import derivatives, limits
from symlearn.theories.functions import HALF, is_integer
from symlearn.theories.integrals import densities, euler, intervals, totals

a, b, c, x, y = map(variable, "abcxy")
k, n = variable("k", INT), variable("n", INT)
X = variable("X", random=True)
F, G = (variable(name, function_sort(REAL, REAL)) for name in "fg")
f, g = apply(F, x), apply(G, x)


def integral(body, low=a, high=b, name=x, prefix=""):
    function = bind(name, body)
    if low is None or high is None:
        end, ray = (ZERO, "line") if low is high else (high, "-oo") if low is None else (low, "oo")
        return node(f"{prefix}infinite_integral", function, end, data=ray)
    return node(f"{prefix}integral", function, low, high)


def has(body, low=a, high=b, name=x):
    return integral(body, low, high, name, "has_")


def series(body, low=1):
    return node("series", bind(k, body), low)


def converges(body):
    return node("converges", bind(n, node("sum", bind(k, body), 1, n)), 0, data="oo")


def every(claim, name=x):
    return node("forall", bind(name, claim))


def inside(claim, low=a, high=b, name=x):
    return every((((low < name) & (name < high)) | ((high < name) & (name < low))) >> claim, name)


def near(op, body, side, point=ZERO, name=x):
    return node(op, bind(name, body), point, data=side)


def tends(body, value, *approach):
    return near("converges", body, *approach) & eq(near("limit", body, *approach), value)


def at(op, body, point=x):
    return node(op, bind(x, body), point)


def continuous(point):
    return at("differentiable", f, point) | tends(f, apply(F, point), "+-", point)


def ruling(claim):
    return judge(Statement(claim), Instance()).ruling


@pytest.mark.parametrize("op", ["infinite_integral", "has_infinite_integral"])
@pytest.mark.parametrize(
    ("function", "end", "ray"), [(bind(x, f), a, "line"), (bind(x, f), 0, "+"), (bind(k, k), 0, "oo")]
)
def test_an_infinite_range_is_a_ray_or_the_line(op, function, end, ray):
    with pytest.raises(SortError):
        node(op, function, end, data=ray)


def test_reverse_integral(concludes, refuses):
    opposite = has(f) >> eq(integral(f), -integral(f, b, a))
    empty = eq(a, b) >> (has(f) & eq(integral(f), 0))
    concludes(intervals.reverse_integral(integral(f)), all_of([eq(has(f), has(f, b, a)), opposite, empty]))
    refuses(intervals.reverse_integral, integral(f, a, None))
    refuses(intervals.reverse_integral, node("sum", bind(k, k), 0, n))


@pytest.mark.parametrize(("low", "high"), [(a, b), (a, None), (None, b), (None, None)])
def test_split_integral(concludes, refuses, low, high):
    both, whole = has(f, low, c) & has(f, c, high), has(f, low, high)
    joined = both >> (whole & eq(integral(f, low, high), integral(f, low, c) + integral(f, c, high)))
    within = [TRUE if low is None else a <= c, TRUE if high is None else c <= b]
    concludes(intervals.split_integral(integral(f, low, high), c), joined & (all_of([whole, *within]) >> both))
    refuses(intervals.split_integral, node("sum", bind(k, k), 0, n), c)
    refuses(intervals.split_integral, a, c)


def test_continuous_integrand(concludes, refuses):
    ends = near("converges", f, "+", a), near("converges", f, "-", b)
    concludes(intervals.continuous_integrand(integral(f)), all_of([a < b, inside(continuous(x)), *ends]) >> has(f))
    refuses(intervals.continuous_integrand, integral(ONE, a, None))


def test_fundamental_theorem(concludes, refuses):
    slope = at("differentiable", g) & eq(at("derivative", g), f)
    conditions = [a < b, inside(slope), near("converges", g, "+", a), near("converges", g, "-", b)]
    value = eq(integral(f), near("limit", g, "-", b) - near("limit", g, "+", a))
    theorem = intervals.fundamental_theorem(integral(f), bind(x, g))
    concludes(theorem, all_of([*conditions, has(f) | inside(f >= 0)]) >> (has(f) & value))
    whole = has(f, None, None)
    conditions = [every(slope), near("converges", g, "-oo"), near("converges", g, "oo"), whole | every(f >= 0)]
    value = eq(integral(f, None, None), near("limit", g, "oo") - near("limit", g, "-oo"))
    concludes(intervals.fundamental_theorem(integral(f, None, None), bind(x, g)), all_of(conditions) >> (whole & value))
    refuses(intervals.fundamental_theorem, series(k), bind(x, g))
    refuses(intervals.fundamental_theorem, integral(f), bind(k, k))


@pytest.mark.parametrize(("body", "primitive"), [(x**-2, -(x**-1)), (ZERO, node("sign", x))])
def test_the_fundamental_theorem_does_not_cross_a_pole_or_a_jump(body, primitive):
    condition = intervals.fundamental_theorem(integral(body, -1, 1), bind(x, primitive)).conclusion.args[0]
    smooth = at("differentiable", primitive) & eq(at("derivative", primitive), body)
    assert inside(smooth, -ONE, ONE) in condition.args
    assert ruling(at("differentiable", primitive, ZERO)) in (Ruling.FAILS, Ruling.UNDEFINED)


@pytest.mark.parametrize("way", [1, -1])
def test_substitution(concludes, refuses, way):
    stretch = way * at("derivative", g)
    start, end = [("+", a), ("-", b)][::way]
    monotone = inside(at("differentiable", g) & (stretch > 0))
    changed = apply(F, g) * stretch
    for low, high, first, last in [
        (c, None, tends(g, c, *start), near("grows", g, *end)),
        (None, c, near("falls", g, *start), tends(g, c, *end)),
    ]:
        old, exists = integral(f, low, high), has(f, low, high)
        same = eq(exists, has(changed)) & (exists >> eq(old, integral(changed)))
        concludes(intervals.substitution(old, integral(g), way), all_of([a < b, monotone, first, last]) >> same)
    refuses(intervals.substitution, integral(f), integral(g), 2 * way)
    refuses(intervals.substitution, integral(f), bind(x, g), way)


def test_total_linear(concludes, refuses):
    whole = c * f + g
    spread = has(whole) & eq(integral(whole), c * integral(f) + integral(g))
    concludes(totals.total_linear(integral(whole)), (has(f) & has(g)) >> spread)
    kept = has(whole) & eq(integral(whole), integral(c * f) + integral(g))
    concludes(totals.total_linear(integral(whole), integral(c * f)), (has(c * f) & has(g)) >> kept)
    u = HALF**k
    concludes(totals.total_linear(series(c * u)), converges(u) >> (converges(c * u) & eq(series(c * u), c * series(u))))
    refuses(totals.total_linear, at("derivative", c * f, a))
    refuses(totals.total_linear, node("product", bind(k, c * k), 0, n))
    refuses(totals.total_linear, expect(variable("A", matrix_sort(2, 2), random=True)))


def test_linearity_needs_each_part_to_be_integrable():
    condition = totals.total_linear(integral(x - x, ZERO, None)).conclusion.args[0]
    assert condition == has(x, ZERO, None)
    assert ruling(eq(integral(ONE - 1, ZERO, None), 0)) is Ruling.HOLDS
    assert ruling(eq(integral(ONE, ZERO, None) - integral(ONE, ZERO, None), 0)) is Ruling.UNDEFINED


def test_total_congruent(concludes, refuses):
    same = eq(has(f), has(g)) & eq(integral(f), integral(g))
    concludes(totals.total_congruent(integral(f), integral(g)), inside(eq(f, g)) >> same)
    same = eq(has(f, None, b), has(g, None, b)) & eq(integral(f, None, b), integral(g, None, b))
    concludes(totals.total_congruent(integral(f, None, b), integral(g, None, b)), every((x < b) >> eq(f, g)) >> same)
    ray = totals.total_congruent(integral(f, a, None), integral(g, a, None))
    assert ray.conclusion.args[0] == every((a < x) >> eq(f, g))
    refuses(totals.total_congruent, integral(f), integral(f, a, c))
    refuses(totals.total_congruent, integral(f, a, None), integral(f, None, a))
    refuses(totals.total_congruent, integral(c), expect(c))
    refuses(totals.total_congruent, series(k), series(k, 2))


@pytest.mark.parametrize("op", ["le", "lt"])
def test_total_order(concludes, refuses, op):
    order = node(op, integral(f), integral(g))
    concludes(totals.total_order(order), all_of([node(op, a, b), has(f), has(g), inside(node(op, f, g))]) >> order)
    order = node(op, series(c), series(k))
    termwise = every((ONE <= k) >> node(op, c, k), k)
    concludes(totals.total_order(order), all_of([converges(c), converges(k), termwise]) >> order)
    refuses(totals.total_order, node("ne", integral(f), integral(g)))
    refuses(totals.total_order, node(op, integral(f), integral(g, b, a)))


def test_comparison_test(concludes, refuses):
    below = inside(magnitude(f) <= magnitude(g))
    concludes(totals.comparison_test(integral(f), integral(g)), (has(g) & below) >> has(f))
    alternating = (-ONE) ** k / k  # it converges, and 1/k is no larger in size
    below = every((ONE <= k) >> (magnitude(1 / k) <= alternating), k)
    theorem = totals.comparison_test(series(1 / k), series(alternating))
    concludes(theorem, (converges(alternating) & below) >> converges(1 / k))
    refuses(totals.comparison_test, integral(f, a, None), integral(g))


def test_tonelli(concludes, refuses):
    body = X * f
    finite = inside(integrable(magnitude(body))) & has(expect(magnitude(body)))
    swapped = [has(expect(body)), integrable(integral(body)), eq(integral(expect(body)), expect(integral(body)))]
    concludes(totals.tonelli(integral(expect(body))), finite >> all_of(swapped))
    finite = node("almost_surely", has(magnitude(body))) & integrable(integral(magnitude(body)))
    swapped = [swapped[1], swapped[0], eq(expect(integral(body)), integral(expect(body)))]
    concludes(totals.tonelli(expect(integral(body))), finite >> all_of(swapped))
    assert totals.tonelli(integral(integral(x * y, a, X, y))).conclusion.random
    refuses(totals.tonelli, integral(integral(y, a, x, y)))
    refuses(totals.tonelli, expect(integral(body, a, X)))
    refuses(totals.tonelli, integral(expect(body), a, X))
    refuses(totals.tonelli, expect(expect(X)))
    refuses(totals.tonelli, integral(2 * expect(body)))


def test_integrals_are_swapped_only_if_the_absolute_value_has_one():
    body = (x**2 - y**2) / (x**2 + y**2) ** 2  # π/4 in one order, and −π/4 in the other
    condition = totals.tonelli(integral(integral(body, ZERO, ONE, y), ZERO, ONE)).conclusion.args[0]
    assert has(integral(magnitude(body), ZERO, ONE, y), ZERO, ONE) in condition.args


def test_monotone_convergence(concludes, refuses):
    def member(index):
        return node("min", f, index)

    limit = near("limit", integral(member(n)), "oo", name=n)
    rises = every((n >= 1) >> (has(member(n)) & inside(between(0, member(n), member(n + 1)))), n)
    conditions = rises & inside(tends(member(n), g, "oo", ZERO, n))
    same = eq(near("converges", integral(member(n)), "oo", name=n), has(g))
    concludes(
        totals.monotone_convergence(limit, integral(g)), conditions >> (same & (has(g) >> eq(limit, integral(g))))
    )
    refuses(totals.monotone_convergence, near("limit", integral(member(y)), "oo", name=y), integral(g))
    refuses(totals.monotone_convergence, near("limit", integral(f, a, n), "oo", name=n), integral(g))
    refuses(totals.monotone_convergence, near("converges", integral(member(n)), "oo", name=n), integral(g))


def test_a_limit_does_not_pass_inside_an_integral_whose_mass_escapes():
    bump = node("indicator", (n < x) & (x < n + 1))  # each has area 1, and they tend to 0
    limit = near("limit", integral(bump, ZERO, None), "oo", name=n)
    rises = totals.monotone_convergence(limit, integral(ZERO, ZERO, None)).conclusion.args[0].args[0]
    assert ruling(apply(rises.args[0], ONE)) is Ruling.FAILS


def test_mean_by_density(concludes, refuses):
    law = forall(REAL, lambda t: has(f, None, t) & eq(node("prob", X <= t), integral(f, None, t)))
    exists, value = has(g * f, None, None), apply(G, X)
    same = eq(integrable(value), exists) & (exists >> eq(expect(value), integral(g * f, None, None)))
    mass = integral(f, None, None)
    concludes(densities.mean_by_density(X, mass, bind(x, g), TRUE), law >> same)
    event = eq(variable("Y", random=True), 1)
    law = forall(
        REAL, lambda t: between(a, t, b) >> (has(f, a, t) & eq(node("prob", (X <= t) & event), integral(f, a, t)))
    )
    value = ite(event & (X <= b), value, 0)
    same = eq(integrable(value), has(g * f)) & (has(g * f) >> eq(expect(value), integral(g * f)))
    concludes(densities.mean_by_density(X, integral(f), bind(x, g), event), ((a <= b) & law) >> same)
    refuses(densities.mean_by_density, X, mass, bind(x, x * X), TRUE)
    refuses(densities.mean_by_density, X, integral(f * X, None, None), bind(x, g), TRUE)
    refuses(densities.mean_by_density, X, integral(f, a, X), bind(x, g), TRUE)
    refuses(densities.mean_by_density, X, mass, bind(x, expect(x * X)), TRUE)


def test_gamma_integral(concludes):
    body = x ** (a - 1) * exp(-x)
    value = has(body, ZERO, None) & eq(integral(body, ZERO, None), node("gamma", a))
    concludes(euler.gamma_integral(a), (a > 0) >> value)


def test_beta_integral(concludes):
    body = x ** (a - 1) * (1 - x) ** (b - 1)
    value = eq(integral(body, 0, 1), node("gamma", a) * node("gamma", b) / node("gamma", a + b))
    concludes(euler.beta_integral(a, b), ((a > 0) & (b > 0)) >> (has(body, 0, 1) & value))


def test_function_identities(concludes, refuses):
    def gamma(u):
        return node("gamma", u)

    for u, whole in [(a, []), (n, [eq(gamma(n), node("factorial", n - 1))])]:
        known = all_of([eq(gamma(u + 1), u * gamma(u)), eq(gamma(HALF), node("pi") ** HALF), *whole])
        concludes(functions.function_identities(gamma(u)), ((u > 0) | ~is_integer(u)) >> known)
    odd = eq(node("erf", -a), -node("erf", a))
    concludes(functions.function_identities(node("erf", a)), all_of([odd, tends(node("erf", x), 1, "oo")]))
    refuses(functions.function_identities, a + b)


def test_the_records_of_gamma_erf_and_arctan():
    gamma, erf, atan, pi = node("gamma", a), node("erf", a), node("atan", a), node("pi")
    facts = all_of([~eq(gamma, 0), (a > 0) >> (gamma > 0), eq(a, 1) >> eq(gamma, 1)])
    assert functions.function_facts(gamma).conclusion.args[1] == facts
    assert functions.function_facts(erf).conclusion == (magnitude(erf) < 1) & eq(node("sign", erf), node("sign", a))
    assert functions.function_facts(atan).conclusion == (magnitude(atan) < pi / 2) & (eq(a, 0) >> eq(atan, 0))
    identities = [eq(node("atan", -a), -atan), tends(node("atan", x), pi / 2, "oo"), eq(node("atan", 1), pi / 4)]
    assert functions.function_identities(atan).conclusion == all_of(identities)
    for name, values in {"gamma": {4: 6, 10**6: None}, "erf": {0: 0}, "atan": {0: 0, 1: None}}.items():
        assert {point: functions.FUNCTIONS[name].exact(Fraction(point)) for point in values} == values


def test_composition(concludes, refuses):
    large, grows = near("eventually", f > c, "oo"), near("grows", g, "+", a)
    concludes(limits.composition(large, grows), (large & grows) >> near("eventually", apply(F, g) > c, "+", a))
    refuses(limits.composition, near("eventually", f > c, "-oo"), grows)
    refuses(limits.composition, near("eventually", eq(node("floor", k), k), "oo", name=k), grows)
    refuses(limits.composition, large, near("falls", g, "+", a))
    refuses(limits.composition, near("grows", f, "oo"), grows)


@pytest.mark.parametrize(("low", "high", "sign"), [(c, 2 * y, 1), (2 * y, c, -1), (None, 2 * y, 1), (2 * y, None, -1)])
def test_the_derivative_of_an_integral_in_its_end(concludes, refuses, low, high, sign):
    function = bind(y, integral(f, low, high))
    condition = apply(bind(y, has(f, low, high)), a) & continuous(2 * a)
    slope = eq(node("derivative", function, a), sign * apply(F, 2 * a) * (2 * ONE))
    concludes(derivatives.differentiate(function, a, ONE), condition >> (node("differentiable", function, a) & slope))
    refuses(derivatives.differentiate, bind(y, integral(f * y, low, high)), a, ONE)


def test_the_end_must_be_differentiable_too():
    theorem = derivatives.differentiate(bind(y, integral(f, c, node("log", y))), a, ONE)
    assert (a > 0) in theorem.conclusion.args[0].args
