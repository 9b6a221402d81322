"""Opening a step: the lines that a student would write for it, each checked by the kernel.

A step by cases or by induction opens into its parts. In any other, `moves` rewrites both sides, and `gaps` closes what
is left between them. Routine moves that led nowhere are taken back.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from ...kernel.binding import apply, bind, open_with
from ...kernel.build import all_of
from ...kernel.definitions import definition
from ...kernel.terms import Term, node
from ...provers.algebra import PIECEWISE, operators, whole_subterms
from ...provers.derived_rules import attempt
from ...records import Branch, Chain, Wording
from ..allowance import giving_up_within
from . import ideas, rewriting, wording
from .gaps import closing
from .grounds import Ground, MainLine
from .ideas import Kind
from .instances import in_detail
from .links import Link, Move, ends, meeting, merged, without_repeats, worth_keeping
from .moves import moves_for
from .rewriting import canonical, tidied
from .workings import Setting, Workings

if TYPE_CHECKING:
    from .explanation import Explanation

OPENING_WORK = 10_000
MAX_CONDITIONS = 2
_MIRRORED = {"le": "ge", "lt": "gt", "eq": "eq"}
_OPPOSITE = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le"}


def opened(explanation: Explanation) -> Chain | None:
    w, line = Workings(explanation), explanation.main_line
    with giving_up_within(OPENING_WORK):
        return attempt(_of, w, w.whole, explanation.statement.claim, line)
    return None


def _of(w: Workings, setting: Setting, claim: Term, line: MainLine) -> Chain | None:
    """None, unless it says more than the reason does."""
    if claim.op in ("forall", "implies") and (inner := _supposing(w, setting, claim, line)):
        return inner
    if not wording.is_relation(claim):
        told = in_detail(w, line, claim)
        return w.chain(setting, claim, [("holds", claim, claim, told)]) if told else None
    methods = [ground for ground in line.grounds if ground.idea is ideas.INDUCTION]
    if methods and (argued := attempt(_by_induction, w, setting, claim, methods[0])):
        return argued
    return attempt(_by_cases, w, setting, claim, line) or _calculation(w, setting, claim, line)


def _supposing(w: Workings, setting: Setting, claim: Term, line: MainLine) -> Chain | None:
    names, conditions, body, inner = [], [], claim, setting
    while body.op in ("forall", "implies"):
        if body.op == "forall":
            names.append(w.lettering.letter(node("bound", data=(0, body.args[0].data)), body.args[0].hint))
            w.lettering.letters.add(names[-1])
            body, inner = open_with(body.args[0], names[-1]), inner.at(names[-1])
        else:
            conditions.append(body.args[0])
            body, inner = body.args[1], inner.supposing(body.args[0])
    if (part := _of(w, inner, body, line)) is None:
        return None
    role = "let" if names else "suppose"
    return w.argued(setting, claim, [Branch(role, role, tuple(names), (), tuple(conditions), (part,))])


def _by_cases(w: Workings, setting: Setting, claim: Term, line: MainLine) -> Chain | None:
    """On the conditions inside the absolute values, maxima and indicators that the step changes."""
    differing = wording.changed(claim)
    pieces = [part for part in whole_subterms(claim) if part.op in PIECEWISE and part in differing]
    meanings = {piece: piece if piece.op == "ite" else definition(piece) for piece in pieces}
    choices = {
        piece: meaning.args for piece, meaning in meanings.items() if meaning is not None and meaning.op == "ite"
    }
    conditions = list(dict.fromkeys(choice[0] for choice in choices.values()))
    is_plain = all(ground.kind > Kind.IDEA and ground.kind is not Kind.LIFTING for ground in line.grounds)
    is_plain &= all(g.hypothesis is None or operators(g.hypothesis).isdisjoint(PIECEWISE) for g in line.grounds)
    if not (is_plain and 0 < len(conditions) <= MAX_CONDITIONS and wording.goes_by_cases(line, claim)):
        return None
    branches: list[Branch] = []
    for truths in product((True, False), repeat=len(conditions)):
        truth = dict(zip(conditions, truths, strict=True))

        def chosen(part: Term, _: object, truth: dict[Term, bool] = truth) -> Term | None:
            return rewriting.everywhere(choices[part][2 - truth[choices[part][0]]], chosen) if part in choices else None

        said = [rewriting.everywhere(c if truth[c] else _denied(c), chosen) for c in conditions]
        if setting.context.holds(~all_of(said)):
            continue
        sides = [tidied(rewriting.everywhere(side, chosen)) for side in claim.args]
        part = _within(w, setting.afresh().supposing(all_of(said)), claim, sides, ("in this case",))
        if part is None:
            return None
        branches.append(Branch("case", f"case {len(branches) + 1}", (), (), tuple(said), (part,)))
    return w.argued(setting, claim, branches) if branches[1:] else None


def _denied(condition: Term) -> Term:
    if condition.op in ("le", "lt") and condition.args[0].op == "num":
        return node("lt" if condition.op == "le" else "le", *condition.args[::-1])
    return node(_OPPOSITE[condition.op], *condition.args) if condition.op in _OPPOSITE else ~condition


def _by_induction(w: Workings, setting: Setting, claim: Term, ground: Ground) -> Chain | None:
    function, start = map(ground.at, ground.root.arguments)
    letters = (name for name in w.lettering.letters & claim.free if name.sort == start.sort)
    n = next((name for name in sorted(letters, key=lambda x: x.order) if name not in function.free), None)
    if n is None or not w.lettering.is_fit(start) or claim.random:
        return None
    at = partial(apply, bind(n, claim))
    k = w.lettering.letter(n, "k")
    w.lettering.letters.add(k)
    first, later = at(start), at(k + 1)
    base = _within(w, setting.afresh(), first, first.args, ())
    inner = setting.afresh().supposing(all_of([k >= start, at(k)]))
    sides = [rewriting.last_term_apart(side, k) for side in later.args]
    step = _within(w, inner, later, sides, ("taking the last term apart",), at(k))
    if base is None or step is None:
        return None
    branches = [Branch("induction", "induction", (n,), (start,))]
    branches += [Branch("base", "the base", (n,), (start,), (), (base,))]
    return w.argued(setting, claim, [*branches, Branch("step", "the step", (k,), (), (at(k),), (step,))])


def _within(
    w: Workings, setting: Setting, claim: Term, sides: Sequence[Term], reason: Wording, hypothesis: Term | None = None
) -> Chain | None:
    """A part of an argument, which is proved again, after its sides have been put in these forms."""
    order = -1 if claim.op in ("ge", "gt") else 1
    (low, high), (a, b) = claim.args[::order], sides[::order]
    middle = node(wording.ascending(claim).op, a, b)
    supposed = [hypothesis] if hypothesis is not None else []
    if (found := w.searched(setting, middle, supposed)) is None:
        return None
    setting, line = found
    links = _links(w, setting, middle, line)[0] if a != b or middle.op != "eq" else []
    links = [Link(low, "eq", a, reason)] * (low != a) + links + [Link(b, "eq", high, reason)] * (b != high)
    return _written(w, setting, claim, links or [Link(low, "eq", high, wording.ALGEBRA)])


def _calculation(w: Workings, setting: Setting, claim: Term, line: MainLine) -> Chain | None:
    links, says_more = _links(w, setting, wording.ascending(claim), line)
    chain = _written(w, setting, claim, links) if says_more else None
    return chain if chain and (chain.steps[1:] or not links[1:]) else None


def _written(w: Workings, setting: Setting, claim: Term, links: Sequence[Link]) -> Chain | None:
    def spelled(side: Term) -> Term:
        return w.lettering.restored(side, sums=False) if side not in claim.args and "trace" in operators(side) else side

    links = [replace(link, low=spelled(link.low), high=spelled(link.high)) for link in links]
    links = without_repeats(links)
    if claim.op in ("ge", "gt"):
        rows = [(_MIRRORED[x.relation], x.high, x.low, x.reason) for x in reversed(links)]
    else:
        rows = [(x.relation, x.low, x.high, x.reason) for x in links]
    return w.chain(setting, claim, rows)


def _links(w: Workings, setting: Setting, claim: Term, line: MainLine) -> tuple[list[Link], bool]:
    """The lines, and whether they say more than the reason does."""
    moves = moves_for(w, setting, claim, line)
    if moves and (met := _met(claim, moves)):
        return met, bool(met[1:]) or _quotes(met[0])
    for kept in dict.fromkeys(worth_keeping(moves[:count]) for count in range(len(moves), -1, -1)):
        left, a, b, right = ends(claim, kept)
        done = [*left, *right]
        relation = "le" if claim.op == "lt" and any(link.relation == "lt" for link in done) else claim.op
        if (middle := closing(w, setting, node(relation, a, b), line, done)) is not None:
            links = merged([*left, *middle[0], *right])
            return links, bool(links[1:]) or middle[1]
    return [Link(claim.args[0], claim.op, claim.args[1], wording.reason(line, claim))], False


def _met(claim: Term, moves: Sequence[Move]) -> list[Link]:
    """The lines, if the moves leave nothing between the sides."""
    left, a, b, right = ends(claim, moves)
    is_enough = claim.op != "lt" or any(link.relation == "lt" for _, link in moves)
    return meeting(left, right, a, b) if is_enough and canonical(a) == canonical(b) else []


def _quotes(link: Link) -> bool:
    """Whether its reason has an instance of a result or an idea."""
    return link.ground is not None and link.ground.hypothesis is None and len(link.reason) > 1
