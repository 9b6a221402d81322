"""Jensen's inequality: a convex function lies above its tangent at the mean of its argument; a concave one, below."""

from collections.abc import Iterator

from ...kernel.binding import substitute
from ...kernel.build import ONE, TRUE, all_of, eq, integrable, log, times
from ...kernel.terms import INT, REAL, Term
from ...kernel.theorem import Theorem
from ...theories.calculus.differentials import Differentials
from ...theories.functions import FUNCTIONS
from ..algebra import Moving, operands, replace
from ..context import Context
from ..derived_rules import attempt, first_of, follows, instantiate, need
from ..probability.conditional import conditional_sign
from .functionals import Functional
from .inequalities import MAX_FACTS, Family

Shape = tuple[Term, Term, Term]  # a weight w, a value φ(u), and u
_REAL_VALUED = (name for name, function in FUNCTIONS.items() if function.gives != INT)
_CURVES = ("add", "mul", "pow", *_REAL_VALUED)


def tangents(family: Family) -> Iterator[Theorem]:
    """For each way to read a body as w · φ(u), that the total of w times φ's excess over its tangent has a sign."""
    bodies = dict.fromkeys([*family.written, *family.wanted])
    shapes = dict.fromkeys(shape for body in bodies for shape in _shapes(body, family.functional.moving))
    return filter(None, (attempt(_tangent, family.functional, *shape) for shape in list(shapes)[:MAX_FACTS]))


def _shapes(body: Term, moving: Moving) -> Iterator[Shape]:
    if body.op == "add":
        yield from (shape for part in body.args for shape in _shapes(part, moving))
    factors = list(filter(moving, operands(body, "mul")))
    for value in factors:
        weight = times(factor for factor in factors if factor != value)
        if value.op == "log":
            yield weight, value, value.args[0]
            yield weight, log(value.args[0] ** -1), value.args[0] ** -1
        yield from ((weight, value, argument) for argument in _arguments(value, moving))
    parts = body.subterms(lambda part: part.op in _CURVES)
    leaves = [part for part in parts if part.op in ("var", "apply") and moving(part)]
    if body.op == "mul" and len(leaves) == 1:
        yield ONE, body, leaves[0]


def _arguments(value: Term, moving: Moving) -> Iterator[Term]:
    """What the value is a function of, from the outside in. A shift or a multiple of one of them adds nothing."""
    inside = list(filter(moving, value.args))
    if value.op in _CURVES and len(inside) == 1:
        (argument,) = inside
        if argument.op not in ("add", "mul") or sum(map(moving, argument.args)) > 1:
            yield argument
        yield from _arguments(argument, moving)


def _tangent(functional: Functional, weight: Term, value: Term, argument: Term) -> Theorem:
    outer, inner = functional.outer, functional.inner
    sign_of_weight = inner.prove(weight >= 0)
    x, scope = inner.fresh(REAL)
    curve = replace(value, {argument: x})
    need(x in curve.free and not functional.moving(substitute(curve, {x: ONE})))
    mass = outer.normal(functional(weight))
    mass = ONE if outer.holds(eq(mass, 1)) else mass
    outer.prove(mass > 0)
    centre = outer.normal(functional(weight * argument) / mass)
    if functional.index is None:
        inner.prove(integrable(weight * argument))
    c, scope = scope.fresh(REAL)
    excess = curve - substitute(curve, {x: c}) - substitute(Differentials(x, ONE).of(curve)[1], {x: c}) * (x - c)
    values = {x: argument, c: centre}
    ranges = all_of(_range(inner, name, place) for name, place in values.items())

    def side(sign: int) -> Theorem:
        curved = inner.use(instantiate(scope.prove(ranges >> (sign * excess >= 0), 2), values))
        above = curved.conclusion.args[1]
        pointwise = follows(weight * above >= 0, curved, sign_of_weight, above)
        if functional.op == "cond":
            return outer.simplified(conditional_sign(inner, functional.setting[0], pointwise))
        return outer.simplified(functional.lift(pointwise))

    return first_of(side, (1, -1))


def _range(context: Context, name: Term, value: Term) -> Term:
    """Where the value is known to lie, said of a variable."""

    def tightest(*bounds: Term) -> Term:
        return next((bound for bound in bounds if context.holds(substitute(bound, {name: value}))), TRUE)

    return all_of([tightest(name > 0, name >= 0, name > -1), tightest(name < 1, name <= 1)])
