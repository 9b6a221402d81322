"""Taking turns between the provers and the refuters, within a time limit."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, partial
from itertools import islice

from ..kernel import logic, solver
from ..kernel.definedness import defined
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from ..language.errors import ContradictoryHypotheses
from ..provers import search as proof_search
from ..provers.citing.citations import Citing, Lemma
from ..provers.citing.trust import rests_on
from ..provers.context import Context
from ..provers.derived_rules import attempt, conjuncts, need
from ..refuters import Search
from ..render.text import text
from ..status import Status
from . import obstacles
from .allowance import Allowance, giving_up_within
from .contradictions import is_absurd
from .decision import Decision, is_derived, resting_on
from .edits import small_edits
from .infinite_means import infinite_mean
from .instance_words import describe, reversed_range
from .registry import lemma_index
from .schedule import turns
from .searches import search_for

Library = Callable[[bool], Sequence[Lemma]]
_SUGGESTION_WORK, _CONSISTENCY_WORK = 36_000, 5_000
MAX_SUGGESTIONS = 6


def start(assumptions: Iterable[Term]) -> Context:
    """The context in which these formulas are assumed, with the library of lemmas at hand."""
    return proof_search.start(assumptions, lemma_index)


def conclude(context: Context, statement: Statement, *parts: Theorem) -> Theorem:
    """The statement's goal, from proofs at an outcome that its claim is defined and true."""
    known = {part.conclusion: part for whole in parts for part in (whole, *conjuncts(whole))}
    goal = statement.goal.args[0] if statement.goal.op == "almost_surely" and statement.claim.random else statement.goal

    def assembled(formula: Term) -> Theorem:
        need(formula in known or formula.op in ("and", "true"))
        return known.get(formula) or logic.conjoin(*map(assembled, formula.args))

    theorem = assembled(goal)
    return context.almost_surely(theorem) if goal.random else context.closed(theorem)


class Inquiry:
    """The search for a verdict on one statement."""

    def __init__(
        self,
        statement: Statement,
        *,
        using: Sequence[Lemma] = (),
        library: Library = lambda _: (),
        seed: int = 0,
        context: Context | None = None,
    ) -> None:
        """A context, if given, takes the place of the statement's own assumptions."""
        solver.warm_up()
        self.statement, self.library, self.seed, self._context = statement, library, seed, context
        self.citing = Citing(using, chosen=True)
        self.claim: Theorem | None = None
        self.defined: Theorem | None = None
        self.stopped_by = ""  # the limit that cut a turn short

    @cached_property
    def context(self) -> Context:
        context = self._context or start(self.statement.assumptions)
        context.session.claim = self.statement.claim
        return context

    @cached_property
    def search(self) -> Search:
        return search_for(self.statement, self.seed, prove=side_proof)

    @property
    def proved(self) -> bool:
        return bool(self.claim and self.defined)

    def run(self, allowance: Allowance, *, expect_proof: bool = False) -> None:
        """Take turns until the claim is proved, a fault is found, or the allowance is spent."""
        methods: dict[str, Callable[[int], None]]
        methods = {"prove": self.prove, "refute": self._refute, "cite": self._cite, "look up": self.look_up}
        for turn in turns(self.statement.claim, citing=bool(self.citing.lemmas), expect_proof=expect_proof):
            if self.proved or self.search.finding:
                break
            with allowance.share(turn.share):
                methods[turn.method](turn.level)
        self.stopped_by = allowance.limit * allowance.cut_short

    def _refute(self, effort: int) -> None:
        self.search.run(effort)

    def prove(self, depth: int) -> None:
        """One turn of the provers."""
        self.defined = self.defined or self.context.holds(defined(self.statement.claim), depth)
        if self.defined and not self.claim:
            self.claim = self._knowing_defined.holds(self.statement.claim, depth)

    @cached_property
    def _knowing_defined(self) -> Context:
        """Side conditions that took work are kept as facts."""
        assert self.defined
        hard = [part for part in conjuncts(self.defined) if not self.context.holds(part.conclusion)]
        return self.context.having(*hard) if hard else self.context

    def _cite(self, _: int = 0) -> None:
        claim = self.statement.claim
        for depth in range(3):
            self.defined = self.defined or self.context.holds(defined(claim), depth)
            if depth == 1 and not self.defined:
                self.defined = attempt(self.citing.in_general, self.context, defined(claim), claim)
        if self.defined and not self.claim:
            self.claim = attempt(self.citing.prove, self._knowing_defined, self.statement.claim)

    def look_up(self, rest: int = 0) -> None:
        """One turn with the theorems that nobody cited: the general tools, or else the rest."""
        self.citing = Citing(self.library(bool(rest)), chosen=False)
        self._cite()

    def require_consistent(self) -> None:
        """Raise if the hypotheses can be shown to contradict each other."""
        absurd = False
        for effort in range(3):
            if self.search.example is None and not absurd and self.statement.given:
                with giving_up_within(_CONSISTENCY_WORK):
                    self.search.run(min(effort, 1))
                    absurd = self.search.example is None and is_absurd(self.statement, self.context, effort)
        if absurd:
            listed = "; ".join(map(text, self.statement.given))
            raise ContradictoryHypotheses(
                f"the hypotheses contradict each other, so drop or mend one of them: {listed}"
            )

    def proof(self) -> Theorem | None:
        if self.claim is None or self.defined is None:
            return None
        return attempt(conclude, self.context, self.statement, self.defined, self.claim)

    def decision(self) -> Decision:
        proof = None if self.search.finding else self.proof()
        if proof and is_derived(self.statement, proof):
            cites = tuple(dict.fromkeys(lemma.source for lemma in self.citing.used))
            return self.certified(proof, cites, self.instances)
        return self.failure()

    def failure(self, barred: Collection[str] = ()) -> Decision:
        """The decision, for want of a proof. It suggests none of the `barred` relations."""
        statement, search = self.statement, self.search
        if not search.finding:
            return self._unproved()
        said = obstacles.dependence(statement, self.citing), describe(search.finding), reversed_range(search.finding)
        reason = ". ".join(filter(None, [*said, obstacles.unmet_hypothesis(self.citing)]))
        suggest = partial(_suggestion, statement, search, barred)
        return Decision(search.finding.status, reason, statement, finding=search.finding, suggest=suggest)

    @property
    def instances(self) -> int:
        """How many instances of the hypotheses have been found."""
        return max(self.search.passed, int(self.search.example is not None or not self.statement.given))

    def certified(self, proof: Theorem, cites: tuple[object, ...], instances: int) -> Decision:
        reason = "" if instances else "no instance of the hypotheses was found, so they may never hold"
        status = Status.FOLLOWS if (trusted := rests_on(proof)) else Status.PROVED
        reason = "; ".join(filter(None, [resting_on(trusted) if trusted else "", reason]))
        return Decision(status, reason, self.statement, proof, instances=instances, cites=cites)

    def _unproved(self) -> Decision:
        passed = self.search.passed
        tried = f"it holds in {passed} instance{'s' * (passed != 1)}" if passed else "no instance could be evaluated"
        status = Status.TESTED if passed else Status.UNKNOWN
        return Decision(status, f"{self._obstacle()}; {tried}", self.statement, instances=passed)

    def _obstacle(self) -> str:
        limit = f" within {self.stopped_by}" if self.stopped_by else ""
        return (
            obstacles.dependence(self.statement, self.citing)
            or obstacles.of_citation(self.citing, tried=bool(self.defined))
            or infinite_mean(self.statement)
            or obstacles.missing_mean(self.statement, self.context)
            or obstacles.of_conclusion(self.citing, limit)
            or f"no proof was found{limit}{self._unshown_value()}"
        )

    def _unshown_value(self) -> str:
        return "" if self.defined else f" that {obstacles.doubtful_term(self.statement, self.context)} has a value"


def side_proof(statement: Statement) -> Theorem | None:
    """A proof of something that the evaluator needs and cannot compute."""
    inquiry = Inquiry(statement)
    with contextlib.suppress(RecursionError):
        inquiry.prove(2)
    return inquiry.proof()


def _suggestion(statement: Statement, search: Search, barred: Collection[str]) -> str | None:
    with giving_up_within(_SUGGESTION_WORK):
        for description, edited in islice(small_edits(statement, search, barred), MAX_SUGGESTIONS):
            inquiry = Inquiry(edited)
            with giving_up_within(_SUGGESTION_WORK // 3):
                inquiry.prove(1)
                inquiry.prove(2)
                inquiry.search.run(0)
            if inquiry.proof() and inquiry.search.example is not None:
                return description
    return None
