"""The numerical second opinion on a closed form, at one setting of the parameters."""

import itertools
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import sympy as sp

from ...language.kinds import Expression
from ...multiprecision import lambdified, mp
from .integrals import bell
from .population import Population, a, x, y

DIGITS, TOLERANCE = 20, 1e-9
_FAR = {sp.oo: sp.Integer(200), -sp.oo: sp.Integer(-200)}  # stands for an infinite prediction
_NUDGES = (-1, -0.01, 0.01, 1)


class Numbers:
    """A population with numbers for its parameters. Nothing here integrates or solves in symbols."""

    def __init__(self, population: Population, values: dict[Expression, Expression]) -> None:
        self.values, self.finite = values, population.finite
        self.noise = self.number(population.noise)
        self.components = [
            (self.number(part.low), self.number(part.high), self.function(part.mass, x), self.function(part.label, x))
            for part in population.components
        ]
        bells = filter(None, (bell(part.mass, x) for part in population.components))
        landmarks = [*population.cuts, *(mean + k * scale for mean, scale in bells for k in (-8, -2, 0, 2, 8))]
        self.cuts = {self.number(point) for point in landmarks} | {end for part in self.components for end in part[:2]}

    def number(self, expr: Expression) -> Any:
        """A TypeError if it is not real."""
        value = sp.S(expr).xreplace(self.values)
        if value.has(sp.Integral):  # SymPy's own quadrature is far slower
            return mp.mpf(lambdified((), value)())
        value = value.evalf(DIGITS)
        return mp.mpf(value if value.is_Float else float(value))

    def function(self, expr: Expression, *arguments: Expression) -> Callable[..., Any]:
        formula = sp.S(expr).xreplace(self.values | _FAR)
        constants = (part for part in formula.atoms(sp.Integral) if not part.free_symbols)
        formula = formula.xreplace({part: _integrated(part) for part in constants})  # once, and not at every node
        return lambdified(arguments, formula)

    def over_noise(self, function: Callable[[Any], Any], label: Any) -> Any:
        """Under one of the laws that the noise may have: a fair coin's."""
        return (function(label - self.noise) + function(label + self.noise)) / 2 if self.noise else function(label)

    def mean(self, value: Expression, *jumps: Any) -> Any:
        """Of an expression in x and y."""
        function, total = self.function(value, x, y), 0
        for low, high, mass, label in self.components:

            def weighted(at: Any, mass: Any = mass, label: Any = label) -> Any:
                return mass(at) * self.over_noise(lambda seen: function(at, seen), label(at))

            inside = sorted(cut for cut in {*self.cuts, *jumps} if low <= cut <= high)
            total += weighted(low) if self.finite else _quadrature(weighted, inside)
        return total

    def inputs(self) -> Iterator[Any]:
        """The points of a finite law, or some between each two cuts."""
        cuts = sorted(self.cuts)
        if self.finite:
            yield from {part[0] for part in self.components}
            return
        for low, high in itertools.pairwise(cuts):
            start = low if mp.isfinite(low) else (high if mp.isfinite(high) else 1) - 2
            width = (high if mp.isfinite(high) else start + 2) - start
            yield from (start + width * share for share in (0.001, 0.3, 0.7, 0.999))

    def is_best_everywhere(self, loss: Expression, predictor: Expression) -> bool:
        """Whether at some inputs no other prediction that was tried has a smaller mean loss."""
        cost, predict = self.function(loss, a, y), self.function(predictor, x)
        for at in self.inputs():
            here = [(mass(at), label(at)) for low, high, mass, label in self.components if low <= at <= high]

            def mean_loss(guess: Any, here: Any = here) -> Any:
                return sum(mass * self.over_noise(lambda seen: cost(guess, seen), label) for mass, label in here)

            rivals = [
                near + nudge for near in (predict(at), 0, *(label for _, label in here)) for nudge in (0, *_NUDGES)
            ]
            real = [value for value in map(mean_loss, rivals) if not mp.im(value)]
            if not at_most(mean_loss(predict(at)), min(real), sum(mass for mass, _ in here)):
                return False
        return True

    def risk(self, loss: Expression, predictor: Expression, *jumps: Any) -> Any:
        return self.mean(loss.subs(a, predictor.xreplace(_FAR)), *jumps)


@lru_cache(maxsize=64)
def _integrated(integral: Expression) -> Expression:
    return sp.Float(lambdified((), integral)(), DIGITS)


def _quadrature(function: Callable[[Any], Any], points: list[Any]) -> Any:
    """Not a number, unless it settles."""
    if not any(map(mp.isfinite, points)):  # mpmath would fold the line in two, and let infinite halves cancel
        points = [points[0], 0, points[-1]]
    value, error = mp.quad(function, points, error=True)
    return value if error <= TOLERANCE else mp.nan


def at_most(value: Any, other: Any, scale: Any = 1) -> bool:
    return bool(mp.isfinite(value) and value - other <= TOLERANCE * max(abs(value), abs(other), scale))


def agree(value: Any, other: Any) -> bool:
    return at_most(value, other, TOLERANCE**0.5) and at_most(other, value, TOLERANCE**0.5)
