"""What the scripts share: large type, colours that the colour-blind can tell apart, and formulas as labels."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

import symlearn as sl
from symlearn.render import files
from symlearn.render.pictures import picture
from symlearn.render.text import printable

BLUE, ORANGE, GREEN, RED, PURPLE, GREY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#666666"
_STYLE: Any = {
    "font.size": 17,
    "axes.titlesize": 18,
    "figure.titlesize": 21,
    "figure.titleweight": "bold",
    "legend.fontsize": 17,
    "legend.frameon": False,
    "lines.linewidth": 3,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.1,
    "mathtext.fontset": "dejavusans",
}
# Matplotlib reads only part of TeX.
_SPELLINGS = {
    r"\\[bB]igg?l": r"\\left",
    r"\\[bB]igg?r": r"\\right",
    r"\\[lr]vert": "|",
    r"\\[lr]Vert": r"\\|",
    r"\\([lgn]e)(?![a-z])": r"\\\1q",
    r"\\frac": r"\\dfrac",
    r"\\(sum|inf|sup)_": lambda found: (r"\Sigma" if found[1] == "sum" else rf"\mathrm{{{found[1]}}}") + "_",
}


def style() -> AbstractContextManager[None]:
    return matplotlib.rc_context(_STYLE)


def save(
    name: str, figures: Callable[[], list[Figure]], folder: Path = Path("build"), form: str = "png", force: bool = False
) -> None:
    """Draw the figures, and write them as NAME-1, NAME-2, ... Only `force` replaces a file that is someone else's."""
    files.check_writable([folder / f"{name}-1.{form}"], force=force)
    with style():
        drawn = {folder / f"{name}-{k}.{form}": figure for k, figure in enumerate(figures(), 1)}
    files.save({path: picture(figure, form) for path, figure in drawn.items()}, force=force)
    for path, figure in drawn.items():
        print(printable(f"Wrote {path}: {figure.get_suptitle()}"))


def panels(title: str, rows: int = 1, columns: int = 1, height: float = 6.5, **options: Any) -> tuple[Figure, Any]:
    """A figure of the width of a slide, and its axes."""
    figure = Figure(figsize=(12, height), layout="constrained")
    figure.suptitle(title)
    return figure, figure.subplots(rows, columns, **options)


def tex(expr: object) -> str:
    """An expression as symlearn prints it, for a label."""
    source = sl.latex(expr)
    for pattern, spelling in _SPELLINGS.items():
        source = re.sub(pattern, spelling, source)  # type: ignore[call-overload]
    return f"${source}$"
