"""The tactics whose work is done in another folder."""

from functools import partial

from ...kernel.theorem import Theorem
from ..algebra import atoms, whole_subterms
from ..analysis import calculus
from ..derived_rules import first, first_of, need
from ..matrices import inequalities, summed
from ..probability.chernoff import by_chernoff
from ..probability.events import by_implication, by_inclusion, degenerate, says_vanishes, vanishing_means
from ..scalars.decide import decide
from ..scalars.reformulations import views
from ..sums.induction import by_induction
from .comparison import Comparison
from .monotonicity import strip


def arithmetic(task: Comparison) -> Theorem:
    need(task.may_be_arithmetic or not task.is_sampled_fairly or task.has("derivative"))
    return task.in_some_view(lambda context, claim: decide(context, claim, effort=1 if task.depth < 3 else 2))


def slope(task: Comparison) -> Theorem:
    need(task.goal.op != "eq" and task.may_be_arithmetic)
    forms = sorted(views(task.context, task.goal), key=lambda view: sum(a.op == "exp" for a in atoms(view.claim)))
    return task.done(first_of(lambda view: view.conclude(calculus.by_slope(task.context, view.claim)), forms))


def events(task: Comparison) -> Theorem:
    ways = [partial(way, task.context, task.written, task.depth) for way in (by_implication, by_inclusion)]
    return first(*ways, *[lambda: task.done(by_chernoff(task.context, task.goal))] * (task.depth > 1))


def matrices(task: Comparison) -> Theorem:
    knows_norms = any(part.op in ("norm", "dot") for part in whole_subterms(*task.context.known))
    need(task.has("trace", "det", "opnorm", "entry") or (task.has("sum") and knows_norms))
    return task.done(inequalities.prove(task.context, task.written, task.goal, task.depth))


def sums_of_matrices(task: Comparison) -> Theorem:
    return task.done(summed.prove(task.context, task.goal))


def short_induction(task: Comparison) -> Theorem:
    need(task.has("sum", "product", "factorial"))
    return task.done(by_induction(task.context, task.goal, 1))


def of_whole_powers(task: Comparison) -> Theorem:
    """An identity between powers with one integer exponent, which needs no case for the sign of a base."""
    exponents = {part.args[1] for part in atoms(task.goal) if part.op == "pow"}
    need(task.goal.op == "eq" and len(exponents) == 1 and not task.totals)
    return task.done(by_induction(task.context, task.goal, 1))


def induction(task: Comparison) -> Theorem:
    need(task.has("sum", "product", "factorial", "apply") or task.may_be_arithmetic)
    return task.done(by_induction(task.context, task.goal, 2))


def congruence(task: Comparison) -> Theorem:
    return strip(task.context, task.written, lambda context, claim: context.prove(claim, task.depth))


def vanishing(task: Comparison) -> Theorem:
    """A nonnegative variable of mean 0 is 0. At depth 1, a fact must state that mean."""
    written = task.written
    need(any(name.random for name in written.free))
    need(task.depth > 1 or (written.random and says_vanishes(written) and vanishing_means(task.context)))
    return degenerate(task.context, written, task.depth)
