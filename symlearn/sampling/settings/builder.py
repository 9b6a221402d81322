"""Settings that meet a case's hypotheses: draw everything, then mend whichever hypothesis fails."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...kernel.build import ONE, all_of, surely
from ...kernel.errors import check_time
from ...kernel.terms import INT, REAL, Term, function_sort
from ..arrays.arithmetic import Value
from ..arrays.functions import Cycle
from ..arrays.laws import Family, Law, Space
from ..arrays.scope import Scope
from ..errors import MissingMoment, NotComputable, TooManyOutcomes
from ..formulas import STRUCTURAL, facts, is_sequence, value_sort
from . import draws
from .cases import Case
from .drawer import Drawer
from .equations import assigned, at_boundary, equation, fitted_function, solved, standardised
from .setting import Setting

_REPAIRS = 60
_SPOT_CHECKS = 60


class Builder(Drawer):
    """Makes one setting after another for a case."""

    def __init__(
        self, case: Case, values: Mapping[Term, Value], laws: Mapping[Family, Law], rng: np.random.Generator
    ) -> None:
        super().__init__(case, values, laws, rng)
        self.given = sorted(case.given, key=_stage)
        self.obstacle: Term | None = None  # the hypothesis that the last failed attempt could not meet
        self._failures: Counter[Term] = Counter()

    def build(self, longest: int = 0) -> Setting | None:
        """With a length, the setting suits sampling: sums are up to that long, and laws have densities if they can."""
        self._draw_all(longest)
        self._failures.clear()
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

    def _mend(self, hypothesis: Term, attempt: int) -> frozenset[Term] | None:
        """Change something that the hypothesis depends on. The variables changed, or None if none may be."""
        names = [name for name in self.case.variables if name in hypothesis.free and self.is_free(name)]
        if not names:
            return None
        ready = self.setting.space.places or not _stage(hypothesis)
        if ready and (name := self._solve(hypothesis, names)) is not None:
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
        names = [name for name in names if value_sort(name).kind in ("real", "matrix") and not self._is_described(name)]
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

    def _is_described(self, name: Term) -> bool:
        return name in self.structure.places and self._description(self.structure.places[name].family) is not None

    def _related(self, name: Term) -> list[Term]:
        ready = (part for part in self.given if self.setting.space.places or not _stage(part))
        return [part for part in ready if not part.free.isdisjoint(self._sharing(name))]

    def _push(self, hypothesis: Term, names: list[Term]) -> Term | None:
        """Take a number to the edge of an inequality that chance is slow to meet, such as a bound on a moment."""
        names = [name for name in names if not name.random and name.sort in (REAL, function_sort(INT, REAL))]
        due = self._failures[hypothesis] in ((1, 3, 6) if _stage(hypothesis) else (3,))
        if hypothesis.random or not (names and due):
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
