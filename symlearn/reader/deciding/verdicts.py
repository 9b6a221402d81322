"""The status of one step: least context first, and for what fails, the evidence that it is a slip."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ...checking.allowance import Allowance, giving_up_within
from ...checking.inquiry import start
from ...kernel.terms import INT, Term
from ...parsing.comments import read_comment
from ...parsing.meaning.facts import Fact, Knowledge, variable_name
from ...parsing.meaning.statements import Read
from ...parsing.source.tokens import tokenise
from ...parsing.syntax.atoms import Atom
from ...refuters import Finding
from ...render.latex import latex
from ...render.text import text
from ..context.steps import Question
from .faults import is_ill_typed, scope_fault
from .instances import small_instance, worded
from .lemmas import by_lemmas, quantified
from .outcomes import Outcome, digest, numbers_of
from .posing import (
    Posed,
    Premise,
    fitting,
    is_certain,
    is_checked,
    pose,
    posed_from,
    side_conditions,
    unread_about,
    usual_ranges,
)
from .proving import Attempt, Proof, is_vacuous, leanest, proofs
from .slips import is_rounded, looks_like_a_condition, transpositions
from .suspects import Slip, find_hidden_slip, find_slip

_WORK, _ANNOTATED_WORK = 40_000, 240_000
_MOST_LIGHTER = 4
CONVINCING = 8  # instances. Fewer are often just those at which every term is 0
_UNCHECKED = {"\\approx": "an approximation", "\\propto": "a proportionality", "\\to": "a convergence"}


def decide(question: Question, seconds: float | None, *, advise: bool = False) -> Outcome:
    """With `advise`, a step that is not proved gets a comment with which it is, if one is found."""
    known, read, guesses, conflict = fitting(question)
    names = ("left", "right") if len(read.terms) > 1 else ("reads",)
    readings = dict(zip(names, map(text, read.terms), strict=False))
    if conflict and is_ill_typed(question, conflict):
        message = re.sub(r" of size (rows|cols)\(\S*\)", "", str(conflict.error))
        return Outcome("ill-typed", message, numbers_of(question, conflict.trace.facts))
    if question.role != "claim":
        return Outcome("definition", readings=readings)
    if read.error:
        return Outcome("unread", str(read.error))
    stages = (
        _stages(question, known, posed_from(question, known, read, guesses)) if is_checked(question.relation) else []
    )
    if not stages:
        sign = question.relation.sign.text
        return Outcome("unknown", f"{_UNCHECKED.get(sign, sign)} is not checked", readings=readings)
    if grave := next((caveat for caveat in stages[-1].trace.caveats if caveat.grave), None):
        return Outcome("unknown", grave.reason, readings=readings)
    allowance = Allowance(seconds, _ANNOTATED_WORK if known.annotated else _WORK * Attempt(stages[-1]).work_factor)
    outcome = Outcome("unknown", f"no verdict was reached within {allowance.limit}", is_timed=seconds is not None)
    with allowance.share():
        decision = _Decision(question, stages)
        outcome = decision.verified() or decision.unverified()
    if conflict and outcome.status in ("unknown", "tested") and _is_firm(question, conflict):
        slip = _with_shapes_mended(question, seconds)
        outcome = slip._replace(facts=numbers_of(question, conflict.trace.facts)) if slip else outcome
    if advise and outcome.status in ("follows", "unknown", "undefined"):
        outcome = outcome._replace(comment=_tried_comment(question, stages[-1], seconds))
    given = "; ".join(map(text, stages[-1].statement.given))
    return outcome._replace(readings=readings | ({"given": given} if given else {}))


def _is_firm(question: Question, conflict: Read) -> bool:
    """Whether the shapes that conflict were declared, and none was guessed."""
    trace = conflict.trace
    is_declared = any(fact.kind == "type" for fact in trace.facts)
    is_guessed = any(not caveat.routine for caveat in trace.caveats)
    return is_declared and not (question.hedge or is_guessed or trace.loosely_shaped or trace.opaque)


def _with_shapes_mended(question: Question, seconds: float | None) -> Outcome | None:
    """Its shapes conflict with those of the text. That is a slip if one transpose makes them fit, and the step hold."""
    for relation, change in islice(transpositions(question), 2):
        edited = replace(question, relation=relation, chain=(relation,), hedge="it is an edit")
        if decide(edited, seconds).status in ("proved", "follows"):
            message = "its shapes do not fit, and with that edit it is proved"
            return Outcome("suspect", message, edit=(_place_of(change.at, question), change.advice, relation.written))
    return None


def _place_of(edited: Atom, question: Question) -> int:
    return next((at for at, atom in enumerate(question.relation.atoms()) if atom is edited), 0)


def _stages(question: Question, known: Knowledge, whole: Posed | None) -> list[Posed]:
    """With its definitions folded, then unfolded, and then with all that is in doubt or merely claimed."""
    sure = known.only(fact for fact in known if fact.certain or fact.kind not in ("definition", "condition", "claim"))
    stated = known.only(fact for fact in known if not fact.steps)
    if whole is None:
        return []
    stages: list[Posed | None] = []
    is_plain = len(list(sure)) == len(list(known))
    if any(fact.kind == "definition" for fact in whole.trace.facts):
        stages.append(_certain(pose(question, known if is_plain else _with_definitions(sure, known), folded=True)))
    stages.append(_certain(whole if is_plain else pose(question, sure)))
    if any(fact.kind == "definition" for fact in whole.trace.facts) and not is_plain:
        stages.append(_usual(pose(question, known, folded=True)))
        if any(fact.steps for fact in whole.trace.facts):
            stages.append(_usual(pose(question, stated)))
    stages.append(_usual(whole.under(premise for premise in whole.premises if not premise.may_be_stale)))
    stages.append(_usual(whole))
    return list({stage.statement: stage for stage in stages[::-1] if stage}.values())[::-1]


def _with_definitions(sure: Knowledge, known: Knowledge) -> Knowledge:
    """Even a folded letter takes its sort from its definition."""
    return known.only(fact for fact in known if sure.holds(fact) or fact.kind == "definition")


def _certain(posed: Posed | None) -> Posed | None:
    return posed and posed.under(premise for premise in posed.premises if not premise.facts or premise.is_certain)


def _usual(posed: Posed | None) -> Posed | None:
    return posed and (posed if posed.known.annotated else posed.under([*posed.premises, *usual_ranges(posed)]))


class _Decision:
    def __init__(self, question: Question, stages: list[Posed]) -> None:
        self.question, self.stages = question, stages
        self.attempts = [Attempt(stage) for stage in stages]
        self.vacuous: Attempt | None = None
        self.used: tuple[Premise, ...] = ()  # by the proof whose premises may never hold

    def verified(self) -> Outcome | None:
        last, found = self.attempts[-1], None
        for attempt, proof in proofs(self.attempts):
            found = self._verified(proof, attempt) or found
            is_partial = attempt.given.guesses.folded and any(p.unstated for p in proof.posed.premises)
            if found and not (is_partial and found.status == "follows" and self.question.known.annotated):
                return found  # else a definition may yet show that each term has a value
        if found is None and self.vacuous:
            found = next(filter(None, map(self._on_its_own, self._lighter(self.vacuous.given))), None)
        if found is None and self.question.lemmas:
            found = self._verified(by_lemmas(self.question, last), last) or self._with_general_results()
        if found is None and not last.failure(1):
            found = self._look_up(0)
        if found is None and self.question.known.annotated and not last.failure(2):
            found = self._verified(last.prove(3), last) or self._look_up(1)
        return found

    def _lighter(self, posed: Posed) -> Iterator[Attempt]:
        """Doubtful facts that may never hold together: each alone of those that the proof used."""
        light, used = ([p for p in posed.premises if not p.may_be_stale], [p for p in self.used if p.may_be_stale])
        return (Attempt(posed.under([*light, one])) for one in used[::-1][: _MOST_LIGHTER * (len(used) > 1)])

    def _with_general_results(self) -> Outcome | None:
        """As hypotheses, which the provers take at the step's own terms. Definitions stay folded, as in the text."""
        stage = [stage for stage in self.stages if stage.claim == self.stages[0].claim][-1]
        results = list(quantified(self.question, stage))
        return self._on_its_own(Attempt(stage.under([*stage.premises, *results]))) if results else None

    def _on_its_own(self, attempt: Attempt) -> Outcome | None:
        if attempt.failure(1):
            return None
        return self._verified(attempt.prove(0) or attempt.prove(1), attempt)

    def _look_up(self, rest: int) -> Outcome | None:
        """The catalogue takes seconds to load, so it is asked only about a likely bound on a mean or a probability."""
        last = self.attempts[-1]
        is_about_chance = any(part.op in ("prob", "expect") for part in last.given.claim.subterms())
        is_likely = is_about_chance and last.search.passed > 1 and last.given.claim.op != "eq"
        return self._verified(last.look_up(rest), last) if is_likely or self.question.known.annotated else None

    def _verified(self, proof: Proof | None, attempt: Attempt) -> Outcome | None:
        if proof is None:
            return None
        proof = leanest(proof, attempt.given)
        if is_vacuous(proof):
            self.vacuous, self.used = attempt, proof.posed.premises
            return None
        posed = proof.posed
        facts = dict.fromkeys([*posed.trace.facts, *(fact for premise in posed.premises for fact in premise.facts)])
        defaults = [*posed.trace.caveats, *(caveat for premise in posed.premises for caveat in premise.defaults)]
        unstated = [premise.unstated for premise in posed.premises if premise.unstated]
        unstated += [caveat.reason for caveat in defaults if caveat.default]
        described = dict(self._described(posed, list(facts)))
        assumed = [why for term, why in posed.trace.assumed.items() if why]
        if any(part.op in ("expect", "variance", "covariance", "cond") for part in posed.claim.subterms()):
            assumed.append("the means that it writes are finite")
        claims = {
            fact: premise.term for premise in posed.premises for fact in premise.facts[:1] if fact.kind == "claim"
        }
        return Outcome(
            "follows" if unstated or described or not all(map(is_certain, facts)) else "proved",
            facts=numbers_of(self.question, facts),
            assumed=tuple(assumed),
            unstated=tuple(dict.fromkeys(unstated)),
            described=tuple(
                (at, name) for name, fact in described.items() for at in numbers_of(self.question, [fact]) or (-1,)
            ),
            claim=digest(posed.claim),
            premises=tuple(
                (at, digest(term)) for fact, term in claims.items() for at in numbers_of(self.question, [fact])
            ),
        )

    def _described(self, posed: Posed, facts: list[Fact]) -> Iterator[tuple[str, Fact]]:
        """The letters that were read by default, though the text says more of them."""
        for name, fact in unread_about(posed, facts):
            is_typed = any(used.name == fact.name and used.kind in ("type", "definition", "function") for used in facts)
            is_called = any(
                v.sort.kind == "function" and v.data[0] == variable_name(fact.name) for v in posed.claim.free
            )
            if fact.kind != "lapsed" and not is_typed and not (is_called and fact.name[-1] not in "_^"):
                yield name, fact

    def unverified(self) -> Outcome:
        question, last = self.question, self.attempts[-1]
        posed, finding = last.given, last.failure(2 if question.known.annotated or last.has_rare_instances else 1)
        facts = self._facts_of(posed)
        if self.vacuous and not finding:
            slip = None if question.hedge else self._slip(None, is_sure=False)
            return slip or self._contradiction(self.vacuous)
        if not finding and (passed := self._passed_by_custom()) > 1:
            return Outcome("unknown", f"no proof was found; as read it holds in {passed} instances", facts)
        if finding and is_rounded(question, posed, finding):
            return Outcome("unknown", "it holds only to the decimals shown: write \\approx", facts)
        excuse, passed = question.hedge or self._excuse(posed), last.search.passed * (not finding)
        if passed < CONVINCING and not question.hedge and (slip := self._slip(finding, is_sure=not excuse)):
            return slip if slip.edit else slip._replace(facts=facts)
        if passed >= CONVINCING and not question.hedge and (hidden := find_hidden_slip(question, self.stages[0])):
            return self._reported(hidden, "suspect")
        if passed > 1:
            if posed.trace.opaque or not all(premise.is_certain for premise in posed.premises if premise.facts):
                return Outcome("unknown", f"no proof was found; as read it holds in {passed} instances", facts)
            return Outcome("tested", f"no proof was found; it holds in {passed} instances", facts)
        if finding is None:
            if self._impossible(last):
                return self._contradiction(last)
            return Outcome("unknown", "no proof was found, and no instance could be evaluated", facts)
        fault = scope_fault(question)
        excuse = excuse or "it may be a condition, and no claim" * (
            not fault and looks_like_a_condition(question, posed)
        )
        if excuse:
            return Outcome("unknown", f"as read it fails, but {excuse}", facts, instance=worded(finding))
        return Outcome("ill-typed" if fault else "refuted", fault, facts, instance=small_instance(finding))

    def _passed_by_custom(self) -> int:
        """With random signs, say. That it fails without them is then no sign of a slip."""
        own = [a for a in self.attempts if a.given.customary and a.given.customary[0] in a.given.premises]
        return max((attempt.search.passed for attempt in own if not attempt.failure(1)), default=0)

    def _facts_of(self, posed: Posed) -> tuple[int, ...]:
        stated = (fact for premise in posed.premises if premise.is_certain for fact in premise.facts)
        return numbers_of(self.question, [*posed.trace.facts, *stated])

    def _impossible(self, attempt: Attempt) -> list[str]:
        """The side conditions that what is certain rules out."""
        posed = attempt.given
        conditions = [premise for premise in side_conditions(posed.claim) if premise.term.depth < 5]
        with giving_up_within(1_000):
            sure = posed.under(premise for premise in posed.premises if premise.is_certain)
            context = start(sure.statement.assumptions if conditions else ())
            return [premise.unstated for premise in conditions if context.holds(~premise.term)]
        return []

    def _contradiction(self, attempt: Attempt) -> Outcome:
        if needed := ", ".join(self._impossible(attempt)):
            return Outcome("undefined", f"a term has no value: that needs {needed}, which is false")
        facts = (fact for premise in attempt.given.premises for fact in premise.facts)
        return Outcome("unknown", "its hypotheses contradict each other", numbers_of(self.question, facts))

    def _excuse(self, posed: Posed) -> str:
        """What was not read and could bear on it."""
        question, known = self.question, posed.known
        for name, _ in unread_about(posed):
            return f"the text says more of {name} than was read"
        for caveat in posed.caveats:
            return caveat.reason
        if posed.trace.opaque or not all(map(is_certain, posed.trace.facts)):
            return "a part of it is not understood" if posed.trace.opaque else "a definition may be out of date"
        letters = {variable.data[0] for variable in posed.claim.free if variable.sort != INT}
        is_open = any(variable_name(name) in letters for name in posed.trace.names)
        is_open = not known.annotated and (is_open or _may_be_meant_otherwise(posed.claim))
        return question.reason or question.unread * is_open

    def _slip(self, finding: Finding | None, *, is_sure: bool) -> Outcome | None:
        """A slip is `refuted` if nothing unread could bear on it, and else `suspect`."""
        is_sure = bool(finding) and (is_sure or self.question.known.annotated and not self._is_doubted())
        slip = find_slip(self.question, self.attempts, finding, is_sure=is_sure)
        return slip and self._reported(slip, "refuted" if is_sure else "suspect")

    def _reported(self, slip: Slip, status: str) -> Outcome:
        mend, facts = slip.mend, self._facts_of(slip.shown) if slip.shown else ()
        edit = mend and (_place_of(mend.at, self.question), mend.advice, mend.result)
        instance = small_instance(slip.finding) if slip.finding else ""
        return Outcome(status, slip.evidence, facts, edit=edit, instance=instance)

    def _is_doubted(self) -> bool:
        posed = self.stages[-1]
        return bool(self.question.reason or posed.caveats or any(unread_about(posed)))


def _may_be_meant_otherwise(claim: Term) -> bool:
    """Of a claim with no letters: 0 = 1 is a contradiction arrived at, and a logarithm may have another base."""
    return any(part.op == "log" for part in claim.subterms()) or not any(side.args for side in claim.args)


def _tried_comment(question: Question, posed: Posed, seconds: float | None) -> str:
    """A comment that states what the step lacks, if the step is proved with it."""
    wanted = [
        premise.term for premise in Attempt(posed).posed.premises if not (premise.is_certain or premise.is_claimed)
    ]
    advice = [caveat.advice for caveat in posed.trace.caveats if caveat.advice]
    advice += [f"{name} \\in \\mathbb{{R}}" for name, fact in unread_about(posed) if fact.kind == "described"]
    comment = ""
    with Allowance(seconds, _WORK).share():
        proof = Attempt(posed).prove(1)
        needed = [premise.term for premise in leanest(proof, posed).posed.premises] if proof else wanted
        stated = [re.sub(r"\\(?:left|right)\b", "", latex(term)) for term in wanted if term in needed]
        written = "; ".join(dict.fromkeys([*advice, *stated]))
        facts = list(read_comment(tokenise(written)))
        if facts and all(isinstance(fact, Fact) for fact in facts):
            known = question.known.only([*question.known, *(fact for fact in facts if isinstance(fact, Fact))])
            known.annotated = True
            comment = written * (decide(replace(question, known=known), seconds).status == "proved")
    return comment
