"""The open texts, the document that each belongs to, and the checks of those documents."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from ..parsing.source.markdown import markdown_tokens
from ..reader.findings.cache import Cache
from .checks import Check, Version
from .fixes import Fix, Fixer
from .marks import Mark, marks_at, merged
from .memory import Housekeeper
from .pool import Pool
from .projects import Main, Projects, Settings, heading
from .texts import Change, Span, Text

_PATIENCE = 0.5  # seconds that a request for fixes waits for a prover
_MOST_FIXED = 3  # findings in a selection


@dataclass(eq=False)
class Buffer:
    uri: str
    version: int
    text: Text
    main: Main | None = None
    marks: list[Mark] = field(default_factory=list)


class Editor(Protocol):
    def publish(self, buffer: Buffer, *, is_final: bool = False) -> None: ...

    def report_progress(self, steps_left: int | None) -> None:
        """None if there is nothing left to do."""


class Session:
    def __init__(self, editor: Editor, settings: Settings, workers: int, cache: Path | None) -> None:
        self._editor, self.settings = editor, settings
        self.pool, self.cache = Pool(workers, cache), Cache(cache)
        self.thread: Executor = ThreadPoolExecutor(1, "reader")
        self.folders: list[Path] = []
        self.buffers: dict[str, Buffer] = {}
        self._checks: dict[Main, Check] = {}
        self._search: asyncio.Task[None] | None = None
        self._fixers: dict[tuple[Text, Span], Fixer] = {}
        markdown_tokens("a", "a.md")  # markdown-it compiles its rules on first use, which two threads must not share
        self._idle, self._housekeeper = asyncio.Event(), Housekeeper(30_000)
        self._idle.set()

    def open(self, buffer: Buffer) -> None:
        self.buffers[buffer.uri] = buffer
        self.refresh()
        self.pool.warm_up()

    def edit(self, buffer: Buffer, version: int, content: str) -> None:
        old, buffer.text, buffer.version = buffer.text, replace(buffer.text, content=content), version
        change = Change(old, buffer.text)
        buffer.marks = [moved for mark in buffer.marks if (moved := mark.moved(change))]
        self._editor.publish(buffer)
        for main, check in self._checks.items():
            if main == buffer.main or check.files is None or change.path in check.files:
                self._restart(check, change)
        if heading(old.content) != heading(content):
            self.refresh()
        self.progressed()

    def close(self, buffer: Buffer) -> None:
        del self.buffers[buffer.uri]
        self.refresh()

    def refresh(self) -> None:
        """After anything but typing: files may have changed on disk, and may belong to other documents."""
        if self._search:
            self._search.cancel()
        self._idle.clear()
        self._search = asyncio.create_task(self._find_documents())
        self._search.add_done_callback(lambda task: None if task.cancelled() else self.progressed())

    def end(self) -> None:
        for task in (self._search, *(check.task for check in self._checks.values())):
            if task and not task.done():
                task.cancel()
        self.pool.close()

    async def _find_documents(self) -> None:
        projects, buffers = Projects([*self.folders], self.settings, self._unsaved()), [*self.buffers.values()]
        for buffer in buffers:
            buffer.main = await asyncio.to_thread(projects.main_of, buffer.text.path)
        mains = dict.fromkeys(buffer.main for buffer in buffers if buffer.main)
        for main in self._checks.keys() - mains:
            self._checks.pop(main).close()
        self._forget_fixes()
        for main in mains:
            self._restart(self._checks.get(main) or self._checks.setdefault(main, Check(main, self)), None)
        for buffer in buffers:
            buffer.marks = buffer.marks if buffer.main else []

    def _unsaved(self) -> dict[Path, str]:
        return {buffer.text.path: buffer.text.content for buffer in self.buffers.values()}

    def _restart(self, check: Check, change: Change | None) -> None:
        self._forget_fixes()
        self._idle.clear()
        shown = [buffer.text for buffer in self.buffers.values() if buffer.main == check.main]
        check.restart(Version(self._unsaved(), shown, change, self.settings.strict))

    def _forget_fixes(self) -> None:
        while self._fixers:
            self._fixers.popitem()[1].close()

    def show(self, text: Text, marks: Sequence[Mark], is_covered: Callable[[Mark], bool]) -> None:
        for buffer in self.buffers.values():
            if buffer.text is text:
                buffer.marks = merged(buffer.marks, marks, is_covered)
                self._editor.publish(buffer)

    def progressed(self, *, has_other_files: bool = False) -> None:
        if has_other_files:
            self.refresh()
        is_searching = self._search is not None and not self._search.done()
        for buffer in () if is_searching else self.buffers.values():
            if (check := self.check_of(buffer)) is None or check.is_done:
                self._editor.publish(buffer, is_final=True)
        if is_searching or not all(check.is_done for check in self._checks.values()):
            self._editor.report_progress(sum(len(check.jobs) for check in self._checks.values()))
        else:
            self._editor.report_progress(None)
            self._idle.set()
            self._housekeeper.tidy()

    async def finished(self) -> None:
        while not self._idle.is_set():
            await self._idle.wait()

    def check_of(self, buffer: Buffer) -> Check | None:
        return self._checks.get(buffer.main) if buffer.main else None

    async def fixes(self, buffer: Buffer, span: Span) -> list[tuple[Mark, Fix]]:
        """For the findings at a place and its nearest step, or else for the findings on its lines."""
        check, text, near = self.check_of(buffer), buffer.text, marks_at(buffer.marks, span)
        findings = [mark for mark in buffer.marks if mark.step and mark.message]
        signs = {mark.sign for mark in near}
        chosen = [mark for mark in findings if mark.underlined.meets(span) or signs.intersection(mark.signs)]
        chosen += [mark for mark in near[:1] if not any(mark.sign in finding.signs for finding in chosen)]
        chosen = chosen or [mark for mark in findings if mark.underlined.start.line in span.lines]
        if check is None:
            return []
        fixers = {}
        for mark in chosen[:_MOST_FIXED]:
            known = self._fixers.get(key := (text, mark.sign))
            if known and (known.mark.status, known.mark.signs) == (mark.status, mark.signs):
                fixers[key] = self._fixers.pop(key)
            else:
                fixers[key] = Fixer(check, self._unsaved(), text, mark, lambda: buffer.text is not text)
        if fixers:
            self._forget_fixes()
            self._fixers = dict(fixers)
        found = await asyncio.gather(
            *(fixer.fixes(span, self.pool, self.cache, _PATIENCE) for fixer in fixers.values())
        )
        pairs = [(fixer.mark, fix) for fixer, fixes in zip(fixers.values(), found, strict=True) for fix in fixes]
        return pairs if buffer.text is text else []
