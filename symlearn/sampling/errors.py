"""What numerical work raises."""

from ..kernel.errors import SymlearnError
from ..kernel.terms import Term


class BadValue(SymlearnError, ValueError):
    """A value, a law or an option cannot be used as given."""


class NoValue(SymlearnError, ArithmeticError):
    """An expression has no value at the numbers given."""


class Unmet(NoValue):
    """No setting was found that meets this condition. It is put in words where the report is made."""

    @property
    def condition(self) -> Term:
        condition: Term = self.args[0]
        return condition


class NotComputable(SymlearnError):
    """There is no numerical method for a term."""


class TooManyOutcomes(NotComputable):
    """An expectation has more outcomes than can be enumerated."""


class MissingMoment(BadValue):
    """A law gives an expectation no finite value."""


class Divergent(MissingMoment):
    """The farthest tail of a law rules this mean. It is put in words where the law's owner is known."""

    @property
    def mean(self) -> Term:
        mean: Term = self.args[0]
        return mean
