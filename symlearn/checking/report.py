"""What a check against sampled data found, as plain data."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from ..sampling.rows import Outcome, Row


@dataclass(frozen=True)
class Report:
    """What `simulate` found. It is truthy if it is consistent.

    `rows` has a `Row` for each comparison. `seed` and `false_alarm_rate` are as they were given.
    """

    rows: tuple[Row, ...]
    seed: int
    false_alarm_rate: float  # for the whole report: the chance that sampling error makes a true claim look violated

    @property
    def violations(self) -> tuple[Row, ...]:
        """The rows in which the claim fails."""
        return tuple(row for row in self.rows if row.outcome == Outcome.VIOLATED)

    @property
    def untested(self) -> tuple[str, ...]:
        """The labels of the steps or parts that no setting put fully to a test."""
        tested = {(row.label, row.claim) for row in self.rows if row.outcome in (Outcome.HOLDS, Outcome.VIOLATED)}
        missed = (row for row in self.rows if row.outcome == Outcome.UNTESTED or (row.label, row.claim) not in tested)
        return tuple(dict.fromkeys(row.label for row in missed))

    @property
    def consistent(self) -> bool:
        """Whether every part of the claim was put to a test, and no row is violated."""
        return bool(self.rows) and not self.violations and not self.untested

    @property
    def summary(self) -> str:
        """The report in one line."""
        verdict = "consistent" if self.consistent else "inconsistent" if self.violations else "not tested"
        counts = Counter(row.outcome for row in self.rows)
        tally = ", ".join(f"{counts[outcome]} {outcome}" for outcome in Outcome if counts[outcome])
        return f"{verdict} ({tally or 'no comparisons'}; seed {self.seed}, false-alarm rate {self.false_alarm_rate:g})"

    def highlights(self, each: int = 3) -> tuple[Row, ...]:
        """The rows that are printed, up to `each` for a step or part: violations first, then the closest calls."""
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
        """A dict of `consistent`, `seed`, `false_alarm_rate`, `untested` and `rows`, for `json.dumps`.

        Each row is a dict of all its members. A number that is not finite becomes `None`.
        """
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


_RANKS = (Outcome.VIOLATED, Outcome.UNTESTED, Outcome.HOLDS, Outcome.NO_VALUE, Outcome.TOO_SMALL, Outcome.VACUOUS)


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
