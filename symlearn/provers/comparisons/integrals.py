"""The tactics for integrals and series that the normal form leaves, and for means under a stated law."""

from ...kernel.theorem import Theorem
from ..analysis.series_bounds import by_terms
from ..integrals.comparisons import by_integrands, from_infinity
from ..integrals.laws import by_law
from ..integrals.named_laws import as_integrals
from ..scalars.decide import decide
from .comparison import Comparison


def of_integrals(task: Comparison) -> Theorem:
    return by_integrands(task.context, task.written, task.normal, task.depth)


def of_tails(task: Comparison) -> Theorem:
    return task.done(from_infinity(task.context, task.goal, task.depth))


def of_series(task: Comparison) -> Theorem:
    return task.done(by_terms(task.context, task.written, task.goal, task.depth))


def of_named_laws(task: Comparison) -> Theorem:
    return task.done(decide(task.context, task.goal, as_integrals(task.context, task.goal)))


def of_means(task: Comparison) -> Theorem:
    return task.done(by_law(task.context, task.goal))
