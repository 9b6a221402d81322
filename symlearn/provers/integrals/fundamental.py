"""The fundamental theorem of calculus, between ordinary points and up to singular or infinite ends."""

from ...kernel import logic
from ...kernel.binding import apply, bind, open_with
from ...kernel.build import ONE, all_of, eq
from ...kernel.terms import REAL, Claim, Term, function_sort, node, variable
from ...kernel.theorem import Theorem
from ...theories.calculus.limits import continuous
from ...theories.integrals import intervals
from ...theories.integrals.intervals import Interval
from ..algebra import whole_subterms
from ..analysis.continuity import continuous_from, slope
from ..analysis.limits import Approach, Tendency
from ..context import Context
from ..derived_rules import (
    attempt,
    chain,
    congruence,
    first,
    follows,
    instantiate,
    need,
    proved_once,
    right,
    then_rewrite,
)
from .antiderivatives import antiderivative
from .scope import Scope, detach, equation, exists

_A, _B, _X = map(variable, "abx")
_f, _F = (variable(name, function_sort(REAL, REAL)) for name in "fF")
_INTEGRAND, _PRIMITIVE = (bind(_X, apply(name, _X)) for name in (_f, _F))
_SPAN = Interval(_A, _B)


def _smooth(function: Term, point: Term) -> Term:
    return node("differentiable", function, point)


def _implied(interval: Interval, claim: Claim, weaker: Claim) -> Theorem:
    """What holds between a and b gives something weaker in the interval, which has the same ends."""
    given = _SPAN.throughout(claim)
    there = follows(interval.contains(_X) >> weaker(_X), logic.specialise(logic.assume(given), _X))
    return logic.discharge(logic.generalise(there, _X), given)


def _in_either_order(function: Term, claim: Claim, goal: Term, *facts: Theorem) -> Theorem:
    """The goal, if the claim holds between a and b and the function is smooth at both. The facts serve a < b."""
    ends = [continuous_from("+", function, _A), continuous_from("-", function, _B)]
    known = [*facts, *ends, intervals.reverse_integral(_SPAN.integral(_INTEGRAND))]
    known += [instantiate(fact, {_A: _B, _B: _A}) for fact in known]
    known += [_implied(Interval(_B, _A), claim, claim), congruence(apply(_F, _A), apply(_F, _B))]
    return follows(all_of([_SPAN.throughout(claim), _smooth(function, _A), _smooth(function, _B)]) >> goal, *known)


@proved_once
def _smooth_integrand() -> Theorem:
    def smooth(x: Term) -> Term:
        return _smooth(_INTEGRAND, x)

    facts = _implied(_SPAN, smooth, lambda x: continuous(_INTEGRAND, x))
    rule = intervals.continuous_integrand(_SPAN.integral(_INTEGRAND))
    return _in_either_order(_INTEGRAND, smooth, _SPAN.exists(_INTEGRAND), facts, rule)


@proved_once
def _between_points() -> Theorem:
    def primitive(x: Term) -> Term:
        return _smooth(_PRIMITIVE, x) & eq(node("derivative", _PRIMITIVE, x), apply(_f, x))

    area = _SPAN.integral(_INTEGRAND)
    goal = _SPAN.exists(_INTEGRAND) >> eq(area, apply(_F, _B) - apply(_F, _A))
    return _in_either_order(_PRIMITIVE, primitive, goal, intervals.fundamental_theorem(area, _PRIMITIVE))


def _is_smooth(context: Context, function: Term, point: Term) -> Theorem:
    return logic.conjunct(slope(context, function, point, 0), 0)


def _at_both_ends(scope: Scope, function: Term) -> list[Theorem]:
    need(scope.term.op == "integral")
    return [_is_smooth(scope.outer, function, end) for end in scope.ends]


def smooth_integrand(scope: Scope) -> Theorem:
    """That the integral exists, because the integrand is differentiable up to both ends."""
    function = scope.term.args[0]
    ends = _at_both_ends(scope, function)
    inside = scope.throughout(logic.conjunct(slope(scope.inner, function, scope.x), 0))
    rule = instantiate(_smooth_integrand(), {_f: function, _A: scope.ends[0], _B: scope.ends[1]})
    return detach(scope.outer, rule, inside, *ends)


def _differentiated(scope: Scope, primitive: Term) -> Theorem:
    """That the primitive's derivative is the integrand throughout."""
    found = slope(scope.inner, bind(scope.x, primitive), scope.x)
    same = scope.inner.prove(eq(right(equation(found)), scope.body), 1)
    return scope.throughout(logic.conjoin(exists(found), chain(equation(found), same)))


def between_points(scope: Scope, primitive: Term, integrable: Theorem) -> Theorem:
    """The result, from a primitive that is differentiable at both ends. These may be in either order."""
    function = bind(scope.x, primitive)
    ends = _at_both_ends(scope, function)
    values = {_f: scope.term.args[0], _F: function, _A: scope.ends[0], _B: scope.ends[1]}
    rule = detach(scope.outer, instantiate(_between_points(), values), _differentiated(scope, primitive), *ends)
    return logic.conjoin(integrable, logic.modus_ponens(rule, integrable))


def at_end(context: Context, limit: Term) -> Tendency:
    function, point = limit.args
    if limit.data in ("+", "-") and (smooth := attempt(_is_smooth, context, function, point)):
        return Tendency(logic.modus_ponens(continuous_from(limit.data, function, point), smooth))
    approach = Approach(context, limit)
    return approach.of(open_with(function, approach.x))


def by_limits(scope: Scope, primitive: Term, absolute: Theorem) -> Theorem:
    """The result, from the primitive's limits, given that the integrand is integrable or nonnegative throughout."""
    function = bind(scope.x, primitive)
    ends = [at_end(scope.outer, limit) for limit in scope.interval.at_ends("limit", function)]
    need(not any(end.sign for end in ends))
    facts = [_differentiated(scope, primitive), absolute, *(end.theorem for end in ends)]
    result = detach(scope.outer, intervals.fundamental_theorem(scope.term, function), *facts)
    return logic.conjoin(exists(result), then_rewrite(equation(result), *(equation(end.theorem) for end in ends)))


def proper(scope: Scope) -> Theorem:
    integrable = smooth_integrand(scope)
    return between_points(scope, antiderivative(scope.inner, scope.body, scope.x), integrable)


def improper(scope: Scope) -> Theorem:
    """For an integrand that keeps its sign."""
    need(scope.outer.holds(scope.interval.ordered("lt"), 1))
    primitive = antiderivative(scope.inner, scope.body, scope.x)

    def signed(inside: Scope, function: Term) -> Theorem:
        return by_limits(inside, function, inside.throughout(inside.inner.prove(inside.body >= 0, 1)))

    def negated() -> Theorem:
        return scope.as_combination((-ONE, signed(scope.at(scope.of(-scope.body)), -primitive)))

    return first(lambda: signed(scope, primitive), negated)


def continuous_integrand(scope: Scope) -> Theorem:
    """That the integral exists, because the integrand is differentiable inside and has a limit at each end."""
    need(scope.term.op == "integral")
    function = scope.term.args[0]
    smooth = logic.conjunct(slope(scope.inner, function, scope.x), 0)
    claim = continuous(function, scope.x)
    ends = [at_end(scope.outer, limit) for limit in scope.interval.at_ends("limit", function)]
    need(not any(end.sign for end in ends))
    inside = scope.throughout(follows(claim, smooth, *claim.args))
    return detach(scope.outer, intervals.continuous_integrand(scope.term), inside, *(end.theorem for end in ends))


def of_unknown(scope: Scope, integrable: Theorem) -> Theorem:
    """The result for an integrand that is known to be integrable: directly, or by parts against some f′(x)."""
    x, inner = scope.x, scope.inner
    if (direct := attempt(antiderivative, inner, scope.body, x)) is not None:
        return first(lambda: between_points(scope, direct, integrable), lambda: by_limits(scope, direct, integrable))
    factors = list(scope.body.args if scope.body.op == "mul" else [scope.body])
    slopes = [factor for factor in factors if factor.op == "derivative" and factor.args[1] == x]
    need(len(slopes) == 1)
    factors.remove(slopes[0])
    other, unknown = node("mul", ONE, *factors), open_with(*slopes[0].args)
    # Of ∫f g′ and ∫f′ g, only one is turned into the other.
    need(all(part.order < unknown.order for part in whole_subterms(other) if part.op == "apply" and scope.moves(part)))
    rest = scope.solved(inner.normal(node("derivative", bind(x, other), x) * unknown))
    itself = logic.conjoin(integrable, logic.rewrite(scope.term))
    both = scope.combined([(ONE, itself), (ONE, rest)])
    whole = between_points(scope.at(equation(both).conclusion.args[0]), other * unknown, exists(both))
    area, remainder = (right(equation(result)) for result in (whole, rest))
    same = follows(eq(scope.term, area - remainder), equation(both), equation(whole))
    return logic.conjoin(integrable, same)
