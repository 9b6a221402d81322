"""Weighted examples, and a loss as a function of arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from ..checking.evaluator import Evaluator
from ..language.data import Distribution
from ..language.kinds import REALS, kind_of
from ..language.losses import PREDICTION, Loss
from ..language.translator import to_term
from ..sampling.arrays.arithmetic import Floats, Value
from ..sampling.errors import BadValue
from ..sampling.inputs.values import real_array


@dataclass(frozen=True)
class Examples:
    X: Value
    y: Value
    weights: Value  # how many times each row counts
    far: Value = None  # of a grid that stands for a density: which rows lie in the farthest tails

    def mean(self, values: Value) -> Value:
        return values @ self.weights / self.weights.sum()

    def reweighted(self, weights: Value) -> Examples:
        return Examples(self.X, self.y, weights)

    def present(self) -> Examples:
        """Without the rows that count for nothing."""
        kept = self.weights > 0
        return Examples(self.X[kept], self.y[kept], self.weights[kept], None if self.far is None else self.far[kept])


def read_inputs(X: Any, vectors: bool) -> Value:
    inputs = np.asarray(real_array("X", X, Floats()))
    if not vectors and inputs.shape[1:] == (1,):
        inputs = inputs[:, 0]
    if inputs.ndim != 1 + vectors or not inputs.size:
        wanted = "a row of features" if vectors else "one number"
        hint = "" if vectors or inputs.ndim < 2 else ". For vectors, make the class on Distribution(inputs=d)"
        raise BadValue(f"X needs {wanted} for each example, and at least one, but has the shape {inputs.shape}{hint}")
    return inputs


def read_column(name: str, given: Any, count: int) -> Value:
    column = np.asarray(real_array(name, given, Floats()))
    if column.shape not in ((count,), (count, 1)):
        raise BadValue(f"X has {count} examples, so {name} needs the shape ({count},), but has {column.shape}")
    return column.ravel()


def read_weights(given: Any, count: int) -> Value:
    weights = np.ones(count) if given is None else read_column("weights", given, count)
    if weights.min() < 0 or not weights.sum() > 0:
        raise BadValue("weights must be nonnegative, and not all 0")
    return weights


class Losses:
    """A loss of scalar predictions."""

    def __init__(self, loss: Loss) -> None:
        if not isinstance(loss, Loss) or loss.form != PREDICTION or kind_of(loss)[1] != REALS:
            raise BadValue(f"the loss must be a Loss of scalar predictions, such as Loss.squared(), not {loss!r:.60}")
        self.loss, self.labels = loss, loss.args[2]
        label = Distribution(labels=self.labels).Y
        formula = loss(sp.Symbol("#prediction", real=True), label)
        self._evaluate = Evaluator(to_term(formula))  # as a term, so that labels are not checked at every call
        if unknown := sorted(self._evaluate.names - {"#prediction", "Y"}):
            raise BadValue(f"the loss {loss} needs a formula without unknowns, but it has {', '.join(unknown)}")

    def __call__(self, predictions: Value, y: Value) -> Value:
        return self._evaluate({"#prediction": predictions, "Y": y})

    def least(self, examples: Examples) -> float:
        """The least mean loss of any predictor: at each input, that of the best prediction for its labels."""
        best = next((rule for loss, rule in _BEST_PREDICTIONS.items() if loss == self.loss), None)
        if best is None:
            raise BadValue(f"the Bayes predictor of the loss {self.loss} is not known: pass it as bayes=")
        examples = examples.present()
        inputs = np.unique(examples.X, axis=0, return_inverse=True)[1].ravel()
        order = np.lexsort((examples.y, inputs))
        predictions = np.empty(len(order))
        for rows in np.split(order, np.flatnonzero(np.diff(inputs[order])) + 1):
            predictions[rows] = best(examples.y[rows], examples.weights[rows])
        return float(examples.mean(self(predictions, examples.y)))


def _mean(y: Value, weights: Value) -> Value:
    return y[0] + (y - y[0]) @ weights / weights.sum()


def _median(y: Value, weights: Value) -> Value:
    return y[np.searchsorted(np.cumsum(weights), weights.sum() / 2)]


def _mode(y: Value, weights: Value) -> Value:
    return y[np.argmax(np.bincount(np.searchsorted(y, y), weights))]


def _log_odds(y: Value, weights: Value) -> Value:
    if y[0] == y[-1]:
        return 800 * y[0]  # the loss is then 0 in floats
    return np.log(weights[y > 0].sum() / weights[y < 0].sum())


# Each takes the labels of one input, in increasing order.
_BEST_PREDICTIONS = {
    Loss.squared(): _mean,
    Loss.squared(half=True): _mean,
    Loss.absolute(): _median,
    Loss.zero_one(): _mode,
    Loss.hinge(): _mode,
    Loss.logistic(): _log_odds,
}
