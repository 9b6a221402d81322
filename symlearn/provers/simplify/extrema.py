"""Extrema of equal functions are made one, and those of a linear function on a ball are worked out."""

from ...kernel import logic
from ...kernel.binding import open_with
from ...kernel.build import ONE, eq
from ...kernel.definedness import domain
from ...kernel.definitions import plain
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories import extrema
from ..algebra import mentions, opaque, split
from ..context import Context
from ..derived_rules import (
    Stuck,
    chain,
    first_of,
    follows,
    instantiate,
    need,
    reflexive,
    right,
)
from ..images import over_parameters
from ..matrices.vectors import cauchy_schwarz, of_multiple
from ..proposals import radii, steady_slope
from ..sets.listing import without_names

MAX_COMPARED = 8


def _extremum(context: Context, term: Term) -> Theorem:
    """The means in its body may ask for facts that speak of the extremum itself."""
    ways = over_parameters, _on_a_ball, _as_first_written
    return context.once(term, lambda: first_of(lambda way: way(context, term), ways))


def _at_a_sample(context: Context, term: Term) -> Theorem:
    """A mean with the sample held fixed is a function that stays applied to it."""
    need(term.args[0].op == "lambda" and term.args[1].op == "stretch")
    return context.once(term, lambda: _as_first_written(context, term))


def _as_first_written(context: Context, term: Term) -> Theorem:
    """The body is not put in normal form, since what is known of an extremum's existence speaks of it as written."""
    function, member = term.args
    earlier = context.session.extrema.setdefault((term.op, plain(member), plain(term).free, term.random), [])
    earlier += [term] * (term not in earlier)
    x, scope = context.fresh(function.data)

    def same(other: Term) -> Theorem:
        ours, theirs = (scope.simplify(open_with(each.args[0], x)) for each in (term, other))
        need(right(ours) == right(theirs))
        bodies = logic.abstract(chain(ours, logic.symmetric(theirs)), x, function.hint)
        return logic.rewrite(term, bodies, _renamed(member, other.args[1]))

    return first_of(same, earlier[: earlier.index(term)][:MAX_COMPARED])


def _renamed(term: Term, other: Term) -> Theorem:
    return reflexive(term) if term == other else chain(without_names(term), logic.symmetric(without_names(other)))


def _linear(scope: Context, body: Term, w: Term) -> tuple[Term, bool]:
    """g, where the body is ⟨w, g⟩ or else |⟨w, g⟩| but for a constant; and whether it is the latter."""
    groups = split(scope.normal(body), mentions(w))
    groups.pop(ONE, None)
    sizes = [key for key in groups if key.op == "abs"]
    slope = steady_slope(scope, groups[sizes[0]] * sizes[0].args[0] if sizes else body, w)
    if slope is None:
        raise Stuck
    return slope, bool(sizes)


def _on_a_ball(context: Context, term: Term) -> Theorem:
    need(term.args[0].data.shape)
    w, scope = context.fresh(term.args[0].data)
    body, region = (open_with(part, w) for part in term.args)
    sizes = [radius for radius in radii(region, w) if w not in radius.free]
    need(sizes)
    slope, is_size = _linear(scope, body, w)
    radius = next((radius for radius in sizes if context.holds(radius >= 0, 1)), None)
    if radius is None or (is_size and term.op == "inf"):
        raise Stuck
    product, length = node("dot", w, slope), node("norm", slope)
    moving = node("abs", product) if is_size else product
    rest = scope.normal(body - moving)
    need(w not in rest.free)
    reach = radius if term.op == "sup" else -radius
    value, point = rest + reach * length, reach / length * slope
    anywhere = logic.conjoin(
        scope.prove(eq(body, moving + rest)),
        scope.prove(eq(region, node("norm", w) <= radius), 1),
        scope.prove(radius >= 0, 1),
        cauchy_schwarz(scope, w, slope),
    )
    there = instantiate(anywhere, {w: point}), of_multiple(context, reach / length, slope)
    whole = opaque(rest, radius)
    order = follows(region >> (body <= value if term.op == "sup" else value <= body), anywhere, *whole)
    member = follows(open_with(term.args[1], point), *there, *whole)
    reached = follows(eq(open_with(term.args[0], point), value), *there, *whole)
    return _attained(term, point, member, reached, context.for_all(order, w))


def _attained(term: Term, point: Term, member: Theorem, reached: Theorem, bound: Theorem) -> Theorem:
    """A bound that is reached at some member is the extremum."""
    value = reached.conclusion.args[1]
    has_member, has_bound = domain(term).args
    nonempty = logic.modus_ponens(logic.witness(has_member, point), member)
    bounded = logic.modus_ponens(logic.witness(has_bound, value), bound)
    itself = logic.modus_ponens(extrema.extremum_bounds(term), logic.conjoin(nonempty, bounded))
    best = logic.modus_ponens(extrema.best_bound(term, value), logic.conjoin(nonempty, bound))
    at_point = logic.modus_ponens(logic.specialise(itself, point), member)
    return follows(eq(term, value), at_point, best, reached, *opaque(*reached.conclusion.args))


STEPS = {"inf": _extremum, "sup": _extremum, "apply": _at_a_sample}
