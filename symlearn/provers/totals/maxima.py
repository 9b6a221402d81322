"""A maximum or minimum over a finite range is one of its terms."""

from ...kernel import logic
from ...kernel.binding import apply, bind, open_with
from ...kernel.build import between, eq, exists, for_range, range_of
from ...kernel.terms import INT, REAL, Term, function_sort, node, variable
from ...kernel.theorem import Theorem
from ...theories import extrema
from ...theories.extrema import is_bound
from ..context import LOCAL, Context
from ..derived import Stuck, by_cases, follows, instantiate

_F = variable(f"{LOCAL} terms", function_sort(INT, REAL))
_LOW, _HIGH = variable(f"{LOCAL} low", INT), variable(f"{LOCAL} high", INT)


def attained(context: Context, extremum: Term) -> Theorem:
    """∃j. j is in the range, and the extremum is its term."""
    value, ends = extremum.args[0], range_of(is_bound(extremum, extremum))
    if ends is None:
        raise Stuck
    low, high = ends
    best = instantiate(_one_is_best(Context(context.session), extremum.op), {_F: value, _LOW: low, _HIGH: high})
    somewhere = context.use(best)
    j, scope = context.fresh(INT)
    inner = scope.assuming(open_with(somewhere.conclusion.args[0], j))
    term = open_with(value, j)
    as_bound = inner.use(logic.specialise(inner.use(extrema.extremum_bounds(extremum), 1), j))
    same = follows(eq(extremum, term), inner.use(extrema.best_bound(extremum, term), 1), as_bound, term)
    goal = node("exists", bind(j, between(low, j, high) & same.conclusion, "j"))
    return logic.choose(somewhere, j, inner.having(same).use(logic.witness(goal, j)))


def _one_is_best(context: Context, op: str) -> Theorem:
    """If the range is not empty, some term is no worse than each other. By induction on its end."""

    def no_better(i: Term, j: Term) -> Term:
        return node("le" if op == "sup" else "ge", apply(_F, i), apply(_F, j))

    def claim(end: Term) -> Term:
        return exists(INT, lambda j: between(_LOW, j, end) & for_range(_LOW, end, lambda i: no_better(i, j)), "j")

    k, outer = context.fresh(INT)
    j, scope = outer.fresh(INT)
    so_far = logic.assume((_LOW <= k) & claim(k))
    inner = scope.having(logic.conjunct(so_far, 0), logic.assume(open_with(claim(k).args[0], j)))
    kept = no_better(k + 1, j)

    def longer(case: Theorem) -> Theorem:
        return inner.having(case).use(logic.witness(claim(k + 1), j if case.conclusion == kept else k + 1), 1)

    step = context.for_all(logic.choose(logic.conjunct(so_far, 1), j, by_cases(kept, longer)), k, [so_far.conclusion])
    base = context.use(logic.witness(claim(_LOW), _LOW), 1)
    always = logic.modus_ponens(logic.induction(bind(k, claim(k)), _LOW), logic.conjoin(base, step))
    return logic.specialise(always, _HIGH)
