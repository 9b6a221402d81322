"""Assertions for users' own tests.

`assertions` has the four. `matching` holds a function against an expression, at the inputs that `points` draws and
shrinks. `theorems` words a failed proof, for the pytest plugin too, and `seeds` finds the seed of the run.
"""

from .assertions import assert_consistent, assert_matches, assert_proved, assert_refuted

__all__ = ["assert_consistent", "assert_matches", "assert_proved", "assert_refuted"]
