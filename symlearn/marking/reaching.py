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
from ..kernel.build import ONE, ZERO, surely, total
from ..kernel.polynomials import expand, normal_form
from ..kernel.terms import BOOL, REAL, Term, node, num, variable
from ..provers.algebra import CONNECTIVES, operators
from ..provers.derived_rules import attempt
from ..reader.context.steps import Step
from ..reader.deciding.posing import Posed, Premise
from ..reader.deciding.proving import Attempt
from .likeness import gap_of, is_relation, restates, tidied
from .results import Result, Results

_WORK = 5_000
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


class Approach:
    """To one goal, from the hypotheses and what else is `assumed`: a case, or the hypothesis of an induction."""

    def __init__(self, results: Results, goal: Posed, claim: Term, assumed: Sequence[Term] = ()) -> None:
        self.results, self.claim, self.assumed = results, claim, tuple(assumed)
        self.given = [*results.hypotheses, *assumed]
        premises = [*results.hypotheses.values(), *map(Premise, assumed)]
        sides = claim.args if is_relation(tidied(claim)) else ()
        self.posed = replace(goal, claim=claim, sides=sides, premises=tuple(premises))
        self.unaided = Attempt(self.posed)

    @cached_property
    def _is_routine(self) -> bool:
        return self.unaided.prove(0) is not None

    def is_restated_by(self, claim: Term) -> bool:
        """If collecting terms is the whole problem, then doing so is work."""
        return restates(claim, self.claim) or restates(claim, self.claim, collecting=True) and not self._is_routine

    @property
    def earned(self) -> list[Result]:
        return [result for result in self.results.found if result.is_reached or self._is_work(result.claim)]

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

    def is_reached(self, last: Step | None, granted: Sequence[Term] = (), *, is_announced: bool = False) -> bool:
        """`last` is a step that concludes the goal, which may then be one more step away.

        A goal that is only announced may be some algebra away, and one that is not stated must be in hand.
        """
        facts = [*(result.formula for result in self.earned), *granted]
        if self._is_given(facts, _by_sides, _by_summands, *[_by_monomials] * bool(last or is_announced)):
            return True
        if last:
            return self._is_given(facts, self._by_normal_forms) or self._is_a_step_away(last, granted)
        tidyings = [*self._tidyings()]
        return bool(tidyings) and self._is_given([*facts, *tidyings], _by_sides, _by_summands)

    @cached_property
    def _normal(self) -> Callable[[Term], Term]:
        return start(self.posed.statement.assumptions).normal

    def _by_normal_forms(self, relation: Term, unknown: Unknown) -> Term:
        return _of_monomials(self._normal(relation.args[1] - relation.args[0]), unknown)

    def _tidyings(self) -> Iterator[Term]:
        """Whoever says "now take s = t" need not write the bound again, if just algebra is left."""
        if not is_relation(goal := tidied(self.claim)):
            return
        sides = (side for r in self._outright if r.is_chosen and is_relation(tidied(r.claim)) for side in r.claim.args)
        for side in dict.fromkeys(sides):
            for end in (end for end in goal.args if operators(side) - {"mul", "add", "num"} <= operators(end)):
                if side.sort.shape == end.sort.shape and self._routinely(same := node("eq", side, end)):
                    yield same

    def _routinely(self, claim: Term) -> bool:
        return Attempt(replace(self.posed, claim=claim)).prove(0) is not None

    def _is_a_step_away(self, last: Step, granted: Sequence[Term]) -> bool:
        shown = [*(result.claim for result in self._outright), *granted]
        if not shown:
            return False
        if self._is_easier_with(shown):
            return True
        link = None if granted else self.missing
        found = link is not None and self.results.prove(replace(self.posed, claim=link), last, thorough=True)
        if not found or not all(term in self.given or self.results.holds(term) for term in found.conditions):
            return False
        return self._is_given([*shown, found.claim], _by_sides, _by_summands)

    def _is_easier_with(self, shown: list[Term]) -> bool:
        """Whether the results spare the provers a deeper search, or a hypothesis."""
        premises = [Premise(term, unstated="shown") for term in shown[-12:]]
        helped = Attempt(self.posed.under([*self.posed.premises, *premises]))
        for depth in (0, 1, 2):
            if proof := self.unaided.prove(depth):
                break
            if helped.prove(depth):
                return True
        for spared in [premise for premise in proof.posed.premises if premise.term.op == "eq"] if proof else ():
            fewer = self.posed.under(premise for premise in self.posed.premises if premise != spared)
            if Attempt(fewer.under([*fewer.premises, *premises])).prove(1) and not Attempt(fewer).prove(1):
                return True
        return False

    @property
    def missing(self) -> Term | None:
        """The step between where the results lead from the goal's one side, and whence they lead to its other."""
        goal = tidied(self.claim)
        if not is_relation(goal):
            return None
        left, right = goal.args
        low, high = self._farthest(left, 0, goal.op), self._farthest(right, 1, goal.op)
        if low.sort.shape != high.sort.shape or self.is_restated_by(link := node(goal.op, low, high)):
            return None
        is_strict = any(tidied(result.claim).op == "lt" for result in self._outright)
        return node("le", low, high) if goal.op == "lt" and is_strict else link

    def _farthest(self, side: Term, end: int, op: str) -> Term:
        """The last side that is linked to this one, by equations or by inequalities that point the right way."""
        relations = [relation for result in self._outright if is_relation(relation := tidied(result.claim))]
        links = [(r.args[end], r.args[1 - end]) for r in relations if r.op == "eq" or op != "eq"]
        links += [(r.args[1 - end], r.args[end]) for r in relations if r.op == "eq"]
        path = [side]
        while following := [b for a, b in links if a == path[-1] and b not in path and not self.results.own_letters(b)]:
            path.append(following[0])
        return path[-1]
