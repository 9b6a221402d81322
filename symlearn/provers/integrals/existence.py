"""That an integral exists, when its value is not found."""

from ...kernel import logic
from ...kernel.build import ONE, ZERO, magnitude, times, total
from ...kernel.signature import ORDERS
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...theories.integrals import intervals, totals
from ...theories.integrals.intervals import EXISTENCE, Interval
from ..algebra import lowest_terms, opaque, operands
from ..derived_rules import attempt, conjuncts, first, first_of, follows, need
from .fundamental import continuous_integrand, smooth_integrand
from .scope import Scope, detach, exists, subject
from .shapes import shape


def integrable(scope: Scope) -> Theorem:
    return first_of(
        lambda way: way(scope), (_from_facts, smooth_integrand, bounded_factor, continuous_integrand, _on_part)
    )


def dominated(scope: Scope, bound: Theorem, below: Theorem) -> Theorem:
    """From the result for a bound, and the comparison of sizes at x."""
    rule = totals.comparison_test(scope.term, subject(bound))
    return detach(scope.outer, rule, exists(bound), scope.throughout(below))


def _restricted(scope: Scope, fact: Theorem) -> Theorem:
    """A function that is integrable on one interval is so on this one."""
    context, function = scope.outer, fact.conclusion.args[0]
    for position, end in zip((1, 0), scope.interval, strict=True):
        known = Interval.of(fact.conclusion)
        if end is not None and known[1 - position] != end:
            rule = logic.conjunct(intervals.split_integral(known.integral(function), end), 1)
            fact = logic.conjunct(detach(context, rule, fact), position)
    need(Interval.of(fact.conclusion) == scope.interval)
    return fact


def _from_facts(scope: Scope) -> Theorem:
    """The integrand is a multiple of one that is known to be integrable, or is no larger."""

    def like(fact: Theorem) -> Theorem:
        known = first(lambda: _restricted(scope, fact), lambda: _restricted(scope, _reversed(fact)))
        if known.conclusion == scope.exists(scope.body):
            return known
        other = scope.interval.integral(known.conclusion.args[0])
        result, body = logic.conjoin(known, logic.rewrite(other)), scope.beside(other)
        top, bottom = lowest_terms(scope.body / scope.inner.normal(body))
        if not scope.moves(top / bottom):
            return exists(scope.as_combination((top / bottom, result)))
        return dominated(scope, result, scope.inner.prove(magnitude(scope.body) <= magnitude(body), 1))

    facts = scope.outer.facts_of(*EXISTENCE)
    return first_of(like, sorted(facts, key=lambda fact: fact.conclusion.args[0] != scope.term.args[0]))


def _reversed(fact: Theorem) -> Theorem:
    need(fact.conclusion.op == "has_integral")
    rule = intervals.reverse_integral(Interval.of(fact.conclusion).integral(fact.conclusion.args[0]))
    return logic.modus_ponens(logic.conjunct(rule, 0), fact)


def _small(scope: Scope, factor: Term) -> Theorem:
    """That the factor is at most some constant in size: 2, or one made of the ends or of what the facts say at x."""
    general = [fact for fact in scope.outer.facts_of("forall") if fact.conclusion.free & factor.free]
    instances = (attempt(lambda fact: scope.inner.use(logic.specialise(fact, scope.x)), fact) for fact in general)
    orders = [part for fact in instances if fact for part in conjuncts(fact) if part.conclusion.op in ORDERS]
    stated = [side for order in orders for side in order.conclusion.args if not scope.moves(side)]
    stated += scope.ends if factor == scope.x else ()
    sizes = [total(map(magnitude, dict.fromkeys(stated)))] * bool(stated) + [2 * ONE]
    inner = scope.inner.having(*orders) if orders else scope.inner
    return first_of(lambda size: inner.prove(magnitude(factor) <= size, 1), sizes)


def bounded_factor(scope: Scope) -> Theorem:
    """One factor is bounded, and the rest is integrable."""
    factors = operands(scope.body, "mul")

    def without(position: int) -> Theorem:
        factor, rest = factors[position], times([*factors[:position], *factors[position + 1 :]])
        need(scope.moves(factor) and (scope.moves(rest) or scope.term.op == "integral"))
        small = _small(scope, factor)
        size = small.conclusion.args[1]
        bound = scope.combined([(size, scope.solved(rest))]) if scope.moves(rest) else scope.solved(size * rest)
        larger = scope.beside(subject(bound))
        signs = [scope.inner.prove(rest >= 0, 1)] if scope.term.op == "series" else []
        claim = magnitude(scope.body) <= (larger if signs else magnitude(larger))
        return dominated(scope, bound, follows(claim, small, *signs, *opaque(*factors)))

    return first_of(without, range(len(factors)))


def _on_part(scope: Scope) -> Theorem:
    """Part of the integral for Γ."""
    positive = Interval(ZERO, None)
    _, powers, exponent = shape(scope.body, scope.x)
    need(scope.interval != positive and powers.keys() <= {scope.x} and len(exponent) == 1)
    need(scope.inner.holds(scope.x > 0))
    return _restricted(scope, exists(scope.solve(scope.outer, positive.integral(scope.term.args[0]))))
