"""What the scripts share: large type, colours that the colour-blind can tell apart, and formulas as labels."""

import re
from contextlib import AbstractContextManager
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from symlearn.language import Translator
from symlearn.render.latex import latex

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


def panels(title: str, rows: int = 1, columns: int = 1, height: float = 6.5, **options: Any) -> tuple[Figure, Any]:
    """A figure of the width of a slide, and its axes."""
    figure = Figure(figsize=(12, height), layout="constrained")
    figure.suptitle(title)
    return figure, figure.subplots(rows, columns, **options)


def tex(expr: object) -> str:
    """An expression as symlearn prints it, for a label."""
    source = latex(Translator([expr]).term(expr))
    for pattern, spelling in _SPELLINGS.items():
        source = re.sub(pattern, spelling, source)  # type: ignore[call-overload]
    return f"${source}$"
