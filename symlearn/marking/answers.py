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
from ..parsing.syntax.atoms import Atom
from ..parsing.syntax.tree import NOTHING, Node, chain, free_keys
from ..reader.context.document import read_document
from ..reader.context.scopes import restricts
from ..reader.context.steps import Notice, Question, Relation, Side
from ..reader.deciding.posing import pose
from .notation import Notation
from .problem import Problem
from .wording import Wording

MAX_CHOICES = 6


class Answer:
    def __init__(self, problem: Problem, path: Path, root: Path | None) -> None:
        source = Source(path, [root.resolve()] if root else [])
        source.macros.update(problem.macros)
        passages = list(source.passages(tokens_of(read_text(path), str(path)), path))
        self.problem, self.files, self._notation = problem, [path, *source.files], Notation(problem)
        printed = [self._notation.respelled(passage) for passage in passages if passage.kind != "comment"]
        goals = [goal.relation.tree for goal in problem.questions]
        self.document = read_document(printed, problem.facts, goals)
        aliases = self._notation.aliases(self.document)
        self.given, self.letters = [*problem.facts, *aliases], problem.letters | {fact.name for fact in aliases}
        if aliases:
            self.document = read_document(printed, self.given, goals)
        ignored = "a comment for symlearn has no effect in a submission"
        self.document.notices += [Notice(passage.place, ignored) for passage in passages if passage.kind == "comment"]
        self.wording = Wording(problem, printed, self.document.steps)

    @property
    def has_base_case(self) -> bool:
        conditions = (fact.tree for fact in self.document.facts if fact.kind == "condition")
        return self.wording.says(r"\bbas(?:e|is)\b") or any(
            tree.text == "=" and tree.args[0].op == "symbol" and tree.args[1].op == "number" for tree in conditions
        )

    @cached_property
    def unwritten(self) -> set[str]:
        """The problem's variables that no step has, so that the student may have another letter for one."""
        trees = (step.question.relation.tree for step in self.document.steps if step.question)
        return self._variables - {variable_name(name) for tree in trees for name in free_keys(tree)}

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
        relation, *links = map(self._notation.in_relation, (question.relation, *question.chain))
        return replace(
            question, relation=relation, chain=tuple(links), known=self._knowing(question.known, kept), lemmas=()
        )

    def _knowing(self, habits: Knowledge, own: list[Fact]) -> Knowledge:
        known = habits.only(())
        known.annotated = True
        for fact in (*self.given, *map(self._as_meant, own)):
            known.add(fact)
        return known

    def _as_meant(self, fact: Fact) -> Fact:
        """To define a letter of the goal is to assume a special case."""
        fact = replace(fact, tree=self._notation.ranged(fact.tree))
        is_asked = any(fact.name in free_keys(goal.relation.tree) for goal in self.problem.questions)
        if fact.kind == "definition" and fact.subject.op == "symbol" and is_asked:
            return replace(fact, kind="condition", subject=NOTHING, tree=chain(fact.subject, "=", fact.tree))
        return fact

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
                for name in (name for name in dict.fromkeys([_plain(letter), letter]) if name.text not in self.letters):
                    yield from self._choice(name, value, others)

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
