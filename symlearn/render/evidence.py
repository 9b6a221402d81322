"""The table of a check against sampled data."""

import math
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


_COLUMNS = r"@{}>{\raggedright\arraybackslash}p{0.42\linewidth}r@{\;}c@{\;}lrr>{\raggedright\arraybackslash}p{4.2em}@{}"
_HEAD = r"Setting & Left & & Right & Error & Trials & Outcome \\"


def table(report: Evidence) -> str:
    """Needs array, booktabs and longtable."""
    rows, body = report.highlights(), list[str]()
    several = len({row.label for row in rows}) > 1
    for place, row in enumerate(rows):
        if several and (not place or row.label != rows[place - 1].label):
            heading = paragraph([row.label], math.inf)
            body.append(
                r"\addlinespace " * bool(place)
                + rf"\multicolumn{{7}}{{@{{}}p{{0.95\linewidth}}}}{{\itshape {heading}}} \\*"
            )
        body.append(_row(row))
    caption = rf"\noindent\textbf{{Sampled data:}} {escape(report.summary)}."
    if not rows:
        return caption
    opening = [rf"{{\footnotesize\setlength{{\tabcolsep}}{{4pt}}\begin{{longtable}}{{{_COLUMNS}}}"]
    heading = rf"\multicolumn{{7}}{{@{{}}p{{0.95\linewidth}}}}{{{caption}}} \\*[2pt]"
    ruled = [r"\toprule", _HEAD, r"\midrule"]
    return "\n".join(
        [*opening, heading, *ruled, r"\endfirsthead", *ruled, r"\endhead", *body, r"\bottomrule", r"\end{longtable}}"]
    )


def _row(row: Comparison) -> str:
    numbers = ["", "", "", "", ""]
    if row.left is not None and row.right is not None:
        sign = in_math("⇔" if row.relation == "iff" else SIGNS[row.relation])
        error = rf"$\pm {_number(row.error, 1)}$" if row.error else ""
        numbers = [
            f"${_number(row.left)}$",
            f"${sign}$",
            f"${_number(row.right)}$",
            error,
            f"{row.trials:,}" if row.trials else "--",
        ]
    outcome = rf"\textbf{{{escape(row.outcome)}}}" if row.outcome == "violated" else escape(row.outcome)
    return " & ".join([r"\relax " + paragraph([row.setting], math.inf), *numbers, outcome]) + r" \\"


def _number(value: float, digits: int = 4) -> str:
    if not math.isfinite(value):
        return r"\mathrm{NaN}" if math.isnan(value) else "-" * (value < 0) + r"\infty"
    if "e" not in (plain := f"{value + 0.0:.{digits}g}"):
        return plain
    mantissa, exponent = f"{value:.{min(digits, 2) - 1}e}".split("e")
    return rf"{mantissa}{{\cdot}}10^{{{int(exponent)}}}"
