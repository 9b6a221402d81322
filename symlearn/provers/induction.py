"""Induction on the length of a sum, or on an exponent."""

from ..kernel.binding import bind, open_with
from ..kernel.build import ZERO, all_of
from ..kernel.rules import logic
from ..kernel.terms import INT, Term
from ..kernel.theorem import Theorem
from .algebra import gap, is_comparison, whole_subterms
from .context import Context, defines
from .derived import first, first_of, follows, in_order, need


def lengths(context: Context, goal: Term) -> list[Term]:
    """The integer variables on which the goal depends recursively."""
    places = [part.args[-1] for part in goal.subterms() if part.op in ("sum", "product", "factorial", "pow", "exp")]
    places += [part.args[1] for part in whole_subterms(goal) if part.op == "apply"]
    sizes = frozenset().union(*(name.sort.free for name in goal.free))
    found = (name for place in places for name in in_order(place.free) if name.sort == INT and not name.random)
    return [name for name in dict.fromkeys(found) if name not in sizes]


def by_induction(context: Context, goal: Term, depth: int) -> Theorem:
    need(not context.inducting)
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
    scope = scope.having()
    scope.inducting = True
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
        increase = context.prove(gap(before.conclusion) <= gap(goal), depth)
        return follows(goal, before, increase, effort=2)

    def in_logarithms() -> Theorem:
        need(is_comparison(goal))
        (a, b), (c, d) = before.conclusion.args, goal.args
        signs = [context.prove(side > 0) for side in (a, b, d)]
        return follows(goal, before, *signs, context.prove(c * b <= d * a, depth), *(s for s in (a, b, c, d) if s.op != "num"))

    return first(lambda: context.having(before).prove(goal, 1), growing, in_logarithms)
