"""w_{t+1} = w_t − η g_t as an equation for every t, for a formula that has other members than those."""

from __future__ import annotations

from collections.abc import Iterable

from ...kernel.binding import bind, substitute
from ...kernel.build import ONE
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, Term, node, num
from ..errors import Unreadable
from ..syntax.progressions import split_index
from ..syntax.tree import Node, key, spelled
from .conditions import compared
from .definitions import indices_of
from .facts import Fact
from .reading import Reading, is_bound
from .sorts import head_of, unfolding
from .symbols import undefined_member


def _early_members(r: Reading, family: str) -> dict[int, Fact]:
    """What gives w_0, w_1 and so on their values."""
    found: dict[int, Fact] = {}
    for fact in r.known.about(family, "definition", "condition"):
        member = fact.subject if fact.kind == "definition" else fact.tree.args[0] if fact.tree.text == "=" else None
        if member and key(member) == family and (index := indices_of(member)[0]).text.isdigit():
            found.setdefault(int(index.text), fact)
    return found


def _reaches_zero(r: Reading, index: Term) -> bool:
    """At the start of the sums round it, and with 1 for any other letter."""
    for _ in range(3):
        index = substitute(index, {name: r.ranges.get(name, (ONE,))[0] for name in index.free})
    least = normal_form(index)
    return least.op == "num" and least.data < 1


def _equation(r: Reading, fact: Fact, values: dict[Node, Term]) -> Term:
    with unfolding(r, fact, values):
        member, value = undefined_member(r, fact.subject), r.term(fact.tree)
    if value.random and not member.random and head_of(member) in r.origins:
        r.guess(r.guesses.random, [head_of(member)])
    if value.random and not member.random:
        raise Unreadable("a member that is not random is given a random value")
    return compared(r, member, "=", value)


def equations(r: Reading, fact: Fact, indices: Iterable[Term]) -> list[Term]:
    """The sequence starts at the first member that has a value; else at 1, or at 0 if one of the indices does."""
    indices, early = list(indices), _early_members(r, fact.name)
    first = min(early, default=int(not any(_reaches_zero(r, index) for index in indices)))
    (letter,), ahead = split_index(indices_of(fact.subject)[0])
    earlier = [split_index(indices_of(part)[0]) for part in fact.tree.walk() if key(part) == fact.name]
    behind = min((shift for letters, shift in earlier if letters == (letter,)), default=ahead - 1)
    start = max(first - behind, max(early, default=first) + 1 - ahead)
    if fact.origin != "comment":
        r.caveat(f"{fact.text} holds for every {letter.text} ≥ {start}", default=True)
    for index in (index for index in indices if index.free and not is_bound(index)):
        r.trace.assumed[index >= first] = f"{spelled(fact.name)} starts at {first}"
    t = r.fresh(letter, INT)
    step = node("forall", bind(t, (num(start) <= t) >> _equation(r, fact, {letter: t}), letter.text))
    return [step, *(_equation(r, given, {}) for given in early.values() if given.kind == "definition")]
