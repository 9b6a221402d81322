"""Order under a conditional mean, where what is known need not be integrable."""

from ...kernel import arithmetic, logic
from ...kernel.build import ONE, ZERO, eq, expect, integrable, magnitude, total
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories.probability import expectation
from ..algebra import opaque, split
from ..context import Context
from ..derived_rules import chain, conjuncts, follows, need, right
from .determination import is_known, taken_out
from .integrands import under


def _scaled(context: Context, factor: Term, small: Theorem, part: Term, given: Term) -> tuple[Theorem, Theorem]:
    """c Y is integrable and E[c Y | W] = c E[Y | W], for a known c with |c| ≤ 1 and an integrable Y."""
    smaller = follows(magnitude(factor * part) <= magnitude(part), small, *opaque(factor, part))
    both = logic.conjoin(context.prove(integrable(part)), context.almost_surely(smaller))
    finite = logic.modus_ponens(expectation.dominated(factor * part, part), both)
    return finite, taken_out(context.having(finite), node("cond", factor * part, given))


def _nonnegative(context: Context, mean: Term, finite: Theorem, sign: Theorem) -> Theorem:
    return logic.modus_ponens(
        expectation.expectation_nonnegative(mean), logic.conjoin(finite, context.almost_surely(sign))
    )


def conditional_sign(context: Context, given: Term, sign: Theorem) -> Theorem:
    """0 ≤ Σ cₖ E[Yₖ | W], from 0 ≤ Σ cₖ Yₖ with known cₖ. Dividing by 1 + Σ |cₖ| makes them bounded."""

    def unknown(part: Term) -> bool:
        return part.random and not is_known(context, part, given)

    normal = context.simplify(sign.conclusion.args[1])
    groups = split(right(normal), unknown)
    need(len(groups) > 1)
    sizes = opaque(*groups.values())
    weight = total([ONE, *(magnitude(c) for c in groups.values())]) ** -1
    factors = [weight * c for c in groups.values()]
    scaled = [
        _scaled(context, factor, follows(magnitude(factor) <= 1, *sizes), part, given)
        for factor, part in zip(factors, groups, strict=True)
    ]
    products = [factor * part for factor, part in zip(factors, groups, strict=True)]
    whole, positive = node("cond", total(products), given), follows(weight > 0, *sizes)
    rule = expectation.expectation_linear(whole, *products)
    finite, linear = conjuncts(context.having(*(finite for finite, _ in scaled)).use(rule))
    regrouped = logic.rewrite(weight * normal.conclusion.args[0], normal, logic.rewrite(weight))
    regrouped = chain(regrouped, arithmetic.ring(right(regrouped), whole.args[0]))
    above = follows(whole.args[0] >= 0, regrouped, sign, positive, weight, whole.args[0], sign.conclusion.args[1])
    lifted = context.pointwise(logic.conjunct(_nonnegative(context, whole, finite, above), 0))
    result = total(c * node("cond", part, given) for part, c in groups.items())
    facts = lifted, context.pointwise(linear), *(equation for _, equation in scaled)
    return follows(result >= 0, follows(weight * result >= 0, *facts, weight, *sizes), positive, weight, result)


def conditional_positive(context: Context, mean: Term, sign: Theorem) -> Theorem:
    """0 < E[Y | W], from 0 < Y: where it is not, Y has mean 0."""
    (body, given), where = mean.args, node("indicator", mean <= 0)
    finite, taken = _scaled(context, where, follows(magnitude(where) <= 1), body, given)
    part = node("cond", where * body, given)
    above, vanishes = conjuncts(_nonnegative(context, part, finite, follows(where * body >= 0, sign, body)))
    nothing = under(context, expect(part), follows(eq(part, 0), context.pointwise(above), taken))
    tower = logic.conjunct(logic.modus_ponens(expectation.tower(part), finite), 1)
    no_mean = chain(logic.symmetric(tower), nothing, context.simplify(expect(ZERO)))
    return follows(mean > 0, context.pointwise(logic.modus_ponens(vanishes, no_mean)), sign, body)
