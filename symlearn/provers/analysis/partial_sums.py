"""What the partial sums show of a series: that it telescopes, that a term comes off it, that its index may shift.

Each function gives a result, as `integrals.scope` has it: that the series converges, and its sum.
"""

from ...kernel import arithmetic, logic
from ...kernel.binding import apply, bind, open_with, substitute
from ...kernel.build import ZERO, eq, forall
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, REAL, Term, function_sort, node, variable
from ...kernel.theorem import Theorem
from ...theories import sums
from ...theories.calculus import limits
from ..algebra import opaque
from ..context import Context
from ..derived_rules import chain, follows, instantiate, left, need, proved_once, right, then_rewrite
from ..integrals.scope import Scope, equation, exists, subject
from .limits import Approach, Tendency
from .neighbourhoods import Change

_A, _T = (variable(name, function_sort(INT, REAL)) for name in "aT")
_K, _M, _N = (variable(name, INT) for name in "kmn")


def as_result(series: Term, found: Tendency) -> Theorem:
    need(not found.sign)
    return logic.conjoin(exists(found.theorem), chain(logic.unfold(series), equation(found.theorem)))


def as_tendency(result: Theorem) -> Tendency:
    unfolded = logic.symmetric(logic.unfold(subject(result)))
    return Tendency(logic.conjoin(exists(result), chain(unfolded, equation(result))))


class PartialSums(Approach):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope.outer, limits.partial_sums(*scope.term.args))
        self.series = scope.term

    def up_to(self, n: Term) -> Term:
        return node("sum", *self.series.args, n)

    def up_to_x(self, series: Term) -> Term:
        return node("sum", *series.args, self.x)

    def result(self, change: Change) -> Theorem:
        """From another form of the partial sum up to a large n."""
        far = limits.approach(self.like, self.series.args[1])
        return as_result(self.series, self.transferred(self.up_to_x(self.series), change, self.of, far))


@proved_once
def _telescoping() -> Theorem:
    function = bind(_K, apply(_A, _K))
    steps = logic.assume(forall(INT, lambda k: (k >= _M) >> eq(apply(_A, k), apply(_T, k) - apply(_T, k + 1))))

    def claim(n: Term) -> Term:
        return eq(node("sum", function, _M, n), apply(_T, _M) - apply(_T, n + 1))

    def last_term(n: Term) -> list[Theorem]:
        pieces = sums.split_at(node("sum", function, _M, n), n)
        return [pieces, sums.empty_range(node("sum", function, n + 1, n)), logic.specialise(steps, n)]

    base = follows(claim(_M), *last_term(_M), sums.empty_range(node("sum", function, _M, _M - 1)))
    same = logic.rewrite(node("sum", function, _M, _N + 1 - 1), arithmetic.ring(_N + 1 - 1, _N))
    step = follows(((_N >= _M) & claim(_N)) >> claim(_N + 1), *last_term(_N + 1), same)
    always = logic.modus_ponens(
        logic.induction(bind(_N, claim(_N)), _M), logic.conjoin(base, logic.generalise(step, _N))
    )
    return logic.discharge(always, steps.conclusion)


def partial_sums_telescope(scope: Scope, rest: Term, step: Theorem) -> Theorem:
    """What each partial sum is, from the step that the term at k is rest(k) − rest(k + 1)."""
    values = {_A: scope.term.args[0], _T: bind(scope.x, rest), _M: scope.ends[0]}
    return logic.modus_ponens(instantiate(_telescoping(), values), scope.throughout(step))


def telescoped(scope: Scope, rest: Term, step: Theorem) -> Theorem:
    always = partial_sums_telescope(scope, rest, step)
    return PartialSums(scope).result(lambda inner, n: inner.use(logic.specialise(always, n)))


def difference(scope: Scope, rest: Term) -> Term:
    return rest - substitute(rest, {scope.x: scope.x + 1})


def _first_term(context: Context, function: Term, low: Term, n: Term) -> Theorem:
    pieces = context.use(sums.split_at(node("sum", function, low, n), low))
    empty = context.use(sums.empty_range(right(pieces).args[0]))
    return then_rewrite(pieces, empty, arithmetic.ring(low + 1, normal_form(low + 1)))


def from_next(scope: Scope) -> Theorem:
    """The first term, and the series from the next on."""
    function, low = scope.term.args
    approach, later = PartialSums(scope), node("series", function, normal_form(low + 1))
    approach.know(approach.up_to_x(later), as_tendency(scope.solve(scope.outer, later)))
    return approach.result(lambda inner, n: _first_term(inner, function, low, n))


def from_zero(scope: Scope) -> Theorem:
    """The series from 0 on, less the terms before this one's start."""
    function, low = scope.term.args
    approach, whole = PartialSums(scope), node("series", function, ZERO)
    approach.know(approach.up_to_x(whole), as_tendency(scope.solve(scope.outer, whole)))

    def change(inner: Context, n: Term) -> Theorem:
        longer, shorter = (inner.use(sums.split_at(node("sum", function, start, n), low)) for start in (ZERO, low))
        empty, first = inner.use(sums.empty_range(right(shorter).args[0])), open_with(function, low)
        return follows(eq(left(shorter), left(longer) - right(longer).args[0]), longer, shorter, empty, *opaque(first))

    return approach.result(change)


def shifted(scope: Scope, offset: Term) -> Theorem:
    """Put k + offset for k."""
    approach = PartialSums(scope)
    moved = right(sums.shift_index(approach.up_to_x(scope.term), offset))
    found = as_tendency(scope.solve(scope.outer, node("series", *moved.args[:2])))
    approach.know(moved, approach.along(found, moved.args[2]))
    return approach.result(lambda _, n: sums.shift_index(node("sum", *scope.term.args, n), offset))
