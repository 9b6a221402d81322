"""Expressions as functions of numbers and arrays."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..kernel.spaces import with_sorts
from ..kernel.terms import REAL, Term
from ..language import roles
from ..language.translator import Translator
from ..multiprecision import mp, public
from ..render.text import text
from ..sampling.arrays.arithmetic import Floats, Precise, Value, missing
from ..sampling.arrays.laws import Law, Outcomes, Table
from ..sampling.arrays.scope import Scope, World
from ..sampling.errors import BadValue, Divergent, MissingMoment, NoValue
from ..sampling.inputs.objects import Objects
from ..sampling.inputs.population import Population
from ..sampling.inputs.values import Data, ReadsIndexZero, by_name, read_values
from ..sampling.options import whole

MAX_DIGITS = 1000
_GUARD_DIGITS = (25, 60, 200, 800)
# Their methods may fail where there is a value.
_ITERATED = ("integral", "infinite_integral", "series", "limit", "inf", "sup", "argmin", "argmax")


class Evaluator:
    """What `symlearn.Compiled` runs."""

    def __init__(self, expr: object) -> None:
        translator = Translator([expr], numerical=True)
        self._term = with_sorts(translator.term(expr), lambda _: REAL)
        if self._term.sort.parts:
            raise BadValue(f"{text(self._term)} is a {self._term.sort.kind}, not a number, a matrix or a condition")
        for part in self._term.subterms():
            if roles.role_of(part) in (roles.ERM, roles.LEARNED):
                raise BadValue(f"{text(part)} is learned from a sample: put the `hypothesis` of symlearn.fit for it")
        self._objects, self._population = Objects(expr), Population(self._term, translator)
        self._variables = sorted(self._term.free | self._population.parameters, key=str)
        self.names = frozenset(map(str, self._variables))

    def __str__(self) -> str:
        return text(self._term)

    def __call__(self, values: Any = None, /, **named: Any) -> Any:
        """The value in double precision: a float, a bool or an array."""
        return self._plain(self._run(by_name(values, "values") | named, Floats()))

    def precise(self, values: Any, digits: int) -> Any:
        """The value as an mpmath number, or an array of them. Precision is raised until that many digits settle."""
        digits = whole("digits", digits, 1, MAX_DIGITS)
        given, results = by_name(values, "values"), []
        slow = any(part.op in _ITERATED for part in self._term.subterms())
        for guard in _GUARD_DIGITS:
            with mp.workdps(digits + guard):
                results.append(self._run(given, numbers := Precise()))
                # Two precisions agree on a wrong value if a sum has lost all its digits at both.
                doubtful = numbers.cancelled and not slow
                if len(results) > 1 and not doubtful and np.all(_settled(results[-1], results[-2], digits)):
                    return public(results[-1])
        earlier, result = results[-2:]
        vanishing = abs(result) < abs(earlier) * mp.mpf(10) ** -100  # it is only rounding error
        if not np.all(vanishing | _settled(result, earlier, digits) | (earlier == 0)):
            raise NoValue(f"{self} does not settle to {digits} digits, with {_GUARD_DIGITS[-1]} more to work in")
        return public(np.where(vanishing, mp.mpf(0), result))

    def rounded(self, values: Any, digits: int | None) -> Any:
        """The value in floats. With `digits`, mpmath computes it first."""
        return self(values) if digits is None else self._plain(self.precise(values, digits))

    def _plain(self, result: Value) -> Any:
        array = np.array(result, float).astype(bool if self._term.sort.kind == "bool" else float, copy=False)
        return array if array.ndim else array.item()

    def _run(self, given: dict[str, Any], numbers: Floats) -> Value:
        given, population = self._objects.completed(given), self._population
        values = read_values((name for name in self._variables if name not in population.family), given, numbers)
        rows = population.rows(given, values, numbers)
        if lacking := [str(name) for name in self._variables if name not in values and not name.random]:
            raise BadValue(f"no value for {', '.join(lacking)}: add {'them' if lacking[1:] else 'it'} to the values")
        if rows is not None or not population.family:
            return self._under(rows, values, numbers)
        first, *others = (self._under(law, values, numbers) for law in population.named_laws(values, numbers))
        if not all(np.allclose(first, other, rtol=1e-6, atol=1e-12) for other in others):
            raise NoValue(f"{self} depends on the law of the noise, of which only the variance is given")
        return first

    def _under(self, law: Law | None, values: dict[Term, Value], numbers: Floats) -> Value:
        """What is random has a value for each row."""
        arrays, outcomes, population = values, None, self._population
        if isinstance(law, Table) and self._term.random:
            outcomes = Outcomes(lambda _: law.columns, 0, law.weights)
            arrays = values | dict(zip(population.family, law.columns, strict=True))
        batch = _batch(arrays)
        while True:
            world = World(values, numbers, population.space(law), population.pools)
            try:
                with np.errstate(all="ignore"):
                    return self._value(Scope(world, len(batch), outcomes=outcomes), batch)
            except ReadsIndexZero as signal:
                values[signal.name] = replace(values[signal.name], first=0)
            except Divergent as error:
                raise MissingMoment(f"{text(error.mean)} is not finite, or is ruled by the farthest tail") from None

    def _value(self, scope: Scope, batch: tuple[int, ...]) -> Value:
        result = np.asarray(scope(self._term))
        if np.any(missing(result)):
            raise NoValue(_blame(self._term, scope))
        shape = batch + result.shape[result.ndim - len(self._term.sort.shape) :]
        return np.broadcast_to(result.reshape(result.shape[max(result.ndim - len(shape), 0) :]), shape)


def _settled(result: Value, earlier: Value, digits: int) -> Value:
    return abs(result - earlier) <= abs(result) * mp.mpf(10) ** -digits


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
    if term.op in _ITERATED:
        return f"no value was found for {text(term)}: it has none at these numbers, or the numerical method fails on it"
    short = [f"{f.name} has {len(f.terms)} terms" for name, f in scope.world.values.items() if _is_data(f, name, term)]
    cause = f" ({', '.join(short)})" if short else ""
    return f"{text(term)} has no value at these numbers{cause}. If rounding or overflow is the cause, pass digits="


def _is_data(value: Value, name: Term, term: Term) -> bool:
    return isinstance(value, Data) and name in term.free
