"""Argmins of equal functions on equal sets are made one."""

from ...kernel import logic
from ...kernel.binding import open_with
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..context import Context
from ..derived_rules import chain, first_of, need, right

MAX_COMPARED = 4


def _as_first_written(context: Context, term: Term) -> Theorem:
    """What is known of its existence speaks of it as written, so it is not itself put in normal form."""
    earlier = context.session.extrema.setdefault((term.op, term.sort, term.free, term.random), [])
    earlier += [term] * (term not in earlier)
    x, scope = context.fresh(term.sort)

    def alike(ours: Term, theirs: Term) -> Theorem:
        there, back = (scope.simplify(open_with(function, x)) for function in (ours, theirs))
        need(right(there) == right(back))
        return logic.abstract(chain(there, logic.symmetric(back)), x, ours.hint)

    def same(other: Term) -> Theorem:
        return logic.rewrite(term, *map(alike, term.args, other.args))

    return context.once(term, lambda: first_of(same, earlier[: earlier.index(term)][:MAX_COMPARED]))


STEPS = {"argmin": _as_first_written, "argmax": _as_first_written}
