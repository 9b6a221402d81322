"""A recursion is run once, for all the members that are asked for."""

import numpy as np

from ...kernel.errors import check_time
from ...kernel.terms import Term
from ..errors import NotComputable
from ..formulas import opened
from .arithmetic import Value
from .scalars import select
from .scope import Scope, rule

MAX_STEPS = 10**5


@rule("recursion", remember=True)
def _run(term: Term, scope: Scope) -> Value:
    step, start, first, last = term.args
    t, inner = opened(step)
    member, following = opened(inner)
    low = scope.integer(first)
    counts = np.asarray(scope(last), float) - low
    if not counts.max(initial=0) < MAX_STEPS:
        raise NotComputable(f"a recursion needs a defined index, and at most {MAX_STEPS:,} steps")
    wanted, known = np.unique(np.append(counts[counts >= 0], 0)), _members_known(term, scope)
    known.setdefault(0, scope(start))
    for goal in map(int, wanted):
        reached = next(count for count in range(goal, -1, -1) if count in known)
        state = known[reached]
        for count in range(reached, goal):
            check_time()
            state = scope.let(t, np.float64(low + count)).let(member, state)(following)
        known[goal] = state
    kept = [known[int(count)] for count in wanted]
    return select(np.where(counts >= 0, np.searchsorted(wanted, counts), np.nan), kept, term.sort)


def _members_known(term: Term, scope: Scope) -> dict[int, Value]:
    """By their number of steps. Every formula of a setting shares them, unless they vary with a bound variable."""
    key = term.args[:3]
    if any(not part.free.isdisjoint(scope.bound) for part in key):
        return {}
    memo = scope.outcomes.memo if term.random and scope.outcomes else scope.world.memo
    known: dict[int, Value] = memo.setdefault(key, {})
    return known


rule("component")(lambda term, scope: scope(term.args[0])[int(term.args[1].data)])
