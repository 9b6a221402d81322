"""Finite lists, each a Python tuple of its members; and a quantifier over sequences that reads only a few members."""

from collections.abc import Callable
from dataclasses import dataclass

from flint import fmpq

from ..kernel.terms import Term
from .asymptotics import integer
from .machine import Machine, Outcome, rule
from .signals import Bindings, Undefined, Value


@rule("stretch")
def _stretch(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    low, high = [integer(machine.value(end, bindings, outcome)) for end in term.args[1:]]
    machine.spend(max(high - low, 0))
    return tuple([machine.value(term.args[0].args[0], (fmpq(i), *bindings), outcome) for i in range(low, high + 1)])


@rule("length")
def _length(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    return fmpq(len(machine.value(term.args[0], bindings, outcome)))


@rule("member")
def _member(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    whole, place = [machine.value(arg, bindings, outcome) for arg in term.args]
    if not 1 <= integer(place) <= len(whole):
        raise Undefined
    return whole[integer(place) - 1]


class _Unchosen(Exception):
    """Its arguments are a partial sequence, and an index at which that has no member yet."""


@dataclass(eq=False)
class _Partial:
    """Any sequence that has these members."""

    members: dict[int, Value]

    def __call__(self, index: Value) -> Value:
        if integer(index) not in self.members:
            raise _Unchosen(self, integer(index))
        return self.members[integer(index)]


def over_sequences(
    test: Callable[[Value], bool], over_members: Callable[[Callable[[Value], bool]], object]
) -> set[bool]:
    """What the test gives for all sequences. `over_members` runs a function at enough values to stand for all."""
    found = set[bool]()

    def run(members: dict[int, Value]) -> bool:
        sequence = _Partial(members)
        try:
            found.add(test(sequence))
            return True
        except _Unchosen as signal:
            if signal.args[0] is not sequence:
                raise
            index = signal.args[1]
        over_members(lambda value: run({**members, index: value}))
        return True

    run({})
    return found
