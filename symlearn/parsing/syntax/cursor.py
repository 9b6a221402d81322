"""A place in a list of atoms."""

from collections.abc import Callable
from typing import NoReturn, Self

from ..errors import Unreadable
from .atoms import MAX_NESTING, Atom, Atoms, spell
from .tree import Node

END = Atom("end")
_MAX_RETREATS = 500
_UNSEEN = ("tab", "row", "gap", "space", "note")


class Cursor:
    def __init__(self, atoms: Atoms, depth: int = 0) -> None:
        self.atoms = [atom for atom in atoms if atom.kind not in _UNSEEN]
        self.spaced = {id(after) for before, after in zip(atoms, atoms[1:], strict=False) if before.kind in _UNSEEN}
        self.at, self.depth, self._retreats = 0, depth, 0
        self.bars: tuple[str, ...] = ()  # those opened since the last bracket
        self.integrals = 0
        for atom in self.atoms:
            if atom.kind == "bad":
                raise Malformed(atom.text)

    def over(self, atoms: Atoms) -> Self:
        return type(self)(atoms, self.depth + 1)

    def peek(self, ahead: int = 0) -> Atom:
        try:
            return self.atoms[self.at + ahead]
        except IndexError:
            return END

    def pop(self) -> Atom:
        atom = self.peek()
        self.at += 1
        return atom

    def sees(self, *texts: str) -> bool:
        atom = self.peek()
        return atom.text in texts and atom.kind not in ("letter", "number")

    def sees_after(self, *texts: str) -> bool:
        return self.peek(1).kind == "open" and self.peek(1).text in texts

    def take(self, *texts: str) -> bool:
        seen = self.sees(*texts) and not self.peek().scripted
        self.at += seen
        return seen

    def refuse(self, expected: str = "") -> NoReturn:
        atom = self.peek()
        if atom is END:
            raise Malformed(f"{expected or 'something'} is missing at the end")
        if atom.kind == "close" and not expected:
            raise Malformed(f"its brackets are unbalanced: a {atom.text} closes nothing")
        found = f"the words '{atom.text}'" if atom.kind == "text" else spell([atom]) or atom.kind
        lacks_operand = expected == "a value" and self.peek(-1).text in ("+", "-", "/") and atom.kind != "sign"
        error = Malformed if lacks_operand and self.at else Unreadable
        raise error(f"expected {expected}, not {found}" if expected else f"cannot read {found} here")

    def whole(self, rule: Callable[[Self], Node]) -> Node:
        node = rule(self)
        if self.peek() is not END:
            self.refuse()
        return node

    def nested(self, rule: Callable[[], Node]) -> Node:
        self.depth += 1
        try:
            if self.depth > MAX_NESTING:
                raise TooDeep(f"the formula is nested more than {MAX_NESTING} deep")
            return rule()
        finally:
            self.depth -= 1

    def attempt(self, rule: Callable[[], Node]) -> Node | None:
        """The tree, or else None with nothing taken."""
        state = self.at, self.bars, self.integrals
        try:
            return rule()
        except TooDeep:
            raise
        except Unreadable:
            self._retreats += 1
            if self._retreats > _MAX_RETREATS:
                raise TooDeep("the bars can be paired in too many ways: write \\lvert and \\rvert") from None
            self.at, self.bars, self.integrals = state
            return None


class Malformed(Unreadable):
    """A bracket or an operand is missing."""


class TooDeep(Malformed):
    """Past a limit, so that no other reading is tried."""
