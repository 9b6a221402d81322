"""Empirical risk minimisation on data.

A `Learner`, in `erm`, joins a loss and weighted `examples` to one of the `families` of classes; `linear` has the
solvers for weights. `decomposition` fits many samples from one of the `populations`, and splits the error. The two
functions here import those files, and with them NumPy, only when called.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..language.classes import HypothesisClass
    from ..language.data import Distribution
    from ..language.losses import Loss
    from .erm import Fit
    from .measured import Errors

__all__ = ["fit", "measure_errors"]


def fit(hypotheses: HypothesisClass, loss: Loss, X: Any, y: Any, *, weights: Any = None, ridge: float = 0.0) -> Fit:
    """Find the member of the class whose loss on the examples is least, and return a `Fit`.

    `X` has a row for each example, and may be a data frame. `weights` counts the rows unequally. `ridge` adds that
    multiple of ‖w‖² to the sum of the losses, not to their mean, as scikit-learn's `alpha` does.

    - `HypothesisClass.linear()`, and `polynomials` up to degree 100, take the squared or the logistic loss. The first
      is solved by the singular value decomposition, and of several minimisers gives that of least norm. The second is
      solved by Newton's method, and raises `NoValue` on separable data. A linear predictor has no offset: add a column
      of ones.
    - `thresholds()` takes any loss, with predictions 0 and 1, and gives the lowest of the best cuts.
    - `of(h, g, ...)` takes any loss, and gives the first of the best members.

    >>> line = sl.fit(sl.HypothesisClass.polynomials(1), sl.Loss.squared(), [0, 1, 2], [1, 3, 5])
    >>> line.parameters.round(6).tolist()
    [1.0, 2.0]
    """
    from .erm import Learner

    learner = Learner(hypotheses, loss, X, ridge)
    return learner.fit(learner.read(X, y, weights))


def measure_errors(
    hypotheses: HypothesisClass,
    loss: Loss,
    source: Distribution | tuple[Any, Any],
    m: int,
    *,
    weights: Any = None,
    ridge: float = 0.0,
    bayes: Any = None,
    repeats: int = 200,
    delta: float = 0.05,
    seed: int = 0,
) -> Errors:
    """Fit the class to `repeats` samples of size `m`, and return the `Errors` of the ERM.

    `source` is a named `Distribution`, or a pair `(X, y)` whose rows are the distribution. A density becomes a fine
    grid, and noise takes two equally likely values. `weights` and `ridge` are as for `fit`, and `delta` is the failure
    probability of the PAC bound.

    The Bayes risk of rows is found input by input. So if no input repeats, noise counts as approximation error, unless
    you pass the Bayes predictor as `bayes`. A risk that is infinite under a heavy tail raises `BadValue`.
    """
    from .decomposition import decompose
    from .erm import Learner
    from .populations import rows_of, with_closed_forms

    rows = rows_of(source, weights)
    learner = Learner(hypotheses, loss, rows.X, ridge)
    population, is_data = replace(learner.read(rows.X, rows.y, rows.weights), far=rows.far), isinstance(source, tuple)
    errors = decompose(learner, population, m, bayes=bayes, repeats=repeats, delta=delta, seed=seed, is_data=is_data)
    return errors if isinstance(source, tuple) else with_closed_forms(errors, hypotheses, loss, source)
