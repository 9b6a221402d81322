"""One case in one setting, as a row of the report that has no words yet."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from ..kernel.build import surely
from ..kernel.definitions import bare, definition
from ..kernel.terms import Term
from .arrays.arithmetic import Wary
from .arrays.laws import MAX_OUTCOMES
from .arrays.probability import over_outcomes
from .arrays.scope import Scope
from .arrays.search import is_searched
from .errors import NotComputable, NoValue, TooManyOutcomes, Unmet
from .estimates import Sampler, clopper_pearson
from .rows import Outcome, Row
from .settings.cases import Case
from .settings.setting import Setting
from .settings.sides import ROUNDING, Sides, room, sides, slack

_MAX_ESTIMATES = 6
_NEAR = 0.03  # to its limit, for the size of the sides, that a sequence must have come
_ABBREVIATIONS = ("prob", "variance", "covariance", "expect_given")
_SEARCHES = ("forall", "exists", "inf", "sup")
_UNSEEN = 1e-4  # the chance of an interval that may lie between the nodes of even the finer quadrature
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
    """`exact` gives the row if nothing is `estimated`, and `sampled` gives it otherwise."""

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
        """Before an alarm: the gap must withstand more rounding error, a harder search and a finer quadrature."""
        if not found.slack < -ROUNDING * found.size:
            return
        scopes = [self.setting.scope(jitter=np.random.default_rng(seed), thorough=True) for seed in range(2)]
        if self._scope.world.coarseness and not any(part.op in _SEARCHES for part in self.case.claim.subterms()):
            scopes.append(self.setting.scope(fine=True))
        for scope in scopes:
            if not abs(self._enumerated(scope).slack - found.slack) < abs(found.slack) / 4:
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
        if gap < -self._allowance(found) or (gap == 0 and self._tie_fails()):
            return Outcome.VIOLATED
        return Outcome.VACUOUS if room(self.case, found) >= 1 else Outcome.HOLDS

    def _allowance(self, found: Sides) -> float:
        """By how much rounding and quadrature may make a true claim fail."""
        coarseness = self._scope.world.coarseness
        allowed = (ROUNDING + coarseness) * float(found.size)
        if not (coarseness and any(part.op in ("prob", "indicator") for part in self.case.claim.subterms())):
            return allowed
        # A small probability is not found to the same relative error: whole cells of the grid are in or out.
        return max(allowed, self.setting.space.error, _UNSEEN if 0 in (found.left, found.right) else 1e-12)

    def _tie_fails(self) -> bool:
        """A strict claim fails at a tie, unless floats may have made the tie of numbers that differ."""
        claim = self.case.claim
        if claim.op not in ("lt", "gt", "ne") or self.estimated or self._scope.world.coarseness:
            return False
        if any(part.op == "product" or (part.op == "pow" and part.args[1].op != "num") for part in claim.subterms()):
            return False
        with suppress(FloatingPointError), np.errstate(under="raise", over="raise"):
            self._enumerated(self.setting.scope(Wary, pilot=MAX_OUTCOMES))
            return True
        return False

    def _require_hypotheses(self) -> None:
        """Before an alarm, search harder for a point that breaks a hypothesis about all points."""
        scope = self.setting.scope(thorough=True)
        for hypothesis in self.case.given:
            searched = any(is_searched(hypothesis, name) for name in hypothesis.free)
            if searched and hypothesis not in self.setting.space.granted and scope(surely(hypothesis)) == 0:
                raise Unmet(hypothesis)

    def _row(self, found: Sides, outcome: Outcome) -> Row:
        if outcome == Outcome.VIOLATED:
            self._require_hypotheses()
        row = Row("", "", outcome)
        if not self.case.compares or outcome == Outcome.NO_VALUE:
            return row
        left, right, gap, _ = map(float, found)
        return replace(row, relation=self.case.claim.op, left=left, right=right, slack=gap)


def _worst(case: Case, scope: Scope) -> Sides:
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
