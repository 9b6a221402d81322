"""A factor that is well formed and cannot be parsed, kept as its text and the names in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from .atoms import Atom, spell
from .cursor import END, Malformed
from .labels import letters_in_words
from .scripts import indices_in
from .tree import Node, symbol, tree

if TYPE_CHECKING:
    from .expressions import Expressions

_ENDS = ("+", "-", "\\pm", "\\mp", ",", ";", ":", "\\mid", "\\cup", "\\cap", "\\setminus")


def opaque_factor(p: Expressions, reason: str) -> Node:
    """An operator takes the rest of its product, and so does an unknown command, which may be one."""
    start, first = p.at, p.peek()
    _skip(p)
    is_called = first.kind != "open" and p.peek().kind == "open" and p.peek().text in ("(", "[")
    if is_called and first.kind in ("letter", "name", "unknown", "text", "group"):
        _skip(p)
    elif first.kind in ("word", "sign") or first.applies or _may_govern(first):
        while not _ends_product(p):
            _skip(p)
    return opaque(p, p.atoms[start : p.at], reason)


def opaque_item(p: Expressions, reason: str) -> Node:
    """The rest of what a bracket holds."""
    start = p.at
    while p.peek().kind != "close":
        if p.peek() is END:
            raise Malformed("a bracket is never closed")
        _skip(p)
    if p.at == start:
        raise Malformed(reason)
    return opaque(p, p.atoms[start : p.at], reason)


def opaque(p: Expressions, atoms: Sequence[Atom], reason: str) -> Node:
    return Node("opaque", spell(atoms), (Node("reason", reason), *dict.fromkeys(_names(p, atoms))))


def _may_govern(atom: Atom) -> bool:
    if atom.kind == "frac":
        return any(part.text in ("d", "\\partial") for part in atom.parts[0][:1])
    return atom.kind == "unknown" and not atom.parts


def _ends_product(p: Expressions) -> bool:
    atom = p.peek()
    is_end = atom is END or atom.kind in ("close", "relation", "arrow", "text")
    return is_end or p.sees(*_ENDS) or atom.kind == "bar" and bool(p.bars)


def _skip(p: Expressions) -> None:
    """One atom, or a whole bracket."""
    opening, depth = p.peek().text, 0
    while True:
        atom = p.pop()
        if atom is END:
            raise Malformed(f"the bracket that closes {opening} is missing at the end")
        depth += (atom.kind == "open") - (atom.kind == "close")
        if depth <= 0:
            return


def _names(p: Expressions, atoms: Sequence[Atom]) -> Iterator[Node]:
    for atom in atoms:
        if atom.kind == "bad":
            raise Malformed(atom.text)
        if atom.kind == "text":
            yield from map(symbol, letters_in_words(atom.text))
        if atom.kind == "letter":
            name, above = symbol(atom.text), atom.above or ()
            upper = indices_in(p, above[1:-1]) if above and above[0].text == "(" else []
            name = tree("upper", name, *upper) if upper else name
            lower = indices_in(p, atom.below or ())
            yield tree("lower", name, *lower) if lower else name
        for inner in (*atom.parts, atom.below or (), atom.above or ()):
            yield from _names(p, inner)
