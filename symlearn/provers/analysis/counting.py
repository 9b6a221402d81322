"""E g(X) = Σ g(k) P(X = k), for an X whose values are 0, 1, 2, ..., by exchanging the mean and the series."""

from ...kernel import logic
from ...kernel.binding import lam, open_with
from ...kernel.build import ZERO, eq, expect, integrable, magnitude
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories.calculus import limits
from ...theories.integrals import totals
from ...theories.probability import expectation
from ..algebra import opaque
from ..context import Context
from ..derived_rules import chain, conjuncts, follows, forwards, left, reflexive, right, then_rewrite
from ..integrals.scope import Scope, detach, equation, exists
from ..probability.integrands import under
from .partial_sums import PartialSums, as_result, difference, partial_sums_telescope
from .series import summed


def _summand(x: Term, function: Term, k: Term) -> Term:
    return open_with(function, k) * node("indicator", eq(x, k))


def _at_outcome(context: Context, x: Term, function: Term) -> Theorem:
    """Σ g(k) 1{X = k} = g(X). The part that is left from k on is g(X) 1{k ≤ X}."""
    scope = Scope(context, node("series", lam(INT, lambda k: _summand(x, function, k), "k"), ZERO), summed)
    k, body = scope.x, open_with(function, x)
    whole, sign = context.prove(eq(node("floor", x), x)), context.prove(x >= 0)
    rest, same = body * node("indicator", k <= x), logic.rewrite(body, logic.assume(eq(x, k)))
    atoms = (left(same), right(same)) if body != x else ()
    integers = reflexive(left(whole) <= k)  # arithmetic knows the gap between two integers once they are compared
    facts = whole, integers, logic.discharge(same, eq(x, k))
    step = follows(eq(scope.body, difference(scope, rest)), *facts, *opaque(*atoms))
    always, approach = partial_sums_telescope(scope, rest, step), PartialSums(scope)

    def beyond(inner: Context, n: Term) -> Theorem:
        there = logic.specialise(always, n)
        return follows(eq(approach.up_to(n), body), there, inner.prove(x < n), sign, *opaque(*atoms[:1]))

    far = limits.approach(approach.like, x)
    limit = approach.transferred(approach.up_to_x(scope.term), beyond, approach.of, far)
    found = equation(as_result(scope.term, limit))
    return chain(found, context.simplify(right(found)), logic.symmetric(context.simplify(body)))


def mean_by_series(context: Context, x: Term, chances: Theorem, function: Term) -> Theorem:
    """That g(X) is integrable, and its mean. `chances` gives P(X = k) for each k ≥ 0."""
    scope = Scope(context, node("series", lam(INT, lambda k: expect(_summand(x, function, k)), "k"), ZERO), summed)
    k, inner = scope.x, scope.inner
    height, event = open_with(function, k), node("indicator", eq(x, k))
    chance = inner.use(logic.specialise(chances, k))

    def weighted(factor: Term) -> Theorem:
        finite, linear = conjuncts(inner.use(expectation.expectation_linear(expect(factor * event))))
        mass = chain(logic.symmetric(logic.unfold(left(chance))), chance)
        return logic.conjoin(finite, then_rewrite(linear, mass))

    size = magnitude(height * event)
    apart = logic.symmetric(follows(eq(size, magnitude(height) * event), x, *opaque(height)))
    absolute, signed = weighted(magnitude(height)), equation(weighted(height))
    finite = forwards(under(inner, integrable(left(apart)), apart), exists(absolute))
    sizes = scope.at(scope.of(expect(size))).normalised(
        chain(logic.symmetric(under(inner, expect(left(apart)), apart)), equation(absolute))
    )
    swapped = detach(context, totals.tonelli(scope.term), scope.throughout(finite), exists(sizes))
    same, whole = _at_outcome(context, x, function), right(logic.conjunct(swapped, 2))
    mean = logic.symmetric(chain(logic.conjunct(swapped, 2), under(context, whole, same)))
    has = forwards(under(context, integrable(left(same)), same), logic.conjunct(swapped, 1))
    return logic.conjoin(has, chain(mean, equation(scope.normalised(signed))))
