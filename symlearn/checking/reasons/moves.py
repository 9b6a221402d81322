"""Rewriting both sides of a step, by the facts that its proof used and by routine moves, until they meet."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice, product
from typing import NamedTuple

from ...kernel.terms import Term
from ...provers.derived_rules import attempt
from ...records import Wording
from ..allowance import giving_up_within
from . import ideas, rewriting, wording
from .grounds import Ground, MainLine
from .ideas import Kind
from .instances import with_instance
from .links import DEFINITION, EXPANDING, Link, Move, moved
from .rewriting import canonical, tidied
from .workings import Setting, Workings

_MOVES_WORK = 4_000
MAX_MOVES, MAX_FACTS = 7, 12
_MOMENTS: Wording = ("variances in terms of moments",)


class _Rule(NamedTuple):
    ground: Ground
    fact: Term
    side: int
    old: Term
    new: Term
    only_to_finish: bool  # an equation is read against the proof's direction only if the sides then meet


def moves_for(w: Workings, setting: Setting, claim: Term, line: MainLine) -> list[Move]:
    sides, seen = list(claim.args), {*claim.args, *map(tidied, claim.args)}
    rules, moves = list(_rules(line, claim)), list[Move]()
    is_algebra = canonical(sides[0]) == canonical(sides[1])

    def is_true(side: int, link: Link) -> bool:
        """A move that finishes the step at once is the step."""
        is_step = not moves and canonical((link.high, link.low)[side]) == canonical(sides[1 - side])
        return is_step or w.holds(setting, link.claim)

    def is_good(side: int, link: Link) -> bool:
        new = (link.high, link.low)[side]
        is_new = new not in seen or new == sides[1 - side]
        return is_new and w.lettering.is_fit(new) and (not link.ground or is_true(side, link))

    with giving_up_within(_MOVES_WORK):
        while (
            len(moves) < MAX_MOVES
            and sides[0] != sides[1]
            and (is_algebra or canonical(sides[0]) != canonical(sides[1]))
        ):
            proposals = chain(
                _by_facts(w, sides, claim.op, [] if is_algebra else rules),
                _routine(sides, claim, is_algebra),
            )
            if (move := next((move for move in proposals if is_good(*move)), None)) is None:
                break
            sides[move[0]] = (move[1].high, move[1].low)[move[0]]
            seen.add(sides[move[0]])
            moves.append(move)
    return moves


def _rules(line: MainLine, claim: Term) -> Iterator[_Rule]:
    """The ways in which the equations and inequalities that the proof used may change each side."""
    usable = (
        ground for ground in sorted(line.grounds, key=lambda ground: ground.kind) if ground.kind <= Kind.HYPOTHESIS
    )
    facts: dict[Term, Ground] = {}
    for ground in usable:
        for fact in map(wording.core, ground.facts):
            if wording.is_relation(fact) and rewriting.is_value(fact.args[0]) and (fact.op == "eq" or claim.op != "eq"):
                facts.setdefault(wording.ascending(fact), ground)
    for (fact, ground), side, is_reversed in product(islice(facts.items(), MAX_FACTS), (0, 1), (False, True)):
        old, new = fact.args[:: -1 if is_reversed != (side == 1 and fact.op != "eq") else 1]
        is_loop = fact.op == "eq" and (old in new.subterms() or (old.sort.shape and canonical(old.T) == canonical(new)))
        if old.free and not is_loop and (old.args or (ground.hypothesis is not None and (new.args or fact.op == "eq"))):
            is_forward = not is_reversed or new in old.subterms()
            yield _Rule(ground, fact, side, old, new, only_to_finish=fact.op == "eq" and not is_forward)


def _by_facts(w: Workings, sides: list[Term], wanted: str, rules: list[_Rule]) -> Iterator[Move]:
    """A rule is used up once it has been proposed."""
    normal = w.normal
    for rule in list(rules):
        ground, fact, side, old, new, only_to_finish = rule
        new = normal(new) if old.op == "derivative" and not w.lettering.general(new) else new
        parts = sides[side], old, w.lettering.restored(new), w.lettering.general(fact)
        changed = attempt(rewriting.replaced, *parts, canonical)
        if changed == sides[side] and fact.op != "eq" and not ground.result and not ground.aside:
            changed = attempt(rewriting.replaced, *parts, normal)  # the fact was taken from a normal form
        if changed is None or changed == sides[side]:
            continue
        if only_to_finish and canonical(changed) != canonical(sides[1 - side]):
            continue
        rules.remove(rule)
        if ground.idea and fact.op != "eq" and normal(changed) == normal(sides[1 - side]):
            changed = sides[1 - side]
        relation = "le" if fact.op == "lt" and wanted == "le" else fact.op
        reason = with_instance(w, ground, [] if canonical(sides[side]) == canonical(old) else [fact])
        yield moved(sides, side, tidied(changed), relation, reason, ground)


def _routine(sides: list[Term], claim: Term, is_algebra: bool) -> Iterator[Move]:
    shared = set(sides[0].subterms()) & set(sides[1].subterms())
    variances = sum(part.op in ("variance", "covariance") for part in wording.changed(claim))
    moves: list[tuple[Callable[..., Term], Wording]] = [
        *[(rewriting.as_moments, _MOMENTS)] * (variances > 1),
        (rewriting.unfolded, DEFINITION),
        (rewriting.unnamed, DEFINITION),
        (rewriting.expanded_inside, EXPANDING),
        (partial(rewriting.by_linearity, ops=("expect", "cond")), (ideas.LINEAR_MEAN.words,)),
        (partial(rewriting.by_linearity, ops=("sum",)), (ideas.LINEAR_SUM.words,)),
        (rewriting.expanded, EXPANDING),
    ]
    for (move, reason), side in product(moves[-1:] if is_algebra else moves, (0, 1)):
        if (changed := attempt(move, sides[side], shared)) is not None and changed != sides[side]:
            yield moved(sides, side, tidied(changed), "eq", reason)
