"""Proving and sampling the chosen theorems, with progress and a table of results."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

import typer
from rich import box
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

import symlearn

from ..checking.inner import entry_of
from ..checking.theorem import Result
from ..publishing import courses
from ..publishing.courses import Course, explained
from ..records import Entry
from ..render.prose import parse
from ..render.text import printable, prose_text
from ..status import Status
from .common import FAULT, coloured, terminal

if TYPE_CHECKING:
    from ..sampling.report import Report


@dataclass(frozen=True)
class Checked:
    name: str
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


def check_all(course: Course, *, seed: int | None, quiet: bool = False) -> list[Checked]:
    """Prove each theorem, and simulate it unless the seed is None. Progress goes to standard error."""
    console, chosen, results = terminal(stderr=True), course.theorems, []
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("", total=len(chosen))
        for count, (name, theorem) in enumerate(chosen.items()):
            if not console.is_terminal and not quiet:
                console.print(f"[{count + 1}/{len(chosen)}] {printable(name)}")
            started = time.perf_counter()
            with explained(f"in the theorem {name}", course.files):
                progress.update(task, completed=count, description=f"proving {printable(name)}")
                entry = entry_of(theorem)
                progress.update(task, description=f"sampling {printable(name)}")
                report = None if seed is None else theorem.simulate(seed=seed)
            results.append(Checked(name, theorem, entry, report, time.perf_counter() - started))
    return results


def working(task: str) -> AbstractContextManager[object]:
    """A spinner, on a terminal."""
    console = terminal(stderr=True)
    return console.status(task) if console.is_terminal else nullcontext()


def print_table(results: Sequence[Checked], *, titles: bool = False) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    rows = [_cells(result, titles) for result in results]
    for heading in rows[0] if rows else ():
        table.add_column(
            heading,
            justify="right" if heading in ("Steps", "Seconds") else "left",
            overflow="fold",
            no_wrap=heading == "Theorem",
        )
    for cells in rows:
        table.add_row(*cells.values())
    terminal().print(table)


def _cells(result: Checked, titles: bool) -> dict[str, Text]:
    entry, report = result.entry, result.report
    cells = {"Theorem": Text(printable(result.name)), "Status": coloured(entry.status)}
    if titles:
        return cells | {"Title": Text(prose_text(parse(entry.title)))}
    cells["Steps"] = Text(str(sum(len(part.steps) for part in entry.parts)))
    if report is not None:
        verdict = "consistent" if report.consistent else "inconsistent" if report.violations else "not tested"
        cells["Sampled data"] = coloured(verdict)
    return cells | {"Seconds": Text(f"{result.seconds:.1f}")}


def finish(results: Sequence[Checked], *, details: bool = True) -> None:
    """Say on standard error what failed, and exit accordingly."""
    for result in results if details else ():
        for line in _failures(result):
            print(printable(f"{result.name}: {line}"), file=sys.stderr)
    raise typer.Exit(FAULT if any(result.faulty for result in results) else 0)


def _failures(result: Checked) -> Iterator[str]:
    parts = result.entry.parts
    for number, part in enumerate(parts, 1):
        for place, step in enumerate(part.steps, 1):
            if step.status != Status.PROVED:
                where = f"part {number}, step {place}" if len(parts) > 1 else f"step {place}"
                yield ": ".join(filter(None, [where, step.status, prose_text(parse(step.failure))]))
    if result.report is not None and result.report.violations:
        yield f"sampled data: {result.report.violations[0]}"
