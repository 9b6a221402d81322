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
    """The member of the class whose loss on the examples is least; of several linear ones, the one of least norm.

    X has a row for each example. With `ridge`, the sum of the losses plus ridge·‖w‖² is least.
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
    """The excess, estimation and approximation errors of the ERM on m examples drawn from a source.

    That is a named distribution, or a pair (X, y) whose rows, with their weights, are the distribution. `bayes` is the
    Bayes predictor, if it is known. `repeats` samples are fitted, and the PAC bound is for the chance `delta`.
    """
    from .decomposition import decompose
    from .erm import Learner
    from .populations import rows_of, with_closed_forms

    rows = rows_of(source, weights)
    learner = Learner(hypotheses, loss, rows.X, ridge)
    population, is_data = replace(learner.read(rows.X, rows.y, rows.weights), far=rows.far), isinstance(source, tuple)
    errors = decompose(learner, population, m, bayes=bayes, repeats=repeats, delta=delta, seed=seed, is_data=is_data)
    return errors if isinstance(source, tuple) else with_closed_forms(errors, hypotheses, loss, source)
