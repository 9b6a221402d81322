"""What the commands share: exit statuses, options and the terminal."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from ..kernel.errors import SymlearnError
from ..render.notations import BUILT_IN
from ..render.options import Detail, Format
from ..render.text import printable

FAULT, MISUSE = 1, 2
_COLOURS = {"proved": "green", "consistent": "green", "refuted": "red", "undefined": "red", "inconsistent": "red"}

Names = Annotated[
    list[str] | None,
    typer.Argument(metavar="NAME", help="Theorems, FILE.py or FILE.py:NAME; by default the whole catalogue."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same output.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that symlearn did not generate.")]
Formats = Annotated[
    list[Format] | None,
    typer.Option("--format", help="May be repeated. By default tex, html, and pdf if TeX is installed."),
]
NotationOption = Annotated[str, typer.Option(metavar="NAME", help=f"{', '.join(BUILT_IN)}, or a TOML file.")]
DetailOption = Annotated[Detail, typer.Option(help="How much of each proof to print.")]


def terminal(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def print_json(rows: list[dict[str, Any]]) -> None:
    print(json.dumps(rows, indent=2))


def colour_of(word: str) -> str:
    return _COLOURS.get(word, "yellow")


def coloured(word: str) -> Text:
    return Text(str(word), style=colour_of(word))


def report_written(paths: Sequence[Path]) -> None:
    named = ", ".join(map(str, paths)) if 0 < len(paths) <= 8 else f"{len(paths)} files"
    print(printable(f"Wrote {named}"))


def message(error: SymlearnError) -> str:
    return str(error.args[0]) if isinstance(error, KeyError) and error.args else str(error)  # a KeyError adds quotes
