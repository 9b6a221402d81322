"""Quantifiers, infima and suprema: over a finite set, or along a line that falls into finitely many simple pieces."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from flint import fmpq

from ..kernel.build import flattened
from ..kernel.signature import ORDERS
from ..kernel.terms import INT, REAL, Sort, Term
from .asymptotics import Expansion, Probe, by_size, compare, expansion, floor, integer, sign
from .equality import Generic, equal
from .families import is_member, over_parameter_inside
from .lists import over_sequences
from .machine import Closure, Machine, Outcome, rule
from .matrices import Matrix
from .pointwise import below_every_risk, pointwise_extremum
from .reals import ONE, ZERO
from .signals import Bindings, Undecided, Undefined, Value
from .sweeps import coefficients, crossings, pieces, polynomial_at

MAX_BASE = 10  # of a set whose subsets are gone through


@dataclass(eq=False)
class Listed:
    """A finite set, as the test of membership."""

    machine: Machine
    sort: Sort  # of a member
    members: tuple[Value, ...]

    def __call__(self, x: Value) -> bool:
        return any(equal(self.machine, self.sort, x, member) for member in self.members)


def _is_bound(term: Term, position: int) -> bool:
    return term.op == "bound" and term.data[0] == position


def members(machine: Machine, guard: Term, bindings: Bindings, outcome: Outcome, sought: int = 0) -> list[Value] | None:
    """Finitely many values of a bound variable, outside which the guard is false. Its binding is None."""
    value = partial(machine.value, bindings=bindings, outcome=outcome)
    op, args = guard.op, guard.args
    parts: list[list[Value] | None] = [None]
    try:
        if op == "eq" and any(_is_bound(arg, sought) for arg in args):
            name, other = args if _is_bound(args[0], sought) else args[::-1]
            return [value(other)] if other.sort.fits(name.sort) else None
        if op == "apply" and _is_bound(args[1], sought):
            return _members_of(machine, value(args[0]), args[1].sort)
        if op == "forall":
            return _subsets(machine, args[0], bindings, outcome, sought)
        if op == "and" and (span := _span(machine, guard, value, sought)) is not None:
            return span
    except (Undefined, Undecided):
        return None
    if op in ("named", "false", "and", "or"):
        parts = [members(machine, arg, bindings, outcome, sought) for arg in (args[:1] if op == "named" else args)]
    elif op == "exists" and (witnesses := range_of(machine, guard, bindings, outcome)) is not None:
        parts = [members(machine, args[0].args[0], (x, *bindings), outcome, sought + 1) for x in witnesses]
    found = [part for part in parts if part is not None]
    if op == "and" and found:
        return found[0]
    return [member for part in found for member in part] if len(found) == len(parts) else None


def _members_of(machine: Machine, test: Value, sort: Sort) -> list[Value] | None:
    if type(test) is Closure and test.term.data.kind == sort.kind:
        return members(machine, test.term.args[0], (None, *test.bindings), test.outcome)
    return list(test.members) if type(test) is Listed and test.sort.kind == sort.kind else None


def _subsets(machine: Machine, each: Term, bindings: Bindings, outcome: Outcome, sought: int) -> list[Value] | None:
    """The sets B of which it may be said, for each x, that B(x) implies something."""
    body = each.args[0]
    if body.op != "implies" or body.args[0].op != "apply":
        return None
    (part, x), whole = body.args[0].args, body.args[1]
    if not (_is_bound(part, sought + 1) and _is_bound(x, 0) and part.sort.parts[0] == x.sort):
        return None
    base = members(machine, whole, (None, *bindings), outcome)
    if base is None or len(base := [x for x in base if machine.value(whole, (x, *bindings), outcome)]) > MAX_BASE:
        return None
    machine.spend(2 ** len(base))
    return [Listed(machine, x.sort, some) for size in range(len(base) + 1) for some in combinations(base, size)]


def _span(machine: Machine, guard: Term, value: Callable[[Term], Value], sought: int) -> list[Value] | None:
    parts = [part for part in flattened(guard, "and") if part.op in ORDERS]
    orders = [part.args if part.op in ("le", "lt") else part.args[::-1] for part in parts]
    lows = [low for low, high in orders if _is_bound(high, sought) and high.sort == INT]
    highs = [high for low, high in orders if _is_bound(low, sought) and low.sort == INT]
    if not lows or not highs:
        return None
    first, last = integer(floor(value(lows[0]))), integer(floor(value(highs[0])))
    machine.spend(max(last - first, 0))
    return [fmpq(index) for index in range(first, last + 1)]


def truths(
    machine: Machine, sort: Sort, test: Callable[[Value], bool], listed: list[Value] | None
) -> Iterator[Callable[[], bool]]:
    """The test at enough places to stand for all the listed values, or else for all values of the sort."""
    if listed is not None:
        yield from (partial(test, member) for member in listed)
        return
    if sort.kind == "matrix" or (sort.kind == "function" and sort.parts[1] == REAL):
        generic = Generic()
        try:
            elsewhere = test(generic)
        except Undecided:
            if sort.kind == "function" and sort.parts[0] == INT:
                found = over_sequences(test, lambda run: [case() for case in truths(machine, REAL, run, None)])
                yield from (partial(bool, truth) for truth in sorted(found))
                return
            if sort.kind != "matrix" or machine.shape(sort) != [1, 1]:
                raise
            yield from truths(machine, REAL, lambda x: test(Matrix([[x]])), None)
            return
        yield partial(bool, elsewhere)
        yield from (partial(test, value) for value in generic.met)
        return
    if not sort.scalar:
        raise Undecided("a quantifier ranges over infinitely many values")
    yield partial(test, ZERO)
    for way in (ONE, -ONE):
        if sort == INT:
            probe = Probe()
            yield partial(bool, test(probe.power(-1) * way))
            last = max((integer(floor(root)) for root in crossings(probe, -1)), default=0)
            machine.spend(max(last, 0))
            yield from (partial(test, way * index) for index in range(1, last + 1))
        else:
            for piece in pieces(test, ZERO, way):
                yield from (partial(test, piece.start), partial(bool, piece.result))


def range_of(machine: Machine, quantifier: Term, bindings: Bindings, outcome: Outcome) -> list[Value] | None:
    """Finitely many values of its variable that are all that matter, if its guard shows some."""
    body = quantifier.args[0].args[0]
    if quantifier.op == "forall" and body.op != "implies":
        return None
    return members(machine, body.args[0] if quantifier.op == "forall" else body, (None, *bindings), outcome)


@rule("forall", "exists")
def _quantifier(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> bool:
    """It has a value only if its body has one everywhere, so no case cuts the others short."""
    listed = range_of(machine, term, bindings, outcome)
    if listed is None and (known := _over_functions(machine, term, bindings, outcome)) is not None:
        return known
    test = Closure(machine, term.args[0], bindings, outcome)
    results = [case() for case in truths(machine, term.args[0].data, test, listed)]
    return all(results) if term.op == "forall" else any(results)


def _over_functions(machine: Machine, quantifier: Term, bindings: Bindings, outcome: Outcome) -> bool | None:
    """Its truth, if it is about a family of functions, or says that a number is at most every risk."""
    if (restated := over_parameter_inside(machine, quantifier)) is not None:
        return bool(machine.value(restated, bindings, outcome))
    if parts := below_every_risk(quantifier):
        try:
            least = machine.value(parts[1], (), outcome)
        except Undefined:
            raise Undecided("a risk has no infimum") from None
        return compare(machine.value(parts[0], (), outcome), least) <= 0
    return is_member(machine, quantifier, bindings, outcome)


@rule("inf", "sup")
def _extremum(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    if (restated := over_parameter_inside(machine, term)) is not None:
        return machine.value(restated, bindings, outcome)
    function, member = (Closure(machine, part, bindings, outcome) for part in term.args)
    listed = members(machine, term.args[1].args[0], (None, *bindings), outcome)
    if listed is not None:
        values = [function(x) for x in listed if member(x)]
    elif term.args[0].data.kind == "real":
        values = list(_ends(function, member, -1 if term.op == "inf" else 1))
    else:
        return pointwise_extremum(machine, term)
    if not values:
        raise Undefined
    return (min if term.op == "inf" else max)(values, key=by_size)


def monotone(function: Callable[[Value], Value], member: Callable[[Value], Value], x: Expansion) -> list[Value] | None:
    """The function's polynomial on a piece of the set. Asking the sign of its slope ends the piece where that turns."""
    if not member(x):
        return None
    polynomial = coefficients(expansion(function(x), x.probe))
    sign(Expansion(x.probe, [(k - 1, amount * fmpq(k)) for k, amount in enumerate(polynomial) if k]))
    return polynomial


def _ends(function: Closure, member: Closure, sought: int) -> Iterator[Value]:
    """The values at the ends of the pieces on which a function of a real is monotone."""
    for way in (ONE, -ONE):
        for start, length, polynomial, _ in pieces(partial(monotone, function, member), ZERO, way):
            if member(start):
                yield function(start)
            if polynomial is not None:
                if length is None and len(polynomial) > 1 and sign(polynomial[-1]) == sought:
                    raise Undefined
                yield from (polynomial[0], polynomial_at(polynomial, ZERO if length is None else length))
