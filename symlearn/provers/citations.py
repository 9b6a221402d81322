"""Proving a goal with the help of theorems that are already proved."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from ..kernel.binding import open_with, substitute
from ..kernel.build import ONE, expect
from ..kernel.errors import RuleError
from ..kernel.rules import logic
from ..kernel.statement import Statement
from ..kernel.terms import Term, node, variable
from ..kernel.theorem import Theorem
from .algebra import is_comparison, replace, whole_subterms
from .context import LOCAL, Context
from .decide import decide
from .derived import Stuck, attempt, backwards, conjuncts, cut, first, first_of, follows, instantiate, need, right
from .functionals import Functional
from .knowledge import is_arithmetic
from .lifting import spread
from .matching import Match, matches, open_in, unknowns_for
from .monotonicity import strip

MAX_GUESSES = 10
MAX_TOGETHER = 4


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
        # Among theorems that nobody chose, the one that asks most is the likeliest to give most.
        self.lemmas = lemmas if chosen else sorted(lemmas, key=lambda lemma: -len(lemma.statement.assumptions))
        self.chosen = chosen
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
        need(is_comparison(goal) and (self.chosen or all(side.op != "prob" for side in goal.args)))
        return strip(context, goal, lambda inner, part: inner.holds(part) or self.prove(inner, part))

    def _here(self, context: Context, goal: Term) -> Theorem:
        """Use each instance as it is found. Those of lemmas that the author chose are also tried together."""
        gathered: dict[Theorem, Lemma] = {}
        for lemma, values in self._ranked(context, goal):
            if fact := attempt(self._instance, context, lemma, values):
                gathered[fact] = lemma
                related = [known for known, other in gathered.items() if self.chosen or other.source is lemma.source]
                if theorem := attempt(_with_instances, context, goal, related[-MAX_TOGETHER:], _as_written):
                    self.used += [gathered[known] for known in related]
                    return theorem
                if len(gathered) > MAX_TOGETHER:
                    break
        need(gathered)
        depth = 2 if self.chosen else 1
        theorem = _with_instances(context, goal, list(gathered), lambda c, g, facts: c.having(*facts).prove(g, depth))
        steps = set(theorem.steps())
        self.used += [lemma for fact, lemma in gathered.items() if self.chosen or fact in steps]
        return theorem

    def _ranked(self, context: Context, goal: Term) -> Iterator[tuple[Lemma, dict[Term, Term]]]:
        """Theorem by theorem, first the instances that bring in the least that the goal does not speak of."""
        present = set(whole_subterms(goal))

        def novelty(guess: tuple[Lemma, dict[Term, Term]]) -> int:
            claim = attempt(substitute, guess[0].statement.claim, guess[1])
            parts = [] if claim is None else whole_subterms(claim)
            return sum(part not in present for part in parts if part.op in ("prob", "expect", "abs"))

        for source in dict.fromkeys(lemma.source for lemma in self.lemmas):
            parts = [lemma for lemma in self.lemmas if lemma.source is source]
            guesses = [(part, v) for part in parts for v in islice(_guesses(context, goal, part), MAX_GUESSES)]
            yield from sorted(guesses, key=novelty)

    def _worth_effort(self, hypothesis: Term) -> bool:
        return self.chosen or hypothesis.op != "almost_surely"

    def _instance(self, context: Context, lemma: Lemma, values: dict[Term, Term]) -> Theorem:
        """The lemma's claim at these values. A hypothesis that may hold in only some cases stays as a condition."""
        self.matched.add(lemma)
        proofs, conditions = [], list[Term]()
        for hypothesis in (substitute(assumption, values) for assumption in lemma.statement.assumptions):
            if proof := context.holds(hypothesis) or (
                self._worth_effort(hypothesis) and context.holds(hypothesis, 1 + self.chosen)
            ):
                proofs.append(proof)
                continue
            self.unmet.setdefault(hypothesis, lemma)
            need(is_arithmetic(hypothesis) and not hypothesis.random and len(conditions) < 2)
            need(not context.holds(~hypothesis))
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


Finish = Callable[[Context, Term, list[Theorem]], Theorem]


def _with_instances(context: Context, goal: Term, facts: list[Theorem], finish: Finish) -> Theorem:
    """Where an instance's condition fails, the goal must be proved without it."""
    sure = [fact for fact in facts if fact.conclusion.op != "implies"]
    if sure and (theorem := attempt(finish, context, goal, sure)):
        return theorem

    def by_its_condition(conditional: Theorem) -> Theorem:
        condition = conditional.conclusion.args[0]
        consequence = logic.modus_ponens(conditional, logic.assume(condition))
        if_so = _with_instances(context.assuming(condition), goal, [*sure, consequence], finish)
        return logic.cases(condition, if_so, context.assuming(~condition).prove(goal, 2))

    return first_of(by_its_condition, [fact for fact in facts if fact not in sure][-1:])


def _as_written(context: Context, goal: Term, facts: list[Theorem]) -> Theorem:
    """The goal from the facts, without working out the probabilities and means that they share."""
    parts = [part for fact in facts for part in conjuncts(fact)]
    if same := next((part for part in parts if part.conclusion == goal), None):
        return same
    need(is_comparison(goal))
    ours, theirs = whole_subterms(goal), whole_subterms(*(part.conclusion for part in parts))
    events = [[term for term in side if term.op == "prob"] for side in (ours, theirs)]
    parts += [link for a in events[0] for b in events[1] if a not in events[1] for link in _links(context, a, b)]
    shared = [term for term in ours if term.op in ("expect", "sum", "product") and not term.random and term in theirs]
    hidden = dict.fromkeys([*events[0], *events[1], *(term for term in shared if term.op != "sum")])
    need(hidden and all(any(event in whole_subterms(part.conclusion) for part in parts) for event in events[0]))
    names = {term: variable(f"{LOCAL} cited {k}", term.sort) for k, term in enumerate(hidden)}
    known = logic.conjoin(*parts)
    general = context.prove(replace(known.conclusion >> goal, names), 1)
    return logic.modus_ponens(instantiate(general, {name: term for term, name in names.items()}), known)


def _links(context: Context, a: Term, b: Term) -> Iterator[Theorem]:
    """How two probabilities compare, if one event implies the other or its opposite."""
    outcome = context.any_outcome()
    p, q = a.args[0], b.args[0]
    means = Functional.of(context, expect(ONE))
    x, y = node("indicator", p), node("indicator", q)
    for claim, body in ((p >> q, y - x), (~p >> q, x + y - 1), (q >> p, x - y)):
        normal = outcome.simplify(claim)
        if implied := attempt(decide, outcome, right(normal), (), 0 if claim.args[0] == q else 1):
            implied = backwards(normal, implied)
            lifted = means.lift(follows(body >= 0, implied, p, q))
            facts = lifted, spread(means, body, [x, y]), logic.unfold(a), logic.unfold(b)
            yield follows(replace(body, {x: a, y: b}) >= 0, *facts)
            return


def _guesses(context: Context, goal: Term, lemma: Lemma) -> Iterator[dict[Term, Term]]:
    """Values for all of the lemma's variables. One that nothing determines is the goal's variable of its name."""
    statement = lemma.statement
    present = goal.free.union(*(formula.free for formula in context.known))
    seen = []
    in_place = lemma.local and not lemma.fixed and not set(whole_subterms(goal)).isdisjoint(statement.claim.args[:1])
    if (in_place or statement.claim == goal) and present >= set(statement.variables):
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
    if lemma.local and not seen and present >= set(statement.variables):
        yield {name: name for name in statement.variables}


def _until_refused(found: Iterator[Match]) -> Iterator[Match]:
    with contextlib.suppress(RuleError):
        yield from islice(found, 4 * MAX_GUESSES)


def _oriented(claim: Term) -> Term:
    return right(logic.unfold(claim)) if claim.op in ("ge", "gt") else claim
