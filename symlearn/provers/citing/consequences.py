"""Reaching a goal from instances of theorems, with the least work on what the two share."""

from collections.abc import Callable
from functools import partial

from ...kernel import logic
from ...kernel.build import eq
from ...kernel.terms import BOOL, Term, variable
from ...kernel.theorem import Theorem
from ..algebra import is_comparison, opaque, replace, whole_subterms
from ..context import LOCAL, Context
from ..derived_rules import attempt, backwards, first_of, follows, instantiate, need, right
from ..probability.events import by_inclusion, no_likelier
from ..scalars.decide import decide

Finish = Callable[[Context, Term, list[Theorem]], Theorem]


def with_facts(context: Context, goal: Term, facts: list[Theorem], finish: Finish) -> Theorem:
    """Where a fact's condition fails, the goal must be proved without it."""
    sure = [fact for fact in facts if fact.conclusion.op != "implies" or fact.conclusion == goal]
    for fact in [fact for fact in facts if fact not in sure] if sure else ():
        if given := attempt(context.having(*sure).use, fact):  # one fact meets the condition of another
            return with_facts(context, goal, [given if other is fact else other for other in facts], finish)
    if sure and (theorem := attempt(finish, context, goal, sure)):
        return theorem

    conditionals = [fact for fact in facts if fact not in sure]

    def by_its_condition(conditional: Theorem) -> Theorem:
        condition = conditional.conclusion.args[0]
        consequence = logic.modus_ponens(conditional, logic.assume(condition))
        if_so = with_facts(context.assuming(condition), goal, [*sure, consequence], finish)
        otherwise, others = context.assuming(~condition), [fact for fact in facts if fact is not conditional]
        applicable = [attempt(otherwise.use, fact) or fact for fact in others]
        if_not = attempt(with_facts, otherwise, goal, applicable, finish) or otherwise.prove(goal, 2)
        return logic.cases(condition, if_so, if_not)

    return first_of(by_its_condition, conditionals[-1:])


def as_written(context: Context, goal: Term, facts: list[Theorem]) -> Theorem:
    """The goal from the facts, without working out the probabilities and means that they share."""
    parts = list(context.having(*facts).own)
    events = {term.args[0] for term in whole_subterms(goal) if term.op == "prob"}  # not worth proving certain
    others = [part for part in parts if part.conclusion != goal and events.isdisjoint(part.conclusion.args[1:])]
    parts += [used for part in others if (used := _detached(context, part))]
    if same := next((part for part in (*facts, *parts) if part.conclusion == goal), None):
        return same
    if not is_comparison(goal):
        return first_of(partial(_side_by_side, context, goal), parts)
    ours, theirs = whole_subterms(goal), whole_subterms(*(part.conclusion for part in parts))
    chances = [term for term in ours if term.op == "prob"]
    tails = [part for part in parts if part.conclusion.op in ("le", "lt") and part.conclusion.args[0].op == "prob"]
    if chances and tails and (theorem := attempt(_by_tail_bounds, context, goal, chances, tails)):
        return theorem
    if chances and not tails and (theorem := attempt(by_inclusion, context.having(*facts), goal, 1)):
        return theorem
    hidden = [term for term in ours if term.op in ("prob", "expect", "product") and term in theirs]
    need(hidden and set(chances) <= set(hidden))
    names = {term: variable(f"{LOCAL} cited {k}", term.sort) for k, term in enumerate(hidden) if not term.random}
    known = logic.conjoin(*parts)
    general = context.prove(replace(known.conclusion >> goal, names), 1)
    return logic.modus_ponens(instantiate(general, {name: term for term, name in names.items()}), known)


def _side_by_side(context: Context, goal: Term, fact: Theorem) -> Theorem:
    """An equivalence or an implication, from one whose sides say the same in other words."""
    claim = fact.conclusion
    need(claim.op == goal.op and goal.op in ("eq", "implies") and claim.args[0].sort == goal.args[0].sort == BOOL)
    sides = sorted(goal.args, key=lambda side: side.op != claim.args[0].op) if goal.op == "eq" else goal.args
    same = [context.prove(eq(ours, theirs), 1) for ours, theirs in zip(sides, claim.args, strict=True)]
    return follows(goal, fact, *same, *goal.args, *claim.args)


def _detached(context: Context, fact: Theorem) -> Theorem | None:
    """What an implication gives, once its left side is shown."""
    return attempt(context.use, fact, 1) if fact.conclusion.op == "implies" else None


def _by_tail_bounds(context: Context, goal: Term, chances: list[Term], tails: list[Theorem]) -> Theorem:
    """Put a bound for each probability in the goal."""
    bounds = [first_of(partial(_bounded, context, p), tails[::-1]) for p in chances]
    limits = {p: bound.conclusion.args[bound.conclusion.args[0] == p] for p, bound in zip(chances, bounds, strict=True)}
    need(not any(part.op == "prob" and part in chances for part in whole_subterms(*limits.values())))
    rest = replace(goal, limits)
    proof = context.holds(rest) or context.prove(rest, 2)
    return follows(goal, proof, *bounds, *opaque(*limits.values()))


def _bounded(context: Context, chance: Term, tail: Theorem) -> Theorem:
    """P(A) ≤ c or 1 − c ≤ P(A), from P(B) ≤ c, if A or its opposite implies B."""
    other, limit = tail.conclusion.args
    if other == chance:
        return tail
    a, b = chance.args[0], other.args[0]

    def through(choice: tuple[Term, Term]) -> Theorem:
        event, claim = choice
        normal = outcome.simplify(event >> b)
        implied = backwards(normal, decide(outcome, right(normal)))
        return follows(claim, tail, no_likelier(context, implied, a, b), chance, other, *opaque(limit))

    outcome = context.any_outcome()
    return first_of(
        through,
        [(a, chance <= limit), (~a, 1 - limit <= chance)],
    )
