"""The faults that need no proof: shapes that do not fit, an index outside its sum, a size that nothing introduces."""

from __future__ import annotations

from ...parsing.errors import IllTyped
from ...parsing.meaning.facts import Fact, Knowledge, index_letters
from ...parsing.meaning.sets import REALS
from ...parsing.meaning.sorts import letter
from ...parsing.meaning.statements import Read
from ...parsing.syntax.tree import Node, bound_names, free_keys, key, spelled, symbol
from ..context.steps import Question
from .posing import read_as_best

_SIZES = ("n", "m", "N", "M")


def is_ill_typed(question: Question, conflict: Read) -> bool:
    """A conflict with a comment is a fault. So is one with the text, unless something unread may account for it."""
    trace, known = conflict.trace, question.known
    if question.hedge or trace.opaque or trace.loosely_shaped:
        return False
    divides = "divides by" in str(conflict.error)
    if not any(fact.kind == "type" for fact in trace.facts):
        return divides and _fits_no_number(question, trace.names)
    if any(known.about(name, "obscure") for name in trace.names):
        return False
    is_commented = all(fact.origin == "comment" for fact in trace.facts)
    return divides or not trace.caveats and (is_commented or not question.unread)


def _fits_no_number(question: Question, names: set[str]) -> bool:
    """Whether letters that were taken for vectors conflict with a declared shape if they are numbers instead."""
    numbers = [Fact("type", symbol(name), REALS, origin="comment") for name in sorted(names)]
    read = read_as_best(question, question.known.only([*question.known, *numbers]))[0]
    declared = [fact for fact in read.trace.facts if fact.kind == "type" and fact not in numbers]
    return isinstance(read.error, IllTyped) and bool(declared) and all(fact.certain for fact in declared)


def idle_extremum(question: Question) -> str:
    """A supremum over f of terms that have only its look-alikes, such as f*."""
    parts = (part for side in question.relation.trees for part in side.walk())
    for part in (part for part in parts if part.op == "binder" and part.text in ("sup", "inf", "max", "min")):
        names, used = [key(name) for name in bound_names(part)], free_keys(part.args[0])
        alike = sorted(other for other in used if letter(other) in map(letter, names))
        if alike and all(question.known.about(other) and other.rstrip("_^") not in names for other in alike):
            listed = ", ".join(map(spelled, alike))
            return f"this {part.text} runs over {spelled(names[0])}, but its terms have only {listed}"
    return ""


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
