"""What an expression's learning objects say about the data that it is evaluated on."""

from typing import Any

import numpy as np
import sympy as sp

from ...language.data import Distribution, Sample
from ...language.losses import PREDICTION, Loss
from ...language.node import Call
from ...language.risks import EmpiricalRisk, Risk
from ..arrays.arithmetic import Floats, Value
from ..errors import BadValue
from .values import name_of, real_array


def require_labels(name: str, y: Value, domain: Any, owner: str) -> None:
    """The domain is a set, or a count of classes."""
    if not isinstance(domain, sp.Set):
        domain = sp.Range(domain) if domain.is_Integer else sp.Naturals0
    if domain != sp.Reals and np.size(y):
        for label in (np.min(y), np.max(y)) if isinstance(domain, sp.Interval) else np.unique(y):
            if domain.contains(sp.Rational(str(label))) is sp.false:
                raise BadValue(f"the labels of {owner} are {domain}, but {name} holds {label:g}: recode them")


class Objects:
    """The samples in an expression, and the variables that it takes for labels."""

    def __init__(self, expr: object) -> None:
        parts = set(sp.preorder_traversal(expr)) if isinstance(expr, sp.Basic) else set()
        self._samples = [part for part in parts if isinstance(part, Sample)]
        self._labels = sorted({entry for part in parts for entry in _labels(part)}, key=str)

    def completed(self, given: dict[str, Any]) -> dict[str, Any]:
        """The values, checked, with the size of each sample whose examples are among them."""
        for name, domain, owner in self._labels:
            if name in given and not callable(given[name]):
                require_labels(name, real_array(name, given[name], Floats()), domain, owner)
        sizes = {}
        for sample in self._samples:
            columns = [name for name in map(name_of, sample.columns) if hasattr(given.get(name), "__len__")]
            counts = [len(given[name]) for name in columns]
            if len(set(counts)) > 1:
                raise BadValue(f"{sample} has {counts[0]} inputs but {counts[1]} labels")
            if counts and sample.size.is_Symbol:
                sizes[name_of(sample.size)] = counts[0]
        return sizes | given


def _labels(part: object) -> list[tuple[str, Any, str]]:
    """The name of the label's variable, its domain, and whose domain that is."""
    if isinstance(part, Distribution | Sample):
        source = part.distribution if isinstance(part, Sample) else part
        return [] if source.labels is None else [(name_of(part.Y), source.labels, str(source))]
    if isinstance(part, Risk | EmpiricalRisk) and part.loss.form == PREDICTION:
        loss, label = part.loss, part.args[1].Y
    elif isinstance(part, Call) and isinstance(part.args[0], Loss) and part.args[0].form == PREDICTION:
        loss, label = part.args[0], part.args[-1]
    else:
        return []
    label = label.base if isinstance(label, sp.Indexed) else label.args[0] if isinstance(label, Call) else label
    return [(name_of(label), loss.args[2], f"the {loss} loss")]
