"""`symlearn lsp`: the checker in an editor."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

import typer

import symlearn

_MOST_WORKERS = 4  # unless more are asked for


def lsp(
    preamble: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A file whose macros and comments come first.")
    ] = None,
    root: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="A further folder from which \\input may read.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Mark each step that is short of proved.")] = False,
    workers: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="The most processes; else one for each core, from 2 to 4.")
    ] = None,
    _: Annotated[bool, typer.Option("--stdio", help="Changes nothing. Some editors add it.")] = False,
) -> None:
    """Check notes as they are typed: a language server on standard input and output."""
    from ..editor.projects import Settings
    from ..editor.server import serve
    from ..store.folder import default_folder

    preambles, roots = (tuple(path.absolute() for path in paths or ()) for paths in (preamble, root))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    settings = Settings(preambles, roots, strict)
    serve(symlearn.__version__, settings, workers or min(cores, _MOST_WORKERS), default_folder())
