"""The operators of probability, under a finite law."""

import math
from collections.abc import Sequence
from functools import lru_cache

from flint import fmpq, fmpq_poly

from ..kernel.binding import apply, fresh, open_with, transform
from ..kernel.build import in_order, index_range
from ..kernel.terms import INT, Sort, Term, node, num
from .algebra import indices
from .asymptotics import integer, power, total
from .equality import equal
from .machine import Die, Machine, Outcome, is_total, outcomes, rule, unfolded
from .reals import ONE, ZERO
from .signals import Bindings, Undecided, Undefined, Value

Rows = list[tuple[Value, ...]]  # each a probability, then the values of some terms
SHORT_SUM, MAX_SPREAD = 4, 20_000


def joint(machine: Machine, terms: Sequence[Term], bindings: Bindings) -> Rows:
    """The joint law of the terms. A value may appear in several rows."""
    if any(term.random and _holds_function(term.sort) for term in terms):
        raise Undecided("the law of a random function is not listed")
    if (source := _only_sum(tuple(terms))) is not None and (law := _convolved(machine, source, bindings)):
        return [(weight, *_given(machine, terms, bindings, source, value)) for weight, value in law]
    rows = []
    for outcome in outcomes():
        machine.spend(2)
        values = [machine.value(term, bindings, outcome) for term in terms]
        rows.append((outcome.weight, *values))
    return rows


def _holds_function(sort: Sort) -> bool:
    return sort.kind == "function" or any(map(_holds_function, sort.parts))


@lru_cache(maxsize=1024)
def _only_sum(terms: tuple[Term, ...]) -> Term | None:
    """The scalar sum through which alone the terms are random, if there is one."""

    def passes_on(part: Term) -> bool:
        return part.random and part.op not in ("sum", "var", "cond")

    sources = {part for term in terms for part in term.subterms(passes_on) if part.random and not passes_on(part)}
    source = sources.pop() if len(sources) == 1 else None
    if source is None or source.op != "sum" or source.loose or not source.sort.scalar:
        return None
    return None if any(end.random for end in source.args[1:]) else source


def _given(machine: Machine, terms: Sequence[Term], bindings: Bindings, source: Term, value: Value) -> list[Value]:
    outcome = Outcome({})
    outcome.known[source] = value
    return [machine.value(term, bindings, outcome) for term in terms]


def _convolved(machine: Machine, source: Term, bindings: Bindings) -> Rows:
    """The law of a long sum whose terms are rational and read different dice; no rows for any other."""
    laws, used = [], set[tuple[Die, Value]]()
    try:
        steps = indices(machine, source, bindings, machine.nowhere)
        for index in steps if len(steps) > SHORT_SUM else []:
            law, read = [], set[tuple[Die, Value]]()
            for outcome in outcomes():
                value = machine.value(source.args[0].args[0], (index,), outcome)
                if type(value) is not fmpq or not used.isdisjoint(outcome.faces):
                    return []
                law.append((outcome.weight, value))
                read.update(outcome.faces)
            used |= read
            laws.append(law)
    except Undefined:
        return []  # a guard may keep the sum from being read
    lows = [min(value for _, value in law) for law in laws]
    gaps = [[(weight, value - low) for weight, value in law] for law, low in zip(laws, lows, strict=True)]
    unit = ZERO
    for _, gap in (row for law in gaps for row in law):
        unit = unit.gcd(gap)
    unit = unit or ONE
    spread = sum(max(gap for _, gap in law) for law in gaps) / unit
    if not laws or spread > MAX_SPREAD:
        return []
    machine.spend(int(spread) * len(laws) // 16)
    x = fmpq_poly([0, 1])
    generating = math.prod(sum(weight * x ** int(gap / unit) for weight, gap in law) for law in gaps)
    least = total(lows)
    return [(weight, least + k * unit) for k, weight in enumerate(fmpq_poly(generating).coeffs()) if weight]


def _mean(rows: Rows) -> Value:
    """Of the first term, given that the outcome is in these rows."""
    return total([row[1] * row[0] for row in rows]) * power(_mass(rows), -ONE)


def _mass(rows: Rows) -> Value:
    return sum([row[0] for row in rows], ZERO)


def _where(machine: Machine, rows: Rows, column: int, sort: Sort, value: Value) -> Rows:
    machine.spend(len(rows))
    return [row for row in rows if equal(machine, sort, row[column], value)]


@rule("expect", "expect_given")
def _expect(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    rows = [row for row in joint(machine, term.args, bindings) if all(row[2:])]
    if not rows:
        raise Undefined
    return _mean(rows)


@rule("cond")
def _conditional(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    given = _listed_out(machine, term.args[1])
    rows = machine.shared(term, bindings, lambda: joint(machine, (term.args[0], given), bindings))
    return _mean(_where(machine, rows, 2, given.sort, machine.value(given, bindings, outcome)))


def _listed_out(machine: Machine, given: Term) -> Term:
    """What is conditioned on, with each sequence that has only finitely many different terms as a tuple of them."""
    sequence = unfolded(given)
    if sequence.op == "tuple":
        return sequence.with_args(*(_listed_out(machine, part) for part in sequence.args))
    if sequence.op != "lambda" or sequence.loose or sequence.data != INT or (ends := _window(sequence)) is None:
        return given
    low, high = (integer(machine.value(end, (), machine.nowhere)) for end in ends)
    machine.spend(max(high - low, 0))
    return node("tuple", *(apply(sequence, num(i)) for i in range(low - 1, max(high, low) + 1)))


@lru_cache(maxsize=64)
def _window(sequence: Term) -> tuple[Term, Term] | None:
    """The ends of a range, if the index i is read only as `i if it is in the range else a constant`."""
    i = fresh(INT)
    body = open_with(sequence, i)
    clamp = next((part for part in body.subterms() if part.op == "ite" and part.args[1] == i), None)
    if clamp is None or (ends := index_range(i, clamp.args[0])) is None:
        return None
    outside = transform(body, lambda part, *_: clamp.args[2] if part == clamp else None)
    fixed = all(end.sort == INT and not end.random for end in ends)
    return ends if fixed and i not in outside.free else None


@rule("variance", "covariance")
def _covariance(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    rows = joint(machine, term.args, bindings)
    first, second = _mean(rows), _mean([(row[0], row[-1]) for row in rows])
    return _mean([(row[0], (row[1] - first) * (row[-1] - second)) for row in rows])


@rule("prob", "almost_surely", "integrable")
def _probability(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    rows = joint(machine, term.args, bindings)
    if term.op == "prob":
        return _mass([row for row in rows if row[1]])
    return term.op == "integrable" or all(row[1] for row in rows)


def _dice(machine: Machine, term: Term) -> set[Die]:
    parts = (
        _dice(machine, machine.values[name]) if name in machine.values else {machine.die(name)}
        for name in in_order(term.free)
        if name.random
    )
    return set[Die]().union(*parts)


@rule("independent")
def _independent(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> bool:
    x, y = term.args
    if is_total(term) and _dice(machine, x).isdisjoint(_dice(machine, y)):
        return True
    rows = joint(machine, term.args, bindings)
    # Pairs that never occur need no test: if the others factorise, they have all the product's mass.
    for _, first, second in rows:
        left, right = _where(machine, rows, 1, x.sort, first), _where(machine, rows, 2, y.sort, second)
        if _mass(_where(machine, left, 2, y.sort, second)) != _mass(left) * _mass(right):
            return False
    return True


def _are_rolled_alike(machine: Machine, x: Term, y: Term) -> bool:
    """Whether they are variables whose dice have the same weights, and the same value on each face."""
    if not all(name.op == "var" and name.random and name not in machine.values for name in (x, y)):
        return False
    first, second = machine.die(x), machine.die(y)
    if (list(first.weights), first.repeated) != (list(second.weights), second.repeated):
        return False
    return all(equal(machine, x.sort, machine.atom(x, k), machine.atom(y, k)) for k in range(len(first.weights)))


@rule("same_law")
def _same_law(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> bool:
    if _holds_function(term.args[0].sort) and _are_rolled_alike(machine, *term.args):
        return True
    left, right = (joint(machine, [arg], bindings) for arg in term.args)
    sort = term.args[0].sort
    return all(_mass(_where(machine, left, 1, sort, x)) == _mass(_where(machine, right, 1, sort, x)) for _, x in left)


@rule("determined")
def _determined(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> bool:
    x, given = term.args[0], _listed_out(machine, term.args[1])
    rows = joint(machine, (x, given), bindings)
    alike = ((value, _where(machine, rows, 2, given.sort, known)) for _, value, known in rows)
    return all(equal(machine, x.sort, value, row[1]) for value, group in alike for row in group)


@rule("mutual")
def _mutual(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> bool:
    """True by construction, if the i-th term reads only the i-th rolls of repeated dice."""

    def own_roll(part: Term) -> bool:
        if part.op != "apply" or part.args[0].op != "var" or part.args[0] in machine.values:
            return False
        name, index = part.args
        return name.random and machine.die(name).repeated and index.op == "bound" and index.data[0] == 0

    parts = term.args[0].args[0].subterms(lambda part: part.random and not own_roll(part))
    if not is_total(term) or any(part.random and part.op in ("var", "lambda", "cond") for part in parts):
        raise Undecided("mutual independence is known only by construction")
    return True
