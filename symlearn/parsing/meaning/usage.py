"""What the way in which letters are written suggests about them, where nothing declares them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

from ..syntax.tree import Node, called, free_keys, is_argument, key, unbracketed

DENSITIES = ("p", "q", "P", "\\mathbb{P}")


@dataclass(frozen=True)
class Usage:
    bare: frozenset[str] = field(default_factory=frozenset)  # as a value
    called: frozenset[str] = field(default_factory=frozenset)  # before a bracket that no factor would have
    transposed: frozenset[str] = field(default_factory=frozenset)
    raised: frozenset[str] = field(default_factory=frozenset)  # to a T that may be a power
    outside: frozenset[str] = field(default_factory=frozenset)  # not under an expectation or a probability
    free: frozenset[str] = field(default_factory=frozenset)  # outside every sum
    varied: frozenset[Node] = field(default_factory=frozenset)  # what a derivative is taken with respect to
    leading: frozenset[str] = field(default_factory=frozenset)  # in the first bracket of (f + g)(x), and no more bare
    summed: frozenset[Node] = field(default_factory=frozenset)  # the sets that sums range over
    densities: frozenset[Node] = field(default_factory=frozenset)  # the calls of p and the like
    numbers: frozenset[str] = field(default_factory=frozenset)  # alone in a divisor, an exponent or a bound
    sized: frozenset[Node] = field(default_factory=frozenset)  # between single bars, or after #
    integrated: frozenset[Node] = field(default_factory=frozenset)  # the variables of integrals

    def with_transposes(self, *, is_power: bool) -> Usage:
        """Once it is known whether T is a letter."""
        return self if is_power or "T" in self.bare else replace(self, transposed=self.transposed | self.raised)

    def __or__(self, other: Usage) -> Usage:
        return Usage(*(mine | theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


@lru_cache(maxsize=2048)
def usage_of(root: Node) -> Usage:
    bare, calls, transposed, raised, outside, leading = (set[str]() for _ in range(6))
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
        elif node.op == "moment":
            parts = node.args[:1]
        elif node.op == "product":
            flat = [part.args[1] if part.op == "call" and not is_argument(called(part)) else part for part in parts]
            heads = [one for one, other in pairwise(flat) if may_be_applied(one, other)]
            leading.update(name for head in heads for name in free_keys(head))
            outside.update(name for head in heads for name in free_keys(head) if not inside)
            parts = tuple(
                part for part in parts if part not in heads and not (part.op == "call" and part.args[1] in heads)
            )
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
    sums = (node.args[1] for node in root.walk() if node.op == "binder" and node.text == "sum")
    summed = {below.args[1] for below in sums if below.text == "\\in"}
    densities = {node for node in root.walk() if is_density(node)}
    found = bare, calls, transposed, raised, outside, _outside_sums(root), varied, leading, summed, densities
    sized = (unbracketed(node.args[0]) for node in root.walk() if node.op == "bars" and node.text in ("|", "#"))
    integrated = (node.args[1] for node in root.walk() if (node.op, node.text) == ("binder", "int"))
    return Usage(*map(frozenset[Any], (*found, map(key, _numbers(root)), sized, integrated)))


def _numbers(root: Node) -> Iterator[Node]:
    for node in root.walk():
        is_bound = node.op == "chain" and node.text in ("<", "\\le") and node.args[0].op == "bars"
        is_power = node.op == "power" and node.args[0].text != "e"
        if node.op == "fraction" or is_power or is_bound or (node.op, node.text) == ("function", "log"):
            place = node.args[0] if node.op == "function" else node.args[1]
            place = place.args[0] if place.op == "guess" else place
            is_plain = all(part.op not in ("transpose", "prime") for part in place.walk()) and not any(
                part.op == "times" for part in place.args
            )
            yield from place.args if place.op == "product" and is_plain else [place]


def is_density(node: Node) -> bool:
    if node.op == "call" and node.args[1].op == "bracket":
        return key(node.args[0]) in DENSITIES
    return node.op == "moment" and node.text == "P -"


def may_be_applied(first: Node, second: Node) -> bool:
    """Whether two factors have the form of (f + g)(x)."""
    ops = ("symbol", "lower", "add", "minus", "product", "fraction", "number", "times", "bracket", "operation")
    is_pair = first.op == second.op == "bracket" and first.text in ("()", "[]") and second.text[0] == "("
    return is_pair and all(part.op in ops for part in first.walk()) and free_keys(first).isdisjoint(free_keys(second))


def _outside_sums(node: Node) -> set[str]:
    if node.op == "binder":
        return set()
    return set(free_keys(node)) if key(node) else set[str]().union(*map(_outside_sums, node.args))
