"""Answers about learning problems, computed on request.

`tails` inverts a tail bound, `hypotheses` drops one from a theorem, and `closed_forms` works out an `answer` under a
named distribution. The three are independent of each other.
"""

from ..language.translator import listed
from ..language.written.intake import as_written, evaluated
from .answer import ClosedForm
from .hypotheses import drop, drop_each
from .tails import TailBound

__all__ = ["ClosedForm", "TailBound", "closed_form", "drop", "drop_each"]


def closed_form(quantity: object, given: object = ()) -> ClosedForm:
    """A risk, an error, a mean or the Bayes predictor, worked out under a named distribution.

    `given` holds hypotheses on the distribution's parameters.
    """
    from .closed_forms import answers

    quantity, given = as_written(quantity=quantity, given=given)
    return answers.closed_form(evaluated(quantity), [*map(evaluated, listed(given))])
