"""Showing that hypotheses never hold together, so that nothing is proved from them."""

from collections.abc import Iterator
from itertools import combinations

from ..kernel.build import FALSE, TRUE, all_of, eq, flattened, range_of
from ..kernel.statement import Statement
from ..kernel.terms import Term, node
from ..provers.context import Context
from ..provers.knowledge import is_arithmetic
from ..provers.search import start
from ..theories.laws import stated_in


def is_absurd(statement: Statement, context: Context, effort: int) -> bool:
    """Outright, then by denying one of them, and then by proving the opposite of one from the others."""
    if not effort and _has_two_laws(statement, context):
        return True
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


def _has_two_laws(statement: Statement, context: Context) -> bool:
    """Densities apart, no law has two names, or two lists of parameters."""
    laws = [stated for hypothesis in statement.given for stated in stated_in(hypothesis)]
    plain = [law for law in laws if law.guard == TRUE and not law.varies and not law.named.is_density]
    pairs = ((a.named, b.named) for a, b in combinations(plain, 2) if a.variable == b.variable and a.named != b.named)
    return any(a.name != b.name or context.holds(~all_of(map(eq, a.parameters, b.parameters)), 1) for a, b in pairs)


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
