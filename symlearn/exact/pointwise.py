"""Over all functions h, the least or greatest E g(h(X)) is found separately at each value of X."""

from functools import lru_cache

from ..kernel.binding import bind, fresh, lam, open_with, transform
from ..kernel.build import TRUE, eq, expect, integrable, ite
from ..kernel.terms import REAL, Term, node
from .asymptotics import total
from .equality import equal
from .machine import Machine, unfolded
from .probability import joint
from .signals import Undecided, Undefined, Value


def pointwise_extremum(machine: Machine, extremum: Term) -> Value:
    if (separated := _separated(extremum)) is None:
        raise Undecided("an infimum or supremum ranges over infinitely many values")
    source, share = separated
    try:
        law = joint(machine, [source], ())
    except Undefined:
        raise Undecided("an input has no value where a guard may keep it from being read") from None
    points: list[Value] = []
    for _, point in law:
        if not any(equal(machine, source.sort, point, seen) for seen in points):
            points.append(point)
    return total([machine.value(share.args[0], (point,), machine.nowhere) for point in points])


@lru_cache(maxsize=64)
def _separated(extremum: Term) -> tuple[Term, Term] | None:
    """X, and the function from x to the extremum over the reals a of E[g(a) 1{X = x}]."""
    sort = extremum.args[0].data
    if extremum.loose or extremum.random or sort.kind != "function" or sort.parts[1] != REAL:
        return None
    h = fresh(sort)
    mean, member = unfolded(open_with(extremum.args[0], h)), open_with(extremum.args[1], h)
    calls = [part for part in mean.subterms() if part.op == "apply" and part.args[0] == h]
    if mean.op != "expect" or member not in (TRUE, integrable(mean.args[0])) or len(calls) != 1 or calls[0].loose:
        return None
    a, source = fresh(REAL), calls[0].args[1]
    integrand = transform(mean.args[0], lambda part, _, frozen: a if part == calls[0] and not frozen else None)
    if h in integrand.free | source.free:
        return None

    def share(x: Term) -> Term:
        return extremum.with_args(bind(a, expect(ite(eq(source, x), integrand, 0))), bind(a, TRUE))

    return source, lam(source.sort, share)


@lru_cache(maxsize=256)
def below_every_risk(formula: Term) -> tuple[Term, Term] | None:
    """For a whole ∀ that says c ≤ E g(h(X)) of all functions h: c, and the infimum."""
    if formula.op != "forall" or formula.loose or formula.random or formula.args[0].data.kind != "function":
        return None
    h = fresh(formula.args[0].data)
    body = open_with(formula.args[0], h)
    guard, claim = body.args if body.op == "implies" else (TRUE, body)
    if claim.op != "le" or h in claim.args[0].free:
        return None
    infimum = node("inf", bind(h, claim.args[1]), bind(h, guard))
    return None if _separated(infimum) is None else (claim.args[0], infimum)
