"""Settings that meet a case's hypotheses: draw everything, then mend whichever hypothesis fails."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from ..kernel.build import ONE, all_of, surely
from ..kernel.errors import check_time
from ..kernel.terms import INT, REAL, Sort, Term, function_sort
from . import draws
from .arithmetic import Value
from .cases import Case
from .choosers import chooser
from .dependence import STRUCTURAL, dependence, facts, is_drawn, is_sequence, value_sort
from .described import Description, description
from .equations import assigned, at_boundary, equation, fitted_function, solved, standardised
from .errors import BadValue, MissingMoment, NotComputable, TooManyOutcomes
from .functions import Cycle, Written
from .laws import Family, Law, Space, Table
from .problems import Problem
from .scope import Meter, Scope
from .setting import Setting
from .supports import Support, constraints

_REPAIRS = 60
_SKEWS = (0.5, 0.5, 0.2, 0.9)
_SPOT_CHECKS = 60
_LENGTHS = (6, 12, 20, 50, 100)


class Builder:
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
        sides = (side for part in parts if part.op == "eq" for side in part.args)
        self.listed = list(dict.fromkeys(f for f in sides if f.op == "lambda" and not (f.loose or f.random)))
        self.given = sorted(case.given, key=_stage)
        self.obstacle: Term | None = None  # the hypothesis that the last failed attempt could not meet
        self.setting, self.period, self.longest = Setting({}), 1, 0
        self._problem: Problem | None = None
        self._failures: Counter[Term] = Counter()

    def _placed(self, names: Family, law: Law) -> tuple[Family, Law]:
        places = [self.structure.places[name] for name in names]
        family = places[0].family
        if sorted(place.column for place in places) != list(range(len(family))):
            raise BadValue(f"give one joint law for ({', '.join(map(str, family))}), keyed by that tuple")
        if len(names) > 1:
            order = np.argsort([place.column for place in places])
            law = replace(law.table(), columns=tuple(law.table().columns[k] for k in order))
        return family, law

    def is_free(self, name: Term) -> bool:
        """Whether the variable's value or law is ours to choose."""
        place = self.structure.places.get(name)
        return name not in self.fixed if place is None else place.family not in self.laws

    def build(self, longest: int = 0) -> Setting | None:
        """With a length, the setting suits sampling: sums are up to that long, and laws have densities if they can."""
        self.longest, self.period = longest, draws.pick(self.rng, (1, 1, 2, 3, 5))
        self.setting = Setting(dict(self.fixed), meter=self.meter, aliases=self.case.aliases)
        self._failures.clear()
        self._problem = None
        if self._predictors is not None and self.rng.random() < (0.7 if self.case.bounded_probability else 0.3):
            self._problem = Problem.drawn(self.rng, self._predictors, self.case.given)
        for name in self.free:
            if name.sort.kind == "int":
                self._draw(name)
        counts = [int(value) for name, value in self.setting.values.items() if name.sort.kind == "int"]
        self.period = max(min(self.period, max(counts, default=4) + 1), 1)
        self._draw_shaped()
        met: set[Term] = set()
        for attempt in range(_REPAIRS):
            check_time()
            failed = self._first_failure(met)
            if failed is None:
                return self.setting
            self.obstacle = failed
            self._failures[failed] += 1
            self.meter.used += 15
            changed = self._mend(failed, attempt)
            if changed is None:
                return None
            if not changed.isdisjoint(self.setting.space.parameters):
                self.setting, changed = replace(self.setting, space=Space()), frozenset(self.case.variables)
            met = {part for part in met if part.free.isdisjoint(changed) and part.free.isdisjoint(self.chosen)}
        return None

    def _first_failure(self, met: set[Term]) -> Term | None:
        scope = self.setting.scope()
        for hypothesis in self.given:
            if _stage(hypothesis) > 0 and not self.setting.space.places:
                if (blocking := self._draw_laws()) is not None:
                    return blocking
                scope = self.setting.scope()
            if hypothesis not in met and hypothesis not in self.setting.space.granted:
                if not self.holds(hypothesis, scope):
                    return hypothesis
                met.add(hypothesis)
        return None if self.setting.space.places else self._draw_laws()

    def holds(self, hypothesis: Term, scope: Scope) -> bool:
        if not hypothesis.free.isdisjoint(self.chosen):  # it holds by construction, or else plainly fails
            scope = Scope(replace(scope.world, pilot=_SPOT_CHECKS, memo={}))
        try:
            return bool(np.all(scope(surely(hypothesis)) == 1))
        except TooManyOutcomes:
            return False
        except MissingMoment:
            if self.laws:
                raise
            return False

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
        parts = (part for whole in (self.case.claim, *self.given) for part in whole.subterms())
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
                return draws.pick(self.rng, constraints(family, self.structure, self.given))
            laws[family] = drawn
        copied = frozenset(group for group in sorted(self.structure.dependent) if self.rng.random() < 0.5)
        found = {name: chooser(name, self.case, self.setting, self.rng) for name in self.chosen}
        granted = frozenset(part for _, met in found.values() for part in met) | described
        parameters = frozenset(name for fact in described for name in fact.free if not name.random)
        choosers = {name: rule for name, (rule, _) in found.items()}
        mirrored = bool(copied) and not self.laws and self.rng.random() < 0.5
        space = Space(self.structure.places, laws, copied, choosers, granted, mirrored, parameters)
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
            support = Support.of(family, self.structure, self.given, self.setting, index)
            law: Law | None = self._problem.law(self.rng, family, support.scope) if self._problem else None
            if law is None or not support.allows(law.table().columns).all():
                law = support.law(self.rng, smooth)
            if law is None:
                return []
            laws.append(law)
        return laws

    def _mend(self, hypothesis: Term, attempt: int) -> frozenset[Term] | None:
        """Change something that the hypothesis depends on. The variables changed, or None if none may be."""
        names = [name for name in self.case.variables if name in hypothesis.free and self.is_free(name)]
        if not names:
            return None
        if (self.setting.space.places or not _stage(hypothesis)) and (
            name := self._solve(hypothesis, names)
        ) is not None:
            return self._sharing(name)
        odds = np.array([0.25 if name in self.sizes else 1.0 for name in names])
        name = names[self.rng.choice(len(names), p=odds / odds.sum())]
        if name.random:
            self.setting = replace(self.setting, space=Space())
            return frozenset(name for name in self.case.variables if name.random)
        if name.sort in self.pooled and self.rng.random() < 0.15:
            self._draw_shaped()
            return frozenset(self.case.variables)
        self._draw(name, 5 if attempt < 20 else 120)
        if self._ends and _stage(hypothesis) and value_sort(name).kind == "real" and self.rng.random() < 0.5:
            end = np.float64(draws.pick(self.rng, self._ends))
            if name.sort.scalar or is_sequence(name):
                self.setting.values[name] = end if name.sort.scalar else Cycle(np.array([end]), REAL)
        if name in self.sizes:
            self._draw_shaped()
            return frozenset(self.case.variables)
        return frozenset([name])

    def _sharing(self, name: Term) -> frozenset[Term]:
        place = self.structure.places.get(name)
        return frozenset([name] if place is None else self.structure.members(place.family))

    def _solve(self, hypothesis: Term, names: list[Term]) -> Term | None:
        """Move one variable so that the hypothesis holds, and return it."""
        with suppress(NotComputable):
            if (fitted := fitted_function(hypothesis, self.setting)) and fitted[0] in names:
                self.setting.values[fitted[0]] = fitted[1]
                return fitted[0]
        if equation(hypothesis) is None:
            return self._push(hypothesis, names)
        if self._failures[hypothesis] < 3 and (found := assigned(hypothesis, names, self.setting)):
            self.setting = found[1]
            return found[0]
        # Vectors come first: they tend to enter linearly, and a matrix that is solved for may be barely singular.
        names = [name for name in names if value_sort(name).kind in ("real", "matrix")]
        ranked = sorted(names, key=lambda name: self.rng.random() + (name.sort.shape[1:] not in ((), (ONE,))))
        for name in names:
            for setting in standardised(name, hypothesis, self.setting):
                if self.holds(hypothesis, setting.scope()):
                    self.setting = setting
                    return name
        for name in ranked[:3]:
            if (moved := solved(name, self._related(name), self.setting)) is not None:
                self.setting = moved
                return name
        return None

    def _related(self, name: Term) -> list[Term]:
        ready = (part for part in self.given if self.setting.space.places or not _stage(part))
        return [part for part in ready if not part.free.isdisjoint(self._sharing(name))]

    def _push(self, hypothesis: Term, names: list[Term]) -> Term | None:
        """Take a number to the edge of an inequality that chance is slow to meet, such as a bound on a moment."""
        names = [name for name in names if not name.random and name.sort in (REAL, function_sort(INT, REAL))]
        if (
            not names
            or hypothesis.random
            or self._failures[hypothesis] not in ((1, 3, 6) if _stage(hypothesis) else (3,))
        ):
            return None
        name = draws.pick(self.rng, names)
        related = [part for part in self._related(name) if part.free.isdisjoint(self.chosen) and equation(part) is None]
        with suppress(NotComputable, MissingMoment):
            if (value := at_boundary(name, all_of(map(surely, related)), self.setting.scope(), self.rng)) is not None:
                self.setting.values[name] = value
                return name
        return None


@lru_cache(maxsize=1024)
def _stage(hypothesis: Term) -> int:
    """0 if it needs no law; then the hypotheses that can fail, before those that hold by construction."""
    if not any(name.random for name in hypothesis.free):
        return 0
    return 2 if all(fact.op in STRUCTURAL for fact in facts(hypothesis)) else 1


def _pooled_sorts(parts: list[Term]) -> list[Sort]:
    """The sorts that classes and quantifiers range over, for which a setting needs a stock of values."""
    classes = [part.sort.parts[0] for part in parts if part.op == "var" and draws.is_class(part.sort)]
    ranged = [part.args[0].data for part in parts if part.op in ("forall", "exists", "inf", "sup")]
    ranged += [part.sort for part in parts if part.op == "var" and part.random and not is_drawn(part)]
    ranged += [side.sort for part in parts if part.op == "eq" for side in part.args if side.op == "var"]
    return sorted(dict.fromkeys([*classes, *(sort for sort in ranged if sort.kind == "function")]), key=repr)
