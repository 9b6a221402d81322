"""`symlearn build`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..render import files, pdf
from ..render.document import document
from ..render.text import printable
from .common import Names, Seed
from .results import check_all, chosen_theorems, finish, print_table

if TYPE_CHECKING:
    pass


class Format(StrEnum):
    TEX = "tex"
    PDF = "pdf"


def build(
    names: Names = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for notes.tex or notes.pdf.")] = Path("build"),
    form: Annotated[
        Format | None, typer.Option("--format", help="Without this: tex, and pdf too if TeX is installed.")
    ] = None,
    sampled: Annotated[bool, typer.Option("--simulate/--no-simulate", help="Add the sampled-data tables.")] = True,
    seed: Seed = 0,
    title: Annotated[str, typer.Option(help="The document's title.")] = "Derivations in learning theory",
    force: Annotated[bool, typer.Option("--force", help="Replace a file that symlearn did not generate.")] = False,
) -> None:
    """Prove the theorems, test them on sampled data, and write them as notes."""
    chosen, has_tex = chosen_theorems(names), bool(pdf.engine())
    if form == Format.PDF and not has_tex:
        raise files.OutputError(pdf.NO_TEX)
    paths = {each: out / f"notes.{each}" for each in ([form] if form else [Format.TEX] + [Format.PDF] * has_tex)}
    files.check_writable(paths.values(), force=force)
    results = check_all(chosen, seed=seed if sampled else None)
    print_table(results)
    reports = {result.entry.name: result.report for result in results if result.report is not None}
    source = document([result.entry for result in results], reports, title)
    contents = {
        path: source.encode() if each == Format.TEX else pdf.compile_pdf(source).pdf for each, path in paths.items()
    }
    files.save(contents, force=force)
    print("Wrote", " and ".join(printable(str(path)) for path in contents))
    if not form and not has_tex:
        print(pdf.NO_TEX)
    finish(results)
