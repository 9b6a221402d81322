"""`symlearn notations`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..render.notations import BUILT_IN, lexicon_of


class Format(StrEnum):
    TEXT = "text"
    TEX = "tex"
    MD = "md"


def notations(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NOTATION", help="Names or TOML files; by default the built-in ones.")
    ] = None,
    form: Annotated[Format, typer.Option("--format", help="For the terminal, or to paste into notes.")] = Format.TEXT,
) -> None:
    """Print a table that compares notations."""
    from ..publishing.comparison import comparison
    from ..render import markdown
    from ..render.fragments import fragment
    from ..render.terminal import blocks_text

    chosen = {Path(name).name: lexicon_of(name).expanded() for name in names or BUILT_IN}
    table = comparison(chosen, plain=form is Format.TEXT)
    print(
        blocks_text([table])
        if form is Format.TEXT
        else fragment([table])
        if form is Format.TEX
        else markdown.fragment([table])
    )
