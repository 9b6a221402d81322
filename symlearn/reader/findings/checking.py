"""From paths to findings."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...kernel.statement import Statement
from ..context.document import Document, read_document
from ..context.steps import Notice, Step
from ..errors import DocumentError
from ..meaning.reading import Doubt
from ..source.files import SUFFIXES, documents_in, project_of, read_text
from ..source.passages import Source, tokens_of
from .cache import Cache
from .judging import LOST, Outcome, Task, judge_all

TIMEOUT = 10.0  # seconds for one step
STANDARD_INPUT = "<stdin>"
FAULTS = ("refuted", "ill-typed")


@dataclass(frozen=True)
class Options:
    preambles: Sequence[Path] = ()
    roots: Sequence[Path] = ()
    timeout: float = TIMEOUT
    jobs: int = 1
    cache: Path | None = None


@dataclass
class Report:
    steps: list[Step] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # about files that could not be read at all
    files: list[Path] = field(default_factory=list)

    def fails(self, *, strict: bool) -> bool:
        if strict:
            return bool(self.notices) or any(
                step.status not in ("proved", "definition", "waived") for step in self.steps
            )
        return any(step.status in FAULTS for step in self.steps)


def _read(path: Path, text: str, root: Path, options: Options) -> tuple[Document, list[Path]]:
    roots = [root, *(folder.resolve() for folder in options.roots), *(p.resolve().parent for p in options.preambles)]
    source, name = Source(path, roots), str(path)
    if name == STANDARD_INPUT and _is_markdown(text):
        tokens = [token._replace(place=token.place._replace(file=name)) for token in tokens_of(text, ".md.md")]
    else:
        tokens = tokens_of(text, name)
    preambles = (passage for preamble in options.preambles for passage in source.preamble(preamble))
    return read_document(itertools.chain(preambles, source.passages(tokens, path))), source.files


def _is_markdown(text: str) -> bool:
    return not re.search(r"\\documentclass|\\section|^%", text, re.M) and bool(re.search(r"<!--|^#+ |^```", text, re.M))


def _documents(paths: Sequence[Path], report: Report) -> Iterator[tuple[Path, Path]]:
    """Each with the root of its project."""
    for path in paths:
        if not path.is_dir():
            yield path, project_of(path.parent)
            continue
        found = list(documents_in(path))
        report.errors += [f"{path} holds no {', '.join(SUFFIXES)} file"] * (not found)
        yield from ((document, project_of(path)) for document in found)


def read_all(paths: Sequence[Path], options: Options, piped: str = "") -> Report:
    """A file that another one reads is checked there, with the macros and facts of that place."""
    report, read = Report(), dict[Path, tuple[Document, list[Path]]]()
    for path, root in _documents(paths, report):
        try:
            if path.resolve() not in read:
                report.files.append(path)
                text = piped if str(path) == STANDARD_INPUT else read_text(path)
                read[path.resolve()] = _read(path, text, root, options)
        except DocumentError as error:
            report.errors.append(str(error))
    included: set[Path] = set()
    for path, (_, files) in sorted(read.items(), key=lambda item: -len(item[1][1])):
        included |= set() if path in included else {file.resolve() for file in files} - {path}
    for path, (document, files) in read.items():
        if path not in included:
            report.steps += document.steps
            report.notices += document.notices
            report.files += files
    report.notices = list(dict.fromkeys(report.notices))
    return report


def _task(step: Step, statement: Statement, timeout: float) -> Task:
    """What cannot end in an alarm, and seldom in a long proof, gets less time."""
    share = 0.1 if step.opaque else 1
    return Task(
        statement,
        bool(step.doubts),
        timeout * share,
        bool(step.likeness),
        step.annotated,
        step.lenient.statement if step.lenient else None,
    )


def check_steps(
    steps: Sequence[Step], options: Options, progress: Callable[[int, int], None] = lambda *_: None
) -> None:
    """Give each claim its status."""
    cache = Cache(options.cache)
    tasks = {id(step): _task(step, step.statement, options.timeout) for step in steps if step.statement}
    outcomes = {task: cache.get(task) for task in dict.fromkeys(tasks.values())}
    waiting = [task for task, outcome in outcomes.items() if outcome is None]
    for done, (task, outcome) in enumerate(judge_all(waiting, options.jobs), 1):
        outcomes[task] = outcome
        if outcome is not LOST:
            cache.put(task, outcome)
        progress(done, len(waiting))
    conditions: dict[tuple[str, int, str], Step] = {}
    for step in steps:
        if found := outcomes.get(tasks.get(id(step))):  # type: ignore[arg-type]
            _conclude(step, found, conditions)


def _conclude(step: Step, outcome: Outcome, conditions: dict[tuple[str, int, str], Step]) -> None:
    """`conditions` holds, by letter, the earlier steps that were perhaps hypotheses."""
    step.status, step.message = outcome.status, outcome.reason
    if step.opaque and outcome.status == "tested":
        step.status, step.message = "unknown", f"no proof was found, and {step.doubts[0].reason}"
    if outcome.status not in ("refuted", "undefined"):
        return
    homes = [(step.place.file, step.section, name) for name in sorted(step.names)]
    for earlier in dict.fromkeys(conditions[home].place.line for home in homes if home in conditions):
        step.doubts.append(Doubt(f"line {earlier} may be a hypothesis that it relies on"))
    if outcome.excused and step.lenient:
        step.doubts.append(Doubt(step.lenient.reason))
    elif step.likeness and not outcome.near_miss and outcome.status == "refuted":
        step.doubts.append(Doubt(f"it may be a condition and no claim: {step.likeness}"))
        conditions |= dict.fromkeys(homes, step)
    if not step.doubts:
        step.message += f". It is proved if you {outcome.suggestion}" * bool(outcome.suggestion)
        return
    advice = ", ".join(dict.fromkeys(doubt.advice for doubt in step.doubts if doubt.advice))
    reasons = "; ".join(list(dict.fromkeys(doubt.reason for doubt in step.doubts))[:3])
    opening, closing = ("%", "") if step.place.file.endswith((".tex", ">")) else ("<!--", " -->")
    comment = f"{opening} symlearn: {advice or 'FACTS'}{closing}"
    settle = f"State what holds, or that nothing more does, with `{comment}`"
    step.status, step.message = "unknown", f"as read it fails ({outcome.reason}), but {reasons}. {settle}"
