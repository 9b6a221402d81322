"""Statements that are taken on trust. The kernel has them as hypotheses, which it never discharges.

Each such hypothesis is an instance of the statement, marked with its name. So what rests on one cannot pass for proved.
"""

from collections.abc import Collection, Iterable
from functools import reduce

from ...kernel import logic
from ...kernel.binding import bind
from ...kernel.build import TRUE, in_order
from ...kernel.statement import Statement
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ..derived_rules import attempt, backwards, cut, forwards

_ROLE = "trusted"


def is_trusted(hypothesis: Term) -> bool:
    return hypothesis.op == "named" and hypothesis.data[0] == _ROLE


def on_trust(statement: Statement, name: str) -> Theorem:
    """The statement's goal, from its assumptions and from the statement itself."""
    formula = reduce(lambda claim, assumption: assumption >> claim, statement.assumptions[::-1], statement.goal)
    premises = map(logic.assume, statement.assumptions)
    return in_general(reduce(logic.modus_ponens, premises, _assumed(formula, name)))


def _assumed(formula: Term, name: str) -> Theorem:
    marked = node("named", formula, data=(_ROLE, name))
    return forwards(logic.unfold(marked), logic.assume(marked))


def in_general(theorem: Theorem) -> Theorem:
    """With each trusted instance assumed for all values of its letters, so that those stay arbitrary."""
    for hypothesis in in_order(filter(is_trusted, theorem.hypotheses)):
        formula, names = hypothesis.args[0], list[Term]()
        for name in in_order(formula.free):
            if (function := attempt(bind, name, formula)) is not None:
                formula, names = node("forall", function), [name, *names]
        if names:
            instance = reduce(logic.specialise, names, _assumed(formula, hypothesis.data[1]))
            theorem = cut(theorem, backwards(logic.unfold(hypothesis), instance))
    return theorem


def rests_on(theorem: Theorem | None) -> tuple[str, ...]:
    """The names of the trusted statements among its hypotheses."""
    return tuple(sorted({h.data[1] for h in theorem.hypotheses if is_trusted(h)})) if theorem else ()


def also_on(theorem: Theorem, names: Iterable[str]) -> Theorem:
    """The theorem, resting on these too: a written proof is as weak as any line of it, needed or not."""
    marks = [_assumed(TRUE, name) for name in sorted(set(names).difference(rests_on(theorem)))]
    return logic.conjunct(logic.conjoin(theorem, *marks), 0) if marks else theorem


def derives(theorem: Theorem | None, goal: Term, assumptions: Collection[Term]) -> bool:
    """Whether it concludes the goal from no more than these and what is trusted."""
    if theorem is None or theorem.conclusion != goal:
        return False
    return all(hypothesis in assumptions or is_trusted(hypothesis) for hypothesis in theorem.hypotheses)
