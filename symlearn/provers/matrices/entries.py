"""Passing from traces to sums of entries."""

from ...kernel.rules import logic, matrices
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..algebra import whole_subterms
from ..context import Context
from ..derived import backwards, chain, need, right
from ..knowledge import ground


def prove(context: Context, goal: Term, depth: int) -> Theorem:
    """Write each trace as a sum, if the goal or a fact speaks of entries."""
    need(any(part.op in ("entry", "matrix", "sum") for term in (goal, *context.known) for part in term.subterms()))
    as_sums = _as_sums(context, goal)
    need(right(as_sums) != goal)
    facts = [
        logic.modus_ponens(e, fact)
        for fact in ground(context)
        if right(e := _as_sums(context, fact.conclusion)) != fact.conclusion
    ]
    return backwards(as_sums, (context.having(*facts) if facts else context).prove(right(as_sums), depth))


def _as_sums(context: Context, formula: Term) -> Theorem:
    traces = [matrices.trace_as_sum(part) for part in whole_subterms(formula) if part.op == "trace"]
    replaced = logic.rewrite(formula, *traces)
    return chain(replaced, context.simplify(right(replaced)))
