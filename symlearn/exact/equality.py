"""Whether two values are equal: numbers, matrices, tuples, and functions as far as that can be told."""

from contextlib import suppress
from functools import partial
from typing import NoReturn

from flint import fmpq

from ..kernel.terms import BOOL, Sort, Term, make, node
from .asymptotics import compare
from .machine import Closure, Machine, Outcome, conjunction, rule
from .matrices import Matrix
from .signals import Bindings, Undecided, Value

_POINTS = [fmpq(x) for x in (0, 1, -1, 2, 101)]


class Generic(Matrix):
    """Any matrix or function other than those it is compared with. Nothing else can be done with it."""

    def __init__(self) -> None:
        self.met: list[Value] = []

    def __call__(self, *_: Value) -> NoReturn:
        raise Undecided("a quantifier ranges over infinitely many values")

    rows = property(__call__)

    def meet(self, other: Value) -> bool:
        """Note a value that it is said to differ from. That must be one fixed value, to be tried in its turn."""
        if type(other) is Closure:
            fixed = not other.term.loose and not other.term.random and other.is_total()
        else:
            fixed = type(other) is Matrix and all(type(entry) is fmpq for entry in other.entries)
        if not fixed:
            raise Undecided("a quantifier ranges over infinitely many values")
        self.met.append(other)
        return False


def equal(machine: Machine, sort: Sort, x: Value, y: Value) -> bool:
    if sort.scalar:
        return bool(x == y) if type(x) is type(y) is fmpq else not compare(x, y)
    if Generic in (type(x), type(y)):
        return bool(x.meet(y) if type(x) is Generic else y.meet(x))
    if sort.kind == "matrix":
        return same_entries(x, y)
    if sort.kind == "tuple":
        return conjunction(partial(equal, machine, *parts) for parts in zip(sort.parts, x, y, strict=True))
    if sort.kind == "list":
        pairs = zip(x, y, strict=True)
        return len(x) == len(y) and conjunction(partial(equal, machine, sort.parts[0], *pair) for pair in pairs)
    return _same_function(machine, sort, x, y) if sort.kind == "function" else x is y


def same_entries(x: Matrix, y: Matrix) -> bool:
    pairs = zip(x.entries, y.entries, strict=True)
    return conjunction(partial(lambda a, b: not compare(a, b), a, b) for a, b in pairs if a != b)


def _within(sort: Sort) -> Term:
    """That the innermost bound variable is a subset of the next."""
    part, whole, x = (node("bound", data=data) for data in ((1, sort), (2, sort), (0, sort.parts[0])))
    return node("forall", make("lambda", (node("apply", part, x) >> node("apply", whole, x),), x.sort))


def _same_function(machine: Machine, sort: Sort, f: Value, g: Value) -> bool:
    """Total functions are equal if they are written alike, and unequal if they differ at a point."""
    if sort.parts[1] == BOOL:
        with suppress(Undecided):
            return all([machine.supplied(_within(sort), pair, machine.nowhere) for pair in ((f, g), (g, f))])  # noqa: C419
    closures = [h for h in (f, g) if type(h) is Closure]
    if not all(h.is_total() for h in closures):
        raise Undecided("a function may not be total")
    if f is g or (len(closures) == 2 and f.term == g.term and not f.term.loose and not f.term.random):
        return True
    if machine.tells_apart(f, g):
        return False
    domain, result = sort.parts
    written = [part for h in closures for part in h.term.subterms() if part.op in ("num", "table") and not part.loose]
    points = [machine.supplied(part, (), machine.nowhere) for part in written if not part.free]
    if domain.scalar:
        points = [x for x in points if type(x) is fmpq and (x.q == 1 or domain.kind == "real")] + _POINTS
    elif domain.kind == "matrix":
        points = [x for x in points if type(x) is Matrix and list(x.shape) == machine.shape(domain)]
        points += [machine.filled(domain, x) for x in _POINTS]
    if (domain.scalar or domain.kind == "matrix") and not all(equal(machine, result, f(x), g(x)) for x in points):
        return False
    raise Undecided("two functions cannot be compared")


@rule("eq", "ne")
def _equal(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> bool:
    left, right = [machine.value(arg, bindings, outcome) for arg in term.args]
    return equal(machine, term.args[0].sort, left, right) == (term.op == "eq")
