"""x_1, ..., x_n as one value: a column of numbers, a matrix with these columns, or else a list."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.binding import bind, substitute
from ...kernel.build import ONE, eq, ite
from ...kernel.terms import INT, Term, node
from ...language.roles import STRETCH, named
from ..errors import Unreadable
from ..syntax.progressions import INDEX, stretched
from ..syntax.tree import Node, key, separators, spelled
from .directions import counts_down
from .reading import RULES, Reading, Revised, is_bound
from .symbols import comprehension


def _stretch(r: Reading, stretch: Node) -> Term:
    pattern, first, last, *replaced = stretch.args
    if counts_down(r, first, last):
        if stretch.text != "known":
            raise Unreadable("dots that count down are not read among the arguments of a function")
        first, last = last, first
    low, high = (r.integer(end, "an index") for end in (first, last))
    index = r.fresh(INDEX, INT)
    r.ranges[index] = low, high
    with r.binding({INDEX: index}):
        member = r.term(pattern)

    def at(place: Term) -> Term:
        return substitute(member, {index: place})

    shown = [at(low), *map(r.term, replaced[1:]), at(high)]
    if replaced:
        member = ite(eq(index, r.integer(replaced[0], "an index")), shown[1], member)
    if (
        stretch.text in ("list", "known")
        or is_bound(low)
        or is_bound(high)
        or not (member.sort.scalar or member.sort.shape[1:] == (ONE,))
    ):
        if low == ONE and r.is_unbounded(high):
            r.trace.assumed[node("ge", high, 1)] = f"{r.origins[high]} is a positive integer, by its use"
        return node("stretch", bind(index, member, "i"), low, high)
    count = high if low == ONE else high - low + 1
    if member.sort.scalar:
        whole = member.args[0] if member.op == "entry" and member.args[1] == index - 1 else None
        if whole is not None and low == ONE and whole.sort.shape == (high, ONE) and index not in whole.free:
            return whole
        whole = comprehension(count, ONE, lambda i, _: at(i + low))
    else:
        whole = comprehension(member.sort.shape[0], count, lambda i, j: node("entry", at(j + low), i, 0))
    return named((STRETCH,), whole, *shown)


def as_known(items: Sequence[Node]) -> list[Node]:
    """What is conditioned on, in which a run is a list whose order does not matter."""
    return [part._replace(text="known") if part.op == "stretch" else part for part in stretched(items)]


def _function(head: Node, bracket: Node) -> str:
    """p(x | y) is another function than p(x, y)."""
    return key(head) + separators(bracket).replace(",", "")


def runs_as_lists(r: Reading, head: Node, bracket: Node) -> list[Node]:
    """The arguments of a call. A function that is given one run as a list is given each, so that it stays one."""
    takes_lists = _function(head, bracket) in r.guesses.listed
    return [part._replace(text="list") if takes_lists and part.op == "stretch" else part for part in bracket.args]


def note_lists(r: Reading, head: Node, bracket: Node, given: list[Term]) -> None:
    """A function takes lists once it is given one, or runs of two lengths in one place."""
    has_list, name = any(term.sort.kind == "list" for term in given), _function(head, bracket)
    shapes = {place: given[place].sort.shape for place, part in enumerate(bracket.args) if part.op == "stretch"}
    varies = any(r.run_shapes.setdefault((name, place), shape) != shape for place, shape in shapes.items())
    if (has_list or varies) and name not in r.guesses.listed:
        r.guesses.listed.add(name)
        raise Revised
    if not has_list and name in r.guesses.listed:
        r.caveat(f"{spelled(key(head))} takes a list elsewhere, and may be the same function here")


RULES.update(stretch=_stretch)
