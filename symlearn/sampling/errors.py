"""What numerical work raises."""

from ..kernel.errors import SymlearnError


class BadValue(SymlearnError, ValueError):
    """A value, a law or an option cannot be used as given."""


class NoValue(SymlearnError, ArithmeticError):
    """An expression has no value at the numbers given."""


class NotComputable(SymlearnError):
    """There is no numerical method here for a term."""


class TooManyOutcomes(NotComputable):
    """An expectation has more outcomes than can be enumerated."""


class MissingMoment(BadValue):
    """A law gives an expectation no finite value."""
