"""Proof search. Nothing here is trusted: it can only ask the kernel."""

from ..kernel.statement import Statement
from ..kernel.theorem import Theorem
from .search import start


def prove_statement(statement: Statement) -> Theorem | None:
    context = start(statement.assumptions)
    for depth in range(4):
        if theorem := context.holds(statement.goal, depth):
            theorem = context.closed(theorem)
            assert theorem.hypotheses <= set(statement.assumptions), theorem.hypotheses - set(statement.assumptions)
            assert theorem.conclusion == statement.goal
            return theorem
    return None
