"""`symlearn show`."""

from __future__ import annotations

from typing import Annotated

import typer

from ..render.notations import lexicon_of
from ..render.options import Detail
from ..status import Status
from .common import DetailOption, NotationOption, colour_of, terminal


def show(
    names: Annotated[
        list[str], typer.Argument(metavar="NAME", help="Theorems of the catalogue, FILE.py or FILE.py:NAME.")
    ],
    notation: NotationOption = "default",
    detail: DetailOption = Detail.REASONS,
) -> None:
    """Print theorems with their proofs in the terminal."""
    from rich.text import Text

    from ..render.terminal import COLUMNS, entry_text
    from .results import check_all, chosen_theorems, finish

    written, console = lexicon_of(notation), terminal()
    results = check_all(chosen_theorems(names), quiet=True)
    columns = min(console.width, COLUMNS) if console.is_terminal else COLUMNS
    text = Text("\n\n\n".join(entry_text(result.entry, written, detail, columns) for result in results))
    text.highlight_regex(r"(?m)^(.*\(\S+\)(?=: \w+$)|Lemma \d+|(Attempted p|P)roof.*:$)", "bold")
    for status in Status:
        text.highlight_regex(rf"(?m)\[{status}\]|(?<=\): ){status}$", colour_of(status))
    console.print(text, soft_wrap=True)
    finish(results, details=False)
