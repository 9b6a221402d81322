"""Classification problems on which bounds for a class are nearly tight: unrelated predictors, and noisy labels."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...kernel.terms import Sort, Term
from ..arrays.arithmetic import Value
from ..arrays.functions import MISMATCH, SCRAMBLES, Cycle, Formula, Members, arity
from ..arrays.laws import Family, Table
from ..arrays.scope import Scope
from ..formulas import value_sort
from . import draws


@dataclass(frozen=True)
class Problem:
    sort: Sort  # of the predictors
    predictors: list[Value]
    low: int  # the label that is not 1
    noise: float  # the chance that a label is not the first predictor's

    @classmethod
    def drawn(cls, rng: draws.Random, sort: Sort, given: tuple[Term, ...]) -> Problem:
        equations = (part for fact in given if fact.random for part in fact.subterms() if part.op == "eq")
        low = -any(side.op == "num" and side.data == -1 for part in equations for side in part.args)
        offsets = rng.choice(400, draws.POOL, replace=False) / 4
        predictors = [Formula(sort, SCRAMBLES[low], (1,), offset) for offset in offsets]
        return cls(sort, predictors, low, draws.pick(rng, (0.5, 0.5, 0.5, 0.25, 0.25, 0.1, 0)))

    @staticmethod
    def suits(sort: Sort) -> bool:
        return sort.kind == "function" and arity(sort) == 1 and sort.parts[1].kind == "real" and not sort.parts[0].parts

    def value(self, rng: draws.Random, sort: Sort) -> Value | None:
        """The whole class, one member of it, or the zero-one loss. None for a variable that is none of these."""
        if sort == self.sort:
            return draws.pick(rng, self.predictors)
        if sort.kind != "function":
            return None
        if sort.parts[0] == self.sort and draws.is_class(sort):
            return Members(self.predictors[: draws.pick(rng, (2, 4, draws.POOL, draws.POOL))], self.sort)
        if sort.parts[0].kind == "int" and sort.parts[1] == self.sort:
            return Cycle(self.predictors[::-1] if rng.random() < 0.3 else self.predictors, self.sort)
        return Formula(sort, MISMATCH, (1, -1), 0.0) if arity(sort) == 2 and sort.parts[0].kind == "real" else None

    def laws(self, rng: draws.Random, family: Family, scope: Scope) -> Iterator[Table]:
        """For an input and its label. In case the hypotheses want a perfect predictor, each is then made one."""
        inputs, *labels = map(value_sort, family)
        if inputs != self.sort.parts[0] or [label.scalar for label in labels] != [True]:
            return
        for noise, truth in [(self.noise, self.predictors[0]), *((0, other) for other in self.predictors)]:
            count = draws.pick(rng, {0: (2, 3, 4, 6, 8), 0.5: (1, 2, 3, 4, 6)}.get(noise, (1, 1, 2)))
            x = np.multiply.outer(np.arange(count) + 1.0, np.ones(scope.shape(inputs)))
            y = truth(scope, x)
            columns = np.concatenate([x, x]), np.concatenate([y, 1 + self.low - y])
            weights = np.repeat([1 - noise, noise], count) / count
            yield Table(tuple(column[weights > 0] for column in columns), weights[weights > 0])
