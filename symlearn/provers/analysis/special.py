"""Normal forms of Γ, erf and arctan."""

from fractions import Fraction

from ...kernel import arithmetic, logic
from ...kernel.build import ONE, ZERO, eq
from ...kernel.polynomials import expand, normal_form
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories import functions
from ...theories.functions import HALF
from ..algebra import primitive
from ..context import Context
from ..derived_rules import chain, conjuncts, follows, need

MAX_SHIFT = 30


def identities(context: Context, term: Term) -> list[Theorem]:
    return list(conjuncts(context.use(functions.function_identities(term))))


def _restated(term: Term, equation: Theorem) -> Theorem:
    """The equation, whose left side is the term but for the spelling of its argument."""
    return chain(logic.rewrite(term, arithmetic.ring(term.args[0], equation.conclusion.args[0].args[0])), equation)


def _gamma(context: Context, term: Term) -> Theorem:
    """A factorial; or else with the constant in its argument brought between 0 and 1."""
    (x,) = term.args
    if x.sort == INT or x == HALF:
        return identities(context, term)[2 if x.sort == INT else 1]
    offset = expand(x).get((frozenset(), ()), Fraction(0))
    need(not 0 <= offset < 1 and abs(offset) <= MAX_SHIFT)
    if offset > 0:
        return _restated(term, identities(context, node("gamma", normal_form(x - 1)))[0])
    step = identities(context, term)[0]
    return follows(eq(term, step.conclusion.args[0] / x), step, context.prove(~eq(x, 0)))


def _odd(context: Context, term: Term) -> Theorem:
    """The sign comes out."""
    (x,) = term.args
    if x == ZERO:
        return follows(eq(term, 0), functions.function_facts(term))
    if x == ONE and term.op == "atan":
        return identities(context, term)[-1]
    need(primitive(x)[0] < 0)
    return _restated(term, identities(context, term.with_args(normal_form(-x)))[0])


STEPS = {"gamma": _gamma, "erf": _odd, "atan": _odd}
