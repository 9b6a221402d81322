"""Losses, of a prediction l(ŷ, y) or of a hypothesis ℓ(h, z)."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import sympy as sp
from sympy.core.symbol import Str

from ..kernel.binding import apply
from ..kernel.terms import Term
from . import roles
from .callables import abstracted, as_hypothesis
from .data import Distribution, label_set
from .errors import InvalidExpression
from .kinds import INTEGERS, REALS, Expression, Kind, describe, functions, kind_of, shaped, widened
from .node import Call, Hold, exact, expression, require, text
from .nodes import Indicator
from .variables import Assumed, NamedObject, Variable, unused
from .written.intake import as_written

if TYPE_CHECKING:
    from .forward import Forward

PREDICTION, HYPOTHESIS = "prediction", "hypothesis"
SIGNS = (-1, 1)


def _function(definition: object, name: str, takes: dict[str, Kind]) -> Expression:
    if definition is None:
        return Variable(name, functions(*takes.values(), REALS), False, Assumed(("nonnegative", True)))
    function = abstracted(definition, takes)
    if kind_of(function) != functions(*takes.values(), REALS):
        raise InvalidExpression(f"a loss takes {', '.join(takes)} and gives a scalar, which {function} does not")
    return function


def _may_hold(domain: Expression, label: Expression) -> bool:
    if isinstance(domain, sp.Set):
        return domain.contains(exact(label)) is not sp.false
    return bool(label.is_Integer and label >= 0) and (domain - label).is_positive is not False


def _outside(labels: Expression, domain: Expression) -> bool:
    """Whether some of the labels are surely not in a loss's domain. A count k stands for 0, ..., k − 1."""
    if not isinstance(domain, sp.Set):
        return isinstance(labels, sp.Set) or (labels - domain).is_positive is True
    if not isinstance(labels, sp.Set):
        return not all(_may_hold(domain, label) for label in (sp.S.Zero, labels - 1))
    if isinstance(labels, sp.FiniteSet):
        return not all(_may_hold(domain, label) for label in labels)
    return labels != sp.Reals and labels.is_subset(domain) is False


def _spelled(labels: Expression) -> str:
    return str(labels) if isinstance(labels, sp.Set) else f"the integers 0, ..., {labels - 1}"


class Loss(NamedObject):
    """A loss of a prediction and a label, called as `loss(yhat, y)`. It prints by its `name`.

    `Loss()` is an arbitrary nonnegative loss. For your own, `definition` is a Python function or a `Lambda` of the
    prediction and the label. `labels` is its domain, written as for a `Distribution`. Predictions are numbers, or
    vectors of size `outputs`.

    A Python `if` does not work on symbols: use `Indicator` or `Piecewise`. A function that gives another result for
    numbers than for symbols is refused.

    >>> cost = sl.Loss(lambda yhat, y: sl.Indicator(sp.Ne(yhat, y)) * (1 + y) / 2, "cost", labels=(0, 1))
    >>> sl.evaluate(cost(1, 0))
    0.5
    """

    def __new__(
        cls,
        definition: object = None,
        name: object = "l",
        labels: object = sp.Reals,
        _form: object = None,
        *,
        outputs: Expression = None,
    ) -> Loss:
        if isinstance(definition, str):
            definition, name = None, definition
        domain = label_set(labels)
        if isinstance(definition, sp.Expr) and not isinstance(definition, sp.Lambda):
            raise InvalidExpression(
                f"say which symbols of {definition} are the prediction and the label: Loss(Lambda((yhat, y), ...))"
            )
        if not isinstance(_form, Str):
            (definition,) = as_written(definition=definition)
            takes = {"yhat": shaped(outputs), "y": REALS if isinstance(domain, sp.Set) else INTEGERS}
            definition, _form = _function(definition, text(name).name, takes), Str(PREDICTION)
        return require(cls.build(kind_of(definition), definition, text(name), domain, _form), Loss)

    @classmethod
    def of_hypothesis(
        cls, distribution: Distribution, definition: object = None, name: str = "ell", *, like: Expression = None
    ) -> Loss:
        """A loss ℓ(h, x, y) of a hypothesis and an example, or ℓ(h, z) if the distribution has no labels.

        h is a predictor, or a parameter of the same kind as the symbol `like`. Without a `definition`, the loss is
        arbitrary and nonnegative.
        """
        kinds = require(distribution, Distribution).kinds
        hypothesis = functions(kinds[0], REALS) if like is None else widened(kind_of(like))
        takes = {"h": hypothesis, **dict(zip("xy" if len(kinds) == 2 else "z", kinds, strict=True))}
        return cls(_function(definition, name, takes), name, sp.Reals, Str(HYPOTHESIS))

    @classmethod
    def squared(cls, *, half: bool = False) -> Loss:
        """(ŷ − y)², or half of it."""
        return cls(lambda yhat, y: (yhat - y) ** 2 / (2 if half else 1), "half_squared" if half else "squared")

    @classmethod
    def absolute(cls) -> Loss:
        """|ŷ − y|."""
        return cls(lambda yhat, y: sp.Abs(Hold(yhat - y)), "absolute")

    @classmethod
    def zero_one(cls) -> Loss:
        """1 if ŷ ≠ y, and else 0."""
        return cls(lambda yhat, y: Indicator(sp.Ne(yhat, y)), "zero_one")

    @classmethod
    def logistic(cls) -> Loss:
        """log(1 + exp(−ŷy)), for labels ±1."""
        return cls(lambda yhat, y: sp.log(1 + sp.exp(-yhat * y)), "logistic", SIGNS)

    @classmethod
    def hinge(cls) -> Loss:
        """max(0, 1 − ŷy), for labels ±1."""
        return cls(lambda yhat, y: sp.Max(0, 1 - yhat * y), "hinge", SIGNS)

    @classmethod
    def cross_entropy(cls, classes: Expression) -> Loss:
        """Minus the log of the softmax of a vector of scores, at a label from 0 to `classes` − 1."""
        j = unused("j", INTEGERS, expression(classes))

        def loss(yhat: Expression, y: Expression) -> Expression:
            return -sp.log(sp.exp(yhat[y, 0]) / sp.Sum(sp.exp(yhat[j, 0]), (j, 0, classes - 1)))

        return cls(loss, "cross_entropy", classes, outputs=classes)

    @property
    def name(self) -> str:
        return str(self.args[1].name)

    @property
    def form(self) -> str:
        return str(self.args[3].name)

    def __call__(self, *arguments: object) -> Expression:
        if self.form == PREDICTION and len(arguments) == 2 and (label := expression(arguments[1])).is_Number:
            domain = self.args[2]
            if not _may_hold(domain, label):
                raise InvalidExpression(f"the labels of the {self} loss are {_spelled(domain)}, and not {label}")
        if self.form == HYPOTHESIS and arguments:
            arguments = as_hypothesis(arguments[0], kind_of(self)[1]), *arguments[1:]
        return Call(self, *arguments)

    def hypothesis_kind(self, distribution: Distribution) -> Kind:
        """What this loss judges on such data. Raises if the two do not go together."""
        kind, domain = kind_of(self), self.args[2]
        if self.form == HYPOTHESIS:
            if kind[2] != functions(*distribution.kinds, REALS):
                examples = " and a ".join(map(describe, distribution.kinds))
                raise InvalidExpression(f"the {self} loss is not for {distribution}'s examples, a {examples}")
            return kind[1]
        distribution.require_labels()
        if _outside(distribution.labels, domain):
            raise InvalidExpression(
                f"the labels of the {self} loss are {_spelled(domain)}, but those of {distribution} are "
                f"{_spelled(distribution.labels)}: change the distribution's labels=, or the loss"
            )
        return functions(distribution.kinds[0], kind[1])

    def on_example(self, forward: Forward) -> Callable[..., Term]:
        """The function from a hypothesis and the parts of an example to the loss."""
        loss = forward.term(self)
        if self.form == HYPOTHESIS:
            return lambda h, *example: apply(loss, h, *example)
        return lambda h, x, y: apply(loss, apply(h, x), y)

    def to_term(self, forward: Forward) -> Term:
        return roles.named((roles.LOSS, self.name, self.form), forward.term(self.args[0]))
