"""Steps that a student names and does not write out: "summing", "optimising over s", "which is impossible"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..checking.inquiry import start
from ..kernel.binding import bind, substitute
from ..kernel.terms import INT, REAL, Term, node
from ..provers.algebra import operators, whole_subterms
from ..provers.derived_rules import attempt
from ..provers.proposals import stationary_points
from .likeness import is_relation, tidied
from .reaching import Approach
from .results import Result, Results

_MOST_POINTS = 3
_DENIAL = {"le": "lt", "lt": "le"}


def add_unwritten_steps(results: Results, approach: Approach) -> None:
    says = results.answer.wording.says
    relations = [result for result in approach.earned if is_relation(tidied(result.claim))]
    implied = [(claim, result) for result in relations for claim in _summed(results, approach.claim, result)]
    if says(r"contradict|impossible|absurd"):
        conditional = [result for result in relations if result.conditions]
        implied += [(claim, result) for result in conditional[-1:] for claim in _denied(result)]
    for claim, result in implied:
        if found := results.prove(replace(approach.posed, claim=claim), result.step, thorough=False):
            results.add(found)
    if says(r"optim|minimi[sz]|maximi[sz]|\bbest\b"):
        ranges = [condition for result in relations for condition in result.conditions]
        for choice in _best_values(results, relations):
            if all(results.holds(substitute(term, choice)) for term in ranges if term.free <= choice.keys()):
                for result in approach.earned:
                    results.add_instances(result, [choice])


def _summed(results: Results, goal: Term, result: Result) -> Iterator[Term]:
    """A relation about the term of a sum or a mean in the goal, summed or averaged in the same way."""
    sides = result.claim.args
    indices = [name for name in results.own_letters(result.claim) if name.sort == INT]
    for whole in whole_subterms(goal):
        if whole.op == "sum" and len(indices) == 1:
            lifted = [whole.with_args(bind(indices[0], side), *whole.args[1:]) for side in sides]
        elif whole.op == "expect" and result.claim.random:
            lifted = [whole.with_args(side) for side in sides]
        else:
            continue
        if tidied(whole) in map(tidied, lifted):
            yield node(result.claim.op, *lifted)


def _denied(result: Result) -> Iterator[Term]:
    if (relation := tidied(result.claim)).op in _DENIAL:
        yield node(_DENIAL[relation.op], *relation.args[::-1])


def _best_values(results: Results, relations: list[Result]) -> list[dict[Term, Term]]:
    """Where the last closed form in a letter of the student's own is stationary. These are only proposals."""
    context = start(results.hypotheses)
    for side in (side for result in relations[::-1] for side in result.claim.args[::-1]):
        own = results.own_letters(side)
        if len(own) == 1 and own[0].sort == REAL and side.sort.scalar and "expect" not in operators(side):
            points = attempt(list, stationary_points(context, context.normal(side), own[0])) or []
            return [{own[0]: point} for point in list(dict.fromkeys(points))[:_MOST_POINTS]]
    return []
