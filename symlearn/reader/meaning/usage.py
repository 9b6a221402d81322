"""What the way in which letters are written suggests about them, where nothing declares them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from ..syntax.tree import Node, called, free_keys, is_argument, key, unbracketed


@dataclass(frozen=True)
class Usage:
    bare: frozenset[str] = field(default_factory=frozenset)  # as a value
    called: frozenset[str] = field(default_factory=frozenset)  # before a bracket that no factor would have
    transposed: frozenset[str] = field(default_factory=frozenset)
    raised: frozenset[str] = field(default_factory=frozenset)  # to a T that may be a power
    outside: frozenset[str] = field(default_factory=frozenset)  # not under an expectation or a probability
    free: frozenset[str] = field(default_factory=frozenset)  # outside every sum
    varied: frozenset[Node] = field(default_factory=frozenset)  # what a derivative is taken with respect to

    def with_transposes(self, *, is_power: bool) -> Usage:
        """Once it is known whether T is a letter."""
        return self if is_power or "T" in self.bare else replace(self, transposed=self.transposed | self.raised)

    def __or__(self, other: Usage) -> Usage:
        return Usage(*(mine | theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


@lru_cache(maxsize=2048)
def usage_of(root: Node) -> Usage:
    bare, calls, transposed, raised, outside = (set[str]() for _ in range(5))
    waiting = [(root, False)]
    while waiting:
        node, inside = waiting.pop()
        parts = node.args
        if node.op == "call":
            head, bracket = node.args[0], called(node)
            name = key(head.args[0] if head.op == "power" else head)
            if is_argument(bracket):
                calls.update({name, name.rstrip("'")})
            inside |= name in ("E", "P", "\\mathbf{E}", "\\mathbf{P}")
            outside.update([name] * (not inside))
            passed = [part for part in bracket.args if key(part)]  # a function may be an argument
            outside.update(map(key, passed) if not inside else ())
            parts = tuple(part for part in bracket.args if not key(part))
        elif key(node):
            bare.add(key(node))
            outside.update(free_keys(node) if not inside else ())
            parts = ()
        elif node.op == "opaque":  # in which a letter may be anything
            parts = ()
        elif node.op == "transpose":
            inner = unbracketed(node.args[0])
            (raised if node.text == "T" else transposed).update(filter(None, [key(inner)]))
        elif node.op in ("derivative", "gradient") and key(node.args[0]):
            parts = node.args[1:]
        elif node.op == "binder" and node.text not in ("sum", "prod", "int", "lim"):
            parts = (node.args[0], node.args[2])  # what it ranges over may be a function
        waiting += [(part, inside or node.op == "moment") for part in parts]
    slopes = (node for node in root.walk() if node.op in ("derivative", "gradient"))
    varied = frozenset(name for slope in slopes for name in slope.args[1:])
    return Usage(*map(frozenset[Any], (bare, calls, transposed, raised, outside, _outside_sums(root), varied)))


def _outside_sums(node: Node) -> set[str]:
    if node.op == "binder":
        return set()
    return set(free_keys(node)) if key(node) else set[str]().union(*map(_outside_sums, node.args))
