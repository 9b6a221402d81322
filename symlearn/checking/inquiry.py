"""Taking turns between the provers and the refuters, within a time limit."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice

from ..kernel import solver
from ..kernel.build import FALSE, all_of
from ..kernel.definedness import defined
from ..kernel.errors import OutOfTime, check_time, time_limit
from ..kernel.rules import logic
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from ..language.dependence import refusal
from ..language.errors import ContradictoryHypotheses
from ..language.roles import SAMPLE, role_of
from ..provers.citing.citations import Citing, Lemma
from ..provers.context import Context
from ..provers.derived import attempt, conjuncts, need
from ..provers.knowledge import is_arithmetic, range_of
from ..provers.search import start
from ..refuters import Search, small_edits
from ..render.text import text
from ..status import Status
from .collector import collecting_seldom
from .decision import Decision

Library = Callable[[bool], Sequence[Lemma]]
SUGGESTION_SECONDS = 3
MAX_SUGGESTIONS = 6


@contextlib.contextmanager
def giving_up_after(seconds: float) -> Iterator[None]:
    """Leave the block quietly when its own time is up. A limit further out still raises."""
    with contextlib.suppress(OutOfTime, RecursionError), time_limit(seconds):
        yield
    check_time()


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
        self.interrupted = False

    @cached_property
    def context(self) -> Context:
        context = self._context or start(self.statement.assumptions)
        context.session.claim = self.statement.claim
        return context

    @cached_property
    def search(self) -> Search:
        return Search(self.statement, self.seed, prove=_side_proof)

    @property
    def proved(self) -> bool:
        return bool(self.claim and self.defined)

    @collecting_seldom()
    def run(self, timeout: float, *, expect_proof: bool = False) -> None:
        """Cheap methods of both kinds come first. Each long proof attempt leaves time for the refuters."""
        refute = [partial(self._refute, effort) for effort in range(4)]
        prove = [partial(self._prove, depth) for depth in range(4)]
        turns: list[tuple[Callable[[], None], float]]
        if self.citing.lemmas:
            turns = [(self._cite, 0.85), (refute[1], 1), (prove[2], 0.4)]
        elif expect_proof:
            turns = [
                (prove[0], 0.3),
                (prove[1], 0.5),
                (refute[0], 1),
                (prove[2], 0.6),
                (refute[1], 1),
                (self._look_up, 0.7),
            ]
        else:
            turns = [(refute[0], 1), (prove[0], 0.3), (refute[1], 1), (prove[1], 0.3)]
            turns.append((prove[2], 0.7))
            turns.insert(-1 if self._is_tail_bound else len(turns), (self._look_up, 0.9))
        turns += [(refute[2], 0.7), (prove[3], 0.5), (refute[3], 1)]
        if not self.citing.lemmas:
            turns.insert(
                -1 if not self._is_about_learning else 3 if self._is_tail_bound else 4,
                (partial(self._look_up, True), 0.7),
            )
        deadline = time.monotonic() + timeout
        for turn, share in turns:
            if self.proved or ("search" in vars(self) and self.search.finding):
                break
            finished = False
            with giving_up_after(share * (deadline - time.monotonic())):
                turn()
                finished = True
            self.interrupted |= not finished

    @property
    def _is_tail_bound(self) -> bool:
        """Such a claim is more often an instance of a theorem than a routine step."""
        return any(
            part.op == "prob" or (part.op == "expect" and part.args[0].op == "exp")
            for part in self.statement.claim.subterms()
        )

    @property
    def _is_about_learning(self) -> bool:
        return any(role_of(part) == SAMPLE for part in self.statement.claim.subterms())

    def _refute(self, effort: int) -> None:
        self.search.run(effort)

    def _prove(self, depth: int) -> None:
        self.defined = self.defined or self.context.holds(defined(self.statement.claim), depth)
        if self.defined and not self.claim:
            self.claim = self._knowing_defined.holds(self.statement.claim, depth)

    @cached_property
    def _knowing_defined(self) -> Context:
        """Side conditions that took work are kept as facts."""
        assert self.defined
        hard = [part for part in conjuncts(self.defined) if not self.context.holds(part.conclusion)]
        return self.context.having(*hard) if hard else self.context

    def _cite(self) -> None:
        claim = self.statement.claim
        for depth in range(3):
            self.defined = self.defined or self.context.holds(defined(claim), depth)
            if depth == 1 and not self.defined:
                self.defined = attempt(self.citing.in_general, self.context, defined(claim), claim)
        if self.defined and not self.claim:
            self.claim = attempt(self.citing.prove, self._knowing_defined, self.statement.claim)

    def _look_up(self, rest: bool = False) -> None:
        self.citing = Citing(self.library(rest), chosen=False)
        self._cite()

    @collecting_seldom()
    def require_consistent(self, timeout: float) -> None:
        """Raise if the hypotheses can be shown to contradict each other."""
        absurd = None
        with giving_up_after(timeout):
            for effort in range(2):
                if self.search.example is None and not absurd and self.statement.given:
                    self.search.run(effort)
                    absurd = self.search.example is None and self._absurdity(effort + 1)
        if absurd:
            listed = "; ".join(map(text, self.statement.given))
            raise ContradictoryHypotheses(
                f"the hypotheses contradict each other, so drop or mend one of them: {listed}"
            )

    def _absurdity(self, depth: int) -> Theorem | None:
        goals = [FALSE] if depth == 1 else [~h for h in self.statement.given if is_arithmetic(h) or range_of(h)]
        return next(filter(None, (self.context.holds(goal, 1) for goal in goals)), None)

    def proof(self) -> Theorem | None:
        if self.claim is None or self.defined is None:
            return None
        return attempt(conclude, self.context, self.statement, self.defined, self.claim)

    def decision(self) -> Decision:
        proof = None if self.search.finding else self.proof()
        if proof and self.statement.is_proved_by(proof):
            return self.certified(proof, tuple(dict.fromkeys(lemma.source for lemma in self.citing.used)))
        return self.failure()

    def failure(self) -> Decision:
        """The decision, for want of a proof."""
        statement, search = self.statement, self.search
        if not search.finding:
            return self._unproved()
        reason = ". ".join(filter(None, [self._dependence(), search.finding.describe()]))
        suggest = partial(_suggestion, statement, search)
        return Decision(search.finding.status, reason, statement, finding=search.finding, suggest=suggest)

    def certified(self, proof: Theorem, cites: tuple[object, ...]) -> Decision:
        found = self.search.example is not None or not self.statement.given
        reason = "" if found else "no instance of the hypotheses was found, so they may never hold"
        instances = max(self.search.passed, int(found))
        return Decision(Status.PROVED, reason, self.statement, proof, instances=instances, cites=cites)

    def _unproved(self) -> Decision:
        passed = self.search.passed
        tried = f"it holds in {passed} instance{'s' * (passed != 1)}" if passed else "no instance could be evaluated"
        status = Status.TESTED if passed else Status.UNKNOWN
        return Decision(status, f"{self._obstacle()}; {tried}", self.statement, instances=passed)

    def _dependence(self) -> str | None:
        """What to tell someone who treats a hypothesis that depends on the sample as a fixed one."""
        sources = [lemma.statement for lemma in self.citing.lemmas if self.citing.chosen] or [self.statement]
        return next(filter(None, (refusal(source, self.statement.claim) for source in sources)), None)

    def _obstacle(self) -> str:
        citing = self.citing
        if dependence := self._dependence():
            return dependence
        if citing.chosen and citing.unproved:
            return f"only a proved theorem can be cited, and {citing.unproved[0].label} is not proved"
        if citing.chosen and citing.unmet:
            hypothesis, lemma = next(iter(citing.unmet.items()))
            return f"{lemma.label} needs the hypothesis {text(hypothesis)}, which could not be shown"
        if (
            citing.chosen
            and self.defined
            and (unused := [lemma for lemma in citing.lemmas if lemma not in citing.matched])
        ):
            return f"no instance of {unused[0].label} fits here; name one with .at(...)"
        if sufficient := self._sufficient():
            return f"no proof was found that an expectation exists; it would suffice to assume {text(sufficient[0])}"
        limit = " within the time limit" if self.interrupted else ""
        return f"no proof was found{limit}" + ("" if self.defined else " that each term has a value")

    def _sufficient(self) -> list[Term]:
        """The expectation, if there is one, whose existence is all that the proof lacks."""
        missing = [goal for goal in self.context.session.missing if goal.free <= set(self.statement.variables)]
        found: list[Term] = []
        with giving_up_after(0.4):
            written = [
                part for part in defined(self.statement.claim).subterms() if part.op == "integrable" and not part.loose
            ]
            lacking = [goal for goal in written if not self.context.holds(goal)]
            for goals in [lacking] if lacking else [*([goal] for goal in missing[:3]), missing[:4]]:
                inner = self.context.having(*map(logic.assume, goals), afresh=True)
                if goals and not found and inner.holds(self.statement.claim, 1):
                    found = [all_of(goals)]
        return found


def _side_proof(statement: Statement) -> Theorem | None:
    """A proof of something that the evaluator needs and cannot compute."""
    inquiry = Inquiry(statement)
    with contextlib.suppress(RecursionError):
        inquiry._prove(2)
    return inquiry.proof()


def _suggestion(statement: Statement, search: Search) -> str | None:
    with giving_up_after(SUGGESTION_SECONDS):
        for description, edited in islice(small_edits(statement, search), MAX_SUGGESTIONS):
            inquiry = Inquiry(edited)
            with giving_up_after(SUGGESTION_SECONDS / 3):
                inquiry._prove(1)
                inquiry._prove(2)
                inquiry.search.run(0)
            if inquiry.proof() and inquiry.search.example is not None:
                return description
    return None
