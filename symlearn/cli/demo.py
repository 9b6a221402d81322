"""`symlearn demo`."""

from __future__ import annotations

from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from ..kernel.errors import SymlearnError
from .common import Force, Out


class PictureFormat(StrEnum):
    PNG = "png"
    PDF = "pdf"
    SVG = "svg"


def demo(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="A script. Without one, they are listed.")] = None,
    out: Out = Path("build"),
    form: Annotated[PictureFormat, typer.Option("--format", help="The pictures' format.")] = PictureFormat.PNG,
    source: Annotated[bool, typer.Option("--source", help="Print the script instead of running it.")] = False,
    force: Force = False,
) -> None:
    """Draw the pictures of a teaching script."""
    demos = import_module("symlearn.demos").DEMOS
    if name is None:
        print(*(f"{each.name:{max(map(len, demos))}}  {each.title}" for each in demos.values()), sep="\n")
    elif name not in demos:
        raise SymlearnError(f"there is no demo named {name!r}: choose from {', '.join(demos)}")
    elif source:
        print(demos[name].source, end="")
    else:
        import_module("symlearn.demos.drawing").save(name, demos[name].figures, out, form.value, force)
