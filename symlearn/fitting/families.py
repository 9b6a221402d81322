"""The classes that can be fitted, and how each is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sympy as sp

from ..checking.evaluator import Evaluator
from ..language.callables import as_hypothesis
from ..language.classes import HypothesisClass
from ..language.data import Distribution
from ..language.losses import Loss
from ..language.node import Call
from ..language.nodes import Dot, Indicator
from ..sampling.arrays.arithmetic import Value
from ..sampling.errors import BadValue
from .examples import Examples, Losses
from .linear import SOLVERS

MAX_DEGREE = 100


@dataclass(frozen=True)
class Member:
    parameters: Any
    predict: Callable[[Value], Value]
    attained: bool = True  # if not, there is no minimiser, and this member comes within rounding of the infimum


class Family(ABC):
    def __init__(self, hypotheses: HypothesisClass, losses: Losses) -> None:
        self.hypotheses, self.losses = hypotheses, losses
        self.distribution = Distribution(inputs=hypotheses.members[1][1:] or None, labels=losses.labels)

    @abstractmethod
    def minimiser(self, examples: Examples, ridge: float) -> Member: ...

    @abstractmethod
    def hypothesis(self, parameters: Any) -> object:
        """The member as a SymPy function, or as a Python function of SymPy expressions."""

    def predictor(self, hypothesis: object) -> Callable[[Value], Value]:
        """A hypothesis that is written in SymPy, as a function of arrays."""
        x = self.distribution.X
        evaluate = Evaluator(Call(as_hypothesis(hypothesis, self.hypotheses.members), x))
        if unknown := sorted(evaluate.names - {"X", *map(str, self.hypotheses.members.free_symbols)}):
            raise BadValue(f"{hypothesis} needs a formula without unknowns, but it has {', '.join(unknown)}")
        return lambda X: np.broadcast_to(evaluate(X=X if X.ndim == 1 else X[..., None]), len(X))


class Linear(Family):
    def __init__(self, hypotheses: HypothesisClass, losses: Losses) -> None:
        super().__init__(hypotheses, losses)
        if losses.loss not in SOLVERS:
            raise BadValue(
                f"linear and polynomial classes are fitted by the squared or logistic loss, not {losses.loss}"
            )
        self.solve = SOLVERS[losses.loss]

    def features(self, X: Value) -> Value:
        return X.reshape(len(X), -1)

    def dimension(self, examples: Examples) -> int:
        """How many weights the examples determine."""
        return int(np.linalg.matrix_rank(self.features(examples.X)))

    def minimiser(self, examples: Examples, ridge: float) -> Member:
        examples = examples.present()
        w, attained = self.solve(replace(examples, X=self.features(examples.X)), ridge)
        return Member(w, lambda X: self.features(X) @ w, attained)

    def hypothesis(self, parameters: Any) -> object:
        return lambda x: Dot(sp.ImmutableMatrix(parameters), x) if x.is_Matrix else float(parameters[0]) * x


class Polynomials(Linear):
    def __init__(self, hypotheses: HypothesisClass, losses: Losses) -> None:
        super().__init__(hypotheses, losses)
        degree = hypotheses.args[3]
        if not (degree.is_Integer and degree <= MAX_DEGREE):
            raise BadValue(f"to be fitted, polynomials need a degree from 0 to {MAX_DEGREE}, not {degree}")
        self.degree = int(degree)

    def features(self, X: Value) -> Value:
        if self.degree and abs(X).max() > 1e150 ** (1 / self.degree):
            raise BadValue(f"X holds {abs(X).max():g}, too large for powers up to {self.degree}: rescale it")
        return np.vander(X, self.degree + 1, increasing=True)

    def dimension(self, examples: Examples) -> int:
        return min(self.degree + 1, len(np.unique(examples.X)))

    def minimiser(self, examples: Examples, ridge: float) -> Member:
        examples = examples.present()
        if ridge or not self.degree or len(np.unique(examples.X)) <= self.degree:
            return super().minimiser(examples, ridge)
        # The minimiser is unique, so any basis gives it, and this one is far better conditioned than the powers.
        from numpy.polynomial import Chebyshev, Polynomial, chebyshev, polyutils

        span = examples.X.min(), examples.X.max()
        basis = chebyshev.chebvander(polyutils.mapdomain(examples.X, span, (-1, 1)), self.degree)
        w, attained = self.solve(replace(examples, X=basis), 0)
        series = Chebyshev(w, span)
        powers = series.convert(kind=Polynomial).coef
        return Member(np.pad(powers, (0, self.degree + 1 - len(powers))), series, attained)

    def hypothesis(self, parameters: Any) -> object:
        return lambda x: sp.Add(*(float(c) * x**j for j, c in enumerate(parameters)))


class Enumerable(Family):
    """A class with finitely many behaviours on any examples."""

    @abstractmethod
    def risks(self, examples: Examples) -> Value:
        """The mean loss of each behaviour. Rows of weight 0 tell behaviours apart too."""

    @abstractmethod
    def spread(self, examples: Examples) -> float:
        """The length of an interval that holds every loss."""


class Thresholds(Enumerable):
    def _costs(self, examples: Examples) -> Value:
        if self.losses.loss == Loss.zero_one() and len(others := np.setdiff1d(examples.y, (0, 1))):
            raise BadValue(f"thresholds predict 0 and 1, but y holds {others[0]:g}: recode the labels")
        return self.losses(np.array([[0.0], [1.0]]), examples.y)

    def risks(self, examples: Examples) -> Value:
        places = np.unique(examples.X, return_inverse=True)[1]
        of_zero, of_one = (np.bincount(places, cost * examples.weights) for cost in self._costs(examples))
        return (np.append(0, of_zero.cumsum()) + np.append(of_one[::-1].cumsum()[::-1], 0)) / examples.weights.sum()

    def spread(self, examples: Examples) -> float:
        return float(np.ptp(self._costs(examples)))

    def minimiser(self, examples: Examples, ridge: float) -> Member:
        """The lowest of the best thresholds, halfway between two inputs."""
        examples = examples.present()
        inputs, below = np.unique(examples.X), int(np.argmin(self.risks(examples)))
        if 0 < below < len(inputs):
            low, high = inputs[below - 1 : below + 1]
            t = min(low / 2 + high / 2, np.nextafter(high, low))
        else:
            t = inputs[-1] if below else np.nextafter(inputs[0], -np.inf)
        return Member(float(t), lambda X: (t < X) * 1.0)

    def hypothesis(self, parameters: Any) -> object:
        return lambda x: Indicator(x > parameters)


class Listed(Enumerable):
    def __init__(self, hypotheses: HypothesisClass, losses: Losses) -> None:
        super().__init__(hypotheses, losses)
        self._predictors = [self.predictor(h) for h in hypotheses.args[3:]]
        self._last: tuple[Value, Value] = None, None

    def _costs(self, examples: Examples) -> Value:
        if self._last[0] is not examples.y:
            self._last = examples.y, self.losses(np.array([h(examples.X) for h in self._predictors]), examples.y)
        return self._last[1]

    def risks(self, examples: Examples) -> Value:
        return examples.mean(self._costs(examples))

    def spread(self, examples: Examples) -> float:
        return float(np.ptp(self._costs(examples)))

    def minimiser(self, examples: Examples, ridge: float) -> Member:
        """The first of the best members."""
        place = int(np.argmin(self.risks(examples)))
        return Member(place + 1, self._predictors[place])

    def hypothesis(self, parameters: Any) -> object:
        return self.hypotheses[parameters]


FAMILIES: dict[str, type[Linear | Thresholds | Listed]] = {
    "linear": Linear,
    "polynomials": Polynomials,
    "thresholds": Thresholds,
    "listed": Listed,
}
