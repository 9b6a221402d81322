"""Inequalities about series that have no closed form: term by term, and by the integral test."""

from collections.abc import Iterator

from ...kernel.build import ZERO
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...theories.integrals import totals
from ..algebra import atoms, gap, linear_in
from ..context import Context
from ..derived_rules import attempt, first, need
from ..integrals.comparisons import together
from ..integrals.scope import Scope, detach, equation, exists
from ..scalars.decide import decide
from .partial_sums import from_next
from .series import as_series, by_integral, is_series, majorants, summed

MAX_PEELED = 2


def _minorants(scope: Scope) -> Iterator[tuple[Theorem, Theorem]]:
    if sign := scope.inner.holds(scope.body >= 0, 1):
        yield scope.solved(ZERO), sign
    if found := attempt(by_integral, scope, 0):
        yield found


def _bounds(scope: Scope, upper: bool) -> Iterator[Theorem]:
    itself = summed(scope.outer, scope.term)
    for result, order in (majorants if upper else _minorants)(scope):
        rule = totals.total_order(order.conclusion.with_args(*map(scope.of, order.conclusion.args)))
        yield detach(scope.outer, rule, exists(itself), exists(result), scope.throughout(order))


def _by_bounds(context: Context, goal: Term, limits: list[Term]) -> Theorem:
    """The later that the bounds start, the closer they are."""
    series = list(map(as_series, limits))
    sides = [not context.holds(linear_in(gap(goal), limit)[0] >= 0) for limit in limits]
    facts: list[Theorem] = []
    for _ in range(MAX_PEELED):
        scopes = [Scope(context, term, summed) for term in series]
        facts += [context.simplified(fact) for bounds in map(_bounds, scopes, sides) for fact in bounds]
        if theorem := attempt(decide, context, goal, facts):
            return theorem
        steps = [equation(from_next(scope)) for scope in scopes]
        facts += map(context.simplified, steps)
        series = [scope.term.with_args(scope.term.args[0], context.normal(scope.ends[0] + 1)) for scope in scopes]
    return decide(context, goal, facts)


def by_terms(context: Context, written: Term, goal: Term, depth: int) -> Theorem:
    """The goal, which is the normal form of what was written."""
    series = [atom for atom in atoms(goal) if atom.op == "limit" and is_series(atom)]
    need(series and goal.op != "eq")

    def termwise() -> Theorem:
        need(sum(part.op == "series" for part in atoms(written)) > 1 or ZERO in written.args)
        return decide(context, goal, [context.simplified(together(context, written, depth, summed))])

    return first(termwise, lambda: _by_bounds(context, goal, series))
