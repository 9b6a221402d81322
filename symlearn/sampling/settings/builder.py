"""Settings that meet a case's hypotheses: take a candidate from the generator, and mend whichever hypothesis fails."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from random import Random

import numpy as np

from ...exact.signals import Undecided, Undefined
from ...instances.draws import Style
from ...instances.generator import Generator
from ...instances.sketch import Candidate
from ...kernel.build import ONE, all_of, surely
from ...kernel.errors import check_time
from ...kernel.terms import INT, REAL, Term, function_sort, num
from ..arrays.arithmetic import Value
from ..arrays.laws import Family, Law, Space, Table
from ..arrays.scope import Scope
from ..errors import MissingMoment, NotComputable, TooManyOutcomes
from ..formulas import STRUCTURAL, facts, is_sequence, value_sort
from ..inputs.named import granted_by
from . import draws
from .cases import Case
from .conversion import Converter
from .equations import at_boundary, equation, fitted_function, solved, standardised
from .setting import Setting

_PROPOSALS, _REPAIRS = 16, 6  # for one setting, and for each proposal
_SPOT_CHECKS = 60
_SOLVING = 10_000  # steps, for each evaluation that the generator makes to solve equations
_PALETTES = ("eighths", "eighths", "eighths", "unit", "unit", "small", "signs")
_SIZES = ((1, 2, 3), (2, 3), (3, 4), (1, 2, 3, 4, 5))
_LENGTHS = (6, 12, 20, 50, 100)


class Builder(Converter):
    """Makes one setting after another for a case."""

    palettes: tuple[str, ...] = _PALETTES
    periods: tuple[int, ...] = (1, 1, 2, 3, 0)  # of sequences; 0 is longer than a short sum

    def __init__(
        self, case: Case, values: Mapping[Term, Value], laws: Mapping[Family, Law], rng: np.random.Generator
    ) -> None:
        super().__init__(case, values, laws, rng)
        granted = {part for stated in self.named.values() for part in granted_by(stated)}
        self.given = sorted((part for part in case.given if part not in granted), key=_stage)
        self.obstacle: Term | None = None  # the hypothesis that the last failed attempt could not meet
        self._generator = Generator(self.survey, Random(int(rng.integers(2**63))), exact=False)
        self._generator.budget.steps = _SOLVING
        self._failures: Counter[Term] = Counter()

    def build(self, longest: int = 0) -> Setting | None:
        """With a length, the setting suits sampling: sums are up to that long, and laws have densities if they can."""
        self.longest = longest
        self._failures.clear()
        for attempt in range(_PROPOSALS):
            candidate, style = self._generator.propose(
                self._style(), problems=2 if self.case.bounded_probability else 1
            )
            self.tables = candidate.cells
            if attempt < _PROPOSALS // 2 or longest:
                candidate = self._with_lengths(candidate, style)
            with suppress(Undecided, Undefined, RecursionError):
                if self._mended(candidate, style, max(longest, 6) if attempt < _PROPOSALS // 2 else 120):
                    return self.setting
            if self.obstacle is not None and not any(map(self.is_free, self.obstacle.free)) and self._failures:
                break
        return None

    def _style(self) -> Style:
        rng = self._generator.rng
        vectors = any(value_sort(name).shape for name in self.places)
        joint = any(len(family) > 1 for family in self.families)
        atoms = rng.choice((2, 5, 9, 14) if vectors or joint else (2, 2, 2, 2, 2, 3, 3, 4, 5))
        style = Style(rng, self.survey, rng.choice(self.palettes), rng.choice(_SIZES), atoms)
        ends = 0.5 if self.places and not joint else 0.15  # the chance of keeping to the ends of a range
        return replace(style, two_valued=rng.random() < ends, crossed=joint and not vectors)

    @cached_property
    def _lengths(self) -> dict[Term, int]:
        """For the integers that say how many draws are added up, the most that they may be."""
        parts = (part for whole in (self.case.claim, *self.case.given) for part in whole.subterms())
        sums = [part for part in parts if part.op == "sum" and part.random]
        nested = any(inner.op == "sum" and inner.loose for outer in sums for inner in outer.args[0].subterms())
        names = (name for name in self.free if name.sort == INT and any(name in part.args[2].free for part in sums))
        return dict.fromkeys(names, 12 if nested else _LENGTHS[-1])

    def _with_lengths(self, candidate: Candidate, style: Style) -> Candidate:
        """The size of a sample is chosen first, so that an accuracy follows from it and not the other way."""
        definitions = dict(candidate.definitions)
        for name, most in self._lengths.items():
            large = [n for n in _LENGTHS if n <= min(self.longest, most)][-3:]
            small = min(int(candidate.cells.get((name, 0), style.rng.choice(style.sizes))), _LENGTHS[0])
            definitions.setdefault(name, num(style.rng.choice(large or [small])))
        return Candidate(definitions, candidate.cells)

    def _mended(self, candidate: Candidate, style: Style, longest: int) -> bool:
        """Equations are first solved exactly, then in floats. What that does not mend is drawn again."""
        generator = self._generator
        periods = [0] if self.survey.recurrent else [k for k in self.periods if k or not self.longest]
        period = generator.rng.choice(periods)
        solving = False
        for _ in range(_REPAIRS):
            integers = self.read_integers(candidate, style, period)
            if any(integers[name] > longest for name in self._lengths):
                return False
            self.read_values()
            met: set[Term] = set()
            failed = self._first_failure(met)
            candidate, spent = candidate.changed(self.sketch.cells), generator.budget.work
            solving = failed is not None and not solving and self._is_exact(failed)
            solution = generator.equations.solved(candidate, style, failed) if failed is not None and solving else None
            self.meter.used += (generator.budget.work - spent) // 8
            if solution is None and (failed := self._nudged(failed, met)) is None:
                return True
            solving = solution is not None
            candidate = solution or generator.redrawn(candidate.changed(self.sketch.cells), failed)
        return False

    def _is_exact(self, hypothesis: Term) -> bool:
        """Whether it is an equation in what the generator has chosen."""
        drawn_here = any(name.sort.parts and not is_sequence(name) for name in hypothesis.free)
        return equation(hypothesis) == hypothesis and hypothesis.free.isdisjoint(self.survey.opaque) and not drawn_here

    def _nudged(self, failed: Term | None, met: set[Term]) -> Term | None:
        """Move the setting itself while that helps, and return the hypothesis that then fails."""
        for _ in range(_REPAIRS):
            check_time()
            if failed is None:
                break
            self.obstacle = failed
            self._failures[failed] += 1
            self.meter.used += 15
            names = [name for name in self.case.variables if name in failed.free and self.is_free(name)]
            ready = self.setting.space.places or not _stage(failed)
            if not ready or (name := self._solve(failed, names)) is None:
                break
            changed = self._sharing(name).union(self.chosen)
            if not changed.isdisjoint(self.setting.space.parameters):
                self.setting, changed = replace(self.setting, space=Space()), frozenset(self.case.variables)
            met -= {part for part in met if not part.free.isdisjoint(changed)}
            failed = self._first_failure(met)
        return failed

    def _first_failure(self, met: set[Term]) -> Term | None:
        scope = self.setting.scope()
        for hypothesis in self.given:
            if _stage(hypothesis) > 0 and not self.setting.space.places:
                if (blocking := self.read_laws()) is not None:
                    return blocking
                scope = self.setting.scope()
            if hypothesis not in met and hypothesis not in self.setting.space.granted:
                if not self.holds(hypothesis, scope):
                    return hypothesis
                met.add(hypothesis)
        return None if self.setting.space.places else self.read_laws()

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

    def _sharing(self, name: Term) -> frozenset[Term]:
        place = self.places.get(name)
        return frozenset([name] if place is None else self.members(place.family))

    def _solve(self, hypothesis: Term, names: list[Term]) -> Term | None:
        """Move one variable so that the hypothesis holds, and return it."""
        with suppress(NotComputable):
            if (fitted := fitted_function(hypothesis, self.setting)) and fitted[0] in names:
                self.setting.values[fitted[0]] = fitted[1]
                return fitted[0]
        for name in self._indices_of_members(hypothesis, names):
            about = all_of(surely(part) for part in self._related(name) if part.free.isdisjoint(self.chosen))
            for k in np.arange(1.0, draws.POOL + 1):
                if self.holds(about, self.setting.scope().let(name, k)):
                    self.setting.values[name] = k
                    return name
        if equation(hypothesis) is None:
            return self._push(hypothesis, names)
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

    def _indices_of_members(self, hypothesis: Term, names: list[Term]) -> list[Term]:
        """The k of each h(k) in the hypothesis, where h lists a class."""
        calls = (part for part in hypothesis.subterms() if part.op == "apply" and part.sort.kind == "function")
        return [call.args[1] for call in calls if call.args[1] in names and call.args[1].sort == INT]

    def _is_described(self, name: Term) -> bool:
        place = self.places.get(name)
        return place is not None and (self.families[place.family] is not None or place.family in self.named)

    def _related(self, name: Term) -> list[Term]:
        ready = (part for part in self.given if self.setting.space.places or not _stage(part))
        return [part for part in ready if not part.free.isdisjoint(self._sharing(name))]

    def _push(self, hypothesis: Term, names: list[Term]) -> Term | None:
        """Take a number to the edge of an inequality that chance is slow to meet, such as a bound on a moment."""
        names = [name for name in names if not name.random and name.sort in (REAL, function_sort(INT, REAL))]
        due = _stage(hypothesis) or self._failures[hypothesis] >= 3 or not hypothesis.free.isdisjoint(self._lengths)
        if any(part.op == "recursion" for part in hypothesis.subterms()):  # each value tried costs a whole run
            names = [name for name in names if name.sort == REAL]
        if (hypothesis.random and not self.laws) or not (names and due):
            return None
        name = draws.pick(self.rng, names)
        related = [part for part in self._related(name) if part.free.isdisjoint(self.chosen) and equation(part) is None]
        with suppress(NotComputable, MissingMoment):
            value = at_boundary(name, all_of(map(surely, related)), self.setting.scope(), self.rng, self._ends)
            if value is not None:
                self.setting.values[name] = value
                return name
        return None

    @cached_property
    def _ends(self) -> list[float]:
        """The extremes of the user's bounded laws, which a bound in a hypothesis may have to reach."""
        laws = [law for law in self.laws.values() if isinstance(law, Table) or law.bounded.all()]
        columns = [column for law in laws for column in law.table().columns]
        return [end for c in columns for end in (np.floor(c.min()), np.ceil(c.max()), np.ceil(abs(c).max()))]


@lru_cache(maxsize=1024)
def _stage(hypothesis: Term) -> int:
    """0 if it needs no law; then the hypotheses that can fail, before those that hold by construction."""
    if not any(name.random for name in hypothesis.free):
        return 0
    return 2 if all(fact.op in STRUCTURAL for fact in facts(hypothesis)) else 1
