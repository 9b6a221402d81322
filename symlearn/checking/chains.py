"""Checking a derivation line by line, and joining the lines into one proof."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from ..kernel import logic
from ..kernel.build import TRUE, in_order
from ..kernel.definedness import defined
from ..kernel.statement import Statement
from ..kernel.terms import Term, node
from ..kernel.theorem import Theorem
from ..provers.derived_rules import attempt, conjuncts, cut, follows, instantiate
from ..provers.probability.copies import without_copy
from ..records import Chain, Step
from ..render.text import text
from ..status import Status, weakest
from ..theories.probability.measurability import components
from .allowance import STEP_WORK, Allowance
from .decision import Decision
from .inquiry import Inquiry, conclude, start
from .lines import Script, as_far_as_read
from .reasons import reason_from
from .registry import library
from .sources import Instance, lemmas

if TYPE_CHECKING:
    from .theorem import Result


@dataclass(frozen=True)
class Checked:
    """A citation needs only the proof. The search for an instance of the hypotheses waits until a user asks."""

    chain: Chain
    proof: Theorem | None
    judge: Callable[[], Decision]


def check_script(script: Script, timeout: float | None, own: Sequence[Result]) -> Checked:
    """Only the means in the statement are assumed finite: a line between must show that its own are."""
    statement = script.statement
    whole = Inquiry(statement)
    steps: list[Step] = []
    inquiries: list[Inquiry] = []
    for place, line in enumerate(script.lines):
        step = Statement(script.claim_at(place), script.in_force(place))
        if place == 0 or step.given != steps[-1].statement.given:
            parameters = _parameters(script, step)
            context = (
                start(dict.fromkeys([*statement.assumptions, *parameters.assumptions]))
                if parameters.given
                else whole.context
            )
        elif means := _means_shown(inquiries[-1]):
            context = context.having(*means)
        using = lemmas(line.using, script.translator, script.expressions)
        for lemma in using:
            lemma.proof()  # not on this step's clock
        known = partial(library, about=script.expressions, own=own)
        inquiry = Inquiry(step, using=using, library=known, context=context)
        inquiry.run(Allowance(timeout, STEP_WORK), expect_proof=True)
        inquiries.append(inquiry)
        steps.append(_step(script, place, inquiry))
    each_is_proved = bool(steps) and all(step.status is Status.PROVED for step in steps)
    proof = attempt(_joined, script, inquiries, whole) if each_is_proved else None
    proof = proof if proof and statement.is_proved_by(proof) else None
    failure = None if proof else _failure(statement, steps, inquiries)
    used = tuple(dict.fromkeys(lemma.source for inquiry in inquiries for lemma in inquiry.citing.used))
    cites = [cite for step in steps for cite in step.cites if isinstance(cite, Chain)]
    earlier = tuple(dict.fromkeys(chain for cite in cites for chain in (*cite.lemmas, cite)))
    status = Status.PROVED if failure is None else failure.status
    chain = Chain(statement, script.sides[0], tuple(steps), status, earlier)
    return Checked(chain, proof, partial(_decide, statement, proof, used, failure))


def _decide(
    statement: Statement, proof: Theorem | None, used: tuple[object, ...], failure: Decision | None
) -> Decision:
    inquiry = Inquiry(statement)
    inquiry.require_consistent()
    if failure is not None:
        return failure
    assert proof
    return inquiry.certified(proof, used)


def _means_shown(inquiry: Inquiry) -> list[Theorem]:
    """The means whose existence it took a citation to show. The next line starts from them."""
    parts = conjuncts(inquiry.defined) if inquiry.defined and inquiry.citing.used else ()
    return [part for part in parts if part.conclusion.op == "integrable" and not inquiry.context.holds(part.conclusion)]


def _is_certified(script: Script, inquiry: Inquiry) -> bool:
    """Whether the kernel has proved this very line, from no more than the whole chain may assume."""
    step, proof = inquiry.statement, inquiry.proof()
    allowed = {*script.statement.assumptions, *_parameters(script, step).assumptions}
    return proof is not None and proof.conclusion == step.goal and proof.hypotheses <= allowed


def _parameters(script: Script, step: Statement) -> Statement:
    """The hypotheses of a line that are about parameters yet to be chosen."""
    return Statement(TRUE, tuple(h for h in step.given if h not in script.statement.given))


def _step(script: Script, place: int, inquiry: Inquiry) -> Step:
    line = script.lines[place]
    failure = None if _is_certified(script, inquiry) else as_far_as_read(inquiry.failure(), script.translator)
    sources = [lemma.source for lemma in inquiry.citing.used]
    sources = sources or [
        instance.source for instance in line.using if failure is not None or _is_proved(instance, script)
    ]
    cites = tuple(dict.fromkeys(source._citation() for source in sources))
    return Step(
        line.relation,
        script.sides[place + 1],
        inquiry.statement,
        Status.PROVED if failure is None else failure.status,
        line.why or (reason_from(inquiry.claim) if inquiry.claim and not cites else ""),
        cites,
        (line.chosen,) if line.chosen else (),
        "" if failure is None else failure.explanation,
        inquiry.claim.rules if inquiry.claim else (),
    )


def _is_proved(instance: Instance, script: Script) -> bool:
    return all(lemma.proof() for lemma in instance.source._for(script.expressions)._lemmas())


def _failure(statement: Statement, steps: list[Step], inquiries: list[Inquiry]) -> Decision:
    if not steps:
        return Decision(Status.UNKNOWN, "there is no step yet; to check the start as a claim, add .holds()", statement)
    status = weakest(step.status for step in steps)
    if status is Status.PROVED:
        return Decision(Status.UNKNOWN, "each step is proved, but they could not be joined", statement)
    place = [step.status for step in steps].index(status)
    search = inquiries[place].search
    reason = f"step {place + 1}, {text(steps[place].statement.claim)}: {steps[place].failure}"
    finding = None if status is Status.UNKNOWN else search.finding
    return Decision(status, reason, statement, finding=finding, instances=search.passed)


def _joined(script: Script, inquiries: list[Inquiry], whole: Inquiry) -> Theorem:
    so_far: Theorem | None = None
    for place, (line, inquiry) in enumerate(zip(script.lines, inquiries, strict=True)):
        assert inquiry.claim
        link = inquiry.claim
        if line.chosen:
            so_far, link = _chosen(script, place, inquiry, so_far)
        so_far = link if so_far is None else _transitive(script.statement_to(place + 1).claim, so_far, link)
    assert so_far
    context = whole.context
    for inquiry in inquiries:
        context.session.opened |= inquiry.context.session.opened
    shown = [inquiry.defined for inquiry in (inquiries[0], inquiries[-1]) if inquiry.defined]
    knowing = context.having(*(part for part in shown if inquiries[0].statement.given == script.statement.given))
    has_value = knowing.holds(defined(script.statement.claim)) or knowing.prove(defined(script.statement.claim), 2)
    return _without_copies(script, conclude(context, script.statement, has_value, so_far))


def _without_copies(script: Script, theorem: Theorem) -> Theorem:
    for copy, original, others in script.copies:
        names = components(copy)
        known = Statement(TRUE, tuple(h for h in script.in_force(len(script.lines)) if h.free.isdisjoint(names)))
        defining = node("same_law", copy, original), node("independent", copy, others)
        theorem = without_copy(start([*known.assumptions, *defining]), theorem, copy, original, others)
    return theorem


def _transitive(goal: Term, first: Theorem, second: Theorem) -> Theorem:
    if goal.op == "eq":
        return logic.transitive(first, second)
    sides = [side for link in (first, second) for side in link.conclusion.args if side.op != "num"]
    return follows(goal, first, second, *sides)


def _chosen(script: Script, place: int, inquiry: Inquiry, so_far: Theorem | None) -> tuple[Theorem, Theorem]:
    """The chain so far, and the value of its last side, at the chosen value of the parameter."""
    line, context = script.lines[place], inquiry.context
    assert line.chosen and so_far and inquiry.claim
    values = dict([line.chosen])
    outer = start(Statement(script.statement.claim, script.in_force(place + 1)).assumptions)
    outer.session.opened = context.session.opened

    def at_value(theorem: Theorem) -> Theorem:
        there = instantiate(context.closed(theorem), values)
        return cut(there, *(outer.prove(hypothesis, 2) for hypothesis in in_order(there.hypotheses)))

    return at_value(so_far), at_value(next(conjuncts(inquiry.claim)))
