"""What an independent copy inherits from its original."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.binding import open_with, substitute
from ...kernel.build import in_order
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories import signs
from ...theories.probability import products
from ...theories.probability.measurability import components
from ..context import Context
from ..derived_rules import attempt, cut, left, need, right
from . import laws
from .exchange import representative
from .sources import random_variables


def inherited(context: Context) -> Iterator[Theorem]:
    """A variable has the almost-sure facts of another with its law, and a sequence its independence too."""
    for law in context.facts_of("same_law"):
        if all(part.op == "var" for side in law.conclusion.args for part in components(side)):
            yield from filter(None, (attempt(_inherited, context, law, fact) for fact in list(context.facts)))


def _inherited(context: Context, law: Theorem, fact: Theorem) -> Theorem:
    claim, originals = fact.conclusion, components(right(law))
    read = random_variables(claim)
    need(read and set(read) <= set(originals))
    if claim.op != "mutual":
        need(claim.random)
        return logic.modus_ponens(logic.symmetric(laws.transfer(law, claim, 1)), context.almost_surely(fact))
    family = substitute(claim.args[0], dict(zip(originals, components(left(law)), strict=True)))
    both = logic.modus_ponens(products.sequence_law(fact, family), law)
    i, inner = context.having(both).fresh(INT)
    return logic.conjoin(both, logic.generalise(representative(inner, open_with(family, i)), i))


def defining(copy: Term, original: Term | None, others: Term) -> list[Term]:
    """What is assumed of a copy or, without an original, of random signs."""
    if original is None:
        return signs.random_signs(copy, others)
    return [node("same_law", copy, original), node("independent", copy, others)]


def without_copy(context: Context, theorem: Theorem, copy: Term, original: Term | None, others: Term) -> Theorem:
    """The theorem without its hypotheses about a copy, which the context must have from those that define one."""
    about = [claim for claim in in_order(theorem.hypotheses) if not claim.free.isdisjoint(components(copy))]
    theorem = cut(theorem, *map(context.prove, about))
    if original is None:
        return signs.new_signs(theorem, copy, others)
    return products.independent_copy(theorem, copy, original, others)
