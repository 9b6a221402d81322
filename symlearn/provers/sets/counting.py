"""What is routinely known of a sum over a finite set, and the bound that such a sum is."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.binding import bind, fresh, open_with
from ...kernel.build import ONE, magnitude
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories import sets
from ..algebra import operators
from ..context import Context
from ..derived_rules import attempt, follows
from .enumerations import enumerated
from .listing import whole_of, with_witness
from .sums import at_most_preimage, signed


def _positive(context: Context, term: Term, finite: Theorem) -> Theorem:
    existence, whole = context.prove(node("exists", term.args[1])), enumerated(finite)

    def from_member(x: Term, inside: Theorem) -> Theorem:
        return with_witness(whole.has(x, inside), lambda _, placed: follows(term >= 1, placed))

    return whole.forget(with_witness(existence, from_member))


def facts(context: Context, term: Term) -> Iterator[Theorem | None]:
    value, member = term.args
    if not (finite := context.holds(node("finite", member))):
        return
    if value.args[0] != ONE:
        yield attempt(signed, context, term, finite, "lt") or attempt(signed, context, term, finite, "le")
        return
    yield attempt(_positive, context, term, finite) or attempt(signed, context, term, finite, "le")
    if bound := attempt(at_most_preimage, context, term):
        yield context.simplified(bound)
    x = fresh(member.data)
    if (whole := whole_of(x, open_with(member, x))) is not None:
        power = attempt(context.use, sets.power_set(node("finite", whole)))
        yield power and context.simplified(logic.conjunct(power, 1))


def speaks_of_finite_sets(context: Context) -> bool:
    formulas = (context.session.claim, *context.known)
    return any(not operators(formula).isdisjoint(("finite", "card", "set_sum")) for formula in formulas)


def witnesses(context: Context, body: Term, x: Term) -> Iterator[Term]:
    """For x that bounds the values on a finite set, the sum of their sizes."""
    if not speaks_of_finite_sets(context):
        return
    if body.op == "forall" and body.args[0].args[0].op == "implies":
        y = fresh(body.args[0].data)
        guard, order = open_with(body.args[0], y).args
        if order.op == "le" and x in order.args and context.holds(node("finite", member := bind(y, guard, "x"))):
            sizes = node("set_sum", bind(y, magnitude(order.args[order.args[0] == x]), "x"), member)
            yield -sizes if order.args[0] == x else sizes
