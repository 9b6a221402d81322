"""Telling the definitions and the hypotheses from the claims, by the evidence in the document."""

from __future__ import annotations

from dataclasses import replace

from ..meaning.facts import Fact, Knowledge, index_letters, name_of
from ..meaning.sets import REALS
from ..meaning.usage import usage_of
from ..syntax.tree import NOTHING, Node, called, free_keys, key, number
from . import doubts
from .declarations import is_head
from .links import Link, Setting


def _occurs(known: Knowledge, head: Node, side: Node) -> bool:
    """Also through definitions. a_1 does not occur in a_0 + 1."""
    names = known.unfolded(side)
    if name_of(head) not in names or head.op != "lower" or index_letters(head):
        return name_of(head) in names
    trees = [side, *(fact.tree for name in names for fact in known.about(name, "definition"))]
    return any(part == head or key(part) == key(head) and index_letters(part) for tree in trees for part in tree.walk())


def _definition(known: Knowledge, head: Node, body: Node, earlier: list[Node]) -> str:
    """definition, restatement or nothing, for `head = body`."""
    name = name_of(head)
    if not is_head(head) or any(_occurs(known, head, side) for side in (body, *earlier)):
        return ""
    if head.op == "call":
        parameters = [name_of(part) for part in called(head).args]
        used = {name_of(part) for part in body.walk()} | known.unfolded(body)
        is_declared = known.about(name, "function") and not known.about(name, "definition")
        special = any("*" in part or is_declared and known.about(part, "random") for part in parameters)
        is_factor = name in usage_of(body).bare or known.about(name, "type", "random", "constant")
        if special or is_factor or not used & set(parameters) and body != NOTHING and not free_keys(body):
            return ""
    if head.op == "lower" and known.about(key(head.args[0]), "type", "definition") and not known.about(name, "type"):
        return ""  # an entry
    old = [
        fact
        for fact in known.about(name, "definition")
        if head.op != "lower" or index_letters(head) or fact.subject == head or index_letters(fact.subject)
    ]
    old = [fact for fact in old if fact.is_for(head)]
    if old and body.text[:2] != "\\{":
        return "restatement" if old[0].origin != "comment" and (head.op == "call") == bool(old[0].parameters) else ""
    is_solved_for = any("=" in fact.tree.text.split() for fact in known.about(name, "condition") if name in fact.names)
    return "" if is_solved_for or head.text in ("e", "\\pi") and not free_keys(body) else "definition"


def classify(links: list[Link], at: int, setting: Setting) -> None:
    link, known = links[at], setting.scopes.known
    sign, (left, right) = link.sign.text, link.trees
    earlier = [other.left.tree for other in links[:at]]
    said = Fact("definition", left, right, link.written, link.sign.place, "display" if setting.display else "prose")
    marked = sign in (":=", "\\gets") or any(word in link.sign.mark for word in ("def", "delta", "triangle")) and not at
    if sign == ":=" and key(left) and left in right.walk():
        link.role, link.sign = "declaration", replace(link.sign, text="\\gets")
    elif sign == "=:" and is_head(right):
        link.role, link.definition = "definition", replace(said, subject=right, tree=left)
    elif (
        marked
        and is_head(left)
        and (name_of(left) not in free_keys(right) or _is_recurrence(left, right))
        and sign != "\\gets"
    ):
        link.role, link.definition = "definition", said
    elif (
        sign == "\\gets"
        or (sign in ("\\in", "\\sim", "\\subseteq") and (not at or links[0].definition))
        and (at or name_of(left) or sign != "\\in")
    ):
        link.role = "declaration"
    elif "!" in link.sign.mark or "set" in link.sign.mark or sign in (":=", "=:"):
        link.role = "hypothesis"
    elif sign == "=" and not at and (column := _column(left, right)):
        link.role, link.definition = "definition", replace(said, kind="type", tree=column)
    elif sign in ("=", "\\equiv") and not at and (role := _definition(known, left, right, [])):
        link.role, link.definition = "definition" if setting.mood.assumed else role, said
    elif sign in ("=", "\\equiv") and _is_named_last(links, at, setting, earlier):
        link.role, link.definition = "definition", replace(said, subject=right, tree=left)
    elif sign == "=" and not at and _is_recurrence(left, right) and not known.about(key(left), "definition"):
        link.role, link.definition = "definition", said
    elif _is_assumed(links, at, setting):
        link.role = "hypothesis"


def _is_assumed(links: list[Link], at: int, setting: Setting) -> bool:
    link, mood = links[at], setting.mood
    if mood.to_zero and link.sign.text == "=" and number(0) in link.trees:
        return not _has_zero_hypothesis(setting, link)
    if mood.to_zero and len(links) == 1 and not _has_slope(link.tree) and not setting.scopes.known.annotated:
        return not any(setting.scopes.known.about(name, "condition") for name in free_keys(link.tree))
    is_bound = "=" not in (link.sign.text, links[0].sign.text) and links[0].role == "hypothesis"  # 0 < p < 1
    return mood.assumed and (not at or is_bound)


def _column(name: Node, listed: Node) -> Node | None:
    """The set of x in x = (x_1, ..., x_d)^T."""
    items = (listed.args[0] if listed.op == "transpose" else listed).args
    if name.op != "symbol" or len(items) < 3 or items[-2].op != "dots" or key(items[-1]) != name.text + "_":
        return None
    return Node("power", "", (REALS, items[-1].args[1])) if items[0].args[1:] == (number(1),) else None


def _is_named_last(links: list[Link], at: int, setting: Setting, earlier: list[Node]) -> bool:
    link, known = links[at], setting.scopes.known
    left, right = link.trees
    is_new = name_of(right) not in setting.seen or setting.mood.assumed or known.about(name_of(right), "described")
    if (
        not is_new
        or doubts.is_settled(known, name_of(right))
        or index_letters(left) & free_keys(left) - free_keys(right)
    ):
        return False
    return (
        right.op != "call"
        and name_of(right).rstrip("_") not in ("I", "\\mathbf{I}")
        and _definition(known, right, left, earlier) == "definition"
    )


def _has_slope(tree: Node) -> bool:
    return any(part.op in ("derivative", "gradient") for part in tree.walk())


def _has_zero_hypothesis(setting: Setting, link: Link) -> bool:
    """Whether an earlier row of the same formula was the one set to zero, so that this one follows from it."""
    facts = (fact for name in free_keys(link.tree) for fact in setting.scopes.known.about(name, "condition"))
    return any(
        fact.origin == "display" and 0 <= link.sign.place.line - fact.place.line < 6 and _has_slope(fact.tree)
        for fact in facts
    )


def _is_recurrence(left: Node, right: Node) -> bool:
    return (
        left.op in ("lower", "upper")
        and bool(index_letters(left))
        and key(left) in free_keys(right)
        and left not in right.walk()
    )
