"""Whether dots count up or down, where their ends have different letters, as in Z_{t-1}, ..., Z_s."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ..errors import Unreadable
from ..syntax.progressions import INDEX
from ..syntax.tree import Node, free_keys, key, unbracketed
from ..syntax.writing import written
from .reading import Reading

_SIZES = frozenset("nmdNMKT")
_RISING, _FALLING = {"<", "\\le"}, {">", "\\ge"}


def _added(end: Node) -> set[str]:
    """The letters with which an index grows."""
    parts = unbracketed(end).args if unbracketed(end).op == "add" else (end,)
    return {name for part in parts if part.op != "minus" for name in free_keys(part)}


def _stated(r: Reading, name: str) -> Iterator[tuple[Node, Node]]:
    """The pairs that a fact puts in order, the smaller first."""
    for said in (fact.tree for fact in r.known.about(name, "condition") if fact.tree.op == "chain"):
        signs = set(said.text.split())
        if signs <= _RISING or signs <= _FALLING:
            yield from combinations(said.args[:: 1 if signs <= _RISING else -1], 2)


def _is_below(r: Reading, small: set[str], large: set[str]) -> bool:
    """By a fact, or by the range of an enclosing sum."""
    if any(_added(a) == small and _added(b) == large for name in small for a, b in _stated(r, name)):
        return True
    for name, index in r.bound.items():
        start, end = (
            ({r.origins.get(x) for x in side.free} for side in r.ranges[index]) if index in r.ranges else ((), ())
        )
        if {key(name)} == small and end == large or {key(name)} == large and start == small:
            return True
    return False


def counts_down(r: Reading, first: Node, last: Node) -> bool:
    """Where nothing settles it they count up, and a caveat says so."""
    start, end = _added(first), _added(last)
    if start <= end or last.op == "infinity" or _is_below(r, start, end):
        return False
    if _is_below(r, end, start):
        return True
    if end & _SIZES and not start & _SIZES:
        return False
    is_likely = len(start) == len(end) == 1 and min(start).lower() < min(end).lower()
    reason, advice = f"the dots count up from {written(first)}", f"which is less, {written(first)} or {written(last)}"
    r.caveat(reason, "" if is_likely else advice, routine=is_likely, default=not is_likely, has_rival=True)
    return False


def upwards(r: Reading, binder: Node) -> Node:
    """A sum, a union or an extremum that dots stand for, with its lesser end first."""
    body, below, above = binder.args
    if below.op != "chain" or below.args[0] != INDEX:
        return binder
    among = below.args[1]
    first, last = (among, above) if below.text == "=" else (among.args[0], among.args[-1])
    if last.op == "dots" or not counts_down(r, first, last):
        return binder
    if binder.text == "prod":
        raise Unreadable("a product whose dots count down from one letter to another is not read")
    turned = last if below.text == "=" else among._replace(args=among.args[::-1])
    return binder._replace(args=(body, below._replace(args=(INDEX, turned)), first if below.text == "=" else above))
