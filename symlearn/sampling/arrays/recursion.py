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
    wanted, state = np.unique(np.append(counts[counts >= 0], 0)), scope(start)
    kept = [state]
    for count in range(int(wanted[-1])):
        check_time()
        state = scope.let(t, np.float64(low + count)).let(member, state)(following)
        if count + 1 == wanted[len(kept)]:
            kept.append(state)
    return select(np.where(counts >= 0, np.searchsorted(wanted, counts), np.nan), kept, term.sort)


rule("component")(lambda term, scope: scope(term.args[0])[int(term.args[1].data)])
