"""From paths to findings."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ...parsing.errors import DocumentError
from ...parsing.source.archives import project_in
from ...parsing.source.files import SUFFIXES, Unsaved, documents_in, project_of, read_text
from ...parsing.source.markdown import markdown_tokens
from ...parsing.source.passages import Passage, Source, tokens_of
from ...parsing.source.tokens import Place
from ..context.document import Document, read_document
from ..context.steps import Notice, Step
from .cache import Cache, name_of
from .concluding import FAULTS, Conclusions
from .judging import LOST, Task, judge_all

STANDARD_INPUT = "<stdin>"
_EMPTY = "no mathematics was found in this file"
SETTLED = ("proved", "definition", "waived")  # all is well with these


@dataclass(frozen=True)
class Options:
    preambles: Sequence[Path] = ()
    roots: Sequence[Path] = ()
    timeout: float | None = None  # seconds for one step, in place of the limit on work
    workers: int = 1
    cache: Path | None = None
    advise: bool = False  # whether to look for comments that would have steps proved
    unsaved: Unsaved = field(default_factory=dict)


@dataclass
class Report:
    documents: list[list[Step]] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # about files that could not be read at all
    files: list[Path] = field(default_factory=list)
    _sources: dict[str, list[str]] = field(default_factory=dict)
    unpacked: dict[Path, bytes] = field(default_factory=dict)  # each file of a zip, as if the zip were a folder

    def source(self, file: str) -> list[str]:
        if file not in self._sources:
            try:
                self._sources[file] = read_text(Path(file), self.unpacked).split("\n")
            except DocumentError:
                self._sources[file] = []
        return self._sources[file]

    def line(self, place: Place) -> str:
        return "".join(self.source(place.file)[place.line - 1 : place.line])

    @property
    def steps(self) -> list[Step]:
        """A formula with no relation is one only if it is at fault."""
        steps = (step for document in self.documents for step in document)
        return [step for step in steps if step.status in FAULTS or not (step.question and step.question.role == "lone")]

    def fails(self, *, strict: bool) -> bool:
        if strict:
            return bool(self.notices) or any(step.status not in SETTLED for step in self.steps)
        return any(step.status in FAULTS for step in self.steps)


class _Read(NamedTuple):
    document: Document
    files: list[Path]  # all that was read for it
    parts: set[Path]  # those whose steps it holds, which its preambles are not among


class Opened(NamedTuple):
    source: Source
    passages: Iterator[Passage]  # the files that they are in are read on the way
    preambles: int  # how many of the source's files were read as preambles


def opened(path: Path, text: str, root: Path, options: Options) -> Opened:
    roots = [root, *(folder.resolve() for folder in options.roots), *(p.resolve().parent for p in options.preambles)]
    source, name = Source(path, roots, options.unsaved), str(path)
    is_piped_markdown = name == STANDARD_INPUT and _looks_like_markdown(text)
    tokens = markdown_tokens(text, name) if is_piped_markdown else tokens_of(text, name)
    preambles = [passage for preamble in options.preambles for passage in source.preamble(preamble)]
    return Opened(source, itertools.chain(preambles, source.passages(tokens, path)), len(source.files))


def _read(path: Path, text: str, root: Path, options: Options) -> _Read:
    source, passages, before = opened(path, text, root, options)
    document = read_document(passages)
    return _Read(document, source.files, {file.resolve() for file in source.files[before:]})


def _looks_like_markdown(text: str) -> bool:
    return not re.search(r"\\documentclass|\\section|^%", text, re.M) and bool(re.search(r"<!--|^#+ |^```", text, re.M))


def _documents(paths: Sequence[Path], report: Report) -> Iterator[tuple[Path, Path]]:
    """Each with the root of its project."""
    for path in paths:
        if path.is_dir():
            found, root = list(documents_in(path)), project_of(path)
        elif path.suffix.lower() == ".zip":
            try:
                texts, root = project_in(path), path.resolve()
            except DocumentError as error:
                report.errors.append(str(error))
                continue
            report.unpacked |= {root / name: text for name, text in texts.items()}
            found = [path / name for name in texts if name.lower().endswith(SUFFIXES)]
        else:
            found, root = [path], project_of(path.parent)
        report.errors += [f"{path} holds no {', '.join(SUFFIXES)} file"] * (not found)
        yield from ((document, root) for document in found)


def read_all(paths: Sequence[Path], options: Options, piped: str = "") -> Report:
    """A file that another one reads is checked there, with the macros and facts of that place."""
    report, read, path_as_given = (
        Report(_sources={STANDARD_INPUT: piped.split("\n")}),
        dict[Path, _Read](),
        dict[Path, Path](),
    )
    documents = list(_documents(paths, report))
    options = replace(options, unsaved={**options.unsaved, **report.unpacked})
    for path, root in documents:
        try:
            if path.resolve() not in read:
                report.files.append(path)
                path_as_given[path.resolve()] = path
                text = piped if str(path) == STANDARD_INPUT else read_text(path, options.unsaved)
                read[path.resolve()] = _read(path, text, root, options)
        except DocumentError as error:
            report.errors.append(str(error))
    included: set[Path] = set()
    for path in sorted(read, key=lambda path: -len(read[path].parts)):
        if path not in included:
            included |= read[path].parts - {path}
    has_formulas = any(found.document.formulas for found in read.values())  # then a folder's README needs no warning
    for path, (document, files, _) in read.items():
        if path not in included:
            report.documents.append(document.steps)
            if not document.formulas and (path_as_given[path] in paths or not has_formulas):
                report.notices.append(Notice(Place(str(path_as_given[path]), 1), _EMPTY))
            report.notices += document.notices
            report.files += files
    report.notices = list(dict.fromkeys(report.notices))
    return report


def check_steps(report: Report, options: Options, progress: Callable[[int, int], None] = lambda *_: None) -> None:
    """Give each step its status. One that had a fault among its premises is decided again without it."""
    cache, documents = Cache(options.cache), [Conclusions(steps) for steps in report.documents]
    while waiting := [(document, at, question) for document in documents for at, question in document.undecided()]:
        tasks = [Task(question, options.timeout, options.advise) for _, _, question in waiting]
        names = [name_of(task) for task in tasks]
        outcomes = {name: cache.get(name) for name in dict.fromkeys(names)}
        missing = {name: task for name, task in zip(names, tasks, strict=True) if outcomes[name] is None}
        named = {task: name for name, task in missing.items()}
        for done, (task, outcome) in enumerate(judge_all(list(named), options.workers), 1):
            outcomes[named[task]] = outcome
            if outcome is not LOST and not outcome.is_timed:
                cache.put(named[task], outcome)
            progress(done, len(named))
        for (document, at, question), name in zip(waiting, names, strict=True):
            document.record(at, question, outcomes[name] or LOST)
    for document in documents:
        document.settle()
