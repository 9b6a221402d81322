"""Reading a document again after an edit: from just before the first sentence that changed, and in instalments."""

from __future__ import annotations

import io
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ..parsing.meaning.facts import Fact
from ..parsing.source.files import read_text
from ..parsing.source.passages import Passage
from ..parsing.source.tokens import Place
from ..parsing.syntax.atoms import Atom
from ..parsing.syntax.tree import Node
from ..reader.context.document import Document, Reader
from ..reader.context.scopes import THEOREMS
from ..reader.context.sentences import Sentence, sentences
from ..reader.context.steps import Question, Relation, Side
from ..reader.findings.checking import Options, opened

Unit = Sentence | Passage
_IMMUTABLE = {Fact, Question, Relation, Side, Node, Atom, Place, Passage, Sentence}


class _Checkpoint:
    """A reader as it stood. What it never changes is shared, which is most of it."""

    def __init__(self, reader: Reader) -> None:
        shared: list[object] = []

        class Pickler(pickle.Pickler):
            def persistent_id(self, value: object) -> int | None:
                if type(value) not in _IMMUTABLE:
                    return None
                shared.append(value)
                return len(shared) - 1

        Pickler(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(reader)
        self._pickled, self._shared, self.steps = stream.getvalue(), tuple(shared), len(reader.document.steps)
        shared.clear()

    def reader(self) -> Reader:
        unpickler = _Unpickler(io.BytesIO(self._pickled))
        unpickler.shared = self._shared
        reader: Reader = unpickler.load()
        return reader


class _Unpickler(pickle.Unpickler):
    shared: tuple[object, ...]

    def persistent_load(self, number: int) -> object:
        return self.shared[number]


@dataclass
class History:
    """What was last read of a document, and the reader after so many of those units."""

    units: list[Unit] = field(default_factory=list)
    checkpoints: dict[int, _Checkpoint] = field(default_factory=lambda: {0: _Checkpoint(Reader())})
    at_edit: int = 0  # the checkpoint that is there only because the author is typing after it

    def copy(self) -> History:
        return History([*self.units], dict(self.checkpoints), self.at_edit)


class Reading:
    """One version of a document. It brings the history up to date as it goes."""

    def __init__(self, path: Path, root: Path, options: Options, history: History) -> None:
        self._source, passages, _ = opened(path, read_text(path, options.unsaved), root, options)
        self._units, self._history = sentences(passages), history
        self._next: Unit | None = next(self._units)
        self._taken = self._read = self._checkpoint_steps = 0  # units are taken, and read only if they have to be
        self._reader: Reader | None = None
        self.resolved = cache(lambda name: Path(name).resolve())
        self.is_in_theorem = False  # whose proof, further on, may yet bear on the latest formula

    @property
    def files(self) -> set[Path]:
        return {self.resolved(file) for file in (self._source.path, *self._source.files)}

    def advance(self, until: tuple[Path, int] | None = None) -> Iterator[None]:
        """To the end, or past a line of a file, counted from 0. It yields wherever it can be left for good."""
        while self._next is not None and not (until and self._is_past(self._next, *until)):
            history, unit = self._history, self._next
            if history.units[self._taken : self._taken + 1] != [unit]:
                yield from self._catch_up()
                if self._taken < len(history.units):
                    self._forget_the_rest()
                history.units.append(unit)
            self._taken += 1
            self._next = next(self._units, None)
            yield
        yield from self._catch_up()

    def document(self) -> Document:
        """As if it ended here."""
        assert self._reader
        return _Checkpoint(self._reader).reader().finish()

    def _is_past(self, unit: Unit, path: Path, line: int) -> bool:
        place = unit.place if isinstance(unit, Passage) else unit.parts[0].place if unit.parts else None
        if place is None:
            return False
        if self.resolved(place.file) == path:
            return place.line - 1 > line
        source = self._source
        return any(self.resolved(file) == path and source.has_finished(file) for file in source.files)

    def _catch_up(self) -> Iterator[None]:
        checkpoints = self._history.checkpoints
        nearest = max(count for count in checkpoints if count <= self._taken)
        if self._reader is None or nearest > self._read:
            self._reader, self._read = checkpoints[nearest].reader(), nearest
            self._checkpoint_steps = checkpoints[nearest].steps
            self.is_in_theorem = bool(self._reader.scopes.innermost(THEOREMS))
        reader = self._reader
        while self._read < self._taken:
            reader.read(unit := self._history.units[self._read])
            self._read += 1
            if isinstance(unit, Sentence) and unit.parts:
                self.is_in_theorem = bool(reader.scopes.innermost(THEOREMS))
            steps = len(reader.document.steps)
            if steps - self._checkpoint_steps > 3 + steps // 16:  # they grow with the document, so they thin out
                checkpoints[self._read], self._checkpoint_steps = _Checkpoint(reader), steps
            yield

    def _forget_the_rest(self) -> None:
        history, here = self._history, self._taken
        del history.units[here:]
        history.checkpoints = {count: kept for count, kept in history.checkpoints.items() if count <= here}
        if here not in history.checkpoints and self._reader:
            if history.at_edit:
                history.checkpoints.pop(history.at_edit, None)
            history.checkpoints[here], history.at_edit = _Checkpoint(self._reader), here
        history.at_edit *= history.at_edit <= here
