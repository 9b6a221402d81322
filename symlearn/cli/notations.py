"""`symlearn notations`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..render.notations import BUILT_IN, lexicon_of


class TableFormat(StrEnum):
    TEXT = "text"
    TEX = "tex"
    MD = "md"


def notations(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NOTATION", help="Names or TOML files. The default is all that are built in."),
    ] = None,
    form: Annotated[
        TableFormat, typer.Option("--format", help="For the terminal, or to paste into notes.")
    ] = TableFormat.TEXT,
) -> None:
    """Print a table that compares notations."""
    from ..publishing.comparison import comparison
    from ..render import markdown
    from ..render.fragments import fragment
    from ..render.terminal import blocks_text

    chosen = [(Path(name).name, lexicon_of(name).expanded()) for name in names or BUILT_IN]
    table = comparison(chosen, plain=form is TableFormat.TEXT)
    if form is TableFormat.TEXT:
        print(blocks_text([table]))
    else:
        print(fragment([table]) if form is TableFormat.TEX else markdown.fragment([table]))
