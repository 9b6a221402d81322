"""What is routinely known of a cardinality, and the witnesses that a finite set offers."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.binding import apply, bind, fresh, open_with
from ...kernel.build import ONE, magnitude
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories import sets
from ..algebra import operators
from ..context import Context
from ..derived_rules import attempt, follows, right
from ..sums.functionals import Functional
from .listing import along, own_list, whole_of, with_witness
from .sums import at_most_preimage


def _nonnegative(context: Context, term: Term, finite: Theorem) -> Theorem:
    equation = logic.conjunct(along(context, term, lambda _, x, fact: own_list(finite, x, fact)), 1)
    total = Functional.of(context, right(equation))
    body = total.body(right(equation))
    return follows(term >= 0, equation, total.lift(follows(body >= 0, body.args[0])))


def _positive(context: Context, term: Term, finite: Theorem) -> Theorem:
    def from_member(x: Term, inside: Theorem) -> Theorem:
        return with_witness(own_list(finite, x, inside).has, lambda _, placed: follows(term >= 1, placed))

    return with_witness(context.prove(node("exists", term.args[1])), from_member)


def facts(context: Context, term: Term) -> Iterator[Theorem | None]:
    value, member = term.args
    if value.args[0] != ONE or not (finite := context.holds(node("finite", member))):
        return
    yield attempt(_positive, context, term, finite) or attempt(_nonnegative, context, term, finite)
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
    """For x that bounds the values on a finite set, the sum of their sizes. For a member of one, the first."""
    if not speaks_of_finite_sets(context):
        return
    if body.op == "forall" and body.args[0].args[0].op == "implies":
        y = fresh(body.args[0].data)
        guard, order = open_with(body.args[0], y).args
        if order.op == "le" and x in order.args and context.holds(node("finite", member := bind(y, guard, "x"))):
            sizes = node("set_sum", bind(y, magnitude(order.args[order.args[0] == x]), "x"), member)
            yield -sizes if order.args[0] == x else sizes
    for member in (fact.conclusion.args[0] for fact in context.facts_of("finite")):
        if member.data == x.sort and apply(member, x) in body.subterms():
            yield node("nth", member, 1)
