"""What the steps of a submission prove, and under which conditions beyond the problem's hypotheses.

The reader's statuses are of no use here, since it takes an author's word for a hypothesis. So each result keeps, as
terms, whatever its proof assumed. No way of scoping or redefining a letter can then lose a condition.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from ..checking.allowance import giving_up_within
from ..checking.inquiry import start
from ..checking.schedule import turns
from ..kernel.binding import bind, substitute
from ..kernel.build import all_of, flattened, in_order, provided, surely
from ..kernel.errors import SymlearnError
from ..kernel.terms import Term, node
from ..provers.algebra import sizes_of
from ..reader.context.steps import Step
from ..reader.deciding.posing import Posed, Premise, side_conditions
from ..reader.deciding.proving import Attempt, Proof
from .answers import Answer

MAX_EARLIER = 8  # results that are offered to the proof of a step
_CONDITION_WORK = 4_000


@dataclass(frozen=True)
class Result:
    claim: Term
    conditions: tuple[Term, ...]
    step: Step
    is_chosen: bool = False  # whether it is a step at the value that was chosen for a letter
    is_reached: bool = False  # whether other results add up to it, so that it restates nothing

    @property
    def formula(self) -> Term:
        return provided(all_of(map(surely, self.conditions)), self.claim)


class Results:
    def __init__(self, answer: Answer, goals: Sequence[Posed]) -> None:
        self.answer, self.found = answer, list[Result]()
        self._asked = frozenset[Term]().union(*(goal.claim.free for goal in goals))
        self.hypotheses: dict[Term, Premise] = {}
        for goal in goals:
            # The problem's author vouches that its terms have values.
            means = (Premise(term, unstated="it is finite") for term in flattened(goal.statement.finite_means, "and"))
            self.grant([*goal.premises, *side_conditions(goal.claim), *(m for m in means if m.term.op != "true")])
        self._holds: dict[Term, bool] = {}

    def grant(self, premises: Iterable[Premise]) -> None:
        self.hypotheses |= {premise.term: premise for premise in premises if premise.term not in self.hypotheses}

    @property
    def fixed(self) -> frozenset[Term]:
        return frozenset[Term]().union(*(hypothesis.free for hypothesis in self.hypotheses))

    def own_letters(self, *terms: Term) -> list[Term]:
        """Those that nothing is assumed of, and that may thus be given any value."""
        free = frozenset[Term]().union(*(term.free for term in terms)) - self.fixed
        sizes = sizes_of(free)
        return in_order(name for name in free - sizes if self.answer.is_own(name) and not name.random)

    def holds(self, condition: Term) -> bool:
        """Whether the hypotheses give it, with little work."""
        if condition not in self._holds:
            self._holds[condition] = condition in self.hypotheses
            with giving_up_within(_CONDITION_WORK):
                context = start(map(surely, self.hypotheses))
                self._holds[condition] |= any(context.holds(surely(condition), depth) for depth in (0, 1))
        return self._holds[condition]

    def add(self, result: Result) -> Result:
        """With its instances. Gives it without the conditions that hold."""
        result = self._keep(result)
        own = self.own_letters(result.claim, *result.conditions)
        self.add_instances(result, self._values(own))
        return result

    def add_instances(self, result: Result, choices: Iterable[dict[Term, Term]]) -> None:
        for values in choices:
            try:
                claim, *conditions = (substitute(term, values) for term in (result.claim, *result.conditions))
            except SymlearnError:  # a value of another sort
                continue
            self._keep(replace(result, claim=claim, conditions=tuple(conditions), is_chosen=True))

    def _keep(self, result: Result) -> Result:
        result = replace(result, conditions=tuple(term for term in result.conditions if not self.holds(term)))
        self.found += [result] * (result not in self.found)
        return result

    def _values(self, own: list[Term]) -> Iterator[dict[Term, Term]]:
        """Those chosen, one by one and together. A letter may stand for one of the problem's, as k for n."""
        chosen = [
            (name, value) for name in own for letter, value in self.answer.choices if letter.data[0] == name.data[0]
        ]
        yield from ({name: value} for name, value in chosen)
        if len(dict(chosen)) > 1:
            yield dict(chosen)
        is_by_induction = self.answer.wording.is_by_induction
        theirs = in_order(self.fixed | self._asked)
        others = [name for name in theirs if is_by_induction or name.data[0] in self.answer.unwritten]
        for name in own[:2] if is_by_induction or not chosen else ():
            yield from ({name: other} for other in others if other.sort == name.sort and not other.random)

    def offered(self, posed: Posed) -> dict[Term, tuple[Term, ...]]:
        """The results that may bear on a step, each with the conditions that a proof takes on with it."""
        in_force, parts = {premise.term for premise in posed.premises}, set(posed.claim.subterms())
        letters = posed.claim.free.union(*(term.free for term in in_force))
        found: dict[Term, tuple[Term, ...]] = {}
        for result in self.found:
            own = self.own_letters(result.claim, *result.conditions)
            if letters.issuperset(own) and in_force.issuperset(result.conditions):
                found[result.claim] = result.conditions
            elif own and frozenset(own) & result.claim.free:
                whole = surely(result.formula)
                found[reduce(lambda body, name: node("forall", bind(name, body)), own, whole)] = ()
        near = [term for term in found if term.free & posed.claim.free or term.op == "forall"]
        near.sort(key=lambda term: sum(part in parts for part in term.subterms() if part.args))
        return {term: found[term] for term in near[-MAX_EARLIER:]}

    def prove(self, posed: Posed, step: Step, *, thorough: bool) -> Result | None:
        """By itself or from the results so far, the cheapest way first."""
        offered = self.offered(posed)
        bare = Attempt(posed)
        informed = Attempt(posed.under([*posed.premises, *(Premise(term, unstated="shown") for term in offered)]))
        proof = next(filter(None, _turns(bare, informed if offered else bare, thorough=thorough)), None)
        if proof is None:
            return None
        used = [premise.term for premise in proof.posed.premises]
        conditions = (condition for term in used for condition in offered.get(term, (term,)))
        return Result(posed.claim, tuple(dict.fromkeys(conditions)), step)


def _turns(bare: Attempt, informed: Attempt, *, thorough: bool) -> Iterator[Proof | None]:
    yield bare.prove(0)
    if bare.failure(1):
        return
    yield informed.prove(0)
    yield bare.prove(1)
    yield informed.prove(1)
    for method, level, _ in turns(bare.given.claim, citing=False, expect_proof=False) if thorough else ():
        if method == "look up":
            yield informed.look_up(level) if not (level and bare.failure(2)) else None
        elif method == "prove" and level == 2:
            yield bare.prove(2) or informed.prove(2)
        elif method == "prove" and level == 3 and not bare.failure(2):
            yield bare.prove(3)
