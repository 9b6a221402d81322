"""Finite sets and sums over them. A set that cannot be listed, nor shown to be infinite, is undecided."""

from flint import fmpq

from ..kernel.terms import BOOL, INT, Term
from .asymptotics import Probe, floor, integer, total
from .equality import equal
from .machine import Closure, Machine, Outcome, rule
from .ranges import members
from .reals import ONE, ZERO
from .signals import Bindings, Undecided, Undefined, Value
from .sweeps import crossings, pieces


def is_of_sequences_and_sets(formula: Term) -> bool:
    """Whether it is about all sequences, and for each about all sets. To go through those takes too long."""
    sorts = [part.args[0].data for part in formula.subterms() if part.op == "forall"]
    return formula.op == "forall" and sorts[0].parts[:1] == (INT,) and any(s.parts[1:] == (BOOL,) for s in sorts[1:])


def _candidates(machine: Machine, member: Closure) -> list[Value] | None:
    """Finitely many values outside which nothing is in the set, or None if infinitely many are in it."""
    listed = members(machine, member.term.args[0], (None, *member.bindings), member.outcome)
    if listed is not None:
        return listed
    if not member.term.data.scalar:
        raise Undecided("the members of a set cannot be listed")
    found, infinite = [ZERO], False
    for way in (ONE, -ONE):  # to the end, since a gap anywhere leaves the set without a value
        if member.term.data == INT:
            probe = Probe()
            infinite |= bool(member(probe.power(-1) * way))
            last = max((integer(floor(root)) for root in crossings(probe, -1)), default=0)
            machine.spend(max(last, 0))
            found += [way * index for index in range(1, last + 1)]
        else:
            for piece in pieces(member, ZERO, way):
                infinite |= bool(piece.result)
                found.append(piece.start)
    found = list(filter(member, found))
    return None if infinite else found


def distinct_members(machine: Machine, member: Closure) -> list[Value] | None:
    """Each member once, or None if the set is infinite."""
    if (candidates := _candidates(machine, member)) is None:
        return None
    inside = list(filter(member, candidates))
    if all(type(x) is fmpq for x in inside):
        return list({(x.p, x.q): x for x in inside}.values())
    found: list[Value] = []
    for x in inside:
        machine.spend(len(found))
        if not any(equal(machine, member.term.data, x, earlier) for earlier in found):
            found.append(x)
    return found


@rule("finite")
def _finite(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> bool:
    member = Closure(machine, term.args[0], bindings, outcome)
    candidates = _candidates(machine, member)
    for x in candidates or ():
        member(x)
    return candidates is not None


@rule("set_sum", "card")
def _sum(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    value, member = (Closure(machine, part, bindings, outcome) for part in (term.args[0], term.args[-1]))
    if (found := distinct_members(machine, member)) is None:
        raise Undefined
    return fmpq(len(found)) if term.op == "card" else total([ZERO, *map(value, found)])
