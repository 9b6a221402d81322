"""Where theorems come from: the catalogue by name, or a Python file of your own."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module, util
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from ..checking.registry import ENTRY_POINT
from ..checking.theorem import Result
from ..kernel.errors import SymlearnError
from .lectures import Passage, written_in

if TYPE_CHECKING:
    from ..records import Entry
    from ..render.blocks import Picture
    from ..render.evidence import Evidence
    from .book import Section


@dataclass(frozen=True)
class Course:
    theorems: dict[str, Result] = field(default_factory=dict)  # by name, in order
    chapters: dict[str, str] = field(default_factory=dict)  # the title of each theorem's chapter, by its name
    before: dict[str, list[Passage]] = field(default_factory=dict)  # what leads up to each theorem
    after: dict[str, list[Passage]] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)
    names: Sequence[str] = ()  # as they were asked for

    def add(self, result: Result) -> None:
        if self.theorems.setdefault(result.name, result) is not result:
            raise SymlearnError(f"two of these theorems are named {result.name}: rename one with @theorem(name=...)")

    def section(self, entry: Entry, report: Evidence | None = None, pictures: Sequence[Picture] = ()) -> Section:
        """A theorem's part of the book."""
        from .book import Section

        before, after = self.before.get(entry.name, ()), self.after.get(entry.name, ())
        return Section(entry, self.chapters.get(entry.name, ""), report, pictures, before, after)

    def divide(self, module: ModuleType) -> None:
        """Take the passages round the module's theorems, and the chapters from those or from its CHAPTERS."""
        results = _theorems(module)
        for name in dict.fromkeys(result.module for result in results):
            self._take_passages(written_in(name), results)
        for title, results in getattr(module, "CHAPTERS", {}).items():
            self.chapters.update({result.name: str(title) for result in results})

    def _take_passages(self, items: Sequence[Result | Passage], results: Sequence[Result]) -> None:
        """A remark goes with the theorem before it, and is left out with it."""
        waiting: list[Passage] = []
        title, last, kept = "", None, None
        for item in items:
            if isinstance(item, Result):
                last = item
                if item in results:
                    self.before[item.name], self.after[item.name], waiting, kept = waiting, [], [], item
                    self.chapters.update({item.name: title} if title else {})
            elif item.kind == "remark" and last is not None and not waiting:
                self.after.get(last.name, []).append(item)
            else:
                waiting.append(item)
                title = item.title if item.kind == "chapter" else title
        if kept is not None and kept is last:
            self.after[kept.name] += waiting


def course(names: Sequence[str], catalogue: Mapping[str, Result], *, lemmas: bool = False) -> Course:
    """Each name is a theorem of the catalogue, FILE.py, or FILE.py:NAME. No name at all means the whole catalogue.

    With `lemmas`, that has its auxiliary theorems too.
    """
    if not names:
        points = sorted(entry_points(group=ENTRY_POINT), key=lambda point: (point.name != "symlearn", point.name))
        modules = [import_module(point.module) for point in points]
        listed = [result.name for module in modules for result in module.THEOREMS] if lemmas else []
        whole = Course({name: catalogue[name] for name in (*listed, *catalogue) if name in catalogue})
        for module in modules:
            whole.divide(module)
        return whole
    found = Course(names=names)
    for name in names:
        path, wanted = located(name)
        if path:
            _add_file(found, path, wanted)
        else:
            found.add(catalogue[wanted])
    return found


def located(name: str) -> tuple[Path | None, str]:
    """The file that NAME, FILE.py or FILE.py:NAME speaks of, if any, and the name, if any."""
    if name.endswith(".py"):
        return Path(name), ""
    file, _, wanted = name.rpartition(".py:")
    return (Path(f"{file}.py"), wanted) if file else (None, name)


def _add_file(found: Course, path: Path, wanted: str) -> None:
    found.files.append(path.resolve())
    with explained(f"in {path}", found.files):
        module = imported(path)
        results = _theorems(module)
        if not wanted:
            found.divide(module)
    if not results:
        raise SymlearnError(f"{path} has no theorem: put @sl.theorem on a function that returns a Derivation")
    chosen = [result for result in results if wanted in ("", result.name)]
    if not chosen:
        raise SymlearnError(f"{path} has no theorem named {wanted!r}; it has {', '.join(r.name for r in results)}")
    for result in chosen:
        found.add(result)


def _theorems(module: ModuleType) -> list[Result]:
    """Its THEOREMS, else those of its CHAPTERS, else those that it defines."""
    in_chapters = [result for results in getattr(module, "CHAPTERS", {}).values() for result in results]
    own = [value for value in vars(module).values() if isinstance(value, Result) and value.module == module.__name__]
    results = list(getattr(module, "THEOREMS", in_chapters or own))
    if strangers := [result for result in results if not isinstance(result, Result)]:
        raise SymlearnError(f"THEOREMS and CHAPTERS must list functions marked @sl.theorem, not {strangers[0]!r}")
    return results


def imported(path: Path) -> ModuleType:
    """Run the file once, with its folder on the path as Python would have it."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise SymlearnError(error.strerror) from error
    name = f"<{path.resolve()}>".replace(".", "·")
    if name not in sys.modules:
        spec = util.spec_from_file_location(name, path.resolve())
        assert spec
        module = sys.modules[name] = util.module_from_spec(spec)
        sys.path.append(str(path.resolve().parent))
        try:
            exec(compile(source, path.resolve(), "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


@contextmanager
def explained(place: str, files: Sequence[Path]) -> Iterator[None]:
    """Say in which theorem or file an error arose. One in the user's own code gets its line, and no traceback."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) in files]
        if not files and not isinstance(error, SymlearnError):
            raise
        line = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        kind = "" if isinstance(error, SymlearnError) else f"{type(error).__name__}: "
        raise SymlearnError(f"{place}{line}: {kind}{error}") from error
