"""Showing that hypotheses never hold together, so that nothing is proved from them."""

from collections.abc import Iterator

from ..kernel.build import FALSE, flattened, range_of
from ..kernel.statement import Statement
from ..kernel.terms import Term, node
from ..provers.context import Context
from ..provers.knowledge import is_arithmetic
from ..provers.search import start


def is_absurd(statement: Statement, context: Context, effort: int) -> bool:
    """Outright, then by denying one of them, and then by proving the opposite of one from the others."""
    if effort < 2:
        goals = [~h for h in statement.given if is_arithmetic(h) or range_of(h)] if effort else [FALSE]
        return any(context.holds(goal, 1) for goal in goals)
    hypotheses = [part for given in statement.given for part in flattened(given, "and")]
    for depth in (1, 2):
        for hypothesis in hypotheses:
            others = start([assumption for assumption in statement.assumptions if assumption != hypothesis])
            if any(others.holds(opposite, depth) for opposite in _opposites(hypothesis)):
                return True
    return False


def _opposites(hypothesis: Term) -> Iterator[Term]:
    """Conditions that each rule it out."""
    if hypothesis.op != "eq":
        yield hypothesis.args[0] if hypothesis.op == "not" else ~hypothesis
        return
    left, right = hypothesis.args
    if left.sort.shape and left.sort.shape[0] == left.sort.shape[1]:
        left, right = node("trace", left), node("trace", right)
    if left.sort.scalar:
        yield from (left < right, right < left)
