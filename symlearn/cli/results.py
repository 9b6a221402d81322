"""Proving and sampling the chosen theorems, with progress and a table of results."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeVar

import typer
from rich import box
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

import symlearn

from ..checking.decision import resting_on
from ..checking.inner import entry_of
from ..checking.theorem import Result
from ..publishing import courses
from ..publishing.courses import Course, explained
from ..records import Entry
from ..render.text import printable, text
from .common import FAULT, colour_of, terminal
from .workers import searching_ahead

if TYPE_CHECKING:
    from ..checking.report import Report

T = TypeVar("T")
Sampler = Callable[[Result], "Report"]


@dataclass(frozen=True)
class Checked:
    theorem: Result
    entry: Entry
    report: Report | None
    seconds: float

    @property
    def faulty(self) -> bool:
        return self.entry.status.is_fault or (self.report is not None and bool(self.report.violations))


def chosen_theorems(names: Sequence[str] | None) -> Course:
    """Every name is looked up before any work starts."""
    return courses.course(names or (), symlearn.catalogue)


def sampler(seed: int, trials: int | None, workers: int) -> Sampler:
    options = {"seed": seed, "workers": workers} | ({} if trials is None else {"trials": trials})
    return lambda theorem: theorem.simulate(**options)


def in_turn(course: Course, work: Callable[[Result], T], *, quiet: bool) -> list[tuple[Result, T, float]]:
    """Each theorem, what the work gives for it, and the seconds taken. Progress goes to standard error."""
    console, total, done = terminal(stderr=True), len(course.theorems), []
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("", total=total)
        for count, (name, theorem) in enumerate(course.theorems.items()):
            progress.update(task, completed=count, description=printable(name))
            if not console.is_terminal and not quiet:
                console.print(f"[{count + 1}/{total}] {printable(name)}")
            started = time.perf_counter()
            with explained(f"in the theorem {name}", course.files):
                outcome = work(theorem)
            done.append((theorem, outcome, time.perf_counter() - started))
    return done


def check_all(course: Course, sample: Sampler | None = None, *, quiet: bool = False) -> list[Checked]:
    """Prove each theorem, and test it on sampled data if there is a sampler."""

    def check(theorem: Result) -> tuple[Entry, Report | None]:
        reach()
        return entry_of(theorem), sample(theorem) if sample else None

    with searching_ahead(course.names, len(course.theorems)) as reach:
        done = in_turn(course, check, quiet=quiet)
    return [Checked(theorem, entry, report, seconds) for theorem, (entry, report), seconds in done]


def working(task: str) -> AbstractContextManager[object]:
    """A spinner, on a terminal."""
    console = terminal(stderr=True)
    return console.status(task) if console.is_terminal else nullcontext()


def print_table(rows: Sequence[Mapping[str, str]]) -> None:
    """Each row has its cells by their heading."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in rows[0] if rows else ():
        justify: Literal["left", "right"] = "right" if heading in ("Steps", "Seconds") else "left"
        table.add_column(heading, justify=justify, overflow="fold", no_wrap=heading == "Theorem")
    for row in rows:
        styles = [colour_of(cell) if heading in ("Status", "Sampled data") else "" for heading, cell in row.items()]
        table.add_row(*map(Text, map(printable, row.values()), styles))
    terminal().print(table)


def consistency(report: Report) -> str:
    return "consistent" if report.consistent else "inconsistent" if report.violations else "not tested"


def finish(results: Sequence[Checked], *, details: bool = True) -> None:
    """Say on standard error what failed, and exit accordingly."""
    for result in results if details else ():
        for line in _failures(result):
            print(printable(f"{result.entry.name}: {line}"), file=sys.stderr)
    raise typer.Exit(FAULT if any(result.faulty for result in results) else 0)


def _failures(result: Checked) -> Iterator[str]:
    parts = result.entry.parts
    for number, part in enumerate(parts, 1):
        for place, step in enumerate(part.steps, 1):
            if not step.status.is_derived and not part.on_trust:
                where = f"part {number}, step {place}" if len(parts) > 1 else f"step {place}"
                yield ": ".join(filter(None, [where, step.status, step.failure]))
    if trusted := result.theorem.rests_on:
        yield resting_on(trusted)
    for objection in (step.objection for part in parts for step in part.every_step() if step.objection):
        yield "wrong reason: " + "".join(piece if isinstance(piece, str) else text(piece) for piece in objection)
    if result.report is not None and result.report.violations:
        yield f"sampled data: {result.report.violations[0]}"
