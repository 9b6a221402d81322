"""Whether the results of a submission come to its goal.

The provers may well prove the goal unaided, so that is no test. Instead the results must give the goal to a reasoner
that is too weak to find it without them: one that takes each side, summand or monomial for an unknown number.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from ..checking.allowance import giving_up_within
from ..checking.inquiry import start
from ..kernel.binding import fresh
from ..kernel.build import ONE, ZERO, surely, total
from ..kernel.polynomials import expand, normal_form
from ..kernel.signature import ORDERS
from ..kernel.terms import BOOL, REAL, Term, node, num, variable
from ..provers.algebra import CONNECTIVES, operators
from ..provers.algebra import replace as replaced
from ..provers.derived_rules import attempt
from ..reader.context.steps import Step
from ..reader.deciding.posing import Posed, Premise
from ..reader.deciding.proving import Attempt
from .likeness import gap_of, is_piece, is_relation, restates, solved_for, tidied
from .results import Result, Results

_WORK, _MOST_SHOWN = 5_000, 12
_ARITHMETIC = {"mul", "add", "num", "pow"}
Unknown = Callable[[object], Term]
View = Callable[[Term, Unknown], Term]  # the right side of a relation less its left, in unknowns


def _by_sides(relation: Term, unknown: Unknown) -> Term:
    left, right = (side if side.op == "num" else unknown(side) for side in relation.args)
    return right - left


def _by_summands(relation: Term, unknown: Unknown) -> Term:
    return total(num(number) * (ONE if part == ONE else unknown(part)) for number, part in gap_of(relation))


def _of_monomials(gap: Term, unknown: Unknown) -> Term:
    parts = expand(normal_form(gap)).items()
    return total(num(number) * (unknown(monomial) if any(monomial) else ONE) for monomial, number in parts)


def _by_monomials(relation: Term, unknown: Unknown) -> Term:
    return _of_monomials(relation.args[1] - relation.args[0], unknown)


def _follows(goal: Term, facts: Sequence[Term], view: View) -> bool:
    """By linear arithmetic. What that shows of equations between numbers holds of matrices too."""
    unknowns: dict[object, Term] = {}

    def unknown(part: object, is_condition: bool = False) -> Term:
        return unknowns.setdefault(part, variable(f"u{len(unknowns)}", BOOL if is_condition else REAL))

    def seen(formula: Term) -> Term:
        if is_relation(formula):
            return node(formula.op, ZERO, view(formula, unknown))
        if formula.op == "ne":
            return ~seen(node("eq", *formula.args))
        if formula.op in CONNECTIVES or formula.op == "eq" and formula.args[0].sort == BOOL:
            return formula.with_args(*map(seen, formula.args))
        return unknown(formula, True)

    with giving_up_within(_WORK):
        found = attempt(lambda: start([seen(tidied(fact)) for fact in facts]).prove(seen(tidied(goal)), 1))
        return found is not None
    return False


def _relates_letters(hypothesis: Term) -> bool:
    """Unlike t > 0, which only gives a letter its range."""
    return hypothesis.op == "eq" or hypothesis.op in ORDERS and len(hypothesis.free) > 1


class Approach:
    """To one goal, from the hypotheses and what else is `assumed`: a case, or the hypothesis of an induction."""

    def __init__(self, results: Results, goal: Posed, claim: Term, assumed: Sequence[Term] = ()) -> None:
        self.results, self.claim, self.assumed = results, claim, tuple(assumed)
        self.given = [*results.hypotheses, *assumed]
        premises = [*results.hypotheses.values(), *map(Premise, assumed)]
        sides = claim.args if is_relation(tidied(claim)) else ()
        self.posed = replace(goal, claim=claim, sides=sides, premises=tuple(premises))

    @cached_property
    def is_routine(self) -> bool:
        return self._routinely(self.claim)

    def is_restated_by(self, claim: Term) -> bool:
        """If collecting terms is the whole problem, then doing so is work."""
        return restates(claim, self.claim) or restates(claim, self.claim, collecting=True) and not self.is_routine

    @property
    def earned(self) -> list[Result]:
        """The goal in another letter is still the goal."""
        found = self.results.found
        renaming = {id(result.step) for result in found if result.is_chosen and self.is_restated_by(result.claim)}
        return [r for r in found if r.is_reached or id(r.step) not in renaming and self._is_work(r.claim)]

    def _is_work(self, claim: Term) -> bool:
        """One with no letters is none: proved under the goal's denial, 0 = 1 would be the goal again."""
        is_idle = not claim.free or is_relation(written := tidied(claim)) and written.args[0] == written.args[1]
        return not (is_idle or self.is_restated_by(claim) or any(restates(claim, term) for term in self.given))

    @property
    def _outright(self) -> list[Result]:
        return [result for result in self.earned if all(term in self.given for term in result.conditions)]

    def _is_given(self, facts: Sequence[Term], *views: View) -> bool:
        given = [*self.given, *(surely(term) for term in self.given if term.random)]
        return bool(facts) and any(
            _follows(self.claim, [*given, *facts], view) and not _follows(self.claim, given, view) for view in views
        )

    def is_reached(self, last: Step | None, *, is_announced: bool = False, is_closed: bool = False) -> bool:
        """`last` is a step that concludes the goal, which may then be one more step away.

        If only words close the proof, that step must be an easy one. A goal that is only announced may be some algebra
        away, and one that is not stated must be in hand.
        """
        if self.is_disguised:
            return False
        facts, is_concluded = [result.formula for result in self.earned], last is not None or is_closed
        views = [_by_sides, _by_summands, *[_by_monomials] * (is_concluded or is_announced)]
        if self._is_given(facts, *views, *[self._by_normal_forms] * is_concluded):
            return True
        if (tidyings := [*self._tidyings()]) and self._is_given([*facts, *tidyings], _by_sides, _by_summands):
            return True
        if not self._shown:
            return False
        if last:
            return self._is_solved_for() or self._is_easier(2) or self._is_a_step_away(last)
        if not (is_closed and self.results.answer.wording.closes):
            return False
        is_linked = (link := self.missing) is not None and self._routinely(link, self._shown)
        return is_linked or self._is_solved_for() or self._is_easier(1)

    @property
    def _shown(self) -> list[Term]:
        return [result.claim for result in self._outright]

    @property
    def leap(self) -> Step | None:
        """One of at most two steps that is the goal over again, but for algebra, and that the other does not give."""
        written = [result for result in self.earned if not result.is_reached]
        for result in written if len(written) <= 2 and not self.is_routine else ():
            claim, others = result.claim, [other.claim for other in written if other is not result]
            is_the_goal = self._routinely(claim, [self.claim]) or self._is_given([claim], self._by_normal_forms)
            if is_the_goal and not self._routinely(claim, others):
                return result.step
        return None

    @property
    def is_disguised(self) -> bool:
        """Whether the only result is the goal in another form: transformed, or with one side multiplied out."""
        if len(self.earned) != 1 or not is_relation(goal := tidied(self.claim)):
            return False
        claim = tidied(self.earned[0].claim)
        if any(side.free and side in goal.args for side in claim.args):
            return goal.op != "eq" and _follows(goal, [claim], _by_monomials)
        return self.leap is not None

    @property
    def is_in_pieces(self) -> bool:
        """Whether what is missing is only to put the results together."""
        link = self.missing
        return link is not None and self._routinely(link, self._shown) and not self._routinely(link)

    @cached_property
    def _normal(self) -> Callable[[Term], Term]:
        return start(self.posed.statement.assumptions).normal

    def _by_normal_forms(self, relation: Term, unknown: Unknown) -> Term:
        return _of_monomials(self._normal(relation.args[1] - relation.args[0]), unknown)

    def _tidyings(self) -> Iterator[Term]:
        """The last bound need not be tidied, after "now take s = t" or after steps that did something harder."""
        if not is_relation(goal := tidied(self.claim)):
            return
        is_worked = len(self._outright) > 1 and not self.is_routine
        results = [result for result in self._outright if result.is_chosen or is_worked]
        sides = (side for result in results if is_relation(tidied(result.claim)) for side in result.claim.args)
        for side in dict.fromkeys(sides):
            for end in (end for end in goal.args if operators(side) - _ARITHMETIC <= operators(end)):
                is_alike = side.sort.shape == end.sort.shape and end.free <= side.free
                if is_alike and self._routinely(same := node("eq", side, end)):
                    yield same

    def _routinely(self, claim: Term, shown: Sequence[Term] = ()) -> bool:
        premises = [*self.posed.premises, *(Premise(term, unstated="shown") for term in shown[-_MOST_SHOWN:])]
        return Attempt(replace(self.posed, claim=claim).under(premises)).prove(0) is not None

    def _is_a_step_away(self, last: Step) -> bool:
        link = self.claim if self._has_a_piece else self.missing
        found = None if link is None else self.results.prove(replace(self.posed, claim=link), last, thorough=True)
        return found is not None and all(term in self.given or self.results.holds(term) for term in found.conditions)

    @property
    def _has_a_piece(self) -> bool:
        """Whether the goal differentiates a sum, and a result differentiates one of its terms."""
        return any(is_piece(side, end) for claim in self._shown for side in claim.args for end in self.claim.args)

    def _is_solved_for(self) -> bool:
        """Whether the results give the goal with its first side unknown but for its sign, as by taking a root."""
        side = next((tidied(side) for side in self.posed.sides if side.free), ONE)
        if not (side.args and side.sort.scalar) or side.random:
            return False
        name = fresh(REAL)
        claim, *hidden = (replaced(tidied(term), {side: name}) for term in (self.claim, *self._shown[-_MOST_SHOWN:]))
        if all(name not in term.free for term in hidden):
            return False
        signs = [Premise(name >= 0)] if self._routinely(side >= 0) else []
        bare = replace(self.posed, claim=claim).under([*self.posed.premises, *signs])
        helped = bare.under([*bare.premises, *map(Premise, hidden)])
        return bool(Attempt(helped).prove(1)) and not Attempt(bare).prove(1)

    def _is_easier(self, deepest: int) -> bool:
        """Whether the results spare the provers a deeper search, or all the relations that the problem gives."""
        premises = [Premise(term, unstated="shown") for term in self._shown[-_MOST_SHOWN:]]
        unaided, helped = Attempt(self.posed), Attempt(self.posed.under([*self.posed.premises, *premises]))
        for depth in range(deepest + 1):
            if unaided.prove(depth):
                break
            if helped.prove(depth):
                return True
        fewer = self.posed.under(premise for premise in self.posed.premises if not _relates_letters(premise.term))
        return bool(Attempt(fewer.under([*fewer.premises, *premises])).prove(1)) and not Attempt(fewer).prove(1)

    @property
    def missing(self) -> Term | None:
        """The step between where the results lead from the goal's one side, and whence they lead to its other."""
        goal = tidied(self.claim)
        if not is_relation(goal):
            return None
        earned = [relation for claim in self._shown if is_relation(relation := tidied(claim))]
        copied = [tidied(r.claim) for r in self.results.found if any(restates(r.claim, term) for term in self.given)]
        for end, side in enumerate(goal.args):
            solved = (solved_for(side, relation) for relation in earned if relation.op != "eq" and side.free)
            earned += [relation for relation in solved if relation is not None and relation.args[end] == side]
        relations = [*earned, *filter(is_relation, copied)]
        low, high = (self._farthest(side, end, goal.op, relations) for end, side in enumerate(goal.args))
        is_earned = any(side in relation.args for side in {low, high} - {*goal.args} for relation in earned)
        if not is_earned or low.sort.shape != high.sort.shape or self.is_restated_by(node(goal.op, low, high)):
            return None
        for end, (kept, moved) in enumerate([(high, low), (low, high)]) if goal.op != "eq" else ():
            is_rewritten = moved == self._farthest(goal.args[end], end, "eq", relations)
            if kept in goal.args and is_rewritten and moved.free < kept.free:  # the bound is met in a special case
                return None
        written = {tidied(side): side for claim in (*self._shown, self.claim) for side in claim.args}
        is_strict = goal.op == "lt" and _follows(goal, [*relations, node("le", low, high)], _by_summands)
        return node("le" if is_strict else goal.op, written.get(low, low), written.get(high, high))

    def _farthest(self, side: Term, end: int, op: str, relations: list[Term]) -> Term:
        """The last side that is linked to this one, by equations or by inequalities that point the right way."""
        links = [(r.args[end], r.args[1 - end]) for r in relations if r.op == "eq" or op != "eq"]
        links += [(r.args[1 - end], r.args[end]) for r in relations if r.op == "eq"]
        reached = [side]
        for near in reached:
            reached += [b for a, b in links if a == near and b not in reached and not self.results.own_letters(b)]
        return reached[-1]
