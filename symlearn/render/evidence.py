"""What the printers read of a check against sampled data, and the cells of its table."""

import math
from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from .boxes import Box, Glyph, row, superscript
from .layout.logic import SIGNS
from .messages import message
from .prose import Prose, Strong, strung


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


@runtime_checkable
class Evidence(Protocol):
    """A sampling report."""

    @property
    def summary(self) -> str: ...
    @property
    def rows(self) -> Sequence[Comparison]: ...
    @property
    def violations(self) -> Sequence[Comparison]: ...
    def highlights(self, each: int = 3) -> Sequence[Comparison]: ...


LEGEND = (
    "Both sides of each statement were evaluated in seeded random settings that meet its hypotheses. "
    "A close call is shown, with the error of sampling unless the sides were computed without any. "
    "Sampling can expose a false claim, and never proves a true one."
)
_LONG_SETTING = 140  # characters
HEAD = ("Setting", "Sides", "Error", "Trials", "Outcome")
BRIEF_HEAD = ("Tests", "A close call", "Outcome")


def in_brief(report: Evidence) -> list[Prose]:
    """One for each of `BRIEF_HEAD`. A comparison that could not have failed is no test."""
    tests = sum(row.outcome in ("holds", "violated") for row in report.rows)
    calls = [*report.violations, *(row for row in report.highlights(1) if row.outcome == "holds")]
    closest = next((cells(row) for row in calls if row.left is not None or row.outcome == "violated"), None)
    sides = strung(" ", [closest[1], closest[2] * (closest[2] != ["–"])]) if closest else []
    outcome = Strong("violated") if report.violations else report.summary.partition(" (")[0]
    return [[f"{tests:,}"], sides or ["–"], [outcome]]


def shown(report: Evidence, each: int) -> list[Comparison]:
    """At most so many rows for each statement. One without numbers is shown only for want of another."""
    rows = report.highlights(each + 1)
    found: list[Comparison] = []
    for label in dict.fromkeys(one.label for one in rows):
        own = [one for one in rows if one.label == label]
        first, *others = sorted(own, key=lambda one: one.left is None and one.outcome == "holds")[:each]
        found += [first, *(one for one in others if one.outcome != "holds" or len(one.setting) < _LONG_SETTING)]
    return found


def cells(comparison: Comparison) -> list[Prose]:
    """One for each of `HEAD`."""
    numbers: list[Prose] = [[], [], []]
    if comparison.left is not None and comparison.right is not None:
        left, right = comparison.left, comparison.right
        sign = Glyph(SIGNS[comparison.relation], "relation")
        numbers = [
            [row(figure(left), sign, figure(right))],
            [row(Glyph("±"), figure(comparison.error, 1))] if comparison.error else ["–"],
            [f"{comparison.trials:,}" if comparison.trials else "–"],
        ]
    outcome = Strong(comparison.outcome) if comparison.outcome == "violated" else str(comparison.outcome)
    return [
        strung(" ", [[comparison.label] * bool(comparison.label), message(comparison.setting)]),
        *numbers,
        [outcome],
    ]


def figure(value: float, digits: int = 4) -> Box:
    if math.isnan(value):
        return Glyph("NaN", "name")
    if value < 0:
        return row(Glyph("−"), figure(-value, digits))
    if math.isinf(value):
        return Glyph("∞")
    value = float(f"{abs(value):.12g}")  # or two equal sides might round differently
    if "e" not in (plain := f"{value:.{digits}g}"):
        return Glyph(plain, "number")
    mantissa, exponent = f"{value:.{min(digits, 2) - 1}e}".split("e")
    return row(Glyph(mantissa, "number"), Glyph("·"), superscript(Glyph("10", "number"), figure(int(exponent))))
