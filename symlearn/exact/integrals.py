"""Integrals: exactly, of a piecewise polynomial; else within a ball, by Taylor's theorem and bounds on the tails."""

from contextlib import suppress
from typing import Any, NamedTuple

from flint import arb, fmpq

from ..kernel.build import flattened, times
from ..kernel.terms import Term
from ..theories.integrals.intervals import EXISTENCE, INTEGRALS, Interval
from .asymptotics import Probe, compare, expansion, sign, total
from .growth import Tail
from .integrands import Formula, Unenclosed, ball, compiled, loose_indices, mean_over
from .machine import Closure, Machine, Outcome, rule
from .reals import HALF, ONE, ZERO, Real, guess
from .signals import Bindings, Undecided, Undefined, Value
from .sweeps import coefficients, pieces, polynomial_at

SLICES, MAX_SPLITS, MAX_DEPTH = 64, 150, 20
TOLERANCE = 2.0**-20  # relative to the integral of the absolute value


class _Divergent(Undefined):
    """The integral does not converge absolutely."""


class _Slice(NamedTuple):
    """The points origin + unit · s, for s between start and end. An end that is None is infinite."""

    origin: Value
    unit: Value
    start: Value
    end: Value
    depth: int = 0

    def at(self, s: Value) -> Value:
        return self.origin + self.unit * s

    @property
    def cut(self) -> Value:
        return 2 * self.start if self.end is None else (self.start + self.end) / (2 if self.start else 4)

    def halves(self) -> list["_Slice"]:
        return [self._replace(end=self.cut, depth=self.depth + 1), self._replace(start=self.cut, depth=self.depth + 1)]


@rule(*INTEGRALS, *EXISTENCE)
def _integral(machine: Machine, term: Term, bindings: Bindings, outcome: Outcome) -> Value:
    function = machine.value(term.args[0], bindings, outcome)
    low, high = (None if end is None else machine.value(end, bindings, outcome) for end in Interval.of(term))
    way = 1 if low is None or high is None else compare(high, low)
    try:
        area = _area(function, *(low, high)[::way]) if way else ZERO
    except _Divergent as error:
        if term.op in EXISTENCE and error.term is None:  # it is false only if the integrand has all its values
            raise Undecided("an integral diverges") from None
        raise
    return term.op in EXISTENCE or area * fmpq(way)


def _area(function: Closure, low: Value, high: Value) -> Value:
    with suppress(Undecided):
        if low is not None:
            return _exact_area(function, low, ONE, None if high is None else high - low)
        if high is not None:
            return _exact_area(function, high, -ONE, None)
        left, right = (_exact_area(function, ZERO, way, None) for way in (-ONE, ONE))
        function(ZERO)
        return left + right
    try:
        quadrature = _Quadrature(function, low, high)
    except Undecided:
        if low is None or high is None:
            raise
        return _coarse_area(function, low, high)
    return Real("area", ball=quadrature.area())


def _exact_area(function: Closure, origin: Value, way: Value, width: Value) -> Value:
    """Of a piecewise polynomial, such as a tail probability, up to a distance from the origin that may be endless."""
    area = ZERO
    for start, length, result, probe in pieces(function, origin, way):
        antiderivative = [ZERO, *(c * fmpq(1, k + 1) for k, c in enumerate(coefficients(expansion(result, probe))))]
        left = None if width is None else width - (start - origin) * way
        if left is not None and (length is None or compare(length, left) >= 0):
            return area + polynomial_at(antiderivative, left)
        if length is None:
            if sign(antiderivative[-1]):
                raise _Divergent
            break
        area += polynomial_at(antiderivative, length)
        function(start + length * way)  # it must have a value between the pieces too
    return area


def _coarse_area(function: Closure, low: Value, high: Value) -> Value:
    """Of any function that has a finite enclosure on each slice."""
    width = (high - low) * fmpq(1, SLICES)
    ends = [ball(low + width * fmpq(k)) for k in range(SLICES + 1)]
    try:
        heights = [ball(function(Real("slice", ball=ends[k].union(ends[k + 1])))) for k in range(SLICES)]
    except Undefined:
        raise Undecided("an integral has no enclosure") from None
    return Real("area", ball=total(heights) * ball(width))


class _Quadrature:
    """Halves the slice with the widest enclosure, while there are steps to spare."""

    def __init__(self, function: Closure, low: Value, high: Value) -> None:
        self.function, self.low, self.high, self.formula = function, low, high, compiled(function)

    def _first_slices(self) -> list[_Slice]:
        low, high = self.low, self.high
        if low is not None and high is not None:
            return [_Slice(low, (high - low) * HALF, ZERO, ONE), _Slice(high, (low - high) * HALF, ZERO, ONE)]
        rays = [(low, ONE)] if low is not None else [(high, -ONE)] if high is not None else [(ZERO, ONE), (ZERO, -ONE)]
        if len(rays) == 2:
            self._examine(ZERO)
        return [_Slice(*ray, *ends) for ray in rays for ends in ((ZERO, ONE), (ONE, None))]

    def area(self) -> Any:
        machine = self.function.machine
        reserve, areas = machine.steps // 2, [(piece, self._enclosed(piece)) for piece in self._first_slices()]
        for _ in range(MAX_SPLITS):
            errors = [float(area.rad()) if area.is_finite() else float("inf") for _, area in areas]
            size = sum(abs(float(area)) for _, area in areas)
            if sum(errors) <= TOLERANCE * size or (machine.steps < reserve and max(errors) < float("inf")):
                break
            worst, area = areas.pop(max(range(len(areas)), key=lambda k: (errors[k], k)))
            if not area.is_finite() and worst.end is not None:
                self._examine(worst.at(worst.cut))
            if not area.is_finite() and worst.depth >= MAX_DEPTH:
                self._examine(guess(Real("cut", ball=ball(worst.at(worst.cut)))))
                raise Unenclosed("an integral has no enclosure")
            machine.spend(len(areas) // 8)
            areas += [(half, self._enclosed(half)) for half in worst.halves()]
        return ball(Real("area", ball=sum((area for _, area in areas), arb(0))))

    def _enclosed(self, piece: _Slice) -> Any:
        """Its area, or nan. An origin that is an end of the range is the only point at which no value is needed."""
        origin, unit = ball(piece.origin), ball(piece.unit)
        if piece.end is None:
            return self._of_tail(Tail(origin, unit * piece.start, 1), far=True)
        self.function.machine.spend(10)
        with suppress(Unenclosed):
            mean = mean_over(self.formula, origin + unit * piece.start, origin + unit * piece.end)
            return mean * abs(unit) * (piece.end - piece.start)
        return arb.nan() if piece.start else self._of_tail(Tail(origin, unit * piece.end, -1))

    def _of_tail(self, tail: Tail, *, far: bool = False) -> Any:
        with suppress(Unenclosed):
            growth = self.formula(tail) * tail.slope
            if growth.diverges():
                raise _Divergent
            with suppress(Unenclosed):
                return growth.integral()
            if far and (wave := _wave(self.function)) and tail.sign(wave[0](tail)) and wave[1](tail).diverges():
                raise _Divergent
        return arb.nan()

    def _examine(self, point: Value) -> None:
        """Raise, if the integrand has no value at this point of the range. That alone does not make it diverge."""
        ends = ((self.low, point), (point, self.high))
        if not all(a is None or b is None or compare(a, b) < 0 for a, b in ends):
            return
        with suppress(Undefined):
            self.function(point)
            return
        for way in (ONE, -ONE):
            with suppress(Undecided):
                self.function(Probe().power(1) * way + point)
            self._of_tail(Tail(ball(point), arb(way) * TOLERANCE, -1))
        raise Undecided("an integrand has no value at one point")


def _wave(function: Closure) -> tuple[Formula, Formula] | None:
    """c x and g(x), if the function is sin(c x) g(x) or cos(c x) g(x). It diverges if g is as large as 1/x."""
    body = function.term.args[0]
    factors = flattened(body, "mul")
    for k, factor in enumerate(factors):
        if factor.op in ("sin", "cos"):
            angle = factor.args[0]
            moving = [part for part in flattened(angle, "mul") if 0 in loose_indices(part)]
            if len(moving) == 1 and moving[0].op == "bound":
                rest = times(other for j, other in enumerate(factors) if j != k)
                return compiled(function, angle), compiled(function, rest)
    return None


def enclosed_series(function: Closure, low: int) -> Value:
    """The first terms, and a bound on the rest."""
    formula = compiled(function)
    for count in (SLICES // 2, 8 * SLICES):
        end = max(low, 0) + count
        with suppress(Unenclosed):
            rest = formula(Tail(arb(0), arb(end), 1))
            if rest.diverges():
                raise Undefined
            tail = Real("tail", ball=rest.integral() * end + rest.start())
            function.machine.spend(end - low)
            return total([*(function(fmpq(k)) for k in range(low, end)), tail])
    raise Undecided("a series is of no known kind")
