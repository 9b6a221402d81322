"""From paths to findings."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...kernel.statement import Statement
from ..context.document import Document, read_document
from ..context.steps import Notice, Step
from ..errors import DocumentError
from ..meaning.reading import Doubt
from ..source.files import SUFFIXES, documents_in, is_markdown, project_of, read_text
from ..source.markdown import markdown_tokens
from ..source.passages import Source, tokens_of
from .cache import Cache
from .judging import LOST, Outcome, Task, judge_all

STANDARD_INPUT = "<stdin>"
FAULTS = ("refuted", "ill-typed")
SETTLED = ("proved", "definition", "waived")  # all is well with these


@dataclass(frozen=True)
class Options:
    preambles: Sequence[Path] = ()
    roots: Sequence[Path] = ()
    timeout: float = 10.0  # seconds for one step
    workers: int = 1
    cache: Path | None = None


@dataclass
class Report:
    steps: list[Step] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # about files that could not be read at all
    files: list[Path] = field(default_factory=list)

    def fails(self, *, strict: bool) -> bool:
        if strict:
            return bool(self.notices) or any(step.status not in SETTLED for step in self.steps)
        return any(step.status in FAULTS for step in self.steps)


class _Read(NamedTuple):
    document: Document
    files: list[Path]  # all that was read for it
    parts: set[Path]  # those whose steps it holds, which its preambles are not among


def _read(path: Path, text: str, root: Path, options: Options) -> _Read:
    roots = [root, *(folder.resolve() for folder in options.roots), *(p.resolve().parent for p in options.preambles)]
    source, name = Source(path, roots), str(path)
    is_piped_markdown = name == STANDARD_INPUT and _looks_like_markdown(text)
    tokens = markdown_tokens(text, name) if is_piped_markdown else tokens_of(text, name)
    preambles = [passage for preamble in options.preambles for passage in source.preamble(preamble)]
    before = len(source.files)
    document = read_document(itertools.chain(preambles, source.passages(tokens, path)))
    return _Read(document, source.files, {file.resolve() for file in source.files[before:]})


def _looks_like_markdown(text: str) -> bool:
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
    report, read = Report(), dict[Path, _Read]()
    for path, root in _documents(paths, report):
        try:
            if path.resolve() not in read:
                report.files.append(path)
                text = piped if str(path) == STANDARD_INPUT else read_text(path)
                read[path.resolve()] = _read(path, text, root, options)
        except DocumentError as error:
            report.errors.append(str(error))
    included: set[Path] = set()
    for path in sorted(read, key=lambda path: -len(read[path].parts)):
        if path not in included:
            included |= read[path].parts - {path}
    for path, (document, files, _) in read.items():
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
    claims = [(step, _task(step, step.statement, options.timeout)) for step in steps if step.statement]
    outcomes = {task: cache.get(task) for task in dict.fromkeys(task for _, task in claims)}
    waiting = [task for task, outcome in outcomes.items() if outcome is None]
    for done, (task, outcome) in enumerate(judge_all(waiting, options.workers), 1):
        outcomes[task] = outcome
        if outcome is not LOST:
            cache.put(task, outcome)
        progress(done, len(waiting))
    conditions: dict[tuple[str, int, str], Step] = {}
    for step, task in claims:
        if found := outcomes[task]:
            _conclude(step, found, conditions)


def _conclude(step: Step, outcome: Outcome, conditions: dict[tuple[str, int, str], Step]) -> None:
    """`conditions` holds, by letter, the earlier steps that were perhaps hypotheses."""
    step.status, step.message = outcome.status, outcome.reason
    if step.opaque and outcome.status == "tested":
        step.status, step.message = "unknown", f"no proof was found, and {step.doubts[0].reason}"
    if outcome.status in ("proved", "tested") and (grave := [doubt for doubt in step.doubts if doubt.grave]):
        _withhold(step, "as read it holds", grave)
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
    if step.doubts:
        _withhold(step, f"as read it fails ({outcome.reason})", step.doubts)
    elif outcome.suggestion:
        step.message += f". It is proved if you {outcome.suggestion}"


def _withhold(step: Step, finding: str, doubts: list[Doubt]) -> None:
    """Call a step unknown, with the doubts and the comment that would settle them."""
    advice = ", ".join(dict.fromkeys(doubt.advice for doubt in doubts if doubt.advice))
    reasons = "; ".join(list(dict.fromkeys(doubt.reason for doubt in doubts))[:3])
    opening, closing = ("<!--", " -->") if is_markdown(step.place.file) else ("%", "")
    comment = f"{opening} symlearn: {advice or 'FACTS'}{closing}"
    step.status, step.message = "unknown", f"{finding}, but {reasons}"
    if advice or not any(doubt.grave for doubt in doubts):
        step.message += f". State what holds, or that nothing more does, with `{comment}`"
