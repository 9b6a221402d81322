"""Notations, documents and exercises. The printers of `render` are imported only when one of these is used.

`display` and `exercise` have public functions. Behind `exercise`, `problems` chooses what is asked and `sheets`
words it. `lectures` has those that go between a file's theorems. For the commands, `courses` finds the theorems
and `book` arranges them, with the definitions of `notions` and the list of `symbols`. `textbook` adds what only the
catalogue has: figures, the `slips` with their `counterexamples`, and the `comparison` of notations.
"""

from ..render.notations import Notation
from .display import latex, show
from .exercise import Exercise, exercises
from .lectures import chapter, definition, remark, setting

__all__ = ["Exercise", "Notation", "chapter", "definition", "exercises", "latex", "remark", "setting", "show"]
