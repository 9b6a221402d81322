"""Equations between series that are known to converge."""

from ...kernel import logic
from ...kernel.binding import bind, open_with
from ...kernel.build import total
from ...kernel.terms import node
from ...kernel.theorem import Theorem
from ...theories.calculus import limits
from ..algebra import atoms, gap, replace
from ..analysis.limits import Approach, Tendency
from ..analysis.series import is_series
from ..derived_rules import need
from ..scalars.decide import decide
from ..sums.alignment import MAX_OVERHANG, aligned
from .comparison import Comparison


def by_partial_sums(task: Comparison) -> Theorem:
    """The partial sums meet the equation, but for something that vanishes."""
    found = [atom for atom in atoms(task.goal) if atom.op == "limit" and is_series(atom)]
    need(len(found) > 1 and task.goal.op == "eq")
    approach = Approach(task.context, found[0])
    partial_sums = {series: open_with(series.args[0], approach.x) for series in found}
    for series, partial_sum in partial_sums.items():
        converges = task.context.prove(approach.about("converges", partial_sum), 1)
        approach.know(partial_sum, Tendency(logic.conjoin(converges, logic.rewrite(series))))
    difference = replace(gap(task.goal), partial_sums)
    function = bind(approach.x, difference)
    far = limits.approach(found[0], MAX_OVERHANG + total(node("abs", part.args[1]) for part in partial_sums.values()))
    rest = approach.transferred(difference, lambda inner, n: aligned(inner, open_with(function, n)), approach.of, far)
    values = [logic.conjunct(limit.theorem, 1) for limit in (approach.of(difference), rest)]
    return task.done(decide(task.context, task.goal, values))
