"""A relation of a document: what it asks, and what became of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...parsing.meaning.facts import Fact, Knowledge
from ...parsing.source.tokens import NOWHERE, Place
from ...parsing.syntax.atoms import Atom, Atoms, spell
from ...parsing.syntax.conditions import linked, relation_of
from ...parsing.syntax.tree import NOTHING, Node, chain


def walk(atoms: Atoms) -> Iterator[Atom]:
    for atom in atoms:
        yield atom
        for part in (*atom.parts, atom.below or (), atom.above or ()):
            yield from walk(part)


class Side(NamedTuple):
    atoms: Atoms
    tree: Node = NOTHING
    error: str = ""  # why it cannot be parsed


class Relation(NamedTuple):
    left: Side
    sign: Atom  # of the kind `said` for a condition in words or a lone formula, which is the left side
    right: Side

    @property
    def written(self) -> str:
        return spell((*self.left.atoms, self.sign, *self.right.atoms))

    def atoms(self) -> Iterator[Atom]:
        return walk((*self.left.atoms, self.sign, *self.right.atoms))

    @property
    def trees(self) -> tuple[Node, Node]:
        return self.left.tree, self.right.tree

    @property
    def error(self) -> str:
        return self.left.error or self.right.error

    @property
    def tree(self) -> Node:
        if self.sign.kind == "relation":
            return chain(self.left.tree, relation_of(self.sign), self.right.tree)
        return linked(self.sign.text, *self.trees) if self.sign.kind == "arrow" else self.left.tree


@dataclass(frozen=True, eq=False)
class Question:
    """All that deciding a step needs, so that it can be done in another process, or remembered."""

    relation: Relation
    known: Knowledge
    role: str = "claim"  # or else given or lone, which are only read
    chain: tuple[Relation, ...] = ()  # that it is a link of
    lemmas: tuple[Question, ...] = ()  # earlier results, for use at other values of their letters
    steps: tuple[int, ...] = ()  # its numbers in the document: several for a whole chain
    general: frozenset[str] = frozenset()  # the letters that it is said to hold for all values of
    unread: str = ""  # why the text may say more of it than was read, so that a failure is no refutation
    reason: str = ""  # the same, where it gives a reason: that counts even if comments declare every letter
    hedge: str = ""  # why it is not meant as it stands, so that a failure is no slip at all
    cites: bool = False  # whether it refers to one of its lemmas
    is_asserted: bool = True  # whether it is displayed, or a word such as "hence" concludes it
    is_doubted: bool = False  # whether the words deny it, ask for it, or offer it as one of two
    may_define: bool = False  # whether it has the form of a new definition of an old letter, and no word concludes it
    is_on_an_event: bool = False  # whether it is said to hold only with some probability
    is_new: frozenset[str] = frozenset()  # its letters that the document has not had before


class Edit(NamedTuple):
    place: Place
    advice: str  # such as "write − for +"
    result: str  # the step after it


@dataclass
class Step:
    place: Place  # of the relation's sign
    written: str
    status: str = ""  # empty until it is decided
    message: str = ""
    question: Question | None = None
    display: bool = True
    formula: tuple[Place, int] = (NOWHERE, 0)  # where its formula starts, and how many steps came before that
    facts: tuple[Fact, ...] = ()  # that its status rests on
    assumed: tuple[str, ...] = ()  # what was taken for granted besides the facts
    rests_on: tuple[str, ...] = ()  # what keeps a step that follows from being proved
    readings: dict[str, str] = field(default_factory=dict)
    instance: str = ""  # at which it fails
    edit: Edit | None = None
    comment: str = ""  # that was tried, and has it proved
    waived: Question | None = None  # in place of its question; decided only if another step follows from it


@dataclass(frozen=True)
class Notice:
    """A warning that is about no step."""

    place: Place
    message: str
