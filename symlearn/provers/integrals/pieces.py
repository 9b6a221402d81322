"""Splitting the range where the integrand changes its formula."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.build import ONE, ZERO, exp, log
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...theories.functions import HALF
from ...theories.integrals import intervals
from ...theories.integrals.intervals import Interval
from ..algebra import PIECEWISE, irreducibles, is_comparison, mentions, split, whole_subterms
from ..analysis.induction import even_power
from ..context import Context
from ..derived_rules import Stuck, first_of, need, right, then_rewrite
from .scope import Scope, detach, equation, exists
from .shapes import polynomial, shape


def split_at(scope: Scope, point: Term) -> Theorem:
    function, (low, high) = scope.term.args[0], scope.interval
    parts = [scope.solve(scope.outer, Interval(*ends).integral(function)) for ends in ((low, point), (point, high))]
    whole = detach(scope.outer, logic.conjunct(intervals.split_integral(scope.term, point), 0), *map(exists, parts))
    return logic.conjoin(exists(whole), then_rewrite(equation(whole), *map(equation, parts)))


def zeros(context: Context, term: Term, x: Term) -> Iterator[Term]:
    """Guesses at where the term is 0."""
    for factor in (factor for factor, k in irreducibles(term) if k > 0 and x in factor.free):
        yield from map(context.normal, _zeros(context, factor, x))


def _zeros(context: Context, factor: Term, x: Term) -> Iterator[Term]:
    line, parts = polynomial(factor, x) or [], split(factor, mentions(x))
    if len(line) == 2:
        yield -line[0] / line[1]
    elif len(line) == 3:
        c, b, a = line
        if context.holds(b**2 >= 4 * a * c):
            yield from ((sign * (b**2 - 4 * a * c) ** HALF - b) / (2 * a) for sign in (-1, 1))
    elif len(parts) == 1 and (only := next(iter(parts))).op == "log":
        yield from zeros(context, only.args[0] - 1, x)
    elif len(parts) == 2:
        (first, a), (second, b) = sorted(parts.items(), key=lambda pair: pair[0].order)
        if first == ONE and second.op == "log":
            yield from zeros(context, second.args[0] - exp(-a / b), x)
        elif context.holds(a * b < 0) and not any(base.op == "log" for p in parts for base in shape(p, x).powers):
            yield from zeros(context, _logarithm(second, x) - _logarithm(first, x) - log(context.normal(-a / b)), x)


def _logarithm(monomial: Term, x: Term) -> Term:
    constant, powers, exponent = shape(monomial, x)
    parts = [*(power * log(base) for base, power in powers.items()), *(c * part for part, c in exponent.items())]
    return sum(parts, ZERO if constant == ONE else log(constant))


def switches(scope: Scope) -> Iterator[Term]:
    """The terms on whose signs the integrand's formula depends, innermost first."""
    for part in reversed(whole_subterms(scope.body)):
        if part.op in ("abs", "sign") and scope.moves(part):
            yield part.args[0]
        elif (part.op in ("max", "min") or is_comparison(part)) and scope.moves(part):
            yield part.args[0] - part.args[1]


def by_pieces(scope: Scope) -> Theorem:
    need(any(part.op in PIECEWISE and scope.moves(part) for part in whole_subterms(scope.body)))
    if not scope.outer.holds(scope.interval.ordered("le"), 1):
        return scope.in_cases(scope.interval.ordered("le"))
    # One end of 0 ≤ x ≤ 1 may be settled, and the formula still depend on the other.
    return first_of(lambda switch: _at_switch(scope, scope.inner.normal(switch)), list(switches(scope))[:2])


def _at_switch(scope: Scope, switch: Term) -> Theorem:
    x, inner, outer, (low, high) = scope.x, scope.inner, scope.outer, scope.interval
    for point in zeros(outer, switch, x):
        if inner.holds(x < point, 1) or inner.holds(point < x, 1):
            continue
        for order in (Interval(low, point).ordered("le"), Interval(point, high).ordered("le")):
            if not outer.holds(order, 1):
                return scope.in_cases(order)
        return split_at(scope, point)
    for sign in (switch > 0, switch < 0, switch >= 0, switch <= 0):
        if fact := inner.holds(sign, 1):
            same = inner.having(fact).simplify(scope.body)
            need(right(same) != scope.body)
            return scope.normalised(same)
    raise Stuck


def by_symmetry(scope: Scope) -> Theorem:
    """An even power of something negative is that of its size."""
    powers = (part for part in whole_subterms(scope.body) if part.op == "pow" and part.args[1].op != "num")
    negative = [part for part in powers if scope.moves(part.args[0]) and scope.inner.holds(part.args[0] < 0)]
    need(negative)
    return scope.normalised(logic.rewrite(scope.body, even_power(scope.inner, negative[0])))
