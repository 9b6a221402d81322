"""Induction on the length of a sum, or on an exponent."""

from ...kernel import logic
from ...kernel.binding import bind, open_with
from ...kernel.build import ZERO, all_of, eq, in_order
from ...kernel.definitions import plain
from ...kernel.terms import INT, Term
from ...kernel.theorem import Theorem
from ..algebra import gap, is_comparison, lowest_terms, opaque, operators, sizes_of, whole_subterms
from ..context import Context, is_local
from ..derived_rules import first, first_of, follows, need, right
from ..facts import defines
from .alignment import aligned


def lengths(context: Context, goal: Term) -> list[Term]:
    """The integer variables on which the goal depends recursively."""
    places = [part.args[-1] for part in goal.subterms() if part.op in ("sum", "product", "factorial", "pow", "exp")]
    places += [part.args[1] for part in whole_subterms(goal) if part.op == "apply"]
    places += [part.args[-1] for part in plain(goal).subterms() if part.op == "recursion"]
    sizes = sizes_of(goal.free)
    found = (name for place in places for name in in_order(place.free) if name.sort == INT and not name.random)
    return [name for name in dict.fromkeys(found) if name not in sizes | context.used and not is_local(name)]


def by_induction(context: Context, goal: Term, depth: int) -> Theorem:
    choices = [(n, start) for n in lengths(context, goal)[:2] for start in _starts(context, n)]
    return first_of(lambda choice: _induct(context, goal, *choice, depth), choices)


def _starts(context: Context, n: Term) -> list[Term]:
    lower = [f.conclusion.args[0] for f in context.facts_of("le") if f.conclusion.args[1] == n]
    lower = [start for start in lower if start.sort == INT and n not in start.free]
    return sorted(lower, key=lambda start: start.order, reverse=True)[:1] or [ZERO]


def _induct(context: Context, goal: Term, n: Term, start: Term, depth: int) -> Theorem:
    reached = context.prove(start <= n)
    about_n = [fact for fact in context.facts if n in fact.conclusion.free and not defines(fact.conclusion)]
    carried = [f.conclusion for f in about_n if not (f.conclusion.op == "le" and f.conclusion.args[1] == n)]
    given = all_of(carried)
    claim = bind(n, given >> goal)
    k, scope = context.fresh(INT)
    scope = scope.setting_aside(*context.used, *lengths(context, goal))
    base = scope.prove(open_with(claim, start), depth)
    so_far = (start <= k) & open_with(claim, k)
    assumed = logic.assume(so_far)
    given_next, goal_next = open_with(claim, k + 1).args
    inner = scope.having(logic.conjunct(assumed, 0), logic.assume(given_next))
    before = inner.use(logic.conjunct(assumed, 1), 1)
    step = context.for_all(_step(inner, before, goal_next, depth), k, [so_far, given_next])
    always = logic.modus_ponens(logic.induction(claim, start), logic.conjoin(base, step))
    return context.use(logic.modus_ponens(logic.specialise(always, n), reached))


def _step(context: Context, before: Theorem, goal: Term, depth: int) -> Theorem:
    def growing() -> Theorem:
        """The slack does not shrink, which needs no sums if they cancel."""
        need(is_comparison(goal))
        change = aligned(context, _growth(before, goal))
        increase = context.prove(eq(right(change), 0) if goal.op == "eq" else right(change) >= 0, depth)
        return follows(goal, before, change, increase, *opaque(right(change)), effort=2)

    def scaled() -> Theorem:
        """Each side is multiplied by a factor, and the smaller side by the smaller one."""
        need(is_comparison(goal))
        (a, b), (c, d) = before.conclusion.args, goal.args
        f, g = (_ratio(context, new, old) for new, old in ((c, a), (d, b)))
        same = [context.prove(claim, 1) for claim in (eq(c, a * f), eq(d, b * g), f >= 0, b >= 0)]
        whole = opaque(a, b, c, d, f, g)
        return follows(goal, before, *same, context.prove(goal.with_args(f, g), depth), *whole)

    def directly() -> Theorem:
        return context.having(before).prove(goal, 1)

    cancels = "sum" in operators(goal) and "sum" not in operators(right(aligned(context, _growth(before, goal))))
    return first(*((growing, directly) if cancels else (directly, growing)), scaled)


def _growth(before: Theorem, goal: Term) -> Term:
    return gap(goal) - gap(before.conclusion) if is_comparison(goal) else goal


def _ratio(context: Context, new: Term, old: Term) -> Term:
    top, bottom = lowest_terms(context.normal(new) / context.normal(old))
    return top / bottom
