"""The quick fixes for a step. Each is offered only after the text with it has been read again."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..kernel.errors import SymlearnError
from ..parsing.meaning.facts import index_letters
from ..parsing.meaning.sorts import is_capital
from ..parsing.syntax.tree import free_keys, spelled
from ..reader.context.steps import Question, Step
from ..reader.deciding.outcomes import Outcome
from ..reader.findings.cache import Cache, name_of
from ..reader.findings.checking import SETTLED
from ..reader.findings.judging import Task
from .checks import Check
from .commenting import with_fact, with_waiver
from .marks import Mark, token_at
from .pool import Job, Pool, Urgency
from .rewriting import rewritings
from .texts import Span, Text

WAIVER = "skip: REASON"
MOST_LETTERS = 3  # that are offered a choice of types
_TYPES = {
    "a real number": "{} \\in \\mathbb{{R}}",
    "a positive number": "{} > 0",
    "a vector": "{} \\in \\mathbb{{R}}^d",
    "a matrix": "{} \\in \\mathbb{{R}}^{{d \\times d}}",
    "a random variable": "{} random",
}
_DECLARING = ("type", "definition", "function", "class", "random", "event")


class Fix(NamedTuple):
    title: str
    text: Text  # with the fix
    is_preferred: bool = False


class _Read(NamedTuple):
    steps: list[Step]  # of the text
    warnings: set[str]


class Fixer:
    """For one step of one version of a text."""

    def __init__(
        self, check: Check, unsaved: Mapping[Path, str], text: Text, mark: Mark, is_stale: Callable[[], bool]
    ) -> None:
        self._check, self._unsaved, self.text, self.mark = check, unsaved, text, mark
        self._is_stale = is_stale
        self._last_line = max(span.end.line for span in (mark.extent, *mark.signs))
        self._declarations: dict[str, list[Fix]] = {}
        self._advice: asyncio.Task[list[Fix]] | None = None

    async def fixes(self, span: Span, pool: Pool, cache: Cache, patience: float) -> list[Fix]:
        """Finding a comment with which the step is proved may outlast the patience. It is then there the next time."""
        if self.mark.status in ("", *SETTLED):
            return []
        if self._advice is None:
            self._advice = asyncio.create_task(self._advised(pool, cache))
        edits, others = await self._check.in_thread(lambda: (self._edit, [*self._typings(span), *self._waiver]))
        await asyncio.wait([self._advice], timeout=patience)
        is_advised = self._advice.done() and not self._advice.cancelled()
        return [*edits, *(self._advice.result() if is_advised else ()), *others]

    def close(self) -> None:
        if self._advice:
            self._advice.cancel()

    def _read(self, text: Text) -> _Read | None:
        """As far as the step. It gives way to the reading of a newer edit."""
        if self._is_stale():
            return None
        with contextlib.suppress(SymlearnError):
            reading = self._check.trial({**self._unsaved, text.path: text.content})
            line = self._last_line + len(text.lines) - len(self.text.lines)
            if not any(self._is_stale() for _ in reading.advance((text.path, line))):
                document = reading.document()
                steps = [step for step in document.steps if reading.resolved(step.place.file) == text.path]
                return _Read(steps, {notice.message for notice in document.notices})
        return None

    @cached_property
    def _before(self) -> _Read:
        return self._read(self.text) or _Read([], set())

    def _number(self, sign: Span) -> int | None:
        near = ((at, step) for at, step in enumerate(self._before.steps) if step.place.line - 1 == sign.start.line)
        return next((at for at, step in near if token_at(self.text, step.place) == sign), None)

    @cached_property
    def _at(self) -> int | None:
        """Which of the steps it is, unless it has been edited since it was marked."""
        at = self._number(self.mark.sign)
        is_same = at is not None and self.mark.step and self._before.steps[at].written == self.mark.step.written
        return at if is_same else None

    def _steps_in(self, text: Text, edited: Sequence[int] = ()) -> list[Step] | None:
        """None unless it has the same steps as before, apart from those edited, and no new warning."""
        before, after = self._before, self._read(text)
        if after is None or len(after.steps) < len(before.steps) or after.warnings - before.warnings:
            return None
        further = after.steps[len(before.steps) :]  # a comment at the end of a line draws in the next sentence
        if any(step.place.line <= self._last_line + 1 or step.status == "waived" for step in further):
            return None
        pairs = enumerate(zip(before.steps, after.steps, strict=False))
        is_same = all(
            (at in edited or old.written == new.written) and old.display == new.display for at, (old, new) in pairs
        )
        return after.steps if is_same else None

    @cached_property
    def _edit(self) -> list[Fix]:
        """The checker has tried the edited relation, so it remains to see that the new source reads as that."""
        at, edit = self._at, self.mark.step and self.mark.step.edit
        if at is None or not edit or not (question := (step := self._before.steps[at]).question):
            return []
        for text in rewritings(self.text, step.place.file, question.relation, edit.result):
            steps = self._steps_in(text, (at - 1, at, at + 1))
            if steps and steps[at].written.replace(" ", "") == edit.result.replace(" ", ""):
                return [Fix(edit.advice[:1].upper() + edit.advice[1:], text, is_preferred=True)]
        return []

    @cached_property
    def _waiver(self) -> list[Fix]:
        """For the steps that one slip breaks. Only if no place does that, for more, and the title then says so."""
        if self._at is None:
            return []
        wanted = {at for sign in self.mark.signs if (at := self._number(sign)) is not None} | {self._at}
        text, steps, done = self.text, self._before.steps, set[int]()
        for at in sorted(wanted, reverse=True):
            best = None
            for edited, after, waived in self._waivers(text, steps, at) if at not in done else ():
                if best is None or len(waived - wanted) < len(best[2] - wanted):
                    best = edited, after, waived
                if waived - done <= wanted:
                    break
            text, steps, done = best or (text, steps, done)
        if not wanted <= done:
            return []
        if extra := len(done - wanted):
            return [Fix(f"Waive this finding, and {extra} more step{'s' * (extra > 1)} on its line", text)]
        return [Fix("Waive this finding" if self.mark.message else "Waive this step", text)]

    def _waivers(self, text: Text, steps: list[Step], at: int) -> Iterator[tuple[Text, list[Step], set[int]]]:
        for edited in with_waiver(text, steps[at], steps, WAIVER):
            after = self._steps_in(edited) or []
            pairs = enumerate(zip(self._before.steps, after, strict=False))
            changed = {k: (old, new) for k, (old, new) in pairs if (old.status == "waived") != (new.status == "waived")}
            if at in changed and all(new.status == "waived" for _, new in changed.values()):
                yield edited, after, set(changed)

    def _with(self, fact: str) -> tuple[int, Text, Question] | None:
        """Which of the places puts a comment in force for the step, the text, and the step's question there."""
        if (at := self._at) is None or not (before := self._before.steps[at].question):
            return None
        stated = {known.text for known in before.known if known.origin == "comment"}
        for number, text in enumerate(with_fact(self.text, self._before.steps[at], fact)):
            steps = self._steps_in(text)
            question = steps[at].question if steps else None
            if question and {known.text for known in question.known if known.origin == "comment"} - stated:
                return number, text, question
        return None

    def _typings(self, span: Span) -> Iterator[Fix]:
        """For the letters at the cursor that nothing declares, or else for the first of the step's."""
        if self._at is None or not (question := (step := self._before.steps[self._at]).question):
            return
        names = free_keys(question.relation.tree) - index_letters(question.relation.tree)
        names -= {"e", "\\pi", *(name for name in names if name[-1] == "'" or question.known.about(name, *_DECLARING))}
        places = [
            (name, token_at(self.text, atom.place))
            for atom in question.relation.atoms()
            for name in sorted(names)
            if atom.kind == "letter" and atom.text == name.rstrip("_^") and atom.place.file == step.place.file
        ]
        chosen = [name for name, place in places if place.meets(span) and place.end != span.start]
        for name in [*dict.fromkeys(chosen or [name for name, _ in places if not self._edit])][:MOST_LETTERS]:
            if name not in self._declarations:
                self._declarations[name] = [*self._types_for(name, step, question)]
            yield from self._declarations[name]

    def _types_for(self, name: str, step: Step, question: Question) -> Iterator[Fix]:
        types = {"a function": "{} function"} if name in question.known.called else {}
        types |= {kind: form for kind, form in _TYPES.items() if kind != "a matrix" or is_capital(name)}
        facts = {kind: form.format(spelled(name)) for kind, form in types.items()}
        if placed := self._with(next(iter(facts.values()))):
            for kind, fact in facts.items():
                yield Fix(f"Declare {spelled(name)} as {kind}", [*with_fact(self.text, step, fact)][placed[0]])

    async def _advised(self, pool: Pool, cache: Cache) -> list[Fix]:
        if self.mark.status not in ("follows", "unknown", "undefined"):
            return []
        at = await self._check.in_thread(lambda: self._at)
        question = None if at is None else self._before.steps[at].question
        comment = (await _outcome(Task(question, None, True), pool, cache)).comment if question else ""
        placed = await self._check.in_thread(lambda: self._with(comment)) if comment else None
        if placed and (await _outcome(Task(placed[2], None, False), pool, cache)).status in ("proved", "follows"):
            return [Fix(f"Declare {comment}", placed[1], is_preferred=True)]
        return []


async def _outcome(task: Task, pool: Pool, cache: Cache) -> Outcome:
    if outcome := cache.get(name := name_of(task)):
        return outcome
    future: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()

    def receive(_: Job, outcome: Outcome) -> None:
        if not future.done():
            future.set_result(outcome)

    pool.want(receive, [Job(name, task, Urgency.AFFECTED)])
    try:
        return await future
    finally:
        pool.want(receive, [])
