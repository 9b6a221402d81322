"""The faults of scope that need no proof: an index outside its sum, and a size that nothing introduces."""

from __future__ import annotations

from ..context.steps import Question
from ..meaning.facts import Knowledge, index_letters
from ..syntax.tree import Node, bound_names, free_keys, key

_SIZES = ("n", "m", "N", "M")


def scope_fault(question: Question) -> str:
    known, relation = question.known, question.relation
    if relation.sign.kind != "relation":
        return ""
    first = question.chain[0].left.tree
    for side, other in (relation.trees, relation.trees[::-1]):
        index = _escaped_index(side, [other] if side is first else [other, first])
        if index and not known.about(index, "type", "condition", "definition") and index not in known.unfolded(other):
            return f"the index {index} occurs outside its sum"
    stray = _stray_size(known, relation.trees, question.is_new)
    return f"{stray[0]} occurs on one side only, and nothing introduces it; {stray[1]} was introduced" if stray else ""


def _escaped_index(side: Node, others: list[Node]) -> str:
    """A letter that a sum binds, and that is free in this side of a chain alone."""
    sums = [
        part
        for whole in (side, *others)
        for part in whole.walk()
        if part.op == "binder" and part.text in ("sum", "prod")
    ]
    indices = {name.text for part in sums for name in bound_names(part) if part.args[1].text in ("=", "")}
    loose = indices & free_keys(side) & _indices_outside(side)
    return min(loose.difference(*map(free_keys, others)), default="")


def _indices_outside(node: Node) -> set[str]:
    """Under an expectation, X_i often stands for any one of the terms."""
    if node.op == "moment" or node.op == "call" and key(node.args[0]) in ("E", "P"):
        return set()
    if key(node):
        return {node.text} if node.op == "symbol" else index_letters(node)
    return set[str]().union(*map(_indices_outside, node.args))


def _stray_size(known: Knowledge, sides: tuple[Node, Node], unseen: frozenset[str]) -> tuple[str, str] | None:
    """A size that nothing has introduced, on one side only, and the size that was introduced."""
    left, right = (known.unfolded(side) & set(_SIZES) for side in sides)
    new = [name for name in left ^ right if name in unseen and not known.about(name)]
    sums = (part for side in sides for part in side.walk() if part.op == "binder" and part.text in ("sum", "prod"))
    limits = {key(part.args[2]) for part in sums}
    old = [name for name in _SIZES if name not in new and (known.about(name, "type") or name in left | right)]
    old = [name for name in old if name in left | right or new and new[0] in limits]
    return (new[0], old[0]) if len(new) == 1 and old and (limits or not left & right) else None
