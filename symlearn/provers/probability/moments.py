"""The means and variances that a fact states for each term of a sequence."""

from ...kernel import arithmetic, logic
from ...kernel.build import eq, expect
from ...kernel.definitions import plain
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories.probability import expectation
from ..algebra import opaque, whole_exponent
from ..context import Context
from ..derived_rules import Stuck, chain, follows, left, need, right
from ..knowledge import concludes, instances
from .integrands import under, unwrapped

_MOMENTS = frozenset(("expect", "prob", "variance", "covariance", "expect_given", "cond"))


def stated_moment(context: Context, mean: Term) -> Theorem:
    """E Xᵢ = μ, if that is stated for each i. And E Xᵢ² = σ² + (E Xᵢ)², if the variance is."""
    (body,) = mean.args
    if stated := _stated(context, mean):
        return stated
    need(whole_exponent(body) == 2)
    x = body.args[0]
    if (variance := _stated(context, node("variance", x))) is None:
        raise Stuck
    unfolded = logic.unfold(left(variance))
    expanded = under(context, right(unfolded), arithmetic.expansion(right(unfolded).args[0]))
    spread = unwrapped(context, context.use(expectation.expectation_linear(right(expanded))))
    value = right(variance)
    return follows(eq(mean, value + expect(x) ** 2), chain(unfolded, expanded, spread), variance, *opaque(value))


def _stated(context: Context, moment: Term) -> Theorem | None:
    """An equation that gives the moment a value with no other moment in it."""
    reads = [part for part in moment.subterms() if part.op == "apply" and not part.loose]
    sources = {name for name in moment.free if name.random}
    for fact in context.facts_of("forall") if reads else ():
        claim = fact.conclusion
        if claim.args[0].data != INT or claim.random or not sources <= claim.free or not concludes(claim, "eq"):
            continue
        for found in instances(context, fact, reads):
            sides = found.conclusion.args
            is_it = found.conclusion.op == "eq" and sides[0] == moment
            if is_it and _MOMENTS.isdisjoint(part.op for part in plain(sides[1]).subterms()):
                return found
    return None
