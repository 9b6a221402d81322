"""Infinite sums: geometric ones and their derivatives, the series of exp, and those whose partial sums are known."""

import math
from collections.abc import Iterator

from ...kernel import logic
from ...kernel.binding import bind, open_with, substitute
from ...kernel.build import ONE, ZERO, eq, exp, magnitude, times, total
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, REAL, Term, node, num
from ...kernel.theorem import Theorem
from ...theories.calculus import limits
from ..algebra import monomials, operands, product, replace, whole_exponent, whole_subterms
from ..context import Context
from ..derived_rules import attempt, chain, first, first_of, follows, left, need, reflexive, right, then_rewrite
from ..integrals import evaluation, existence
from ..integrals.antiderivatives import antiderivative
from ..integrals.pieces import switches, zeros
from ..integrals.scope import Scope, equation, exists, subject
from ..integrals.shapes import natural, polynomial, shape
from ..sums.closed_forms import closed_form
from .continuity import slope
from .induction import by_induction
from .limits import Approach, Tendency
from .partial_sums import as_result, as_tendency, difference, from_next, from_zero, shifted, telescoped

MAX_PEELED = 12


def is_series(term: Term) -> bool:
    return term.data == "oo" and term.args[0].data == INT and term.args[0].args[0].op == "sum"


def as_series(limit: Term) -> Term:
    """The series whose partial sums these are."""
    function, low, _ = limit.args[0].args[0].args
    need(not function.loose and not low.loose and limits.partial_sums(function, low).args[0] == limit.args[0])
    return node("series", function, low)


def series_tendency(context: Context, term: Term) -> Tendency:
    result = attempt(lambda: summed(context, as_series(term))) if term.op in ("limit", "converges") else None
    if result is None:
        return _by_closed_form(context, term)
    if right(equation(result)) == subject(result):
        return Tendency(logic.conjoin(exists(result), reflexive(right(logic.unfold(subject(result))))))
    same = equation(as_tendency(result).theorem)
    return Tendency(logic.conjoin(exists(result), chain(same, context.simplify(right(same)))))


def summed(context: Context, series: Term) -> Theorem:
    """That the series converges, and its sum."""
    return evaluation.remembered(context, series, lambda: _work(Scope(context, series, summed)))


def _work(scope: Scope) -> Theorem:
    if result := attempt(evaluation.with_normal_ends, scope) or attempt(_realigned, scope):
        return result
    same = scope.inner.simplify(scope.body)
    if right(same) != scope.body:
        return first(lambda: scope.normalised(same), lambda: _unsummed(scope))
    methods = (_past_switch, evaluation.linear, _geometric, _exponential, _telescoping, _unsummed)
    return first_of(lambda method: method(scope), methods)


def _past_switch(scope: Scope) -> Theorem:
    """Take terms off the front, if the summand changes its formula a few terms on."""
    points = (point for switch in switches(scope) for point in zeros(scope.outer, scope.inner.normal(switch), scope.x))
    ahead = (normal_form(point - scope.ends[0]) for point in points)
    need(any(gap.op == "num" and 0 <= gap.data <= MAX_PEELED for gap in ahead))
    return from_next(scope)


def _realigned(scope: Scope) -> Theorem:
    """Shift the index, so that it is the argument of a factorial, or no exponent lags behind it."""
    parts = whole_subterms(scope.body)
    factorials = [polynomial(part.args[0], scope.x) for part in parts if part.op == "factorial" and scope.moves(part)]
    if len(factorials) == 1 and (line := factorials[0]) and line[1:] == [ONE]:
        need(line[0] != ZERO and scope.ends[0] != ZERO or natural(line[0]) < 0)
        return shifted(scope, normal_form(-line[0]))
    powers = [part for part in parts if part.op == "pow" and scope.moves(part.args[1])]
    lines = [polynomial(part.args[1], scope.x) or [] for part in powers if not scope.inner.holds(part.args[0] > 0)]
    lags = [line[0] for line in lines if line[1:] == [ONE] and natural(line[0]) < 0]
    need(len(lags) == 1 and not factorials)
    return shifted(scope, normal_form(-lags[0]))


def _ratio(scope: Scope, factors: list[Term]) -> tuple[int, Term, Term]:
    """j, G and r, where the factors make kʲ G(k), and G(k + 1) = r G(k)."""
    k, degree, geometric, ratio = scope.x, 0, [], ONE
    for factor in factors:
        if factor == k or (whole_exponent(factor) and factor.args[0] == k):
            degree += whole_exponent(factor) or 1
            continue
        atom, count = (factor.args[0], whole_exponent(factor) or 1) if whole_exponent(factor) else (factor, 1)
        need(atom.op == "exp" or (atom.op == "pow" and not scope.moves(atom.args[0])))
        need(len(line := polynomial(atom.args[-1], k) or []) == 2)
        geometric.append(factor)
        ratio *= exp(line[1] * count) if atom.op == "exp" else atom.args[0] ** normal_form(line[1] * count)
    need(degree >= 0)
    return degree, times(geometric), scope.outer.normal(ratio)


def _geometric(scope: Scope) -> Theorem:
    """kʲ rᵏ is T(k) − T(k + 1), where T is rᵏ times a polynomial."""
    if scope.body == ZERO:
        return telescoped(scope, ZERO, scope.inner.prove(eq(ZERO, difference(scope, ZERO))))
    degree, power, ratio = _ratio(scope, list(operands(scope.body, "mul")))
    scope.outer.prove(magnitude(ratio) < 1, 1)
    weights: dict[int, Term] = {}
    for i in range(degree, -1, -1):
        carried = total(math.comb(j, i) * weight for j, weight in weights.items())
        weights[i] = scope.outer.normal((int(i == degree) + ratio * carried) / (1 - ratio))
    rest = total(weight * (scope.x**i * power if i else power) for i, weight in weights.items())
    return telescoped(scope, rest, scope.inner.prove(eq(scope.body, difference(scope, rest)), 1))


def _exponential(scope: Scope) -> Theorem:
    """kʲ xᵏ/k!, whose degree falls with each shift of the index."""
    k, (low,), factors = scope.x, scope.ends, list(operands(scope.body, "mul"))
    need(node("factorial", k) ** -1 in factors and scope.outer.holds(low >= 0))
    factors.remove(node("factorial", k) ** -1)
    degree, power, ratio = _ratio(scope, factors)
    if degree and scope.outer.holds(low >= 1):
        return _lowered(scope)
    if low != ZERO:
        return from_zero(scope)
    if degree:
        return from_next(scope)
    rule = limits.exponential_series(ratio)
    known = as_result(as_series(left(equation(rule))), Tendency(rule))
    start = scope.outer.normal(substitute(power, {k: ZERO}))
    same = scope.inner.holds(eq(power, start * ratio**k)) or _by_ratio(scope.inner, power, start, ratio, k)
    result = scope.combined([(start, known)])
    return scope.agreeing(follows(eq(scope.body, scope.beside(subject(result))), same), result)


def _by_ratio(context: Context, power: Term, start: Term, ratio: Term, k: Term) -> Theorem:
    """power = start · ratioᵏ, for k ≥ 0 and bases of any sign."""
    j, scope = context.fresh(INT)
    inner, sides = scope.assuming(j >= 0), (bind(k, power), bind(k, start * ratio**k))
    steps = [inner.prove(eq(open_with(side, j + 1), ratio * open_with(side, j)), 1) for side in sides]
    return by_induction(context, bind(j, eq(*(open_with(side, j) for side in sides))), j, steps, k)


def _lowered(scope: Scope) -> Theorem:
    """Shift the index by one, and cancel k + 1 before anything shifts it back."""

    def solve(context: Context, series: Term) -> Theorem:
        def cancelled(inside: Scope) -> Theorem:
            return Scope(context, inside.term, summed).normalised(inside.inner.simplify(inside.body))

        return evaluation.with_normal_ends(Scope(context, series, lambda c, term: cancelled(Scope(c, term, summed))))

    return shifted(Scope(scope.outer, scope.term, solve), ONE)


def _by_closed_form(context: Context, term: Term) -> Tendency:
    approach = Approach(context, term)
    partial_sum = open_with(term.args[0], approach.x)

    def closed(inner: Context, n: Term) -> Theorem:
        normal = inner.simplify(open_with(term.args[0], n))
        forms = [closed_form(inner, part) for part in whole_subterms(right(normal)) if part.op == "sum"]
        return then_rewrite(normal, *forms)

    return approach.transferred(partial_sum, closed, approach.of, limits.approach(term, partial_sum.args[1]))


def _telescoping(scope: Scope) -> Theorem:
    def by_term(rest: Term) -> Theorem:
        return telescoped(scope, rest, scope.inner.prove(eq(scope.body, difference(scope, rest))))

    parts = operands(scope.body, "add")
    guesses = [guess for part in parts for guess in (part, -substitute(part, {scope.x: scope.x - 1}))]
    if len(parts) == 2 and (result := attempt(first_of, by_term, guesses)):
        return result
    return as_result(scope.term, _by_closed_form(scope.outer, limits.partial_sums(*scope.term.args)))


def by_integral(scope: Scope, lag: int) -> tuple[Theorem, Theorem]:
    """The result for the integrals of the summand from k − lag to k − lag + 1, and that the summand is beyond each.

    It falls, so it is below them if the lag is 1, and above if it is 0.
    """
    need(not any(part.sort == INT and part.op in ("factorial", "binomial", "apply") for part in scope.body.subterms()))
    k, (t, context) = scope.x, scope.inner.fresh(REAL)
    function = bind(t, replace(scope.body, {k: t}))
    slope(scope.outer, function, scope.ends[0] - lag, 0)  # else the first integral is improper
    context = context.assuming(scope.ends[0] - lag < t)
    rest = -substitute(antiderivative(context, context.normal(open_with(function, t)), t), {t: k - lag})
    area, steps = node("integral", function, k - lag, k - lag + 1), difference(scope, rest)
    order = scope.inner.prove(scope.body <= area if lag else area <= scope.body, 1)
    same = logic.rewrite(order.conclusion, scope.inner.prove(eq(area, steps), 1))
    return telescoped(scope.at(scope.of(steps)), rest, reflexive(steps)), logic.modus_ponens(same, order)


def simpler_terms(scope: Scope) -> Iterator[Term]:
    """The summand, with one sum in its denominator cut down to one term."""
    for base, power in shape(scope.body, scope.x).powers.items():
        if base.op == "add" and power.op == "num" and power.data < 0:
            kept = (num(c) * product(powers) for c, powers in reversed(list(monomials(base))) if c > 0)
            yield from (replace(scope.body, {base: part}) for part in kept if scope.moves(part))


def majorants(scope: Scope) -> Iterator[tuple[Theorem, Theorem]]:
    """Results for larger series, each with the comparison of the terms."""
    if found := attempt(by_integral, scope, 1):
        yield found
    for other in attempt(lambda: list(simpler_terms(scope))) or ():
        if (order := scope.inner.holds(scope.body <= other, 1)) and (result := attempt(scope.solved, other)):
            yield result, order


def _unsummed(scope: Scope) -> Theorem:
    """That the series converges, as a hypothesis says or by comparison."""
    itself = reflexive(scope.term)
    if known := scope.outer.known.get(scope.exists(scope.body)):
        return logic.conjoin(known, itself)
    need(scope.inner.normal(scope.body) == scope.body)
    if bounded := attempt(existence.bounded_factor, scope):
        return logic.conjoin(bounded, itself)
    sign = scope.inner.prove(scope.body >= 0, 1)
    for result, order in majorants(scope):
        below = scope.inner.having(sign, order).prove(magnitude(scope.body) <= order.conclusion.args[1])
        return logic.conjoin(existence.dominated(scope, result, below), itself)
    need(scope.outer.holds(scope.ends[0] <= 1) and scope.outer.holds(scope.ends[0] >= 0))
    return logic.conjoin(exists(from_next(scope)), itself)
