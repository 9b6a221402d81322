"""Whether a function is continuous at a point."""

from ..kernel.terms import Term
from .asymptotics import Probe, compare, tendency
from .machine import Machine, Outcome, rule
from .matrices import Matrix, entries
from .signals import Bindings, Undecided


@rule("continuous")
def _continuous(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> bool:
    function, point = (machine.value(arg, bindings, outcome) for arg in term.args)
    if len(entries(point)) > 1:
        raise Undecided("a matrix can be approached from every direction")
    probe, there = Probe.of_limit(), entries(function(point))
    steps = probe.power(1), -probe.power(1)
    sides = [entries(function(point + (Matrix([[step]]) if type(point) is Matrix else step))) for step in steps]
    ends = [(*tendency(near, probe), value) for side in sides for near, value in zip(side, there, strict=True)]
    return not any(way or compare(limit, value) for way, limit, value in ends)
