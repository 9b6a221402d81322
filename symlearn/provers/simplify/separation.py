"""Under a sum or an expectation, exp(a + b) is written exp(a) exp(b) if that lets exp(a) come out."""

from ...kernel import arithmetic, logic
from ...kernel.build import ZERO
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...theories import sums
from ..algebra import Moving, is_ring_operation, separate
from ..context import Context
from ..derived_rules import chain, right, then_rewrite


def separated(context: Context, body: Term, moving: Moving) -> Theorem:
    """body = its normal form, but with each exp split into a factor that moves and one that does not."""
    equation = context.simplify(body)
    splits = []
    for atom in right(equation).subterms(is_ring_operation):
        if atom.op == "exp" and moving(atom):
            varying, fixed = separate(atom.args[0], moving)
            if fixed != ZERO:
                regrouped = logic.rewrite(atom, arithmetic.ring(atom.args[0], fixed + varying))
                splits.append(chain(regrouped, sums.exp_of_sum(fixed + varying)))
    if not splits:
        return equation
    equation = then_rewrite(equation, *splits)
    return chain(equation, arithmetic.expansion(right(equation)))
