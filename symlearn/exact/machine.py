"""The evaluator's core: variables, functions, outcomes and the logic of guards. Other files add the operators."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from types import MappingProxyType
from typing import TypeAlias

from flint import fmpq

from ..kernel.binding import bind, fresh, open_with
from ..kernel.build import TRUE
from ..kernel.definedness import defined, domain
from ..kernel.definitions import definition
from ..kernel.errors import require
from ..kernel.errors import spend as spend_work
from ..kernel.terms import OPERATORS, REAL, Sort, Term, make
from .asymptotics import Expansion, ages, compare, integer
from .instance import Instance, Law
from .matrices import Matrix
from .reals import ONE, rational
from .signals import Bindings, Undecided, Undefined, Value

MAX_STEPS, MAX_SIZE = 2_000_000, 64
Rule: TypeAlias = Callable[["Machine", Term, Bindings, "Outcome"], Value]
_rules: dict[str, Rule] = {}
RULES = MappingProxyType(_rules)


def rule(*ops: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        require(_rules.keys().isdisjoint(ops), "an operator has one rule")
        _rules.update(dict.fromkeys(ops, function))
        return function

    return register


@dataclass(eq=False)
class Die:
    """An independent source of chance. A repeated one is rolled once for each integer."""

    weights: Sequence[Value]
    repeated: bool
    law: Law | None = None


class Outcome:
    """The faces of the dice that have been read. One that is read for the first time shows face 0."""

    def __init__(self, faces: dict[tuple[Die, Value], int]) -> None:
        self.faces, self.age = faces, (next(ages), 0)
        self.known: dict[Term, Value] = {}

    def roll(self, die: Die, index: Value) -> int:
        if type(index) is Expansion and index.probe.age > self.age:
            raise Undecided("an event reads infinitely many terms of a random sequence")
        key = index if type(index) is Expansion else integer(index)
        if (die, key) not in self.faces:
            for (other, seen), face in self.faces.items():
                if other is die and Expansion in (type(key), type(seen)) and not compare(index, ONE * seen):
                    return face
        return self.faces.setdefault((die, key), 0)

    @property
    def weight(self) -> Value:
        return math.prod([die.weights[face] for (die, _), face in self.faces.items()], start=ONE)


def outcomes() -> Iterator[Outcome]:
    """A partition of the sample space, just fine enough for what the caller reads from each part."""
    waiting: list[dict[tuple[Die, Value], int]] = [{}]
    while waiting:
        outcome = Outcome(waiting.pop())
        fixed = len(outcome.faces)
        yield outcome
        rolls = list(outcome.faces.items())
        for position in range(fixed, len(rolls)):
            key = rolls[position][0]
            waiting += [dict([*rolls[:position], (key, face)]) for face in range(1, len(key[0].weights))]


@dataclass(eq=False)
class Closure:
    """A lambda, with the outcome at which it was read. So R(ĥ) averages over new data with ĥ held fixed."""

    machine: Machine
    term: Term
    bindings: Bindings
    outcome: Outcome
    supplied: bool = False  # whether it is the value of a variable

    def __call__(self, argument: Value) -> Value:
        evaluate = self.machine.supplied if self.supplied else self.machine.value
        return evaluate(self.term.args[0], (argument, *self.bindings), self.outcome)

    def has_no_gap(self) -> bool:
        """Whether its term is known to have a value at every argument."""
        return not self.term.loose and bool(self.machine.supplied(defined(self.term), (), self.outcome))

    def is_total(self) -> bool:
        """A variable's value counts as total: its gaps are never read, so they may be filled in any way."""
        return self.supplied or self.has_no_gap()


def _as_supplied(value: Value) -> Value:
    if type(value) is tuple:
        return tuple(map(_as_supplied, value))
    return replace(value, supplied=True) if type(value) is Closure and not value.supplied else value


class Machine:
    """Evaluates terms at an instance. It raises Undefined or Undecided, and whatever it returns is certain."""

    def __init__(self, instance: Instance, steps: int = MAX_STEPS) -> None:
        self.values, self.steps = instance.values, steps
        self.dice: dict[Term, Die] = {}
        self._atoms: dict[Term, list[Term]] = {}
        for law in instance.laws:
            die = Die([rational(weight) for weight in law.weights], law.repeated, law)
            for position, name in enumerate(law.variables):
                self.dice[name], self._atoms[name] = die, [atom[position] for atom in law.atoms]
        self.nowhere = Outcome({})  # for terms that are not random
        self._known: dict[Term, Value] = {}
        self._shared: dict[tuple[object, ...], tuple[Bindings, Value]] = {}

    def spend(self, steps: int) -> None:
        before, self.steps = self.steps, self.steps - steps
        if self.steps < 0:
            raise Undecided("the instance is too large to evaluate")
        if before >> 9 != self.steps >> 9:
            spend_work(8)

    def value(self, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
        if not term.loose:
            known = outcome.known if term.random else self._known
            if (found := known.get(term)) is not None:
                return found
        self.spend(1)
        evaluate = _rules.get(term.op, _by_definition)
        try:
            if not term.loose:
                found = known[term] = evaluate(self, term, (), outcome)
                return found
            if OPERATORS[term.op].freezes and not term.random:
                return self.shared(term, bindings, lambda: evaluate(self, term, bindings, outcome))
            return evaluate(self, term, bindings, outcome)
        except Undefined as error:
            if error.term is None:
                error.term, error.bindings = term, bindings
            if error.whole is None and not term.loose:
                error.whole = term
            raise

    def shared(self, term: Term, bindings: Bindings, compute: Callable[[], Value]) -> Value:
        """Something that depends on the term and its bindings but not on the outcome, computed once."""
        key = (term, *[(x.p, x.q) if type(x) is fmpq else id(x) for x in bindings[: term.loose]])
        if key not in self._shared:
            self._shared[key] = bindings, compute()  # kept, so that no id is used again
        return self._shared[key][1]

    def supplied(self, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
        """Evaluate part of the instance. A gap there is no fault of the claim."""
        try:
            return _as_supplied(self.value(term, bindings, outcome))
        except Undefined:
            raise Undecided("the instance itself has no value here") from None

    def variable(self, name: Term, outcome: Outcome) -> Value:
        if name in self.values:
            return self._checked(name, self.values[name], outcome)
        if not name.random:
            return self.atom(name, 0)
        die = self.die(name)
        if die.repeated:
            return lambda index: self.atom(name, outcome.roll(die, index))(index)
        return self.atom(name, outcome.roll(die, ONE))

    def die(self, name: Term) -> Die:
        require(name in self.dice, "the instance has no law for {}", name)
        return self.dice[name]

    def atom(self, name: Term, face: int) -> Value:
        require(name in self._atoms, "the instance has no value for {}", name)
        return self._checked(name, self._atoms[name][face], self.nowhere)

    def _checked(self, name: Term, value: Term, outcome: Outcome) -> Value:
        require(self._fits(value.sort, name.sort), "{} is a {}, and cannot be a {}", name, name.sort, value.sort)
        return self.supplied(value, (), outcome)

    def _fits(self, sort: Sort, wanted: Sort) -> bool:
        if sort.fits(wanted) or sort.kind != wanted.kind:
            return sort.fits(wanted)
        if sort.kind == "function":
            return self._fits(wanted.parts[0], sort.parts[0]) and self._fits(sort.parts[1], wanted.parts[1])
        alike = len(sort.parts) == len(wanted.parts) and all(map(self._fits, sort.parts, wanted.parts))
        return alike and self.shape(sort) == self.shape(wanted)

    def tells_apart(self, f: Value, g: Value) -> bool:
        """Whether two functions are known to differ without being evaluated. The kernel never knows this."""
        return False

    def shape(self, sort: Sort) -> list[int]:
        sizes = [integer(self.supplied(size, (), self.nowhere)) for size in sort.shape]
        if not all(1 <= size <= MAX_SIZE for size in sizes):
            raise Undecided(f"a matrix must have from 1 to {MAX_SIZE} rows and columns")
        return sizes

    def filled(self, sort: Sort, entry: Value) -> Matrix:
        rows, columns = self.shape(sort)
        return Matrix([[entry] * columns] * rows)


def _by_definition(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    """For an operator that has no rule. Unless it is transparent, its record says where it has a value."""
    meaning, has_value, in_domain = _record(term)
    if OPERATORS[term.op].transparent:
        return machine.value(meaning, bindings, outcome)
    if machine.supplied(has_value, bindings, outcome):
        try:
            return machine.value(meaning, bindings, outcome)
        except Undefined:
            raise Undecided(f"the definition of {term.op} has no value here") from None
    for arg in term.args:
        machine.value(arg, bindings, outcome)
    if not machine.supplied(in_domain, bindings, outcome):
        raise Undefined
    machine.value(meaning, bindings, outcome)
    raise Undecided(f"{term.op} may have no value here")


@lru_cache(maxsize=1024)
def _record(term: Term) -> tuple[Term, ...]:
    """The term's definition, that it has a value, and its domain, each with the term's loose bound variables."""
    term, names = with_names(term)
    if (meaning := definition(term)) is None:
        raise Undecided(f"{term.op} cannot be evaluated")
    return tuple(loosened(whole, names) for whole in (meaning, defined(term), domain(term)))


@lru_cache(maxsize=1024)
def with_names(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """The term with a new variable for each loose bound one, and those variables, innermost first."""
    sorts = dict(_loose_variables(term, 0))
    names = tuple(fresh(sorts.get(index, REAL)) for index in range(term.loose))
    for name in names:
        term = make("lambda", (term,), name.sort)
    for name in reversed(names):
        term = open_with(term, name)
    return term, names


@lru_cache(maxsize=1024)
def loosened(whole: Term, names: tuple[Term, ...]) -> Term:
    for name in names:
        whole = bind(name, whole)
    for _ in names:
        whole = whole.args[0]
    return whole


def _loose_variables(term: Term, level: int) -> Iterator[tuple[int, Sort]]:
    if term.loose > level and term.op == "bound":
        yield term.data[0] - level, term.sort
    for arg in term.args if term.loose > level else ():
        yield from _loose_variables(arg, level + (term.op == "lambda"))


def is_total(term: Term) -> bool:
    """Whether it has a value at every instance, as can be seen from how it is written."""
    return not term.loose and defined(term) == TRUE


def unfolded(term: Term) -> Term:
    """With its outer names and applications worked out, short of dropping an argument that may have no value."""
    while term.op in ("named", "apply") and (meaning := definition(term)) is not None:
        if term.op == "apply" and (term.loose or defined(meaning) != defined(term)):
            break
        term = meaning
    return term


def conjunction(parts: Iterable[Callable[[], bool]]) -> bool:
    """A false part guards the rest, in any order. An undecided part might be that one."""
    trouble: Undefined | Undecided | None = None
    for part in parts:
        try:
            if not part():
                return False
        except Undefined as error:
            trouble = trouble or error
        except Undecided as error:
            trouble = error
    if trouble:
        raise trouble
    return True
