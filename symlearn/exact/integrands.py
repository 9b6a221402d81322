"""A function of one real, read on a whole stretch of the line at once.

What `compiled` gives shows that the function has a value all along the stretch, or raises `Unenclosed`.
"""

import math
import operator
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any, NamedTuple, NoReturn, Protocol, TypeAlias

from flint import arb, arb_series, ctx, fmpq

from ..kernel.build import flattened, log, times, total
from ..kernel.definitions import definition
from ..kernel.terms import Term
from ..theories.functions import FUNCTIONS
from .asymptotics import Expansion
from .machine import Closure, Machine, Outcome
from .reals import enclosure
from .signals import Bindings, Undecided, Undefined, Value

ORDER = 8  # of Taylor's remainder, which must be even
MAX_PRODUCT = 12  # a higher power needs the sign of its base


class Unenclosed(Undecided):
    """On this stretch; perhaps not on a shorter one."""


class Stretch(Protocol):
    """Arithmetic on enclosures of functions along a stretch. They add and multiply as numbers do."""

    x: Any

    def constant(self, ball: Any) -> Any: ...
    def sign(self, f: Any) -> int: ...  # 0 unless it is positive throughout, or negative
    def power(self, f: Any, exponent: Any) -> Any: ...  # of a positive function
    def function(self, name: str, f: Any) -> Any: ...  # a primitive one, inside its domain
    def either(self, f: Any, g: Any) -> Any: ...  # what is f at some points and g at the others


Formula: TypeAlias = Callable[[Stretch], Any]  # for a condition it gives None, unless that is the same throughout


class _Moving(NamedTuple):
    formula: Formula


def ball(x: Value) -> Any:
    if type(x) is Expansion or not enclosure(x).is_finite():
        raise Undecided("an integral or a series has no enclosure")
    return enclosure(x)


def finite(enclosed: Any) -> Any:
    if not enclosed.is_finite():
        raise Unenclosed
    return enclosed


@lru_cache(maxsize=4096)
def loose_indices(term: Term) -> frozenset[int]:
    if not term.loose or term.op == "bound":
        return frozenset(term.data[:1] if term.loose else ())
    inner = frozenset[int]().union(*map(loose_indices, term.args))
    return frozenset(k - 1 for k in inner if k) if term.op == "lambda" else inner


def compiled(function: Closure, body: Term | None = None) -> Formula:
    """The function, or a part of its body."""
    reader = _Reader(function.machine, (_Moving(operator.attrgetter("x")), *function.bindings), function.outcome)
    return reader.read(function.term.args[0] if body is None else body)


def _nowhere(_: Stretch) -> NoReturn:
    raise Unenclosed


class _Reader(NamedTuple):
    machine: Machine
    bindings: Bindings
    outcome: Outcome

    def moves(self, term: Term) -> bool:
        return any(type(self.bindings[k]) is _Moving for k in loose_indices(term))

    def value(self, term: Term) -> Value:
        return self.machine.value(term, self.bindings, self.outcome)

    def read(self, term: Term) -> Formula:
        self.machine.spend(1)
        try:
            formula = self._moving(term) if self.moves(term) else self._fixed(self.value(term))
        except Undefined:  # perhaps in a branch that is never taken
            return _nowhere

        def counted(stretch: Stretch) -> Any:
            self.machine.spend(1)
            return formula(stretch)

        return counted

    def _fixed(self, value: Value) -> Formula:
        if type(value) is bool:
            return lambda _: value
        enclosed = ball(value)
        return lambda stretch: stretch.constant(enclosed)

    def _moving(self, term: Term) -> Formula:
        op, args = term.op, term.args
        if op == "bound":
            return self.bindings[term.data[0]].formula  # type: ignore[no-any-return]
        if op == "named":
            return self.read(args[0])
        if op == "apply" and args[1].sort.scalar and not self.moves(args[0]):
            return self._call(self.value(args[0]), self.read(args[1]))
        if not all(arg.sort.scalar or arg.sort.kind == "bool" for arg in args):
            raise Undecided(f"{op} has no enclosure")
        if op == "pow":
            return self._power(*args)
        if op == "log" and (exponents := [f.args[0] for f in flattened(args[0], "mul") if f.op == "exp"]):
            # A ball round a small exponential holds 0, and has no logarithm.
            return self.read(total([log(times(f for f in flattened(args[0], "mul") if f.op != "exp")), *exponents]))
        if op in FUNCTIONS:
            return self._function(term)
        if op in ("lt", "le", "gt", "ge", "eq", "ne") and args[0].sort.scalar:
            return _comparison(getattr(operator, op), self.read(args[0] - args[1]))
        if op not in _OPERATIONS:
            raise Undecided(f"{op} has no enclosure")
        parts = list(map(self.read, args))
        return lambda stretch: _OPERATIONS[op](stretch, *parts)

    def _call(self, function: Value, argument: Formula) -> Formula:
        if type(function) is not Closure:
            raise Undecided("a function has no enclosure")
        inside = _Reader(self.machine, (_Moving(argument), *function.bindings), function.outcome)
        body = inside.read(function.term.args[0])
        return lambda stretch: (argument(stretch), body(stretch))[1]

    def _function(self, term: Term) -> Formula:
        inside, meaning = self.read(FUNCTIONS[term.op].domain(*term.args)), definition(term)
        if meaning is None and (FUNCTIONS[term.op].enclose is None or len(term.args) > 1):
            raise Undecided(f"{term.op} has no enclosure")
        part = self.read(term.args[0] if meaning is None else meaning)

        def formula(stretch: Stretch) -> Any:
            if not inside(stretch):
                raise Unenclosed
            return stretch.function(term.op, part(stretch)) if meaning is None else part(stretch)

        return formula

    def _power(self, base: Term, exponent: Term) -> Formula:
        lower, upper = self.read(base), self.read(exponent)
        fixed: Value = None if self.moves(exponent) else self.value(exponent)
        whole = type(fixed) is fmpq and fixed.q == 1

        def formula(stretch: Stretch) -> Any:
            f = lower(stretch)
            if whole and 0 < fixed <= MAX_PRODUCT:
                return math.prod([f] * (int(fixed.p) - 1), start=f)
            if (sign := stretch.sign(f)) <= 0 and not (sign and whole):
                raise Unenclosed
            if fixed is None:
                return stretch.function("exp", upper(stretch) * stretch.function("log", f))
            size = stretch.power(f * stretch.constant(arb(sign)), ball(fixed))
            return size * stretch.constant(arb(-1)) if sign < 0 and fixed.p % 2 else size

        return formula


def _comparison(test: Callable[[int, int], bool], difference: Formula) -> Formula:
    return lambda stretch: test(sign, 0) if (sign := stretch.sign(difference(stretch))) else None


def _branch(stretch: Stretch, condition: Formula, then: Formula, otherwise: Formula) -> Any:
    if (truth := condition(stretch)) is not None:
        return (then if truth else otherwise)(stretch)
    f, g = then(stretch), otherwise(stretch)
    return None if f is None or type(f) is bool else stretch.either(f, g)


def _negation(stretch: Stretch, part: Formula) -> bool | None:
    return None if (truth := part(stretch)) is None else not truth


def _connective(settling: bool, truths: list[bool | None]) -> bool | None:
    return settling if settling in truths else None if None in truths else not settling


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": lambda stretch, *parts: reduce(operator.add, [part(stretch) for part in parts]),
    "mul": lambda stretch, *parts: reduce(operator.mul, [part(stretch) for part in parts]),
    "ite": _branch,
    "not": _negation,
    "and": lambda stretch, *parts: _connective(False, [part(stretch) for part in parts]),
    "or": lambda stretch, *parts: _connective(True, [part(stretch) for part in parts]),
}


class Taylor:
    """Taylor's coefficients in t, where x is any point of a ball plus t times a step."""

    def __init__(self, x: Any, step: Any) -> None:
        if ctx.cap <= ORDER:
            raise Undecided("Arb is set to cut its series short")
        self.x = arb_series([x, step], prec=ORDER + 1)
        self.is_smooth = True  # if not, only the first coefficient means anything

    def constant(self, ball: Any) -> Any:
        return arb_series([ball], prec=ORDER + 1)

    def sign(self, f: Any) -> int:
        return int(finite(f[0]) > 0) - int(f[0] < 0)

    def power(self, f: Any, exponent: Any) -> Any:
        return self.function("exp", self.function("log", f) * exponent)

    def function(self, name: str, f: Any) -> Any:
        value = finite(FUNCTIONS[name].enclose(finite(f[0])))  # type: ignore[misc]
        if FUNCTIONS[name].slope and hasattr(f, name):
            result = getattr(f, name)()
            finite(result[0])
            return result
        self.is_smooth &= value.is_exact()  # as floor is between integers
        return self.constant(value)

    def either(self, f: Any, g: Any) -> Any:
        self.is_smooth = False
        return self.constant(finite(f[0]).union(finite(g[0])))


def mean_over(formula: Formula, first: Any, last: Any) -> Any:
    """The mean of the function between two balls."""
    step = (last - first) / 2
    whole, middle = Taylor(first.union(last), step), Taylor(first + step, step)
    wide = formula(whole)
    if not (finite(wide[0]).rad() and whole.is_smooth and wide[ORDER].is_finite()):
        return wide[0]
    narrow = formula(middle)
    mean = sum((narrow[k] / (k + 1) for k in range(0, ORDER, 2)), wide[ORDER] / (ORDER + 1))
    return mean if middle.is_smooth and mean.is_finite() and mean.rad() < wide[0].rad() else wide[0]
