"""A problem: its goals, its hypotheses and its macros."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from ..kernel.build import ONE
from ..kernel.terms import INT, Term
from ..parsing.comments import read_comment
from ..parsing.errors import DocumentError
from ..parsing.meaning.facts import Fact, Knowledge, variable_name
from ..parsing.source.arguments import Macro
from ..parsing.source.files import project_of, read_text
from ..parsing.source.passages import Source, tokens_of
from ..parsing.source.tokens import tokenise
from ..parsing.syntax.tree import bound_names, key
from ..reader.context.document import Document, Goal, read_document
from ..reader.context.scopes import restricts
from ..reader.context.steps import Question
from ..reader.deciding.instances import small_instance
from ..reader.deciding.posing import Posed, is_checked, posed_from, read_as_best, unread_about
from ..reader.deciding.proving import Attempt

REMARKS = ("described", "obscure", "lapsed")
_ASKING = re.compile(r"(?:Show|Prove|Deduce|Verify|Conclude)\b(?!.*\b(?:if|when|for)\b)")


@dataclass(frozen=True)
class Problem:
    name: str
    questions: tuple[Question, ...]  # one for each goal
    facts: tuple[Fact, ...]
    remarks: tuple[Fact, ...]  # what its text says of the letters, and was not read
    macros: dict[str, Macro]
    warnings: tuple[str, ...]  # for its author
    words: frozenset[str]  # of its text, which a student may copy

    @property
    def goals(self) -> tuple[str, ...]:
        return tuple(question.relation.written for question in self.questions)

    @cached_property
    def letters(self) -> frozenset[str]:
        asked = (question.known.unfolded(question.relation.tree) for question in self.questions)
        return frozenset[str]().union(*asked, *(fact.names for fact in self.facts))


def posed_goal(question: Question) -> Posed:
    read, guesses = read_as_best(question, question.known)
    posed = posed_from(question, question.known, read, guesses)
    grave = next((caveat.reason for caveat in read.trace.caveats if caveat.grave), "")
    if posed is None or grave or not is_checked(question.relation):
        cause = read.error or grave or f"{question.relation.sign.text} is not checked"
        raise DocumentError(f"{_at(question)}: the goal cannot be read: {cause}")
    return posed


def _at(question: Question) -> str:
    place = question.relation.sign.place
    return f"{place.file}:{place.line}"


def read_problem(path: Path, preambles: Sequence[Path] = (), roots: Sequence[Path] = ()) -> Problem:
    folders = [project_of(path.parent), *(root.resolve() for root in roots), *(p.resolve().parent for p in preambles)]
    source = Source(path, folders)
    tokens = tokens_of(read_text(path), str(path))
    passages = list(chain(*map(source.preamble, preambles), source.passages(tokens, path)))
    document = read_document(passages)
    if not document.goals:
        raise DocumentError(f"{path} has no goal: add the comment `symlearn: goal FORMULA` after its hypotheses")
    asked = [pair for goal in document.goals for pair in _asked(goal, document)]
    stated = list(dict.fromkeys(fact for _, facts in asked for fact in facts))
    _require_shared(asked, stated)
    written = [_under(question, stated) for question, _ in asked]
    unread = (fact for question in written for _, fact in unread_about(posed_goal(question)))
    remarks = tuple(fact for fact in dict.fromkeys(unread) if not _ASKING.match(fact.text))
    facts = [replace(fact, origin="comment", certain=True) for fact in stated if fact.kind not in REMARKS]
    facts += [fact for question in written for fact in _guessed(posed_goal(_under(question, facts)))]
    questions = tuple(_under(question, facts) for question in written)
    for question in questions:
        if finding := Attempt(posed_goal(question)).failure(1):
            instance = small_instance(finding)
            raise DocumentError(
                f"{_at(question)}: the goal is false{f' when {instance}' * bool(instance)}. "
                "If it has more hypotheses, state them in a `symlearn:` comment before it"
            )
    warnings = [f"{notice.place.file}:{notice.place.line}: {notice.message}" for notice in document.notices]
    warnings += [
        f"{fact.place.file}:{fact.place.line}: '{fact.text}' is not read as a hypothesis, so no step about "
        f"{variable_name(fact.name)} is called wrong: say in a `symlearn:` comment what is assumed of it"
        for fact in remarks
    ]
    said = "".join(passage.text if passage.kind == "words" else f" {passage.text} " for passage in passages)
    words = frozenset(re.findall(r"[^\W\d_]+", said.lower()))
    return Problem(path.name, questions, tuple(facts), remarks, source.macros, tuple(warnings), words)


def _asked(goal: Goal, document: Document) -> Iterator[tuple[Question, list[Fact]]]:
    """Each claim, with the facts in force at its comment and where the text first states it."""
    claims = [step.question for step in goal.steps if step.question and step.question.role == "claim"]
    if error := next((step.message for step in goal.steps if step.status == "unread"), ""):
        raise DocumentError(f"{goal.place.file}:{goal.place.line}: the goal cannot be read: {error}")
    if not claims:
        raise DocumentError(f"{goal.place.file}:{goal.place.line}: the goal has no equation or inequality to prove")
    for claim in claims:
        later = (step.question for step in document.steps[claim.steps[0] + 1 :] if step.question)
        again = next((question for question in later if question.relation.tree == claim.relation.tree), claim)
        facts = dict.fromkeys([*goal.facts, *claim.known, *again.known])
        # A condition that is only mentioned, or that a hint claims, is no hypothesis.
        yield claim, _without_hints(claim, [f for f in facts if not f.steps and (f.certain or f.kind != "condition")])


def _without_hints(goal: Question, facts: list[Fact]) -> list[Fact]:
    """A letter that nothing ties to the goal, or that a hypothesis has for all its values, is the student's to use."""
    known = _under(goal, facts).known
    letters = known.unfolded(goal.relation.tree)
    general = (part for fact in facts for part in fact.tree.walk() if part.op == "binder" and part.text == "forall")
    bound = {key(name) for binder in general for name in bound_names(binder)} - letters
    bounds = {fact: fact.names | known.unfolded(fact.tree) for fact in facts if restricts(fact)}
    ties = {fact: names for fact, names in bounds.items() if fact.origin == "comment" or not fact.names & bound}
    for _ in ties:
        letters = letters.union(*(names for names in ties.values() if names & letters))
    return [fact for fact in facts if not fact.names & bound - letters and (fact not in bounds or fact.names & letters)]


def _require_shared(asked: list[tuple[Question, list[Fact]]], stated: list[Fact]) -> None:
    for question, facts in asked:
        own, letters = {(fact.subject, fact.tree) for fact in facts}, question.known.unfolded(question.relation.tree)
        for fact in (fact for fact in stated if restricts(fact) or fact.kind == "definition"):
            if (fact.subject, fact.tree) not in own and fact.names & letters:
                raise DocumentError(
                    f"{_at(question)}: another goal has '{fact.text}', and this one has not: "
                    "put goals with different hypotheses in different files"
                )


def _under(question: Question, facts: Sequence[Fact]) -> Question:
    known = Knowledge(conventions=question.known.conventions, annotated=True)
    for fact in facts:
        known.add(fact)
    return replace(question, known=known, lemmas=())


def _guessed(goal: Posed) -> Iterator[Fact]:
    """What only its use in the goal tells of a letter holds in an answer too."""
    counts = {name.data[0] for name in goal.statement.variables if name.sort == INT}
    positive = {premise.term.args[0].data[0] for premise in goal.premises if _is_at_least_one(premise.term)}
    said = [f"{name} random" for name in sorted(goal.guesses.random) if name[-1] not in "_^"]
    for name in sorted(goal.guesses.integers):
        if variable_name(name) in counts and name[-1] not in "_^" and not goal.known.about(name, "type"):
            said.append(f"{name} \\in \\mathbb{{{'N' if variable_name(name) in positive else 'Z'}}}")
    return (fact for fact in read_comment(tokenise("; ".join(said))) if isinstance(fact, Fact))


def _is_at_least_one(term: Term) -> bool:
    return term.op == "ge" and term.args[0].op == "var" and term.args[1] == ONE
