"""A product is 0 if a factor is, at an index that the facts speak of."""

from ...kernel.binding import open_with
from ...kernel.build import ZERO, eq
from ...kernel.terms import INT, Term
from ...kernel.theorem import Theorem
from ...theories import sums
from ..algebra import whole_subterms
from ..context import Context
from ..derived_rules import attempt, follows, need, right


def _vanishes(context: Context, product: Term, index: Term) -> Theorem:
    factor = context.prove(eq(open_with(product.args[0], index), ZERO))
    pieces = context.use(sums.split_at(product, index))
    return follows(eq(product, ZERO), pieces, factor, product, *right(pieces).args[::2])


def by_zero_factor(context: Context, goal: Term) -> Theorem:
    members = [part for part in whole_subterms(*context.known) if part.op == "apply" and part.args[1].sort == INT]
    products = (part for part in whole_subterms(goal) if part.op == "product")
    pairs = ((whole, member.args[1]) for whole in products for member in members if member.args[0] in whole.free)
    facts = [fact for pair in dict.fromkeys(pairs) if (fact := attempt(_vanishes, context, *pair))]
    need(facts)
    return follows(goal, *facts, *(fact.conclusion.args[0] for fact in facts))
