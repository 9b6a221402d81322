"""A submission as it is printed, read after its problem."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..kernel.terms import Term
from ..parsing.meaning.facts import Fact, Knowledge, name_of, variable_name
from ..parsing.source.files import read_text
from ..parsing.source.passages import Source, tokens_of
from ..parsing.source.tokens import Place
from ..parsing.syntax.atoms import Atom
from ..parsing.syntax.tree import Node
from ..reader.context.document import read_document
from ..reader.context.scopes import restricts
from ..reader.context.sentences import Sentence, sentences
from ..reader.context.steps import Notice, Question, Relation, Side, Step
from ..reader.deciding.posing import pose
from .problem import REMARKS, Problem

MAX_CHOICES = 6
_SUPPOSING = re.compile(r"\b(?:suppos(?:e|ing)|assum(?:e|ing)|without loss|w\.?l\.?o\.?g|case\b)", re.IGNORECASE)
_SOLVING = re.compile(
    r"\b(?:optim|minimi[sz]|maximi[sz]|cho(?:os|s|ic)|pick|suitabl|appropriat|solv|setting|equat(?:e|ing)|vanish"
    r"|stationary|critical|first.order|to zero)",
    re.IGNORECASE,
)
_WANTED = re.compile(
    r"(?:\b(?:want|wish|need|have|like|suffic\w+|enough|remains|goal|aim|asked|must|will)\b[\w ]{0,12}\b(?:show|prove)"
    r"|\b(?:Show|Prove|To show|To prove|want|need))(?: that)?[\s:]*$"
)
_REDUCING = re.compile(r"\b(?:suffic|enough|equivalent|as (?:desired|required|claimed))", re.IGNORECASE)


class Answer:
    def __init__(self, problem: Problem, path: Path, root: Path | None) -> None:
        source = Source(path, [root.resolve()] if root else [])
        source.macros.update(problem.macros)
        passages = list(source.passages(tokens_of(read_text(path), str(path)), path))
        printed = [passage for passage in passages if passage.kind != "comment"]
        self.problem, self.letters, self.files = problem, problem.letters, [path, *source.files]
        self.document = read_document(printed, problem.facts, [goal.relation.tree for goal in problem.questions])
        ignored = "a comment for symlearn has no effect in a submission"
        self.document.notices += [Notice(passage.place, ignored) for passage in passages if passage.kind == "comment"]
        self._sentences = [unit for unit in sentences(printed) if isinstance(unit, Sentence)]
        self._words = " ".join(words for sentence in self._sentences for words in sentence.words)

    @property
    def solves(self) -> bool:
        """Whether it speaks of choosing a letter or solving for it, so that a relation may be meant for one value."""
        return bool(_SOLVING.search(self._words))

    @property
    def reduces(self) -> bool:
        """Whether it says that what it shows is enough for what it wants to show."""
        return bool(_REDUCING.search(self._words))

    def only_wants(self, step: Step) -> bool:
        """Whether the words before a single relation say that it is still to be shown."""
        return step.formula[0] in self._wanted and step.question is not None and len(step.question.chain) == 1

    @cached_property
    def _wanted(self) -> set[Place]:
        pairs = (pair for sentence in self._sentences for pair in zip(sentence.words, sentence.parts, strict=False))
        return {part.place for words, part in pairs if _WANTED.search(" ".join(words.split())[-60:])}

    @property
    def is_by_induction(self) -> bool:
        return "induct" in self._words.lower()

    @property
    def has_base_case(self) -> bool:
        conditions = (fact.tree for fact in self.document.facts if fact.kind == "condition")
        return bool(re.search(r"\b[Bb]as(?:e|is)\b", self._words)) or any(
            tree.text == "=" and tree.args[0].op == "symbol" and tree.args[1].op == "number" for tree in conditions
        )

    @cached_property
    def unread_supposition(self) -> str:
        """Words by which it assumes something that is in no formula."""
        copied = {fact.text for fact in self.problem.remarks}
        described = {
            fact.place: fact.text
            for fact in self.document.facts
            if fact.kind in REMARKS[:2] and fact.certain and fact.text not in copied
        }
        for sentence in (sentence for sentence in self._sentences if _SUPPOSING.search(" ".join(sentence.words))):
            said = [described[part.place] for part in sentence.parts if part.place in described]
            if said or not any(part.kind == "inline" for part in sentence.parts) and not self.is_by_induction:
                return said[0] if said else " ".join(sentence.words[0].split()[:12])
        return ""

    def is_own(self, name: Term) -> bool:
        """Whether a variable is none of the problem's."""
        return name.data[0] not in self._variables

    @cached_property
    def _variables(self) -> set[str]:
        return {*map(variable_name, self.letters)}

    def asked(self, question: Question) -> Question:
        """Under the problem's facts and the student's own, but no earlier claim."""
        own = [fact for fact in question.known if fact.origin != "comment" and not fact.steps]
        kept = [f for f in own if restricts(f) or f.kind == "definition" or not f.names & self.letters]
        return replace(question, known=self._knowing(question.known, kept), lemmas=())

    def _knowing(self, habits: Knowledge, own: list[Fact]) -> Knowledge:
        known = habits.only(())
        known.annotated = True
        for fact in (*self.problem.facts, *own):
            known.add(fact)
        return known

    @cached_property
    def choices(self) -> list[tuple[Term, Term]]:
        """Each value that it gives to a letter of its own, wherever it does so."""
        return list(dict.fromkeys(self._choices()))[:MAX_CHOICES]

    def _choices(self) -> Iterator[tuple[Term, Term]]:
        questions = [step.question for step in self.document.steps if step.question]
        facts = dict.fromkeys([*self.document.facts, *(fact for question in questions for fact in question.known)])
        definitions = [fact for fact in facts if fact.kind == "definition" and fact.origin != "comment"]
        trees = [*(fact.tree for fact in facts if fact.kind == "condition"), *(q.relation.tree for q in questions)]
        pairs = [(fact.subject, fact.tree) for fact in definitions]
        pairs += [(tree.args[0], tree.args[1]) for tree in trees if tree.text == "=" and tree.op == "chain"]
        for letter, value in list(dict.fromkeys(pairs))[:100]:
            if letter.op == "symbol" and name_of(letter) not in self.letters:
                spellings = letter.text, _plain(letter).text
                others = [fact for fact in definitions if fact.name not in spellings and not fact.steps]
                yield from self._choice(_plain(letter), value, others)

    def _choice(self, letter: Node, value: Node, definitions: list[Fact]) -> Iterator[tuple[Term, Term]]:
        relation = Relation(Side((), letter), Atom("relation", "="), Side((), value))
        known = self._knowing(Knowledge(), definitions)
        posed = pose(Question(relation, known), known)
        if posed and posed.claim.op == "eq":
            name, term = posed.claim.args
            if name.op == "var" and name not in term.free and not term.random:
                yield name, term


def _plain(letter: Node) -> Node:
    """The value of s* is a choice for s."""
    return letter._replace(text=re.sub(r"\^\{?(?:\*|\\ast|\\star)\}?$", "", letter.text))
