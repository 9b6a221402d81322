"""`symlearn mark`: students' answers to one problem."""

from __future__ import annotations

import contextlib
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..kernel.errors import SymlearnError
from ..render.text import printable
from .common import (
    FAULT,
    MISUSE,
    AsJson,
    Preambles,
    Processes,
    colour_of,
    print_json,
    progress_bar,
    require_positive,
    require_workers,
    terminal,
)

if TYPE_CHECKING:
    from ..marking.gradebook import Row
    from ..marking.projects import Submission
    from ..marking.running import Job

_MOST_NOTES = 5


def mark(
    problem: Annotated[
        Path, typer.Argument(metavar="PROBLEM", help="A LaTeX or Markdown file with a comment `symlearn: goal ...`.")
    ],
    paths: Annotated[list[str], typer.Argument(metavar="FILE", help="Submissions, or a folder or a zip of them.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write feedback, a gradebook and Gradescope's results here.")
    ] = None,
    points: Annotated[float, typer.Option(metavar="N", help="What a complete answer earns.")] = 1,
    one: Annotated[
        bool | None, typer.Option("--one/--many", help="Each folder or zip holds one student's work, or a class's.")
    ] = None,
    preamble: Preambles = None,
    root: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="A further folder from which the problem may read.")
    ] = None,
    as_json: AsJson = False,
    workers: Processes = -1,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="CPU time for one submission; by default 120.")
    ] = None,
    memory: Annotated[
        float | None, typer.Option(metavar="MB", help="Memory for one submission; by default 1,000.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace an edited gradebook, or a file of yours, and keep a copy.")
    ] = False,
) -> None:
    """Mark students' answers to a problem as complete, incomplete or at fault.

    One folder or zip is taken as a class's, and each of several as one student's. Only --out writes files.
    """
    from ..isolation import Limits
    from ..marking import gradebook, outputs, running
    from ..marking.problem import read_problem
    from ..marking.projects import project_of
    from ..marking.submissions import Holds, Pile

    require_workers(workers)
    require_positive(points, "--points", "points")
    require_positive(timeout, "--timeout", "seconds")
    require_positive(memory, "--memory", "megabytes")
    limits = Limits(timeout or running.LIMITS.seconds, memory or running.LIMITS.megabytes)
    posed, teachers = read_problem(problem, preamble or (), root or ()), [problem, *(preamble or ())]
    handouts = [(path.name, path.read_bytes()) for path in teachers]

    def job(each: Submission) -> Job:
        return running.Job(posed, project_of(each.members, each.depth, handouts), limits)

    with contextlib.ExitStack() as stack:
        pile = Pile(
            handouts, {path.resolve() for path in (*teachers, *(outputs.written_in(out) if out else ()))}, stack
        )
        found = outputs.told_apart(pile.submissions(paths, {True: Holds.ONE, False: Holds.MANY, None: None}[one]))
        for note in [*posed.warnings, *pile.notes[:_MOST_NOTES], *["and so on"] * (len(pile.notes) > _MOST_NOTES)]:
            print("symlearn:", printable(note), file=sys.stderr)
        writing = outputs.Outputs(out, found, force=force) if out else None
        with _cluster(scheduler), progress_bar("Marking") as progress:
            feedback = running.mark_all([partial(job, each) for each in found], workers, progress)
    rows = [gradebook.Row(each, said, points) for each, said in zip(found, feedback, strict=True)]
    if as_json:
        print_json({"submissions": [*map(gradebook.as_json, rows)], "summary": _counts(rows)})
    else:
        _print_table(rows)
    if writing:
        writing.save(posed, rows)
    if not as_json:
        written = f"Wrote {out / outputs.GRADEBOOK}, and feedback in {out / outputs.PAGES}" if out else ""
        print(printable(written) or "With --out DIR, feedback and a gradebook are written.")
    is_faulty = any(said.outcome == "fault" for said in feedback)
    raise typer.Exit(FAULT * is_faulty if any(said.main for said in feedback) else MISUSE)


@contextlib.contextmanager
def _cluster(scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        yield
        return
    import joblib

    try:
        from distributed import Client
    except ImportError:
        raise SymlearnError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    try:
        client = Client(scheduler)
    except (OSError, ValueError) as error:
        raise SymlearnError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client, joblib.parallel_config("dask"):
        try:
            yield
        except (ImportError, TimeoutError) as error:
            raise SymlearnError(f"the cluster needs workers that have this version of symlearn: {error}") from error


def _counts(rows: Sequence[Row]) -> dict[str, int]:
    counts = Counter(row.feedback.outcome for row in rows)
    to_read = sum(row.feedback.needs_reading for row in rows)
    return {outcome: counts[outcome] for outcome in ("complete", "incomplete", "fault")} | {"to_read": to_read}


def _print_table(rows: Sequence[Row]) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in ("Student", "Outcome", "To read", "Why"):
        table.add_column(heading, overflow="fold", no_wrap=heading in ("Outcome", "To read"))
    for submission, said, *_ in rows:
        outcome = Text(said.outcome + (f", line {said.fault.line}" if said.fault else ""), colour_of(said.outcome))
        student = printable(submission.student + f" ({submission.identifier})" * bool(submission.identifier))
        table.add_row(Text(student), outcome, "yes" * said.needs_reading, Text(said.summary()))
    terminal().print(table)
    told = "{complete} complete, {incomplete} incomplete, {fault} at fault; {to_read} for a person to read"
    print(f"{len(rows)} submission{'s' * (len(rows) > 1)}:", told.format_map(_counts(rows)))
