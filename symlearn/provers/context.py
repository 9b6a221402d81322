"""What is known at a point of a proof, and the way to ask for more."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ..kernel import logic
from ..kernel.binding import bind
from ..kernel.build import TRUE, between, in_order
from ..kernel.errors import spend
from ..kernel.terms import INT, Sort, Term, node, variable
from ..kernel.theorem import Theorem
from ..language.roles import STANDARD, role_of
from ..theories.probability import expectation
from .citing.index import Index
from .derived_rules import Stuck, attempt, by_cases, conjuncts, cut, follows, forwards, unconditional
from .facts import defines, restated

Result = TypeVar("Result")
LOCAL = "\uffff"  # starts the name of each variable that a proof introduces
_PENDING = object()


@dataclass
class Session:
    """What the contexts of one proof share. The methods call each other, so they are reached through here."""

    simplify: Callable[[Context, Term], Theorem]
    prove: Callable[[Context, Term, int], Theorem]
    digest: Callable[[Context], object]  # puts the facts in normal form, which must come before any question
    lemmas: Index = tuple  # the library, which is handed in
    opened: dict[Term, Theorem] = field(default_factory=dict)  # φ, assumed pointwise, to the theorem AS φ
    claim: Term = TRUE  # what the proof is for, which may hint at a side condition's proof
    asked: set[object] = field(default_factory=set)
    radicands: dict[Term, Term] = field(default_factory=dict)  # normal forms under a root, to how they were written
    extrema: dict[object, list[Term]] = field(default_factory=dict)  # those met, by their set and their variables
    undecided: dict[Term, None] = field(default_factory=dict)  # numbers on whose sign a limit depends
    failures: int = 0  # how many questions have gone unanswered
    cycles: int = 0  # how many were met again while they were being answered
    missing: dict[Term, None] = field(default_factory=dict)  # side conditions that would have helped


class Context:
    """Facts at one outcome. Almost-sure facts are taken to hold there; `almost_surely` accounts for that."""

    def __init__(
        self, session: Session, facts: Iterable[Theorem] = (), parent: Context | None = None, *, afresh: bool = False
    ) -> None:
        self.session, self.parent = session, parent
        self.scopes: int = parent.scopes if parent else 0
        self.own = [part for fact in facts for part in self._parts(fact)]
        self.known: dict[Term, Theorem] = (parent.known if parent else {}) | {f.conclusion: f for f in self.own}
        # Whether normal forms from the parent are out of date.
        self.afresh = afresh or any(defines(fact.conclusion) for fact in self.own)
        self.ground: list[Theorem] | None = None  # filled in by knowledge.ground
        self.used: frozenset[Term] = parent.used if parent else frozenset()  # facts already taken apart
        self._answers: dict[object, Any] = {}
        self._settled: set[object] = set()

    def _parts(self, fact: Theorem) -> Iterator[Theorem]:
        for part in conjuncts(fact):
            claim = part.conclusion
            if claim.op == "almost_surely":
                yield from self._parts(self.pointwise(part))
            elif usable := attempt(restated, part):
                yield from [part] * (
                    claim.op == "not" or role_of(claim) == STANDARD or usable.conclusion.op == claim.op == "apply"
                )
                yield from self._parts(usable)
            elif claim != TRUE:
                yield part

    @property
    def facts(self) -> Iterable[Theorem]:
        return self.known.values()

    def facts_of(self, *ops: str) -> list[Theorem]:
        return [fact for fact in self.facts if fact.conclusion.op in ops]

    def having(self, *facts: Theorem, afresh: bool = False) -> Context:
        return Context(self.session, facts, self, afresh=afresh)

    def assuming(self, formula: Term) -> Context:
        return self.remember(("assuming", formula), lambda: self.having(logic.assume(formula)), inherit=False)

    def fresh(self, sort: Sort) -> tuple[Term, Context]:
        """A new variable, and the context in which it is taken. Inner ones sort after outer ones and users' own."""

        def scope() -> Context:
            inner = self.having()
            inner.scopes += 1
            return inner

        return variable(f"{LOCAL}{self.scopes:03}", sort), self.remember("scope", scope, inherit=False)

    def index(self, low: Term, high: Term) -> tuple[Term, Context]:
        """A new integer in the range."""
        i, inner = self.fresh(INT)
        return i, inner.assuming(between(low, i, high))

    def remember(self, key: object, compute: Callable[[], Result], *, inherit: bool = True) -> Result:
        """Compute once. An answer that met no failure on its way is as good in every inner context."""
        session = self.session
        if key not in self._answers and inherit:
            outer: Context | None = self
            while outer and key not in outer._settled:
                outer = None if outer.afresh else outer.parent
            if outer:
                return outer._answers[key]  # type: ignore[no-any-return]
        if key not in self._answers:
            spend()
            failures, cycles = session.failures, session.cycles
            self._answers[key] = _PENDING
            try:
                answer = attempt(compute)
            finally:
                del self._answers[key]
            if answer is not None or session.cycles == cycles:
                self._answers[key] = answer
            if answer is not None and session.failures == failures:
                self._settled.add(key)
        else:
            answer = self._answers[key]
            session.failures += key not in self._settled
        if answer is _PENDING or answer is None:
            session.cycles += answer is _PENDING
            session.failures += 1
            raise Stuck
        return answer

    def once(self, key: object, compute: Callable[[], Result]) -> Result:
        """Compute, unless this very question is being answered in some context further out."""
        if key in self.session.asked:
            self.session.failures += 1
            raise Stuck
        self.session.asked.add(key)
        try:
            return compute()
        finally:
            self.session.asked.remove(key)

    def home(self, term: Term) -> Context:
        """The outermost context that knows as much about the term as this one."""
        context = self
        while context.parent and not any(_bears_on(fact.conclusion, term) for fact in context.own):
            if context.scopes > context.parent.scopes and any(is_local(name) for name in term.free):
                break
            context = context.parent
        return context

    def setting_aside(self, *terms: Term) -> Context:
        """The same facts, with a note that these facts or atoms have been taken apart and are not to be again."""
        inner = self.having()
        inner.used |= frozenset(terms)
        return inner

    def forget_failures(self) -> None:
        """Drop what was worked out while less was known."""
        self._settled -= {key for key, value in self._answers.items() if isinstance(value, Context)}
        kept = self._settled
        self._answers = {key: value for key, value in self._answers.items() if key in kept or value is _PENDING}

    def simplify(self, term: Term) -> Theorem:
        """term = its normal form."""
        self.session.digest(self)
        return self.remember(term, lambda: self.session.simplify(self, term))

    def normal(self, term: Term) -> Term:
        return self.simplify(term).conclusion.args[1]

    def simplified(self, fact: Theorem) -> Theorem:
        return forwards(self.simplify(fact.conclusion), fact)

    def prove(self, goal: Term, depth: int = 0) -> Theorem:
        """The goal, by methods nested at most `depth` deep. Depth 0 is for routine side conditions."""
        if goal in self.known:
            return self.known[goal]
        self.session.digest(self)
        failures = self.session.failures

        def search() -> Theorem:
            theorem = self.session.prove(self, goal, depth)
            self.session.failures = failures  # a proof is as good however it was found
            return theorem

        return self.remember((goal, depth), search)

    def holds(self, goal: Term, depth: int = 0) -> Theorem | None:
        return attempt(self.prove, goal, depth)

    def use(self, theorem: Theorem, depth: int = 0) -> Theorem:
        """What a rule concludes, once its condition (if it has one) is proved."""
        if theorem.conclusion.op != "implies":
            return theorem
        return logic.modus_ponens(theorem, self.prove(theorem.conclusion.args[0], depth))

    def pointwise(self, theorem: Theorem) -> Theorem:
        """φ, from AS φ."""
        formula = theorem.conclusion.args[0]
        if not formula.random:
            return expectation.certain(theorem)
        if theorem.rule == "assume" and self.parent is None:
            self.session.opened[formula] = theorem
            return logic.assume(formula)
        # The theorem's hypotheses become part of the formula, so that they can still be discharged.
        implication, hypotheses = unconditional(self.closed(theorem))
        condition, guarded = hypotheses.conclusion, hypotheses.conclusion >> formula

        def guard(case: Theorem) -> Theorem:
            if case.conclusion != condition:
                return expectation.almost_surely(follows(guarded, case, formula, condition))
            weakened = expectation.almost_surely(logic.discharge(logic.assume(formula), condition))
            return cut(weakened, logic.modus_ponens(implication, case))

        self.session.opened[guarded] = by_cases(condition, guard)
        return logic.modus_ponens(logic.assume(guarded), hypotheses)

    def almost_surely(self, theorem: Theorem) -> Theorem:
        """AS φ, from a proof of φ at an outcome of which only almost-sure facts were used."""
        random = in_order(hypothesis for hypothesis in theorem.hypotheses if hypothesis.random)
        if not all(hypothesis in self.session.opened for hypothesis in random):
            raise Stuck
        return cut(expectation.almost_surely(theorem), *(self.session.opened[hypothesis] for hypothesis in random))

    def closed(self, theorem: Theorem) -> Theorem:
        """A conclusion that is not random, with no hypothesis about the outcome."""
        if not any(hypothesis.random for hypothesis in theorem.hypotheses):
            return theorem
        return expectation.certain(self.almost_surely(theorem))

    def any_outcome(self) -> Context:
        """The context without what was assumed of this outcome alone."""

        def without() -> Context:
            outer = self.parent.any_outcome() if self.parent else None
            kept = [fact for fact in self.own if self._is_sure(fact)]
            if outer is self.parent and len(kept) == len(self.own):
                return self
            context = Context(self.session, kept, outer)
            context.scopes, context.used = self.scopes, self.used
            return context

        return self.remember("any outcome", without, inherit=False)

    def _is_sure(self, fact: Theorem) -> bool:
        return all(hypothesis in self.session.opened for hypothesis in fact.hypotheses if hypothesis.random)

    def for_all(self, theorem: Theorem, name: Term, guards: Sequence[Term] = ()) -> Theorem:
        """∀x. guards → φ, from a proof of φ in the scope of x."""
        for guard in reversed(guards):
            theorem = logic.discharge(theorem, guard)
        if not any(h.random and name in h.free for h in theorem.hypotheses):
            return logic.generalise(theorem, name)
        if not theorem.conclusion.random:
            return logic.generalise(self.closed(theorem), name)
        together = expectation.countably_many(node("forall", bind(name, theorem.conclusion)))
        return self.pointwise(logic.modus_ponens(together, logic.generalise(self.almost_surely(theorem), name)))


def is_local(name: Term) -> bool:
    return str(name.data[0]).startswith(LOCAL)


def _bears_on(fact: Term, term: Term) -> bool:
    eliminates = (pair := defines(fact)) and pair[0] in term.free
    return not fact.free.isdisjoint(term.free) and (eliminates or not any(map(is_local, fact.free - term.free)))
