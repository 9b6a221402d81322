"""Laws that take only the values which the hypotheses allow."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...kernel.terms import Term
from ..arrays.arithmetic import Value
from ..arrays.functions import Members
from ..arrays.laws import Continuous, Family, Law, Outcomes, Space, Table
from ..arrays.probability import within
from ..arrays.scope import Scope
from ..formulas import RELATIONS, both_ways, conjuncts, guarded, means_in, opened, value_sort
from . import draws
from .dependence import Dependence
from .setting import Setting

_TRIED = 240  # candidate outcomes
_MAX_OUTCOMES = 9


def constraints(family: Family, structure: Dependence, given: Sequence[Term]) -> list[Term]:
    """The hypotheses that single outcomes of this family must meet."""
    members = set(structure.members(family))
    return [
        hypothesis
        for hypothesis in given
        if hypothesis.random
        and {name for name in hypothesis.free if name.random} <= members
        and not means_in(hypothesis)
    ]


def _prescribed_means(hypothesis: Term, family: Family, structure: Dependence) -> dict[int, Term]:
    means = {}
    for fact in conjuncts(guarded(hypothesis)[1]):
        for side, mean in both_ways(fact):
            if side.op == "expect" and side.sort.scalar and not any(name.random for name in mean.free):
                x = side.args[0]
                place = structure.places.get(x.args[0] if x.op == "apply" else x)
                if place is not None and place.family == family:
                    means[place.column] = mean
    return means


@dataclass
class Support:
    """The outcomes that a family may take, at one index if it has a law for each."""

    family: Family
    conditions: list[Term]
    means: dict[int, Term]  # that hypotheses prescribe, by column
    scope: Scope

    @classmethod
    def of(
        cls, family: Family, structure: Dependence, given: Sequence[Term], setting: Setting, index: int
    ) -> "Support":
        scope, conditions = replace(setting, space=Space(structure.places)).scope(), []
        means: dict[int, Term] = {}
        for condition in given:
            wanted = bool(constraints(family, structure, [condition]))
            if condition.op == "forall" and condition.args[0].data.kind == "int":
                name, condition = opened(condition.args[0])
                scope = scope.let(name, np.float64(index))
            if wanted:
                conditions.append(condition)
            means |= _prescribed_means(condition, family, structure)
        return cls(family, conditions, means, scope)

    def allows(self, columns: Sequence[Value]) -> Value:
        count = len(columns[0])
        inner = within(self.scope, Outcomes(lambda _: tuple(columns), 0, np.ones(count)))
        return np.all([np.ones(count), *(self.scope.gather(inner(part), count) == 1 for part in self.conditions)], 0)

    def ends(self) -> Value:
        """The numbers that the conditions compare random values with, or list for them."""
        comparisons = (part for whole in self.conditions for part in whole.subterms() if part.op in RELATIONS)
        sides = (side for part in comparisons if part.random for side in part.args)
        ends = np.array([self.scope(side) for side in sides if side.sort.scalar and not (side.random or side.loose)])
        classes = (self.scope.world.values.get(name) for whole in self.conditions for name in whole.free)
        members = [x for value in classes if isinstance(value, Members) and value.sort.scalar for x in value.members]
        return np.append(ends[np.isfinite(ends)], members)

    def law(self, rng: draws.Random, smooth: bool) -> Law | None:
        """A law on this support. With `smooth`, one that suits sampling: a density, or no very rare outcome."""
        ends = self.ends()
        columns = [draws.possible_values(rng, value_sort(name), self.scope, ends, _TRIED) for name in self.family]
        allowed = self.allows(columns)
        if not allowed.any():
            return None
        columns = [column[allowed] for column in columns]
        single = [value_sort(name).kind for name in self.family] == ["real"]
        if smooth and single and not self.means and (law := self._density(rng, ends)):
            return law
        for _ in range(6):
            order = rng.permutation(len(columns[0]))
            columns = [column[order] for column in columns]
            kept = self._crossed(rng, columns) if len(columns) > 1 else [_some(rng, columns[0])]
            if single and self.means and rng.random() < 0.3:
                kept = self._skewed(rng, columns[0]) or kept
            table = Table(tuple(kept), draws.weights(rng, len(kept[0]), not smooth))
            if (centred := self._centred(table)) is not None:
                return centred
        return table

    def _skewed(self, rng: draws.Random, column: Value) -> list[Value]:
        """One value far from the prescribed mean, which will be rare, and one just across it."""
        mean, far = self.scope(self.means[0]), draws.pick(rng, (column.min(), column.max(), column.max()))
        values = np.sort([far, mean - (far - mean) / draws.pick(rng, (4, 16, 64))])
        return [values] if self.allows([values]).all() else []

    def _centred(self, table: Table) -> Table | None:
        """The table with weight moved across each prescribed mean until it is the mean."""
        for column, mean in self.means.items():
            gaps = table.columns[column] - self.scope(mean)
            above, below = (table.weights @ np.maximum(sign * gaps, 0) for sign in (1, -1))
            if not above * below > 0:
                return None
            weights = table.weights * np.where(gaps > 0, below / above, 1)
            table = replace(table, weights=weights / weights.sum())
        return table

    def _density(self, rng: draws.Random, ends: Value) -> Continuous | None:
        cuts = sorted({-np.inf, np.inf, *ends, *-ends})
        spans = sorted(itertools.combinations(cuts, 2), key=lambda span: cuts.index(span[0]) - cuts.index(span[1]))
        laws = (draws.continuous(rng, *span) for span in spans[:30])
        return next((law for law in laws if self.allows(law.table().columns).all()), None)

    def _crossed(self, rng: draws.Random, columns: list[Value]) -> list[Value]:
        """Outcomes that share values, so that no variable is a function of another."""
        distinct = [np.unique(column[: rng.integers(2, 6)], axis=0)[:3] for column in columns]
        distinct = [
            np.unique(c, axis=0) if len(np.unique(c, axis=0)) == 2 else d
            for c, d in zip(columns, distinct, strict=True)
        ]
        picks = rng.integers(0, 6, (len(columns), 40)) % np.array([[len(values)] for values in distinct])
        picks = rng.permutation(np.unique(picks, axis=1), axis=1)
        crossed = [values[at] for values, at in zip(distinct, picks, strict=True)]
        rows = np.flatnonzero(self.allows(crossed))[: draws.pick(rng, (2, 4, _MAX_OUTCOMES, _MAX_OUTCOMES))]
        return [column[np.sort(rows)] for column in crossed] if len(rows) else [column[:3] for column in columns]


def _some(rng: draws.Random, column: Value) -> Value:
    """The two extreme values, or a few others."""
    if column.ndim > 1:
        return np.unique(column[: rng.integers(2, 4) + column[0].size * 2], axis=0)
    count = draws.pick(rng, (0, 0, 0, 0, 0, 1, 2, 2, 3, 3, 4, 5))
    return np.unique(column[:count] if count else [column.min(), column.max()])
