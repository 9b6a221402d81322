"""What samples are drawn from: rows of data, or a named distribution."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..kernel.binding import unnamed
from ..kernel.errors import SymlearnError
from ..language.classes import HypothesisClass
from ..language.data import Distribution
from ..language.losses import Loss
from ..language.risks import ApproximationError, BayesRisk, Risk
from ..language.translator import Translator
from ..learning.closed_forms.answers import closed_form
from ..learning.closed_forms.bounded import MAX_EVENTS, within_limit
from ..sampling.errors import BadValue
from ..sampling.inputs.described import description
from ..sampling.settings.setting import Setting
from .measured import Errors


class Rows(NamedTuple):
    X: Any
    y: Any
    weights: Any
    far: Any = None  # of a density's grid: which rows lie in the farthest tails


def rows_of(source: object, weights: Any) -> Rows:
    """A density becomes a fine grid, and noise two equally likely values."""
    if isinstance(source, tuple) and len(source) == 2:
        return Rows(source[0], source[1], weights)
    if not isinstance(source, Distribution) or source.law is None:
        raise BadValue(
            f"examples cannot be drawn from {source!r:.60}: pass a pair (X, y), "
            "or use Distribution.table, .mixture or .regression"
        )
    if weights is not None:
        raise BadValue(f"{source} has its own probabilities: leave out weights=")
    translator = Translator(numerical=True)
    family = tuple(map(translator.term, source.example))
    facts = tuple(map(unnamed, translator.implicit(*family)))
    if unknown := sorted({str(name) for fact in facts for name in fact.free if not name.random}):
        raise BadValue(f"{source} has the parameters {', '.join(unknown)}: make it with numbers for them")
    with np.errstate(all="ignore"):
        spelled = description(facts, family)
        law = spelled.law(family, Setting({}).scope()) if spelled else None
    if law is None:
        raise BadValue(f"the law of {source} could not be tabulated: pass a sample of it, as a pair (X, y)")
    return Rows(law.columns[0], law.columns[1], law.weights, law.edges)


def with_closed_forms(errors: Errors, hypotheses: HypothesisClass, loss: Loss, source: Distribution) -> Errors:
    """Those that are found within some seconds. The measurements must not wait for the others."""
    risk = Risk(loss, source)
    for name, quantity in (("bayes", BayesRisk(risk)), ("approximation", ApproximationError(hypotheses, risk))):
        with suppress(SymlearnError):
            exact = within_limit(_value_of, quantity, events=5 * MAX_EVENTS)
            errors = replace(errors, **{name: replace(getattr(errors, name), exact=exact)})
    return errors


def _value_of(quantity: Any) -> Any:
    return closed_form(quantity, (), prove=False).value
