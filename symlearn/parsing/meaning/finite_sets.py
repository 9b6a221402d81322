"""Sets whose members the kernel counts: {1, ..., n}, those of its members that meet a condition, and named sets
that a formula relates by ∪, ∩, ∖ or ⊆.

Any other set is taken to be finite by `named_sets`, and the members of a list are taken to differ.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...kernel.binding import bind
from ...kernel.build import TRUE, eq, forall
from ...kernel.terms import INT, REAL, Sort, Term, node
from ..errors import Unreadable
from ..syntax.tree import Node, key, symbol
from ..syntax.writing import written
from . import sets
from .facts import Fact, name_of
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


def _leaves(r: Reading, among: Node, depth: int = 0) -> list[Node]:
    """The sets that one is made of, also through a definition."""
    fact = r.known.latest(among.text, "definition") if among.op == "symbol" and among not in r.bound else None
    whole = fact.tree if fact and fact.tree.op in sets.OPERATIONS and depth < 8 else among
    if whole.op in sets.OPERATIONS or (whole.op, whole.text) == ("bracket", "()"):
        return [leaf for part in whole.args for leaf in _leaves(r, part, depth + 1)]
    return [among]


def _inclusions(r: Reading, among: Node) -> Iterator[tuple[Fact, Node]]:
    """Each with the other set."""
    for fact in r.known.about(key(among), "condition", "claim", "class"):
        if fact.kind == "class":
            yield fact, fact.tree
        elif fact.tree.op == "chain" and fact.tree.text in ("\\subseteq", "\\supseteq") and among in fact.tree.args:
            yield fact, fact.tree.args[fact.tree.args[0] == among]


def _related(r: Reading) -> set[Node]:
    """The sets of which the formula counts a union or the like, or both a part and the whole."""
    found: set[Node] = set()
    for among in r.usage.sized:
        leaves = _leaves(r, among)
        found.update(leaves if leaves[1:] else ())
        for _, other in _inclusions(r, among):
            found.update([*leaves, *_leaves(r, other)] if other in r.usage.sized else ())
    is_another = (r.known.about(key(leaf), "event") or leaf.op == "dots" for leaf in found)
    return set() if any(is_another) or found & r.usage.summed else found


def _common_sort(r: Reading, *written_sets: Node) -> Sort | None:
    """Of the members, if one of these sets is related to another."""
    related = _related(r)
    if related.isdisjoint(leaf for among in written_sets for leaf in _leaves(r, among)):
        return None
    stated = {r.member_sorts.get(among) or sets.element_sort(r, among) for among in sorted(related)}
    sorts = {REAL if sort == INT else sort for sort in stated if sort}
    if len(sorts) > 1:
        raise Unreadable("sets of different kinds of thing are not counted together")
    return sorts.pop() if sorts else REAL


def _note_rivals(r: Reading, among: Node) -> None:
    if any(part.text == "disjoint" for part in among.walk()):
        r.caveat("a dot on ∪ may say that the sets are disjoint", has_rival=True)
    for leaf in _leaves(r, among):
        if r.known.about(key(leaf), "described", "obscure", "lapsed"):
            r.caveat(f"the text may say what {written(leaf)} has in common with other sets", has_rival=True)
        if any(f.origin == "display" or re.search(r"\\su[bp]set\b", f.text) for f, _ in _inclusions(r, leaf)):
            r.caveat("⊂ may be meant strictly", routine=True, has_rival=True)


def compared(r: Reading, left: Node, sign: str, right: Node) -> Term | None:
    """=, ⊆ or ⊇, if it is between such sets."""
    if (sort := _common_sort(r, left, right)) is None:
        return None

    def at(x: Term) -> Term:
        first, second = (sets.member(r, x, side) for side in (left, right))
        if right.op == "empty" and sign == "=":
            return ~first
        return eq(first, second) if sign == "=" else first >> second if sign == "\\subseteq" else second >> first

    return forall(sort, at, "x")


def is_finite(r: Reading, said: Node) -> Term:
    """Of a set that the kernel does not count, it can only be declared: `named_sets` then takes it for granted."""
    among = said.args[0]
    if (sort := _common_sort(r, among)) is not None:
        return node("finite", sets.indicator_of(r, among, sort))
    facts = (fact.tree for fact in r.known.about(name_of(among), "condition"))
    if not any(said in (whole.args if whole.op == "and" else (whole,)) for whole in facts):
        raise Unreadable(f"that {written(among)} is finite is read only as a declaration")
    return TRUE


def counted(r: Reading, among: Node) -> Term | None:
    """The cardinality, if the set is such a one. A range that has a name is left to `named_sets`."""
    if (sort := _common_sort(r, among)) is not None:
        _note_rivals(r, among)
        return node("card", sets.indicator_of(r, among, sort))
    letter = selection_letter(r, among)
    if letter is None and not (among.text[:2] == "\\{" and _is_range(r, among)):
        return None
    index = r.fresh(letter or symbol("i"), INT)
    return node("card", bind(index, sets.member(r, index, among), key(letter or symbol("i"))))
