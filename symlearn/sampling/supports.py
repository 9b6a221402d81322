"""Laws that take only the values which the hypotheses allow."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..kernel.terms import OPERATORS, Term
from . import draws
from .arithmetic import Value
from .dependence import Dependence, value_sort
from .laws import Continuous, Family, Law, Outcomes, Space, Table
from .probability import within
from .scalars import RELATIONS
from .scope import Scope, opened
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
        and not any(OPERATORS[part.op].freezes for part in hypothesis.subterms())
    ]


@dataclass
class Support:
    """The outcomes that a family may take, at one index if it has a law for each."""

    family: Family
    conditions: list[Term]
    scope: Scope

    @classmethod
    def of(
        cls, family: Family, structure: Dependence, given: Sequence[Term], setting: Setting, index: int
    ) -> "Support":
        scope, conditions = replace(setting, space=Space(structure.places)).scope(), []
        for condition in constraints(family, structure, given):
            if condition.op == "forall" and condition.args[0].data.kind == "int":
                name, condition = opened(condition.args[0])
                scope = scope.let(name, np.float64(index))
            conditions.append(condition)
        return cls(family, conditions, scope)

    def allows(self, columns: Sequence[Value]) -> Value:
        count = len(columns[0])
        inner = within(self.scope, Outcomes(lambda _: tuple(columns), 0, np.ones(count)))
        return np.all([np.ones(count), *(self.scope.gather(inner(part), count) == 1 for part in self.conditions)], 0)

    def ends(self) -> Value:
        """The numbers that the conditions compare random values with."""
        comparisons = (part for whole in self.conditions for part in whole.subterms() if part.op in RELATIONS)
        sides = (side for part in comparisons if part.random for side in part.args)
        ends = np.array([self.scope(side) for side in sides if side.sort.scalar and not (side.random or side.loose)])
        return ends[np.isfinite(ends)]

    def law(self, rng: draws.Random, smooth: bool) -> Law | None:
        """A law on this support. With `smooth`, one that suits sampling: a density, or no very rare outcome."""
        ends = self.ends()
        columns = [draws.possible_values(rng, value_sort(name), self.scope, ends, _TRIED) for name in self.family]
        allowed = self.allows(columns)
        if not allowed.any():
            return None
        columns = [column[allowed] for column in columns]
        if smooth and [value_sort(name).kind for name in self.family] == ["real"] and (law := self._density(rng, ends)):
            return law
        kept = self._crossed(rng, columns) if len(columns) > 1 else [_some(rng, columns[0])]
        return Table(tuple(kept), draws.weights(rng, len(kept[0]), not smooth))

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
