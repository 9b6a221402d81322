"""A sum and its terms: each is at most the sum, and a bound on each can be summed."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.build import total
from ...kernel.definitions import plain
from ...kernel.terms import INT, Term
from ...kernel.theorem import Theorem
from ...theories import sums
from ..algebra import is_comparison, operands, operators, replace, whole_subterms
from ..derived_rules import cut, first_of, follows, need, right
from ..knowledge import instances
from ..scalars.decide import decide
from ..sums.functionals import Functional
from .comparison import Comparison


def against_its_sum(task: Comparison) -> Theorem:
    """A sum of nonnegative terms is at least the term at the one index that stands outside it."""
    context, parts = task.context, whole_subterms(task.written)
    wholes = [part for part in parts if part.op == "sum" and part.sort.scalar]
    need(len(wholes) == 1)
    indices = [x for x in parts if x.op == "var" and x.sort == INT and x not in wholes[0].free]
    need(len(indices) == 1)
    pieces = context.use(sums.split_at(wholes[0], indices[0]))
    others = [(Functional.of(context, part), part) for part in right(pieces).args[::2]]
    signs = [functional.lift(functional.inner.prove(functional.body(part) >= 0)) for functional, part in others]
    return context.having(follows(right(pieces).args[1] <= wholes[0], pieces, *signs)).prove(task.written)


def by_bounds_on_terms(task: Comparison) -> Theorem:
    """Put the sum of the bounds in the place of a sum."""
    need(task.goal.op != "eq")
    return first_of(lambda whole: _replaced(task, whole), [whole for whole in task.totals if whole.op == "sum"])


def _replaced(task: Comparison, whole: Term) -> Theorem:
    context, functional = task.context, Functional.of(task.context, whole)

    def through(choice: tuple[Term, Theorem, Term]) -> Theorem:
        fact, order, limit = choice
        need(functional.moving(limit))
        low, high = order.conclusion.args
        summed = context.simplified(functional.lift(follows(high - low >= 0, order)))
        # Each part of the bound keeps the form in which it was written, for the lemmas to find.
        rest = replace(task.goal, {whole: total(map(functional, operands(limit, "add")))})
        theorem = task.done(decide(context, task.goal, [summed, context.simplified(logic.assume(rest))]))
        depth = task.depth if "apply" in operators(limit) else 2  # a sum of formulas is a smaller problem
        return cut(theorem, context.setting_aside(fact).prove(rest, depth))

    return first_of(through, _bounds(functional, functional.body(whole)))


def _bounds(functional: Functional, body: Term) -> Iterator[tuple[Term, Theorem, Term]]:
    """Each fact that compares the term with something else, its instance, and that other side."""
    inner = functional.inner
    reads = [part for part in body.subterms() if part.op == "apply" and not part.loose and functional.moving(part)]
    facts = [fact for fact in functional.outer.facts_of("forall") if fact.conclusion not in inner.used]
    for fact in facts if reads else ():
        for found in instances(inner, fact, reads):
            order = inner.having(found).own[-1]
            sides = order.conclusion.args if is_comparison(order.conclusion) else ()
            for ours, theirs in zip(sides, sides[::-1], strict=True):
                if inner.normal(ours) == body and reads[0].args[0] not in theirs.free:
                    yield fact.conclusion, order, plain(theirs)
