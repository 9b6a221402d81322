"""One case in one setting, as a row of the report."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from ..kernel.build import surely
from ..kernel.definitions import definition
from ..kernel.terms import Term
from ..render.text import text
from .arrays.probability import over_outcomes
from .arrays.scope import Scope
from .arrays.search import is_searched
from .errors import NotComputable, NoValue, TooManyOutcomes
from .estimates import Sampler, clopper_pearson
from .formulas import bare
from .report import Outcome, Row
from .settings.cases import FAR, Case
from .settings.setting import Setting
from .settings.sides import ROUNDING, Sides, room, sides, slack

_MAX_ESTIMATES = 6
_NEAR = 0.03  # to its limit, for the size of the sides, that a sequence must have come
_ABBREVIATIONS = ("prob", "variance", "covariance", "expect_given")
_SATURATING = ("exp", "tanh", "sinh", "cosh", "product", "factorial", "binomial")
Interval = tuple[float, float]


def _means(term: Term) -> Iterator[Term]:
    """The outermost scalar expectations that are under no binder and in no condition."""
    term = bare(term)
    if term.op in _ABBREVIATIONS and (meaning := definition(term)) is not None:
        term = meaning
    if term.op == "expect":
        yield from [term] if term.sort.scalar and term.args[0].random else []
    elif term.sort.scalar:
        yield from (mean for part in term.args for mean in _means(part))


@dataclass
class Comparison:
    case: Case
    setting: Setting
    seed: int
    prefer_sampling: bool

    @cached_property
    def _scope(self) -> Scope:
        return self.setting.scope()

    @cached_property
    def estimated(self) -> list[Term]:
        """The expectations that are to be sampled."""
        if not self.case.compares or self.case.random:
            return []
        means = list(dict.fromkeys(mean for side in self.case.claim.args for mean in _means(side)))
        needed = [mean for mean in means if not self._enumerable(mean)]
        if len(needed) > _MAX_ESTIMATES:
            raise TooManyOutcomes(f"a comparison can sample at most {_MAX_ESTIMATES} expectations")
        return means if self.prefer_sampling and len(means) <= _MAX_ESTIMATES else needed

    def _enumerable(self, mean: Term) -> bool:
        with suppress(TooManyOutcomes):
            self._scope(mean)
            return True
        return False

    def exact(self) -> Row:
        """The row, without sampling. Raises TooManyOutcomes if that cannot be had."""
        found = self._enumerated(self._scope)
        outcome = self._judged(found, float(found.slack))
        if outcome == Outcome.VIOLATED:
            self._require_robust(found)
        return self._row(found, outcome)

    def _enumerated(self, scope: Scope) -> Sides:
        inner = over_outcomes([self.case.claim, self.case.guard], scope)[0] if self.case.random else scope
        return _worst(self.case, inner)

    def _require_robust(self, found: Sides) -> None:
        for seed in range(2):
            again = self._enumerated(self.setting.scope(jitter=np.random.default_rng(seed), thorough=True))
            if found.slack < -ROUNDING * found.size and not abs(again.slack - found.slack) < abs(found.slack) / 4:
                raise NoValue("rounding error hides the answer")

    def sampled(self, sampler: Sampler, level: float) -> Row:
        """The row from samples. Each estimate's interval misses with a chance of `level`."""
        if not self.estimated:
            terms = [self.case.claim, self.case.guard]
            chunks = sampler.chunks(partial(_worst, self.case), terms, self.setting, self.seed)
            found = min(chunks, key=lambda found: np.nan_to_num(found.slack / found.size, nan=-np.inf))
            return replace(self._row(found, self._judged(found, float(found.slack))), trials=sampler.trials)
        estimates = self._estimates(sampler, level)
        if not estimates:
            return self.exact()
        found, left, right = self._propagated(estimates)
        ends = [interval or (float(side),) * 2 for interval, side in ((left, found.left), (right, found.right))]
        gaps = [slack(self.case.claim.op, a, b) for a, b in itertools.product(*ends)]
        overlap = ends[0][0] <= ends[1][1] and ends[1][0] <= ends[0][1]
        outcome = self._judged(found, 0.0 if self.case.claim.op == "eq" and overlap else max(gaps))
        if outcome == Outcome.HOLDS and room(self.case, found) < clopper_pearson(0, sampler.trials, level)[1]:
            outcome = Outcome.TOO_SMALL
        return replace(self._row(found, outcome), left_interval=left, right_interval=right, trials=sampler.trials)

    def _estimates(self, sampler: Sampler, level: float) -> dict[Term, tuple[float, ...]]:
        """For each expectation that the sample can tell: its mean and the ends of its interval."""
        tallies = sampler.tallies([mean.args[0] for mean in self.estimated], self.setting, self.seed)
        estimates: dict[Term, tuple[float, ...]] = {}
        for mean, tally in zip(self.estimated, tallies, strict=True):
            event = bare(mean.args[0]).op == "indicator"
            interval = tally.probability_interval(level) if event else tally.mean_interval(level)
            if interval is not None:
                estimates[mean] = (tally.mean, *interval)
            elif not self._enumerable(mean):
                raise NotComputable("a mean is ruled by outcomes too rare for these trials to estimate it")
        return estimates

    def _propagated(self, estimates: dict[Term, tuple[float, ...]]) -> tuple[Sides, Interval | None, Interval | None]:
        """The sides at the estimates, and how far they move as each estimate runs over its interval."""
        corners = np.array(list(itertools.product(*estimates.values())))
        scope = self.setting.scope(memo=dict(zip(estimates, corners.T, strict=True)))._replace(rank=1)
        found = sides(self.case, scope)
        self._scope.world.roughen(scope.world.coarseness)
        if np.isnan(found.slack).any():
            raise NoValue("the claim has no value within the sampling error")
        left, right = (_spread(np.ravel(side), term) for side, term in zip(found, self.case.claim.args, strict=False))
        return Sides(*(np.ravel(part)[0] for part in found)), left, right

    def _judged(self, found: Sides, gap: float) -> Outcome:
        """The outcome, if the slack is at most `gap`."""
        if np.isnan(gap):
            return Outcome.NO_VALUE
        if gap == np.inf:
            raise NoValue("no outcome meets the claim's condition")
        if self.case.asymptotic:
            return Outcome.HOLDS if gap >= -_NEAR * found.size else Outcome.NO_VALUE
        if gap < -(ROUNDING + self._scope.world.coarseness) * found.size or (gap == 0 and self._tie_fails()):
            return Outcome.VIOLATED
        return Outcome.VACUOUS if room(self.case, found) >= 1 else Outcome.HOLDS

    def _tie_fails(self) -> bool:
        """A strict claim fails at a tie, unless floats can make a tie of numbers that differ."""
        parts = self.case.claim.subterms()
        blurred = any(part.op in _SATURATING or (part.op == "pow" and part.args[1].op != "num") for part in parts)
        sure = not (blurred or self.estimated or self._scope.world.coarseness)
        return sure and self.case.claim.op in ("lt", "gt", "ne")

    def _require_hypotheses(self) -> None:
        """Before an alarm, search harder for a point that breaks a hypothesis about all points."""
        scope = self.setting.scope(thorough=True)
        for hypothesis in self.case.given:
            searched = any(is_searched(hypothesis, name) for name in hypothesis.free)
            if searched and hypothesis not in self.setting.space.granted and scope(surely(hypothesis)) == 0:
                raise NoValue(f"no setting was found that meets {text(hypothesis)}")

    def _row(self, found: Sides, outcome: Outcome) -> Row:
        if outcome == Outcome.VIOLATED:
            self._require_hypotheses()
        row = Row("", f"{self.setting}{f'; the limit is read at {FAR}' * self.case.asymptotic}", outcome)
        if not self.case.compares or outcome == Outcome.NO_VALUE:
            return row
        left, right, gap, _ = map(float, found)
        return replace(row, relation=self.case.claim.op, left=left, right=right, slack=gap)


def _worst(case: Case, scope: Scope, count: int = 0) -> Sides:
    found = sides(case, scope)
    at = np.argmin(found.slack / found.size)
    return Sides(*(np.ravel(part)[at] for part in found))


def _spread(values: NDArray[np.float64], side: Term) -> Interval | None:
    """An interval round the first value. It is symmetric unless the side is the estimate itself, to cover a dip."""
    reach = float(abs(values - values[0]).max())
    if not reach:
        return None
    if bare(side).op in ("prob", "expect"):
        return float(values.min()), float(values.max())
    return float(values[0] - reach), float(values[0] + reach)
