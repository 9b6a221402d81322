"""Where a general fact speaks of given terms: one about E exp(tX) for all t, or about a member that is replaced."""

from collections.abc import Iterator

from ...kernel.binding import counterparts, open_with
from ...kernel.build import ONE, ZERO
from ...kernel.signature import ORDERS
from ...kernel.terms import REAL, Term
from ..algebra import gap, is_random, operators, solve_linear, split
from ..derived_rules import attempt


def parameter_values(x: Term, claim: Term, terms: list[Term]) -> Iterator[Term]:
    """Values of the claim's variable x."""
    if x.sort == REAL:
        yield from _in_means(x, claim, terms)
    if "stretch" in operators(claim):
        ours = [part for part in claim.subterms() if part.op == "stretch" and x in part.free]
        theirs = [part for term in terms for part in term.subterms() if part.op == "stretch" and not part.loose]
        found = (
            value for pattern in ours for term in theirs for value in _in_stretch(x, pattern.args[0], term.args[0])
        )
        yield from (value for value in found if value.sort.fits(x.sort))


def _in_stretch(x: Term, pattern: Term, family: Term) -> Iterator[Term]:
    """What stands where x does; and if x replaces a member, the family's own member there."""
    yield from counterparts(x, pattern, family)
    body = pattern.args[0]
    if body.op == "ite" and body.args[1] == x and body.args[0].op == "eq" and not body.args[0].args[1].loose:
        yield open_with(family, body.args[0].args[1])


def _in_means(t: Term, claim: Term, terms: list[Term]) -> Iterator[Term]:
    """Those at which an exponent of the claim has the slope, or an event the threshold, that one of the terms has."""
    targets = [term for term in terms if term.random and term.op in ("exp", *ORDERS)]
    means = [
        part for part in claim.subterms() if part.op in ("expect", "cond", "prob", "integrable") and t in part.free
    ]
    for pattern in (part for mean in means if targets for part in mean.args[0].subterms(is_random)):
        if pattern.op in ("exp", *ORDERS) and pattern.random and t in pattern.free and not pattern.loose:
            alike = (term for term in targets if (term.op == "exp") == (pattern.op == "exp"))
            found = (attempt(_solved, t, pattern, term) for term in alike)
            yield from (value for value in found if value is not None and t not in value.free)


def _solved(t: Term, pattern: Term, term: Term) -> Term | None:
    ours, theirs = (split(part.args[0] if part.op == "exp" else gap(part), is_random) for part in (pattern, term))
    constants = ours.pop(ONE, ZERO), theirs.pop(ONE, ZERO)
    if not ours or ours.keys() != theirs.keys():
        return None
    key = next(iter(ours))
    if pattern.op == "exp":
        return solve_linear(ours[key] - theirs[key], t)
    return solve_linear(constants[0] * theirs[key] - constants[1] * ours[key], t)
