"""`a_1 + a_2 + \\dots + a_n` as a sum, where the terms shown leave no doubt about the others."""

from collections.abc import Sequence

from .tree import Node, chain, number, symbol, tree

_INDEX = symbol("j''")


def _pattern(first: Node, last: Node, ends: set[tuple[Node, Node]]) -> Node:
    """What the two have in common, with an index where they differ. `ends` collects the differences."""
    if first == last:
        return first
    if first.op == "number" or (first.op, first.text, len(first.args)) != (last.op, last.text, len(last.args)):
        ends.add((first, last))
        return _INDEX
    return first._replace(args=tuple(_pattern(a, b, ends) for a, b in zip(first.args, last.args, strict=True)))


def _at(pattern: Node, index: int) -> Node:
    return number(index) if pattern == _INDEX else pattern._replace(args=tuple(_at(arg, index) for arg in pattern.args))


def progression(name: str, terms: Sequence[Node]) -> Node | None:
    """The sum or product, if there is one set of dots, before the last term."""
    terms = [term for term in terms if term.op != "times"]
    if len(terms) < 3 or terms[-2].op != "dots":
        return None
    ends: set[tuple[Node, Node]] = set()
    pattern = _pattern(terms[0], terms[-1], ends)
    low, high = next(iter(ends), (pattern, pattern))
    may_skip = len(terms) < 5 and any(part.op in ("product", "power") for part in high.walk())  # 1 + 2 + ... + 2^n
    if len(ends) != 1 or not low.text.isdigit() or may_skip:
        return None
    if any(term != _at(pattern, int(low.text) + at) for at, term in enumerate(terms[:-2])):
        return None
    return tree("binder", pattern, chain(_INDEX, "=", low), high, text=name)
