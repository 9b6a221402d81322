"""Values and laws for a case's variables, drawn before its hypotheses are checked."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...kernel.terms import Sort, Term
from ..arrays.arithmetic import Value
from ..arrays.functions import Written
from ..arrays.laws import Family, Law, Space, Table, marginal
from ..arrays.scope import Meter
from ..errors import BadValue
from ..formulas import is_drawn, is_sequence, listed_functions
from ..inputs.described import Description, description
from . import draws
from .cases import Case
from .choosers import chooser
from .dependence import dependence
from .problems import Problem
from .setting import Setting
from .supports import Support, constraints

_SKEWS = (0.5, 0.5, 0.2, 0.9)
_LENGTHS = (6, 12, 20, 50, 100)


class Drawer:
    """Holds the setting that is being made. What the user has fixed is never drawn."""

    def __init__(
        self, case: Case, values: Mapping[Term, Value], laws: Mapping[Family, Law], rng: np.random.Generator
    ) -> None:
        self.case, self.fixed, self.rng, self.meter = case, dict(values), rng, Meter()
        self.structure = dependence(case.variables, case.given, list(laws))
        self.laws = dict(self._placed(names, law) for names, law in laws.items())
        self.free = [name for name in case.variables if not name.random and name not in values]
        self.chosen = [name for name in case.variables if name.random and not is_drawn(name)]
        parts = [part for whole in (case.claim, case.guard, *case.given) for part in whole.subterms()]
        self.sizes = frozenset().union(*(part.sort.free for part in parts))
        self.pooled = _pooled_sorts(parts)
        self.listed = listed_functions(parts)
        self.setting, self.period, self.longest = Setting({}), 1, 0
        self._problem: Problem | None = None

    def _placed(self, names: Family, law: Law) -> tuple[Family, Law]:
        places = [self.structure.places[name] for name in names]
        family = places[0].family
        if sorted(place.column for place in places) != list(range(len(family))):
            raise BadValue(f"give one joint law for ({', '.join(map(str, family))}), keyed by that tuple")
        return family, marginal(law, np.argsort([place.column for place in places]))

    def is_free(self, name: Term) -> bool:
        """Whether the variable's value or law is ours to choose."""
        place = self.structure.places.get(name)
        return name not in self.fixed if place is None else place.family not in self.laws

    def _draw_all(self, longest: int) -> None:
        """Start a setting, which has no laws yet."""
        self.longest, self.period = longest, draws.pick(self.rng, (1, 1, 2, 3, 5))
        self.setting = Setting(dict(self.fixed), meter=self.meter, aliases=self.case.aliases)
        self._problem = None
        if self._predictors is not None and self.rng.random() < (0.7 if self.case.bounded_probability else 0.3):
            self._problem = Problem.drawn(self.rng, self._predictors, self.case.given)
        for name in self.free:
            if name.sort.kind == "int":
                self._draw(name)
        counts = [int(value) for name, value in self.setting.values.items() if name.sort.kind == "int"]
        self.period = max(min(self.period, max(counts, default=4) + 1), 1)
        self._draw_shaped()

    def _draw(self, name: Term, reach: int = 5) -> None:
        if name in self.sizes:
            value = np.float64(self.rng.integers(1, 5 + (reach > 5) * 4))
        elif name.sort.kind == "int" and name in self._lengths and (self.longest or reach > 5):
            longest = min(self.longest or _LENGTHS[2], self._lengths[name])
            value = np.float64(draws.pick(self.rng, [n for n in _LENGTHS if n <= longest][-3:]))
        elif self._problem and reach <= 5 and (typical := self._problem.value(self.rng, name.sort)) is not None:
            value = typical
        else:
            value = draws.value(self.rng, name.sort, self.setting.scope(), self.period, reach)
        self.setting.values[name] = value

    @cached_property
    def _predictors(self) -> Sort | None:
        """Their sort, if the case is about learning from labelled examples that are ours to choose."""
        sorts = [*self.pooled, *(name.sort for name in self.free)]
        pairs = (family for family in self.structure.families if len(family) == 2 and family not in self.laws)
        ours = any(self._description(family) is None for family in pairs)
        return next(filter(Problem.suits, sorts), None) if ours else None

    @cached_property
    def _lengths(self) -> dict[Term, int]:
        """For the integers that say how many draws are added up, the most that they may be."""
        parts = (part for whole in (self.case.claim, *self.case.given) for part in whole.subterms())
        sums = [part for part in parts if part.op == "sum" and part.random]
        nested = any(inner.op == "sum" and inner.loose for outer in sums for inner in outer.args[0].subterms())
        return {name: 12 if nested else _LENGTHS[-1] for part in sums for name in part.args[2].free}

    @cached_property
    def _ends(self) -> list[float]:
        """The extremes of the user's bounded laws, which a bound in a hypothesis may have to reach."""
        laws = [law for law in self.laws.values() if isinstance(law, Table) or law.bounded.all()]
        columns = [column for law in laws for column in law.table().columns]
        return [end for c in columns for end in (np.floor(c.min()), np.ceil(c.max()), np.ceil(abs(c).max()))]

    def _draw_shaped(self) -> None:
        """Everything but the integers, on which shapes depend."""
        self.setting = replace(self.setting, space=Space(), pools={})
        for sort in self.pooled:
            pool = [draws.value(self.rng, sort, self.setting.scope(), self.period) for _ in range(draws.POOL)]
            pool = self._problem.predictors if self._problem and self._problem.sort == sort else pool
            self.setting.pools[sort] = pool + [Written(term) for term in self.listed if term.sort.fits(sort)]
        for name in self.free:
            if name.sort.kind != "int":
                self._draw(name)

    def _draw_laws(self) -> Term | None:
        """Give every family its laws, or else return a hypothesis that leaves one of them no value to take."""
        laws: dict[Family, list[Law]] = {}
        described: set[Term] = set()
        for family in self.structure.families:
            spelled = None if family in self.laws else self._description(family)
            law = self.laws.get(family)
            if spelled is not None:
                law = spelled.law(self._examples(family), self.setting.scope(), draws.pick(self.rng, _SKEWS))
            described |= spelled.facts if spelled and law else set()
            drawn = [law] if law else self._laws_for(family)
            if not drawn:
                return draws.pick(self.rng, constraints(family, self.structure, self.case.given))
            laws[family] = drawn
        copied = frozenset(group for group in sorted(self.structure.dependent) if self.rng.random() < 0.5)
        found = {name: chooser(name, self.case, self.setting, self.rng) for name in self.chosen}
        granted = frozenset(part for _, met in found.values() for part in met) | described
        choosers = {name: rule for name, (rule, _) in found.items()}
        mirrored = bool(copied) and not self.laws and self.rng.random() < 0.5
        space = Space(self.structure.places, laws, copied, choosers, granted, mirrored)
        self.setting = replace(self.setting, space=space)
        return None

    def _examples(self, family: Family) -> Family:
        """The family, with a single variable in place of each sequence that has its law."""
        singles = [name for name in self.structure.members(family) if not is_sequence(name)]
        by_column = {self.structure.places[name].column: name for name in singles}
        return tuple(by_column.get(column, name) for column, name in enumerate(family))

    def _description(self, family: Family) -> Description | None:
        return description(self.case.given, self._examples(family))

    def _laws_for(self, family: Family) -> list[Law]:
        varied = family not in self.structure.identical and any(map(is_sequence, family))
        smooth = self.longest > 0 and self.rng.random() < 0.6
        laws = []
        for index in range(1, 1 + (self.period if varied else 1)):
            self.meter.used += 80
            support = Support.of(family, self.structure, self.case.given, self.setting, index)
            typical = self._problem.laws(self.rng, family, support.scope) if self._problem else ()
            law = next((t for t in typical if support.allows(t.columns).all()), None) or support.law(self.rng, smooth)
            if law is None:
                return []
            laws.append(law)
        return laws


def _pooled_sorts(parts: list[Term]) -> list[Sort]:
    """The sorts that classes and quantifiers range over, for which a setting needs a stock of values."""
    classes = [part.sort.parts[0] for part in parts if part.op == "var" and draws.is_class(part.sort)]
    ranged = [part.args[0].data for part in parts if part.op in ("forall", "exists", "inf", "sup")]
    ranged += [part.sort for part in parts if part.op == "var" and part.random and not is_drawn(part)]
    ranged += [side.sort for part in parts if part.op == "eq" for side in part.args if side.op == "var"]
    return sorted(dict.fromkeys([*classes, *(sort for sort in ranged if sort.kind == "function")]), key=repr)
