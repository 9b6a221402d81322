"""Notations, documents and exercises. The printers of `render` are imported only when one of these is used.

`display` and `exercise` have the public functions. Behind `exercise`, `problems` chooses what is asked and `sheets`
words it. For the commands, `courses` finds the theorems, `book` arranges them, `textbook` adds what only the catalogue
has, and `comparison` is the table of notations.
"""

from ..render.notations import Notation
from .display import latex, show
from .exercise import Exercise, exercises

__all__ = ["Exercise", "Notation", "exercises", "latex", "show"]
