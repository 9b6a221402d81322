"""The tactics for eigenvalues, minimisers and unknown slopes."""

from functools import partial

from ...kernel.theorem import Theorem
from ..algebra import atoms, root_degree
from ..analysis.minimisers import by_minimality
from ..analysis.regularity import by_sections
from ..analysis.slopes import by_difference_quotients, by_mean_value
from ..derived_rules import attempt, first, need
from ..matrices.spectra import at_a_unit_vector, at_eigenvectors, below_operator_bound, diagonalised, may_diagonalise
from ..scalars.reformulations import views
from .comparison import Comparison


def sections(task: Comparison) -> Theorem:
    return task.done(by_sections(task.context, task.goal))


def minimality(task: Comparison) -> Theorem:
    return by_minimality(task.context, task.written, task.depth)


def eigenvalues(task: Comparison) -> Theorem:
    return task.done(at_eigenvectors(task.context, task.goal))


def definite_facts(task: Comparison) -> Theorem:
    return task.done(at_a_unit_vector(task.context, task.goal))


def diagonalising(task: Comparison) -> Theorem:
    """Roots are cleared first, where their signs are still plain."""
    context, depth = task.context, task.depth
    need(may_diagonalise(context, task.goal))
    if theorem := attempt(below_operator_bound, context, task.goal, depth):
        return task.done(theorem)
    view = min(views(context, task.goal), key=lambda view: sum(bool(root_degree(a)) for a in atoms(view.claim)))
    return task.done(view.conclude(diagonalised(context, view.claim, depth)))


def slopes(task: Comparison) -> Theorem:
    context, goal = task.context, task.goal
    return task.done(first(partial(by_mean_value, context, goal), partial(by_difference_quotients, context, goal, 1)))
