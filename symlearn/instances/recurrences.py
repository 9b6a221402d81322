"""Hypotheses that tie each term of a sequence to earlier ones."""

from collections.abc import Iterable
from typing import NamedTuple

from ..kernel.binding import lam, open_with
from ..kernel.build import eq, index_range, ite
from ..kernel.terms import INT, Term, node, num
from .hypotheses import INDEX, ORDERS, Fact, helper, shift_of
from .isolation import isolated, replaced

UNROLLED = 3  # steps


class Recurrence(NamedTuple):
    latest: Term  # such as w[t + 1]
    value: Term  # at which the two sides are equal
    shift: int  # of its index


def terms_read(formula: Term) -> dict[Term, int]:
    """The terms of sequences at the bound index plus a number, each with that number."""
    parts = formula.subterms(lambda part: part.op != "lambda")
    calls = (part for part in parts if part.op == "apply" and part.args[0].op == "var")
    return {call: shift for call in calls if (shift := shift_of(call.args[1])) is not None}


def recurrence(fact: Fact) -> Recurrence | None:
    """An equation or inequality that reads a sequence at two indices, solved for the later term."""
    if fact.binders != 1 or fact.formula.op not in ("eq", *ORDERS):
        return None
    shifts = terms_read(fact.formula)
    for call in sorted(shifts, key=shifts.__getitem__, reverse=True):
        own = [shift for other, shift in shifts.items() if other.args[0] == call.args[0]]
        if min(own) < shifts[call] == max(own) and (value := next(isolated(fact.formula, call), None)) is not None:
            return Recurrence(call, value, shifts[call])
    return None


def unrolled(fact: Fact, facts: Iterable[Fact]) -> tuple[Term, Term] | None:
    """The sequence, and its first terms as formulas. Unlike cells, these may be irrational, or read many dice."""
    found = recurrence(fact) if fact.formula.op == "eq" and len(fact.guards) == 1 else None
    if found is None or (ends := index_range(INDEX, fact.guards[0])) is None or ends[0].op != "num":
        return None
    name, first = found.latest.args[0], int(ends[0].data)
    start = first + found.shift - 1
    equations = (other.formula.args for other in facts if other.formula.op == "eq" and not other.binders)
    stated = {side: value for sides in equations for side, value in (sides, sides[::-1])}
    values = [stated.get(node("apply", name, start), helper(name, "a", found.latest.sort))]
    previous = [call for call, shift in terms_read(found.value).items() if shift == found.shift - 1]
    previous = [call for call in previous if call.args[0] == name]
    if not previous:
        return None
    for t in range(first, first + UNROLLED):
        values.append(open_with(node("lambda", replaced(found.value, previous[0], values[-1]), data=INT), num(t)))

    def at(i: Term) -> Term:
        term = values[-1]
        for k in reversed(range(len(values) - 1)):
            term = ite(eq(i, start + k), values[k], term)
        return term

    return name, lam(INT, at, "i")
