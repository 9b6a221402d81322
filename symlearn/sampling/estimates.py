"""Monte Carlo estimates, drawn in chunks whose seeds do not depend on the number of workers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from ..kernel.errors import check_time
from ..kernel.terms import Term
from .arrays.arithmetic import Value
from .arrays.laws import Space, sampled
from .arrays.probability import blocks_read, within
from .arrays.scope import Meter, Scope
from .settings.setting import Setting

Result = TypeVar("Result")
_DRAWS_AT_ONCE = 7_000_000
_MAX_CHUNK = 2**16
_HEAVY = 0.1  # if one draw makes more than this share of the variance, the variance is not known


@dataclass(frozen=True)
class Tally:
    """What is kept of a sample."""

    count: int
    mean: float
    squares: float  # of the deviations from the mean
    least: float
    greatest: float

    @classmethod
    def of(cls, sample: Value) -> Tally:
        mean = sample.mean()
        return cls(len(sample), mean, np.square(sample - mean).sum(), sample.min(), sample.max())

    def __add__(self, other: Tally) -> Tally:
        count, gap = self.count + other.count, other.mean - self.mean
        squares = self.squares + other.squares + gap * gap * self.count * other.count / count
        mean = self.mean + gap * other.count / count
        return Tally(count, mean, squares, min(self.least, other.least), max(self.greatest, other.greatest))

    def mean_interval(self, level: float) -> tuple[float, float] | None:
        """The empirical Bernstein interval, with the range seen for the true one. None if the sample cannot tell."""
        farthest = max(self.greatest - self.mean, self.mean - self.least)
        if not (self.least < self.greatest and farthest * farthest < _HEAVY * self.squares < math.inf):
            return None
        log, spare = math.log(4 / level), self.count - 1
        half = (
            math.sqrt(2 * self.squares / spare * log / self.count) + 7 * (self.greatest - self.least) * log / 3 / spare
        )
        return self.mean - half, self.mean + half

    def probability_interval(self, level: float) -> tuple[float, float] | None:
        return None if math.isnan(self.mean) else clopper_pearson(round(self.mean * self.count), self.count, level)


def clopper_pearson(hits: int, trials: int, level: float) -> tuple[float, float]:
    """The exact interval, which misses the probability with a chance of at most `level`."""
    from scipy.special import betainccinv, betaincinv

    low = betaincinv(hits, trials - hits + 1, level / 2) if hits else 0.0
    high = betainccinv(hits + 1, trials - hits, level / 2) if hits < trials else 1.0
    return float(low), float(high)


@dataclass(frozen=True)
class Sampler:
    trials: int
    workers: int
    advance: Callable[[int], None]  # told how many more trials are done

    def chunks(
        self, measure: Callable[[Scope], Result], terms: Sequence[Term], setting: Setting, seed: int
    ) -> Iterator[Result]:
        """What `measure` finds on each chunk of outcomes."""
        scope = setting.scope()
        draws = len(blocks_read(terms, scope))  # this also works out the expectations inside the terms, once
        size = max(min(_MAX_CHUNK, _DRAWS_AT_ONCE // max(draws, 1, _width(setting.space, draws))), 16)
        jobs = ((seed, k, min(size, self.trials - start)) for k, start in enumerate(range(0, self.trials, size)))
        with self._mapped(partial(_chunk, measure, scope), jobs, self.trials > 2 * size) as results:
            for count, result in results:
                check_time()
                self.advance(count)
                yield result

    @contextmanager
    def _mapped(
        self, work: Callable[..., Result], jobs: Iterable[tuple[int, ...]], many: bool
    ) -> Iterator[Iterable[Result]]:
        """The results in order. If the block is left early, as on Ctrl-C, the jobs that wait are dropped."""
        if self.workers == 1 or not many:
            yield (work(*job) for job in jobs)
            return
        from .workers import spread

        with closing(spread(work, jobs, self.workers)) as results:
            yield results

    def tallies(self, integrands: Sequence[Term], setting: Setting, seed: int) -> list[Tally]:
        totals: list[Tally] = []
        for parts in self.chunks(partial(_tallied, integrands), integrands, setting, seed):
            totals = [total + part for total, part in zip(totals, parts, strict=True)] if totals else parts
        return totals


def _width(space: Space, draws: int) -> int:
    """How many numbers a trial holds at once, if a learner keeps its sample and is then tested on every outcome."""
    outcomes = (len(law.table().weights) for laws in space.laws.values() for law in laws)
    return 10 * max([draws, *outcomes]) if space.chosen else 0


def _chunk(measure: Callable[[Scope], Result], scope: Scope, seed: int, k: int, count: int) -> tuple[int, Result]:
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(k,)))
    own = Scope(replace(scope.world, meter=Meter(), memo=dict(scope.world.memo)))
    outcomes = sampled(own.world.space, 0, rng, count)
    with np.errstate(all="ignore"):
        result = measure(within(own, outcomes))
    outcomes.memo.clear()  # it may refer back to the outcomes, which would then wait for the garbage collector
    return count, result


def _tallied(integrands: Sequence[Term], scope: Scope) -> list[Tally]:
    count = len(scope.outcomes.weights) if scope.outcomes else 1
    return [Tally.of(np.broadcast_to(np.ravel(scope(integrand)), count)) for integrand in integrands]
