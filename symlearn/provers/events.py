"""Comparing probabilities by comparing their events, and what a mean of 0 says of the outcome."""

from collections.abc import Iterator
from itertools import permutations

from ..kernel.build import ONE, ZERO, eq, expect
from ..kernel.rules import logic, probability
from ..kernel.terms import Term, node
from ..kernel.theorem import Theorem
from .algebra import atoms, is_comparison, plain, whole_subterms
from .context import Context
from .derived import attempt, first_of, follows, need
from .functionals import Functional, as_mean
from .lifting import spread


def _order(implication: Term, a: Term, b: Term, measure: str) -> tuple[Term, Term]:
    """The measures of the two sides of an implication between the events a and b, or their opposites."""
    low, high = (node(measure, e) if e in (a, b) else 1 - node(measure, *e.args) for e in implication.args)
    return low, high


def no_likelier(context: Context, implication: Theorem, a: Term, b: Term) -> Theorem:
    """P(A) ≤ P(B), from A → B at any outcome. Either event may stand there as its opposite."""
    low, high = _order(implication.conclusion, a, b, "indicator")
    x, y = node("indicator", a), node("indicator", b)
    body = node("add", *(part for side in (-low, high) for part in _summands(side)))
    means = Functional.of(context, expect(ONE))
    facts = means.lift(follows(body >= 0, implication, a, b)), spread(means, body, [x, y])
    chances = [logic.unfold(node("prob", event)) for event in (a, b)]
    return follows(node("le", *_order(implication.conclusion, a, b, "prob")), *facts, *chances)


def _summands(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "add" else (term,)


def by_implication(context: Context, goal: Term, depth: int) -> Theorem:
    """A goal about two probabilities, if one event or its opposite implies the other."""
    chances = [atom for atom in atoms(goal) if atom.op == "prob"]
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


def degenerate(context: Context, goal: Term, depth: int) -> Theorem:
    """The goal, once it is known that some nonnegative variable of mean 0 is almost surely 0."""
    outcome = context.any_outcome()

    def vanishes(variable: Term) -> Theorem:
        need(variable.random and variable not in context.used and not outcome.holds(eq(variable, 0)))
        outcome.prove(variable >= 0, 1)
        no_mean = logic.conjunct(outcome.use(probability.expectation_nonnegative(expect(variable)), 1), 1)
        return outcome.use(no_mean, 1)

    candidates = list(dict.fromkeys(_candidates(context, goal)))[:4]
    facts = [fact for variable in candidates if (fact := attempt(vanishes, variable))]
    need(facts)
    return context.setting_aside(*candidates).having(*facts).prove(goal, depth)


def vanishing_means(context: Context) -> list[Term]:
    """The variables whose mean a fact compares with 0."""
    stated = [claim for claim in context.known if is_comparison(claim) and claim.op != "lt" and ZERO in claim.args]
    sides = (as_mean(plain(side)) for claim in stated for side in claim.args)
    return [side.args[0] for side in sides if side.op == "expect"]


def _candidates(context: Context, goal: Term) -> Iterator[Term]:
    yield from vanishing_means(context)
    if goal.random:
        yield goal.args[0] - goal.args[1]
    for mean in whole_subterms(goal):
        if mean.op == "expect" and mean.args[0].op == "var" and mean.sort.scalar:
            yield from (mean.args[0] - mean, mean - mean.args[0])
