"""Derivatives, limits and series, where they can be had with certainty."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from flint import fmpq

from ..kernel.terms import INT, Term
from .asymptotics import Expansion, Probe, compare, elementary, expansion, integer, power, sign, tendency, total
from .integrals import enclosed_series
from .machine import Closure, Machine, Outcome, rule
from .matrices import Matrix, entries
from .reals import ONE, ZERO
from .signals import Bindings, Undecided, Undefined, Value
from .sweeps import coefficients, polynomial_at

MAX_START = 64  # of a series


class _Lacking(Undefined):
    """The function has values, but no derivative or limit."""


def _like(model: Value, numbers: list[Value]) -> Value:
    if type(model) is not Matrix:
        return numbers[0]
    rows, columns = model.shape
    return Matrix.of(rows, columns, lambda i, j: numbers[i * columns + j])


def _limit(sides: list[tuple[int, Value]]) -> Value:
    if any(way for way, _ in sides) or compare(sides[0][1], sides[-1][1]):
        raise _Lacking
    return sides[0][1]


def _moved(function: Closure, point: Value, axis: int, step: Expansion) -> Value:
    # Every entry becomes an expansion, so that the probe hears of each sign that depends on the point.
    moved = [expansion(x, step.probe) + (step if k == axis else ZERO) for k, x in enumerate(entries(point))]
    return function(_like(point, moved))


def _slope(function: Closure, point: Value, axis: int) -> tuple[Value, bool]:
    """The partial derivative, and whether the function is analytic there."""
    probe = Probe()
    ahead = _moved(function, point, axis, probe.power(1))
    if probe.met_no_tie():
        return _like(ahead, [expansion(x, probe).coefficient(1) for x in entries(ahead)]), True
    behind = _moved(function, point, axis, -probe.power(1))
    values = zip(entries(function(point)), entries(ahead), entries(behind), strict=True)
    slopes = [
        _limit([tendency(probe.power(-1) * rise, probe) for rise in (right - x, x - left)]) for x, right, left in values
    ]
    return _like(ahead, slopes), False


def _derivative(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    function, point = (machine.value(arg, bindings, outcome) for arg in term.args)
    slopes, analytic = zip(*(_slope(function, point, axis) for axis in range(len(entries(point)))), strict=True)
    if len(slopes) > 1 and not all(analytic):
        raise Undecided("partial derivatives at a tie do not show that there is a gradient")
    return _like(point, list(slopes))


def _approaches(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> list[Value]:
    """From each side, what the function tends to; or whether a condition comes to hold."""
    function, point = (machine.value(arg, bindings, outcome) for arg in term.args)
    if isinstance(point, Matrix):
        raise Undecided("a matrix can be approached from every direction")
    probe = Probe.of_limit()
    near, far = probe.power(1), probe.power(-1)
    ways = {"+": [near + point], "-": [point - near], "+-": [near + point, point - near], "oo": [far], "-oo": [-far]}
    probe.whole = term.args[0].data == INT  # then the even and the odd integers are the two sides
    values = [function(x) for x in ([far * fmpq(2), far * fmpq(2) + ONE] if probe.whole else ways[term.data])]
    return values if term.op == "eventually" else [tendency(value, probe) for value in values]


@rule("derivative", "gradient", "limit", "differentiable", "converges")
def _limiting(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    asks = term.op in ("differentiable", "converges")
    try:
        if term.op in ("limit", "converges"):
            value = _limit(_approaches(machine, term, bindings, outcome))
        else:
            value = _derivative(machine, term, bindings, outcome)
    except _Lacking as error:
        if asks and error.term is None:
            return False
        raise
    return asks or value


@rule("grows", "falls", "eventually")
def _tends(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> bool:
    sides = _approaches(machine, term, bindings, outcome)
    if term.op == "eventually":
        return all(sides)
    return all(way == (1 if term.op == "grows" else -1) for way, _ in sides)


@rule("series")
def _series(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    try:
        return _known_series(machine, term, bindings, outcome)
    except Undecided:
        function, low = (machine.value(arg, bindings, outcome) for arg in term.args)
        return enclosed_series(function, integer(low))


def _known_series(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    """Σ p(i) rⁱ and Σ p(i) rⁱ/i!, for a polynomial p."""
    low, probe = integer(machine.value(term.args[1], bindings, outcome)), Probe()
    value = partial(machine.value, bindings=(probe.power(1), *bindings), outcome=outcome)
    try:
        weight, ratio, factorials = _factors(term.args[0].args[0], ONE, value, probe)
    except Undefined:
        raise Undecided("a series is of no known kind") from None
    if any(asked.terms.keys() - {0} or asked.error < math.inf for asked in probe.asked) or not 0 <= low <= MAX_START:
        raise Undecided("a series is of no known kind")
    polynomial = coefficients(expansion(weight, probe))
    if factorials not in (0, -1) or not sign(polynomial[-1]):
        raise Undecided("a series is of no known kind")
    if not factorials and compare(ratio * ratio, ONE) >= 0:
        raise Undefined
    # In the basis of binomial(i, k), whose coefficients are the differences of p at 0, each sum is known.
    differences, parts = [polynomial_at(polynomial, fmpq(i)) for i in range(len(polynomial))], []
    for k in range(len(polynomial)):
        rest = elementary("exp", ratio) * fmpq(1, math.factorial(k)) if factorials else power(ONE - ratio, fmpq(-k - 1))
        parts.append(differences[0] * power(ratio, fmpq(k)) * rest)
        differences = [after - before for before, after in pairwise(differences)]
    for i in range(low):
        parts.append(
            -polynomial_at(polynomial, fmpq(i)) * power(ratio, fmpq(i)) * fmpq(math.factorial(i)) ** factorials
        )
    return total(parts)


def _factors(term: Term, exponent: Value, value: Callable[[Term], Value], probe: Probe) -> tuple[Value, Value, int]:
    """A whole power of the term, at i = ε, as (p(i), r, k) where it is p(i) rⁱ (i!)ᵏ."""
    op, args = term.op, term.args
    if op == "mul":
        weights, ratios, counts = zip(*(_factors(arg, exponent, value, probe) for arg in args), strict=True)
        return math.prod(weights, start=ONE), math.prod(ratios, start=ONE), sum(counts)
    if op == "pow" and args[1].op == "num" and args[1].data.denominator == 1 and exponent > 0:
        return _factors(args[0], exponent * value(args[1]), value, probe)
    if op == "factorial" and args[0].op == "bound" and args[0].data[0] == 0:
        return ONE, ONE, integer(exponent)
    if op in ("pow", "exp") and len(line := coefficients(expansion(value(args[-1]), probe))) == 2:
        base = value(args[0]) if op == "pow" else elementary("exp", ONE)
        if type(base) is Expansion or (sign(base) == 0 and sign(line[1]) < 0):
            raise Undecided("a series is of no known kind")
        return power(power(base, line[0]), exponent), power(power(base, line[1]), exponent), 0
    return power(value(term), exponent), ONE, 0
