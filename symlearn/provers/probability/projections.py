"""A conditional mean is an orthogonal projection: it keeps second moments finite, and products with what is known."""

from collections.abc import Iterator

from ...kernel import arithmetic, logic
from ...kernel.build import magnitude
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories.probability import expectation
from ..algebra import atoms, whole_exponent
from ..context import Context
from ..derived_rules import attempt, chain, follows, need, right
from .conditional import conditional_sign
from .determination import is_known, taken_out
from .integrands import under


def square_of_mean(context: Context, term: Term) -> Theorem:
    """E[Y | W]² is integrable if Y² is, since it is at most E[Y² | W]."""
    need(whole_exponent(term) == 2 and term.args[0].op == "cond")
    mean = term.args[0]
    body, given = mean.args
    bound = node("cond", context.normal(body**2), given)
    finite = logic.conjunct(context.use(expectation.tower(bound)), 0)
    spread = conditional_sign(context, given, follows((body - mean) ** 2 >= 0, body))
    facts = context.simplified(spread), context.simplify(bound)
    smaller = context.almost_surely(follows(magnitude(term) <= magnitude(bound), *facts))
    return logic.modus_ponens(expectation.dominated(term, bound), logic.conjoin(finite, smaller))


def pulled_out(context: Context, term: Term, known: Term, conditional: Term) -> Theorem:
    """E(c E[Y | X]) = E(c Y), where the first is the term."""
    target, given = conditional.args
    joined = node("cond", known * target, given)
    taken = taken_out(context, joined)
    inside = under(context, term, chain(arithmetic.ring(term.args[0], right(taken)), logic.symmetric(taken)))
    return chain(inside, logic.conjunct(context.use(expectation.tower(joined)), 1))


def products_of_means(context: Context, goal: Term) -> Iterator[Theorem]:
    """E(E[X | W] E[Y | V]) = E(E[X | W] Y) if V determines W, for each such mean of the goal."""
    outcome = context.any_outcome()
    for mean in (atom for atom in atoms(goal) if atom.op == "expect"):
        (body,) = mean.args
        factors = body.args[:1] * 2 if whole_exponent(body) == 2 else body.args if body.op == "mul" else ()
        if len(factors) == 2 and all(factor.op == "cond" for factor in factors):
            for known, other in dict.fromkeys((factors, factors[::-1])):
                if is_known(outcome, known, other.args[1]) and (
                    same := attempt(pulled_out, outcome, mean, known, other)
                ):
                    yield outcome.simplified(same)
