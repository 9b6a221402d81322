"""What became of one submission."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ..reader.context.steps import Step
from ..reader.findings.checking import Report

Outcome = Literal["complete", "incomplete", "fault"]


@dataclass(frozen=True)
class Mark:
    outcome: Outcome
    reason: str  # for the student
    fault: Step | None  # the first false step
    doubts: tuple[Step, ...]  # the steps that a person should read
    report: Report
