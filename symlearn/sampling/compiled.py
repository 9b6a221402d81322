"""Expressions as functions of numbers and arrays."""

from dataclasses import replace
from typing import Any

import mpmath
import numpy as np

from ..kernel.terms import OPERATORS, Term
from ..language.translator import Translator
from ..render.text import text
from .arithmetic import Floats, Precise, Value, missing
from .engine import Scope, World
from .errors import BadValue, NoValue
from .examples import Objects
from .inputs import Data, ReadsIndexZero, by_name, read_array, read_values, require_shapes
from .laws import Outcomes, Place, Space, Table
from .scope import plain

MAX_DIGITS = 1000
_GUARD_DIGITS = (25, 60, 200, 800)


class Evaluator:
    """What `symlearn.Compiled` runs."""

    def __init__(self, expr: object) -> None:
        self._term = Translator([expr]).term(expr)
        self._variables = sorted(self._term.free, key=str)
        self.names = frozenset(map(str, self._variables))
        self._objects, self._averaged = Objects(expr), _averaged(plain(self._term))
        if self._term.sort.parts:
            raise BadValue(f"{text(self._term)} is a {self._term.sort.kind}, not a number, a matrix or a condition")

    def __str__(self) -> str:
        return text(self._term)

    def __call__(self, values: Any = None, /, **named: Any) -> Any:
        """The value in double precision: a float, a bool or an array."""
        return self._plain(self._run(by_name(values, "values") | named, Floats()))

    def precise(self, values: Any, digits: int) -> Any:
        """The value as an mpmath number, or an array of them. Precision is raised until that many digits settle."""
        if not isinstance(digits, int | np.integer) or isinstance(digits, bool) or not 1 <= digits <= MAX_DIGITS:
            raise BadValue(f"digits must be a whole number from 1 to {MAX_DIGITS}, not {digits!r}")
        given, earlier = by_name(values, "values"), None
        for guard in _GUARD_DIGITS:
            with mpmath.workdps(digits + guard):
                result = self._run(given, Precise())
                if earlier is not None and np.all(_settled(result, earlier, digits)):
                    break
            earlier = result
        return np.asarray(result)[()]

    def rounded(self, values: Any, digits: int | None) -> Any:
        """The value in floats. With `digits`, mpmath computes it first."""
        return self(values) if digits is None else self._plain(self.precise(values, digits))

    def _plain(self, result: Value) -> Any:
        array = np.array(result, float).astype(bool if self._term.sort.kind == "bool" else float, copy=False)
        return array if array.ndim else array.item()

    def _run(self, given: dict[str, Any], numbers: Floats) -> Value:
        given = self._objects.completed(given)
        rows = [name for name in self._averaged if str(name) in given]
        values = read_values((name for name in self._variables if name not in rows), given, numbers)
        space = _empirical(rows, given, values, numbers)
        if lacking := [str(name) for name in self._variables if name not in values and not name.random]:
            raise BadValue(f"no value for {', '.join(lacking)}: add {'them' if lacking[1:] else 'it'} to the values")
        law, outcomes = space.law((0, None)).table() if rows else None, None
        if law is not None and self._term.random:
            outcomes = Outcomes(lambda _: law.columns, 0, law.weights)
        batch = _batch(values | dict(zip(rows, outcomes.of((0, None)), strict=True)) if outcomes else values)
        while True:
            scope = Scope(World(values, numbers, space), len(batch), outcomes=outcomes)
            try:
                with np.errstate(all="ignore"):
                    return self._value(scope, batch)
            except ReadsIndexZero as signal:
                values[signal.name] = replace(values[signal.name], first=0)

    def _value(self, scope: Scope, batch: tuple[int, ...]) -> Value:
        result = np.asarray(scope(self._term))
        if np.any(missing(result)):
            raise NoValue(_blame(self._term, scope))
        shape = batch + result.shape[result.ndim - len(self._term.sort.shape) :]
        return np.broadcast_to(result.reshape(result.shape[max(result.ndim - len(shape), 0) :]), shape)


def _averaged(term: Term) -> list[Term]:
    """The random variables that expectations run over."""
    inside = {name for part in term.subterms() if OPERATORS[part.op].freezes for name in part.free}
    return sorted((name for name in inside if name.random and not name.sort.parts), key=str)


def _empirical(names: list[Term], given: dict[str, Any], values: dict[Term, Value], numbers: Floats) -> Space:
    """The joint law that makes each row of their data as likely as any other."""
    if not names:
        return Space()
    columns = tuple(read_array(name, name.sort, given[str(name)], numbers, leading=1) for name in names)
    shapes = {name: np.shape(column) for name, column in zip(names, columns, strict=True)}
    rows = {shape[: len(shape) - len(name.sort.shape)] for name, shape in shapes.items()}
    if len(rows) > 1 or len(count := rows.pop()) != 1 or not count[0]:
        listed = ", ".join(f"{name} has the shape {np.shape(given[str(name)])}" for name in names)
        raise BadValue(f"an expectation is the mean over rows of data, as many for each variable, but {listed}")
    require_shapes([(name, name.sort, shape[1:]) for name, shape in shapes.items() if name.sort.shape], values)
    family, weights = tuple(names), numbers.convert(np.ones(count)) / count[0]
    return Space({name: Place(0, family, k) for k, name in enumerate(names)}, {family: [Table(columns, weights)]})


def _settled(result: Value, earlier: Value, digits: int) -> Value:
    return abs(result - earlier) <= abs(result) * mpmath.mpf(10) ** -digits


def _batch(values: dict[Term, Value]) -> tuple[int, ...]:
    """The shape over which the arrays broadcast."""
    arrays = {name: np.shape(value) for name, value in values.items() if not name.sort.parts}
    shapes = {name: shape[: len(shape) - len(name.sort.shape)] for name, shape in arrays.items()}
    try:
        return np.broadcast_shapes(*shapes.values())
    except ValueError:
        listed = ", ".join(f"{name} has {arrays[name]}" for name, shape in shapes.items() if shape)
        raise BadValue(f"the shapes of the values do not broadcast together: {listed}") from None


def _blame(term: Term, scope: Scope) -> str:
    """Name the smallest part that has no value."""
    for part in term.args:
        if not (part.sort.parts or part.random) and term.op != "ite" and np.any(missing(np.asarray(scope(part)))):
            return _blame(part, scope)
    short = [f"{f.name} has {len(f.terms)} terms" for name, f in scope.world.values.items() if _is_data(f, name, term)]
    cause = f" ({', '.join(short)})" if short else ""
    return f"{text(term)} has no value at these numbers{cause}. If rounding or overflow is the cause, pass digits="


def _is_data(value: Value, name: Term, term: Term) -> bool:
    return isinstance(value, Data) and name in term.free


def evaluate(expr: object, values: Any = None, digits: int | None = None) -> Any:
    """The value of an expression, as a float or an array. With `digits`, mpmath computes it and it is then rounded."""
    return Evaluator(expr).rounded(values, digits)
