"""Expectation and independence. `measurability` says what is a function of what."""

from . import expectation, independence  # noqa: F401
