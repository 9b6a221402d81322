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
    """Work out a quantity under a named `Distribution`, and return a `ClosedForm`. The quantity is one of:

    - `E`, `P`, `Var` or `Cov` of `D.X` and `D.Y`, perhaps given an event, or the risk of an explicit predictor. With
      noise, it must be at most quadratic in the label.
    - `BayesPredictor`, `RegressionFunction` or `BayesRisk`, for a loss of scalar predictions. Under densities, the
      boundaries must be roots of polynomials once logarithms are taken.
    - `BestRisk`, `ApproximationError`, `EstimationError` or `ExcessRisk`, for a listed class or thresholds, or for a
      quadratic loss with a linear, norm-bounded or polynomial class.

    Anything else raises `CannotCompute`. `given` holds hypotheses on the parameters. If they leave a comparison open,
    the answer is a `Piecewise` of at most 32 cases. An integral that SymPy cannot do within a few seconds stays an
    `Integral`.

    In each case, at up to three settings of the parameters, mpmath must agree with every integral to nine digits and
    find no better predictor nearby, or the call raises. The status is then `tested`, or `unknown` if no setting is
    found. It is `proved` if the kernel also derives the value, which it tries for the first kind of quantity, unless
    that depends on the noise of a regression.

    >>> D = sl.Distribution.table({(0, 0): 0.5, (1, 2): 0.5})
    >>> sl.closed_form(sl.Risk(sl.Loss.squared(), D)(lambda x: x)).value
    1/2
    """
    from .closed_forms import answers

    quantity, given = as_written(quantity=quantity, given=given)
    return answers.closed_form(evaluated(quantity), [*map(evaluated, listed(given))])
