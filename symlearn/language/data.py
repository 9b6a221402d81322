"""Data distributions and samples."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import sympy as sp

from ..kernel.binding import apply, lam
from ..kernel.build import TRUE, between, forall, ite
from ..kernel.terms import INT, Term, node, num
from . import laws, roles
from .errors import InvalidExpression
from .kinds import INTEGERS, REALS, Expression, Kind, functions, positive_size, shaped
from .node import expression, require, sliced, text
from .spaces import Space
from .variables import OBJECT, NamedObject, Origin, RandomVariable, Variable

if TYPE_CHECKING:
    from .forward import Forward


def label_set(labels: object) -> Expression:
    """A set of numbers, or a count k that stands for the integers from 0 to k − 1."""
    if isinstance(labels, tuple | list | set | frozenset):
        if not labels:
            raise InvalidExpression("there must be at least one label")
        return sp.FiniteSet(*map(expression, labels))
    found = expression(labels)
    return found if isinstance(found, sp.Set) else positive_size(found, "the number of classes")


def _together(parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else node("tuple", *parts)


class Distribution(NamedObject, Origin):
    """An arbitrary law of examples `(D.X, D.Y)`.

    The inputs are numbers by default, vectors if `inputs` is a size, or points if it is a `Space`. `labels` is all
    reals by default, a tuple, an `Interval`, a count k for the integers from 0 to k − 1, or `None` for no labels. That
    `D.Y` is a label is a hypothesis.

    `table`, `mixture` and `regression` make named distributions, whose inputs are numbers. The law of an input is a
    dict from values to probabilities, or a continuous or finite variable of `sympy.stats`. Probabilities and parameters
    may be symbols. In a claim, the law becomes hypotheses. `check` evaluates a claim exactly under a table of up to 16
    numeric rows, and refutes nothing under a density.
    """

    def __new__(cls, name: object = "D", inputs: Expression = None, labels: object = sp.Reals, *_law: laws.Law) -> Any:
        shape = sp.Tuple() if inputs is None else inputs
        shape = shape if isinstance(shape, Space) or shape == sp.Tuple() else shaped(shape)[1:]
        return cls.build(OBJECT, text(name), shape, sp.EmptySet if labels is None else label_set(labels), *_law)

    @classmethod
    def table(cls, probabilities: Mapping[Any, object], name: str = "D") -> Distribution:
        """Finitely many examples, from a dict `{(x, y): probability}`."""
        return cls._named(name, laws.table(probabilities))

    @classmethod
    def mixture(cls, classes: Mapping[Any, object], priors: Mapping[Any, object], name: str = "D") -> Distribution:
        """A law of the input for each label. `classes` is `{y: law}`, and `priors` is `{y: probability}`."""
        return cls._named(name, laws.mixture(classes, priors))

    @classmethod
    def regression(cls, function: object, inputs: object, noise: object = 0, name: str = "D") -> Distribution:
        """Y = function(X) plus independent noise of mean 0 and standard deviation `noise`. X has the law `inputs`.

        Nothing else is assumed of the noise.
        """
        return cls._named(name, laws.regression(function, inputs, noise))

    @classmethod
    def _named(cls, name: str, law: laws.Law) -> Distribution:
        return require(cls(name, None, law.labels, law), Distribution)

    @property
    def law(self) -> laws.Law | None:
        """None if it is arbitrary."""
        return require(self.args[3], laws.Law) if self.args[3:] else None

    @property
    def name(self) -> str:
        """The name by which it prints."""
        return str(self.args[0].name)

    @property
    def labels(self) -> Expression:
        return None if self.args[2] is sp.EmptySet else self.args[2]

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """Those of the input and, if there is one, the label."""
        label = () if self.labels is None else (REALS if isinstance(self.labels, sp.Set) else INTEGERS,)
        return shaped(self.args[1] or None), *label

    @property
    def example(self) -> tuple[Expression, ...]:
        suffix = "" if self.name == "D" else f"_{self.name}"
        return tuple(
            Variable(letter + suffix, kind, True, self) for letter, kind in zip("XY", self.kinds, strict=False)
        )

    @property
    def X(self) -> Expression:
        """The input of a random example."""
        return self.example[0]

    @property
    def Y(self) -> Expression:
        """The label of that example."""
        self.require_labels()
        return self.example[1]

    def require_labels(self) -> None:
        if self.labels is None:
            raise InvalidExpression(f"{self} has no labels: give it some, or use a loss from Loss.of_hypothesis")

    def is_label(self, y: Term, forward: Forward) -> Term:
        if isinstance(self.labels, sp.Set):
            return forward.member(y, self.labels)
        return between(0, y, forward.integer(self.labels - 1))

    def integer_parts(self) -> tuple[Expression, ...]:
        sizes = () if isinstance(self.args[1], Space) else self.args[1]
        return *sizes, *(() if isinstance(self.args[2], sp.Set) else self.args[2:3])

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        labelled = self.labels not in (None, sp.Reals) and variable == forward.term(self.Y)
        stated = [] if self.law is None else self.law.facts(forward.term(self.X), forward.term(self.Y), forward)
        return [self.is_label(variable, forward), *stated] if labelled else stated

    def to_term(self, forward: Forward) -> Term:
        return roles.named((roles.DISTRIBUTION, self.name), _together([forward.term(part) for part in self.example]))

    def _latex(self, printer: Any) -> str:
        return r"\mathcal{D}" if self.name == "D" else super()._latex(printer)


class Sample(NamedObject, Origin):
    """Examples `(S.X[i], S.Y[i])` for i from 1 to `size`, drawn independently from the `distribution`.

    It prints by its `name`. That the size is at least 1 is a hypothesis. A sample is not assumed independent of another
    sample, or of `(D.X, D.Y)`: say so with `Independent`, or use `IndependentCopy`.
    """

    def __new__(cls, distribution: Distribution, size: Expression, name: object = "S") -> Any:
        size = positive_size(size, "the size of a sample")
        if size.has(RandomVariable, Variable):
            raise InvalidExpression(f"the size of a sample cannot be random, as {size} is")
        return cls.build(OBJECT, require(distribution, Distribution), size, text(name))

    @property
    def distribution(self) -> Distribution:
        return require(self.args[0], Distribution)

    @property
    def size(self) -> Expression:
        return self.args[1]

    @property
    def name(self) -> str:
        return str(self.args[2].name)

    @property
    def columns(self) -> tuple[Expression, ...]:
        kinds = zip("XY", self.distribution.kinds, strict=False)
        return tuple(Variable(f"{letter}_{self.name}", functions(INTEGERS, kind), True, self) for letter, kind in kinds)

    @property
    def X(self) -> Expression:
        """The sequence of the inputs."""
        return self.columns[0]

    @property
    def Y(self) -> Expression:
        """The sequence of the labels."""
        self.distribution.require_labels()
        return self.columns[1]

    _iterable = False
    __iter__ = None

    def __getitem__(self, index: object) -> Expression:
        """The example (X[i], Y[i]), or a stretch of examples."""
        if isinstance(index, slice):
            return sliced(self, index)
        parts = [column[index] for column in self.columns]
        return parts[0] if len(parts) == 1 else sp.Tuple(*parts)

    @property
    def examples(self) -> Expression:
        return self[1 : self.size]

    def example(self, index: Term, forward: Forward) -> list[Term]:
        return [apply(forward.term(column), index) for column in self.columns]

    def integer_parts(self) -> tuple[Expression, ...]:
        return (self.size,)

    def parameters(self) -> set[Expression]:
        # The examples go on for ever, and the size only says how many are read.
        return self.distribution.parameters()

    def hypotheses(self, variable: Term, forward: Forward) -> list[Term]:
        source = self.distribution
        drawn = forward.term(source).args[0]
        found = [
            *forward.at_least_one(self.size),
            node("mutual", lam(INT, lambda i: _together(self.example(i, forward)), "i")),
            forall(INT, lambda i: node("same_law", _together(self.example(i, forward)), drawn), "i"),
        ]
        if source.labels is not None:
            found.append(forall(INT, lambda i: source.is_label(self.example(i, forward)[1], forward), "i"))
        return [fact for fact in found if fact != TRUE]

    def to_term(self, forward: Forward) -> Term:
        size = forward.integer(self.size)
        # Outside 1..size it repeats the first example, so that given=S reveals nothing of the later ones.
        meaning = lam(INT, lambda i: _together(self.example(ite(between(1, i, size), i, num(1)), forward)), "i")
        parts = map(forward.term, (self.distribution, *self.columns))
        return roles.named((roles.SAMPLE, self.name), meaning, size, *parts)
