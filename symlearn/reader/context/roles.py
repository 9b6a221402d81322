"""Telling the definitions and the hypotheses from the claims."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from ...parsing.declarations import is_head
from ...parsing.meaning.facts import Knowledge, index_letters, name_of
from ...parsing.meaning.sets import REALS
from ...parsing.meaning.usage import usage_of
from ...parsing.syntax.progressions import shifted
from ...parsing.syntax.tree import NOTHING, Node, called, free_keys, key, number, symbol
from .cues import Stance
from .steps import Relation


class Role(NamedTuple):
    kind: str  # claim, definition, hypothesis, declaration or assignment
    head: Node = NOTHING  # what a definition defines, or what a claim gives the value of
    body: Node = NOTHING


def _occurs(known: Knowledge, head: Node, side: Node) -> bool:
    """Also through definitions. a_1 does not occur in a_0 + 1, nor a_{t+1} in a_t - 1."""
    if head.op in ("lower", "upper"):
        return head in side.walk()
    return name_of(head) in known.unfolded(side)


def can_define(known: Knowledge, head: Node, body: Node) -> bool:
    """Whether `head = body` has the form of a definition."""
    name = name_of(head)
    if not is_head(head) or body == NOTHING or _occurs(known, head, body):
        return False
    if head.op == "call":
        parameters = [name_of(part) for part in called(head).args]
        used = {name_of(part) for part in body.walk()} | known.unfolded(body)
        is_at_a_point = any(mark in part for part in parameters for mark in ("*", "\\hat", "\\tilde"))
        is_factor = name in usage_of(body).bare or known.latest(name, "random", "constant")
        return not (is_at_a_point and not used >= set(parameters) or is_factor or not used & set(parameters))
    is_entry = (
        head.op == "lower" and known.latest(key(head.args[0]), "type", "definition") and not known.latest(name, "type")
    )
    return not is_entry and not (head.text in ("e", "\\pi") and not free_keys(body))


def role_of(chain: list[Relation], at: int, stance: Stance, known: Knowledge, seen: Collection[Node]) -> Role:
    """`seen` has the letters that the document had before this sentence, each member of a sequence by itself."""
    link = chain[at]
    sign, (left, right) = link.sign.text, link.trees
    is_marked = sign == ":=" or not at and any(word in link.sign.mark for word in ("def", "delta", "triangle"))
    if link.sign.kind != "relation":
        return Role("hypothesis" if stance.assumes else "claim")
    if sign == "\\gets" and not at and _is_next_iterate(left, right):
        return Role("definition", left, right)
    if sign == "\\gets" or sign == ":=" and key(left) and left in right.walk():
        return Role("assignment", left)
    if sign == "=:" and is_head(right):
        return Role("definition", right, left)
    if is_marked and is_head(left) and not at:
        return Role("definition", left, right)
    if sign == "\\in" and not at and key(left) and right.op == "binder" and right.text.startswith("arg"):
        return Role("definition" if stance.declares or left not in seen else "claim", left, right)
    if sign in ("\\in", "\\sim", "\\subseteq") and (name_of(left) and not at or sign != "\\in"):
        return Role("declaration")
    if "!" in link.sign.mark or "set" in link.sign.mark or sign in (":=", "=:"):
        return Role("hypothesis")
    if sign == "=" and not at and (column := _column(left, right)):
        return Role("declaration", left, column)
    if sign in ("=", "\\equiv") and (role := _equation(chain, at, stance, known, seen)):
        return role
    is_bound = "=" not in (sign, chain[0].sign.text)  # the second half of 0 < p < 1
    return Role("hypothesis" if stance.assumes and (not at or is_bound) else "claim")


def _is_next_iterate(head: Node, body: Node) -> bool:
    """Whether they are the sides of w_{t+1} ← w_t − g_t, which overwrites nothing."""
    if head.op not in ("lower", "upper") or head.args[1:] not in [(shifted(symbol(t), 1),) for t in "tk"]:
        return False
    return head not in body.walk() and key(head) in free_keys(body)


def _equation(chain: list[Relation], at: int, stance: Stance, known: Knowledge, seen: Collection[Node]) -> Role | None:
    """A plain = defines a letter that is new, or that the words define. Of any other it claims the value."""
    left, right = chain[at].trees
    for head, body in ((left, right), (right, left)):
        name = head.args[0] if head.op in ("call", "power") else head
        is_new = (
            signature(head) not in seen and (name not in seen or bool(known.latest(key(name), "definition")))
            if head.op == "call"
            else _is_new(name, seen) or name not in seen and _is_next_iterate(head, body)
        )
        is_new = is_new and not any(name in side.walk() for link in chain[:at] for side in link.trees)
        is_said = stance.declares and (head is left or stance.assumes) and not at
        if head is left and at or head is right and (head.op == "call" or not is_new and not is_said):
            continue
        if name_of(head).rstrip("_") in ("I", "\\mathbf{I}") or not can_define(known, head, body):
            continue
        if head is right and index_letters(body) & free_keys(body) - free_keys(head):
            continue
        is_stated = any(fact.origin == "comment" for fact in known.about(name_of(head), "definition"))
        if is_stated and stance.assumes and (not free_keys(body) or body.op == "symbol"):
            return Role("hypothesis")  # a special case, as μ = 0 is of the μ that a comment defines
        defines = not stance.doubted and not is_stated and (is_said or is_new and stance.cue != "concludes")
        return Role("definition" if defines else "claim", head, body)
    return None


def signature(call: Node) -> Node:
    """A letter with another number of arguments is another function."""
    return Node("call", key(call.args[0]), (number(len(called(call).args)),))


def _is_new(name: Node, seen: Collection[Node]) -> bool:
    is_member = name.op in ("lower", "upper") and not index_letters(name)
    return name not in seen and (is_member or Node("symbol", key(name)) not in seen)


def _column(name: Node, listed: Node) -> Node | None:
    """The set of x in x = (x_1, ..., x_d)^T."""
    items = (listed.args[0] if listed.op == "transpose" else listed).args
    if name.op != "symbol" or len(items) < 3 or items[-2].op != "dots" or key(items[-1]) != name.text + "_":
        return None
    return Node("power", "", (REALS, items[-1].args[1])) if items[0].args[1:] == (number(1),) else None
