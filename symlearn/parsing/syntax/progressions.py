"""What dots stand for, in `a_1 + \\dots + a_n` or `f(x_1, \\dots, x_n)`, where the terms shown leave no doubt."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...render.layout.names import tagged
from .tree import Node, chain, key, multiplied, number, symbol, tree

INDEX = symbol(tagged("j"))  # no letter of the author's
DOTS = Node("dots")


class Run(NamedTuple):
    """The items from `start` to before `end` are the pattern at each index from `low` to `high`."""

    start: int
    end: int
    pattern: Node
    low: Node
    high: Node


def split_index(index: Node) -> tuple[tuple[Node, ...], int]:
    """Into its letters and a whole number."""
    *rest, last = index.args if index.op == "add" else (index,)
    size = last.args[0] if last.op == "minus" else last
    if size.op == "number" and size.text.isdigit():
        return tuple(rest), int(size.text) * (-1 if last.op == "minus" else 1)
    return (*rest, last), 0


def shifted(index: Node, by: int) -> Node:
    rest, constant = split_index(index)
    constant += by
    last = [number(constant) if constant >= 0 else tree("minus", number(-constant))] * (bool(constant) or not rest)
    parts = (*rest, *last)
    return parts[0] if len(parts) == 1 else tree("add", *parts)


def _pattern(first: Node, last: Node, ends: list[tuple[Node, Node]]) -> Node:
    """What the two have in common, with an index where they differ. `ends` collects the differences."""
    if first == last:
        return first
    is_alike = (first.op, first.text, len(first.args)) == (last.op, last.text, len(last.args))
    if is_alike and first.op != "number":
        return first._replace(args=tuple(_pattern(a, b, ends) for a, b in zip(first.args, last.args, strict=True)))
    offset = split_index(first)[1] - split_index(ends[0][0])[1] if ends else 0
    if not ends or (first, last) != tuple(shifted(end, offset) for end in ends[0]):
        ends.append((first, last))
    return shifted(INDEX, offset)


def _at(pattern: Node, index: Node) -> Node:
    if split_index(pattern)[0] == (INDEX,):
        return shifted(index, split_index(pattern)[1])
    return pattern._replace(args=tuple(_at(arg, index) for arg in pattern.args))


def _plain(term: Node) -> Node:
    """As one writes the first terms: x for x^1, and 1 for x^0 or 1/1."""
    term = term._replace(args=tuple(map(_plain, term.args)))
    if term.op in ("power", "fraction") and term.args[1] == number(1):
        return term.args[0]
    if term.op == "product":
        return multiplied([factor for factor in term.args if factor != number(1)] or [number(1)])
    is_one = term.op == "power" and number(0) == term.args[1] or term.op == "factorial" and term.args[0].text in "01"
    return number(1) if is_one and term.args[-1].op == "number" else term


def _is_indexed(pattern: Node) -> bool:
    return any(part.op in ("lower", "upper") and INDEX in part.walk() for part in pattern.walk())


def _between(first: Node, last: Node) -> tuple[Node, Node, Node] | None:
    for start in (first, tree("power", first, number(1))):
        ends: list[tuple[Node, Node]] = []
        pattern = _pattern(start, last, ends)
        if len(ends) == 1 and (ends[0][0].text.isdigit() or _is_indexed(pattern)):
            return pattern, *ends[0]
    return None


def _run(items: Sequence[Node], first: int, last: int) -> Run | None:
    """The longest that holds the dots at these two places, counting up in ones."""
    found = _between(items[first - 1], items[last + 1]) if first and last + 1 < len(items) else None
    if found is None:
        return None
    (pattern, low, high), start, end = found, first - 1, last + 2
    while start and _plain(items[start - 1]) == _plain(_at(pattern, shifted(low, -1))):
        start, low = start - 1, shifted(low, -1)
    while end < len(items) and items[end] == _at(pattern, shifted(high, 1)):
        end, high = end + 1, shifted(high, 1)
    beside = [*items[max(start - 1, 0) : start], *items[end : end + 1]]
    is_stray = any(not _is_indexed(pattern) or _place(pattern, item) for item in beside)
    may_skip = first - start < 3 and any(part.op in ("product", "power") for part in high.walk())  # 1 + 2 + ... + 2^n
    (starts, a), (stops, b) = split_index(low), split_index(high)
    descends = a >= b if starts == stops else not stops or stops[:-1] == starts and stops[-1].op == "minus"
    return None if is_stray or may_skip or descends else Run(start, end, pattern, low, high)


def _place(pattern: Node, item: Node) -> Node | None:
    """The index at which the pattern is this item."""
    ends: list[tuple[Node, Node]] = []
    _pattern(pattern, item, ends)
    return ends[0][1] if len(ends) == 1 and ends[0][0] == INDEX and _at(pattern, ends[0][1]) == item else None


def _endless(items: Sequence[Node]) -> Run | None:
    found = _between(*items[-3:-1]) if len(items) > 2 and items[-1] == DOTS else None
    if found is None or not _is_indexed(found[0]):
        return None
    run = _run([*items, _at(found[0], symbol("n"))], len(items) - 1, len(items) - 1)
    return run._replace(end=len(items), high=Node("infinity")) if run and run.start < len(items) - 2 else None


def run_in(items: Sequence[Node]) -> Run | None:
    """That of the first dots."""
    return _run(items, items.index(DOTS), items.index(DOTS)) or _endless(items) if DOTS in items else None


def _backwards(run: Run) -> Node:
    """The index that goes from `high` down to `low`."""
    (low, a), (high, b) = split_index(run.low), split_index(run.high)
    return shifted(tree("add", *high, *low, tree("minus", INDEX)), a + b)


def progression(name: str, terms: Sequence[Node]) -> list[Node]:
    """The terms, with a sum or the like in place of each run. They stay as they are unless all dots are read."""
    items = [DOTS if term == tree("minus", DOTS) else term for term in terms if term.op != "times"]
    if DOTS not in items or name == "prod" and len(items) == len(terms) and items[0].op == "number":  # ℓ_{1...T}
        return list(terms)
    while DOTS in items:
        step = 1 if run_in(items) else -1
        run = run_in(items[::step])
        if run is None or name == "sum" and tree("minus", DOTS) in terms and run.pattern.op != "minus":
            return list(terms)
        if name == "prod" and step < 0 and _is_indexed(run.pattern):  # whose factors may not commute
            run = run._replace(pattern=_at(run.pattern, _backwards(run)))
        whole = tree("binder", run.pattern, chain(INDEX, "=", run.low), run.high, text=name)
        items = [*items[::step][: run.start], tree("bracket", whole, text="()"), *items[::step][run.end :]][::step]
    return [items[0].args[0]] if len(items) == 1 else items


def apart(items: Sequence[Node]) -> list[Node]:
    """With the comma put back that is left out in `x_1, \\dots x_n`."""
    found: list[Node] = []
    for item in items:
        is_run_together = item.op == "product" and DOTS in item.args and len(item.args) <= 3
        found += item.args if is_run_together else [item]
    return found


def stretched(items: Sequence[Node]) -> list[Node]:
    """The items of a list, with a `stretch` in place of each run."""
    found = apart(items)
    while DOTS in found:
        run, replaced = _with_middle(found) or (run_in(found), ())
        if run is None or run.high.op == "infinity" or not _is_indexed(run.pattern):
            return list(items)
        found[run.start : run.end] = [tree("stretch", run.pattern, run.low, run.high, *replaced)]
    return found


def _with_middle(items: list[Node]) -> tuple[Run, tuple[Node, ...]] | None:
    """Of `z_1, ..., z_i', ..., z_n`, with the place and the value of a member that is replaced."""
    first, last = [*(at for at, item in enumerate(items) if item == DOTS), 0][:2]
    run = _run(items, first, last) if last > first + 1 else None
    if run is None:
        return None
    middle = items[first + 1 : last]
    places = [_place(run.pattern, item) for item in middle]
    starts = {shifted(place, -at) for at, place in enumerate(places) if place}
    if not starts and key(middle[0]):
        starts = {part.args[1] for part in middle[0].walk() if part.op in ("lower", "upper") and len(part.args) == 2}
    if len(starts) != 1 or places.count(None) > 1:
        return None
    (start,) = starts
    return run, tuple(part for at, item in enumerate(middle) if not places[at] for part in (shifted(start, at), item))
