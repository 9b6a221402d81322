"""Keeping the explanations of a theorem's steps in the store. The kernel replays each line of an opened step."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from ...kernel.statement import Statement
from ...kernel.terms import Term, node
from ...provers.citing import trust
from ...records import Branch, Chain, Step, Wording
from ...status import Status
from ...store.journals import Stale, is_replaying
from .. import recall

if TYPE_CHECKING:
    from .explanation import Explanation


def _about(explanation: Explanation, *more: object) -> object:
    statement, proof = explanation.statement, explanation.proof
    titles = [getattr(source, "title", "") for source in explanation.cited]
    titles += [lemma.label for lemma in explanation.idle]
    return statement.claim, statement.given, proof.hypotheses, proof.rules, titles, *more


def kept_words(explanation: Explanation, question: str, work: Callable[[], Wording]) -> Wording:
    def job() -> Wording:
        return _words(recall.kept(question, lambda: list(work())))

    return recall.in_theorem(partial(_about, explanation, question, explanation.why), job, lambda _: True)


def kept_lines(explanation: Explanation, work: Callable[[], Chain | None]) -> Chain | None:
    from .known import known_proofs

    def job() -> Chain | None:
        cited = [proof for proof, known in known_proofs(explanation.cited).items() if known.source in explanation.cited]
        found = recall.kept("lines", lambda: _written(work()), recall.beside([explanation.proof, *cited]))
        try:
            return _chain(explanation, *found) if found else None
        except Stale:
            if is_replaying():
                raise
            return None  # lines that fail the check are not shown, and the step stands as it is

    return recall.in_theorem(partial(_about, explanation, "lines"), job, lambda _: True)


def _words(pieces: Any) -> Wording:
    if not all(isinstance(piece, str | Term) for piece in pieces):
        raise Stale
    return tuple(pieces)


def _written(chain: Chain | None) -> object:
    def step(line: Any) -> object:
        branches = [
            [b.role, b.label, b.names, b.values, b.conditions, [*map(_written, b.chains)]] for b in line.branches
        ]
        said = line.explanation
        return [line.relation, line.side, line.statement.claim, said.proof, said.told, branches]

    return chain and [chain.statement.claim, chain.start, [*map(step, chain.steps)]]


def _chain(explanation: Explanation, claim: Term, start: Term, rows: Any) -> Chain:
    """Raises unless each line is what its proof shows, from the step's own hypotheses."""
    whole, rests_on = explanation.whole, trust.rests_on(explanation.proof)
    allowed = {*whole.assumptions, *explanation.proof.hypotheses}  # `assumptions` has a conjunction only in parts
    steps: list[Step] = []
    for relation, side, shown, proof, told, parts in rows:
        line = side if relation == "holds" else node(relation, steps[-1].side if steps else start, side)
        statement = Statement(shown, whole.given)
        is_shown = line == shown or (shown.op == "implies" and line == shown.args[1])
        is_derived = trust.derives(proof, statement.goal, allowed) and {*trust.rests_on(proof)} <= {*rests_on}
        if not (is_shown and is_derived):
            raise Stale
        said = replace(explanation, statement=statement, proof=proof, claim=proof, why="", idle=(), told=_words(told))
        branches = tuple(
            Branch(role, label, (*names,), (*values,), (*conditions,), tuple(_chain(explanation, *x) for x in chains))
            for role, label, names, values, conditions, chains in parts
        )
        status = Status.FOLLOWS if trust.rests_on(proof) else Status.PROVED
        steps.append(Step(relation, side, statement, status, branches=branches, explanation=said))
    return Chain(
        Statement(claim, whole.given), start, tuple(steps), Status.FOLLOWS if rests_on else Status.PROVED, (), rests_on
    )
