"""A relation between two sides, before it is known what it does."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..errors import Unreadable
from ..meaning.facts import Fact
from ..meaning.reading import Doubt
from ..syntax.atoms import Atom, Atoms, spell
from ..syntax.conditions import linked
from ..syntax.tree import NOTHING, Node, chain
from .scopes import Scopes
from .sentences import Mood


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
    def mark(self) -> str:
        """What stands over the sign."""
        return "".join(atom.text for part in self.sign.parts for atom in part).lower()

    @property
    def trees(self) -> tuple[Node, Node]:
        return self.left.tree, self.right.tree

    @property
    def tree(self) -> Node:
        if self.sign.kind == "arrow":
            return linked(self.sign.text, *self.trees)
        identical = self.sign.text == "\\sim" and "iid" in self.mark.replace(".", "")
        return (
            self.left.tree
            if self.sign.kind == "said"
            else chain(self.left.tree, "iid" if identical else self.sign.text, self.right.tree)
        )


@dataclass
class Setting:
    """Where a chain stands."""

    scopes: Scopes
    mood: Mood
    display: bool
    near: str  # the words that lead up to it
    far: str  # the telling words of its section
    seen: set[str]  # the letters met before its formula
    doubts: list[Doubt] = field(default_factory=list)
