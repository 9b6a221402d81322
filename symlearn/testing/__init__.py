"""Assertions for users' own tests."""

from .assertions import assert_consistent, assert_matches, assert_proved, assert_refuted

__all__ = ["assert_consistent", "assert_matches", "assert_proved", "assert_refuted"]
