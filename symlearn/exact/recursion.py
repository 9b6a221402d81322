"""A recursion is run, one step at a time."""

from flint import fmpq

from ..kernel.terms import Term
from .asymptotics import integer
from .machine import Machine, Outcome, rule
from .signals import Bindings, Undefined, Value


@rule("recursion")
def _run(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    step, start, *ends = term.args
    first, n = [integer(machine.value(end, bindings, outcome)) for end in ends]
    if n < first:
        raise Undefined
    machine.spend(n - first)
    state = machine.value(start, bindings, outcome)
    for t in range(first, n):
        state = machine.value(step.args[0].args[0], (state, fmpq(t), *bindings), outcome)
    return state


rule("component")(lambda machine, term, *place: machine.value(term.args[0], *place)[int(term.args[1].data)])
