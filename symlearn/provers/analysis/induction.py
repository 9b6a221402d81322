"""Induction, for facts about a power with an integer exponent whose base may be negative or 0."""

from ...kernel import logic
from ...kernel.binding import bind, open_with
from ...kernel.build import ZERO, eq
from ...kernel.polynomials import expand, normal_form
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories import functions
from ..context import Context
from ..derived_rules import chain, follows, left, need


def by_induction(context: Context, claim: Term, j: Term, steps: list[Theorem], n: Term) -> Theorem:
    """The claim at n ≥ 0. The steps assume j ≥ 0, and with them arithmetic takes the claim from j to j + 1."""
    step = ((j >= 0) & open_with(claim, j)) >> open_with(claim, j + 1)
    each = logic.generalise(follows(step, *(logic.discharge(fact, j >= 0) for fact in steps)), j)
    base = context.prove(open_with(claim, ZERO), 1)
    always = logic.modus_ponens(logic.induction(claim, ZERO), logic.conjoin(base, each))
    return context.use(logic.specialise(always, n))


def even_power(context: Context, power: Term) -> Theorem:
    """u²ⁿ = |u|²ⁿ."""
    base, exponent = power.args
    need(exponent.sort == INT and all(weight % 2 == 0 for weight in expand(exponent).values()))
    j, scope = context.fresh(INT)
    step = scope.assuming(j >= 0).prove(eq(base ** (2 * (j + 1)), base**2 * base ** (2 * j)), 1)
    sign = by_induction(context, bind(j, base ** (2 * j) >= 0), j, [step], normal_form(exponent / 2))
    same = chain(context.simplify(sign.conclusion.args[1]), logic.symmetric(context.simplify(power)))
    size = context.use(logic.conjunct(functions.function_facts(power), 3))
    return follows(eq(power, node("abs", base) ** exponent), sign, same, size, left(same))
