"""Opening a step: the lines that a student would write for it, each checked by the kernel.

Both sides are rewritten, by the facts that the proof used and by routine moves, until they meet or nothing applies.
What is left between them is one line. Routine moves that led nowhere are taken back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, product
from operator import le
from typing import TYPE_CHECKING, NamedTuple

from ...kernel import logic
from ...kernel.binding import apply, bind, open_with
from ...kernel.build import ONE, ZERO, all_of, between, eq, flattened, in_order, times, total
from ...kernel.definitions import definition
from ...kernel.polynomials import normal_form
from ...kernel.statement import Statement
from ...kernel.terms import Term, node, num
from ...kernel.theorem import Theorem
from ...provers.algebra import PIECEWISE, atoms, lowest_terms, monomials, operands, operators, whole_subterms
from ...provers.algebra import product as product_of
from ...provers.derived_rules import attempt
from ...records import Branch, Chain, Step, Wording
from ...render.latex import latex
from ..allowance import giving_up_within
from ..lines import composed
from . import ideas, rewriting, wording
from .grounds import SIDE_CONDITIONS, Ground, MainLine, bare, is_range
from .ideas import Kind
from .lettering import Lettering
from .rewriting import canonical, tidied
from .squares import as_squares, is_square
from .workings import Setting, Workings

if TYPE_CHECKING:
    from .explanation import Explanation

OPENING_WORK, _MOVES_WORK = 20_000, 6_000
MAX_MOVES, MAX_FACTS, MAX_CONDITIONS = 7, 12, 2
_MIRRORED = {"ge": "le", "gt": "lt", "le": "ge", "lt": "gt", "eq": "eq"}
_OPPOSITE = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le"}
_EXPANDING: Wording = ("expanding",)
_MOMENTS: Wording = ("variances in terms of moments",)
_DEFINITION: Wording = (ideas.DEFINITION.words,)


@dataclass(frozen=True)
class _Link:
    """A line, from the lesser side to the greater."""

    low: Term
    relation: str
    high: Term
    reason: Wording
    ground: Ground | None = None  # that it applies; a routine move has none

    @property
    def claim(self) -> Term:
        return node(self.relation, self.low, self.high)


Move = tuple[int, _Link]  # with the side that it changes: 0 for the lesser


class _Rule(NamedTuple):
    ground: Ground
    fact: Term
    side: int
    old: Term
    new: Term
    only_to_finish: bool  # an equation is read against the proof's direction only if the sides then meet


def opened(explanation: Explanation) -> Chain | None:
    with giving_up_within(OPENING_WORK):
        return attempt(lambda: _Opening(explanation).chain())
    return None


class _Opening:
    def __init__(self, explanation: Explanation) -> None:
        self.explanation, self.workings = explanation, Workings(explanation)
        self.lettering = Lettering(self.workings.statement)

    def chain(self) -> Chain | None:
        return self._of(self.workings.whole, self.explanation.statement.claim, self.explanation.main_line)

    def _of(self, setting: Setting, claim: Term, line: MainLine) -> Chain | None:
        """None, unless it says more than the reason does."""
        if claim.op in ("forall", "implies") and (inner := self._supposing(setting, claim, line)):
            return inner
        if not wording.is_relation(claim):
            told = self._in_detail(line, claim)
            return self.workings.chain(setting, claim, [("holds", claim, claim, told)]) if told else None
        methods = [ground for ground in line.grounds if ground.idea is ideas.INDUCTION]
        if methods and (argued := attempt(self._by_induction, setting, claim, methods[0])):
            return argued
        return attempt(self._by_cases, setting, claim, line) or self._calculation(setting, claim, line)

    def _supposing(self, setting: Setting, claim: Term, line: MainLine) -> Chain | None:
        names, conditions, body, inner = [], [], claim, setting
        while body.op in ("forall", "implies"):
            if body.op == "forall":
                names.append(self.lettering.letter(node("bound", data=(0, body.args[0].data)), body.args[0].hint))
                self.lettering.letters.add(names[-1])
                body, inner = open_with(body.args[0], names[-1]), inner.at(names[-1])
            else:
                conditions.append(body.args[0])
                body, inner = body.args[1], inner.supposing(body.args[0])
        if (part := self._of(inner, body, line)) is None:
            return None
        role = "let" if names else "suppose"
        return self.workings.argued(setting, claim, [Branch(role, role, tuple(names), (), tuple(conditions), (part,))])

    def _by_cases(self, setting: Setting, claim: Term, line: MainLine) -> Chain | None:
        """On the conditions inside the absolute values, maxima and indicators that the step changes."""
        differing = wording.changed(claim)
        pieces = [part for part in whole_subterms(claim) if part.op in PIECEWISE and part in differing]
        meanings = {piece: piece if piece.op == "ite" else definition(piece) for piece in pieces}
        choices = {piece: meaning.args for piece, meaning in meanings.items() if meaning is not None and meaning.op == "ite"}
        conditions = list(dict.fromkeys(choice[0] for choice in choices.values()))
        is_plain = all(ground.kind > Kind.IDEA and ground.kind is not Kind.LIFTING for ground in line.grounds)
        is_plain &= all(g.hypothesis is None or operators(g.hypothesis).isdisjoint(PIECEWISE) for g in line.grounds)
        if not (is_plain and 0 < len(conditions) <= MAX_CONDITIONS and wording.goes_by_cases(line, claim)):
            return None
        branches = []
        for truths in product((True, False), repeat=len(conditions)):
            truth = dict(zip(conditions, truths, strict=True))

            def chosen(part: Term, _: object, truth: dict[Term, bool] = truth) -> Term | None:
                return rewriting.everywhere(choices[part][2 - truth[choices[part][0]]], chosen) if part in choices else None

            said = [rewriting.everywhere(c if truth[c] else _denied(c), chosen) for c in conditions]
            if setting.context.holds(~all_of(said)):
                continue
            sides = [tidied(rewriting.everywhere(side, chosen)) for side in claim.args]
            part = self._within(setting.afresh().supposing(all_of(said)), claim, sides, ("in this case",))
            if part is None:
                return None
            branches.append(Branch("case", f"case {len(branches) + 1}", (), (), tuple(said), (part,)))
        return self.workings.argued(setting, claim, branches) if branches[1:] else None

    def _by_induction(self, setting: Setting, claim: Term, ground: Ground) -> Chain | None:
        function, start = map(ground.at, ground.root.arguments)
        letters = (name for name in self.lettering.letters & claim.free if name.sort == start.sort)
        n = next((name for name in sorted(letters, key=lambda x: x.order) if name not in function.free), None)
        if n is None or not self.lettering.is_fit(start) or claim.random:
            return None
        at = partial(apply, bind(n, claim))
        k = self.lettering.letter(n, "k")
        self.lettering.letters.add(k)
        first, later = at(start), at(k + 1)
        base = self._within(setting.afresh(), first, first.args, ())
        inner = setting.afresh().supposing(all_of([k >= start, at(k)]))
        sides = [rewriting.last_term_apart(side, k) for side in later.args]
        step = self._within(inner, later, sides, ("taking the last term apart",), at(k))
        if base is None or step is None:
            return None
        branches = [Branch("induction", "induction", (n,), (start,))]
        branches += [Branch("base", "the base", (n,), (start,), (), (base,))]
        return self.workings.argued(setting, claim, [*branches, Branch("step", "the step", (k,), (), (at(k),), (step,))])

    def _within(
        self, setting: Setting, claim: Term, sides: Sequence[Term], reason: Wording, hypothesis: Term | None = None
    ) -> Chain | None:
        """A part of an argument, which is proved again, after its sides have been put in these forms."""
        order = -1 if claim.op in ("ge", "gt") else 1
        (low, high), (a, b) = claim.args[::order], sides[::order]
        middle = node(wording.ascending(claim).op, a, b)
        supposed = [hypothesis] if hypothesis is not None else []
        if (found := self.workings.searched(setting, middle, supposed)) is None:
            return None
        setting, line = found
        links = self._links(setting, middle, line)[0] if a != b or middle.op != "eq" else []
        links = [_Link(low, "eq", a, reason)] * (low != a) + links + [_Link(b, "eq", high, reason)] * (b != high)
        return self._written(setting, claim, links or [_Link(low, "eq", high, wording.ALGEBRA)])

    def _calculation(self, setting: Setting, claim: Term, line: MainLine) -> Chain | None:
        links, says_more = self._links(setting, wording.ascending(claim), line)
        return self._written(setting, claim, links) if says_more else None

    def _written(self, setting: Setting, claim: Term, links: Sequence[_Link]) -> Chain | None:
        if claim.op in ("ge", "gt"):
            rows = [(_MIRRORED[x.relation], x.high, x.low, x.reason) for x in reversed(links)]
        else:
            rows = [(x.relation, x.low, x.high, x.reason) for x in links]
        return self.workings.chain(setting, claim, rows)

    def _links(self, setting: Setting, claim: Term, line: MainLine) -> tuple[list[_Link], bool]:
        """The lines, and whether they say more than the reason does."""
        moves = self._moves(setting, claim, line)
        if moves and (met := self._met(claim, moves)):
            return met, bool(met[1:]) or _quotes(met[0])
        for kept in dict.fromkeys(_worth_keeping(moves[:count]) for count in range(len(moves), -1, -1)):
            left, a, b, right = _ends(claim, kept)
            done = [*left, *right]
            relation = "le" if claim.op == "lt" and any(link.relation == "lt" for link in done) else claim.op
            if (middle := self._between(setting, node(relation, a, b), line, done)) is not None:
                links = _merged([*left, *middle[0], *right])
                return links, bool(links[1:]) or middle[1]
        return [_Link(claim.args[0], claim.op, claim.args[1], wording.reason(line, claim))], False

    def _met(self, claim: Term, moves: Sequence[Move]) -> list[_Link]:
        """The lines, if the moves leave nothing between the sides."""
        left, a, b, right = _ends(claim, moves)
        is_enough = claim.op != "lt" or any(link.relation == "lt" for _, link in moves)
        return _meeting(left, right, a, b) if is_enough and canonical(a) == canonical(b) else []

    def _moves(self, setting: Setting, claim: Term, line: MainLine) -> list[Move]:
        sides, seen = list(claim.args), {*claim.args, *map(tidied, claim.args)}
        rules, moves = list(self._rules(line, claim)), list[Move]()
        is_algebra = canonical(sides[0]) == canonical(sides[1])

        def is_true(side: int, link: _Link) -> bool:
            """A move that finishes the step at once is the step."""
            is_step = not moves and canonical((link.high, link.low)[side]) == canonical(sides[1 - side])
            return is_step or self.workings.holds(setting, link.claim)

        def is_good(side: int, link: _Link) -> bool:
            new = (link.high, link.low)[side]
            is_new = new not in seen or new == sides[1 - side]
            return is_new and self.lettering.is_fit(new) and (not link.ground or is_true(side, link))

        with giving_up_within(_MOVES_WORK):
            while len(moves) < MAX_MOVES and sides[0] != sides[1] and (is_algebra or canonical(sides[0]) != canonical(sides[1])):
                proposals = chain(self._by_facts(sides, claim.op, [] if is_algebra else rules), self._routine(sides, claim, is_algebra))
                if (move := next((move for move in proposals if is_good(*move)), None)) is None:
                    break
                sides[move[0]] = (move[1].high, move[1].low)[move[0]]
                seen.add(sides[move[0]])
                moves.append(move)
        return moves

    def _rules(self, line: MainLine, claim: Term) -> Iterator[_Rule]:
        """The ways in which the equations and inequalities that the proof used may change each side."""
        usable = (ground for ground in sorted(line.grounds, key=lambda ground: ground.kind) if ground.kind <= Kind.HYPOTHESIS)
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

    def _by_facts(self, sides: list[Term], wanted: str, rules: list[_Rule]) -> Iterator[Move]:
        """A rule is used up once it has been proposed."""
        normal = self.workings.normal
        for rule in list(rules):
            ground, fact, side, old, new, only_to_finish = rule
            new = normal(new) if old.op == "derivative" and not self.lettering.general(new) else new
            put = partial(attempt, rewriting.replaced, sides[side], old, self.lettering.restored(new), self.lettering.general(fact))
            changed = put(canonical)
            if changed == sides[side] and fact.op != "eq" and not ground.result and not ground.aside:
                changed = put(normal)  # the fact was taken from a normal form
            if changed is None or changed == sides[side]:
                continue
            if only_to_finish and canonical(changed) != canonical(sides[1 - side]):
                continue
            rules.remove(rule)
            if ground.idea and fact.op != "eq" and normal(changed) == normal(sides[1 - side]):
                changed = sides[1 - side]
            relation = "le" if fact.op == "lt" and wanted == "le" else fact.op
            reason = self._told(ground, [] if canonical(sides[side]) == canonical(old) else [fact])
            yield _moved(sides, side, tidied(changed), relation, reason, ground)

    def _routine(self, sides: list[Term], claim: Term, is_algebra: bool) -> Iterator[Move]:
        shared = set(sides[0].subterms()) & set(sides[1].subterms())
        variances = sum(part.op in ("variance", "covariance") for part in wording.changed(claim))
        moves: list[tuple[Callable[..., Term], Wording]] = [
            *[(rewriting.as_moments, _MOMENTS)] * (variances > 1),
            (rewriting.unfolded, _DEFINITION),
            (rewriting.unnamed, _DEFINITION),
            (rewriting.expanded_inside, _EXPANDING),
            (partial(rewriting.by_linearity, ops=("expect", "cond")), (ideas.LINEAR_MEAN.words,)),
            (partial(rewriting.by_linearity, ops=("sum",)), (ideas.LINEAR_SUM.words,)),
            (rewriting.expanded, _EXPANDING),
        ]
        for (move, reason), side in product(moves[-1:] if is_algebra else moves, (0, 1)):
            if (changed := attempt(move, sides[side], shared)) is not None and changed != sides[side]:
                yield _moved(sides, side, (self.lettering.restored if reason == _EXPANDING else tidied)(changed), "eq", reason)

    def _told(self, ground: Ground, facts: Sequence[Term]) -> Wording:
        """A reason with the instance that is meant, and for a result the hypotheses that it needs."""
        if ground.hypothesis is not None:
            return self.workings.names.get(ground.hypothesis) or wording.since([ground.hypothesis])
        name: Wording = (wording.name_of(ground) or wording.SHOWN_BEFORE,)
        is_quoted = not ground.idea or ground.idea.quoted
        instance = wording.listed([(fact,) for fact in self.lettering.all_shown(facts if is_quoted else ())])
        if not ground.result:
            return wording.joined([name, instance], ": ")
        needs = (part for h in in_order(ground.root.hypotheses) for part in flattened(bare(ground.at(h)), "and"))
        kinds = {part.op for h in ground.result.statement.given for part in flattened(h, "and")}
        wanted = [h for h in needs if h.op in kinds and not _is_evident(h) and operators(h).isdisjoint(SIDE_CONDITIONS)]
        stated = {part for h in self.workings.statement.given for part in flattened(h, "and")}
        wanted = [h for h in wanted if h not in stated or not (is_range(h) or len(wanted) > wording.MAX_NAMED + 1)]
        shown = self.lettering.all_shown(wanted) if ground.result.title else []
        conditions = wording.since(shown) if len(shown) <= wording.MAX_NAMED + 1 else ()
        head = wording.joined([name, instance], ": ") if instance else wording.joined([name, self._values(ground)], ", ")
        return wording.joined([head, conditions], ", ")

    def _values(self, ground: Ground) -> Wording:
        """What stands for the letters of a theorem. Those of a lemma are in no reader's sight."""
        is_listed = ground.result is not None and not hasattr(ground.result.source, "_patterns")
        pairs = ground.root.arguments[1:] if ground.root.rule == "instantiate" and is_listed else ()
        said = [
            (shown, f" for ${latex(name)}$")
            for name, value in zip(pairs[::2], pairs[1::2], strict=True)
            if rewriting.is_value(value) and (value.op != "var" or value.data[0] != name.data[0])
            for shown in self.lettering.all_shown([ground.at(value)])
        ]
        return ("with ", *wording.listed(said)) if said else ()

    def _in_detail(self, line: MainLine, claim: Term) -> Wording:
        """The reason, with the instances of its results and ideas. Nothing, if there is none to show."""
        grounds = [ground for ground in wording.leading(line, claim) if ground.kind <= Kind.IDEA]
        told = []
        for ground in grounds[: wording.MAX_NAMED]:
            alike = (each for each in line.grounds if wording.identity(each) == wording.identity(ground))
            facts = [fact for each in alike for fact in each.facts if ground.result or wording.is_relation(fact)]
            facts = [fact for fact in dict.fromkeys(facts) if canonical(fact) != canonical(claim)]
            told.append(self._told(ground, facts if len(facts) <= wording.MAX_NAMED else []))
        if all(len(each) == 1 for each in told):
            return ()
        stated = (g.hypothesis for g in wording.leading(line, claim) if g.kind is Kind.HYPOTHESIS)
        unsaid = (h for h in stated if h is not None and not any(h in each for each in told))
        return wording.joined([*told, wording.since(unsaid)], "; ")

    def _between(
        self, setting: Setting, claim: Term, line: MainLine, done: Sequence[_Link]
    ) -> tuple[list[_Link], bool] | None:
        """The lines for what the moves have left, and whether they say more than a reason."""
        a, b = claim.args
        if all(link.relation == "eq" for link in done):
            used = [wording.identity(link.ground) for link in done if link.ground]
            line = replace(line, grounds=[ground for ground in line.grounds if wording.identity(ground) not in used])
            if not self.workings.holds(setting, claim, [link.claim for link in done]):
                return None
        elif claim.op == "le" and setting.context.holds(eq(a, b)) and (found := self.workings.searched(setting, eq(a, b))):
            claim, line = eq(a, b), found[1]
        elif found := self.workings.searched(setting, claim):
            line = found[1]
        else:
            return None
        if claim.op == "le" and (more := attempt(self._with_squares, setting, a, b, line)):
            return more, True
        reason = self.workings.renamed(wording.reason(line, claim))
        told = wording.joined([self._pointwise(setting, claim, line), self._in_detail(line, claim)], "; ")
        if told and not self._in_detail(line, claim):
            rest = replace(line, grounds=[ground for ground in line.grounds if ground.kind is not Kind.LIFTING])
            inner = wording.reason(rest, claim)
            told = wording.joined([told, () if inner == wording.ALGEBRA else inner], "; ")
        x, y = (rewriting.unfolded(side, ()) if told[:1] == ("taking means in ",) else side for side in (a, b))
        links = [_Link(a, "eq", x, _DEFINITION), _Link(x, claim.op, y, told or reason), _Link(y, "eq", b, _DEFINITION)]
        return [link for k, link in enumerate(links) if k == 1 or link.low != link.high], bool(told)

    def _with_squares(self, setting: Setting, a: Term, b: Term, line: MainLine) -> list[_Link] | None:
        """a ≤ a + squares = b."""
        has_squares = any(ground.idea is ideas.SQUARES or ground.kind is Kind.LIFTING for ground in line.grounds)
        if any(g.kind <= Kind.HYPOTHESIS and not g.aside for g in line.grounds) or not (has_squares or wording.rests_on_squares(line)):
            return None
        normal = setting.context.normal
        for squares in self._squares(setting, a, b, line):
            top, bottom = lowest_terms(normal(b - a) / normal(squares))
            surplus = tidied(times([top if bottom == ONE else top / bottom, squares]))
            if not set(atoms(top / bottom)).isdisjoint(x for x in atoms(normal(squares)) if x.args):
                continue
            surplus = self.lettering.restored(surplus)
            written = {canonical(part) for part in _parts(a, b) if is_square(part)}
            if all(canonical(part) in written for part in _parts(squares) if is_square(part)):
                return None
            more = tidied(a + surplus)
            links = [_Link(a, "le", more, (ideas.SQUARES.words,)), _Link(more, "eq", b, _EXPANDING)]
            if self.lettering.is_fit(more) and all(self.workings.holds(setting, link.claim) for link in links):
                return links
        return None

    def _squares(self, setting: Setting, a: Term, b: Term, line: MainLine) -> Iterator[Term]:
        def is_nonnegative(term: Term) -> bool:
            return bool(setting.context.holds(term >= 0))

        for ground in line.grounds:
            whole = ground.subject if ground.idea is ideas.SQUARES or ground.kind is Kind.LIFTING else ZERO
            if ground.idea is ideas.SQUARES and not self.lettering.general(whole):
                yield node("norm", whole) ** 2
            elif ground.kind is Kind.LIFTING and whole.op in rewriting.TOTALS and not self.lettering.general(whole):
                body, _, again = rewriting.inside(whole)
                if (found := as_squares(body, is_nonnegative)) is not None:
                    yield again(found)
        if (found := as_squares(setting.context.normal(b - a), is_nonnegative)) is not None:
            yield found

    def _pointwise(self, setting: Setting, claim: Term, line: MainLine) -> Wording:
        """The bound under a sum or a mean, if it holds wherever the step's hypotheses do."""
        lifted = [ground for ground in line.grounds if ground.idea in (ideas.TERMWISE, ideas.MONOTONE_MEAN)]
        if not lifted or claim.op == "eq" or any(ground.result and ground.result.title for ground in line.grounds):
            return ()

        def checked(whole: Term, bound: Callable[..., Term], *others: Term) -> Term | None:
            """The bound between the bodies of these totals."""
            bodies, inner = [x.args[0] for x in (whole, *others)], setting.afresh()
            if whole.op in ("sum", "product"):
                i = self.lettering.letter(node("bound", data=(0, bodies[0].data)), bodies[0].hint)
                bodies, inner = [open_with(f, i) for f in bodies], inner.supposing(between(whole.args[1], i, whole.args[2]))
            shown = self.lettering.shown(bound(*bodies))
            return shown if shown is not None and self.workings.searched(inner, shown) else None

        pair, found = rewriting.differing_bodies(*claim.args), list[Term | None]()
        if pair and (bound := checked(pair[0], le, pair[1])) is not None:
            found = [bound]
        elif (bound := attempt(rewriting.at_one_outcome, claim)) is not None and self.workings.searched(setting.afresh(), bound):
            found = [bound]
        elif len(wholes := list(dict.fromkeys(ground.subject for ground in lifted))) <= wording.MAX_NAMED:
            found = [attempt(checked, whole, _balanced) for whole in wholes if not self.lettering.general(whole)]
        bounds = [(bound,) for bound in found if bound is not None and not _is_evident(bound)]
        words = "taking means in " if lifted[0].idea is ideas.MONOTONE_MEAN else "term by term, "
        return (words, *wording.listed(bounds)) if bounds else ()


def _ends(claim: Term, moves: Sequence[Move]) -> tuple[list[_Link], Term, Term, list[_Link]]:
    """The lines from the lesser side, where they end, where those to the greater side begin, and those."""
    left, right = ([link for side, link in moves if side == k] for k in (0, 1))
    return left, left[-1].high if left else claim.args[0], right[-1].low if right else claim.args[1], right[::-1]


def _worth_keeping(moves: Sequence[Move]) -> tuple[Move, ...]:
    """Where the sides do not meet: each side's moves up to the last fact that only it has used."""
    used = [{link.ground for side, link in moves if side == k and link.ground} for k in (0, 1)]

    def is_own(side: int, link: _Link) -> bool:
        return link.ground is not None and (link.relation != "eq" or link.ground not in used[1 - side])

    return tuple(
        move for k, move in enumerate(moves) if any(side == move[0] and is_own(side, link) for side, link in moves[k:])
    )


def _quotes(link: _Link) -> bool:
    """Whether its reason has an instance of a result or an idea."""
    return link.ground is not None and link.ground.hypothesis is None and len(link.reason) > 1


def _parts(*terms: Term) -> list[Term]:
    """The parts of the terms, those under binders with one variable for each sort."""
    found = list(terms)
    for part in found:
        if part.op == "lambda":
            found.append(open_with(part, node("var", data=("#", part.data, False))))
        else:
            found += part.args[: 1 if part.op == "named" else None]
    return found


def _balanced(body: Term) -> Term:
    """0 ≤ body, with its negative terms on the left."""
    parts = [(c, product_of(powers)) for c, powers in monomials(body)]
    low, high = (normal_form(total(num(abs(c)) * part for c, part in parts if sign * c > 0)) for sign in (-1, 1))
    return low <= high


def _is_evident(condition: Term) -> bool:
    relation = wording.ascending(condition)
    if not wording.is_relation(relation):
        return not condition.free
    low, high = relation.args
    return not condition.free or canonical(low) == canonical(high) or (relation.op == "le" and low == ZERO and is_square(high))


def _denied(condition: Term) -> Term:
    if condition.op in ("le", "lt") and condition.args[0].op == "num":
        return node("lt" if condition.op == "le" else "le", *condition.args[::-1])
    return node(_OPPOSITE[condition.op], *condition.args) if condition.op in _OPPOSITE else ~condition


def _moved(
    sides: Sequence[Term], side: int, new: Term, relation: str, reason: Wording, ground: Ground | None = None
) -> Move:
    return side, _Link(*((new, relation, sides[1]) if side else (sides[0], relation, new)), reason, ground)


def _meeting(left: list[_Link], right: list[_Link], a: Term, b: Term) -> list[_Link]:
    """Sides that differ by no more than their order need no line between them, nor do two that were worked out."""
    ours, theirs = (len(operands(tidied(side), "add")) for side in (a, b))
    if left and right and ours < theirs:
        return _merged([*left, replace(right[0], low=a), *right[1:]])
    if not (left and right) and (ours != theirs or abs(a.weight - b.weight) > max(a.weight, b.weight) / 3):
        return _merged([*left, _Link(a, "eq", b, ("collecting terms",) if ours > theirs else wording.ALGEBRA), *right])
    if left:
        return _merged([*left[:-1], replace(left[-1], high=b), *right])
    return _merged([replace(right[0], low=a), *right[1:]])


def _merged(links: Sequence[_Link]) -> list[_Link]:
    """Neighbours with one reason are one line."""
    merged = [links[0]]
    for link in links[1:]:
        if link.reason == merged[-1].reason and (link.reason != _EXPANDING or len(links) > 2):
            merged[-1] = replace(merged[-1], relation=composed(merged[-1].relation, link.relation), high=link.high)
        else:
            merged.append(link)
    return merged
