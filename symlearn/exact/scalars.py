"""Powers, and the scalar functions of the kernel's table, each from its record alone."""

import math
from functools import cache
from typing import NamedTuple

from flint import fmpq

from ..kernel.binding import bind, fresh
from ..kernel.terms import Sort, Term
from ..theories.functions import FUNCTIONS
from . import reals
from .asymptotics import EXPANSIONS, ORDER, Expansion, Probe, expansion, floor, power, taylor
from .machine import Machine, Outcome, rule
from .matrices import dot
from .signals import Bindings, Undecided, Undefined, Value


class _Record(NamedTuple):
    """A function's record as terms, in which the k-th bound variable is the k-th argument."""

    domain: Term
    definition: Term | None
    slope: Term | None
    smooth: Term | None


@cache
def _record(op: str, kinds: tuple[str, ...]) -> _Record:
    function, names = FUNCTIONS[op], [fresh(Sort(kind)) for kind in kinds]

    def loosened(term: Term) -> Term:
        for name in names:
            term = bind(name, term)
        for _ in names:
            term = term.args[0]
        return term

    parts = (function.definition, function.slope, function.slope and function.smooth)
    return _Record(loosened(function.domain(*names)), *(loosened(part(*names)) if part else None for part in parts))


@rule(*FUNCTIONS)
def _function(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    args = tuple([machine.value(arg, bindings, outcome) for arg in term.args])
    record = _record(term.op, tuple([arg.sort.kind for arg in term.args]))
    if not machine.value(record.domain, args, outcome):
        raise Undefined
    if record.definition is not None:
        return machine.value(record.definition, args, outcome)
    return _primitive(machine, term.op, *args)


def _primitive(machine: Machine, op: str, *args: Value) -> Value:
    """A function that has no definition, inside its domain."""
    if op == "floor":
        return floor(*args)
    if not any(type(arg) is Expansion for arg in args):
        return reals.elementary(op, *args)
    if FUNCTIONS[op].slope is None:
        raise Undecided(f"{op} has no expansion")
    return EXPANSIONS[op](*args) if op in EXPANSIONS else _from_slope(machine, op, *args)


def _from_slope(machine: Machine, op: str, x: Expansion) -> Value:
    """Taylor's series about where x tends. A slope may mention the function, which then gets one term less."""
    if x.escape():
        raise Undecided(f"{op} has no expansion at infinity")
    record, centre, probe = _record(op, ("real",)), x.coefficient(0), Probe()
    assert record.slope is not None and record.smooth is not None
    probe.nesting = x.probe.nesting + 1
    near = (probe.power(1) + centre,)
    settles = type(centre) is not Expansion or centre.probe not in (x.probe.scale or ())
    if not (settles and machine.value(record.smooth, near, machine.nowhere)):
        raise Undecided(f"{op} has no expansion here")
    orders = range(ORDER - probe.nesting)
    slope = expansion(machine.supplied(record.slope, near, machine.nowhere) if orders else reals.ZERO, probe)
    if not probe.met_no_tie():
        raise Undecided(f"{op} may not be analytic here")
    derivatives = [slope.coefficient(k) * fmpq(math.factorial(k)) for k in orders]
    return taylor([_primitive(machine, op, centre), *derivatives], x.after(0))


@rule("pow")
def _power(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    base, exponent = term.args
    if base.op == "norm" and exponent.op == "num" and exponent.data == 2:  # so that no root is taken at 0
        vector = machine.value(base.args[0], bindings, outcome)
        return dot(vector, vector)
    return power(machine.value(base, bindings, outcome), machine.value(exponent, bindings, outcome))
