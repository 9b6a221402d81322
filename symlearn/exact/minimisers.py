"""The argmin and the argmax: over a finite set, or along a line that falls into finitely many polynomial pieces."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ..kernel.terms import REAL, Term
from .asymptotics import by_size, compare, sign
from .equality import equal
from .machine import Closure, Machine, Outcome, rule
from .matrices import Matrix
from .ranges import members, monotone
from .reals import HALF, ONE, ZERO
from .signals import Bindings, Undecided, Undefined, Value
from .sweeps import pieces, polynomial_at


class _Candidate(NamedTuple):
    cost: Value
    point: Value  # None if the cost is only approached


def _along_a_line(cost: Callable[[Value], Value], member: Callable[[Value], bool]) -> Iterator[_Candidate]:
    """The ends of the pieces on which the cost is monotone, and two points of each on which it is constant."""
    for way in (ONE, -ONE):
        for start, length, polynomial, _ in pieces(partial(monotone, cost, member), ZERO, way):
            if member(start):
                yield _Candidate(cost(start), start)
            if polynomial is None:
                continue
            if len(polynomial) == 1:
                step = way * HALF * (ONE if length is None else length)
                yield from (_Candidate(polynomial[0], start + step * share) for share in (ONE, HALF))
            elif length is None and sign(polynomial[-1]) < 0:
                raise Undefined
            for end in (ZERO,) if length is None else (ZERO, length):
                yield _Candidate(polynomial_at(polynomial, end), None)


@rule("argmin", "argmax")
def _optimiser(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    value, member = (Closure(machine, part, bindings, outcome) for part in term.args)
    way, sort = ONE if term.op == "argmin" else -ONE, term.sort
    listed = members(machine, term.args[1].args[0], (None, *bindings), outcome)
    if listed is None and sort != REAL and machine.shape(sort) != [1, 1]:
        raise Undecided("a minimiser is found only in a finite set, or along a line")

    def placed(x: Value) -> Value:
        return Matrix([[x]]) if listed is None and sort.shape else x

    if listed is None:
        found = list(_along_a_line(lambda x: value(placed(x)) * way, lambda x: bool(member(placed(x)))))
    else:
        found = [_Candidate(value(x) * way, x) for x in listed if member(x)]
    least = min((cost for cost, _ in found), key=by_size, default=None)
    best = [placed(point) for cost, point in found if point is not None and not compare(cost, least)]
    if not best or not all(map(partial(equal, machine, sort, best[0]), best[1:])):
        raise Undefined
    return best[0]
