"""Comparing probabilities by comparing their events, and what a mean of 0 says of the outcome."""

from collections.abc import Iterator
from itertools import permutations

from ...kernel import logic
from ...kernel.build import ONE, ZERO, any_of, eq, expect
from ...kernel.definitions import plain
from ...kernel.terms import Term, node, variable
from ...kernel.theorem import Theorem
from ...theories.probability import expectation
from ..algebra import atoms, gap, is_comparison, operands, split, whole_subterms
from ..context import LOCAL, Context
from ..derived_rules import attempt, first_of, follows, need
from ..sums.functionals import Functional, as_mean
from ..sums.lifting import spread

MAX_EVENTS = 5
_UNDER_WAY = variable(f"{LOCAL} degenerate")  # set aside, it keeps that method from calling itself


def _order(implication: Term, a: Term, b: Term, measure: str) -> tuple[Term, Term]:
    """The measures of the two sides of an implication between the events a and b, or their opposites."""
    low, high = (node(measure, e) if e in (a, b) else 1 - node(measure, *e.args) for e in implication.args)
    return low, high


def no_likelier(context: Context, implication: Theorem, a: Term, b: Term) -> Theorem:
    """P(A) ≤ P(B), from A → B at any outcome. Either event may stand there as its opposite."""
    low, high = _order(implication.conclusion, a, b, "indicator")
    x, y = node("indicator", a), node("indicator", b)
    body = node("add", *(part for side in (-low, high) for part in operands(side, "add")))
    means = Functional.of(context, expect(ONE))
    facts = means.lift(follows(body >= 0, implication, a, b)), spread(means, body, [x, y])
    chances = [logic.unfold(node("prob", event)) for event in (a, b)]
    return follows(node("le", *_order(implication.conclusion, a, b, "prob")), *facts, *chances)


def by_implication(context: Context, goal: Term, depth: int) -> Theorem:
    """A goal about two probabilities, if one event or its opposite implies the other."""
    chances = _chances(goal)
    need(len(chances) == 2 and goal.op != "lt")
    first, second = sorted((chance.args[0] for chance in chances), key=lambda event: event.op != "exists")
    # That no case exists is easier to use than a case is to find.
    forwards = [~first >> ~second] if first.op == "exists" else [second >> first]
    implications = [~first >> second, first >> ~second, first >> second, *forwards]

    def through(chosen: tuple[Term, ...]) -> Theorem:
        orders = [node("le", *_order(implication, first, second, "prob")) for implication in chosen]
        follows(goal, *map(logic.assume, orders), *chances, effort=0)
        proofs = [context.any_outcome().prove(implication, depth) for implication in chosen]
        return follows(goal, *(no_likelier(context, proof, first, second) for proof in proofs), *chances)

    return first_of(through, permutations(implications, 2 if goal.op == "eq" else 1))


def by_inclusion(context: Context, goal: Term, depth: int) -> Theorem:
    """The union bound: if some events together imply one of some others, 1 − Σ P(not each) ≤ Σ P(the others)."""
    facts = [f for f in context.facts if is_comparison(f.conclusion) and _chances(f.conclusion)]
    need(_chances(goal) and goal.op != "eq")
    signs = {chance: -sign for fact in facts for chance, sign in _signs(context, fact.conclusion)}
    signs |= dict(_signs(context, goal))
    need(1 < len(signs) <= MAX_EVENTS)
    events = {chance.args[0]: sign for chance, sign in signs.items()}
    covered = any_of(event if sign > 0 else ~event for event, sign in events.items())
    allowance = sum(sign < 0 for sign in events.values()) - 1
    body = node("add", *(sign * node("indicator", event) for event, sign in events.items()), allowance)
    bound = node("add", *(sign * chance for chance, sign in signs.items()), allowance) >= 0
    follows(goal, logic.assume(bound), *facts, *signs, effort=0)
    means = Functional.of(context, expect(ONE))
    stated = [fact for fact in means.inner.facts_of("implies") if fact.conclusion.args[1] in events]
    certain = attempt(follows, covered, *stated, effort=0) if stated else None
    lifted = means.lift(follows(body >= 0, certain or means.inner.prove(covered, depth), *events))
    linear = spread(means, body, [node("indicator", event) for event in events])
    return follows(goal, follows(bound, lifted, linear, *map(logic.unfold, signs)), *facts, *signs)


def _chances(relation: Term) -> list[Term]:
    return [atom for atom in atoms(relation) if atom.op == "prob"]


def _signs(context: Context, relation: Term) -> list[tuple[Term, int]]:
    """Whether each probability helps the relation to hold, or hinders it."""
    slopes = split(gap(relation), lambda part: part.op == "prob")
    return [(chance, 1 if context.holds(slopes.get(chance, ZERO) > 0) else -1) for chance in _chances(relation)]


def degenerate(context: Context, goal: Term, depth: int) -> Theorem:
    """The goal, once it is known that some nonnegative variable of mean 0 is almost surely 0."""
    candidates = [v for v in dict.fromkeys(_candidates(context, goal)) if v.random][:4]
    need(candidates and _UNDER_WAY not in context.used)
    outcome = context.any_outcome().setting_aside(_UNDER_WAY)

    def vanishes(x: Term) -> Theorem:
        need(not outcome.holds(eq(x, 0)))
        outcome.prove(x >= 0, 1)
        no_mean = logic.conjunct(outcome.use(expectation.expectation_nonnegative(expect(x)), 1), 1)
        return outcome.use(no_mean, 1)

    facts = [fact for x in candidates if (fact := attempt(vanishes, x))]
    need(facts)
    return context.setting_aside(_UNDER_WAY).having(*facts).prove(goal, depth)


def says_vanishes(relation: Term) -> bool:
    return ZERO in relation.args if relation.op == "eq" else relation.op == "le" and relation.args[1] == ZERO


def vanishing_means(context: Context) -> list[Term]:
    """The variables whose mean a fact says is at most 0."""
    stated = [claim for claim in context.known if is_comparison(claim) and says_vanishes(claim)]
    sides = (as_mean(plain(side)) for claim in stated for side in claim.args)
    return [side.args[0] for side in sides if side.op == "expect"]


def _candidates(context: Context, goal: Term) -> Iterator[Term]:
    yield from vanishing_means(context)
    if goal.random:
        yield goal.args[0] - goal.args[1]
    for mean in whole_subterms(goal):
        if mean.op == "expect" and mean.args[0].op == "var" and mean.sort.scalar:
            yield from (mean.args[0] - mean, mean - mean.args[0])
