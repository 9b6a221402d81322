"""What a check against sampled data found, as plain data."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any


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
    """One comparison of a statement's two sides, in one setting. Sides are None where there is no number to show."""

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


@dataclass(frozen=True)
class Report:
    """Evidence from samples. It can expose a false claim, and never proves a true one. It is truthy if consistent."""

    rows: tuple[Row, ...]
    seed: int
    false_alarm_rate: float  # for the whole report: the chance that sampling error makes a true claim look violated

    @property
    def violations(self) -> tuple[Row, ...]:
        """The rows in which the claim fails."""
        return tuple(row for row in self.rows if row.outcome == Outcome.VIOLATED)

    @property
    def untested(self) -> tuple[str, ...]:
        """The labels of the statements that have a part which no setting put to a test."""
        tested = {(row.label, row.claim) for row in self.rows if row.outcome in (Outcome.HOLDS, Outcome.VIOLATED)}
        missed = (row for row in self.rows if row.outcome == Outcome.UNTESTED or (row.label, row.claim) not in tested)
        return tuple(dict.fromkeys(row.label for row in missed))

    @property
    def consistent(self) -> bool:
        """Whether every statement was put to a test, and none failed one."""
        return bool(self.rows) and not self.violations and not self.untested

    @property
    def summary(self) -> str:
        """The report in one line."""
        verdict = "consistent" if self.consistent else "inconsistent" if self.violations else "not tested"
        counts = Counter(row.outcome for row in self.rows)
        tally = ", ".join(f"{counts[outcome]} {outcome}" for outcome in Outcome if counts[outcome])
        return f"{verdict} ({tally or 'no comparisons'}; seed {self.seed}, false-alarm rate {self.false_alarm_rate:g})"

    def highlights(self, each: int = 3) -> tuple[Row, ...]:
        """A few rows for each statement: violations first, then the closest call of each kind of comparison."""
        chosen: list[Row] = []
        for label in dict.fromkeys(row.label for row in self.rows):
            ranked = sorted((row for row in self.rows if row.label == label), key=_interest)
            kinds: dict[tuple[str, bool], Row] = {}
            for row in ranked:
                if row.outcome in (ranked[0].outcome, Outcome.HOLDS):
                    kinds.setdefault((row.claim, bool(row.trials)), row)
            chosen += list(dict.fromkeys([*kinds.values(), *ranked]))[:each]
        return tuple(chosen)

    def as_json(self) -> dict[str, Any]:
        """The report as dictionaries and lists for `json.dumps`. A number that is not finite becomes None."""
        rows = [{name: _plain(value) for name, value in (asdict(r) | {"error": r.error}).items()} for r in self.rows]
        return {
            "consistent": self.consistent,
            "seed": self.seed,
            "false_alarm_rate": self.false_alarm_rate,
            "untested": list(self.untested),
            "rows": rows,
        }

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from ..render.notebook import bundle

        return bundle(self)

    def __bool__(self) -> bool:
        return self.consistent

    def __str__(self) -> str:
        lines, heading = [self.summary], ""
        for row in self.highlights():
            title = ": ".join(filter(None, (row.label, row.claim)))
            if title != heading:
                lines.append(f"  {title}")
                heading = title
            lines.append(f"    {row}")
        return "\n".join(lines)

    __repr__ = __str__


_SIGNS = {"eq": "=", "ne": "≠", "le": "≤", "lt": "<", "ge": "≥", "gt": ">"}
_RANKS = (Outcome.VIOLATED, Outcome.UNTESTED, Outcome.HOLDS, Outcome.NO_VALUE, Outcome.TOO_SMALL, Outcome.VACUOUS)


def _side(value: float, interval: tuple[float, float] | None) -> str:
    return f"{value:.6g}" if interval is None else f"{value:.4g} [{interval[0]:.4g}, {interval[1]:.4g}]"


def _interest(row: Row) -> tuple[int, bool, float, int]:
    """Graver outcomes first; then close calls before loose ones and 0 against 0; then settings that are short."""
    size = abs(row.left or 0) + abs(row.right or 0)
    degenerate = size < 1e-6 or (row.left in (0, 1) and row.relation != "eq")
    closeness = round((row.slack or 0) / (size or 1), 1)
    return _RANKS.index(row.outcome), degenerate, closeness, abs(len(row.setting) - 60)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(end) for end in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return str(value) if isinstance(value, Outcome) else value
