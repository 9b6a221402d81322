"""Statements checked against sampled data."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..kernel.spaces import on_the_reals
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..render.text import text
from ..sampling.comparison import Comparison
from ..sampling.errors import BadValue, Divergent, MissingMoment, NotComputable, NoValue, TooManyOutcomes, Unmet
from ..sampling.estimates import Sampler
from ..sampling.options import FALSE_ALARM_RATE, TRIALS, chance, whole
from ..sampling.rows import Outcome, Row
from ..sampling.settings.adversary import sharpened
from ..sampling.settings.builder import Builder
from ..sampling.settings.cases import cases
from ..sampling.settings.equations import minimiser
from ..sampling.settings.given import Given
from ..sampling.settings.setting import Setting
from .report import Report
from .setting_words import describe

MAX_TRIALS = 10**10
_SETTINGS = 48  # for a case by itself; many cases share three times as many
_LEAST_SETTINGS = 12
_WORK = 1500  # operations allowed for each setting asked for; cases share them
_LONG = 5 * 10**6  # trials, from which a terminal shows progress


def simulate_statement(statement: Statement, **options: Any) -> Report:
    """Compare the sides of one statement. The options are those of `simulate_statements`."""
    return simulate_statements([("", statement)], **options)


def simulate_statements(
    statements: Iterable[tuple[str, Statement]] | Mapping[str, Statement],
    *,
    laws: Mapping[Any, Any] | None = None,
    values: Mapping[Any, Any] | None = None,
    seed: int = 0,
    trials: int = TRIALS,
    settings: int | None = None,
    false_alarm_rate: float = FALSE_ALARM_RATE,
    workers: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Compare the sides of labelled statements, in settings that meet their hypotheses, at one false-alarm rate.

    Laws and values that are not given are chosen. `progress` is told the trials done and the trials in all.
    """
    seed, trials = whole("seed", seed, 0), whole("trials", trials, 10, MAX_TRIALS)
    settings = None if settings is None else whole("settings", settings, 1, 10**5)
    workers = -1 if workers == -1 else whole("workers", workers, 1, 10**4)
    false_alarm_rate = chance("false_alarm_rate", false_alarm_rate)
    if progress is not None and not callable(progress):
        raise BadValue(f"progress must be a function of the trials done and the trials in all, not {progress!r}")
    labelled = list(statements.items() if isinstance(statements, Mapping) else statements)
    labelled = [(label, on_the_reals(statement)) for label, statement in labelled]
    given = Given([statement for _, statement in labelled], values, laws)
    work = [(label, case) for label, statement in labelled for case in cases(statement, given.names)]
    count = settings or max(min(_SETTINGS, 3 * _SETTINGS // max(len(work), 1)), _LEAST_SETTINGS)
    rngs = np.random.default_rng(seed).spawn(len(work))
    with np.errstate(all="ignore"):
        tests = [
            _Test(label, Builder(case, *given.of(case), rng)) for (label, case), rng in zip(work, rngs, strict=True)
        ]
        for test in tests:
            test.plan(count, _WORK if settings else _WORK // min(len(tests), 2))
        waiting = [comparison for test in tests for comparison in test.waiting]
        level = false_alarm_rate / max(sum(len(comparison.estimated) for comparison in waiting), 1)
        with _advancing(trials * len(waiting), progress) as advance:
            for test in tests:
                test.sample(Sampler(trials, workers, advance), level)
    return Report(tuple(row for test in tests for row in test.results()), seed, false_alarm_rate)


@dataclass
class _Test:
    """One case, in many settings."""

    label: str
    builder: Builder
    rows: list[Row] = field(default_factory=list)
    waiting: list[Comparison] = field(default_factory=list)
    excuse: str = ""  # why the latest setting gave no row
    lacking: MissingMoment | None = None

    def plan(self, count: int, work: int) -> None:
        """Make the rows that need no sampling, and find the settings for those that do."""
        builder = self.builder
        minimisers = {found[0] for found in map(minimiser, builder.case.given) if found and found[0].random}
        varied = any(builder.is_free(name) and name not in minimisers for name in builder.case.variables)
        share = 6 if builder.chosen and builder.case.bounded_probability else 12  # few examples teach a learner little
        samples = max(count // share, 1) if builder.places else 0
        self._fill(max(count - samples, 1) if varied else 1, 0, samples, work)
        if varied and samples and (made := len(self.rows) + len(self.waiting)):
            # The work grows with the length of the sums, which has so far been about 3.
            longest = max(2 * work * count * made // max(builder.meter.used, 1) // samples, 6)
            self._fill(samples, longest, samples, work)
        if self.lacking is not None and not (self.rows or self.waiting):
            raise self.lacking
        if builder.obstacle is not None and not (self.rows or self.waiting or self.excuse):
            self._blame(builder.obstacle)

    def _fill(self, count: int, longest: int, samples: int, work: int) -> None:
        """Add comparisons until there are `count` more, or the work allowed for them is spent."""
        meter, before = self.builder.meter, len(self.rows) + len(self.waiting)
        start, allowed = meter.used, work * max(count, _LEAST_SETTINGS)
        for _ in range(3 * count):
            made = len(self.rows) + len(self.waiting) - before
            patience = 1 if longest or made >= _LEAST_SETTINGS // 2 else 4
            if made >= count or meter.used - start > allowed * patience:
                break
            with self._excused():
                self._attempt(longest, samples)

    def _attempt(self, longest: int, samples: int) -> None:
        setting = self.builder.build(longest)
        if setting is not None:
            try:
                self._compare(sharpened(self.builder, setting), longest > 0, samples)
            except NoValue:  # sharpening may have chased rounding error
                self._compare(setting, longest > 0, samples)

    def _compare(self, setting: Setting, large: bool, samples: int) -> None:
        builder = self.builder
        comparison = Comparison(builder.case, setting, int(builder.rng.integers(2**63)), large)
        if not comparison.estimated:
            try:
                self._record(comparison, comparison.exact())
                return
            except TooManyOutcomes:
                if not builder.case.random:
                    raise
        if large or len(self.waiting) < samples:
            self.waiting.append(comparison)

    def _record(self, comparison: Comparison, row: Row) -> None:
        self.rows.append(replace(row, setting=describe(comparison.setting, comparison.case)))

    def _blame(self, hypothesis: Term) -> None:
        theirs, ours = self._owners(hypothesis)
        laws = any(name.random and not self.builder.is_free(name) for name in hypothesis.free)
        if theirs and (laws or not ours):
            tried = f", for every {ours} that was tried" if ours else ""
            raise BadValue(f"what was given for {theirs} breaks the hypothesis {text(hypothesis)}{tried}")
        self.excuse = f"no setting was found that meets {text(hypothesis)}"

    def _owners(self, term: Term) -> tuple[str, str]:
        """The term's variables that the user fixed, and those that are chosen here."""
        names = [name for name in self.builder.case.variables if name in term.free]
        theirs, ours = (", ".join(str(x) for x in names if self.builder.is_free(x) == free) for free in (False, True))
        return theirs, ours

    def sample(self, sampler: Sampler, level: float) -> None:
        for comparison in self.waiting:
            with self._excused():
                self._record(comparison, comparison.sampled(sampler, level))

    @contextmanager
    def _excused(self) -> Iterator[None]:
        try:
            yield
        except Divergent as error:
            theirs, ours = self._owners(error.mean)
            self.excuse = f"{text(error.mean)} is not finite"
            if theirs:
                self.lacking = MissingMoment(
                    f"{self.excuse} under the law of {theirs}, or is ruled by its farthest tail; the claim needs it"
                )
                if not ours:
                    raise self.lacking from None
        except Unmet as error:
            self.excuse = f"no setting was found that meets {text(error.condition)}"
        except (NotComputable, NoValue) as error:
            self.excuse = str(error)

    def results(self) -> list[Row]:
        rows = list(dict.fromkeys(self.rows)) or [Row("", self.excuse or "no setting was found", Outcome.UNTESTED)]
        claim = text(self.builder.case.written)
        return [replace(row, label=self.label, claim=claim) for row in rows]


@contextmanager
def _advancing(total: int, progress: Callable[[int, int], None] | None) -> Iterator[Callable[[int], None]]:
    if progress is None and total >= _LONG and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Sampling", total=total)
            yield lambda count: bar.advance(task, count)
        return
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        if progress is not None:
            progress(done, total)

    yield advance
