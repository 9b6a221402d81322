"""`symlearn exercises`."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..kernel.errors import SymlearnError
from ..render import files
from ..render.notations import lexicon_of
from ..render.options import Format, Task
from ..render.text import printable
from ..status import Status
from .common import Force, Formats, Names, NotationOption, Out, Seed, progress_bar, report_written

_SHEETS = {"exercises": False, "solutions": True}
_NOT_WRITTEN = "is not written"


def exercises(
    names: Names = None,
    out: Out = Path("build"),
    forms: Formats = None,
    notation: NotationOption = "default",
    kind: Annotated[Task | None, typer.Option(help="Only this kind. The default is each in turn.")] = None,
    homework: Annotated[
        bool, typer.Option("--homework", help="Write problems for `symlearn mark`, and their solutions, instead.")
    ] = False,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Write a sheet with an exercise on each proved theorem, and a sheet of solutions.

    The files are `exercises.*` and `solutions.*`.
    """
    from ..publishing.problems import one_each
    from ..publishing.sheets import sheet
    from ..render.formats import chosen_formats, rendered
    from .results import check_all, chosen_theorems, finish, working

    if homework:
        if kind or notation != "default" or {Format.PDF, Format.HTML} & {*(forms or ())}:
            raise typer.BadParameter("--homework takes --format tex or md, and no --kind or --notation")
        _write_homework(names, out, forms or [Format.TEX], force=force)
        return
    course, written, chosen = chosen_theorems(names), lexicon_of(notation), chosen_formats(forms)
    files.check_writable([out / f"{name}.{form}" for name in _SHEETS for form in chosen], force=force)
    results = check_all(course)
    with working("drawing the exercises"):
        titled = one_each([result.theorem for result in results if result.entry.status is Status.PROVED], kind, seed)
        contents = {
            out / path: content
            for name, solved in (_SHEETS.items() if titled else ())
            for path, content in rendered(partial(sheet, titled, solved), written, name, chosen).items()
        }
    if contents:
        files.save(contents, force=force)
        report_written(list(contents))
    elif not any(result.faulty for result in results):
        raise SymlearnError("no exercise could be made: that takes a proved derivation, of two steps for --kind step")
    finish(results)


def _write_homework(names: Sequence[str] | None, out: Path, forms: Sequence[Format], *, force: bool) -> None:
    from ..publishing.comments import NotWritable
    from ..publishing.homework import assignments, problem_and_solution
    from .results import check_all, chosen_theorems, finish, working

    results, pairs = check_all(chosen_theorems(names)), dict[str, tuple[bytes, bytes]]()
    with working("writing the problems"):
        for result in results:
            for name, parts in assignments(result.entry):
                try:
                    pairs |= {f"{name}.{form}": problem_and_solution(result.entry, parts, form) for form in forms}
                except NotWritable as error:
                    print(printable(f"{name} is not written: {error}"), file=sys.stderr)
    contents = {}
    for name, remark in _tried(pairs).items():
        if remark:
            print(printable(f"{name} {remark}"), file=sys.stderr)
        if not remark.startswith(_NOT_WRITTEN):
            contents[out / "problems" / name], contents[out / "solutions" / name] = pairs[name]
    if contents:
        files.save(contents, force=force)
        report_written(list(contents))
    elif not any(result.faulty for result in results):
        raise SymlearnError("no problem could be written")
    finish(results)


def _tried(pairs: Mapping[str, tuple[bytes, bytes]]) -> dict[str, str]:
    """What a teacher should know of each problem, from marking its model solution."""
    from ..marking.problem import read_problem
    from ..marking.projects import Project
    from ..marking.running import Job, mark_all

    remarks, jobs = dict[str, str](), dict[str, partial[Job]]()
    with tempfile.TemporaryDirectory() as folder:
        for name, (problem, solution) in pairs.items():
            (path := Path(folder, name)).write_bytes(problem)
            try:
                jobs[name] = partial(Job, read_problem(path), Project(name, {name: solution}))
            except SymlearnError as error:
                remarks[name] = f"{_NOT_WRITTEN}: {str(error).replace(str(path), name)}"
    with progress_bar("Marking the solutions") as progress:
        for name, said in zip(jobs, mark_all(list(jobs.values()), progress=progress), strict=True):
            warning = f"is written, but its own solution is not marked complete. {said.reason}"
            remarks[name] = warning * (said.outcome != "complete")
    return remarks
