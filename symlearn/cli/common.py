"""What the commands share: exit statuses, options and the terminal."""

from __future__ import annotations

import contextlib
import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..kernel.errors import SymlearnError
from ..render.notations import BUILT_IN
from ..render.options import Detail, Format
from ..render.text import printable

if TYPE_CHECKING:
    from rich.console import Console

FAULT, MISUSE = 1, 2
_COLOURS = {"follows": "cyan"}
_COLOURS |= {"proved": "green", "consistent": "green", "refuted": "red", "undefined": "red", "inconsistent": "red"}
_COLOURS |= {"complete": "green", "fault": "red"}

Names = Annotated[
    list[str] | None,
    typer.Argument(metavar="NAME", help="Theorems, FILE.py or FILE.py:NAME. The default is the whole catalogue."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same output.")]
Trials = Annotated[int | None, typer.Option(metavar="N", help="How many draws each estimate takes; by default 20,000.")]
Workers = Annotated[int, typer.Option(metavar="N", help="How many jobs draw samples; -1 is one for each core.")]
Processes = Annotated[int, typer.Option(metavar="N", help="How many processes; -1 is one for each core.")]
Preambles = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Take the macros and comments of its preamble. May be repeated."),
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to, which is created if need be.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that symlearn did not generate, and keep a copy.")]
Formats = Annotated[
    list[Format] | None,
    typer.Option(
        "--format", metavar="tex|pdf|html|md", help="May be repeated. The default is tex, html and, with TeX, pdf."
    ),
]
NotationOption = Annotated[str, typer.Option(metavar="NAME", help=f"{', '.join(BUILT_IN)}, or a TOML file.")]
DetailOption = Annotated[Detail, typer.Option(help="How much of each proof to print.")]


def terminal(*, stderr: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextlib.contextmanager
def progress_bar(task: str) -> Iterator[Callable[[int, int], None]]:
    """It gives a function of how much is done and how much there is. Only a terminal shows anything."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn()
    with Progress(*columns, console=terminal(stderr=True), transient=True) as bar:
        shown = bar.add_task(task, total=None)
        yield lambda done, total: bar.update(shown, completed=done, total=total)


def require_workers(workers: int) -> None:
    if workers < 1 and workers != -1:
        raise typer.BadParameter("it must be positive, or -1 for one process for each core", param_hint="--workers")


def require_positive(value: float | None, option: str, unit: str) -> None:
    if value is not None and not 0 < value < math.inf:
        raise typer.BadParameter(f"it must be a positive number of {unit}", param_hint=option)


def print_json(rows: list[dict[str, Any]] | dict[str, Any]) -> None:
    print(json.dumps(rows, indent=2))


def colour_of(word: str) -> str:
    return _COLOURS.get(word, "yellow")


def report_written(paths: Sequence[Path]) -> None:
    named = ", ".join(map(str, paths)) if 0 < len(paths) <= 8 else f"{len(paths)} files"
    print(printable(f"Wrote {named}"))


def complain(error: SymlearnError) -> None:
    print("symlearn:", printable(str(error)), file=sys.stderr)
