"""Reaching a goal by induction on one of its integers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..kernel.binding import substitute
from ..kernel.build import TRUE, all_of, in_order
from ..kernel.terms import INT, Term, num
from ..provers.algebra import sizes_of
from ..reader.deciding.posing import Posed, Premise
from ..reader.deciding.proving import Attempt
from .reaching import Approach
from .results import Results

_STARTS = range(6)


def induction_steps(results: Results, goal: Posed) -> Iterator[Approach]:
    """What must be reached, from n to n + 1 or from n − 1 to n, where the base case and the hypotheses are in order."""
    sizes = sizes_of(results.fixed | goal.claim.free)
    for n in in_order(name for name in goal.claim.free - sizes if name.sort == INT and not name.random):
        first = next((num(k) for k in _STARTS[::-1] if results.holds(n >= k)), None)
        given = [term for term in results.hypotheses if n in term.free]
        if first is None or not _gives(results, goal, n, _at(given, n, first), substitute(goal.claim, {n: first})):
            continue
        if _gives(results, goal, n, [n >= first, *_at(given, n, n + 1)], all_of(given)):
            yield Approach(results, goal, substitute(goal.claim, {n: n + 1}), [goal.claim])
            yield Approach(results, goal, goal.claim, [substitute(goal.claim, {n: n - 1}), n > first, n >= first + 1])


def _at(terms: list[Term], n: Term, value: Term) -> list[Term]:
    return [substitute(term, {n: value}) for term in terms]


def _gives(results: Results, goal: Posed, n: Term, assumed: list[Term], claim: Term) -> bool:
    others = [premise for term, premise in results.hypotheses.items() if n not in term.free]
    attempt = Attempt(replace(goal, claim=claim, premises=(*others, *map(Premise, assumed))))
    return claim == TRUE or any(map(attempt.prove, (0, 1, 2)))
