"""The normal form of an integral: its value if that is found, and else a combination of integrals of monomials."""

from collections.abc import Callable

from ...kernel import arithmetic, logic
from ...kernel.build import ONE, eq, expect, integrable, magnitude
from ...kernel.errors import spend
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...theories.integrals import intervals, totals
from ...theories.integrals.intervals import INTEGRALS, Interval
from ...theories.probability import expectation
from ..algebra import mentions, split
from ..context import Context
from ..derived_rules import attempt, backwards, chain, first_of, left, need, reflexive, right, then_rewrite
from . import existence, fundamental, pieces, substitutions
from .scope import Scope, detach, equation, exists, subject, value


def worked_out(context: Context, term: Term) -> Theorem:
    """That the integral exists, and its value."""
    return remembered(context, term, lambda: _work(context, term))


def remembered(context: Context, term: Term, work: Callable[[], Theorem]) -> Theorem:
    """The result for an integral or a series. A value is as good wherever more is known."""
    outer: Context | None = context
    while outer:
        if found := _values(outer).get(term):
            return found
        outer = outer.parent
    result = context.remember(("total", term), lambda: context.once((term, context.used), work))
    if all(part.op not in (*INTEGRALS, "series", "limit", "ite") for part in value(result).subterms()):
        _values(context)[term] = result
    return result


def _values(context: Context) -> dict[Term, Theorem]:
    return context.remember("integrals", dict, inherit=False)


def _work(context: Context, term: Term) -> Theorem:
    spend(10)
    scope = Scope(context, term, worked_out)
    for method in (with_normal_ends, _reversed, _of_means):
        if result := attempt(method, scope):
            return result
    same = scope.inner.simplify(scope.body)
    if right(same) != scope.body and (result := attempt(scope.normalised, same)):
        return result
    methods = _METHODS if right(same) == scope.body else (_unevaluated,)
    return first_of(lambda method: method(scope), methods)


def with_normal_ends(scope: Scope) -> Theorem:
    ends = [logic.rewrite(scope.term.args[0]), *map(scope.outer.simplify, scope.ends)]
    same = logic.rewrite(scope.term, *ends)
    need(right(same) != scope.term)
    result = scope.solve(scope.outer, right(same))
    has = backwards(logic.rewrite(scope.exists(scope.body), *ends), exists(result))
    return logic.conjoin(has, chain(same, equation(result)))


def _reversed(scope: Scope) -> Theorem:
    """Put the ends in order."""
    term, context = scope.term, scope.outer
    need(term.op == "integral")
    (a, b), rule = scope.ends, intervals.reverse_integral(term)
    if a == b:
        return context.use(logic.conjunct(rule, 2))
    need(not context.holds(a <= b))
    need(context.holds(b <= a))
    result = worked_out(context, Interval(b, a).integral(term.args[0]))
    has = backwards(logic.conjunct(rule, 0), exists(result))
    return logic.conjoin(has, then_rewrite(logic.modus_ponens(logic.conjunct(rule, 1), has), equation(result)))


def linear(scope: Scope) -> Theorem:
    parts = split(scope.body, mentions(scope.x))
    need(scope.moves(scope.body) and parts != {scope.body: ONE})
    bodies = [(ONE, weight) if part == ONE else (weight, part) for part, weight in parts.items()]
    result = scope.combined([(weight, scope.solved(part)) for weight, part in bodies])
    return scope.agreeing(arithmetic.ring(scope.body, scope.beside(subject(result))), result)


def _of_means(scope: Scope) -> Theorem:
    """∫ g(x) E f(x) dx = E ∫ g(x) f(x) dx, if that inner integral is found."""
    factors = list(scope.body.args if scope.body.op == "mul" else [scope.body])
    means = [factor for factor in factors if factor.op in ("prob", "expect") and scope.moves(factor)]
    need(len(means) == 1 and not scope.term.random)
    inside = (right(logic.unfold(means[0])) if means[0].op == "prob" else means[0]).args[0]
    for factor in factors:
        inside = inside if factor == means[0] else factor * inside
    context = scope.outer.any_outcome()
    signed, size = (worked_out(context, scope.of(body)) for body in (inside, magnitude(inside)))
    need(all(part.op not in INTEGRALS for part in value(signed).subterms()))

    def almost_equal(term: Term, result: Theorem) -> Theorem:
        rule = expectation.almost_equal(term, value(result))
        return logic.modus_ponens(rule, context.almost_surely(equation(result)))

    finite = backwards(almost_equal(integrable(subject(size)), size), context.prove(integrable(value(size)), 1))
    swapped = detach(context, totals.tonelli(expect(subject(signed))), context.almost_surely(exists(size)), finite)
    mean = chain(logic.symmetric(logic.conjunct(swapped, 2)), almost_equal(expect(subject(signed)), signed))
    result = logic.conjoin(logic.conjunct(swapped, 1), mean)
    return scope.agreeing(scope.inner.prove(eq(scope.body, expect(inside)), 1), result)


def _unevaluated(scope: Scope) -> Theorem:
    has = existence.integrable(scope)
    return attempt(fundamental.of_unknown, scope, has) or logic.conjoin(has, reflexive(scope.term))


_METHODS = (
    pieces.by_pieces,
    fundamental.proper,
    pieces.by_symmetry,
    linear,
    substitutions.gamma_integral,
    substitutions.beta_integral,
    substitutions.towards_origin,
    substitutions.logarithmic,
    fundamental.improper,
    substitutions.inside_unknown,
    _unevaluated,
)


def simplify_integral(context: Context, term: Term) -> Theorem:
    same = equation(worked_out(context, term))
    return same if left(same) == right(same) else chain(same, context.simplify(right(same)))


def prove_existence(context: Context, goal: Term, depth: int) -> Theorem:
    term = Interval.of(goal).integral(goal.args[0])
    return exists(worked_out(context.home(term), term))
