"""A relation between two sides, before it is known what it does."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..errors import Unreadable
from ..meaning.facts import Fact
from ..meaning.reading import Doubt
from ..syntax.atoms import Atom, Atoms, spell
from ..syntax.conditions import linked, relation_of
from ..syntax.tree import NOTHING, Node, chain
from .moods import Mood
from .scopes import Scopes


@dataclass
class Side:
    atoms: Atoms
    tree: Node = NOTHING
    error: Unreadable | None = None


@dataclass
class Link:
    left: Side
    sign: Atom
    right: Side
    notes: str = ""  # the words in its margin
    role: str = "claim"  # or definition, restatement, hypothesis or declaration
    definition: Fact | None = None
    doubts: list[Doubt] = field(default_factory=list)
    local: list[Fact] = field(default_factory=list)  # the facts in its margin

    @property
    def written(self) -> str:
        return spell((*self.left.atoms, self.sign, *self.right.atoms))

    @property
    def trees(self) -> tuple[Node, Node]:
        return self.left.tree, self.right.tree

    @property
    def tree(self) -> Node:
        if self.sign.kind == "arrow":
            return linked(self.sign.text, *self.trees)
        return (
            self.left.tree
            if self.sign.kind == "said"
            else chain(self.left.tree, relation_of(self.sign), self.right.tree)
        )


@dataclass
class Setting:
    """Where a chain stands."""

    scopes: Scopes
    mood: Mood
    display: bool
    near: str  # the words that lead up to it
    after: str  # those that follow it in its sentence
    far: str  # the telling words of its section
    seen: set[str]  # the letters met before its formula
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def is_claimed(self) -> bool:
        """Whether the words, or a theorem, present it as a result."""
        return self.mood.cue == "claim" or self.scopes.in_theorem and not self.mood.cue
