"""What parsing raises."""

from ..kernel.errors import SymlearnError


class DocumentError(SymlearnError):
    """A file cannot be opened, is not text, or is past a limit."""


class Unreadable(SymlearnError, ValueError):
    """LaTeX that is malformed, ambiguous or unknown to symlearn."""


class IllTyped(Unreadable):
    """LaTeX that was read, and whose shapes or numbers of arguments do not fit."""
