"""Empirical risk minimisation on data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..checking.sampled import Compiled

if TYPE_CHECKING:
    from ..language.classes import HypothesisClass
    from ..language.data import Distribution
    from ..language.losses import Loss
    from .decomposition import Errors
    from .erm import Fit

__all__ = ["Compiled", "fit", "measure_errors"]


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
    Bayes predictor, if it is known.
    """
    from .decomposition import decompose
    from .erm import Learner
    from .populations import rows_of, with_closed_forms

    X, y, weights = rows_of(source, weights)
    learner = Learner(hypotheses, loss, X, ridge)
    errors = decompose(learner, learner.read(X, y, weights), m, bayes, repeats, delta, seed, isinstance(source, tuple))
    return errors if isinstance(source, tuple) else with_closed_forms(errors, hypotheses, loss, source)
