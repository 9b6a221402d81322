"""Proving a posed step, and finding the least that the proof rests on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from ...checking.allowance import giving_up_within
from ...checking.inquiry import Inquiry, start
from ...kernel.build import FALSE, TRUE, in_order
from ...kernel.definedness import defined
from ...kernel.signature import ORDERS
from ...kernel.statement import Statement
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...language.roles import standard_use
from ...parsing.meaning.facts import Fact
from ...parsing.syntax.properties import GRADED
from ...provers.citing.citations import Lemma
from ...provers.citing.congruence import by_congruence, is_nested
from ...provers.derived_rules import attempt, cut
from ...refuters import Finding, Search
from ...status import Status
from ...theories.integrals.intervals import INTEGRALS
from ...theories.laws import looks_like_law
from .posing import Posed, Premise, is_certain, side_conditions

MAX_DROPS = 6
# Work, by depth or effort. A step that has comments is worth more, since it is more likely read as it is meant.
_PROOF_WORK, _SEARCH_WORK, _LOOK_UP_WORK, _CAREFUL = (2_000, 3_000, 4_000, 8_000), (200, 500, 3_000), 20_000, 10
_BLIND_WORK, _RARE, _UNDER_LAWS = 1_000, 3, 4
_NOT_EVALUATED = {"exists", "eventually", "differentiable", "converges", "has_integral", "integrable"}


class Proof(NamedTuple):
    posed: Posed  # under just the premises that were used
    theorem: Theorem
    depth: int


def library(wanted: Statement, rest: bool) -> Sequence[Lemma]:
    from ...checking import registry

    return registry.library(rest, wanted=wanted)


class Attempt:
    """One statement of a step, under the side conditions that give its terms their values."""

    def __init__(self, posed: Posed) -> None:
        self.given = posed
        self.work_factor = _CAREFUL if posed.known.annotated else _UNDER_LAWS if _has_laws(posed) else 1
        self._failed: set[int] = set()
        self._is_finished = True  # whether the latest search for a proof ended within its limit

    @cached_property
    def posed(self) -> Posed:
        return self.given.under([*self.given.premises, *side_conditions(self.given.claim)])

    @cached_property
    def has_rare_instances(self) -> bool:
        """Whether it is about a convex or smooth function, a projection or a recursion, so that few can be found."""
        claim = self.given.claim
        ops = {part.op for part in claim.subterms()}
        is_plain_bound = claim.op in ORDERS and ops.isdisjoint(("sup", "inf"))
        notions = ("convex", "concave", *GRADED) * bool(ops & {"gradient", "derivative"} or is_plain_bound)
        said = (p.term for p in self.given.premises if any(fact.tree.text in notions for fact in p.facts[:1]))
        is_shaped = any(name.sort.kind == "function" for term in said for name in term.free & claim.free)
        return is_shaped or bool(self.given.trace.members) or not ops.isdisjoint(("argmin", "series"))

    @property
    def blind_factor(self) -> int:
        """The factor on the work of a proof that no instance can spare."""
        return max(self.work_factor, _RARE if self.has_rare_instances else 1)

    @cached_property
    def inquiry(self) -> Inquiry:
        return Inquiry(self.posed.statement, library=partial(library, self.posed.statement))

    @cached_property
    def search(self) -> Search:
        """Of the statement as far as it can be evaluated. An instance at which a term has no value never counts."""
        premises = [premise for premise in self.posed.premises if not premise.unstated or _is_evaluable(premise)]
        search = Inquiry(self.given.under(premises).statement).search
        search.thorough = False
        return search

    def failure(self, effort: int) -> Finding | None:
        search = self.search
        if search.finding is None:
            with giving_up_within(_SEARCH_WORK[effort] * self.work_factor):
                search.run(effort)
        return search.finding if search.finding and search.finding.status is Status.REFUTED else None

    def prove(self, depth: int) -> Proof | None:
        if depth not in self._failed:
            if depth and is_nested(self.given.claim):
                with giving_up_within(_PROOF_WORK[depth] * self.work_factor):
                    self._by_congruence(depth)
            # A statement of which no instance is known is more often misread than hard.
            is_blind = depth and self.work_factor == 1 and not (self.search.passed or self.has_rare_instances)
            factor = self.blind_factor if depth > 1 and self.given.trace.members else self.work_factor
            factor = max(factor, _RARE * (not depth and _is_definite_integral(self.given.claim)))
            with giving_up_within(_BLIND_WORK * self._is_finished if is_blind else _PROOF_WORK[depth] * factor):
                self._is_finished = False
                self.inquiry.prove(depth)
                self._is_finished = True
        self._failed.add(depth)
        return self._proof(depth)

    def _by_congruence(self, depth: int) -> None:
        inquiry, claim = self.inquiry, self.given.claim
        inquiry.defined = inquiry.defined or inquiry.context.holds(defined(claim))
        if inquiry.defined and not inquiry.claim:
            inquiry.claim = attempt(by_congruence, inquiry.context, claim, depth)

    def look_up(self, rest: int) -> Proof | None:
        """With the catalogue's general tools, or else with its other theorems."""
        if -1 - rest not in self._failed:
            with giving_up_within(_LOOK_UP_WORK * self.work_factor):
                self.inquiry.look_up(rest)
        self._failed.add(-1 - rest)
        return self._proof(-1)

    def _proof(self, depth: int) -> Proof | None:
        theorem = self.inquiry.proof()
        return None if theorem is None else resting_on(self.posed, theorem, depth)


def proofs(attempts: Sequence[Attempt]) -> Iterator[tuple[Attempt, Proof]]:
    """From the least context to the most. A statement that fails at some instance is not put to the provers.

    Once one holds wherever it is tried, more context is not what it lacks, and a deeper search is made of that.
    The most context is still asked whether it gives the step at once.
    """
    likely: list[Attempt] = []
    for attempt_ in attempts:
        is_unfolded = bool(likely) and all(other.given.claim != attempt_.given.claim for other in likely)
        is_spare = bool(likely) and not is_unfolded
        if is_spare and attempt_ is not attempts[-1] or attempt_.failure(0):
            continue
        proof = attempt_.prove(0)
        if proof is None and not is_spare and not attempt_.failure(1):
            proof = attempt_.prove(1)
            likely += [attempt_] * (proof is None and attempt_.search.passed > 1)
        if proof:
            yield attempt_, proof
    for attempt_ in likely[: attempts[-1].work_factor] or [
        last for last in attempts[-1:] if not last.failure(1) and (last.work_factor > 1 or last.has_rare_instances)
    ]:
        if proof := attempt_.prove(2):
            yield attempt_, proof


def _is_definite_integral(claim: Term) -> bool:
    """Whether it has an integral and no unknown function, so that the integral is worked out."""
    has_integral = any(part.op in INTEGRALS for part in claim.subterms())
    return has_integral and all(name.sort.scalar for name in claim.free)


def _has_laws(posed: Posed) -> bool:
    """Whether it is about named laws alone. Instances are then scarce, and say nothing of how well it was read."""
    stated = (p for p in posed.premises if p.is_certain and any(_names_a_law(p.term, fact) for fact in p.facts[:1]))
    random = {name for name in posed.claim.free if name.random}
    is_divergence = any(standard_use(part, "law_divergence") for part in posed.claim.subterms())
    return is_divergence or bool(random) and random <= frozenset[Term]().union(*(p.term.free for p in stated))


def _names_a_law(term: Term, fact: Fact) -> bool:
    return any(map(looks_like_law, term.subterms())) or "Rademacher" in fact.text


def _is_evaluable(premise: Premise) -> bool:
    return all(part.op not in _NOT_EVALUATED for part in premise.term.subterms())


def resting_on(posed: Posed, theorem: Theorem, depth: int) -> Proof | None:
    """The proof, if the kernel's theorem is one of the step under the premises that it names."""
    waiting, used = theorem.hypotheses - set(Statement(posed.claim).assumptions), []
    for premise in sorted(posed.premises, key=lambda premise: not premise.is_certain):
        gives = waiting & set(Statement(TRUE, (premise.term,)).assumptions)
        used += [premise] * bool(gives)
        waiting -= gives
    least = posed.under(premise for premise in posed.premises if premise in used)
    return Proof(least, theorem, depth) if least.statement.is_proved_by(theorem) else None


def leanest(proof: Proof, offered: Posed) -> Proof:
    """Do without each premise that is not certain, if the certain ones make up for it."""
    certain = [premise for premise in offered.premises if premise.is_certain]
    needed = {premise.term for premise in side_conditions(offered.claim)}
    doubtful = [premise for premise in proof.posed.premises if not premise.is_certain and premise.term not in needed]
    for premise in doubtful[:MAX_DROPS] if proof.depth >= 0 else ():
        if premise in proof.posed.premises:
            others = [other for other in proof.posed.premises if other != premise and not other.is_certain]
            trial = Attempt(offered.under([*certain, *others]))
            if not trial.failure(1) and trial.search.passed:
                proof = trial.prove(max(proof.depth, 1)) or proof
    return _with_side_conditions_proved(proof, [*certain, *(p for p in proof.posed.premises if p.term not in needed)])


def _with_side_conditions_proved(proof: Proof, premises: list[Premise]) -> Proof:
    """Those that the other premises give are cut out of the theorem."""
    theorem, offered = proof.theorem, proof.posed.under(dict.fromkeys(premises))
    conditions = [premise for premise in proof.posed.premises if premise not in premises]
    wanted = theorem.hypotheses & set(Statement(TRUE, tuple(premise.term for premise in conditions)).assumptions)
    context = start(offered.statement.assumptions) if wanted else None
    for condition in in_order(wanted):
        with giving_up_within(_PROOF_WORK[1] * (_CAREFUL if offered.known.annotated else 1)):
            found = context and (context.holds(condition) or context.holds(condition, 1))
            if context and found and (closed := attempt(context.closed, found)):
                theorem = cut(theorem, closed)
    return resting_on(offered.under([*offered.premises, *conditions]), theorem, proof.depth) or proof


def is_vacuous(proof: Proof) -> bool:
    """Whether the premises that it used never hold together. If that takes too long, doubtful ones are not trusted.

    A property that the text certainly assumes is trusted, even if it is read by a default: the step then only follows.
    """
    statement = proof.posed.statement
    if not statement.given:
        return False
    trial = Attempt(proof.posed)
    for effort in (0, 1):
        trial.failure(effort)
        if trial.search.example is not None:
            return False
    if all(premise.is_certain for premise in proof.posed.premises):  # so a contradiction gets the work of the proof
        depth = max(proof.depth, 1)
        with giving_up_within(_PROOF_WORK[depth] * trial.work_factor):
            if start(statement.assumptions).holds(FALSE, depth):
                return True
    with giving_up_within(_PROOF_WORK[1] * trial.blind_factor):
        context = start(statement.assumptions)
        goals = [FALSE, ~statement.claim, *(~hypothesis for hypothesis in statement.given if hypothesis.op != "forall")]
        deeper = goals[:1] if trial.has_rare_instances else goals
        return any(context.holds(goal, 0) for goal in goals) or any(context.holds(goal, 1) for goal in deeper)
    doubtful = (premise for premise in proof.posed.premises if premise.facts and not premise.is_certain)
    return not all(premise.facts[0].tree.op == "is" and all(map(is_certain, premise.facts)) for premise in doubtful)
