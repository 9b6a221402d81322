"""Sets that are finite by the way that they are written: {1, ..., n}, and those of its members that meet a condition.

Any other set is taken to be finite by `named_sets`, and the members of a list are taken to differ.
"""

from __future__ import annotations

from ...kernel.binding import bind
from ...kernel.terms import INT, Term, node
from ..syntax.tree import Node, key, symbol
from . import sets
from .reading import Reading


def _is_range(r: Reading, among: Node) -> bool:
    ends = sets.ends(r, among)
    return ends is not None and ends[1] is not None


def selection_letter(r: Reading, among: Node) -> Node | None:
    """The i of {i ∈ [n] : ...}."""
    among = sets.resolved(r, among)
    if among.op != "bracket" or among.text[:3] not in ("\\{:", "\\{|") or (head := among.args[0]).op != "chain":
        return None
    return head.args[0] if head.text == "\\in" and key(head.args[0]) and _is_range(r, head.args[1]) else None


def counted(r: Reading, among: Node) -> Term | None:
    """The cardinality, if the set is such a one. A range that has a name is left to `named_sets`."""
    letter = selection_letter(r, among)
    if letter is None and not (among.text[:2] == "\\{" and _is_range(r, among)):
        return None
    index = r.fresh(letter or symbol("i"), INT)
    return node("card", bind(index, sets.member(r, index, among), key(letter or symbol("i"))))
