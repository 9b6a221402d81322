"""`symlearn exercises`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..kernel.errors import SymlearnError
from ..render import files
from ..render.notations import lexicon_of
from ..render.options import Task
from ..status import Status
from .common import Force, Formats, Names, NotationOption, Out, Seed, report_written

_SHEETS = {"exercises": False, "solutions": True}


def exercises(
    names: Names = None,
    out: Out = Path("build"),
    forms: Formats = None,
    notation: NotationOption = "default",
    kind: Annotated[Task | None, typer.Option(help="Only this kind. The default is each in turn.")] = None,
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
