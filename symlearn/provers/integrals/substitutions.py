"""Changes of variable, and Euler's integrals, to which they lead."""

from ...kernel import logic
from ...kernel.binding import bind
from ...kernel.build import ONE, ZERO, eq, exp, log
from ...kernel.polynomials import normal_form
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...theories.integrals import euler, intervals
from ...theories.integrals.intervals import Interval
from ..algebra import replace, whole_subterms
from ..analysis.continuity import slope
from ..derived_rules import backwards, chain, forwards, need, right
from .fundamental import at_end
from .pieces import split_at
from .scope import Scope, detach, equation, exists, subject
from .shapes import natural, polynomial, shape

POSITIVE, UNIT = Interval(ZERO, None), Interval(ZERO, ONE)


def _changed(old: Scope, new: Interval, change: Term, way: int) -> Theorem:
    """What the rule of substitution concludes, for a change of variable that is written in x."""
    function = bind(old.x, change, "x")
    scope, context = old.at(new.integral(function)), old.outer
    found = slope(scope.inner, function, scope.x)
    sign = logic.rewrite(way * equation(found).conclusion.args[0] > 0, equation(found))
    facts = [scope.throughout(logic.conjoin(exists(found), backwards(sign, scope.inner.prove(right(sign), 1))))]
    for limit, end in zip(new.at_ends("limit", function)[::way], old.interval, strict=True):
        tendency = at_end(context, limit)
        need((end is None) == bool(tendency.sign))
        facts.append(tendency.theorem)
        if end is not None:
            facts.append(chain(equation(tendency.theorem), context.prove(eq(tendency.value, end), 1)))
    return detach(context, intervals.substitution(old.term, scope.term, way), *facts)


def _substituted(scope: Scope, new: Interval, change: Term, way: int) -> Theorem:
    rule = _changed(scope, new, change, way)
    result = scope.solve(scope.outer, equation(rule).conclusion.args[1].args[1])
    integrable = backwards(exists(rule), exists(result))
    return logic.conjoin(integrable, chain(logic.modus_ponens(equation(rule), integrable), equation(result)))


def rescaled(scope: Scope, origin: Term, unit: Term, way: int) -> Theorem:
    """Put origin + unit · x for x."""
    ends = [None if end is None else scope.outer.normal((end - origin) / unit) for end in scope.interval]
    return _substituted(scope, Interval(*ends[::way]), origin + (scope.x if unit == ONE else unit * scope.x), way)


def gamma_integral(scope: Scope) -> Theorem:
    """xᵖ exp(−b xᵐ) over the positive numbers."""
    x, context = scope.x, scope.outer
    constant, powers, exponent = shape(scope.body, x)
    need(scope.interval == POSITIVE and powers.keys() <= {x} and len(exponent) == 1)
    ((part, weight),) = exponent.items()
    inner = shape(part, x)
    need(inner.powers.keys() == {x} and not inner.exponent)
    m, rate = inner.powers[x], context.normal(-weight * inner.constant)
    way = 1 if context.holds(m > 0, 1) else -1
    order = context.normal((powers.get(x, ZERO) + 1) / m)
    context.prove(rate > 0, 1)
    known = context.use(euler.gamma_integral(order), 1)
    if (weight, part) != (-ONE, x):
        rule = _changed(scope.at(subject(known)), POSITIVE, normal_form(-weight) * part, way)
        same = logic.symmetric(logic.modus_ponens(equation(rule), exists(known)))
        known = logic.conjoin(forwards(exists(rule), exists(known)), chain(same, equation(known)))
    return scope.as_combination((context.normal(constant * way * rate**-order / m), known))


def beta_integral(scope: Scope) -> Theorem:
    """Powers of the distances to the two ends."""
    x, context = scope.x, scope.outer
    constant, powers, exponent = shape(scope.body, x)
    lines = {base: polynomial(base, x) or [] for base in powers}
    need(scope.term.op == "integral" and not exponent and len(powers) > 1)
    need(all(len(line) == 2 for line in lines.values()))
    roots = {context.normal(-offset / rate) for offset, rate in lines.values()}
    need(roots == set(map(context.normal, scope.ends)))
    if scope.interval != UNIT:
        return rescaled(scope, scope.ends[0], context.normal(scope.ends[1] - scope.ends[0]), 1)
    orders = [ONE, ONE]
    for base, (offset, rate) in lines.items():
        constant *= (rate if offset == ZERO else offset) ** powers[base]
        orders[offset != ZERO] += powers[base]
    known = context.use(euler.beta_integral(*map(context.normal, orders)), 1)
    return scope.as_combination((context.normal(constant), known))


def towards_origin(scope: Scope) -> Theorem:
    """Bring the centre of a bell, the root of a power or the end of a ray to 0, and turn the ray to the right."""
    x, (low, high) = scope.x, scope.interval
    _, powers, exponent = shape(scope.body, x)
    need(scope.term.op != "integral" and exponent)
    is_bell = x**2 in exponent and exponent.keys() <= {x, x**2}
    if is_bell and x in exponent:
        return rescaled(scope, scope.outer.normal(-exponent[x] / (2 * exponent[x**2])), ONE, 1)
    end = high if low is None else low
    if end is None or (is_bell and end != ZERO):
        need(is_bell and powers.keys() <= {x})
        return split_at(scope, ZERO)
    roots = [line for base, k in powers.items() if natural(k) < 0 and (line := polynomial(base, x)) is not None]
    need(all(len(line) == 2 and scope.outer.normal(line[0] + line[1] * end) == ZERO for line in roots))
    need(scope.interval != POSITIVE and (end == ZERO or exponent.keys() == {x}))
    return rescaled(scope, end, *((ONE, 1) if high is None else (-ONE, -1)))


def logarithmic(scope: Scope) -> Theorem:
    """Put eˣ for x, in what is made of x and log x. A logarithm of ax + b is first made that of x."""
    x, (low, high) = scope.x, scope.interval
    _, powers, exponent = shape(scope.body, x)
    logs = [base.args[0] for base in powers if base.op == "log"]
    if len(logs) == 1 and len(line := polynomial(logs[0], x) or []) == 2 and line[0] != ZERO:
        origin = scope.outer.normal(-line[0] / line[1])
        need(origin in scope.ends)
        return rescaled(scope, origin, line[1] ** -1, 1 if scope.outer.holds(line[1] > 0) else -1)
    others = [part for part in (*powers, *exponent) if part != x or x in exponent]
    need(others and not any(scope.moves(replace(part, {log(x): ONE})) for part in others))
    need(low is not None and (low == ZERO or high is None))
    ends = [None if end is None or end == ZERO else scope.outer.normal(log(end)) for end in (low, high)]
    return _substituted(scope, Interval(*ends), exp(x), 1)


def inside_unknown(scope: Scope) -> Theorem:
    """Make x the argument of f, where that is ax + b."""
    calls = {part.args[1] for part in whole_subterms(scope.body) if part.op == "apply" and scope.moves(part)}
    need(len(calls) == 1 and scope.x not in calls and all(call.sort.scalar for call in calls))
    need(len(line := polynomial(calls.pop(), scope.x) or []) == 2)
    way = 1 if scope.outer.holds(line[1] > 0) else -1
    return rescaled(scope, -line[0] / line[1], line[1] ** -1, way)
