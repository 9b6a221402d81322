"""A class and a loss as a learning algorithm, and what it learns."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..language.callables import as_hypothesis
from ..language.classes import HypothesisClass
from ..language.data import Distribution
from ..language.kinds import REALS
from ..language.losses import Loss
from ..sampling.arrays.arithmetic import Floats, Value
from ..sampling.errors import BadValue, NoValue
from ..sampling.inputs.objects import require_labels
from ..sampling.inputs.values import real_array
from ..sampling.options import nonnegative
from .examples import Examples, Losses, read_column, read_inputs, read_weights
from .families import FAMILIES, Linear, Member


class Learner:
    """X tells only which features there are."""

    def __init__(self, hypotheses: HypothesisClass, loss: Loss, X: Any, ridge: object) -> None:
        if not isinstance(hypotheses, HypothesisClass) or hypotheses.variety not in FAMILIES:
            raise BadValue(
                f"{hypotheses!r:.60} cannot be fitted: use HypothesisClass.linear, .polynomials or .thresholds, "
                "or list the members of a finite class with HypothesisClass.of"
            )
        self._shape = np.shape(real_array("X", X, Floats()))[1:]
        self._columns = list(getattr(X, "columns", ()))
        if hypotheses.variety == "linear" and hypotheses.members[1] == REALS and self._shape and self._shape[0] > 1:
            hypotheses = HypothesisClass.linear(Distribution(inputs=self._shape[0]), hypotheses.name)
        self.losses = Losses(loss)
        self.family = FAMILIES[hypotheses.variety](hypotheses, self.losses)
        self.ridge = nonnegative("ridge", ridge)
        if self.ridge and not isinstance(self.family, Linear):
            raise BadValue("ridge= penalises weights, which only linear and polynomial classes have")

    def inputs(self, X: Any) -> Value:
        columns = list(getattr(X, "columns", ()))
        if columns != self._columns and set(columns) == set(self._columns):
            raise BadValue(f"X has the columns {columns}, but they were fitted in the order {self._columns}")
        sizes = self.family.hypotheses.members[1][1:]
        inputs = read_inputs(X, vectors=bool(sizes))
        if sizes and inputs.shape[1] != (wanted := sizes[0] if sizes[0].is_Integer else self._shape[0]):
            raise BadValue(f"the class takes {wanted} features, but X has the shape {inputs.shape}")
        return inputs

    def read(self, X: Any, y: Any, weights: Any) -> Examples:
        inputs = self.inputs(X)
        labels = read_column("y", y, len(inputs))
        require_labels("y", labels, self.losses.labels, f"the {self.losses.loss} loss")
        return Examples(inputs, labels, read_weights(weights, len(inputs)))

    def minimiser(self, examples: Examples) -> Member:
        member = self.family.minimiser(examples, self.ridge)
        if not member.attained:
            raise NoValue(f"a sample is separable, so the {self.losses.loss} loss has no minimiser on it: pass ridge=")
        return member

    def costs(self, member: Member, examples: Examples) -> Value:
        return self.losses(member.predict(examples.X), examples.y)

    def fit(self, examples: Examples) -> Fit:
        member = self.minimiser(examples)
        return Fit(self, member, float(examples.mean(self.costs(member, examples))))


@dataclass(frozen=True, eq=False)
class Fit:
    """What `fit` returns. Call it on inputs to predict; a data frame must keep its order of columns.

    `training_error` is the mean loss on the examples that it was fitted to.
    """

    _learner: Learner
    _member: Member
    training_error: float  # the mean loss on the examples that it was fitted to

    @property
    def parameters(self) -> Any:
        """The weights, the coefficients from the constant up, the threshold, or the member's number from 1."""
        return copy(self._member.parameters)

    @property
    def hypothesis(self) -> Any:
        """The predictor as a SymPy function, for `Risk` and `EmpiricalRisk`."""
        family = self._learner.family
        return as_hypothesis(family.hypothesis(self.parameters), family.hypotheses.members)

    def __call__(self, X: Any) -> Any:
        """An array with the prediction for each row."""
        return self._member.predict(self._learner.inputs(X))

    def risk(self, X: Any, y: Any, *, weights: Any = None) -> float:
        """The mean loss on these examples."""
        examples = self._learner.read(X, y, weights)
        return float(examples.mean(self._learner.costs(self._member, examples)))

    def __repr__(self) -> str:
        parameters = np.array2string(np.asarray(self.parameters), precision=4, threshold=8)
        return f"<Fit {parameters}, training error {self.training_error:.4g}>"
