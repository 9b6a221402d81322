"""Quantifiers, infima and suprema: over a finite set, or along a line that falls into finitely many simple pieces."""

import math
from collections.abc import Callable, Iterator
from functools import cmp_to_key, lru_cache, partial
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from ..binding import bind, fresh, lam, open_with, transform
from ..build import TRUE, eq, expect, integrable, ite
from ..definitions import definition
from ..terms import INT, REAL, Sort, Term
from .algebra import Stranger, equal
from .chance import joint
from .families import as_infimum, is_member, over_parameter
from .germs import Germ, Probe, compare, floor, germ, integer, power, sign, total
from .machine import Closure, Machine, Outcome, rule
from .matrices import Matrix, real_roots
from .reals import ONE, ZERO
from .signals import Bindings, Undecided, Undefined, Value

MAX_PIECES = 200
by_size = cmp_to_key(compare)


def _is_bound(term: Term, position: int) -> bool:
    return term.op == "bound" and term.data[0] == position


def members(machine: Machine, guard: Term, bindings: Bindings, outcome: Outcome, sought: int = 0) -> list[Value] | None:
    """Finitely many values of a bound variable, outside which the guard is false. Its binding is None."""
    value = partial(machine.value, bindings=bindings, outcome=outcome)
    op, args = guard.op, guard.args
    parts: list[list[Value] | None] = [None]
    try:
        if op == "eq" and any(_is_bound(arg, sought) for arg in args) and args[0].sort == args[1].sort:
            return [value(args[1] if _is_bound(args[0], sought) else args[0])]
        if op == "apply" and _is_bound(args[1], sought) and type(test := value(args[0])) is Closure:
            exact = test.term.data.kind == args[1].sort.kind
            return members(machine, test.term.args[0], (None, *test.bindings), test.outcome) if exact else None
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


def _span(machine: Machine, guard: Term, value: Callable[[Term], Value], sought: int) -> list[Value] | None:
    parts = [part for part in guard.subterms(lambda part: part.op == "and") if part.op in ("le", "lt", "ge", "gt")]
    orders = [part.args if part.op in ("le", "lt") else part.args[::-1] for part in parts]
    lows = [low for low, high in orders if _is_bound(high, sought) and high.sort == INT]
    highs = [high for low, high in orders if _is_bound(low, sought) and low.sort == INT]
    if not lows or not highs:
        return None
    first, last = integer(floor(value(lows[0]))), integer(floor(value(highs[0])))
    machine.spend(max(last - first, 0))
    return [fmpq(index) for index in range(first, last + 1)]


def coefficients(x: Germ, direction: int = 1) -> list[Value]:
    """Of a germ that is exactly a polynomial in ε (or in 1/ε, if the direction is −1), lowest first."""
    if x.error < math.inf or any(exponent * direction < 0 or exponent % 1 for exponent in x.terms):
        raise Undecided("a piece is no polynomial")
    degree = max((int(abs(exponent)) for exponent, amount in x.terms.items() if sign(amount)), default=0)
    return [x.coefficient(k * direction) for k in range(degree + 1)]


def at(polynomial: list[Value], x: Value) -> Value:
    return total([amount * power(x, fmpq(k)) for k, amount in enumerate(polynomial)])


def _crossings(probe: Probe, direction: int = 1) -> Iterator[Value]:
    """Where a sign that was asked may change."""
    for asked in list(probe.asked):
        polynomial = coefficients(asked, direction)
        if len(polynomial) == 2:
            yield -polynomial[0] * power(polynomial[1], -ONE)
        elif len(polynomial) > 2:
            if any(type(amount) is not fmpq for amount in polynomial):
                raise Undecided("a piece ends at a root that is not known")
            yield from real_roots(fmpq_poly(polynomial))


class Piece(NamedTuple):
    """For every ε between 0 and the length (None if endless), the function at start ± ε is the result."""

    start: Value
    length: Value
    result: Value
    probe: Probe


def pieces(function: Callable[[Value], Value], start: Value, way: Value) -> Iterator[Piece]:
    for _ in range(MAX_PIECES):
        probe = Probe()
        result = function(probe.power(1) * way + start)
        length = min((root for root in _crossings(probe) if sign(root) > 0), key=by_size, default=None)
        yield Piece(start, length, result, probe)
        if length is None:
            return
        start = start + length * way
    raise Undecided("a function has too many pieces")


def truths(
    machine: Machine, sort: Sort, test: Callable[[Value], bool], listed: list[Value] | None
) -> Iterator[Callable[[], bool]]:
    """The test at enough places to stand for all the listed values, or else for all values of the sort."""
    if listed is not None:
        yield from (partial(test, member) for member in listed)
        return
    if sort.kind == "matrix" or (sort.kind == "function" and sort.parts[1].scalar):
        stranger = Stranger()
        try:
            elsewhere = test(stranger)
        except Undecided:
            if sort.kind != "matrix" or machine.shape(sort) != [1, 1]:
                raise
            yield from truths(machine, REAL, lambda x: test(Matrix([[x]])), None)
            return
        yield partial(bool, elsewhere)
        yield from (partial(test, value) for value in stranger.met)
        return
    if not sort.scalar:
        raise Undecided("a quantifier ranges over infinitely many values")
    yield partial(test, ZERO)
    for way in (ONE, -ONE):
        if sort == INT:
            probe = Probe()
            yield partial(bool, test(probe.power(-1) * way))
            last = max((integer(floor(root)) for root in _crossings(probe, -1)), default=0)
            machine.spend(max(last, 0))
            yield from (partial(test, way * index) for index in range(1, last + 1))
        else:
            for piece in pieces(test, ZERO, way):
                yield from (partial(test, piece.start), partial(bool, piece.result))


def range_of(machine: Machine, quantifier: Term, bindings: Bindings, outcome: Outcome) -> list[Value] | None:
    body = quantifier.args[0].args[0]
    if quantifier.op == "forall" and body.op != "implies":
        return None
    return members(machine, body.args[0] if quantifier.op == "forall" else body, (None, *bindings), outcome)


@rule("forall", "exists")
def _quantifier(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> bool:
    """It has a value only if its body has one everywhere, so no case cuts the others short."""
    if (known := _over_functions(machine, term, bindings, outcome)) is not None:
        return known
    test = Closure(machine, term.args[0], bindings, outcome)
    listed = range_of(machine, term, bindings, outcome)
    results = [case() for case in truths(machine, term.args[0].data, test, listed)]
    return all(results) if term.op == "forall" else any(results)


def _over_functions(machine: Machine, quantifier: Term, bindings: Bindings, outcome: Outcome) -> bool | None:
    """Its truth, if it is about a family of functions, or says that a number is at most every risk."""
    if (restated := over_parameter(machine, quantifier)) is not None:
        return bool(machine.value(restated, (), outcome))
    if is_about_every_risk(quantifier) and (parts := as_infimum(quantifier)):
        try:
            least = machine.value(parts[1], (), outcome)
        except Undefined:
            raise Undecided("a risk has no infimum") from None
        return compare(machine.value(parts[0], (), outcome), least) <= 0
    return is_member(machine, quantifier, bindings, outcome)


def is_about_every_risk(quantifier: Term) -> bool:
    parts = as_infimum(quantifier)
    return parts is not None and _separated(parts[1]) is not None


@rule("inf", "sup")
def _extremum(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    if (restated := over_parameter(machine, term)) is not None:
        return machine.value(restated, (), outcome)
    function, member = (Closure(machine, part, bindings, outcome) for part in term.args)
    listed = members(machine, term.args[1].args[0], (None, *bindings), outcome)
    if listed is not None:
        values = [function(x) for x in listed if member(x)]
    elif term.args[0].data.kind == "real":
        values = list(_ends(function, member, -1 if term.op == "inf" else 1))
    else:
        return _pointwise(machine, term)
    if not values:
        raise Undefined
    return (min if term.op == "inf" else max)(values, key=by_size)


def _pointwise(machine: Machine, extremum: Term) -> Value:
    """Over all functions h, the extremum of E g(h(X)) is found separately at each value of X."""
    if (separated := _separated(extremum)) is None:
        raise Undecided("an infimum or supremum ranges over infinitely many values")
    source, share = separated
    try:
        law = joint(machine, [source], ())
    except Undefined:
        raise Undecided("an input has no value where a guard may keep it from being read") from None
    points: list[Value] = []
    for _, point in law:
        points += [] if any(equal(machine, source.sort, point, seen) for seen in points) else [point]
    return total([machine.value(share.args[0], (point,), machine.nowhere) for point in points])


@lru_cache(maxsize=64)
def _separated(extremum: Term) -> tuple[Term, Term] | None:
    """X, and the function from x to the extremum over the reals a of E[g(a) 1{X = x}]."""
    sort = extremum.args[0].data
    if extremum.loose or extremum.random or sort.kind != "function" or sort.parts[1] != REAL:
        return None
    h = fresh(sort)
    mean, member = (open_with(part, h) for part in extremum.args)
    while mean.op in ("named", "apply") and (meaning := definition(mean)) is not None:
        mean = meaning
    calls = [part for part in mean.subterms() if part.op == "apply" and part.args[0] == h]
    if mean.op != "expect" or member not in (TRUE, integrable(mean.args[0])) or len(calls) != 1 or calls[0].loose:
        return None
    a, source = fresh(REAL), calls[0].args[1]
    integrand = transform(mean.args[0], lambda part, _, frozen: a if part == calls[0] and not frozen else None)
    if h in integrand.free:
        return None

    def share(x: Term) -> Term:
        return extremum.with_args(bind(a, expect(ite(eq(source, x), integrand, 0))), bind(a, TRUE))

    return source, lam(source.sort, share)


def _ends(function: Closure, member: Closure, sought: int) -> Iterator[Value]:
    """The values at the ends of the pieces on which a function of a real is monotone."""

    def monotone(x: Germ) -> list[Value] | None:
        if not member(x):
            return None
        polynomial = coefficients(germ(function(x), x.probe))
        sign(Germ(x.probe, [(k - 1, amount * fmpq(k)) for k, amount in enumerate(polynomial) if k]))
        return polynomial

    for way in (ONE, -ONE):
        for start, length, polynomial, _ in pieces(monotone, ZERO, way):
            if member(start):
                yield function(start)
            if polynomial is not None:
                if length is None and len(polynomial) > 1 and sign(polynomial[-1]) == sought:
                    raise Undefined
                yield from (polynomial[0], at(polynomial, ZERO if length is None else length))
