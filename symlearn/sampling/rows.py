"""What one comparison showed, as plain data."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    """What one comparison showed. Each member equals its value as a string."""

    HOLDS = "holds"
    VIOLATED = "violated"  # by more than sampling error and rounding explain
    VACUOUS = "vacuous"  # a bound that every probability meets
    TOO_SMALL = "too small to test"  # a bound below what these trials can resolve
    NO_VALUE = "no value"  # a side is undefined here, overflows, or was not decided; the setting is not counted
    UNTESTED = "untested"  # the row's setting says why

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Row:
    """One comparison of a claim's two sides, in one setting.

    - `label` names the step or part, `claim` is the comparison, and `setting` gives the values and laws, all as text.
    - `relation` is `eq`, `ne`, `le`, `lt`, `ge` or `gt`, or is empty if no numbers are compared.
    - `left` and `right` are the sides, and `slack` is by how much the relation holds. Each may be `None`.
    - `left_interval` and `right_interval` are the confidence intervals of sides that were sampled, or `None`.
    - `trials` is the number of draws, or 0 if nothing was sampled.

    `outcome` is one of these strings:

    - `holds`: the relation holds, or fails by no more than sampling error and rounding.
    - `violated`: it fails by more.
    - `vacuous`: every probability meets the bound.
    - `too small to test`: the bound is below the interval that zero hits would give.
    - `no value`: a side is undefined, overflows or was not decided in this setting.
    - `untested`: no setting gave a comparison, and `setting` says why.
    """

    label: str  # of the step or the part; empty for a single claim
    setting: str  # the values and laws, in words
    outcome: Outcome
    relation: str = ""  # eq, ne, le, lt, ge or gt; empty if the claim compares no numbers
    left: float | None = None  # of matrices, sequences and outcomes: where the two sides come closest to failing
    right: float | None = None
    left_interval: tuple[float, float] | None = None  # None if the side was computed without sampling error
    right_interval: tuple[float, float] | None = None
    slack: float | None = None  # by how much the relation holds; negative if the numbers shown fail it
    trials: int = 0  # 0 if every outcome was enumerated, or nothing was random
    claim: str = ""  # the comparison, as text

    @property
    def error(self) -> float:
        """The sampling error of the slack: the half-widths of the two intervals, added."""
        return sum((ends[1] - ends[0]) / 2 for ends in (self.left_interval, self.right_interval) if ends)

    def __str__(self) -> str:
        sides = ""
        if self.left is not None and self.right is not None:
            left, right = _side(self.left, self.left_interval), _side(self.right, self.right_interval)
            sides = f": {left} {_SIGNS[self.relation]} {right}"
            sides += f", slack {self.slack:.3g}" if self.slack is not None and self.relation != "eq" else ""
        method = f" ({self.trials:,} trials)" if self.trials else ""
        return f"{self.outcome}{sides}{method}; {self.setting}"


_SIGNS = {"eq": "=", "ne": "≠", "le": "≤", "lt": "<", "ge": "≥", "gt": ">"}


def _side(value: float, interval: tuple[float, float] | None) -> str:
    return f"{value:.6g}" if interval is None else f"{value:.4g} [{interval[0]:.4g}, {interval[1]:.4g}]"
