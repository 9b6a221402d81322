"""Keeping the marks of one document up to date, as its texts are edited."""

from __future__ import annotations

import asyncio
import contextlib
import copy
import logging
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from ..kernel.errors import SymlearnError
from ..parsing.source.tokens import Place
from ..reader.context.document import Document
from ..reader.context.steps import Notice, Question, Step
from ..reader.deciding.outcomes import Outcome
from ..reader.findings.cache import Cache, name_of
from ..reader.findings.concluding import FAULTS, Conclusions
from ..reader.findings.judging import LOST, Task
from .marks import Mark, marks_of, places_of, warning
from .pool import Job, Pool, Urgency
from .projects import Main, missing_main
from .rereading import History, Reading
from .texts import Change, Text

_SLICE = 0.02  # seconds of reading, after which a newer edit or a request has its turn
_HEAD_START = 0.5  # seconds that the edited steps have, before the rest of the document is read
_GATHERING = 0.25  # seconds for which outcomes that are no findings are gathered

logger = logging.getLogger(__name__)
T = TypeVar("T")


class Host(Protocol):
    """What a check needs of the session."""

    pool: Pool
    cache: Cache
    thread: Executor  # a single one, for all that takes more than a moment

    def show(self, text: Text, marks: Sequence[Mark], is_covered: Callable[[Mark], bool]) -> None: ...

    def progressed(self, *, has_other_files: bool = False) -> None: ...


class Version(NamedTuple):
    """The open texts at one moment."""

    unsaved: Mapping[Path, str]
    shown: Sequence[Text]  # those whose marks come from this document
    change: Change | None
    strict: bool


class _Conclusion(NamedTuple):
    steps: list[Step]
    marks: dict[Text, list[Mark]]
    jobs: list[Job]


class Check:
    def __init__(self, main: Main, host: Host) -> None:
        self.main, self._host = main, host
        self.files: set[Path] | None = None  # all that were read for it
        self.steps: list[Step] = []  # those of the texts that are shown, once they are all decided
        self.task: asyncio.Task[None] | None = None
        self.jobs: dict[str, Job] = {}
        self._history = History()
        self._change: Change | None = None
        self._names: weakref.WeakKeyDictionary[Question, str] = weakref.WeakKeyDictionary()
        self._outcomes: dict[str, Outcome] = {}
        self._older: dict[str, Outcome] = {}
        self._news = asyncio.Event()
        self._reminder: asyncio.TimerHandle | None = None

    @property
    def is_done(self) -> bool:
        return self.task is None or self.task.done()

    def restart(self, version: Version) -> None:
        is_edit = version.change is not None
        if self.task and self.task.cancel() and not is_edit:  # saving makes the last edit no less urgent
            version = version._replace(change=self._change)
        if not is_edit:  # a step whose worker died is tried again on saving, but not at each key
            self._outcomes = {name: outcome for name, outcome in [*self._outcomes.items()] if outcome is not LOST}
            self._older = {}
        self.task, self._change = asyncio.create_task(self._run(version)), version.change
        self.task.add_done_callback(lambda task: None if task.cancelled() else self._host.progressed())

    def close(self) -> None:
        if self.task:
            self.task.cancel()
        self._want([])

    async def in_thread(self, function: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._host.thread, function)

    def trial(self, unsaved: Mapping[Path, str]) -> Reading:
        """Of texts that are only proposed, which leaves the history as it is."""
        return Reading(self.main.path, self.main.project, self.main.options(unsaved), self._history.copy())

    async def _run(self, version: Version) -> None:
        main, options = self.main, self.main.options(version.unsaved)
        try:
            reading = await self.in_thread(lambda: Reading(main.path, main.project, options, self._history))
            await self._edited_steps(reading, version)
            await self._all_steps(reading, version)
        except Exception as error:
            if not isinstance(error, SymlearnError):
                logger.exception("the check of %s failed", main.path)
            said = str(error) if isinstance(error, SymlearnError) else f"symlearn failed, which is a bug: {error!r}"
            self.files, self.steps = None, []
            self._want([])
            for text in version.shown:
                notice = Notice(Place(str(text.path), 1), f"nothing was checked: {said}")
                self._host.show(text, [warning(text, notice, main.project)], lambda _: True)

    async def _read(self, reading: Reading, until: tuple[Path, int] | None = None) -> Document:
        instalments = reading.advance(until)
        while (document := await self.in_thread(lambda: _instalment(reading, instalments))) is None:
            pass
        return document

    async def _edited_steps(self, reading: Reading, version: Version) -> None:
        """They are decided as if the document ended with them, which only a later proof or waiver can change."""
        change = version.change
        shown = [text for text in version.shown if change and change.lines and text.path == change.path]
        if not (change and shown):
            return
        steps = (await self._read(reading, (change.path, max(change.lines)))).steps
        edited = await self.in_thread(lambda: _edited(reading, steps, change))
        if reading.is_in_theorem:
            return
        deadline, version = time.monotonic() + _HEAD_START, version._replace(shown=shown)
        others, lines = [job for job in self.jobs.values() if job.urgency > Urgency.EDITED], change.lines

        def is_replaced(mark: Mark) -> bool:
            return bool(mark.step) and mark.sign.start.line in lines

        while True:
            self._news.clear()
            found = await self.in_thread(lambda: self._concluded(reading, steps, version, edited, edited))
            jobs = [job for job in found.jobs if job.urgency == Urgency.EDITED]
            self._want([*others, *jobs])
            self._host.show(shown[0], found.marks[shown[0]], is_replaced)
            if not jobs or time.monotonic() > deadline:
                return
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(deadline - time.monotonic()):
                    await self._news.wait()

    async def _all_steps(self, reading: Reading, version: Version) -> None:
        document = await self._read(reading)
        steps, paths, change = document.steps, {text.path for text in version.shown}, version.change

        def survey() -> tuple[set[Path], set[int], set[int], dict[Text, list[Mark]]]:
            own = {at for at, step in enumerate(steps) if reading.resolved(step.place.file) in paths}
            missing = (n for text in version.shown for n in missing_main(text.path, text.content, version.unsaved))
            notices = dict.fromkeys([*missing, *document.notices])
            warnings = {
                text: [
                    warning(text, n, self.main.project) for n in notices if reading.resolved(n.place.file) == text.path
                ]
                for text in version.shown
            }
            return reading.files, own, _edited(reading, steps, change) if change else set(), warnings

        files, own, edited, warnings = await self.in_thread(survey)
        has_other_files, self.files = self.files is not None and files != self.files, files
        if len(self._outcomes) > 2 * len(steps) + 200:
            self._older, self._outcomes = self._outcomes, {}
        while True:
            self._news.clear()
            found = await self.in_thread(lambda: self._concluded(reading, steps, version, own, edited))
            self._want(found.jobs)
            for text, marks in found.marks.items():
                self._host.show(text, [*marks, *warnings[text]], lambda _: True)
            self._host.progressed(has_other_files=has_other_files)
            if not found.jobs:
                self.steps = found.steps
                return
            has_other_files = False
            await self._news.wait()

    def _concluded(
        self, reading: Reading, read: Sequence[Step], version: Version, own: set[int], edited: set[int]
    ) -> _Conclusion:
        """The statuses of some steps as far as they are known, and the jobs that they wait for."""
        steps, needed = [copy.copy(step) for step in read], _with_premises(read, own)
        for at, step in enumerate(steps):
            step.question = step.question if at in needed else None
        jobs, conclusions = dict[int, Job](), Conclusions(steps)

        def look_up(at: int, question: Question) -> Outcome | Job:
            task = Task(question, None, False)
            name = self._names.get(question) or self._names.setdefault(question, name_of(task))
            job = self.jobs.get(name)
            outcome = self._outcomes.get(name) or self._older.get(name) or (None if job else self._host.cache.get(name))
            if outcome:
                return self._outcomes.setdefault(name, outcome)
            is_affected = version.change and not (job and job.urgency == Urgency.OTHER)
            urgency = Urgency.EDITED if at in edited else Urgency.AFFECTED if is_affected else Urgency.OTHER
            return Job(name, task, urgency)

        def outcome_of(at: int, question: Question) -> Outcome | None:
            found = look_up(at, question)
            if isinstance(found, Job) and at in edited and _has_only_proved_lemmas(question, conclusions):
                # They cannot save a step that fails at an instance, and trying them takes half of its time.
                quick = look_up(at, replace(question, lemmas=()))
                if isinstance(quick, Job):
                    found = quick
                elif quick.status in FAULTS and quick.instance:
                    jobs[at] = found._replace(urgency=Urgency.AFFECTED)  # which has the last word
                    return quick
            if isinstance(found, Job):
                jobs[at] = found
                return None
            return found

        for at in conclusions.as_far_as(outcome_of):
            steps[at].status = ""
        focus = min(edited, default=None)
        if focus is None and version.change:
            line, path = min(version.change.lines, default=0), version.change.path
            before = (
                at for at in own if steps[at].place.line <= line and reading.resolved(steps[at].place.file) == path
            )
            focus = max(before, default=0)
        ours = [steps[at] for at in sorted(own)]
        marks = {
            text: marks_of(
                text,
                [step for step in ours if reading.resolved(step.place.file) == text.path],
                self.main.project,
                strict=version.strict,
            )
            for text in version.shown
        }
        order = sorted(jobs, key=lambda at: (at not in own, abs(at - (focus or 0))))
        return _Conclusion(ours, marks, [jobs[at] for at in order])

    def _want(self, jobs: Iterable[Job]) -> None:
        self.jobs = {}
        for job in jobs:
            if job.name in self._outcomes:  # it came while the others were being looked up
                self._news.set()
            elif job.name not in self.jobs or job.urgency < self.jobs[job.name].urgency:
                self.jobs[job.name] = job
        self._host.pool.want(self._receive, self.jobs.values())

    def _receive(self, job: Job, outcome: Outcome) -> None:
        self._outcomes[job.name] = outcome
        self.jobs.pop(job.name, None)
        if outcome.status in FAULTS or job.urgency == Urgency.EDITED or not self.jobs:
            self._news.set()
        elif self._reminder is None:
            seconds = _GATHERING * (1 + len(self._outcomes) / 200)  # concluding takes longer in a book
            self._reminder = asyncio.get_running_loop().call_later(seconds, self._remind)

    def _remind(self) -> None:
        self._reminder = None
        self._news.set()


def _instalment(reading: Reading, instalments: Iterator[None]) -> Document | None:
    deadline = time.monotonic() + _SLICE
    return None if any(time.monotonic() > deadline for _ in instalments) else reading.document()


def _edited(reading: Reading, steps: Sequence[Step], change: Change) -> set[int]:
    """The steps that have a symbol on a changed line."""
    found, first_line = set(), min(change.lines, default=0)
    for at, step in enumerate(steps):
        following = steps[at + 1].place if at + 1 < len(steps) else step.place._replace(file="")
        is_earlier = following.file == step.place.file and step.place.line <= following.line <= first_line
        if not is_earlier and reading.resolved(step.place.file) == change.path:
            first, last = places_of(step)
            if not change.lines.isdisjoint(range(first.line - 1, last.line)):
                found.add(at)
    return found


def _has_only_proved_lemmas(question: Question, conclusions: Conclusions) -> bool:
    decided = [conclusions.decided.get(number) for lemma in question.lemmas for number in lemma.steps]
    return bool(decided) and not question.cites and all(found and found[1].status == "proved" for found in decided)


def _with_premises(steps: Sequence[Step], chosen: Iterable[int]) -> set[int]:
    """And all the steps that their statuses can depend on, in whatever file."""
    found, waiting = set(), [*chosen]
    while waiting:
        if (at := waiting.pop()) not in found:
            found.add(at)
            if question := steps[at].question or steps[at].waived:
                waiting += (number for premise in question.known for number in premise.steps)
                waiting += (number for lemma in question.lemmas for number in lemma.steps)
    return found
