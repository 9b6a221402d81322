"""Proving a goal with the help of theorems that are already proved."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from ..kernel.binding import open_with, substitute
from ..kernel.errors import RuleError
from ..kernel.rules import logic
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from .algebra import is_comparison
from .context import Context
from .derived import Stuck, attempt, backwards, conjuncts, cut, first, instantiate, need, right
from .knowledge import is_arithmetic
from .matching import Match, matches, open_in, unknowns_for
from .monotonicity import strip

MAX_GUESSES = 6
MAX_INSTANCES = 3


@dataclass(frozen=True, eq=False)
class Lemma:
    """A statement that may be cited. Its proof is asked for only once an instance's hypotheses hold."""

    statement: Statement
    proof: Callable[[], Theorem | None]
    source: Any  # what to credit
    label: str  # what to call it in a message
    fixed: Mapping[Term, Term] = field(default_factory=dict)  # values that the author chose for its variables
    local: bool = False  # whether it was written in the letters of the goal


class Citing:
    """One attempt to prove a goal from some lemmas, with a record of what was used and what stood in the way."""

    def __init__(self, lemmas: Sequence[Lemma], *, chosen: bool) -> None:
        self.lemmas, self.chosen = lemmas, chosen
        self.used: list[Lemma] = []
        self.unmet: dict[Term, Lemma] = {}
        self.unproved: list[Lemma] = []
        self.matched: set[Lemma] = set()

    def prove(self, context: Context, goal: Term) -> Theorem:
        if goal.op in ("ge", "gt", "named"):
            unfolded = logic.unfold(goal)
            return backwards(unfolded, self.prove(context, right(unfolded)))
        if goal.op == "and":
            return logic.conjoin(*(context.holds(part, 1) or self.prove(context, part) for part in goal.args))
        return first(lambda: self._here(context, goal), lambda: self._inside(context, goal))

    def _inside(self, context: Context, goal: Term) -> Theorem:
        if goal.op == "implies":
            return logic.discharge(self.prove(context.assuming(goal.args[0]), goal.args[1]), goal.args[0])
        if goal.op == "forall":
            x, inner = context.fresh(goal.args[0].data)
            return context.for_all(self.prove(inner, open_with(goal.args[0], x)), x)
        need(is_comparison(goal))
        return strip(context, goal, lambda inner, part: inner.holds(part) or self.prove(inner, part))

    def _here(self, context: Context, goal: Term) -> Theorem:
        found = ((lemma, facts) for lemma in self.lemmas if (facts := self._instances(context, goal, lemma)))
        for group in [list(found)] if self.chosen else ([pair] for pair in found):
            facts = [fact for _, instances in group for fact in instances]
            if facts and (theorem := attempt(_with_instances, context, goal, facts)):
                self.used += [lemma for lemma, _ in group]
                return theorem
        raise Stuck

    def _instances(self, context: Context, goal: Term, lemma: Lemma) -> list[Theorem]:
        guesses = islice(_guesses(context, goal, lemma), MAX_GUESSES)
        facts = (attempt(self._instance, context, lemma, values) for values in guesses)
        return list(islice(filter(None, facts), 1 if lemma.local and lemma.statement.claim == goal else MAX_INSTANCES))

    def _instance(self, context: Context, lemma: Lemma, values: dict[Term, Term]) -> Theorem:
        """The lemma's claim at these values. A hypothesis that may hold in only some cases stays as a condition."""
        self.matched.add(lemma)
        proofs, conditions = [], []
        for hypothesis in (substitute(assumption, values) for assumption in lemma.statement.assumptions):
            if proof := context.holds(hypothesis) or context.holds(hypothesis, 2 if self.chosen else 1):
                proofs.append(proof)
                continue
            self.unmet.setdefault(hypothesis, lemma)
            need(is_arithmetic(hypothesis) and len(conditions) < 2 and not context.holds(~hypothesis))
            conditions.append(hypothesis)
            context = context.assuming(hypothesis)
        theorem = lemma.proof()
        if theorem is None:
            self.unproved.append(lemma)
            raise Stuck
        theorem = cut(instantiate(theorem, values), *proofs)
        if theorem.conclusion.op == "almost_surely":
            theorem = context.pointwise(theorem)
        claim = substitute(lemma.statement.claim, values)
        wanted = claim.args if claim.op == "and" else (claim,)
        theorem = logic.conjoin(*(part for part in conjuncts(theorem) if part.conclusion in wanted))
        for condition in reversed(conditions):
            theorem = logic.discharge(theorem, condition)
        return theorem


def _with_instances(context: Context, goal: Term, facts: list[Theorem]) -> Theorem:
    """Where an instance's condition fails, the goal must be proved without it."""
    sure = [fact for fact in facts if fact.conclusion.op != "implies"]
    conditional = next((fact for fact in facts if fact not in sure), None)
    if sure and (theorem := context.having(*sure).holds(goal, 1 if conditional else 2)):
        return theorem
    if conditional is None:
        raise Stuck
    condition = conditional.conclusion.args[0]
    without = context.having(*sure).assuming(~condition).prove(goal, 2)
    consequence = logic.modus_ponens(conditional, logic.assume(condition))
    return logic.cases(condition, _with_instances(context.assuming(condition), goal, [*sure, consequence]), without)


def _guesses(context: Context, goal: Term, lemma: Lemma) -> Iterator[dict[Term, Term]]:
    """Values for all of the lemma's variables. One that nothing determines is the goal's variable of its name."""
    statement = lemma.statement
    present = goal.free.union(*(formula.free for formula in context.known))
    seen = []
    if (lemma.local or statement.claim == goal) and not lemma.fixed and present >= set(statement.variables):
        seen.append({name: name for name in statement.variables})
        yield seen[0]
    unknowns = unknowns_for(statement.variables)
    start = next(Match(context).each([unknowns[name] for name in lemma.fixed], list(lemma.fixed.values())), None)
    if start is None:
        return
    given = [substitute(hypothesis, unknowns) for hypothesis in statement.given]
    claim = substitute(statement.claim, unknowns)
    claims = [_oriented(part) for part in (claim.args if claim.op == "and" else (claim,))]
    found = (match for part in claims for match in matches(start, part, given, goal))
    for match in chain([start] if lemma.fixed else [], _until_refused(found)):
        for name, unknown in unknowns.items():
            if open_in(match.apply(unknown)):
                namesakes = [other for other in present if other.data[0] == name.data[0]]
                match = next((m for other in namesakes for m in match.unify(unknown, other)), match)
        values = {name: match.apply(unknown) for name, unknown in unknowns.items()}
        if values not in seen and not any(map(open_in, values.values())):
            seen.append(values)
            yield values


def _until_refused(found: Iterator[Match]) -> Iterator[Match]:
    with contextlib.suppress(RuleError):
        yield from islice(found, 4 * MAX_GUESSES)


def _oriented(claim: Term) -> Term:
    return right(logic.unfold(claim)) if claim.op in ("ge", "gt") else claim
