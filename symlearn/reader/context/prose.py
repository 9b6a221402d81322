"""The inline formulas of one sentence, as far as they declare or describe symbols."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..meaning.facts import name_of
from ..meaning.sets import REALS
from ..meaning.usage import usage_of
from ..source.tokens import written
from ..syntax.atoms import Atoms
from ..syntax.conditions import families, is_condition, statements_in
from ..syntax.displays import Clause, trimmed
from ..syntax.properties import properties
from ..syntax.tree import NOTHING, Node, chain, free_keys, key, tree
from ..syntax.typesetting import atoms_in
from .declarations import facts_of, is_declaration, saying
from .descriptions import Description, moment_named
from .moods import Mood, mood_of
from .scopes import Scopes
from .sentences import Sentence

_LONGEST_LIST = 12  # subjects of one description


def _subjects(statements: Iterable[Node]) -> list[Node]:
    """What the words round a formula may be about."""
    found: list[Node] = []
    for statement in statements:
        if not is_condition(statement):
            found.append(statement)
        elif statement.text == "=" and any(part.op == "dots" for part in statement.args[1].args):
            found += statement.args[1].args  # S = (Z_1, ..., Z_m)
        elif is_declaration(statement):
            found += [side for side in statement.args[: 1 + (statement.args[0].op == "number")] if free_keys(side)]
    return found


def _named_list(atoms: Atoms) -> tuple[Node, ...]:
    """`... = (Z_1, ..., Z_n)`, whatever the name on the left."""
    pieces, signs = Clause(list(atoms)).cut("relation")
    listed = statements_in(pieces[-1]) if [sign.text for sign in signs] == ["="] else ()
    is_list = listed and listed[0].text[:1] == "(" and any(part.op == "dots" for part in listed[0].args)
    return (chain(NOTHING, "=", listed[0]),) if is_list else ()


class Prose:
    def __init__(self, sentence: Sentence, scopes: Scopes) -> None:
        self.sentence, self.scopes = sentence, scopes
        self.atoms = {at: atoms_in(part.tokens) for at, part in enumerate(sentence.parts) if part.kind == "inline"}
        self.statements = {at: statements_in(trimmed(atoms)) or _named_list(atoms) for at, atoms in self.atoms.items()}
        self.subjects = {at: _subjects(statements) for at, statements in self.statements.items()}
        self.sizes = {at: self.statements[at][0] for at in self.atoms if self._is_size(at)}
        self.subjects |= {at: [] for at in self.sizes}
        self.variables: list[Node] = []  # those that the sentence has called random

    def _is_size(self, at: int) -> bool:
        """Whether it is the formula of "an $m \\times n$ matrix"."""
        statements = self.statements[at]
        is_product = len(statements) == 1 and Node("times", "\\times") in statements[0].args
        return is_product and "matrix" in properties(self.sentence.words[at + 1].strip())[0]

    def declare(self, at: int, mood: Mood) -> bool:
        """Take a formula as facts, if that is all it is. True if nothing in it is left to check."""
        statements, formula = self.statements[at], self.sentence.parts[at]
        if not statements or not all(map(is_condition, statements)) or statements[0].text == "\\to":
            return bool(statements)
        is_list = statements[0].text == "=" and bool(self.subjects[at]) and "mathcal" not in statements[0].args[0].text
        is_compound = mood.assumed and all(statement.op in ("binder", "and") for statement in statements)
        is_concluded = mood.cue == "claim" and statements[0].text.split()[:1] not in (["\\in"], ["\\sim"], [":"])
        if not (is_list or is_compound or all(map(is_declaration, statements)) and not is_concluded):
            return False
        said = saying(written(formula.tokens).rstrip(".,"), formula.place, "prose")
        for fact in (fact for statement in statements if not is_list for fact in facts_of(statement, said)):
            lasting = fact.kind != "condition" and (fact.kind != "type" or fact.tree.op in ("symbol", "power"))
            self.scopes.add(fact, "" if lasting else mood.life)
        return True

    def _joins(self, at: int) -> bool:
        """Whether a formula and the next are described together."""
        both = self.subjects.get(at) and self.subjects.get(at + 1)
        is_singular = bool(both) and self.sentence.words[at + 2].split()[:1] == ["is"]
        return bool(both) and not is_singular and self.sentence.words[at + 1].strip(" ,") in ("and", "")

    def describe(self, at: int) -> None:
        if not self.subjects[at] or self._joins(at):
            return
        sentence, first = self.sentence, at
        while first > at - _LONGEST_LIST and self._joins(first - 1):
            first -= 1
        subjects = families([subject for k in range(first, at + 1) for subject in self.subjects[k]])
        for subject in subjects:
            self.scopes.known.called |= usage_of(subject).called
        before, after = (" ".join(sentence.words[k].split()) for k in (first, at + 1))
        size, last = None, at
        if at + 1 in self.sizes and not properties(after)[1]:
            size, last = self.sizes[at + 1], at + 1
            after = " ".join([after, *sentence.words[at + 2].split()])
        elif first - 1 in self.sizes and not properties(before)[1]:
            size, before = self.sizes[first - 1], " ".join([*sentence.words[first - 1].split(), before])
        shown = ", ".join(written(part.tokens) for part in sentence.parts[first : at + 1])
        text = " ".join([*before.split()[-3:], shown, *re.split(r"[.,;:] ", after)[0].split()[:8]]).strip(" .,")
        said = saying(text, sentence.parts[at].place, "prose")
        if len(subjects) == len(self.variables) == 1 and name_of(subjects[0]):
            named = moment_named(subjects[0], before, self.variables[0], said)
            if named and not self.scopes.known.about(named.name, "definition"):
                self.scopes.add(named)
                return
        following = next(iter(self.statements.get(last + 1, ())), None)
        if (
            following
            and after.endswith("independent of")
            and re.match(r"\s*(given|conditional)", sentence.words[last + 2])
        ):
            after = after.removesuffix("of") + "given"
        in_list = bool(re.search(r"\b[Ll]et\b", sentence.before(first)))
        description = Description(subjects, before, after, following, in_list=in_list)
        if description.takes_following:
            self.subjects[last + 1] = []
        if size and description.is_matrix:
            description.statements[:0] = [
                chain(name, "\\in", tree("power", REALS, size)) for name in subjects if key(name)
            ]
        mood = mood_of(sentence.before(first), display=False)
        for fact in description.facts(said, concluded=mood.cue == "claim"):
            self.variables += [fact.subject] * (fact.kind == "random" and fact.subject not in self.variables)
            self.scopes.add(fact, mood.life * (fact.kind == "condition"))
