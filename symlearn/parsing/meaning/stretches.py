"""x_1, ..., x_n as one value: a column of numbers, or a matrix with these columns."""

from __future__ import annotations

from ...kernel.binding import substitute
from ...kernel.build import ONE, eq, ite
from ...kernel.terms import INT, Term, node
from ...language.roles import STRETCH, named
from ..errors import Unreadable
from ..syntax.progressions import INDEX
from ..syntax.tree import Node
from .reading import RULES, Reading, is_bound
from .symbols import comprehension


def _stretch(r: Reading, stretch: Node) -> Term:
    pattern, first, last, *replaced = stretch.args
    low, high = (r.integer(end, "an index") for end in (first, last))
    if is_bound(low) or is_bound(high):
        raise Unreadable("a list whose length varies is not read")
    index = r.fresh(INDEX, INT)
    r.ranges[index] = low, high
    with r.binding({INDEX: index}):
        member = r.term(pattern)

    def at(place: Term) -> Term:
        return substitute(member, {index: place})

    shown = [at(low), *map(r.term, replaced[1:]), at(high)]
    if replaced:
        member = ite(eq(index, r.integer(replaced[0], "an index")), shown[1], member)
    count = high if low == ONE else high - low + 1
    if member.sort.scalar:
        whole = member.args[0] if member.op == "entry" and member.args[1] == index - 1 else None
        if whole is not None and low == ONE and whole.sort.shape == (high, ONE) and index not in whole.free:
            return whole
        whole = comprehension(count, ONE, lambda i, _: at(i + low))
    elif member.sort.shape[1:] == (ONE,):
        whole = comprehension(member.sort.shape[0], count, lambda i, j: node("entry", at(j + low), i, 0))
    else:
        raise Unreadable("… is read only between numbers or columns")
    return named((STRETCH,), whole, *shown)


RULES.update(stretch=_stretch)
