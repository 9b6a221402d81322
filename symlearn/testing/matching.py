"""Someone's NumPy function, held against the expression that it is meant to compute."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..kernel.terms import Sort
from ..render.text import text
from ..sampling.arrays.arithmetic import Value
from ..sampling.errors import BadValue, NotComputable
from ..sampling.formulas import is_vector, value_sort
from ..sampling.inputs.values import name_of
from ..sampling.options import whole
from .points import Domain, Point

_SIMPLIFICATIONS = 5000  # inputs tried in the search for a smaller one


@dataclass(frozen=True)
class Tolerance:
    rtol: float
    atol: float

    def accepts(self, found: Value, expected: Value, share: float = 1) -> bool:
        """An entry of a matrix is measured against the largest."""
        return bool(np.all(abs(found - expected) <= share * (self.atol + self.rtol * abs(expected).max())))


@dataclass(frozen=True, eq=False)
class Difference:
    """An input at which a function is not its expression."""

    function: str
    expression: str
    inputs: dict[str, Any]
    expected: Any
    found: Any  # what the function returned or raised
    seed: int

    def __str__(self) -> str:
        answer = f"{'raises' if isinstance(self.found, Exception) else 'gives'} {_shown(self.found)}"
        if isinstance(self.found, np.ndarray) and self.found.squeeze().shape != np.squeeze(self.expected).shape:
            answer += f", of shape {self.found.shape} and not {np.shape(self.expected)}"
        return "\n".join(
            [
                f"{self.function} does not compute {self.expression}",
                f"At the smallest input found (seed {self.seed}),",
                *(f"  {name} = {_shown(value)}" for name, value in self.inputs.items()),
                f"the expression is {_shown(self.expected)}, but {self.function} {answer}",
            ]
        )

    __repr__ = __str__


def _shown(value: Any) -> str:
    return repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)


class _Comparison:
    def __init__(
        self, domain: Domain, function: Callable[..., Any], arguments: Sequence[object] | None, tolerance: Tolerance
    ) -> None:
        if not callable(function):
            raise BadValue(f"assert_matches takes the expression and then a Python function, not {function!r:.60}")
        if not isinstance(arguments, Iterable | None) or isinstance(arguments, str):
            raise BadValue(f"arguments= takes a list of symbols, in the order of the call, not {arguments!r:.60}")
        self.domain, self.function, self.tolerance = domain, function, tolerance
        self.name = getattr(function, "__name__", type(function).__name__).replace("<lambda>", "the function")
        self.ordered, self.named = self._parameters() if arguments is None else (list(map(name_of, arguments)), [])
        for name in (*self.ordered, *self.named):
            if name not in domain.variables:
                raise BadValue(
                    f"{self.name} takes {name}, but the expression's variables are {', '.join(domain.variables)}: "
                    "list the symbols in the order of the call, in arguments="
                )

    def _parameters(self) -> tuple[list[str], list[str]]:
        """The variables to pass by position, and those to pass by name."""
        variables = self.domain.variables
        try:
            parameters = list(inspect.signature(self.function).parameters.values())
        except (TypeError, ValueError):
            parameters = []
        parameters = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        passed = [p for p in parameters if p.name in variables or p.default is p.empty]
        if len(variables) == 1 and len(passed) <= 1 and not any(p.name in variables for p in passed):
            return list(variables), []
        if variables and not parameters:
            raise BadValue(f"the parameters of {self.name} have no names: list the symbols for them in arguments=")
        by_position = [p.name for p in passed if p.kind == p.POSITIONAL_ONLY]
        return by_position, [p.name for p in passed if p.name not in by_position]

    def inputs(self, point: Point) -> dict[str, Any]:
        """As NumPy code takes them. Each is a copy, which the function may change."""
        variables = self.domain.variables
        drawn = {name: _native(value, value_sort(variables[name])) for name, value in point.items()}
        fixed = {name: np.array(x) if isinstance(x, list | np.ndarray) else x for name, x in self.domain.given.items()}
        return {name: (fixed | drawn)[name] for name in dict.fromkeys([*self.ordered, *self.named, *variables])}

    def _call(self, point: Point) -> Any:
        inputs = self.inputs(point)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return self.function(*(inputs[x] for x in self.ordered), **{x: inputs[x] for x in self.named})
        except Exception as error:
            return error.with_traceback(None)

    def _agrees(self, found: Any, expected: Value) -> bool:
        try:
            array = np.asarray(found)
        except (TypeError, ValueError):
            return False
        fits = array.dtype.kind in "biuf" and array.squeeze().shape == expected.squeeze().shape
        return fits and self.tolerance.accepts(array.reshape(expected.shape), expected)

    def difference(self, point: Point, expected: Value, seed: int) -> Difference | None:
        found = self._call(point)
        if self._agrees(found, expected):
            return None
        try:
            exact = self.domain.value(point, digits=17)
        except NotComputable:
            exact = expected
        # Where floats cannot follow the formula itself, the function is not to blame.
        if exact is None or self._agrees(found, exact) or not self.tolerance.accepts(expected, exact, 0.01):
            return None
        written = self.domain.written
        return Difference(self.name, text(written), self.inputs(point), _native(exact, written.sort), found, seed)

    def smallest(self, point: Point, found: Difference) -> Difference:
        """A function that raises an error on small inputs must not hide a wrong value on others."""
        tried, raises = 0, isinstance(found.found, Exception)
        while tried < _SIMPLIFICATIONS:
            for other in self.domain.simpler(point):
                tried += 1
                expected = self.domain.value(other)
                smaller = None if expected is None else self.difference(other, expected, found.seed)
                if smaller is not None and isinstance(smaller.found, Exception) == raises:
                    point, found = other, smaller
                    break
            else:
                break
        return found


def _native(value: Value, sort: Sort) -> Any:
    """Vectors are flat, and integers are integers."""
    array: Value = np.array(value, {"int": int, "bool": bool}.get(sort.kind, float))
    if is_vector(sort):
        return array[..., 0]
    return array if array.ndim else array.item() if sort.kind == "int" else array[()]


def smallest_difference(
    expr: object,
    function: Callable[..., Any],
    given: Sequence[object],
    arguments: Sequence[object] | None,
    values: Any,
    tolerance: Tolerance,
    count: int,
    seed: int,
) -> Difference | None:
    count, seed = whole("inputs", count, 1, 10**6), whole("seed", seed, 0)
    domain, compared = Domain(expr, given, values), 0
    comparison = _Comparison(domain, function, arguments, tolerance)
    with np.errstate(all="ignore"):
        for point in domain.points(np.random.default_rng(seed), count):
            if (expected := domain.value(point)) is not None:
                compared += 1
                if (found := comparison.difference(point, expected, seed)) is not None:
                    return comparison.smallest(point, found)
    if not compared:
        raise BadValue(f"no input was found at which the hypotheses hold and {text(domain.written)} has a value")
    return None
