"""The `symlearn` command. Exit status: 0 nothing wrong found, 1 a mathematical fault, 2 a usage or file error.

Each command has a file, which imports what is heavy only when it runs. `common` has the options that several share,
and `results` the proving, the progress bar and the tables of those that take theorems.
"""

from __future__ import annotations

import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import symlearn

from ..kernel.errors import SymlearnError
from . import build, certify, check, demo, exercises, listing, lsp, mark, notations, show, simulate, verify
from .common import MISUSE, complain

app = typer.Typer(
    name="symlearn",
    help="Checked derivations in learning theory: prove them, test them on data, print them, check your notes.",
    epilog=(
        "Exit status: 0 nothing wrong found, 1 a mathematical fault, 2 a usage or file error, 130 Ctrl-C. A fault is "
        "a step that is refuted or undefined, or sampled data that contradict a theorem; `check` has its own list. "
        "Progress and failures go to standard error, and colour is used only on a terminal.\n\n"
        "A NAME is a theorem of the catalogue, such as `markov`, a file `course.py`, or one theorem of a file, as in "
        "`course.py:my-bound`. A file is run as Python, and can import its neighbours. It stands for its THEOREMS, "
        "else for those in its CHAPTERS, a dict from titles to lists, else for each theorem that it defines.\n\n"
        "A generated file that you have edited is copied to FILE.1.bak, or the next free number, before it is "
        "replaced. A file that symlearn did not generate stops the command, unless you pass --force."
    ),
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"symlearn {symlearn.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


app.command("list")(listing.list_theorems)
app.command()(show.show)
app.command()(simulate.simulate)
app.command()(build.build)
app.command()(exercises.exercises)
app.command()(notations.notations)
app.command()(check.check)
app.command()(lsp.lsp)
app.command()(mark.mark)
app.command()(demo.demo)
app.command()(certify.certify)
app.command()(verify.verify)


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a terminal that has no ≤
    try:
        app(arguments, prog_name="symlearn")
    except SymlearnError as error:
        complain(error)
        sys.exit(MISUSE)
