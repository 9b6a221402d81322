"""The lines of an opened step while they are put together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...kernel.terms import Term, node
from ...provers.algebra import operands
from ...records import Wording
from ...render.text import text
from ..lines import composed
from . import ideas, rewriting, wording
from .grounds import Ground
from .rewriting import canonical, tidied

EXPANDING: Wording = ("expanding",)
DEFINITION: Wording = (ideas.DEFINITION.words,)


@dataclass(frozen=True)
class Link:
    """A line, from the lesser side to the greater."""

    low: Term
    relation: str
    high: Term
    reason: Wording
    ground: Ground | None = None  # that it applies; a routine move has none

    @property
    def claim(self) -> Term:
        return node(self.relation, self.low, self.high)


Move = tuple[int, Link]  # with the side that it changes: 0 for the lesser


def moved(
    sides: Sequence[Term], side: int, new: Term, relation: str, reason: Wording, ground: Ground | None = None
) -> Move:
    return side, Link(*((new, relation, sides[1]) if side else (sides[0], relation, new)), reason, ground)


def ends(claim: Term, moves: Sequence[Move]) -> tuple[list[Link], Term, Term, list[Link]]:
    """The lines from the lesser side, where they end, where those to the greater side begin, and those."""
    left, right = ([link for side, link in moves if side == k] for k in (0, 1))
    return left, left[-1].high if left else claim.args[0], right[-1].low if right else claim.args[1], right[::-1]


def worth_keeping(moves: Sequence[Move]) -> tuple[Move, ...]:
    """Where the sides do not meet: each side's moves up to the last fact that only it has used."""
    used = [{link.ground for side, link in moves if side == k and link.ground} for k in (0, 1)]

    def is_own(side: int, link: Link) -> bool:
        return link.ground is not None and (link.relation != "eq" or link.ground not in used[1 - side])

    return tuple(
        move for k, move in enumerate(moves) if any(side == move[0] and is_own(side, link) for side, link in moves[k:])
    )


def meeting(left: list[Link], right: list[Link], a: Term, b: Term) -> list[Link]:
    """Sides that differ by no more than their order need no line between them, nor do two that were worked out."""
    ours, theirs = (len(operands(tidied(side), "add")) for side in (a, b))
    if left and right and ours < theirs:
        return merged([*left, replace(right[0], low=a), *right[1:]])
    if not (left and right) and (ours != theirs or abs(a.weight - b.weight) > max(a.weight, b.weight) / 3):
        is_expansion = any(rewriting.expanded(side, ()) != side for side in (a, b))
        reason = EXPANDING if is_expansion else ("collecting terms",) if ours > theirs else wording.ALGEBRA
        return merged([*left, Link(a, "eq", b, reason), *right])
    if left:
        return merged([*left[:-1], replace(left[-1], high=b), *right])
    return merged([replace(right[0], low=a), *right[1:]])


def merged(links: Sequence[Link]) -> list[Link]:
    """Neighbours with one reason, or with two instances of one idea, are one line."""
    done = [links[0]]
    for link in links[1:]:
        last = done[-1]
        is_same = link.reason == last.reason and (link.reason != EXPANDING or len(links) > 2)
        are_instances = len(link.reason) == len(last.reason) == 3 and link.reason[:2] == last.reason[:2]
        if is_same or (are_instances and link.relation == last.relation == "eq"):
            reason = last.reason if is_same else (*last.reason, " and ", link.reason[-1])
            done[-1] = replace(last, relation=composed(last.relation, link.relation), high=link.high, reason=reason)
        else:
            done.append(link)
    return done


def without_repeats(links: Sequence[Link]) -> list[Link]:
    """A name may be printed as its meaning, and an equation between the two would then say nothing."""
    done: list[Link] = []
    for link in links:
        if done and _reads_as_nothing(done[-1]):
            done[-1] = replace(link, low=done[-1].low)
        elif done and _reads_as_nothing(link):
            done[-1] = replace(done[-1], high=link.high)
        else:
            done.append(link)
    return done


def _reads_as_nothing(link: Link) -> bool:
    is_same = link.relation == "eq" and canonical(link.low) == canonical(link.high)
    return is_same and text(link.low) == text(link.high)
