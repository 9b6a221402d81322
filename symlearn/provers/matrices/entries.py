"""Passing from traces to sums of entries."""

from ...kernel import logic
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ..algebra import is_comparison, whole_subterms
from ..context import Context
from ..derived_rules import backwards, chain, forwards, need, right, then_rewrite
from ..knowledge import ground
from ..simplify.matrices import by_entries


def as_written(context: Context, goal: Term, depth: int) -> Theorem:
    """Write each norm and inner product as one sum over entries, before it is expanded."""
    need(any(part.op in ("entry", "matrix") for term in (goal, *context.known) for part in term.subterms()))
    stated = [fact for fact in context.facts if is_comparison(fact.conclusion)]
    written = whole_subterms(goal, *(fact.conclusion for fact in stated))
    measures = [part for part in written if part.op in ("norm", "dot") and part not in context.used]
    need(measures)
    products = [_over_entries(context, part) for part in measures]
    as_sums = logic.rewrite(goal, *products)
    facts = [forwards(logic.rewrite(fact.conclusion, *products), fact) for fact in stated]
    inner = context.setting_aside(*measures).having(*(fact for fact in facts if fact not in stated))
    return backwards(as_sums, inner.prove(right(as_sums), depth))


def _over_entries(context: Context, term: Term) -> Theorem:
    unfolded = logic.unfold(term)
    return then_rewrite(
        unfolded, by_entries(context, right(unfolded).args[0] if term.op == "norm" else right(unfolded))
    )


def prove(context: Context, goal: Term, depth: int) -> Theorem:
    """Write each trace as a sum, if the goal or a fact speaks of entries, or as a last resort of sums."""
    signs = ("entry", "matrix", "sum") if depth > 1 else ("entry", "matrix")
    need(any(part.op in signs for term in (goal, *context.known) for part in term.subterms()))
    as_sums = _as_sums(context, goal)
    need(right(as_sums) != goal)
    facts = [
        logic.modus_ponens(e, fact)
        for fact in ground(context)
        if right(e := _as_sums(context, fact.conclusion)) != fact.conclusion
    ]
    return backwards(as_sums, (context.having(*facts) if facts else context).prove(right(as_sums), depth))


def _as_sums(context: Context, formula: Term) -> Theorem:
    traces = [by_entries(context, part) for part in whole_subterms(formula) if part.op == "trace"]
    replaced = logic.rewrite(formula, *traces)
    return chain(replaced, context.simplify(right(replaced)))
