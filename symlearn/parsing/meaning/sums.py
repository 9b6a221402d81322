"""Sums and products, and the ranges that are written under them."""

from __future__ import annotations

from itertools import pairwise

from ...kernel.binding import apply, bind, fresh, transform
from ...kernel.build import ONE, ZERO, all_of, ite, zero
from ...kernel.terms import INT, Term, node, variable
from ..errors import Unreadable
from ..syntax.tree import NOTHING, Node, bound_names, chain, free_keys, key, tree
from . import sets
from .applying import parameter_variable
from .facts import index_letters
from .finite_sets import selection_letter
from .named_sets import cardinality, enumeration
from .reading import RULES, Reading
from .relatives import with_wholes
from .symbols import counted_from_zero

_INDICES = ("i", "j", "k", "l", "\\ell")
_REVERSED = {"\\ge": "\\le", ">": "<"}


def _links(below: Node) -> list[Node]:
    """Each relation alone, with the smaller side first. In `i, j = 1` both start at 1."""
    parts = below.args if below.op in ("list", "such", "and") else (below,)
    links: list[Node] = []
    for at, part in enumerate(parts):
        if part.op in ("list", "and"):
            links += _links(part)
        elif part.op == "chain":
            for (left, right), sign in zip(pairwise(part.args), part.text.split(), strict=True):
                links.append(chain(right, _REVERSED[sign], left) if sign in _REVERSED else chain(left, sign, right))
        elif later := next((other for other in parts[at:] if other.op == "chain" and other.text == "="), None):
            links.append(chain(part, "=", later.args[1]))
        elif not key(part):
            raise Unreadable("what stands under a sum is not read")
    return links


def summation(r: Reading, binder: Node) -> Term:
    body, below, above = binder.args
    if below == NOTHING:
        below = _unstated_index(r, body)
    links, names = _links(below), bound_names(tree("binder", body, below))
    if below.op == "chain" and below.text != "=" and all(side.text in _INDICES for side in below.args):
        # Of i < j, each that is not yet in use is an index.
        names = [side for side in below.args if side not in r.bound and side.text not in r.usage.free] or names
    names = [name for at, name in enumerate(names) if not at or name not in r.bound]
    if not names:
        raise Unreadable("a sum has no index")
    return _nested(r, binder._replace(args=(body, below, above)), names, links)


def _unstated_index(r: Reading, body: Node) -> Node:
    letters = [name for name in sorted(index_letters(body) & free_keys(body)) if Node("symbol", name) not in r.bound]
    if len(letters) != 1:
        raise Unreadable("a sum has no index")
    return Node("symbol", letters[0])


def _nested(r: Reading, binder: Node, names: list[Node], links: list[Node]) -> Term:
    if not names:
        body = r.value(binder.args[0])
        guard = all_of(r.condition(link) for link in links)
        return ite(guard, body, ONE if binder.text == "prod" else zero(body.sort)) if links else body
    name, inner = names[0], {key(later) for later in names}
    among = next((link for link in links if link.text == "\\in" and name in link.args[0].walk()), None)
    if among and not sets.ends(r, among.args[1]):
        rest = [link for link in links if link is not among]
        return _over_set(r, binder, among, [other for other in names if other not in among.args[0].walk()], rest)
    low, high, links = _ends(r, name, inner, links, binder)
    index = r.fresh(name, INT)
    if low == ONE and high is not None and r.is_unbounded(high):
        r.trace.assumed[node("ge", high, 1)] = f"{r.origins[high]} is a positive integer, by its use"
    if low is not None and high is not None:
        r.ranges[index] = low, high
    body = _term_at(r, {name: index}, binder, names[1:], links)
    if high is not None and low is not None:
        index, body, low, high = _from_zero(index, body, low, high)
    function, op = bind(index, body, key(name)), "sum" if binder.text == "sum" else "product"
    starts_only = binder.args[1].text == "=" and binder.args[2] == NOTHING  # an author's shorthand, and no series
    is_infinite = high is None and (binder.args[2].op == "infinity" or low is not None and not starts_only)
    if low is None and (is_infinite or high is not None and binder.args[2] == NOTHING):
        r.caveat(f"{key(name)} is taken to start at 1", has_rival=True)
    if is_infinite:
        if op == "product":
            raise Unreadable("an infinite product is not read")
        return node("series", function, ONE if low is None else low)
    high = _unstated_end(r, name, index) if high is None else high
    return node(op, function, ONE if low is None else low, high)


def _term_at(r: Reading, values: dict[Node, Term], binder: Node, names: list[Node], links: list[Node]) -> Term:
    with r.binding(values, binder.args[0]):
        return with_wholes(r, values, binder.args[0], _nested(r, binder, names, links))


def _from_zero(index: Term, body: Term, low: Term, high: Term) -> tuple[Term, Term, Term, Term]:
    """Count from 0 where the index only picks entries, which the kernel counts from 0."""
    if all(part.op != "entry" for part in body.subterms()):
        return index, body, low, high
    earlier = fresh(INT)
    shifted = transform(body, lambda part, *_: earlier if part == index - 1 else None if index in part.free else part)
    if low != ONE or index in shifted.free or earlier not in shifted.free:
        return index, body, low, high
    return earlier, shifted, ZERO, counted_from_zero(high)


def _ends(
    r: Reading, name: Node, inner: set[str], links: list[Node], binder: Node
) -> tuple[Term | None, Term | None, list[Node]]:
    """The first and the last index, as far as they are stated, and the relations that say more than that."""
    low = high = None
    rest = []
    for link in links:
        left, right = link.args
        other = right if left == name else left
        if name not in link.args or inner & free_keys(other):
            rest.append(link)
        elif link.text == "\\in" and (ends := sets.ends(r, right)):
            low, high = r.integer(ends[0], "a limit"), ends[1] and r.integer(ends[1], "the limit of a sum")
        elif low is None and (link.text == "=" or link.text in ("<", "\\le") and right == name):
            low = r.integer(other, "the limit of a sum")
            low = low + 1 if link.text == "<" else low
        elif high is None and link.text in ("<", "\\le") and left == name:
            high = r.integer(other, "the limit of a sum")
            high = high - 1 if link.text == "<" else high
        else:
            rest.append(link)
    below, above = binder.args[1:]
    if high is None and above not in (NOTHING, Node("infinity")):
        high = r.integer(above, "the limit of a sum", 0 if low == ZERO else 1)
    if below.op == "chain" and len(below.args) > 3 and high is None:  # 1 ≤ i < j ≤ n
        high = r.integer(below.args[-1], "the limit of a sum")
    compared = [r.bound[side] for link in links for side in link.args if side in r.bound and name in link.args]
    enclosing = next((r.ranges[term] for term in compared if term in r.ranges), None)
    if enclosing and above.op != "infinity":
        low, high = enclosing[0] if low is None else low, enclosing[1] if high is None else high
    elif high is None and above == NOTHING and any(term.sort == INT and term.op == "var" for term in compared):
        high = _unstated_end(r, name, compared[0])
    return low, high, rest


def _unstated_end(r: Reading, name: Node, index: Term) -> Term:
    """The size of a vector that has the index, or else one number for all the sums that state no end."""
    extent = r.extent(index)
    if extent is not None:
        return extent
    return _last(r, name)


def _last(r: Reading, name: Node) -> Term:
    r.caveat(f"the range of {key(name)} is not stated")
    r.unranged.add(key(name))
    if len(r.unranged) > 1:
        r.caveat(f"the sums over {' and '.join(sorted(r.unranged))} have the same range", default=True)
    size = variable("\\mathrm{last}", INT)
    r.trace.usual[node("ge", size, 1)] = "a sum without a range is finite and not empty"
    return size


def _over_set(r: Reading, binder: Node, among: Node, names: list[Node], links: list[Node]) -> Term:
    """A set that has only a name is taken to be finite, and its members are counted off."""
    subject, members = among.args[0], sets.resolved(r, among.args[1])
    op = "add" if binder.text == "sum" else "mul"
    if items := sets.listed(members):
        return node(op, *(_term_at(r, {subject: r.term(item)}, binder, names, links) for item in dict.fromkeys(items)))
    index = r.fresh(subject, INT)
    if op == "add" and key(subject) and selection_letter(r, members):
        parts = _term_at(r, {subject: index}, binder, names, links), sets.member(r, index, members)
        return node("set_sum", *(bind(index, part, key(subject)) for part in parts))
    size = cardinality(r, members)
    r.ranges[index] = ONE, size
    body = _term_at(r, members_at(r, binder.args[0], subject, members, index), binder, names, links)
    return node("sum" if op == "add" else "product", bind(index, body, "k"), ONE, size)


def members_at(r: Reading, body: Node, subject: Node, among: Node, index: Term) -> dict[Node, Term]:
    """The value of a letter, or of each in a pair, at one place in the list of a finite set."""
    values = {}
    for at, part in enumerate(subject.args if subject.op == "bracket" else (subject,), 1):
        whole = sets.element_sort(r, among) if part is subject else None
        sort = INT if key(part) in index_letters(body) else whole or parameter_variable(r, part).sort
        sort = r.guesses.functions.get(key(part), sort)
        values[part] = apply(enumeration(r, among, sort, "" if part is subject else str(at)), index)
    return values


RULES.update(last=lambda r, end: _last(r, end.args[0]))
