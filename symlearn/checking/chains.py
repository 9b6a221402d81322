"""Checking a derivation line by line, and joining the lines into one proof."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from ..kernel import logic
from ..kernel.build import TRUE, in_order, surely
from ..kernel.definedness import defined
from ..kernel.definitions import plain
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from ..provers.citing import trust
from ..provers.citing.citations import Lemma
from ..provers.context import Context
from ..provers.derived_rules import attempt, conjuncts, cut, follows, instantiate
from ..provers.probability.copies import defining, without_copy
from ..records import Branch, Chain, Step
from ..render.text import text
from ..status import Status, weakest
from ..theories.probability.measurability import components
from . import recall
from .allowance import STEP_WORK, Allowance, giving_up_within
from .arguments import facts_from
from .branches import Argument, Unfit
from .decision import Decision, is_derived
from .inquiry import Inquiry, conclude, start
from .lines import Script, as_far_as_read
from .reasons.explanation import Explanation
from .registry import library
from .scopes import Scope, Shown
from .sources import Instance, induction_hypothesis, lemmas

if TYPE_CHECKING:
    from .theorem import Result

_TESTING_WORK = 12_000


@dataclass(frozen=True)
class Checked:
    """A citation needs only the proof. The search for an instance of the hypotheses waits until a user asks."""

    chain: Chain
    proof: Theorem | None
    failure: Decision | None
    used: tuple[object, ...] = ()  # the theorems and derivations that it cites
    shown: Shown | None = None  # in place of the proof, for a chain inside an argument
    inherits_fault: bool = False  # whether it has the fault of a line that was written inside one of its arguments

    def judge(self) -> Decision:
        return _decide(self.chain.statement, self.proof, self.used, self.failure)


@dataclass(frozen=True)
class _Outcome:
    """Of one line."""

    inquiry: Inquiry
    failure: Decision | None
    branches: tuple[Branch, ...] = ()
    used: tuple[object, ...] = ()
    by_hypothesis: bool = False  # whether it uses the induction hypothesis, cited or not
    inherits_fault: bool = False
    explanation: Explanation | None = None


def check_or_recall(script: Script, timeout: float | None, own: Sequence[Result]) -> Checked:
    """The store keeps only what is proved outright: a forged proof could rest on trust in anything."""

    def about() -> object:
        return timeout, script.hypotheses, [script.claim_at(place) for place in range(len(script.lines))]

    def is_proved(checked: Checked) -> bool:
        return {checked.chain.status, *(step.status for step in checked.chain.every_step())} == {Status.PROVED}

    return recall.in_theorem(about, partial(check_script, script, timeout, own), is_proved)


def check_script(script: Script, timeout: float | None, own: Sequence[Result]) -> Checked:
    """Only the means in the statement are assumed finite: a line between must show that its own are."""
    statement, outer = script.statement, script.scope
    whole = Inquiry(statement, context=outer.context if outer else None)
    outcomes: list[_Outcome] = []
    for place in range(len(script.lines)):
        step = script.step(place)
        if place == 0 or step.given != outcomes[-1].inquiry.statement.given:
            scope = _scope(script, step, whole)
        elif means := _means_shown(outcomes[-1], scope.context):
            scope = replace(scope, context=scope.context.having(*means))
        outcomes.append(_check_line(script, place, scope, timeout, own))
    steps = [_step(script, place, outcome) for place, outcome in enumerate(outcomes)]
    inquiries, proof, shown = [outcome.inquiry for outcome in outcomes], None, None
    if steps and all(step.status.is_derived for step in steps):
        join = partial(recall.theorems, statement.claim, whole.context)
        if outer:
            found = join(lambda: attempt(_shown, script, inquiries, whole) or ())
            shown = Shown(*filter(None, found)) if found else None
        elif not is_derived(statement, proof := join(lambda: [attempt(_joined, script, inquiries, whole)])[0]):
            proof = None
        trusted = [name for x in inquiries for theorem in (x.defined, x.claim) for name in trust.rests_on(theorem)]
        proof = proof and trust.also_on(proof, trusted)
        shown = shown and Shown(shown.defined, trust.also_on(shown.claim, trusted))
    failure = None if proof or shown else _failure(statement, steps, outcomes)
    used = tuple(dict.fromkeys(source for outcome in outcomes for source in outcome.used))
    cites = [cite for step in steps for cite in step.cites if isinstance(cite, Chain)]
    cites += [x for step in steps for branch in step.branches for inner in branch.chains for x in inner.lemmas]
    earlier = tuple(dict.fromkeys(chain for cite in cites for chain in (*cite.lemmas, cite)))
    rests_on = trust.rests_on(shown.claim if shown else proof)
    status = failure.status if failure is not None else Status.FOLLOWS if rests_on else Status.PROVED
    chain = Chain(statement, script.sides[0], tuple(steps), status, earlier, rests_on, typed=script.typed)
    return Checked(chain, proof, failure, used, shown, any(outcome.inherits_fault for outcome in outcomes))


def check_on_trust(script: Script, name: str, timeout: float | None) -> Checked:
    """No proof is looked for. Unless a counterexample is found, the statement may be cited."""
    statement = script.statement
    inquiry = _tested(statement, timeout)
    if inquiry.search.finding:
        failure, proof = as_far_as_read(inquiry.failure(), script.translator), None
    else:
        passed, proof = inquiry.search.passed, trust.on_trust(statement, name)
        reason = "it is taken on trust" + f"; it holds in {passed} instance{'s' * (passed != 1)}" * bool(passed)
        failure = Decision(Status.TESTED if passed else Status.UNKNOWN, reason, statement, instances=passed)
    relation = script.relation(len(script.lines))
    step = Step(relation, script.sides[-1], statement, failure.status, failure=failure.explanation)
    chain = Chain(statement, script.sides[0], (step,), failure.status, on_trust=bool(proof), typed=script.typed)
    return Checked(chain, proof, failure)


def _tested(statement: Statement, timeout: float | None) -> Inquiry:
    """After a search for a counterexample alone."""
    inquiry, allowance = Inquiry(statement), Allowance(timeout, _TESTING_WORK)
    for effort in range(3):
        with allowance.share():
            _ = inquiry.search.finding or inquiry.search.run(effort)
    return inquiry


def _scope(script: Script, step: Statement, whole: Inquiry) -> Scope:
    """What is in force at a line, the hypotheses about parameters included."""
    parameters = _parameters(script, step)
    if script.scope:
        return replace(script.scope.assuming((), parameters.assumptions), given=step.given)
    assumed = tuple(dict.fromkeys([*script.statement.assumptions, *parameters.assumptions]))
    return Scope(start(assumed) if parameters.given else whole.context, script.translator, step.given, assumed)


def _check_line(script: Script, place: int, scope: Scope, timeout: float | None, own: Sequence[Result]) -> _Outcome:
    line, step = script.lines[place], script.step(place)
    argument = Argument(partial(check_script, timeout=timeout, own=own), line.using)
    facts: Sequence[Theorem] = ()
    if line.by:
        try:
            facts = facts_from(argument, scope, script.claim_at(place), line.by)
        except Unfit as error:
            argument.failures.append(Decision(Status.UNKNOWN, str(error), step))
    branches = tuple(argument.branches)
    if argument.failure is not None:
        return _without_argument(script, step, argument.failure, branches, timeout)
    using = lemmas(line.using, script.translator, script.expressions, step.variables, scope.hypothesis)
    for lemma in using:
        lemma.proof()  # not on this step's clock
    known = partial(_library, scope, step, about=script.expressions, own=own)
    found = {fact.conclusion: fact for fact in map(scope.guarded, facts)}
    inquiry = Inquiry(step, using=using, library=known, context=scope.knowing(facts).context)
    inquiry.claim, inquiry.defined = found.get(step.claim), found.get(defined(step.claim))
    recall.settle(inquiry, partial(inquiry.run, Allowance(timeout, STEP_WORK), expect_proof=True))
    trusted = [name for branch in branches for chain in branch.chains for name in chain.rests_on]
    inquiry.claim = inquiry.claim and trust.also_on(inquiry.claim, trusted)
    proof = inquiry.proof()
    if trust.rests_on(proof):  # what is trusted may be false, and this line may show it
        with giving_up_within(_TESTING_WORK // 8):
            inquiry.search.run(1)
    is_sound = trust.derives(proof, step.goal, scope.assumed) and not (trust.rests_on(proof) and inquiry.search.finding)
    failure = None if is_sound else as_far_as_read(inquiry.failure(script.barred(place)), script.translator)
    if failure is not None and script.is_obligation:  # an edit is no help to someone who did not write the claim
        failure = replace(failure, suggest=lambda: None)
    used = [*argument.used, *(lemma.source for lemma in inquiry.citing.used)]
    sources = tuple(source for source in used if source is not induction_hypothesis)
    idle = () if used or line.by else [x for x in using if (shown := x.proof()) and not trust.rests_on(shown)]
    said = (
        Explanation(step, proof, inquiry.claim, line.why, sources, own, idle)
        if is_sound and proof and inquiry.claim
        else None
    )
    by_hypothesis = bool(said and not line.by and _uses_hypothesis(script, place, scope, said))
    return _Outcome(inquiry, failure, branches, sources, by_hypothesis, explanation=said)


def _without_argument(
    script: Script, step: Statement, failure: Decision, branches: tuple[Branch, ...], timeout: float | None
) -> _Outcome:
    """A line whose argument failed. Unless a line inside is at fault, it takes a counterexample of its own."""
    if failure.status.is_fault:
        return _Outcome(Inquiry(step), failure, branches, inherits_fault=True)
    inquiry = _tested(step, timeout)
    if inquiry.search.finding and (own := as_far_as_read(inquiry.failure(), script.translator)).status.is_fault:
        reason = f"{own.reason.rstrip('.')}. The argument fails too: {failure.reason}"
        failure = Decision(own.status, reason, step, finding=own.finding)
    return _Outcome(inquiry, failure, branches)


def _uses_hypothesis(script: Script, place: int, scope: Scope, said: Explanation) -> bool:
    """Arithmetic is handed more facts than it needs, so the line must replace a side of the hypothesis, and need it."""
    if not scope.hypothesis or surely(claim := scope.hypothesis.statement.claim) not in said.proof.hypotheses:
        return False
    before, after = (set(plain(side).subterms()) for side in script.sides[place : place + 2])
    replaces = script.is_obligation or any(side in before - after for side in plain(claim).args if side.op != "num")
    return replaces and said.needs(claim)


def _library(scope: Scope, step: Statement, rest: bool, about: Sequence[object], own: Sequence[Result]) -> list[Lemma]:
    return [*([scope.hypothesis] if scope.hypothesis and not rest else []), *library(rest, about, own, step)]


def _decide(
    statement: Statement, proof: Theorem | None, used: tuple[object, ...], failure: Decision | None
) -> Decision:
    inquiry = Inquiry(statement)
    instances = recall.require_consistent(inquiry)
    if failure is not None:
        return failure
    assert proof
    return inquiry.certified(proof, used, instances)


def _means_shown(outcome: _Outcome, context: Context) -> list[Theorem]:
    """The means whose existence it took a citation or an argument to show. The next line starts from them."""
    inquiry = outcome.inquiry
    parts = conjuncts(inquiry.defined) if inquiry.defined and (inquiry.citing.used or outcome.branches) else ()
    means = [part for part in parts if part.conclusion.op == "integrable"]
    is_routine = recall.kept((), lambda: [bool(context.holds(mean.conclusion)) for mean in means]) if means else ()
    return [mean for mean, routine in zip(means, is_routine, strict=True) if not routine]


def _parameters(script: Script, step: Statement) -> Statement:
    """The hypotheses of a line that are about parameters yet to be chosen."""
    return Statement(TRUE, tuple(h for h in step.given if h not in script.statement.given))


def _step(script: Script, place: int, outcome: _Outcome) -> Step:
    line, inquiry, failure = script.lines[place], outcome.inquiry, outcome.failure
    sources = [lemma.source for lemma in inquiry.citing.used]
    sources = sources or [
        instance.source
        for instance in line.using
        if not line.by and (failure is not None or _is_proved(instance, script))
    ]
    sources += [induction_hypothesis] * (outcome.by_hypothesis and not line.why and not sources)
    cites = tuple(dict.fromkeys(source._citation() for source in sources))
    is_trusting = trust.rests_on(inquiry.claim) or trust.rests_on(inquiry.defined)
    return Step(
        line.relation,
        script.sides[place + 1],
        inquiry.statement,
        failure.status if failure is not None else Status.FOLLOWS if is_trusting else Status.PROVED,
        line.why,
        cites,
        (line.chosen,) if line.chosen else (),
        "" if failure is None else failure.explanation,
        inquiry.claim.rules if inquiry.claim else (),
        outcome.branches,
        outcome.explanation,
    )


def _is_proved(instance: Instance, script: Script) -> bool:
    if instance.source is induction_hypothesis:
        return True
    proofs = [lemma.proof() for lemma in instance.source._for(script.expressions)._lemmas()]
    return all(proof and not trust.rests_on(proof) for proof in proofs)


def _failure(statement: Statement, steps: list[Step], outcomes: list[_Outcome]) -> Decision:
    if not steps:
        return Decision(Status.UNKNOWN, "there is no step yet; to check the start as a claim, add .holds()", statement)
    status = weakest(step.status for step in steps)
    if status.is_derived:
        return Decision(Status.UNKNOWN, "each step is proved, but they could not be joined", statement)
    place = [step.status for step in steps].index(status)
    failure = outcomes[place].failure
    assert failure is not None
    reason = f"step {place + 1}, {text(steps[place].statement.claim)}: {steps[place].failure}"
    instances = failure.instances or outcomes[place].inquiry.search.passed
    return Decision(status, reason, statement, finding=failure.finding, instances=instances)


def _joined(script: Script, inquiries: list[Inquiry], whole: Inquiry) -> Theorem:
    has_value, claim = _linked(script, inquiries, whole.context)
    return _without_copies(script, conclude(whole.context, script.statement, has_value, claim))


def _shown(script: Script, inquiries: list[Inquiry], whole: Inquiry) -> Shown:
    """A chain inside an argument stays at its outcome, so that a letter in it can still be made arbitrary."""
    if not script.copies:
        return _linked(script, inquiries, whole.context)
    context, claim = whole.context.having(_joined(script, inquiries, whole)), script.statement.claim
    return Shown(context.prove(defined(claim)), context.prove(claim))


def _linked(script: Script, inquiries: list[Inquiry], context: Context) -> Shown:
    so_far: Theorem | None = None
    links = []
    for place, (line, inquiry) in enumerate(zip(script.lines, inquiries, strict=True)):
        assert inquiry.claim and inquiry.defined
        shown = Shown(inquiry.defined, inquiry.claim)
        links.append(script.scope.unguarded(shown) if script.scope else shown)
        link = links[-1].claim
        if line.chosen:
            so_far, link = _chosen(script, place, inquiry, so_far)
        so_far = link if so_far is None else _transitive(script.statement_to(place + 1).claim, so_far, link)
    assert so_far
    for inquiry in inquiries:
        context.session.opened |= inquiry.context.session.opened
    has_value = defined(script.statement.claim)
    ends = [link.defined for link in (links[0], links[-1]) if inquiries[0].statement.given == script.statement.given]
    if ends and ends[0].conclusion == has_value:
        return Shown(ends[0], so_far)
    knowing = context.having(*ends)
    return Shown(knowing.holds(has_value) or knowing.prove(has_value, 2), so_far)


def _without_copies(script: Script, theorem: Theorem) -> Theorem:
    for copy, original, others in script.copies:
        names = components(copy)
        known = Statement(TRUE, tuple(h for h in script.in_force(len(script.lines)) if h.free.isdisjoint(names)))
        context = start([*known.assumptions, *defining(copy, original, others)])
        theorem = without_copy(context, theorem, copy, original, others)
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
    later = Statement(script.statement.claim, script.in_force(place + 1))
    outer = script.scope.context if script.scope else start(later.assumptions)
    outer.session.opened = context.session.opened

    def at_value(theorem: Theorem) -> Theorem:
        there = instantiate(context.closed(theorem), values)
        wanted = (hypothesis for hypothesis in in_order(there.hypotheses) if not trust.is_trusted(hypothesis))
        return cut(there, *(outer.prove(hypothesis, 2) for hypothesis in wanted))

    return at_value(so_far), at_value(next(conjuncts(inquiry.claim)))
