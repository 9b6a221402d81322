"""From the outcomes of a document's steps to their statuses, which depend on each other."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from ...parsing.meaning.facts import Fact
from ..context.steps import Edit, Question, Step
from ..deciding.outcomes import Outcome, facts_of
from ..deciding.posing import is_certain

FAULTS = ("refuted", "suspect", "ill-typed")
MAX_ROUNDS = 6  # of deciding again, after which a step is decided with no earlier step at all


class Conclusions:
    def __init__(self, steps: list[Step]) -> None:
        self.steps, self.rounds = steps, 0
        self.decided: dict[int, tuple[Question, Outcome]] = {}
        self.faulty: set[int] = set()
        self.used: set[int] = set()  # the steps that others follow from

    def undecided(self) -> Iterator[tuple[int, Question]]:
        """A step that is at fault is never used, even if it is waived: from it, other faults would follow."""
        self.rounds += 1
        for at, step in enumerate(self.steps):
            asked = step.question or (step.waived if at in self.used else None)
            question, outcome = self.decided.get(at, (asked, None))
            if question and (outcome is None or self._is_tainted(at, question, outcome)):
                yield at, self._without_faults(question) if outcome else question

    def as_far_as(self, outcome_of: Callable[[int, Question], Outcome | None]) -> set[int]:
        """Settle the steps with the outcomes that there are so far. Gives the steps that lack one."""
        lacking: set[int] = set()
        while waiting := [(at, question) for at, question in self.undecided() if at not in lacking]:
            for at, question in waiting:
                if outcome := outcome_of(at, question):
                    self.record(at, question, outcome)
                else:
                    lacking.add(at)
                    self.decided.pop(at, None)
        self.settle()
        return {at for at in lacking if not self.steps[at].waived}

    def _is_tainted(self, at: int, question: Question, outcome: Outcome) -> bool:
        if not self.faulty:
            return False
        facts = facts_of(question)
        used = [facts[number] for number in outcome.facts] if outcome.status in ("proved", "follows") else facts
        return question.role == "claim" and any(self.faulty.intersection(fact.steps) for fact in used)

    def _without_faults(self, question: Question) -> Question:
        def is_sound(steps: tuple[int, ...]) -> bool:
            return not steps or self.rounds <= MAX_ROUNDS and not self.faulty.intersection(steps)

        known = question.known.only(fact for fact in question.known if is_sound(fact.steps))
        return replace(question, known=known, lemmas=tuple(lemma for lemma in question.lemmas if is_sound(lemma.steps)))

    def record(self, at: int, question: Question, outcome: Outcome) -> None:
        self.decided[at] = question, outcome
        if outcome.status in FAULTS:
            self.faulty.add(at)
        elif outcome.status == "follows" and outcome.facts:
            facts = facts_of(question)
            self.used.update(number for fact in outcome.facts for number in facts[fact].steps)

    def settle(self) -> None:
        """A theorem rests on its proof, which comes later, so the steps are gone through twice."""
        for _ in range(2):
            for at, (question, outcome) in sorted(self.decided.items()):
                if not self.steps[at].waived:
                    self._settle(self.steps[at], question, outcome)

    def _settle(self, step: Step, question: Question, outcome: Outcome) -> None:
        facts = facts_of(question) if outcome.facts or outcome.premises or outcome.described else []
        step.readings = dict(outcome.readings)
        if outcome.status == "definition" or question.role == "given" and outcome.status != "ill-typed":
            return
        step.status, step.message, step.instance = outcome.status, outcome.message, outcome.instance
        step.facts, step.assumed = tuple(facts[number] for number in outcome.facts), tuple(outcome.assumed)
        step.comment = outcome.comment
        if outcome.edit:
            atom = next(islice(question.relation.atoms(), outcome.edit[0], None))
            step.edit = Edit(atom.place if atom.place.file else step.place, *outcome.edit[1:])
        if outcome.status == "follows":
            read_as = {facts[number]: digest for number, digest in outcome.premises}
            open_facts = [
                fact for fact in step.facts if not (is_certain(fact) or self._is_proved(fact, read_as, question))
            ]
            named = [f"{fact.text} ({fact.place.seen_from(step.place)})" for fact in open_facts]
            places = [
                (name, facts[at].place.seen_from(step.place) if at >= 0 else "the text")
                for at, name in outcome.described
            ]
            defaults = [f"the usual reading of {name}, of which {place} says more" for name, place in places]
            step.rests_on = tuple(dict.fromkeys([*named, *outcome.unstated, *defaults]))
            step.status = "follows" if step.rests_on else "proved"

    def _is_proved(self, fact: Fact, read_as: dict[Fact, str], user: Question) -> bool:
        """Whether an earlier step was proved as it was read here, from nothing but what is certain here too."""
        if len(fact.steps) != 1 or self.steps[fact.steps[0]].status != "proved":
            return False
        earlier = self.steps[fact.steps[0]]
        sure = {(known.kind, known.subject, known.tree) for known in user.known if is_certain(known) or known.steps}
        is_in_force = all((used.kind, used.subject, used.tree) in sure for used in earlier.facts)
        return is_in_force and read_as.get(fact) == self.decided[fact.steps[0]][1].claim
