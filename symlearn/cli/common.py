"""What the commands share: exit statuses, options and the terminal."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from ..kernel.errors import SymlearnError

if TYPE_CHECKING:
    pass

FAULT, MISUSE = 1, 2
_COLOURS = {"proved": "green", "consistent": "green", "refuted": "red", "undefined": "red", "inconsistent": "red"}

Names = Annotated[list[str] | None, typer.Argument(metavar="NAME", help="Theorems; all of them if none is named.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Seed = Annotated[int, typer.Option(min=0, help="The seed of the sampled data.")]


def terminal(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def print_json(rows: list[dict[str, Any]]) -> None:
    print(json.dumps(rows, indent=2))


def coloured(word: str) -> Text:
    return Text(str(word), style=_COLOURS.get(word, "yellow"))


def message(error: SymlearnError) -> str:
    return str(error.args[0]) if isinstance(error, KeyError) and error.args else str(error)  # a KeyError adds quotes
