"""The table of a check against sampled data."""

import math
import re
from collections.abc import Sequence
from typing import Protocol

from .characters import escape, in_math
from .logic import SIGNS
from .typeset import paragraph


class Comparison(Protocol):
    """A row of a sampling report."""

    @property
    def label(self) -> str: ...
    @property
    def setting(self) -> str: ...
    @property
    def outcome(self) -> str: ...
    @property
    def relation(self) -> str: ...
    @property
    def left(self) -> float | None: ...
    @property
    def right(self) -> float | None: ...
    @property
    def error(self) -> float: ...
    @property
    def trials(self) -> int: ...


class Evidence(Protocol):
    """A sampling report."""

    @property
    def summary(self) -> str: ...
    def highlights(self) -> Sequence[Comparison]: ...


_HEAD = ["Setting", "Left", "", "Right", "Error", "Trials", "Outcome"]
_RAGGED = r">{\raggedright\arraybackslash}p"
_OUTCOME_WIDTH = 4.2  # em


def table(report: Evidence) -> str:
    """Needs array, booktabs and longtable."""
    rows, caption = report.highlights(), rf"\noindent\textbf{{Sampled data:}} {escape(report.summary)}."
    if not rows:
        return caption
    cells, body = [_cells(row) for row in rows], list[str]()
    several = len({row.label for row in rows}) > 1
    for place, row in enumerate(rows):
        body += [r"\addlinespace[3pt]"] * bool(place)
        if several and (not place or row.label != rows[place - 1].label):
            body.append(_across(rf"\itshape {paragraph([row.label], math.inf)}"))
        body.append(" & ".join(cells[place]) + r" \\")
    head = [r"\toprule", " & ".join(_HEAD) + r" \\", r"\midrule"]
    opening = rf"{{\footnotesize\setlength{{\tabcolsep}}{{0.5em}}\begin{{longtable}}{{{_columns(cells)}}}"
    closing = [r"\bottomrule", r"\end{longtable}}"]
    return "\n".join([opening, _across(caption), *head, r"\endfirsthead", *head, r"\endhead", *body, *closing])


def _across(source: str) -> str:
    return rf"\multicolumn{{{len(_HEAD)}}}{{@{{}}p{{0.9\linewidth}}@{{}}}}{{{source}}} \\*"


def _columns(cells: list[list[str]]) -> str:
    """The setting takes the width that the numbers leave."""
    shown = [[re.sub(r"\\[a-z]+", "xx", cell).strip("$") for cell in row[1:-1]] for row in (_HEAD, *cells)]
    numbers = sum(0.55 * max(len(re.sub("[{}^]", "", cell)) for cell in column) for column in zip(*shown, strict=True))
    rest = numbers + _OUTCOME_WIDTH + 5.5  # and the space between the columns
    setting = rf"{_RAGGED}{{\dimexpr\linewidth-{rest:.1f}em\relax}}"
    return rf"@{{}}{setting}r@{{\;}}c@{{\;}}lrr{_RAGGED}{{{_OUTCOME_WIDTH}em}}@{{}}"


def _cells(row: Comparison) -> list[str]:
    numbers = [""] * 5
    if row.left is not None and row.right is not None:
        sign = in_math("⇔" if row.relation == "iff" else SIGNS[row.relation])
        error = rf"$\pm {_number(row.error, 1)}$" if row.error else "--"
        trials = f"{row.trials:,}" if row.trials else "--"
        numbers = [f"${_number(row.left)}$", f"${sign}$", f"${_number(row.right)}$", error, trials]
    outcome = rf"\textbf{{{escape(row.outcome)}}}" if row.outcome == "violated" else escape(row.outcome)
    setting = re.sub(r"(?<!\w)-(?=\d)", "−", re.sub(r" ([=~]) ", "\u00a0\\1 ", row.setting))
    return [r"\relax " + paragraph([setting], math.inf), *numbers, outcome]


def _number(value: float, digits: int = 4) -> str:
    if not math.isfinite(value):
        return r"\mathrm{NaN}" if math.isnan(value) else "-" * (value < 0) + r"\infty"
    if "e" not in (plain := f"{value + 0.0:.{digits}g}"):
        return plain
    mantissa, exponent = f"{value:.{min(digits, 2) - 1}e}".split("e")
    return rf"{mantissa}{{\cdot}}10^{{{int(exponent)}}}"
