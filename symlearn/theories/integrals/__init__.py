"""Lebesgue's integral over an interval. `totals` has the laws that it shares with series and means."""

from . import densities, euler, intervals, totals  # noqa: F401
